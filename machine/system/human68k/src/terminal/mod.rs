//! The text console: characters of 8x16 dots, drawn in text planes 0 and 1.

mod escape;
pub mod window;

use serde::{Deserialize, Serialize};
use x4k_console::cpu::ADDRESS_MASK;

use crate::calls::{Outcome, Unusual};
use crate::font::Glyph;
use crate::machine::Machine;
use crate::{shift_jis, work};
use window::Window;

/// A long text is printed in pieces, with time passing between them.
const PIECE_BYTES: u32 = 128;
const ESCAPE: u8 = 0x1b;
pub const BOLD: u8 = 4;
pub const REVERSE: u8 = 8;
pub const WHITE: u8 = 3;

#[derive(Default, Serialize, Deserialize)]
pub struct Terminal {
    /// What has come of an unfinished escape sequence.
    escape: Option<Vec<u8>>,
    /// As `_CONCTRL` numbers them. Only in mode 3 is the last row the console's.
    pub function_row_mode: u16,
    pub screen_mode: u16,
}

/// Gives `length`, once all is printed.
pub fn print(m: &mut Machine, address: u32, length: u32) -> Outcome {
    let done = m.progress.min(length);
    let count = PIECE_BYTES.min(length - done);
    let piece = m.bytes((address & ADDRESS_MASK).wrapping_add(done), count);
    put_bytes(m, &piece);
    match done + count {
        done if done < length => Err(Unusual::Unfinished(done)),
        _ => Ok(length),
    }
}

pub fn put_bytes(m: &mut Machine, bytes: &[u8]) {
    bytes.iter().for_each(|&byte| put(m, byte.into()));
}

/// Gives the host a character as UTF-8.
fn echo(m: &mut Machine, code: u16) {
    let bytes = match shift_jis::from_jis(code).unwrap_or(code).to_be_bytes() {
        [0 | 1 | 0x80 | 0xf0..=0xf3, low] => vec![low],
        both => both.into(),
    };
    m.console.print(shift_jis::decode(&bytes).as_bytes());
}

/// Takes a whole character, or one byte of it.
pub fn put(m: &mut Machine, mut code: u16) {
    let lead = m.byte(work::LEAD_BYTE);
    if lead != 0 {
        m.set_byte(work::LEAD_BYTE, 0);
        code = u16::from_be_bytes([lead, code as u8]);
    } else if u8::try_from(code).is_ok_and(shift_jis::is_lead_byte) {
        return m.set_byte(work::LEAD_BYTE, code as u8);
    }
    if m.state.terminal.escape.is_none() && matches!(code, 0x09 | 0x0a | 0x0d | 0x20..) {
        echo(m, code);
    }
    m.spend(1, 150);
    let window = Window::open(m);
    match (m.state.terminal.escape.take(), u8::try_from(code)) {
        (Some(mut sequence), _) => {
            sequence.push(code as u8);
            if !escape::obey(m, window, &sequence) {
                m.state.terminal.escape = Some(sequence);
            }
        }
        (None, Ok(ESCAPE)) => m.state.terminal.escape = Some(Vec::new()),
        (None, Ok(control @ ..0x20)) => obey_control(m, window, control),
        (None, _) => show(m, window, code),
    }
}

fn obey_control(m: &mut Machine, window: Window, control: u8) {
    let Window { column, row, .. } = window;
    match control {
        0x08 if column == 0 && row > 0 => window.go_to(m, window.columns - 1, row - 1),
        0x08 => window.go_to(m, column - 1, row),
        b'\t' | 0x0c => match if control == b'\t' {
            (column | 7) + 1
        } else {
            column + 1
        } {
            next if next < window.columns => window.go_to(m, next, row),
            _ => window.new_line(m),
        },
        b'\n' => window.down_or_scroll(m),
        0x0b => window.go_to(m, column, row - 1),
        b'\r' => window.go_to(m, 0, row),
        0x1a => window.clear_screen(m, 2),
        0x1e => window.go_to(m, 0, 0),
        _ => {}
    }
}

/// The cursor may be left just past the last column, and then the next character begins a line.
fn show(m: &mut Machine, mut window: Window, code: u16) {
    let glyph = Glyph::find(m, code, 8);
    if window.column + glyph.width / 8 > window.columns {
        window.new_line(m);
        window = Window::open(m);
    }
    let colour = m.byte(work::TEXT_COLOUR);
    window::draw(m, window.cell(window.column, window.row), glyph, colour);
    m.set_word(work::CURSOR, (window.column + glyph.width / 8) as u16);
}

/// Gives the last row to the function keys or to the console, as the mode says.
pub fn set_function_row(m: &mut Machine, mode: u16) {
    let window = Window::open(m);
    m.state.terminal.function_row_mode = mode;
    m.set_word(work::CONSOLE_LIMITS + 2, if mode == 3 { 31 } else { 30 });
    Window::open(m).go_to(m, window.column, window.row);
}
