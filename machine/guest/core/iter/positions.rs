//! Adapters that count items.

use crate::mem;

#[derive(Clone)]
pub struct Enumerate<I> {
    pub(super) inner: I,
    pub(super) count: usize,
}

impl<I: Iterator> Iterator for Enumerate<I> {
    type Item = (usize, I::Item);

    fn next(&mut self) -> Option<(usize, I::Item)> {
        let item = self.inner.next()?;
        let index = self.count;
        self.count = index + 1;
        Some((index, item))
    }

    fn __is_plain(&self) -> bool {
        self.inner.__is_plain()
    }

    fn __truncate(&mut self, len: usize) {
        self.inner.__truncate(len);
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.inner.size_hint()
    }
}

impl<I: DoubleEndedIterator + ExactSizeIterator> DoubleEndedIterator for Enumerate<I> {
    fn next_back(&mut self) -> Option<(usize, I::Item)> {
        let item = self.inner.next_back()?;
        Some((self.count + self.inner.len(), item))
    }
}

impl<I: ExactSizeIterator> ExactSizeIterator for Enumerate<I> {}

#[derive(Clone)]
pub struct Skip<I> {
    pub(super) inner: I,
    pub(super) count: usize,
}

impl<I: Iterator> Iterator for Skip<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        let count = mem::replace(&mut self.count, 0);
        self.inner.nth(count)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let (least, most) = self.inner.size_hint();
        (
            least.saturating_sub(self.count),
            most.map(|most| most.saturating_sub(self.count)),
        )
    }
}

impl<I: DoubleEndedIterator + ExactSizeIterator> DoubleEndedIterator for Skip<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        if self.inner.len() > self.count {
            self.inner.next_back()
        } else {
            None
        }
    }
}

impl<I: ExactSizeIterator> ExactSizeIterator for Skip<I> {}

#[derive(Clone)]
pub struct Take<I> {
    pub(super) inner: I,
    pub(super) count: usize,
}

impl<I: Iterator> Iterator for Take<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        if self.count == 0 {
            return None;
        }
        self.count -= 1;
        self.inner.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        super::joins::least_hint(super::exactly(self.count), self.inner.size_hint())
    }
}

impl<I: DoubleEndedIterator + ExactSizeIterator> DoubleEndedIterator for Take<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        if self.count == 0 {
            return None;
        }
        let excess = self.inner.len().saturating_sub(self.count);
        self.count -= 1;
        self.inner.nth_back(excess)
    }
}

impl<I: ExactSizeIterator> ExactSizeIterator for Take<I> {}

#[derive(Clone)]
pub struct StepBy<I> {
    pub(super) inner: I,
    /// How many items lie between two that are given.
    pub(super) gap: usize,
    /// The gap after the last item given is yet to be skipped.
    pub(super) owes_gap: bool,
}

impl<I: Iterator> StepBy<I> {
    fn steps_in(&self, len: usize) -> usize {
        if self.owes_gap {
            len / (self.gap + 1)
        } else {
            len.div_ceil(self.gap + 1)
        }
    }
}

impl<I: Iterator> Iterator for StepBy<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        self.inner.__step(self.gap, &mut self.owes_gap)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let (least, most) = self.inner.size_hint();
        (self.steps_in(least), most.map(|most| self.steps_in(most)))
    }
}

impl<I: DoubleEndedIterator + ExactSizeIterator> DoubleEndedIterator for StepBy<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        let through_last = self.inner.len() + if self.owes_gap { 0 } else { self.gap };
        self.inner.nth_back(through_last % (self.gap + 1))
    }
}

impl<I: ExactSizeIterator> ExactSizeIterator for StepBy<I> {}
