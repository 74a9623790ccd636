//! kotoba's cartridge, played by someone who reads the screen; and its rules on the console.

use kotoba::computer::{STRENGTHS, choose};
use kotoba::language::{LANGUAGES, Language};
use kotoba::letters::letters;
use kotoba::opening;
use kotoba::rules::{Board, Duel, Move, ROW};
use x4k_console::{CLOCK_HZ, Console, Setup};
use x4k_tests::{Play, compile, compile_project, project, rom, traces_of};

use crate::{keep_picture, records, restarted, steer, wait_until};

/// From, whether down, the word, its romaji, then the two scores and the empty cells.
const MATCH: [(u8, bool, &str, &str, [u8; 3]); 8] = [
    (0, false, "かがくしき", "kagakushiki", [5, 0, 26]),
    (3, true, "しゆうしよく", "shuushoku", [5, 6, 21]),
    (16, true, "にんたい", "nintai", [9, 6, 18]),
    (1, true, "がくえんさい", "gakuensai", [9, 12, 13]),
    (4, true, "きかんしや", "kikansha", [14, 12, 9]),
    (2, true, "くわがたむし", "kuwagatamushi", [14, 18, 4]),
    (4, false, "きり", "kiri", [16, 18, 3]),
    (12, false, "かみ", "kami", [16, 20, 2]),
];
const MODULES: &str =
    "#![no_std] mod computer; mod dictionary; mod language; mod letters; mod opening; mod rules;
    use {computer::*, language::*, letters::*, rules::*, x4k_sdk::trace};";

fn on_console(main: &str) -> x4k_cart::Cartridge {
    compile_project(&project("games/kotoba").with_root(
        "src/test.rs",
        &format!("{MODULES} pub fn main() {{ {main} }}"),
    ))
}

fn match_opening() -> Duel {
    let mut duel = Duel::new(LANGUAGES[1].dictionary, 6);
    opening::classic(&mut duel, &letters("かさにはぬれ"));
    duel
}

fn match_moves() -> [Move; 8] {
    MATCH.map(|(cell, is_down, word, ..)| {
        let mut next = Move {
            cell,
            is_down,
            ..Move::default()
        };
        letters::<6>(word)
            .into_iter()
            .for_each(|letter| next.word.push(letter));
        next
    })
}

#[test]
fn the_worked_match_comes_out_natively_and_on_the_console() {
    // The last byte is 0 while the game goes on, and 2 when the second side has won.
    let expected: Vec<u32> = (1..)
        .zip(MATCH)
        .map(|(number, (.., [a, b, empty]))| u32::from_be_bytes([a, b, empty, number / 8 * 2]))
        .collect();
    let mut duel = match_opening();
    let native = match_moves().map(|next| {
        assert_eq!(duel.check(&next), Ok(()));
        duel.play(&next);
        u32::from_be_bytes([
            duel.scores[0],
            duel.scores[1],
            duel.empty_cells,
            duel.outcome().map_or(0, |end| end as u8 + 1),
        ])
    });
    assert_eq!(native, expected[..]);
    let program = on_console(&format!(
        "let mut duel = Duel::new(LANGUAGES[1].dictionary, 6);
        opening::classic(&mut duel, &letters(\"かさにはぬれ\"));
        for next in &{:?} {{
            assert!(duel.check(next).is_ok());
            duel.play(next);
            let end = duel.outcome().map_or(0, |end| end as u8 + 1);
            trace(u32::from_be_bytes([duel.scores[0], duel.scores[1], duel.empty_cells, end]));
        }}",
        match_moves()
    ));
    assert_eq!(traces_of(program), expected);
}

#[test]
fn the_computer_thinks_for_under_two_seconds() {
    time_the_computer(4);
}

#[test]
#[ignore = "takes a minute"]
fn the_computer_thinks_for_under_two_seconds_in_many_games() {
    time_the_computer(36);
}

/// Plays so many games in each language.
fn time_the_computer(games: u8) {
    let mut console = Console::new(on_console(&format!(
        "for language in &LANGUAGES {{ for game in 0..{games}_usize {{
            let mut duel = Duel::new(language.dictionary, if game % 2 == 0 {{ 8 }} else {{ 6 }});
            opening::scatter(&mut duel, language);
            let (mut next, mut missed) = (Move::default(), Missed::default());
            while duel.outcome().is_none() {{
                // The player also waits while their own move is reviewed.
                if duel.mover() == 1 {{ missed.review(&duel, 3) }}
                if choose(&duel, &STRENGTHS[game % 3], &mut next) {{ duel.play(&next) }} else {{ duel.pass() }}
                trace(0);
            }}
        }} }}"
    )));
    let mut moved_at = vec![0];
    while console.run_frame().is_ok() {
        moved_at.extend((!console.debug_output().is_empty()).then_some(console.clock()));
    }
    let longest = moved_at
        .windows(2)
        .map(|pair| pair[1] - pair[0])
        .max()
        .unwrap();
    println!(
        "the longest of {} waits took {longest} clocks",
        moved_at.len()
    );
    assert!(
        console.stop() == Some(x4k_console::Stop::Exited(0))
            && moved_at.len() > 50
            && longest < 2 * CLOCK_HZ
    );
}

