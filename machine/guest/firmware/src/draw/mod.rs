//! Shapes and text, on the text plane, the graphic pages or pattern RAM.
//!
//! From the top down: `markup` and `cursor` lay text out, `font` and `shapes` reduce everything to
//! rectangles and masks, and `surface` clips those and hands them to the right kind of memory.

pub mod cursor;
pub mod font;
pub mod markup;
mod pattern_sheet;
pub mod pen;
pub mod shapes;
pub mod surface;
mod text_plane;
pub mod typeface;
