//! Infers the types in a body, and builds its typed tree as it goes.
//!
//! The order of inference follows rustc's, since what is known at each point decides which methods
//! and coercions are chosen. A body's first error ends its checking.

mod bindings;
mod calls;
mod casts;
mod coerce;
mod constant_patterns;
mod control;
mod exhaustive;
mod exprs;
mod finish;
mod format;
mod initialised;
mod literals;
mod macros;
mod methods;
mod operators;
mod paths;
mod patterns;
mod places;
mod printing;
mod unsize;

use std::rc::Rc;

use rustc_hash::FxHashSet;
use x4k_ir::{Section, Table};

use crate::defs::{DefId, Syntax};
use crate::diagnostics::{Error, Reported, Result};
use crate::graph::CrateId;
use crate::intern::Name;
use crate::items::reader::Reader;
use crate::items::{Predicate, TraitRef};
use crate::lang::Lang;
use crate::names::ScopeId;
use crate::names::macros::{Caller, Textual};
use crate::program::Program;
use crate::solve::Inference;
use crate::sources::Span;
use crate::tree::{
    Body, Closure, ClosureId, Expr, ExprId, ExprKind, Local, LocalId, Pat, PatId, PatKind,
};
use crate::ty::{Args, Mutability, Ty, TyKind, list};
use bindings::{Bindings, Word};
use control::Target;

/// What the surroundings want of an expression. It guides inference and is not itself checked.
#[derive(Clone, Copy)]
enum Expect {
    Nothing,
    Type(Ty),
    /// The operand of `as`, which guides only literals.
    CastTo(Ty),
}

struct Checker<'a> {
    program: &'a Program<'a>,
    owner: DefId,
    /// The body is the author's own, not a library's or a derive's, so every rule is enforced.
    is_authored: bool,
    scope: ScopeId,
    macros: Textual,
    infer: Inference<'a>,

    exprs: Table<ExprId, Expr>,
    pats: Table<PatId, Pat>,
    locals: Table<LocalId, Local>,
    closures: Table<ClosureId, Closure>,

    bindings: Bindings,
    /// Locals declared without a value, which may be assigned though not `mut`.
    late_locals: FxHashSet<LocalId>,
    /// Calls such as `+=`, each with what it is if its operands turn out to be scalars.
    open_assignments: Vec<(ExprId, ExprKind)>,
    /// The patterns that compare numbers, whose ends are worked out once their types are final.
    ranges: Vec<(PatId, constant_patterns::Ends)>,
    /// The integer literals with their magnitudes and signs, to be fitted to their final types.
    numbers: Vec<(ExprId, u128, bool)>,
    /// The closures that use a local from outside.
    capturing: FxHashSet<ClosureId>,
    /// The closures that were written where only `FnOnce` is asked for, and so are no more.
    called_by_value: FxHashSet<Ty>,
    /// The loops and labelled blocks around this point.
    targets: Vec<Target>,
    label_count: u32,
    /// What `return` takes, where it is allowed.
    output: Option<Ty>,
    /// This point cannot be reached.
    diverges: bool,
    /// Variables that `!` was coerced to, and which are `!` if nothing else decides.
    diverging: Vec<Ty>,
    is_unsafe: bool,
    /// Inside the host's expansion of a macro, what its byte string stands for and where that lies.
    blob: Option<(Rc<[u8]>, Section)>,
}

impl Program<'_> {
    /// Of a function, tuple constructor, constant or static.
    pub fn body(&self, def: DefId) -> Result<Rc<Body>> {
        self.bodies.get(self, def, || {
            let body = Checker::new(self, def)?.check_body()?;
            self.instrument(def, body).map(Rc::new)
        })
    }
}

impl<'a> Checker<'a> {
    fn new(program: &'a Program<'a>, owner: DefId) -> Result<Self> {
        let def = program.def(owner);
        let mut infer = Inference::within(program, owner)?;
        infer.body = Some(owner);
        Ok(Self {
            program,
            owner,
            is_authored: def.krate == CrateId::MAIN && !def.attributes.derived,
            scope: def.scope,
            macros: def.macros.clone(),
            infer,
            exprs: Table::default(),
            pats: Table::default(),
            locals: Table::default(),
            closures: Table::default(),
            bindings: Bindings::default(),
            late_locals: FxHashSet::default(),
            open_assignments: Vec::new(),
            ranges: Vec::new(),
            numbers: Vec::new(),
            capturing: FxHashSet::default(),
            called_by_value: FxHashSet::default(),
            targets: Vec::new(),
            label_count: 0,
            output: None,
            diverges: false,
            diverging: Vec::new(),
            is_unsafe: false,
            blob: None,
        })
    }

