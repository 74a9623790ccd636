//! Type inference's store of facts: variables, and the trait obligations that wait on them.

mod assumptions;
mod auto_traits;
mod builtin;
pub mod monomorphic;
mod project;
mod report;
mod select;
mod solver;

use rustc_hash::FxHashMap;

use crate::defs::DefId;
use crate::diagnostics::Result;
use crate::intern::Name;
use crate::items::{Predicate, Predicates, TraitRef};
use crate::sources::Span;
use crate::ty::{Args, Signature, Ty, TyKind, list};
use crate::variables::Variables;
use project::Projected;
use select::Selection;
pub use solver::{BodyTypes, Solver};

/// How deeply one obligation may lead to others.
const MAX_DEPTH: u32 = 128;
/// How many steps one body may take, which bounds a search that branches.
const MAX_STEPS: u32 = 400_000;

#[derive(Clone, Copy)]
pub struct Cause {
    pub span: Span,
    depth: u32,
}

impl From<Span> for Cause {
    fn from(span: Span) -> Self {
        Self { span, depth: 0 }
    }
}

impl Cause {
    fn deeper(self) -> Self {
        let depth = self.depth + 1;
        Self { depth, ..self }
    }
}

struct Obligation {
    predicate: Predicate,
    cause: Cause,
    /// It is worth trying again once one of these variables is bound.
    waits_for: Option<Vec<u32>>,
}

/// An obligation that cannot hold.
struct Failure {
    predicate: Predicate,
    span: Span,
    /// What an associated type turned out to be instead.
    found: Option<Ty>,
}

enum Attempt {
    /// Any obligations that it leads to have taken its place.
    Settled,
    Waiting,
    Failed(Failure),
}

/// A question that has been put already. Without this, chains of adapters take exponential time.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Asked {
    Whether(Predicate),
    What(DefId, Args),
}

pub struct Inference<'a> {
    pub solver: &'a Solver<'a>,
    pub variables: Variables,
    pub assumptions: Predicates,
    /// Opaque types are replaced by what they hide, as code generation needs.
    reveals: bool,
    pending: Vec<Obligation>,
    /// The progress at which no pending obligation could advance.
    settled_at: Option<usize>,
    asked: FxHashMap<Asked, Option<Ty>>,
    asked_order: Vec<Asked>,
    /// The impl that was found for each goal without variables. It outlasts the probe that found
    /// it, or numbers written as types would take exponential time.
    chosen: FxHashMap<TraitRef, DefId>,
    steps: u32,
    /// The body being checked, and the signatures of its closures so far.
    pub body: Option<DefId>,
    pub closures: Vec<Signature>,
    /// The opaque types that the body defines, each with the variable for what it hides.
    pub defining: Vec<(Ty, Ty)>,
}

impl<'a> Inference<'a> {
    pub fn new(solver: &'a Solver<'a>, assumptions: Predicates) -> Self {
        Self {
            solver,
            variables: Variables::default(),
            assumptions,
            reveals: false,
            pending: Vec::new(),
            settled_at: None,
            asked: FxHashMap::default(),
            asked_order: Vec::new(),
            chosen: FxHashMap::default(),
            steps: 0,
            body: None,
            closures: Vec::new(),
            defining: Vec::new(),
        }
    }

    /// For the inside of `def`.
    pub fn within(solver: &'a Solver<'a>, def: DefId) -> Result<Self> {
        Ok(Self::new(solver, solver.assumptions(def)?))
    }

    /// `given`, then a new variable for each further parameter of `def`.
    pub fn fresh_args(&mut self, def: DefId, given: &[Ty]) -> Result<Args> {
        let mut args = given.to_vec();
        args.resize_with(self.solver.generics(def)?.params.len(), || {
            self.variables.fresh()
        });
        Ok(list(&args))
    }

    /// Runs `trial`, then forgets all that it did. It sees none of the pending obligations.
    pub fn probe<T>(&mut self, trial: impl FnOnce(&mut Self) -> T) -> T {
        let (mark, asked) = (self.variables.mark(), self.asked_order.len());
        let pending = std::mem::take(&mut self.pending);
        let settled_at = self.settled_at.take();
        let outcome = trial(self);
        (self.pending, self.settled_at) = (pending, settled_at);
        for question in self.asked_order.drain(asked..) {
            self.asked.remove(&question);
        }
        self.variables.roll_back(mark);
        outcome
    }

    fn remember(&mut self, question: Asked, answer: Option<Ty>) {
        if self.asked.insert(question, answer).is_none() {
            self.asked_order.push(question);
        }
    }

    fn enqueue(&mut self, predicate: Predicate, cause: Cause) {
        self.settled_at = None;
        self.pending.push(Obligation {
            predicate,
            cause,
            waits_for: None,
        });
    }

    /// Obliges a predicate, which need not be normalised, to hold.
    pub fn require(&mut self, predicate: Predicate, cause: impl Into<Cause>) -> Result<()> {
        let cause = cause.into();
        let predicate = self.normalize_predicate(predicate, cause)?;
        let predicate = predicate.map(|ty| self.variables.resolve(ty));
        if !self.asked.contains_key(&Asked::Whether(predicate)) {
            self.remember(Asked::Whether(predicate), None);
            self.enqueue(predicate, cause);
        }
        Ok(())
    }

