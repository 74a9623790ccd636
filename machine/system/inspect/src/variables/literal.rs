//! Reads a new value for a variable, written as in Rust or as it is shown.

use x4k_cart::debug::{Look, Record, Shape, Tag, Value};
use x4k_console::Console;

use super::{Error, Node, Variables};

const MAX_DEPTH: u32 = 32;
const MAX_EDITED_BYTES: usize = 1 << 20;

/// The bytes that give a variable a new value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit(Vec<(u32, u8)>);

impl Edit {
    /// Each with its address.
    pub fn bytes(&self) -> &[(u32, u8)] {
        &self.0
    }

    pub fn apply(&self, console: &mut Console) -> Result<(), Error> {
        self.0.iter().try_for_each(|&(address, byte)| {
            let refused = |_| Error::new(format!("${address:06X} cannot be written"));
            console.poke(address, byte).map_err(refused)
        })
    }
}

/// The sign and the size of a number in any of Rust's bases, or in hexadecimal after `$`.
pub fn integer(word: &str) -> Option<(bool, u128)> {
    let unsigned = word
        .strip_prefix(['-', '+'])
        .unwrap_or(word)
        .replace('_', "");
    let bases = [
        ("0x", 16),
        ("0X", 16),
        ("$", 16),
        ("0b", 2),
        ("0o", 8),
        ("", 10),
    ];
    let mut read = bases.into_iter();
    let (digits, base) =
        read.find_map(|(mark, base)| Some((unsigned.strip_prefix(mark)?, base)))?;
    let size = u128::from_str_radix(digits, base).ok()?;
    (!digits.starts_with('+')).then_some((word.starts_with('-') && size > 0, size))
}

impl Variables<'_> {
    /// Nothing is written until the edit is applied.
    pub fn parse(&self, node: &Node, text: &str) -> Result<Edit, Error> {
        let refuse = |why| {
            Err(Error::new(format!(
                "`{}` cannot be changed: {why}",
                node.path
            )))
        };
        let value = match node.value {
            Ok(value) if node.is_editable => value,
            Ok(_) if node.is_copy => {
                return refuse("it is not `mut`, so the program keeps it in registers");
            }
            Ok(_) => return refuse("it is not in RAM"),
            Err(_) => return refuse("its place is not known"),
        };
        let mut parser = Parser {
            variables: self,
            rest: text,
            bytes: Vec::new(),
        };
        parser.value(value, 0)?;
        if !parser.rest.trim().is_empty() {
            return Err(parser.expected("nothing more"));
        }
        let ram = &self.console.layout().ram;
        if (parser.bytes.iter()).any(|&(at, _)| !ram.contains(&at) || self.byte(at).is_err()) {
            return refuse("the program does not keep all of it in memory");
        }
        Ok(Edit(parser.bytes))
    }
}

struct Parser<'a> {
    variables: &'a Variables<'a>,
    rest: &'a str,
    bytes: Vec<(u32, u8)>,
}

type Outcome = Result<(), Error>;

fn too_large() -> Error {
    Error::new("this value is too large, or nests too deeply")
}

impl<'a> Parser<'a> {
    fn expected(&self, what: &str) -> Error {
        Error::new(match self.rest.trim() {
            "" => format!("expected {what}"),
            rest => format!(
                "expected {what} at `{}`",
                String::from_iter(rest.chars().take(24))
            ),
        })
    }

    fn eat(&mut self, mark: &str) -> bool {
        let after = self.rest.trim_start().strip_prefix(mark);
        after.inspect(|after| self.rest = after).is_some()
    }

    fn require(&mut self, mark: &str) -> Outcome {
        match self.eat(mark) {
            true => Ok(()),
            false => Err(self.expected(&format!("`{mark}`"))),
        }
    }

    /// Takes the next number or name, if `read` makes something of it.
    fn word<T>(&mut self, what: &str, read: impl FnOnce(&str) -> Option<T>) -> Result<T, Error> {
        let text = self.rest.trim_start();
        let is_inside = |letter: char| letter.is_alphanumeric() || "_.$+-".contains(letter);
        let (word, after) = text.split_at(text.find(|it| !is_inside(it)).unwrap_or(text.len()));
        let read = read(word).ok_or_else(|| self.expected(what))?;
        self.rest = after;
        Ok(read)
    }

    fn put(&mut self, address: u32, size: u32, bits: u128) {
        let bytes = bits
            .to_be_bytes()
            .into_iter()
            .skip(16 - size.min(16) as usize);
        self.bytes.extend((address..).zip(bytes));
    }

    fn value(&mut self, value: Value, depth: u32) -> Outcome {
        let ty = self.variables.tables.ty(value.ty);
        let Some(ty) = ty.filter(|_| depth < MAX_DEPTH && self.bytes.len() < MAX_EDITED_BYTES)
        else {
            return Err(too_large());
        };
        let bits = match &ty.shape {
            Shape::Unsigned | Shape::Signed | Shape::Pointer(_) if (1..=16).contains(&ty.size) => {
                self.whole_number(ty.size, ty.shape == Shape::Signed)?
            }
            Shape::Bool => self
                .word("`true` or `false`", |word| word.parse::<bool>().ok())?
                .into(),
            Shape::Char => self.letter()?.into(),
            Shape::Float if ty.size == 4 => self
                .word("a number", |it| it.parse().ok().map(f32::to_bits))?
                .into(),
            Shape::Float => self
                .word("a number", |it| it.parse().ok().map(f64::to_bits))?
                .into(),
            Shape::Record(record)
                if record.look == Look::Fixed && !self.rest.trim_start().starts_with('F') =>
            {
                let read = |word: &str| {
                    let bits = (word.replace('_', "").parse::<f64>().ok()? * 65536.0).round();
                    (f64::from(bits as i32) == bits).then_some(bits as i32 as u32)
                };
                self.word("a number from -32768 to 32767.99998", read)?
                    .into()
            }
            Shape::Record(record) => return self.record(value, record, depth + 1),
            Shape::Array(..) | Shape::Slice(_) => return self.array(value, depth + 1),
            _ => return Err(Error::new(format!("a `{}` cannot be typed in", ty.name))),
        };
        self.put(value.address, ty.size, bits);
        Ok(())
    }

