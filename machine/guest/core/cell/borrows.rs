use super::{Cell, UnsafeCell};
use crate::cmp::Ordering;
use crate::mem;
use crate::ops::{Deref, DerefMut};

/// The number of shared borrows, or minus that of the mutable ones.
type Count = Cell<i16>;

pub struct RefCell<T: ?Sized> {
    count: Count,
    value: UnsafeCell<T>,
}

pub struct BorrowError;

pub struct BorrowMutError;

/// One borrow, which adds `STEP` to the count while it lasts.
struct Loan<'a, const STEP: i16>(&'a Count);

impl<'a, const STEP: i16> Loan<'a, STEP> {
    fn new(count: &'a Count) -> Self {
        count.set(count.get().strict_add(STEP));
        Self(count)
    }
}

impl<const STEP: i16> Drop for Loan<'_, STEP> {
    fn drop(&mut self) {
        self.0.set(self.0.get() - STEP);
    }
}

impl<T> RefCell<T> {
    pub const fn new(value: T) -> Self {
        Self {
            count: Cell::new(0),
            value: UnsafeCell::new(value),
        }
    }

    pub const fn into_inner(self) -> T {
        self.value.into_inner()
    }

    pub fn replace(&self, value: T) -> T {
        mem::replace(&mut self.borrow_mut(), value)
    }

    pub fn replace_with<F: FnOnce(&mut T) -> T>(&self, make: F) -> T {
        let place = &mut *self.borrow_mut();
        let value = make(place);
        mem::replace(place, value)
    }

    pub fn swap(&self, other: &Self) {
        mem::swap(&mut *self.borrow_mut(), &mut *other.borrow_mut());
    }

    pub fn take(&self) -> T
    where
        T: Default,
    {
        self.replace(T::default())
    }
}

impl<T: ?Sized> RefCell<T> {
    pub fn borrow(&self) -> Ref<'_, T> {
        crate::intrinsics::check(self.count.get() >= 0, "RefCell already mutably borrowed");
        Ref {
            value: unsafe { &*self.value.get() },
            loan: Loan::new(&self.count),
        }
    }

    pub fn borrow_mut(&self) -> RefMut<'_, T> {
        crate::intrinsics::check(self.count.get() == 0, "RefCell already borrowed");
        RefMut {
            value: unsafe { &mut *self.value.get() },
            loan: Loan::new(&self.count),
        }
    }

    pub fn try_borrow(&self) -> Result<Ref<'_, T>, BorrowError> {
        if self.count.get() >= 0 { Ok(self.borrow()) } else { Err(BorrowError) }
    }

    pub fn try_borrow_mut(&self) -> Result<RefMut<'_, T>, BorrowMutError> {
        if self.count.get() == 0 { Ok(self.borrow_mut()) } else { Err(BorrowMutError) }
    }

    pub unsafe fn try_borrow_unguarded(&self) -> Result<&T, BorrowError> {
        self.try_borrow().map(|borrowed| borrowed.value)
    }

    pub const fn as_ptr(&self) -> *mut T {
        self.value.get()
    }

    pub const fn get_mut(&mut self) -> &mut T {
        self.value.get_mut()
    }
}

impl<T: Clone> Clone for RefCell<T> {
    fn clone(&self) -> Self {
        Self::new(T::clone(&self.borrow()))
    }
}

impl<T: Default> Default for RefCell<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T> From<T> for RefCell<T> {
    fn from(value: T) -> Self {
        Self::new(value)
    }
}

impl<T: PartialEq + ?Sized> PartialEq for RefCell<T> {
    fn eq(&self, other: &Self) -> bool {
        *self.borrow() == *other.borrow()
    }
}

impl<T: Eq + ?Sized> Eq for RefCell<T> {}

impl<T: PartialOrd + ?Sized> PartialOrd for RefCell<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        T::partial_cmp(&self.borrow(), &*other.borrow())
    }
}

impl<T: Ord + ?Sized> Ord for RefCell<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        T::cmp(&self.borrow(), &other.borrow())
    }
}

macro_rules! guard {
    ($name:ident, $step:literal, $($access:tt)?) => {
        pub struct $name<'a, T: ?Sized> {
            value: &'a $($access)? T,
            loan: Loan<'a, $step>,
        }

        impl<'a, T: ?Sized> $name<'a, T> {
            pub fn map<U: ?Sized, F>(this: Self, part: F) -> $name<'a, U>
            where
                F: FnOnce(&$($access)? T) -> &$($access)? U,
            {
                $name { value: part(this.value), loan: this.loan }
            }

            pub fn filter_map<U: ?Sized, F>(this: Self, part: F) -> Result<$name<'a, U>, Self>
            where
                F: FnOnce(&$($access)? T) -> Option<&$($access)? U>,
            {
                match part(this.value) {
                    Some(value) => Ok($name { value, loan: this.loan }),
                    None => Err(this),
                }
            }

            pub fn map_split<U: ?Sized, V: ?Sized, F>(this: Self, parts: F) -> ($name<'a, U>, $name<'a, V>)
            where
                F: FnOnce(&$($access)? T) -> (&$($access)? U, &$($access)? V),
            {
                let ((first, second), loan) = (parts(this.value), Loan::new(this.loan.0));
                ($name { value: first, loan }, $name { value: second, loan: this.loan })
            }
        }

        impl<T: ?Sized> Deref for $name<'_, T> {
            type Target = T;

            fn deref(&self) -> &T {
                self.value
            }
        }
    };
}

guard!(Ref, 1,);
guard!(RefMut, -1, mut);

impl<T: ?Sized> Ref<'_, T> {
    pub fn clone(this: &Self) -> Self {
        Self {
            value: this.value,
            loan: Loan::new(this.loan.0),
        }
    }
}

impl<T: ?Sized> DerefMut for RefMut<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.value
    }
}
