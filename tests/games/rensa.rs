//! Rensa, played through the pad by a bot that looks at the sprite table and the BG map.

use std::fs;

use ::rensa::rules::field::{BOTTOM_ROW, Colour, Field, Spot};
use serde_json::Value;
use x4k_console::{Console, Input, Pad};
use x4k_sdk::Random;
use x4k_tests::bots::rensa::{BURSTING, Player, SQUASHED};
use x4k_tests::{Play, compile, compile_project, project, rom, shared, traces_of};

use crate::{records, restarted};

/// In the firmware's status block.
const DROPPED_FRAMES: u32 = 0x302;

/// Scripts for the title's menu.
const EASY: &str = "tap down";
const HARD: &str = "tap down\ntap right times 2";
const TWO_PADS: &str = "tap down\ntap left";
const PUZZLES: &str = "tap up";

/// The BG column of the second field of a versus game.
const RIVAL: u32 = 19;

fn stones_in(field: &Field) -> usize {
    Spot::all()
        .filter(|&spot| field.has(spot, Colour::Stone))
        .count()
}

/// The entries of the menu that have been won.
fn stars(console: &Console) -> Vec<usize> {
    let records: [u32; 35] = records(console);
    Vec::from_iter((0..33).filter(|entry| records[2 + entry] != 0))
}

#[test]
fn the_pad_alone_reaches_a_chain_of_four_and_then_game_over() {
    let mut player = Player::start(rom("rensa"), 1, "");
    let dropped = player.word(DROPPED_FRAMES);
    assert!((0..40).any(|_| player.take_turn(4) >= 4));
    assert_eq!(player.word(DROPPED_FRAMES), dropped);

    // Left in the middle, pairs soon block the entry. The field drops away, and the title returns.
    let is_blocked = |player: &Player| player.field()[Spot::ENTRY].is_some();
    assert!(player.hold_until(Pad::DOWN, 5000, is_blocked));
    assert!(player.hold_until(Pad::DOWN, 20, |player| player.field() == Field::EMPTY));
    let [high_score, longest_chain] = records(&player.console);
    assert!(high_score >= 40 + 320 + 640 + 1280 && longest_chain >= 4);

    player
        .console
        .play("release down\nwait 150\ntap a\nwait 120");
    let mut next_day = restarted("rensa", &player.console);
    next_day.wait(70);
    let records_line =
        |console: &Console| console.picture().pixels()[238 * 256..246 * 256].to_vec();
    assert!(records_line(&player.console) == records_line(&next_day));
}

#[test]
fn input_shows_within_two_frames_and_repeats() {
    let mut player = Player::start(rom("rensa"), 0, "");
    player.console.wait(20);
    let (x, _) = player.position(0);
    player.console.play("hold right for 2");
    assert_eq!(player.position(0).0, x + 16);
    player.console.play("hold b for 2");
    assert!(player.position(1).0 < player.position(0).0);

    player.console.play("wait 5\nhold left for 8");
    assert_eq!(player.position(0).0, x);
    player.console.play("wait 2\nhold right for 16");
    assert_eq!(player.position(0).0, x + 3 * 16);
}

#[test]
fn a_pair_rests_before_it_locks_and_squashes_as_it_does() {
    let mut player = Player::start(rom("rensa"), 0, "");
    let dropped = player.word(DROPPED_FRAMES);
    let floor = 16 + 16 * BOTTOM_ROW as u16;
    assert!(player.hold_until(Pad::empty(), 500, |player| player.position(0).1 == floor));
    assert!(!player.hold_until(Pad::empty(), 20, |player| !player.has_pair()));
    assert!(player.hold_until(Pad::empty(), 8, |player| player.shows(SQUASHED)));
    assert_eq!(player.word(DROPPED_FRAMES), dropped);
}

#[test]
fn start_pauses_and_select_then_quits() {
    let mut player = Player::start(rom("rensa"), 0, "");
    player.console.play("wait 30\ntap start\nwait 30");
    let position = player.position(0);
    player.console.play("hold left for 60");
    assert_eq!(player.position(0), position);
    player.console.play("tap start\nwait 30");
    assert!(player.position(0).1 > position.1);
    player.console.play("tap select\nwait 60");
    assert!(player.has_pair());
    player.console.play("tap start\ntap select\nwait 120");
    assert!(player.is_at_title());
}

#[test]
fn the_demo_plays_until_a_press_and_sets_no_record() {
    let mut player = Player::start(rom("rensa"), 0, "");
    player.console.play("tap start\ntap select\nwait 120");
    let save = player.console.save_ram().to_vec();
    assert!(player.hold_until(Pad::empty(), 700, Player::has_pair));
    assert!(player.hold_until(Pad::empty(), 3000, |player| player.shows(BURSTING)));
    assert!(player.hold_until(Pad::empty(), 600, Player::has_pair));
    player.console.play("tap a\nwait 120");
    assert!(player.is_at_title());
    assert_eq!(player.console.save_ram(), save);
}

#[test]
fn records_of_the_released_game_are_shown_and_kept() {
    let writer = compile(
        "#![no_std] use x4k_sdk::*; pub fn main() { Record::new(0).set(123456); Record::new(1).set(7) }",
    );
    let mut released = Console::new(writer);
    released.run_to_end();
    let [mut old, mut new] = [restarted("rensa", &released), Console::new(rom("rensa"))];
    old.wait(80);
    new.wait(80);
    let records_line =
        |console: &Console| console.picture().pixels()[238 * 256..246 * 256].to_vec();
    assert!(records_line(&old) != records_line(&new));
    old.play("tap a\nwait 100\nhold down for 200");
    assert_eq!(records(&old), [123_456, 7]);
    assert!(stars(&old).is_empty());
}

