//! Defines macros, finds the one that a call names, and expands those that stand for tokens.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use proc_macro2::TokenStream;
use rustc_hash::FxHashMap;
use syn::parse::Parser;

use super::collect::Site;
use super::{Meaning, Namespace, ScopeId, Visibility};
use crate::defs::{DefId, DefKind, Syntax};
use crate::diagnostics::{Reported, Result};
use crate::graph::CrateId;
use crate::intern::{Name, name_of};
use crate::macros::hygiene::Expansion;
use crate::macros::{Failure, Macro};
use crate::names::Resolver;
use crate::sources::Span;
use crate::syntax::{attributes, cfg, nesting, spans};

/// Files may include themselves, or each other many times over.
const MAX_INCLUSIONS: u32 = 256;
/// How deep one macro's expansion may call others.
const MAX_DEPTH: usize = 512;
/// The most tokens that all macros together may match and write.
const MAX_TOKENS: usize = 8_000_000;

pub enum MacroKind {
    Rules(Macro),
    /// The compiler knows it by its name.
    BuiltIn,
    /// The host expands it. Its written rules are for rustc.
    Hosted,
}

/// The `macro_rules!` that stand above some point of the source, the nearest first.
#[derive(Clone, Default)]
pub struct Textual(Option<Rc<(Name, DefId, Textual)>>);

impl Textual {
    pub fn find(&self, wanted: Name) -> Option<DefId> {
        let links = std::iter::successors(self.0.as_deref(), |(.., before)| before.0.as_deref());
        links
            .filter(|(name, ..)| *name == wanted)
            .map(|link| link.1)
            .next()
    }

    /// The macro that was defined last.
    pub fn latest(&self) -> Option<DefId> {
        self.0.as_ref().map(|link| link.1)
    }
}

/// Where a macro is called.
#[derive(Clone, Copy)]
pub struct Caller<'a> {
    pub scope: ScopeId,
    pub macros: &'a Textual,
    /// For a call among items, how many such calls have led to it.
    pub item_depth: Option<usize>,
}

#[derive(Default)]
pub struct Macros {
    /// For each crate, the roots of those that it takes with `#[macro_use] extern crate`.
    pub(super) imported: RefCell<FxHashMap<CrateId, Vec<CrateId>>>,
    /// Calls among items whose macros have not been found yet.
    pub(super) waiting: RefCell<Vec<Waiting>>,
    inclusions: Cell<u32>,
    tokens_spent: Cell<usize>,
}

pub(super) struct Waiting {
    pub site: Site,
    pub call: syn::Macro,
}

/// The macros that the compiler knows by name, and that stand for tokens.
const SOURCE_MACROS: [&str; 3] = ["include", "cfg_select", IN_ASSETS];
/// The SDK's macro that moves statics to the asset bank.
pub const IN_ASSETS: &str = "in_assets";

