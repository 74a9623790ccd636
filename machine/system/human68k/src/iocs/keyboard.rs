//! The keyboard and the joysticks.

use crate::calls::{Calls, FAILED, Outcome, Unusual};
use crate::machine::Machine;
use crate::work;

const COMMAND_PORT: u32 = 0xe8_802f;
const JOYSTICKS: u32 = 0xe9_a001;
const BUFFER_KEYS: u32 = 64;

const RELEASED: u8 = 0x80;
const BREAK: u8 = 0x61;
/// Shift, Ctrl, Opt.1 and Opt.2.
const FIRST_MODIFIER: u8 = 0x70;
/// Kana, Romaji, Code, Caps, Ins, Hiragana and Zenkaku, which have lamps.
const FIRST_LOCK: u8 = 0x5a;
const SHIFT: u8 = 1 << 0;
const CONTROL: u8 = 1 << 1;
const CAPS_LAMP: u8 = 1 << 3;

/// Characters by scan code.
const PLAIN: &[u8] = b"\0\x1b1234567890-^\\\x08\tqwertyuiop@[\rasdfghjkl;:]zxcvbnm,./\0 \
    \0\0\0\0\0\0\0\0\0\0/*-789+456=123\r0,.";
const SHIFTED: &[u8] = b"\0\x1b!\"#$%&'()\0=~|\x08\tQWERTYUIOP`{\rASDFGHJKL+*}ZXCVBNM<>?_";

pub const CALLS: Calls = &[
    ("00 _B_KEYINP", |m| {
        take(m).map(u32::from).ok_or(Unusual::Wait)
    }),
    ("01 _B_KEYSNS", |m| {
        Ok(peek(m).map_or(0, |key| 0x1_0000 | u32::from(key)))
    }),
    ("02 _B_SFTSNS", |m| Ok(m.word(work::KEY_LAMPS).into())),
    ("03 _KEY_INIT", |m| {
        start(m);
        let lamps = m.d_byte(1);
        set_lamps(m, lamps)
    }),
    ("04 _BITSNS", |m| {
        let group = m.d_word(1);
        held(m, group)
    }),
    ("05 _SKEYSET", receive),
    ("06 _LEDCTRL", |m| command(m, |lamps| 0x80 | !lamps)),
    ("07 _LEDSET", |m| {
        let lamps = m.byte(work::KEY_LAMPS);
        set_lamps(m, lamps)
    }),
    ("08 _KEYDLY", |m| command(m, |delay| 0x60 | delay & 15)),
    ("09 _KEYREP", |m| {
        command(m, |interval| 0x70 | interval & 15)
    }),
    ("0A _OPT2TVON", |m| command(m, |_| 0x5c)),
    ("0B _OPT2TVOFF", |m| command(m, |_| 0x5d)),
    ("0C _TVCTRL", |m| command(m, |code| code & 0x1f)),
    ("0D _LEDMOD", set_one_lamp),
    ("3B _JOYGET", |m| match m.d_word(1) {
        stick @ 0..2 => Ok(m.byte(JOYSTICKS + 2 * u32::from(stick)).into()),
        _ => Ok(0),
    }),
    // There is no calculator or on-screen keyboard, so neither is ever showing.
    ("7E _DENSNS", |_| Ok(0)),
    ("7D _SKEY_MOD", |m| match m.d_byte(1) {
        1 => Err(Unusual::Missing(Some(1))),
        _ => Ok(0),
    }),
];

/// Empties the buffer.
pub fn start(m: &mut Machine) {
    m.set_word(work::KEY_COUNT, 0);
    m.set_long(work::KEY_LAST_WRITTEN, work::KEY_BUFFER);
    m.set_long(work::KEY_LAST_READ, work::KEY_BUFFER);
}

fn command(m: &mut Machine, from_argument: fn(u8) -> u8) -> Outcome {
    let byte = from_argument(m.d_byte(1));
    m.set_byte(COMMAND_PORT, byte);
    Ok(0)
}

