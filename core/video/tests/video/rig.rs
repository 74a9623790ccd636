//! The chips with a clock, and shorthand for setting them up.

use proptest::test_runner::{Config, RngSeed};
use x4k_video::{BgControl, Colour, Enable, Event, Picture, SpriteMode, Timing, Video, address};

pub const MODE_256: Timing = Timing::new([45, 4, 6, 38, 567, 5, 40, 552, 27], 0x10, false);
pub const MODE_512: Timing = Timing::new([91, 9, 17, 81, 567, 5, 40, 552, 27], 0x15, false);
pub const MODE_768: Timing = Timing::new([137, 14, 28, 124, 567, 5, 40, 552, 27], 0x16, false);
pub const MODE_15_KHZ: Timing = Timing::new([37, 1, 0, 32, 259, 2, 16, 256, 36], 0x00, false);
pub const INTERLACED: Timing = Timing::new([75, 3, 5, 69, 259, 2, 16, 256, 44], 0x05, false);

pub const RED: Colour = Colour::new(31, 0, 0);
pub const GREEN: Colour = Colour::new(0, 31, 0);
pub const BLUE: Colour = Colour::new(0, 0, 31);

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(68000),
        failure_persistence: None,
        ..Config::default()
    }
}

#[derive(Clone, Default)]
pub struct Rig {
    pub video: Video,
    pub clock: u64,
}

impl Rig {
    /// In this mode, with the sprite controller to match, at the end of a frame.
    pub fn new(timing: Timing) -> Self {
        let mut rig = Self::default();
        for (number, value) in timing.registers().into_iter().enumerate() {
            rig.set_crtc(number, value);
        }
        rig.set_crtc(20, timing.mode().bits());
        rig.video.set_hrl(timing.hrl());
        rig.write_all(
            address::SPRITE_H_TOTAL,
            SpriteMode::matching(&timing).registers(),
        );
        rig.frame();
        rig
    }

    pub fn write(&mut self, address: u32, value: u16) {
        self.video.write_word(address, value).unwrap();
    }

    pub fn write_all(&mut self, start: u32, words: impl IntoIterator<Item = u16>) {
        for (address, word) in (start..).step_by(2).zip(words) {
            self.write(address, word);
        }
    }

    pub fn read(&self, address: u32) -> u16 {
        self.video.read_word(address).unwrap().0
    }

    pub fn set_crtc(&mut self, number: usize, value: u16) {
        self.write(address::crtc_register(number), value);
    }

    /// Gives the CRTC and the video controller the same graphic layout.
    pub fn set_layout(&mut self, bits: u16) {
        self.set_crtc(20, bits << 8 | self.video.timing().mode().bits());
        self.write(address::CONTROLLER_LAYOUT, bits);
    }

    pub fn show(&mut self, enable: Enable) {
        self.write(address::CONTROLLER_ENABLE, enable.bits());
    }

    pub fn set_graphic_colour(&mut self, index: u32, colour: Colour) {
        self.write(address::GRAPHIC_PALETTE + 2 * index, colour.0);
    }

    pub fn set_sprite_colour(&mut self, index: u32, colour: Colour) {
        self.write(address::SPRITE_PALETTE + 2 * index, colour.0);
    }

    /// Shows sprites, and makes patterns 1, 2 and 3 solid red, green and blue.
    pub fn with_solid_patterns(mut self) -> Self {
        for (number, colour) in (1..).zip([RED, GREEN, BLUE]) {
            self.set_sprite_colour(number, colour);
            self.write_all(
                address::PATTERNS + 128 * number,
                [0x1111 * number as u16; 64],
            );
        }
        self.write(address::BG_CONTROL, BgControl::DISPLAY.bits());
        self.show(Enable::SPRITES);
        self
    }

    /// In front of the BG planes, at screen coordinates.
    pub fn put_sprite(&mut self, number: u32, x: i16, y: i16, pattern: u16) {
        let words = [(x + 16) as u16, (y + 16) as u16, pattern, 3];
        self.write_all(address::SPRITE_TABLE + 8 * number, words);
    }

    /// Trusts `next_event`, as the console does, and checks that it is never late.
    pub fn event(&mut self) -> Event {
        loop {
            let due = self.video.next_event();
            assert!(due >= self.clock, "time runs backwards");
            self.clock = due;
            if let Some(event) = self.video.advance(due) {
                assert_eq!(event.clock, due, "an event came before it was due");
                return event;
            }
        }
    }

    pub fn frame(&mut self) -> &Picture {
        while !self.event().frame_ended {}
        self.video.picture()
    }

    pub fn run_to(&mut self, clock: u64) {
        while self.video.advance(clock).is_some() {}
        self.clock = clock;
    }

    /// Stops where that line's raster interrupt comes: at the front porch before it.
    pub fn run_to_line(&mut self, line: u16) {
        self.set_crtc(9, line);
        while self.event().signals.raster {}
        self.set_crtc(9, 1023);
    }
}

pub fn graphic_dot(page: u32, x: u32, y: u32) -> u32 {
    address::GRAPHIC_VRAM + page * 0x8_0000 + y * 1024 + x * 2
}

pub fn text_word(plane: u32, x: u32, y: u32) -> u32 {
    address::TEXT_VRAM + plane * 0x2_0000 + y * 128 + x / 16 * 2
}

/// The smallest rectangle around the dots of a colour: left, top, width, height.
pub fn bounds(picture: &Picture, colour: Colour) -> Option<[usize; 4]> {
    let places = || {
        let dots = picture.pixels().iter().enumerate();
        dots.filter(|&(_, &pixel)| pixel == colour.rgb())
            .map(|(index, _)| (index % picture.width(), index / picture.width()))
    };
    let (left, right) = (
        places().map(|(x, _)| x).min()?,
        places().map(|(x, _)| x).max()?,
    );
    let (top, bottom) = (places().next()?.1, places().next_back()?.1);
    Some([left, top, right - left + 1, bottom - top + 1])
}
