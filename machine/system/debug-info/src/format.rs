//! Shows values as Rust's formatting traits do. `std::fmt` cannot be given a fill, an alignment or
//! flags that are only known at run time, so padding is done here.

use crate::{Look, Notation, Reader, Record, Shape, Unreadable, Value};

/// References may lead in a circle.
const MAX_DEPTH: u32 = 48;
const ELLIPSIS: &str = "…";

/// What a placeholder says after its colon.
#[derive(Clone, Copy, Debug)]
pub struct Style<'a> {
    pub notation: Notation,
    pub fill: char,
    pub marks: &'a str,
    pub width: Option<u16>,
    pub precision: Option<u16>,
    /// `Fixed` is shown as a number, also inside a record.
    pub shows_fractions: bool,
}

impl Style<'static> {
    /// `{:?}`
    pub const DEBUG: Self = Self {
        notation: Notation::Debug,
        fill: ' ',
        marks: "",
        width: None,
        precision: None,
        shows_fractions: false,
    };
    /// `{:#?}`
    pub const PRETTY: Self = Self {
        marks: "#",
        ..Self::DEBUG
    };
}

impl Style<'_> {
    fn has(self, mark: char) -> bool {
        self.marks.contains(mark)
    }
}

impl Reader<'_> {
    /// Text beyond `most` bytes is replaced by `…`.
    pub fn format(&self, value: Value, style: Style, most: usize) -> String {
        let mut printer = Printer::new(self, most);
        printer.value(Ok(value), style);
        printer.finish()
    }
}

pub(crate) struct Printer<'a> {
    reader: Reader<'a>,
    out: String,
    most: usize,
    depth: u32,
    indent: usize,
}

type Outcome = Result<(), Unreadable>;
/// A field's name, if it is to be shown, and its value.
type Entry<'a> = (Option<&'a str>, Value);

impl<'a> Printer<'a> {
    pub fn new(reader: &Reader<'a>, most: usize) -> Self {
        Self {
            reader: *reader,
            out: String::new(),
            most,
            depth: 0,
            indent: 0,
        }
    }

    pub fn finish(mut self) -> String {
        if self.is_full() {
            self.out.truncate(self.out.floor_char_boundary(self.most));
            self.out.push_str(ELLIPSIS);
        }
        self.out
    }

    fn is_full(&self) -> bool {
        self.out.len() > self.most
    }

    pub fn text(&mut self, text: &str) {
        if !self.is_full() {
            self.out.push_str(text);
        }
    }

    pub fn value(&mut self, value: Result<Value, Unreadable>, style: Style) {
        if self.is_full() || self.depth == MAX_DEPTH {
            return self.text(ELLIPSIS);
        }
        self.depth += 1;
        if let Err(problem) = value.and_then(|value| self.readable(value, style)) {
            self.text(&problem.to_string());
        }
        self.depth -= 1;
    }

    fn readable(&mut self, value: Value, style: Style) -> Outcome {
        let reader = self.reader;
        let ty = reader.type_of(value)?;
        let is_debug = style.notation == Notation::Debug;
        match &ty.shape {
            Shape::Unsigned | Shape::Signed => self.integer(value, style)?,
            Shape::Float => self.float(value, style)?,
            Shape::Bool => match reader.bits(value)? {
                bits @ (0 | 1) => self.word(&(bits == 1).to_string(), style),
                _ => return Err(Unreadable::Invalid),
            },
            Shape::Char => match char::from_u32(reader.bits(value)? as u32) {
                Some(letter) if is_debug => self.text(&format!("{letter:?}")),
                Some(letter) => self.word(&letter.to_string(), style),
                None => return Err(Unreadable::Invalid),
            },
            Shape::Str => {
                let letters = style.precision.filter(|_| !is_debug);
                let most = letters.map_or(self.most, |letters| 4 * usize::from(letters));
                match reader.text(value, most.saturating_add(4))? {
                    text if is_debug => self.text(&format!("{text:?}")),
                    text => self.word(&text, style),
                }
            }
            Shape::Reference(_) if style.notation != Notation::Pointer => {
                let target = reader.target(value)?.ok_or(Unreadable::Damaged);
                self.value(target, style);
            }
            Shape::Reference(_) | Shape::Pointer(_) => {
                let address = reader.bits_at(value.address, 4)?;
                self.number(false, "0x", &format!("{address:x}"), style);
            }
            Shape::Array(..) | Shape::Slice(_) => {
                let elements = reader.elements(value)?.ok_or(Unreadable::Damaged)?;
                let entries = (0..elements.count).map(|index| (None, elements.at(index)));
                self.list(["[", "]"], entries, style);
            }
            Shape::Record(record) => self.record(value, record, style)?,
            Shape::Opaque => self.text(&format!("<{}>", ty.name)),
        }
        Ok(())
    }

