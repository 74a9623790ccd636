//! The integers that types depend on: array lengths, constant arguments and discriminants.
//!
//! Plain arithmetic on constants is folded here. Anything more, such as a call of a `const fn`,
//! is lowered and interpreted. This is the only door from the earlier stages to `lower`.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::defs::{DefId, Syntax};
use crate::diagnostics::{Reported, Result};
use crate::lower;
use crate::memo::Memo;
use crate::program::Program;
use crate::sources::Span;
use crate::syntax::spans;
use crate::tree::{BinaryOp, Body, Expr, ExprId, ExprKind, UnaryOp};
use crate::ty::{Args, IntTy, Ty, TyKind, try_map_list};

#[derive(Default)]
pub struct Evaluated {
    discriminants: Memo<Rc<[i128]>>,
    integers: Memo<i128>,
}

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

impl Program<'_> {
    /// The value of a constant whose type is an integer, `char` or `bool`.
    pub(crate) fn integer_constant(&self, def: DefId, args: Args, span: Span) -> Result<i128> {
        self.check_stack(span)?;
        if args.iter().any(|ty| ty.has_params() || ty.has_vars()) {
            return Err(self.report_generic_constant(span));
        }
        let (def, args) = self.resolve(def, args, span)?;
        let evaluate = || {
            let body = self.body(def)?;
            if args.is_empty() && body.exprs.values().any(is_generic) {
                return Err(self.report_generic_constant(span));
            }
            match self.fold(&body, body.value, args) {
                Ok(value) => Ok(value),
                Err(Stop::Failed(reported)) => Err(reported),
                Err(Stop::Beyond) => lower::evaluate_integer(self, def, args, span),
            }
        };
        if args.is_empty() {
            self.evaluated.integers.get(self, def, evaluate)
        } else {
            evaluate()
        }
    }

    fn report_generic_constant(&self, span: Span) -> Reported {
        let message = "this constant cannot depend on a generic parameter";
        self.error_with_help(
            span,
            message,
            "a constant parameter may be used here only by itself",
        )
    }

    fn fold(&self, body: &Body, id: ExprId, args: Args) -> std::result::Result<i128, Stop> {
        let expr = &body.exprs[id];
        let fold = |inner| self.fold(body, inner, args);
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
                let own = try_map_list(own, |ty| self.monomorphic(ty, args, expr.span))?;
                Some(self.integer_constant(*def, own, expr.span)?)
            }
            ExprKind::Block(statements, Some(tail)) if statements.is_empty() => Some(fold(*tail)?),
            // A discriminant may be made of others, while the enum has no layout yet.
            ExprKind::Cast(operand)
                if let Expr {
                    kind: ExprKind::Construct { variant, .. },
                    ty,
                    ..
                } = body.exprs[*operand]
                    && let TyKind::Adt(def, _) = ty.kind() =>
            {
                Some(int.wrap(self.discriminant(def, variant)?))
            }
            ExprKind::Cast(operand) => Some(int.wrap(fold(*operand)?)),
            ExprKind::Unary(UnaryOp::Neg, operand) => Some(-fold(*operand)?),
            ExprKind::Unary(UnaryOp::Not, operand) if expr.ty != Ty::bool() => {
                Some(int.wrap(!fold(*operand)?))
            }
            ExprKind::Binary(op, left, right) if !op.is_comparison() => {
                arithmetic(*op, int, fold(*left)?, fold(*right)?)
            }
            _ => return Err(Stop::Beyond),
        };
        value
            .filter(|&value| int.wrap(value) == value)
            .ok_or_else(|| {
                let ty = int.name();
                let message = format!("this constant overflows `{ty}`, or divides by zero");
                self.error(expr.span, message).into()
            })
    }

    /// The discriminant of each variant of an enum.
    pub fn discriminants(&self, id: DefId) -> Result<Rc<[i128]>> {
        self.evaluated.discriminants.get(self, id, || {
            let def = self.def(id);
            let Syntax::Enum(item, _) = &def.syntax else {
                return Ok(Rc::from([0]));
            };
            let int = def.attributes.repr_int.unwrap_or(IntTy::Isize);
            if int.is_wide() {
                return Err(self.unsupported(def.span, crate::unsupported::Feature::WideEnums));
            }
            let mut values: Vec<i128> = Vec::new();
            let mut taken = FxHashSet::default();
            for (index, variant) in item.variants.iter().enumerate() {
                let counted = values.last().map_or(0, |last| last + 1);
                let value = self.written_discriminant(id, index)?.unwrap_or(counted);
                let span = variant.ident.span();
                if value > int.max() {
                    let message = format!("discriminant {value} does not fit in `{}`", int.name());
                    return Err(self.error(span, message));
                }
                if !taken.insert(value) {
                    return Err(self.error(span, format!("discriminant {value} is used twice")));
                }
                values.push(value);
            }
            Ok(values.into())
        })
    }

    /// The discriminant of one variant, without those after it.
    fn discriminant(&self, id: DefId, variant: usize) -> Result<i128> {
        for index in (0..=variant).rev() {
            if let Some(value) = self.written_discriminant(id, index)? {
                return Ok(value + (variant - index) as i128);
            }
        }
        Ok(variant as i128)
    }

    fn written_discriminant(&self, id: DefId, variant: usize) -> Result<Option<i128>> {
        let def = self.def(id);
        let Syntax::Enum(item, _) = &def.syntax else {
            return Ok(None);
        };
        let Some((_, expr)) = &item.variants[variant].discriminant else {
            return Ok(None);
        };
        let evaluate = || {
            let ty = Ty::int(def.attributes.repr_int.unwrap_or(IntTy::Isize));
            let span = spans::of_expr(expr);
            let constant = self.add_anonymous(id, (def.scope, &def.macros), span, Some((ty, expr)));
            self.integer_constant(constant, &[], span)
        };
        let variant = def.members.borrow()[variant];
        self.evaluated
            .integers
            .get(self, variant, evaluate)
            .map(Some)
    }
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
