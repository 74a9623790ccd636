//! The X68000's CRTC, text and graphic planes, sprite controller and mixer.
//!
//! [`Video`] is the whole chip set. Its owner supplies the time, in 10 MHz CPU clocks, and the
//! picture is drawn line by line as that time passes:
//!
//! ```
//! use x4k_video::Video;
//!
//! let mut video = Video::new();
//! video.write_word(0xE8_2200, 0x07C0)?; // a red backdrop
//! while !video.advance(video.next_event()).is_some_and(|event| event.frame_ended) {}
//!
//! let picture = video.picture();
//! assert_eq!((picture.width(), picture.height()), (384, 256));
//! assert_eq!(picture.pixels()[0], 0xFB_0000);
//! # Ok::<(), x4k_video::BusError>(())
//! ```

// Only the AVX2 kernels, and the call that chooses them, need it.
#![deny(unsafe_code)]

mod beam;
mod bus;
mod controller;
mod crtc;
mod graphics;
mod kernels;
mod line;
mod memory;
mod mixer;
mod palette;
mod picture;
mod sprites;
mod text;
mod timing;
mod video;

pub use beam::{Position, Signals};
pub use bus::{BusError, Target, WaitClocks, address};
pub use controller::{Controller, Enable, Priorities};
pub use crtc::{Crtc, GraphicLayout, Operation, Scroll, TextAccess};
pub use graphics::Graphics;
pub use mixer::Layers;
pub use palette::{Colour, Contrast, Palette};
pub use picture::Picture;
pub use sprites::{
    BgControl, Cell, Depth, SPRITE_COUNT, SPRITES_PER_LINE, Sprite, SpriteController, SpriteMode,
};
pub use text::Text;
pub use timing::{
    CPU_HZ, DisplayMode, DotClass, DotClock, Intervals, LineClass, Oscillator, Scan, Timing,
};
pub use video::{Event, MIN_FRAME_CLOCKS, Video};
