//! Graphic pages: 512x512 bitmaps that scroll and wrap, behind the sprites.
//!
//! There are four of 16 colours, unless [`set_depth`](crate::screen::set_depth) says otherwise.
//! Page 0 is in front, and colour 0 is transparent. [`draw`](crate::draw) and
//! [`text`](mod@crate::text) work on pages too.
//!
//! ```no_run
//! # use x4k_sdk::prelude::*;
//! Page::new(1).show(picture!("sky.png", "colours from scenery.png"));
//! Page::new(0).show(picture!("hills.png", "colours from scenery.png"));
//! for distance in 0.. {
//!     Page::new(1).scroll(distance / 4, 0);
//!     Page::new(0).scroll(distance, 0);
//!     frame::present();
//! }
//! ```

use crate::{Layer, Rect, calls};

/// A bitmap and its palette, made by [`picture!`](crate::picture!).
#[derive(Clone, Copy, Debug)]
pub struct Picture(&'static u8);

impl Picture {
    #[doc(hidden)]
    #[cfg(not(target_arch = "m68k"))]
    pub const STAND_IN: Self = Self(&0);

    /// # Safety
    ///
    /// The bytes must be the converter's, at an even address: the firmware trusts them.
    #[doc(hidden)]
    pub const unsafe fn from_bytes(bytes: &'static [u8]) -> Self {
        Self(&bytes[0])
    }

    /// Loads its colours into the graphic palette. Colour 0, the backdrop, is left alone,
    /// unless the picture is opaque and needs every colour.
    pub fn load_palette(self) {
        calls::load_picture_palette(self.0);
    }
}

/// A graphic page. It appears when it is first drawn on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Page(pub(crate) u8);

impl Page {
    /// Page 0 (the front) to 3. Drawing on a page that the depth lacks does nothing. A higher
    /// number is not checked, and scrolls or hides some other layer.
    pub const fn new(number: u8) -> Self {
        Self(number)
    }

    /// Loads a picture's palette and draws it at the top, repeated across the page.
    pub fn show(self, picture: Picture) {
        calls::show_picture(self.0, picture.0);
    }

    /// Draws a picture, replacing what was there. What falls outside the page is left out.
    pub fn draw(self, picture: Picture, x: i16, y: i16) {
        calls::draw_picture(self.0, picture.0, x, y);
    }

    /// Draws a picture over what was there, which shows through its transparent dots.
    pub fn overlay(self, picture: Picture, x: i16, y: i16) {
        calls::overlay_picture(self.0, picture.0, x, y);
    }

    /// Draws part of a picture, replacing what was there.
    pub fn draw_part(self, picture: Picture, part: &Rect, x: i16, y: i16) {
        calls::draw_picture_part(self.0, picture.0, part, x, y);
    }

    /// Shows the page from its dot (`x`, `y`), as of the next frame.
    pub fn scroll(self, x: i16, y: i16) {
        self.layer().scroll(x, y);
    }

    /// The page as a layer.
    pub const fn layer(self) -> Layer {
        Layer(1 + self.0)
    }
}
