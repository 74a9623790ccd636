//! Turns items into definitions, and enters their names in scopes.
//!
//! The items inside a block are collected when the block is type-checked.

use std::rc::Rc;

use proc_macro2::TokenStream;
use syn::spanned::Spanned;
use syn::{ImplItem, Item, TraitItem, UseTree};

use super::modules::Folders;
use super::paths::Segment;
use super::{Import, Namespace, ScopeId, Visibility};
use crate::defs::{AliasSyntax, Attributes, Crate, Def, DefId, DefKind, Syntax};
use crate::diagnostics::Result;
use crate::intern::name_of;
use crate::program::Program;
use crate::sources::Span;
use crate::syntax::derive::Subject;
use crate::syntax::macro_rules::Macro;
use crate::syntax::{attributes, spans};
use crate::ty::Ty;
use crate::unsupported::Feature;

/// The SDK's macro that moves statics to the asset bank.
pub const IN_ASSETS: &str = "in_assets";

/// Where items are being collected.
#[derive(Clone)]
pub struct Site {
    pub krate: Crate,
    pub owner: DefId,
    pub scope: ScopeId,
    pub folders: Folders,
    in_assets: bool,
    derived: bool,
}

impl Site {
    pub fn new(krate: Crate, owner: DefId, scope: ScopeId, folders: Folders) -> Self {
        Self {
            krate,
            owner,
            scope,
            folders,
            in_assets: false,
            derived: false,
        }
    }

    fn inside(&self, owner: DefId) -> Self {
        Self {
            owner,
            ..self.clone()
        }
    }
}

/// An item's name, visibility and attributes.
type Header<'a> = (&'a syn::Ident, &'a syn::Visibility, &'a [syn::Attribute]);

fn public(span: Span) -> syn::Visibility {
    syn::Visibility::Public(syn::Token![pub](span))
}

fn alias(
    generics: syn::Generics,
    bounds: Vec<syn::TypeParamBound>,
    ty: Option<syn::Type>,
) -> Syntax {
    Syntax::Alias(Box::new(AliasSyntax {
        generics,
        bounds,
        ty,
    }))
}

