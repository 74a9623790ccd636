//! The parts of the libraries that are read only when a name leads to them: each member of an
//! impl, and the modules of `core` that are marked `#[lazy]`. Every build would pay for them else.

use std::cell::{Cell, RefCell};

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use rustc_hash::FxHashMap;

use super::collect::Site;
use crate::defs::{DefId, DefKind, Syntax};
use crate::diagnostics::Result;
use crate::intern::{Name, name_of};
use crate::lang::Lang;
use crate::names::Resolver;
use crate::syntax::deferral::{Member, split_members};
use crate::ty::{Ty, TyKind};

/// The lazy modules of impls for other modules' types, which the compiler reads when they matter.
const READ_BY_COMPILER: [Lang; 4] = [
    Lang::WideImpls,
    Lang::FloatImpls,
    Lang::FormatImpls,
    Lang::HashImpls,
];

enum Members {
    Together(TokenStream),
    Apart(Vec<Member>),
}

#[derive(Default)]
pub struct Unread {
    lazy: RefCell<Vec<DefId>>,
    /// Those of them that are still unread, with the site of each one's declaration.
    modules: RefCell<FxHashMap<DefId, Site>>,
    impls: RefCell<FxHashMap<DefId, (Site, Members)>>,
    /// The libraries' imports are checked too, and not only resolved when used.
    pub is_thorough: Cell<bool>,
}

impl Unread {
    pub fn add_module(&self, module: DefId, site: Site) {
        self.lazy.borrow_mut().push(module);
        self.modules.borrow_mut().insert(module, site);
    }

    pub fn add_impl(&self, site: Site, members: TokenStream) {
        let mut impls = self.impls.borrow_mut();
        impls.insert(site.owner, (site, Members::Together(members)));
    }
}

fn mentions(tokens: TokenStream, names: &[Name]) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(word) => names.contains(&name_of(&word)),
        TokenTree::Group(group) => mentions(group.stream(), names),
        _ => false,
    })
}

impl Resolver<'_> {
    /// Errors are recorded.
    pub(super) fn read_lazy_module(&self, module: DefId) {
        let Some(site) = self.names.unread.modules.borrow_mut().remove(&module) else {
            return;
        };
        let _ = self.reading(site.krate, || self.fill_module(&site, module));
        self.resolve_globs();
    }

    /// Reads one of [`READ_BY_COMPILER`].
    pub(crate) fn read_impls(&self, module: Lang) {
        if let Ok(module) = self.lang(module) {
            self.read_lazy_module(module);
        }
    }

    /// Reads the impls of a primitive type that few programs use, now that this one has named it.
    pub(crate) fn meet(&self, primitive: Ty) -> Ty {
        match primitive.kind() {
            TyKind::Int(int) if int.is_wide() => self.read_impls(Lang::WideImpls),
            TyKind::Float(_) => self.read_impls(Lang::FloatImpls),
            _ => {}
        }
        primitive
    }

    /// Nothing may be able to tell that a module is missing without first naming something in it.
    fn check_laziness(&self, module: DefId) -> Result<()> {
        if READ_BY_COMPILER
            .iter()
            .any(|&known| self.is_lang(module, known))
        {
            return Ok(());
        }
        let is_type = |kind| matches!(kind, DefKind::Struct | DefKind::Enum | DefKind::Trait);
        let defs = || {
            let all = (0..self.next_def().0).map(|id| self.def(DefId(id)));
            all.filter(|def| def.parent == Some(module))
        };
        let types: Vec<Name> = (defs().filter(|def| is_type(def.kind)))
            .map(|def| def.name)
            .collect();
        let stray = defs().find(|def| match &def.syntax {
            Syntax::Impl(header) => {
                let mut tokens = header.self_ty.to_token_stream();
                (header.trait_.iter()).for_each(|(_, path, _)| path.to_tokens(&mut tokens));
                !mentions(tokens, &types)
            }

            _ => false,
        });
        stray.map_or(Ok(()), |def| {
            let rule = "a lazy module has only impls that name its own items";
            Err(self.error(def.span, rule))
        })
    }

    /// Reads every lazy module, and checks the libraries' imports.
    pub(crate) fn read_lazy_modules(&self) -> Result<()> {
        self.names.unread.is_thorough.set(true);
        self.names.checked_imports.set(0);
        for index in 0.. {
            let Some(module) = self.names.unread.lazy.borrow().get(index).copied() else {
                break;
            };
            self.read_lazy_module(module);
            self.check_laziness(module)?;
        }
        self.settle_imports()
    }

    /// Collects an impl's members of one name, or all. Errors are recorded.
    pub(super) fn read_members(&self, owner: DefId, wanted: Option<Name>) {
        let (site, tokens) = {
            let mut impls = self.names.unread.impls.borrow_mut();
            let Some((site, members)) = impls.get_mut(&owner) else {
                return;
            };
            let mut left = match std::mem::replace(members, Members::Apart(Vec::new())) {
                Members::Together(tokens) => split_members(tokens),
                Members::Apart(left) => left,
            };
            let could_be =
                |member: &mut Member| member.name.zip(wanted).is_none_or(|(a, b)| a == b);
            let taken = left.extract_if(.., could_be);
            let tokens: Vec<TokenTree> = taken.flat_map(|member| member.tokens).collect();
            *members = Members::Apart(left);
            if tokens.is_empty() {
                return;
            }
            (site.clone(), tokens)
        };
        let _ = self.reading(site.krate, || {
            let members = self.parse_members(site.krate, tokens.into_iter().collect())?;
            self.collect_impl_members(&site, members)
        });
    }
}
