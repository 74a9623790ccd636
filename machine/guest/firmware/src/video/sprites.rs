//! The sprite queue, and its flush in the vertical blank.
//!
//! One buffer is enough: the game sleeps from the moment that the queue is finished until the
//! interrupt has copied it, and the interrupt leaves an unfinished queue alone.

use super::patterns::{PALETTE_FIELD, pattern_block, pattern_block_unchecked};
use super::{layers, mode, sheets};
use crate::global::Global;
use crate::memory;
use core::hint::black_box;
use x4k_sdk::formats::sheet::{PADDED, STREAMED};
use x4k_sdk::registers::sprite::{BG_CONTROL, TABLE};
use x4k_sdk::sprites::Placed;
use x4k_sdk::status;

const HARDWARE_SPRITES: u8 = 128;
const SPRITES_PER_LINE: u8 = 32;
const ENTRY_BYTES: i16 = 8;
/// No more than 255 entries, so that counts fit in bytes.
const QUEUE_ENTRIES: i16 = 255;
/// The hardware's coordinates of the screen's corner, and the size of a pattern.
const SIZE: i16 = 16;
const TALLEST_SCREEN: i16 = 512;
/// A band is 16 lines. One more holds the sprites that start above the screen.
const BANDS: usize = TALLEST_SCREEN as usize / 16 + 1;

pub(super) const FLIP_X: u16 = 0x4000;
pub(super) const FLIP_Y: u16 = 0x8000;
const IN_FRONT: u16 = 3;
/// One pattern, unflipped and in its own palette.
const LAST_PLAIN: u32 = 0xFF;
/// A sprite's upper word is 0 if it is one pattern, in front: the common case.
const LAST_SIMPLE: u32 = 0xFFFF;
pub(super) const CENTRED: u32 = 1 << 31;
const TWO_BY_TWO: u16 = 0x0101;

/// The addresses of the console's work area fit a word, which is quicker.
#[cfg(not(feature = "x68000"))]
type Address = i16;
#[cfg(feature = "x68000")]
type Address = i32;

/// Entries in the hardware's own form: X, Y, tile and priority.
static QUEUE: Global<[[u16; 4]; 256]> = Global::new([[0; 4]; 256]);
/// The address of its first free entry.
static FREE: Global<Address> = Global::new(0);
/// The address of the entry that is one too many.
static FULL: Global<Address> = Global::new(0);
/// How many queued sprites start on each line, a byte each.
static TOPS: Global<[[u32; 4]; BANDS]> = Global::new([[0; 4]; BANDS]);
/// The entry that gets the hardware's first, most favoured, sprite.
static FAVOURED: Global<u8> = Global::new(0);
static TURN: Global<u16> = Global::new(0);
static SHOWN: Global<u8> = Global::new(0);
/// The hardware's coordinates from 1 to these leave part of a pattern on the screen.
static LAST_X: Global<i16> = Global::new(0);
static LAST_Y: Global<i16> = Global::new(0);

pub(super) fn fit_to_screen() {
    FREE.set(address_of_entry(0));
    FULL.set(address_of_entry(QUEUE_ENTRIES));
    let last = |dots: i16| match mode::has_sprites() {
        true => dots.max(0) + SIZE - 1,
        false => 0,
    };
    LAST_X.set(last(status::SCREEN_WIDTH.read().min(1008)));
    LAST_Y.set(last(status::SCREEN_HEIGHT.read().min(TALLEST_SCREEN)));
}

pub fn put_sprite(x: i16, y: i16, sprite: u32) {
    if sprite <= LAST_PLAIN {
        push(x, y, SIZE, || plain_tile(sprite));
    } else if sprite <= LAST_SIMPLE {
        push(x, y, SIZE, || with_own_block(sprite as u16));
    } else {
        put_any_sprite(x, y, sprite);
    }
}

pub fn put_sprite_centred(x: i16, y: i16, sprite: u32) {
    if sprite <= LAST_PLAIN {
        push(x, y, SIZE / 2, || plain_tile(sprite));
    } else if sprite <= LAST_SIMPLE {
        push(x, y, SIZE / 2, || with_own_block(sprite as u16));
    } else {
        put_any_sprite(x, y, sprite | CENTRED);
    }
}

