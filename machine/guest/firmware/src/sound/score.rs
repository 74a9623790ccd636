//! Reading the note data that `x4k_sdk::sound::format` describes.

use x4k_sdk::sound::format;

pub type Voice = [u8; format::VOICE_BYTES];

/// A place in a score. Scores are constants made by the MML compiler, which ends every track and
/// keeps every link inside the score; that is what makes reading through one safe.
#[derive(Clone, Copy, PartialEq)]
pub struct Cursor(*const u8);

impl Cursor {
    /// In no score, and never read.
    pub const NOWHERE: Self = Self(core::ptr::null());

    /// # Safety
    /// `score` must be the start of the MML compiler's output, and stay there for ever.
    pub unsafe fn new(score: *const u8) -> Self {
        Self(score)
    }

    pub fn byte(&mut self) -> u8 {
        // SAFETY: see the type.
        let byte = unsafe { *self.0 };
        self.0 = self.0.wrapping_add(1);
        byte
    }

    pub fn signed_byte(&mut self) -> i16 {
        self.byte() as i8 as i16
    }

    pub fn word(&mut self) -> i16 {
        let high = self.byte();
        word(high, self.byte())
    }

    /// Reads a link, and returns where it leads.
    pub fn link(&mut self) -> Self {
        let distance = self.word();
        Self(self.0.wrapping_offset(distance as isize))
    }

    pub fn voice(self) -> &'static Voice {
        // SAFETY: see the type; this is only asked of the link of an `OWN_VOICE` command.
        unsafe { &*(self.0 as *const Voice) }
    }
}

pub fn word(high: u8, low: u8) -> i16 {
    (high as i16) << 8 | low as i16
}

/// The start of a score, which yields its tracks in order.
pub struct Header {
    /// A bit for each track, from A in bit 0.
    pub tracks: u8,
    pub tempo: u8,
    next_track: Cursor,
    links: Cursor,
    tracks_left: u8,
}

impl Header {
    pub fn read(mut score: Cursor) -> Self {
        let tracks = score.byte();
        let tempo = score.byte();
        let mut tracks_left = 0;
        let mut uncounted = tracks;
        while uncounted != 0 {
            uncounted &= uncounted - 1;
            tracks_left += 1;
        }
        Self {
            tracks,
            tempo,
            // The first track needs no link: it follows the links of the others.
            next_track: Cursor(score.0.wrapping_add(2 * (tracks_left as usize - 1))),
            links: score,
            tracks_left,
        }
    }

    pub fn next_track(&mut self) -> Option<Cursor> {
        if self.tracks_left == 0 {
            return None;
        }
        let track = self.next_track;
        self.tracks_left -= 1;
        if self.tracks_left != 0 {
            self.next_track = self.links.link();
        }
        Some(track)
    }
}
