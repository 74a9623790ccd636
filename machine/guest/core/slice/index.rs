use crate::intrinsics::{check, item, part};
use crate::ops::{
    Bound, Index, IndexMut, Range, RangeBounds, RangeFrom, RangeFull, RangeInclusive, RangeTo,
    RangeToInclusive,
};

pub trait SliceIndex<S: ?Sized> {
    type Output: ?Sized;

    fn fits(&self, slice: &S) -> bool;
    fn unchecked(self, slice: &S) -> &mut Self::Output;
    /// Panics unless the index fits.
    fn checked(self, slice: &S) -> &mut Self::Output;
}

impl<T, I: SliceIndex<[T]>> Index<I> for [T] {
    type Output = <I as SliceIndex<[T]>>::Output;

    #[inline(always)]
    fn index(&self, index: I) -> &Self::Output {
        index.checked(self)
    }
}

impl<T, I: SliceIndex<[T]>> IndexMut<I> for [T] {
    #[inline(always)]
    fn index_mut(&mut self, index: I) -> &mut <I as SliceIndex<[T]>>::Output {
        index.checked(self)
    }
}

impl<T> SliceIndex<[T]> for usize {
    type Output = T;

    fn fits(&self, slice: &[T]) -> bool {
        *self < slice.len()
    }

    fn unchecked(self, slice: &[T]) -> &mut T {
        item(slice, self)
    }

    #[inline(always)]
    fn checked(self, slice: &[T]) -> &mut T {
        #[cfg(debug_assertions)]
        crate::debugging::checks::index(self, slice.len());
        check(self < slice.len(), "index out of bounds");
        item(slice, self)
    }
}

/// `$start` and `$end` bound the part. It exists if every `$condition` holds.
macro_rules! range_index {
    ($kind:ty, |$range:ident, $len:ident| $start:expr, $end:expr; $($condition:expr),*) => {
        impl<T> SliceIndex<[T]> for $kind {
            type Output = [T];

            fn fits(&self, slice: &[T]) -> bool {
                let ($range, $len) = (self, slice.len());
                $($condition &&)* true
            }

            fn unchecked(self, slice: &[T]) -> &mut [T] {
                let ($range, $len) = (self, slice.len());
                part(slice, $start, $end - $start)
            }

            #[inline(always)]
            fn checked(self, slice: &[T]) -> &mut [T] {
                let ($range, $len) = (self, slice.len());
                #[cfg(debug_assertions)]
                if !($($condition &&)* true) {
                    crate::debugging::range_failed($start, $end, $len);
                }
                $(check($condition, "range out of bounds");)*
                part(slice, $start, $end - $start)
            }
        }
    };
}

range_index!(RangeFull, |range, len| 0, len;);
range_index!(RangeFrom<usize>, |range, len| range.start, len; range.start <= len);
range_index!(RangeTo<usize>, |range, len| 0, range.end; range.end <= len);
range_index!(RangeToInclusive<usize>, |range, len| 0, range.end + 1; range.end < len);
range_index!(Range<usize>, |range, len| range.start, range.end;
    range.end <= len, range.start <= range.end);
range_index!(RangeInclusive<usize>, |range, len| range.start + range.exhausted as usize, range.end + 1;
    range.end < len, range.start <= range.end + 1);

impl<T> SliceIndex<[T]> for (Bound<usize>, Bound<usize>) {
    type Output = [T];

    fn fits(&self, slice: &[T]) -> bool {
        range_of(self, slice.len()).fits(slice)
    }

    fn unchecked(self, slice: &[T]) -> &mut [T] {
        range_of(&self, slice.len()).unchecked(slice)
    }

    #[inline(always)]
    fn checked(self, slice: &[T]) -> &mut [T] {
        range_of(&self, slice.len()).checked(slice)
    }
}

/// What the bounds cover of `len` elements. It may not fit.
#[inline(always)]
pub(super) fn range_of(bounds: &impl RangeBounds<usize>, len: usize) -> Range<usize> {
    let start = match bounds.start_bound() {
        Bound::Included(&start) => start,
        Bound::Excluded(&before) => before.saturating_add(1),
        Bound::Unbounded => 0,
    };
    let end = match bounds.end_bound() {
        Bound::Included(&last) => last.saturating_add(1),
        Bound::Excluded(&end) => end,
        Bound::Unbounded => len,
    };
    start..end
}

/// What `get_disjoint_mut` takes.
pub trait DisjointIndex {
    fn overlaps(&self, other: &Self) -> bool;
}

impl DisjointIndex for usize {
    fn overlaps(&self, other: &usize) -> bool {
        *self == *other
    }
}

impl DisjointIndex for Range<usize> {
    fn overlaps(&self, other: &Self) -> bool {
        self.start < other.end && other.start < self.end
    }
}

impl DisjointIndex for RangeInclusive<usize> {
    fn overlaps(&self, other: &Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }
}
