//! How the types of `core` are shown, where that is not as `Debug` would be derived.

use super::style::{LOWER_HEX, UPPER_HEX};
use super::{
    Arguments, Binary, Debug, Display, Error, Formatter, LowerHex, Octal, Pointer, Result, UpperHex,
    Write,
};
use crate::cell::{Cell, Ref, RefCell, RefMut, UnsafeCell};
use crate::char::escape::{Escape, Escaped};
use crate::intrinsics::{cast, unchecked_div, unchecked_rem};
use crate::marker::PhantomData;
use crate::mem::MaybeUninit;
use crate::num::{IntErrorKind, Integer, NonZero, ParseIntError, Wrapping};
use crate::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

macro_rules! shown {
    ($($by:ident [$($params:tt)*] $type:ty, |$value:pat_param, $f:ident| $body:expr;)*) => {$(
        impl<$($params)*> $by for $type {
            fn fmt(&self, $f: &mut Formatter<'_>) -> Result {
                let $value = self;
                $body
            }
        }
    )*};
}

/// `ten` is the digit after 9, and `N` at least the number of digits.
fn digits<T: Integer, const N: usize>(
    mut value: T,
    (base, ten, prefix): (u8, u8, &str),
    is_nonnegative: bool,
    f: &mut Formatter<'_>,
) -> Result {
    let mut text: [u8; N] = crate::intrinsics::uninitialised();
    let mut start = N;
    loop {
        let digit: u8 = cast(unchecked_rem(value, cast(base)));
        value = unchecked_div(value, cast(base));
        start -= 1;
        *crate::intrinsics::item(&text, start) = digit + if digit < 10 { b'0' } else { ten - 10 };
        if value == T::default() {
            break;
        }
    }
    let text = unsafe { crate::str::from_utf8_unchecked(text.get_unchecked(start..)) };
    f.pad_integral(is_nonnegative, prefix, text)
}

macro_rules! integers {
    ($wide:ident $bits:literal: $($int:ident $unsigned:ident),*) => {$(
        shown! {
            Display [] $int, |&n, f| {
                let size = if n < 0 { 0 - n } else { n };
                digits::<$wide, $bits>(size as $unsigned as $wide, (10, b'a', ""), n >= 0, f)
            };
            LowerHex [] $int, |&n, f| digits::<$wide, $bits>(n as $unsigned as $wide, (16, b'a', "0x"), true, f);
            UpperHex [] $int, |&n, f| digits::<$wide, $bits>(n as $unsigned as $wide, (16, b'A', "0x"), true, f);
            Octal [] $int, |&n, f| digits::<$wide, $bits>(n as $unsigned as $wide, (8, b'a', "0o"), true, f);
            Binary [] $int, |&n, f| digits::<$wide, $bits>(n as $unsigned as $wide, (2, b'a', "0b"), true, f);
            Debug [] $int, |n, f| match () {
                () if f.has(LOWER_HEX) => LowerHex::fmt(n, f),
                () if f.has(UPPER_HEX) => UpperHex::fmt(n, f),
                () => Display::fmt(n, f),
            };
        }
    )*};
}

integers!(u32 32: u8 u8, u16 u16, u32 u32, usize usize, i8 u8, i16 u16, i32 u32, isize usize);
integers!(u64 64: u64 u64, i64 u64);
integers!(u128 128: u128 u128, i128 u128);

macro_rules! forwarded {
    ($($by:ident)*) => {$(
        shown! {
            $by [T: $by + ?Sized] &T, |value, f| T::fmt(value, f);
            $by [T: $by + ?Sized] &mut T, |value, f| T::fmt(value, f);
            $by [T: $by + Integer] NonZero<T>, |value, f| <T as $by>::fmt(&value.get(), f);
        }
    )*};
}

forwarded!(Debug Display LowerHex UpperHex Octal Binary);

