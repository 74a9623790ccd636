//! What every sample uses to trace values, and to hide its inputs from the optimiser.

pub use core::hint::black_box as vary;

use x4k_sdk::trace;

pub trait Show {
    fn show(&self);
}

pub fn show(value: impl Show) {
    value.show();
}

pub fn show_all<I: IntoIterator>(items: I)
where
    I::Item: Show,
{
    for item in items {
        item.show();
    }
    trace(0xe0d);
}

impl Show for u8 {
    fn show(&self) {
        trace(*self as u32);
    }
}

impl Show for u16 {
    fn show(&self) {
        trace(*self as u32);
    }
}

impl Show for u32 {
    fn show(&self) {
        trace(*self as u32);
    }
}

impl Show for usize {
    fn show(&self) {
        trace(*self as u32);
    }
}

impl Show for i8 {
    fn show(&self) {
        trace(*self as u32);
    }
}

impl Show for i16 {
    fn show(&self) {
        trace(*self as u32);
    }
}

impl Show for i32 {
    fn show(&self) {
        trace(*self as u32);
    }
}

impl Show for isize {
    fn show(&self) {
        trace(*self as u32);
    }
}

impl Show for bool {
    fn show(&self) {
        trace(*self as u32);
    }
}

impl Show for char {
    fn show(&self) {
        trace(*self as u32);
    }
}

impl Show for core::cmp::Ordering {
    fn show(&self) {
        trace(*self as u32);
    }
}

impl Show for () {
    fn show(&self) {
        trace(0);
    }
}

impl<T: Show + ?Sized> Show for &T {
    fn show(&self) {
        T::show(self);
    }
}

impl<T: Show + ?Sized> Show for &mut T {
    fn show(&self) {
        T::show(self);
    }
}

impl<T: Show> Show for Option<T> {
    fn show(&self) {
        trace(self.is_some() as u32);
        if let Some(value) = self {
            value.show();
        }
    }
}

impl<T: Show, E: Show> Show for Result<T, E> {
    fn show(&self) {
        trace(self.is_ok() as u32);
        match self {
            Ok(value) => value.show(),
            Err(error) => error.show(),
        }
    }
}

impl<A: Show, B: Show> Show for (A, B) {
    fn show(&self) {
        self.0.show();
        self.1.show();
    }
}

impl<A: Show, B: Show, C: Show> Show for (A, B, C) {
    fn show(&self) {
        self.0.show();
        self.1.show();
        self.2.show();
    }
}

impl<T: Show> Show for [T] {
    fn show(&self) {
        show_all(self);
    }
}

impl<T: Show, const N: usize> Show for [T; N] {
    fn show(&self) {
        self[..].show();
    }
}

impl Show for str {
    fn show(&self) {
        self.as_bytes().show();
    }
}
