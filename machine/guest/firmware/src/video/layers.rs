//! Which layers are shown, in what order, and where they are scrolled to.
//!
//! Layers are numbered as in the SDK: the text plane, four pages, two BG planes. Sets of them are
//! bit masks.

use super::{bg, mode, pages, palettes};
use crate::global::Global;
use crate::system;
use core::ptr::null_mut;
use x4k_sdk::registers::{crtc, sprite, video};

pub(crate) const TEXT: u8 = 0;
pub(crate) const FIRST_PAGE: u8 = 1;
pub(crate) const FIRST_PLANE: u8 = 5;
const COUNT: u8 = 7;
const PLANES: u8 = 0b11 << FIRST_PLANE;
pub(super) const DISPLAY_ON: u16 = 1 << 9;

static USED: Global<u8> = Global::new(0);
static HIDDEN: Global<u8> = Global::new(0);
/// The layers with a position in `NEXT`, and those with one in `SHOWN`.
static MOVED: Global<u8> = Global::new(0);
static SCROLLED: Global<u8> = Global::new(0);
/// X in the upper word and Y in the lower, as the registers are paired.
static NEXT: Global<[u32; 8]> = Global::new([0; 8]);
static SHOWN: Global<[u32; 8]> = Global::new([0; 8]);
/// Each layer's scroll registers, if it has just one pair.
static ONLY_PAIRS: Global<[*mut i16; 8]> = Global::new([null_mut(); 8]);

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
    NEXT.set([0; 8]);
    bg::forget_maps();
    for layer in 0..COUNT {
        scroll_now(layer, 0, 0);
    }
    apply();
}

pub(super) fn apply() {
    const TEXT_ON: u16 = 1 << 5;
    const SPRITES_ON: u16 = 1 << 6;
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

/// Notes which registers scroll each layer, which depends on the depth.
pub(super) fn find_scroll_registers() {
    for layer in 0..COUNT {
        let (mut last, mut count) = (null_mut(), 0);
        for_each_scroll_pair(layer, |pair| (last, count) = (pair.cast(), count + 1));
        ONLY_PAIRS.put(layer as usize, if count == 1 { last } else { null_mut() });
    }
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

/// A raster handler may call this on every row, so it is kept to a few instructions.
#[inline(never)]
pub fn scroll_now(layer: u8, x: i16, y: i16) {
    let registers = ONLY_PAIRS.at(layer as usize & 7);
    if registers.is_null() {
        return system::out_of_the_way(&(scroll_each_pair as fn(_, _, _)))(layer, x, y);
    }
    // SAFETY: it is a pair of registers.
    unsafe {
        registers.write_volatile(x);
        registers.add(1).write_volatile(y);
    }
}

/// The position that a layer will have in the next frame: X, then Y.
pub(crate) fn next_position(layer: u8) -> u32 {
    NEXT.at(layer as usize & 7)
}

/// Makes the finished frame's positions the ones that are shown.
pub(crate) fn commit_scrolling() {
    let moved = MOVED.replace(0);
    if moved != 0 {
        SCROLLED.set(SCROLLED.get() | moved);
        // SAFETY: they are our own variables.
        unsafe { SHOWN.as_ptr().copy_from_nonoverlapping(NEXT.as_ptr(), 1) };
    }
}

/// Writes the positions in every vertical blank, since a raster handler may have changed them.
pub(crate) fn restore_scrolling() {
    let (mut remaining, mut layer) = (SCROLLED.get(), 0);
    while remaining != 0 {
        if remaining & 1 != 0 {
            let position = SHOWN.at(layer as usize & 7);
            scroll_now(layer, (position >> 16) as i16, position as i16);
        }
        remaining >>= 1;
        layer += 1;
    }
}

fn scroll_each_pair(layer: u8, x: i16, y: i16) {
    let position = pair(x, y);
    // SAFETY: it is a pair of registers.
    for_each_scroll_pair(layer, |pair| unsafe { pair.write_volatile(position) });
}

/// Visits the X and Y registers of a layer. A page of more than 16 colours has several pairs.
#[inline(always)]
pub(crate) fn for_each_scroll_pair(layer: u8, mut visit: impl FnMut(*mut u32)) {
    let (mut pair, mut wanted) = scroll_pairs(layer);
    while wanted != 0 {
        if wanted & 1 != 0 {
            visit(pair);
        }
        (pair, wanted) = (pair.wrapping_add(1), wanted >> 1);
    }
}

/// The first pair of scroll registers in a layer's chip, and a bit for each that is the layer's.
fn scroll_pairs(layer: u8) -> (*mut u32, u8) {
    match layer {
        TEXT => (crtc::SCROLL.as_ptr().cast(), 1),
        FIRST_PAGE..FIRST_PLANE => (
            crtc::SCROLL.as_ptr().cast(),
            pages::nibbles(layer - FIRST_PAGE) << 1,
        ),
        _ => (
            sprite::BG_SCROLL.as_ptr().cast(),
            1 << ((layer - FIRST_PLANE) & 1),
        ),
    }
}
