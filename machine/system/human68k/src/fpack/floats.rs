//! Floating-point arithmetic and functions. They come from `libm`, so every host gives the same bits.

use std::cmp::Ordering;
use std::f64::consts::PI;

use x4k_console::cpu::Status;

use super::Precision::{self, Double, Single};
use super::{BY_ZERO, FINE, OVERFLOW, give_flags, give_float, give_longs, pop_float, pop_long};
use crate::calls::{Calls, Outcome};
use crate::machine::Machine;

/// Clocks for a double. A single takes half.
const SIMPLE: u64 = 150;
const ADD: u64 = 500;
const MULTIPLY: u64 = 1400;
const DIVIDE: u64 = 3500;
const SERIES: u64 = 20_000;

pub const CALLS: Calls = &[
    ("1A __LTOD E6 __CLTOD", |m| from_long(m, Double)),
    ("1C __LTOF E8 __CLTOF", |m| from_long(m, Single)),
    ("1B __DTOL 1D __FTOL E7 __CDTOL E9 __CFTOL", |m| {
        let value = libm::trunc(pop_float(m));
        let fits = f64::from(value as i32) == value;
        m.spend(1, SIMPLE);
        give_longs(
            m,
            &[value as i32 as u32],
            if fits { FINE } else { Status::CARRY },
        )
    }),
    ("1E __FTOD EA __CFTOD", |m| convert(m, Double)),
    ("1F __DTOF EB __CDTOF", |m| convert(m, Single)),
    ("28 __DTST 58 __FTST F8 __CDTST F9 __CFTST", |m| {
        let flags = comparison(pop_float(m), 0.0);
        give_flags(m, flags - Status::CARRY)
    }),
    ("29 __DCMP 59 __FCMP EC __CDCMP F2 __CFCMP", |m| {
        let flags = comparison(pop_float(m), pop_float(m));
        give_flags(m, flags)
    }),
    ("2B __DADD 5B __FADD ED __CDADD F3 __CFADD", |m| {
        binary(m, ADD, |a, b| a + b)
    }),
    ("2C __DSUB 5C __FSUB EE __CDSUB F4 __CFSUB", |m| {
        binary(m, ADD, |a, b| a - b)
    }),
    ("2D __DMUL 5D __FMUL EF __CDMUL F5 __CFMUL", |m| {
        product(m, MULTIPLY, |a, b| a * b)
    }),
    ("2E __DDIV 5E __FDIV F0 __CDDIV F6 __CFDIV", |m| {
        product(m, DIVIDE, |a, b| a / b)
    }),
    ("2F __DMOD 5F __FMOD F1 __CDMOD F7 __CFMOD", |m| {
        binary(m, DIVIDE, libm::fmod)
    }),
    ("3F __POWER 6F __FPOWER", |m| {
        product(m, 2 * SERIES, libm::pow)
    }),
    ("2A __DNEG 5A __FNEG", |m| unary(m, SIMPLE, |x| 0.0 - x)),
    ("30 __DABS 60 __FABS", |m| unary(m, SIMPLE, f64::abs)),
    ("31 __DCEIL 61 __FCEIL", |m| unary(m, ADD, libm::ceil)),
    ("32 __DFIX 62 __FFIX", |m| unary(m, ADD, libm::trunc)),
    ("33 __DFLOOR 63 __FFLOOR", |m| unary(m, ADD, libm::floor)),
    ("34 __DFRAC 64 __FFRAC", |m| {
        unary(m, ADD, |x| libm::modf(x).0)
    }),
    ("35 __DSGN 65 __FSGN", |m| {
        unary(m, SIMPLE, |x| if x == 0.0 { x } else { x.signum() })
    }),
    ("36 __SIN 66 __FSIN", |m| unary(m, SERIES, libm::sin)),
    ("37 __COS 67 __FCOS", |m| unary(m, SERIES, libm::cos)),
    ("38 __TAN 68 __FTAN", |m| unary(m, SERIES, libm::tan)),
    ("39 __ATAN 69 __FATAN", |m| unary(m, SERIES, libm::atan)),
    ("3A __LOG 6A __FLOG", |m| unary(m, SERIES, libm::log)),
    ("3B __EXP 6B __FEXP", |m| unary(m, SERIES, libm::exp)),
    ("3C __SQR 6C __FSQR", |m| unary(m, 2 * DIVIDE, libm::sqrt)),
    ("3D __PI 6D __FPI", |m| {
        give_float(m, Precision::of(m), PI, FINE)
    }),
    ("3E __NPI 6E __FNPI", |m| unary(m, MULTIPLY, |x| x * PI)),
    ("41 __SINH 71 __FSINH", |m| unary(m, SERIES, libm::sinh)),
    ("42 __COSH 72 __FCOSH", |m| unary(m, SERIES, libm::cosh)),
    ("43 __TANH 73 __FTANH", |m| unary(m, SERIES, libm::tanh)),
    ("44 __ATANH 74 __FATANH", |m| unary(m, SERIES, libm::atanh)),
    ("45 __ASIN 75 __FASIN", |m| unary(m, SERIES, libm::asin)),
    ("46 __ACOS 76 __FACOS", |m| unary(m, SERIES, libm::acos)),
    ("47 __LOG10 77 __FLOG10", |m| unary(m, SERIES, libm::log10)),
    ("48 __LOG2 78 __FLOG2", |m| unary(m, SERIES, libm::log2)),
    ("49 __DFREXP 79 __FFREXP", |m| {
        // Its fraction is from 1 to 2, where C's is from a half to 1.
        let (fraction, exponent) = libm::frexp(pop_float(m));
        let register = m.popped as usize / 4;
        m.cpu().d[register] = (exponent - i32::from(fraction != 0.0)) as u32;
        give_float(m, Precision::of(m), 2.0 * fraction, FINE)
    }),
    ("4A __DLDEXP 7A __FLDEXP", |m| {
        let (value, exponent) = (pop_float(m), pop_long(m) as i32);
        give(m, SIMPLE, &[value], libm::ldexp(value, exponent), true)
    }),
    ("4B __DADDONE 7B __FADDONE FA __CDINC FB __CFINC", |m| {
        unary(m, ADD, |x| x + 1.0)
    }),
    ("4C __DSUBONE 7C __FSUBONE FC __CDDEC FD __CFDEC", |m| {
        unary(m, ADD, |x| x - 1.0)
    }),
    ("4D __DDIVTWO 7D __FDIVTWO", |m| {
        unary(m, SIMPLE, |x| x / 2.0)
    }),
    // To and from IEEE 754, which is what we use.
    ("4E __DIEECNV 4F __IEEDCNV 7E __FIEECNV 7F __IEEFCNV", |m| {
        give_flags(m, FINE)
    }),
];

