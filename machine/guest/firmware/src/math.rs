//! Random numbers and arithmetic. The algorithms are the SDK's, which also runs them natively.

use crate::global::Global;
use crate::system;
use x4k_sdk::math::portable;
use x4k_sdk::registers::console;
use x4k_sdk::{random, status};

static GENERATOR: Global<u32> = Global::new(0);

pub(crate) fn start() {
    GENERATOR.set(console::SEED.read());
}

pub fn random_from(state: &mut u32, limit: u16) -> u16 {
    random::step(state, limit)
}

pub fn seed_random(seed: u32) {
    system::start();
    GENERATOR.set(seed);
}

pub fn stir_random() {
    let time = (status::FRAME_COUNT.read() as u32) << 16;
    seed_random(console::SEED.read() ^ time);
}

pub fn random_below(limit: u16) -> u16 {
    system::start();
    let mut state = GENERATOR.get();
    let value = random::step(&mut state, limit);
    GENERATOR.set(state);
    value
}

pub fn random_between(low: i16, high: i16) -> i16 {
    low.wrapping_add(random_below(random::span(low, high)) as i16)
}

pub fn distance(x: i16, y: i16) -> u16 {
    portable::distance(x, y)
}

pub fn approach(value: i16, target: i16, step: i16) -> i16 {
    portable::approach(value, target, step)
}

pub fn multiply(left: i32, right: i32) -> i32 {
    portable::multiply(left, right)
}

pub fn divide(left: i32, right: i32) -> i32 {
    portable::divide(left, right)
}

pub fn limit(value: i32, limit: i32) -> i32 {
    portable::limit(value, limit)
}

pub fn sine(angle: u8) -> i32 {
    portable::sine(angle)
}

pub fn wave(angle: u8, amplitude: i16) -> i16 {
    portable::wave(angle, amplitude)
}

pub fn arctangent(x: i16, y: i16) -> u8 {
    portable::arctangent(x, y)
}

pub fn polar(angle: u8, length: i32) -> (i32, i32) {
    portable::polar(angle, length)
}

pub fn direction(x: i32, y: i32) -> u8 {
    portable::direction(x, y)
}
