//! Resolves paths as far as modules take them. What follows a type is the type checker's.

use super::{Binding, Meaning, Namespace, ScopeId, Visibility};
use crate::defs::{DefId, DefKind};
use crate::diagnostics::{Error, Reported, suggest};
use crate::graph::{CrateId, Edition};
use crate::intern::{Name, name_of};
use crate::names::Resolver;
use crate::sources::Span;
use crate::ty::{FloatTy, IntTy, Ty, TyKind};
use crate::unsupported::Feature;

/// The name of the segment that stands for a leading `::`.
pub const GLOBAL: &str = "::";

#[derive(Clone, Copy)]
pub struct Segment {
    pub name: Name,
    pub span: Span,
}

impl Segment {
    pub fn of(ident: &syn::Ident) -> Self {
        Self {
            name: name_of(ident),
            span: ident.span(),
        }
    }

    pub fn global(colons: Option<&syn::Token![::]>) -> Option<Self> {
        colons.map(|colons| Self {
            name: Name::new(GLOBAL),
            span: colons.spans[0],
        })
    }
}

/// The segment at which a path failed.
pub struct Unresolved {
    segment: Segment,
    /// Where it was looked for, unless it starts the path.
    within: Option<Meaning>,
    problem: Problem,
    is_last: bool,
}

#[derive(Clone, Copy)]
enum Problem {
    Missing,
    Private(Meaning),
    Ambiguous,
}

impl Unresolved {
    /// Whether the name is there, but cannot be used.
    pub fn is_barred(&self) -> bool {
        !matches!(self.problem, Problem::Missing)
    }
}

/// What the start of a path means, and how many segments are left over.
type Resolution = std::result::Result<(Meaning, usize), Unresolved>;

fn public(meaning: Meaning) -> Binding {
    Binding::new(meaning, Visibility::Public)
}

fn primitive(name: Name) -> Option<Meaning> {
    let kind = match &*name.text() {
        "bool" => TyKind::Bool,
        "char" => TyKind::Char,
        "str" => TyKind::Str,
        _ if let Some(float) = FloatTy::named(&name.text()) => TyKind::Float(float),
        _ => TyKind::Int(IntTy::named(&name.text())?),
    };
    Some(Meaning::Primitive(Ty::new(kind)))
}

