//! The title, the figures around the field, and the notices over it.

use x4k_sdk::prelude::*;

use crate::rules::Game;
use crate::rules::field::Colour;
use crate::view::{self, Pose};
use crate::{scenery, sounds};

pub const HIGH_SCORE: Record = Record::new(0);
pub const BEST_CHAIN: Record = Record::new(1);

const TITLE_SCENE: Picture = picture!("assets/title.png", "colours 256");
const PLAY_SCENE: Picture = picture!("assets/scene.png", "colours 256");
/// In front of the blobs, so that its roof covers the hidden row.
const SHRINE: Map = map!("assets/shrine.png", "cell 8, at 72, palette 8");

/// The frames for which the title waits before the demo.
const PATIENCE: u16 = 500;

pub const CHAIN_NOTICE: Text = text!(
    "{plain}{at 80 48}{scale 2}{ink yellow}{shadow maroon}{2}{scale 1}{large}れんさ!\
     {at 96 68}{small}{ink white}{shadow black}{6}pt"
);
pub const ALL_CLEAR_NOTICE: Text =
    text!("{plain}{at 128 80}{centre}{scale 2}{ink yellow}{shadow maroon}ALL\nCLEAR!");
pub const LEVEL_UP_NOTICE: Text =
    text!("{plain}{at 128 48}{centre}{large}{ink lime}{shadow black}LEVEL UP!");
pub const PAUSE_NOTICE: Text = text!("{at 128 128}{centre}{scale 2}{shadow black}PAUSE");
pub const DEMO_NOTICE: Text = text!("{plain}{at 208 16}{ink yellow}{shadow black}DEMO");

/// Lets the player choose a level to start at, and returns whether they want to play.
pub fn title(first_level: &mut u16) -> bool {
    open(TITLE_SCENE, sounds::TITLE);
    scenery::CALM.load();
    text!(
        "{plain}{shadow black}{at 144 160}{ink yellow}PUSH A\
         {at 12 184}{ink sky}←→\n↓\nA B\nSTART\
         {at 60 184}{ink white}MOVE\nDROP\nTURN\nPAUSE\
         {at 116 184}{ink lime}JOIN 4\nALIKE\nTO POP\nTHEM!\
         {at 12 238}{ink pink}BEST{8} CHAIN{3}"
    )
    .show()
    .number(HIGH_SCORE.get())
    .number(BEST_CHAIN.get());
    screen::fade_in();
    let mut patience = PATIENCE;
    while patience != 0 {
        patience -= 1;
        if pad::step_x() != 0 {
            *first_level = 1 + 2 * u16::from(pad::choose_x((*first_level / 2) as u8, 5));
            patience = PATIENCE;
            sounds::MOVE.play();
        }
        put_dancers();
        scenery::put_rabbit();
        frame::present();
        text!("{plain}{at 64 160}{shadow black}◀LEVEL {1}▶")
            .show()
            .number((*first_level).into());
        if frame::any_pressed() {
            sounds::START.play();
            screen::fade_out();
            return true;
        }
    }
    screen::fade_out();
    false
}

fn put_dancers() {
    let (mut x, mut phase) = (72, (frame::count() as u8).wrapping_mul(3));
    for colour in Colour::ALL {
        let height = Angle(phase & 127).wave(20);
        let pose = if height < 5 {
            Pose::Squashed
        } else {
            Pose::Whole
        };
        view::put_blob(x, 132 - height, colour, pose);
        (x, phase) = (x + 24, phase.wrapping_sub(20));
    }
}

pub fn open_play() {
    open(PLAY_SCENE, sounds::PLAY);
    SHRINE.load();
    Plane::Front.draw(SHRINE, 0, 0);
    text!(
        "{ink sky}{at 204 34}NEXT{at 8 101}LEVEL{at 8 131}POPPED{at 8 161}LONGEST{at 8 191}RECORD"
    )
    .show();
    screen::fade_in();
}

fn open(scene: Picture, tune: Music) {
    screen::clear();
    scene.load_palette();
    Page::new(0).draw(scene, 0, 0);
    tune.play();
}

pub fn show_score(game: &Game) {
    text!("{plain}{at 96 234}{large}{shadow black}{08}")
        .show()
        .number(game.score);
}

pub fn show_figures(game: &Game) {
    show_score(game);
    text!("{plain}{at 40 113}{3}{at 24 143}{5}{at 48 173}{2}{at 8 203}{7}")
        .show()
        .number(game.level().into())
        .number(game.cleared.into())
        .number(BEST_CHAIN.get())
        .number(HIGH_SCORE.get());
}

pub fn game_over(is_record: bool) {
    text!("{plain}{at 128 88}{centre}{scale 2}{ink pink}{shadow maroon}GAME\nOVER").show();
    if is_record {
        text!("{plain}{at 128 144}{centre}{ink yellow}{shadow black}NEW RECORD!").show();
        scenery::CHEERING.load();
    }
    frame::wait(40);
    frame::wait_for_press(400);
}