    fn check_body(mut self) -> Result<Body> {
        let def = self.program.def(self.owner);
        let (params, value) = match &def.syntax {
            Syntax::Function(signature, Some(block)) => self.check_function(signature, block)?,
            Syntax::Value(_, Some(value)) | Syntax::Anonymous(_, value) => {
                let ty = self
                    .infer
                    .normalize(self.program.type_of(self.owner)?, def.span)?;
                (Vec::new(), self.check_as(value, ty)?)
            }
            Syntax::Struct(_) | Syntax::Variant(_) => self.build_constructor(def.span)?,
            _ => return Err(self.error(def.span, format!("`{}` has no body", def.name))),
        };
        self.finish(params, value)
    }

    fn check_function(
        &mut self,
        written: &syn::Signature,
        block: &syn::Block,
    ) -> Result<(Vec<PatId>, ExprId)> {
        let (program, span) = (self.program, written.ident.span());
        let signature = program.signature(self.owner)?;
        self.define_opaques(signature.output)?;
        let signature = self.infer.normalize_signature(signature, span.into())?;
        self.output = Some(signature.output);
        self.is_unsafe = written.unsafety.is_some();
        let params = self.check_params(written, signature.inputs)?;
        let parsed = program.parse_deferred_body(program.def(self.owner).krate, block)?;
        let value = self.check_block(
            parsed.as_ref().unwrap_or(block),
            Expect::Type(signature.output),
        )?;
        Ok((params, self.coerce(value, signature.output)?))
    }

    /// Inside its function, each `impl Trait` of the result is a variable with those bounds.
    fn define_opaques(&mut self, output: Ty) -> Result<()> {
        let mut unsearched = vec![output];
        let mut bounds = Vec::new();
        while let Some(ty) = unsearched.pop() {
            match ty.kind() {
                _ if self.infer.defining.iter().any(|&(known, _)| known == ty) => {}
                TyKind::Opaque(def, _) => {
                    let variable = self.fresh();
                    self.infer.defining.push((ty, variable));
                    for &bound in self.program.item_bounds(def)?.iter() {
                        bounds.push((bound, self.program.def(def).span));
                        unsearched.extend(bound.args());
                        if let Predicate::Equals(.., inner) = bound {
                            unsearched.push(inner);
                        }
                    }
                }
                kind if ty.has_opaques() => unsearched.extend(kind.children()),
                _ => {}
            }
        }
        bounds
            .into_iter()
            .try_for_each(|(bound, span)| self.infer.require(bound, span))
    }

    fn build_constructor(&mut self, span: Span) -> Result<(Vec<PatId>, ExprId)> {
        let signature = self.program.signature(self.owner)?;
        let signature = self.infer.normalize_signature(signature, span.into())?;
        let (params, values): (_, Vec<_>) = signature
            .inputs
            .iter()
            .map(|ty| self.temporary(ty, span))
            .unzip();
        let (_, variant) = self.program.variant_of(self.owner);
        Ok((
            params,
            self.construct(variant, values, signature.output, span),
        ))
    }

    fn error(&self, span: Span, message: impl Into<String>) -> Reported {
        self.program.error(span, message)
    }

