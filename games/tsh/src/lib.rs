//! TSH, a side-scrolling shooter.
//!
//! [`rules`] is the game, with no hardware in it. It is fed by two tables: [`kinds`], which says
//! what each enemy is, and [`stages`], which says when it comes. `view` shows and sounds the result.

#![no_std]
#![forbid(unsafe_code)]

mod art;
pub mod kinds;
pub mod rules;
pub mod stages;
mod view;

use rules::{Controls, Outcome, Tally, Vector, World};
use x4k_sdk::prelude::*;

const HIGH_SCORE: Record = Record::new(0);
const DEMO: Demo = demo!("assets/demo.txt");
/// How long the title and the ending wait for a button, in frames.
const PATIENCE: u16 = 700;

const TITLE: Text = text!(
    "{plain}{shadow black}{centre}{at 192 8}{ink sky}HIGH SCORE {07}\
     {at 192 160}{large}{ink yellow}PRESS A TO LAUNCH\
     {small}{left}{at 80 196}{ink lime}STICK\nA\nHOLD B\nRELEASE B\
     {at 176 196}{ink white}FLY\nSHOOT\nMARK TARGETS\nHOMING LASERS"
);
const ENDING: Text = text!(
    "{plain}{shadow black}{centre}{at 192 32}{scale 2}{ink yellow}MISSION COMPLETE\
     {scale 1}{at 192 64}{ink white}THE HEART OF THE SWARM IS STILL.\nTHE LAST SHIP TURNS FOR HOME,\n\
     AND THE SUN COMES UP TO MEET IT.\
     {ink navy}{at 0 216}{fill 384 40}{paper navy}\
     {at 192 220}{large}{ink white}SCORE {07}{small}{at 192 242}{ink sky}THANK YOU FOR PLAYING"
);
const DEMO_NOTICE: Text =
    text!("{plain}{at 192 28}{centre}{shadow black}{ink yellow}DEMONSTRATION");
const PAUSE: Text = text!("{at 192 120}{centre}{scale 2}{shadow black}PAUSE");

pub fn main() {
    art::load_sprites();
    loop {
        let is_demo = !show_card(&art::TITLE, TITLE, HIGH_SCORE.get());
        if is_demo {
            DEMO.play();
        }
        play(is_demo);
    }
}

/// Shows a text and a score over moving scenery. Returns whether a button ended it.
fn show_card(scenery: &art::Scenery, text: Text, score: u32) -> bool {
    view::load(scenery);
    text.show().number(score);
    let pressed = (0..PATIENCE).any(|time| {
        view::scroll(scenery, time);
        frame::wait_for_press(1)
    });
    screen::fade_out();
    pressed
}

fn play(is_demo: bool) {
    let mut tally = Tally::NEW_GAME;
    for (stage, scenery) in stages::STAGES.iter().zip(&art::STAGES) {
        let mut world = World::new(stage, tally);
        let mut shown_score = tally.score;
        view::prepare_stage(scenery, shown_score, HIGH_SCORE.get());
        if is_demo {
            DEMO_NOTICE.show();
        }
        let outcome = loop {
            view::light(&world);
            let outcome = world.step(read_controls());
            view::show(&world, scenery, &mut shown_score);
            frame::present();
            frame::pause_on_start(PAUSE);
            if is_demo && !pad::demo_playing() {
                break Outcome::Lost;
            }
            if outcome != Outcome::Undecided {
                break outcome;
            }
        };
        tally = world.tally;
        if !is_demo {
            HIGH_SCORE.raise(tally.score);
        }
        screen::fade_out();
        if outcome == Outcome::Lost {
            return;
        }
    }
    show_card(&art::ENDING, ENDING, tally.score);
}

fn read_controls() -> Controls {
    Controls {
        stick: Vector::new(pad::x(), pad::y()),
        buttons: pad::Pad::First.held(),
    }
}
