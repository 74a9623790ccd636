//! Loads crates, and the files of their modules.

use std::io::ErrorKind::{NotADirectory, NotFound};

use proc_macro2::{TokenStream, TokenTree};
use syn::visit_mut::VisitMut;

use super::collect::Site;
use super::{Namespace, Visibility};
use crate::defs::{Attributes, Crate, Def, DefId, DefKind, Syntax};
use crate::diagnostics::{Error, Result};
use crate::intern::{Name, name_of};
use crate::program::Program;
use crate::sources::{Span, folder_of, join_path};
use crate::syntax::attributes;
use crate::syntax::cfg::Stripper;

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

impl Program<'_> {
    pub(crate) fn load_crate(&self, krate: Crate, name: Name, root: &str) -> Result<()> {
        let bytes = self.read(krate, root).map_err(|error| {
            self.report(Error::in_file(
                root,
                format!("cannot read `{root}`: {error}"),
            ))
        })?;
        let items = self.parse_items(krate, self.tokenise(krate, root, &bytes)?)?;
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
            syntax: Syntax::Module(scope),
            members: Default::default(),
        });
        self.names.roots.borrow_mut().insert(krate, owner);
        let site = Site::new(krate, owner, scope, Folders::beside(root));
        self.collect(&site, items);
        self.verdict()?;
        self.settle_imports()
    }

    /// Parses items, and drops those that are configured out.
    pub(super) fn parse_items(&self, krate: Crate, tokens: TokenStream) -> Result<Vec<syn::Item>> {
        match krate {
            Crate::Main => self.parse_file(tokens),
            Crate::Core | Crate::Sdk => self.parse_file(self.deferred.defer(tokens)),
        }
    }

    /// As [`Self::parse_items`], for the inside of a library's impl.
    pub(super) fn parse_members(&self, tokens: TokenStream) -> Result<Vec<syn::ImplItem>> {
        let members = self.deferred.defer(tokens);
        Ok(
            match self.parse_file(quote::quote!(impl () { #members }))?.pop() {
                Some(syn::Item::Impl(wrapper)) => wrapper.items,
                _ => Vec::new(),
            },
        )
    }

    fn parse_file(&self, tokens: TokenStream) -> Result<Vec<syn::Item>> {
        let mut end = Span::call_site();
        let tokens = tokens
            .into_iter()
            .inspect(|token| end = token.span())
            .collect();
        let mut file = syn::parse2(tokens).map_err(|error| self.syntax_error(&error, end))?;
        self.configure(end, |stripper| stripper.visit_file_mut(&mut file))?;
        Ok(file.items)
    }

    /// The body of a library's function, if its parsing was put off.
    pub(crate) fn parse_deferred_body(
        &self,
        placeholder: &syn::Block,
    ) -> Result<Option<syn::Block>> {
        let [syn::Stmt::Macro(call)] = placeholder.stmts.as_slice() else {
            return Ok(None);
        };
        let Some(group) = self.deferred.group_of(&call.mac) else {
            return Ok(None);
        };
        let span = group.span();
        let parsed = syn::parse2(TokenTree::from(group).into());
        let mut block = parsed.map_err(|error| self.syntax_error(&error, span))?;
        self.configure(span, |stripper| stripper.visit_block_mut(&mut block))?;
        Ok(Some(block))
    }

    /// Applies `#[cfg]` to the tree that `visit` walks.
    pub(crate) fn configure(&self, span: Span, visit: impl FnOnce(&mut Stripper)) -> Result<()> {
        let mut stripper = Stripper::default();
        visit(&mut stripper);
        if stripper.allows_overflow {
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
        let is_lazy = site.krate == Crate::Core && attributes::has(&module.attrs, "lazy");
        let contents = match module.content {
            Some((_, items)) => {
                let folder = join_path(&site.folders.children, explicit.as_deref().unwrap_or(name));
                Some((items, Folders::both(folder)))
            }
            None if is_lazy => None,
            None => {
                // After one failure, a module that includes itself twice must not go on doubling.
                self.verdict()?;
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
                self.collect(&Site::new(site.krate, owner, scope, folders), items)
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
            self.collect(&Site::new(site.krate, module, scope, folders), items);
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
        let children = join_path(&site.folders.children, name);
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
