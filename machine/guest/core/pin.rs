//! Pointers whose targets promise not to move.

use crate::fmt;
use crate::ops::{Deref, DerefMut};

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Pin<Ptr> {
    /// Public only so that `pin!` can make a temporary last.
    pub __pointer: Ptr,
}

macro_rules! pin {
    ($value:expr $(,)?) => {
        $crate::pin::Pin::<&mut _> { __pointer: &mut { $value } }
    };
}
pub use pin;

impl<Ptr: Deref<Target: Unpin>> Pin<Ptr> {
    pub const fn new(pointer: Ptr) -> Self {
        Self { __pointer: pointer }
    }

    pub const fn into_inner(pin: Self) -> Ptr {
        pin.__pointer
    }
}

impl<Ptr: Deref> Pin<Ptr> {
    pub const unsafe fn new_unchecked(pointer: Ptr) -> Self {
        Self { __pointer: pointer }
    }

    pub const unsafe fn into_inner_unchecked(pin: Self) -> Ptr {
        pin.__pointer
    }

    pub fn as_ref(&self) -> Pin<&Ptr::Target> {
        Pin { __pointer: &*self.__pointer }
    }
}

impl<Ptr: DerefMut> Pin<Ptr> {
    pub fn as_mut(&mut self) -> Pin<&mut Ptr::Target> {
        Pin { __pointer: &mut *self.__pointer }
    }

    pub fn set(&mut self, value: Ptr::Target)
    where
        Ptr::Target: Sized,
    {
        *self.__pointer = value;
    }
}

impl<'a, T: ?Sized> Pin<&'a T> {
    pub const fn get_ref(self) -> &'a T {
        self.__pointer
    }

    pub unsafe fn map_unchecked<U: ?Sized, F: FnOnce(&T) -> &U>(self, part: F) -> Pin<&'a U> {
        Pin { __pointer: part(self.__pointer) }
    }
}

impl<'a, T: ?Sized> Pin<&'a mut T> {
    pub const fn into_ref(self) -> Pin<&'a T> {
        Pin { __pointer: &*self.__pointer }
    }

    pub const fn get_mut(self) -> &'a mut T
    where
        T: Unpin,
    {
        self.__pointer
    }

    pub const unsafe fn get_unchecked_mut(self) -> &'a mut T {
        self.__pointer
    }

    pub unsafe fn map_unchecked_mut<U: ?Sized, F: FnOnce(&mut T) -> &mut U>(self, part: F) -> Pin<&'a mut U> {
        Pin { __pointer: part(self.__pointer) }
    }
}

impl<Ptr: Deref> Deref for Pin<Ptr> {
    type Target = Ptr::Target;

    fn deref(&self) -> &Ptr::Target {
        &*self.__pointer
    }
}

impl<Ptr: DerefMut<Target: Unpin>> DerefMut for Pin<Ptr> {
    fn deref_mut(&mut self) -> &mut Ptr::Target {
        &mut *self.__pointer
    }
}

impl<Ptr: Deref<Target: PartialEq<Other::Target>>, Other: Deref> PartialEq<Pin<Other>> for Pin<Ptr> {
    fn eq(&self, other: &Pin<Other>) -> bool {
        **self == **other
    }
}

impl<Ptr: fmt::Debug> fmt::Debug for Pin<Ptr> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.__pointer, f)
    }
}
