//! Random scenes, against the hardware's rules applied to one dot at a time.
//!
//! The model reads memory only through the bus, and shares no code with the line drawing.

use proptest::prelude::*;
use x4k_video::{Timing, address};

use crate::rig::{Rig, seeded, text_word};

struct Random(u64);

impl Random {
    fn word(&mut self) -> u16 {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 40) as u16
    }

    /// A word in which each nibble is 0 more often than not, so that rear layers show.
    fn sparse(&mut self) -> u16 {
        self.word() & ((self.word() & 0x1111) * 15)
    }
}

/// Wide enough to wrap a page, and low so as to be quick.
const WIDE_STRIP: Timing = Timing::new([91, 9, 11, 81, 567, 5, 40, 64, 27], 0x15, false);
const NARROW_STRIP: Timing = Timing::new([45, 4, 6, 37, 567, 5, 40, 88, 27], 0x10, false);

fn random_memory() -> Rig {
    let (mut rig, mut random) = (Rig::default(), Random(1));
    rig.set_layout(3);
    rig.write_all(
        address::GRAPHIC_VRAM,
        (0..0x4_0000).map(|_| random.sparse()),
    );
    rig.write_all(
        address::TEXT_VRAM,
        (0..0x4_0000).map(|_| random.word() & random.word() & random.word()),
    );
    rig.write_all(address::PATTERNS, (0..0x4000).map(|_| random.sparse()));
    rig
}

fn random_scene(memory: &Rig, seed: u64) -> Rig {
    let (mut rig, mut random) = (memory.clone(), Random(seed));
    let timing = if random.word() & 1 == 0 {
        WIDE_STRIP
    } else {
        NARROW_STRIP
    };
    rig.write_all(address::CRTC, timing.registers());
    rig.set_crtc(20, 0x0300 | timing.mode().bits());
    rig.write_all(
        address::SPRITE_H_DISP,
        [timing.register(2) + 4, 40, timing.mode().bits()],
    );
    rig.write_all(
        address::crtc_register(10),
        [random.word() % 400, random.word()],
    );
    rig.write_all(address::crtc_register(12), (0..8).map(|_| random.word()));
    rig.write_all(
        address::GRAPHIC_PALETTE,
        (0..512).map(|_| random.word() * (random.word() % 4).min(1)),
    );
    rig.write_all(address::BG_SCROLL, (0..4).map(|_| random.word()));
    rig.write(address::BG_CONTROL, 0x200 | random.word() & 0x1B);
    for sprite in 0..128 {
        let words = [
            random.word() % 600,
            random.word() % 44,
            random.word(),
            random.word() & 3,
        ];
        rig.write_all(address::SPRITE_TABLE + 8 * sprite, words);
    }
    rig.write(
        address::CONTROLLER_LAYOUT,
        [0, 1, 3, 4][usize::from(random.word() % 4)],
    );
    rig.write(address::CONTROLLER_PRIORITIES, random.word());
    rig.write(
        address::CONTROLLER_ENABLE,
        (random.word() | random.word()) & 0x7F,
    );
    rig
}

struct Model<'a>(&'a Rig);