fn write_all(mut letters: impl Iterator<Item: Into<char>>, f: &mut Formatter<'_>) -> Result {
    letters.try_for_each(|letter| f.write_char(letter.into()))
}

/// Only the kind of quote that stands around the letter is escaped.
fn escape(letter: char, quote: char, f: &mut Formatter<'_>) -> Result {
    let named = match letter {
        '\0' => '0',
        '\t' => 't',
        '\n' => 'n',
        '\r' => 'r',
        _ if letter == '\\' || letter == quote => letter,
        _ if letter.is_control() => return write!(f, "\\u{{{:x}}}", letter as u32),
        _ => return f.write_char(letter),
    };
    f.write_char('\\')?;
    f.write_char(named)
}

fn between(start: Option<&dyn Debug>, dots: &str, end: Option<&dyn Debug>, f: &mut Formatter<'_>) -> Result {
    start.map_or(Ok(()), |start| start.fmt(f))?;
    f.write_str(dots)?;
    end.map_or(Ok(()), |end| end.fmt(f))
}

fn address(pointer: *const u8, f: &mut Formatter<'_>) -> Result {
    write!(f, "0x{:x}", pointer as usize)
}

shown! {
    Display [] str, |text, f| f.pad(text);
    Display [] bool, |&truth, f| f.pad(if truth { "true" } else { "false" });
    Display [] char, |letter, f| f.pad(letter.encode_utf8(&mut [0; 4]));
    Display [] Arguments<'_>, |&arguments, f| f.write_fmt(arguments);
    Display [] crate::char::ToUppercase, |letters, f| write_all(letters.clone(), f);
    Display [T: Copy + Into<char>] Escape<T>, |letters, f| write_all(letters.clone(), f);
    Display [I: Clone + Iterator<Item = T>, T: Copy + Into<char>] Escaped<I, T>, |text, f| write_all(text.clone(), f);
    Display [T: Display] Wrapping<T>, |value, f| T::fmt(&value.0, f);
    Display [T: Display + ?Sized] Ref<'_, T>, |value, f| T::fmt(value, f);
    Display [T: Display + ?Sized] RefMut<'_, T>, |value, f| T::fmt(value, f);

    Debug [] str, |text, f| {
        f.write_char('"')?;
        text.chars().try_for_each(|letter| escape(letter, '"', f))?;
        f.write_char('"')
    };
    Debug [] char, |&letter, f| {
        f.write_char('\'')?;
        escape(letter, '\'', f)?;
        f.write_char('\'')
    };
    Debug [] bool, |truth, f| Display::fmt(truth, f);
    Debug [] (), |_, f| f.pad("()");
    Debug [] Arguments<'_>, |&arguments, f| f.write_fmt(arguments);
    Debug [T: Debug] [T], |items, f| f.debug_list().entries(items).finish();
    Debug [T: Debug, const N: usize] [T; N], |items, f| Debug::fmt(items.as_slice(), f);
    Debug [T: Debug] Range<T>, |range, f| between(Some(&range.start), "..", Some(&range.end), f);
    Debug [T: Debug] RangeInclusive<T>, |range, f| between(Some(range.start()), "..=", Some(range.end()), f);
    Debug [T: Debug] RangeFrom<T>, |range, f| between(Some(&range.start), "..", None, f);
    Debug [T: Debug] RangeTo<T>, |range, f| between(None, "..", Some(&range.end), f);
    Debug [T: Debug] RangeToInclusive<T>, |range, f| between(None, "..=", Some(&range.end), f);
    Debug [T: Debug] Wrapping<T>, |value, f| T::fmt(&value.0, f);
    Debug [T: Debug] crate::num::Saturating<T>, |value, f| T::fmt(&value.0, f);
    Debug [] RangeFull, |_, f| f.write_str("..");
    Debug [T: ?Sized] PhantomData<T>, |_, f| write!(f, "PhantomData<{}>", crate::any::type_name::<T>());
    Debug [T] MaybeUninit<T>, |_, f| write!(f, "MaybeUninit<{}>", crate::any::type_name::<T>());
    Debug [T] crate::mem::Discriminant<T>, |value, f| f.debug_tuple("Discriminant").field(&value.0).finish();
    Debug [T: Copy + Debug] Cell<T>, |cell, f| f.debug_struct("Cell").field("value", &cell.get()).finish();
    Debug [T: ?Sized] UnsafeCell<T>, |_, f| f.write_str("UnsafeCell { .. }");
    Debug [T: Debug + ?Sized] RefCell<T>, |cell, f| match cell.try_borrow() {
        Ok(value) => f.debug_struct("RefCell").field("value", &value).finish(),
        Err(_) => f.debug_struct("RefCell").field("value", &format_args!("<borrowed>")).finish(),
    };
    Debug [T: Debug + ?Sized] Ref<'_, T>, |value, f| T::fmt(value, f);
    Debug [T: Debug + ?Sized] RefMut<'_, T>, |value, f| T::fmt(value, f);
    Debug [T: Copy + Debug] crate::sync::atomic::Atomic<T>, |value, f| T::fmt(unsafe { &*value.as_ptr() }, f);
    Debug [] dyn crate::any::Any, |_, f| f.write_str("Any { .. }");
    Debug [T: ?Sized] *const T, |&pointer, f| address(pointer as *const u8, f);
    Debug [T: ?Sized] *mut T, |&pointer, f| address(pointer as *const u8, f);
    Debug [T: ?Sized] crate::ptr::NonNull<T>, |pointer, f| address(pointer.as_ptr() as *const u8, f);

    Pointer [T: ?Sized] *const T, |pointer, f| Debug::fmt(pointer, f);
    Pointer [T: ?Sized] *mut T, |pointer, f| Debug::fmt(pointer, f);
    Pointer [T: ?Sized] &T, |&target, f| address(target as *const T as *const u8, f);
    Pointer [T: ?Sized] &mut T, |target, f| address(&**target as *const T as *const u8, f);
}

