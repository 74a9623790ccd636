//! Loads crates, and the files of their modules.

use std::io::ErrorKind::{NotADirectory, NotFound};

use proc_macro2::TokenStream;
use syn::visit_mut::VisitMut;

use super::collect::Site;
use super::macros::Textual;
use super::{Namespace, Visibility};
use crate::defs::{Def, DefId, DefKind, Syntax};
use crate::diagnostics::{Error, Result};
use crate::graph::CrateId;
use crate::intern::{Name, name_of};
use crate::names::Resolver;
use crate::sources::{Span, folder_of, join_path};
use crate::syntax::attributes;
use crate::syntax::attributes::Attributes;
use crate::syntax::cfg::{Options, Stripper};

const MAX_MODULE_DEPTH: usize = 32;
const MAX_DEFINITIONS: usize = 200_000;

/// Where the files of a module's children are looked for.
#[derive(Clone, Default)]
pub struct Folders {
    /// For `mod name;`.
    children: String,
    /// For `#[path]`.
    explicit: String,
}

impl Folders {
    /// For a file like `lib.rs` or `mod.rs`, whose children lie beside it.
    fn beside(file: &str) -> Self {
        Self::both(folder_of(file).to_owned())
    }

    fn both(folder: String) -> Self {
        Self {
            children: folder.clone(),
            explicit: folder,
        }
    }
}