impl Model<'_> {
    fn word(&self, address: u32) -> u32 {
        self.0.read(address).into()
    }

    fn crtc(&self, number: u32) -> u32 {
        self.0.video.crtc().register(number as usize).into()
    }

    fn text(&self, x: u32, y: u32) -> u32 {
        let (x, y) = (x + self.crtc(10), (y + self.crtc(11)) % 1024);
        (0..4)
            .map(|plane| (self.word(text_word(plane, x, y)) >> (15 - x % 16) & 1) << plane)
            .sum()
    }

    fn cell_dot(&self, cell: u32, size: u32, x: u32, y: u32) -> u32 {
        let x = if cell & 0x4000 != 0 { size - 1 - x } else { x };
        let y = if cell & 0x8000 != 0 { size - 1 - y } else { y };
        let tile = if size == 8 {
            cell & 255
        } else {
            (cell & 255) * 4 + x / 8 * 2 + y / 8
        };
        let word = self.word(address::PATTERNS + tile * 32 + y % 8 * 4 + x % 8 / 4 * 2);
        (cell >> 8 & 15) * 16 + (word >> (12 - x % 4 * 4) & 15)
    }

    fn bg(&self, bg: u32, x: u32, y: u32) -> u32 {
        let size = if self.word(address::SPRITE_RESOLUTION) & 3 == 0 {
            8
        } else {
            16
        };
        let control = self.word(address::BG_CONTROL) >> (3 * bg);
        if control & 1 == 0 || (bg == 1 && size == 16) {
            return 0;
        }
        let x = x + self.word(address::BG_SCROLL + 4 * bg);
        let y = y + self.word(address::BG_SCROLL + 4 * bg + 2);
        let map = address::BG_MAPS[control as usize >> 1 & 1];
        self.cell_dot(
            self.word(map + y / size % 64 * 128 + x / size % 64 * 2),
            size,
            x % size,
            y % size,
        )
    }

    fn sprites_on_row(&self, y: u32) -> Vec<[u32; 4]> {
        let sprite = |number: u32| {
            [0, 2, 4, 6].map(|word| self.word(address::SPRITE_TABLE + 8 * number + word))
        };
        let crosses =
            |&[_, top, _, depth]: &[u32; 4]| depth != 0 && (top..top + 16).contains(&(y + 16));
        (0..128).map(sprite).filter(crosses).take(32).collect()
    }

    fn sprite_layer(&self, sprites: &[[u32; 4]], x: u32, y: u32) -> u32 {
        let top_sprite = sprites
            .iter()
            .filter(|&&[left, ..]| (left..left + 16).contains(&(x + 16)))
            .map(|&[left, top, cell, depth]| {
                (self.cell_dot(cell, 16, x + 16 - left, y + 16 - top), depth)
            })
            .find(|(index, _)| index % 16 != 0);
        let at = |wanted| {
            top_sprite
                .filter(|sprite| sprite.1 == wanted)
                .map_or(0, |sprite| sprite.0)
        };
        let (front, rear) = (self.bg(0, x, y), self.bg(1, x, y));
        let clear = if rear >= 16 { rear } else { front };
        [at(3), front, at(2), rear, at(1)]
            .into_iter()
            .find(|index| index % 16 != 0)
            .unwrap_or(clear)
    }

    fn graphic_colour(&self, x: u32, y: u32) -> u32 {
        let nibble = |page: u32, x: u32, y: u32| {
            self.word(address::GRAPHIC_VRAM + y % 512 * 1024 + x % 512 * 2) >> (4 * page) & 15
        };
        let page_in = |slot: u32| self.word(address::CONTROLLER_PRIORITIES) >> (2 * slot) & 3;
        let slot = |slot: u32| {
            let page = page_in(slot);
            nibble(
                page,
                x + self.crtc(12 + 2 * page),
                y + self.crtc(13 + 2 * page),
            )
        };
        let (low, high) = (slot(0) | slot(1) << 4, slot(2) | slot(3) << 4);
        let (far_x, far_y) = ((x + self.crtc(12)) % 1024, (y + self.crtc(13)) % 1024);
        let layout = self.word(address::CONTROLLER_LAYOUT);
        let mut pages = match layout {
            0 => (0..4).map(|number| (1 << number, slot(number))).collect(),
            1 => vec![(0x03, low), (0x0C, high)],
            3 => vec![(0x0F, 0)],
            _ => vec![(
                0x10,
                nibble(page_in(far_y / 512 * 2 + far_x / 512), far_x, far_y),
            )],
        };
        pages.retain(|(bits, _)| self.word(address::CONTROLLER_ENABLE) & bits != 0);
        let table = |start: u32, byte: u32| {
            let address = address::GRAPHIC_PALETTE + start + (byte & 0xFE) * 2 + (byte & 1);
            u32::from(self.0.video.read_byte(address).unwrap().0)
        };
        let value = pages
            .iter()
            .map(|page| page.1)
            .find(|&value| value != 0)
            .unwrap_or(0);
        match layout {
            _ if pages.is_empty() => 0,
            3 => table(2, high) << 8 | table(0, low),
            _ => self.word(address::GRAPHIC_PALETTE + 2 * value),
        }
    }

    fn pixel(&self, sprites: &[[u32; 4]], x: u32, y: u32) -> u32 {
        let enable = self.word(address::CONTROLLER_ENABLE);
        let text = if enable & 0x20 != 0 {
            self.text(x, y)
        } else {
            0
        };
        let sprite = if enable & 0x40 != 0 {
            self.sprite_layer(sprites, x, y)
        } else {
            0
        };
        let rank = |shift: u32| self.word(address::CONTROLLER_PRIORITIES) >> shift & 3;
        let text_place = usize::from(rank(12) < rank(10));
        let layers = if text_place == 0 {
            [text, sprite]
        } else {
            [sprite, text]
        };
        let when_clear = if sprite != 0 { 1 - text_place } else { 1 };
        let place = layers
            .iter()
            .position(|index| index % 16 != 0)
            .unwrap_or(when_clear);

        let survivor = if rank(8) == 3 {
            0
        } else {
            self.word(address::SPRITE_PALETTE + 2 * layers[place])
        };
        let graphic = self.graphic_colour(x, y);
        let order = if rank(8) as usize <= place {
            [graphic, survivor]
        } else {
            [survivor, graphic]
        };
        let word = order.into_iter().find(|&word| word != 0).unwrap_or(0);
        let level = |shift: u32| {
            let six_bits = (word >> shift & 31) * 2 + (word & 1);
            six_bits << 2 | six_bits >> 4
        };
        level(6) << 16 | level(11) << 8 | level(1)
    }
}

#[test]
fn both_drawing_paths_match_the_model() {
    let memory = random_memory();
    proptest!(seeded(40), |(seed: u64)| {
        let mut rig = random_scene(&memory, seed);
        let mut portable = rig.clone();
        portable.video.use_portable_drawing(true);
        let picture = rig.frame().clone();
        prop_assert_eq!(&picture, portable.frame());
        let model = Model(&rig);
        for y in (0..picture.height()).step_by(5) {
            let sprites = model.sprites_on_row(y as u32);
            for x in 0..picture.width() {
                prop_assert_eq!(picture.pixel(x, y), model.pixel(&sprites, x as u32, y as u32), "at ({}, {})", x, y);
            }
        }
    });
}
