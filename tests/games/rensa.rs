//! Rensa, played through the pad by a bot that looks at the sprite table and the BG map.

use std::fs;

use ::rensa::rules::Game;
use ::rensa::rules::field::{BOTTOM_ROW, COLUMNS, Colour, Field, Spot, TOP_ROW};
use serde_json::Value;
use x4k_cart::Cartridge;
use x4k_console::{Console, Input, Pad, Setup};
use x4k_tests::{Play, compile_project, project, rom, shared, traces_of, workspace};

use crate::{records, restarted};

const SPRITES: u32 = 0xEB_0000;
const BACK_PLANE: u32 = 0xEB_C000;
/// In the firmware's status block.
const FRAME_COUNT: u32 = 0x300;
const DROPPED_FRAMES: u32 = 0x302;

/// As the game lays out its blob patterns.
const FIRST_BLOB: u16 = 64;
const POSES: u16 = 10;
const SHOCK: u16 = 2;
const SQUASHED: u16 = 4;
const DOT: u16 = 9;

struct Player {
    console: Console,
    /// What was held in each frame that the game presented.
    history: Vec<Pad>,
}

impl Player {
    /// With the first pair in play.
    fn start(cartridge: Cartridge, seed: u32) -> Self {
        let mut console = Console::with_setup(
            cartridge,
            Setup {
                seed,
                ..Setup::default()
            },
        );
        console.play("wait 80\ntap a");
        let mut player = Self {
            console,
            history: Vec::new(),
        };
        assert!(player.hold_until(Pad::empty(), 300, Self::has_pair));
        player.history = vec![Pad::empty()];
        player
    }

    fn word(&self, address: u32) -> u16 {
        self.console.peek_word(address).unwrap()
    }

    /// Holds `pad` until the game has presented one more frame.
    fn hold(&mut self, pad: Pad) {
        self.console.input(Input::pad(pad));
        let count = self.word(FRAME_COUNT);
        while self.word(FRAME_COUNT) == count {
            self.console
                .run_frame()
                .unwrap_or_else(|stop| panic!("{stop}"));
        }
        self.history.push(pad);
    }

    fn hold_until(&mut self, pad: Pad, limit: u32, done: impl Fn(&Self) -> bool) -> bool {
        (0..limit).any(|_| {
            self.hold(pad);
            done(self)
        })
    }

    fn tap(&mut self, pad: Pad, times: i16) {
        for _ in 0..times {
            (0..5).for_each(|frame| self.hold(if frame < 2 { pad } else { Pad::empty() }));
        }
    }

    /// The colour and pose of a sprite, if it is a blob.
    fn blob(&self, sprite: u32) -> Option<(Colour, u16)> {
        let frame = (self.word(SPRITES + 8 * sprite + 4) & 0xFF).checked_sub(FIRST_BLOB)?;
        let colour = *Colour::ALL.get(usize::from(frame / POSES))?;
        (self.word(SPRITES + 8 * sprite + 6) != 0).then_some((colour, frame % POSES))
    }

    fn shows(&self, pose: u16) -> bool {
        (0..128)
            .filter_map(|sprite| self.blob(sprite))
            .any(|blob| blob.1 == pose)
    }

    /// The pair is sprites 0 and 1, and the dots under it are next.
    fn has_pair(&self) -> bool {
        self.blob(2).is_some_and(|(_, pose)| pose == DOT)
    }

    fn position(&self, sprite: u32) -> (u16, u16) {
        (
            self.word(SPRITES + 8 * sprite),
            self.word(SPRITES + 8 * sprite + 2),
        )
    }

    fn field(&self) -> Field {
        let mut field = Field::EMPTY;
        for spot in Spot::visible().filter(|spot| spot.column() < COLUMNS) {
            let tile =
                self.word(BACK_PLANE + 256 * spot.row() as u32 + 20 + 4 * spot.column() as u32);
            if tile & 0xFC != 0 {
                field[spot] = Some(Colour::ALL[usize::from(tile >> 8 & 15) - 1]);
            }
        }
        field
    }

