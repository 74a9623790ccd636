//! Escape sequences: the ANSI ones that the X68000 knows, and its own colours.

use super::window::Window;
use super::{BOLD, REVERSE, WHITE, set_function_row};
use crate::machine::Machine;
use crate::work;

const MAX_BYTES: usize = 32;

/// `sequence` is what followed the escape. Returns whether it is whole.
pub fn obey(m: &mut Machine, window: Window, sequence: &[u8]) -> bool {
    match *sequence {
        [b'=', row, column] => window.go_to(m, i32::from(column) - 32, i32::from(row) - 32),
        [b'[', ref parameters @ .., command]
            if command.is_ascii_alphabetic() || command == b'@' =>
        {
            obey_control(m, window, parameters, command);
        }
        [b'=' | b'[', ..] => return sequence.len() >= MAX_BYTES,
        [b'*'] => window.clear_screen(m, 2),
        [b'D'] => window.down_or_scroll(m),
        [b'E'] => window.new_line(m),
        [b'M'] => window.up_or_scroll(m),
        _ => {}
    }
    true
}

fn number(digits: &[u8]) -> i32 {
    let digits = digits.iter().filter(|digit| digit.is_ascii_digit());
    digits.fold(0, |value, digit| {
        (value * 10 + i32::from(digit - b'0')).min(9999)
    })
}

fn obey_control(m: &mut Machine, window: Window, parameters: &[u8], command: u8) {
    let numbers: Vec<i32> = parameters.split(|&byte| byte == b';').map(number).collect();
    let (first, count) = (numbers[0], numbers[0].max(1));
    let Window { column, row, .. } = window;
    match (command, parameters) {
        (b'H' | b'f', _) => window.go_to(m, numbers.get(1).unwrap_or(&1) - 1, first - 1),
        (b'A', _) if count <= row => window.go_to(m, column, row - count),
        (b'B', _) => window.go_to(m, column, row + count),
        (b'C', _) => window.go_to(m, column + count, row),
        (b'D', _) => window.go_to(m, column - count, row),
        (b'J', _) => window.clear_screen(m, first),
        (b'K', _) => window.clear_line(m, first),
        (b'L', _) => window.insert_lines(m, count),
        (b'M', _) => window.insert_lines(m, -count),
        (b'@', _) => window.insert_characters(m, count),
        (b'P', _) => window.insert_characters(m, -count),
        (b'X', _) => window.clear(m, column..column + count, row..row + 1),
        (b'm', _) => {
            let colour = numbers
                .into_iter()
                .fold(m.byte(work::TEXT_COLOUR), recoloured);
            m.set_byte(work::TEXT_COLOUR, colour);
        }
        (b's', _) => copy_cursor(m, [work::CURSOR, work::TEXT_COLOUR], SAVED),
        (b'u', _) => copy_cursor(m, SAVED, [work::CURSOR, work::TEXT_COLOUR]),
        (b'h' | b'l', b">5") => m.set_byte(work::CURSOR_ON, if command == b'l' { 0xff } else { 0 }),
        (b'h' | b'l', b">1") => set_function_row(m, if command == b'h' { 3 } else { 0 }),
        (b'n', b"6") => {
            let report = format!("\x1b[{:02};{:02}R", row + 1, column + 1);
            m.state.input.insert(report.as_bytes());
        }
        _ => {}
    }
}

const SAVED: [u32; 2] = [work::SAVED_CURSOR, work::SAVED_COLOUR];

fn copy_cursor(m: &mut Machine, from: [u32; 2], to: [u32; 2]) {
    let (place, colour) = (m.long(from[0]), m.byte(from[1]));
    m.set_long(to[0], place);
    m.set_byte(to[1], colour);
}

/// There are four colours. 34-37 are their bold forms, and 40-47 the reverse of all eight.
fn recoloured(colour: u8, attribute: i32) -> u8 {
    match attribute {
        0 => WHITE,
        1 => colour ^ BOLD,
        7 => colour ^ REVERSE,
        30..=37 => attribute as u8 - 30,
        40..=47 => attribute as u8 - 40 + REVERSE,
        _ => colour,
    }
}
