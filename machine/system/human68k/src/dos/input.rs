//! Standard input: single keys, edited lines, and the texts of the function keys.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

use super::devices::Device;
use super::handles::{self, INPUT, Target, opened};
use super::{console, process};
use crate::calls::{Calls, FAILED, Outcome, Unusual};
use crate::iocs::keyboard;
use crate::machine::Machine;
use crate::{terminal, work};

const CONTROL_C: u8 = 0x03;
const BACKSPACE: u8 = 0x08;
const END_OF_FILE: u8 = 0x1a;
const IGNORE_BREAK: u8 = 2;
const MAX_LINE: usize = 255;
const F1: u8 = 0x63;
/// The scan codes of the keys that `_FNCKEY` numbers from 21: Roll up, Roll down, Ins, Del, the
/// arrows, Clr, Help, Home and Undo.
const EDITING_KEYS: [u8; 12] = [
    0x38, 0x39, 0x5e, 0x37, 0x3c, 0x3b, 0x3d, 0x3e, 0x3f, 0x54, 0x36, 0x3a,
];

/// What the arrows give until a program says otherwise. X68KTutorials' RayCast.x counts on them.
const ARROWS: [(u8, u8); 4] = [(25, 0x01), (26, 0x13), (27, 0x04), (28, 0x06)];

pub const CALLS: Calls = &[
    ("01 _GETCHAR 07 _INKEY 08 _GETC", |m| {
        wait_for_key(m, m.number)
    }),
    ("06 _INPOUT", poll_or_print),
    ("0A _GETS 1A _GETSS", |m| fill_line(m, Some(INPUT))),
    ("1C _FGETS", |m| fill_line(m, None)),
    (
        "0B _KEYSNS",
        |m| Ok(peek(m, INPUT)?.map_or(0, |_| u32::MAX)),
    ),
    ("0C _KFLUSH", |m| {
        if m.progress == 0 {
            keyboard::start(m);
            m.state.input.keys.clear();
            return Err(Unusual::Unfinished(1));
        }
        m.progress = 0;
        let outcome = match m.pop_word() {
            mode @ (1 | 7 | 8) => wait_for_key(m, mode as u8),
            6 => poll_or_print(m),
            10 => fill_line(m, Some(INPUT)),
            _ => Ok(0),
        };
        m.progress = 1;
        outcome
    }),
    ("21 _FNCKEY", function_keys),
    ("24 _KEYCTRL", |m| match m.pop_word() {
        0 => take_key(m).map(u32::from).ok_or(Unusual::Wait),
        1 => Ok(peek_key(m).map_or(0, u32::from)),
        2 => Ok(u32::from(m.byte(work::KEY_LAMPS)) << 4 | u32::from(m.byte(work::SHIFT_KEYS) & 15)),
        3 => {
            let group = m.pop_word();
            keyboard::held(m, group)
        }
        4 => {
            let inserts = m.pop_word() != 0;
            keyboard::set_lamp(m, 4, inserts)
        }
        _ => Err(FAILED),
    }),
];

#[derive(Default, Serialize, Deserialize)]
pub struct Input {
    /// Characters that have left the keyboard's buffer.
    keys: VecDeque<u8>,
    /// The line that is being typed.
    line: Vec<u8>,
    /// What `_READ` has not yet taken of the last line.
    unread: VecDeque<u8>,
    /// How much of the host's standard input has been read, once a program has asked for it.
    position: Option<usize>,
    function_keys: BTreeMap<u8, Vec<u8>>,
}

impl Input {
    /// Adds characters as if they had been typed.
    pub fn insert(&mut self, text: &[u8]) {
        if self.keys.len() < MAX_LINE {
            self.keys.extend(text);
        }
    }

    fn function_key(&self, number: u8) -> Vec<u8> {
        let usual = ARROWS.iter().filter(|it| it.0 == number).map(|it| it.1);
        (self.function_keys.get(&number).cloned()).unwrap_or_else(|| usual.collect())
    }

