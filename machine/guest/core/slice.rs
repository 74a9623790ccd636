//! Slices. Each `_mut` method shares its code with the shared one, as nothing checks borrows here.

mod ascii;
mod chunks;
mod index;
mod iter;
mod order;

pub use chunks::{
    ChunkBy, ChunkByMut, Chunks, ChunksExact, ChunksExactMut, ChunksMut, RChunks, RChunksExact,
    RChunksExactMut, RChunksMut, Split, SplitMut, Windows,
};
use index::DisjointIndex;
pub use index::SliceIndex;
pub use iter::{Iter, IterMut};

use crate::intrinsics::{self, check, item, part};
use crate::ops::{Bound, Range, RangeBounds};
use crate::{mem, ptr};

pub const unsafe fn from_raw_parts<'a, T>(first: *const T, len: usize) -> &'a [T] {
    unsafe { &*intrinsics::slice(first, len) }
}

pub const unsafe fn from_raw_parts_mut<'a, T>(first: *mut T, len: usize) -> &'a mut [T] {
    unsafe { &mut *intrinsics::slice(first, len) }
}

pub const fn from_ref<T>(value: &T) -> &[T] {
    unsafe { from_raw_parts(value, 1) }
}

pub const fn from_mut<T>(value: &mut T) -> &mut [T] {
    unsafe { from_raw_parts_mut(value, 1) }
}

const fn halves<T>(slice: &[T], middle: usize) -> (&mut [T], &mut [T]) {
    (
        part(slice, 0, middle),
        part(slice, middle, slice.len() - middle),
    )
}

/// The part that a range with one open end covers, and the rest.
fn split_off<T>(slice: &[T], range: impl RangeBounds<usize>) -> Option<(&mut [T], &mut [T])> {
    let is_front = matches!(range.start_bound(), Bound::Unbounded);
    let Range { start, end } = index::range_of(&range, slice.len());
    let middle = if is_front { end } else { start };
    if middle > slice.len() {
        return None;
    }
    let (front, back) = halves(slice, middle);
    Some(if is_front {
        (front, back)
    } else {
        (back, front)
    })
}

const fn array_at<T, const N: usize>(slice: &[T], start: usize) -> &mut [T; N] {
    unsafe { &mut *(item(slice, start) as *mut T as *mut [T; N]) }
}

macro_rules! views {
    ([$($access:tt)*] $first:ident, $last:ident, $split_first:ident, $split_last:ident, $get:ident,
     $get_unchecked:ident, $split_at:ident, $split_at_checked:ident, $first_chunk:ident,
     $last_chunk:ident, $split_first_chunk:ident, $as_chunks:ident, $as_flattened:ident) => {
        impl<T> [T] {
            pub const fn $first(&$($access)* self) -> Option<&$($access)* T> {
                if let [first, ..] = self { Some(first) } else { None }
            }

            pub const fn $last(&$($access)* self) -> Option<&$($access)* T> {
                if let [.., last] = self { Some(last) } else { None }
            }

            pub const fn $split_first(&$($access)* self) -> Option<(&$($access)* T, &$($access)* [T])> {
                if let [first, rest @ ..] = self { Some((first, rest)) } else { None }
            }

            pub const fn $split_last(&$($access)* self) -> Option<(&$($access)* T, &$($access)* [T])> {
                if let [rest @ .., last] = self { Some((last, rest)) } else { None }
            }

            pub fn $get<I: SliceIndex<[T]>>(&$($access)* self, index: I) -> Option<&$($access)* I::Output> {
                if index.fits(self) { Some(&$($access)* *index.unchecked(self)) } else { None }
            }

            pub unsafe fn $get_unchecked<I: SliceIndex<[T]>>(
                &$($access)* self,
                index: I,
            ) -> &$($access)* I::Output {
                index.unchecked(self)
            }

            pub const fn $split_at(&$($access)* self, middle: usize) -> (&$($access)* [T], &$($access)* [T]) {
                check(middle <= self.len(), "a slice was split past its end");
                let (front, back) = halves(self, middle);
                (&$($access)* *front, &$($access)* *back)
            }

            pub const fn $split_at_checked(
                &$($access)* self,
                middle: usize,
            ) -> Option<(&$($access)* [T], &$($access)* [T])> {
                if middle <= self.len() { Some(self.$split_at(middle)) } else { None }
            }

            pub const fn $first_chunk<const N: usize>(&$($access)* self) -> Option<&$($access)* [T; N]> {
                if N <= self.len() { Some(&$($access)* *array_at::<T, N>(self, 0)) } else { None }
            }

            pub const fn $last_chunk<const N: usize>(&$($access)* self) -> Option<&$($access)* [T; N]> {
                let start = self.len().checked_sub(N)?;
                Some(&$($access)* *array_at::<T, N>(self, start))
            }

            pub const fn $split_first_chunk<const N: usize>(
                &$($access)* self,
            ) -> Option<(&$($access)* [T; N], &$($access)* [T])> {
                let (front, back) = self.$split_at_checked(N)?;
                Some((&$($access)* *array_at::<T, N>(front, 0), back))
            }

            pub const fn $as_chunks<const N: usize>(
                &$($access)* self,
            ) -> (&$($access)* [[T; N]], &$($access)* [T]) {
                let count = self.len() / N;
                let whole = intrinsics::slice(self.as_ptr() as *const [T; N], count);
                (unsafe { &$($access)* *whole }, &$($access)* *halves(self, count * N).1)
            }
        }

        impl<T, const N: usize> [[T; N]] {
            pub const fn $as_flattened(&$($access)* self) -> &$($access)* [T] {
                unsafe { &$($access)* *intrinsics::slice(self.as_ptr() as *const T, self.len() * N) }
            }
        }
    };
}