pub fn put_sprites(sprites: &[Placed]) {
    // X above Y, so that one instruction moves or adds both.
    const CORNER: u32 = (SIZE as u32) << 16 | SIZE as u32;

    let size = |last: &Global<i16>| (last.get() as u16).saturating_sub(SIZE as u16 - 1);
    let (width, height) = ((size(&LAST_X) as u32) << 16, size(&LAST_Y));
    // Constants are quicker from registers than from the instructions.
    let (corner, last_plain, in_front) = black_box((CORNER, LAST_PLAIN, IN_FRONT));
    let (mut from, end) = (
        sprites.as_ptr().cast::<u32>(),
        sprites.as_ptr_range().end.cast(),
    );
    while from != end && has_room_for(1) {
        // A sprite and an entry have the same size.
        let bytes = (end as usize - from as usize).min((FULL.get() - FREE.get()) as usize);
        let mut entry = next_entry();
        // SAFETY: there are that many sprites and entries, and each Y is within the bands.
        unsafe {
            let hard = 'easy: {
                for _ in 0..bytes as u16 / ENTRY_BYTES as u16 {
                    let (place, sprite) = (take(&mut from), take(&mut from));
                    if place >= width || place as u16 >= height {
                        break 'easy Some((place, sprite));
                    }
                    let tile = if sprite <= last_plain {
                        plain_tile(sprite)
                    } else if sprite <= LAST_SIMPLE {
                        with_own_block(sprite as u16)
                    } else {
                        break 'easy Some((place, sprite));
                    };
                    let place = place + corner;
                    *tops().offset(place as i16 as isize) += 1;
                    entry.cast::<u32>().write_volatile(place);
                    entry = entry.add(2);
                    append(&mut entry, tile);
                    append(&mut entry, in_front);
                }
                None
            };
            FREE.set(entry as Address);
            if let Some((place, sprite)) = hard {
                put_sprite((place >> 16) as i16, place as i16, sprite);
            }
        }
    }
}

#[inline(always)]
unsafe fn take(from: &mut *const u32) -> u32 {
    // SAFETY: the caller has more to read.
    unsafe {
        let value = from.read_volatile();
        *from = from.add(1);
        value
    }
}

#[inline(always)]
unsafe fn append(entry: &mut *mut u16, word: u16) {
    // SAFETY: the caller has found room for the entry.
    unsafe {
        entry.write_volatile(word);
        *entry = entry.add(1);
    }
}

#[inline(always)]
fn is_within(coordinate: i16, last: &Global<i16>) -> bool {
    (coordinate.wrapping_sub(1) as u16) < last.get() as u16
}

#[inline(always)]
fn address_of_entry(index: i16) -> Address {
    (QUEUE.as_ptr() as *mut [u16; 4]).wrapping_offset(index as isize) as Address
}

#[inline(always)]
fn queued() -> u8 {
    // Before the firmware has started, the address is 0.
    ((FREE.get() - address_of_entry(0)).max(0) as u16 / ENTRY_BYTES as u16) as u8
}

#[inline(always)]
fn has_room_for(entries: i16) -> bool {
    FREE.get() + (entries * ENTRY_BYTES) as Address <= FULL.get()
}

#[inline(always)]
fn next_entry() -> *mut u16 {
    FREE.get() as isize as *mut u16
}

#[inline(always)]
fn plain_tile(sprite: u32) -> u16 {
    // SAFETY: the caller has compared it with `LAST_PLAIN`.
    sprite as u16 | unsafe { pattern_block_unchecked(sprite as i16) }
}

#[inline(always)]
fn with_own_block(tile: u16) -> u16 {
    match tile & PALETTE_FIELD {
        0 => tile | pattern_block(tile as u8),
        _ => tile,
    }
}