type Glyph = [u16; 16];

/// The lowest bit of the ink of 16x16 dots of the text plane.
fn glyph(console: &Console, x: u32, y: u32) -> Glyph {
    std::array::from_fn(|row| {
        let word = |at| {
            u32::from(
                console
                    .peek_word(0xe0_0000 + (y + row as u32) * 128 + x / 16 * 2 + at)
                    .unwrap(),
            )
        };
        ((word(0) << 16 | word(2)) << (x % 16) >> 16) as u16
    })
}

/// The colours of a part of the picture: left, top, width and height.
fn area(console: &Console, [left, top, width, height]: [usize; 4]) -> Vec<u32> {
    (0..width * height)
        .map(|at| console.pixel(left + at % width, top + at / width))
        .collect()
}

/// The red and blue of the corner where the result is shown, if it is.
fn banner(console: &Console) -> Option<(u8, u8)> {
    let colours = area(console, [218, 34, 150, 3]);
    let [.., red, _, blue] = colours[0].to_be_bytes();
    let is_plain = colours.iter().all(|&colour| colour == colours[0]);
    (is_plain && red.min(blue) < 160).then_some((red, blue))
}

/// The mouse's arrow comes first, if it is shown; then the cursor's four sprites; then the mark of
/// whose turn it is. Gives the position and the pattern.
fn sprite(console: &Console, number: u32) -> [u16; 3] {
    let word = |offset| console.peek_word(0xeb_0000 + offset).unwrap();
    let start = (number + u32::from(word(4) & 0xff == 42)) * 8;
    [
        word(start).wrapping_sub(16),
        word(start + 2).wrapping_sub(16),
        word(start + 4) & 0xff,
    ]
}

fn points_down(console: &Console) -> bool {
    sprite(console, 0)[2].is_multiple_of(8)
}

fn is_red_s_turn(console: &Console) -> bool {
    sprite(console, 4)[0] < 100
}

#[derive(Clone, Copy, PartialEq)]
enum Device {
    Keys,
    Pad,
    Mouse,
}

/// Somebody at a game, who knows the letters from the letter grid.
struct Player {
    console: Console,
    language: &'static Language,
    side: u8,
    glyphs: Vec<Glyph>,
}

