//! Fifteen: slide the pieces until the picture is whole again.
#![no_std]
#![forbid(unsafe_code)]

mod hint;
mod pictures;
pub mod rules;
mod view;

use core::mem::replace;

use x4k_sdk::mouse::Button;
use x4k_sdk::prelude::*;

use hint::Hinter;
use rules::{Puzzle, Way};
use view::View;

const IDLE_FRAMES_BEFORE_DEMO: u16 = 400;
/// The default mode shows 164 frames in three seconds.
const FRAMES_IN_THREE_SECONDS: u8 = 164;
/// By the number of stars.
const STARS: Text = text!("☆☆☆\n★☆☆\n★★☆\n★★★");

const CHOOSE: Effect = mml!("@marimba o5 g16", "in assets");
const RATTLE: Effect = mml!("A: @click c32 B: @marimba v12 o4 r32 c16", "in assets");
const SLIDE: Effect = effect!("assets/sound/slide.wav");
const HOME: Effect = mml!("@musicbox o6 r16 c8", "in assets");
const BLOCKED: Effect = effect!("assets/sound/knock.wav");
const HINT: Effect = mml!("@chime v11 o5 l32 eg>c8", "in assets");
const FANFARE: Effect = mml!(
    "t170 ABC: l8 A: @bell o5 ceg>c4<g>c2 B: @brass o4 egb>e4c e2 C: @bass o2 c4gc4<g>c2",
    "in assets"
);
const APPLAUSE: Effect = effect!("assets/sound/applause.wav", "volume 11");

pub fn main() {
    view::set_up();
    let mut choice = Choice {
        picture: 0,
        side: 4,
    };
    loop {
        pictures::TITLE_TUNE.play();
        let is_demo = !title(&mut choice);
        play(choice, is_demo);
    }
}

#[derive(Clone, Copy)]
struct Choice {
    picture: u8,
    side: u8,
}

impl Choice {
    /// The fewest moves and the fewest seconds. Each size has sixteen records: 4x4, 5x5, then 3x3.
    fn records(self) -> (Record, Record) {
        let first = (self.side - 1) % 3 * 16 + 2 * self.picture;
        (Record::new(first), Record::new(first + 1))
    }

    fn stars(self) -> u8 {
        match self.records().0.get() {
            0 => 0,
            moves => rules::stars(self.side, moves),
        }
    }

    fn show_records(self) {
        let (moves, seconds) = self.records();
        if moves.get() == 0 {
            text!("{plain}{paper navy}{ink silver}{at 256 214}NO RECORD YET").show();
        } else {
            let fields = text!("{plain}{paper navy}{ink yellow}{at 248 214}BEST{5}{3}:{02}").show();
            show_time(fields.number(moves.get()), seconds.get() as u16);
        }
    }
}

