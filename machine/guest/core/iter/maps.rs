//! Adapters that give one item for each that they take.

#[derive(Clone)]
pub struct Map<I, F> {
    pub(super) inner: I,
    pub(super) change: F,
}

impl<B, I: Iterator, F: FnMut(I::Item) -> B> Iterator for Map<I, F> {
    type Item = B;

    fn next(&mut self) -> Option<B> {
        let item = self.inner.next()?;
        Some((self.change)(item))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.inner.size_hint()
    }
}

impl<B, I: DoubleEndedIterator, F: FnMut(I::Item) -> B> DoubleEndedIterator for Map<I, F> {
    fn next_back(&mut self) -> Option<B> {
        let item = self.inner.next_back()?;
        Some((self.change)(item))
    }
}

impl<B, I: ExactSizeIterator, F: FnMut(I::Item) -> B> ExactSizeIterator for Map<I, F> {}

macro_rules! copies {
    ($name:ident, $bound:ident, $method:ident) => {
        #[derive(Clone)]
        pub struct $name<I>(pub(super) I);

        impl<'a, T: $bound, I: Iterator<Item = &'a T>> Iterator for $name<I> {
            type Item = T;

            fn next(&mut self) -> Option<T> {
                self.0.next().$method()
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                self.0.size_hint()
            }

            fn nth(&mut self, n: usize) -> Option<T> {
                self.0.nth(n).$method()
            }
        }

        impl<'a, T: $bound, I: DoubleEndedIterator<Item = &'a T>> DoubleEndedIterator for $name<I> {
            fn next_back(&mut self) -> Option<T> {
                self.0.next_back().$method()
            }
        }

        impl<'a, T: $bound, I: ExactSizeIterator<Item = &'a T>> ExactSizeIterator for $name<I> {}
    };
}

copies!(Copied, Copy, copied);
copies!(Cloned, Clone, cloned);

#[derive(Clone)]
pub struct Inspect<I, F> {
    pub(super) inner: I,
    pub(super) look: F,
}

impl<I: Iterator, F: FnMut(&I::Item)> Iterator for Inspect<I, F> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        let item = self.inner.next()?;
        (self.look)(&item);
        Some(item)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.inner.size_hint()
    }
}

impl<I: DoubleEndedIterator, F: FnMut(&I::Item)> DoubleEndedIterator for Inspect<I, F> {
    fn next_back(&mut self) -> Option<I::Item> {
        let item = self.inner.next_back()?;
        (self.look)(&item);
        Some(item)
    }
}

impl<I: ExactSizeIterator, F: FnMut(&I::Item)> ExactSizeIterator for Inspect<I, F> {}

#[derive(Clone)]
pub struct Scan<I, S, F> {
    pub(super) inner: I,
    pub(super) state: S,
    pub(super) step: F,
}

impl<B, I: Iterator, S, F: FnMut(&mut S, I::Item) -> Option<B>> Iterator for Scan<I, S, F> {
    type Item = B;

    fn next(&mut self) -> Option<B> {
        let item = self.inner.next()?;
        (self.step)(&mut self.state, item)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, self.inner.size_hint().1)
    }
}

#[derive(Clone)]
pub struct Rev<I>(pub(super) I);

impl<I: DoubleEndedIterator> Iterator for Rev<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        self.0.next_back()
    }

    #[inline(always)]
    fn __turn(&mut self) -> Option<I::Item> {
        self.0.__turn_back()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }

    fn nth(&mut self, n: usize) -> Option<I::Item> {
        self.0.nth_back(n)
    }
}

impl<I: DoubleEndedIterator> DoubleEndedIterator for Rev<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        self.0.next()
    }
}

impl<I: DoubleEndedIterator + ExactSizeIterator> ExactSizeIterator for Rev<I> {}