    fn caller(&self) -> Caller<'_> {
        Caller {
            scope: self.scope,
            macros: &self.macros,
            item_depth: None,
        }
    }

    fn word(&self, name: Name, span: Span) -> Word {
        (name, self.program.sources.hygiene.context(span))
    }

    fn fresh(&mut self) -> Ty {
        self.infer.variables.fresh()
    }

    fn unify(&mut self, a: Ty, b: Ty) -> bool {
        self.infer.variables.unify(a, b)
    }

    /// Makes the types equal, or reports that they differ.
    fn demand(&mut self, expected: Ty, found: Ty, span: Span) -> Result<()> {
        if self.unify(expected, found) {
            return Ok(());
        }
        Err(self.report_mismatch(expected, found, span))
    }

    /// The type's outermost form, after learning all that the pending obligations tell.
    fn settled(&mut self, ty: Ty) -> Result<Ty> {
        if ty.has_vars() {
            self.infer.solve()?;
        }
        Ok(self.infer.variables.shallow(ty))
    }

    /// As [`Self::settled`], where nothing can be done with a type that is still unknown.
    fn known(&mut self, ty: Ty, span: Span) -> Result<Ty> {
        let ty = self.settled(ty)?;
        if self.infer.variables.is_unknown(ty) {
            let error = Error::new(span, "type annotations needed")
                .label("the type must be known at this point");
            return Err(self
                .program
                .report(error.help("give the variable or the call a type")));
        }
        Ok(ty)
    }

    /// The expected type, if anything is known of it.
    fn expected(&mut self, expect: Expect) -> Result<Option<Ty>> {
        let Expect::Type(ty) = expect else {
            return Ok(None);
        };
        let ty = self.settled(ty)?;
        Ok((!self.infer.variables.is_unknown(ty)).then_some(ty))
    }

    fn reader(&mut self) -> Reader<'_> {
        Reader {
            scope: self.scope,
            macros: self.macros.clone(),
            variables: Some(&mut self.infer.variables),
            ..Reader::new(self.program, self.owner)
        }
    }

    fn read_type(&mut self, written: &syn::Type, span: Span) -> Result<Ty> {
        let ty = self.reader().ty(written)?;
        self.infer.normalize(ty, span)
    }

    /// A type from a declaration, with these arguments.
    fn instantiate(&mut self, ty: Ty, args: Args, span: Span) -> Result<Ty> {
        self.infer.normalize(ty.substitute(args), span)
    }

    /// `args[0]: Trait<args[1..]>`, for a trait of `core`.
    fn core_bound(&self, item: Lang, args: &[Ty]) -> Result<Predicate> {
        Ok(Predicate::Implements(TraitRef::new(
            self.program.lang(item)?,
            args,
        )))
    }

    fn core_type(&self, item: Lang, args: &[Ty]) -> Result<Ty> {
        Ok(Ty::new(TyKind::Adt(self.program.lang(item)?, list(args))))
    }

    /// An associated type of a trait of `core`, normalised.
    fn core_projection(&mut self, item: Lang, args: &[Ty], span: Span) -> Result<Ty> {
        let item = self.program.lang(item)?;
        self.infer
            .normalize(Ty::new(TyKind::Projection(item, list(args))), span)
    }

    fn add(&mut self, kind: ExprKind, ty: Ty, span: Span) -> ExprId {
        self.exprs.push(Expr { kind, ty, span })
    }

    /// A node around `inner`, at the same place.
    fn wrap(&mut self, inner: ExprId, kind: impl FnOnce(ExprId) -> ExprKind, ty: Ty) -> ExprId {
        self.add(kind(inner), ty, self.span_of(inner))
    }

    fn add_pat(&mut self, kind: PatKind, ty: Ty, span: Span) -> PatId {
        self.pats.push(Pat { kind, ty, span })
    }

    fn type_of(&self, expr: ExprId) -> Ty {
        self.infer.variables.shallow(self.exprs[expr].ty)
    }

    fn span_of(&self, expr: ExprId) -> Span {
        self.exprs[expr].span
    }

    fn borrow(&mut self, mutability: Mutability, place: ExprId) -> ExprId {
        let ty = Ty::reference(mutability, self.type_of(place));
        self.wrap(place, |place| ExprKind::Borrow(mutability, place), ty)
    }

    /// A tuple, or a variant with its fields in order.
    fn construct(&mut self, variant: usize, values: Vec<ExprId>, ty: Ty, span: Span) -> ExprId {
        let fields = values.into_iter().enumerate().collect();
        self.add(
            ExprKind::Construct {
                variant,
                fields,
                base: None,
            },
            ty,
            span,
        )
    }

    fn unit(&mut self, span: Span) -> ExprId {
        self.construct(0, Vec::new(), Ty::unit(), span)
    }

    /// A pattern that binds a local with no name, and a use of that local.
    fn temporary(&mut self, ty: Ty, span: Span) -> (PatId, ExprId) {
        let local = self.locals.push(Local {
            name: Name::new("_"),
            ty,
            is_mutable: false,
            span,
        });
        let binding = PatKind::Binding {
            local,
            by_ref: None,
            subpattern: None,
        };
        (
            self.add_pat(binding, ty, span),
            self.add(ExprKind::Local(local), ty, span),
        )
    }

    /// Runs `check`, then ends the scope of the locals that it declared.
    fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (count, scope, macros) = (self.bindings.len(), self.scope, self.macros.clone());
        let outcome = check(self);
        self.bindings.truncate(count);
        (self.scope, self.macros) = (scope, macros);
        outcome
    }

    fn require_unsafe(&self, span: Span, what: &str) -> Result<()> {
        if self.is_unsafe || !self.is_authored {
            return Ok(());
        }
        let message = format!("{what} is unsafe and requires an unsafe block");
        Err(self
            .program
            .error_with_help(span, message, "put it inside `unsafe { .. }`"))
    }
}
