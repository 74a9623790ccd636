//! Colour words, the two palettes at `$E82000`, and the contrast that scales the output.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::kernels::ByteSet;
use crate::memory::{Memory, Write};
use crate::timing::CPU_HZ;

/// `GGGGG RRRRR BBBBB I`, where I is a half step shared by the three. `$0000` is see-through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Colour(pub u16);

impl Colour {
    /// From channels of 0-31.
    pub const fn new(red: u16, green: u16, blue: u16) -> Self {
        Self((green & 31) << 11 | (red & 31) << 6 | (blue & 31) << 1)
    }

    /// Red, green and blue, 0-31.
    #[inline(always)]
    pub const fn channels(self) -> [u16; 3] {
        [self.0 >> 6 & 31, self.0 >> 11, self.0 >> 1 & 31]
    }

    /// As `0x00RRGGBB`, at full contrast.
    #[inline(always)]
    pub const fn rgb(self) -> u32 {
        let [red, green, blue] = self.levels();
        pack(red, green, blue)
    }

    /// As `0x00RRGGBB`, at a contrast of 0-15.
    #[inline(always)]
    pub const fn dimmed(self, contrast: u8) -> u32 {
        let [red, green, blue] = self.levels();
        let contrast = contrast as u16 & 15;
        pack(
            red * contrast / 15,
            green * contrast / 15,
            blue * contrast / 15,
        )
    }

    /// Red, green and blue, 0-255.
    #[inline(always)]
    const fn levels(self) -> [u16; 3] {
        const fn level(channel: u16, half_step: u16) -> u16 {
            channel << 3 | half_step << 2 | channel >> 3
        }
        let ([red, green, blue], half_step) = (self.channels(), self.0 & 1);
        [
            level(red, half_step),
            level(green, half_step),
            level(blue, half_step),
        ]
    }

    /// Half of this colour and half of `rear`, whose half step it takes.
    #[inline(always)]
    pub const fn over(self, rear: Self) -> Self {
        /// Every bit but the half step and the lowest of each channel.
        const HALVED: u16 = !Colour::new(1, 1, 1).0 & !1;
        let common = self.0 & rear.0 & !1;
        Self(common.wrapping_add(((self.0 ^ rear.0) & HALVED) >> 1) | rear.0 & 1)
    }
}

#[inline(always)]
const fn pack(red: u16, green: u16, blue: u16) -> u32 {
    (red as u32) << 16 | (green << 8 | blue) as u32
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [red, green, blue] = self.channels();
        let half_step = if self.0 & 1 == 1 { " +I" } else { "" };
        write!(f, "${:04X} (R{red} G{green} B{blue}{half_step})", self.0)
    }
}

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Palette {
    words: Memory<u16, 512>,
}

impl Palette {
    /// An entry of the graphic palette.
    #[inline(always)]
    pub fn graphic(&self, index: u8) -> Colour {
        Colour(self.words[usize::from(index)])
    }

    /// An entry of the palette of sprites and BG. Text uses its first 16.
    #[inline(always)]
    pub fn sprite(&self, index: u8) -> Colour {
        Colour(self.words[256 + usize::from(index)])
    }

    /// The colour of a 65536-colour dot. The graphic palette is then two interleaved tables of
    /// bytes: even words for the dot's low byte and odd words for its high byte.
    #[inline(always)]
    pub fn direct(&self, value: u16) -> Colour {
        let look_up = |byte: u8, table: u8| {
            self.graphic(byte & 0xFE | table).0.to_be_bytes()[usize::from(byte & 1)]
        };
        let [high, low] = value.to_be_bytes();
        Colour(u16::from_be_bytes([look_up(high, 1), look_up(low, 0)]))
    }

    pub(crate) fn read(&self, entry: usize) -> u16 {
        self.words[entry]
    }

    pub(crate) fn write(&mut self, entry: usize, write: Write) {
        self.words[entry] = write.onto(self.words[entry]);
    }
}

/// The palettes as the mixer wants them. It is a cache, made anew when the contrast moves.
#[derive(Clone, Default)]
pub(crate) struct Shades {
    /// `0x00RRGGBB` for each of the 512 entries.
    pub pixels: Memory<u32, 512>,
    /// The entries that are not `$0000`: of the graphic palette, and of the other.
    pub solid: [ByteSet; 2],
    contrast: Option<u8>,
}

impl Shades {
    #[inline]
    pub fn refresh(&mut self, palette: &Palette, contrast: u8) {
        if self.contrast != Some(contrast) {
            self.contrast = Some(contrast);
            (0..512).for_each(|entry| self.update(palette, entry));
        }
    }

    pub fn update(&mut self, palette: &Palette, entry: usize) {
        let colour = Colour(palette.read(entry));
        self.pixels[entry] = colour.dimmed(self.contrast.unwrap_or_default());
        let members = &mut self.solid.as_flattened_mut()[entry / 8];
        *members = *members & !(1 << (entry % 8)) | u8::from(colour.0 != 0) << (entry % 8);
    }
}

/// The brightness of the whole picture, 0-15. It glides to a new setting a step at a time.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contrast {
    setting: u8,
    level: u8,
    /// The last clock at which the level moved, or had no need to.
    settled_at: u64,
}

impl Contrast {
    pub const FULL: u8 = 15;
    /// 50 ms.
    pub const STEP_CLOCKS: u64 = CPU_HZ / 20;

    pub(crate) fn new() -> Self {
        Self {
            setting: Self::FULL,
            level: Self::FULL,
            settled_at: 0,
        }
    }

    /// What the program asked for.
    pub fn setting(&self) -> u8 {
        self.setting & 15
    }

    /// What the screen has reached.
    #[inline(always)]
    pub fn level(&self) -> u8 {
        self.level & 15
    }

    pub(crate) fn set(&mut self, setting: u8) {
        self.setting = setting & 15;
    }

    pub(crate) fn glide(&mut self, clock: u64) {
        let (level, setting) = (self.level(), self.setting());
        if level == setting {
            self.settled_at = clock;
        } else if clock.abs_diff(self.settled_at) >= Self::STEP_CLOCKS {
            self.level = if level < setting {
                level + 1
            } else {
                level - 1
            };
            self.settled_at = clock;
        }
    }
}
