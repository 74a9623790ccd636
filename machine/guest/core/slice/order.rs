//! Comparing, sorting and searching.

use super::halves;
use crate::cmp::Ordering;
use crate::intrinsics::{check, element, item};

const LONGEST_BY_INSERTION: usize = 64;

impl<T: PartialEq<U>, U> PartialEq<[U]> for [T] {
    fn eq(&self, other: &[U]) -> bool {
        if self.len() != other.len() {
            return false;
        }
        let mut right = other.as_ptr();
        for left in self {
            if *left != unsafe { *right } {
                return false;
            }
            right = element(right, 1);
        }
        true
    }
}

impl<T: Eq> Eq for [T] {}

impl<T: PartialOrd> PartialOrd for [T] {
    fn partial_cmp(&self, other: &[T]) -> Option<Ordering> {
        Iterator::partial_cmp(self.iter(), other.iter())
    }
}

impl<T: Ord> Ord for [T] {
    fn cmp(&self, other: &[T]) -> Ordering {
        for (left, right) in self.iter().zip(other) {
            let order = T::cmp(left, right);
            if order.is_ne() {
                return order;
            }
        }
        Ord::cmp(&self.len(), &other.len())
    }
}

impl<T> [T] {
    /// Insertion takes the least code, and is quick on the nearly sorted lists that games keep. A
    /// long slice is first sorted in strides, as Shell did, which folds away for a short array.
    fn sort_by_less(&mut self, mut is_less: impl FnMut(&T, &T) -> bool) {
        let (first, is_long) = (self.as_mut_ptr(), self.len() > LONGEST_BY_INSERTION);
        let mut stride = self.len();
        loop {
            stride = if is_long { stride >> 2 | 1 } else { 1 };
            for sorted in stride..self.len() {
                let mut place = element(first, sorted);
                while place != first && (!is_long || place >= element(first, stride)) {
                    let before = element(place, 0 - stride);
                    if !unsafe { is_less(&*place, &*before) } {
                        break;
                    }
                    unsafe { crate::mem::swap(&mut *place, &mut *before) };
                    place = before;
                }
            }
            if stride == 1 {
                return;
            }
        }
    }

    pub fn sort_unstable(&mut self)
    where
        T: Ord,
    {
        self.sort_by_less(|a, b| *a < *b);
    }

    pub fn sort_unstable_by<F: FnMut(&T, &T) -> Ordering>(&mut self, mut compare: F) {
        self.sort_by_less(move |a, b| compare(a, b).is_lt());
    }

    pub fn sort_unstable_by_key<K: Ord, F: FnMut(&T) -> K>(&mut self, mut key: F) {
        self.sort_by_less(move |a, b| key(a) < key(b));
    }

    fn around(&mut self, index: usize) -> (&mut [T], &mut T, &mut [T]) {
        check(index < self.len(), "index out of bounds");
        (
            halves(self, index).0,
            item(self, index),
            halves(self, index + 1).1,
        )
    }

    pub fn select_nth_unstable(&mut self, index: usize) -> (&mut [T], &mut T, &mut [T])
    where
        T: Ord,
    {
        self.sort_unstable();
        self.around(index)
    }

    pub fn select_nth_unstable_by<F: FnMut(&T, &T) -> Ordering>(
        &mut self,
        index: usize,
        compare: F,
    ) -> (&mut [T], &mut T, &mut [T]) {
        self.sort_unstable_by(compare);
        self.around(index)
    }

    pub fn select_nth_unstable_by_key<K: Ord, F: FnMut(&T) -> K>(
        &mut self,
        index: usize,
        key: F,
    ) -> (&mut [T], &mut T, &mut [T]) {
        self.sort_unstable_by_key(key);
        self.around(index)
    }

    pub fn is_sorted(&self) -> bool
    where
        T: PartialOrd,
    {
        self.is_sorted_by(|a, b| *a <= *b)
    }

    pub fn is_sorted_by<F: FnMut(&T, &T) -> bool>(&self, mut in_order: F) -> bool {
        self.windows(2)
            .all(move |pair| in_order(&pair[0], &pair[1]))
    }

    pub fn is_sorted_by_key<F: FnMut(&T) -> K, K: PartialOrd>(&self, key: F) -> bool {
        self.iter().is_sorted_by_key(key)
    }

    pub fn partition_point<P: FnMut(&T) -> bool>(&self, mut is_before: P) -> usize {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = (low + high) / 2;
            if is_before(&*item(self, middle)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low
    }

    /// Of several matches, finds the last.
    pub fn binary_search_by<F: FnMut(&T) -> Ordering>(
        &self,
        mut compare: F,
    ) -> Result<usize, usize> {
        let mut found = false;
        let after = self.partition_point(|candidate| {
            let order = compare(candidate);
            found |= order.is_eq();
            order.is_le()
        });
        if found { Ok(after - 1) } else { Err(after) }
    }

    pub fn binary_search(&self, wanted: &T) -> Result<usize, usize>
    where
        T: Ord,
    {
        self.binary_search_by(move |candidate| T::cmp(candidate, wanted))
    }

    pub fn binary_search_by_key<B: Ord, F: FnMut(&T) -> B>(
        &self,
        wanted: &B,
        mut key: F,
    ) -> Result<usize, usize> {
        self.binary_search_by(move |candidate| B::cmp(&key(candidate), wanted))
    }
}
