//! The game's types in DWARF. A debug build's are as rustc writes them, since gdb knows those.

use gimli::write::{AttributeValue as Value, Unit, UnitEntryId};
use gimli::{DwAt, DwAte};
use x4k_cart::debug::{Field, Look, Record, Shape, Tag, Type, TypeId, Variables, Variant};

use super::{add, text};

/// A type that holds others more deeply than this, or holds itself, gets no fields.
const MAX_NESTING: usize = 64;
/// The entries for a Rust enum grow with the square of this. A larger one is written as for C++.
const MAX_RUST_VARIANTS: usize = 48;

/// The entry of each type.
pub struct Types {
    entries: Vec<UnitEntryId>,
    /// By size in bytes.
    unsigned: [UnitEntryId; 5],
}

fn size(bytes: u32) -> (DwAt, Value) {
    (gimli::DW_AT_byte_size, Value::Udata(bytes.into()))
}

fn named(name: &str) -> (DwAt, Value) {
    (gimli::DW_AT_name, text(name))
}

pub fn of_type(entry: UnitEntryId) -> (DwAt, Value) {
    (gimli::DW_AT_type, Value::UnitRef(entry))
}

fn base(unit: &mut Unit, name: &str, bytes: u32, encoding: DwAte) -> UnitEntryId {
    let encoding = (gimli::DW_AT_encoding, Value::Encoding(encoding));
    add(
        unit,
        unit.root(),
        gimli::DW_TAG_base_type,
        [named(name), size(bytes), encoding],
    )
}

fn structure(unit: &mut Unit, parent: UnitEntryId, name: &str, bytes: u32) -> UnitEntryId {
    add(
        unit,
        parent,
        gimli::DW_TAG_structure_type,
        [named(name), size(bytes)],
    )
}

fn member(
    unit: &mut Unit,
    parent: UnitEntryId,
    name: &str,
    ty: UnitEntryId,
    offset: u32,
) -> UnitEntryId {
    let offset = (
        gimli::DW_AT_data_member_location,
        Value::Udata(offset.into()),
    );
    add(
        unit,
        parent,
        gimli::DW_TAG_member,
        [named(name), of_type(ty), offset],
    )
}

fn hidden_member(unit: &mut Unit, parent: UnitEntryId, ty: UnitEntryId) -> UnitEntryId {
    let entry = member(unit, parent, "", ty, 0);
    unit.get_mut(entry)
        .set(gimli::DW_AT_artificial, Value::Flag(true));
    entry
}

fn enumeration(unit: &mut Unit, name: &str, bytes: u32, variants: &[Variant]) -> UnitEntryId {
    let is_scoped = (gimli::DW_AT_enum_class, Value::Flag(true));
    let attributes = [named(name), size(bytes), is_scoped];
    let entry = add(
        unit,
        unit.root(),
        gimli::DW_TAG_enumeration_type,
        attributes,
    );
    for variant in variants {
        let value = (
            gimli::DW_AT_const_value,
            Value::Udata(variant.discriminant.into()),
        );
        add(
            unit,
            entry,
            gimli::DW_TAG_enumerator,
            [named(&variant.name), value],
        );
    }
    entry
}

fn pointer(unit: &mut Unit) -> UnitEntryId {
    add(unit, unit.root(), gimli::DW_TAG_pointer_type, [size(4)])
}

fn array(unit: &mut Unit, count: u32) -> UnitEntryId {
    let array = add(unit, unit.root(), gimli::DW_TAG_array_type, []);
    let count = (gimli::DW_AT_count, Value::Udata(count.into()));
    add(unit, array, gimli::DW_TAG_subrange_type, [count]);
    array
}

fn lead_to(unit: &mut Unit, entry: UnitEntryId, target: UnitEntryId) {
    unit.get_mut(entry)
        .set(gimli::DW_AT_type, Value::UnitRef(target));
}

