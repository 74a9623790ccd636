//! The macros that name assets.
//!
//! The x4k compiler converts the asset and stores it in the asset bank. What is written here is
//! only what rustc sees. File names are relative to the project's root folder. A second string
//! lists options, separated by commas; every macro accepts `in program`, which stores the asset
//! inside the budget, for a game that has no asset bank.

/// Converts a sheet to [`Patterns`](crate::Patterns) for sprites and BG cells. It may be an
/// Aseprite file, the JSON file that Aseprite exports, or a PNG, GIF, BMP or JPEG.
///
/// | Option | Meaning | Default |
/// |---|---|---|
/// | `frame WxH` | The size of one sprite, up to 240 a side; it is padded to whole cells | An animation's own, or 16x16 |
/// | `margin N`, `spacing N` | The dots around the frames, and between them | 0 |
/// | `transparent RRGGBB` | A colour that stands for transparency | |
/// | `auto` | Find free patterns and palette blocks | For Aseprite and JSON files |
/// | `group NAME` | As `auto`, but share a place with the others of that name | |
/// | `at N` | The first pattern to fill | 1, which leaves pattern 0 blank for empty BG cells |
/// | `palette N` | The first palette block to fill | 1 |
/// | `stream N` | Keep only N frames in pattern RAM, and load each when it is shown | If it is too large |
/// | `cell 8` | Cut 8x8 BG tiles; `at` then counts tiles | `cell 16` |
///
/// Under `cargo test` the file is not read, so only `at` and `frame` number its sprites.
///
/// ```
/// # use x4k_sdk::prelude::*;
/// const BOSS: Patterns = patterns!("boss.png", "at 64, palette 3, frame 32x32");
/// assert_eq!(BOSS.sprite(1), Sprite::new(68).sized(2, 2));
/// ```
#[macro_export]
macro_rules! patterns {
    ($file:literal $(, $options:literal)? $(,)?) => {
        $crate::Patterns::stand_in(concat!("" $(, $options)?))
    };
}

/// A tag of an Aseprite file, or of its JSON export, as an [`Animation`](crate::Animation).
/// Without a tag's name it is all the frames, also of a GIF.
///
/// Milliseconds become ticks at 55 a second. For a mode of 61 Hz, write `"run, rate 61"`.
#[macro_export]
macro_rules! animation {
    ($file:literal $(, $tag:literal)? $(,)?) => {
        $crate::Animation::STAND_IN
    };
}

/// Converts a map of Tiled (`.tmx`, `.tmj`) or LDtk, or a picture, to a [`Map`](crate::Map) and its
/// patterns. Layers are flattened, equal and flipped cells are stored once, and blank ones are
/// tile 0.
///
/// Takes `at N`, `palette N`, `auto`, `group NAME` and `cell 8`, as [`patterns!`] does, and:
///
/// | Option | Meaning | Default |
/// |---|---|---|
/// | `changing` | Keep a copy in RAM, which the game may change | |
/// | `spare ID + ID` | Tiles that a changing map does not use, but the game will place | |
/// | `layers NAME + NAME` | The layers or groups to take | All |
/// | `solid NAME + NAME` | The classes, true properties, layers and IntGrid values that are solid | `solid` |
/// | `oneway NAME + NAME` | The same for platforms that can be jumped through | `oneway` |
/// | `level NAME` | The level of an LDtk project | The first |
#[macro_export]
macro_rules! map {
    ($file:literal $(, $options:literal)? $(,)?) => {
        $crate::Map::STAND_IN
    };
}

/// A map's objects as a slice of your own struct, in the asset bank. Under rustc it is empty.
///
/// The second string names the struct and its fields. Each is filled from the property of its
/// name, or is the object's `x`, `y`, `width`, `height`, `id`, `name`, `class` or the like.
/// `field: Type` turns text into a variant of an enum, and `field = value` gives a default.
///
/// Takes `class NAME + NAME` and `layers NAME + NAME` to choose objects, and `level NAME`.
///
/// ```
/// # use x4k_sdk::prelude::*;
/// pub enum Beast { Slime, Bat }
/// pub struct Spawn { pub class: Beast, pub x: i16, pub y: i16, pub speed: Fixed }
///
/// const SPAWNS: &[Spawn] = objects!(
///     "level.tmx",
///     "Spawn { class: Beast, x, y, speed = Fixed::ONE }",
///     "class slime + bat"
/// );
/// ```
#[macro_export]
macro_rules! objects {
    ($file:literal, $row:literal $(, $options:literal)? $(,)?) => {
        &[]
    };
}

