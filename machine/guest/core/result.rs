use crate::intrinsics;
use crate::iter::Once;
use crate::ops::Deref;
pub use crate::option::{IntoIter, Iter, IterMut};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Result<T, E> {
    Ok(T),
    Err(E),
}

impl<T, E> Result<T, E> {
    pub const fn is_ok(&self) -> bool {
        matches!(*self, Ok(_))
    }

    pub const fn is_err(&self) -> bool {
        !self.is_ok()
    }

    pub fn is_ok_and(self, test: impl FnOnce(T) -> bool) -> bool {
        self.ok().is_some_and(test)
    }

    pub fn is_err_and(self, test: impl FnOnce(E) -> bool) -> bool {
        self.err().is_some_and(test)
    }

    pub fn ok(self) -> Option<T> {
        match self {
            Ok(value) => Some(value),
            Err(_) => None,
        }
    }

    pub fn err(self) -> Option<E> {
        match self {
            Ok(_) => None,
            Err(error) => Some(error),
        }
    }

    pub const fn as_ref(&self) -> Result<&T, &E> {
        match self {
            Ok(value) => Ok(value),
            Err(error) => Err(error),
        }
    }

    pub const fn as_mut(&mut self) -> Result<&mut T, &mut E> {
        match self {
            Ok(value) => Ok(value),
            Err(error) => Err(error),
        }
    }

    pub fn map<U, F: FnOnce(T) -> U>(self, change: F) -> Result<U, E> {
        match self {
            Ok(value) => Ok(change(value)),
            Err(error) => Err(error),
        }
    }

    pub fn map_or<U, F: FnOnce(T) -> U>(self, default: U, change: F) -> U {
        self.ok().map_or(default, change)
    }

    pub fn map_or_else<U, D: FnOnce(E) -> U, F: FnOnce(T) -> U>(self, default: D, change: F) -> U {
        match self {
            Ok(value) => change(value),
            Err(error) => default(error),
        }
    }

    pub fn map_err<F, O: FnOnce(E) -> F>(self, change: O) -> Result<T, F> {
        match self {
            Ok(value) => Ok(value),
            Err(error) => Err(change(error)),
        }
    }

    pub fn inspect<F: FnOnce(&T)>(self, look: F) -> Self {
        if let Ok(value) = &self {
            look(value);
        }
        self
    }

    pub fn inspect_err<F: FnOnce(&E)>(self, look: F) -> Self {
        if let Err(error) = &self {
            look(error);
        }
        self
    }

    pub fn as_deref(&self) -> Result<&<T as Deref>::Target, &E>
    where
        T: Deref,
    {
        self.as_ref().map(T::deref)
    }

    pub fn iter(&self) -> Once<&T> {
        Once(self.as_ref().ok())
    }

    pub fn iter_mut(&mut self) -> Once<&mut T> {
        Once(self.as_mut().ok())
    }

    #[inline(always)]
    #[shows_message]
    pub fn expect(self, message: &str) -> T {
        match self {
            Ok(value) => value,
            #[cfg(debug_assertions)]
            Err(error) => crate::debugging::unwrap_failed(message, &error),
            #[cfg(not(debug_assertions))]
            Err(_) => intrinsics::panic(message),
        }
    }

    #[inline(always)]
    pub fn unwrap(self) -> T {
        match self {
            Ok(value) => value,
            #[cfg(debug_assertions)]
            Err(error) => crate::debugging::unwrap_failed("called `Result::unwrap()` on an `Err` value", &error),
            #[cfg(not(debug_assertions))]
            Err(_) => panic!("called `Result::unwrap()` on an `Err` value"),
        }
    }

    #[inline(always)]
    #[shows_message]
    pub fn expect_err(self, message: &str) -> E {
        match self {
            Ok(_) => intrinsics::panic(message),
            Err(error) => error,
        }
    }

    #[inline(always)]
    pub fn unwrap_err(self) -> E {
        match self {
            Ok(_) => panic!("called `Result::unwrap_err()` on an `Ok` value"),
            Err(error) => error,
        }
    }

    pub unsafe fn unwrap_unchecked(self) -> T {
        unsafe { self.ok().unwrap_unchecked() }
    }

    pub unsafe fn unwrap_err_unchecked(self) -> E {
        unsafe { self.err().unwrap_unchecked() }
    }

    pub fn unwrap_or(self, default: T) -> T {
        match self {
            Ok(value) => value,
            Err(_) => default,
        }
    }

    pub fn unwrap_or_else<F: FnOnce(E) -> T>(self, default: F) -> T {
        match self {
            Ok(value) => value,
            Err(error) => default(error),
        }
    }

    pub fn unwrap_or_default(self) -> T
    where
        T: Default,
    {
        self.ok().unwrap_or_default()
    }

    pub fn and<U>(self, other: Result<U, E>) -> Result<U, E> {
        self.and_then(move |_| other)
    }

    pub fn and_then<U, F: FnOnce(T) -> Result<U, E>>(self, next: F) -> Result<U, E> {
        match self {
            Ok(value) => next(value),
            Err(error) => Err(error),
        }
    }

    pub fn or<F>(self, other: Result<T, F>) -> Result<T, F> {
        self.or_else(move |_| other)
    }

    pub fn or_else<F, O: FnOnce(E) -> Result<T, F>>(self, other: O) -> Result<T, F> {
        match self {
            Ok(value) => Ok(value),
            Err(error) => other(error),
        }
    }
}

macro_rules! copy_ok_referent {
    ($reference:ty) => {
        impl<T, E> Result<$reference, E> {
            pub fn copied(self) -> Result<T, E> {
                self.map(|value| *value)
            }

            pub fn cloned(self) -> Result<T, E>
            where
                T: Clone,
            {
                self.map(|value| T::clone(value))
            }
        }
    };
}

copy_ok_referent!(&T);
copy_ok_referent!(&mut T);

impl<T, E> Result<Option<T>, E> {
    pub const fn transpose(self) -> Option<Result<T, E>> {
        match self {
            Ok(Some(value)) => Some(Ok(value)),
            Ok(None) => None,
            Err(error) => Some(Err(error)),
        }
    }
}

impl<T, E> Result<Result<T, E>, E> {
    pub fn flatten(self) -> Result<T, E> {
        self.and_then(|inner| inner)
    }
}

impl<T, E> IntoIterator for Result<T, E> {
    type Item = T;
    type IntoIter = Once<T>;

    fn into_iter(self) -> Once<T> {
        Once(self.ok())
    }
}

impl<'a, T, E> IntoIterator for &'a Result<T, E> {
    type Item = &'a T;
    type IntoIter = Once<&'a T>;

    fn into_iter(self) -> Once<&'a T> {
        self.iter()
    }
}

impl<'a, T, E> IntoIterator for &'a mut Result<T, E> {
    type Item = &'a mut T;
    type IntoIter = Once<&'a mut T>;
    fn into_iter(self) -> Once<&'a mut T> {
        self.iter_mut()
    }
}
