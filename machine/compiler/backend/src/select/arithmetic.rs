//! Conversions, sums, logic and shifts.

use x4k_ir::{self as ir, BinaryOp, UnaryOp, Value};

use super::{Computation, Location, Selector};
use crate::code::{BitOp, Op, Operand, Reg, Shift, Size};

impl Selector<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, value: Value, size: Size) -> Location {
        let operand = match op {
            UnaryOp::Neg => self.change_copy(Op::Neg, size, Operand::None, value).into(),
            UnaryOp::Not => self.change_copy(Op::Not, size, Operand::None, value).into(),
            UnaryOp::ZeroExtend | UnaryOp::SignExtend => {
                self.extended(value, op == UnaryOp::SignExtend, size)
            }
            UnaryOp::Truncate => self.low(value, size),
            UnaryOp::PtrToInt | UnaryOp::IntToPtr => match self.number(value) {
                Some(number) => number.into(),
                // The two will want different classes of register.
                None => {
                    let operand = self.operand(value);
                    self.copy_of(size, operand).into()
                }
            },
        };
        match operand {
            Operand::Immediate(constant) => Location::Constant(constant),
            Operand::Reg(reg) => Location::Reg(reg),
            Operand::None | Operand::Memory(_) => Location::Reg(self.copy_of(size, operand)),
        }
    }

    /// Applies an instruction to a copy of the value.
    fn change_copy(&mut self, op: Op, size: Size, source: impl Into<Operand>, value: Value) -> Reg {
        let operand = self.operand(value);
        let result = self.copy_of(size, operand);
        self.emit(op, size, source, result);
        result
    }

    /// The value at a size no less than its own.
    pub(super) fn extended(&mut self, value: Value, signed: bool, to: Size) -> Operand {
        let from = self.size(value);
        if from == to {
            return self.operand(value);
        }
        if let Some(number) = self.number(value) {
            return if signed {
                number
            } else {
                number & from.mask() as i32
            }
            .into();
        }
        let computation = Computation::Extension { value, signed, to };
        let result = self
            .recall(computation)
            .unwrap_or_else(|| self.extend(value, signed, to));
        self.computed.push((computation, result));
        result.into()
    }

    fn extend(&mut self, value: Value, signed: bool, to: Size) -> Reg {
        let from = self.size(value);
        let is_positive = self.ranges[value].low >= 0;
        let only_source = self
            .function
            .op_of(value)
            .filter(|_| self.usage[value].count == 1 && (is_positive || !signed));
        // A mask clears the bits above as well, if it is applied at the wider size.
        let (narrow, mask) = match only_source {
            Some(&ir::Op::Binary(BinaryOp::And, left, right))
                if let Some(mask) = self.number(right) =>
            {
                (self.operand(left), mask & from.mask() as i32)
            }
            Some(&ir::Op::Compare(condition, left, right)) => {
                (self.compare_to_mask(condition, left, right).into(), 1)
            }
            _ => {
                // `EXT` takes one word, where clearing in place takes two or three.
                let signed = signed || is_positive && from.doubled() == Some(to);
                let narrow = self.operand(value);
                return self.compute(Op::Extend { signed, from }, to, narrow);
            }
        };
        let result = self.copy_of(from, narrow);
        self.emit(Op::And, to, mask, result);
        result
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: Value, right: Value, result: Value) -> Reg {
        let size = self.size(result);
        let is_commutative = matches!(
            op,
            BinaryOp::Add | BinaryOp::Mul | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor
        );
        let wants_right =
            self.number(left).is_some() || self.usage[result].passed_to == Some(right);
        let (left, right) = if is_commutative && wants_right {
            (right, left)
        } else {
            (left, right)
        };
        let shift = match op {
            BinaryOp::Sub if let Some(number) = self.number(right) => {
                return self.change_copy(Op::Add, size, size.signed(number.wrapping_neg()), left);
            }
            BinaryOp::Add => return self.two_address(Op::Add, size, left, right),
            BinaryOp::Sub => return self.two_address(Op::Sub, size, left, right),
            BinaryOp::Mul => return self.multiply(size, left, right),
            BinaryOp::DivU | BinaryOp::DivS | BinaryOp::RemU | BinaryOp::RemS => {
                return self.divide(op, size, left, right);
            }
            BinaryOp::And => return self.logic(Op::And, size, left, right),
            BinaryOp::Or => return self.logic(Op::Or, size, left, right),
            BinaryOp::Xor => return self.logic(Op::Eor, size, left, right),
            BinaryOp::Shl => Shift::Left,
            BinaryOp::ShrU => Shift::Right,
            BinaryOp::ShrS => Shift::RightSigned,
            BinaryOp::RotateLeft => Shift::RotateLeft,
            BinaryOp::RotateRight => Shift::RotateRight,
        };
        let Some(count) = self.number(right) else {
            let count = self.low(right, Size::Byte);
            return self.change_copy(Op::Shift(shift), size, count, left);
        };
        let count = count as u32 % size.bits();
        let read = if shift == Shift::Left && count >= 16 {
            Size::Word
        } else {
            size
        };
        let value = self.low(left, read);
        let result = self.copy_of(read, value);
        self.shift_in_place(shift, size, count, result);
        result
    }

    fn two_address(&mut self, op: Op, size: Size, left: Value, right: Value) -> Reg {
        let right = self.operand(right);
        self.change_copy(op, size, right, left)
    }

    fn logic(&mut self, op: Op, size: Size, left: Value, right: Value) -> Reg {
        match (op, self.number(right)) {
            (Op::Eor, Some(-1)) => return self.change_copy(Op::Not, size, Operand::None, left),
            (Op::And, Some(mask @ (0xFF | 0xFFFF))) => {
                let from = if mask == 0xFF { Size::Byte } else { Size::Word };
                let narrow = self.low(left, from);
                return self.compute(
                    Op::Extend {
                        signed: false,
                        from,
                    },
                    size,
                    narrow,
                );
            }
            _ => {}
        }
        for (target, other) in [(left, right), (right, left)] {
            if let Some(result) = self
                .change_bit(op, size, target, other)
                .or_else(|| self.join(op, size, target, other))
            {
                return result;
            }
        }
        self.two_address(op, size, left, right)
    }

    /// The operands of a value that is this operation's result and has no other use.
    pub(super) fn sole_binary(&self, value: Value, wanted: BinaryOp) -> Option<(Value, Value)> {
        match *self.function.op_of(value)? {
            ir::Op::Binary(op, left, right) if op == wanted && self.usage[value].count == 1 => {
                Some((left, right))
            }
            _ => None,
        }
    }

    /// The `n` of `1 << n`, where it is not a constant.
    pub(super) fn bit_number(&self, mask: Value) -> Option<Value> {
        match *self.function.op_of(mask)? {
            ir::Op::Binary(BinaryOp::Shl, one, count)
                if self.number(one) == Some(1) && self.number(count).is_none() =>
            {
                Some(count)
            }
            _ => None,
        }
    }

    /// `x | 1 << n`, `x ^ 1 << n` and `x & !(1 << n)`.
    fn change_bit(&mut self, op: Op, size: Size, target: Value, mask: Value) -> Option<Reg> {
        let (bit_op, mask) = match (op, self.function.op_of(mask)?) {
            (Op::Or, _) => (BitOp::Set, mask),
            (Op::Eor, _) => (BitOp::Change, mask),
            (_, &ir::Op::Unary(UnaryOp::Not, mask)) => (BitOp::Clear, mask),
            (_, &ir::Op::Binary(BinaryOp::Xor, mask, ones)) if self.number(ones) == Some(-1) => {
                (BitOp::Clear, mask)
            }
            _ => return None,
        };
        let number = self.low(self.bit_number(mask)?, Size::Byte);
        Some(self.change_copy(Op::Bit(bit_op), size, number, target))
    }

    /// `high << 16 | low` and `high << 8 | low`, by moving the low part into place.
    fn join(&mut self, op: Op, size: Size, high: Value, low: Value) -> Option<Reg> {
        let (unshifted, count) = self
            .sole_binary(high, BinaryOp::Shl)
            .filter(|_| op != Op::And)?;
        let part = match self.number(count)? {
            8 if size > Size::Byte => Size::Byte,
            16 if size > Size::Word => Size::Word,
            _ => return None,
        };
        if !self.ranges[low].fits_unsigned(part.bits()) {
            return None;
        }
        let low = self.low(low, part);
        let result = if part == Size::Word {
            let unshifted = self.low(unshifted, part);
            let result = self.copy_of(part, unshifted);
            self.emit(Op::Swap, Size::Long, Operand::None, result);
            result
        } else {
            let high = self.operand(high);
            self.copy_of(size, high)
        };
        self.emit(Op::Insert, part, low, result);
        Some(result)
    }

    /// The count is less than the size has bits.
    pub(super) fn shift_in_place(&mut self, shift: Shift, size: Size, count: u32, reg: Reg) {
        let swap = |selector: &mut Self| selector.emit(Op::Swap, Size::Long, Operand::None, reg);
        let rest = size.bits() - count;
        match (shift, count) {
            (_, 0) => {}
            (Shift::RotateLeft, _) if rest < count => {
                self.shift_in_place(Shift::RotateRight, size, rest, reg)
            }
            (Shift::RotateRight, _) if rest < count => {
                self.shift_in_place(Shift::RotateLeft, size, rest, reg)
            }
            (_, 1..=8) => self.emit(Op::Shift(shift), size, count as i32, reg),
            (Shift::RotateLeft | Shift::RotateRight, _) => {
                swap(self);
                let back = if shift == Shift::RotateLeft {
                    Shift::RotateRight
                } else {
                    Shift::RotateLeft
                };
                self.shift_in_place(back, size, 16 - count, reg);
            }
            (Shift::Left, 16..) => {
                self.shift_in_place(shift, Size::Word, count - 16, reg);
                swap(self);
                self.emit(Op::Insert, Size::Word, 0, reg);
            }
            (Shift::Right, 16..) => {
                self.emit(Op::Insert, Size::Word, 0, reg);
                swap(self);
                self.shift_in_place(shift, Size::Word, count - 16, reg);
            }
            (Shift::RightSigned, 16..) => {
                swap(self);
                self.shift_in_place(shift, Size::Word, count - 16, reg);
                self.emit(Op::ExtendSign, Size::Long, Operand::None, reg);
            }
            // Each bit shifted takes two cycles, so going round the other way is quicker.
            (Shift::Left | Shift::Right, _) if rest <= 4 && self.heat().is_hot() => {
                let (rotation, mask) = match shift {
                    Shift::Left => (Shift::RotateRight, -1 << count),
                    _ => (Shift::RotateLeft, (1 << rest) - 1),
                };
                self.emit(Op::Shift(rotation), size, rest as i32, reg);
                self.emit(Op::And, size, mask, reg);
            }
            _ => {
                let count = self.copy_of(Size::Byte, count as i32);
                self.emit(Op::Shift(shift), size, count, reg);
            }
        }
    }
}