/// Writes an entry a word at a time, which needs few registers, and returns the next.
#[inline(always)]
unsafe fn write_entry(mut entry: *mut u16, x: i16, y: i16, tile: u16, priority: u16) -> *mut u16 {
    // SAFETY: the caller has found room for the entry.
    unsafe {
        append(&mut entry, x as u16);
        append(&mut entry, y as u16);
        append(&mut entry, with_own_block(tile));
        append(&mut entry, priority);
    }
    entry
}

/// Counts sprites whose `y` is within `LAST_Y`, which the bands cover.
#[inline(always)]
unsafe fn note_added(y: i16, count: u8) {
    // SAFETY: as the caller promises.
    unsafe { *tops().offset(y as isize) += count };
    FREE.set(FREE.get() + (count as i16 * ENTRY_BYTES) as Address);
}

/// The hot path. Adding `corner` gives the hardware's coordinates.
#[inline(always)]
fn push(x: i16, y: i16, corner: i16, tile: impl FnOnce() -> u16) {
    let (x, y) = (x.wrapping_add(corner), y.wrapping_add(corner));
    if !is_within(x, &LAST_X) || !is_within(y, &LAST_Y) || FREE.get() == FULL.get() {
        return;
    }
    let mut entry = next_entry();
    // SAFETY: there is room, and `y` is within the bands.
    unsafe {
        append(&mut entry, x as u16);
        append(&mut entry, y as u16);
        append(&mut entry, tile());
        append(&mut entry, IN_FRONT);
        *tops().offset(y as isize) += 1;
    }
    FREE.set(entry as Address);
}

/// Being an export, it saves the registers that it uses, so the hot path need not.
#[inline(never)]
pub fn put_any_sprite(mut x: i16, mut y: i16, mut sprite: u32) {
    let manner = (sprite >> 16) as u16 & (PADDED | STREAMED);
    if manner != 0 {
        if manner != PADDED {
            let Some(loaded) = sheets::resolve(x, y, sprite) else {
                return;
            };
            sprite = loaded;
        }
        (x, y) = sheets::discount_padding(x, y, sprite);
        sprite &= !((PADDED as u32) << 16);
    }
    let (shape, tile) = ((sprite >> 16) as u16, sprite as u16);
    let centred = sprite & CENTRED != 0;
    if shape & 0x7FFF == TWO_BY_TWO {
        let corner = if centred { 0 } else { SIZE };
        if push_whole_square(x.wrapping_add(corner), y.wrapping_add(corner), tile) {
            return;
        }
    }
    push_block(x, y, shape, tile, centred);
}

/// The quick way for the commonest large sprite. Returns false if it would need clipping.
#[inline(always)]
fn push_whole_square(left: i16, top: i16, tile: u16) -> bool {
    let fits = |start: i16, last: &Global<i16>| start > 0 && start <= last.get() - SIZE;
    if !fits(left, &LAST_X) || !fits(top, &LAST_Y) || !has_room_for(4) {
        return false;
    }
    let in_order = |start: i16, flip: u16| match tile & flip {
        0 => (start, start + SIZE),
        _ => (start + SIZE, start),
    };
    let ((x0, x1), (y0, y1)) = (in_order(left, FLIP_X), in_order(top, FLIP_Y));
    // SAFETY: there is room for four, and both rows are within the bands.
    unsafe {
        let entry = write_entry(next_entry(), x0, y0, tile, IN_FRONT);
        let entry = write_entry(entry, x1, y0, tile.wrapping_add(1), IN_FRONT);
        let entry = write_entry(entry, x0, y1, tile.wrapping_add(2), IN_FRONT);
        write_entry(entry, x1, y1, tile.wrapping_add(3), IN_FRONT);
        note_added(y0, 2);
        note_added(y1, 2);
    }
    true
}