#[test]
fn the_strongest_computer_buries_a_player_who_does_not_fight() {
    let mut player = Player::start(rom("rensa"), 0, HARD);
    let is_hit = |player: &Player| stones_in(&player.field()) >= 24;
    assert!(
        [Pad::LEFT, Pad::RIGHT]
            .into_iter()
            .cycle()
            .take(12)
            .any(|side| player.hold_until(side, 400, is_hit))
    );
    assert!(player.hold_until(Pad::DOWN, 3000, Player::is_at_title));
    assert!(stars(&player.console).is_empty());
}

#[test]
#[ignore = "plays a whole match"]
fn chains_beat_the_weakest_computer() {
    let mut player = Player::start(rom("rensa"), 1, EASY);
    let mut was_hit = false;
    while player.hold_until(Pad::empty(), 900, |player| {
        player.has_pair() || player.is_at_title()
    }) && !player.is_at_title()
    {
        was_hit |= stones_in(&player.field_at(RIVAL)) != 0;
        player.play_pair(3);
    }
    assert!(was_hit);
    assert_eq!(stars(&player.console), [5]);
}

#[test]
fn the_second_pad_plays_the_second_field() {
    let mut player = Player::start(rom("rensa"), 0, TWO_PADS);
    player.console.play("press 2:down\nwait 80");
    assert_eq!(player.field(), Field::EMPTY);
    assert_ne!(player.field_at(RIVAL), Field::EMPTY);
    player.console.play("wait 400\ntap a\nwait 100");
    assert!(player.has_pair() && stars(&player.console).is_empty());
    player.console.play("wait 400\ntap a\nwait 120");
    assert!(player.is_at_title());
    assert_eq!(stars(&player.console), [8]);
}

#[test]
fn a_failed_puzzle_comes_again_and_a_solved_one_leads_to_the_next() {
    let mut player = Player::start(rom("rensa"), 0, PUZZLES);
    let first = player.field();
    assert!(!player.hold_until(Pad::empty(), 420, |player| !player.has_pair()));
    player
        .console
        .play("hold left for 20\nhold down for 60\nwait 150\ntap a");
    assert!(player.hold_until(Pad::empty(), 300, Player::has_pair));
    assert_eq!((player.field(), stars(&player.console)), (first, vec![]));

    assert_eq!(player.play_pair(2).chain, 2);
    player.console.play("wait 220\ntap a");
    assert!(player.hold_until(Pad::empty(), 300, Player::has_pair));
    assert_ne!(player.field(), first);
    assert_eq!(stars(&player.console), [9]);
}

/// Compiles the rules with a program that traces each case's step scores and final field.
fn check_on_the_console(cases: &str) {
    const PROGRAM: &str = r#"#![no_std]
        pub mod rules;
        use rules::{board::Board, field::{Colour, Spot}};
        use x4k_sdk::{data, trace};

        fn spot(index: usize) -> Spot {
            Spot::new(1 + index as i16 / 6, index as i16 % 6)
        }

        pub fn main() {
            for case in data!("fields").chunks(78) {
                let mut board = Board::EMPTY;
                for (index, &cell) in case.iter().enumerate() {
                    if cell != 0 {
                        board.put(spot(index), Colour::ALL[usize::from(cell - 1)], 0);
                    }
                }
                loop {
                    board.settle();
                    match board.pop() {
                        0 => break,
                        points => trace(points),
                    }
                }
                for index in 0..78 {
                    trace(board.field[spot(index)].map_or(0, |colour| colour as u32));
                }
            }
        }"#;
    let cells = |rows: &Value| {
        let letters = rows
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|row| row.as_str().unwrap().chars());
        Vec::from_iter(letters.map(|letter| ".RGBYP".find(letter).unwrap() as u8))
    };
    let (mut fields, mut expected) = (Vec::new(), Vec::new());
    for line in cases.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        fields.extend(cells(&case["field"]));
        expected.extend(serde_json::from_value::<Vec<u32>>(case["step_scores"].clone()).unwrap());
        expected.extend(cells(&case["after"]).into_iter().map(u32::from));
    }
    let project = project("games/rensa")
        .with_root("src/cases.rs", PROGRAM)
        .with_file("fields", fields);
    assert!(!expected.is_empty() && traces_of(compile_project(&project)) == expected);
}

#[test]
fn the_compiled_rules_score_the_listed_chains() {
    check_on_the_console(include_str!("../../games/rensa/tests/rules/chains.jsonl"));
}

#[test]
#[ignore = "reads ../shared"]
fn the_compiled_rules_score_the_published_19_chains() {
    check_on_the_console(&fs::read_to_string(shared("games/rensa-published.jsonl")).unwrap());
}

#[test]
#[ignore = "a soak"]
fn random_play_faults_no_mode() {
    for (seed, menu) in (1..).zip(["", EASY, HARD, TWO_PADS, PUZZLES]) {
        let mut player = Player::start(rom("rensa"), seed, menu);
        let mut dice = Random::new(seed);
        for _ in 0..1000 {
            // Without Start and Select, which would mostly pause or quit.
            player
                .console
                .input(Input::pad(Pad::from_bits_truncate(dice.below(64) as _)));
            player.console.wait(5);
        }
    }
}
