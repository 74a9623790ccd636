//! Results and flags, each rule written once for all three sizes.
//!
//! Inputs are zero-extended. Results may carry rubbish above their size.

use super::flags::Flags;
use super::operand::{Byte, Width};

/// An operation on two values. `source` is also a shift's count or a bit's number.
pub trait Operator {
    /// False for comparisons and tests, which only set flags.
    const WRITES: bool = true;

    fn apply<W: Width>(flags: &mut Flags, destination: u32, source: u32) -> u32;
}

macro_rules! operators {
    ($flags:ident, $destination:ident, $source:ident, $width:ident;
     $($(#[$doc:meta])* $name:ident $((writes: $writes:literal))? => $result:expr,)*) => {$(
        $(#[$doc])*
        pub struct $name;

        impl Operator for $name {
            $(const WRITES: bool = $writes;)?

            #[inline(always)]
            fn apply<$width: Width>($flags: &mut Flags, $destination: u32, $source: u32) -> u32 {
                $result
            }
        }
    )*};
}

operators! {
    flags, destination, source, W;
    Add => {
        // At the top of the word, the host's own carry and overflow are the answer.
        let (left, right) = (destination << W::SPARE_BITS, source << W::SPARE_BITS);
        let (sum, carry) = left.overflowing_add(right);
        flags.overflow = (left as i32).overflowing_add(right as i32).1;
        flags.negative = (sum as i32) < 0;
        flags.zero = sum == 0;
        flags.carry = carry;
        flags.extend = carry;
        sum >> W::SPARE_BITS
    },
    Compare (writes: false) => {
        let (left, right) = (destination << W::SPARE_BITS, source << W::SPARE_BITS);
        let (difference, overflow) = (left as i32).overflowing_sub(right as i32);
        flags.overflow = overflow;
        flags.negative = difference < 0;
        flags.zero = difference == 0;
        flags.carry = left < right;
        difference as u32 >> W::SPARE_BITS
    },
    Subtract => {
        let difference = Compare::apply::<W>(flags, destination, source);
        flags.extend = flags.carry;
        difference
    },
    And => tested::<W>(flags, destination & source),
    Or => tested::<W>(flags, destination | source),
    ExclusiveOr => tested::<W>(flags, destination ^ source),

    AddExtended => {
        let sum = u64::from(destination) + u64::from(source) + u64::from(flags.extend);
        flags.overflow = W::is_negative((destination ^ sum as u32) & (source ^ sum as u32));
        chained::<W>(flags, sum as u32, sum >> W::BITS != 0)
    },
    SubtractExtended => {
        let difference = i64::from(destination) - i64::from(source) - i64::from(flags.extend);
        flags.overflow = W::is_negative((destination ^ source) & (destination ^ difference as u32));
        chained::<W>(flags, difference as u32, difference < 0)
    },
    /// Undocumented: V says that the decimal correction set the top bit.
    AddDecimal => {
        let extend = u32::from(flags.extend);
        let binary = destination + source + extend;
        let half_carry = (destination & 15) + (source & 15) + extend > 9;
        let carry = binary > 0x99;
        let sum = binary + decimal_correction(half_carry, carry);
        flags.overflow = Byte::is_negative(!binary & sum);
        chained::<Byte>(flags, sum, carry)
    },
    /// Undocumented: V says that the decimal correction cleared the top bit.
    SubtractDecimal => {
        let extend = u32::from(flags.extend);
        let binary = destination.wrapping_sub(source + extend);
        let half_borrow = destination & 15 < (source & 15) + extend;
        let borrow = destination < source + extend;
        let difference = binary.wrapping_sub(decimal_correction(half_borrow, borrow));
        flags.overflow = Byte::is_negative(binary & !difference);
        chained::<Byte>(flags, difference, (difference as i32) < 0)
    },

    TestBit (writes: false) => destination | tested_bit::<W>(flags, destination, source),
    ChangeBit => destination ^ tested_bit::<W>(flags, destination, source),
    ClearBit => destination & !tested_bit::<W>(flags, destination, source),
    SetBit => destination | tested_bit::<W>(flags, destination, source),

    LogicalLeft => {
        let wide = u64::from(destination) << source;
        shifted::<W>(flags, wide as u32, source, wide >> W::BITS & 1 != 0)
    },
    /// V says that the sign changed at some point: that shifting back would not restore the value.
    ArithmeticLeft => {
        let result = LogicalLeft::apply::<W>(flags, destination, source);
        let restored = i64::from(W::sign_extend(result) as i32) >> source;
        flags.overflow = restored as u32 != W::sign_extend(destination);
        result
    },
    LogicalRight => {
        let with_carry = u64::from(destination) << 1 >> source;
        shifted::<W>(flags, (with_carry >> 1) as u32, source, with_carry & 1 != 0)
    },
    ArithmeticRight => {
        let with_carry = i64::from(W::sign_extend(destination) as i32) << 1 >> source;
        shifted::<W>(flags, (with_carry >> 1) as u32, source, with_carry & 1 != 0)
    },
    RotateLeft => {
        let result = tested::<W>(flags, rotate_left(destination.into(), source, W::BITS) as u32);
        flags.carry = source != 0 && result & 1 != 0;
        result
    },
    RotateRight => {
        let count = W::BITS - source % W::BITS;
        let result = tested::<W>(flags, rotate_left(destination.into(), count, W::BITS) as u32);
        flags.carry = source != 0 && flags.negative;
        result
    },
    RotateExtendedLeft => {
        let ring = u64::from(flags.extend) << W::BITS | u64::from(destination);
        let ring = rotate_left(ring, source, W::BITS + 1);
        let result = tested::<W>(flags, ring as u32);
        flags.carry = ring >> W::BITS & 1 != 0;
        flags.extend = flags.carry;
        result
    },
    RotateExtendedRight => {
        let ring_bits = W::BITS + 1;
        RotateExtendedLeft::apply::<W>(flags, destination, ring_bits - source % ring_bits)
    },
}

#[inline(always)]
fn tested<W: Width>(flags: &mut Flags, result: u32) -> u32 {
    flags.test::<W>(result);
    result
}

/// Z is only ever cleared, so that it speaks for a whole chain of operations.
#[inline(always)]
fn chained<W: Width>(flags: &mut Flags, result: u32, carry: bool) -> u32 {
    flags.negative = W::is_negative(result);
    flags.zero &= result & W::MASK == 0;
    flags.carry = carry;
    flags.extend = carry;
    result
}

#[inline(always)]
fn decimal_correction(low_digit: bool, high_digit: bool) -> u32 {
    u32::from(low_digit) * 0x06 + u32::from(high_digit) * 0x60
}

/// Sets Z by a bit of `value`, and gives that bit's mask.
#[inline(always)]
fn tested_bit<W: Width>(flags: &mut Flags, value: u32, number: u32) -> u32 {
    let mask = 1 << (number % W::BITS);
    flags.zero = value & mask == 0;
    mask
}

#[inline(always)]
fn shifted<W: Width>(flags: &mut Flags, result: u32, count: u32, carry: bool) -> u32 {
    flags.test::<W>(result);
    flags.carry = carry;
    if count != 0 {
        flags.extend = carry;
    }
    result
}

#[inline(always)]
fn rotate_left(ring: u64, count: u32, bits: u32) -> u64 {
    let count = count % bits;
    ring << count | ring >> (bits - count)
}
