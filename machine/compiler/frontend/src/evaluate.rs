//! Evaluates the integers that types depend on.
//!
//! Plain arithmetic on constants is folded here. Anything more, such as a call of a `const fn`,
//! is lowered and interpreted.

use crate::defs::DefId;
use crate::diagnostics::{Reported, Result};
use crate::lower;
use crate::memo::Memo;
use crate::program::Program;
use crate::sources::Span;
use crate::tree::{BinaryOp, Body, Expr, ExprId, ExprKind, UnaryOp};
use crate::ty::{Args, IntTy, Ty, TyKind, try_map_list};

enum Stop {
    /// The expression needs the interpreter.
    Beyond,
    Failed(Reported),
}

impl From<Reported> for Stop {
    fn from(reported: Reported) -> Self {
        Self::Failed(reported)
    }
}

/// Those without generic arguments are kept in `known`.
pub fn integer(
    program: &Program,
    known: &Memo<i128>,
    def: DefId,
    args: Args,
    span: Span,
) -> Result<i128> {
    program.check_stack(span)?;
    if args.iter().any(|ty| ty.has_params() || ty.has_vars()) {
        return Err(report_generic_constant(program, span));
    }
    let (def, args) = program.resolve(def, args, span)?;
    let evaluate = || {
        let body = program.body(def)?;
        if args.is_empty() && body.exprs.values().any(is_generic) {
            return Err(report_generic_constant(program, span));
        }
        match fold(program, &body, body.value, args) {
            Ok(value) => Ok(value),
            Err(Stop::Failed(reported)) => Err(reported),
            Err(Stop::Beyond) => lower::evaluate_integer(program, def, args, span),
        }
    };
    if args.is_empty() {
        known.get(program, def, evaluate)
    } else {
        evaluate()
    }
}

fn report_generic_constant(program: &Program, span: Span) -> Reported {
    let message = "this constant cannot depend on a generic parameter";
    program.error_with_help(
        span,
        message,
        "a constant parameter may be used here only by itprogram",
    )
}

fn fold(program: &Program, body: &Body, id: ExprId, args: Args) -> std::result::Result<i128, Stop> {
    let expr = &body.exprs[id];
    let value_of = |inner| fold(program, body, inner, args);
    let int = match expr.ty.kind() {
        TyKind::Int(int) if int.bits() < 128 => int,
        TyKind::Bool | TyKind::Char => IntTy::U32,
        _ => return Err(Stop::Beyond),
    };
    let value = match &expr.kind {
        ExprKind::Int(value) => Some(*value),
        ExprKind::ConstParam(param) => param.substitute(args).as_value(),
        // A generic constant is not remembered here, so the interpreter is the cheaper way.
        ExprKind::Const(def, own) if args.is_empty() => {
            let own = try_map_list(*own, |ty| program.monomorphic(ty, args, expr.span))?;
            Some(program.integer_constant(*def, own, expr.span)?)
        }
        ExprKind::Block(statements, Some(tail)) if statements.is_empty() => Some(value_of(*tail)?),
        // A discriminant may be made of others, while the enum has no layout yet.
        ExprKind::Cast(operand)
            if let Expr {
                kind: ExprKind::Construct { variant, .. },
                ty,
                ..
            } = body.exprs[*operand]
                && let TyKind::Adt(def, _) = ty.kind() =>
        {
            Some(int.wrap(program.discriminant(def, variant)?))
        }
        ExprKind::Cast(operand) => Some(int.wrap(value_of(*operand)?)),
        ExprKind::Unary(UnaryOp::Neg, operand) => Some(-value_of(*operand)?),
        ExprKind::Unary(UnaryOp::Not, operand) if expr.ty != Ty::bool() => {
            Some(int.wrap(!value_of(*operand)?))
        }
        ExprKind::Binary(op, left, right) if !op.is_comparison() => {
            arithmetic(*op, int, value_of(*left)?, value_of(*right)?)
        }
        _ => return Err(Stop::Beyond),
    };
    value
        .filter(|&value| int.wrap(value) == value)
        .ok_or_else(|| {
            let ty = int.name();
            let message = format!("this constant overflows `{ty}`, or divides by zero");
            program.error(expr.span, message).into()
        })
}

fn is_generic(expr: &Expr) -> bool {
    match expr.kind {
        ExprKind::ConstParam(_) => true,
        ExprKind::Const(_, args) => args.iter().any(|ty| ty.has_params()),
        _ => expr.ty.has_params(),
    }
}

/// The exact result, except that a shift drops the bits that leave the type.
fn arithmetic(op: BinaryOp, int: IntTy, left: i128, right: i128) -> Option<i128> {
    let count = u32::try_from(right)
        .ok()
        .filter(|&count| count < int.bits());
    match op {
        BinaryOp::Add => left.checked_add(right),
        BinaryOp::Sub => left.checked_sub(right),
        BinaryOp::Mul => left.checked_mul(right),
        BinaryOp::Div => left.checked_div(right),
        BinaryOp::Rem => left.checked_rem(right),
        BinaryOp::BitAnd => Some(left & right),
        BinaryOp::BitOr => Some(left | right),
        BinaryOp::BitXor => Some(left ^ right),
        BinaryOp::Shl => Some(int.wrap(left << count?)),
        BinaryOp::Shr => Some(left >> count?),
        _ => None,
    }
}