    fn record(&mut self, value: Value, record: &'a Record, style: Style) -> Outcome {
        let variant = self.reader.variant(value, record)?;
        let entries = (variant.fields.iter())
            .map(|field| (field.is_named().then_some(&*field.name), value.field(field)));
        match (record.look, variant.fields.as_slice()) {
            (Look::Fixed, _) if style.shows_fractions || style.notation == Notation::Display => {
                let bits = self.reader.bits(value)? as i32;
                self.number(bits < 0, "", &fraction(bits, style.precision), style);
            }
            (Look::Transparent, [only]) => self.value(Ok(value.field(only)), style),
            (Look::Range { is_inclusive }, fields) => {
                let end = |printer: &mut Self, name| {
                    if let Some(field) = fields.iter().take(2).find(|field| field.name == name) {
                        printer.value(Ok(value.field(field)), style);
                    }
                };
                end(self, "start");
                self.text(if is_inclusive { "..=" } else { ".." });
                end(self, "end");
            }
            (_, []) if variant.name.is_empty() => self.word("()", style),
            (_, []) => self.text(&variant.name),
            (_, [first, rest @ ..]) => {
                self.text(&variant.name);
                let brackets = match (first.is_named(), style.has('#')) {
                    (true, true) => [" {", "}"],
                    (true, false) => [" { ", " }"],
                    (false, false) if rest.is_empty() && variant.name.is_empty() => ["(", ",)"],
                    (false, _) => ["(", ")"],
                };
                self.list(brackets, entries, style);
            }
        }
        Ok(())
    }

    fn list(
        &mut self,
        [open, close]: [&str; 2],
        entries: impl Iterator<Item = Entry<'a>>,
        style: Style,
    ) {
        let (is_pretty, mut is_first) = (style.has('#'), true);
        self.text(open);
        self.indent += 1;
        for (name, value) in entries {
            if self.is_full() {
                break;
            } else if is_pretty {
                self.new_line();
            } else if !is_first {
                self.text(", ");
            }
            if let Some(name) = name {
                self.text(name);
                self.text(": ");
            }
            self.value(Ok(value), style);
            self.text(if is_pretty { "," } else { "" });
            is_first = false;
        }
        self.indent -= 1;
        if is_pretty && !is_first {
            self.new_line();
        }
        self.text(close);
    }

    fn new_line(&mut self) {
        self.text("\n");
        self.text(&"    ".repeat(self.indent));
    }

    fn integer(&mut self, value: Value, style: Style) -> Outcome {
        let bits = self.reader.bits(value)?;
        let notation = match style.notation {
            Notation::Debug if style.has('x') => Notation::LowerHex,
            Notation::Debug if style.has('X') => Notation::UpperHex,
            notation => notation,
        };
        let (is_negative, prefix, digits) = match notation {
            Notation::LowerHex => (false, "0x", format!("{bits:x}")),
            Notation::UpperHex => (false, "0x", format!("{bits:X}")),
            Notation::Binary => (false, "0b", format!("{bits:b}")),
            Notation::Octal => (false, "0o", format!("{bits:o}")),
            _ if self.reader.type_of(value)?.shape == Shape::Signed => {
                let number = self.reader.signed(value)?;
                (number < 0, "", number.unsigned_abs().to_string())
            }
            _ => (false, "", bits.to_string()),
        };
        let prefix = if style.has('#') { prefix } else { "" };
        self.number(is_negative, prefix, &digits, style);
        Ok(())
    }

    fn float(&mut self, value: Value, style: Style) -> Outcome {
        fn shown<T: std::fmt::Debug + std::fmt::Display>(number: T, style: Style) -> String {
            match style.precision.map(usize::from) {
                Some(digits) => format!("{number:.digits$}"),
                None if style.notation == Notation::Debug => format!("{number:?}"),
                None => number.to_string(),
            }
        }
        let bits = self.reader.bits(value)?;
        let text = match self.reader.type_of(value)?.size {
            4 => shown(f32::from_bits(bits as u32), style),
            _ => shown(f64::from_bits(bits as u64), style),
        };
        self.number(
            text.starts_with('-'),
            "",
            text.trim_start_matches('-'),
            style,
        );
        Ok(())
    }

    fn number(&mut self, is_negative: bool, prefix: &str, digits: &str, style: Style) {
        let sign = match (is_negative, style.has('+')) {
            (true, _) => "-",
            (false, true) => "+",
            (false, false) => "",
        };
        let width = style
            .width
            .filter(|_| style.has('0'))
            .map_or(0, usize::from);
        let width = width.saturating_sub(sign.len() + prefix.len());
        self.pad(&format!("{sign}{prefix}{digits:0>width$}"), true, style);
    }

    /// A precision cuts text short.
    fn word(&mut self, text: &str, style: Style) {
        let most = style.precision.map_or(usize::MAX, usize::from);
        self.pad(&String::from_iter(text.chars().take(most)), false, style);
    }

    fn pad(&mut self, text: &str, is_number: bool, style: Style) {
        let spare = (style.width.map_or(0, usize::from)).saturating_sub(text.chars().count());
        let before = match () {
            () if style.has('^') => spare / 2,
            () if style.has('>') || is_number && !style.has('<') => spare,
            () => 0,
        };
        let fill = style.fill.to_string();
        self.text(&fill.repeat(before));
        self.text(text);
        self.text(&fill.repeat(spare - before));
    }
}

/// The size of a `Fixed`, with the given number of decimals or else the fewest that tell it from
/// its neighbours.
fn fraction(bits: i32, precision: Option<u16>) -> String {
    let size = f64::from(bits.unsigned_abs()) / 65536.0;
    let with = |digits: u16| format!("{size:.0$}", usize::from(digits));
    let is_enough = |text: &String| {
        text.parse()
            .is_ok_and(|read: f64| (read - size).abs() < 0.5 / 65536.0)
    };
    match precision {
        Some(digits) => with(digits.min(16)),
        None => (0..5).map(with).find(is_enough).unwrap_or_else(|| with(5)),
    }
}
