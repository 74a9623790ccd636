//! Multiplication and division, whose times depend on the data.

use crate::Vector;
use crate::interpreter::Outcome;
use crate::interpreter::operand::{Long, Source, Word};
use crate::interpreter::step::Step;

/// Each one bit of the source costs an addition.
#[inline(always)]
pub fn multiply_unsigned<S: Source>(step: &mut Step) -> Outcome {
    let source = S::read::<Word>(step, step.lower())?;
    let product = source.wrapping_mul(step.register(step.upper()) & 0xFFFF);
    store_product(step, product, source.count_ones());
    Ok(())
}

/// Each change between neighbouring bits of the source costs an addition or a subtraction.
#[inline(always)]
pub fn multiply_signed<S: Source>(step: &mut Step) -> Outcome {
    let source = S::read::<Word>(step, step.lower())? as i16;
    let product = i32::from(source) * i32::from(step.register(step.upper()) as i16);
    store_product(step, product as u32, (source ^ source << 1).count_ones());
    Ok(())
}

#[inline(always)]
fn store_product(step: &mut Step, product: u32, additions: u32) {
    step.core.flags.test::<Long>(product);
    step.set_register::<Long>(step.upper(), product);
    step.idle(34 + 2 * additions);
}

#[inline(always)]
pub fn divide<S: Source, const SIGNED: bool>(step: &mut Step) -> Outcome {
    let divisor = S::read::<Word>(step, step.lower())?;
    let dividend = step.register(step.upper());
    let flags = &mut step.core.flags;
    if divisor == 0 {
        // The manual clears C, and leaves N, Z and V undefined.
        (flags.carry, flags.overflow) = (false, false);
        step.idle(4);
        return Err(step.trap(Vector::DIVIDE_BY_ZERO));
    }
    let division = if SIGNED {
        divide_signed(dividend as i32, divisor as i16)
    } else {
        divide_unsigned(dividend, divisor)
    };
    match division.result {
        Some(result) => {
            flags.test::<Word>(result);
            step.set_register::<Long>(step.upper(), result);
        }
        None => {
            (flags.negative, flags.zero, flags.overflow, flags.carry) = (true, false, true, false)
        }
    }
    step.idle(division.idle_clocks);
    Ok(())
}

struct Division {
    /// The remainder above the quotient, unless the quotient overflows.
    result: Option<u32>,
    idle_clocks: u32,
}

/// Of the quotient's top 15 bits, each one saves two clocks, and two more if it was certain because
/// the partial remainder was shifted out of 16 bits. Only a divisor above $8000 allows that.
fn divide_unsigned(dividend: u32, divisor: u32) -> Division {
    let (quotient, remainder) = (dividend / divisor, dividend % divisor);
    if quotient > 0xFFFF {
        return Division {
            result: None,
            idle_clocks: 6,
        };
    }
    let mut savings = (quotient >> 1).count_ones();
    if divisor > 0x8000 {
        let partial_remainder = |shift: u32| (dividend >> shift) - (quotient >> shift) * divisor;
        savings += (2..=16)
            .map(|shift| partial_remainder(shift) >> 15)
            .sum::<u32>();
    }
    Division {
        result: Some(remainder << 16 | quotient),
        idle_clocks: 132 - 2 * savings,
    }
}

/// The chip divides the magnitudes, so it sees early only a quotient that needs more than 16 bits.
fn divide_signed(dividend: i32, divisor: i16) -> Division {
    let magnitude = dividend.unsigned_abs() / u32::from(divisor.unsigned_abs());
    if magnitude > 0xFFFF {
        return Division {
            result: None,
            idle_clocks: if dividend < 0 { 14 } else { 12 },
        };
    }
    let slowest = match (dividend < 0, divisor < 0) {
        (false, false) => 146,
        (false, true) => 148,
        (true, true) => 150,
        (true, false) => 152,
    };
    let quotient = if (dividend < 0) == (divisor < 0) {
        magnitude as i32
    } else {
        -(magnitude as i32)
    };
    let remainder = dividend.wrapping_sub(quotient.wrapping_mul(divisor.into()));
    Division {
        result: i16::try_from(quotient)
            .ok()
            .map(|quotient| (remainder as u32) << 16 | u32::from(quotient as u16)),
        idle_clocks: slowest - 2 * (magnitude >> 1).count_ones(),
    }
}
