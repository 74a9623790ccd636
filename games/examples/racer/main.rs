//! Sunset Run, a road racer: reach each checkpoint before the time runs out.
//!
//! `road` is the part to read for per-line effects.

#![no_std]

mod road;
mod rules;
mod track;
mod view;

use road::Road;
use rules::{Controls, Event, Race, SECOND};
use x4k_sdk::prelude::*;

const FARTHEST: Record = Record::new(0);

const TITLE: Text = text!(
    "{clear}{plain}{centre}{shadow navy}{at 192 20}{scale 4}{ink white}{gradient 4}SUNSET RUN\
     {scale 1}{gradient 1}{at 192 160}{large}{ink yellow}PRESS A\
     {small}{ink black}{at 0 247}{fill 384 9}{paper black}{shadow clear}{ink silver}\
     {at 192 248}A ACCELERATES   B BRAKES   ← → STEER\
     {plain}{shadow navy}{ink sky}{at 152 6}BEST {} M"
);
const LABELS: Text =
    text!("{clear}{plain}{shadow navy}{ink sky}{at 16 8}KM/H{at 176 8}TIME{at 320 8}METRES");
const COUNT: Text = text!("{plain}{shadow navy}{ink yellow}{scale 4}{at 176 160}{1}");
const CHECKPOINT: Text = text!("{plain}{shadow navy}{ink lime}{at 152 38}EXTRA TIME");
const TIME_UP: Text = text!("{plain}{shadow navy}{centre}{scale 3}{at 192 164}TIME UP");
const NO_COUNT: Text = text!("{at 176 160}{erase 40 40}");
const NO_CHECKPOINT: Text = text!("{at 152 38}{erase 88 9}");
const PAUSE: Text = text!("{at 192 168}{centre}{large}{shadow navy}PAUSE");

const BEEP: Effect = mml!("@square o5 a8", "in assets");
const ENGINE: Effect = mml!("@saw v9 o1 e8", "in assets");

pub fn main() {
    view::load();
    let mut road = Road::UNSEEN;
    loop {
        show_title(&mut road);
        let mut race = Race::new();
        LABELS.show();
        view::present(&race, &mut road);
        count_down();
        drive(&mut race, &mut road);
        FARTHEST.raise(race.metres());
        sound::fade_music(20);
        TIME_UP.show();
        frame::wait(3 * SECOND);
    }
}

fn show_title(road: &mut Road) {
    let mut race = Race::new();
    TITLE.show().number(FARTHEST.get());
    while !pad::pressed(Buttons::A | Buttons::START) {
        race.frames_left = SECOND;
        race.step(race.autopilot());
        view::present(&race, road);
    }
}

fn count_down() {
    for count in (1..=3).rev() {
        COUNT.show().number(count);
        BEEP.play();
        frame::wait(40);
    }
    NO_COUNT.show();
    BEEP.play_transposed(12);
    random::stir();
    music!("assets/racer/tune.mml").play();
}

fn drive(race: &mut Race, road: &mut Road) {
    let mut notice_frames = 0u8;
    while !race.is_over() {
        let event = race.step(Controls {
            steering: pad::x(),
            accelerator: pad::held(Buttons::A),
            brake: pad::held(Buttons::B),
        });
        match event {
            Some(Event::Crash) => effect!("assets/racer/crash.wav", "priority 9").play(),
            Some(Event::Checkpoint) => {
                mml!("@bell o5 l16 ceg>c8", "in assets").play();
                notice_frames = 90;
            }
            None if race.is_skidding && frame::count().is_multiple_of(16) => {
                effect!("assets/racer/skid.wav", "volume 9").play();
            }
            None => {}
        }
        // The engine's note and the words take frames in which no figure is drawn.
        if frame::count() % 8 == 3 {
            ENGINE.play_transposed(race.speed.floor() as i8);
        } else if frame::count() % 8 == 7 {
            match notice_frames {
                83.. => _ = CHECKPOINT.show(),
                1..=8 => _ = NO_CHECKPOINT.show(),
                _ => {}
            }
        }
        notice_frames = notice_frames.saturating_sub(1);
        view::show_figures(race);
        view::present(race, road);
        frame::pause_on_start(PAUSE);
    }
}
