//! Iterators over parts of a slice.

use super::{array_at, halves};
use crate::intrinsics::{check, item, part};
use crate::iter::{Rev, exactly, from_fn};

fn take_front<'a, T>(rest: &mut &'a [T], len: usize) -> &'a mut [T] {
    let (front, back) = halves(*rest, len);
    *rest = back;
    front
}

fn take_back<'a, T>(rest: &mut &'a [T], len: usize) -> &'a mut [T] {
    let (front, back) = halves(*rest, rest.len() - len);
    *rest = front;
    back
}

/// Whole chunks come off with `$near`, and the short one lies at the end that `$far` takes from.
macro_rules! uneven_chunks {
    ([$($access:tt)*] $name:ident, $method:ident, $near:ident, $far:ident) => {
        pub struct $name<'a, T> {
            rest: &'a [T],
            size: usize,
        }

        impl<T> [T] {
            pub const fn $method(&$($access)* self, size: usize) -> $name<'_, T> {
                check(size != 0, "chunk size must be non-zero");
                $name { rest: self, size }
            }
        }

        impl<'a, T> Iterator for $name<'a, T> {
            type Item = &'a $($access)* [T];

            fn next(&mut self) -> Option<&'a $($access)* [T]> {
                let len = self.rest.len();
                if len == 0 {
                    return None;
                }
                Some(&$($access)* *$near(&mut self.rest, if len < self.size { len } else { self.size }))
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                exactly(self.rest.len().div_ceil(self.size))
            }
        }

        impl<'a, T> DoubleEndedIterator for $name<'a, T> {
            fn next_back(&mut self) -> Option<&'a $($access)* [T]> {
                let len = self.rest.len().checked_sub(1)? % self.size + 1;
                Some(&$($access)* *$far(&mut self.rest, len))
            }
        }

        impl<T> ExactSizeIterator for $name<'_, T> {}
    };
}

uneven_chunks!([] Chunks, chunks, take_front, take_back);
uneven_chunks!([mut] ChunksMut, chunks_mut, take_front, take_back);
uneven_chunks!([] RChunks, rchunks, take_back, take_front);
uneven_chunks!([mut] RChunksMut, rchunks_mut, take_back, take_front);

macro_rules! exact_rchunks {
    ([$($access:tt)*] $name:ident, $method:ident, $chunks:ident, $remainder:ident($($by:tt)*)) => {
        pub struct $name<'a, T> {
            whole: $chunks<'a, T>,
            remainder: &'a $($access)* [T],
        }

        impl<T> [T] {
            pub const fn $method(&$($access)* self, size: usize) -> $name<'_, T> {
                check(size != 0, "chunk size must be non-zero");
                let (remainder, rest) = halves(self, self.len() % size);
                $name { whole: $chunks { rest, size }, remainder }
            }
        }

        impl<'a, T> $name<'a, T> {
            pub fn $remainder($($by)* self) -> &'a $($access)* [T] {
                self.remainder
            }
        }

        impl<'a, T> Iterator for $name<'a, T> {
            type Item = &'a $($access)* [T];

            fn next(&mut self) -> Option<Self::Item> {
                self.whole.next()
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                self.whole.size_hint()
            }
        }

        impl<T> DoubleEndedIterator for $name<'_, T> {
            fn next_back(&mut self) -> Option<Self::Item> {
                self.whole.next_back()
            }
        }

        impl<T> ExactSizeIterator for $name<'_, T> {}
    };
}

exact_rchunks!([] RChunksExact, rchunks_exact, RChunks, remainder(&));
exact_rchunks!([mut] RChunksExactMut, rchunks_exact_mut, RChunksMut, into_remainder());