    /// A text that begins with `$FE` has eight bytes of label first.
    fn press(&mut self, [scan_code, character]: [u8; 2], is_shifted: bool) {
        let number = match scan_code.wrapping_sub(F1) {
            _ if character != 0 => return self.insert(&[character]),
            key @ 0..10 => Some(1 + key + 10 * u8::from(is_shifted)),
            _ => (21..)
                .zip(EDITING_KEYS)
                .find(|it| it.1 == scan_code)
                .map(|it| it.0),
        };
        if let Some(text) = number.map(|number| self.function_key(number)) {
            let label = if text.first() == Some(&0xfe) { 8 } else { 0 };
            self.keys
                .extend(text.iter().skip(label).take_while(|&&byte| byte != 0));
        }
    }
}

/// What is left of the host's standard input, if that stands in for the keyboard. Only a call that
/// `asks` reads it in the first place, as that may block.
fn piped<'a>(m: &mut Machine<'a>, asks: bool) -> Option<&'a [u8]> {
    let position = m.state.input.position.or(asks.then_some(0))?;
    m.state.input.position = Some(position);
    m.drive.standard_input()?.get(position..)
}

fn peek_key(m: &mut Machine) -> Option<u8> {
    while m.state.input.keys.is_empty() {
        let (key, modifiers) = (keyboard::take(m)?, m.byte(work::SHIFT_KEYS));
        m.state.input.press(key.to_be_bytes(), modifiers & 1 != 0);
    }
    m.state.input.keys.front().copied()
}

fn take_key(m: &mut Machine) -> Option<u8> {
    peek_key(m).and_then(|_| m.state.input.keys.pop_front())
}

fn is_console(m: &mut Machine, handle: u16) -> Result<bool, Unusual> {
    Ok(opened(m, handle)?.target == Target::Device(Device::Console))
}

pub fn peek(m: &mut Machine, handle: u16) -> Result<Option<u8>, Unusual> {
    if is_console(m, handle)? {
        return Ok(piped(m, false)
            .and_then(|rest| rest.first().copied())
            .or_else(|| peek_key(m)));
    }
    let position = opened(m, handle)?.position;
    let byte = handles::read(m, handle, 1)?.pop();
    opened(m, handle)?.position = position;
    Ok(byte)
}

/// A call that `waits` gets the end-of-file character when the input has run out.
fn take(m: &mut Machine, waits: bool) -> Result<Option<u8>, Unusual> {
    if is_console(m, INPUT)? && piped(m, waits).is_none() {
        return Ok(take_key(m));
    }
    Ok(handles::read(m, INPUT, 1)?
        .pop()
        .or(waits.then_some(END_OF_FILE)))
}

fn check_break(m: &mut Machine, key: u8) -> Outcome {
    if key != CONTROL_C || m.byte(work::BREAK_MODE) == IGNORE_BREAK {
        return Ok(key.into());
    }
    m.state.input.line.clear();
    terminal::put_bytes(m, b"^C\r\n");
    process::abort(m, process::BREAK_VECTOR)
}

/// A call that prints stops for a Ctrl-C that is waiting.
pub fn check_waiting_break(m: &mut Machine) -> Result<(), Unusual> {
    if keyboard::peek(m).is_some_and(|key| key as u8 == CONTROL_C)
        && m.byte(work::BREAK_MODE) != IGNORE_BREAK
    {
        keyboard::take(m);
        check_break(m, CONTROL_C)?;
    }
    Ok(())
}

/// `call` 1 echoes, and 7 lets Ctrl-C through.
fn wait_for_key(m: &mut Machine, call: u8) -> Outcome {
    let key = take(m, true)?.ok_or(Unusual::Wait)?;
    if call != 7 {
        check_break(m, key)?;
    }
    if call == 1 {
        terminal::put_bytes(m, &[key]);
    }
    Ok(key.into())
}

