//! A program's types, where its variables lie, and what it prints.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Message, limits};

/// An index into [`Variables::types`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TypeId(pub u32);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Type {
    /// As it is written in source.
    #[serde(deserialize_with = "limits::name")]
    pub name: String,
    /// 0 for a slice or `str`.
    pub size: u32,
    pub shape: Shape,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    Unsigned,
    Signed,
    Bool,
    Char,
    Float,
    Str,
    Array(TypeId, u32),
    Slice(TypeId),
    /// One to a slice or `str` is followed by the length.
    Reference(TypeId),
    /// A raw pointer or a function pointer, with its target's type if that is known.
    Pointer(Option<TypeId>),
    /// A struct, tuple or enum.
    Record(Record),
    /// A closure, a trait object or a union.
    Opaque,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub look: Look,
    pub tag: Tag,
    /// One for a struct or a tuple. Those with a stored tag are in order of it.
    #[serde(deserialize_with = "limits::table")]
    pub variants: Vec<Variant>,
}

/// How `{:?}` shows a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Look {
    Struct,
    Enum,
    /// The SDK's `Fixed`: a struct to `{:?}`, and a number with 16 bits of fraction to `{}`.
    Fixed,
    /// As its one field.
    Transparent,
    /// Its fields `start` and `end`, if it has them, around `..` or `..=`.
    Range {
        is_inclusive: bool,
    },
}

/// How a record's variant is told. A tag lies at offset 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tag {
    /// There is only one.
    None,
    /// The discriminant, in this many bytes.
    Stored(u8),
    /// The first variant if this many bytes are zero, and otherwise the second.
    ZeroIsFirst(u8),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variant {
    /// Empty for a tuple.
    #[serde(deserialize_with = "limits::name")]
    pub name: String,
    /// The bits of a stored tag.
    pub discriminant: u32,
    #[serde(deserialize_with = "limits::table")]
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field {
    /// Its position, if it has no name.
    #[serde(deserialize_with = "limits::name")]
    pub name: String,
    pub ty: TypeId,
    pub offset: u32,
}

impl Field {
    pub fn is_named(&self) -> bool {
        !self.name.starts_with(|first: char| first.is_ascii_digit())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variable {
    /// A static's whole path, or a local's own name.
    #[serde(deserialize_with = "limits::name")]
    pub name: String,
    pub ty: TypeId,
    pub home: Home,
    /// `None` for a static.
    pub scope: Option<Scope>,
    /// The bytes that the optimiser does not keep up to date.
    #[serde(deserialize_with = "limits::table")]
    pub lost: Vec<Stripes>,
}

impl Variable {
    /// One with more scattered losses counts as lost altogether.
    const MAX_LOSSES: usize = 256;

    /// Whether the byte at an offset is up to date.
    pub fn keeps(&self, offset: u32) -> bool {
        self.lost.len() <= Self::MAX_LOSSES && !self.lost.iter().any(|it| it.contains(offset))
    }
}

/// Where a variable's bytes are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Home {
    Address(u32),
    /// This many bytes from its function's return address.
    Frame(i32),
    /// At the address that is kept there.
    BehindFrame(i32),
}

/// Where a local can be seen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scope {
    /// An index into [`SourceMap::function_names`](crate::SourceMap::function_names).
    pub function: u32,
    /// How many calls were inlined on the way to that function.
    pub depth: u32,
    pub is_parameter: bool,
    /// Its home holds only a copy, which the program does not read.
    pub is_copy: bool,
    /// The addresses of the instructions at which it has its value, in order.
    #[serde(deserialize_with = "limits::table")]
    pub code: Vec<Range<u32>>,
}

impl Scope {
    pub fn includes(&self, address: u32) -> bool {
        let next = self.code.partition_point(|code| code.end <= address);
        self.code.get(next).is_some_and(|it| it.contains(&address))
    }
}

/// `width` bytes from each of `first`, `first + stride` and so on up to `last`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Stripes {
    pub first: u32,
    pub last: u32,
    pub stride: u32,
    pub width: u32,
}

impl Stripes {
    fn contains(self, offset: u32) -> bool {
        offset.checked_sub(self.first).is_some_and(|distance| {
            let reach = distance.min(self.last.saturating_sub(self.first));
            distance - (reach - reach % self.stride.max(1)) < self.width
        })
    }
}

/// Any index in here may be wrong if the tables come from a file, and types may form cycles.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variables {
    /// All of the author's variables are listed, and all memory is up to date between statements.
    pub is_debug_build: bool,
    #[serde(deserialize_with = "limits::table")]
    pub types: Vec<Type>,
    /// Locals are in order of declaration, so of two with one name the later hides the earlier.
    #[serde(deserialize_with = "limits::table")]
    pub variables: Vec<Variable>,
    /// The program numbers them from 1.
    #[serde(deserialize_with = "limits::table")]
    pub messages: Vec<Message>,
    /// Where a panic leaves the address of its message's record, or else 0.
    pub panic_record: Option<u32>,
}

impl Variables {
    pub fn ty(&self, id: TypeId) -> Option<&Type> {
        self.types.get(id.0 as usize)
    }

    /// Keeps only the types that a variable or a message leads to.
    pub fn drop_unused_types(&mut self) {
        let (old, mut order) = (std::mem::take(&mut self.types), Vec::new());
        let mut numbers = vec![None; old.len()];
        let mut renumber = |id: &mut TypeId, order: &mut Vec<usize>| {
            let index = id.0 as usize;
            *id = *numbers[index].get_or_insert_with(|| {
                order.push(index);
                TypeId(order.len() as u32 - 1)
            });
        };
        let arguments = self.messages.iter_mut().flat_map(|it| &mut it.arguments);
        let of_variables = self.variables.iter_mut().map(|it| &mut it.ty);
        for id in of_variables.chain(arguments.map(|it| &mut it.ty)) {
            renumber(id, &mut order);
        }
        while let Some(&index) = order.get(self.types.len()) {
            let mut ty = old[index].clone();
            match &mut ty.shape {
                Shape::Array(id, _)
                | Shape::Slice(id)
                | Shape::Reference(id)
                | Shape::Pointer(Some(id)) => renumber(id, &mut order),
                Shape::Record(record) => (record.variants.iter_mut())
                    .flat_map(|variant| &mut variant.fields)
                    .for_each(|field| renumber(&mut field.ty, &mut order)),
                _ => {}
            }
            self.types.push(ty);
        }
    }
}
