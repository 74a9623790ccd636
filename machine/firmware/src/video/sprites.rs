//! The sprite queue, and its flush in the vertical blank.
//!
//! One buffer is enough: the game sleeps from the moment that the queue is finished until the
//! interrupt has copied it, and the interrupt leaves an unfinished queue alone.

use super::mode;
use super::patterns::{PALETTE_FIELD, pattern_block};
use crate::global::Global;
use crate::memory;
use x4k_sdk::registers::sprite::TABLE;
use x4k_sdk::status;

const HARDWARE_SPRITES: u8 = 128;
const SPRITES_PER_LINE: u8 = 32;
const CAPACITY: u8 = 255;
/// The hardware's coordinates of the screen's corner, and the size of a pattern.
const SIZE: i16 = 16;
const TALLEST_SCREEN: i16 = 512;
/// A band is 16 lines. One more holds the sprites that start above the screen.
const BANDS: usize = TALLEST_SCREEN as usize / 16 + 1;

const FLIP_X: u16 = 0x4000;
const FLIP_Y: u16 = 0x8000;
/// How many steps behind the front the sprite is.
const DEPTH_FIELD: u16 = 0x3000;
const IN_FRONT: u16 = 3;

/// Entries in the hardware's own form: X, Y, tile and priority.
static QUEUE: Global<[[u16; 4]; 256]> = Global::new([[0; 4]; 256]);
static QUEUED: Global<u8> = Global::new(0);
/// How many queued sprites start on each line, a byte each.
static TOPS: Global<[[u32; 4]; BANDS]> = Global::new([[0; 4]; BANDS]);
/// The entry that gets the hardware's first, most favoured, sprite.
static FAVOURED: Global<u8> = Global::new(0);
static TURN: Global<u16> = Global::new(0);
static SHOWN: Global<u8> = Global::new(0);
/// How many positions leave part of a pattern on the screen.
static VISIBLE_XS: Global<u16> = Global::new(0);
static VISIBLE_YS: Global<u16> = Global::new(0);

pub(super) fn fit_to_screen() {
    let positions = |dots: i16| match mode::has_sprites() {
        true => (dots.max(0) + SIZE - 1) as u16,
        false => 0,
    };
    VISIBLE_XS.set(positions(status::SCREEN_WIDTH.read().min(1008)));
    VISIBLE_YS.set(positions(status::SCREEN_HEIGHT.read().min(TALLEST_SCREEN)));
}

#[cfg_attr(target_arch = "m68k", export(17))]
pub fn put_sprite(x: i16, y: i16, sprite: u32) {
    if sprite >> 16 == 0 {
        push(x, y, sprite as u16);
    } else {
        push_block(x, y, sprite);
    }
}

#[cfg_attr(target_arch = "m68k", export(18))]
pub fn put_sprite_centred(x: i16, y: i16, sprite: u32) {
    let (x, y) = (x.wrapping_sub(SIZE / 2), y.wrapping_sub(SIZE / 2));
    if sprite >> 16 == 0 {
        push(x, y, sprite as u16);
    } else {
        let (across, down) = further_patterns(sprite);
        let (left, top) = (across * (SIZE / 2), down * (SIZE / 2));
        push_block(x.wrapping_sub(left), y.wrapping_sub(top), sprite);
    }
}

/// The columns and rows of a sprite, after the first of each.
fn further_patterns(sprite: u32) -> (i16, i16) {
    let size = (sprite >> 16) as i16;
    (size & 15, size >> 8 & 15)
}

#[inline(never)]
fn push_block(x: i16, y: i16, sprite: u32) {
    let mut tile = sprite as u16;
    let (across, down) = further_patterns(sprite);
    let walk = |start: i16, further: i16, flip: u16| match tile & flip {
        0 => (start, SIZE),
        _ => (start.wrapping_add(further * SIZE), -SIZE),
    };
    let (first_x, step_x) = walk(x, across, FLIP_X);
    let (mut y, step_y) = walk(y, down, FLIP_Y);
    for _ in 0..down + 1 {
        let mut x = first_x;
        for _ in 0..across + 1 {
            push(x, y, tile);
            tile = tile.wrapping_add(1);
            x = x.wrapping_add(step_x);
        }
        y = y.wrapping_add(step_y);
    }
}