fn set_lamps(m: &mut Machine, lamps: u8) -> Outcome {
    m.set_byte(work::KEY_LAMPS, lamps & 0x7f);
    m.change_byte(work::SHIFT_KEYS, 0xf0, lamps << 4);
    m.set_byte(COMMAND_PORT, 0x80 | !lamps);
    Ok(0)
}

pub fn set_lamp(m: &mut Machine, lamp: u16, is_lit: bool) -> Outcome {
    let others = m.byte(work::KEY_LAMPS) & !(1 << lamp);
    set_lamps(m, others | u8::from(is_lit) << lamp)
}

fn set_one_lamp(m: &mut Machine) -> Outcome {
    match (m.d_word(1), m.d_byte(2)) {
        (lamp @ 0..7, state) => set_lamp(m, lamp, state != 0),
        _ => Err(FAILED),
    }
}

pub fn held(m: &mut Machine, group: u16) -> Outcome {
    Ok(m.byte(work::KEYS_HELD + u32::from(group & 15)).into())
}

/// The place in the ring after the one that a pointer holds.
fn next_place(m: &mut Machine, pointer: u32) -> u32 {
    let index = m.long(pointer).wrapping_sub(work::KEY_BUFFER) / 2;
    work::KEY_BUFFER + (index + 1) % BUFFER_KEYS * 2
}

/// A scan code in the high byte, and a character or 0 in the low.
pub fn peek(m: &mut Machine) -> Option<u16> {
    let place = next_place(m, work::KEY_LAST_READ);
    (m.word(work::KEY_COUNT) != 0).then(|| m.word(place))
}

pub fn take(m: &mut Machine) -> Option<u16> {
    let key = peek(m)?;
    let (place, count) = (next_place(m, work::KEY_LAST_READ), m.word(work::KEY_COUNT));
    m.set_long(work::KEY_LAST_READ, place);
    m.set_word(work::KEY_COUNT, count.min(BUFFER_KEYS as u16) - 1);
    Some(key)
}

fn store(m: &mut Machine, scan_code: u8, character: u8) {
    let (place, count) = (
        next_place(m, work::KEY_LAST_WRITTEN),
        m.word(work::KEY_COUNT),
    );
    if u32::from(count) < BUFFER_KEYS {
        m.set_bytes(place, &[scan_code, character]);
        m.set_long(work::KEY_LAST_WRITTEN, place);
        m.set_word(work::KEY_COUNT, count + 1);
    }
}

fn character(key: u8, modifiers: u8, lamps: u8) -> u8 {
    let in_table = |table: &[u8]| table.get(usize::from(key)).copied();
    let plain = in_table(PLAIN).unwrap_or(0);
    let is_locked = lamps & CAPS_LAMP != 0 && plain.is_ascii_lowercase();
    match plain {
        _ if key == BREAK => 3,
        b'@'.. if modifiers & CONTROL != 0 => plain & 0x1f,
        _ if (modifiers & SHIFT != 0) != is_locked => in_table(SHIFTED).unwrap_or(plain),
        _ => plain,
    }
}

/// d1 is a byte from the keyboard.
pub fn receive(m: &mut Machine) -> Outcome {
    let byte = m.d_byte(1);
    let (key, is_down) = (byte & !RELEASED, byte & RELEASED == 0);
    let (group, bit) = (work::KEYS_HELD + u32::from(key / 8), 1 << (key % 8));
    let is_repeat = is_down && m.byte(group) & bit != 0;
    let state = if is_down { 0xff } else { 0 };
    m.change_byte(group, bit, state);
    let (lamps, modifiers) = (m.byte(work::KEY_LAMPS), m.byte(work::SHIFT_KEYS));
    match key {
        FIRST_MODIFIER..0x74 | FIRST_LOCK..BREAK if is_repeat => {}
        FIRST_MODIFIER..0x74 => {
            m.change_byte(work::SHIFT_KEYS, bit, state);
            store(m, byte, 0);
        }
        _ if !is_down => {}
        FIRST_LOCK..BREAK => {
            set_lamps(m, lamps ^ 1 << (key - FIRST_LOCK))?;
            store(m, key, 0);
        }
        _ => store(m, key, character(key, modifiers, lamps)),
    }
    m.spend(1, 200);
    Ok(byte.into())
}
