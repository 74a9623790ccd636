//! Types, and literals of them.

use std::fmt;

use super::Generator;

#[derive(Clone, Copy, PartialEq)]
pub struct Integer {
    pub bits: u32,
    pub is_signed: bool,
}

impl Integer {
    pub const U8: Self = Self {
        bits: 8,
        is_signed: false,
    };
    pub const U32: Self = Self {
        bits: 32,
        is_signed: false,
    };

    pub fn min(self) -> i128 {
        if self.is_signed { -self.max() - 1 } else { 0 }
    }

    pub fn max(self) -> i128 {
        i128::MAX >> (127 + u32::from(self.is_signed) - self.bits)
    }

    pub fn wrap(self, value: i128) -> i128 {
        let spare = 128 - self.bits;
        if self.is_signed {
            value << spare >> spare
        } else {
            value & self.max()
        }
    }

    pub fn literal(self, value: i128) -> String {
        match self.wrap(value) {
            value @ 0.. => format!("{value}{self}"),
            value => format!("({value}{self})"),
        }
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_signed { 'i' } else { 'u' }, self.bits)
    }
}

#[derive(Clone, PartialEq)]
pub enum Type {
    Integer(Integer),
    Bool,
    Tuple(Vec<Type>),
    Array(Box<Type>, usize),
    /// Never empty, and only ever a place.
    Slice(Box<Type>),
    Option(Box<Type>),
    Struct(usize),
    Enum(usize),
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(integer) => integer.fmt(f),
            Self::Bool => f.write_str("bool"),
            Self::Tuple(fields) => write!(f, "({})", list(fields)),
            Self::Array(element, len) => write!(f, "[{element}; {len}]"),
            Self::Slice(element) => write!(f, "[{element}]"),
            Self::Option(inner) => write!(f, "Option<{inner}>"),
            Self::Struct(index) => write!(f, "Struct{index}"),
            Self::Enum(index) => write!(f, "Enum{index}"),
        }
    }
}

pub fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(", ")
}

/// The fields of each struct, and of each variant of each enum.
#[derive(Default)]
pub struct Declared {
    pub structs: Vec<Vec<Type>>,
    pub enums: Vec<Vec<Vec<Type>>>,
}

/// A variant's path and fields.
pub struct Variant(pub String, pub Vec<Type>);

impl Variant {
    /// As an expression or a pattern.
    pub fn with(&self, fields: Vec<String>) -> String {
        if fields.is_empty() {
            self.0.clone()
        } else {
            format!("{}({})", self.0, list(fields))
        }
    }
}

impl Generator {
    pub fn integer(&mut self) -> Integer {
        let bits = self.pick(&[8, 16, 16, 32, 8, 16, 32, self.widest]);
        // Values are held in an `i128`.
        Integer {
            bits,
            is_signed: bits == 128 || self.one_in(2),
        }
    }

    pub fn integer_type(&mut self) -> Type {
        Type::Integer(self.integer())
    }

    pub fn any_type(&mut self, depth: u32) -> Type {
        let (structs, enums) = (self.declared.structs.len(), self.declared.enums.len());
        match self.below(if depth == 0 { 8 } else { 16 }) {
            0 => Type::Bool,
            8 => Type::Tuple(self.fields(2, 3, depth - 1)),
            9 | 10 => Type::Array(
                self.any_type(depth - 1).into(),
                self.pick(&[1, 2, 3, 4, 5, 8]),
            ),
            11 => Type::Option(self.any_type(depth - 1).into()),
            12 | 13 if structs > 0 => Type::Struct(self.below(structs)),
            14 | 15 if enums > 0 => Type::Enum(self.below(enums)),
            _ => self.integer_type(),
        }
    }

    fn fields(&mut self, least: usize, most: usize, depth: u32) -> Vec<Type> {
        let count = least + self.below(most - least + 1);
        (0..count).map(|_| self.any_type(depth)).collect()
    }

    pub fn declare_types(&mut self) {
        const DERIVE: &str = "#[derive(Clone, Copy, PartialEq, PartialOrd)]";
        for _ in 0..self.below(4) {
            let depth = self.pick(&[0, 0, 1]);
            if self.one_in(2) {
                let fields = self.fields(1, 5, depth);
                let declared = list(
                    fields
                        .iter()
                        .enumerate()
                        .map(|(index, ty)| format!("f{index}: {ty}")),
                );
                self.line(format!(
                    "{DERIVE} struct Struct{} {{ {declared} }}",
                    self.declared.structs.len()
                ));
                self.declared.structs.push(fields);
            } else {
                let most = self.pick(&[0, 1, 2]);
                let variants: Vec<_> = (0..1 + self.below(5))
                    .map(|_| self.fields(0, most, depth))
                    .collect();
                let declared = variants.iter().enumerate().map(|(index, fields)| {
                    Variant(format!("V{index}"), Vec::new())
                        .with(fields.iter().map(Type::to_string).collect())
                });
                self.line(format!(
                    "{DERIVE} enum Enum{} {{ {} }}",
                    self.declared.enums.len(),
                    list(declared)
                ));
                self.declared.enums.push(variants);
            }
        }
    }