/// The properties of a map's tiles, as [`objects!`] gives those of its objects. The index is
/// [`Square::id`](crate::maps::Square::id).
///
/// ```
/// # use x4k_sdk::prelude::*;
/// pub struct Ground { pub damage: u8 }
///
/// const GROUND: &[Ground] = tiles!("level.tmx", "Ground { damage = 0 }");
/// ```
#[macro_export]
macro_rules! tiles {
    ($file:literal, $row:literal $(, $options:literal)? $(,)?) => {
        &[]
    };
}

/// The properties of a map itself, as a table like that of [`objects!`] with one row.
#[macro_export]
macro_rules! map_properties {
    ($file:literal, $row:literal $(, $options:literal)? $(,)?) => {
        &[]
    };
}

/// Converts a picture file to a [`Picture`](crate::Picture) for the graphic pages.
///
/// | Option | Meaning | Default |
/// |---|---|---|
/// | `colours N` | 16, 256 or 65536, to match [`screen::set_depth`](crate::screen::set_depth) | 16 |
/// | `colours from FILE` | Number the colours as that file does, so that pages share a palette | |
/// | `transparent RRGGBB` | A colour that stands for transparency | |
#[macro_export]
macro_rules! picture {
    ($file:literal $(, $options:literal)? $(,)?) => {
        $crate::Picture::STAND_IN
    };
}

/// The colours of a picture as a `&'static [Colour]`, numbered as [`picture!`] numbers them with the
/// same `colours N`.
///
/// N is 16 or 256. The default here is 256, so give `colours 16` to match a plain [`picture!`].
#[macro_export]
macro_rules! colours {
    ($file:literal $(, $options:literal)? $(,)?) => {
        &[$crate::Colour::CLEAR] as &'static [$crate::Colour]
    };
}

/// Converts a picture of letters in a grid to a [`Typeface`](crate::Typeface).
///
/// | Option | Meaning | Default |
/// |---|---|---|
/// | `frame WxH` | The size of a letter with the gap after it, up to 32x32 | 8x8, or an animation's own |
/// | `letters A-Z 0-9 !? comma space` | The characters in reading order: ranges, runs and those two words | Unicode's order |
/// | `first N` | Without `letters`: the code of the first frame | 32, the space |
/// | `proportional` | Each letter is as wide as its dots, and one more | |
/// | `margin N`, `spacing N`, `transparent RRGGBB` | As for [`patterns!`] | |
#[macro_export]
macro_rules! font {
    ($file:literal $(, $options:literal)? $(,)?) => {
        $crate::Typeface::STAND_IN
    };
}

/// Compiles a string with markup to a [`Text`](crate::Text), whose page describes the markup.
#[macro_export]
macro_rules! text {
    ($markup:literal $(, $options:literal)? $(,)?) => {
        $crate::Text::STAND_IN
    };
}

/// Converts a text file of pad input to a [`Demo`](crate::Demo), whose page describes the format.
#[macro_export]
macro_rules! demo {
    ($file:literal $(, $options:literal)? $(,)?) => {
        $crate::Demo::STAND_IN
    };
}

/// A file's bytes in the asset bank, as a `&'static [u8; N]`. They are real under rustc too.
#[macro_export]
macro_rules! data {
    ($file:literal $(, $options:literal)? $(,)?) => {
        include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/", $file))
    };
}

/// Stores statics, and the constants that they point to, in the asset bank instead of the budget.
/// They may not hold function pointers.
///
/// ```
/// x4k_sdk::in_assets! {
///     static FALL_DELAYS: [u8; 5] = [30, 24, 18, 12, 8];
/// }
/// assert_eq!(FALL_DELAYS[2], 18);
/// ```
#[macro_export]
macro_rules! in_assets {
    ($($item:item)*) => {
        $($item)*
    };
}
