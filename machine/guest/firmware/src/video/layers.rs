//! Which layers are shown, in what order, and where they are scrolled to.
//!
//! Layers are numbered as in the SDK: the text plane, four pages, two BG planes. Sets of them are
//! bit masks.

use super::{bg, mode, pages, palettes};
use crate::global::Global;
use crate::system;
use x4k_sdk::registers::{crtc, sprite, video};

pub(crate) const TEXT: u8 = 0;
pub(crate) const FIRST_PAGE: u8 = 1;
pub(crate) const FIRST_PLANE: u8 = 5;
const COUNT: u8 = 7;
const PLANES: u8 = 0b11 << FIRST_PLANE;

static USED: Global<u8> = Global::new(0);
static HIDDEN: Global<u8> = Global::new(0);
/// The layers with a position in `NEXT`, and those with one in `SHOWN`.
static MOVED: Global<u8> = Global::new(0);
static SCROLLED: Global<u8> = Global::new(0);
/// X in the upper word and Y in the lower, as the registers are paired.
static NEXT: Global<[u32; 8]> = Global::new([0; 8]);
static SHOWN: Global<[u32; 8]> = Global::new([0; 8]);

fn bit(layer: u8) -> u8 {
    1 << (layer & 7)
}

pub(super) fn is_used(layer: u8) -> bool {
    USED.get() & bit(layer) != 0
}

/// Switches a layer on, unless the game has hidden it.
pub(crate) fn begin_using(layer: u8) {
    if !is_used(layer) {
        USED.set(USED.get() | bit(layer));
        apply();
    }
}

/// Gives the planes' memory back to patterns, and scrolls everything home.
pub(super) fn reset() {
    USED.set(USED.get() & !PLANES);
    HIDDEN.set(0);
    MOVED.set(0);
    SCROLLED.set(0);
    bg::forget_maps();
    for layer in 0..COUNT {
        write_scroll(layer, 0);
    }
    apply();
}

pub(super) fn apply() {
    const TEXT_ON: u16 = 1 << 5;
    const SPRITES_ON: u16 = 1 << 6;
    const DISPLAY_ON: u16 = 1 << 9;
    const BG0_ON_MAP_1: u16 = 0b011;
    const BG1_ON_MAP_0: u16 = 0b001 << 3;

    let shown = (USED.get() | bit(TEXT)) & !HIDDEN.get();
    let when_shown = |layer: u8, bits: u16| if shown & bit(layer) != 0 { bits } else { 0 };
    let mut enable = video::ENABLE.read() & 0xFF00 | when_shown(TEXT, TEXT_ON);
    for page in 0..4 {
        enable |= when_shown(FIRST_PAGE + page, pages::enable_bits(page));
    }
    let mut control = 0;
    if mode::has_sprites() {
        enable |= SPRITES_ON;
        control = DISPLAY_ON
            | when_shown(FIRST_PLANE, BG0_ON_MAP_1)
            | when_shown(FIRST_PLANE + 1, BG1_ON_MAP_0);
    }
    video::ENABLE.write(enable);
    sprite::BG_CONTROL.write(control);
}

pub fn set_order(order: u8) {
    const PAGES_IN_ORDER: u16 = 0xE4;

    system::start();
    video::PRIORITY.write((order as u16) << 8 | PAGES_IN_ORDER);
}

pub fn set_backdrop(colour: u16) {
    palettes::set_colour(palettes::PAGES, 0, colour);
    begin_using(FIRST_PAGE);
}

pub fn set_visible(layer: u8, visible: bool) {
    system::start();
    let others = HIDDEN.get() & !bit(layer);
    HIDDEN.set(if visible { others } else { others | bit(layer) });
    apply();
}

fn pair(x: i16, y: i16) -> u32 {
    (x as u16 as u32) << 16 | y as u16 as u32
}

pub fn scroll(layer: u8, x: i16, y: i16) {
    NEXT.put(layer as usize & 7, pair(x, y));
    MOVED.set(MOVED.get() | bit(layer));
}

pub fn scroll_now(layer: u8, x: i16, y: i16) {
    write_scroll(layer, pair(x, y));
}

/// Makes the finished frame's positions the ones that are shown.
pub(crate) fn commit_scrolling() {
    let moved = MOVED.replace(0);
    if moved != 0 {
        SCROLLED.set(SCROLLED.get() | moved);
        SHOWN.set(NEXT.get());
    }
}

/// Writes the positions in every vertical blank, since a raster handler may have changed them.
pub(crate) fn restore_scrolling() {
    let (mut remaining, mut layer) = (SCROLLED.get(), 0);
    while remaining != 0 {
        if remaining & 1 != 0 {
            write_scroll(layer, SHOWN.at(layer as usize & 7));
        }
        remaining >>= 1;
        layer += 1;
    }
}

fn write_scroll(layer: u8, position: u32) {
    let crtc_pairs = crtc::SCROLL.as_ptr() as *mut u32;
    // SAFETY: each branch stays within its chip's pairs of scroll registers.
    unsafe {
        if layer >= FIRST_PLANE {
            let plane = (layer - FIRST_PLANE) as usize & 1;
            let pairs = sprite::BG_SCROLL.as_ptr() as *mut u32;
            pairs.add(plane).write_volatile(position);
        } else if layer == TEXT {
            crtc_pairs.write_volatile(position);
        } else {
            let (mut nibbles, mut pair) = (pages::nibbles(layer - FIRST_PAGE), crtc_pairs);
            while nibbles != 0 {
                pair = pair.add(1);
                if nibbles & 1 != 0 {
                    pair.write_volatile(position);
                }
                nibbles >>= 1;
            }
        }
    }
}
