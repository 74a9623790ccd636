//! The inspector's pages. They only look at the console.

mod calls;
mod code;
mod colours;
mod crtc;
mod doctor;
mod dot;
mod events;
mod memory;
mod planes;
mod profiler;
mod raster;
mod registers;
mod sampled_sound;
mod sound;
mod sprites;
mod syntax;
mod variables;

use x4k_console::Console;

pub use self::doctor::severity_ink;
pub use self::profiler::cpu_bars;
pub use self::sprites::{picture, sprite_boxes};
pub use self::variables::brief;
use super::page::Page;
use super::state::State;
use super::widgets::Ui;
use crate::ui::Rect;

pub fn draw(ui: &mut Ui, area: Rect, console: &Console, state: &mut State) {
    let draw = match state.page {
        Page::Crtc => crtc::draw,
        Page::Video => registers::video,
        Page::Sprites => sprites::draw,
        Page::Patterns => planes::patterns,
        Page::Planes => planes::planes,
        Page::Palettes => colours::draw,
        Page::Dot => dot::draw,
        Page::Profiler => profiler::draw,
        Page::Io => registers::io,
        Page::Fm => sound::draw,
        Page::Memory => memory::draw,
        Page::Adpcm => sampled_sound::adpcm,
        Page::Dma => sampled_sound::dma,
        Page::Calls => calls::draw,
        Page::Events => events::draw,
        Page::Code => code::draw,
        Page::Variables => variables::draw,
        Page::Doctor => doctor::draw,
    };
    draw(ui, area, console, state);
}
