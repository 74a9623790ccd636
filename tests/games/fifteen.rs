//! fifteen, solved by a player who sees only the screen.

use std::collections::{HashSet, VecDeque};

use x4k_console::{Console, Setup};
use x4k_tests::{Play, compile, rom};

use crate::{front_cell, keep_picture, records, restarted, wait_until};

const STICK: [&str; 4] = ["up", "left", "right", "down"];
const TO_3X3: &str = "tap down\nwait 20\n";
const TO_5X5: &str = "tap up\nwait 20\n";
const TO_FUNFAIR: &str = "tap left\nwait 20\n";

/// The pieces in reading order, with the last one's number for the gap.
fn board(console: &Console, side: u8) -> Vec<u8> {
    let cells = 12 / side;
    let place = |piece: u8| u32::from(8 - side * cells / 2 + piece * cells);
    (0..side * side)
        .map(
            |cell| match front_cell(console, place(cell % side), place(cell / side)) as u8 {
                0 => side * side - 1,
                pattern => (pattern - 1) / (cells * cells),
            },
        )
        .collect()
}

/// The whole picture is laid out as a solved 4x4, whatever the size that was played.
fn is_whole(console: &Console) -> bool {
    board(console, 4).into_iter().eq(0..16) && front_cell(console, 11, 11) != 0
}

fn dots(console: &Console, left: usize, top: usize, width: usize, height: usize) -> Vec<u32> {
    (0..width * height)
        .map(|dot| console.pixel(left + dot % width, top + dot / width))
        .collect()
}

fn board_dots(console: &Console) -> Vec<u32> {
    dots(console, 32, 32, 192, 192)
}

/// Brings the pieces home a few at a time. Each slide is given as how far its piece moves, in cells.
fn solve(mut board: Vec<u8>, side: u8) -> Vec<i8> {
    let groups: &[&[u8]] = match side {
        3 => &[&[0, 1, 2], &[3, 4, 5, 6, 7]],
        4 => &[
            &[0],
            &[1],
            &[2, 3],
            &[4],
            &[5],
            &[6, 7],
            &[8, 12],
            &[9, 10, 11, 13, 14],
        ],
        _ => &[
            &[0],
            &[1],
            &[2],
            &[3, 4],
            &[5],
            &[10],
            &[15, 20],
            &[6],
            &[7],
            &[8, 9],
            &[11],
            &[16, 21],
            &[12],
            &[13, 14],
            &[17, 18, 19, 22, 23],
        ],
    };
    let (missing, side) = (side * side - 1, usize::from(side));
    let (mut slides, mut settled) = (Vec::new(), Vec::new());
    for &group in groups {
        let mut seen = HashSet::new();
        let mut queue = VecDeque::from([(board, slides)]);
        let cell_of = |board: &[u8], piece| board.iter().position(|&each| each == piece).unwrap();
        (board, slides) = loop {
            let (board, slides) = queue.pop_front().expect("the puzzle can be solved");
            if group
                .iter()
                .all(|&piece| board[usize::from(piece)] == piece)
            {
                break (board, slides);
            }
            let gap = cell_of(&board, missing);
            for from in (0..board.len()).filter(|from| {
                (from / side).abs_diff(gap / side) + (from % side).abs_diff(gap % side) == 1
            }) {
                let mut next = board.clone();
                next.swap(from, gap);
                let what_matters = group
                    .iter()
                    .fold(from, |key, &piece| key * 32 + cell_of(&next, piece));
                if !settled.contains(&board[from]) && seen.insert(what_matters) {
                    queue.push_back((next, [&slides[..], &[gap as i8 - from as i8]].concat()));
                }
            }
        };
        settled.extend(group);
    }
    slides
}

fn shuffled(seed: u32, start: &str) -> Console {
    let mut console = Console::with_setup(
        rom("fifteen"),
        Setup {
            seed,
            ..Setup::default()
        },
    );
    console.wait(70);
    keep_picture(&console, "fifteen-title");
    assert!(is_whole(&console));
    console.play(&format!("{start}\nwait 100"));
    console
}

