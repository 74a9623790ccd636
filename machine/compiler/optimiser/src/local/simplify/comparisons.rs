//! Rules for comparisons and checks. Against a constant they are "less" or "not less", unless
//! another form compares with zero.

use x4k_ir::Condition::{self, *};
use x4k_ir::{BinaryOp, Inst, Op, Terminator, Type, UnaryOp, Value};

use super::{Expression, Simplifier, expression};
use crate::support::address::{is_in_object, split_constant};
use crate::support::bits::possible_bits;
use crate::support::query::is_undefined;
use crate::support::range::Range;

/// What else holds of two values when the condition does.
fn consequences(condition: Condition) -> &'static [Condition] {
    match condition {
        Eq => &[LeU, GeU, LeS, GeS],
        LtU => &[LeU, Ne],
        GtU => &[GeU, Ne],
        LtS => &[LeS, Ne],
        GtS => &[GeS, Ne],
        _ => &[],
    }
}

impl Simplifier<'_> {
    /// Notes that a `bool` has this value from here on.
    pub(super) fn assume(&mut self, condition: Value, holds: bool) {
        let truth = self.constant(Type::I8, holds.into());
        self.available
            .insert(Expression::Truth(condition), (truth, self.block));
        if let Some(&Op::Compare(condition, left, right)) = self.op(condition) {
            let condition = if holds {
                condition
            } else {
                condition.negated()
            };
            self.assume_comparison(condition, left, right);
        }
    }

    pub(super) fn assume_comparison(&mut self, condition: Condition, left: Value, right: Value) {
        for &condition in consequences(condition).iter().chain([&condition]) {
            for (condition, bits) in [(condition, 1), (condition.negated(), 0)] {
                let key = expression(Op::Compare(condition, left, right), Type::I8);
                if self
                    .lookup(&key)
                    .is_none_or(|known| self.bits(known).is_none())
                {
                    let truth = self.constant(Type::I8, bits);
                    self.available.insert(key, (truth, self.block));
                }
            }
        }
    }

    pub(super) fn truth(&self, condition: Value) -> Option<bool> {
        let known = || match self.op(condition) {
            Some(op @ Op::Compare(..)) => self.lookup(&expression(op.clone(), Type::I8)),
            _ => self.lookup(&Expression::Truth(condition)),
        };
        let bits = self.bits(condition).or_else(|| self.bits(known()?))?;
        Some(bits != 0)
    }

    pub(super) fn check(&mut self, inst: Inst) -> Option<Terminator> {
        let Op::Check {
            condition,
            left,
            right,
            message,
        } = self.function.insts[inst].op
        else {
            unreachable!("only checks come here");
        };
        let holds = self.compare(condition, left, right);
        match self.truth(holds) {
            Some(true) => self.changed = true,
            Some(false) => return Some(Terminator::Panic(message)),
            None => {
                let (condition, left, right) = match self.op(holds) {
                    Some(&Op::Compare(condition, left, right)) => (condition, left, right),
                    _ => (condition, left, right),
                };
                self.function.insts[inst].op = Op::Check {
                    condition,
                    left,
                    right,
                    message,
                };
                self.keep(inst);
                self.assume(holds, true);
            }
        }
        None
    }

    pub(super) fn simplify_compare(
        &mut self,
        condition: Condition,
        left: Value,
        right: Value,
    ) -> Option<Value> {
        let ty = self.ty(left);
        let holds = match (self.bits(left), self.bits(right)) {
            (Some(left), Some(right)) => condition.holds(ty, left, right),
            _ if left == right => condition.holds(ty, 0, 0),
            _ if is_undefined(self.function, left) || is_undefined(self.function, right) => false,
            (Some(_), None) => return Some(self.compare(condition.swapped(), right, left)),
            _ if ty == Type::Ptr => self.compare_pointers(condition, left, right)?,
            (None, Some(bits)) => return self.against_constant(condition, left, bits),
            (None, None) => return self.compare_values(condition, left, right),
        };
        Some(self.constant(Type::I8, holds.into()))
    }

    fn compare_pointers(&self, condition: Condition, left: Value, right: Value) -> Option<bool> {
        if self.bits(right) == Some(0)
            && (is_in_object(self.function, left)
                || self.lookup(&Expression::Truth(left)).is_some())
        {
            return Some(condition.holds(Type::Ptr, 1, 0));
        }
        let (left, left_offset) = split_constant(self.function, left);
        let (right, right_offset) = split_constant(self.function, right);
        let (less, greater) = (left_offset < right_offset, left_offset > right_offset);
        (left == right).then(|| condition.holds(Type::Ptr, greater.into(), less.into()))
    }

    fn compare_values(&mut self, condition: Condition, left: Value, right: Value) -> Option<Value> {
        if let (Some((op, a)), Some((other, b))) =
            (self.as_extension(left), self.as_extension(right))
            && op == other
            && self.ty(a) == self.ty(b)
        {
            let condition = if op == UnaryOp::ZeroExtend {
                condition.unsigned()
            } else {
                condition
            };
            return Some(self.compare(condition, a, b));
        }
        let (left, left_step) = split_constant(self.function, left);
        let (right, right_step) = split_constant(self.function, right);
        let decided = left == right && matches!(condition, Eq | Ne);
        decided.then(|| {
            self.constant(
                Type::I8,
                ((left_step == right_step) == (condition == Eq)).into(),
            )
        })
    }

    fn compare_with(&mut self, condition: Condition, left: Value, bits: u32) -> Value {
        let right = self.constant(self.ty(left), bits);
        self.compare(condition, left, right)
    }

    fn against_constant(&mut self, condition: Condition, left: Value, bits: u32) -> Option<Value> {
        let ty = self.ty(left);
        let extension = self.as_extension(left);
        let possible = possible_bits(self.function, left);
        let range = match extension {
            Some((op @ UnaryOp::SignExtend, inner)) => Range::full(self.ty(inner)).unary(op, ty),
            _ => Range::between(ty, 0, possible.into()),
        };
        if let Some(holds) = range.decide(condition, Range::constant(ty, bits)) {
            return Some(self.constant(Type::I8, holds.into()));
        }
        // No bound below wraps, since a comparison with the end of its range was just decided.
        let canonical = match (condition, ty.signed(bits)) {
            (LeU, 0) | (LtU, 1) => Some((Eq, 0)),
            (GtU, 0) | (GeU, 1) => Some((Ne, 0)),
            (LtS, 1) => Some((LeS, 0)),
            (GeS, 1) => Some((GtS, 0)),
            (LeS | GtS, 0) => None,
            (LeU, _) => Some((LtU, bits.wrapping_add(1))),
            (GtU, _) => Some((GeU, bits.wrapping_add(1))),
            (LeS, _) => Some((LtS, bits.wrapping_add(1))),
            (GtS, _) => Some((GeS, bits.wrapping_add(1))),
            (Eq | Ne, _) if bits == possible && bits.is_power_of_two() => {
                Some((condition.negated(), 0))
            }
            _ => None,
        };
        if let Some((condition, bits)) = canonical {
            return Some(self.compare_with(condition, left, bits));
        }
        if let Some((op, inner)) = extension
            && op.evaluate(self.ty(inner), ty, bits & self.ty(inner).mask()) == bits
        {
            let zeros = op == UnaryOp::ZeroExtend && condition.is_signed();
            let condition = if zeros {
                condition.unsigned()
            } else {
                condition
            };
            return Some(self.compare_with(condition, inner, bits));
        }
        matches!(condition, Eq | Ne).then(|| self.equality(condition, left, bits))?
    }

    fn equality(&mut self, condition: Condition, left: Value, bits: u32) -> Option<Value> {
        let once = self.is_used_once(left);
        match *self.op(left)? {
            Op::Compare(inner, a, b) if bits == 0 => Some(self.compare(
                if condition == Ne {
                    inner
                } else {
                    inner.negated()
                },
                a,
                b,
            )),
            Op::Binary(op, a, b) if once => match (op, self.bits(b)) {
                (BinaryOp::Add, Some(step)) => {
                    Some(self.compare_with(condition, a, bits.wrapping_sub(step)))
                }
                (BinaryOp::Xor, Some(mask)) => Some(self.compare_with(condition, a, bits ^ mask)),
                (BinaryOp::Sub | BinaryOp::Xor, None) if bits == 0 => {
                    Some(self.compare(condition, a, b))
                }
                // Only the low bits of a remainder by a power of two say whether it is zero.
                (BinaryOp::RemS, Some(divisor)) if bits == 0 && divisor.is_power_of_two() => {
                    let low = self.with_constant(BinaryOp::And, a, divisor - 1);
                    Some(self.compare_with(condition, low, 0))
                }
                _ => None,
            },
            _ => None,
        }
    }
}
