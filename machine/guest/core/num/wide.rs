//! The impls of the 64- and 128-bit integers. The compiler reads them once one of those is named.

use super::longs::Longs;
use super::{Bits, IntErrorKind, Integer, ParseIntError, Signed, TryFromIntError, checked};
use crate::cmp::Ordering::{self, Equal, Greater, Less};
use crate::convert::{narrow, narrows, widens};
use crate::intrinsics::{self, check, transmute, unchecked_div, unchecked_rem};
use crate::str::FromStr;

mark!(Bits; u64, u128, i64, i128);
mark!(Integer; u64, u128, i64, i128);
mark!(Signed; i64, i128);

crate::clone::copied!(u64, u128, i64, i128);
crate::cmp::ordered!(u64, u128, i64, i128);
crate::default::zero_by_default!(u64, u128, i64, i128);

crate::bool::truth_of!(u64, u128, i64, i128);

super::common::integer!(u64, u64, 64, 8);
super::common::integer!(u128, u128, 128, 16);
super::common::integer!(i64, u64, 64, 8);
super::common::integer!(i128, u128, 128, 16);
super::unsigned::unsigned!(u64, i64, 0xffff_ffff_ffff_ffff);
super::unsigned::unsigned!(u128, i128, 0xffff_ffff_ffff_ffff_ffff_ffff_ffff_ffff);
super::signed::signed!(i64, u64, 0x7fff_ffff_ffff_ffff);
super::signed::signed!(i128, u128, 0x7fff_ffff_ffff_ffff_ffff_ffff_ffff_ffff);

widens!(bool; u64, u128, i64, i128);
widens!(char; u64, u128);
widens!(u8; u64, u128, i64, i128);
widens!(u16; u64, u128, i64, i128);
widens!(u32; u64, u128, i64, i128);
widens!(u64; u128, i128);
widens!(i8; i64, i128);
widens!(i16; i64, i128);
widens!(i32; i64, i128);
widens!(i64; i128);

narrows!(usize; u64, u128, i64, i128);
narrows!(isize; u64, u128, i64, i128);
narrows!(i8; u64, u128);
narrows!(i16; u64, u128);
narrows!(i32; u64, u128);
narrows!(u64; u8, u16, u32, usize, i8, i16, i32, i64, isize);
narrows!(u128; u8, u16, u32, u64, usize, i8, i16, i32, i64, i128, isize);
narrows!(i64; u8, u16, u32, u64, u128, usize, i8, i16, i32, isize);
narrows!(i128; u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, isize);

/// The low and the high half of `a * b + c + d`, for `u64` and `u128`.
pub(super) fn long_product<T>(terms: [T; 4]) -> (T, T) {
    if size_of::<T>() == 8 {
        let (low, high) = <u64 as Longs>::long_product(terms.map(intrinsics::cast));
        return (intrinsics::cast(low), intrinsics::cast(high));
    }
    let (low, high) = <u128 as Longs>::long_product(terms.map(intrinsics::cast));
    (intrinsics::cast(low), intrinsics::cast(high))
}
