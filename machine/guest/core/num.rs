//! Integers. The operators wrap, so most `wrapping_` methods are the operator itself.

mod common;
#[lazy]
pub(crate) mod float;
#[lazy]
mod longs;
#[lazy]
mod nonzero;
mod signed;
mod unsigned;
#[lazy]
mod wrappers;

pub use nonzero::{
    NonZero, NonZeroI8, NonZeroI16, NonZeroI32, NonZeroI64, NonZeroI128, NonZeroIsize, NonZeroU8,
    NonZeroU16, NonZeroU32, NonZeroU64, NonZeroU128, NonZeroUsize,
};
pub use wrappers::{Saturating, Wrapping};

/// The integers and `bool`.
pub trait Bits {}

#[cfg(not(debug_assertions))]
pub trait Integer: Copy + Default + Ord {}

#[cfg(debug_assertions)]
pub trait Integer: Copy + Default + Ord + crate::debugging::checks::Checked {}

pub trait Signed {}

macro_rules! mark {
    ($marker:ident; $($name:ty),*) => {$(
        impl $marker for $name {}
    )*};
}

mark!(Bits; u8, u16, u32, usize, i8, i16, i32, isize, bool);
mark!(Integer; u8, u16, u32, usize, i8, i16, i32, isize);
mark!(Signed; i8, i16, i32, isize);

#[lazy]
mod wide;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TryFromIntError(pub(crate) ());

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IntErrorKind {
    Empty,
    InvalidDigit,
    PosOverflow,
    NegOverflow,
    Zero,
}

#[derive(Clone, PartialEq, Eq)]
pub struct ParseIntError(IntErrorKind);

impl ParseIntError {
    pub const fn kind(&self) -> &IntErrorKind {
        &self.0
    }
}

#[inline(always)]
const fn checked<T>((value, overflowed): (T, bool)) -> Option<T> {
    if overflowed { None } else { Some(value) }
}

/// Reverses up to four bytes without a loop, so that they can stay in registers.
#[inline(always)]
const fn mirror<const N: usize>(bytes: &mut [u8; N]) {
    if N > 4 {
        return bytes.reverse();
    }
    if N > 1 {
        bytes.swap(0, N - 1);
    }
    if N > 2 {
        bytes.swap(1, 2);
    }
}

/// The low and the high half of `a * b + c + d`, by long multiplication in words.
const fn long_product([a, b, c, d]: [u32; 4]) -> (u32, u32) {
    let (a, a_high, b, b_high) = (a as u16, (a >> 16) as u16, b as u16, (b >> 16) as u16);
    let (first, carry) = a.carrying_mul_add(b, c as u16, d as u16);
    let (middle, top) = a_high.carrying_mul_add(b, carry, (c >> 16) as u16);
    let (second, carry) = a.carrying_mul_add(b_high, middle, (d >> 16) as u16);
    let high = a_high as u32 * b_high as u32 + top as u32 + carry as u32;
    ((second as u32) << 16 | first as u32, high)
}
