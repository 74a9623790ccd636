//! The mouse, which Timer C polls through the SCC, and its pointer in text planes 2 and 3.

use serde::{Deserialize, Serialize};

use crate::calls::{Calls, FAILED, Outcome, Unusual};
use crate::machine::{Machine, halves, pair};
use crate::rom::Routine;
use crate::terminal::window::{ROW_BYTES, plainly, set_text_byte, text_byte};
use crate::work;

const SCC_CONTROL: u32 = 0xe9_8001;
const END_OF_INTERRUPT: u8 = 0x38;
const PACKET_BYTES: u16 = 3;
const SHAPES: usize = 16;

/// The hot spot, then 16 rows where a 0 is opaque, then 16 where a 1 is light.
type Shape = [[u16; 17]; 2];

#[derive(Default, Serialize, Deserialize)]
pub struct Pointer {
    /// Those that programs have defined. The others are an arrow.
    shapes: [Option<Shape>; SHAPES],
    chosen: u8,
    /// The bytes that it covers: a plane, an offset and a value.
    covered: Vec<(u8, i32, u8)>,
}

pub const CALLS: Calls = &[
    ("70 _MS_INIT", |m| {
        start(m);
        m.state.mouse.chosen = 0;
        set_shown(m, false)
    }),
    ("71 _MS_CURON", |m| set_shown(m, true)),
    ("72 _MS_CUROF", |m| set_shown(m, false)),
    (
        "73 _MS_STAT",
        |m| Ok(m.byte(work::MOUSE_SHOWN) as i8 as u32),
    ),
    ("74 _MS_GETDT", |m| {
        let [left, right, dx, dy] = m.words(work::MOUSE_BUTTONS).map(|word| word as u8);
        m.set_long(work::MOUSE_MOVEMENT, 0);
        Ok(u32::from_be_bytes([dx, dy, left, right]))
    }),
    ("75 _MS_CURGT", |m| Ok(m.long(work::MOUSE_POSITION))),
    ("76 _MS_CURST", |m| {
        let place = halves(m.d(1));
        if limited(m, place) != place {
            return Err(FAILED);
        }
        move_to(m, place)
    }),
    ("77 _MS_LIMIT", |m| {
        let ([left, top], [right, bottom]) = (halves(m.d(1)), halves(m.d(2)));
        if left.min(top) < 0 || left > right || top > bottom || right.max(bottom) > 1023 {
            return Err(FAILED);
        }
        m.set_words(
            work::MOUSE_LIMITS,
            [left, top, right, bottom].map(|edge| edge as u16),
        );
        let place = m.words(work::MOUSE_POSITION);
        move_to(m, place)
    }),
    ("78 _MS_OFFTM 79 _MS_ONTM", time_button),
    ("7A _MS_PATST", |m| {
        let (number, ([x, y], rows)) = (usize::from(m.d_word(1)) % SHAPES, m.record());
        let shape = [(x, rows), (y, rows + 32)].map(|(hot, rows)| {
            let mut words = m.words(rows - 2).map(|word| word as u16);
            words[0] = hot as u16;
            words
        });
        m.state.mouse.shapes[number] = Some(shape);
        Ok(0)
    }),
    ("7B _MS_SEL", |m| {
        m.state.mouse.chosen = m.d_byte(1);
        redraw(m);
        Ok(0)
    }),
    ("7C _MS_SEL2", |m| {
        let ([first], _) = m.record();
        m.state.mouse.chosen = first as u8;
        m.warn("the mouse pointer is not animated, and shows its first shape".into());
        redraw(m);
        Ok(0)
    }),
];

fn set_register(m: &mut Machine, register: u8, value: u8) {
    m.set_byte(SCC_CONTROL, register);
    m.set_byte(SCC_CONTROL, value);
}

pub fn start(m: &mut Machine) {
    // The vector, the receiver, its interrupt, and interrupts as a whole.
    for (register, value) in [(2, 0x50), (3, 0xc1), (1, 0x10), (9, 0x09)] {
        set_register(m, register, value);
    }
    m.set_long(work::MOUSE_MOVEMENT, 0);
    // A driver that takes the interrupt over uses these.
    m.set_long(work::MOUSE_PACKET_POINTER, work::MOUSE_PACKET);
    for handler in work::MOUSE_HANDLERS {
        m.set_long(handler, Routine::Rts.address());
    }
}

/// Every other tick raises RTS, which asks for a packet.
pub fn poll(m: &mut Machine) -> Outcome {
    let asks = m.byte(work::MOUSE_REQUEST) == 0;
    m.set_byte(work::MOUSE_REQUEST, asks.into());
    if asks {
        m.set_word(work::MOUSE_BYTES_DUE, PACKET_BYTES);
    }
    set_register(m, 5, 0x60 | u8::from(asks) << 1);
    Ok(0)
}

