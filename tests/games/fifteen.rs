//! fifteen, solved by a player who sees only the screen.

use std::collections::{HashSet, VecDeque};

use x4k_console::{Console, Setup};
use x4k_tests::{Play, rom};

use crate::{front_cell, keep_picture, records, restarted};

const GAP: u8 = 15;
type Board = [u8; 16];

fn board(console: &Console) -> Board {
    std::array::from_fn(|cell| {
        match front_cell(console, 2 + cell as u32 % 4 * 3, 2 + cell as u32 / 4 * 3) as u8 {
            0 => GAP,
            pattern => (pattern - 1) / 9,
        }
    })
}

/// Brings the pieces home a few at a time. Each slide is given as how far its piece moves, in cells.
fn solve(mut board: Board) -> Vec<i8> {
    let (mut slides, mut settled) = (Vec::new(), Vec::new());
    for group in [
        &[0, 1][..],
        &[2, 3],
        &[4, 5],
        &[6, 7],
        &[8, 12],
        &[9, 10, 11, 13, 14],
    ] {
        let mut seen = HashSet::new();
        let mut queue = VecDeque::from([(board, slides)]);
        (board, slides) = loop {
            let (board, slides) = queue.pop_front().expect("the puzzle can be solved");
            if group
                .iter()
                .all(|&piece| board[usize::from(piece)] == piece)
            {
                break (board, slides);
            }
            let gap = board.iter().position(|&piece| piece == GAP).unwrap();
            for from in (0..16usize)
                .filter(|from| (from / 4).abs_diff(gap / 4) + (from % 4).abs_diff(gap % 4) == 1)
            {
                let mut next = board;
                next.swap(from, gap);
                let what_matters =
                    next.map(|piece| (piece == GAP || group.contains(&piece)).then_some(piece));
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
    assert_eq!(board(&console), std::array::from_fn(|cell| cell as u8));
    console.play(&format!("{start}\nwait 150"));
    console
}

/// Returns the number of slides.
fn play_out(console: &mut Console, [up, left, right, down]: [&str; 4]) -> u32 {
    let slides = solve(board(console));
    assert!(slides.len() > 20);
    for slide in &slides {
        assert_ne!(front_cell(console, 11, 11) as u8, 1 + 9 * GAP);
        let button = [up, left, right, down][[-4, -1, 1, 4]
            .iter()
            .position(|each| each == slide)
            .unwrap()];
        console.play(&format!("tap {button}"));
    }
    console.wait(60);
    assert_eq!(
        front_cell(console, 11, 11) as u8,
        1 + 9 * GAP,
        "the last piece has returned"
    );
    slides.len() as u32
}

#[test]
fn the_stick_alone_solves_it_and_the_record_survives() {
    let mut console = shuffled(1, "tap a");
    let start = console.frame();
    console.play("tap b");
    keep_picture(&console, "fifteen");
    let slides = play_out(&mut console, ["up", "left", "right", "down"]);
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
    let stick = ["up", "left", "right", "down"];
    let slides = play_out(&mut first, stick);
    for (address, &byte) in (0xed_0000..).zip(first.save_ram()) {
        second.poke(0xe8_e00d, 0x31).unwrap();
        second.poke(address, byte).unwrap();
    }
    assert_eq!(records(&second), [slides]);
    assert_eq!(play_out(&mut second, stick), slides);
    let differs = |(x, y)| first.pixel(x, y) != second.pixel(x, y);
    assert!((192..208).any(|y| (246..376).any(|x| differs((x, y)))));
}

#[test]
fn the_phone_keys_solve_another_picture() {
    let mut console = shuffled(2, "tap key:6\nwait 30\ntap key:5");
    let slides = play_out(&mut console, ["key:2", "key:pad4", "key:6", "key:pad8"]);
    assert!(matches!(records(&console), [0, 0, moves] if moves == slides));
}

#[test]
fn a_click_slides_the_pieces_between_it_and_the_gap() {
    let mut console = shuffled(3, "click 100 100");
    let before = board(&console);
    let gap = before.iter().position(|&piece| piece == GAP).unwrap();
    let far = gap / 4 * 4 + if gap % 4 < 2 { 3 } else { 0 };
    console.play(&format!(
        "click {} {}\nwait 40",
        56 + far % 4 * 48,
        56 + far / 4 * 48
    ));
    let mut expected = before.to_vec();
    expected.remove(gap);
    expected.insert(far, GAP);
    assert_eq!(board(&console), expected[..]);
}
