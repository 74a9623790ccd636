use super::{Hash, Hasher};
use crate::marker::PhantomData;

macro_rules! integers {
    ($($int:ident $method:ident),*) => {$(
        impl Hash for $int {
            fn hash<H: Hasher>(&self, state: &mut H) {
                state.$method(*self);
            }

            fn hash_slice<H: Hasher>(items: &[Self], state: &mut H) {
                let first = items.as_ptr() as *const u8;
                state.write(unsafe { crate::slice::from_raw_parts(first, size_of_val(items)) });
            }
        }
    )*};
}

integers! {
    u8 write_u8, u16 write_u16, u32 write_u32, u64 write_u64, u128 write_u128, usize write_usize,
    i8 write_i8, i16 write_i16, i32 write_i32, i64 write_i64, i128 write_i128, isize write_isize
}

macro_rules! hashed {
    ($([$($params:tt)*] $type:ty, |$value:pat_param, $state:pat_param| $body:expr;)*) => {$(
        impl<$($params)*> Hash for $type {
            fn hash<Sink: Hasher>(&self, $state: &mut Sink) {
                let $value = self;
                $body
            }
        }
    )*};
}

hashed! {
    [] bool, |value, state| state.write_u8(*value as u8);
    [] char, |value, state| state.write_u32(*value as u32);
    [] str, |text, state| {
        state.write(text.as_bytes());
        state.write_u8(0xff);
    };
    [T: Hash] [T], |items, state| {
        state.write_usize(items.len());
        T::hash_slice(items, state);
    };
    [T: Hash, const N: usize] [T; N], |items, state| Hash::hash(items.as_slice(), state);
    [T: Hash + ?Sized] &T, |value, state| T::hash(value, state);
    [T: Hash + ?Sized] &mut T, |value, state| T::hash(value, state);
    [T: ?Sized] *const T, |value, state| state.write_usize(*value as *const u8 as usize);
    [T: ?Sized] *mut T, |value, state| state.write_usize(*value as *const u8 as usize);
    [T: ?Sized] PhantomData<T>, |_, _| {};
    [T] crate::mem::Discriminant<T>, |value, state| state.write_isize(value.0);
    [] (), |_, _| {};
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        hashed! {
            [$first: Hash, $($rest: Hash),*] ($first, $($rest),*), |($first, $($rest),*), state| {
                Hash::hash($first, state);
                $(Hash::hash($rest, state);)*
            };
        }
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L);