/// Which types hold only others that exist and fit inside them, to a finite depth.
fn sound_types(tables: &Variables) -> Vec<bool> {
    let mut sound = vec![false; tables.types.len()];
    for _ in 0..MAX_NESTING {
        let fits = |ty: TypeId, count: u32, offset: u32, room: u32| {
            let end = |part: &Type| u64::from(part.size) * u64::from(count) + u64::from(offset);
            tables
                .ty(ty)
                .is_some_and(|part| sound[ty.0 as usize] && end(part) <= room.into())
        };
        let is_sound = |ty: &Type| match &ty.shape {
            &Shape::Array(element, count) => fits(element, count, 0, ty.size),
            Shape::Record(record) => (record.variants.iter().flat_map(|it| &it.fields))
                .all(|field| fits(field.ty, 1, field.offset, ty.size)),
            _ => true,
        };
        let next: Vec<_> = tables.types.iter().map(is_sound).collect();
        if next == std::mem::replace(&mut sound, next.clone()) {
            break;
        }
    }
    sound
}

fn is_plain_enum(record: &Record) -> bool {
    matches!(record.tag, Tag::Stored(_)) && record.variants.iter().all(|it| it.fields.is_empty())
}

impl Types {
    pub fn add_to(unit: &mut Unit, tables: &Variables) -> Self {
        let unsigned = [1, 1, 2, 4, 4].map(|bytes| {
            base(
                unit,
                &format!("u{}", 8 * bytes),
                bytes,
                gimli::DW_ATE_unsigned,
            )
        });
        let sound = sound_types(tables);
        let shapes = (tables.types.iter().zip(sound))
            .map(|(ty, is_sound)| (ty, if is_sound { &ty.shape } else { &Shape::Opaque }));
        let shapes: Vec<_> = shapes.collect();
        // Types refer to each other in any order, so each gets its entry first.
        let entries = shapes
            .iter()
            .map(|&(ty, shape)| begin(unit, ty, shape))
            .collect();
        let types = Self { entries, unsigned };
        for (&(ty, shape), &entry) in shapes.iter().zip(&types.entries) {
            types.complete(unit, tables, entry, ty, shape);
        }
        types
    }

    pub fn get(&self, ty: TypeId) -> Option<UnitEntryId> {
        self.entries.get(ty.0 as usize).copied()
    }

    /// For what has no known type: an unsigned number, or else bytes.
    pub fn of_size(&self, unit: &mut Unit, bytes: u32) -> UnitEntryId {
        if matches!(bytes, 1 | 2 | 4) {
            return self.unsigned[bytes as usize];
        }
        let entry = array(unit, bytes);
        lead_to(unit, entry, self.unsigned[1]);
        entry
    }

    fn or_byte(&self, ty: TypeId) -> UnitEntryId {
        self.get(ty).unwrap_or(self.unsigned[1])
    }

    fn complete(
        &self,
        unit: &mut Unit,
        tables: &Variables,
        entry: UnitEntryId,
        ty: &Type,
        shape: &Shape,
    ) {
        match shape {
            &Shape::Array(element, _) => lead_to(unit, entry, self.or_byte(element)),
            &(Shape::Reference(target) | Shape::Pointer(Some(target))) if ty.size == 4 => {
                lead_to(unit, entry, self.or_byte(target))
            }
            &(Shape::Reference(target) | Shape::Pointer(Some(target))) if ty.size == 8 => {
                let first = match tables.ty(target).map(|it| &it.shape) {
                    Some(&Shape::Slice(element)) => self.or_byte(element),
                    Some(Shape::Str) => self.unsigned[1],
                    _ => return,
                };
                let data = pointer(unit);
                lead_to(unit, data, first);
                member(unit, entry, "data_ptr", data, 0);
                member(unit, entry, "length", self.unsigned[4], 4);
            }
            Shape::Record(record) if record.look == Look::Fixed || is_plain_enum(record) => {}
            Shape::Record(record) if record.look == Look::Enum => {
                let mut contents = Vec::new();
                for variant in &record.variants {
                    contents.push(structure(unit, entry, &variant.name, ty.size));
                    self.add_fields(unit, contents[contents.len() - 1], &variant.fields);
                }
                match tables.is_debug_build && contents.len() <= MAX_RUST_VARIANTS {
                    true => self.add_variants(unit, entry, record, &contents),
                    false => add_union(unit, entry, ty, record, &contents),
                }
            }
            Shape::Record(record) => (record.variants.iter().take(1))
                .for_each(|only| self.add_fields(unit, entry, &only.fields)),
            _ => {}
        }
    }