views!([] first, last, split_first, split_last, get, get_unchecked, split_at, split_at_checked,
    first_chunk, last_chunk, split_first_chunk, as_chunks, as_flattened);
views!([mut] first_mut, last_mut, split_first_mut, split_last_mut, get_mut, get_unchecked_mut,
    split_at_mut, split_at_mut_checked, first_chunk_mut, last_chunk_mut, split_first_chunk_mut,
    as_chunks_mut, as_flattened_mut);

#[derive(Clone, PartialEq, Eq)]
pub enum GetDisjointMutError {
    IndexOutOfBounds,
    OverlappingIndices,
}

impl<T> [T] {
    pub const fn len(&self) -> usize {
        intrinsics::slice_len(self)
    }

    pub const fn is_empty(&self) -> bool {
        intrinsics::slice_len(self) == 0
    }

    pub const fn as_ptr(&self) -> *const T {
        self as *const [T] as *const T
    }

    pub const fn as_mut_ptr(&mut self) -> *mut T {
        self as *mut [T] as *mut T
    }

    pub const fn as_array<const N: usize>(&self) -> Option<&[T; N]> {
        if self.len() == N {
            self.first_chunk::<N>()
        } else {
            None
        }
    }

    pub const fn as_mut_array<const N: usize>(&mut self) -> Option<&mut [T; N]> {
        if self.len() == N {
            self.first_chunk_mut::<N>()
        } else {
            None
        }
    }

    pub const fn as_rchunks<const N: usize>(&self) -> (&[T], &[[T; N]]) {
        let (remainder, whole) = self.split_at(self.len() % N);
        (remainder, whole.as_chunks::<N>().0)
    }

    pub const fn as_rchunks_mut<const N: usize>(&mut self) -> (&mut [T], &mut [[T; N]]) {
        let (remainder, whole) = halves(self, self.len() % N);
        (remainder, whole.as_chunks_mut::<N>().0)
    }

    pub const unsafe fn as_chunks_unchecked<const N: usize>(&self) -> &[[T; N]] {
        self.as_chunks::<N>().0
    }

    pub const unsafe fn as_chunks_unchecked_mut<const N: usize>(&mut self) -> &mut [[T; N]] {
        self.as_chunks_mut::<N>().0
    }

    /// The bytes before the first aligned `U`, as many of those as end with a whole item, and the rest.
    pub unsafe fn align_to_mut<U>(&mut self) -> (&mut [T], &mut [U], &mut [T]) {
        let start = self.as_ptr().align_offset(align_of::<U>());
        if size_of::<T>() == 0 || size_of::<U>() == 0 || start > self.len() {
            return (self, &mut [], &mut []);
        }
        let (before, rest) = halves(self, start);
        let mut count = size_of_val(rest) / size_of::<U>();
        while count * size_of::<U>() % size_of::<T>() != 0 {
            count -= 1;
        }
        let middle = from_raw_parts_mut(rest.as_mut_ptr().cast::<U>(), count);
        (before, middle, halves(rest, count * size_of::<U>() / size_of::<T>()).1)
    }

