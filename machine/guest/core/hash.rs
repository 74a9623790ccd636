//! The structs and enums of `core` derive `Hash` when it is asked of them.

#[lazy]
mod impls;

use crate::marker::PhantomData;

pub trait Hash {
    fn hash<H: Hasher>(&self, state: &mut H);

    fn hash_slice<H: Hasher>(items: &[Self], state: &mut H)
    where
        Self: Sized,
    {
        for item in items {
            Self::hash(item, state);
        }
    }
}

macro_rules! hasher {
    ($($method:ident $int:ident),*; $($signed:ident $from:ident $by:ident),*) => {
        pub trait Hasher {
            fn finish(&self) -> u64;

            fn write(&mut self, bytes: &[u8]);

            $(fn $method(&mut self, value: $int) {
                self.write(&value.to_ne_bytes());
            })*

            $(fn $signed(&mut self, value: $from) {
                self.$by(value.cast_unsigned());
            })*
        }

        impl<H: Hasher + ?Sized> Hasher for &mut H {
            fn finish(&self) -> u64 {
                H::finish(self)
            }

            fn write(&mut self, bytes: &[u8]) {
                H::write(self, bytes);
            }

            $(fn $method(&mut self, value: $int) {
                H::$method(self, value);
            })*

            $(fn $signed(&mut self, value: $from) {
                H::$signed(self, value);
            })*
        }
    };
}

hasher! {
    write_u8 u8, write_u16 u16, write_u32 u32, write_u64 u64, write_u128 u128, write_usize usize;
    write_i8 i8 write_u8, write_i16 i16 write_u16, write_i32 i32 write_u32,
    write_i64 i64 write_u64, write_i128 i128 write_u128, write_isize isize write_usize
}

pub trait BuildHasher {
    type Hasher: Hasher;

    fn build_hasher(&self) -> Self::Hasher;

    fn hash_one<T: Hash>(&self, value: T) -> u64 {
        let mut hasher = self.build_hasher();
        T::hash(&value, &mut hasher);
        hasher.finish()
    }
}

#[derive(Clone, Default)]
pub struct BuildHasherDefault<H>(PhantomData<H>);

impl<H> BuildHasherDefault<H> {
    pub const fn new() -> Self {
        Self(PhantomData)
    }
}

impl<H: Default + Hasher> BuildHasher for BuildHasherDefault<H> {
    type Hasher = H;

    fn build_hasher(&self) -> H {
        H::default()
    }
}
