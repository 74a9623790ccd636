//! Multiplication and division, which the 68000 has only for words.

use x4k_ir::{BinaryOp, Value};

use super::{Computation, Selector};
use crate::code::{Condition, Exit, Inst, Op, Operand, Reg, RoutineId, Shift, Size};
use crate::convention::Place;
use crate::runtime::Helper;

/// A power of two that is added (`true`) or subtracted.
type Term = (u32, bool);

/// The fewest terms that sum to `factor`, highest first; the highest is added.
fn terms(factor: u32) -> Vec<Term> {
    let plain: Vec<Term> = (0..32)
        .rev()
        .filter(|bit| factor >> bit & 1 == 1)
        .map(|bit| (bit, true))
        .collect();
    let mut signed = Vec::new();
    let mut rest = u64::from(factor);
    while rest != 0 {
        let bit = rest.trailing_zeros();
        let is_added = rest >> bit & 3 == 1;
        rest = if is_added {
            rest - (1 << bit)
        } else {
            rest + (1 << bit)
        };
        signed.insert(0, (bit, is_added));
    }
    if signed.len() < plain.len() {
        signed
    } else {
        plain
    }
}

impl Selector<'_> {
    pub(super) fn multiply(&mut self, size: Size, left: Value, right: Value) -> Reg {
        let (left_range, right_range) = (self.ranges[left], self.ranges[right]);
        // `Some(signed)` if one instruction gives all the bits that are wanted.
        let by_words =
            if size < Size::Long || left_range.fits_unsigned(16) && right_range.fits_unsigned(16) {
                Some(false)
            } else {
                (left_range.fits_signed(16) && right_range.fits_signed(16)).then_some(true)
            };
        if let Some(factor) = self.number(right) {
            let terms = terms(factor.unsigned_abs());
            let most_terms =
                if by_words.is_some() { 1 } else { 3 } + usize::from(self.heat().is_hot());
            if terms.len() <= most_terms {
                return self.sum_of_shifts(size, left, &terms, factor < 0);
            }
        }
        if let Some(signed) = by_words {
            let size = size.min(Size::Word);
            let (left, right) = (self.low(left, size), self.low(right, size));
            let result = self.copy_of(size, left);
            self.emit(Op::Multiply { signed }, Size::Long, right, result);
            return result;
        }
        let (left, right) = if left_range.fits_unsigned(16) {
            (right, left)
        } else {
            (left, right)
        };
        let helper = if self.ranges[right].fits_unsigned(16) {
            Helper::MultiplyByWord
        } else {
            Helper::Multiply
        };
        self.call_helper(helper, left, right)[0]
    }

    fn sum_of_shifts(
        &mut self,
        size: Size,
        value: Value,
        terms: &[Term],
        is_negative: bool,
    ) -> Reg {
        let Some((&(mut bit, _), rest)) = terms.split_first() else {
            return self.copy_of(size, 0);
        };
        let value = self.operand(value);
        let result = self.copy_of(size, value);
        for &(next, is_added) in rest {
            self.shift_in_place(Shift::Left, size, bit - next, result);
            self.emit(
                if is_added { Op::Add } else { Op::Sub },
                size,
                value,
                result,
            );
            bit = next;
        }
        self.shift_in_place(Shift::Left, size, bit, result);
        if is_negative {
            self.emit(Op::Neg, size, Operand::None, result);
        }
        result
    }

    pub(super) fn divide(
        &mut self,
        op: BinaryOp,
        size: Size,
        dividend: Value,
        divisor: Value,
    ) -> Reg {
        let is_remainder = matches!(op, BinaryOp::RemU | BinaryOp::RemS);
        let (top, bottom) = (self.ranges[dividend], self.ranges[divisor]);
        let signed =
            matches!(op, BinaryOp::DivS | BinaryOp::RemS) && (top.low < 0 || bottom.low < 0);
        if let Some(number) = self
            .number(divisor)
            .filter(|&number| number > 0 && number.count_ones() == 1)
            && (!signed || !is_remainder || size == Size::Long || self.heat().is_hot())
        {
            return self.divide_by_power_of_two(size, dividend, number, signed, is_remainder);
        }

        // `DIVS` and `DIVU` give nothing if the quotient does not fit a word.
        let least = bottom.low.max(1);
        let fits = match signed {
            _ if size < Size::Long => true,
            true => bottom.fits_signed(16) && top.is_within(-0x7FFF * least, 0x7FFF * least),
            false => bottom.fits_unsigned(16) && top.is_within(0, 0xFFFF * least),
        };
        let divisor_key = self.operand(divisor);
        let quotient = Computation::Quotient {
            dividend,
            divisor: divisor_key,
            signed,
        };
        if !fits {
            let remainder = Computation::Remainder {
                dividend,
                divisor: divisor_key,
                signed,
            };
            return self
                .recall(if is_remainder { remainder } else { quotient })
                .unwrap_or_else(|| {
                    let helper = match (signed, bottom.fits_unsigned(16)) {
                        (false, false) => Helper::Divide,
                        (false, true) => Helper::DivideByWord,
                        (true, false) => Helper::DivideSigned,
                        (true, true) => Helper::DivideSignedByWord,
                    };
                    let results = self.call_helper(helper, dividend, divisor);
                    self.computed
                        .extend([(quotient, results[0]), (remainder, results[1])]);
                    results[usize::from(is_remainder)]
                });
        }

        let key = Computation::Division {
            dividend,
            divisor: divisor_key,
            signed,
        };
        let both = self.recall(key).unwrap_or_else(|| {
            let bottom = if size == Size::Long {
                self.low(divisor, Size::Word)
            } else {
                self.extended(divisor, signed, Size::Word)
            };
            let top = self.extended(dividend, signed, Size::Long);
            let both = self.copy_of(Size::Long, top);
            self.emit(Op::Divide { signed }, Size::Long, bottom, both);
            self.computed.push((key, both));
            both
        });
        if is_remainder {
            let result = self.copy_of(Size::Long, both);
            match (size, signed) {
                (Size::Long, true) => self.shift_in_place(Shift::RightSigned, size, 16, result),
                (Size::Long, false) => self.shift_in_place(Shift::Right, size, 16, result),
                _ => self.emit(Op::Swap, Size::Long, Operand::None, result),
            }
            result
        } else if size == Size::Long {
            self.compute(
                Op::Extend {
                    signed,
                    from: Size::Word,
                },
                size,
                both,
            )
        } else {
            both
        }
    }

    fn divide_by_power_of_two(
        &mut self,
        size: Size,
        dividend: Value,
        divisor: i32,
        signed: bool,
        is_remainder: bool,
    ) -> Reg {
        let dividend = self.operand(dividend);
        let result = self.copy_of(size, dividend);
        if signed {
            // Rounds towards zero.
            let (negative, after) = (self.new_block(self.heat()), self.new_block(self.heat()));
            self.emit(Op::Compare, size, 0, result);
            self.end_block(Exit::Branch {
                condition: Condition::Minus,
                then: negative,
                otherwise: after,
            });
            self.current = negative;
            self.emit(Op::Add, size, divisor - 1, result);
            self.end_block(Exit::Jump(after));
            self.current = after;
        }
        match (is_remainder, signed) {
            (false, true) => self.shift_in_place(Shift::RightSigned, size, divisor.ilog2(), result),
            (false, false) => self.shift_in_place(Shift::Right, size, divisor.ilog2(), result),
            (true, false) => self.emit(Op::And, size, divisor - 1, result),
            (true, true) => {
                self.emit(Op::And, size, -divisor, result);
                let remainder = self.copy_of(size, dividend);
                self.emit(Op::Sub, size, result, remainder);
                return remainder;
            }
        }
        result
    }

    fn call_helper(&mut self, helper: Helper, left: Value, right: Value) -> Vec<Reg> {
        let convention = helper.convention();
        let operands = [self.operand(left), self.low(right, convention.params[1].1)];
        for (&(place, size), operand) in convention.params.iter().zip(operands) {
            if let Place::Register(reg) = place {
                self.emit(Op::Move, size, operand, reg);
            }
        }
        self.push(Inst::call(RoutineId::Helper(helper), convention.call()));
        self.take_results(&convention)
    }
}
