//! Catch the falling stars. Three that get away end the game.

#![no_std]

mod rules;

use rules::{Event, Game, SHIP_Y};
use x4k_sdk::prelude::*;

/// Five pictures of 16x16: two of the ship, two of a star, and a rock that is yours to use.
const ART: Patterns = patterns!("assets/sprites.png");
const SHIP: u8 = 0;
const STAR: u8 = 2;

const HIGH_SCORE: Record = Record::new(0);

pub fn main() {
    ART.load();
    draw_sky();
    loop {
        show_title();
        play();
    }
}

fn draw_sky() {
    Palette::PAGES.ramp(1, 14, Colour::hex(0x000018), Colour::hex(0x483878));
    Palette::PAGES.set(15, Colour::hex(0xA0B0E0));
    text!("{on page 0}{at 0 0}{ink 1}{gradient 14}{fill 384 256}{ink 15}").show();
    for _ in 0..80 {
        draw::dot(random::between(0, 383), random::between(0, 200));
    }
}

fn show_title() {
    text!(
        "{on text}{clear}{plain}{centre}{shadow navy}\
         {at 192 56}{scale 4}{ink white}{gradient 4}STARFALL\
         {at 192 128}{scale 1}{gradient 1}← → CATCH THE STARS\n{ink sky}BEST {04}"
    )
    .show()
    .number(HIGH_SCORE.get());
    while !pad::pressed(Buttons::A | Buttons::START) {
        text!("{at 192 184}{ink yellow}PRESS A (THE Z KEY)").blink();
        frame::present();
    }
    draw::clear();
}

fn play() {
    random::stir();
    music!("assets/theme.mml").play();
    let mut game = Game::new();
    while game.lives > 0 {
        frame::present();
        frame::pause_on_start(text!("{at 192 120}{centre}{large}PAUSE"));
        match game.step(pad::x()) {
            Some(Event::Caught) => mml!("@bell o5 l32 ceg").play(),
            Some(Event::Missed) => mml!("@square o3 l16 gec").play(),
            None => {}
        }
        draw_game(&game);
    }
    sound::stop_music();
    HIGH_SCORE.raise(game.score.into());
    text!("{at 192 112}{centre}{scale 2}{ink red}GAME OVER").show();
    frame::wait(120);
}

fn draw_game(game: &Game) {
    let twinkle = (frame::count() / 8 % 2) as u8;
    sprites::put_centred(game.ship_x, SHIP_Y, ART.sprite(SHIP + twinkle));
    for star in &game.stars {
        sprites::put_centred(star.x, star.y.floor(), ART.sprite(STAR + twinkle));
    }
    text!("{left}{at 8 8}{ink white}SCORE {04}{at 352 8}{ink red}♥ {1}")
        .show()
        .number(game.score.into())
        .number(game.lives.into());
}
