//! The range of each value that its own operands show, to find those that fit a word.
//!
//! Reasoning about branches and loops is the optimiser's: a block parameter here may be anything.

use x4k_ir::{BinaryOp, Block, Function, Op, Table, Type, UnaryOp, Value};

/// Of the value read as signed. Both ends are included.
#[derive(Clone, Copy, Debug)]
pub struct Range {
    pub low: i64,
    pub high: i64,
}

impl Range {
    const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    const fn of(ty: Type) -> Self {
        Self::new(-(1 << (ty.bits() - 1)), (1 << (ty.bits() - 1)) - 1)
    }

    pub const fn is_within(self, low: i64, high: i64) -> bool {
        low <= self.low && self.high <= high
    }

    pub const fn fits_unsigned(self, bits: u32) -> bool {
        self.is_within(0, (1 << bits) - 1)
    }

    pub const fn fits_signed(self, bits: u32) -> bool {
        self.is_within(-(1 << (bits - 1)), (1 << (bits - 1)) - 1)
    }

    /// The same bits read as unsigned.
    const fn unsigned(self, ty: Type) -> Self {
        if self.low >= 0 {
            self
        } else {
            Self::new(0, ty.mask() as i64)
        }
    }
}

pub fn analyse(function: &Function, order: &[Block]) -> Table<Value, Range> {
    let mut ranges: Table<Value, Range> = function
        .values
        .values()
        .map(|value| Range::of(value.ty))
        .collect();
    for &inst in order
        .iter()
        .flat_map(|&block| &function.blocks[block].insts)
    {
        let inst = &function.insts[inst];
        let &[result] = &inst.results[..] else {
            continue;
        };
        let ty = function.ty(result);
        let range = match inst.op {
            Op::Const(bits) => Some(Range::new(ty.signed(bits).into(), ty.signed(bits).into())),
            Op::Compare(..) => Some(Range::new(0, 1)),
            Op::Unary(UnaryOp::ZeroExtend, narrow) => {
                Some(ranges[narrow].unsigned(function.ty(narrow)))
            }
            Op::Unary(UnaryOp::SignExtend | UnaryOp::Truncate, operand) => Some(ranges[operand]),
            Op::Unary(UnaryOp::Neg, operand) => {
                Some(Range::new(-ranges[operand].high, -ranges[operand].low))
            }
            Op::Binary(op, left, right) => binary(op, ty, ranges[left], ranges[right]),
            _ => None,
        };
        if let Some(range) = range.filter(|range| range.fits_signed(ty.bits())) {
            ranges[result] = range;
        }
    }
    ranges
}

/// The result's range as if nothing wrapped; the caller discards it if it does not fit the type.
fn binary(op: BinaryOp, ty: Type, left: Range, right: Range) -> Option<Range> {
    let count = (right.low == right.high && right.is_within(0, 31)).then_some(right.low);
    let (unsigned_left, unsigned_right) = (left.unsigned(ty), right.unsigned(ty));
    Some(match op {
        BinaryOp::Add => Range::new(left.low + right.low, left.high + right.high),
        BinaryOp::Sub => Range::new(left.low - right.high, left.high - right.low),
        BinaryOp::Mul => {
            let corners = [
                left.low * right.low,
                left.low * right.high,
                left.high * right.low,
                left.high * right.high,
            ];
            Range::new(corners.into_iter().min()?, corners.into_iter().max()?)
        }
        BinaryOp::And => Range::new(0, unsigned_left.high.min(unsigned_right.high)),
        BinaryOp::Or | BinaryOp::Xor => {
            let highest = unsigned_left.high.max(unsigned_right.high) as u64;
            Range::new(0, (highest + 1).next_power_of_two() as i64 - 1)
        }
        BinaryOp::Shl => Range::new(left.low << count?, left.high << count?),
        BinaryOp::ShrU => Range::new(0, unsigned_left.high >> count.unwrap_or(0)),
        BinaryOp::ShrS => Range::new(left.low >> count?, left.high >> count?),
        BinaryOp::DivU => Range::new(0, unsigned_left.high / unsigned_right.low.max(1)),
        BinaryOp::RemU => Range::new(0, unsigned_left.high.min((unsigned_right.high - 1).max(0))),
        BinaryOp::DivS if right.low > 0 => {
            Range::new(left.low.min(0) / right.low, left.high.max(0) / right.low)
        }
        BinaryOp::RemS if right.low > 0 => Range::new(
            left.low.clamp(1 - right.high, 0),
            left.high.clamp(0, right.high - 1),
        ),
        _ => return None,
    })
}
