use crate::intrinsics;
use crate::marker::PhantomData;
use crate::ops::{Deref, DerefMut};

pub use crate::intrinsics::{
    align_of, align_of_val, needs_drop, size_of, size_of_val, transmute, zeroed,
};

pub use crate::intrinsics::{
    align_of as min_align_of, align_of_val as min_align_of_val, uninitialised as uninitialized,
};

built_in_macros!(offset_of);

#[inline(always)]
#[without_drops]
pub const fn replace<T>(place: &mut T, value: T) -> T {
    let old = *place;
    *place = value;
    old
}

#[inline(always)]
#[without_drops]
pub const fn swap<T>(a: &mut T, b: &mut T) {
    let old = *a;
    *a = *b;
    *b = old;
}

pub fn take<T: Default>(place: &mut T) -> T {
    replace(place, T::default())
}

pub fn drop<T>(_value: T) {}

#[without_drops]
pub const fn forget<T>(_value: T) {}

pub const unsafe fn transmute_copy<T, U>(source: &T) -> U {
    unsafe { crate::ptr::read_unaligned(source as *const T as *const U) }
}

pub struct Discriminant<T>(pub(crate) isize, PhantomData<T>);

pub const fn discriminant<T>(value: &T) -> Discriminant<T> {
    Discriminant(intrinsics::discriminant(value), PhantomData)
}

impl<T> Clone for Discriminant<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Discriminant<T> {}

impl<T> PartialEq for Discriminant<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Discriminant<T> {}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
#[without_drops]
pub struct ManuallyDrop<T: ?Sized>(T);

impl<T> ManuallyDrop<T> {
    pub const fn new(value: T) -> Self {
        Self(value)
    }

    pub const fn into_inner(slot: Self) -> T {
        slot.0
    }

    pub unsafe fn take(slot: &mut Self) -> T {
        slot.0
    }

    pub unsafe fn drop(slot: &mut Self) {
        intrinsics::drop_in_place(&raw mut slot.0);
    }
}

impl<T> Deref for ManuallyDrop<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for ManuallyDrop<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

#[without_drops]
pub struct MaybeUninit<T>(T);

impl<T> MaybeUninit<T> {
    pub const fn new(value: T) -> Self {
        Self(value)
    }

    pub const fn uninit() -> Self {
        intrinsics::uninitialised()
    }

    pub const fn zeroed() -> Self {
        intrinsics::zeroed()
    }

    #[without_drops]
    pub const fn write(&mut self, value: T) -> &mut T {
        self.0 = value;
        &mut self.0
    }

    pub const fn as_ptr(&self) -> *const T {
        &raw const self.0
    }

    pub const fn as_mut_ptr(&mut self) -> *mut T {
        &raw mut self.0
    }

    pub const unsafe fn assume_init(self) -> T {
        self.0
    }

    pub const unsafe fn assume_init_read(&self) -> T {
        self.0
    }

    pub const unsafe fn assume_init_ref(&self) -> &T {
        &self.0
    }

    pub const unsafe fn assume_init_mut(&mut self) -> &mut T {
        &mut self.0
    }

    pub unsafe fn assume_init_drop(&mut self) {
        intrinsics::drop_in_place(&raw mut self.0);
    }
}

impl<T> [MaybeUninit<T>] {
    pub const unsafe fn assume_init_ref(&self) -> &[T] {
        transmute(self)
    }

    pub const unsafe fn assume_init_mut(&mut self) -> &mut [T] {
        transmute(self)
    }

    pub const fn write_copy_of_slice(&mut self, source: &[T]) -> &mut [T]
    where
        T: Copy,
    {
        let items: &mut [T] = transmute(self);
        items.copy_from_slice(source);
        items
    }
}

impl<T: Copy> Clone for MaybeUninit<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Copy> Copy for MaybeUninit<T> {}
