//! kotoba's cartridge, played by someone who reads the screen; and its rules on the console.

use kotoba::computer::{STRENGTHS, choose};
use kotoba::language::{LANGUAGES, Language};
use kotoba::letters::{Letter, letters};
use kotoba::rules::{Duel, Move};
use x4k_console::{CLOCK_HZ, Console};
use x4k_tests::{Play, compile_project, project, rom, traces_of};

use crate::{keep_picture, records, restarted, steer, wait_until};

/// From, whether down, the word, its romaji, then the two scores and the empty cells.
const MATCH: [(u8, bool, &str, &str, [u8; 3]); 8] = [
    (0, false, "かがくしき", "kagakushiki", [5, 0, 26]),
    (3, true, "しゆうしよく", "shuushoku", [5, 6, 21]),
    (12, true, "にんたい", "nintai", [9, 6, 18]),
    (1, true, "がくえんさい", "gakuensai", [9, 12, 13]),
    (4, true, "きかんしや", "kikansha", [14, 12, 9]),
    (2, true, "くわがたむし", "kuwagatamushi", [14, 18, 4]),
    (4, false, "きり", "kiri", [16, 18, 3]),
    (10, false, "かみ", "kami", [16, 20, 2]),
];
const MODULES: &str =
    "#![no_std] mod computer; mod dictionary; mod language; mod letters; mod rules;
    use {computer::*, language::*, letters::*, rules::*, x4k_sdk::trace};";

fn on_console(main: &str) -> x4k_cart::Cartridge {
    compile_project(&project("games/kotoba").with_root(
        "src/test.rs",
        &format!("{MODULES} pub fn main() {{ {main} }}"),
    ))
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
    let mut duel = Duel::new(LANGUAGES[1].dictionary, &letters("かさにはぬれ"));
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
        "let mut duel = Duel::new(LANGUAGES[1].dictionary, &letters(\"かさにはぬれ\"));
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
    let mut console = Console::new(on_console(
        "for language in &LANGUAGES { for (game, opening) in language.openings.iter().enumerate() {
            let (mut duel, mut next) = (Duel::new(language.dictionary, opening), Move::default());
            while duel.outcome().is_none() {
                if choose(&duel, &STRENGTHS[game % 3], &mut next) { duel.play(&next) } else { duel.pass() }
                trace(0);
            }
        } }",
    ));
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

/// The black dots of 16x16 on the text plane.
fn glyph(console: &Console, x: u32, y: u32) -> [u16; 16] {
    std::array::from_fn(|row| {
        console
            .peek_word(0xe0_0000 + (y + row as u32) * 128 + x / 8)
            .unwrap()
    })
}

fn grid_glyph(console: &Console, key: u32) -> [u16; 16] {
    glyph(console, 216 + key % 10 * 16, 96 + key / 10 * 16)
}

/// Reads the board by finding each cell's glyph on the letter grid.
fn board(console: &Console, language: &Language) -> [Letter; 36] {
    std::array::from_fn(|cell| {
        let shown = glyph(
            console,
            24 + cell as u32 % 6 * 32,
            39 + cell as u32 / 6 * 32,
        );
        let key = (0..language.grid_letters)
            .find(|&key| grid_glyph(console, key.into()) == shown && shown != [0; 16]);
        key.map_or(0, |key| language.grid[usize::from(key)])
    })
}

/// The result is then written over the letter grid.
fn is_over(console: &Console) -> bool {
    grid_glyph(console, 0) == [0; 16]
}

fn sprite_position(console: &Console, number: u32) -> [u16; 2] {
    [0, 2].map(|offset| {
        console
            .peek_word(0xeb_0000 + number * 8 + offset)
            .unwrap()
            .wrapping_sub(16)
    })
}

/// The cursor's four sprites come first, and then the mark of whose turn it is.
fn cursor(console: &Console) -> u8 {
    let [x, y] = sprite_position(console, 0);
    ((y - 32) / 32 * 6 + (x - 16) / 32) as u8
}

fn points_down(console: &Console) -> bool {
    console.peek(0xeb_0005) == Some(4 + 6 * 4)
}

fn is_first_side_s_turn(console: &Console) -> bool {
    sprite_position(console, 4)[0] < 100
}

fn begun(options: &str) -> Console {
    let mut console = Console::new(rom("kotoba"));
    console.play(&format!("wait 70\n{options}\nwait 10"));
    keep_picture(&console, "kotoba-title");
    console.play("tap start\nwait 80");
    console
}

#[test]
fn the_worked_match_is_typed_as_romaji() {
    let language = &LANGUAGES[1];
    let mut console =
        begun("tap right\nwait 6\ntap down\nwait 6\ntap left\nwait 6\ntap down\nwait 6\ntap right");
    assert!(console.reads_typed_text());
    let mut duel = Duel::new(language.dictionary, &letters("かさにはぬれ"));
    console.play("type kakakaka\ntap key:return\nwait 30");
    keep_picture(&console, "kotoba-refused");
    console.play("tap key:backspace times 4\nwait 30");
    for (next, (.., romaji, _)) in match_moves().iter().zip(MATCH) {
        assert_eq!(
            (board(&console, language), is_first_side_s_turn(&console)),
            (duel.board, !duel.is_second)
        );
        let turn = if points_down(&console) == next.is_down {
            ""
        } else {
            "tap key:tab\n"
        };
        let steps = steer(cursor(&console), next.cell, 6).replace("tap ", "tap key:");
        console.play(&format!("{steps}{turn}type {romaji}\nwait 10"));
        keep_picture(&console, &format!("kotoba-{romaji}"));
        console.play("tap key:return\nwait 90");
        duel.play(next);
    }
    assert!(is_over(&console));
    keep_picture(&console, "kotoba-ending");
    assert_eq!(records(&console), [1, 0, 16]);
}

#[test]
fn the_stick_alone_beats_the_computer_in_english() {
    let language = &LANGUAGES[0];
    let mut console = begun("");
    let mut known = Duel::new(language.dictionary, &language.openings[0]);
    while !is_over(&console) {
        known.board = board(&console, language);
        let mut next = Move::default();
        let mut script = String::new();
        let mut keys = vec![38];
        if choose(&known, &STRENGTHS[2], &mut next) {
            script = steer(cursor(&console), next.cell, 6)
                + if points_down(&console) == next.is_down {
                    ""
                } else {
                    "tap b\n"
                };
            keys = next.word.spelling()[1..]
                .iter()
                .map(|letter| letter - b'A')
                .chain([39])
                .collect();
            known.play(&next);
        }
        script += "tap a\n";
        for (from, to) in [0].iter().chain(&keys).zip(&keys) {
            script += &(steer(*from, *to, 10) + "tap a\n");
        }
        console.play(&script);
        keep_picture(&console, "kotoba-english");
        wait_until(&mut console, 300, |console| {
            !is_first_side_s_turn(console) || is_over(console)
        });
        wait_until(&mut console, 300, |console| {
            is_first_side_s_turn(console) || is_over(console)
        });
        console.wait(10);
    }
    let [games, wins, best] = records(&console);
    assert!((games, wins) == (1, 1) && best >= 12, "{wins} {best}");

    let mut again = restarted("kotoba", &console);
    again.play("wait 70\ntap a\nwait 80\ntap select\nwait 110\ntap a");
    wait_until(&mut again, 300, |console| !is_first_side_s_turn(console));
    assert_eq!(
        board(&again, language)[0],
        language.openings[1][0],
        "the next opening, with a hint played on it"
    );
}
