//! Ranges as iterators.

use super::exactly;
use crate::intrinsics::{add, cast, sub, transmute};
use crate::num::Integer;
use crate::ops::{Range, RangeFrom, RangeInclusive};

/// What ranges can count through. No step may leave the type's range.
pub trait Step: Copy + PartialOrd {
    /// `self` is at most `end`.
    fn steps_to(self, end: Self) -> usize;
    fn forward(self, steps: usize) -> Self;
    fn backward(self, steps: usize) -> Self;
}

impl<T: Integer> Step for T {
    fn steps_to(self, end: T) -> usize {
        let steps = sub(end, self);
        if size_of::<T>() > 4 && cast::<usize, T>(cast(steps)) != steps {
            return usize::MAX;
        }
        cast::<T, usize>(end) - cast::<T, usize>(self)
    }

    fn forward(self, steps: usize) -> T {
        add(self, cast::<usize, T>(steps))
    }

    fn backward(self, steps: usize) -> T {
        sub(self, cast::<usize, T>(steps))
    }
}

/// A character's place among all characters, which leave out the surrogates.
fn rank(character: char) -> usize {
    let code = character as usize;
    if code < 0xd800 { code } else { code - 0x800 }
}

fn with_rank(rank: usize) -> char {
    transmute(if rank < 0xd800 { rank } else { rank + 0x800 })
}

impl Step for char {
    fn steps_to(self, end: char) -> usize {
        rank(end) - rank(self)
    }

    fn forward(self, steps: usize) -> char {
        with_rank(rank(self) + steps)
    }

    fn backward(self, steps: usize) -> char {
        with_rank(rank(self) - steps)
    }
}

impl<A: Step> Range<A> {
    fn remaining(&self) -> usize {
        if self.start < self.end {
            self.start.steps_to(self.end)
        } else {
            0
        }
    }
}

impl<A: Step> Iterator for Range<A> {
    type Item = A;

    fn next(&mut self) -> Option<A> {
        let item = self.start;
        if item < self.end {
            self.start = item.forward(1);
            Some(item)
        } else {
            None
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        exactly(self.remaining())
    }

    fn count(self) -> usize {
        self.size_hint().0
    }

    fn last(mut self) -> Option<A> {
        self.next_back()
    }

    fn min(mut self) -> Option<A> {
        self.next()
    }

    fn max(mut self) -> Option<A> {
        self.next_back()
    }

    fn nth(&mut self, n: usize) -> Option<A> {
        if n < self.remaining() {
            let item = self.start.forward(n);
            self.start = item.forward(1);
            Some(item)
        } else {
            self.start = self.end;
            None
        }
    }

    fn __is_plain(&self) -> bool {
        size_of::<A>() <= size_of::<usize>()
    }

    fn __truncate(&mut self, len: usize) {
        self.end = self.start.forward(len);
    }

    fn __step(&mut self, gap: usize, _owes_gap: &mut bool) -> Option<A> {
        let item = self.start;
        if item < self.end {
            self.start = if gap < item.steps_to(self.end) {
                item.forward(gap + 1)
            } else {
                self.end
            };
            Some(item)
        } else {
            None
        }
    }
}

impl<A: Step> DoubleEndedIterator for Range<A> {
    fn next_back(&mut self) -> Option<A> {
        if self.start < self.end {
            self.end = self.end.backward(1);
            Some(self.end)
        } else {
            None
        }
    }

    fn nth_back(&mut self, n: usize) -> Option<A> {
        if n < self.remaining() {
            self.end = self.end.backward(n + 1);
            Some(self.end)
        } else {
            self.end = self.start;
            None
        }
    }
}

impl<A: Step> ExactSizeIterator for Range<A> {}

impl<A: Step> Iterator for RangeInclusive<A> {
    type Item = A;

    fn next(&mut self) -> Option<A> {
        let item = self.start;
        if self.is_empty() {
            return None;
        }
        if item < self.end {
            self.start = item.forward(1);
        } else {
            self.exhausted = true;
        }
        Some(item)
    }

    /// Here `exhausted` says that `start` has been given out. It is then false only on the way into
    /// the loop, so jump threading leaves no flag.
    #[inline(always)]
    fn __turn(&mut self) -> Option<A> {
        match self.exhausted {
            false if self.start <= self.end => self.exhausted = true,
            true if self.start < self.end => self.start = self.start.forward(1),
            _ => return None,
        }
        Some(self.start)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        if self.is_empty() {
            return exactly(0);
        }
        let steps = self.start.steps_to(self.end);
        (steps.saturating_add(1), steps.checked_add(1))
    }

    fn count(self) -> usize {
        self.size_hint().0
    }

    fn last(mut self) -> Option<A> {
        self.next_back()
    }

    fn min(mut self) -> Option<A> {
        self.next()
    }

    fn max(mut self) -> Option<A> {
        self.next_back()
    }

    fn nth(&mut self, n: usize) -> Option<A> {
        if self.is_empty() {
            return None;
        }
        if n > self.start.steps_to(self.end) {
            (self.start, self.exhausted) = (self.end, true);
            return None;
        }
        self.start = self.start.forward(n);
        self.next()
    }

    fn __step(&mut self, gap: usize, _owes_gap: &mut bool) -> Option<A> {
        let item = self.start;
        if self.is_empty() {
            return None;
        }
        if gap < item.steps_to(self.end) {
            self.start = item.forward(gap + 1);
        } else {
            self.exhausted = true;
        }
        Some(item)
    }
}

impl<A: Step> DoubleEndedIterator for RangeInclusive<A> {
    fn next_back(&mut self) -> Option<A> {
        let item = self.end;
        if self.is_empty() {
            return None;
        }
        if self.start < item {
            self.end = item.backward(1);
        } else {
            self.exhausted = true;
        }
        Some(item)
    }

    #[inline(always)]
    fn __turn_back(&mut self) -> Option<A> {
        match self.exhausted {
            false if self.start <= self.end => self.exhausted = true,
            true if self.start < self.end => self.end = self.end.backward(1),
            _ => return None,
        }
        Some(self.end)
    }

    fn nth_back(&mut self, n: usize) -> Option<A> {
        if self.is_empty() {
            return None;
        }
        if n > self.start.steps_to(self.end) {
            (self.end, self.exhausted) = (self.start, true);
            return None;
        }
        self.end = self.end.backward(n);
        self.next_back()
    }
}

impl<A: Step> ExactSizeIterator for RangeInclusive<A> {}

impl<A: Step> Iterator for RangeFrom<A> {
    type Item = A;

    fn next(&mut self) -> Option<A> {
        let item = self.start;
        self.start = item.forward(1);
        Some(item)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (usize::MAX, None)
    }

    fn nth(&mut self, n: usize) -> Option<A> {
        self.start = self.start.forward(n);
        self.next()
    }

    fn __step(&mut self, gap: usize, _owes_gap: &mut bool) -> Option<A> {
        let item = self.start;
        self.start = item.forward(gap + 1);
        Some(item)
    }
}