    /// Obliges all that `def` asks of these arguments to hold.
    pub fn require_bounds(
        &mut self,
        def: DefId,
        args: Args,
        cause: impl Into<Cause>,
    ) -> Result<()> {
        let cause = cause.into();
        let predicates = self.solver.predicates(def)?;
        predicates
            .iter()
            .try_for_each(|bound| self.require(bound.substitute(args), cause))
    }

    /// Advances the pending obligations as far as they go, and reports one that cannot hold.
    pub fn solve(&mut self) -> Result<()> {
        match self.advance()? {
            Some(failure) => Err(self.report_failure(&failure)),
            None => Ok(()),
        }
    }

    /// Whether the pending obligations could all hold. Use it inside a [`Self::probe`].
    pub fn is_consistent(&mut self) -> Result<bool> {
        Ok(self.advance()?.is_none())
    }

    /// Whether the predicate is not known to be false.
    pub fn may_hold(&mut self, predicate: Predicate, span: Span) -> Result<bool> {
        self.probe(|this| {
            let predicate = this.normalize_predicate(predicate, span)?;
            this.enqueue(predicate, span.into());
            this.is_consistent()
        })
    }

    /// Where an obligation still waits, if one does.
    pub fn first_undecided(&self) -> Option<Span> {
        self.pending.first().map(|obligation| obligation.cause.span)
    }

    /// The pending obligations whose `Self` is this variable.
    pub fn pending_on(&self, variable: Ty) -> Vec<Predicate> {
        let variable = self.variables.shallow(variable);
        let predicates = self.pending.iter().map(|obligation| obligation.predicate);
        predicates
            .filter(|found| self.variables.shallow(found.args().at(0)) == variable)
            .collect()
    }

    fn advance(&mut self) -> Result<Option<Failure>> {
        while self.settled_at != Some(self.variables.progress()) {
            self.settled_at = Some(self.variables.progress());
            for mut obligation in std::mem::take(&mut self.pending) {
                let waits_for = obligation.waits_for.as_ref();
                let is_stirred = |all: &Vec<u32>| all.iter().any(|&v| self.variables.is_bound(v));
                if waits_for.is_none_or(is_stirred) {
                    match self.attempt(obligation.predicate, obligation.cause)? {
                        Attempt::Settled => continue,
                        Attempt::Waiting => {
                            obligation.waits_for = Some(self.open_in(obligation.predicate))
                        }
                        Attempt::Failed(failure) => return Ok(Some(failure)),
                    }
                }
                self.pending.push(obligation);
            }
        }
        Ok(None)
    }

    fn attempt(&mut self, predicate: Predicate, cause: Cause) -> Result<Attempt> {
        let span = cause.span;
        let failure = |found| {
            Attempt::Failed(Failure {
                predicate,
                span,
                found,
            })
        };
        Ok(match predicate {
            Predicate::Implements(goal) => match self.select(goal, cause)? {
                Selection::Ambiguous => Attempt::Waiting,
                Selection::Impossible => failure(None),
                _ => Attempt::Settled,
            },
            Predicate::Equals(item, args, wanted) => match self.project(item, args, cause)? {
                Projected::Ambiguous => Attempt::Waiting,
                Projected::Impossible => failure(None),
                Projected::Type(ty) if self.variables.unify(ty, wanted) => Attempt::Settled,
                Projected::Type(ty) => failure(Some(ty)),
            },
        })
    }

    /// The unbound variables that the predicate's outcome depends on.
    fn open_in(&self, predicate: Predicate) -> Vec<u32> {
        fn gather(ty: Ty, open: &mut Vec<u32>) {
            match ty.kind() {
                TyKind::Var(index) => open.push(index),
                kind if ty.has_vars() => kind.children().for_each(|child| gather(child, open)),
                _ => {}
            }
        }
        let mut open = Vec::new();
        for ty in predicate.args() {
            let ty = self.variables.resolve(ty);
            if !self.variables.has_overflowed() {
                gather(ty, &mut open);
            }
        }
        open
    }

    /// Fails if the search has gone too deep or on for too long.
    fn check_limits(&mut self, cause: Cause) -> Result<()> {
        self.steps += 1;
        self.check_type_sizes(cause.span)?;
        if cause.depth <= MAX_DEPTH && self.steps <= MAX_STEPS {
            return self.solver.check_stack(cause.span);
        }
        Err(self.solver.error_with_help(
            cause.span,
            "overflow while evaluating the trait bounds needed here",
            "look for an impl or an associated type that leads back to itself",
        ))
    }

    pub fn check_type_sizes(&self, span: Span) -> Result<()> {
        if self.variables.has_overflowed() {
            return Err(self
                .solver
                .error(span, "a type here is too large when written out"));
        }
        Ok(())
    }

    /// The type as far as it is known, with open integers made fit to show.
    pub fn presentable(&self, ty: Ty) -> Ty {
        fn label(variables: &Variables, ty: Ty) -> Ty {
            match ty.kind() {
                TyKind::Var(_) if variables.is_integral(ty) => {
                    Ty::new(TyKind::Param(0, Name::new("{integer}")))
                }
                TyKind::Var(_) if variables.is_float(ty) => {
                    Ty::new(TyKind::Param(0, Name::new("{float}")))
                }
                _ if ty.has_vars() => ty.map(|child| label(variables, child)),
                _ => ty,
            }
        }
        let ty = self.variables.resolve(ty);
        if self.variables.has_overflowed() {
            return ty;
        }
        label(&self.variables, ty)
    }

    pub fn show(&self, ty: Ty) -> String {
        self.solver.show(self.presentable(ty))
    }
}