macro_rules! parts {
    ([$($access:tt)*] $exact:ident, $exact_method:ident, $split:ident, $split_method:ident,
     $runs:ident, $runs_method:ident) => {
        impl<T> [T] {
            pub const fn $exact_method(&$($access)* self, size: usize) -> $exact<'_, T> {
                check(size != 0, "chunk size must be non-zero");
                let remainder = halves(self, self.len() - self.len() % size).1;
                $exact { rest: self, size, remainder }
            }

            pub fn $split_method<F: FnMut(&T) -> bool>(&$($access)* self, is_separator: F) -> $split<'_, T, F> {
                $split { rest: Some(&*self), is_separator }
            }

            pub const fn $runs_method<F: FnMut(&T, &T) -> bool>(&$($access)* self, together: F) -> $runs<'_, T, F> {
                $runs { rest: self, together }
            }
        }

        pub struct $exact<'a, T> {
            /// It keeps the remainder at its end, so that going forwards needs no division.
            rest: &'a [T],
            size: usize,
            remainder: &'a mut [T],
        }

        impl<'a, T> Iterator for $exact<'a, T> {
            type Item = &'a $($access)* [T];

            fn next(&mut self) -> Option<&'a $($access)* [T]> {
                if self.rest.len() < self.size {
                    return None;
                }
                Some(&$($access)* *take_front(&mut self.rest, self.size))
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                exactly(self.rest.len() / self.size)
            }
        }

        impl<'a, T> DoubleEndedIterator for $exact<'a, T> {
            fn next_back(&mut self) -> Option<&'a $($access)* [T]> {
                let len = self.rest.len().checked_sub(self.size)?;
                let chunk = part(self.rest, len - self.remainder.len(), self.size);
                self.rest = part(self.rest, 0, len);
                Some(&$($access)* *chunk)
            }
        }

        impl<T> ExactSizeIterator for $exact<'_, T> {}

        pub struct $split<'a, T, F> {
            rest: Option<&'a [T]>,
            is_separator: F,
        }

        impl<'a, T, F: FnMut(&T) -> bool> Iterator for $split<'a, T, F> {
            type Item = &'a $($access)* [T];

            fn next(&mut self) -> Option<&'a $($access)* [T]> {
                let rest = self.rest?;
                let end = rest.iter().position(&mut self.is_separator);
                self.rest = end.map(|end| &*halves(rest, end + 1).1);
                Some(&$($access)* *part(rest, 0, end.unwrap_or(rest.len())))
            }
        }

        impl<'a, T, F: FnMut(&T) -> bool> DoubleEndedIterator for $split<'a, T, F> {
            fn next_back(&mut self) -> Option<&'a $($access)* [T]> {
                let rest = self.rest?;
                let end = rest.iter().rposition(&mut self.is_separator);
                self.rest = end.map(|end| &*part(rest, 0, end));
                Some(&$($access)* *halves(rest, end.map_or(0, |end| end + 1)).1)
            }
        }

        pub struct $runs<'a, T, F> {
            rest: &'a [T],
            together: F,
        }

        impl<'a, T, F: FnMut(&T, &T) -> bool> Iterator for $runs<'a, T, F> {
            type Item = &'a $($access)* [T];

            fn next(&mut self) -> Option<&'a $($access)* [T]> {
                let rest = self.rest;
                if rest.is_empty() {
                    return None;
                }
                let mut len = 1;
                while len < rest.len() && (self.together)(&*item(rest, len - 1), &*item(rest, len)) {
                    len += 1;
                }
                Some(&$($access)* *take_front(&mut self.rest, len))
            }
        }

        impl<'a, T, F: FnMut(&T, &T) -> bool> DoubleEndedIterator for $runs<'a, T, F> {
            fn next_back(&mut self) -> Option<&'a $($access)* [T]> {
                let rest = self.rest;
                let mut start = rest.len().checked_sub(1)?;
                while start > 0 && (self.together)(&*item(rest, start - 1), &*item(rest, start)) {
                    start -= 1;
                }
                Some(&$($access)* *take_back(&mut self.rest, rest.len() - start))
            }
        }
    };
}

parts!([] ChunksExact, chunks_exact, Split, split, ChunkBy, chunk_by);
parts!([mut] ChunksExactMut, chunks_exact_mut, SplitMut, split_mut, ChunkByMut, chunk_by_mut);

impl<'a, T> ChunksExact<'a, T> {
    pub fn remainder(&self) -> &'a [T] {
        &*self.remainder
    }
}

impl<'a, T> ChunksExactMut<'a, T> {
    pub fn into_remainder(self) -> &'a mut [T] {
        self.remainder
    }
}

pub struct Windows<'a, T> {
    rest: &'a [T],
    size: usize,
}

