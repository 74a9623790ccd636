//! The mouse, which is asked for a report of three bytes in each vertical blank.

use crate::global::Global;
use crate::system;
use x4k_sdk::interrupts::without_interrupts;
use x4k_sdk::registers::scc::{MOUSE_CONTROL, MOUSE_DATA};
use x4k_sdk::status;

const VECTOR: u8 = 0x54;
const BUTTONS: u8 = 0b11;

static BYTES_DUE: Global<u8> = Global::new(0);
static FIRST_BYTES: Global<[u8; 2]> = Global::new([0; 2]);
static X: Global<i16> = Global::new(0);
static Y: Global<i16> = Global::new(0);
static HELD: Global<u8> = Global::new(0);
static UNSEEN_PRESSES: Global<u8> = Global::new(0);

pub(crate) fn set_register(register: u8, value: u8) {
    MOUSE_CONTROL.write(register);
    MOUSE_CONTROL.write(value);
}

pub(crate) fn start() {
    const INTERRUPT_ON_EACH_BYTE: u8 = 0x10;
    const INTERRUPTS_ON_WITH_STATUS_IN_VECTOR: u8 = 0x09;

    system::set_vector(VECTOR, byte_received);
    set_register(1, INTERRUPT_ON_EACH_BYTE);
    set_register(9, INTERRUPTS_ON_WITH_STATUS_IN_VECTOR);
}

pub(super) fn request_report() {
    const IDLE: u8 = 0x60;
    const REQUEST_TO_SEND: u8 = 0x02;

    // A real mouse may be unplugged, and then its report never comes.
    if cfg!(feature = "x68000") || BYTES_DUE.get() == 0 {
        BYTES_DUE.set(3);
        set_register(5, IDLE);
        set_register(5, IDLE | REQUEST_TO_SEND);
    }
}

#[cfg_attr(target_arch = "m68k", interrupt)]
fn byte_received() {
    const END_OF_INTERRUPT: u8 = 0x38;

    let byte = MOUSE_DATA.read();
    MOUSE_CONTROL.write(END_OF_INTERRUPT);
    match BYTES_DUE.get() {
        3 => FIRST_BYTES.put(0, byte),
        2 => FIRST_BYTES.put(1, byte),
        1 => {
            let held = FIRST_BYTES.at(0) & BUTTONS;
            UNSEEN_PRESSES.set(UNSEEN_PRESSES.get() | held & !HELD.replace(held));
            X.set(X.get().wrapping_add(FIRST_BYTES.at(1) as i8 as i16));
            Y.set(Y.get().wrapping_add(byte as i8 as i16));
            if cfg!(feature = "x68000") {
                keep_within(&X, status::SCREEN_WIDTH.read());
                keep_within(&Y, status::SCREEN_HEIGHT.read());
            }
        }
        _ => return,
    }
    BYTES_DUE.set(BYTES_DUE.get() - 1);
}

/// On the console, the host's pointer is within the picture already.
fn keep_within(coordinate: &Global<i16>, dots: i16) {
    coordinate.set(coordinate.get().min(dots - 1).max(0));
}

/// Returns whether a button was pressed, even if that is `hidden` from the game.
pub(super) fn publish(hidden: bool) -> bool {
    let (presses, held, x, y) =
        without_interrupts(|| (UNSEEN_PRESSES.replace(0), HELD.get(), X.get(), Y.get()));
    let pressed = if hidden { 0 } else { presses };
    let held = held | pressed;
    let moved = x != status::MOUSE_X.read() || y != status::MOUSE_Y.read();
    status::MOUSE_MOVED.write(!hidden && (moved || pressed != 0));
    status::MOUSE_X.write(x);
    status::MOUSE_Y.write(y);
    status::MOUSE_RELEASED.write(status::MOUSE_HELD.read() & !held);
    status::MOUSE_HELD.write(held);
    status::MOUSE_PRESSED.write(pressed);
    presses != 0
}

pub fn mouse_cell(left: i16, top: i16, size: u8, columns: u8, rows: u8) -> i8 {
    // Left of the grid or above it, the difference wraps to something too large.
    let size = size.max(1) as u16;
    let column = status::MOUSE_X.read().wrapping_sub(left) as u16 / size;
    let row = status::MOUSE_Y.read().wrapping_sub(top) as u16 / size;
    if column < columns as u16 && row < rows as u16 {
        (row * columns as u16 + column) as i8
    } else {
        -1
    }
}