/// Returns the number of slides.
fn play_out(console: &mut Console, side: u8, buttons: [&str; 4]) -> u32 {
    let slides = solve(board(console, side), side);
    assert!(slides.len() > 10);
    for slide in &slides {
        assert!(!is_whole(console));
        let ways = [-(side as i8), -1, 1, side as i8];
        let way = ways.iter().position(|each| each == slide).unwrap();
        console.play(&format!("tap {}", buttons[way]));
    }
    console.wait(80);
    assert!(is_whole(console), "the last piece has returned");
    slides.len() as u32
}

#[test]
fn the_stick_alone_solves_it_and_the_record_survives() {
    let mut console = shuffled(1, "tap a");
    let start = console.frame();
    console.play("tap b");
    keep_picture(&console, "fifteen");
    let slides = play_out(&mut console, 4, STICK);
    keep_picture(&console, "fifteen-ending");
    let [moves, seconds] = records(&console);
    assert_eq!(moves, slides);
    assert!(
        seconds.abs_diff((console.frame() - start) as u32 * 1000 / 54_665) <= 1,
        "{seconds}"
    );

    let (mut again, mut fresh) = (restarted("fifteen", &console), Console::new(rom("fifteen")));
    again.wait(70);
    fresh.wait(70);
    assert_ne!(
        again.picture().pixels(),
        fresh.picture().pixels(),
        "the title shows the record"
    );
}

#[test]
fn equalling_the_record_is_no_new_one() {
    let (mut first, mut second) = (shuffled(1, "tap a"), shuffled(1, "tap a"));
    let slides = play_out(&mut first, 4, STICK);
    for (address, &byte) in (0xed_0000..).zip(first.save_ram()) {
        second.poke(0xe8_e00d, 0x31).unwrap();
        second.poke(address, byte).unwrap();
    }
    assert_eq!(records(&second), [slides]);
    assert_eq!(play_out(&mut second, 4, STICK), slides);
    let verdict = |console| dots(console, 248, 140, 126, 8);
    assert!(verdict(&first) != verdict(&second));
}

#[test]
fn the_phone_keys_solve_another_picture() {
    let mut console = shuffled(2, "tap key:6\nwait 30\ntap key:5");
    let slides = play_out(&mut console, 4, ["key:2", "key:pad4", "key:6", "key:pad8"]);
    assert!(matches!(records(&console), [0, 0, moves] if moves == slides));
}

#[test]
fn a_click_slides_the_pieces_between_it_and_the_gap() {
    let mut console = shuffled(3, "click 100 100");
    let before = board(&console, 4);
    let gap = before.iter().position(|&piece| piece == 15).unwrap();
    let far = gap / 4 * 4 + if gap % 4 < 2 { 3 } else { 0 };
    console.play(&format!(
        "click {} {}\nwait 40",
        56 + far % 4 * 48,
        56 + far / 4 * 48
    ));
    let mut expected = before.to_vec();
    expected.remove(gap);
    expected.insert(far, 15);
    assert_eq!(board(&console, 4), expected);
}

#[test]
fn the_other_sizes_have_records_of_their_own() {
    for (side, choose, record) in [(3, TO_3X3, 32), (5, TO_5X5, 16)] {
        let mut console = shuffled(4, &format!("{choose}tap a"));
        let slides = play_out(&mut console, side, STICK);
        let records: [u32; 48] = records(&console);
        assert_eq!(records[record], slides);
        assert_eq!(records.iter().filter(|&&value| value != 0).count(), 2);
    }
}

#[test]
fn the_mouse_chooses_a_size_and_slides_its_pieces() {
    let mut console = shuffled(5, "click 364 120\nwait 20\nclick 100 100");
    let before = board(&console, 5);
    let gap = before.iter().position(|&piece| piece == 24).unwrap();
    let next = if gap < 5 { gap + 5 } else { gap - 5 };
    console.play(&format!(
        "click {} {}\nwait 20",
        64 + next % 5 * 32,
        64 + next / 5 * 32
    ));
    assert_eq!(board(&console, 5)[gap], before[next]);
}

fn follow_hints(choose: &str, side: u8) {
    let mut console = shuffled(6, &format!("{choose}tap a"));
    let before = board(&console, side);
    console.play("tap a\nwait 30");
    assert_eq!(board(&console, side), before, "the first press only points");
    console.play("press a");
    wait_until(&mut console, 4000, is_whole);
    assert_eq!(records(&console), [0; 48]);
}