/// d1 is a byte from the mouse.
pub fn receive(m: &mut Machine) -> Outcome {
    m.set_byte(SCC_CONTROL, END_OF_INTERRUPT);
    let (byte, due) = (m.d_byte(1), m.word(work::MOUSE_BYTES_DUE));
    if !(1..=PACKET_BYTES).contains(&due) {
        return Ok(0);
    }
    m.set_byte(work::MOUSE_PACKET + u32::from(PACKET_BYTES - due), byte);
    m.set_word(work::MOUSE_BYTES_DUE, due - 1);
    if due > 1 {
        return Ok(0);
    }
    let [buttons, dx, dy] = [0, 1, 2].map(|at| i32::from(m.byte(work::MOUSE_PACKET + at) as i8));
    m.set_long(
        work::MOUSE_BUTTONS,
        pair(-(buttons & 1), -(buttons >> 1 & 1)),
    );
    m.set_long(work::MOUSE_MOVEMENT, pair(dx, dy));
    match m.words(work::MOUSE_POSITION) {
        [x, y] if (dx, dy) != (0, 0) => move_to(m, [x + dx, y + dy]),
        _ => Ok(0),
    }
}

fn limited(m: &mut Machine, [x, y]: [i32; 2]) -> [i32; 2] {
    let [left, top, right, bottom] = m.words(work::MOUSE_LIMITS);
    [x.min(right).max(left), y.min(bottom).max(top)]
}

fn move_to(m: &mut Machine, place: [i32; 2]) -> Outcome {
    let [x, y] = limited(m, place);
    m.set_long(work::MOUSE_POSITION, pair(x, y));
    redraw(m);
    Ok(0)
}

fn set_shown(m: &mut Machine, is_shown: bool) -> Outcome {
    m.set_byte(work::MOUSE_SHOWN, if is_shown { 0xff } else { 0 });
    redraw(m);
    Ok(0)
}

/// Waits for a button to be released or pressed, for at most d2 steps unless that is 0. Gives the
/// steps, 0 if the mouse moved, or -1. A step is about 100 microseconds.
fn time_button(m: &mut Machine) -> Outcome {
    let (button, limit) = (u32::from(m.d_word(1) != 0), u32::from(m.d_word(2)));
    let is_down = m.word(work::MOUSE_BUTTONS + 2 * button) != 0;
    m.progress = (m.progress + 1).min(0xfffe);
    match m.progress {
        steps if is_down == (m.number == 0x79) => Ok(steps),
        _ if m.long(work::MOUSE_MOVEMENT) != 0 => Ok(0),
        steps if limit != 0 && steps >= limit => Err(FAILED),
        steps => {
            m.spend(1, 1000);
            Err(Unusual::Unfinished(steps))
        }
    }
}

fn arrow() -> Shape {
    let head = |row: usize| !(0xffff >> row);
    let opaque = std::array::from_fn(|row| match row {
        0 => 0,
        1..=11 => !head(row),
        12 => !head(5),
        13 => !head(3),
        _ => 0xffff,
    });
    let light = std::array::from_fn(|row| match row {
        3..=10 => head(row - 2) >> 1,
        11 | 12 => head(2 * (12 - row) + 1) >> 1,
        _ => 0,
    });
    [opaque, light]
}

pub fn redraw(m: &mut Machine) {
    plainly(m, |m| {
        for (plane, offset, byte) in std::mem::take(&mut m.state.mouse.covered) {
            set_text_byte(m, 2 + u32::from(plane & 1), offset, byte);
        }
        if m.byte(work::MOUSE_SHOWN) != 0 {
            draw(m);
        }
    });
}

fn draw(m: &mut Machine) {
    let pointer = &m.state.mouse;
    let [clear, light] = pointer.shapes[usize::from(pointer.chosen) % SHAPES].unwrap_or_else(arrow);
    let [x, y] = m.words(work::MOUSE_POSITION);
    let (left, top) = (x - i32::from(clear[0] % 16), y - i32::from(light[0] % 16));
    for (y, (clear, light)) in (top..).zip(clear.into_iter().zip(light).skip(1)) {
        let spread = |row: u16| (u32::from(row) << 16 >> (left & 7)).to_be_bytes();
        let opaque = spread(!clear | light);
        for (plane, dots) in [spread(light), spread(!clear & !light)]
            .into_iter()
            .enumerate()
        {
            for (column, at) in (left >> 3..).zip(0..3) {
                if y >= 0 && (0..ROW_BYTES).contains(&column) {
                    let (number, offset) = (2 + plane as u32, y * ROW_BYTES + column);
                    let old = text_byte(m, number, offset);
                    m.state.mouse.covered.push((plane as u8, offset, old));
                    set_text_byte(m, number, offset, old & !opaque[at] | dots[at]);
                }
            }
        }
    }
}
