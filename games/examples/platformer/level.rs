//! What the game takes from the Tiled map.

use x4k_sdk::prelude::*;

pub const SQUARE: i16 = 16;

pub const LEVEL: Map = map!("platformer/level.tmx", "changing");

pub struct Ground {
    pub hurts: bool,
    pub breaks: bool,
    pub bounce: i16,
}

const GROUND: &[Ground] = tiles!(
    "platformer/level.tmx",
    "Ground { hurts = false, breaks = false, bounce = 0 }"
);

pub fn ground_at(x: i16, y: i16) -> &'static Ground {
    &GROUND[LEVEL.square_at(x, y).id() as usize]
}

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Fox,
    Star,
    Beetle,
    Bat,
    Lamp,
    Door,
    // The map has none of these, but things turn into them.
    LitLamp,
    Sparkle,
    Puff,
    Gone,
}

pub struct Spawn {
    pub class: Class,
    pub x: i16,
    pub y: i16,
    /// A beetle's.
    pub speed: Fixed,
    /// How far a bat swings.
    pub across: i16,
    pub down: i16,
}

pub const SPAWNS: &[Spawn] = objects!(
    "platformer/level.tmx",
    "Spawn { class: Class, x, y, speed = Fixed::ZERO, across = 0, down = 0 }"
);