impl Player {
    /// `title` is the script that sets the options and begins.
    fn begin(mut console: Console, title: &str, language: usize, side: u8) -> Self {
        console.play("wait 70");
        keep_picture(&console, "kotoba-title");
        console.play(&format!("{title}\nwait 80\ntap a\nwait 10"));
        let language = &LANGUAGES[language];
        let glyphs = (0..language.grid_letters.into())
            .map(|key: u32| glyph(&console, 216 + key % 10 * 16, 96 + key / 10 * 16))
            .collect();
        console.play("tap b\nwait 10");
        assert!(console.reads_typed_text());
        Self {
            console,
            language,
            side,
            glyphs,
        }
    }

    fn centre(&self, cell: u8) -> (u32, u32) {
        let size = 192 / u32::from(self.side);
        (
            16 + u32::from(cell % ROW) * size + size / 2,
            32 + u32::from(cell / ROW) * size + size / 2,
        )
    }

    fn board(&self) -> Board {
        std::array::from_fn(|cell| {
            let (x, y) = self.centre(cell as u8);
            let shown = glyph(&self.console, x - 8, y - 8);
            let key = self.glyphs.iter().position(|&glyph| glyph == shown);
            key.filter(|_| x < 208 && y < 224)
                .map_or(0, |key| self.language.grid[key])
        })
    }

    /// The pad's taps that take the cursor to a move's start and direction.
    fn aim(&self, next: &Move) -> String {
        let ([x, y, _], size) = (sprite(&self.console, 0), 192 / u16::from(self.side));
        let cell = ((y - 32) / size * 8 + (x - 16) / size) as u8;
        let turns = u8::from(points_down(&self.console) != next.is_down);
        steer(cell, next.cell, ROW) + &format!("tap b times {turns}\n")
    }

    /// Plays a move, or passes. Typing is of English, and leaves the place to the game.
    fn enter(&mut self, device: Device, next: Option<&Move>) {
        let pass = self.language.grid_letters + 3;
        let key_of = |letter| {
            self.language
                .grid
                .iter()
                .position(|key| key == letter)
                .unwrap() as u8
        };
        let keys: Vec<u8> = next.map_or(vec![pass], |next| {
            next.word.spelling()[1..]
                .iter()
                .map(key_of)
                .chain([pass + 1])
                .collect()
        });
        let mut script = String::new();
        match (device, next) {
            (Device::Keys, None) => script += "tap key:0",
            (Device::Keys, Some(next)) => {
                let word = String::from_utf8_lossy(next.word.spelling()).to_lowercase();
                self.console
                    .play(&format!("type {word}\nwait 6\ntap key:return\nwait 6"));
                // The second confirms a place that the game has proposed.
                script += "tap key:return";
            }
            (Device::Pad, _) => {
                script = next.map_or(script, |next| self.aim(next)) + "tap a\nwait 6\n";
                for (from, to) in [0].iter().chain(&keys).zip(&keys) {
                    script += &(steer(*from, *to, 10) + "tap a\n");
                }
            }
            (Device::Mouse, _) => {
                let start = next.copied().unwrap_or_default();
                let (x, y) = self.centre(start.cell);
                let click = format!("click {x} {y}\nwait 6\n");
                self.console.play(&click);
                if points_down(&self.console) != start.is_down {
                    script += &click;
                }
                for key in keys.into_iter().map(u32::from) {
                    script += &format!("click {} {}\n", 224 + key % 10 * 16, 104 + key / 10 * 16);
                }
            }
        }
        self.console.play(&script);
    }

    fn await_reply(&mut self) {
        wait_until(&mut self.console, 300, |console| {
            !is_red_s_turn(console) || banner(console).is_some()
        });
        wait_until(&mut self.console, 300, |console| {
            is_red_s_turn(console) || banner(console).is_some()
        });
        self.console.wait(12);
    }