    pub unsafe fn align_to<U>(&self) -> (&[T], &[U], &[T]) {
        let (before, middle, after) = part(self, 0, self.len()).align_to_mut::<U>();
        (&*before, &*middle, &*after)
    }

    pub unsafe fn get_disjoint_unchecked_mut<I: SliceIndex<[T]>, const N: usize>(
        &mut self,
        indices: [I; N],
    ) -> [&mut <I as SliceIndex<[T]>>::Output; N] {
        let slice: &[T] = self;
        indices.map(move |index| index.unchecked(slice))
    }

    pub const fn split_last_chunk_mut<const N: usize>(
        &mut self,
    ) -> Option<(&mut [T], &mut [T; N])> {
        let last = self.last_chunk_mut::<N>()?;
        Some((part(self, 0, self.len() - N), last))
    }

    pub const unsafe fn split_at_mut_unchecked(&mut self, middle: usize) -> (&mut [T], &mut [T]) {
        halves(self, middle)
    }

    pub fn element_offset(&self, element: &T) -> Option<usize> {
        let bytes = element as *const T as usize - self.as_ptr() as usize;
        let index = bytes / size_of::<T>();
        (index < self.len() && bytes % size_of::<T>() == 0).then_some(index)
    }

    pub const fn split_last_chunk<const N: usize>(&self) -> Option<(&[T], &[T; N])> {
        let last = self.last_chunk::<N>()?;
        Some((&*part(self, 0, self.len() - N), last))
    }

    pub const unsafe fn split_at_unchecked(&self, middle: usize) -> (&[T], &[T]) {
        let (front, back) = halves(self, middle);
        (&*front, &*back)
    }

    pub const fn as_ptr_range(&self) -> Range<*const T> {
        let end: *const T = item(self, self.len());
        self.as_ptr()..end
    }

    pub const fn as_mut_ptr_range(&mut self) -> Range<*mut T> {
        let end: *mut T = item(self, self.len());
        self.as_mut_ptr()..end
    }

