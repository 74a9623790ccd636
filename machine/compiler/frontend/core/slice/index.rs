use crate::intrinsics::{check, item, part};
use crate::ops::{
    Index, IndexMut, Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive,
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