    /// Plays a pair towards a chain of `goal`, and returns the steps that it then saw pop.
    fn take_turn(&mut self, goal: u8) -> u8 {
        let colours = [0, 1].map(|sprite| self.blob(sprite).unwrap().0);
        let (column, turns, expected) = plan(&self.field(), colours, goal);
        self.tap(Pad::empty(), 1);
        self.tap(
            if turns == 3 { Pad::B } else { Pad::A },
            [0, 1, 2, 1][turns],
        );
        self.tap(
            if column < 2 { Pad::LEFT } else { Pad::RIGHT },
            (column - 2).abs(),
        );
        assert!(self.hold_until(Pad::DOWN, 100, |player| !player.has_pair()));
        let mut steps = 0;
        while !self.has_pair() {
            assert!(
                self.hold_until(Pad::empty(), 200, |player| player.has_pair()
                    || player.shows(SHOCK))
            );
            if self.shows(SHOCK) {
                steps += 1;
                self.hold_until(Pad::empty(), 100, |player| !player.shows(SHOCK));
            }
        }
        assert_eq!((steps, &self.field()), (expected.chain, &expected.field));
        steps
    }
}

/// Drops blobs into columns, in order, and runs the chain.
fn after(field: &Field, drops: &[(i16, Colour)]) -> Game {
    let mut game = Game {
        field: field.clone(),
        ..Game::at_level(1)
    };
    for &(column, colour) in drops {
        game.field[Spot::new(0, column)] = Some(colour);
        game.field.settle(|_, _| {});
    }
    while game.start_pop() != 0 {
        game.finish_pop();
        game.field.settle(|_, _| {});
    }
    game
}

/// Sets off a chain of `goal` if it can, and else builds the longest that two more blobs would.
fn plan(field: &Field, [pivot, partner]: [Colour; 2], goal: u8) -> (i16, usize, Game) {
    let moves = (0..COLUMNS).flat_map(|column| (0..4).map(move |turns| (column, turns)));
    let outcomes = moves.filter_map(|(column, turns)| {
        let mut drops = [(column, pivot), (column + [0, 1, 0, -1][turns], partner)];
        if turns == 2 {
            drops.reverse();
        }
        let fits = drops.iter().all(|drop| (0..COLUMNS).contains(&drop.0));
        fits.then(|| (column, turns, after(field, &drops)))
    });
    let merit = |(_, _, game): &(i16, usize, Game)| {
        let blobs = Spot::visible().filter(|&spot| game.field[spot].is_some());
        let heights = blobs.map(|spot| match spot.row() - TOP_ROW {
            ..3 => 2000,
            _ => i32::from(BOTTOM_ROW - spot.row()),
        });
        let triggers = (0..COLUMNS).flat_map(|column| {
            Colour::ALL[..3]
                .iter()
                .map(move |&colour| [(column, colour); 2])
        });
        let promise = triggers
            .map(|drops| after(&game.field, &drops).chain)
            .max()
            .unwrap();
        (
            game.chain >= goal,
            100 * i32::from(promise) - 50 * i32::from(game.chain) - heights.sum::<i32>(),
        )
    };
    outcomes.max_by_key(merit).unwrap()
}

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

#[test]
#[ignore = "rewrites games/rensa/assets/demo.txt, as a change of the game's timing needs"]
fn record_the_demo() {
    let source = fs::read_to_string(workspace("games/rensa/src/lib.rs")).unwrap();
    let seeded = source.replace("random::stir()", "random::seed(DEMO_SEED)");
    let mut player = Player::start(
        compile_project(&project("games/rensa").with_file("src/lib.rs", seeded)),
        0,
    );
    assert!((0..40).any(|_| player.take_turn(5) >= 5));
    player.tap(Pad::empty(), 10);
    let lines = player.history.chunk_by(|one, next| one == next).map(|run| {
        let held = run[0]
            .iter_names()
            .map(|(name, _)| format!(" {}", name.to_lowercase()));
        format!("{}{}\n", run.len(), String::from_iter(held))
    });
    let heading = "# Written by the test `record_the_demo`.\n".to_owned();
    fs::write(
        workspace("games/rensa/assets/demo.txt"),
        heading + &String::from_iter(lines),
    )
    .unwrap();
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
