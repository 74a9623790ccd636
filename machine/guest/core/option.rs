use crate::iter::Once;
use crate::ops::{Deref, DerefMut};
use crate::{intrinsics, mem};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Option<T> {
    None,
    Some(T),
}

pub type IntoIter<T> = Once<T>;
pub type Iter<'a, T> = Once<&'a T>;
pub type IterMut<'a, T> = Once<&'a mut T>;

impl<T> Option<T> {
    pub const fn is_some(&self) -> bool {
        matches!(*self, Some(_))
    }

    pub const fn is_none(&self) -> bool {
        matches!(*self, None)
    }

    pub fn is_some_and(self, test: impl FnOnce(T) -> bool) -> bool {
        self.map_or(false, test)
    }

    pub fn is_none_or(self, test: impl FnOnce(T) -> bool) -> bool {
        self.map_or(true, test)
    }

    pub const fn as_ref(&self) -> Option<&T> {
        match self {
            Some(value) => Some(value),
            None => None,
        }
    }

    pub const fn as_mut(&mut self) -> Option<&mut T> {
        match self {
            Some(value) => Some(value),
            None => None,
        }
    }

    pub const fn as_slice(&self) -> &[T] {
        match self {
            Some(value) => crate::slice::from_ref(value),
            None => &[],
        }
    }

    pub const fn as_mut_slice(&mut self) -> &mut [T] {
        match self {
            Some(value) => crate::slice::from_mut(value),
            None => &mut [],
        }
    }

    #[inline(always)]
    #[shows_message]
    pub const fn expect(self, message: &str) -> T {
        match self {
            Some(value) => value,
            None => intrinsics::panic(message),
        }
    }

    #[inline(always)]
    pub const fn unwrap(self) -> T {
        match self {
            Some(value) => value,
            None => panic!("called `Option::unwrap()` on a `None` value"),
        }
    }

    pub const unsafe fn unwrap_unchecked(self) -> T {
        match self {
            Some(value) => value,
            None => intrinsics::unreachable(),
        }
    }

    pub fn unwrap_or(self, default: T) -> T {
        match self {
            Some(value) => value,
            None => default,
        }
    }

    pub fn unwrap_or_else<F: FnOnce() -> T>(self, default: F) -> T {
        match self {
            Some(value) => value,
            None => default(),
        }
    }

    pub fn unwrap_or_default(self) -> T
    where
        T: Default,
    {
        self.unwrap_or_else(T::default)
    }

    pub fn map<U, F: FnOnce(T) -> U>(self, change: F) -> Option<U> {
        match self {
            Some(value) => Some(change(value)),
            None => None,
        }
    }

    pub fn inspect<F: FnOnce(&T)>(self, look: F) -> Self {
        if let Some(value) = &self {
            look(value);
        }
        self
    }

    pub fn map_or<U, F: FnOnce(T) -> U>(self, default: U, change: F) -> U {
        match self {
            Some(value) => change(value),
            None => default,
        }
    }

    pub fn map_or_else<U, D: FnOnce() -> U, F: FnOnce(T) -> U>(self, default: D, change: F) -> U {
        match self {
            Some(value) => change(value),
            None => default(),
        }
    }

    pub fn ok_or<E>(self, error: E) -> Result<T, E> {
        match self {
            Some(value) => Ok(value),
            None => Err(error),
        }
    }

    pub fn ok_or_else<E, F: FnOnce() -> E>(self, error: F) -> Result<T, E> {
        match self {
            Some(value) => Ok(value),
            None => Err(error()),
        }
    }

    pub fn as_deref(&self) -> Option<&<T as Deref>::Target>
    where
        T: Deref,
    {
        self.as_ref().map(T::deref)
    }

    pub fn as_deref_mut(&mut self) -> Option<&mut <T as Deref>::Target>
    where
        T: DerefMut,
    {
        self.as_mut().map(T::deref_mut)
    }

    pub fn iter(&self) -> Once<&T> {
        Once(self.as_ref())
    }

    pub fn iter_mut(&mut self) -> Once<&mut T> {
        Once(self.as_mut())
    }

    pub fn and<U>(self, other: Option<U>) -> Option<U> {
        if self.is_some() { other } else { None }
    }

