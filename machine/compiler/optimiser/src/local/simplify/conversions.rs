//! Rules for unary operations.

use x4k_ir::UnaryOp::{self, *};
use x4k_ir::{BinaryOp, Op, Type, Value};

use super::Simplifier;
use crate::support::bits::possible_bits;

impl Simplifier<'_> {
    pub(super) fn simplify_unary(
        &mut self,
        op: UnaryOp,
        operand: Value,
        to: Type,
    ) -> Option<Value> {
        let from = self.ty(operand);
        match (op, self.op(operand)?) {
            (_, &Op::Const(bits)) => Some(self.constant(to, op.evaluate(from, to, bits))),
            (ZeroExtend | SignExtend, Op::Undefined) => Some(self.constant(to, 0)),
            (_, Op::Undefined) => Some(self.build(Op::Undefined, to)),
            (Neg, &Op::Binary(BinaryOp::Sub, a, b)) if self.is_used_once(operand) => {
                Some(self.binary(BinaryOp::Sub, b, a))
            }
            (_, &Op::Unary(first, inner)) => self.compose(first, inner, op, from, to),
            _ => None,
        }
    }

    /// `second(first(inner))`, by way of the type `middle`.
    fn compose(
        &mut self,
        first: UnaryOp,
        inner: Value,
        second: UnaryOp,
        middle: Type,
        to: Type,
    ) -> Option<Value> {
        let op = match (first, second) {
            (Neg, Neg) | (Not, Not) | (PtrToInt, IntToPtr) | (IntToPtr, PtrToInt) => {
                return Some(inner);
            }
            (ZeroExtend, ZeroExtend | SignExtend)
            | (SignExtend, SignExtend)
            | (Truncate, Truncate) => first,
            (ZeroExtend | SignExtend, Truncate) => first,
            (Truncate, ZeroExtend | SignExtend) => {
                let kept = middle.mask() >> u32::from(second == SignExtend);
                if possible_bits(self.function, inner) & !kept != 0 {
                    return None;
                }
                second
            }
            _ => return None,
        };
        Some(self.resize(inner, to, op))
    }

    fn resize(&mut self, value: Value, to: Type, extend: UnaryOp) -> Value {
        match self.ty(value).cmp(&to) {
            std::cmp::Ordering::Less => self.unary(extend, value, to),
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.unary(Truncate, value, to),
        }
    }
}
