//! Fifteen: slide the pieces until the picture is whole again.
#![no_std]
#![forbid(unsafe_code)]

pub mod rules;
mod view;

use x4k_sdk::mouse::Button;
use x4k_sdk::prelude::*;

use rules::{LAST_PIECE, Puzzle, Way};
use view::{PICTURES, View};

const IDLE_FRAMES_BEFORE_DEMO: u16 = 400;
const DEMO_SLIDES: usize = 14;
/// The default mode shows 164 frames in three seconds.
const FRAMES_IN_THREE_SECONDS: u8 = 164;

const CHOOSE: Effect = mml!("@marimba o5 g16", "in assets");
const SLIDE: Effect = mml!("A: @click c32 B: @marimba v12 o4 r32 c16", "in assets");
const HOME: Effect = mml!("A: @click c32 B: @musicbox o6 r32 c8", "in assets");
const BLOCKED: Effect = mml!("@tom v11 o3 g16", "in assets");
const FANFARE: Effect = mml!(
    "t170 ABC: l8 A: @bell o5 ceg>c4<g>c2 B: @brass o4 egb>e4c e2 C: @bass o2 c4gc4<g>c2",
    "in assets"
);

pub fn main() {
    view::set_up();
    let mut picture = 0;
    loop {
        music!("assets/tune.mml").play();
        picture = title(picture);
        if let Some(score) = play(picture) {
            ending(picture, &score);
        }
    }
}

#[derive(Default)]
struct Score {
    moves: u16,
    seconds: u16,
    thirds_of_frames: u8,
}

impl Score {
    fn count_frame(&mut self) {
        self.thirds_of_frames += 3;
        if self.thirds_of_frames >= FRAMES_IN_THREE_SECONDS {
            self.thirds_of_frames -= FRAMES_IN_THREE_SECONDS;
            self.seconds = self.seconds.saturating_add(1);
        }
    }
}

/// The fewest moves and the fewest seconds.
fn records(picture: u8) -> (Record, Record) {
    (Record::new(2 * picture), Record::new(2 * picture + 1))
}

fn show_time(fields: text::Cursor, seconds: u16) {
    fields
        .number((seconds / 60).into())
        .number((seconds % 60).into());
}

fn show_records(picture: u8) {
    let (moves, seconds) = records(picture);
    if moves.get() == 0 {
        text!("{plain}{ink silver}{at 256 214}NO RECORD YET").show();
    } else {
        let fields = text!("{plain}{ink yellow}{at 248 214}BEST{5}{3}:{02}").show();
        show_time(fields.number(moves.get()), seconds.get() as u16);
    }
}

/// Returns the picture to play.
fn title(mut picture: u8) -> u8 {
    loop {
        text!(
            "{clear}{plain}{centre}{ink silver}{at 310 82}PICTURE\
             {large}{ink white}{shadow black}{at 310 94}◀          ▶{at 310 94}{}\
             {plain}{ink silver}{at 252 158}STICK, 2468 OR\nCLICK: SLIDE\nB, 0:  NUMBERS\nSTART: PAUSE"
        )
        .show()
        .choice(view::NAMES, picture);
        show_records(picture);
        view::load_picture(picture, false);
        let mut view = View::new(true);
        let mut idle_frames = 0;
        loop {
            view.present(&Puzzle::SOLVED);
            text!("{plain}{centre}{large}{ink yellow}{shadow black}{at 310 126}PRESS A OR 5")
                .blink();
            let clicked = mouse::pressed(Button::Left);
            let step = match keys::digit() {
                Some(4) => -1,
                Some(6) => 1,
                _ if clicked && view::cell_under_mouse().is_none() => 1,
                _ => pad::step_x(),
            };
            idle_frames += 1;
            if step != 0 {
                CHOOSE.play();
                picture = (i16::from(picture + PICTURES) + step) as u8 % PICTURES;
                break;
            } else if clicked
                || pad::pressed(Buttons::A | Buttons::START)
                || keys::digit() == Some(5)
            {
                return picture;
            } else if idle_frames == IDLE_FRAMES_BEFORE_DEMO {
                demonstrate(picture);
                break;
            }
        }
    }
}

/// Makes a few slides and takes them back, unless the player presses something first.
fn demonstrate(picture: u8) {
    view::load_picture(picture, true);
    let (mut puzzle, mut view) = (Puzzle::SOLVED, View::new(false));
    let mut ways = [Way::Down; DEMO_SLIDES];
    let mut way = Way::Down;
    for step in 0..2 * DEMO_SLIDES {
        let cell = puzzle.gap();
        if step < DEMO_SLIDES {
            (way, _) = puzzle.wander(way);
            ways[step] = way;
        } else {
            way = ways[2 * DEMO_SLIDES - 1 - step].opposite();
            puzzle.slide(way);
        }
        view.start_glide(cell, way);
        for _ in 0..16 {
            view.present(&puzzle);
            if frame::any_pressed() {
                return;
            }
        }
    }
}

