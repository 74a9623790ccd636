//! Adapters that look at items to decide whether to give them.

#[derive(Clone)]
pub struct Filter<I, P> {
    pub(super) inner: I,
    pub(super) keep: P,
}

impl<I: Iterator, P: FnMut(&I::Item) -> bool> Iterator for Filter<I, P> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        loop {
            let item = self.inner.next()?;
            if (self.keep)(&item) {
                return Some(item);
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, self.inner.size_hint().1)
    }
}

impl<I: DoubleEndedIterator, P: FnMut(&I::Item) -> bool> DoubleEndedIterator for Filter<I, P> {
    fn next_back(&mut self) -> Option<I::Item> {
        self.inner.rfind(&mut self.keep)
    }
}

#[derive(Clone)]
pub struct FilterMap<I, F> {
    pub(super) inner: I,
    pub(super) change: F,
}

impl<B, I: Iterator, F: FnMut(I::Item) -> Option<B>> Iterator for FilterMap<I, F> {
    type Item = B;

    fn next(&mut self) -> Option<B> {
        self.inner.find_map(&mut self.change)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, self.inner.size_hint().1)
    }
}

impl<B, I: DoubleEndedIterator, F: FnMut(I::Item) -> Option<B>> DoubleEndedIterator
    for FilterMap<I, F>
{
    fn next_back(&mut self) -> Option<B> {
        super::Rev(&mut self.inner).find_map(&mut self.change)
    }
}

#[derive(Clone)]
pub struct MapWhile<I, F> {
    pub(super) inner: I,
    pub(super) change: F,
}

impl<B, I: Iterator, F: FnMut(I::Item) -> Option<B>> Iterator for MapWhile<I, F> {
    type Item = B;

    fn next(&mut self) -> Option<B> {
        let item = self.inner.next()?;
        (self.change)(item)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, self.inner.size_hint().1)
    }
}

#[derive(Clone)]
pub struct SkipWhile<I, P> {
    pub(super) inner: I,
    pub(super) skip: P,
    pub(super) started: bool,
}

impl<I: Iterator, P: FnMut(&I::Item) -> bool> Iterator for SkipWhile<I, P> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        loop {
            let item = self.inner.next()?;
            if self.started || !(self.skip)(&item) {
                self.started = true;
                return Some(item);
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, self.inner.size_hint().1)
    }
}

#[derive(Clone)]
pub struct TakeWhile<I, P> {
    pub(super) inner: I,
    pub(super) keep: P,
    pub(super) ended: bool,
}

impl<I: Iterator, P: FnMut(&I::Item) -> bool> Iterator for TakeWhile<I, P> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        if !self.ended {
            let item = self.inner.next()?;
            if (self.keep)(&item) {
                return Some(item);
            }
            self.ended = true;
        }
        None
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (
            0,
            if self.ended {
                Some(0)
            } else {
                self.inner.size_hint().1
            },
        )
    }
}

#[derive(Clone, Default)]
pub struct Fuse<I> {
    pub(super) inner: I,
    pub(super) ended: bool,
}

impl<I: Iterator> Iterator for Fuse<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        if !self.ended {
            if let Some(item) = self.inner.next() {
                return Some(item);
            }
            self.ended = true;
        }
        None
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        if self.ended {
            super::exactly(0)
        } else {
            self.inner.size_hint()
        }
    }
}

impl<I: DoubleEndedIterator> DoubleEndedIterator for Fuse<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        if self.ended {
            return None;
        }
        let item = self.inner.next_back();
        self.ended = item.is_none();
        item
    }
}

impl<I: ExactSizeIterator> ExactSizeIterator for Fuse<I> {}

pub struct Peekable<I: Iterator> {
    pub(super) inner: I,
    pub(super) peeked: Option<Option<I::Item>>,
}

impl<I: Iterator + Clone> Clone for Peekable<I>
where
    I::Item: Clone,
{
    fn clone(&self) -> Self {
        Self {
            inner: self.inner.clone(),
            peeked: self.peeked.clone(),
        }
    }
}

impl<I: Iterator> Peekable<I> {
    pub fn peek(&mut self) -> Option<&I::Item> {
        self.peek_mut().map(|item| &*item)
    }

    pub fn peek_mut(&mut self) -> Option<&mut I::Item> {
        let inner = &mut self.inner;
        self.peeked
            .get_or_insert_with(move || I::next(inner))
            .as_mut()
    }

    pub fn next_if(&mut self, test: impl FnOnce(&I::Item) -> bool) -> Option<I::Item> {
        if test(self.peek()?) {
            self.peeked.take().flatten()
        } else {
            None
        }
    }

    pub fn next_if_map<R>(
        &mut self,
        change: impl FnOnce(I::Item) -> Result<R, I::Item>,
    ) -> Option<R> {
        let outcome = self.next().map(change);
        if let Some(Ok(value)) = outcome {
            return Some(value);
        }
        self.peeked = Some(outcome.and_then(Result::err));
        None
    }

    pub fn next_if_eq<T: ?Sized>(&mut self, expected: &T) -> Option<I::Item>
    where
        I::Item: PartialEq<T>,
    {
        self.next_if(|item| *item == *expected)
    }
}

impl<I: Iterator> Iterator for Peekable<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        match self.peeked.take() {
            Some(item) => item,
            None => self.inner.next(),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        match self.peeked {
            Some(None) => super::exactly(0),
            Some(Some(_)) => super::joins::add_hints(super::exactly(1), self.inner.size_hint()),
            None => self.inner.size_hint(),
        }
    }
}

impl<I: DoubleEndedIterator> DoubleEndedIterator for Peekable<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        if let Some(None) = self.peeked {
            return None;
        }
        self.inner
            .next_back()
            .or_else(|| self.peeked.take().flatten())
    }
}

impl<I: ExactSizeIterator> ExactSizeIterator for Peekable<I> {}
