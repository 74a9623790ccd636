use super::{
    Chain, Cloned, Copied, Cycle, Enumerate, Filter, FilterMap, FlatMap, Flatten, Fuse, Inspect,
    Map, MapWhile, Peekable, Product, Rev, Scan, Skip, SkipWhile, StepBy, Sum, Take, TakeWhile,
    Zip,
};
use crate::cmp::Ordering;
use crate::intrinsics::check;
use crate::ops::Try;

pub trait Iterator {
    type Item;

    fn next(&mut self) -> Option<Self::Item>;

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, None)
    }

    fn nth(&mut self, mut n: usize) -> Option<Self::Item> {
        loop {
            let item = self.next()?;
            if n == 0 {
                return Some(item);
            }
            n -= 1;
        }
    }

    /// The next item of a `for` loop. Nothing else sees the iterator again, but to drop it.
    #[inline(always)]
    fn __turn(&mut self) -> Option<Self::Item> {
        self.next()
    }

    /// The next item of `step_by(gap + 1)`. A range overrides this to skip after each item.
    fn __step(&mut self, gap: usize, owes_gap: &mut bool) -> Option<Self::Item> {
        let skipped = if *owes_gap { gap } else { 0 };
        *owes_gap = true;
        self.nth(skipped)
    }

    /// Whether its size is known, and nothing can tell if items are taken off its end.
    fn __is_plain(&self) -> bool {
        false
    }

    /// Keeps only the first `len` items of a plain iterator, which has at least that many.
    fn __truncate(&mut self, _len: usize) {}

    fn by_ref(&mut self) -> &mut Self {
        self
    }

    fn map<B, F: FnMut(Self::Item) -> B>(self, change: F) -> Map<Self, F> {
        Map {
            inner: self,
            change,
        }
    }

    fn copied<'a, T: Copy>(self) -> Copied<Self>
    where
        Self: Iterator<Item = &'a T>,
    {
        Copied(self)
    }

    fn cloned<'a, T: Clone>(self) -> Cloned<Self>
    where
        Self: Iterator<Item = &'a T>,
    {
        Cloned(self)
    }

    fn inspect<F: FnMut(&Self::Item)>(self, look: F) -> Inspect<Self, F> {
        Inspect { inner: self, look }
    }

    fn scan<S, B, F>(self, state: S, step: F) -> Scan<Self, S, F>
    where
        F: FnMut(&mut S, Self::Item) -> Option<B>,
    {
        Scan {
            inner: self,
            state,
            step,
        }
    }

    fn rev(self) -> Rev<Self>
    where
        Self: DoubleEndedIterator,
    {
        Rev(self)
    }

    fn filter<P: FnMut(&Self::Item) -> bool>(self, keep: P) -> Filter<Self, P> {
        Filter { inner: self, keep }
    }

    fn filter_map<B, F: FnMut(Self::Item) -> Option<B>>(self, change: F) -> FilterMap<Self, F> {
        FilterMap {
            inner: self,
            change,
        }
    }

    fn map_while<B, P: FnMut(Self::Item) -> Option<B>>(self, change: P) -> MapWhile<Self, P> {
        MapWhile {
            inner: self,
            change,
        }
    }

    fn skip_while<P: FnMut(&Self::Item) -> bool>(self, skip: P) -> SkipWhile<Self, P> {
        SkipWhile {
            inner: self,
            skip,
            started: false,
        }
    }

    fn take_while<P: FnMut(&Self::Item) -> bool>(self, keep: P) -> TakeWhile<Self, P> {
        TakeWhile {
            inner: self,
            keep,
            ended: false,
        }
    }

    fn peekable(self) -> Peekable<Self> {
        Peekable {
            inner: self,
            peeked: None,
        }
    }

    fn fuse(self) -> Fuse<Self> {
        Fuse {
            inner: self,
            ended: false,
        }
    }

    fn enumerate(self) -> Enumerate<Self> {
        Enumerate {
            inner: self,
            count: 0,
        }
    }

    fn skip(self, count: usize) -> Skip<Self> {
        Skip { inner: self, count }
    }

    fn take(self, count: usize) -> Take<Self> {
        Take { inner: self, count }
    }

    fn step_by(self, step: usize) -> StepBy<Self> {
        check(step != 0, "`step_by` was given a step of zero");
        StepBy {
            inner: self,
            gap: step - 1,
            owes_gap: false,
        }
    }

    fn chain<U>(self, other: U) -> Chain<Self, U::IntoIter>
    where
        U: IntoIterator<Item = Self::Item>,
    {
        Chain {
            first: self.fuse(),
            second: other.into_iter(),
        }
    }

    fn zip<U: IntoIterator>(self, other: U) -> Zip<Self, U::IntoIter> {
        super::zip(self, other)
    }

    fn cycle(self) -> Cycle<Self>
    where
        Self: Clone,
    {
        Cycle {
            current: Clone::clone(&self),
            original: self,
        }
    }

    fn flat_map<U: IntoIterator, F: FnMut(Self::Item) -> U>(
        self,
        expand: F,
    ) -> FlatMap<Self, U, F> {
        FlatMap {
            outer: self,
            expand,
            front: None,
            back: None,
        }
    }

    fn flatten(self) -> Flatten<Self>
    where
        Self::Item: IntoIterator,
    {
        Flatten {
            outer: self,
            front: None,
            back: None,
        }
    }

    fn collect<B: FromIterator<Self::Item>>(self) -> B {
        B::from_iter(self)
    }

    fn partition<B, F>(mut self, mut test: F) -> (B, B)
    where
        B: Default + Extend<Self::Item>,
        F: FnMut(&Self::Item) -> bool,
    {
        let (mut passed, mut failed) = (B::default(), B::default());
        while let Some(item) = self.next() {
            B::extend(
                if test(&item) {
                    &mut passed
                } else {
                    &mut failed
                },
                Some(item),
            );
        }
        (passed, failed)
    }

    fn unzip<A, B, FromA, FromB>(mut self) -> (FromA, FromB)
    where
        FromA: Default + Extend<A>,
        FromB: Default + Extend<B>,
        Self: Iterator<Item = (A, B)>,
    {
        let (mut firsts, mut seconds) = (FromA::default(), FromB::default());
        while let Some((first, second)) = self.next() {
            firsts.extend(Some(first));
            seconds.extend(Some(second));
        }
        (firsts, seconds)
    }

    fn fold<B, F: FnMut(B, Self::Item) -> B>(mut self, mut total: B, mut step: F) -> B {
        while let Some(item) = self.next() {
            total = step(total, item);
        }
        total
    }

    fn try_fold<B, F, R>(&mut self, mut total: B, mut step: F) -> R
    where
        F: FnMut(B, Self::Item) -> R,
        R: Try<Output = B>,
    {
        while let Some(item) = self.next() {
            match R::branch(step(total, item)) {
                Ok(next) => total = next,
                Err(stop) => return stop,
            }
        }
        R::from_output(total)
    }

    fn for_each<F: FnMut(Self::Item)>(mut self, mut visit: F) {
        while let Some(item) = self.next() {
            visit(item);
        }
    }

    fn try_for_each<F, R>(&mut self, mut visit: F) -> R
    where
        F: FnMut(Self::Item) -> R,
        R: Try<Output = ()>,
    {
        self.try_fold((), move |(), item| visit(item))
    }

    fn reduce<F>(mut self, mut step: F) -> Option<Self::Item>
    where
        F: FnMut(Self::Item, Self::Item) -> Self::Item,
    {
        // With one call of `next`, a chain of adapters is compiled once.
        let mut total = None;
        while let Some(item) = self.next() {
            total = Some(match total {
                Some(so_far) => step(so_far, item),
                None => item,
            });
        }
        total
    }

    fn count(mut self) -> usize {
        let mut count = 0;
        while let Some(_) = self.next() {
            count += 1;
        }
        count
    }

    fn last(self) -> Option<Self::Item> {
        self.fold(None, |_, item| Some(item))
    }

    fn sum<S: Sum<Self::Item>>(self) -> S {
        S::sum(self)
    }

    fn product<P: Product<Self::Item>>(self) -> P {
        P::product(self)
    }

    fn all<F: FnMut(Self::Item) -> bool>(&mut self, mut test: F) -> bool {
        while let Some(item) = self.next() {
            if !test(item) {
                return false;
            }
        }
        true
    }

    fn any<F: FnMut(Self::Item) -> bool>(&mut self, mut test: F) -> bool {
        while let Some(item) = self.next() {
            if test(item) {
                return true;
            }
        }
        false
    }

    fn find<P: FnMut(&Self::Item) -> bool>(&mut self, mut test: P) -> Option<Self::Item> {
        loop {
            let item = self.next()?;
            if test(&item) {
                return Some(item);
            }
        }
    }

    fn find_map<B, F: FnMut(Self::Item) -> Option<B>>(&mut self, mut change: F) -> Option<B> {
        loop {
            if let Some(found) = change(self.next()?) {
                return Some(found);
            }
        }
    }

    fn position<P: FnMut(Self::Item) -> bool>(&mut self, mut test: P) -> Option<usize> {
        let mut index = 0;
        while !test(self.next()?) {
            index += 1;
        }
        Some(index)
    }

    fn rposition<P: FnMut(Self::Item) -> bool>(&mut self, mut test: P) -> Option<usize>
    where
        Self: ExactSizeIterator + DoubleEndedIterator,
    {
        while !test(self.next_back()?) {}
        Some(self.len())
    }

    fn max(self) -> Option<Self::Item>
    where
        Self::Item: Ord,
    {
        self.reduce(|best, item| if Ord::__exceeds(&best, &item) { best } else { item })
    }

    fn min(self) -> Option<Self::Item>
    where
        Self::Item: Ord,
    {
        self.reduce(|best, item| if Ord::__exceeds(&best, &item) { item } else { best })
    }

    fn max_by<F>(self, mut compare: F) -> Option<Self::Item>
    where
        F: FnMut(&Self::Item, &Self::Item) -> Ordering,
    {
        self.reduce(move |best, item| {
            if compare(&best, &item).is_gt() {
                best
            } else {
                item
            }
        })
    }

    fn min_by<F>(self, mut compare: F) -> Option<Self::Item>
    where
        F: FnMut(&Self::Item, &Self::Item) -> Ordering,
    {
        self.reduce(move |best, item| {
            if compare(&best, &item).is_gt() {
                item
            } else {
                best
            }
        })
    }

    fn max_by_key<B: Ord, F: FnMut(&Self::Item) -> B>(self, key: F) -> Option<Self::Item> {
        best_by_key(self, key, |new: &B, best: &B| !B::__exceeds(best, new))
    }

    fn min_by_key<B: Ord, F: FnMut(&Self::Item) -> B>(self, key: F) -> Option<Self::Item> {
        best_by_key(self, key, |new: &B, best: &B| B::__exceeds(best, new))
    }

    fn cmp<I: IntoIterator<Item = Self::Item>>(mut self, other: I) -> Ordering
    where
        Self::Item: Ord,
    {
        let mut other = other.into_iter();
        loop {
            let (left, right) = (self.next(), other.next());
            let order = Ord::cmp(&left, &right);
            if order.is_ne() || left.is_none() {
                return order;
            }
        }
    }

    fn partial_cmp<I: IntoIterator>(mut self, other: I) -> Option<Ordering>
    where
        Self::Item: PartialOrd<I::Item>,
    {
        let mut other = other.into_iter();
        loop {
            match (self.next(), other.next()) {
                (Some(left), Some(right)) => match PartialOrd::partial_cmp(&left, &right) {
                    Some(Ordering::Equal) => {}
                    order => return order,
                },
                (left, right) => return Some(Ord::cmp(&left.is_some(), &right.is_some())),
            }
        }
    }

    fn eq<I: IntoIterator>(mut self, other: I) -> bool
    where
        Self::Item: PartialEq<I::Item>,
    {
        let mut other = other.into_iter();
        loop {
            match (self.next(), other.next()) {
                (Some(left), Some(right)) if left == right => {}
                (None, None) => return true,
                _ => return false,
            }
        }
    }

    fn ne<I: IntoIterator>(self, other: I) -> bool
    where
        Self::Item: PartialEq<I::Item>,
    {
        !Iterator::eq(self, other)
    }

    fn lt<I: IntoIterator>(self, other: I) -> bool
    where
        Self::Item: PartialOrd<I::Item>,
    {
        Iterator::partial_cmp(self, other).is_some_and(Ordering::is_lt)
    }

    fn le<I: IntoIterator>(self, other: I) -> bool
    where
        Self::Item: PartialOrd<I::Item>,
    {
        Iterator::partial_cmp(self, other).is_some_and(Ordering::is_le)
    }

    fn gt<I: IntoIterator>(self, other: I) -> bool
    where
        Self::Item: PartialOrd<I::Item>,
    {
        Iterator::partial_cmp(self, other).is_some_and(Ordering::is_gt)
    }

    fn ge<I: IntoIterator>(self, other: I) -> bool
    where
        Self::Item: PartialOrd<I::Item>,
    {
        Iterator::partial_cmp(self, other).is_some_and(Ordering::is_ge)
    }

    fn is_sorted(self) -> bool
    where
        Self::Item: PartialOrd,
    {
        self.is_sorted_by(|a, b| *a <= *b)
    }

    fn is_sorted_by<F: FnMut(&Self::Item, &Self::Item) -> bool>(mut self, mut in_order: F) -> bool {
        let mut previous: Option<Self::Item> = None;
        while let Some(item) = self.next() {
            if let Some(previous) = &previous
                && !in_order(previous, &item)
            {
                return false;
            }
            previous = Some(item);
        }
        true
    }

    fn is_sorted_by_key<F: FnMut(Self::Item) -> K, K: PartialOrd>(self, key: F) -> bool {
        self.map(key).is_sorted()
    }
}

fn best_by_key<I: Iterator, K>(
    mut items: I,
    mut key: impl FnMut(&I::Item) -> K,
    beats: impl Fn(&K, &K) -> bool,
) -> Option<I::Item> {
    let mut best: Option<I::Item> = None;
    let mut best_key = crate::mem::MaybeUninit::<K>::uninit();
    while let Some(item) = items.next() {
        let item_key = key(&item);
        if best.is_none() || beats(&item_key, unsafe { best_key.assume_init_ref() }) {
            if crate::mem::needs_drop::<K>() && best.is_some() {
                unsafe { best_key.assume_init_drop() };
            }
            best = Some(item);
            best_key = crate::mem::MaybeUninit::new(item_key);
        }
    }
    if crate::mem::needs_drop::<K>() && best.is_some() {
        unsafe { best_key.assume_init_drop() };
    }
    best
}
