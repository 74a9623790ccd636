//! Standard output, and control of the console.

use super::handles::{self, OUTPUT};
use super::input;
use crate::calls::{Calls, FAILED, Outcome};
use crate::iocs::{console, screen};
use crate::machine::{Machine, pair};
use crate::terminal::window::{CELL_HEIGHT, ROW_BYTES, Window};
use crate::{terminal, work};

/// The IOCS mode of each of `_CONCTRL`'s, and whether it has graphics.
const SCREEN_MODES: [(u8, bool); 6] = [
    (16, false),
    (16, true),
    (4, false),
    (4, true),
    (8, true),
    (12, true),
];

pub const CALLS: Calls = &[
    ("02 _PUTCHAR", |m| {
        let (address, _) = (m.cpu().a[6].wrapping_add(1), m.pop_word());
        print(m, address, 1)
    }),
    ("09 _PRINT", |m| {
        let (address, text) = m.pop_string();
        print(m, address, text.len())
    }),
    ("10 _CONSNS", |_| Ok(u32::MAX)),
    // The printer and the serial port are never ready.
    ("11 _PRNSNS 12 _CINSNS 13 _COUTSNS", |_| Ok(0)),
    ("23 _CONCTRL", control),
];

pub fn print(m: &mut Machine, address: u32, length: usize) -> Outcome {
    input::check_waiting_break(m)?;
    handles::write_text(m, OUTPUT, address, length).and(Ok(0))
}

fn pop_signed(m: &mut Machine) -> i32 {
    (m.pop_word() as i16).into()
}

fn control(m: &mut Machine) -> Outcome {
    match m.pop_word() {
        0 => {
            let code = m.pop_word();
            console::put(m, code)
        }
        1 => {
            let (address, text) = m.pop_string();
            console::print(m, address, text.len() as u32)
        }
        2 => {
            let colour = pop_signed(m);
            console::set_colour(m, colour)
        }
        3 => match pop_signed(m) {
            -1 => console::locate(m, -1, 0),
            column => {
                let row = pop_signed(m);
                console::locate(m, column, row)
            }
        },
        mode @ 4..=13 => {
            let argument = if mode < 6 { 0 } else { m.pop_word() as u8 };
            console::edit(m, mode as u8 - 4, argument)
        }
        14 => {
            let old = m.state.terminal.function_row_mode;
            if let mode @ 0..4 = m.pop_word() {
                m.set_long(work::CONSOLE_OFFSET, 0);
                terminal::set_function_row(m, mode);
            }
            Ok(old.into())
        }
        15 => {
            let (top, rows) = (pop_signed(m), pop_signed(m));
            if top < 0 || rows < 1 || top + rows > 32 {
                return Err(FAILED);
            }
            let columns = Window::open(m).columns;
            m.set_long(work::CONSOLE_OFFSET, (top * CELL_HEIGHT * ROW_BYTES) as u32);
            m.set_long(work::CONSOLE_LIMITS, pair(columns - 1, rows - 1));
            m.set_long(work::CURSOR, 0);
            Ok(0)
        }
        16 => set_screen_mode(m),
        mode @ (17 | 18) => console::allow_cursor(m, mode == 17),
        _ => Err(FAILED),
    }
}

fn set_screen_mode(m: &mut Machine) -> Outcome {
    let old = m.state.terminal.screen_mode.into();
    let wanted = match m.pop_word() {
        0xffff => return Ok(old),
        wanted => wanted,
    };
    let &(number, has_graphics) = SCREEN_MODES.get(usize::from(wanted)).ok_or(FAILED)?;
    m.state.terminal.screen_mode = wanted;
    screen::set_mode(m, number, true)?;
    if has_graphics {
        screen::clear_graphics(m)?;
    }
    terminal::set_function_row(m, m.state.terminal.function_row_mode);
    Ok(old)
}
