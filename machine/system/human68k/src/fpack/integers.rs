//! Multiplication and division of longs.

use x4k_console::cpu::Status;

use super::{FINE, give_flags, give_longs, pop_long};
use crate::calls::{Calls, Outcome};
use crate::machine::Machine;

const MULTIPLY_CLOCKS: u64 = 190;
const DIVIDE_CLOCKS: u64 = 600;

pub const CALLS: Calls = &[
    ("00 __LMUL E0 __CLMUL", |m| multiply(m, signed)),
    ("04 __UMUL E3 __CUMUL", |m| multiply(m, i64::from)),
    ("01 __LDIV E1 __CLDIV", |m| {
        divide(m, signed, |a, b| vec![a / b])
    }),
    ("05 __UDIV E4 __CUDIV", |m| {
        divide(m, i64::from, |a, b| vec![a / b])
    }),
    ("02 __LMOD E2 __CLMOD", |m| {
        divide(m, signed, |a, b| vec![a % b])
    }),
    ("06 __UMOD E5 __CUMOD", |m| {
        divide(m, i64::from, |a, b| vec![a % b])
    }),
    ("09 __IDIV", |m| {
        divide(m, i64::from, |a, b| vec![a / b, a % b])
    }),
    ("08 __IMUL", |m| {
        let product = u64::from(pop_long(m)) * u64::from(pop_long(m));
        m.spend(2, MULTIPLY_CLOCKS);
        give_longs(m, &[(product >> 32) as u32, product as u32], FINE)
    }),
];

fn signed(long: u32) -> i64 {
    (long as i32).into()
}

fn multiply(m: &mut Machine, extend: fn(u32) -> i64) -> Outcome {
    let product = extend(pop_long(m)).wrapping_mul(extend(pop_long(m)));
    let fits = extend(product as u32) == product;
    m.spend(1, MULTIPLY_CLOCKS);
    give_longs(
        m,
        &[product as u32],
        if fits { FINE } else { Status::CARRY },
    )
}

fn divide(m: &mut Machine, extend: fn(u32) -> i64, results: fn(i64, i64) -> Vec<i64>) -> Outcome {
    let (dividend, divisor) = (extend(pop_long(m)), extend(pop_long(m)));
    if divisor == 0 {
        return give_flags(m, Status::CARRY);
    }
    let results: Vec<u32> = results(dividend, divisor)
        .into_iter()
        .map(|it| it as u32)
        .collect();
    m.spend(1, DIVIDE_CLOCKS);
    give_longs(m, &results, FINE)
}