    /// Plays the longest words to the end of a game against the computer.
    fn finish(&mut self, device: Device, picture: &str) {
        let mut known = Duel::new(self.language.dictionary, self.side);
        while banner(&self.console).is_none() {
            keep_picture(&self.console, picture);
            known.board = self.board();
            let mut next = Move::default();
            let has_word = choose(&known, &STRENGTHS[2], &mut next);
            self.enter(device, has_word.then_some(&next));
            if has_word {
                known.play(&next);
            }
            self.await_reply();
        }
        self.console.wait(30);
        keep_picture(&self.console, &format!("{picture}-ending"));
    }

    fn letters_on_board(&self) -> usize {
        self.board().iter().filter(|&&letter| letter != 0).count()
    }
}

fn new_console() -> Console {
    Console::new(rom("kotoba"))
}

#[test]
fn the_worked_match_is_typed_as_romaji_and_listed() {
    let options = "tap right\ntap down\ntap left\ntap down\ntap left\ntap start";
    let mut player = Player::begin(new_console(), options, 1, 6);
    let mut duel = match_opening();
    player
        .console
        .play("type kakakaka\ntap key:return\nwait 30");
    keep_picture(&player.console, "kotoba-refused");
    player.console.play("tap key:backspace times 4\nwait 30");
    let mut list = String::new();
    for (turn, (next, (_, _, kana, romaji, _))) in match_moves().iter().zip(MATCH).enumerate() {
        assert_eq!(
            (player.board(), is_red_s_turn(&player.console)),
            (duel.board, turn % 2 == 0)
        );
        let keys = player
            .aim(next)
            .replace("tap b", "tap tab")
            .replace("tap ", "tap key:");
        player
            .console
            .play(&format!("{keys}type {romaji}\nwait 10"));
        keep_picture(&player.console, &format!("kotoba-{romaji}"));
        player.console.play("tap key:return\nwait 70");
        duel.play(next);
        let (x, y) = (224 + turn % 2 * 80, 101 + turn / 2 * 10);
        list += &format!("text::print({x}, {y}, \"{} {kana}\");", next.word.length);
    }
    let console = &player.console;
    keep_picture(console, "kotoba-ending");
    assert!(banner(console).is_some_and(|(red, blue)| blue / 2 > red));
    assert_eq!(records(console), [1, 0, 16]);

    let mut listed = Console::new(compile(&format!(
        "#![no_std] use x4k_sdk::*; pub fn main() {{ {list} frame::wait(99) }}"
    )));
    listed.wait(20);
    for (x, y) in (0..80).map(|key| (216 + key % 10 * 16, 96 + key / 10 * 16)) {
        assert_eq!(glyph(console, x, y), glyph(&listed, x, y));
    }
}

#[test]
fn the_pad_alone_beats_the_computer_and_adds_to_the_released_records() {
    // Games begun, wins and the best score, as the first release kept them.
    let mut released = Console::new(compile(
        "#![no_std] use x4k_sdk::*; pub fn main() { for (n, value) in [(0, 9), (1, 4), (2, 40)] { Record::new(n).set(value) } }",
    ));
    released.run_to_end();
    let mut player = Player::begin(restarted("kotoba", &released), "tap a", 0, 6);
    player.finish(Device::Pad, "kotoba-pad");
    assert!(banner(&player.console).is_some_and(|(red, blue)| red / 2 > blue));
    assert_eq!(records(&player.console), [10, 5, 40, 0, 0, 1]);
}

#[test]
fn typing_alone_wins_on_the_large_board() {
    let mut player = Player::begin(
        new_console(),
        "tap key:up\ntap key:right\ntap key:return",
        0,
        8,
    );
    assert_eq!(player.letters_on_board(), 8);
    player.finish(Device::Keys, "kotoba-large");
    let [games, wins, best, large_best, .., large_wins] = records::<10>(&player.console);
    assert_eq!([games, wins, best, large_wins], [1, 1, 0, 1]);
    assert!(large_best > 20, "{large_best}");

    let mut again = restarted("kotoba", &player.console);
    again.wait(70);
    assert_ne!(glyph(&again, 48, 48), glyph(&again, 340, 48), "a star");
    assert_eq!(
        Player::begin(again, "tap start", 0, 8).letters_on_board(),
        8,
        "the same options"
    );
}

