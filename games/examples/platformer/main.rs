//! A platformer made with Tiled, Aseprite and a WAV file. docs/platformer.md walks through it.
//! Left and right run, and A jumps: the longer it is held, the higher.

#![no_std]

mod fox;
mod game;
pub mod level;
mod scenery;
mod sounds;
mod things;

use game::Game;
use x4k_sdk::prelude::*;

const MOST_STARS: Record = Record::new(0);
const FRAMES_A_SECOND: u16 = 55;

pub fn main() {
    screen::set_brightness(0);
    level::LEVEL.load();
    fox::SHEET.load();
    things::SHEET.load();
    scenery::paint();
    loop {
        let mut game = Game::new();
        text!(
            "{plain}{clear}{centre}{large}{shadow black}\
             {at 192 36}{scale 2}{ink yellow}HOME BEFORE DARK{at 192 76}{scale 1}{ink white}Press A"
        )
        .show();
        screen::fade_in();
        sounds::TUNE.play();
        while !pad::pressed(Buttons::A) {
            game.play_frame();
        }

        game = Game::new();
        draw::clear();
        game.show_stars();
        while !game.is_home {
            game.play_frame();
            frame::pause_on_start(text!("{at 192 112}{centre}{large}{shadow black}PAUSED"));
            if !game.fox.is_hurt {
                game.fox.steer();
            }
        }

        sounds::FANFARE.play();
        text!(
            "{plain}{centre}{large}{shadow black}{at 192 36}{scale 2}{ink yellow}HOME!\
             {scale 1}{ink white}{left}{at 148 76}Stars   {3}\nBest    {3}\nSeconds {3}"
        )
        .show()
        .number(game.stars)
        .number(MOST_STARS.raise(game.stars))
        .number((game.ticks / FRAMES_A_SECOND).into());
        frame::wait(FRAMES_A_SECOND);
        frame::wait_for_press(10 * FRAMES_A_SECOND);
        screen::fade_out();
    }
}
