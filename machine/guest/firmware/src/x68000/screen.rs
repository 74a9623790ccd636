//! A plain screen in two colours, for the progress bar and the report of a fault. It needs nothing
//! of the firmware's state, or of the assets.

use crate::video::mode::POWER_ON;
use x4k_sdk::Colour;
use x4k_sdk::formats::glyphs;
use x4k_sdk::registers::{crtc, system, video};

pub const BAR_STEPS: u16 = 32;

const ROW_BYTES: usize = 128;
const ROWS: usize = 256;
const BAR: usize = 124 * ROW_BYTES + 8;
const BAR_ROWS: usize = 8;
/// In characters.
const MARGIN: usize = 2;
const COLUMNS: usize = 48;
const LINES: usize = ROWS / 8;

pub const ALL_PLANES: u16 = 0x01F0;
const PAPER: usize = 256;
const INK: usize = PAPER + 15;
const HRL_AND_KEYBOARD: u8 = 0x0A;
const USUAL_ORDER: u16 = 0x06E4;
const TEXT_ONLY: u16 = 0x20;

const BLOCKS: &[u8] = include_bytes!("../../fonts/small.bin");
const BLOCK_BYTES: usize = 32;

/// The ink of each block of the small font.
static FONT: [[u8; 8]; BLOCKS.len() / BLOCK_BYTES] = {
    let mut font = [[0; 8]; BLOCKS.len() / BLOCK_BYTES];
    let mut row = 0;
    while row < 8 * font.len() {
        font[row / 8][row % 8] = BLOCKS[row / 8 * BLOCK_BYTES + 8 + row % 8];
        row += 1;
    }
    font
};

fn byte_at(offset: usize) -> *mut u8 {
    video::TEXT_MEMORY
        .as_ptr()
        .cast::<u8>()
        .wrapping_add(offset)
}

/// Sets the console's power-on mode, and shows an empty text plane alone.
pub fn reset() {
    video::ENABLE.write(0);
    crtc::OPERATION.write(0);
    crtc::MODE.write(POWER_ON.r20 as u16);
    system::CONTROL.write(HRL_AND_KEYBOARD);
    for (index, &value) in POWER_ON.timing.iter().enumerate().rev() {
        crtc::TIMING.at(index).write(value);
    }
    crtc::SCROLL.at(0).write(0);
    crtc::SCROLL.at(1).write(0);
    crtc::TEXT_ACCESS.write(ALL_PLANES);
    for long in 0..ROWS * ROW_BYTES / 4 {
        // SAFETY: it is on the plane.
        unsafe { byte_at(0).cast::<u32>().add(long).write_volatile(0) };
    }
    set_paper(Colour::BLACK);
    video::PALETTES.at(INK).write(Colour::WHITE.0);
    video::PRIORITY.write(USUAL_ORDER);
    video::ENABLE.write(TEXT_ONLY);
    system::CONTRAST.write(15);
}

/// MAME shows the graphic palette's first colour behind the text, whatever is switched on.
fn set_paper(colour: Colour) {
    video::PALETTES.at(0).write(colour.0);
    video::PALETTES.at(PAPER).write(colour.0);
}

#[inline(never)]
pub fn show_progress(steps: u16) {
    for step in 0..BAR_STEPS {
        let mut to = byte_at(BAR + step as usize);
        for row in 0..BAR_ROWS as u16 {
            if step < steps || row == 0 || row == BAR_ROWS as u16 - 1 {
                // SAFETY: it is on the plane.
                unsafe { to.write_volatile(0xFF) };
            }
            to = to.wrapping_add(ROW_BYTES);
        }
    }
}

/// The boot sector has no room for a font, so the screen's colour must say what is wrong.
#[inline(never)]
pub fn give_up(colour: Colour) -> ! {
    loop {
        set_paper(colour);
    }
}

/// Writes lines from the top down, breaking those that are too long.
pub struct Writer {
    column: usize,
    line: usize,
}

impl Writer {
    pub const fn new() -> Self {
        Self {
            column: MARGIN,
            line: MARGIN,
        }
    }

    #[inline(never)]
    pub fn write(&mut self, text: &str) {
        for character in text.chars() {
            if character == '\n' || self.column == COLUMNS - MARGIN {
                (self.column, self.line) = (MARGIN, self.line + 1);
            }
            if character != '\n' && self.line < LINES {
                let mut to = byte_at(self.line * 8 * ROW_BYTES + self.column);
                for &row in &FONT[glyphs::number(character) as usize] {
                    // SAFETY: it is on the plane.
                    unsafe { to.write_volatile(row) };
                    to = to.wrapping_add(ROW_BYTES);
                }
                self.column += 1;
            }
        }
    }
}
