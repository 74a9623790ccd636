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

use rules::{Controls, Outcome, Stage, Tally, Vector, World};
use x4k_sdk::prelude::*;

const HIGH_SCORE: Record = Record::new(0);
const DEMO: Demo = demo!("assets/demo.txt");
/// How long the title and the other cards wait for a button, in frames.
const PATIENCE: u16 = 700;
/// A player who is still firing must not answer a card by accident.
const MENU_BUTTONS: Buttons = Buttons(Buttons::START.0 | Buttons::SELECT.0);

const TITLE: Text = text!(
    "{plain}{shadow black}{centre}{at 192 8}{ink sky}HIGH SCORE {07}\
     {at 192 160}{large}{ink yellow}PRESS A TO LAUNCH\
     {small}{left}{at 72 190}{ink lime}STICK\nA\nHOLD B\nRELEASE B\n5 MARKS\
     {at 168 190}{ink white}FLY\nSHOOT\nMARK TARGETS\nHOMING LASERS\nRAISE THE MULTIPLIER"
);
const ENDING: Text = text!(
    "{plain}{shadow black}{centre}{at 192 32}{scale 2}{ink yellow}THE SWARM IS GONE\
     {scale 1}{at 192 64}{ink white}BOTH OF ITS HEARTS ARE STILL.\nTHE LAST SHIP TURNS FOR HOME,\n\
     AND THE SUN COMES UP TO MEET IT.\
     {ink navy}{at 0 216}{fill 384 40}{paper navy}\
     {at 192 220}{large}{ink white}SCORE {07}{small}{at 192 242}{ink sky}THANK YOU FOR PLAYING"
);
const REPRIEVE: Text = text!(
    "{plain}{shadow black}{centre}{at 192 32}{scale 2}{ink yellow}MISSION COMPLETE\
     {scale 1}{at 192 64}{ink white}THE HEART OF THE SWARM IS STILL.\nBUT FAR BEYOND THE COAST,\n\
     A SECOND ONE BEGINS TO BEAT.\
     {ink navy}{at 0 216}{fill 384 40}{paper navy}\
     {at 192 220}{large}{ink white}SCORE {07}{small}{at 192 242}{ink sky}PRESS START FOR THE SECOND LOOP"
);
const CONTINUE: Text = text!(
    "{plain}{shadow black}{centre}{at 192 40}{scale 3}{ink yellow}CONTINUE?\
     {scale 1}{at 192 80}{large}{ink white}SCORE {07}\
     {small}{left}{at 64 196}{ink lime}START\nSELECT\
     {at 128 196}{ink white}RETRY THE STAGE, SCORE 0\nGIVE UP"
);
const DEMO_NOTICE: Text =
    text!("{plain}{at 192 28}{centre}{shadow black}{ink yellow}DEMONSTRATION");
const PAUSE: Text = text!("{at 192 120}{centre}{scale 2}{shadow black}PAUSE");

pub fn main() {
    art::load_sprites();
    loop {
        let is_demo = show_card(&art::TITLE, TITLE, HIGH_SCORE.get(), Buttons::NONE).is_none();
        if is_demo {
            DEMO.play();
        }
        play(is_demo);
    }
}

/// Shows a text and a score over moving scenery until one of `answers` is pressed, or anything at
/// all if there are none. Returns whether that was Start, or `None` if time ran out.
fn show_card(scenery: &art::Scenery, text: Text, score: u32, answers: Buttons) -> Option<bool> {
    view::load(scenery);
    text.show().number(score);
    let answer = (0..PATIENCE).find_map(|time| {
        view::scroll(scenery, time);
        let is_answered =
            frame::wait_for_press(1) && (answers == Buttons::NONE || pad::pressed(answers));
        is_answered.then(|| pad::pressed(Buttons::START))
    });
    screen::fade_out();
    answer
}

/// Both loops, or as much of them as the player lasts.
fn play(is_demo: bool) {
    let mut tally = Tally::NEW_GAME;
    for ending in [REPRIEVE, ENDING] {
        for (stage, scenery) in stages::STAGES.iter().zip(&art::STAGES) {
            while play_stage(stage, scenery, &mut tally, is_demo) == Outcome::Lost {
                if is_demo
                    || show_card(&art::ADRIFT, CONTINUE, tally.score, MENU_BUTTONS) != Some(true)
                {
                    return;
                }
                tally = tally.continued();
            }
        }
        show_card(&art::ENDING, ending, tally.score, MENU_BUTTONS);
        tally.is_second_loop = true;
    }
}

fn play_stage(
    stage: &'static Stage,
    scenery: &art::Scenery,
    tally: &mut Tally,
    is_demo: bool,
) -> Outcome {
    let mut world = World::new(stage, *tally);
    view::prepare_stage(scenery, tally, HIGH_SCORE.get());
    if is_demo {
        DEMO_NOTICE.show();
    }
    let outcome = loop {
        view::light(&world);
        let outcome = world.step(read_controls());
        view::show(&world, scenery);
        frame::present();
        frame::pause_on_start(PAUSE);
        if is_demo && !pad::demo_playing() {
            break Outcome::Lost;
        }
        if outcome != Outcome::Undecided {
            break outcome;
        }
    };
    *tally = world.tally;
    screen::fade_out();
    outcome
}

fn read_controls() -> Controls {
    Controls {
        stick: Vector::new(pad::x(), pad::y()),
        buttons: pad::Pad::First.held(),
    }
}
