//! Rules for binary operations. A constant goes on the right, and has the type of the left.

use x4k_ir::BinaryOp::{self, *};
use x4k_ir::{Op, Type, UnaryOp, Value};

use super::Simplifier;
use crate::support::address::split_constant;
use crate::support::bits::possible_bits;
use crate::support::query::is_undefined;

pub fn is_commutative(op: BinaryOp) -> bool {
    matches!(op, Add | Mul | And | Or | Xor)
}

impl Simplifier<'_> {
    pub(super) fn simplify_binary(
        &mut self,
        op: BinaryOp,
        left: Value,
        right: Value,
    ) -> Option<Value> {
        let ty = self.ty(left);
        // Taking undefined bits as zeros keeps whatever defined bits they are merged with.
        if is_undefined(self.function, left) {
            let zero = self.constant(ty, 0);
            return Some(self.binary(op, zero, right));
        }
        if is_undefined(self.function, right) {
            return Some(self.with_constant(op, left, 0));
        }
        match (self.bits(left), self.bits(right)) {
            (Some(left), Some(right)) => {
                Some(self.constant(ty, op.evaluate(ty, left, right).unwrap_or(0)))
            }
            (Some(_), None) if is_commutative(op) => Some(self.binary(op, right, left)),
            (Some(0), None) if op == Sub => Some(self.unary(UnaryOp::Neg, right, ty)),
            (Some(0), None) => Some(left),
            (None, Some(bits)) if self.ty(right) != ty => Some(self.with_constant(op, left, bits)),
            (None, Some(bits)) => (self.identity(op, left, bits))
                .or_else(|| self.cheaper_operation(op, left, bits))
                .or_else(|| self.combine_constants(op, left, bits)),
            _ => self.of_two_values(op, left, right),
        }
    }

    fn identity(&mut self, op: BinaryOp, left: Value, bits: u32) -> Option<Value> {
        let ty = self.ty(left);
        let possible = || possible_bits(self.function, left);
        let constant = match (op, bits) {
            (Add | Sub | Or | Xor | Shl | ShrU | ShrS, 0) | (Mul | DivU | DivS, 1) => {
                return Some(left);
            }
            (RotateLeft | RotateRight, _) if bits.is_multiple_of(ty.bits()) => return Some(left),
            (And, _) if possible() & !bits == 0 => return Some(left),
            (And, _) if possible() & bits == 0 => 0,
            (Or, _) if possible() & !bits == 0 => bits,
            (Mul, 0) | (RemU | RemS, 1) => 0,
            (Shl | ShrU | ShrS, _) if op.evaluate(ty, possible(), bits).unwrap_or(0) == 0 => 0,
            _ => return None,
        };
        Some(self.constant(ty, constant))
    }

    fn cheaper_operation(&mut self, op: BinaryOp, left: Value, bits: u32) -> Option<Value> {
        let ty = self.ty(left);
        let is_positive = || ty.signed(possible_bits(self.function, left)) >= 0;
        let (op, bits) = match op {
            Mul | DivS if bits == ty.mask() => return Some(self.unary(UnaryOp::Neg, left, ty)),
            Xor if bits == ty.mask() => return Some(self.unary(UnaryOp::Not, left, ty)),
            Xor if bits == 1 => {
                let &Op::Compare(condition, a, b) = self.op(left)? else {
                    return None;
                };
                return Some(self.compare(condition.negated(), a, b));
            }
            Sub => (Add, bits.wrapping_neg()),
            Mul if bits.is_power_of_two() => (Shl, bits.ilog2()),
            DivU if bits.is_power_of_two() => (ShrU, bits.ilog2()),
            RemU if bits.is_power_of_two() => (And, bits - 1),
            ShrS if is_positive() => (ShrU, bits),
            DivS if ty.signed(bits) > 0 && is_positive() => (DivU, bits),
            RemS if ty.signed(bits) > 0 && is_positive() => (RemU, bits),
            _ => return None,
        };
        Some(self.with_constant(op, left, bits))
    }

    /// `(inner first_op first) op bits`.
    fn combine_constants(&mut self, op: BinaryOp, left: Value, bits: u32) -> Option<Value> {
        let ty = self.ty(left);
        if let Some(&Op::Binary(Sub, minuend, subtrahend)) = self.op(left)
            && let Some(first) = self.bits(minuend).filter(|_| op == Add)
        {
            let sum = self.constant(ty, first.wrapping_add(bits));
            return Some(self.binary(Sub, sum, subtrahend));
        }
        let (first_op, inner, first) = self.as_with_constant(left)?;
        let (op, bits) = match (first_op, op) {
            _ if first_op == op && is_commutative(op) => (op, op.evaluate(ty, first, bits)?),
            (Shl, Shl) | (ShrU, ShrU) if first + bits < ty.bits() => (op, first + bits),
            (ShrS, ShrS) => (op, (first + bits).min(ty.bits() - 1)),
            (Shl, Mul) => (Mul, bits << first),
            (Mul, Shl) if self.is_used_once(left) => (Mul, first << bits),
            (ShrU | ShrS, Shl) if first == bits => (And, u32::MAX << bits),
            (Shl, ShrU) if first == bits => (And, ty.mask() >> bits),
            (Or | Xor, And) if first & bits == 0 => (And, bits),
            (ShrS, And) if bits & !(ty.mask() >> first) == 0 && self.is_used_once(left) => {
                let shifted = self.with_constant(ShrU, inner, first);
                return Some(self.with_constant(And, shifted, bits));
            }
            _ => return None,
        };
        Some(self.with_constant(op, inner, bits))
    }

    fn of_two_values(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        let ty = self.ty(left);
        match op {
            Sub | Xor if left == right => Some(self.constant(ty, 0)),
            And | Or if left == right => Some(left),
            Add => (self.sum(left, right)).or_else(|| self.sum(right, left)),
            Sub => self.difference(left, right),
            Or | Xor => (self.rotation(left, right)).or_else(|| self.rotation(right, left)),
            Shl | ShrU | ShrS | RotateLeft | RotateRight => {
                let (_, count) = self.as_extension(right)?;
                Some(self.binary(op, left, count))
            }
            _ => None,
        }
    }

    fn sum(&mut self, a: Value, b: Value) -> Option<Value> {
        match *self.op(a)? {
            Op::Unary(UnaryOp::Neg, negated) => Some(self.binary(Sub, b, negated)),
            Op::Binary(Sub, minuend, subtrahend) if subtrahend == b => Some(minuend),
            // Constants move outwards, where they meet each other or fold into an address.
            Op::Binary(Add, inner, bits) if self.bits(bits).is_some() && self.is_used_once(a) => {
                let sum = self.binary(Add, inner, b);
                Some(self.binary(Add, sum, bits))
            }
            _ => None,
        }
    }

    fn difference(&mut self, left: Value, right: Value) -> Option<Value> {
        let ty = self.ty(left);
        let (left_base, left_step) = split_constant(self.function, left);
        let (right_base, right_step) = split_constant(self.function, right);
        if left_base == right_base {
            return Some(self.constant(ty, left_step.wrapping_sub(right_step) as u32));
        }
        match (self.op(left), self.op(right)) {
            (Some(&Op::Binary(Add, a, b)), _) if a == right => Some(b),
            (Some(&Op::Binary(Add, a, b)), _) if b == right => Some(a),
            (_, Some(&Op::Binary(Sub, a, b))) if a == left => Some(b),
            (_, Some(&Op::Unary(UnaryOp::Neg, negated))) => Some(self.binary(Add, left, negated)),
            (Some(&Op::Unary(UnaryOp::PtrToInt, a)), Some(&Op::Unary(UnaryOp::PtrToInt, b))) => {
                let (a, a_offset) = split_constant(self.function, a);
                let (b, b_offset) = split_constant(self.function, b);
                let bytes = a_offset.wrapping_sub(b_offset) as u32;
                match self.op(a) {
                    _ if a == b => Some(self.constant(ty, bytes)),
                    Some(&Op::Offset(base, index)) if base == b && self.ty(index) == Type::I32 => {
                        Some(self.with_constant(Add, index, bytes))
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// `x << n | x >> (width - n)`.
    fn rotation(&mut self, up: Value, down: Value) -> Option<Value> {
        match (self.as_with_constant(up)?, self.as_with_constant(down)?) {
            ((Shl, a, left), (ShrU, b, right)) if a == b && left + right == self.ty(a).bits() => {
                Some(self.with_constant(RotateLeft, a, left))
            }
            _ => None,
        }
    }
}