impl Program<'_> {
    /// Collects the items of a block in `owner`'s body, and answers with the block's scope.
    pub(crate) fn collect_block(
        &self,
        owner: DefId,
        outer: ScopeId,
        items: Vec<Item>,
    ) -> Result<ScopeId> {
        let scope = self.new_scope(Some(outer), self.module_of(outer));
        let site = Site::new(self.def(owner).krate, owner, scope, Folders::default());
        for item in items {
            self.collect_item(&site, item)?;
        }
        self.settle_imports()?;
        Ok(scope)
    }

    /// Adds a definition that has no name in any scope.
    pub(crate) fn add_anonymous(
        &self,
        parent: DefId,
        scope: ScopeId,
        span: Span,
        value: Option<(Ty, &syn::Expr)>,
    ) -> DefId {
        let (kind, syntax) = match value {
            Some((ty, expr)) => (
                DefKind::Const,
                Syntax::Anonymous(ty, Box::new(expr.clone())),
            ),
            None => (DefKind::Opaque, Syntax::None),
        };
        self.add_def(Def {
            name: "_",
            kind,
            parent: Some(parent),
            krate: self.def(parent).krate,
            span,
            attributes: Attributes::default(),
            visibility: Visibility::Public,
            scope,
            syntax,
            members: Default::default(),
        })
    }

    /// An item that is wrong is reported and left out.
    pub(super) fn collect(&self, site: &Site, items: Vec<Item>) {
        for item in items {
            let _ = self.collect_item(site, item);
        }
    }

    pub(crate) fn read_visibility(&self, written: &syn::Visibility, scope: ScopeId) -> Visibility {
        let module = self.module_of(scope);
        match written {
            syn::Visibility::Public(_) => Visibility::Public,
            syn::Visibility::Inherited => Visibility::Within(module),
            syn::Visibility::Restricted(within) => {
                // The path can only name a module around this one, which may not be complete yet.
                let step = |current: DefId, segment: &syn::PathSegment| {
                    let mut around = self.ancestors(module);
                    match name_of(&segment.ident) {
                        "self" => Some(current),
                        "super" => self.super_module(current),
                        "crate" => around.last(),
                        _ => around.find(|&def| self.def(def).parent == Some(current)),
                    }
                };
                let named = within.path.segments.iter().try_fold(module, step);
                Visibility::Within(named.unwrap_or(module))
            }
        }
    }

    pub(super) fn declare(
        &self,
        site: &Site,
        (ident, visibility, attributes): Header,
        kind: DefKind,
        syntax: Syntax,
    ) -> DefId {
        self.add_def(Def {
            name: name_of(ident),
            kind,
            parent: Some(site.owner),
            krate: site.krate,
            span: ident.span(),
            attributes: Attributes {
                in_assets: site.in_assets,
                derived: site.derived,
                ..self.read_attributes(attributes)
            },
            visibility: self.read_visibility(visibility, site.scope),
            scope: site.scope,
            syntax,
            members: Default::default(),
        })
    }

    /// Declares an item and enters its name: in the scope, or among the owner's members.
    fn enter(&self, site: &Site, header: Header, kind: DefKind, syntax: Syntax) -> DefId {
        let namespace = kind.namespace();
        let id = self.declare(site, header, kind, syntax);
        let (def, owner) = (self.def(id), self.def(site.owner));
        if !matches!(owner.kind, DefKind::Trait | DefKind::Impl) {
            self.define(site.scope, namespace, id, def.visibility);
            return id;
        }
        owner.members.borrow_mut().push(id);
        let key = (site.owner, def.name, namespace);
        if self.names.members.borrow_mut().insert(key, id).is_some() {
            self.report_duplicate(def.name, def.span);
        }
        if owner.kind == DefKind::Trait && namespace == Namespace::Value {
            let mut by_name = self.names.trait_items.borrow_mut();
            by_name.entry(def.name).or_default().push(id);
        }
        id
    }

    fn collect_item(&self, site: &Site, item: Item) -> Result<()> {
        match item {
            Item::Const(item) => {
                let syntax = Syntax::Value(item.ty, Some(item.expr));
                self.enter(
                    site,
                    (&item.ident, &item.vis, &item.attrs),
                    DefKind::Const,
                    syntax,
                );
            }
            Item::Static(item) => {
                let is_mutable = matches!(item.mutability, syn::StaticMutability::Mut(_));
                let syntax = Syntax::Value(item.ty, Some(item.expr));
                let kind = DefKind::Static { is_mutable };
                self.enter(site, (&item.ident, &item.vis, &item.attrs), kind, syntax);
            }
            Item::Fn(item) => {
                self.collect_function(site, &item.vis, &item.attrs, item.sig, Some(item.block));
            }
            Item::Type(item) => {
                let syntax = alias(item.generics, Vec::new(), Some(*item.ty));
                self.enter(
                    site,
                    (&item.ident, &item.vis, &item.attrs),
                    DefKind::Alias,
                    syntax,
                );
            }
            Item::Struct(item) => self.collect_struct(site, item)?,
            Item::Enum(item) => self.collect_enum(site, item)?,
            Item::Trait(item) => self.collect_trait(site, item)?,
            Item::Impl(item) => self.collect_impl(site, item)?,
            Item::Mod(item) => self.collect_module(site, item)?,
            Item::Macro(item) => self.collect_macro(site, item)?,
            Item::Use(item) => {
                let visibility = self.read_visibility(&item.vis, site.scope);
                let prefix = Vec::from_iter(Segment::global(item.leading_colon.as_ref()));
                self.collect_use(site.scope, visibility, prefix, &item.tree)?;
            }
            Item::ExternCrate(item) => {
                let root = Segment::of(&item.ident);
                let global = Segment {
                    name: super::paths::GLOBAL,
                    ..root
                };
                self.add_import(Import {
                    scope: site.scope,
                    path: vec![global, root],
                    name: Some(item.rename.map_or(root, |(_, name)| Segment::of(&name))),
                    visibility: self.read_visibility(&item.vis, site.scope),
                });
            }
            Item::Union(item) => {
                return Err(self.unsupported(item.union_token.span, Feature::Unions));
            }
            Item::ForeignMod(item) => {
                return Err(self.unsupported(item.abi.span(), Feature::Extern));
            }
            Item::Verbatim(tokens) => self.collect_bodiless(site, tokens)?,
            other => return Err(self.unsupported(other.span(), Feature::Unstable)),
        }
        Ok(())
    }

    /// Only `core` may declare a function without a body, outside a trait.
    fn collect_bodiless(&self, site: &Site, tokens: TokenStream) -> Result<()> {
        match syn::parse2::<syn::ForeignItemFn>(tokens.clone()) {
            Ok(item) if site.krate == Crate::Core => {
                self.collect_function(site, &item.vis, &item.attrs, item.sig, None);
                Ok(())
            }
            Ok(item) => Err(self.error(item.sig.ident.span(), "this function needs a body")),
            Err(_) => Err(self.error(tokens.span(), "this item is incomplete")),
        }
    }

    fn collect_function(
        &self,
        site: &Site,
        visibility: &syn::Visibility,
        attributes: &[syn::Attribute],
        signature: syn::Signature,
        body: Option<Box<syn::Block>>,
    ) {
        if attributes::has(attributes, "test") || attributes::has(attributes, "panic_handler") {
            return;
        }
        let name = signature.ident.clone();
        let syntax = Syntax::Function(Box::new(signature), body);
        self.enter(
            site,
            (&name, visibility, attributes),
            DefKind::Function,
            syntax,
        );
    }

    fn collect_struct(&self, site: &Site, mut item: syn::ItemStruct) -> Result<()> {
        let derived = self.derive(&Subject::of_struct(&item));
        let attributes = std::mem::take(&mut item.attrs);
        let (name, visibility) = (item.ident.clone(), item.vis.clone());
        let is_named = matches!(item.fields, syn::Fields::Named(_));
        // The constructor is only as visible as the least visible field.
        let constructor = std::iter::once(&visibility)
            .chain(item.fields.iter().map(|field| &field.vis))
            .map(|written| self.read_visibility(written, site.scope))
            .min_by_key(|&visibility| self.breadth(visibility));
        let syntax = Syntax::Struct(Box::new(item));
        let id = self.enter(
            site,
            (&name, &visibility, &attributes),
            DefKind::Struct,
            syntax,
        );
        if let Some(constructor) = constructor.filter(|_| !is_named) {
            self.define(site.scope, Namespace::Value, id, constructor);
        }
        self.collect_derived(site, derived?)
    }

    fn collect_enum(&self, site: &Site, mut item: syn::ItemEnum) -> Result<()> {
        let repr = self.read_attributes(&item.attrs).repr_int;
        let derived = self.derive(&Subject::of_enum(&item, repr));
        let attributes = std::mem::take(&mut item.attrs);
        let (name, visibility) = (item.ident.clone(), item.vis.clone());
        let variants: Vec<syn::Ident> = item.variants.iter().map(|v| v.ident.clone()).collect();
        let scope = self.new_scope(None, self.module_of(site.scope));
        let syntax = Syntax::Enum(Box::new(item), scope);
        let id = self.enter(
            site,
            (&name, &visibility, &attributes),
            DefKind::Enum,
            syntax,
        );
        let inside = site.inside(id);
        for (index, name) in variants.iter().enumerate() {
            let header = (name, &visibility, [].as_slice());
            let variant = self.declare(&inside, header, DefKind::Variant, Syntax::Variant(index));
            self.def(id).members.borrow_mut().push(variant);
            self.define(scope, Namespace::Type, variant, Visibility::Public);
            self.define(scope, Namespace::Value, variant, Visibility::Public);
        }
        self.collect_derived(site, derived?)
    }

    fn collect_derived(&self, site: &Site, impls: TokenStream) -> Result<()> {
        let site = Site {
            derived: true,
            ..site.clone()
        };
        self.collect_tokens(&site, impls)
    }

    fn collect_tokens(&self, site: &Site, items: TokenStream) -> Result<()> {
        let mut items = self.parse_items(site.krate, items)?.into_iter();
        items.try_for_each(|item| self.collect_item(site, item))
    }

    fn collect_trait(&self, site: &Site, mut item: syn::ItemTrait) -> Result<()> {
        let members = std::mem::take(&mut item.items);
        let attributes = std::mem::take(&mut item.attrs);
        let (name, visibility) = (item.ident.clone(), item.vis.clone());
        let syntax = Syntax::Trait(Box::new(item));
        let id = self.enter(
            site,
            (&name, &visibility, &attributes),
            DefKind::Trait,
            syntax,
        );
        let (site, public) = (&site.inside(id), &public(name.span()));
        for member in members {
            match member {
                TraitItem::Const(item) => {
                    let default = item.default.map(|(_, value)| Box::new(value));
                    let syntax = Syntax::Value(Box::new(item.ty), default);
                    self.enter(
                        site,
                        (&item.ident, public, &item.attrs),
                        DefKind::Const,
                        syntax,
                    );
                }
                TraitItem::Fn(item) => {
                    let body = item.default.map(Box::new);
                    self.collect_function(site, public, &item.attrs, item.sig, body);
                }
                TraitItem::Type(item) if item.default.is_none() => {
                    let syntax = alias(item.generics, item.bounds.into_iter().collect(), None);
                    self.enter(
                        site,
                        (&item.ident, public, &item.attrs),
                        DefKind::Alias,
                        syntax,
                    );
                }
                TraitItem::Macro(item) => {
                    return Err(self.unsupported(item.span(), Feature::UserMacros));
                }
                other => return Err(self.unsupported(other.span(), Feature::Unstable)),
            }
        }
        Ok(())
    }

    fn collect_impl(&self, site: &Site, mut item: syn::ItemImpl) -> Result<()> {
        if let Some((Some(bang), ..)) = &item.trait_ {
            return Err(self.unsupported(bang.span, Feature::Unstable));
        }
        let members = std::mem::take(&mut item.items);
        let attributes = std::mem::take(&mut item.attrs);
        let name = syn::Ident::new("impl", item.impl_token.span);
        let header = (&name, &public(name.span()), attributes.as_slice());
        let id = self.declare(site, header, DefKind::Impl, Syntax::Impl(Box::new(item)));
        self.impls.add(id);
        if let [ImplItem::Macro(call)] = members.as_slice()
            && let Some(group) = self
                .deferred
                .group_of(&call.mac)
                .filter(|_| site.krate != Crate::Main)
        {
            self.names.unread.add_impl(site.inside(id), group.stream());
            return Ok(());
        }
        self.collect_impl_members(&site.inside(id), members)
    }

    pub(super) fn collect_impl_members(&self, site: &Site, members: Vec<ImplItem>) -> Result<()> {
        for member in members {
            match member {
                ImplItem::Const(item) => {
                    let syntax = Syntax::Value(Box::new(item.ty), Some(Box::new(item.expr)));
                    self.enter(
                        site,
                        (&item.ident, &item.vis, &item.attrs),
                        DefKind::Const,
                        syntax,
                    );
                }
                ImplItem::Fn(item) => {
                    let body = Some(Box::new(item.block));
                    self.collect_function(site, &item.vis, &item.attrs, item.sig, body);
                }
                ImplItem::Type(item) => {
                    let syntax = alias(item.generics, Vec::new(), Some(item.ty));
                    self.enter(
                        site,
                        (&item.ident, &item.vis, &item.attrs),
                        DefKind::Alias,
                        syntax,
                    );
                }
                ImplItem::Macro(item) => {
                    let members = self.expand_library_macro(site.krate, &item.mac)?;
                    self.collect_impl_members(site, self.parse_members(members)?)?;
                }
                ImplItem::Verbatim(tokens) => self.collect_bodiless(site, tokens)?,
                other => return Err(self.unsupported(other.span(), Feature::Unstable)),
            }
        }
        Ok(())
    }

    fn collect_macro(&self, site: &Site, item: syn::ItemMacro) -> Result<()> {
        let span = spans::of_path(&item.mac.path);
        let Some(name) = &item.ident else {
            return match macro_name(&item.mac) {
                IN_ASSETS => {
                    let site = Site {
                        in_assets: true,
                        ..site.clone()
                    };
                    self.collect_tokens(&site, item.mac.tokens)
                }
                "include" | "cfg_select" => {
                    self.collect_tokens(site, self.source_of_macro(site.krate, &item.mac)?)
                }
                "compile_error" => Err(match item.mac.parse_body::<syn::LitStr>() {
                    Ok(message) => self.error(span, message.value()),
                    Err(error) => self.syntax_error(&error, span),
                }),
                _ => self.collect_tokens(site, self.expand_library_macro(site.krate, &item.mac)?),
            };
        };
        if site.krate == Crate::Main {
            return Err(self.unsupported(span, Feature::UserMacros));
        }
        if site.krate == Crate::Sdk && attributes::has(&item.attrs, "macro_export") {
            // The host expands these: the definition is for rustc, and gives us only the name.
            let header = (name, &public(span), [].as_slice());
            let id = self.declare(site, header, DefKind::Macro, Syntax::None);
            let root = self
                .root_of(site.krate)
                .and_then(|root| self.scope_inside(root));
            self.define(
                root.unwrap_or(site.scope),
                Namespace::Macro,
                id,
                Visibility::Public,
            );
            return Ok(());
        }
        if site.krate == Crate::Core && attributes::has(&item.attrs, "intrinsic") {
            // The checker expands these: the definition gives `use` something to name.
            let header = (name, &public(span), [].as_slice());
            let id = self.declare(site, header, DefKind::Macro, Syntax::None);
            self.define(site.scope, Namespace::Macro, id, Visibility::Public);
            return Ok(());
        }
        let rules = Macro::parse(item.mac.tokens);
        let rules = rules.ok_or_else(|| self.error(span, "this macro is malformed"))?;
        let mut macros = self.names.macros.borrow_mut();
        macros.insert((site.krate, name_of(name)), Rc::new(rules));
        Ok(())
    }

    pub(crate) fn expand_library_macro(
        &self,
        krate: Crate,
        call: &syn::Macro,
    ) -> Result<TokenStream> {
        let span = spans::of_path(&call.path);
        self.check_stack(span)?;
        let Some(rules) = self.library_macro(krate, macro_name(call)) else {
            let feature = Feature::named(macro_name(call)).unwrap_or(Feature::UserMacros);
            return Err(self.unsupported(span, feature));
        };
        let expansion = rules.expand(&call.tokens);
        expansion.ok_or_else(|| self.error(span, "no rule of the macro matches this call"))
    }

    fn collect_use(
        &self,
        scope: ScopeId,
        visibility: Visibility,
        mut path: Vec<Segment>,
        tree: &UseTree,
    ) -> Result<()> {
        let (last, rename) = match tree {
            UseTree::Path(tree) => {
                path.push(Segment::of(&tree.ident));
                return self.collect_use(scope, visibility, path, &tree.tree);
            }
            UseTree::Group(group) => {
                let collect = |tree| self.collect_use(scope, visibility, path.clone(), tree);
                return group.items.iter().try_for_each(collect);
            }
            UseTree::Name(tree) => (Some(&tree.ident), None),
            UseTree::Rename(tree) => (Some(&tree.ident), Some(Segment::of(&tree.rename))),
            UseTree::Glob(_) => (None, None),
        };
        path.extend(
            last.filter(|&last| last != "self" || path.is_empty())
                .map(Segment::of),
        );
        let Some(&own_name) = path.last() else {
            return Err(self.error(tree.span(), "this import needs a path before it"));
        };
        self.add_import(Import {
            scope,
            path,
            name: last.map(|_| rename.unwrap_or(own_name)),
            visibility,
        });
        Ok(())
    }
}

/// The last word of the macro's path.
pub fn macro_name(call: &syn::Macro) -> crate::intern::Name {
    let last = call.path.segments.last();
    last.map_or("", |segment| name_of(&segment.ident))
}
