//! Sheets whose frames are padded to whole patterns, or streamed: copied in as they are shown.
//!
//! A streamed sheet has a window of pattern RAM, divided into slots of one frame each.

use super::patterns::{self, PatternSet};
use super::sprites::{CENTRED, FLIP_X, FLIP_Y};
use crate::global::Global;
use x4k_sdk::formats::sheet::{HIGH_FRAME, MARK, STREAMED};
use x4k_sdk::status;

/// What a streamed sprite says of its sheet and frame, in place of its size and pattern.
const STREAMED_FIELDS: u32 = (STREAMED as u32) << 16 | 0x0F0F_00FF | HIGH_FRAME as u32;
const MOST_STREAMS: usize = 16;

/// The header of a `PatternSet`, as such a sheet fills it in.
#[repr(C)]
struct Sheet {
    first_cell: u16,
    cell_count: u16,
    _cells_and_blocks: [u16; 3],
    /// Of a frame, without its padding.
    width: u8,
    height: u8,
    mark: u16,
    /// 0 if it is loaded whole.
    slots: u16,
}

/// The streamed sheets that were loaded last, the latest first.
static STREAMS: Global<[Option<&Sheet>; MOST_STREAMS]> = Global::new([None; MOST_STREAMS]);
/// For a frame's first pattern: its padding on the right times 16, plus that below.
static PADDINGS: Global<[u8; 256]> = Global::new([0; 256]);
/// For each slot, from its sheet's first pattern on: its frame, and when that was last queued.
static HELD: Global<[u16; 256]> = Global::new([0; 256]);
static QUEUED_AT: Global<[u8; 256]> = Global::new([0; 256]);

/// Prepares for a set's sprites. Returns how many cells to load: a window starts with the first
/// frames.
pub(super) fn open(set: &PatternSet) -> u16 {
    // SAFETY: the headers have the same size, and a set is a constant.
    let sheet: &'static Sheet = unsafe { &*(set as *const PatternSet as *const Sheet) };
    if sheet.mark != MARK {
        return sheet.cell_count;
    }
    let is_streamed = sheet.slots != 0;
    let patterns = match is_streamed {
        true => sheet.slots * sheet.across() * sheet.down(),
        false => sheet.cell_count,
    };
    let padding = sheet.width.wrapping_neg() << 4 | sheet.height.wrapping_neg() & 15;
    for index in 0..patterns {
        let pattern = (sheet.first_cell + index) as u8 as usize;
        PADDINGS.put(pattern, padding);
        HELD.put(pattern, index);
        QUEUED_AT.put(pattern, now().wrapping_sub(2));
    }
    if is_streamed {
        remember(sheet);
    }
    patterns
}

/// Puts a sheet first among the streams, in place of any that had its window.
fn remember(sheet: &'static Sheet) {
    let mut carried = sheet;
    for index in 0..MOST_STREAMS {
        let old = STREAMS.at(index);
        STREAMS.put(index, Some(carried));
        match old {
            Some(old) if old.first_cell != sheet.first_cell => carried = old,
            _ => return,
        }
    }
}

fn stream_at(first_cell: u16) -> Option<&'static Sheet> {
    (0..MOST_STREAMS).find_map(|index| STREAMS.at(index).filter(|it| it.first_cell == first_cell))
}

fn now() -> u8 {
    status::FRAME_COUNT.read() as u8
}

impl Sheet {
    fn across(&self) -> u16 {
        (self.width as u16).div_ceil(16)
    }

    fn down(&self) -> u16 {
        (self.height as u16).div_ceil(16)
    }

    /// The first slot that passes a test. Starting at the frame's own keeps most searches short.
    #[inline(always)]
    fn find_slot(&self, frame: u16, test: impl Fn(usize) -> bool) -> Option<u16> {
        let mut slot = frame % self.slots;
        for _ in 0..self.slots {
            if test((self.first_cell + slot) as u8 as usize) {
                return Some(slot);
            }
            slot = if slot + 1 == self.slots { 0 } else { slot + 1 };
        }
        None
    }

    /// Returns the frame's first pattern, loading it if need be. It spares the slots that are on
    /// the screen now if it can, and those of the frame being built always.
    fn fetch(&self, frame: u16) -> Option<u16> {
        let count = self.across() * self.down();
        let held = self.find_slot(frame, |index| HELD.at(index) == frame);
        let idle_for = |frames: u8| {
            self.find_slot(frame, |index| {
                now().wrapping_sub(QUEUED_AT.at(index)) >= frames
            })
        };
        let slot = held.or_else(|| idle_for(2)).or_else(|| idle_for(1))?;
        let (index, pattern) = (
            (self.first_cell + slot) as u8,
            self.first_cell + slot * count,
        );
        if held.is_none() {
            if frame as u32 * count as u32 >= self.cell_count as u32 {
                return None;
            }
            // SAFETY: as in `open`.
            let set = unsafe { &*(self as *const Self as *const PatternSet) };
            patterns::load_some_patterns(set, frame * count, count as u8, pattern as u8);
            HELD.put(index as usize, frame);
        }
        QUEUED_AT.put(index as usize, now());
        Some(pattern)
    }
}

/// The ordinary sprite that shows a streamed one, unless that is far off the screen or cannot be
/// loaded.
#[inline(never)]
pub(super) fn resolve(x: i16, y: i16, sprite: u32) -> Option<u32> {
    let shape = (sprite >> 16) as u16;
    let sheet = stream_at(shape >> 4 & 0xF0 | shape & 15)?;
    let is_near =
        |at: i16, size: u8, screen: i16| at > -(size as i16) && at - (size as i16) < screen;
    if !is_near(x, sheet.width, status::SCREEN_WIDTH.read())
        || !is_near(y, sheet.height, status::SCREEN_HEIGHT.read())
    {
        return None;
    }
    let pattern = sheet.fetch((sprite as u16 & HIGH_FRAME) >> 4 | sprite as u8 as u16)?;
    let size = (sheet.down() - 1) << 8 | (sheet.across() - 1);
    Some(sprite & !STREAMED_FIELDS | (size as u32) << 16 | pattern as u32)
}

/// Moves a sprite so that its frame lands where it would with no padding.
#[inline(always)]
pub(super) fn discount_padding(x: i16, y: i16, sprite: u32) -> (i16, i16) {
    let padding = PADDINGS.at(sprite as u8 as usize);
    let moved = |at: i16, padding: u8, flip: u16| {
        let centring = if sprite & CENTRED == 0 {
            0
        } else {
            padding.div_ceil(2)
        };
        let leading = if sprite as u16 & flip == 0 {
            0
        } else {
            padding
        };
        at.wrapping_add(centring as i16)
            .wrapping_sub(leading as i16)
    };
    (
        moved(x, padding >> 4, FLIP_X),
        moved(y, padding & 15, FLIP_Y),
    )
}
