//! Comparisons and checks.

use x4k_ir::{self as ir, BinaryOp, Condition as Relation, MessageId, Value};

use super::{Location, Selector};
use crate::code::{BitOp, Condition, Inst, Op, Operand, Reg, Size};

impl Selector<'_> {
    /// A byte of all ones if the relation holds, and of zeros if not.
    pub(super) fn compare_to_mask(&mut self, relation: Relation, left: Value, right: Value) -> Reg {
        let condition = self.compare(relation, left, right);
        self.compute(Op::Set(condition), Size::Byte, Operand::None)
    }

    pub(super) fn check(
        &mut self,
        relation: Relation,
        left: Value,
        right: Value,
        message: MessageId,
    ) {
        let highest = match (relation, self.number(right)) {
            (Relation::LtU, Some(length @ 1..)) => Some(length - 1),
            (Relation::LeU, Some(highest @ 0..)) => Some(highest),
            _ => None,
        };
        let range = self.ranges[left];
        let is_word =
            self.size(left) > Size::Byte && (range.fits_unsigned(16) || range.fits_signed(16));
        if let Some(highest @ ..=0x7FFF) = highest
            && is_word
        {
            let index = self.low(left, Size::Word);
            return self.emit(Op::CheckBounds(message), Size::Word, highest, index);
        }
        let failure = self.compare(relation.negated(), left, right);
        self.push(Inst::bare(Op::Trap(failure, message)));
    }

    /// Sets the flags for a `bool`, and returns the condition under which it is true.
    pub(super) fn test(&mut self, value: Value, block: ir::Block) -> Condition {
        let usage = self.usage[value];
        match self.function.op_of(value) {
            Some(&ir::Op::Compare(relation, left, right))
                if usage.count == 1 || usage.block == Some(block) =>
            {
                self.compare(relation, left, right)
            }
            _ => self.compare_with_zero(Relation::Ne, value, Size::Byte),
        }
    }

    /// Sets the flags, and returns the condition under which the relation holds.
    fn compare(&mut self, relation: Relation, left: Value, right: Value) -> Condition {
        // Only the right operand can be a constant or memory.
        let is_load = |value| {
            self.usage[value].count == 1
                && matches!(self.function.op_of(value), Some(ir::Op::Load { .. }))
        };
        let is_constant = |value| matches!(self.locations[value], Location::Constant(_));
        let wants_swap =
            !is_constant(right) && (is_constant(left) || is_load(left) && !is_load(right));
        let (relation, left, right) = if wants_swap {
            (relation.swapped(), right, left)
        } else {
            (relation, left, right)
        };
        let (relation, size) = self.narrowest(relation, left, right);
        let with_zero = match (relation, self.number(right)) {
            (_, Some(0)) => Some(relation),
            (Relation::LtU, Some(1)) => Some(Relation::Eq),
            (Relation::GeU, Some(1)) => Some(Relation::Ne),
            (Relation::LtS, Some(1)) => Some(Relation::LeS),
            (Relation::GeS, Some(1)) => Some(Relation::GtS),
            (Relation::GtS, Some(-1)) => Some(Relation::GeS),
            (Relation::LeS, Some(-1)) => Some(Relation::LtS),
            (Relation::Eq | Relation::Ne, Some(1)) if self.ranges[left].is_within(0, 1) => {
                Some(relation.negated())
            }
            _ => None,
        };
        if let Some(relation) = with_zero {
            return self.compare_with_zero(relation, left, size);
        }
        let (left, right) = (self.low(left, size), self.low(right, size));
        self.emit(Op::Compare, size, right, left);
        relation.into()
    }

    /// The least size at which the comparison gives the same answer, and the relation there.
    fn narrowest(&self, relation: Relation, left: Value, right: Value) -> (Relation, Size) {
        let size = self.size(left);
        let is_byte = |value| {
            self.number(value).is_some()
                || self
                    .extension(value)
                    .is_some_and(|(narrow, _)| self.size(narrow) == Size::Byte)
        };
        let candidates = [
            (Size::Byte, is_byte(left) && is_byte(right)),
            (Size::Word, true),
        ];
        let ranges = [self.ranges[left], self.ranges[right]];
        for (narrow, _) in candidates
            .into_iter()
            .filter(|&(narrow, is_worthwhile)| narrow < size && is_worthwhile)
        {
            if ranges.iter().all(|range| range.fits_signed(narrow.bits())) {
                return (relation, narrow);
            }
            if ranges
                .iter()
                .all(|range| range.fits_unsigned(narrow.bits()))
            {
                return (relation.unsigned(), narrow);
            }
        }
        (relation, size)
    }

    /// Prefers conditions that need only N and Z, which most instructions leave set.
    fn compare_with_zero(&mut self, relation: Relation, value: Value, size: Size) -> Condition {
        let condition = match relation {
            Relation::Eq | Relation::LeU => Condition::Equal,
            Relation::Ne | Relation::GtU => Condition::NotEqual,
            Relation::LtS => Condition::Minus,
            Relation::GeS => Condition::Plus,
            _ => relation.into(),
        };
        if matches!(condition, Condition::Equal | Condition::NotEqual)
            && let Some(if_set) = self.test_bit(value)
        {
            return if condition == Condition::NotEqual {
                if_set
            } else {
                if_set.negated()
            };
        }
        let operand = self.low(value, size);
        self.emit(Op::Compare, size, 0, operand);
        condition
    }

    /// If the value is one bit of another, tests it and returns the condition under which it is set.
    fn test_bit(&mut self, value: Value) -> Option<Condition> {
        let (left, right) = self.sole_binary(value, BinaryOp::And)?;
        let size = self.size(value);
        let mask = self.number(right).map(|mask| mask as u32 & size.mask());
        let shifted = self
            .sole_binary(left, BinaryOp::ShrU)
            .or_else(|| self.sole_binary(left, BinaryOp::ShrS));
        let (subject, number) = match (mask, shifted) {
            (Some(1), Some((subject, count))) => (subject, self.low(count, Size::Byte)),
            (Some(mask), _) if mask.is_power_of_two() => (left, (mask.ilog2() as i32).into()),
            _ => {
                let (subject, count) = self
                    .bit_number(right)
                    .map(|count| (left, count))
                    .or_else(|| Some((right, self.bit_number(left)?)))?;
                (subject, self.low(count, Size::Byte))
            }
        };
        let bit = number.number().map(|bit| bit as u32 % size.bits());
        let reaches = |part: &Size| bit.is_some_and(|bit| bit < part.bits());
        let size = [Size::Byte, Size::Word]
            .into_iter()
            .find(reaches)
            .unwrap_or(size);
        let subject = self.low(subject, size);
        if bit == Some(size.bits() - 1) {
            self.emit(Op::Compare, size, 0, subject);
            return Some(Condition::Minus);
        }
        self.emit(
            Op::Bit(BitOp::Test),
            size,
            bit.map_or(number, |bit| (bit as i32).into()),
            subject,
        );
        Some(Condition::NotEqual)
    }
}
