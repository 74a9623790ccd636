//! Screen modes: the CRTC, and the sprite controller's own idea of the screen.

use super::{clear_screen, layers, sprites};
use crate::global::Global;
use x4k_sdk::registers::{crtc, mfp, sprite, system};
use x4k_sdk::screen::Crtc;
use x4k_sdk::status;

const HIGH_FREQUENCY: u8 = 0x10;
const VERTICAL_CLASS: u8 = 0x0C;
const HORIZONTAL_CLASS: u8 = 0x03;
const HRL: u8 = 0x02;

const CPU_MEGAHERTZ: u16 = 10;

const DOUBLED: u8 = 0;
const PROGRESSIVE: u8 = 1;
const INTERLACED: u8 = 2;

const fn preset(line: [u16; 4], field: [u16; 5], r20: u8, hrl: bool) -> Crtc {
    let ([r00, r01, r02, r03], [r04, r05, r06, r07, r08]) = (line, field);
    Crtc {
        timing: [r00, r01, r02, r03, r04, r05, r06, r07, r08],
        r20,
        hrl,
        small_cells: r03 - r02 <= 32,
    }
}

const FIELD_31_KHZ: [u16; 5] = [567, 5, 40, 552, 27];
const FIELD_15_KHZ: [u16; 5] = [259, 2, 16, 256, 36];

pub(crate) const POWER_ON: Crtc = preset([69, 6, 11, 59], FIELD_31_KHZ, 0x11, true);

/// In the order of the SDK's `Mode`.
static PRESETS: [Crtc; 7] = [
    POWER_ON,
    preset([45, 4, 6, 38], FIELD_31_KHZ, 0x10, false),
    preset([69, 6, 19, 51], FIELD_31_KHZ, 0x11, true),
    preset([37, 1, 0, 32], FIELD_15_KHZ, 0x00, false),
    preset([91, 9, 17, 81], FIELD_31_KHZ, 0x11, false),
    preset([91, 9, 17, 81], FIELD_31_KHZ, 0x15, false),
    preset([137, 14, 28, 124], FIELD_31_KHZ, 0x16, false),
];

static FIRST_LINE: Global<u16> = Global::new(0);
/// Twice a number of rows, shifted right by this, is the lines that they take in one field.
static SCAN: Global<u8> = Global::new(DOUBLED);
static BLANK_CLOCKS: Global<u16> = Global::new(0);
static HAS_SPRITES: Global<bool> = Global::new(false);
static SMALL_CELLS: Global<bool> = Global::new(false);

/// The console powers on in the first preset.
pub(super) fn start() {
    adopt(&PRESETS[0]);
}

/// At the fastest dot clocks, touching the sprite controller's memory is a bus error.
pub(crate) fn has_sprites() -> bool {
    HAS_SPRITES.get()
}

pub(super) fn has_small_cells() -> bool {
    SMALL_CELLS.get()
}

/// The CRTC's number for the first line of a picture row.
#[inline(always)]
pub(crate) fn line_of_row(y: i16) -> u16 {
    let lines = y.wrapping_add(y) >> SCAN.get();
    FIRST_LINE.get().wrapping_add(lines as u16)
}

pub(crate) fn is_doubled() -> bool {
    SCAN.get() == DOUBLED
}

pub(crate) fn is_interlaced() -> bool {
    SCAN.get() == INTERLACED
}

/// The horizontal blank, to within a few percent.
pub(crate) fn blank_clocks() -> u16 {
    BLANK_CLOCKS.get()
}

pub fn set_mode(mode: u8) {
    if let Some(preset) = PRESETS.get(mode as usize) {
        set_crtc(preset);
    }
}

pub fn set_crtc(mode: &Crtc) {
    clear_screen();
    let old_hrl = system::CONTROL.read() & HRL != 0;
    // In this order the line rate never overshoots during the change.
    if dot_clock(mode.r20, mode.hrl) > dot_clock(crtc::MODE.read() as u8, old_hrl) {
        for register in 0..9 {
            crtc::TIMING.at(register).write(mode.timing[register]);
        }
        write_clock(mode);
    } else {
        write_clock(mode);
        for register in (0..9).rev() {
            crtc::TIMING.at(register).write(mode.timing[register]);
        }
    }
    adopt(mode);
}

/// In whole megahertz.
fn dot_clock(r20: u8, hrl: bool) -> u8 {
    match (r20 & (HIGH_FREQUENCY | HORIZONTAL_CLASS), hrl) {
        (0x01, _) => 10,
        (0x10, false) => 12,
        (0x10, true) => 9,
        (0x11, false) => 23,
        (0x11, true) => 17,
        (0x12, _) => 35,
        (0x13, _) => 25,
        _ => 5,
    }
}

fn write_clock(mode: &Crtc) {
    crtc::MODE.write(crtc::MODE.read() & 0xFF00 | mode.r20 as u16);
    let others = system::CONTROL.read() & 0x08;
    system::CONTROL.write(if mode.hrl { others | HRL } else { others });
}

/// Derives everything else from the mode that the CRTC is in.
fn adopt(mode: &Crtc) {
    let [r00, _, r02, r03, _, _, r06, r07, _] = mode.timing;
    let high_frequency = mode.r20 & HIGH_FREQUENCY != 0;
    let lines = r07.wrapping_sub(r06) as i16;
    let (height, scan) = match (high_frequency, (mode.r20 & VERTICAL_CLASS) >> 2) {
        (true, 0) => (lines / 2, DOUBLED),
        (false, 0) | (true, 1) => (lines, PROGRESSIVE),
        _ => (lines.wrapping_mul(2), INTERLACED),
    };
    status::SCREEN_WIDTH.write((r03.wrapping_sub(r02) << 3) as i16);
    status::SCREEN_HEIGHT.write(height);
    FIRST_LINE.set(r06.wrapping_add(1));
    SCAN.set(scan);
    let blank_columns = (r00 + 1).wrapping_sub(r03.wrapping_sub(r02)) & 0xFF;
    BLANK_CLOCKS.set(blank_columns * 8 * CPU_MEGAHERTZ / dot_clock(mode.r20, mode.hrl) as u16);
    HAS_SPRITES.set(!high_frequency || mode.r20 & HORIZONTAL_CLASS < 2);
    SMALL_CELLS.set(mode.small_cells);

    sprite::H_DISPLAY.write(r02.wrapping_add(4));
    // The controller needs 130 microseconds before H-TOTAL changes.
    for _ in 0..64u8 {
        mfp::PINS.read();
    }
    let is_slowest_clock = mode.r20 & (HIGH_FREQUENCY | HORIZONTAL_CLASS) == 0;
    sprite::H_TOTAL.write(if is_slowest_clock { r00 } else { 255 });
    sprite::V_DISPLAY.write(r06);
    let scan = mode.r20 & (HIGH_FREQUENCY | VERTICAL_CLASS);
    sprite::RESOLUTION.write((scan | !mode.small_cells as u8) as u16);
    sprites::fit_to_screen();
    layers::apply();
}
