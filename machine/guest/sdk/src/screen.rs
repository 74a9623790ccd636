//! Screen modes, the order and scrolling of layers, and fades.
//!
//! ```no_run
//! # use x4k_sdk::prelude::*;
//! screen::set_mode(Mode::Square256x256);
//! screen::set_backdrop(Colour::hex(0x102040));
//! // Between scenes:
//! screen::fade_out();
//! screen::clear();
//! text!("{at 128 120}{centre}STAGE 2").show();
//! screen::fade_in();
//! ```

use crate::{Colour, calls, status};

/// The ready-made screen modes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
#[non_exhaustive]
pub enum Mode {
    /// The default: square dots by HRL, and one BG plane of 16x16 cells. 54.7 Hz.
    Wide384x256,
    /// The X68000's own 256x256, which fills a 4:3 screen. Two planes of 8x8 cells. 55.5 Hz.
    Standard256x256,
    /// 256x256 with square dots, by HRL. Two planes of 8x8 cells. 54.7 Hz.
    Square256x256,
    /// 15 kHz. Two planes of 8x8 cells. 61.5 Hz.
    Television256x240,
    /// One plane of 16x16 cells. 55.5 Hz.
    Standard512x256,
    /// One plane of 16x16 cells. 55.5 Hz.
    Standard512x512,
    /// Text and graphics only: the hardware has no sprites or BG at this width. 55.5 Hz.
    Standard768x512,
}

/// A screen mode as register values, such as `x4k crtc solve` finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Crtc {
    /// R00-R08.
    pub timing: [u16; 9],
    /// The low byte of R20: clock and scan mode.
    pub r20: u8,
    /// Slows the dot clock to three quarters.
    pub hrl: bool,
    /// Two BG planes of 8x8 cells, instead of one of 16x16. The hardware then garbles sprites to
    /// the right of dot 256.
    pub small_cells: bool,
}

/// How graphic memory is divided into [`Page`](crate::Page)s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Depth {
    /// The default: four 512x512 pages that share 16 colours.
    Colours16 = 0,
    /// Two 512x512 pages that share 256 colours.
    Colours256 = 1,
    /// One 512x512 page whose dots are colours.
    Colours65536 = 3,
    /// One 1024x1024 page of 16 colours.
    Large16 = 4,
}

/// The order of the layers, front first. BG planes go with the sprites.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
#[allow(missing_docs)]
pub enum Order {
    /// The default.
    TextSpritesPages = 0b01_00_10,
    SpritesTextPages = 0b00_01_10,
    TextPagesSprites = 0b10_00_01,
    SpritesPagesText = 0b00_10_01,
    PagesTextSprites = 0b10_01_00,
    PagesSpritesText = 0b01_10_00,
}

/// Something that scrolls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Layer(pub(crate) u8);

impl Layer {
    /// The text plane. Pages and BG planes have a `layer` method.
    pub const TEXT: Self = Self(0);

    /// Shows the layer from its dot (`x`, `y`), as of the next [`present`](crate::frame::present).
    pub fn scroll(self, x: i16, y: i16) {
        calls::scroll(self.0, x, y);
    }

    /// Scrolls at once, for a raster handler. The next frame starts from [`scroll`](Self::scroll)'s
    /// position again, if it has one. Only BG planes can change `y` in mid-frame.
    pub fn scroll_now(self, x: i16, y: i16) {
        calls::scroll_now(self.0, x, y);
    }

    /// Hides a layer or shows it again. A hidden layer stays hidden while it is drawn on.
    pub fn set_visible(self, visible: bool) {
        calls::set_visible(self.0, visible);
    }
}

/// Changes to a ready-made mode and [`clear`]s the screen.
pub fn set_mode(mode: Mode) {
    calls::set_mode(mode as u8);
}

/// Changes to a mode of your own and [`clear`]s the screen.
///
/// ```no_run
/// use x4k_sdk::screen::{self, Crtc};
///
/// // 256x192 at 60 Hz.
/// screen::set_crtc(&Crtc {
///     timing: [45, 4, 6, 38, 524, 5, 40, 424, 25],
///     r20: 0x10,
///     hrl: false,
///     small_cells: true,
/// });
/// ```
pub fn set_crtc(crtc: &Crtc) {
    calls::set_crtc(crtc);
}

/// Divides graphic memory anew and [`clear`]s the screen.
pub fn set_depth(depth: Depth) {
    calls::set_depth(depth as u8);
}

/// Reorders the layers.
pub fn set_order(order: Order) {
    calls::set_order(order as u8);
}

/// Sets the colour that shows where every layer is transparent. It is graphic colour 0, so it
/// hides whatever an [`Order`] puts behind the pages.
pub fn set_backdrop(colour: Colour) {
    calls::set_backdrop(colour.0);
}

/// Empties every layer and the sprite queue, and resets scrolling and the pen. Patterns and
/// palettes stay.
pub fn clear() {
    calls::clear_screen();
}

/// Fades to black, and returns when it is dark. That takes three quarters of a second.
pub fn fade_out() {
    calls::fade_out();
}

/// Starts to fade back in, and returns at once.
pub fn fade_in() {
    calls::fade_in();
}

/// Starts to glide to a brightness, from 0 (black) to 15 (full).
pub fn set_brightness(level: u8) {
    calls::set_brightness(level);
}

/// The width and height in dots.
pub fn size() -> (i16, i16) {
    calls::take_charge();
    (status::SCREEN_WIDTH.read(), status::SCREEN_HEIGHT.read())
}