#[inline(never)]
fn push_block(x: i16, y: i16, shape: u16, mut tile: u16, centred: bool) {
    let (across, down) = ((shape & 15) as i16 + 1, (shape >> 8 & 15) as i16 + 1);
    // The first pattern's coordinate, and the step to the next.
    let walk = |place: i16, patterns: i16, flip: u16| {
        let length = patterns * SIZE;
        let start = place.wrapping_add(if centred { SIZE - (length >> 1) } else { SIZE });
        match tile & flip {
            0 => (start, SIZE),
            _ => (start.wrapping_add(length - SIZE), -SIZE),
        }
    };
    let (first_x, step_x) = walk(x, across, FLIP_X);
    let (mut y, step_y) = walk(y, down, FLIP_Y);
    let priority = IN_FRONT ^ shape >> 4 & 3;
    for _ in 0..down {
        if is_within(y, &LAST_Y) && has_room_for(across) {
            let (mut entry, mut x, mut tile, mut added) = (next_entry(), first_x, tile, 0);
            for _ in 0..across {
                if is_within(x, &LAST_X) {
                    // SAFETY: there is room for the whole row.
                    entry = unsafe { write_entry(entry, x, y, tile, priority) };
                    added += 1;
                }
                (x, tile) = (x.wrapping_add(step_x), tile.wrapping_add(1));
            }
            // SAFETY: `y` is within the bands.
            unsafe { note_added(y, added) };
        }
        (y, tile) = (y.wrapping_add(step_y), tile.wrapping_add(across as u16));
    }
}

#[inline(always)]
fn tops() -> *mut u8 {
    TOPS.as_ptr() as *mut u8
}

/// Past a limit of the hardware, moves the head of the queue so that every sprite has its turn.
pub(crate) fn finish_queue() {
    let count = queued();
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
    LAST_Y.get() as u16 / 16 + 1
}

fn clear_tops() {
    // SAFETY: the bands in use are within `TOPS`.
    unsafe { memory::fill_words(TOPS.as_ptr() as *mut u16, bands_in_use() * 8, 0) };
}

/// There must be no more sprites than the hardware has, so that no sum of bytes carries.
fn a_line_overflows() -> bool {
    let mut band = TOPS.as_ptr() as *const u32;
    // The sprites that start on the even lines of the band above, and on its odd ones.
    let mut above = 0u16;
    for _ in 0..bands_in_use() {
        // SAFETY: the bands in use are within `TOPS`. The first has none above, so it is only
        // slid into when it overflows by itself, which is answered without looking further.
        unsafe {
            let lanes = *band + *band.add(1) + *band.add(2) + *band.add(3);
            let here = (lanes >> 16) as u16 + lanes as u16;
            // Usually both bytes are within half of the limit, and then no line is over it.
            if (here + above + 0x6F6F) & 0x8080 != 0 {
                let sum = |pair: u16| (pair >> 8) as u8 + pair as u8;
                let (here, above) = (sum(here), sum(above));
                if here + above > SPRITES_PER_LINE
                    && (here > SPRITES_PER_LINE || overflows_within(band as *const u8, above))
                {
                    return true;
                }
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
    let (count, favoured) = (queued(), FAVOURED.get());
    FREE.set(address_of_entry(0));
    if count == 0 {
        return hide_from(0);
    }
    let shown = count.min(HARDWARE_SPRITES);
    let before_wrap = (count - favoured).min(shown);
    let queue = QUEUE.as_ptr() as *const u16;
    // With its display off the controller answers in half the time.
    let control = BG_CONTROL.read();
    BG_CONTROL.write(control & !layers::DISPLAY_ON);
    // SAFETY: the two runs are within the queue, and together within the table.
    unsafe {
        let head = queue.add(favoured as usize * 4);
        memory::copy_words(head, TABLE.as_ptr(), before_wrap as u16 * 4);
        if favoured != 0 {
            let rest = TABLE.as_ptr().add(before_wrap as usize * 4);
            memory::copy_words(queue, rest, (shown - before_wrap) as u16 * 4);
        }
    }
    hide_from(shown);
    BG_CONTROL.write(control);
}

fn hide_from(first: u8) {
    for sprite in first..SHOWN.replace(first) {
        TABLE.at(sprite as usize * 4 + 3).write(0);
    }
}

pub(super) fn hide_all() {
    FREE.set(address_of_entry(0));
    clear_tops();
    hide_from(0);
}
