use super::{Map, exactly};
use crate::intrinsics::is_copy;
use crate::marker::PhantomData;

/// At most one item.
#[derive(Clone)]
pub struct Once<T>(pub(crate) Option<T>);

pub struct Empty<T>(PhantomData<T>);

pub const fn empty<T>() -> Empty<T> {
    Empty(PhantomData)
}

impl<T> Iterator for Empty<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        None
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        exactly(0)
    }
}

impl<T> DoubleEndedIterator for Empty<T> {
    fn next_back(&mut self) -> Option<T> {
        None
    }
}

impl<T> ExactSizeIterator for Empty<T> {}

impl<T> Clone for Empty<T> {
    fn clone(&self) -> Self {
        empty()
    }
}

impl<T> Default for Empty<T> {
    fn default() -> Self {
        empty()
    }
}

pub fn once<T>(item: T) -> Once<T> {
    Once(Some(item))
}

pub fn once_with<T, F: FnOnce() -> T>(make: F) -> Map<Once<F>, fn(F) -> T> {
    let call: fn(F) -> T = |make| make();
    once(make).map(call)
}

impl<T> Iterator for Once<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.0.take()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        exactly(self.0.is_some() as usize)
    }
}

impl<T> DoubleEndedIterator for Once<T> {
    fn next_back(&mut self) -> Option<T> {
        self.0.take()
    }
}

impl<T> ExactSizeIterator for Once<T> {}

#[derive(Clone)]
pub struct Repeat<T>(T);

pub fn repeat<T: Clone>(item: T) -> Repeat<T> {
    Repeat(item)
}

impl<T: Clone> Iterator for Repeat<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        Some(T::clone(&self.0))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (usize::MAX, None)
    }
}

impl<T: Clone> DoubleEndedIterator for Repeat<T> {
    fn next_back(&mut self) -> Option<T> {
        self.next()
    }
}

#[derive(Clone)]
pub struct RepeatN<T> {
    /// `None` once the last has been given away.
    item: Option<T>,
    count: usize,
}

pub fn repeat_n<T: Clone>(item: T, count: usize) -> RepeatN<T> {
    let item = (count > 0).then_some(item);
    RepeatN { item, count }
}

impl<T: Clone> Iterator for RepeatN<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.count = self.count.checked_sub(1)?;
        if is_copy::<T>() {
            return self.item;
        }
        if self.count == 0 { self.item.take() } else { self.item.clone() }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        exactly(self.count)
    }

    fn count(self) -> usize {
        self.count
    }
}

impl<T: Clone> DoubleEndedIterator for RepeatN<T> {
    fn next_back(&mut self) -> Option<T> {
        self.next()
    }
}

impl<T: Clone> ExactSizeIterator for RepeatN<T> {}

#[derive(Clone, Copy)]
pub struct RepeatWith<F>(F);

pub fn repeat_with<T, F: FnMut() -> T>(make: F) -> RepeatWith<F> {
    RepeatWith(make)
}

impl<T, F: FnMut() -> T> Iterator for RepeatWith<F> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        Some((self.0)())
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (usize::MAX, None)
    }
}

#[derive(Clone)]
pub struct FromFn<F>(F);

pub fn from_fn<T, F: FnMut() -> Option<T>>(next: F) -> FromFn<F> {
    FromFn(next)
}

impl<T, F: FnMut() -> Option<T>> Iterator for FromFn<F> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        (self.0)()
    }
}

#[derive(Clone)]
pub struct Successors<T, F> {
    coming: Option<T>,
    after: F,
}

pub fn successors<T, F: FnMut(&T) -> Option<T>>(first: Option<T>, after: F) -> Successors<T, F> {
    Successors {
        coming: first,
        after,
    }
}

impl<T, F: FnMut(&T) -> Option<T>> Iterator for Successors<T, F> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        let item = self.coming.take()?;
        self.coming = (self.after)(&item);
        Some(item)
    }
}