fn from_long(m: &mut Machine, precision: Precision) -> Outcome {
    let value = f64::from(pop_long(m) as i32);
    m.spend(1, SIMPLE);
    give_float(m, precision, value, FINE)
}

fn convert(m: &mut Machine, precision: Precision) -> Outcome {
    let value = pop_float(m);
    let overflows = value.is_finite() && precision.rounded(value).is_infinite();
    m.spend(1, SIMPLE);
    give_float(
        m,
        precision,
        value,
        if overflows { Status::CARRY } else { FINE },
    )
}

fn comparison(a: f64, b: f64) -> Status {
    match a.partial_cmp(&b) {
        Some(Ordering::Less) => Status::NEGATIVE | Status::CARRY,
        Some(Ordering::Equal) => Status::ZERO,
        _ => FINE,
    }
}

/// Rounds a result, and flags what went wrong. `can_vanish` is for operations where a 0 from
/// operands that are not 0 is an underflow.
fn give(m: &mut Machine, clocks: u64, operands: &[f64], exact: f64, can_vanish: bool) -> Outcome {
    let precision = Precision::of(m);
    let (result, has_zero) = (precision.rounded(exact), operands.contains(&0.0));
    let flags = match result {
        _ if !operands.iter().all(|operand| operand.is_finite()) => FINE,
        _ if !result.is_finite() && has_zero => BY_ZERO,
        _ if result.is_infinite() => OVERFLOW,
        _ if result.is_nan() || result == 0.0 && can_vanish && !has_zero => Status::CARRY,
        _ => FINE,
    };
    m.spend(
        1,
        if precision == Single {
            clocks / 2
        } else {
            clocks
        },
    );
    give_float(m, precision, result, flags)
}

fn unary(m: &mut Machine, clocks: u64, function: fn(f64) -> f64) -> Outcome {
    let x = pop_float(m);
    give(m, clocks, &[x], function(x), false)
}

fn binary(m: &mut Machine, clocks: u64, function: fn(f64, f64) -> f64) -> Outcome {
    let (a, b) = (pop_float(m), pop_float(m));
    give(m, clocks, &[a, b], function(a, b), false)
}

fn product(m: &mut Machine, clocks: u64, function: fn(f64, f64) -> f64) -> Outcome {
    let (a, b) = (pop_float(m), pop_float(m));
    give(m, clocks, &[a, b], function(a, b), true)
}
