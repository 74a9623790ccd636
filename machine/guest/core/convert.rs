use crate::intrinsics::cast;
use crate::num::TryFromIntError;

pub trait From<T>: Sized {
    fn from(value: T) -> Self;
}

pub trait Into<T>: Sized {
    fn into(self) -> T;
}

pub trait TryFrom<T>: Sized {
    type Error;
    fn try_from(value: T) -> Result<Self, Self::Error>;
}

pub trait TryInto<T>: Sized {
    type Error;
    fn try_into(self) -> Result<T, Self::Error>;
}

pub trait AsRef<T: ?Sized> {
    fn as_ref(&self) -> &T;
}

pub trait AsMut<T: ?Sized> {
    fn as_mut(&mut self) -> &mut T;
}

pub enum Infallible {}

impl Clone for Infallible {
    fn clone(&self) -> Self {
        *self
    }
}

impl Copy for Infallible {}

impl PartialEq for Infallible {
    fn eq(&self, _other: &Self) -> bool {
        true
    }
}

impl Eq for Infallible {}

pub const fn identity<T>(value: T) -> T {
    value
}

impl<T> From<T> for T {
    fn from(value: T) -> T {
        value
    }
}

impl<T, U: From<T>> Into<U> for T {
    fn into(self) -> U {
        U::from(self)
    }
}

impl<T, U: Into<T>> TryFrom<U> for T {
    type Error = Infallible;

    fn try_from(value: U) -> Result<T, Infallible> {
        Ok(U::into(value))
    }
}

impl<T, U: TryFrom<T>> TryInto<U> for T {
    type Error = <U as TryFrom<T>>::Error;

    fn try_into(self) -> Result<U, Self::Error> {
        U::try_from(self)
    }
}

impl<T: ?Sized + AsRef<U>, U: ?Sized> AsRef<U> for &T {
    fn as_ref(&self) -> &U {
        T::as_ref(*self)
    }
}

impl<T: ?Sized + AsRef<U>, U: ?Sized> AsRef<U> for &mut T {
    fn as_ref(&self) -> &U {
        T::as_ref(&**self)
    }
}

impl<T: ?Sized + AsMut<U>, U: ?Sized> AsMut<U> for &mut T {
    fn as_mut(&mut self) -> &mut U {
        T::as_mut(&mut **self)
    }
}

macro_rules! widens {
    ($from:ty; $($to:ty),*) => {$(
        impl From<$from> for $to {
            fn from(value: $from) -> Self { value as $to }
        }
    )*};
}

widens!(bool; u8, u16, u32, usize, i8, i16, i32, isize);
widens!(u8; u16, u32, usize, i16, i32, isize, char);
widens!(u16; u32, usize, i32);
widens!(i8; i16, i32, isize);
widens!(i16; i32, isize);
widens!(char; u32);

/// The value fits if it survives the round trip with its sign.
pub(crate) fn narrow<T: Copy + Default + PartialOrd, U: Copy + Default + PartialOrd>(
    value: T,
) -> Result<U, TryFromIntError> {
    let result: U = cast(value);
    if cast::<U, T>(result) == value && (value < T::default()) == (result < U::default()) {
        Ok(result)
    } else {
        Err(TryFromIntError(()))
    }
}

macro_rules! narrows {
    ($from:ty; $($to:ty),*) => {$(
        impl TryFrom<$from> for $to {
            type Error = TryFromIntError;
            fn try_from(value: $from) -> Result<Self, TryFromIntError> { narrow(value) }
        }
    )*};
}

pub(crate) use {narrows, widens};

narrows!(u8; i8);
narrows!(u16; u8, i8, i16, isize);
narrows!(u32; u8, u16, usize, i8, i16, i32, isize);
narrows!(usize; u8, u16, u32, i8, i16, i32, isize);
narrows!(i8; u8, u16, u32, usize);
narrows!(i16; u8, u16, u32, usize, i8);
narrows!(i32; u8, u16, u32, usize, i8, i16, isize);
narrows!(isize; u8, u16, u32, usize, i8, i16, i32);