#[inline(always)]
fn push(x: i16, y: i16, mut tile: u16) {
    let x = x.wrapping_add(SIZE - 1) as u16;
    let y = y.wrapping_add(SIZE - 1) as u16;
    let count = QUEUED.get();
    if x >= VISIBLE_XS.get() || y >= VISIBLE_YS.get() || count == CAPACITY {
        return;
    }
    QUEUED.set(count + 1);
    if tile & PALETTE_FIELD == 0 {
        tile |= pattern_block(tile as u8);
    }
    let mut priority = IN_FRONT;
    if tile & DEPTH_FIELD != 0 {
        priority ^= tile >> 12 & 3;
        tile &= !DEPTH_FIELD;
    }
    QUEUE.put(count as usize, [x + 1, y + 1, tile, priority]);
    // SAFETY: `VISIBLE_YS` is less than the number of lines in the bands.
    unsafe { *tops().offset(y as i16 as isize) += 1 };
}

fn tops() -> *mut u8 {
    TOPS.as_ptr() as *mut u8
}

/// Past a limit of the hardware, moves the head of the queue so that every sprite has its turn.
pub(crate) fn finish_queue() {
    let count = QUEUED.get();
    let mut favoured = 0;
    if count > HARDWARE_SPRITES || count > SPRITES_PER_LINE && a_line_overflows() {
        // Steps of the golden ratio spread the turns evenly, however long the queue is.
        TURN.set(TURN.get().wrapping_add(40_503));
        favoured = ((TURN.get() as u32 * count as u32) >> 16) as u8;
    }
    FAVOURED.set(favoured);
    if count != 0 {
        clear_tops();
    }
}

fn bands_in_use() -> u16 {
    VISIBLE_YS.get().div_ceil(16)
}

fn clear_tops() {
    // SAFETY: the bands in use are within `TOPS`.
    unsafe { memory::fill_words(TOPS.as_ptr() as *mut u16, bands_in_use() * 8, 0) };
}

fn a_line_overflows() -> bool {
    let mut band = TOPS.as_ptr() as *const u32;
    let mut above = 0;
    for _ in 0..bands_in_use() {
        // SAFETY: the bands in use are within `TOPS`. The first has none above, so it is only
        // slid into when it overflows by itself, which is answered without looking further.
        unsafe {
            // No sum of bytes carries: the queue holds no more than 255 sprites.
            let lanes = *band + *band.add(1) + *band.add(2) + *band.add(3);
            let [high, low] = (((lanes >> 16) + lanes) as u16).to_be_bytes();
            let here = high + low;
            if here + above > SPRITES_PER_LINE
                && (here > SPRITES_PER_LINE || overflows_within(band as *const u8, above))
            {
                return true;
            }
            above = here;
            band = band.add(4);
        }
    }
    false
}

/// Slides a window of 16 lines from the band above, which holds `crossing` sprites, into `band`.
unsafe fn overflows_within(band: *const u8, mut crossing: u8) -> bool {
    // SAFETY: the caller's band has one above it.
    unsafe {
        let (mut entering, mut leaving) = (band, band.sub(16));
        for _ in 0..16u16 {
            crossing = crossing - *leaving + *entering;
            if crossing > SPRITES_PER_LINE {
                return true;
            }
            (entering, leaving) = (entering.add(1), leaving.add(1));
        }
    }
    false
}

/// Copies the finished queue to the hardware, and empties it.
pub(crate) fn flush() {
    let (count, favoured) = (QUEUED.replace(0), FAVOURED.get());
    let shown = count.min(HARDWARE_SPRITES);
    let before_wrap = (count - favoured).min(shown);
    let queue = QUEUE.as_ptr() as *const u16;
    // SAFETY: the two runs are within the queue, and together within the table.
    unsafe {
        let head = queue.add(favoured as usize * 4);
        memory::copy_quads(head, TABLE.as_ptr(), before_wrap as u16);
        let rest = TABLE.as_ptr().add(before_wrap as usize * 4);
        memory::copy_quads(queue, rest, (shown - before_wrap) as u16);
    }
    hide_from(shown);
}

fn hide_from(first: u8) {
    for sprite in first..SHOWN.replace(first) {
        TABLE.at(sprite as usize * 4 + 3).write(0);
    }
}

pub(super) fn hide_all() {
    QUEUED.set(0);
    clear_tops();
    hide_from(0);
}
