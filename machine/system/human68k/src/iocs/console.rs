//! The text console's calls.

use crate::calls::{Calls, FAILED, Outcome, Unusual};
use crate::font::Glyph;
use crate::machine::{Machine, halves, pair};
use crate::terminal::window::{self, CELL_HEIGHT, ROW_BYTES, Window};
use crate::{shift_jis, terminal, work};

pub const CALLS: Calls = &[
    ("1E _B_CURON", |m| show_cursor(m, true)),
    ("1F _B_CUROFF", |m| show_cursor(m, false)),
    ("AE _OS_CURON", |m| allow_cursor(m, true)),
    ("AF _OS_CUROF", |m| allow_cursor(m, false)),
    ("20 _B_PUTC", |m| {
        let code = m.d_word(1);
        put(m, code)
    }),
    ("21 _B_PRINT", |m| {
        let address = m.cpu().a[1];
        let length = m.logged_string(address).len() as u32;
        let place = print(m, address, length)?;
        m.cpu().a[1] = address.wrapping_add(length + 1);
        Ok(place)
    }),
    ("22 _B_COLOR", |m| {
        let colour = m.d_signed(1);
        set_colour(m, colour)
    }),
    ("23 _B_LOCATE", |m| {
        let (column, row) = (m.d_signed(1), m.d_signed(2));
        locate(m, column, row)
    }),
    (
        "24 _B_DOWN_S 25 _B_UP_S 26 _B_UP 27 _B_DOWN 28 _B_RIGHT 29 _B_LEFT 2A _B_CLR_ST
        2B _B_ERA_ST 2C _B_INS 2D _B_DEL",
        |m| {
            let argument = m.d_byte(1);
            edit(m, m.number - 0x24, argument)
        },
    ),
    ("2E _B_CONSOL", set_window),
    ("2F _B_PUTMES", put_message),
    ("AD _B_CONMOD", |m| match m.d_word(1) {
        steady @ (0 | 1) => Ok(m.exchange_word(work::CURSOR_STEADY, steady)),
        mode => Err(Unusual::Missing(Some(mode))),
    }),
];

pub fn start(m: &mut Machine) {
    m.set_long(work::TEXT_ROW_BYTES, ROW_BYTES as u32);
    m.set_byte(work::TEXT_COLOUR, terminal::WHITE);
    m.set_byte(work::SAVED_COLOUR, terminal::WHITE);
}

pub fn blink(m: &mut Machine) -> Outcome {
    let stays = m.word(work::CURSOR_STEADY) != 0 && m.byte(work::CURSOR_DRAWN) != 0;
    if m.byte(work::CURSOR_ON) != 0 && !stays {
        Window::read(m).flip_cursor(m);
    }
    Ok(0)
}

pub fn show_cursor(m: &mut Machine, is_on: bool) -> Outcome {
    Window::open(m);
    let is_on = is_on && m.byte(work::CURSOR_FORBIDDEN) == 0;
    m.set_byte(work::CURSOR_ON, if is_on { 0xff } else { 0 });
    Ok(0)
}

pub fn allow_cursor(m: &mut Machine, is_allowed: bool) -> Outcome {
    m.set_byte(work::CURSOR_FORBIDDEN, if is_allowed { 0 } else { 0xff });
    show_cursor(m, is_allowed)
}

pub fn put(m: &mut Machine, code: u16) -> Outcome {
    terminal::put(m, code);
    Ok(m.long(work::CURSOR))
}

pub fn print(m: &mut Machine, address: u32, length: u32) -> Outcome {
    terminal::print(m, address, length)?;
    Ok(m.long(work::CURSOR))
}

pub fn set_colour(m: &mut Machine, colour: i32) -> Outcome {
    let old = m.byte(work::TEXT_COLOUR);
    match colour {
        -1 => {}
        0..16 => m.set_byte(work::TEXT_COLOUR, colour as u8),
        _ => return Err(FAILED),
    }
    Ok(old.into())
}

pub fn locate(m: &mut Machine, column: i32, row: i32) -> Outcome {
    let old = m.long(work::CURSOR);
    if column != -1 {
        let window = Window::open(m);
        if !(0..window.columns).contains(&column) || !(0..window.rows).contains(&row) {
            return Err(FAILED);
        }
        window.go_to(m, column, row);
    }
    Ok(old)
}

/// The ten calls from `_B_DOWN_S` on, which `_CONCTRL` has in the same order.
pub fn edit(m: &mut Machine, operation: u8, argument: u8) -> Outcome {
    let window = Window::open(m);
    let (Window { column, row, .. }, count) = (window, i32::from(argument.max(1)));
    match operation {
        0 => window.down_or_scroll(m),
        1 => window.up_or_scroll(m),
        2 if count <= row => window.go_to(m, column, row - count),
        3 => window.go_to(m, column, row + count),
        4 => window.go_to(m, column + count, row),
        5 => window.go_to(m, column - count, row),
        6 if argument < 3 => window.clear_screen(m, argument.into()),
        7 if argument < 3 => window.clear_line(m, argument.into()),
        8 => window.insert_lines(m, count),
        9 => window.insert_lines(m, -count),
        _ => return Err(FAILED),
    }
    Ok(0)
}

/// The old origin and size come back in d1 and d2.
fn set_window(m: &mut Machine) -> Outcome {
    let (origin, limits) = (m.d(1), m.d(2));
    let offset = Window::open(m).cell(0, 0);
    m.cpu().d[1] = pair(offset % ROW_BYTES * 8, offset / ROW_BYTES);
    m.cpu().d[2] = m.long(work::CONSOLE_LIMITS);
    if origin != u32::MAX {
        let [x, y] = halves(origin);
        m.set_long(
            work::CONSOLE_OFFSET,
            ((y & 0x3fc) * ROW_BYTES + (x & 0x3f8) / 8) as u32,
        );
        m.set_long(work::CURSOR, 0);
    }
    if limits != u32::MAX {
        m.set_long(work::CONSOLE_LIMITS, limits & 0x7f_003f);
        m.set_long(work::CURSOR, 0);
    }
    Ok(0)
}

/// Fills a field anywhere in the planes, and leaves the cursor alone.
fn put_message(m: &mut Machine) -> Outcome {
    let (colour, mut column, row) = (m.d_byte(1), m.d_signed(2), m.d_signed(3));
    let end = (column + m.d_signed(4).min(ROW_BYTES) + 1).min(ROW_BYTES);
    let address = m.cpu().a[1];
    let mut text = m.logged_string(address);
    if let Some(first @ 0xfe) = text.first_mut() {
        *first = b' ';
    }
    Window::open(m);
    let mut codes = shift_jis::codes(&text);
    while column < end {
        let mut glyph = Glyph::find(m, codes.next().unwrap_or(b' '.into()), 8);
        if column + glyph.width / 8 > end {
            glyph = Glyph::find(m, b' '.into(), 8);
        }
        window::draw(m, row * CELL_HEIGHT * ROW_BYTES + column, glyph, colour);
        column += glyph.width / 8;
    }
    m.cpu().a[1] = address.wrapping_add(text.len() as u32);
    m.cpu().d[2] = column as u32;
    Ok(0)
}