    pub fn and_then<U, F: FnOnce(T) -> Option<U>>(self, next: F) -> Option<U> {
        match self {
            Some(value) => next(value),
            None => None,
        }
    }

    pub fn filter<P: FnOnce(&T) -> bool>(self, keep: P) -> Self {
        match self {
            Some(value) if keep(&value) => Some(value),
            _ => None,
        }
    }

    pub fn or(self, other: Self) -> Self {
        if self.is_some() { self } else { other }
    }

    pub fn or_else<F: FnOnce() -> Option<T>>(self, other: F) -> Self {
        if self.is_some() { self } else { other() }
    }

    pub fn xor(self, other: Self) -> Self {
        match (self, other) {
            (only, None) | (None, only) => only,
            _ => None,
        }
    }

    pub fn insert(&mut self, value: T) -> &mut T {
        *self = Some(value);
        unsafe { self.as_mut().unwrap_unchecked() }
    }

    pub fn get_or_insert(&mut self, value: T) -> &mut T {
        self.get_or_insert_with(move || value)
    }

    pub fn get_or_insert_default(&mut self) -> &mut T
    where
        T: Default,
    {
        self.get_or_insert_with(T::default)
    }

    pub fn get_or_insert_with<F: FnOnce() -> T>(&mut self, make: F) -> &mut T {
        if self.is_none() {
            *self = Some(make());
        }
        unsafe { self.as_mut().unwrap_unchecked() }
    }

    pub const fn take(&mut self) -> Self {
        mem::replace(self, None)
    }

    pub fn take_if<P: FnOnce(&mut T) -> bool>(&mut self, test: P) -> Self {
        if self.as_mut().map_or(false, test) {
            self.take()
        } else {
            None
        }
    }

    pub const fn replace(&mut self, value: T) -> Self {
        mem::replace(self, Some(value))
    }

    pub fn zip<U>(self, other: Option<U>) -> Option<(T, U)> {
        match (self, other) {
            (Some(a), Some(b)) => Some((a, b)),
            _ => None,
        }
    }
}

impl<T, U> Option<(T, U)> {
    pub fn unzip(self) -> (Option<T>, Option<U>) {
        match self {
            Some((a, b)) => (Some(a), Some(b)),
            None => (None, None),
        }
    }
}

macro_rules! copy_referent {
    ($reference:ty) => {
        impl<T> Option<$reference> {
            pub const fn copied(self) -> Option<T> {
                match self {
                    Some(value) => Some(*value),
                    None => None,
                }
            }

            pub fn cloned(self) -> Option<T>
            where
                T: Clone,
            {
                self.map(|value| T::clone(value))
            }
        }
    };
}

copy_referent!(&T);
copy_referent!(&mut T);

impl<T> Option<Option<T>> {
    pub const fn flatten(self) -> Option<T> {
        match self {
            Some(inner) => inner,
            None => None,
        }
    }
}

impl<T, E> Option<Result<T, E>> {
    pub const fn transpose(self) -> Result<Option<T>, E> {
        match self {
            Some(Ok(value)) => Ok(Some(value)),
            Some(Err(error)) => Err(error),
            None => Ok(None),
        }
    }
}

impl<T> Default for Option<T> {
    fn default() -> Self {
        None
    }
}

impl<T> From<T> for Option<T> {
    fn from(value: T) -> Self {
        Some(value)
    }
}

impl<'a, T> From<&'a Option<T>> for Option<&'a T> {
    fn from(option: &'a Option<T>) -> Self {
        option.as_ref()
    }
}

impl<'a, T> From<&'a mut Option<T>> for Option<&'a mut T> {
    fn from(option: &'a mut Option<T>) -> Self {
        option.as_mut()
    }
}

impl<T> IntoIterator for Option<T> {
    type Item = T;
    type IntoIter = Once<T>;

    fn into_iter(self) -> Once<T> {
        Once(self)
    }
}

impl<'a, T> IntoIterator for &'a Option<T> {
    type Item = &'a T;
    type IntoIter = Once<&'a T>;

    fn into_iter(self) -> Once<&'a T> {
        self.iter()
    }
}

impl<'a, T> IntoIterator for &'a mut Option<T> {
    type Item = &'a mut T;
    type IntoIter = Once<&'a mut T>;

    fn into_iter(self) -> Once<&'a mut T> {
        self.iter_mut()
    }
}
