//! Per-line effects: a scroll position or a colour for each row of the screen.
//!
//! Give a table, and the row that it starts at. It shows from the next
//! [`present`](crate::frame::present), and stays until you give another for the same scroll or
//! colour. Rows that it does not cover look as they would without it, so an empty table undoes it.
//!
//! ```no_run
//! # use x4k_sdk::prelude::*;
//! let sky: [Colour; 128] = core::array::from_fn(|row| Colour::rgb(row as u8 / 4, 8, 24));
//! rows::colour(Palette::PAGES, 0, 0, &sky);
//! for time in 0..=255 {
//!     let ripple: [i16; 128] = core::array::from_fn(|row| Angle(row as u8 * 2).wave(time));
//!     rows::scroll_x(Page::new(0).layer(), 128, &ripple);
//!     frame::present();
//! }
//! ```
//!
//! Up to six tables can be in use at once, on the same rows or on others; one for a page of 256
//! colours counts as two, and of 65536 as four. They take the raster interrupt, so giving a table
//! removes the handler of [`on_raster`](crate::interrupts::on_raster), and the other way round.
//! Handlers must not call this module.

use crate::{Colour, Layer, Palette, Plane, calls};

/// What the firmware needs to keep two copies of the tables: the one shown, and the next.
#[doc(hidden)]
pub const MEMORY_WORDS: usize = 8704;

/// Zeros cost no program bytes, and a game without tables leaves this out.
static mut MEMORY: [u16; MEMORY_WORDS] = [0; MEMORY_WORDS];

fn memory() -> *mut u16 {
    (&raw mut MEMORY).cast()
}

/// Scrolls a layer sideways row by row: row `top + n` of the screen starts at its dot `xs[n]`.
pub fn scroll_x(layer: Layer, top: i16, xs: &[i16]) {
    calls::scroll_rows_x(memory(), layer.0, top, xs);
}

/// Scrolls a BG plane up row by row: row `top + n` of the screen shows its row `top + n + ys[n]`.
/// The hardware cannot do this for the other layers.
pub fn scroll_y(plane: Plane, top: i16, ys: &[i16]) {
    calls::scroll_rows_y(memory(), plane as u8, top, ys);
}

/// Makes one colour of a palette `colours[n]` on row `top + n`. On the other rows it stays as it
/// was when its first table was given, until [`stop`].
pub fn colour(palette: Palette, index: u8, top: i16, colours: &[Colour]) {
    calls::colour_rows(memory(), palette.0, index, top, colours);
}

/// Removes every table at once. So does [`screen::clear`](crate::screen::clear).
pub fn stop() {
    calls::stop_rows();
}