impl Resolver<'_> {
    /// What a lone name means in `scope`.
    pub(crate) fn lookup(&self, scope: ScopeId, name: Name, space: Namespace) -> Option<Meaning> {
        Some(self.lookup_binding(scope, name, space)?.meaning)
    }

    fn lookup_binding(&self, scope: ScopeId, name: Name, space: Namespace) -> Option<Binding> {
        let inside = |scope| self.lookup_in(scope, name, space);
        let everywhere = || match space {
            Namespace::Type => self.crate_root(scope, name).or_else(|| primitive(name)),
            Namespace::Macro => self.prelude_macro(self.crate_of(scope), name),
            Namespace::Value => None,
        };
        self.enclosing_scopes(scope)
            .find_map(inside)
            .or_else(|| everywhere().map(public))
            .or_else(|| inside(self.prelude()?))
    }

    /// The crate that `user` knows by this name. An outside crate that asks for `std` is given
    /// `core`, which has most of what such crates use.
    pub(super) fn external_crate(&self, user: CrateId, name: Name) -> Option<CrateId> {
        if name == "core" || name == "std" && self.graph.is_outside(user) {
            return Some(CrateId::CORE);
        }
        let mut dependencies = self.graph[user].dependencies.iter();
        let declared = dependencies
            .find(|(own, _)| name == own.as_str())
            .map(|&(_, krate)| krate);
        // The host's expansions name the SDK by its own name, in the SDK too.
        let own = (self.graph[user].is_built_in && name == self.graph[user].name.as_str())
            .then_some(user);
        declared.or(own)
    }

    fn crate_root(&self, scope: ScopeId, name: Name) -> Option<Meaning> {
        let user = self.crate_of(scope);
        let alias = self
            .names
            .crate_aliases
            .borrow()
            .get(&(user, name))
            .copied();
        self.root_of(alias.or_else(|| self.external_crate(user, name))?)
            .map(Meaning::Def)
    }

    /// What `::name` means: a crate, or in Rust 2015 an item of the root.
    fn global_name(&self, scope: ScopeId, name: Name, namespace: Namespace) -> Option<Binding> {
        let krate = self.crate_of(scope);
        let root = self
            .root_scope(krate)
            .filter(|_| self.graph[krate].edition == Edition::Rust2015);
        root.and_then(|root| self.lookup_in(root, name, namespace))
            .or_else(|| {
                self.crate_root(scope, name)
                    .filter(|_| namespace == Namespace::Type)
                    .map(public)
            })
    }

    pub(super) fn report_unknown_crate(&self, Segment { name, span }: Segment) -> Reported {
        match Feature::named(&name.text()) {
            Some(feature) => self.unsupported(span, feature),
            None => {
                self.error_with_help(span, format!("cannot find crate `{name}`"), UNKNOWN_CRATE)
            }
        }
    }

    /// The module around `module`.
    pub(super) fn super_module(&self, module: DefId) -> Option<DefId> {
        let mut outer = self.ancestors(module).skip(1);
        outer.find(|&def| self.def(def).kind == DefKind::Module)
    }

    /// Resolves the first `length` segments of a written path.
    pub(crate) fn resolve_path(
        &self,
        scope: ScopeId,
        path: &syn::Path,
        length: usize,
        namespace: Namespace,
    ) -> Resolution {
        let written = path.segments.iter().take(length);
        let segments: Vec<Segment> = Segment::global(path.leading_colon.as_ref())
            .into_iter()
            .chain(written.map(|segment| Segment::of(&segment.ident)))
            .collect();
        let outcome = self.walk(scope, &segments, namespace, false);
        // A module like `core::str` does not hide the type of the same name.
        let is_no_type = match &outcome {
            Ok((Meaning::Def(def), 0)) => self.def(*def).kind == DefKind::Module,
            Ok(_) => false,
            Err(_) => true,
        };
        match segments.first().and_then(|first| primitive(first.name)) {
            Some(ty) if is_no_type && (length > 1 || namespace == Namespace::Type) => {
                Ok((ty, length - 1))
            }
            _ => outcome,
        }
    }

    /// Resolves the path of an import, which may lead through enums.
    pub(super) fn resolve_whole(
        &self,
        scope: ScopeId,
        path: &[Segment],
        namespace: Namespace,
    ) -> std::result::Result<Meaning, Unresolved> {
        match self.walk(scope, path, namespace, true)? {
            (meaning, 0) => Ok(meaning),
            (within, left) => Err(Unresolved {
                segment: path[path.len() - left],
                within: Some(within),
                problem: Problem::Missing,
                is_last: left == 1,
            }),
        }
    }

    fn walk(
        &self,
        scope: ScopeId,
        path: &[Segment],
        last_namespace: Namespace,
        enters_enums: bool,
    ) -> Resolution {
        let mut within = None;
        for (index, &segment) in path.iter().enumerate() {
            let is_last = index + 1 == path.len();
            let namespace = if is_last {
                last_namespace
            } else {
                Namespace::Type
            };
            let failure = |problem| Unresolved {
                segment,
                within,
                problem,
                is_last,
            };
            let found = match within {
                None if segment.name == GLOBAL && !is_last => continue,
                None if index > 0 => self.global_name(scope, segment.name, namespace),
                None => self.first_segment(scope, segment.name, namespace),
                Some(Meaning::Def(module)) if segment.name == "super" => {
                    self.super_module(module).map(Meaning::Def).map(public)
                }
                Some(outer) => match self.opened_by(outer, enters_enums) {
                    Some(inside) => self.lookup_in(inside, segment.name, namespace),
                    None => return Ok((outer, path.len() - index)),
                },
            };
            let found = match found {
                None => return Err(failure(Problem::Missing)),
                Some(found) if found.is_ambiguous => return Err(failure(Problem::Ambiguous)),
                Some(found) if self.is_accessible(found.visibility, scope) => found.meaning,
                Some(found) => return Err(failure(Problem::Private(found.meaning))),
            };
            if is_last {
                return Ok((found, 0));
            }
            within = Some(found);
        }
        Ok((Meaning::Def(self.module_of(scope)), 0))
    }

    fn first_segment(&self, scope: ScopeId, name: Name, namespace: Namespace) -> Option<Binding> {
        let module = self.module_of(scope);
        let named = match &*name.text() {
            "crate" => self.root_of(self.def(module).krate),
            "self" => Some(module),
            "super" => self.super_module(module),
            _ if let Some(krate) = crate::macros::crate_named(&name.text()) => self.root_of(krate),
            _ => return self.lookup_binding(scope, name, namespace),
        };
        named
            .filter(|_| namespace == Namespace::Type)
            .map(Meaning::Def)
            .map(public)
    }

    fn opened_by(&self, meaning: Meaning, enters_enums: bool) -> Option<ScopeId> {
        match meaning {
            Meaning::Def(def) if enters_enums || self.def(def).kind == DefKind::Module => {
                self.scope_inside(def)
            }
            _ => None,
        }
    }

    /// An item of `core` by its path there, such as `cell::UnsafeCell`.
    pub(crate) fn item_of_core(&self, path: &str) -> Option<DefId> {
        let step = |owner: DefId, word: &str| {
            let found = |namespace| match self.scope_inside(owner) {
                Some(scope) => match self.lookup_in(scope, Name::new(word), namespace)?.meaning {
                    Meaning::Def(def) => Some(def),
                    Meaning::Primitive(_) => None,
                },
                None => self.member(owner, Name::new(word), namespace),
            };
            found(Namespace::Type).or_else(|| found(Namespace::Value))
        };
        path.split("::")
            .try_fold(self.root_of(CrateId::CORE)?, step)
    }

    pub(crate) fn describe(&self, meaning: Meaning) -> String {
        match meaning {
            Meaning::Def(def) => {
                let def = self.def(def);
                format!("{} `{}`", def.kind.noun(), def.name)
            }
            Meaning::Primitive(ty) => format!("type `{}`", ty.primitive_name().unwrap_or_default()),
        }
    }

    /// `wanted` says what the whole path should have named.
    pub(crate) fn report_unresolved(
        &self,
        failure: &Unresolved,
        scope: ScopeId,
        wanted: &str,
    ) -> Reported {
        self.report_unresolved_among(failure, scope, wanted, &[])
    }

    /// As [`Self::report_unresolved`], with more names that could have been meant.
    pub(crate) fn report_unresolved_among(
        &self,
        failure: &Unresolved,
        scope: ScopeId,
        wanted: &str,
        locals: &[Name],
    ) -> Reported {
        let Segment { name, span } = failure.segment;
        match failure.problem {
            Problem::Missing => {}
            Problem::Private(meaning) => {
                let is_struct =
                    matches!(meaning, Meaning::Def(def) if self.def(def).kind == DefKind::Struct);
                let help = if is_struct && wanted == "value" {
                    "declare it and its fields `pub`"
                } else {
                    "declare it `pub`"
                };
                return self.error_with_help(
                    span,
                    format!("{} is private", self.describe(meaning)),
                    help,
                );
            }
            Problem::Ambiguous => {
                let help =
                    "more than one `use ..::*` brings it in: import the one you mean by name";
                return self.error_with_help(span, format!("`{name}` is ambiguous"), help);
            }
        }
        let could_be_library = wanted != "value" || !failure.is_last;
        if let Some(feature) = Feature::named(&name.text()).filter(|_| could_be_library) {
            return self.unsupported(span, feature);
        }
        let wanted = if failure.is_last {
            wanted
        } else {
            "type or module"
        };
        let (place, help) = match failure.within {
            Some(within) => {
                let names = self
                    .opened_by(within, true)
                    .map(|scope| self.names_in(scope));
                let help = match within {
                    Meaning::Def(def) if self.def(def).krate == CrateId::CORE => {
                        Some(missing_from_core(name, names.unwrap_or_default()))
                    }
                    _ => suggest(name, names.unwrap_or_default()),
                };
                (self.describe(within), help)
            }
            None => {
                let scopes = self.enclosing_scopes(scope).chain(self.prelude());
                let names = scopes.flat_map(|scope| self.names_in(scope));
                let help = self
                    .import_advice(name)
                    .or_else(|| suggest(name, names.chain(locals.iter().copied())))
                    .or_else(|| {
                        (!failure.is_last && name.text().starts_with(char::is_lowercase))
                            .then(|| UNKNOWN_CRATE.to_owned())
                    });
                ("this scope".to_owned(), help)
            }
        };
        let krate = match failure.within {
            Some(Meaning::Def(def)) if self.def(def).krate != CrateId::CORE => self.def(def).krate,
            _ => self.crate_of(scope),
        };
        let help = self.caveat(krate).or(help);
        let message = format!("cannot find {wanted} `{name}` in {place}");
        self.report(Error::new(span, message).maybe_help(help))
    }

    /// How to import a public item of this name, by the shortest path that leads to one.
    pub(crate) fn import_advice(&self, name: Name) -> Option<String> {
        let dependencies = self.graph[CrateId::MAIN]
            .dependencies
            .iter()
            .map(|(name, krate)| (*krate, name.as_str()));
        let crates = [(CrateId::MAIN, "crate")]
            .into_iter()
            .chain(dependencies)
            .chain([(CrateId::CORE, "core")]);
        let root = |(krate, path): (CrateId, &str)| Some((self.root_of(krate)?, path.to_owned()));
        let mut places: Vec<(DefId, String)> = crates.filter_map(root).collect();
        let mut next = 0;
        while let Some((owner, path)) = places.get(next).cloned() {
            next += 1;
            let scope = self.scope_inside(owner)?;
            let is_own = self.def(owner).krate == CrateId::MAIN;
            let reachable = |name, namespace| {
                self.lookup_in(scope, name, namespace)
                    .filter(|found| is_own || found.visibility == Visibility::Public)
            };
            let spaces = [Namespace::Type, Namespace::Value, Namespace::Macro];
            if spaces.iter().any(|&space| reachable(name, space).is_some()) {
                return Some(format!("import it with `use {path}::{name};`"));
            }
            let mut names = self.names_in(scope);
            names.sort_by_cached_key(|name| name.text());
            for inner in names {
                if let Some(Meaning::Def(def)) =
                    reachable(inner, Namespace::Type).map(|found| found.meaning)
                    && self.scope_inside(def).is_some()
                    && places.iter().all(|(seen, _)| *seen != def)
                {
                    places.push((def, format!("{path}::{inner}")));
                }
            }
        }
        None
    }
}

