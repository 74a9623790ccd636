//! The keyboard: an interrupt collects its bytes, the vertical blank queues the presses among them,
//! and each frame takes one.

use crate::global::Global;
use crate::system;
use x4k_sdk::registers::mfp::{self, Channel};
use x4k_sdk::{Key, status};

const RELEASED: u8 = 0x80;
const QUEUE_LENGTH: u8 = 32;
const MOST_BYTES: usize = 32;

/// What each scan code types, in the X68000's JIS layout.
static PLAIN: [u8; 82] =
    *b"\0\x1b1234567890-^\\\x08\tqwertyuiop@[\nasdfghjkl;:]zxcvbnm,./_ \0\0\0\0\0\0\0\0\0\0\
       /*-789+456=123\n0,.";
/// The keys up to the space bar, with Shift.
static SHIFTED: [u8; 54] = *b"\0\x1b!\"#$%&'()0=~|\x08\tQWERTYUIOP`{\nASDFGHJKL+*}ZXCVBNM<>?_ ";

#[derive(Clone, Copy)]
struct Press {
    key: u8,
    typed: u8,
    is_repeat: bool,
}

const NO_PRESS: Press = Press {
    key: 0,
    typed: 0,
    is_repeat: false,
};

static QUEUE: Global<[Press; QUEUE_LENGTH as usize]> =
    Global::new([NO_PRESS; QUEUE_LENGTH as usize]);
static ADDED: Global<u8> = Global::new(0);
static TAKEN: Global<u8> = Global::new(0);

/// The bytes since the last vertical blank. At 2400 baud, a frame has time for five.
static BYTES: Global<[u8; MOST_BYTES]> = Global::new([0; MOST_BYTES]);
static BYTE_COUNT: Global<u16> = Global::new(0);

pub(super) fn start() {
    system::attach(Channel::KeyReceived, byte_received);
    // A byte that came before the interrupt was on would otherwise block the line.
    const BYTE_WAITING: u8 = 0x80;
    if mfp::RECEIVER_STATUS.read() & BYTE_WAITING != 0 {
        take_byte();
    }
}

#[cfg_attr(target_arch = "m68k", interrupt)]
fn byte_received() {
    take_byte();
}

/// This holds up the raster interrupt, so everything else is left for the vertical blank.
#[inline(always)]
fn take_byte() {
    let count = BYTE_COUNT.get() % MOST_BYTES as u16;
    BYTES.put(count as usize, mfp::SERIAL_DATA.read());
    BYTE_COUNT.set(count + 1);
}

/// Runs in every vertical blank.
#[inline(always)]
pub(super) fn sample() {
    for index in 0..BYTE_COUNT.replace(0) {
        decode(BYTES.at(index as usize % MOST_BYTES));
    }
}

#[inline(never)]
fn decode(byte: u8) {
    #[cfg(feature = "x68000")]
    if crate::x68000::keys::claim(byte) {
        return;
    }
    let key = byte & !RELEASED;
    let held = status::KEY_HELD.at(key as usize);
    let is_repeat = held.read();
    held.write(byte == key);
    let waiting = ADDED.get().wrapping_sub(TAKEN.get());
    // Repeats must not pile up behind a game that is not reading.
    let room = if is_repeat { 1 } else { QUEUE_LENGTH };
    if byte < Key::SHIFT.0 && waiting < room {
        let typed = character(key);
        let press = Press {
            key,
            typed,
            is_repeat,
        };
        QUEUE.put((ADDED.get() % QUEUE_LENGTH) as usize, press);
        ADDED.set(ADDED.get().wrapping_add(1));
    }
}

fn character(key: u8) -> u8 {
    let key = key as usize;
    if key < SHIFTED.len() && x4k_sdk::keys::held(Key::SHIFT) {
        SHIFTED[key]
    } else if key < PLAIN.len() {
        PLAIN[key]
    } else {
        0
    }
}

/// Returns whether a key was pressed, even if that is `hidden` from the game.
pub(super) fn publish(hidden: bool) -> bool {
    let mut press = NO_PRESS;
    // The interrupt only adds, and only to other entries, so it need not be masked.
    if TAKEN.get() != ADDED.get() {
        press = QUEUE.at((TAKEN.get() % QUEUE_LENGTH) as usize);
        TAKEN.set(TAKEN.get().wrapping_add(1));
    }
    let pressed = press.key != 0 && !press.is_repeat;
    if hidden {
        press = NO_PRESS;
    }
    status::KEY_PRESSED.write(if pressed { press.key } else { 0 });
    status::KEY_REPEATED.write(press.key);
    status::KEY_TYPED.write(press.typed);
    pressed
}
