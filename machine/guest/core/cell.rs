mod borrows;

pub use borrows::{BorrowError, BorrowMutError, Ref, RefCell, RefMut};

use crate::cmp::Ordering;
use crate::mem;
use crate::ops::{Deref, DerefMut};

/// The compiler keeps whatever holds one of these out of read-only memory.
#[derive(Default)]
pub struct UnsafeCell<T: ?Sized>(T);

impl<T> UnsafeCell<T> {
    pub const fn new(value: T) -> Self {
        Self(value)
    }

    pub const fn into_inner(self) -> T {
        self.0
    }

    pub const fn get(&self) -> *mut T {
        &raw const self.0 as *mut T
    }

    pub const fn get_mut(&mut self) -> &mut T {
        &mut self.0
    }

    pub const fn from_mut(value: &mut T) -> &mut Self {
        unsafe { mem::transmute(value) }
    }

    pub const fn raw_get(this: *const Self) -> *mut T {
        this as *mut T
    }
}

impl<T> From<T> for UnsafeCell<T> {
    fn from(value: T) -> Self {
        Self(value)
    }
}

#[derive(Default)]
pub struct Cell<T: ?Sized>(UnsafeCell<T>);

impl<T> Cell<T> {
    pub const fn new(value: T) -> Self {
        Self(UnsafeCell(value))
    }

    pub const fn get(&self) -> T
    where
        T: Copy,
    {
        self.0.0
    }

    pub fn set(&self, value: T) {
        if mem::needs_drop::<T>() {
            return drop(self.replace(value));
        }
        unsafe { *self.0.get() = value }
    }

    pub const fn replace(&self, value: T) -> T {
        mem::replace(unsafe { &mut *self.0.get() }, value)
    }

    pub fn take(&self) -> T
    where
        T: Default,
    {
        self.replace(T::default())
    }

    pub fn update(&self, change: impl FnOnce(T) -> T) {
        self.set(change(self.0.0));
    }

    pub fn swap(&self, other: &Self) {
        unsafe { crate::ptr::swap(self.as_ptr(), other.as_ptr()) }
    }

    pub const fn into_inner(self) -> T {
        self.0.0
    }

    pub const fn as_ptr(&self) -> *mut T {
        self.0.get()
    }

    pub const fn get_mut(&mut self) -> &mut T {
        &mut self.0.0
    }

    pub const fn from_mut(value: &mut T) -> &Self {
        unsafe { mem::transmute(value) }
    }
}

impl<T: Copy> Clone for Cell<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> From<T> for Cell<T> {
    fn from(value: T) -> Self {
        Self::new(value)
    }
}

impl<T: Copy + PartialEq> PartialEq for Cell<T> {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl<T: Copy + Eq> Eq for Cell<T> {}

impl<T: Copy + PartialOrd> PartialOrd for Cell<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        PartialOrd::partial_cmp(&self.get(), &other.get())
    }
}

impl<T: Copy + Ord> Ord for Cell<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        Ord::cmp(&self.get(), &other.get())
    }
}

pub struct OnceCell<T>(UnsafeCell<Option<T>>);

impl<T: Clone> Clone for OnceCell<T> {
    fn clone(&self) -> Self {
        Self(UnsafeCell(self.get().cloned()))
    }
}

impl<T: PartialEq> PartialEq for OnceCell<T> {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl<T: Eq> Eq for OnceCell<T> {}

impl<T> OnceCell<T> {
    pub const fn new() -> Self {
        Self(UnsafeCell(None))
    }

    pub fn get(&self) -> Option<&T> {
        self.0.0.as_ref()
    }

    pub fn get_mut(&mut self) -> Option<&mut T> {
        self.0.0.as_mut()
    }

    pub fn set(&self, value: T) -> Result<(), T> {
        if self.get().is_some() {
            return Err(value);
        }
        unsafe { *self.0.get() = Some(value) };
        Ok(())
    }

    pub fn get_or_init<F: FnOnce() -> T>(&self, make: F) -> &T {
        unsafe { &mut *self.0.get() }.get_or_insert_with(make)
    }

    pub fn take(&mut self) -> Option<T> {
        self.0.0.take()
    }

    pub const fn into_inner(self) -> Option<T> {
        self.0.0
    }
}

impl<T> Default for OnceCell<T> {
    fn default() -> Self {
        Self::new()
    }
}

pub struct LazyCell<T, F = fn() -> T> {
    value: OnceCell<T>,
    make: Cell<Option<F>>,
}

impl<T, F: FnOnce() -> T> LazyCell<T, F> {
    pub const fn new(make: F) -> Self {
        Self {
            value: OnceCell::new(),
            make: Cell::new(Some(make)),
        }
    }

    pub fn force(this: &Self) -> &T {
        this.value
            .get_or_init(|| this.make.take().expect("a `LazyCell` needs its own value")())
    }

    pub fn force_mut(this: &mut Self) -> &mut T {
        unsafe { &mut *(Self::force(this) as *const T as *mut T) }
    }

    pub fn get(this: &Self) -> Option<&T> {
        this.value.get()
    }

    pub fn get_mut(this: &mut Self) -> Option<&mut T> {
        this.value.get_mut()
    }
}

impl<T, F: FnOnce() -> T> Deref for LazyCell<T, F> {
    type Target = T;
    fn deref(&self) -> &T {
        Self::force(self)
    }
}

impl<T, F: FnOnce() -> T> DerefMut for LazyCell<T, F> {
    fn deref_mut(&mut self) -> &mut T {
        Self::force_mut(self)
    }
}

impl<T: Default> Default for LazyCell<T> {
    fn default() -> Self {
        Self::new(T::default)
    }
}

impl<T> Cell<[T]> {
    pub const fn as_slice_of_cells(&self) -> &[Cell<T>] {
        unsafe { mem::transmute(self) }
    }
}

impl<T, const N: usize> Cell<[T; N]> {
    pub const fn as_array_of_cells(&self) -> &[Cell<T>; N] {
        unsafe { mem::transmute(self) }
    }
}