#[test]
fn hints_solve_it_but_set_no_record() {
    follow_hints(TO_3X3, 3);
}

#[test]
#[ignore = "takes some seconds"]
fn hints_solve_the_larger_boards() {
    follow_hints("", 4);
    follow_hints(&format!("{TO_FUNFAIR}{TO_5X5}"), 5);
}

#[test]
fn an_a_held_from_the_title_asks_for_no_hint() {
    let mut console = shuffled(7, &format!("{TO_3X3}press a"));
    let slides = play_out(&mut console, 3, STICK);
    assert_eq!(records::<33>(&console)[32], slides);
}

#[test]
fn the_funfair_moves_while_it_is_shuffled_and_fuji_does_not() {
    for (choose, moving) in [(TO_FUNFAIR, 12..=15), ("", 0..=0)] {
        let mut console = shuffled(8, &format!("{choose}tap a"));
        let pieces = |console: &Console| -> Vec<_> {
            (0..16)
                .filter(|&cell| board(console, 4)[cell] != 15)
                .map(|cell| dots(console, 32 + cell % 4 * 48, 32 + cell / 4 * 48, 48, 48))
                .collect()
        };
        let before = pieces(&console);
        console.wait(16);
        let changed = pieces(&console)
            .iter()
            .zip(&before)
            .filter(|(now, then)| now != then)
            .count();
        assert!(moving.contains(&changed), "{changed} pieces changed");
        console.wait(16);
        assert!(pieces(&console) == before, "the animation loops");
    }
}

#[test]
fn the_goal_is_the_picture_at_half_size() {
    let mut console = Console::new(rom("fifteen"));
    console.play("wait 70\ntap right\nwait 20");
    let picture = board_dots(&console);
    console.play("tap a\nwait 100");
    let green = |dot: u32| dot >> 8 & 255;
    let error: u32 = (0..)
        .zip(dots(&console, 263, 80, 96, 96))
        .map(|(dot, goal)| {
            let corner = dot / 96 * 384 + dot % 96 * 2;
            let mean = [0, 1, 192, 193]
                .map(|step| green(picture[corner + step]))
                .iter()
                .sum::<u32>()
                / 4;
            mean.abs_diff(green(goal))
        })
        .sum();
    assert!(error / (96 * 96) < 12, "{error}");
}

#[test]
fn a_pause_hides_the_board() {
    let (mut one, mut other) = (shuffled(1, "tap a"), shuffled(2, "tap a"));
    let before = board_dots(&one);
    assert_ne!(board(&one, 4), board(&other, 4));
    for console in [&mut one, &mut other] {
        console.play("tap b\ntap start\nwait 30");
    }
    assert!(board_dots(&one) == board_dots(&other));
    one.play("tap start\nwait 30\ntap b");
    let changed = board_dots(&one)
        .iter()
        .zip(&before)
        .filter(|(now, then)| now != then)
        .count();
    assert!(changed <= 16 * 16, "only the marker has moved: {changed}");
}

/// The released game kept the moves and seconds of its three pictures in records 0 to 5.
#[test]
fn released_records_belong_to_the_same_pictures_at_4x4() {
    let writer = compile(
        "#![no_std] use x4k_sdk::*; pub fn main() { \
         for n in 0..6 { Record::new(n).set(if n < 4 { 1 } else { 999 }) } }",
    );
    let mut released = Console::new(writer);
    released.run_to_end();
    let mut console = restarted("fifteen", &released);
    console.play("wait 70\ntap right times 2\ntap a\nwait 100");
    let slides = play_out(&mut console, 4, STICK);
    assert_eq!(records(&console), [1, 1, 1, 1, slides]);
}

#[test]
fn the_demo_ends_at_a_press_and_sets_no_record() {
    let mut console = shuffled(9, TO_3X3);
    for press in ["wait 30\ntap left", ""] {
        wait_until(&mut console, 500, |console| !is_whole(console));
        console.play(&format!("wait 60\n{press}"));
        wait_until(
            &mut console,
            if press.is_empty() { 600 } else { 20 },
            is_whole,
        );
    }
    assert_eq!(records(&console), [0; 48]);
}