#[test]
fn the_mouse_alone_wins_in_japanese() {
    let mut player = Player::begin(new_console(), "click 280 124\nclick 192 218", 1, 6);
    player.finish(Device::Mouse, "kotoba-mouse");
    let [games, wins, .., japanese_wins] = records::<14>(&player.console);
    assert_eq!([games, wins, japanese_wins], [1, 1, 1]);
}

#[test]
fn after_choosing_a_letter_the_whole_word_or_its_rest_may_be_typed() {
    let [whole, rest] = ["stone", "tone"].map(|typed| {
        let mut player = Player::begin(new_console(), "tap up\ntap left\ntap a", 0, 6);
        player.console.play(&format!(
            "click 30 46\nwait 6\ntype {typed}\ntap key:return\nwait 50"
        ));
        player.board()
    });
    assert!(whole == rest && whole.starts_with(b"STONE\0"));
}

#[test]
fn a_friend_plays_on_the_second_pad() {
    let mut player = Player::begin(new_console(), "tap down\ntap left\ntap a", 0, 6);
    player
        .console
        .play("tap key:0\nwait 140\ntap 2:select\nwait 110\ntap 2:a\nwait 70");
    assert!(player.letters_on_board() > 6 && is_red_s_turn(&player.console));
}

#[test]
fn there_are_two_hints_and_a_win_with_them_sets_no_record() {
    let mut player = Player::begin(new_console(), "tap start", 0, 6);
    for script in [
        "tap key:space\nwait 110\ntap key:return",
        "tap select\nwait 110\ntap a",
    ] {
        player.console.play(script);
        player.await_reply();
    }
    let board = player.board();
    player
        .console
        .play("tap key:space\nwait 110\ntap key:return\nwait 60");
    assert!(player.board() == board && is_red_s_turn(&player.console));
    player.finish(Device::Keys, "kotoba-hinted");
    assert!(banner(&player.console).is_some_and(|(red, blue)| red > blue));
    assert_eq!(records(&player.console), [1, 0, 0, 0, 0, 0]);
}

#[test]
fn a_game_can_be_given_up_and_the_next_opens_differently() {
    let setup = Setup {
        seed: 5,
        ..Setup::default()
    };
    let mut player = Player::begin(Console::with_setup(rom("kotoba"), setup), "tap start", 0, 6);
    let first = player.board();
    player
        .console
        .play("tap key:esc\nwait 20\ntap key:return\nwait 20");
    assert_eq!(player.board(), first);
    player.console.play("tap key:esc\nwait 20\ntap key:q");
    let player = Player::begin(player.console, "tap start", 0, 6);
    assert!(player.letters_on_board() == 6 && player.board() != first);
    assert_eq!(records(&player.console), [2, 0, 0]);
}

#[test]
fn hints_and_passes_alone_lose_to_normal() {
    let mut player = Player::begin(new_console(), "tap down\ntap right\ntap start", 0, 6);
    for turn in 0..30 {
        if banner(&player.console).is_none() {
            player.console.play(if turn < 2 {
                "tap key:space\nwait 110\ntap key:return"
            } else {
                "tap key:0"
            });
            player.await_reply();
        }
    }
    keep_picture(&player.console, "kotoba-lost");
    assert!(banner(&player.console).is_some_and(|(red, blue)| blue > red));
}

#[test]
#[ignore = "takes a minute"]
fn random_input_causes_no_fault_on_any_board() {
    for (seed, options) in (0..).zip([
        "",
        "tap up\ntap right",
        "tap right\ntap up\ntap right",
        "tap up\ntap left",
    ]) {
        let mut console = new_console();
        console.play(&format!("wait 70\n{options}\ntap start"));
        console.play_randomly(seed, 5000);
    }
}