    fn whole_number(&mut self, size: u32, is_signed: bool) -> Result<u128, Error> {
        let most = u128::MAX >> (128 - 8 * size + u32::from(is_signed));
        let least = if is_signed { most + 1 } else { 0 };
        let minus = if is_signed { "-" } else { "" };
        self.word(
            &format!("a whole number from {minus}{least} to {most}"),
            |word| match integer(word)? {
                (true, size) => (size <= least).then_some(size.wrapping_neg()),
                (false, size) => (size <= most).then_some(size),
            },
        )
    }

    fn letter(&mut self) -> Result<char, Error> {
        self.require("'")?;
        let length = match self.rest.strip_prefix("\\'") {
            Some(_) => 2,
            None => self.rest.find('\'').unwrap_or(self.rest.len()),
        };
        let letter = match &self.rest[..length] {
            "\\n" => Some('\n'),
            "\\r" => Some('\r'),
            "\\t" => Some('\t'),
            "\\0" => Some('\0'),
            inside
                if let Some(code) = inside
                    .strip_prefix("\\u{")
                    .and_then(|it| it.strip_suffix('}')) =>
            {
                u32::from_str_radix(code, 16).ok().and_then(char::from_u32)
            }
            inside @ ("\\\\" | "\\'" | "\\\"") => inside[1..].parse().ok(),
            inside => inside.parse().ok(),
        };
        let letter = letter.ok_or_else(|| self.expected("one character"))?;
        self.rest = &self.rest[length..];
        self.require("'").map(|()| letter)
    }

    /// Reads `count` items with commas between them, and the closing bracket.
    fn items(
        &mut self,
        count: usize,
        close: &str,
        mut item: impl FnMut(&mut Self, usize) -> Outcome,
    ) -> Outcome {
        for index in 0..count {
            item(self, index)?;
            if !self.eat(",") && index + 1 < count {
                return Err(self.expected(&format!("{count} values with `,` between them")));
            }
        }
        self.require(close)
    }

    /// `[a, b, c]`, or `[a; 3]`.
    fn array(&mut self, value: Value, depth: u32) -> Outcome {
        let elements = self.variables.elements(value).ok_or_else(too_large)?;
        self.require("[")?;
        let (count, written) = (elements.count, self.bytes.len());
        if count == 0 {
            return self.require("]");
        }
        self.value(elements.at(0), depth)?;
        if !self.eat(";") {
            return self.items(count as usize, "]", |this, index| match index {
                0 => Ok(()),
                _ => this.value(elements.at(index as u32), depth),
            });
        }
        self.word(&count.to_string(), |it| {
            integer(it).filter(|&read| read == (false, count.into()))
        })?;
        let first = self.bytes[written..].to_vec();
        if first.len().max(1).saturating_mul(count as usize) > MAX_EDITED_BYTES {
            return Err(too_large());
        }
        for index in 1..count {
            let distance = elements.at(index).address.wrapping_sub(value.address);
            (self.bytes).extend(
                first
                    .iter()
                    .map(|&(at, byte)| (at.wrapping_add(distance), byte)),
            );
        }
        self.require("]")
    }

    fn record(&mut self, value: Value, record: &'a Record, depth: u32) -> Outcome {
        let (look, variants) = (record.look, &record.variants);
        let first = variants.first().ok_or_else(|| self.expected("nothing"))?;
        if let (Look::Transparent, [only]) = (look, first.fields.as_slice()) {
            return self.value(value.field(only), depth);
        }
        if let (Look::Range { is_inclusive }, [start, end, ..]) = (look, first.fields.as_slice()) {
            let dots = if is_inclusive { "..=" } else { ".." };
            let (before, after) = self
                .rest
                .split_once(dots)
                .ok_or_else(|| self.expected("a range"))?;
            self.rest = before;
            self.value(value.field(start), depth)?;
            self.rest = after;
            return self.value(value.field(end), depth);
        }
        let names = Vec::from_iter(variants.iter().take(12).map(|it| format!("`{}`", it.name)));
        let named = |word: &str| match look {
            Look::Enum => variants.iter().position(|variant| variant.name == word),
            _ => (word.is_empty() || word == first.name).then_some(0),
        };
        let index = self.word(&names.join(" or "), named)?;
        let fields = &variants[index].fields;
        match record.tag {
            Tag::Stored(size) => self.put(
                value.address,
                size.into(),
                variants[index].discriminant.into(),
            ),
            Tag::ZeroIsFirst(size) if index == 0 => self.put(value.address, size.into(), 0),
            _ => {}
        }
        if fields.first().is_some_and(|field| field.is_named()) {
            let mut missing: Vec<_> = fields.iter().collect();
            self.require("{")?;
            self.items(fields.len(), "}", |this, _| {
                let what = format!("a field such as `{}`", missing[0].name);
                let index =
                    this.word(&what, |word| missing.iter().position(|it| it.name == word))?;
                this.require(":")?;
                this.value(value.field(missing.remove(index)), depth)
            })
        } else if fields.is_empty() && !first.name.is_empty() {
            Ok(())
        } else {
            self.require("(")?;
            self.items(fields.len(), ")", |this, index| {
                this.value(value.field(&fields[index]), depth)
            })
        }
    }
}