    pub const fn split_off_first<'a>(self: &mut &'a Self) -> Option<&'a T> {
        let (first, rest) = self.split_first()?;
        *self = rest;
        Some(first)
    }

    pub const fn split_off_last<'a>(self: &mut &'a Self) -> Option<&'a T> {
        let (last, rest) = self.split_last()?;
        *self = rest;
        Some(last)
    }

    pub const fn split_off_first_mut<'a>(self: &mut &'a mut Self) -> Option<&'a mut T> {
        let (first, rest) = self.split_first_mut()?;
        *self = rest;
        Some(first)
    }

    pub const fn split_off_last_mut<'a>(self: &mut &'a mut Self) -> Option<&'a mut T> {
        let (last, rest) = self.split_last_mut()?;
        *self = rest;
        Some(last)
    }

    pub fn split_off<'a, R: RangeBounds<usize>>(self: &mut &'a Self, range: R) -> Option<&'a Self> {
        let (taken, rest) = split_off(*self, range)?;
        *self = rest;
        Some(taken)
    }

    pub fn split_off_mut<'a, R: RangeBounds<usize>>(
        self: &mut &'a mut Self,
        range: R,
    ) -> Option<&'a mut Self> {
        let (taken, rest) = split_off(*self, range)?;
        *self = rest;
        Some(taken)
    }

    pub fn get_disjoint_mut<I: DisjointIndex + SliceIndex<[T]>, const N: usize>(
        &mut self,
        indices: [I; N],
    ) -> Result<[&mut <I as SliceIndex<[T]>>::Output; N], GetDisjointMutError> {
        let slice: &[T] = self;
        for (position, index) in indices.iter().enumerate() {
            if !index.fits(slice) {
                return Err(GetDisjointMutError::IndexOutOfBounds);
            }
            if part(&indices, 0, position)
                .iter()
                .any(|earlier| index.overlaps(earlier))
            {
                return Err(GetDisjointMutError::OverlappingIndices);
            }
        }
        Ok(indices.map(move |index| index.unchecked(slice)))
    }

    #[inline(always)]
    pub const fn swap(&mut self, a: usize, b: usize) {
        mem::swap(&mut self[a], &mut self[b]);
    }

    pub const fn reverse(&mut self) {
        let mut low = self.as_mut_ptr();
        let mut high = intrinsics::element(low, self.len());
        for _ in 0..self.len() / 2 {
            high = intrinsics::element(high, usize::MAX);
            unsafe { mem::swap(&mut *low, &mut *high) };
            low = intrinsics::element(low, 1);
        }
    }

    pub const fn rotate_left(&mut self, count: usize) {
        let (front, back) = self.split_at_mut(count);
        front.reverse();
        back.reverse();
        self.reverse();
    }

    pub const fn rotate_right(&mut self, count: usize) {
        self.rotate_left(self.len() - count);
    }

    pub fn fill(&mut self, value: T)
    where
        T: Clone,
    {
        if intrinsics::is_copy::<T>() {
            for place in self {
                *place = value;
            }
        } else if let [others @ .., last] = self {
            for place in others {
                T::clone_from(place, &value);
            }
            *last = value;
        }
    }

    pub fn fill_with<F: FnMut() -> T>(&mut self, mut make: F) {
        for place in self {
            *place = make();
        }
    }

    pub const fn copy_from_slice(&mut self, source: &[T])
    where
        T: Copy,
    {
        check(
            self.len() == source.len(),
            "`copy_from_slice` was given slices of different lengths",
        );
        unsafe { ptr::copy_nonoverlapping(source.as_ptr(), self.as_mut_ptr(), self.len()) }
    }

    pub fn clone_from_slice(&mut self, source: &[T])
    where
        T: Clone,
    {
        check(
            self.len() == source.len(),
            "`clone_from_slice` was given slices of different lengths",
        );
        for index in 0..self.len() {
            T::clone_from(item(self, index), item(source, index));
        }
    }

    pub fn swap_with_slice(&mut self, other: &mut [T]) {
        check(
            self.len() == other.len(),
            "`swap_with_slice` was given slices of different lengths",
        );
        for index in 0..self.len() {
            mem::swap(item(self, index), item(other, index));
        }
    }

    pub fn copy_within<R: RangeBounds<usize>>(&mut self, source: R, destination: usize)
    where
        T: Copy,
    {
        let Range { start, end } = index::range_of(&source, self.len());
        let from = self[start..end].as_ptr();
        let count = end - start;
        check(
            destination <= self.len() - count,
            "`copy_within` would write past the end",
        );
        let to: *mut T = item(self, destination);
        if destination <= start {
            unsafe { ptr::copy_nonoverlapping(from, to, count) }
        } else {
            unsafe { ptr::copy_backwards(from, to, count) }
        }
    }
}

impl<T: PartialEq> [T] {
    pub fn contains(&self, wanted: &T) -> bool {
        for candidate in self {
            if *candidate == *wanted {
                return true;
            }
        }
        false
    }

    pub fn starts_with(&self, prefix: &[T]) -> bool {
        prefix.len() <= self.len() && *part(self, 0, prefix.len()) == *prefix
    }

    pub fn ends_with(&self, suffix: &[T]) -> bool {
        suffix.len() <= self.len()
            && *part(self, self.len() - suffix.len(), suffix.len()) == *suffix
    }

    pub fn strip_prefix(&self, prefix: &[T]) -> Option<&[T]> {
        if self.starts_with(prefix) {
            Some(&*halves(self, prefix.len()).1)
        } else {
            None
        }
    }

    pub fn strip_suffix(&self, suffix: &[T]) -> Option<&[T]> {
        if self.ends_with(suffix) {
            Some(&*part(self, 0, self.len() - suffix.len()))
        } else {
            None
        }
    }
}

impl<T> Default for &[T] {
    fn default() -> Self {
        &[]
    }
}

impl<T> Default for &mut [T] {
    fn default() -> Self {
        part::<T>(&[], 0, 0)
    }
}

impl<T> AsRef<[T]> for [T] {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T> AsMut<[T]> for [T] {
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}
