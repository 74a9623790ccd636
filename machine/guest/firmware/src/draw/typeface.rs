//! A game's own font.

use super::font::Block;
use super::pen;
use crate::global::Global;
use crate::system;
use x4k_sdk::formats::markup::OWN_FONT;

/// The header of a converted font. Its letters follow in the order of their codes, and then their
/// blocks. The last letter stands for every character that it lacks.
#[repr(C)]
pub struct Typeface {
    pub(super) height: i16,
    letter_count: u16,
}

#[repr(C)]
pub(super) struct Letter {
    code: u16,
    pub width: i16,
    /// The distance in bytes from this entry to its blocks.
    offset: u32,
}

static SELECTED: Global<Option<&Typeface>> = Global::new(None);

pub fn select_font(typeface: &'static Typeface) {
    system::start();
    SELECTED.set(Some(typeface));
    pen::change(|pen| pen.font = OWN_FONT);
}

/// The typeface that a pen's font means, if any. Until one is selected, that is the wide font.
#[inline(always)]
pub(super) fn of(font: u8) -> Option<&'static Typeface> {
    if font == OWN_FONT {
        SELECTED.get()
    } else {
        None
    }
}

impl Typeface {
    #[inline(never)]
    pub(super) fn letter(&self, character: char) -> &Letter {
        let letters = (self as *const Self).wrapping_add(1) as *const Letter;
        // SAFETY: every index below is less than the count.
        let letter = |index: u16| unsafe { &*letters.add(index as usize) };
        let last = self.letter_count - 1;
        let (mut low, mut high) = (0, last);
        while low < high {
            let middle = (low + high) / 2;
            if letter(middle).code < character as u16 {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        letter(if letter(low).code as u32 == character as u32 {
            low
        } else {
            last
        })
    }
}

impl Letter {
    pub fn blocks(&self) -> *const Block {
        (self as *const Self as *const u8).wrapping_add(self.offset as usize) as *const Block
    }
}
