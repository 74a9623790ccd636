//! Patterns of enemy fire.

use crate::rules::{Gun, Look};
use x4k_sdk::{Angle, in_assets};

/// One volley of `bullets`, `spread` apart, centred on the ship.
const fn fan(bullets: u8, spread: u8, speed: i16) -> Gun {
    Gun {
        cycle: 150,
        burst: 1,
        bullets,
        direction: Angle(((bullets - 1) * (spread / 2)).wrapping_neg()),
        is_aimed: true,
        spread: Angle(spread),
        spin: 0,
        speed,
        look: Look::Pellet,
    }
}

/// A long burst from `arms` evenly spaced barrels that turn.
const fn spiral(arms: u8, spin: i8, burst: u8) -> Gun {
    Gun {
        cycle: 240,
        burst,
        is_aimed: false,
        spin: spin as u8,
        look: Look::Plasma,
        ..fan(arms, (256 / arms as u16) as u8, 52)
    }
}

/// A fan that points left, wherever the ship is.
const fn curtain(bullets: u8, spread: u8, speed: i16) -> Gun {
    let fan = fan(bullets, spread, speed);
    Gun {
        direction: Angle(fan.direction.0.wrapping_add(128)),
        is_aimed: false,
        look: Look::Plasma,
        ..fan
    }
}

in_assets! {
    pub static PARTING_SHOT: Gun = fan(1, 0, 52);
    pub static BURST: Gun = Gun { look: Look::Plasma, ..fan(8, 32, 48) };
    pub static SNIPER: Gun = fan(1, 0, 64);
    pub static REPEATER: Gun = Gun { cycle: 200, burst: 17, ..fan(1, 0, 72) };
    pub static TRIDENT: Gun = Gun { cycle: 110, burst: 9, ..fan(3, 16, 60) };
    pub static FEATHERS: Gun = Gun { cycle: 240, burst: 17, ..fan(3, 18, 68) };
    pub static PINCER: Gun = Gun { cycle: 240, burst: 17, ..fan(2, 12, 84) };
    pub static SCREAM: Gun = Gun { cycle: 240, burst: 17, look: Look::Plasma, ..fan(7, 14, 56) };
    pub static BROADSIDE: Gun =
        Gun { cycle: 200, burst: 17, look: Look::Plasma, ..fan(5, 14, 68) };
    pub static WHIRL: Gun = spiral(4, 1, 33);
    pub static MAELSTROM: Gun = spiral(4, -1, 49);
    pub static CROSS: Gun = Gun { cycle: 128, direction: Angle(32), ..spiral(4, 0, 9) };
    pub static TALONS: Gun = Gun { cycle: 128, burst: 17, ..fan(1, 0, 96) };
    pub static HALO: Gun = Gun { cycle: 128, ..spiral(12, 0, 1) };
    pub static GALE: Gun = Gun { cycle: 170, burst: 25, spin: 1, ..curtain(5, 20, 64) };
    pub static BARRAGE: Gun = Gun { cycle: 128, burst: 9, spin: 1, ..curtain(7, 16, 56) };
    pub static MAIN_GUN: Gun = Gun { cycle: 128, burst: 41, look: Look::Plasma, ..fan(2, 6, 104) };
    pub static PULSE: Gun = Gun { cycle: 128, ..spiral(10, 2, 9) };
    pub static DEATH_THROES: Gun = Gun { cycle: 150, ..spiral(3, 2, 65) };
}
