//! Where the next letter goes, and drawing strings and numbers there.

use super::pen::{self, ALIGN_CENTRE, ALIGN_LEFT};
use super::{font, markup};
use crate::global::Global;
use crate::system;
use x4k_sdk::formats::markup::ZERO_PADDED;

const LINE_GAP: i16 = 4;
/// The widest field, which also has room for any number.
const MOST_PLACES: usize = 63;
static POWERS_OF_TEN: [u32; 9] = [
    1_000_000_000,
    100_000_000,
    10_000_000,
    1_000_000,
    100_000,
    10_000,
    1_000,
    100,
    10,
];

static X: Global<i16> = Global::new(0);
static Y: Global<i16> = Global::new(0);
/// The `x` that lines are aligned on.
static ANCHOR: Global<i16> = Global::new(0);
/// Nothing is drawn on this line yet, so it has still to be aligned.
static AT_LINE_START: Global<bool> = Global::new(false);

pub(super) fn position() -> (i16, i16) {
    (X.get(), Y.get())
}

pub(super) fn move_to(x: i16, y: i16) {
    X.set(x);
    Y.set(y);
    ANCHOR.set(x);
    AT_LINE_START.set(true);
}

#[inline(always)]
pub(super) fn advance(dots: i16) {
    X.set(X.get().wrapping_add(dots));
}

pub(super) fn new_line() {
    let pen = pen::get();
    let pitch = (font::height(pen.font) + LINE_GAP) * pen.scale as i16;
    move_to(ANCHOR.get(), Y.get().wrapping_add(pitch));
}

/// Before a line's first letter, steps back by as much of its width as its alignment asks.
#[inline(always)]
pub(super) fn align(line_width: impl FnOnce() -> i16) {
    if !AT_LINE_START.get() {
        return;
    }
    AT_LINE_START.set(false);
    let alignment = pen::get().alignment;
    if alignment != ALIGN_LEFT {
        let width = line_width();
        advance(
            -(if alignment == ALIGN_CENTRE {
                width / 2
            } else {
                width
            }),
        );
    }
}

pub(super) fn width_of(character: char) -> i16 {
    let pen = pen::get();
    font::width(character, pen.font) * pen.scale as i16
}

#[inline(always)]
pub(super) fn put(character: char) {
    if character.is_ascii() {
        put_ascii(character as u8);
    } else {
        advance(font::draw(X.get(), Y.get(), character));
    }
}

#[inline(never)]
fn put_ascii(code: u8) {
    advance(font::draw_ascii(X.get(), Y.get(), code));
}

fn first_line_width(string: &str) -> i16 {
    let mut width = 0i16;
    for character in string.chars() {
        if character == '\n' {
            return width;
        }
        width = width.wrapping_add(width_of(character));
    }
    width.wrapping_add(markup::width_after_field())
}

fn begin(x: i16, y: i16) {
    system::start();
    markup::forget_fields();
    move_to(x, y);
}

pub fn print(x: i16, y: i16, string: &str) {
    begin(x, y);
    append_string(string);
}

pub fn print_character(x: i16, y: i16, character: char) {
    begin(x, y);
    append_character(character);
}

pub fn print_number(x: i16, y: i16, value: u32, format: u8) {
    begin(x, y);
    put_number(value, false, format);
}

pub fn append_number(value: u32) {
    markup::fill_field(|format| put_number(value, false, format));
}

pub fn append_signed(value: i32) {
    markup::fill_field(|format| put_number(value.unsigned_abs(), value < 0, format));
}

pub fn append_character(character: char) {
    markup::fill_field(|_| {
        align(|| width_of(character).wrapping_add(markup::width_after_field()));
        put(character);
    });
}

pub fn append_string(string: &str) {
    markup::fill_field(|_| {
        for (index, character) in string.char_indices() {
            if character == '\n' {
                new_line();
            } else {
                align(|| first_line_width(&string[index..]));
                put(character);
            }
        }
    });
}

#[inline(never)]
fn put_number(mut value: u32, negative: bool, format: u8) {
    let mut digits = [0u8; 10];
    let mut count = 0u8;
    // Subtraction, because the 68000 cannot divide a long word in one instruction.
    for &power in &POWERS_OF_TEN {
        if count != 0 || value >= power {
            let mut digit = b'0';
            while value >= power {
                value -= power;
                digit += 1;
            }
            digits[count as usize] = digit;
            count += 1;
        }
    }
    digits[count as usize] = b'0' + value as u8;
    count += 1;

    let needed = count + negative as u8;
    let padding = (format & MOST_PLACES as u8).saturating_sub(needed);
    let zeros = if format & ZERO_PADDED != 0 {
        padding
    } else {
        0
    };
    align(|| (width_of('0') * (padding + needed) as i16).wrapping_add(markup::width_after_field()));
    for _ in zeros..padding {
        put(' ');
    }
    if negative {
        put('-');
    }
    for _ in 0..zeros {
        put('0');
    }
    for &digit in &digits[..count as usize] {
        put_ascii(digit);
    }
}
