//! Rensa, played through the pad by a bot that looks at the sprite table and the BG map.

use std::fs;

use ::rensa::rules::field::{BOTTOM_ROW, Spot};
use serde_json::Value;
use x4k_console::{Console, Pad};
use x4k_tests::bots::rensa::{Player, SHOCK, SQUASHED};
use x4k_tests::{Play, compile_project, project, rom, shared, traces_of};

use crate::{records, restarted};

/// In the firmware's status block.
const DROPPED_FRAMES: u32 = 0x302;

#[test]
fn the_pad_alone_reaches_a_chain_of_four_and_then_game_over() {
    let mut player = Player::start(rom("rensa"), 1);
    let dropped = player.word(DROPPED_FRAMES);
    assert!((0..40).any(|_| player.take_turn(4) >= 4));
    assert_eq!(player.word(DROPPED_FRAMES), dropped);

    // Left in the middle, pairs soon block the entry. The field drops away, and the title returns.
    let is_over = |player: &Player| player.word(0xEB_0806) != 0;
    assert!(player.hold_until(Pad::DOWN, 5000, is_over));
    assert!(player.field()[Spot::ENTRY].is_some());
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
    let mut player = Player::start(rom("rensa"), 0);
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
    let mut player = Player::start(rom("rensa"), 0);
    let dropped = player.word(DROPPED_FRAMES);
    let floor = 16 + 16 * BOTTOM_ROW as u16;
    assert!(player.hold_until(Pad::empty(), 500, |player| player.position(0).1 == floor));
    assert!(!player.hold_until(Pad::empty(), 20, |player| !player.has_pair()));
    assert!(player.hold_until(Pad::empty(), 8, |player| player.shows(SQUASHED)));
    assert_eq!(player.word(DROPPED_FRAMES), dropped);
}

#[test]
fn start_pauses() {
    let mut player = Player::start(rom("rensa"), 0);
    player.console.play("wait 30\ntap start\nwait 30");
    let position = player.position(0);
    player.console.play("hold left for 60");
    assert_eq!(player.position(0), position);
    player.console.play("tap start\nwait 30");
    assert!(player.position(0).1 > position.1);
}

#[test]
fn the_demo_shows_a_chain_and_sets_no_record() {
    let mut player = Player {
        console: Console::new(rom("rensa")),
        history: Vec::new(),
    };
    assert!(player.hold_until(Pad::empty(), 700, Player::has_pair));
    let save = player.console.save_ram().to_vec();
    let (mut steps, mut was_popping) = (0, false);
    while steps < 4 {
        player.hold(Pad::empty());
        assert!(
            player.history.len() < 3000,
            "the demo needs recording again"
        );
        let is_popping = player.shows(SHOCK);
        steps = if player.has_pair() {
            0
        } else {
            steps + u8::from(is_popping && !was_popping)
        };
        was_popping = is_popping;
    }
    assert!(player.hold_until(Pad::empty(), 300, Player::has_pair));
    assert_eq!(player.console.save_ram(), save);
}

/// Compiles the rules with a program that traces each case's step scores and final field.
fn check_on_the_console(cases: &str) {
    const PROGRAM: &str = r#"#![no_std]
        pub mod rules;
        use rules::{Game, field::{Colour, Spot}};
        use x4k_sdk::{data, trace};

        fn spot(index: usize) -> Spot {
            Spot::new(1 + index as i16 / 6, index as i16 % 6)
        }

        pub fn main() {
            for case in data!("fields").chunks(78) {
                let mut game = Game::at_level(1);
                for (index, &cell) in case.iter().enumerate() {
                    game.field[spot(index)] = Colour::ALL.into_iter().find(|&colour| colour as u8 == cell);
                }
                loop {
                    game.field.settle(|_, _| {});
                    match game.start_pop() {
                        0 => break,
                        points => trace(points),
                    }
                    game.finish_pop();
                }
                for index in 0..78 {
                    trace(game.field[spot(index)].map_or(0, |colour| colour as u32));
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