impl<T> [T] {
    pub const fn windows(&self, size: usize) -> Windows<'_, T> {
        check(size != 0, "window size must be non-zero");
        Windows { rest: self, size }
    }

    pub fn rsplit<F: FnMut(&T) -> bool>(&self, is_separator: F) -> Rev<Split<'_, T, F>> {
        self.split(is_separator).rev()
    }

    pub fn rsplit_mut<F: FnMut(&T) -> bool>(&mut self, is_separator: F) -> Rev<SplitMut<'_, T, F>> {
        self.split_mut(is_separator).rev()
    }

    pub fn rsplitn<F: FnMut(&T) -> bool>(
        &self,
        mut count: usize,
        is_separator: F,
    ) -> impl Iterator<Item = &[T]> {
        let mut parts = self.split(is_separator);
        from_fn(move || {
            count = count.checked_sub(1)?;
            if count == 0 {
                parts.rest
            } else {
                parts.next_back()
            }
        })
    }

    pub fn rsplitn_mut<F: FnMut(&T) -> bool>(
        &mut self,
        count: usize,
        is_separator: F,
    ) -> impl Iterator<Item = &mut [T]> {
        self.rsplitn(count, is_separator)
            .map(|part| halves(part, 0).1)
    }

    pub fn splitn_mut<F: FnMut(&T) -> bool>(
        &mut self,
        count: usize,
        is_separator: F,
    ) -> impl Iterator<Item = &mut [T]> {
        self.splitn(count, is_separator)
            .map(|piece| part(piece, 0, piece.len()))
    }

    pub fn split_inclusive_mut<F: FnMut(&T) -> bool>(
        &mut self,
        is_last: F,
    ) -> impl Iterator<Item = &mut [T]> {
        self.split_inclusive(is_last)
            .map(|piece| part(piece, 0, piece.len()))
    }

    pub fn splitn<F: FnMut(&T) -> bool>(
        &self,
        mut count: usize,
        is_separator: F,
    ) -> impl Iterator<Item = &[T]> {
        let mut parts = self.split(is_separator);
        from_fn(move || {
            count = count.checked_sub(1)?;
            if count == 0 { parts.rest } else { parts.next() }
        })
    }

    pub fn split_inclusive<F: FnMut(&T) -> bool>(
        &self,
        mut is_last: F,
    ) -> impl Iterator<Item = &[T]> {
        let mut rest = self;
        from_fn(move || {
            let last = rest.len().checked_sub(1)?;
            let end = rest.iter().position(&mut is_last).unwrap_or(last);
            Some(&*take_front(&mut rest, end + 1))
        })
    }

    pub fn array_windows<const N: usize>(
        &self,
    ) -> impl DoubleEndedIterator<Item = &[T; N]> + ExactSizeIterator + Clone {
        self.windows(N).map(|window| &*array_at::<T, N>(window, 0))
    }
}

impl<'a, T> Iterator for Windows<'a, T> {
    type Item = &'a [T];

    fn next(&mut self) -> Option<&'a [T]> {
        if self.rest.len() < self.size {
            return None;
        }
        let window = &*part(self.rest, 0, self.size);
        take_front(&mut self.rest, 1);
        Some(window)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        exactly((self.rest.len() + 1).saturating_sub(self.size))
    }
}

impl<'a, T> DoubleEndedIterator for Windows<'a, T> {
    fn next_back(&mut self) -> Option<&'a [T]> {
        let window = &*part(
            self.rest,
            self.rest.len().checked_sub(self.size)?,
            self.size,
        );
        take_back(&mut self.rest, 1);
        Some(window)
    }
}

impl<T> ExactSizeIterator for Windows<'_, T> {}

macro_rules! cloned_as_is {
    ($($name:ident),*) => {$(
        impl<T> Clone for $name<'_, T> {
            fn clone(&self) -> Self {
                *self
            }
        }
    )*};
}

cloned_as_is!(Chunks, RChunks, ChunksExact, RChunksExact, Windows);

impl<T, F: Clone> Clone for Split<'_, T, F> {
    fn clone(&self) -> Self {
        Self {
            rest: self.rest,
            is_separator: self.is_separator.clone(),
        }
    }
}
