//! Fixed-size memories that serialise as one block of bytes.

use std::borrow::Cow;
use std::fmt;
use std::ops::{Deref, DerefMut};

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A number that memories are made of, stored little-endian.
pub(crate) trait Unit: Copy + Default {
    fn to_bytes(units: &[Self]) -> Cow<'_, [u8]>;
    fn from_bytes(bytes: Vec<u8>) -> Vec<Self>;
}

impl Unit for u8 {
    fn to_bytes(units: &[u8]) -> Cow<'_, [u8]> {
        Cow::Borrowed(units)
    }

    fn from_bytes(bytes: Vec<u8>) -> Vec<u8> {
        bytes
    }
}

macro_rules! wide_units {
    ($($unit:ty),*) => {$(
        impl Unit for $unit {
            fn to_bytes(units: &[Self]) -> Cow<'_, [u8]> {
                let groups: Vec<_> = units.iter().map(|unit| unit.to_le_bytes()).collect();
                Cow::Owned(groups.into_flattened())
            }

            fn from_bytes(bytes: Vec<u8>) -> Vec<Self> {
                bytes.as_chunks().0.iter().map(|group| Self::from_le_bytes(*group)).collect()
            }
        }
    )*};
}
wide_units!(u16, u32);

/// `#[serde(with)]` for a vector of units.
pub(crate) mod block {
    use super::{BytesVisitor, Deserializer, Serializer, Unit};

    pub fn serialize<T: Unit, S: Serializer>(units: &[T], to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(&T::to_bytes(units))
    }

    pub fn deserialize<'de, T: Unit, D: Deserializer<'de>>(from: D) -> Result<Vec<T>, D::Error> {
        from.deserialize_bytes(BytesVisitor).map(T::from_bytes)
    }
}

struct BytesVisitor;

impl<'de> Visitor<'de> for BytesVisitor {
    type Value = Vec<u8>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a block of bytes")
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<Vec<u8>, E> {
        Ok(bytes.to_vec())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Vec<u8>, A::Error> {
        std::iter::from_fn(|| sequence.next_element().transpose()).collect()
    }
}

/// `N` units on the heap, zero at power-on.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Memory<T, const N: usize>(Box<[T; N]>);

impl<T: Unit, const N: usize> Default for Memory<T, N> {
    fn default() -> Self {
        match vec![T::default(); N].try_into() {
            Ok(units) => Self(units),
            Err(_) => unreachable!("the vector was made with N units"),
        }
    }
}

impl<T, const N: usize> Deref for Memory<T, N> {
    type Target = [T; N];

    #[inline(always)]
    fn deref(&self) -> &[T; N] {
        &self.0
    }
}

impl<T, const N: usize> DerefMut for Memory<T, N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T; N] {
        &mut self.0
    }
}

impl<T: Unit, const N: usize> Serialize for Memory<T, N> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        block::serialize(self.as_slice(), to)
    }
}

impl<'de, T: Unit, const N: usize> Deserialize<'de> for Memory<T, N> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let wrong_size = |units: Vec<T>| {
            let found = units.len();
            D::Error::custom(format!("a video memory has {found} entries instead of {N}"))
        };
        block::deserialize(from)?
            .try_into()
            .map(Self)
            .map_err(wrong_size)
    }
}

/// The bits of a word that one bus cycle drives, and their values.
#[derive(Clone, Copy)]
pub(crate) struct Write {
    /// The 68000 puts a byte on both halves of the bus, so a byte appears here twice.
    pub data: u16,
    pub lanes: u16,
}

impl Write {
    pub fn word(data: u16) -> Self {
        Self {
            data,
            lanes: 0xFFFF,
        }
    }

    pub fn byte(address: u32, data: u8) -> Self {
        let lanes = if address & 1 == 0 { 0xFF00 } else { 0x00FF };
        Self {
            data: u16::from_be_bytes([data, data]),
            lanes,
        }
    }

    /// The same write, kept from the bits of `protected`.
    pub fn sparing(self, protected: u16) -> Self {
        Self {
            lanes: self.lanes & !protected,
            ..self
        }
    }

    /// What a word that held `old` holds afterwards.
    pub fn onto(self, old: u16) -> u16 {
        old & !self.lanes | self.data & self.lanes
    }
}
