//! What a placeholder says after its colon.

use super::{Formatter, Result, Write};

pub(super) const PLUS: u8 = 1;
pub(super) const MINUS: u8 = 2;
pub(super) const ALTERNATE: u8 = 4;
pub(super) const ZEROS: u8 = 8;
pub(super) const LOWER_HEX: u8 = 16;
pub(super) const UPPER_HEX: u8 = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Alignment {
    Left,
    Right,
    Center,
}

#[derive(Clone, Copy)]
pub struct Marks {
    pub(super) fill: char,
    pub(super) align: Option<Alignment>,
    pub(super) flags: u8,
}

impl Marks {
    pub const fn of(fill: char, written: &str) -> Self {
        let (mut align, mut flags) = (None, 0);
        for mark in written.as_bytes() {
            match mark {
                b'<' => align = Some(Alignment::Left),
                b'>' => align = Some(Alignment::Right),
                b'^' => align = Some(Alignment::Center),
                b'+' => flags |= PLUS,
                b'-' => flags |= MINUS,
                b'#' => flags |= ALTERNATE,
                b'0' => flags |= ZEROS,
                b'x' => flags |= LOWER_HEX,
                _ => flags |= UPPER_HEX,
            }
        }
        Self { fill, align, flags }
    }
}

/// Whether a number is at least zero, and the prefix of its base.
type Number<'a> = Option<(bool, &'a str)>;

pub(super) struct Style {
    pub marks: Marks,
    pub width: Option<usize>,
    pub precision: Option<usize>,
    pub pad: fn(&Style, &mut dyn Write, Number<'_>, &str) -> Result,
}

/// A value with the style of its placeholder.
pub struct Styled<'a, T> {
    value: &'a T,
    show: fn(&T, &mut Formatter<'_>) -> Result,
    style: Style,
}

impl<'a, T> Styled<'a, T> {
    #[inline(always)]
    pub const fn new(
        value: &'a T,
        show: fn(&T, &mut Formatter<'_>) -> Result,
        marks: Marks,
        width: Option<usize>,
        precision: Option<usize>,
    ) -> Self {
        let style = Style { marks, width, precision, pad };
        Self { value, show, style }
    }

    pub fn show(&self, f: &mut Formatter<'_>) -> Result {
        let (out, style) = (&mut *f.out, Some(&self.style));
        (self.show)(self.value, &mut Formatter { out, style })
    }
}

fn repeat(out: &mut dyn Write, letter: char, count: usize) -> Result {
    for _ in 0..count {
        out.write_char(letter)?;
    }
    Ok(())
}

fn pad(style: &Style, out: &mut dyn Write, number: Number<'_>, mut text: &str) -> Result {
    let Marks { fill, align, flags } = style.marks;
    let (mut sign, mut prefix, mut most) = ("", "", usize::MAX);
    match number {
        Some((is_nonnegative, base)) => {
            if !is_nonnegative {
                sign = "-";
            } else if flags & PLUS != 0 {
                sign = "+";
            }
            if flags & ALTERNATE != 0 {
                prefix = base;
            }
        }
        None => most = style.precision.unwrap_or(most),
    }
    let mut letters = 0;
    for (at, &byte) in text.as_bytes().iter().enumerate() {
        if byte & 0xc0 != 0x80 {
            if letters == most {
                text = unsafe { text.get_unchecked(..at) };
                break;
            }
            letters += 1;
        }
    }
    let mut spare = (style.width.unwrap_or(0)).saturating_sub(letters + sign.len() + prefix.len());
    let mut zeros = 0;
    if number.is_some() && flags & ZEROS != 0 {
        (zeros, spare) = (spare, 0);
    }
    let before = match align {
        Some(Alignment::Center) => spare / 2,
        Some(Alignment::Right) => spare,
        None if number.is_some() => spare,
        _ => 0,
    };
    repeat(out, fill, before)?;
    for mark in [sign, prefix] {
        if !mark.is_empty() {
            out.write_str(mark)?;
        }
    }
    repeat(out, '0', zeros)?;
    out.write_str(text)?;
    repeat(out, fill, spare - before)
}
