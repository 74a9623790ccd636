//! Scopes, and what each name means in them.
//!
//! Glob imports are resolved together, until none is left that can be. Any other import is
//! resolved when its name is first looked up.

pub mod blocks;
pub mod collect;
mod literals;
pub mod macros;
mod modules;
pub mod paths;
mod resolver;
mod unread;

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use x4k_ir::{Table, entity};

use crate::defs::{DefId, DefKind, Syntax};
use crate::diagnostics::Result;
use crate::graph::CrateId;
use crate::intern::Name;
use crate::sources::Span;

use crate::ty::Ty;
use paths::{Segment, Unresolved};
pub use resolver::Resolver;
use unread::Unread;

entity!(ScopeId, "scope");
entity!(ImportId, "import");

/// The longest chain of imports of imports.
const MAX_IMPORT_DEPTH: usize = 256;
/// Any lookup may have to follow every one of them.
const MAX_GLOBS: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Namespace {
    Type,
    Value,
    Macro,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    Public,
    /// Inside this module.
    Within(DefId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Def(DefId),
    Primitive(Ty),
}

#[derive(Clone, Copy)]
struct Binding {
    meaning: Meaning,
    visibility: Visibility,
    /// Glob imports give the name more than one meaning.
    is_ambiguous: bool,
}

impl Binding {
    fn new(meaning: Meaning, visibility: Visibility) -> Self {
        Self {
            meaning,
            visibility,
            is_ambiguous: false,
        }
    }
}

/// The names of a module, an enum, or a block that has items.
struct Scope {
    /// Around a block.
    outer: Option<ScopeId>,
    module: DefId,
    items: FxHashMap<(Name, Namespace), Binding>,
    imports: FxHashMap<Name, Vec<ImportId>>,
    /// The scopes that resolved glob imports open, and for whom.
    globs: Vec<(ScopeId, Visibility)>,
}

struct Import {
    scope: ScopeId,
    path: Vec<Segment>,
    /// `None` for a glob.
    name: Option<Segment>,
    visibility: Visibility,
    /// The `macro_rules!` above it that a path of one word names.
    textual: Option<DefId>,
}

#[derive(Default)]
pub struct Names {
    scopes: RefCell<Table<ScopeId, Scope>>,
    imports: RefCell<Table<ImportId, Rc<Import>>>,
    unresolved_globs: RefCell<Vec<ImportId>>,
    resolved: RefCell<FxHashMap<(ImportId, Namespace), Meaning>>,
    /// The imports tried so far in answering one question, so that none is tried twice.
    tried: RefCell<FxHashSet<(ImportId, Namespace)>>,
    import_depth: Cell<usize>,
    checked_imports: Cell<usize>,
    /// The items of traits and impls.
    members: RefCell<FxHashMap<(DefId, Name, Namespace), DefId>>,
    pub unread: Unread,
    /// Every trait's functions and constants, by name.
    trait_items: RefCell<FxHashMap<Name, Vec<DefId>>>,
    traits_in_scope: RefCell<FxHashMap<ScopeId, Rc<FxHashSet<DefId>>>>,
    macros: macros::Macros,
    early_blocks: blocks::EarlyBlocks,
    roots: RefCell<FxHashMap<CrateId, DefId>>,
    /// The names that each crate's root gives to crates, with `extern crate`.
    crate_aliases: RefCell<FxHashMap<(CrateId, Name), CrateId>>,
}

impl Resolver<'_> {
    fn new_scope(&self, outer: Option<ScopeId>, module: DefId) -> ScopeId {
        self.names.scopes.borrow_mut().push(Scope {
            outer,
            module,
            items: FxHashMap::default(),
            imports: FxHashMap::default(),
            globs: Vec::new(),
        })
    }

    pub(crate) fn root_of(&self, krate: CrateId) -> Option<DefId> {
        self.names.roots.borrow().get(&krate).copied()
    }

    pub(crate) fn root_scope(&self, krate: CrateId) -> Option<ScopeId> {
        self.scope_inside(self.root_of(krate)?)
    }

    pub(crate) fn crate_of(&self, scope: ScopeId) -> CrateId {
        self.def(self.module_of(scope)).krate
    }

    pub(crate) fn module_of(&self, scope: ScopeId) -> DefId {
        self.names.scopes.borrow()[scope].module
    }

    /// The scope that a module or an enum opens.
    pub(crate) fn scope_inside(&self, def: DefId) -> Option<ScopeId> {
        match self.def(def).syntax {
            Syntax::Module(scope) => {
                self.read_lazy_module(def);
                Some(scope)
            }
            Syntax::Enum(_, scope) => Some(scope),
            _ => None,
        }
    }

    pub(crate) fn is_accessible(&self, visibility: Visibility, from: ScopeId) -> bool {
        let Visibility::Within(home) = visibility else {
            return true;
        };
        self.ancestors(self.module_of(from)).any(|def| def == home)
    }

    /// Orders the visibilities of one scope's names, from the narrowest to the widest.
    fn breadth(&self, visibility: Visibility) -> Reverse<usize> {
        Reverse(match visibility {
            Visibility::Public => 0,
            Visibility::Within(module) => self.ancestors(module).count(),
        })
    }

    pub(crate) fn member(&self, owner: DefId, name: Name, namespace: Namespace) -> Option<DefId> {
        self.read_members(owner, Some(name));
        let members = self.names.members.borrow();
        members.get(&(owner, name, namespace)).copied()
    }

    /// An enum's variants, or the items of a trait or an impl.
    pub(crate) fn members(&self, owner: DefId) -> Vec<DefId> {
        self.read_members(owner, None);
        self.def(owner).members.borrow().clone()
    }

    /// The type or variant that is declared in `scope` under this name.
    pub(crate) fn item_in(&self, scope: ScopeId, name: Name) -> Option<DefId> {
        match self.lookup_in(scope, name, Namespace::Type)?.meaning {
            Meaning::Def(def) => Some(def),
            Meaning::Primitive(_) => None,
        }
    }

    /// Resolves the imports that `scope` sees, which reads the lazy modules whose traits they name.
    pub(crate) fn read_imports(&self, scope: ScopeId) {
        if self.crate_of(scope) != CrateId::CORE {
            self.enclosing_scopes(scope)
                .for_each(|scope| drop(self.traits_in(scope)));
        }
    }

    pub(crate) fn trait_items_named(&self, name: Name) -> Vec<DefId> {
        let items = self.names.trait_items.borrow();
        items.get(&name).cloned().unwrap_or_default()
    }

    fn define(&self, scope: ScopeId, namespace: Namespace, def: DefId, visibility: Visibility) {
        let item = self.def(def);
        self.define_as(scope, (item.name, item.span), namespace, def, visibility);
    }

    fn define_as(
        &self,
        scope: ScopeId,
        (name, span): (Name, Span),
        namespace: Namespace,
        def: DefId,
        visibility: Visibility,
    ) {
        let binding = Binding::new(Meaning::Def(def), visibility);
        let earlier = self.names.scopes.borrow_mut()[scope]
            .items
            .insert((name, namespace), binding);
        if earlier.is_some() && name != "_" {
            self.report_duplicate(name, span);
        }
    }

    fn report_duplicate(&self, name: Name, span: Span) {
        let message = format!("the name `{name}` is defined multiple times");
        self.error_with_help(span, message, "rename or remove one of them");
    }

    fn add_import(&self, import: Import) {
        let (scope, name) = (import.scope, import.name);
        let id = self.names.imports.borrow_mut().push(Rc::new(import));
        match name {
            Some(segment) => {
                let imports = &mut self.names.scopes.borrow_mut()[scope].imports;
                imports.entry(segment.name).or_default().push(id);
            }
            None => self.names.unresolved_globs.borrow_mut().push(id),
        }
    }

    fn import(&self, id: ImportId) -> Rc<Import> {
        self.names.imports.borrow()[id].clone()
    }

    /// What `name` means in `scope` itself, not in those around it.
    fn lookup_in(&self, scope: ScopeId, name: Name, namespace: Namespace) -> Option<Binding> {
        self.lookup_through_globs(scope, name, namespace, &mut FxHashMap::default())
    }

    fn lookup_through_globs(
        &self,
        scope: ScopeId,
        name: Name,
        namespace: Namespace,
        followed: &mut FxHashMap<ScopeId, Option<Binding>>,
    ) -> Option<Binding> {
        let (imports, globs) = {
            let scope = &self.names.scopes.borrow()[scope];
            if let Some(&binding) = scope.items.get(&(name, namespace)) {
                return Some(binding);
            }
            (scope.imports.get(&name).cloned(), scope.globs.clone())
        };
        for id in imports.into_iter().flatten() {
            if let Some(meaning) = self.resolve_import(id, namespace) {
                return Some(Binding::new(meaning, self.import(id).visibility));
            }
        }
        if globs.is_empty() {
            return None;
        }
        // Globs may lead in a circle, or to one scope by several ways.
        if let Some(&known) = followed.get(&scope) {
            return known;
        }
        followed.insert(scope, None);
        let mut found: Option<Binding> = None;
        for (source, visibility) in globs {
            if let Some(binding) = self.lookup_through_globs(source, name, namespace, followed)
                && self.is_accessible(binding.visibility, scope)
            {
                let first = found.get_or_insert(Binding {
                    visibility,
                    ..binding
                });
                first.is_ambiguous |= first.meaning != binding.meaning;
                // Several globs may bring in one item, and the most visible of them counts.
                if self.breadth(visibility) > self.breadth(first.visibility) {
                    first.visibility = visibility;
                }
            }
        }
        followed.insert(scope, found);
        found
    }

    fn resolve_import(&self, id: ImportId, namespace: Namespace) -> Option<Meaning> {
        let names = &self.names;
        let key = (id, namespace);
        if let Some(&meaning) = names.resolved.borrow().get(&key) {
            return Some(meaning);
        }
        let depth = names.import_depth.get();
        if depth == 0 {
            names.tried.take();
        }
        if depth > MAX_IMPORT_DEPTH || !names.tried.borrow_mut().insert(key) {
            return None;
        }
        let import = self.import(id);
        if let (Namespace::Macro, Some(def)) = (namespace, import.textual) {
            return Some(Meaning::Def(def));
        }
        names.import_depth.set(depth + 1);
        let outcome = self.resolve_whole(import.scope, &import.path, namespace);
        names.import_depth.set(depth);
        let meaning = outcome.ok()?;
        names.resolved.borrow_mut().insert(key, meaning);
        Some(meaning)
    }

    /// One glob may bring in the name that another starts with, so they are tried until stuck.
    fn resolve_globs(&self) {
        loop {
            let mut waiting = self.names.unresolved_globs.take();
            let before = waiting.len();
            waiting.retain(|&id| {
                let import = self.import(id);
                let Some(source) = self.glob_source(&import) else {
                    return true;
                };
                let globs = &mut self.names.scopes.borrow_mut()[import.scope].globs;
                globs.push((source, import.visibility));
                false
            });
            let is_stuck = waiting.len() == before;
            // A lazy module that was read meanwhile may have left some too.
            self.names.unresolved_globs.borrow_mut().extend(waiting);
            if is_stuck {
                return;
            }
        }
    }

    fn glob_source(&self, import: &Import) -> Option<ScopeId> {
        match self.resolve_whole(import.scope, &import.path, Namespace::Type) {
            Ok(Meaning::Def(def)) => self.scope_inside(def),
            _ => None,
        }
    }

    /// Resolves the imports added since the last call, and reports those that are wrong.
    pub(crate) fn settle_imports(&self) -> Result<()> {
        if let Some(&excess) = self.names.unresolved_globs.borrow().get(MAX_GLOBS) {
            let span = self.import(excess).path[0].span;
            return Err(self.error_with_help(
                span,
                "too many glob imports",
                "import items by name",
            ));
        }
        self.resolve_globs();
        let count = self.names.imports.borrow().len();
        let mut outcome = Ok(());
        for index in self.names.checked_imports.replace(count)..count {
            let id = ImportId(index as u32);
            if self.names.unread.is_thorough.get()
                || self.crate_of(self.import(id).scope) == CrateId::MAIN
            {
                outcome = outcome.and(self.check_import(id));
            }
        }
        outcome
    }

    fn check_import(&self, id: ImportId) -> Result<()> {
        let import = self.import(id);
        let mut is_resolved = false;
        match import.name {
            None => is_resolved = self.glob_source(&import).is_some(),
            Some(Segment { name, span }) => {
                for namespace in [Namespace::Type, Namespace::Value, Namespace::Macro] {
                    let Some(meaning) = self.resolve_import(id, namespace) else {
                        continue;
                    };
                    is_resolved = true;
                    let visible = self.lookup_in(import.scope, name, namespace);
                    if name != "_" && visible.is_some_and(|found| found.meaning != meaning) {
                        self.report_duplicate(name, span);
                    }
                }
            }
        }
        if is_resolved {
            return Ok(());
        }
        let failure = |namespace| {
            self.resolve_whole(import.scope, &import.path, namespace)
                .err()
        };
        let last = import.path[import.path.len() - 1];
        let private = failure(Namespace::Value).filter(Unresolved::is_barred);
        let cause = private.or_else(|| failure(Namespace::Type));
        Err(match cause {
            Some(cause) => self.report_unresolved(&cause, import.scope, "item"),
            None => self.error(last.span, format!("cannot import from `{}`", last.name)),
        })
    }

    /// The scopes whose names can be used unqualified in `scope`, innermost first.
    fn enclosing_scopes(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| {
            self.names.scopes.borrow()[scope].outer
        })
    }

    fn prelude(&self) -> Option<ScopeId> {
        let root = self.root_scope(CrateId::CORE)?;
        self.scope_inside(self.item_in(root, Name::new("prelude"))?)
    }

    /// Every name that `scope` itself may hold, including those of its globs.
    fn names_in(&self, scope: ScopeId) -> Vec<Name> {
        let scopes = self.names.scopes.borrow();
        let mut names = Vec::new();
        for source in self.glob_closure(scope) {
            let source = &scopes[source];
            names.extend(source.items.keys().map(|&(name, _)| name));
            names.extend(source.imports.keys());
        }
        names
    }

    /// The names of the values that `scope` itself holds.
    pub(crate) fn values_in(&self, scope: ScopeId) -> Vec<Name> {
        let mut names = self.names_in(scope);
        names.retain(|&name| self.lookup_in(scope, name, Namespace::Value).is_some());
        names
    }

    /// `scope`, and every scope that its globs lead to.
    fn glob_closure(&self, scope: ScopeId) -> Vec<ScopeId> {
        let scopes = self.names.scopes.borrow();
        let mut reached = vec![scope];
        let mut next = 0;
        while let Some(&current) = reached.get(next) {
            for &(source, _) in &scopes[current].globs {
                if !reached.contains(&source) {
                    reached.push(source);
                }
            }
            next += 1;
        }
        reached
    }

    /// Whether the trait's methods can be called in `scope`.
    pub(crate) fn is_trait_in_scope(&self, wanted: DefId, scope: ScopeId) -> bool {
        let mut scopes = self.enclosing_scopes(scope).chain(self.prelude());
        scopes.any(|scope| match self.crate_of(scope) == CrateId::CORE {
            // `core` renames no trait, and its other imports may lead to lazy modules.
            true => self.item_in(scope, self.def(wanted).name) == Some(wanted),
            false => self.traits_in(scope).contains(&wanted),
        })
    }

    fn traits_in(&self, scope: ScopeId) -> Rc<FxHashSet<DefId>> {
        if let Some(known) = self.names.traits_in_scope.borrow().get(&scope) {
            return known.clone();
        }
        let named = self
            .names_in(scope)
            .into_iter()
            .filter_map(|name| Some(self.lookup_in(scope, name, Namespace::Type)?.meaning));
        let unnamed = self.glob_closure(scope).into_iter().flat_map(|source| {
            let imports = self.names.scopes.borrow()[source]
                .imports
                .get(&Name::new("_"))
                .cloned();
            imports.unwrap_or_default()
        });
        let unnamed = unnamed
            .filter(|&id| self.is_accessible(self.import(id).visibility, scope))
            .filter_map(|id| self.resolve_import(id, Namespace::Type));
        let traits = named.chain(unnamed).filter_map(|meaning| match meaning {
            Meaning::Def(def) if self.def(def).kind == DefKind::Trait => Some(def),
            _ => None,
        });
        let traits = Rc::new(traits.collect::<FxHashSet<_>>());
        let mut known = self.names.traits_in_scope.borrow_mut();
        known.insert(scope, traits.clone());
        traits
    }
}
