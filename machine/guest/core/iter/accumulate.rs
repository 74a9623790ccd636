#[cfg(debug_assertions)]
use crate::debugging::checks::{add, mul};
#[cfg(not(debug_assertions))]
use crate::intrinsics::{add, mul};
use crate::intrinsics::{self, cast};
use crate::num::{Integer, Wrapping};

macro_rules! accumulator {
    ($name:ident, $method:ident, $start:literal, $combine:ident) => {
        pub trait $name<A = Self>: Sized {
            fn $method<I: Iterator<Item = A>>(items: I) -> Self;
        }

        impl<T: Integer> $name<T> for T {
            fn $method<I: Iterator<Item = T>>(mut items: I) -> T {
                let mut total: T = cast($start);
                while let Some(item) = items.next() {
                    total = $combine(total, item);
                }
                total
            }
        }

        impl<'a, T: Integer> $name<&'a T> for T {
            fn $method<I: Iterator<Item = &'a T>>(items: I) -> T {
                <T as $name<T>>::$method(items.copied())
            }
        }

        impl<T: Integer> $name<Wrapping<T>> for Wrapping<T> {
            fn $method<I: Iterator<Item = Self>>(items: I) -> Self {
                Wrapping(items.fold(cast($start), |total, item| intrinsics::$combine(total, item.0)))
            }
        }

        impl<'a, T: Integer> $name<&'a Wrapping<T>> for Wrapping<T> {
            fn $method<I: Iterator<Item = &'a Self>>(items: I) -> Self {
                <Self as $name>::$method(items.copied())
            }
        }

        impl<T: $name<U>, U> $name<Option<U>> for Option<T> {
            fn $method<I: Iterator<Item = Option<U>>>(items: I) -> Self {
                until_error(items.map(|item| item.ok_or(())), |values| {
                    T::$method(values)
                })
                .ok()
            }
        }

        impl<T: $name<U>, U, E> $name<Result<U, E>> for Result<T, E> {
            fn $method<I: Iterator<Item = Result<U, E>>>(items: I) -> Self {
                until_error(items, |values| T::$method(values))
            }
        }
    };
}

accumulator!(Sum, sum, 0u8, add);
accumulator!(Product, product, 1u8, mul);

impl FromIterator<()> for () {
    fn from_iter<I: IntoIterator<Item = ()>>(items: I) {
        for () in items {}
    }
}

impl<A, B, X: Default + Extend<A>, Y: Default + Extend<B>> FromIterator<(A, B)> for (X, Y) {
    fn from_iter<I: IntoIterator<Item = (A, B)>>(items: I) -> Self {
        items.into_iter().unzip()
    }
}

impl<A, B, X: Extend<A>, Y: Extend<B>> Extend<(A, B)> for (X, Y) {
    fn extend<I: IntoIterator<Item = (A, B)>>(&mut self, items: I) {
        for (first, second) in items {
            self.0.extend(Some(first));
            self.1.extend(Some(second));
        }
    }
}

impl<A, V: FromIterator<A>> FromIterator<Option<A>> for Option<V> {
    fn from_iter<I: IntoIterator<Item = Option<A>>>(items: I) -> Self {
        let results = items.into_iter().map(|item| item.ok_or(()));
        until_error(results, |values| V::from_iter(values)).ok()
    }
}

impl<A, E, V: FromIterator<A>> FromIterator<Result<A, E>> for Result<V, E> {
    fn from_iter<I: IntoIterator<Item = Result<A, E>>>(items: I) -> Self {
        until_error(items.into_iter(), |values| V::from_iter(values))
    }
}

/// The values of an iterator of results, up to its first error.
struct Successes<I, E> {
    results: I,
    error: Option<E>,
}

impl<T, E, I: Iterator<Item = Result<T, E>>> Iterator for Successes<I, E> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        match self.results.next()? {
            Ok(value) => Some(value),
            Err(error) => {
                self.error = Some(error);
                None
            }
        }
    }
}

fn until_error<T, E, I: Iterator<Item = Result<T, E>>, R>(
    results: I,
    consume: impl FnOnce(&mut Successes<I, E>) -> R,
) -> Result<R, E> {
    let mut values = Successes {
        results,
        error: None,
    };
    let total = consume(&mut values);
    match values.error {
        Some(error) => Err(error),
        None => Ok(total),
    }
}
