//! Formatting. Padding is reached only through a placeholder that asks for it, so a program without
//! one has none of that code. The structs and enums of `core` derive `Debug` when it is asked of them.

#[lazy]
mod builders;
#[lazy]
mod impls;
#[lazy]
mod style;

pub use builders::{DebugList, DebugMap, DebugSet, DebugStruct, DebugTuple};
pub use style::{Alignment, Marks, Styled};

use crate::intrinsics::transmute;
use style::Style;

pub type Result = crate::result::Result<(), Error>;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Error;

macro_rules! formatting_traits {
    ($($name:ident)*) => {$(
        pub trait $name {
            fn fmt(&self, f: &mut Formatter<'_>) -> Result;
        }
    )*};
}

formatting_traits!(Debug Display LowerHex UpperHex Binary Octal Pointer LowerExp UpperExp);

/// The `Debug` of closures and functions.
fn function<T>(_function: &T, f: &mut Formatter<'_>) -> Result {
    f.write_str("_")
}

pub trait Write {
    fn write_str(&mut self, text: &str) -> Result;

    fn write_char(&mut self, letter: char) -> Result {
        self.write_str(letter.encode_utf8(&mut [0; 4]))
    }

    fn write_fmt(mut self: &mut Self, arguments: Arguments<'_>) -> Result {
        write(&mut self, arguments)
    }
}

impl<W: Write + ?Sized> Write for &mut W {
    fn write_str(&mut self, text: &str) -> Result {
        W::write_str(self, text)
    }

    fn write_char(&mut self, letter: char) -> Result {
        W::write_char(self, letter)
    }

    fn write_fmt(&mut self, arguments: Arguments<'_>) -> Result {
        W::write_fmt(self, arguments)
    }
}

/// One placeholder of `format_args!`, and the text after it.
pub struct Part<'a> {
    value: &'a (),
    show: fn(&(), &mut Formatter<'_>) -> Result,
    after: &'static str,
}

impl<'a> Part<'a> {
    #[inline(always)]
    pub const fn new<T>(
        value: &'a T,
        show: fn(&T, &mut Formatter<'_>) -> Result,
        after: &'static str,
    ) -> Self {
        Self {
            value: transmute(value),
            show: transmute(show),
            after,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Arguments<'a> {
    first: &'static str,
    parts: &'a [Part<'a>],
}

impl<'a> Arguments<'a> {
    pub const fn new(first: &'static str, parts: &'a [Part<'a>]) -> Self {
        Self { first, parts }
    }

    pub const fn as_str(&self) -> Option<&'static str> {
        if self.parts.is_empty() { Some(self.first) } else { None }
    }
}

pub fn write(out: &mut dyn Write, arguments: Arguments<'_>) -> Result {
    let mut f = Formatter { out, style: None };
    let (mut text, mut parts) = (arguments.first, arguments.parts.iter());
    loop {
        if !text.is_empty() {
            f.write_str(text)?;
        }
        let Some(part) = parts.next() else {
            return Ok(());
        };
        (part.show)(part.value, &mut f)?;
        text = part.after;
    }
}

pub struct Formatter<'a> {
    out: &'a mut dyn Write,
    style: Option<&'a Style>,
}

impl Formatter<'_> {
    pub fn write_str(&mut self, text: &str) -> Result {
        self.out.write_str(text)
    }

    pub fn write_fmt(&mut self, arguments: Arguments<'_>) -> Result {
        write(self.out, arguments)
    }

    pub fn pad(&mut self, text: &str) -> Result {
        match self.style {
            Some(style) => (style.pad)(style, self.out, None, text),
            None => self.write_str(text),
        }
    }

    pub fn pad_integral(&mut self, is_nonnegative: bool, prefix: &str, digits: &str) -> Result {
        if let Some(style) = self.style {
            return (style.pad)(style, self.out, Some((is_nonnegative, prefix)), digits);
        }
        if !is_nonnegative {
            self.write_str("-")?;
        }
        self.write_str(digits)
    }

    fn has(&self, flag: u8) -> bool {
        self.style.is_some_and(|style| style.marks.flags & flag != 0)
    }

    pub fn alternate(&self) -> bool {
        self.has(style::ALTERNATE)
    }

    pub fn sign_plus(&self) -> bool {
        self.has(style::PLUS)
    }

    pub fn sign_minus(&self) -> bool {
        self.has(style::MINUS)
    }

    pub fn sign_aware_zero_pad(&self) -> bool {
        self.has(style::ZEROS)
    }

    pub fn fill(&self) -> char {
        self.style.map_or(' ', |style| style.marks.fill)
    }

    pub fn align(&self) -> Option<Alignment> {
        self.style?.marks.align
    }

    pub fn width(&self) -> Option<usize> {
        self.style?.width
    }

    pub fn precision(&self) -> Option<usize> {
        self.style?.precision
    }
}

impl<'a> Formatter<'a> {
    pub fn debug_struct<'b>(&'b mut self, name: &str) -> DebugStruct<'b, 'a> {
        DebugStruct::new(self, name)
    }

    pub fn debug_tuple<'b>(&'b mut self, name: &str) -> DebugTuple<'b, 'a> {
        DebugTuple::new(self, name)
    }

    pub fn debug_list<'b>(&'b mut self) -> DebugList<'b, 'a> {
        DebugList::new(self)
    }

    pub fn debug_set<'b>(&'b mut self) -> DebugSet<'b, 'a> {
        DebugSet::new(self)
    }

    pub fn debug_map<'b>(&'b mut self) -> DebugMap<'b, 'a> {
        DebugMap::new(self)
    }
}

impl Write for Formatter<'_> {
    fn write_str(&mut self, text: &str) -> Result {
        self.out.write_str(text)
    }

    fn write_char(&mut self, letter: char) -> Result {
        self.out.write_char(letter)
    }
}
