//! The title screen, its options, and the records that go with them.

use x4k_sdk::prelude::*;

use crate::computer::STRENGTHS;
use crate::input::{self, Action};
use crate::language::LANGUAGES;
use crate::{sounds, view};

const IDLE_FRAMES_BEFORE_DEMO: u16 = 900;
const LINES_TOP: i16 = 116;
const LINE_HEIGHT: i16 = 18;
const LINES: u8 = 3;
/// A click left of this steps an option back.
const CHOICES_MIDDLE: i16 = 200;

/// The classic openings come round in turn.
pub const GAMES_BEGUN: Record = Record::new(0);
pub const WINS: Record = Record::new(1);
/// On the small board. The next record is for the large one.
const BEST_SCORE: u8 = 2;
/// The first of the records for each opponent, board size and language.
const WINS_BY_OPTIONS: u8 = 4;

in_assets! {
    static CHOICES: [u8; LINES as usize] = [LANGUAGES.len() as u8, 1 + STRENGTHS.len() as u8, 3];
}

/// What the three lines are set to.
pub struct Options([u8; LINES as usize]);

impl Options {
    /// Those of the last game begun.
    pub fn load() -> Self {
        let mut choices = [0, 1, 0];
        save::load(&mut choices);
        Self(choices)
    }

    pub fn store(&self) {
        save::store(&self.0);
    }

    pub fn language(&self) -> u8 {
        self.0[0]
    }

    /// 0 is a second player, and the rest are the computer's strengths.
    pub fn opponent(&self) -> u8 {
        self.0[1]
    }

    pub fn is_large(&self) -> bool {
        self.0[2] == 1
    }

    pub fn is_classic(&self) -> bool {
        self.0[2] == 2
    }

    pub fn best_score(&self) -> Record {
        Record::new(BEST_SCORE + u8::from(self.is_large()))
    }

    pub fn wins(&self) -> Record {
        wins_on(
            2 * self.language() + u8::from(self.is_large()),
            self.opponent(),
        )
    }

    fn show(&self) {
        text!(
            "{plain}{large}{ink maroon}{at 160 116}◀ {} ▶{at 160 134}◀ {} ▶{at 160 152}◀ {} ▶\
             {small}{ink white}{at 16 240}Wins {3}  With these options {3}  Best {3}"
        )
        .show()
        .choice(text!("English    \nにほんご   "), self.language())
        .choice(
            text!("A friend   \nEasy       \nNormal     \nHard       "),
            self.opponent(),
        )
        .choice(text!("6x6        \n8x8        \n6x6 classic"), self.0[2])
        .number(WINS.get())
        .number(self.wins().get())
        .number(self.best_score().get());
    }
}

/// Boards are numbered small then large, for each language.
fn wins_on(board: u8, opponent: u8) -> Record {
    Record::new(WINS_BY_OPTIONS + 4 * board + opponent)
}

/// A star for each strength that has been beaten, on each board.
fn show_stars() {
    text!(
        "{plain}{shadow black}{at 16 24}English\n6x6\n8x8{at 308 24}にほんご\n6x6\n8x8{ink yellow}"
    )
    .show();
    for board in 0..4 {
        let mut cursor = text::character(
            40 + 292 * i16::from(board / 2),
            36 + 12 * i16::from(board % 2),
            ' ',
        );
        for opponent in 1..=STRENGTHS.len() as u8 {
            cursor = cursor.character(if wins_on(board, opponent).get() > 0 {
                '★'
            } else {
                '☆'
            });
        }
    }
}

/// Returns whether the player has asked for a game.
pub fn run(options: &mut Options) -> bool {
    keys::set_typing(false);
    view::begin_scene(picture!("assets/title.png", "colours 256"));
    sounds::TITLE.play();
    show_stars();
    text!(
        "{plain}{centre}{ink black}{at 192 94}Start each word on a letter that is there.\
         {at 192 104}It scores its length, from 2 to 6.\
         {left}{large}{at 76 116}Language{at 76 134}Opponent{at 76 152}Board\
         {small}{ink blue}{at 36 175}KEYS\nPAD\nMOUSE\
         {ink black}{at 84 175}Just type a word, then Return\n\
         A on a letter, spell, A on ●\nClick a letter, spell, click ●"
    )
    .show();
    let (mut line, mut idle_frames) = (0, 0);
    while idle_frames < IDLE_FRAMES_BEFORE_DEMO {
        if idle_frames == 0 {
            options.show();
        }
        text!("{plain}{large}{centre}{ink maroon}{at 192 211}Return, A or click here to begin")
            .blink();
        view::put_pointer(56, LINES_TOP + LINE_HEIGHT * i16::from(line));
        view::present();
        idle_frames += 1;
        let line_under_mouse = (mouse::y() - LINES_TOP) as u16 / LINE_HEIGHT as u16;
        let is_on_a_line = line_under_mouse < LINES.into();
        if mouse::moved() && is_on_a_line {
            (line, idle_frames) = (line_under_mouse as u8, 1);
        }
        let action = match input::read() {
            Action::None => continue,
            Action::Click if is_on_a_line && mouse::x() < CHOICES_MIDDLE => Action::Left,
            Action::Click if is_on_a_line => Action::Right,
            Action::Click | Action::Choose | Action::Play => return true,
            _ if pad::pressed(Buttons::START) => return true,
            action => action,
        };
        sounds::TICK.play();
        line = action.steer(line, 1, 1, LINES);
        let (choice, count) = (
            &mut options.0[usize::from(line)],
            CHOICES[usize::from(line)],
        );
        *choice = action.steer(*choice, count, count, 1);
        idle_frames = 0;
    }
    false
}
