//! Palettes. The 512 colours are 32 blocks of 16: the pages' palette, then the sprites' blocks.

use crate::system;
use x4k_sdk::Colour;
use x4k_sdk::registers::Register;
use x4k_sdk::registers::video::PALETTES;

pub(super) const PAGES: u8 = 0;
pub(super) const FIRST_SPRITE_BLOCK: u8 = 16;

/// The colours of the SDK's named inks. Neighbours make good gradients.
static INKS: [Colour; 16] = [
    Colour::CLEAR,
    Colour::BLACK,
    Colour::hex(0x18_20_50),
    Colour::hex(0x30_60_D0),
    Colour::hex(0x80_D0_F8),
    Colour::WHITE,
    Colour::hex(0xF8_E0_50),
    Colour::hex(0xF8_98_30),
    Colour::hex(0xE8_38_40),
    Colour::hex(0x80_18_38),
    Colour::hex(0x80_48_B8),
    Colour::hex(0xF8_90_C0),
    Colour::hex(0x98_E0_50),
    Colour::hex(0x20_90_58),
    Colour::hex(0xB0_B8_C8),
    Colour::hex(0x50_58_78),
];

pub(super) fn start() {
    load_colours(PAGES, &INKS);
    load_colours(FIRST_SPRITE_BLOCK, &INKS);
}

pub(crate) fn entry(block: u8, index: u16) -> Register<u16> {
    PALETTES.at(((block as u16) << 4).wrapping_add(index) as usize & 511)
}

pub fn set_colour(block: u8, index: u8, colour: u16) {
    system::start();
    entry(block, index as u16).write(colour);
}

pub fn get_colour(block: u8, index: u8) -> u16 {
    system::start();
    entry(block, index as u16).read()
}

pub fn load_colours(block: u8, colours: &[Colour]) {
    system::start();
    for (index, colour) in colours.iter().enumerate() {
        entry(block, index as u16).write(colour.0);
    }
}

/// Loads the byte tables through which a page of 65536 colours shows its dots unchanged.
pub(super) fn load_identity() {
    for index in 0..256u16 {
        let even = index & 0xFE;
        entry(PAGES, index).write(even << 8 | (even + 1));
    }
}

/// Gives the pages their first colours back.
pub(super) fn load_inks() {
    load_colours(PAGES, &INKS);
}

/// The colour `step` of `steps` along the way. It is opaque, unless it is one of the two ends.
fn blend(from: u16, to: u16, step: u8, steps: u8) -> u16 {
    if step == 0 {
        return from;
    }
    if step >= steps {
        return to;
    }
    let channel = |shift: u8| {
        let sum = (from >> shift & 31) * (steps - step) as u16 + (to >> shift & 31) * step as u16;
        ((sum + steps as u16 / 2) / steps as u16) << shift
    };
    channel(11) | channel(6) | channel(1) | 1
}

pub fn ramp_colours(block: u8, first: u8, last: u8, from: u16, to: u16) {
    for index in first..=last {
        set_colour(block, index, blend(from, to, index - first, last - first));
    }
}

pub fn rotate_colours(block: u8, first: u8, last: u8) {
    let mut carried = get_colour(block, last);
    for index in first..=last {
        let entry = entry(block, index as u16);
        let next = entry.read();
        entry.write(carried);
        carried = next;
    }
}

pub fn tint_colours(block: u8, source: u8, colour: u16, sixteenths: u8) {
    for index in 1..16 {
        let tinted = mix_colours(get_colour(source, index), colour, sixteenths);
        set_colour(block, index, tinted);
    }
}

pub fn mix_colours(from: u16, to: u16, sixteenths: u8) -> u16 {
    blend(from, to, sixteenths, 16)
}
