//! Variables that a `static` can hold without `unsafe`.

use crate::cell::UnsafeCell;
use crate::intrinsics::{self, volatile_load, volatile_store};

pub use crate::hint::spin_loop as spin_loop_hint;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ordering {
    Relaxed,
    Release,
    Acquire,
    AcqRel,
    SeqCst,
}

#[inline(always)]
pub fn compiler_fence(_order: Ordering) {
    intrinsics::fence();
}

#[inline(always)]
pub fn fence(_order: Ordering) {
    intrinsics::fence();
}

#[derive(Default)]
pub struct Atomic<T>(UnsafeCell<T>);

unsafe impl<T> Send for Atomic<T> {}
unsafe impl<T> Sync for Atomic<T> {}

pub type AtomicBool = Atomic<bool>;
pub type AtomicU8 = Atomic<u8>;
pub type AtomicU16 = Atomic<u16>;
pub type AtomicU32 = Atomic<u32>;
pub type AtomicUsize = Atomic<usize>;
pub type AtomicI8 = Atomic<i8>;
pub type AtomicI16 = Atomic<i16>;
pub type AtomicI32 = Atomic<i32>;
pub type AtomicIsize = Atomic<isize>;

impl<T: Copy> Atomic<T> {
    pub const fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }

    pub fn get_mut(&mut self) -> &mut T {
        self.0.get_mut()
    }

    pub const fn into_inner(self) -> T {
        self.0.into_inner()
    }

    pub const fn as_ptr(&self) -> *mut T {
        self.0.get()
    }

    #[inline(always)]
    pub fn load(&self, _order: Ordering) -> T {
        let value = volatile_load(self.0.get());
        intrinsics::fence();
        value
    }

    #[inline(always)]
    pub fn store(&self, value: T, _order: Ordering) {
        intrinsics::fence();
        volatile_store(self.0.get(), value);
    }

    /// Gives the old value. Programs run in supervisor mode, so interrupts can be masked meanwhile.
    fn change(&self, change: impl FnOnce(T) -> T) -> T {
        let status = intrinsics::read_status();
        intrinsics::write_status(0x2700);
        let old = volatile_load(self.0.get());
        volatile_store(self.0.get(), change(old));
        intrinsics::write_status(status);
        old
    }

    pub fn swap(&self, value: T, _order: Ordering) -> T {
        self.change(|_| value)
    }

    pub fn compare_exchange(
        &self,
        current: T,
        new: T,
        _success: Ordering,
        _failure: Ordering,
    ) -> Result<T, T>
    where
        T: PartialEq,
    {
        let old = self.change(|old| if old == current { new } else { old });
        if old == current { Ok(old) } else { Err(old) }
    }

    pub fn compare_exchange_weak(
        &self,
        current: T,
        new: T,
        success: Ordering,
        failure: Ordering,
    ) -> Result<T, T>
    where
        T: PartialEq,
    {
        self.compare_exchange(current, new, success, failure)
    }

    pub fn update(&self, _set: Ordering, _fetch: Ordering, change: impl FnMut(T) -> T) -> T {
        self.change(change)
    }

    pub fn try_update(
        &self,
        _set: Ordering,
        _fetch: Ordering,
        mut change: impl FnMut(T) -> Option<T>,
    ) -> Result<T, T> {
        let mut has_changed = false;
        let old = self.change(|old| change(old).inspect(|_| has_changed = true).unwrap_or(old));
        if has_changed { Ok(old) } else { Err(old) }
    }

    pub fn fetch_update<F: FnMut(T) -> Option<T>>(
        &self,
        set: Ordering,
        fetch: Ordering,
        change: F,
    ) -> Result<T, T> {
        self.try_update(set, fetch, change)
    }

    pub fn fetch_not(&self, _order: Ordering) -> T {
        self.change(|old| intrinsics::not(old))
    }

    pub fn fetch_add(&self, value: T, _order: Ordering) -> T {
        self.change(|old| intrinsics::add(old, value))
    }

    pub fn fetch_sub(&self, value: T, _order: Ordering) -> T {
        self.change(|old| intrinsics::sub(old, value))
    }

    pub fn fetch_and(&self, value: T, _order: Ordering) -> T {
        self.change(|old| intrinsics::bitand(old, value))
    }

    pub fn fetch_or(&self, value: T, _order: Ordering) -> T {
        self.change(|old| intrinsics::bitor(old, value))
    }

    pub fn fetch_xor(&self, value: T, _order: Ordering) -> T {
        self.change(|old| intrinsics::bitxor(old, value))
    }

    pub fn fetch_max(&self, value: T, _order: Ordering) -> T
    where
        T: Ord,
    {
        self.change(|old| Ord::max(old, value))
    }

    pub fn fetch_min(&self, value: T, _order: Ordering) -> T
    where
        T: Ord,
    {
        self.change(|old| Ord::min(old, value))
    }
}
