//! The title, the figures around the field, and the notices over it.

use x4k_sdk::pad::Pad;
use x4k_sdk::prelude::*;

use crate::modes::{DEMO, KINDS, Kind};
use crate::rules::field::Colour;
use crate::rules::{Event, Game};
use crate::view::{self, Pose};
use crate::{scenery, sounds};

pub const HIGH_SCORE: Record = Record::new(0);
pub const BEST_CHAIN: Record = Record::new(1);

/// 1 once this entry of the menu has been won.
pub const fn star(entry: u8) -> Record {
    Record::new(2 + entry)
}

const TITLE_SCENE: Picture = picture!("assets/title.png", "colours 256");

/// The frames for which the title waits before the demo.
const PATIENCE: u16 = 500;

/// By entry of the menu.
const NAMES: Text = text!(
    "LEVEL 1\nLEVEL 3\nLEVEL 5\nLEVEL 7\nLEVEL 9\n  EASY \n NORMAL\n  HARD \n 2 PADS\n\
     \x20 No.1 \n  No.2 \n  No.3 \n  No.4 \n  No.5 \n  No.6 \n  No.7 \n  No.8 \n  No.9 \n\
     \x20No.10 \n No.11 \n No.12 \n No.13 \n No.14 \n No.15 \n No.16 \n No.17 \n No.18 \n\
     \x20No.19 \n No.20 \n No.21 \n No.22 \n No.23 \n No.24 "
);
pub const ENDINGS: Text = text!(
    " GAME OVER\nNEW RECORD!\n  YOU LOSE\n  YOU WIN!\n  2P WINS!\n  1P WINS!\n TRY AGAIN\n  SOLVED!"
);

/// These two are measured from the left of a field.
pub const SCORE: Text = text!("{plain}{at 16 234}{large}{08}");
pub const NO_NOTICE: Text = text!("{at 0 48}{erase 96 28}");

pub const DEMO_NOTICE: Text = text!("{plain}{at 208 16}{ink yellow}{shadow black}DEMO");
const PAUSE_NOTICE: Text = text!(
    "{plain}{at 72 116}{paper navy}{panel 112 48}{at 88 122}{scale 2}PAUSE\
     {scale 1}{at 84 148}{ink yellow}SELECT:QUIT"
);

/// Where the title's cursor is: on a kind of game, and on one game of each kind.
#[derive(Default)]
pub struct Menu {
    kind: u8,
    choices: [u8; 3],
}

impl Menu {
    /// Shows the title, and returns the entry that the player chose, or else the demo.
    pub fn choose(&mut self) -> u8 {
        open(TITLE_SCENE, sounds::TITLE);
        text!(
            "{plain}{shadow black}{at 148 160}{ink yellow}PUSH A\
             {at 24 184}{ink white}ENDLESS\nVERSUS\nPUZZLE\
             {at 92 184}{ink sky}←→\n↓\nA B\nSTART\
             {at 140 184}{ink silver}MOVE\nDROP\nTURN\nPAUSE\
             {at 12 238}{ink pink}BEST{8} CHAIN{3}"
        )
        .show()
        .number(HIGH_SCORE.get())
        .number(BEST_CHAIN.get());
        screen::fade_in();
        let mut patience = PATIENCE;
        while patience != 0 {
            patience -= 1;
            if pad::pressed(Buttons::STICK) {
                patience = PATIENCE;
                sounds::MOVE.play();
            }
            self.kind = pad::choose_y(self.kind, KINDS.len() as u8);
            let kind = &KINDS[usize::from(self.kind)];
            let choice = &mut self.choices[usize::from(self.kind)];
            *choice = pad::choose_x(*choice, kind.count);
            let entry = kind.first + *choice;
            text!("{plain}{at 58 160}◀{}▶{ink yellow}{}")
                .show()
                .choice(NAMES, entry)
                .choice(text!(" \n★"), star(entry).get() as u8);
            view::put_blob(
                8,
                179 + 12 * i16::from(self.kind),
                Colour::Yellow,
                Pose::Dot,
            );
            put_dancers();
            scenery::put_rabbit(196);
            frame::present();
            if frame::any_pressed() {
                sounds::START.play();
                return entry;
            }
        }
        DEMO
    }

    pub fn point_at_puzzle(&mut self, index: u8) {
        self.choices[2] = index;
    }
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

pub fn open_play(kind: &Kind) {
    open(kind.scene, kind.tune);
    kind.shrine.load();
    Plane::Front.draw(kind.shrine, 0, 0);
    kind.labels.show();
    screen::fade_in();
}

fn open(scene: Picture, tune: Music) {
    screen::clear();
    scene.load_palette();
    Page::new(0).draw(scene, 0, 0);
    view::load_art();
    scenery::CALM.load();
    tune.play();
}

pub fn show_figures(game: &Game) {
    text!("{plain}{at 40 113}{3}{at 24 143}{5}{at 48 173}{2}{at 8 203}{7}")
        .show()
        .number(game.level.into())
        .number(game.board.cleared.into())
        .number(BEST_CHAIN.get())
        .number(HIGH_SCORE.get());
}

/// The rounds that each side has won.
pub fn show_tally(first: u8, second: u8) {
    text!("{plain}{at 116 23}{ink yellow}{1}-{1}")
        .show()
        .number(first.into())
        .number(second.into());
}

pub fn show_task(number: u8, chain: u8, pairs_left: u16) {
    text!("{plain}{at 48 113}{2}{at 48 157}{ink yellow}{2}{at 48 203}{ink white}{2}")
        .show()
        .number(number.into())
        .number(chain.into())
        .number(pairs_left.into());
}

/// Over the field at `left`, for a step of a chain or anything more notable.
pub fn show_notice(left: i16, event: Event, game: &Game) {
    if event == Event::Popped {
        text!(
            "{plain}{at 8 48}{large}{ink yellow}{shadow maroon}{2}れんさ!\
             {plain}{at 16 66}{6}pt"
        )
        .show_at(left, 0)
        .number(game.board.chain.into())
        .number(game.points);
    } else {
        text!("{plain}{at 0 48}{erase 96 28}{at 8 48}{large}{ink lime}{shadow black}{}")
            .show_at(left, 0)
            .choice(
                text!("ALL CLEAR!\nLEVEL UP!"),
                event as u8 - Event::AllClear as u8,
            );
    }
}

pub fn either_pressed(buttons: Buttons) -> bool {
    (Pad::First.pressed() | Pad::Second.pressed()).has(buttons)
}

/// Holds the game until Start or Select, and returns whether the player wants to quit.
pub fn pause() -> bool {
    PAUSE_NOTICE.show();
    sound::pause_music(true);
    frame::wait(1);
    while !either_pressed(Buttons::START | Buttons::SELECT) {
        frame::wait(1);
    }
    PAUSE_NOTICE.erase();
    sound::pause_music(false);
    either_pressed(Buttons::SELECT)
}

pub fn show_ending(line: u8) {
    text!("{plain}{at 72 96}{ink yellow}{paper maroon}{panel 112 32}{at 84 104}{large}{}")
        .show()
        .choice(ENDINGS, line);
    frame::wait(40);
    frame::wait_for_press(400);
}