    fn add_fields(&self, unit: &mut Unit, parent: UnitEntryId, fields: &[Field]) {
        for field in fields {
            let prefix = if field.is_named() { "" } else { "__" };
            let name = format!("{prefix}{}", field.name);
            member(unit, parent, &name, self.or_byte(field.ty), field.offset);
        }
    }

    /// Inside an array, gdb 13 finds the position of the present variant's member as if the others
    /// were not there, and then looks it up among them all, which crashes it. Hidden members put
    /// variant `n` at position `n` either way.
    fn add_variants(
        &self,
        unit: &mut Unit,
        entry: UnitEntryId,
        record: &Record,
        contents: &[UnitEntryId],
    ) {
        let part = add(unit, entry, gimli::DW_TAG_variant_part, []);
        if let Tag::Stored(bytes @ ..=4) | Tag::ZeroIsFirst(bytes @ ..=4) = record.tag {
            let tag = hidden_member(unit, part, self.unsigned[usize::from(bytes)]);
            unit.get_mut(part)
                .set(gimli::DW_AT_discr, Value::UnitRef(tag));
        }
        for (index, variant) in record.variants.iter().enumerate() {
            let has_value = matches!(
                (record.tag, index),
                (Tag::Stored(_), _) | (Tag::ZeroIsFirst(_), 0)
            );
            let value = (
                gimli::DW_AT_discr_value,
                Value::Udata(variant.discriminant.into()),
            );
            let case = add(
                unit,
                part,
                gimli::DW_TAG_variant,
                has_value.then_some(value),
            );
            let count = if index == 0 {
                contents.len()
            } else {
                index + 1
            };
            for (position, &ty) in contents[..count].iter().enumerate() {
                match position == index {
                    true => member(unit, case, &variant.name, ty, 0),
                    false => hidden_member(unit, case, ty),
                };
            }
        }
    }
}

/// An enum as C++ would have it: the tag, and the variants with fields on top of each other.
fn add_union(
    unit: &mut Unit,
    entry: UnitEntryId,
    ty: &Type,
    record: &Record,
    contents: &[UnitEntryId],
) {
    if let Tag::Stored(bytes @ (1 | 2 | 4)) = record.tag {
        let tag = enumeration(unit, &ty.name, bytes.into(), &record.variants);
        member(unit, entry, "tag", tag, 0);
    }
    for (variant, &ty) in record.variants.iter().zip(contents) {
        if !variant.fields.is_empty() {
            member(unit, entry, &variant.name, ty, 0);
        }
    }
}

/// An entry that lacks only its references to others.
fn begin(unit: &mut Unit, ty: &Type, shape: &Shape) -> UnitEntryId {
    let is_scalar = matches!(ty.size, 1 | 2 | 4 | 8 | 16);
    let mut number = |encoding| base(unit, &ty.name, ty.size, encoding);
    match shape {
        Shape::Unsigned if is_scalar => number(gimli::DW_ATE_unsigned),
        Shape::Signed if is_scalar => number(gimli::DW_ATE_signed),
        Shape::Bool if is_scalar => number(gimli::DW_ATE_boolean),
        Shape::Char if is_scalar => number(gimli::DW_ATE_UTF),
        Shape::Float if is_scalar => number(gimli::DW_ATE_float),
        Shape::Record(record) if is_scalar && record.look == Look::Fixed => {
            let entry = number(gimli::DW_ATE_signed_fixed);
            unit.get_mut(entry)
                .set(gimli::DW_AT_binary_scale, Value::Sdata(-16));
            entry
        }
        Shape::Record(record) if is_scalar && is_plain_enum(record) => {
            enumeration(unit, &ty.name, ty.size, &record.variants)
        }
        &Shape::Array(_, count) => array(unit, count),
        Shape::Reference(_) | Shape::Pointer(_) if ty.size == 4 => pointer(unit),
        _ => structure(unit, unit.root(), &ty.name, ty.size),
    }
}
