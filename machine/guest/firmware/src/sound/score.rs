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

    pub fn plus(self, bytes: isize) -> Self {
        Self(self.0.wrapping_offset(bytes))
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

    #[inline(never)]
    pub fn long(&mut self) -> i32 {
        let high = self.word();
        (high as i32) << 16 | self.word() as u16 as i32
    }

    /// Reads a link, and returns where it leads.
    pub fn link(&mut self) -> Self {
        let distance = self.word();
        self.plus(distance as isize)
    }

    pub fn voice(self) -> &'static Voice {
        // SAFETY: see the type; this is only asked of the link of an `OWN_VOICE` command.
        unsafe { &*(self.0 as *const Voice) }
    }

    pub fn sample(mut self) -> Sample {
        let bytes = self.long() as u32;
        Sample {
            start: self.0,
            bytes,
        }
    }

    /// The sample that the kit here has for a key.
    pub fn drum(self, key: i16) -> Sample {
        let distance = self.plus(4 * key as isize).long();
        self.plus(distance as isize).sample()
    }

    /// Reads the bytes that start an extended score, if this is one, and returns its kind.
    pub fn extension(&mut self) -> Option<u8> {
        let mut rest = *self;
        if rest.byte() != format::EXTENDED {
            return None;
        }
        let kind = rest.byte();
        *self = rest;
        Some(kind)
    }
}

/// Bytes for the MSM6258.
#[derive(Clone, Copy)]
pub struct Sample {
    pub start: *const u8,
    pub bytes: u32,
}

pub fn word(high: u8, low: u8) -> i16 {
    (high as i16) << 8 | low as i16
}

/// The start of a plain score, which yields its tracks in order.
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
        let mut tracks_left = 0u8;
        let mut uncounted = tracks;
        while uncounted != 0 {
            uncounted &= uncounted - 1;
            tracks_left += 1;
        }
        Self {
            tracks,
            tempo,
            // The first track needs no link: it follows the links of the others.
            next_track: score.plus(2 * (tracks_left as isize - 1)),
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