impl Resolver<'_> {
    pub(super) fn define_macro(&self, site: &Site, item: syn::ItemMacro) -> Result<()> {
        let Some(name) = &item.ident else {
            return Ok(());
        };
        let krate = &self.graph[site.krate];
        let is_exported = attributes::has(&item.attrs, "macro_export");
        let is_intrinsic = krate.is_built_in && attributes::has(&item.attrs, "intrinsic");
        let is_hosted = is_exported && krate.is_built_in && site.krate != CrateId::CORE;
        let kind = if is_intrinsic || is_hosted && name == IN_ASSETS {
            MacroKind::BuiltIn
        } else if is_hosted {
            MacroKind::Hosted
        } else {
            let rules = Macro::parse(item.mac.tokens, site.krate, krate.edition);
            MacroKind::Rules(rules.map_err(|error| self.syntax_error(&error, name.span()))?)
        };
        let header = (name, &syn::Visibility::Inherited, [].as_slice());
        let id = self.declare(site, header, DefKind::Macro, Syntax::Macro(kind));
        if is_intrinsic {
            self.define(site.scope, Namespace::Macro, id, Visibility::Public);
            return Ok(());
        }
        if let Some(root) = self.root_scope(site.krate).filter(|_| is_exported) {
            self.define(root, Namespace::Macro, id, Visibility::Public);
        }
        let before = site.macros.take();
        (site.macros).replace(Textual(Some(Rc::new((name_of(name), id, before)))));
        Ok(())
    }

    /// A macro that every module of `krate` can name.
    pub(super) fn prelude_macro(&self, krate: CrateId, name: Name) -> Option<Meaning> {
        let imported = self.names.macros.imported.borrow().get(&krate).cloned();
        let mut crates = imported.into_iter().flatten().rev().chain([CrateId::CORE]);
        crates.find_map(|from| {
            Some(
                self.lookup_in(self.root_scope(from)?, name, Namespace::Macro)?
                    .meaning,
            )
        })
    }

    pub(crate) fn find_macro(&self, caller: Caller, path: &syn::Path) -> Option<DefId> {
        if let Some(found) = path
            .get_ident()
            .and_then(|word| caller.macros.find(name_of(word)))
        {
            return Some(found);
        }
        match self.resolve_path(caller.scope, path, path.segments.len(), Namespace::Macro) {
            Ok((Meaning::Def(def), 0)) => Some(def),
            // With `local_inner_macros`, a macro's own calls name those of its crate.
            _ => {
                let (word, hygiene) = (path.get_ident()?, &self.sources.hygiene);
                let (expansion, _) = hygiene.last_expansion(hygiene.context(word.span()))?;
                let root = self.root_scope(self.def(DefId(expansion.definition)).krate)?;
                match self
                    .lookup_in(root, name_of(word), Namespace::Macro)?
                    .meaning
                {
                    Meaning::Def(def) => Some(def),
                    Meaning::Primitive(_) => None,
                }
            }
        }
    }

    pub(crate) fn resolve_macro(&self, caller: Caller, path: &syn::Path) -> Result<DefId> {
        self.find_macro(caller, path)
            .ok_or_else(|| self.report_unknown_macro(caller.scope, path))
    }

    pub(super) fn report_unknown_macro(&self, scope: ScopeId, path: &syn::Path) -> Reported {
        match self.resolve_path(scope, path, path.segments.len(), Namespace::Macro) {
            Err(failure) => self.report_unresolved(&failure, scope, "macro"),
            Ok(_) => self.error(spans::of_path(path), "expected a macro"),
        }
    }

    /// Whether the macro stands for tokens, and not for a value that the type checker makes.
    pub(crate) fn gives_tokens(&self, id: DefId) -> bool {
        let def = self.def(id);
        match def.syntax {
            Syntax::Macro(MacroKind::BuiltIn) => SOURCE_MACROS.contains(&&*def.name.text()),
            ref other => matches!(other, Syntax::Macro(MacroKind::Rules(_))),
        }
    }

    /// The tokens that a call stands for.
    pub(crate) fn expand(
        &self,
        id: DefId,
        caller: Caller,
        call: &syn::Macro,
    ) -> Result<TokenStream> {
        let (def, span) = (self.def(id), spans::of_macro(call));
        let krate = self.crate_of(caller.scope);
        self.check_stack(span)?;
        let malformed = |error| self.syntax_error(&error, span);
        match (&def.syntax, &*def.name.text()) {
            (Syntax::Macro(MacroKind::Rules(rules)), _) => {
                self.apply_rules(id, rules, caller, call)
            }
            (Syntax::Macro(MacroKind::BuiltIn), IN_ASSETS) => Ok(call.tokens.clone()),
            (Syntax::Macro(MacroKind::BuiltIn), "cfg_select") => {
                let options = cfg::Options(&self.graph[krate].cfg);
                let chosen = call.parse_body_with(|input: syn::parse::ParseStream| {
                    options.first_true_arm(input)
                });
                let none = || self.error(span, "no condition of this `cfg_select!` holds");
                chosen.map_err(malformed)?.ok_or_else(none)
            }
            (Syntax::Macro(MacroKind::BuiltIn), "include") => self.include_source(caller, call),
            (Syntax::Macro(MacroKind::BuiltIn), "compile_error") => {
                let message = self.sole_text(caller, call)?;
                Err(self.strictly(|| self.error(span, message)))
            }
            (_, name) => Err(self.error(span, format!("`{name}!` stands for an expression"))),
        }
    }

    /// Expands a call, and parses what it stands for.
    pub(crate) fn expand_as<T>(
        &self,
        caller: Caller,
        call: &syn::Macro,
        parser: impl Parser<Output = T>,
    ) -> Result<T> {
        let tokens = self.expand(self.resolve_macro(caller, &call.path)?, caller, call)?;
        self.parse_with(parser, tokens, spans::of_macro(call))
    }

    fn apply_rules(
        &self,
        id: DefId,
        rules: &Macro,
        caller: Caller,
        call: &syn::Macro,
    ) -> Result<TokenStream> {
        let (hygiene, span) = (&self.sources.hygiene, spans::of_macro(call));
        let name = self.def(id).name;
        let depth = || hygiene.calls(span).count();
        if caller.item_depth.unwrap_or_else(depth) > MAX_DEPTH {
            let message = format!("recursion limit reached while expanding `{name}!`");
            return Err(self.error(span, message));
        }
        // Marks take time, and items can tell only by a variable's name or a line's number.
        let is_built_in = self.graph[self.crate_of(caller.scope)].is_built_in;
        let needs_marks =
            !is_built_in || caller.item_depth.is_none() || rules.may_share_variable(&call.tokens);
        let expansion = Expansion {
            definition: id.0,
            call: span,
        };
        let marker = needs_marks.then(|| hygiene.marker(expansion));
        let spent = &self.names.macros.tokens_spent;
        let mut budget = MAX_TOKENS - spent.get();
        let outcome = rules.expand(&call.tokens, marker, &mut budget);
        spent.set(MAX_TOKENS - budget);
        let tokens = outcome.map_err(|failure| match failure {
            Failure::Malformed(error) => self.syntax_error(&error, span),
            Failure::NoRuleMatches => {
                self.error(span, format!("no rule of `{name}!` matches this call"))
            }
            Failure::TooLarge => self.error_with_help(
                span,
                format!("macros expand to too much code, here in `{name}!`"),
                "look for one that calls itself with more and more tokens",
            ),
        })?;
        if !is_built_in {
            nesting::check(&tokens).map_err(|error| self.report(error))?;
        }
        Ok(tokens)
    }

    fn include_source(&self, caller: Caller, call: &syn::Macro) -> Result<TokenStream> {
        let (count, span) = (&self.names.macros.inclusions, spans::of_macro(call));
        if count.replace(count.get() + 1) >= MAX_INCLUSIONS {
            let message = format!("`include!` is used more than {MAX_INCLUSIONS} times");
            return Err(self.error_with_help(
                span,
                message,
                "look for a file that includes itself",
            ));
        }
        let (path, bytes) = self.included_file(caller, call)?;
        self.tokenise(self.crate_of(caller.scope), &path, &bytes)
    }

    pub(crate) fn parse_with<T>(
        &self,
        parser: impl Parser<Output = T>,
        tokens: TokenStream,
        span: Span,
    ) -> Result<T> {
        parser
            .parse2(tokens)
            .map_err(|error| self.syntax_error(&error, span))
    }
}
