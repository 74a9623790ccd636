//! Reads typed values out of the console's memory.

use std::fmt;

use crate::{Field, Record, Shape, Tag, Type, TypeId, Variables, Variant};

/// No slice is longer than the address space.
const MAX_LENGTH: u32 = 1 << 24;

/// Some memory, taken as a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    pub ty: TypeId,
    pub address: u32,
    /// Of a slice or `str`.
    length: u32,
}

impl Value {
    pub fn new(ty: TypeId, address: u32) -> Self {
        Self {
            ty,
            address: address & 0xff_ffff,
            length: 0,
        }
    }

    pub fn field(self, field: &Field) -> Self {
        Self::new(field.ty, self.address.wrapping_add(field.offset))
    }
}

/// Why there is no value to show. It prints as what is shown instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreadable {
    OptimisedOut,
    Unmapped,
    /// The bits are no value of the type.
    Invalid,
    /// The tables contradict themselves.
    Damaged,
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::OptimisedOut => "<optimised out>",
            Self::Unmapped => "<unmapped>",
            Self::Invalid => "<invalid>",
            Self::Damaged => "<damaged tables>",
        })
    }
}

type Result<T> = std::result::Result<T, Unreadable>;

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub tables: &'a Variables,
    /// Gives the byte at a 24-bit address.
    pub memory: &'a dyn Fn(u32) -> Result<u8>,
}

impl<'a> Reader<'a> {
    pub fn type_of(&self, value: Value) -> Result<&'a Type> {
        self.tables.ty(value.ty).ok_or(Unreadable::Damaged)
    }

    pub(crate) fn bits_at(&self, address: u32, bytes: u32) -> Result<u128> {
        if !(1..=16).contains(&bytes) {
            return Err(Unreadable::Damaged);
        }
        (0..bytes).try_fold(0, |bits, index| {
            let byte = (self.memory)(address.wrapping_add(index) & 0xff_ffff)?;
            Ok(bits << 8 | u128::from(byte))
        })
    }

    /// All of a scalar's bytes, as one number.
    pub fn bits(&self, value: Value) -> Result<u128> {
        self.bits_at(value.address, self.type_of(value)?.size)
    }

    pub(crate) fn signed(&self, value: Value) -> Result<i128> {
        let bits = self.bits(value)?;
        let spare = 128 - 8 * self.type_of(value)?.size;
        Ok((bits << spare) as i128 >> spare)
    }

    /// In bytes, also of a slice.
    pub fn size(&self, value: Value) -> Result<u32> {
        let ty = self.type_of(value)?;
        Ok(match ty.shape {
            Shape::Str => value.length,
            Shape::Slice(element) => {
                (self.type_of(Value::new(element, 0))?.size).saturating_mul(value.length)
            }
            _ => ty.size,
        })
    }

    pub fn variant<'r>(&self, value: Value, record: &'r Record) -> Result<&'r Variant> {
        let tag = |bytes: u8| self.bits_at(value.address, bytes.into());
        let found = match record.tag {
            Tag::None => record.variants.first(),
            Tag::ZeroIsFirst(bytes) => record.variants.get(usize::from(tag(bytes)? != 0)),
            Tag::Stored(bytes) => {
                let bits = tag(bytes)? as u32;
                let index = (record.variants).binary_search_by_key(&bits, |it| it.discriminant);
                index.ok().map(|index| &record.variants[index])
            }
        };
        found.ok_or(Unreadable::Invalid)
    }

    /// What a reference or a raw pointer leads to. `None` for any other value.
    pub fn target(&self, value: Value) -> Result<Option<Value>> {
        let (Shape::Reference(ty) | Shape::Pointer(Some(ty))) = self.type_of(value)?.shape else {
            return Ok(None);
        };
        let mut target = Value::new(ty, self.bits_at(value.address, 4)? as u32);
        if matches!(self.type_of(target)?.shape, Shape::Slice(_) | Shape::Str) {
            target.length = self.bits_at(value.address + 4, 4)? as u32;
        }
        match target.length <= MAX_LENGTH {
            true => Ok(Some(target)),
            false => Err(Unreadable::Invalid),
        }
    }

    /// `None` unless it is an array or a slice.
    pub fn elements(&self, value: Value) -> Result<Option<Elements>> {
        let (ty, count) = match self.type_of(value)?.shape {
            Shape::Array(ty, count) => (ty, count.min(MAX_LENGTH)),
            Shape::Slice(ty) => (ty, value.length),
            _ => return Ok(None),
        };
        let first = Value::new(ty, value.address);
        Ok(Some(Elements {
            first,
            stride: self.type_of(first)?.size,
            count,
        }))
    }

    /// A `str`, as far as `most` bytes. What comes before a fault is kept, so that a limit on the
    /// output also limits the reading.
    pub(crate) fn text(&self, value: Value, most: usize) -> Result<String> {
        let mut bytes = Vec::new();
        for index in (0..value.length).take(most) {
            match self.bits_at(value.address + index, 1) {
                Ok(byte) => bytes.push(byte as u8),
                Err(problem) if bytes.is_empty() => return Err(problem),
                Err(problem) => {
                    bytes.extend(problem.to_string().bytes());
                    break;
                }
            }
        }
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Elements {
    first: Value,
    stride: u32,
    pub count: u32,
}

impl Elements {
    /// The index is not checked.
    pub fn at(self, index: u32) -> Value {
        let offset = index.wrapping_mul(self.stride);
        Value::new(self.first.ty, self.first.address.wrapping_add(offset))
    }
}
