//! The built-in operators and casts, with the checks of a release build.

use x4k_ir::{BinaryOp as Ir, Condition, Type, Value};

use super::body::Lowering;
use super::builder::{Flow, Scalars, reached};
use super::layout::{int_of, int_type};
use super::place::Place;
use crate::diagnostics::Result;
use crate::tree::{BinaryOp, UnaryOp};
use crate::ty::{IntTy, Ty, TyKind};

pub fn condition(op: BinaryOp, int: IntTy) -> Option<Condition> {
    let (signed, unsigned) = match op {
        BinaryOp::Eq => (Condition::Eq, Condition::Eq),
        BinaryOp::Ne => (Condition::Ne, Condition::Ne),
        BinaryOp::Lt => (Condition::LtS, Condition::LtU),
        BinaryOp::Le => (Condition::LeS, Condition::LeU),
        BinaryOp::Gt => (Condition::GtS, Condition::GtU),
        BinaryOp::Ge => (Condition::GeS, Condition::GeU),
        _ => return None,
    };
    Some(if int.is_signed() { signed } else { unsigned })
}

/// For an operator that is no comparison.
pub fn arithmetic(op: BinaryOp, int: IntTy) -> Ir {
    match (op, int.is_signed()) {
        (BinaryOp::Add, _) => Ir::Add,
        (BinaryOp::Sub, _) => Ir::Sub,
        (BinaryOp::Mul, _) => Ir::Mul,
        (BinaryOp::Div, true) => Ir::DivS,
        (BinaryOp::Div, false) => Ir::DivU,
        (BinaryOp::Rem, true) => Ir::RemS,
        (BinaryOp::Rem, false) => Ir::RemU,
        (BinaryOp::Shl, _) => Ir::Shl,
        (BinaryOp::Shr, true) => Ir::ShrS,
        (BinaryOp::Shr, false) => Ir::ShrU,
        (BinaryOp::BitAnd, _) => Ir::And,
        (BinaryOp::BitOr, _) => Ir::Or,
        _ => Ir::Xor,
    }
}