#[derive(Default)]
struct Score {
    moves: u16,
    seconds: u16,
    thirds_of_frames: u8,
    is_helped: bool,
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

fn show_time(fields: text::Cursor, seconds: u16) {
    fields
        .number((seconds / 60).into())
        .number((seconds % 60).into());
}

fn all_stars() -> u8 {
    let mut stars = 0;
    for picture in 0..pictures::COUNT {
        for side in 3..6 {
            stars += Choice { picture, side }.stars();
        }
    }
    stars
}

/// Returns whether the player has started, rather than left it to the demo.
fn title(choice: &mut Choice) -> bool {
    text!(
        "{clear}{plain}{ink navy}{at 248 78}{fill 126 128}\
         {paper navy}{centre}{ink silver}{at 311 194}{2} OF 54 ★\
         {plain}{centre}{ink white}{shadow black}{at 192 243}←→ PICTURE  ↑↓ SIZE  SLIDE: STICK, 2468, CLICK"
    )
    .show()
    .number(all_stars().into());
    let whole = Puzzle::solved(4);
    loop {
        text!(
            "{plain}{ink navy}{at 272 86}{fill 80 16}{paper navy}{centre}{large}{ink white}\
             {at 258 86}◀{at 364 86}▶{at 312 86}{}{at 258 112}▼{at 364 112}▲{at 312 112}{}\
             {ink yellow}{at 312 136}{}"
        )
        .show()
        .choice(pictures::NAMES, choice.picture)
        .choice(text!("3 x 3\n4 x 4\n5 x 5"), choice.side - 3)
        .choice(STARS, choice.stars());
        text!("{plain}{at 248 214}{erase 128 8}").show();
        choice.show_records();
        let mut view = View::whole(choice.picture);
        let mut idle_frames = 0;
        let way = loop {
            view.present(&whole);
            text!("{plain}{paper navy}{centre}{large}{ink white}{at 312 166}PRESS A OR 5").blink();
            let clicked = mouse::pressed(Button::Left);
            idle_frames += 1;
            if let Some(way) = steered_way() {
                break way;
            } else if clicked && view.cell_under_mouse().is_none() {
                break match (mouse::y() < 108, mouse::x() < 280) {
                    (true, true) => Way::Left,
                    (true, false) => Way::Right,
                    (false, true) => Way::Down,
                    (false, false) => Way::Up,
                };
            } else if clicked
                || pad::pressed(Buttons::A | Buttons::START)
                || keys::digit() == Some(5)
            {
                return true;
            } else if idle_frames == IDLE_FRAMES_BEFORE_DEMO {
                return false;
            }
        };
        CHOOSE.play();
        match way {
            Way::Left => choice.picture = (choice.picture + pictures::COUNT - 1) % pictures::COUNT,
            Way::Right => choice.picture = (choice.picture + 1) % pictures::COUNT,
            Way::Up => choice.side = 3 + (choice.side + 1) % 3,
            Way::Down => choice.side = 3 + (choice.side + 2) % 3,
        }
    }
}

/// The demo follows the hints until the player presses something.
fn play(choice: Choice, is_demo: bool) {
    view::show_goal(choice.picture, choice.side);
    text!(
        "{clear}{plain}{ink silver}{at 256 180}MOVES{at 328 180}TIME\
         {centre}{ink white}{shadow black}{at 192 243}{}"
    )
    .show()
    .choice(
        text!("A,5 HINT  B,0 NUMBERS  START PAUSE  SELECT QUIT\nDEMO: PRESS A"),
        is_demo.into(),
    );
    choice.show_records();
    pictures::TUNES[usize::from(choice.picture)].play();
    random::stir();
    let mut hinter = Hinter::default();
    let mut view = View::cut(choice.picture, choice.side);
    let mut puzzle = Puzzle::shuffled(choice.side, |puzzle, step| {
        if step % 4 == 0 {
            RATTLE.play_transposed((step / 16) as i8);
            view.present(puzzle);
        }
    });

    let shuffle = puzzle.clone();
    let mut score = Score::default();
    let (mut clicked, mut wants_hint) = (None, false);
    let (mut shown_moves, mut shown_seconds) = (u16::MAX, u16::MAX);
    while view.is_gliding() || !puzzle.is_solved() {
        // A frame has time for one figure or for the search, which runs ahead of any request.
        if replace(&mut shown_moves, score.moves) != score.moves {
            text!("{plain}{large}{at 256 190}{5}")
                .show()
                .number(score.moves.into());
        } else if replace(&mut shown_seconds, score.seconds) != score.seconds {
            show_time(
                text!("{plain}{large}{at 320 190}{3}:{02}").show(),
                score.seconds,
            );
        } else {
            let advice = hinter.think(&puzzle);
            view.hint = advice.filter(|_| wants_hint || is_demo);
        }
        view.present(&puzzle);
        score.count_frame();
        if is_demo && (frame::any_pressed() || pad::pressed(Buttons::STICK))
            || pad::pressed(Buttons::SELECT)
            || keys::pressed() == Key::ESCAPE
        {
            return;
        }
        // The notice covers the board, or a pause would be free time to think.
        frame::pause_on_start(text!(
            "{plain}{ink navy}{at 32 32}{fill 192 192}{paper navy}{ink white}{centre}{wide}{at 128 108}PAUSE\
             {small}{ink silver}{at 128 136}PRESS START"
        ));
        if pad::pressed(Buttons::B) || keys::digit() == Some(0) {
            CHOOSE.play();
            view.shows_numbers = !view.shows_numbers;
        }
        if mouse::pressed(Button::Left) {
            clicked = view.cell_under_mouse();
        }
        // A click further along the gap's row or column slides each piece between in turn.
        let clicked_way = clicked.and_then(|cell| puzzle.way_from(cell));
        clicked = clicked_way.and(clicked);
        let mut queued_way = clicked_way;
        // An A that is still held from the title must not spoil the game for the records.
        if pad::pressed(Buttons::A)
            || score.is_helped && pad::repeated(Buttons::A)
            || keys::digit() == Some(5)
            || mouse::pressed(Button::Right)
            || is_demo
        {
            queued_way = queued_way.or(view.hint);
            wants_hint = true;
            if !is_demo && !replace(&mut score.is_helped, true) {
                HINT.play();
                text!("{plain}{ink sky}{at 248 214}HINT: NO RECORD").show();
            }
        }
        if let Some(way) = steered_way().or(queued_way.filter(|_| !view.is_gliding()))
            && !puzzle.is_solved()
        {
            // The hints go on for as long as they are followed.
            wants_hint &= view.hint.take().is_none_or(|hint| hint == way);
            slide(&mut puzzle, way, &mut view, &mut score);
        }
    }
    if !is_demo {
        ending(choice, &score, shuffle, &mut hinter);
    }
}

fn steered_way() -> Option<Way> {
    const STICK: [Buttons; 4] = [Buttons::UP, Buttons::LEFT, Buttons::RIGHT, Buttons::DOWN];
    let phone_key = |way: Way| 2 * way as u8 + 2;
    Way::ALL
        .into_iter()
        .find(|&way| pad::repeated(STICK[way as usize]) || keys::digit() == Some(phone_key(way)))
}

fn slide(puzzle: &mut Puzzle, way: Way, view: &mut View, score: &mut Score) {
    /// A piece that comes home chimes higher the further right it is.
    const PENTATONIC: [i8; 5] = [0, 2, 4, 7, 9];
    let Some(cell) = puzzle.slide(way) else {
        return BLOCKED.play();
    };
    view.start_glide(cell, way);
    score.moves = score.moves.saturating_add(1);
    SLIDE.play();
    if puzzle.is_home(cell) {
        HOME.play_transposed(PENTATONIC[usize::from(cell % puzzle.side())]);
    }
}

/// Meanwhile the hinter solves the same shuffle, to give the player a figure to beat.
fn ending(choice: Choice, score: &Score, mut shuffle: Puzzle, hinter: &mut Hinter) {
    const FRAMES_BEFORE_WHOLE: u8 = 40;
    sound::stop_music();
    FANFARE.play();
    let (mut stars, mut is_record) = (0, false);
    if !score.is_helped {
        APPLAUSE.play();
        let (moves, seconds) = choice.records();
        let before = moves.get();
        is_record = moves.lower(score.moves.into()) != before;
        seconds.lower(score.seconds.into());
        stars = rules::stars(choice.side, score.moves.into());
        choice.show_records();
    }
    text!(
        "{plain}{at 0 243}{erase 384 9}{ink navy}{at 248 78}{fill 126 100}{paper navy}{centre}{wide}\
         {ink yellow}{shadow maroon}{at 312 86}SOLVED!{at 312 112}{}{plain}{paper navy}{centre}{at 312 140}{}\
         {left}{ink silver}{at 256 160}COMPUTER"
    )
    .show()
    .choice(STARS, stars)
    .choice(text!("PRESS A OR 5\n★ NEW RECORD ★"), is_record.into());

    let mut puzzle = Puzzle::solved(choice.side);
    let mut view = View::cut(choice.picture, choice.side);
    view.is_whole = true;
    view.start_glide(puzzle.gap(), Way::Left);
    let (mut frames, mut computer_moves) = (0u8, 0);
    while frames <= FRAMES_BEFORE_WHOLE || !frame::any_pressed() {
        if frames == FRAMES_BEFORE_WHOLE {
            (puzzle, view) = (Puzzle::solved(4), View::whole(choice.picture));
        }
        if let Some(way) = hinter.think(&shuffle) {
            shuffle.slide(way);
            computer_moves += 1;
            text!("{plain}{paper navy}{at 344 160}{3}")
                .show()
                .number(computer_moves);
        }
        view::put_sparkles();
        view.present(&puzzle);
        frames = frames.saturating_add(1);
    }
}
