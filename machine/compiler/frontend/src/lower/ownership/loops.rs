//! Spells out each `for` loop whose iterator or items need dropping.

use std::rc::Rc;

use super::build::add_local;
use super::owns;
use crate::diagnostics::Result;
use crate::lang::Lang;
use crate::lower::Context;
use crate::tree::{Arm, Body, Expr, ExprKind, Pat, PatKind};
use crate::ty::{Args, Mutability, Ty, TyKind, list};

/// Tells whether there was such a loop.
pub fn spell_out(context: &mut Context, args: Args, body: &mut Rc<Body>) -> Result<bool> {
    let (program, mut has_changed) = (context.program, false);
    for id in body.exprs.keys() {
        let Expr {
            kind:
                ExprKind::For {
                    label,
                    pat,
                    iterable,
                    body: turn,
                },
            span,
            ..
        } = body.exprs[id]
        else {
            continue;
        };
        let (source, item) = (list(&[body.exprs[iterable].ty]), body.pats[pat].ty);
        let iterator = Ty::new(TyKind::Projection(program.lang(Lang::IntoIter)?, source));
        let types = [source[0], item, iterator].map(|ty| owns(context, ty, args, span));
        if !types
            .into_iter()
            .collect::<Result<Vec<_>>>()?
            .contains(&true)
        {
            continue;
        }
        let option = Ty::new(TyKind::Adt(program.lang(Lang::Option)?, list(&[item])));
        let into_iter = Ty::new(TyKind::FnDef(
            program.lang(Lang::IntoIteratorIntoIter)?,
            source,
        ));
        let next = Ty::new(TyKind::FnDef(
            program.lang(Lang::IteratorNext)?,
            list(&[iterator]),
        ));

        let body = Rc::make_mut(body);
        let (held, local) = add_local(body, iterator, None, span);
        let mut variant = |index, fields| {
            body.pats.push(Pat {
                kind: PatKind::Variant(index, fields),
                ty: option,
                span,
            })
        };
        let (none, some) = (variant(0, Vec::new()), variant(1, vec![(0, pat)]));
        let mut add = |kind, ty| body.exprs.push(Expr { kind, ty, span });
        let arm = |pat, value| Arm {
            pat,
            guard: None,
            value,
        };
        let place = add(ExprKind::Local(local), iterator);
        let pointer = add(
            ExprKind::Borrow(Mutability::Mutable, place),
            Ty::reference(Mutability::Mutable, iterator),
        );
        let (into_iter, next) = (
            add(ExprKind::Function, into_iter),
            add(ExprKind::Function, next),
        );
        let (item, end) = (
            add(ExprKind::Call(next, vec![pointer]), option),
            add(ExprKind::Break(label, None), Ty::unit()),
        );
        let step = add(
            ExprKind::Match(item, vec![arm(none, end), arm(some, turn)]),
            Ty::unit(),
        );
        let (start, turns) = (
            add(ExprKind::Call(into_iter, vec![iterable]), iterator),
            add(ExprKind::Loop(label, step), Ty::unit()),
        );
        body.exprs[id].kind = ExprKind::Match(start, vec![arm(held, turns)]);
        has_changed = true;
    }
    Ok(has_changed)
}
