use crate::cmp::Ordering;
use crate::mem;

/// The compiler keeps whatever holds one of these out of read-only memory.
#[derive(Default)]
pub struct UnsafeCell<T>(T);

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
}

#[derive(Default)]
pub struct Cell<T>(UnsafeCell<T>);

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
        self.set(other.replace(self.0.0));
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

impl<T> OnceCell<T> {
    pub const fn new() -> Self {
        Self(UnsafeCell(None))
    }

    pub fn get(&self) -> Option<&T> {
        self.0.0.as_ref()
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

impl<T, const N: usize> Cell<[T; N]> {
    pub const fn as_array_of_cells(&self) -> &[Cell<T>; N] {
        unsafe { mem::transmute(self) }
    }
}
