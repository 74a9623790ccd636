//! Turns items into definitions, and enters their names in scopes.
//!
//! The items inside a block are collected by `blocks`.

mod imports;
mod members;
mod types;

use std::cell::RefCell;

use proc_macro2::TokenStream;
use syn::Item;
use syn::spanned::Spanned;

use super::macros::{Caller, IN_ASSETS, Textual, Waiting};
use super::modules::Folders;
use super::paths::Segment;
use super::{Namespace, ScopeId, Visibility};
use crate::defs::{AliasSyntax, Def, DefId, DefKind, Syntax};
use crate::diagnostics::Result;
use crate::graph::CrateId;
use crate::intern::{Name, name_of};
use crate::names::Resolver;
use crate::sources::Span;
use crate::syntax::attributes;
use crate::syntax::attributes::Attributes;
use crate::ty::Ty;
use crate::unsupported::Feature;

/// Where items are being collected.
#[derive(Clone)]
pub struct Site {
    pub krate: CrateId,
    pub owner: DefId,
    pub scope: ScopeId,
    pub folders: Folders,
    /// Those defined so far.
    pub macros: RefCell<Textual>,
    /// How many calls of macros have led here.
    depth: usize,
    in_assets: bool,
    derived: bool,
    is_union: bool,
}

impl Site {
    pub fn new(
        krate: CrateId,
        owner: DefId,
        scope: ScopeId,
        folders: Folders,
        macros: Textual,
    ) -> Self {
        Self {
            krate,
            owner,
            scope,
            folders,
            macros: RefCell::new(macros),
            depth: 0,
            in_assets: false,
            derived: false,
            is_union: false,
        }
    }

    pub fn caller<'a>(&self, macros: &'a Textual) -> Caller<'a> {
        Caller {
            scope: self.scope,
            macros,
            item_depth: Some(self.depth),
        }
    }

    pub fn inside(&self, owner: DefId) -> Self {
        Self {
            owner,
            ..self.clone()
        }
    }
}

/// An item's name, visibility and attributes.
type Header<'a> = (&'a syn::Ident, &'a syn::Visibility, &'a [syn::Attribute]);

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

impl Resolver<'_> {
    /// Adds a definition that has no name in any scope.
    pub(crate) fn add_anonymous(
        &self,
        parent: DefId,
        (scope, macros): (ScopeId, &Textual),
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
            name: Name::new("_"),
            kind,
            parent: Some(parent),
            krate: self.def(parent).krate,
            span,
            attributes: Attributes::default(),
            visibility: Visibility::Public,
            scope,
            macros: macros.clone(),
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
                    match &*name_of(&segment.ident).text() {
                        "self" => Some(current),
                        "super" => self.super_module(current),
                        "crate" => around.last(),
                        name if crate::macros::crate_named(name).is_some() => around.last(),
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
                is_union: site.is_union && kind == DefKind::Struct,
                ..self.read_attributes(attributes)
            },
            visibility: self.read_visibility(visibility, site.scope),
            scope: site.scope,
            syntax,
            macros: site.macros.borrow().clone(),
            members: Default::default(),
        })
    }

    /// Declares an item and enters its name: in the scope, or among the owner's members.
    fn enter(&self, site: &Site, header: Header, kind: DefKind, syntax: Syntax) -> DefId {
        let namespace = kind.namespace();
        let id = self.declare(site, header, kind, syntax);
        let (def, owner) = (self.def(id), self.def(site.owner));
        self.names
            .early_blocks
            .consider(id, &def.name.text(), &def.syntax);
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

    pub(super) fn collect_item(&self, site: &Site, item: Item) -> Result<()> {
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
            Item::Macro(item) if item.ident.is_some() => self.define_macro(site, item)?,
            Item::Macro(item) => self.collect_call(site, item.mac)?,
            Item::Use(item) => {
                let visibility = self.read_visibility(&item.vis, site.scope);
                let prefix = Vec::from_iter(Segment::global(item.leading_colon.as_ref()));
                self.collect_use(site, visibility, prefix, &item.tree)?;
            }
            Item::ExternCrate(item) => self.collect_extern_crate(site, &item)?,
            Item::Union(item) => {
                let as_struct = syn::ItemStruct {
                    attrs: item.attrs,
                    vis: item.vis,
                    struct_token: syn::Token![struct](item.union_token.span),
                    ident: item.ident,
                    generics: item.generics,
                    fields: syn::Fields::Named(item.fields),
                    semi_token: None,
                };
                self.collect_struct(
                    &Site {
                        is_union: true,
                        ..site.clone()
                    },
                    as_struct,
                )?;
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
            Ok(item) if site.krate == CrateId::CORE => {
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

    fn collect_tokens(&self, site: &Site, items: TokenStream) -> Result<()> {
        let items = self.parse_items(site.krate, items)?.into_iter();
        items
            .map(|item| self.collect_item(site, item))
            .fold(Ok(()), Result::and)
    }

    /// Collects the items or the members that a call stands for, or leaves it to wait for its macro.
    pub(super) fn collect_call(&self, site: &Site, call: syn::Macro) -> Result<()> {
        let macros = site.macros.borrow().clone();
        let find = || self.find_macro(site.caller(&macros), &call.path);
        let found = find().or_else(|| {
            self.resolve_globs();
            find()
        });
        let Some(id) = found else {
            let site = site.clone();
            self.names
                .macros
                .waiting
                .borrow_mut()
                .push(Waiting { site, call });
            return Ok(());
        };
        let tokens = self.expand(id, site.caller(&macros), &call)?;
        let is_in_assets =
            self.def(id).name == IN_ASSETS && self.graph[self.def(id).krate].is_built_in;
        let inside = Site {
            depth: site.depth + 1,
            in_assets: site.in_assets || is_in_assets,
            ..site.clone()
        };
        let outcome = match self.def(site.owner).kind {
            DefKind::Impl => {
                self.collect_impl_members(&inside, self.parse_members(site.krate, tokens)?)
            }
            DefKind::Trait => {
                self.collect_trait_members(&inside, self.parse_trait_members(site.krate, tokens)?)
            }
            _ => self.collect_tokens(&inside, tokens),
        };
        site.macros.replace(inside.macros.take());
        outcome
    }

    /// Expands what has waited for the rest of a crate or a block, and resolves the new imports.
    pub(super) fn finish_collecting(&self) -> Result<()> {
        let waiting = &self.names.macros.waiting;
        let mut outcome = Ok(());
        while !waiting.borrow().is_empty() {
            self.resolve_globs();
            let is_found = |Waiting { site, call }: &Waiting| {
                self.find_macro(site.caller(&site.macros.borrow()), &call.path)
                    .is_some()
            };
            let (found, unknown): (Vec<_>, Vec<_>) = waiting.take().into_iter().partition(is_found);
            if found.is_empty() {
                for Waiting { site, call } in unknown {
                    outcome = Err(self.report_unknown_macro(site.scope, &call.path));
                }
                break;
            }
            waiting.replace(unknown);
            for Waiting { site, call } in found {
                outcome = outcome.and(self.collect_call(&site, call));
            }
        }
        let outcome = outcome.and(self.settle_imports());
        self.expand_early_blocks();
        outcome
    }
}
