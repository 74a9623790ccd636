//! Drawing on a surface of the host's.

mod canvas;
mod font;
mod rect;
mod scale;
mod scroll;
mod text;

pub use canvas::Canvas;
pub use font::{Font, Glyph, use_glyphs};
pub use rect::Rect;
pub use x4k_settings::Scaling;

/// `0x00RRGGBB`
pub mod colour {
    pub const BACKGROUND: u32 = 0x10_12_1c;
    pub const PANEL: u32 = 0x1b_1f_30;
    pub const SELECTED: u32 = 0x2d_35_56;
    pub const LINE: u32 = 0x3a_42_66;
    pub const TEXT: u32 = 0xea_ed_f7;
    pub const DIM: u32 = 0x9a_a3_c0;
    pub const ACCENT: u32 = 0xff_c8_4a;
    pub const GOOD: u32 = 0x5f_d6_8f;
    pub const BAD: u32 = 0xff_6b_6b;
}