// These meet bounds. A game that reaches one computes with a float, and is refused for that.
shown! {
    Display [] f32, |&value, f| Display::fmt(&(value as i32), f);
    Display [] f64, |&value, f| Display::fmt(&(value as i32), f);
    Debug [] f32, |value, f| Display::fmt(value, f);
    Debug [] f64, |value, f| Display::fmt(value, f);
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        shown! {
            Debug [$first: Debug, $($rest: Debug),*] ($first, $($rest),*), |($first, $($rest),*), f| {
                f.debug_tuple("").field($first)$(.field($rest))*.finish()
            };
        }
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L);

macro_rules! errors {
    ($($type:ty, |$error:pat_param| $text:expr;)*) => {$(
        shown! { Display [] $type, |$error, f| f.pad($text); }

        impl crate::error::Error for $type {}
    )*};
}

errors! {
    Error, |_| "an error occurred when formatting an argument";
    crate::array::TryFromSliceError, |_| "could not convert slice to array";
    crate::cell::BorrowError, |_| "RefCell already mutably borrowed";
    crate::cell::BorrowMutError, |_| "RefCell already borrowed";
    crate::char::CharTryFromError, |_| "converted integer out of range for `char`";
    crate::convert::Infallible, |_| "";
    crate::num::TryFromIntError, |_| "out of range integral type conversion attempted";
    crate::str::ParseBoolError, |_| "provided string was not `true` or `false`";
    crate::str::Utf8Error, |_| "invalid utf-8 sequence";
    ParseIntError, |error| match error.kind() {
        IntErrorKind::Empty => "cannot parse integer from empty string",
        IntErrorKind::InvalidDigit => "invalid digit found in string",
        IntErrorKind::PosOverflow => "number too large to fit in target type",
        IntErrorKind::NegOverflow => "number too small to fit in target type",
        IntErrorKind::Zero => "number would be zero for non-zero type",
    };
}
