use crate::cmp::Ordering;
use crate::intrinsics::{drop_in_place, item, needs_drop, part, uninitialised};
use crate::ops::{Index, IndexMut};
use crate::slice::{Iter, IterMut, SliceIndex};

#[without_drops]
pub fn from_fn<T, const N: usize, F: FnMut(usize) -> T>(mut make: F) -> [T; N] {
    let mut array: [T; N] = uninitialised();
    for index in 0..N {
        *item(&mut array, index) = make(index);
    }
    unsafe { drop_in_place(&raw mut make) };
    array
}

pub fn repeat<T: Clone, const N: usize>(value: T) -> [T; N] {
    if needs_drop::<T>() {
        let mut items = crate::iter::repeat_n(value, N);
        return from_fn(|_| unsafe { items.next().unwrap_unchecked() });
    }
    from_fn(|_| T::clone(&value))
}

pub const fn from_ref<T>(value: &T) -> &[T; 1] {
    unsafe { &*(value as *const T as *const [T; 1]) }
}

pub const fn from_mut<T>(value: &mut T) -> &mut [T; 1] {
    unsafe { &mut *(value as *mut T as *mut [T; 1]) }
}

impl<T, const N: usize> [T; N] {
    #[without_drops]
    pub fn map<F: FnMut(T) -> U, U>(self, mut change: F) -> [U; N] {
        let changed = from_fn(|index| change(*item(&self, index)));
        unsafe { drop_in_place(&raw mut change) };
        changed
    }

    pub const fn as_slice(&self) -> &[T] {
        self
    }

    pub const fn as_mut_slice(&mut self) -> &mut [T] {
        self
    }

    pub fn each_ref(&self) -> [&T; N] {
        from_fn(|index| &*item(self, index))
    }

    pub fn each_mut(&mut self) -> [&mut T; N] {
        from_fn(|index| item(self, index))
    }
}

/// The items stay where they are, so that a copy of a constant array is only ever read.
#[without_drops]
pub struct IntoIter<T, const N: usize> {
    start: usize,
    end: usize,
    items: [T; N],
}

impl<T, const N: usize> IntoIter<T, N> {
    pub fn as_slice(&self) -> &[T] {
        part(&self.items, self.start, self.end - self.start)
    }

    /// Over the first `len` items.
    pub(crate) fn of_first(items: [T; N], len: usize) -> Self {
        Self {
            start: 0,
            end: len,
            items,
        }
    }

    pub fn as_mut_slice(&mut self) -> &mut [T] {
        part(&self.items, self.start, self.end - self.start)
    }
}

impl<T, const N: usize> Drop for IntoIter<T, N> {
    fn drop(&mut self) {
        unsafe { drop_in_place(self.as_mut_slice()) }
    }
}

impl<T: Clone, const N: usize> Clone for IntoIter<T, N> {
    #[without_drops]
    fn clone(&self) -> Self {
        let copy = *self;
        for index in self.start..self.end {
            *item(&mut copy.items, index) = T::clone(item(&self.items, index));
        }
        copy
    }
}

impl<T, const N: usize> Iterator for IntoIter<T, N> {
    type Item = T;

    #[inline(always)]
    fn next(&mut self) -> Option<T> {
        let index = self.start;
        // The first test shows the optimiser that only the items are indexed.
        if index < N && index < self.end {
            self.start = index + 1;
            Some(*item(&self.items, index))
        } else {
            None
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        crate::iter::exactly(self.end - self.start)
    }
}

impl<T, const N: usize> DoubleEndedIterator for IntoIter<T, N> {
    fn next_back(&mut self) -> Option<T> {
        if self.start < self.end {
            self.end -= 1;
            Some(*item(&self.items, self.end))
        } else {
            None
        }
    }
}

impl<T, const N: usize> ExactSizeIterator for IntoIter<T, N> {}

impl<T, const N: usize> IntoIterator for [T; N] {
    type Item = T;
    type IntoIter = IntoIter<T, N>;

    #[inline(always)]
    fn into_iter(self) -> IntoIter<T, N> {
        IntoIter {
            start: 0,
            end: N,
            items: self,
        }
    }
}

impl<'a, T, const N: usize> IntoIterator for &'a [T; N] {
    type Item = &'a T;
    type IntoIter = Iter<'a, T>;

