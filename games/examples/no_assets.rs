//! Art without an asset bank: a title and sprites, drawn from fonts, shapes and palettes.

#![no_std]

use x4k_sdk::prelude::*;

const TITLE: Text = text!(
    "{on page 0}{at 0 0}{ink 1}{gradient 15}{fill 384 256}\
     {on text}{at 192 40}{centre}{wide}{scale 2}{ink white}{gradient 4}{shadow navy}NO ASSETS\
     {at 192 200}{large}{scale 1}{gradient 1}ひらがな・カタカナ★Text\
     {on patterns 4 2}{left}{wide}",
    "in program"
);

pub fn main() {
    Palette::PAGES.ramp(1, 15, Colour::hex(0x081030), Colour::hex(0x306888));
    TITLE.show();
    for digit in 0..10 {
        text!(
            "{ink sky}{paper blue}{panel 32 32}{at 8 8}{ink white}",
            "in program"
        )
        .show_at(0, digit * 32)
        .signed(digit.into());
    }
    loop {
        for digit in 0..10 {
            let bob = Angle(
                (frame::count() as u8)
                    .wrapping_mul(4)
                    .wrapping_add(digit * 24),
            );
            let tile = Sprite::new(4 + digit * 4).sized(2, 2);
            sprites::put(14 + i16::from(digit) * 36, 116 + bob.wave(12), tile);
        }
        frame::present();
    }
}