    /// None for a type that is no enum.
    pub fn variants(&self, ty: &Type) -> Vec<Variant> {
        match ty {
            Type::Option(inner) => vec![
                Variant(format!("None::<{inner}>"), Vec::new()),
                Variant("Some".to_owned(), vec![(**inner).clone()]),
            ],
            Type::Enum(index) => {
                let variants = self.declared.enums[*index].iter().enumerate();
                variants
                    .map(|(at, fields)| Variant(format!("{ty}::V{at}"), fields.clone()))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// The fields of a struct or a tuple, each with what follows the dot.
    pub fn named_fields(&self, ty: &Type) -> Vec<(String, Type)> {
        let (prefix, fields) = match ty {
            Type::Tuple(fields) => ("", fields),
            Type::Struct(index) => ("f", &self.declared.structs[*index]),
            _ => return Vec::new(),
        };
        let named = fields.iter().enumerate();
        named
            .map(|(index, ty)| (format!("{prefix}{index}"), ty.clone()))
            .collect()
    }

    /// Small numbers, and those beside a power of two, are the likeliest.
    pub fn number(&mut self, integer: Integer) -> i128 {
        let power = 1i128.unbounded_shl(self.below(integer.bits as usize + 1) as u32);
        integer.wrap(match self.below(8) {
            0..3 => self.below(10) as i128,
            3 => -(self.below(10) as i128),
            4 => power,
            5 => power.wrapping_sub(1),
            6 => self.below(300) as i128,
            _ => i128::from(self.random()) << 64 | i128::from(self.random()),
        })
    }

    pub fn literal(&mut self, ty: &Type) -> String {
        self.construct(ty, &mut Self::literal)
    }

    /// A value whose parts come from `part`.
    pub fn construct(
        &mut self,
        ty: &Type,
        part: &mut dyn FnMut(&mut Self, &Type) -> String,
    ) -> String {
        match ty {
            Type::Integer(integer) => integer.literal(self.number(*integer)),
            Type::Bool => self.one_in(2).to_string(),
            Type::Tuple(fields) => format!("({})", list(fields.iter().map(|ty| part(self, ty)))),
            Type::Array(element, len) if self.one_in(3) => {
                format!("[{}; {len}]", part(self, element))
            }
            Type::Array(element, len) => {
                format!("[{}]", list((0..*len).map(|_| part(self, element))))
            }
            Type::Struct(_) => {
                let mut fields = self.named_fields(ty);
                let first = self.below(fields.len());
                fields.rotate_left(first);
                let values = fields
                    .iter()
                    .map(|(name, ty)| format!("{name}: {}", part(self, ty)));
                format!("({ty} {{ {} }})", list(values))
            }
            Type::Option(_) | Type::Enum(_) => {
                let variants = self.variants(ty);
                let variant = &variants[self.below(variants.len())];
                variant.with(variant.1.iter().map(|ty| part(self, ty)).collect())
            }
            Type::Slice(_) => unreachable!("a slice is only ever a place"),
        }
    }

    /// A `u32` that depends on every part of the value at a place.
    pub fn digest(&mut self, place: &str, ty: &Type) -> String {
        let mixed = |parts: Vec<String>| {
            let mix = |all, part| format!("({all}.rotate_left(3) ^ {part})");
            parts.into_iter().reduce(mix).unwrap_or_default()
        };
        match ty {
            Type::Integer(Integer {
                bits: bits @ 64.., ..
            }) => format!("(({place} ^ {place} >> {}) as u32)", bits - 32),
            Type::Integer(_) | Type::Bool => format!("({place} as u32)"),
            Type::Array(element, _) | Type::Slice(element) => {
                let item = self.name("e");
                let digest = self.digest(&item, element);
                format!("{place}.iter().fold(0u32, |all, &{item}| all.rotate_left(5) ^ {digest})")
            }
            Type::Tuple(_) | Type::Struct(_) => {
                let fields = self.named_fields(ty).into_iter();
                mixed(
                    fields
                        .map(|(name, ty)| self.digest(&format!("{place}.{name}"), &ty))
                        .collect(),
                )
            }
            Type::Option(_) | Type::Enum(_) => {
                let variants = self.variants(ty);
                let arm = |(index, variant): (usize, Variant)| {
                    let names: Vec<_> = variant.1.iter().map(|_| self.name("e")).collect();
                    let mut parts = vec![format!("{index}u32")];
                    parts.extend(
                        names
                            .iter()
                            .zip(&variant.1)
                            .map(|(name, ty)| self.digest(name, ty)),
                    );
                    format!("{} => {}", variant.with(names), mixed(parts))
                };
                format!(
                    "(match {place} {{ {} }})",
                    list(variants.into_iter().enumerate().map(arm))
                )
            }
        }
    }
}
