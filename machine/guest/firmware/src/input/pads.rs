//! The two pads: decoding, edges and repeat.

use crate::global::Global;
use crate::system;
use x4k_sdk::interrupts::without_interrupts;
use x4k_sdk::registers::joystick;
use x4k_sdk::{Buttons, pad, status};

const STICK: u8 = Buttons::STICK.0;
const VERTICAL: u8 = Buttons::UP.0 | Buttons::DOWN.0;
const HORIZONTAL: u8 = Buttons::LEFT.0 | Buttons::RIGHT.0;

/// One frame of a pad.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub held: u8,
    pub pressed: u8,
}

static SAMPLED: Global<[u8; 2]> = Global::new([0; 2]);
static UNSEEN_PRESSES: Global<[u8; 2]> = Global::new([0; 2]);
/// Frames until the next repeat. Stick and buttons count apart, so firing does not stall a slide.
static STICK_TIMERS: Global<[u8; 2]> = Global::new([0; 2]);
static BUTTON_TIMERS: Global<[u8; 2]> = Global::new([0; 2]);
static REPEAT_DELAY: Global<u8> = Global::new(0);
static REPEAT_INTERVAL: Global<u8> = Global::new(0);

pub(super) fn start() {
    set_repeat(14, 4);
}

/// Start arrives as left and right together, and Select as up and down.
fn decode(pins: u8) -> u8 {
    let low = !pins;
    let mut buttons = low & STICK | low >> 1 & (Buttons::A.0 | Buttons::B.0);
    if buttons & HORIZONTAL == HORIZONTAL {
        buttons ^= HORIZONTAL | Buttons::START.0;
    }
    if buttons & VERTICAL == VERTICAL {
        buttons ^= VERTICAL | Buttons::SELECT.0;
    }
    buttons
}

/// `keys` are the buttons of the first pad that the keyboard holds.
pub(super) fn sample(keys: u8) {
    sample_pad(0, decode(joystick::FIRST.read()) | keys);
    sample_pad(1, decode(joystick::SECOND.read()));
}

#[inline(always)]
fn sample_pad(pad: usize, held: u8) {
    UNSEEN_PRESSES.put(pad, UNSEEN_PRESSES.at(pad) | held & !SAMPLED.at(pad));
    SAMPLED.put(pad, held);
}

#[inline(always)]
pub(super) fn take(pad: usize) -> Reading {
    let (sampled, pressed) = without_interrupts(|| {
        let pressed = UNSEEN_PRESSES.at(pad);
        UNSEEN_PRESSES.put(pad, 0);
        (SAMPLED.at(pad), pressed)
    });
    let held = sampled | pressed & !STICK;
    Reading { held, pressed }
}

#[inline(always)]
fn repeats(timers: &Global<[u8; 2]>, pad: usize, held: u8, pressed: u8) -> u8 {
    if pressed != 0 {
        timers.put(pad, REPEAT_DELAY.get());
        pressed
    } else if timers.at(pad) > 1 {
        timers.put(pad, timers.at(pad) - 1);
        0
    } else {
        timers.put(pad, REPEAT_INTERVAL.get());
        held
    }
}

/// -1, 0 or 1 from a pair of opposite directions in the lowest two bits.
fn axis(directions: u8) -> i16 {
    (directions >> 1 & 1) as i16 - (directions & 1) as i16
}

#[inline(always)]
pub(super) fn publish(pad: usize, Reading { held, pressed }: Reading) {
    let was_held = status::PAD_HELD.at(pad).read();
    let was_busy = status::PAD_PRESSED.at(pad).read() | status::PAD_RELEASED.at(pad).read();
    if held | pressed | was_held | was_busy == 0 {
        return;
    }
    let repeated = repeats(&STICK_TIMERS, pad, held & STICK, pressed & STICK)
        | repeats(&BUTTON_TIMERS, pad, held & !STICK, pressed & !STICK);
    status::PAD_HELD.at(pad).write(held);
    status::PAD_PRESSED.at(pad).write(pressed);
    status::PAD_REPEATED.at(pad).write(repeated);
    status::PAD_RELEASED.at(pad).write(was_held & !held);
    status::PAD_X.at(pad).write(axis(held >> 2));
    status::PAD_Y.at(pad).write(axis(held));
    status::PAD_STEP_X.at(pad).write(axis(repeated >> 2));
    status::PAD_STEP_Y.at(pad).write(axis(repeated));
}

pub fn set_repeat(delay: u8, interval: u8) {
    system::start();
    REPEAT_DELAY.set(delay);
    REPEAT_INTERVAL.set(interval);
}

fn step_round(choice: u8, step: i16, count: u8) -> u8 {
    let next = choice as i16 + step;
    if next < 0 {
        count.saturating_sub(1)
    } else if next >= count as i16 {
        0
    } else {
        next as u8
    }
}

pub fn choose_x(choice: u8, count: u8) -> u8 {
    step_round(choice, pad::step_x(), count)
}

pub fn choose_y(choice: u8, count: u8) -> u8 {
    step_round(choice, pad::step_y(), count)
}

pub fn choose_cell(cell: u8, columns: u8, rows: u8) -> u8 {
    let columns = columns.max(1);
    let row_start = choose_y(cell / columns, rows).wrapping_mul(columns);
    row_start.wrapping_add(choose_x(cell % columns, columns))
}