    fn into_iter(self) -> Iter<'a, T> {
        self.iter()
    }
}

impl<'a, T, const N: usize> IntoIterator for &'a mut [T; N] {
    type Item = &'a mut T;
    type IntoIter = IterMut<'a, T>;

    fn into_iter(self) -> IterMut<'a, T> {
        self.iter_mut()
    }
}

impl<T: Clone, const N: usize> Clone for [T; N] {
    fn clone(&self) -> Self {
        from_fn(|index| T::clone(item(self, index)))
    }
}

impl<T: Copy, const N: usize> Copy for [T; N] {}

impl<T: Default, const N: usize> Default for [T; N] {
    fn default() -> Self {
        from_fn(|_| T::default())
    }
}

impl<T, I: SliceIndex<[T]>, const N: usize> Index<I> for [T; N] {
    type Output = <I as SliceIndex<[T]>>::Output;

    #[inline(always)]
    fn index(&self, index: I) -> &Self::Output {
        index.checked(self.as_slice())
    }
}

impl<T, I: SliceIndex<[T]>, const N: usize> IndexMut<I> for [T; N] {
    #[inline(always)]
    fn index_mut(&mut self, index: I) -> &mut <I as SliceIndex<[T]>>::Output {
        index.checked(self.as_slice())
    }
}

impl<T, const N: usize> AsRef<[T]> for [T; N] {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T, const N: usize> AsMut<[T]> for [T; N] {
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}

macro_rules! equal_as_slices {
    ($left:ty, $right:ty) => {
        impl<T: PartialEq<U>, U, const N: usize> PartialEq<$right> for $left {
            #[inline(always)]
            fn eq(&self, other: &$right) -> bool {
                let left: &[T] = self;
                let right: &[U] = other;
                *left == *right
            }
        }
    };
}

equal_as_slices!([T; N], [U; N]);
equal_as_slices!([T; N], [U]);
equal_as_slices!([T; N], &[U]);
equal_as_slices!([T; N], &mut [U]);
equal_as_slices!([T], [U; N]);
equal_as_slices!(&[T], [U; N]);
equal_as_slices!(&mut [T], [U; N]);

impl<T: Eq, const N: usize> Eq for [T; N] {}

impl<T: PartialOrd, const N: usize> PartialOrd for [T; N] {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        PartialOrd::partial_cmp(self.as_slice(), other.as_slice())
    }
}

impl<T: Ord, const N: usize> Ord for [T; N] {
    fn cmp(&self, other: &Self) -> Ordering {
        Ord::cmp(self.as_slice(), other.as_slice())
    }
}

#[derive(Clone, Copy)]
pub struct TryFromSliceError(());

fn whole<T, const N: usize>(slice: &[T]) -> Result<&mut [T; N], TryFromSliceError> {
    if slice.len() == N {
        Ok(unsafe { &mut *(slice.as_ptr() as *mut [T; N]) })
    } else {
        Err(TryFromSliceError(()))
    }
}

impl<T: Copy, const N: usize> TryFrom<&[T]> for [T; N] {
    type Error = TryFromSliceError;

    fn try_from(slice: &[T]) -> Result<Self, TryFromSliceError> {
        whole::<T, N>(slice).map(|array| *array)
    }
}

impl<'a, T, const N: usize> TryFrom<&'a [T]> for &'a [T; N] {
    type Error = TryFromSliceError;

    fn try_from(slice: &'a [T]) -> Result<Self, TryFromSliceError> {
        whole::<T, N>(slice).map(|array| &*array)
    }
}

impl<'a, T, const N: usize> TryFrom<&'a mut [T]> for &'a mut [T; N] {
    type Error = TryFromSliceError;

    fn try_from(slice: &'a mut [T]) -> Result<Self, TryFromSliceError> {
        whole::<T, N>(slice)
    }
}

impl<T: Copy, const N: usize> TryFrom<&mut [T]> for [T; N] {
    type Error = TryFromSliceError;

    fn try_from(slice: &mut [T]) -> Result<Self, TryFromSliceError> {
        whole::<T, N>(slice).map(|array| *array)
    }
}