/// Returns the score, unless the player gives up.
fn play(picture: u8) -> Option<Score> {
    text!(
        "{clear}{plain}{centre}{ink silver}{at 310 82}MOVES{at 310 124}TIME\
         {left}{at 252 170}B, 0:  NUMBERS\nSTART: PAUSE\nSELECT: GIVE UP"
    )
    .show();
    show_records(picture);
    view::load_picture(picture, true);
    random::stir();
    let mut view = View::new(false);
    let mut puzzle = Puzzle::shuffled(|puzzle, step| {
        if step % 4 == 0 {
            SLIDE.play_transposed((step / 16) as i8);
            view.present(puzzle);
        }
    });

    let mut score = Score::default();
    let mut clicked = None;
    let (mut shown_moves, mut shown_seconds) = (u16::MAX, u16::MAX);
    while view.is_gliding() || !puzzle.is_solved() {
        // Large letters are slow, so each figure is drawn only when it changes.
        if core::mem::replace(&mut shown_moves, score.moves) != score.moves {
            text!("{plain}{wide}{at 280 96}{04}")
                .show()
                .number(score.moves.into());
        } else if core::mem::replace(&mut shown_seconds, score.seconds) != score.seconds {
            show_time(
                text!("{plain}{wide}{at 272 138}{02}:{02}").show(),
                score.seconds,
            );
        }
        view.present(&puzzle);
        score.count_frame();
        frame::pause_on_start(text!(
            "{plain}{paper navy}{at 80 110}{panel 96 36}{centre}{wide}{at 128 120}PAUSE"
        ));
        if pad::pressed(Buttons::SELECT) || keys::pressed() == Key::ESCAPE {
            return None;
        }
        if pad::pressed(Buttons::B) || keys::digit() == Some(0) {
            CHOOSE.play();
            view.shows_numbers = !view.shows_numbers;
        }
        if mouse::pressed(Button::Left) {
            clicked = view::cell_under_mouse();
        }
        // A click further along the gap's row or column slides each piece between in turn.
        let clicked_way = clicked.and_then(|cell| puzzle.way_from(cell));
        clicked = clicked_way.and(clicked);
        if let Some(way) = steered_way().or(clicked_way.filter(|_| !view.is_gliding()))
            && !puzzle.is_solved()
        {
            slide(&mut puzzle, way, &mut view, &mut score);
        }
    }
    Some(score)
}

fn steered_way() -> Option<Way> {
    const STICK: [Buttons; 4] = [Buttons::UP, Buttons::LEFT, Buttons::RIGHT, Buttons::DOWN];
    let phone_key = |way: Way| 2 * way as u8 + 2;
    Way::ALL
        .into_iter()
        .find(|&way| pad::repeated(STICK[way as usize]) || keys::digit() == Some(phone_key(way)))
}

fn slide(puzzle: &mut Puzzle, way: Way, view: &mut View, score: &mut Score) {
    let effect = match puzzle.slide(way) {
        Some(cell) => {
            view.start_glide(cell, way);
            score.moves = score.moves.saturating_add(1);
            if puzzle.piece_at(cell) == cell {
                HOME
            } else {
                SLIDE
            }
        }
        None => BLOCKED,
    };
    effect.play();
}

fn ending(picture: u8, score: &Score) {
    sound::stop_music();
    FANFARE.play();
    let (moves, seconds) = records(picture);
    let before = moves.get();
    let is_record = moves.lower(score.moves.into()) != before;
    seconds.lower(score.seconds.into());
    show_records(picture);
    text!("{plain}{at 246 166}{erase 130 42}{centre}{wide}{ink yellow}{shadow maroon}{at 310 168}SOLVED!{plain}{centre}{at 310 192}{}")
        .show()
        .choice(text!("PRESS A OR 5\n★ NEW RECORD ★"), is_record.into());

    let mut view = View::new(true);
    view.start_glide(LAST_PIECE, Way::Left);
    for frame in 0..=u16::MAX {
        if frame == 40 {
            view::load_picture(picture, false);
        }
        view::put_sparkles();
        view.present(&Puzzle::SOLVED);
        if frame > 40 && frame::any_pressed() {
            return;
        }
    }
}
