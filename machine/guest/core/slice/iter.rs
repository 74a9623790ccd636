//! Iterators over elements. They count down a length, which suits `DBRA` and needs no division.

use crate::intrinsics::{element, slice};
use crate::iter::exactly;

macro_rules! elements {
    ([$($access:tt)*] $name:ident, $method:ident) => {
        pub struct $name<'a, T> {
            next: *mut T,
            len: usize,
        }

        impl<T> [T] {
            pub const fn $method(&$($access)* self) -> $name<'_, T> {
                $name { next: self.as_ptr() as *mut T, len: self.len() }
            }
        }

        impl<'a, T> $name<'a, T> {
            pub fn as_slice(&self) -> &'a [T] {
                unsafe { &*slice(self.next, self.len) }
            }
        }

        impl<'a, T> Iterator for $name<'a, T> {
            type Item = &'a $($access)* T;

            fn next(&mut self) -> Option<&'a $($access)* T> {
                if self.len == 0 {
                    return None;
                }
                let item = self.next;
                self.next = element(item, 1);
                self.len -= 1;
                Some(unsafe { &$($access)* *item })
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                exactly(self.len)
            }

            fn nth(&mut self, n: usize) -> Option<&'a $($access)* T> {
                if n >= self.len {
                    self.len = 0;
                    return None;
                }
                let item = element(self.next, n);
                self.next = element(item, 1);
                self.len -= n + 1;
                Some(unsafe { &$($access)* *item })
            }

            fn __is_plain(&self) -> bool {
                true
            }

            fn __truncate(&mut self, len: usize) {
                self.len = len;
            }

            fn count(self) -> usize {
                self.len
            }

            fn last(mut self) -> Option<&'a $($access)* T> {
                self.next_back()
            }
        }

        impl<'a, T> DoubleEndedIterator for $name<'a, T> {
            fn next_back(&mut self) -> Option<&'a $($access)* T> {
                if self.len == 0 {
                    return None;
                }
                self.len -= 1;
                Some(unsafe { &$($access)* *element(self.next, self.len) })
            }

            fn nth_back(&mut self, n: usize) -> Option<&'a $($access)* T> {
                self.len = self.len.saturating_sub(n);
                self.next_back()
            }
        }

        impl<T> ExactSizeIterator for $name<'_, T> {}

        impl<T> Default for $name<'_, T> {
            fn default() -> Self {
                <&mut [T]>::default().$method()
            }
        }

        impl<'a, T> IntoIterator for &'a $($access)* [T] {
            type Item = &'a $($access)* T;
            type IntoIter = $name<'a, T>;

            fn into_iter(self) -> $name<'a, T> {
                self.$method()
            }
        }
    };
}

elements!([] Iter, iter);
elements!([mut] IterMut, iter_mut);

impl<T> Clone for Iter<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<'a, T> IterMut<'a, T> {
    pub fn into_slice(self) -> &'a mut [T] {
        unsafe { &mut *slice(self.next, self.len) }
    }
}
