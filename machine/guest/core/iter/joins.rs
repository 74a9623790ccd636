//! Adapters that draw on several iterators.

use super::Fuse;

type Hint = (usize, Option<usize>);

pub(super) fn add_hints(a: Hint, b: Hint) -> Hint {
    (
        a.0.saturating_add(b.0),
        a.1.zip(b.1).and_then(|(a, b)| a.checked_add(b)),
    )
}

pub(super) fn least_hint(a: Hint, b: Hint) -> Hint {
    let most = match (a.1, b.1) {
        (Some(a), Some(b)) => Some(Ord::min(a, b)),
        (a, b) => a.or(b),
    };
    (Ord::min(a.0, b.0), most)
}

#[derive(Clone)]
pub struct Chain<A, B> {
    pub(super) first: Fuse<A>,
    pub(super) second: B,
}

pub fn chain<A, B>(first: A, second: B) -> Chain<A::IntoIter, B::IntoIter>
where
    A: IntoIterator,
    B: IntoIterator<Item = A::Item>,
{
    Chain {
        first: first.into_iter().fuse(),
        second: second.into_iter(),
    }
}

impl<A: Iterator, B: Iterator<Item = A::Item>> Iterator for Chain<A, B> {
    type Item = A::Item;

    fn next(&mut self) -> Option<A::Item> {
        match self.first.next() {
            Some(item) => Some(item),
            None => self.second.next(),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        add_hints(self.first.size_hint(), self.second.size_hint())
    }
}

impl<A: DoubleEndedIterator, B: DoubleEndedIterator<Item = A::Item>> DoubleEndedIterator
    for Chain<A, B>
{
    fn next_back(&mut self) -> Option<A::Item> {
        match self.second.next_back() {
            Some(item) => Some(item),
            None => self.first.next_back(),
        }
    }
}

/// Two plain iterators are cut to one length at the start, so that a loop needs only one counter.
#[derive(Clone)]
pub struct Zip<A, B>(pub(super) A, pub(super) B);

pub fn zip<A: IntoIterator, B: IntoIterator>(a: A, b: B) -> Zip<A::IntoIter, B::IntoIter> {
    let mut pairs = Zip(a.into_iter(), b.into_iter());
    if pairs.__is_plain() {
        pairs.__truncate(Ord::min(pairs.0.size_hint().0, pairs.1.size_hint().0));
    }
    pairs
}

impl<A: Iterator, B: Iterator> Iterator for Zip<A, B> {
    type Item = (A::Item, B::Item);

    fn next(&mut self) -> Option<(A::Item, B::Item)> {
        Some((self.0.next()?, self.1.next()?))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        if Self::__is_plain(self) {
            return self.0.size_hint();
        }
        least_hint(self.0.size_hint(), self.1.size_hint())
    }

    fn __is_plain(&self) -> bool {
        self.0.__is_plain() && self.1.__is_plain()
    }

    fn __truncate(&mut self, len: usize) {
        self.0.__truncate(len);
        self.1.__truncate(len);
    }
}

impl<A, B> DoubleEndedIterator for Zip<A, B>
where
    A: DoubleEndedIterator + ExactSizeIterator,
    B: DoubleEndedIterator + ExactSizeIterator,
{
    fn next_back(&mut self) -> Option<(A::Item, B::Item)> {
        if Self::__is_plain(self) {
            return Some((self.0.next_back()?, self.1.next_back()?));
        }
        let (a, b) = (self.0.len(), self.1.len());
        Some((
            self.0.nth_back(a.saturating_sub(b))?,
            self.1.nth_back(b.saturating_sub(a))?,
        ))
    }
}

impl<A: ExactSizeIterator, B: ExactSizeIterator> ExactSizeIterator for Zip<A, B> {}

#[derive(Clone)]
pub struct Cycle<I> {
    pub(super) original: I,
    pub(super) current: I,
}

impl<I: Iterator + Clone> Iterator for Cycle<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        let mut restarted = false;
        loop {
            let item = self.current.next();
            if item.is_some() || restarted {
                return item;
            }
            self.current = self.original.clone();
            restarted = true;
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        match self.original.size_hint() {
            (0, Some(0)) => (0, Some(0)),
            (0, _) => (0, None),
            _ => (usize::MAX, None),
        }
    }
}

pub struct FlatMap<I, U: IntoIterator, F> {
    pub(super) outer: I,
    pub(super) expand: F,
    pub(super) front: Option<U::IntoIter>,
    pub(super) back: Option<U::IntoIter>,
}

pub struct Flatten<I: Iterator>
where
    I::Item: IntoIterator,
{
    pub(super) outer: I,
    pub(super) front: Option<<I::Item as IntoIterator>::IntoIter>,
    pub(super) back: Option<<I::Item as IntoIterator>::IntoIter>,
}

/// The next item of the group at one end. When the outer iterator runs dry, the group that was
/// begun at the far end moves to this one, so that `step` is compiled once.
macro_rules! flat_step {
    ($this:ident, $near:ident, $far:ident, $step:ident, $group:ident => $items:expr) => {
        loop {
            if let Some(items) = &mut $this.$near
                && let Some(item) = items.$step()
            {
                return Some(item);
            }
            $this.$near = match $this.outer.$step() {
                Some($group) => Some(IntoIterator::into_iter($items)),
                None => $this.$far.take(),
            };
            if $this.$near.is_none() {
                return None;
            }
        }
    };
}

impl<I: Iterator, U: IntoIterator, F: FnMut(I::Item) -> U> Iterator for FlatMap<I, U, F> {
    type Item = U::Item;

    fn next(&mut self) -> Option<U::Item> {
        flat_step!(self, front, back, next, seed => (self.expand)(seed))
    }
}

impl<I: DoubleEndedIterator, U: IntoIterator, F: FnMut(I::Item) -> U> DoubleEndedIterator
    for FlatMap<I, U, F>
where
    U::IntoIter: DoubleEndedIterator,
{
    fn next_back(&mut self) -> Option<U::Item> {
        flat_step!(self, back, front, next_back, seed => (self.expand)(seed))
    }
}

impl<I: Clone, U: IntoIterator, F: Clone> Clone for FlatMap<I, U, F>
where
    U::IntoIter: Clone,
{
    fn clone(&self) -> Self {
        Self {
            outer: self.outer.clone(),
            expand: self.expand.clone(),
            front: self.front.clone(),
            back: self.back.clone(),
        }
    }
}

impl<I: Iterator> Iterator for Flatten<I>
where
    I::Item: IntoIterator,
{
    type Item = <I::Item as IntoIterator>::Item;

    fn next(&mut self) -> Option<Self::Item> {
        flat_step!(self, front, back, next, group => group)
    }
}

impl<I: DoubleEndedIterator> DoubleEndedIterator for Flatten<I>
where
    I::Item: IntoIterator,
    <I::Item as IntoIterator>::IntoIter: DoubleEndedIterator,
{
    fn next_back(&mut self) -> Option<Self::Item> {
        flat_step!(self, back, front, next_back, group => group)
    }
}

impl<I: Iterator + Clone> Clone for Flatten<I>
where
    I::Item: IntoIterator,
    <I::Item as IntoIterator>::IntoIter: Clone,
{
    fn clone(&self) -> Self {
        Self {
            outer: self.outer.clone(),
            front: self.front.clone(),
            back: self.back.clone(),
        }
    }
}
