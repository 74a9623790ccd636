//! Stretori: take runs of consecutive digits until the board is empty.
//!
//! It has no asset bank: levels, texts and sounds are all inside the 4096 bytes.
#![no_std]
#![forbid(unsafe_code)]

mod digits;
pub mod endless;
mod input;
pub mod levels;
mod menus;
mod play;
mod records;
pub mod rules;
mod sounds;
mod view;

pub fn main() {
    view::make_tiles();
    sounds::TUNE.play();
    let mut level = 0;
    loop {
        level = menus::title(level);
        while let Some(next) = play::play(level) {
            level = next;
        }
    }
}