impl Lowering<'_, '_, '_> {
    pub fn unary(&mut self, op: UnaryOp, ty: Ty, mut operand: Scalars) -> Flow<Scalars> {
        match (op, ty.kind()) {
            (UnaryOp::Not, TyKind::Bool) => {
                operand[0] = self.builder.compare_with(Condition::Eq, operand[0], 0)
            }
            (UnaryOp::Not, _) => {
                for part in &mut operand {
                    *part = self
                        .builder
                        .unary(x4k_ir::UnaryOp::Not, *part, self.builder.ty(*part));
                }
            }
            (UnaryOp::Neg, TyKind::Float(_)) => {
                operand[0] = self.builder.binary_with(Ir::Xor, operand[0], 1 << 31)
            }
            (UnaryOp::Neg, TyKind::Int(int)) if int.is_wide() => {
                let zero = self.integer(int, 0);
                return self.wide_binary(BinaryOp::Sub, int, zero, operand);
            }
            (UnaryOp::Neg, _) => {
                operand[0] = self.builder.unary(
                    x4k_ir::UnaryOp::Neg,
                    operand[0],
                    self.builder.ty(operand[0]),
                )
            }
        }
        Ok(operand)
    }

    pub fn binary_on_places(&mut self, op: BinaryOp, left: &Place, right: &Place) -> Flow<Scalars> {
        let (ty, left, mut right) = (left.ty, self.load(left)?, self.load(right)?);
        if op.is_shift() {
            right.drain(..right.len().saturating_sub(1));
        }
        match ty.kind() {
            TyKind::Float(float) => Ok(self.float_binary(op, float, &left, &right)),
            TyKind::Int(int) if int.is_wide() => self.wide_binary(op, int, left, right),
            _ => Ok(vec![self.narrow_binary(op, int_of(ty), &left, &right)?]),
        }
    }

    fn narrow_binary(
        &mut self,
        op: BinaryOp,
        int: IntTy,
        left: &[Value],
        right: &[Value],
    ) -> Flow<Value> {
        match (left, right) {
            (&[left], &[right]) => self.binary(op, int, left, right),
            // Wide pointers compare by address, and then by length.
            (&[left, left_len], &[right, right_len]) => {
                let is_same = self.builder.compare(Condition::Eq, left, right);
                let differs = self.builder.compare(Condition::Ne, left, right);
                let by_address = self.binary(op, int, left, right)?;
                let by_length = self.binary(op, int, left_len, right_len)?;
                let by_address = self.builder.binary(Ir::And, differs, by_address);
                let by_length = self.builder.binary(Ir::And, is_same, by_length);
                Ok(self.builder.binary(Ir::Or, by_address, by_length))
            }
            _ => Err(self.builder.leave(None)),
        }
    }

    fn binary(&mut self, op: BinaryOp, int: IntTy, left: Value, mut right: Value) -> Flow<Value> {
        if let Some(condition) = condition(op, int) {
            return Ok(self.builder.compare(condition, left, right));
        }
        self.check_overflow(op, int, left, right)?;
        match op {
            BinaryOp::Div => self.check_division(int, left, right, "divide", "by zero")?,
            BinaryOp::Rem => {
                self.check_division(
                    int,
                    left,
                    right,
                    "calculate the remainder",
                    "with a divisor of zero",
                )?;
            }
            _ if op.is_shift() => right = self.builder.binary_with(Ir::And, right, int.bits() - 1),
            _ => {}
        }
        Ok(self.builder.binary(arithmetic(op, int), left, right))
    }

    fn check_division(
        &mut self,
        int: IntTy,
        left: Value,
        right: Value,
        action: &str,
        by_zero: &str,
    ) -> Flow<()> {
        let ty = int_type(int);
        let zero = self.builder.constant(ty, 0);
        let message = self
            .context
            .message(&format!("attempt to {action} {by_zero}"));
        self.builder.check(Condition::Ne, right, zero, message)?;

        let least = self.builder.constant(ty, int.min() as u32);
        if !int.is_signed() || (self.builder.bits_of(left).is_some() && left != least) {
            return Ok(());
        }
        let fits = self.builder.join();
        let is_minus_one = self.builder.compare_with(Condition::Eq, right, u32::MAX);
        if reached(self.builder.leave_if(is_minus_one, false, fits))?.is_some() {
            let message = self
                .context
                .message(&format!("attempt to {action} with overflow"));
            let flow = self.builder.check(Condition::Ne, left, least, message);
            self.builder.arrive_after(fits, flow.map(|()| Vec::new()))?;
        }
        self.builder.resume(fits).map(drop)
    }

    pub fn cast(&mut self, from: &Place, to: Ty) -> Result<Scalars> {
        let layout = self.layout(to)?;
        let (mut values, int) = match from.ty.kind() {
            TyKind::Adt(..) => self
                .discriminant(from)
                .map(|(value, int)| (vec![value], int))?,
            TyKind::FnDef(..) => (vec![self.function_address(from.ty)?], IntTy::Usize),
            _ => (self.load(from)?, int_of(from.ty)),
        };
        if matches!(from.ty.kind(), TyKind::Float(_)) || matches!(to.kind(), TyKind::Float(_)) {
            return Ok(self.float_cast(from.ty, values, to));
        }
        if int.is_wide() || int_of(to).is_wide() {
            values = self.resize(&values, int.is_signed(), layout.leaves().len());
        }
        values.truncate(layout.leaves().len());
        if let (Some(value), Some(leaf)) = (values.first_mut(), layout.leaves().first()) {
            *value = self.builder.convert(*value, leaf.ty, int.is_signed());
        }
        Ok(values)
    }

    /// Whether `value`, of type `int`, lies from `low` to `high`.
    pub fn is_within(&mut self, value: Value, int: IntTy, (low, high): (i128, i128)) -> Value {
        let order = |op| condition(op, int).unwrap_or(Condition::Eq);
        if low == int.min() && high == int.max() {
            self.builder.constant(Type::I8, 1)
        } else if low == high {
            self.builder.compare_with(Condition::Eq, value, low as u32)
        } else if low == int.min() {
            self.builder
                .compare_with(order(BinaryOp::Le), value, high as u32)
        } else if high == int.max() {
            self.builder
                .compare_with(order(BinaryOp::Ge), value, low as u32)
        } else {
            let above_low = self.builder.binary_with(Ir::Sub, value, low as u32);
            self.builder
                .compare_with(Condition::LeU, above_low, (high - low) as u32)
        }
    }
}