impl Resolver<'_> {
    /// What is wrong in an outside crate is left out, and matters only if something names it.
    pub(crate) fn load_crate(&self, krate: CrateId) -> Result<()> {
        let root = self.graph[krate].root.as_deref();
        let items = root.map_or(Ok(Vec::new()), |root| {
            let unreadable = |error| {
                self.report(Error::in_file(
                    root,
                    format!("cannot read `{root}`: {error}"),
                ))
            };
            let bytes = self.read(krate, root).map_err(unreadable)?;
            self.parse_items(krate, self.tokenise(krate, root, &bytes)?)
        })?;
        let name = Name::new(&self.graph[krate].name);
        let owner = self.next_def();
        let scope = self.new_scope(None, owner);
        self.add_def(Def {
            name,
            kind: DefKind::Module,
            parent: None,
            krate,
            span: Span::call_site(),
            attributes: Attributes::default(),
            visibility: Visibility::Public,
            scope,
            macros: Textual::default(),
            syntax: Syntax::Module(scope),
            members: Default::default(),
        });
        self.names.roots.borrow_mut().insert(krate, owner);
        let folders = Folders::beside(root.unwrap_or_default());
        let site = Site::new(krate, owner, scope, folders, Textual::default());
        self.reading(krate, || {
            self.collect(&site, items);
            let _ = self.verdict().and_then(|()| self.finish_collecting());
        });
        self.verdict()
    }

    /// Parses items, and drops those that are configured out.
    pub(super) fn parse_items(
        &self,
        krate: CrateId,
        tokens: TokenStream,
    ) -> Result<Vec<syn::Item>> {
        self.parse_file(krate, self.defer(krate, tokens))
    }

    /// All of the main crate is checked, so nothing is gained by putting any of it off.
    fn defer(&self, krate: CrateId, items: TokenStream) -> TokenStream {
        if krate == CrateId::MAIN {
            items
        } else {
            self.deferred.defer(items)
        }
    }

    /// As [`Self::parse_items`], for the inside of an impl.
    pub(super) fn parse_members(
        &self,
        krate: CrateId,
        tokens: TokenStream,
    ) -> Result<Vec<syn::ImplItem>> {
        let members = self.defer(krate, tokens);
        Ok(
            match self
                .parse_file(krate, quote::quote!(impl () { #members }))?
                .pop()
            {
                Some(syn::Item::Impl(wrapper)) => wrapper.items,
                _ => Vec::new(),
            },
        )
    }

    /// As [`Self::parse_items`], for the inside of a trait.
    pub(super) fn parse_trait_members(
        &self,
        krate: CrateId,
        tokens: TokenStream,
    ) -> Result<Vec<syn::TraitItem>> {
        Ok(
            match self
                .parse_items(krate, quote::quote!(trait Wrapper { #tokens }))?
                .pop()
            {
                Some(syn::Item::Trait(wrapper)) => wrapper.items,
                _ => Vec::new(),
            },
        )
    }

    fn parse_file(&self, krate: CrateId, tokens: TokenStream) -> Result<Vec<syn::Item>> {
        let mut end = Span::call_site();
        let tokens = tokens
            .into_iter()
            .inspect(|token| end = token.span())
            .collect();
        let mut file = syn::parse2(tokens).map_err(|error| self.syntax_error(&error, end))?;
        self.configure(krate, end, |stripper| stripper.visit_file_mut(&mut file))?;
        Ok(file.items)
    }

    /// The body of a library's function, if its parsing was put off.
    pub(crate) fn parse_deferred_body(
        &self,
        krate: CrateId,
        placeholder: &syn::Block,
    ) -> Result<Option<syn::Block>> {
        let [syn::Stmt::Macro(call)] = placeholder.stmts.as_slice() else {
            return Ok(None);
        };
        let Some(group) = self.deferred.group_of(&call.mac) else {
            return Ok(None);
        };
        self.parse_block(krate, group.stream(), group.span())
            .map(Some)
    }

    /// Applies `#[cfg]` to the tree that `visit` walks.
    pub(crate) fn configure(
        &self,
        krate: CrateId,
        span: Span,
        visit: impl FnOnce(&mut Stripper),
    ) -> Result<()> {
        let mut stripper = Stripper::new(Options(&self.graph[krate].cfg));
        visit(&mut stripper);
        if stripper.allows_overflow && krate == CrateId::MAIN {
            self.allows_overflowing_literals.set(true);
        }
        match stripper.errors.first() {
            Some(error) => Err(self.syntax_error(error, span)),
            None => Ok(()),
        }
    }

    pub(super) fn collect_module(&self, site: &Site, module: syn::ItemMod) -> Result<()> {
        let span = module.ident.span();
        let DefId(count) = self.next_def();
        if self.ancestors(site.owner).count() > MAX_MODULE_DEPTH || count as usize > MAX_DEFINITIONS
        {
            let message = "there are too many modules, or they are nested too deeply";
            return Err(self.error_with_help(span, message, "does a module include itself?"));
        }
        let name = name_of(&module.ident);
        let explicit = attributes::module_path(&module.attrs);
        let is_lazy = site.krate == CrateId::CORE && attributes::has(&module.attrs, "lazy");
        let contents = match module.content {
            Some((_, items)) => {
                let folder = join_path(
                    &site.folders.children,
                    explicit.as_deref().unwrap_or(&name.text()),
                );
                Some((items, Folders::both(folder)))
            }
            None if is_lazy => None,
            None => {
                // After one failure, a module that includes itself twice must not go on doubling.
                if !self.graph[site.krate].is_built_in {
                    self.verdict()?;
                }
                Some(self.load_module(site, name, explicit, span)?)
            }
        };
        let scope = self.new_scope(None, self.next_def());
        let syntax = Syntax::Module(scope);
        let header = (
            &module.ident,
            &module.vis,
            if is_lazy {
                &[]
            } else {
                module.attrs.as_slice()
            },
        );
        let owner = self.declare(site, header, DefKind::Module, syntax);
        self.define(
            site.scope,
            Namespace::Type,
            owner,
            self.def(owner).visibility,
        );
        match contents {
            Some((items, folders)) => {
                let inside = Site::new(
                    site.krate,
                    owner,
                    scope,
                    folders,
                    site.macros.borrow().clone(),
                );
                self.collect(&inside, items);
                if attributes::has(&module.attrs, "macro_use") {
                    site.macros.replace(inside.macros.take());
                }
            }
            None => self.names.unread.add_module(owner, site.clone()),
        }
        Ok(())
    }

    /// Reads the file of a module that was declared at `site` and left empty.
    pub(super) fn fill_module(&self, site: &Site, module: DefId) -> Result<()> {
        let def = self.def(module);
        let (items, folders) = self.load_module(site, def.name, None, def.span)?;
        if let Syntax::Module(scope) = def.syntax {
            let macros = site.macros.borrow().clone();
            self.collect(
                &Site::new(site.krate, module, scope, folders, macros),
                items,
            );
        }
        Ok(())
    }

    fn load_module(
        &self,
        site: &Site,
        name: Name,
        explicit: Option<String>,
        span: Span,
    ) -> Result<(Vec<syn::Item>, Folders)> {
        let children = join_path(&site.folders.children, &name.text());
        let candidates = match explicit {
            Some(path) => {
                let file = join_path(&site.folders.explicit, &path);
                vec![(Folders::beside(&file), file)]
            }
            None => {
                let (flat, nested) = (format!("{children}.rs"), format!("{children}/mod.rs"));
                let explicit = site.folders.children.clone();
                vec![
                    (Folders { children, explicit }, flat),
                    (Folders::beside(&nested), nested),
                ]
            }
        };
        let mut found = None;
        for (folders, file) in &candidates {
            match self.read(site.krate, file) {
                Ok(bytes) => {
                    if let Some((_, other, _)) = found.replace((folders, file, bytes)) {
                        let message = format!("module `{name}` is in both `{other}` and `{file}`");
                        return Err(self.error_with_help(span, message, "remove one of them"));
                    }
                }
                Err(error) if matches!(error.kind(), NotFound | NotADirectory) => {}
                Err(error) => {
                    return Err(self.error(span, format!("cannot read `{file}`: {error}")));
                }
            }
        }
        if let Some((folders, file, bytes)) = found {
            let tokens = self.tokenise(site.krate, file, &bytes)?;
            return Ok((self.parse_items(site.krate, tokens)?, folders.clone()));
        }
        let files: Vec<String> = candidates
            .iter()
            .map(|(_, file)| format!("`{file}`"))
            .collect();
        let message = format!("file not found for module `{name}`");
        Err(self.error_with_help(span, message, format!("create {}", files.join(" or "))))
    }
}
