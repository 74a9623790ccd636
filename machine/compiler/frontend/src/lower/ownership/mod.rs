//! Spells out the moves and drops of a body, for one set of generic arguments.
//!
//! A value that needs dropping is not `Copy`, so every read of one is a move. Each local or
//! temporary that owns such a value gets a flag, as does each part of it that is moved by itself.
//! A flag is set while there is a value, and each way out of a scope drops what is flagged. The
//! optimiser removes the flags whose values it can follow.
//!
//! The result is a typed tree in which a drop is an ordinary call, and a move an ordinary copy.

mod build;
mod expressions;
mod extension;
mod loops;
mod owners;
mod patterns;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Context;
use super::uses::Facts;
use crate::defs::{DefId, DefKind};
use crate::diagnostics::Result;
use crate::graph::Edition;
use crate::sources::Span;
use crate::tree::{Body, ExprId, LabelId, LocalId, PatId, PatKind, Stmt};
use crate::ty::{Args, Ty, TyKind};
use owners::{Owner, Path, Root};

/// What one walk finds out too late to use, and so tells the next.
#[derive(Default)]
struct Lessons {
    /// The parts of each owner that are moved by themselves, each after those that hold it.
    parts: FxHashMap<Root, Vec<Path>>,
    /// The operands that wait while a later one may leave the expression.
    waiting: FxHashSet<ExprId>,
    /// This walk has added something.
    has_grown: bool,
}

#[derive(Default)]
struct Scope {
    /// Oldest first, as indices into [`Frame::owners`].
    owners: Vec<usize>,
    /// Temporaries end here. Any other scope holds only variables.
    holds_temporaries: bool,
    /// `break` and `continue` stop here.
    label: Option<LabelId>,
}

/// The function or the closure that is being walked.
#[derive(Default)]
struct Frame {
    scopes: Vec<Scope>,
    owners: Vec<Owner>,
    /// The declarations of its flags.
    flags: Vec<Stmt>,
    /// How many `break`s, `continue`s and `return`s it has had.
    exits: usize,
}

struct Walk<'w, 'a, 'host> {
    context: &'w mut Context<'a, 'host>,
    args: Args,
    edition: Edition,
    facts: &'w Facts,
    /// The body's nodes stay as they are, and changed copies are added.
    source: Rc<Body>,
    body: Body,
    lessons: &'w mut Lessons,
    frame: Frame,
    /// The temporaries that `let` keeps, each with the scope of its block.
    extended: FxHashMap<ExprId, usize>,
    dropped: Vec<LocalId>,
    span: Span,
}

/// The body with its drops and the locals that it drops, unless nothing in it needs dropping.
pub fn with_drops(
    context: &mut Context,
    def: DefId,
    args: Args,
    facts: &Facts,
) -> Result<Option<(Body, Vec<LocalId>)>> {
    let (item, mut body) = (context.program.def(def), facts.body.clone());
    let has_loops = loops::spell_out(context, args, &mut body)?;
    let mut needs_drop = has_loops;
    let exprs = body.exprs.values().map(|expr| (expr.ty, expr.span));
    for (ty, span) in exprs.chain(body.pats.values().map(|pat| (pat.ty, pat.span))) {
        needs_drop = needs_drop || owns(context, ty, args, span)?;
    }
    if !needs_drop {
        return Ok(None);
    }
    let mut lessons = Lessons::default();
    loop {
        let mut walk = Walk {
            edition: context.program.graph[item.krate].edition,
            context,
            args,
            facts,
            source: body.clone(),
            body: Body::clone(&body),
            lessons: &mut lessons,
            frame: Frame::default(),
            extended: FxHashMap::default(),
            dropped: Vec::new(),
            span: item.span,
        };
        if item.kind == DefKind::Function {
            (walk.body.params, walk.body.value) = walk.function(&body.params, body.value, None)?;
        } else {
            // A constant drops nothing, but its closures do.
            body.closures
                .keys()
                .try_for_each(|closure| walk.closure_body(closure))?;
        }
        let outcome = (walk.body, walk.dropped);
        if !std::mem::take(&mut lessons.has_grown) {
            return Ok(Some(outcome));
        }
    }
}

