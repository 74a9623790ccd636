use crate::ops::Try;

pub trait IntoIterator {
    type Item;
    type IntoIter: Iterator<Item = Self::Item>;

    fn into_iter(self) -> Self::IntoIter;
}

impl<I: Iterator> IntoIterator for I {
    type Item = <I as Iterator>::Item;
    type IntoIter = I;

    fn into_iter(self) -> I {
        self
    }
}

pub trait DoubleEndedIterator: Iterator {
    fn next_back(&mut self) -> Option<Self::Item>;

    #[inline(always)]
    fn __turn_back(&mut self) -> Option<Self::Item> {
        self.next_back()
    }

    fn nth_back(&mut self, mut n: usize) -> Option<Self::Item> {
        loop {
            let item = self.next_back()?;
            if n == 0 {
                return Some(item);
            }
            n -= 1;
        }
    }

    fn rfold<B, F: FnMut(B, Self::Item) -> B>(self, total: B, step: F) -> B {
        self.rev().fold(total, step)
    }

    fn try_rfold<B, F, R>(&mut self, total: B, step: F) -> R
    where
        F: FnMut(B, Self::Item) -> R,
        R: Try<Output = B>,
    {
        super::Rev(self).try_fold(total, step)
    }

    fn rfind<P: FnMut(&Self::Item) -> bool>(&mut self, mut test: P) -> Option<Self::Item> {
        loop {
            let item = self.next_back()?;
            if test(&item) {
                return Some(item);
            }
        }
    }
}

pub trait ExactSizeIterator: Iterator {
    fn len(&self) -> usize {
        self.size_hint().0
    }
}

/// Holds for every iterator: nothing here relies on it.
pub trait FusedIterator: Iterator {}

pub trait FromIterator<A>: Sized {
    fn from_iter<I: IntoIterator<Item = A>>(items: I) -> Self;
}

pub trait Extend<A> {
    fn extend<I: IntoIterator<Item = A>>(&mut self, items: I);
}

impl<I: Iterator + ?Sized> Iterator for &mut I {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        I::next(&mut **self)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        I::size_hint(&**self)
    }

    fn nth(&mut self, n: usize) -> Option<I::Item> {
        I::nth(&mut **self, n)
    }
}

impl<I: DoubleEndedIterator + ?Sized> DoubleEndedIterator for &mut I {
    fn next_back(&mut self) -> Option<I::Item> {
        I::next_back(&mut **self)
    }
}

impl<I: ExactSizeIterator + ?Sized> ExactSizeIterator for &mut I {}
