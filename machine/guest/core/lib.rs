//! The `core` library of programs that this compiler builds, written in the subset itself.
//!
//! Paths and behaviour are those of Rust's `core` in a release build. The code favours few bytes on
//! the 68000 over speed on long inputs. Moves are not checked, so `*place` takes a value out of
//! anything, and a function marked `#[without_drops]` treats values as mere bits. A `#[lazy]` module
//! is read only when a name leads into it, so its impls must name its own types.

/// Gives macros that the compiler expands a path, so that they can be imported.
macro_rules! built_in_macros {
    ($($name:ident)*) => {$(
        #[intrinsic]
        macro_rules! $name {}
    )*};
}

built_in_macros! {
    assert assert_eq assert_ne cfg cfg_select column compile_error concat debug_assert
    debug_assert_eq debug_assert_ne derive env file format_args in_assets include include_bytes include_str line matches
    module_path option_env panic stringify todo unimplemented unreachable
}

#[macro_export]
macro_rules! r#try {
    ($result:expr $(,)?) => {
        $result?
    };
}

#[macro_export]
macro_rules! write {
    ($out:expr, $($format:tt)*) => {
        $out.write_fmt($crate::format_args!($($format)*))
    };
}

#[macro_export]
macro_rules! writeln {
    ($out:expr $(,)?) => {
        $crate::write!($out, "\n")
    };
    ($out:expr, $($format:tt)*) => {
        $crate::write!($out, "{}\n", $crate::format_args!($($format)*))
    };
}

#[lazy]
pub mod any;
pub mod array;
mod bool;
pub mod borrow;
#[lazy]
pub mod cell;
pub mod char;
pub mod clone;
pub mod cmp;
pub mod convert;
#[lazy]
pub mod debugging;
pub mod default;
#[lazy]
pub mod error;
#[lazy]
pub mod fmt;
#[lazy]
pub mod hash;
pub mod hint;
pub mod intrinsics;
pub mod iter;
pub mod marker;
pub mod mem;
pub mod num;
pub mod ops;
pub mod option;
#[lazy]
pub mod pin;
pub mod ptr;
#[lazy]
pub mod result;
pub mod slice;
pub mod str;
#[lazy]
pub mod time;
mod tuple;

pub mod panic {
    pub trait UnwindSafe {}

    pub trait RefUnwindSafe {}
}

pub mod primitive {
    pub use {
        bool, char, f32, f64, i8, i16, i32, i64, i128, isize, str, u8, u16, u32, u64, u128, usize,
    };
}

/// The old paths of the integers' limits.
macro_rules! limit_modules {
    ($($name:ident)*) => {$(
        pub mod $name {
            pub const MIN: $name = $name::MIN;
            pub const MAX: $name = $name::MAX;
        }
    )*};
}

limit_modules!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

#[lazy]
pub mod f32;
#[lazy]
pub mod f64;

pub mod sync {
    #[lazy]
    pub mod atomic;
}

pub mod prelude {
    pub mod v1 {
        pub use super::*;
    }
    pub use v1 as rust_2015;
    pub use v1 as rust_2018;
    pub use v1 as rust_2021;
    pub use v1 as rust_2024;

    pub use crate::derive;
    pub use crate::clone::Clone;
    pub use crate::cmp::{Eq, Ord, PartialEq, PartialOrd};
    pub use crate::convert::{AsMut, AsRef, From, Into, TryFrom, TryInto};
    pub use crate::default::Default;
    pub use crate::iter::{
        DoubleEndedIterator, ExactSizeIterator, Extend, FromIterator, IntoIterator, Iterator,
    };
    pub use crate::marker::{Copy, Send, Sized, Sync, Unpin};
    pub use crate::mem::{align_of, align_of_val, drop, size_of, size_of_val};
    pub use crate::ops::{Drop, Fn, FnMut, FnOnce};
    pub use crate::option::Option::{self, None, Some};
    pub use crate::result::Result::{self, Err, Ok};
}
