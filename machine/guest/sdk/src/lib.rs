//! The API that x4k games are written against.
//!
//! A game is a `no_std` library with a `pub fn main()`. Nothing needs setting up: the console
//! starts in 384x256, and each layer appears when it is first drawn on.
//!
//! ```no_run
//! use x4k_sdk::prelude::*;
//!
//! const SHIP: Patterns = patterns!("ship.png");
//!
//! pub fn main() {
//!     SHIP.load();
//!     text!("{at 192 16}{centre}{large}{ink yellow}HELLO").show();
//!     let (mut x, mut y) = (184, 120);
//!     loop {
//!         x += pad::x();
//!         y += pad::y();
//!         sprites::put(x, y, SHIP.sprite(0));
//!         frame::present();
//!     }
//! }
//! ```
//!
//! Most functions are one firmware call: four bytes, plus two to six for each argument. What a
//! game does not use costs nothing.
//!
//! # Off the console
//!
//! Under `cargo test`, [`math`], [`random`], [`debug`] and [`Shared`] give the same answers as on
//! the console, so a game's rules may use them. Whatever touches hardware panics.

#![no_std]
#![warn(missing_docs)]

#[cfg(not(target_arch = "m68k"))]
extern crate std;

pub mod animation;
pub mod bg;
#[rustfmt::skip]
mod calls;
#[doc(hidden)]
pub mod cpu;
pub mod debug;
pub mod draw;
#[doc(hidden)]
pub mod formats;
pub mod frame;
#[doc(hidden)]
pub mod host;
pub mod interrupts;
pub mod keys;
mod macros;
pub mod maps;
pub mod math;
pub mod mouse;
pub mod pad;
pub mod pages;
pub mod palette;
pub mod patterns;
pub mod random;
pub mod registers;
pub mod rows;
pub mod save;
pub mod screen;
pub mod sound;
pub mod sprites;
#[doc(hidden)]
pub mod status;
pub mod text;

pub use animation::Animation;
pub use bg::{Map, Plane, Tile};
pub use debug::{dbg, trace};
pub use draw::{Font, Ink, Style, Surface};
pub use interrupts::Shared;
pub use keys::Key;
pub use math::{Angle, Fixed, HitBox, Rect, Vector};
pub use pad::{Buttons, Demo};
pub use pages::{Page, Picture};
pub use palette::{Colour, Palette};
pub use patterns::Patterns;
pub use random::Random;
pub use save::Record;
pub use screen::{Layer, Mode};
pub use sound::{Effect, Music};
pub use sprites::Sprite;
pub use text::{Text, Typeface};

/// Everything that a game usually needs: `use x4k_sdk::prelude::*;`
pub mod prelude {
    pub use crate::{
        Angle, Animation, Buttons, Colour, Demo, Effect, Fixed, Font, HitBox, Ink, Key, Layer, Map,
        Mode, Music, Page, Palette, Patterns, Picture, Plane, Random, Record, Rect, Shared, Sprite,
        Style, Surface, Text, Tile, Typeface, Vector,
    };
    pub use crate::{
        animation, colours, data, demo, draw, effect, font, frame, in_assets, interrupts, keys,
        map, math, mml, mml_music, mouse, music, pad, patterns, picture, random, rows, save,
        screen, sound, sprites, text, trace,
    };
    pub use crate::{dbg, debug, map_properties, objects, tiles};
}
