//! The keys that the console's host keeps for itself: those that are the first pad, and the way out.

use super::chips;
use crate::global::Global;
use x4k_sdk::registers::{console, mfp};
use x4k_sdk::{Buttons, Key};

const RELEASED: u8 = 0x80;
const BREAK: Key = Key(0x61);

/// Unlike the status block's, these include the keys of the pad.
static HELD: Global<[bool; 128]> = Global::new([false; 128]);
static PAD_HELD: Global<u8> = Global::new(0);
/// So that a tap shorter than a frame counts.
static PAD_TAPPED: Global<u8> = Global::new(0);
static ASKED_TO_LEAVE: Global<bool> = Global::new(false);

fn button(key: Key) -> Buttons {
    match key {
        Key::UP => Buttons::UP,
        Key::DOWN => Buttons::DOWN,
        Key::LEFT => Buttons::LEFT,
        Key::RIGHT => Buttons::RIGHT,
        Key::Z => Buttons::A,
        Key::X => Buttons::B,
        Key::RETURN => Buttons::START,
        Key::TAB => Buttons::SELECT,
        _ => Buttons::NONE,
    }
}

/// Notes a byte from the keyboard, and returns whether to keep it from the game.
pub(crate) fn claim(byte: u8) -> bool {
    let (key, is_press) = (Key(byte & !RELEASED), byte & RELEASED == 0);
    let is_repeat = HELD.at(key.0 as usize);
    HELD.put(key.0 as usize, is_press);
    let button = button(key).0;
    if !is_press {
        PAD_HELD.set(PAD_HELD.get() & !button);
        return false;
    }
    if key == BREAK || key == Key::ESCAPE && HELD.at(Key::SHIFT.0 as usize) {
        ASKED_TO_LEAVE.set(true);
        return true;
    }
    // A key stays what it was when it went down, whatever the game has done since.
    if !is_repeat && console::TYPING.read() & 1 == 0 {
        PAD_HELD.set(PAD_HELD.get() | button);
        PAD_TAPPED.set(PAD_TAPPED.get() | button);
    }
    PAD_HELD.get() & button != 0
}

/// The buttons that keys have held since this was last asked.
#[inline(always)]
pub(crate) fn take_buttons() -> u8 {
    PAD_HELD.get() | PAD_TAPPED.replace(0)
}

#[inline(always)]
pub(super) fn asked_to_leave() -> bool {
    ASKED_TO_LEAVE.get()
}

/// Reads the keyboard while interrupts are masked.
pub(super) fn poll() {
    const BYTE_WAITING: u8 = 0x80;

    if mfp::RECEIVER_STATUS.read() & BYTE_WAITING != 0 {
        claim(mfp::SERIAL_DATA.read());
    }
}

/// Or Human68k would be given their repeats. It gives up after about two seconds.
pub(super) fn wait_for_releases() {
    for _ in 0..1000u16 {
        poll();
        if !(0..128).any(|key| HELD.at(key)) {
            return;
        }
        chips::pause(1);
    }
}