const UNKNOWN_CRATE: &str =
    "declare a module with `mod`, or a crate under [dependencies] in Cargo.toml";
const PARTIAL_CORE: &str =
    "if Rust has it, it is not supported here: docs/core.md lists what `core` offers";

/// A name that is missing from `core` may be one of Rust's, whose neighbour does the opposite. So
/// only a slip of one letter is put right.
pub fn missing_from_core(name: Name, names: Vec<Name>) -> String {
    let is_slip = |other: &Name| {
        strsim::osa_distance(&name.text(), &other.text()) == 1
            && !is_mirror_image(&name.text(), &other.text())
    };
    suggest(name, names.into_iter().filter(is_slip)).unwrap_or_else(|| PARTIAL_CORE.to_owned())
}

/// As `rsplit` is of `split`, `shl` of `shr` and `to_le` of `to_be`.
fn is_mirror_image(name: &str, other: &str) -> bool {
    let has_prefix = |a: &str, b| a.strip_prefix('r') == Some(b);
    let is_swap = name.len() == other.len()
        && strsim::levenshtein(name, other) == 1
        && name
            .split('_')
            .zip(other.split('_'))
            .any(|(a, b)| a != b && a.len() <= 3);
    has_prefix(name, other) || has_prefix(other, name) || is_swap
}
