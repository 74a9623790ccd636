use self::Ordering::{Equal, Greater, Less};
use crate::intrinsics::check;

pub trait PartialEq<Rhs: ?Sized = Self> {
    fn eq(&self, other: &Rhs) -> bool;

    fn ne(&self, other: &Rhs) -> bool {
        !<Self as PartialEq<Rhs>>::eq(self, other)
    }
}

pub trait Eq: PartialEq<Self> {}

pub trait PartialOrd<Rhs: ?Sized = Self>: PartialEq<Rhs> {
    fn partial_cmp(&self, other: &Rhs) -> Option<Ordering>;

    fn lt(&self, other: &Rhs) -> bool {
        matches!(self.partial_cmp(other), Some(Less))
    }

    fn le(&self, other: &Rhs) -> bool {
        matches!(self.partial_cmp(other), Some(Less | Equal))
    }

    fn gt(&self, other: &Rhs) -> bool {
        matches!(self.partial_cmp(other), Some(Greater))
    }

    fn ge(&self, other: &Rhs) -> bool {
        matches!(self.partial_cmp(other), Some(Greater | Equal))
    }
}

pub trait Ord: Eq + PartialOrd<Self> {
    fn cmp(&self, other: &Self) -> Ordering;

    /// What `cmp` says, even where `>` disagrees. Scalars answer it with one comparison.
    fn __exceeds(&self, other: &Self) -> bool {
        matches!(Ord::cmp(self, other), Greater)
    }

    fn max(self, other: Self) -> Self
    where
        Self: Sized,
    {
        if other < self { self } else { other }
    }

    fn min(self, other: Self) -> Self
    where
        Self: Sized,
    {
        if other < self { other } else { self }
    }

    fn clamp(self, min: Self, max: Self) -> Self
    where
        Self: Sized,
    {
        check(min <= max, "`clamp` was given a minimum above its maximum");
        if self < min {
            min
        } else if self > max {
            max
        } else {
            self
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(i8)]
pub enum Ordering {
    Less = -1,
    Equal = 0,
    Greater = 1,
}

impl Ordering {
    pub const fn is_eq(self) -> bool {
        self as i8 == 0
    }

    pub const fn is_ne(self) -> bool {
        self as i8 != 0
    }

    pub const fn is_lt(self) -> bool {
        (self as i8) < 0
    }

    pub const fn is_gt(self) -> bool {
        self as i8 > 0
    }

    pub const fn is_le(self) -> bool {
        self as i8 <= 0
    }

    pub const fn is_ge(self) -> bool {
        self as i8 >= 0
    }

    pub const fn reverse(self) -> Self {
        crate::intrinsics::transmute(-(self as i8))
    }

    pub const fn then(self, other: Self) -> Self {
        if self.is_eq() { other } else { self }
    }

    pub fn then_with<F: FnOnce() -> Ordering>(self, other: F) -> Self {
        if self.is_eq() { other() } else { self }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Reverse<T>(pub T);

impl<T: PartialOrd> PartialOrd for Reverse<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        PartialOrd::partial_cmp(&other.0, &self.0)
    }

    fn lt(&self, other: &Self) -> bool {
        other.0 < self.0
    }
}

impl<T: Ord> Ord for Reverse<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        Ord::cmp(&other.0, &self.0)
    }
}

pub fn min<T: Ord>(a: T, b: T) -> T {
    Ord::min(a, b)
}

pub fn max<T: Ord>(a: T, b: T) -> T {
    Ord::max(a, b)
}

pub fn min_by<T, F: FnOnce(&T, &T) -> Ordering>(a: T, b: T, compare: F) -> T {
    if compare(&a, &b).is_gt() { b } else { a }
}

pub fn max_by<T, F: FnOnce(&T, &T) -> Ordering>(a: T, b: T, compare: F) -> T {
    if compare(&a, &b).is_gt() { a } else { b }
}

pub fn min_by_key<T, F: FnMut(&T) -> K, K: Ord>(a: T, b: T, mut key: F) -> T {
    if key(&b) < key(&a) { b } else { a }
}

pub fn max_by_key<T, F: FnMut(&T) -> K, K: Ord>(a: T, b: T, mut key: F) -> T {
    if key(&b) < key(&a) { a } else { b }
}

macro_rules! ordered {
    ($($name:ty),*) => {$(
        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool { *self == *other }
            fn ne(&self, other: &Self) -> bool { *self != *other }
        }

        impl Eq for $name {}

        impl PartialOrd for $name {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> { Some(Ord::cmp(self, other)) }
            fn lt(&self, other: &Self) -> bool { *self < *other }
            fn le(&self, other: &Self) -> bool { *self <= *other }
            fn gt(&self, other: &Self) -> bool { *self > *other }
            fn ge(&self, other: &Self) -> bool { *self >= *other }
        }

        impl Ord for $name {
            fn cmp(&self, other: &Self) -> Ordering {
                if *self < *other { Less } else if *self == *other { Equal } else { Greater }
            }

            fn __exceeds(&self, other: &Self) -> bool { *other < *self }
        }
    )*};
}

pub(crate) use ordered;

ordered!(u8, u16, u32, usize, i8, i16, i32, isize, bool, char);

macro_rules! equal_by_referent {
    ($left:ty, $right:ty) => {
        impl<A: ?Sized + PartialEq<B>, B: ?Sized> PartialEq<$right> for $left {
            #[inline(always)]
            fn eq(&self, other: &$right) -> bool {
                **self == **other
            }
        }
    };
}

macro_rules! ordered_by_referent {
    ($left:ty, $right:ty) => {
        impl<A: ?Sized + Eq> Eq for $left {}

        impl<A: ?Sized + PartialOrd<B>, B: ?Sized> PartialOrd<$right> for $left {
            fn partial_cmp(&self, other: &$right) -> Option<Ordering> {
                PartialOrd::partial_cmp(&**self, &**other)
            }

            fn lt(&self, other: &$right) -> bool {
                **self < **other
            }

            fn le(&self, other: &$right) -> bool {
                **self <= **other
            }

            fn gt(&self, other: &$right) -> bool {
                **self > **other
            }

            fn ge(&self, other: &$right) -> bool {
                **self >= **other
            }
        }

        impl<A: ?Sized + Ord> Ord for $left {
            fn cmp(&self, other: &Self) -> Ordering {
                Ord::cmp(&**self, &**other)
            }

            fn __exceeds(&self, other: &Self) -> bool {
                A::__exceeds(&**self, &**other)
            }
        }
    };
}

equal_by_referent!(&A, &B);
equal_by_referent!(&A, &mut B);
equal_by_referent!(&mut A, &B);
equal_by_referent!(&mut A, &mut B);
ordered_by_referent!(&A, &B);
ordered_by_referent!(&mut A, &mut B);