/// Whether a value of a type from the body needs dropping.
fn owns(context: &mut Context, ty: Ty, args: Args, span: Span) -> Result<bool> {
    if matches!(
        ty.kind(),
        TyKind::Int(_) | TyKind::Ref(..) | TyKind::FnDef(..) | TyKind::Dyn(..)
    ) {
        return Ok(false);
    }
    let ty = context.monomorphic(ty, args, span)?;
    context.needs_drop(ty, span)
}

impl Walk<'_, '_, '_> {
    fn owns(&mut self, ty: Ty) -> Result<bool> {
        owns(self.context, ty, self.args, self.span)
    }

    fn monomorphic(&mut self, ty: Ty) -> Result<Ty> {
        self.context.monomorphic(ty, self.args, self.span)
    }

    /// The parameters and the body of the function, or of a closure in it.
    fn function(
        &mut self,
        params: &[PatId],
        value: ExprId,
        closure: Option<crate::tree::ClosureId>,
    ) -> Result<(Vec<PatId>, ExprId)> {
        let outer = std::mem::take(&mut self.frame);
        self.frame.scopes.push(Scope::default());
        let mut start = Vec::new();
        let captures = closure.map(|closure| &self.facts.captures[closure]);
        // A closure that moves anything out of itself is used up by the call.
        for field in captures
            .filter(|all| all.is_called_once)
            .iter()
            .flat_map(|all| all.fields.iter().rev())
        {
            if !field.is_borrowed && self.owns(field.path.ty())? {
                start.extend(self.own_capture(&field.path)?);
            }
        }
        let mut whole_params = Vec::new();
        for &param in params {
            let (pat, whole) = (self.source.pats[param].clone(), Root::Parameter(param));
            let is_plain = matches!(
                pat.kind,
                PatKind::Binding {
                    by_ref: None,
                    subpattern: None,
                    ..
                }
            );
            if is_plain || !self.owns(pat.ty)? {
                whole_params.push(param);
                start.extend(self.bind(param, None, 0)?);
                continue;
            }
            let (binding, local) = self.new_local(pat.ty);
            let (value, place) = (self.local(local), Some((local, Path::new())));
            whole_params.push(binding);
            let owner = self.own(whole, local, 0)?;
            start.extend(self.set_flags(owner, &[], true));
            start.push(Stmt::Let {
                pat: param,
                value: Some(value),
                otherwise: None,
            });
            start.extend(self.bind(param, place.map(|place| (value, place)), 0)?);
        }
        let value = self.terminating(value)?;
        let drops = self.leave_scope()?;
        let value = self.then(value, drops);
        let flags = std::mem::replace(&mut self.frame, outer).flags;
        Ok((whole_params, self.after([flags, start].concat(), value)))
    }

    fn closure_body(&mut self, id: crate::tree::ClosureId) -> Result<()> {
        let closure = self.source.closures[id].clone();
        let (params, value) = self.function(&closure.params, closure.value, Some(id))?;
        (self.body.closures[id].params, self.body.closures[id].value) = (params, value);
        Ok(())
    }

    /// Begins a scope, and gives its index.
    fn enter_scope(&mut self, holds_temporaries: bool, label: Option<LabelId>) -> usize {
        self.frame.scopes.push(Scope {
            owners: Vec::new(),
            holds_temporaries,
            label,
        });
        self.frame.scopes.len() - 1
    }

    /// The drops on leaving every scope from this one inwards.
    fn drops_from(&mut self, scope: usize) -> Result<Vec<Stmt>> {
        let owners = self.frame.scopes[scope..]
            .iter()
            .flat_map(|scope| &scope.owners);
        let owners = Vec::from_iter(owners.rev().copied());
        owners
            .into_iter()
            .map(|owner| self.drop_part(owner, &[]))
            .collect()
    }

    fn leave_scope(&mut self) -> Result<Vec<Stmt>> {
        let drops = self.drops_from(self.frame.scopes.len() - 1);
        self.frame.scopes.pop();
        drops
    }

    /// An expression whose temporaries end with it.
    fn terminating(&mut self, id: ExprId) -> Result<ExprId> {
        self.enter_scope(true, None);
        let value = self.value(id)?;
        let drops = self.leave_scope()?;
        Ok(self.then(value, drops))
    }
}