fn poll_or_print(m: &mut Machine) -> Outcome {
    let address = m.cpu().a[6].wrapping_add(m.popped + 1);
    let key = match m.pop_word() as u8 {
        0xff => take(m, false)?,
        0xfe => peek(m, INPUT)?,
        _ => return console::print(m, address, 1),
    };
    Ok(key.unwrap_or(0).into())
}

/// Echoes keys until Return. Meanwhile the call waits.
fn type_line(m: &mut Machine, room: usize) -> Result<Vec<u8>, Unusual> {
    loop {
        let key = take_key(m).ok_or(Unusual::Wait)?;
        check_break(m, key)?;
        let line = &mut m.state.input.line;
        match key {
            b'\r' => return Ok(std::mem::take(line)),
            BACKSPACE if line.pop().is_some() => terminal::put_bytes(m, b"\x08 \x08"),
            END_OF_FILE if line.is_empty() => return Ok(vec![key]),
            b' '.. if line.len() < room => {
                line.push(key);
                terminal::put_bytes(m, &[key]);
            }
            _ => {}
        }
    }
}

pub fn read_console(m: &mut Machine, length: usize, is_raw: bool) -> Result<Vec<u8>, Unusual> {
    if let Some(rest) = piped(m, true) {
        let bytes = rest[..length.min(rest.len())].to_vec();
        m.state.input.position = m.state.input.position.map(|it| it + bytes.len());

        return Ok(bytes);
    }
    if m.state.input.unread.is_empty() && length > 0 {
        m.state.input.unread = match is_raw {
            true => vec![take_key(m).ok_or(Unusual::Wait)?],
            false => {
                let line = type_line(m, MAX_LINE)?;
                terminal::put_bytes(m, b"\r\n");
                if line == [END_OF_FILE] {
                    Vec::new()
                } else {
                    [&line[..], b"\r\n"].concat()
                }
            }
        }
        .into();
    }
    let unread = &mut m.state.input.unread;
    Ok(unread.drain(..length.min(unread.len())).collect())
}

/// `None` at the end of the file. What does not fit is left for the next line.
fn read_line(m: &mut Machine, handle: u16, room: usize) -> Result<Option<Vec<u8>>, Unusual> {
    if is_console(m, handle)? && piped(m, true).is_none() {
        let line = type_line(m, room)?;
        terminal::put_bytes(m, b"\r");
        return Ok(Some(line));
    }
    let mut line = Vec::new();
    while line.len() < room || matches!(peek(m, handle)?, Some(b'\r' | b'\n')) {
        match handles::read(m, handle, 1)?.pop() {
            None | Some(END_OF_FILE) if line.is_empty() => return Ok(None),
            None | Some(END_OF_FILE | b'\n') => break,
            Some(b'\r') => {}
            Some(byte) => line.push(byte),
        }
    }
    Ok(Some(line))
}

/// The buffer holds its room, the line's length, and the line. The handle may follow on the stack.
fn fill_line(m: &mut Machine, standard: Option<u16>) -> Outcome {
    let buffer = m.pop_address();
    let (room, handle) = (m.byte(buffer), standard.unwrap_or_else(|| m.pop_word()));
    let line = read_line(m, handle, room.into())?;
    let line = line.or(standard.map(|_| Vec::new())).ok_or(FAILED)?;
    m.set_string(buffer + 1, &[&[line.len() as u8], &line[..]].concat());
    Ok(line.len() as u32)
}

fn function_keys(m: &mut Machine) -> Outcome {
    let ([sets, number], mut buffer) = (m.pop_word().to_be_bytes(), m.pop_address());
    let numbers = match number {
        0 => 1..=32,
        1..=32 => number..=number,
        _ => return Err(FAILED),
    };
    for number in numbers {
        let size = if number <= 20 { 32 } else { 6 };
        if sets != 0 {
            let text = m.bytes(buffer, size);
            m.state.input.function_keys.insert(number, text);
        } else {
            let mut text = m.state.input.function_key(number);
            text.resize(size as usize, 0);
            m.set_bytes(buffer, &text);
        }
        buffer += size;
    }
    Ok(0)
}
