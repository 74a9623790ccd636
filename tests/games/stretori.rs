//! stretori: its rules against the vectors, its levels against a solver, and its cartridge.

use serde::Deserialize;
use stretori::endless::{self, Number};
use stretori::levels::{LEVELS, level};
use stretori::rules::{Board, EMPTY, Game};
use x4k_console::{Console, Setup};
use x4k_tests::{Play, compile_project, project, rom, traces_of};

use crate::{front_cell, keep_picture, records, restarted, steer, wait_until};

/// A run's two ends.
type Ends = (u8, u8);

const GOLD: u16 = 2;
const RED: u16 = 3;
const FIRST_CURSOR: u8 = 14;

#[derive(Deserialize)]
struct Vector {
    board: [String; 6],
    runs: Vec<(u8, u8, String, u8)>,
    stranded: Vec<(u8, u8)>,
}

impl Vector {
    fn all() -> Vec<Self> {
        include_str!("stretori.jsonl")
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    fn digits(&self) -> Board {
        level(self.board.join(" ").as_bytes().try_into().unwrap())
    }

    /// Each run's last cell and first, rows before columns; then each red cell; then the board's state.
    fn expected_traces(&self) -> Vec<u32> {
        let run = |(row, column, way, length): &(u8, u8, String, u8)| {
            let first = u32::from(row * 6 + column);
            (first + u32::from(length - 1) * if way == "down" { 6 } else { 1 }) << 8 | first
        };
        let mut runs = self.runs.clone();
        runs.sort_by_key(|(row, column, way, length)| (way == "down", *row, *column, *length));
        let mut traces: Vec<u32> = runs.iter().map(run).collect();
        traces.extend(
            self.stranded
                .iter()
                .map(|(row, column)| u32::from(row * 6 + column)),
        );
        traces.push(0x1_0000 | u32::from(!self.stranded.is_empty()));
        traces
    }
}

/// Defines `report` here, and keeps its text for the console.
macro_rules! on_both {
    ($($item:tt)*) => {
        $($item)*
        const REPORT: &str = stringify!($($item)*);
    };
}

on_both! {
    fn report(digits: &Board, mut trace: impl FnMut(u32)) {
        let game = Game::new(digits);
        game.for_each_takeable_run(&mut |run| {
            let (mut first, mut last) = (u32::MAX, 0);
            run.for_each_cell(|cell| (first, last) = (first.min(cell as u32), cell as u32));
            trace(last << 8 | first);
        });
        let survey = game.survey();
        (0..36).filter(|&cell| digits[cell] != EMPTY && !survey.in_a_run[cell]).for_each(|cell| trace(cell as u32));
        trace(0x1_0000 | u32::from(survey.is_dead_end));
    }
}

#[test]
fn the_rules_pass_the_vectors_natively_and_on_the_console() {
    let vectors = Vector::all();
    let expected: Vec<u32> = vectors.iter().flat_map(Vector::expected_traces).collect();
    let boards: Vec<Board> = vectors.iter().map(Vector::digits).collect();
    let mut native = Vec::new();
    boards
        .iter()
        .for_each(|board| report(board, |value| native.push(value)));
    assert_eq!((boards.len(), &native), (60, &expected));

    let source = format!(
        "#![no_std] mod rules; use rules::*; x4k_sdk::in_assets! {{ static BOARDS: [Board; 60] = {boards:?}; }} {REPORT}
        pub fn main() {{ for board in &BOARDS {{ report(board, x4k_sdk::trace) }} }}"
    );
    assert_eq!(
        traces_of(compile_project(
            &project("games/stretori").with_root("src/vectors.rs", &source)
        )),
        expected
    );
}

/// Every run that can be taken, found without the game's own code.
fn straights(board: &Board) -> Vec<Vec<u8>> {
    let lines = (0..6).flat_map(|line| {
        [
            (0..6).map(|at| line * 6 + at).collect(),
            (0..6).map(|at| at * 6 + line).collect::<Vec<u8>>(),
        ]
    });
    let runs = lines.flat_map(|line| {
        (3..=6)
            .flat_map(|length| line.windows(length).map(<[u8]>::to_vec))
            .collect::<Vec<_>>()
    });
    runs.filter(|run| {
        let mut digits: Vec<u8> = run.iter().map(|&cell| board[usize::from(cell)]).collect();
        digits.sort();
        !digits.contains(&EMPTY) && digits.windows(2).all(|pair| pair[1] == pair[0] + 1)
    })
    .collect()
}

/// Every set of runs that empties the board.
fn solutions(board: &Board) -> Vec<Vec<Ends>> {
    fn cover(left: u64, runs: &[(u64, Ends)]) -> Vec<Vec<Ends>> {
        if left == 0 {
            return vec![Vec::new()];
        }
        let fitting = runs.iter().filter(|(cells, (first, _))| {
            u32::from(*first) == left.trailing_zeros() && cells & !left == 0
        });
        fitting
            .flat_map(|&(cells, ends)| {
                cover(left & !cells, runs)
                    .into_iter()
                    .map(move |others| [vec![ends], others].concat())
            })
            .collect()
    }
    let runs = Vec::from_iter(straights(board).iter().map(|run| {
        (
            run.iter().map(|cell| 1 << cell).sum(),
            (run[0], run[run.len() - 1]),
        )
    }));
    let digits = (0..36).filter(|&cell| board[cell] != EMPTY);
    cover(digits.map(|cell| 1 << cell).sum(), &runs)
}

/// The runs that are no part of the solution, of which there must be exactly one.
fn false_runs(board: &Board) -> usize {
    let solutions = solutions(board);
    assert_eq!(solutions.len(), 1, "{board:?}");
    straights(board).len() - solutions[0].len()
}

#[test]
fn each_level_has_one_solution_and_more_false_runs_than_the_last() {
    assert_eq!(
        solutions(&level(b"123456 ...... ...... ...... ...... ......")).len(),
        2
    );
    let false_runs = LEVELS.each_ref().map(false_runs);
    assert!(
        false_runs.is_sorted_by(|easier, harder| easier < harder),
        "{false_runs:?}"
    );
}

fn cell_word(console: &Console, cell: usize) -> u16 {
    front_cell(console, 2 + cell as u32 % 6 * 2, 2 + cell as u32 / 6 * 2)
}

fn board(console: &Console) -> Board {
    std::array::from_fn(|cell| (cell_word(console, cell) as u8 / 4).wrapping_sub(1))
}

fn red_cells(console: &Console) -> Vec<usize> {
    (0..36)
        .filter(|&cell| cell_word(console, cell) >> 8 & 15 == RED)
        .collect()
}

fn at_title() -> Console {
    let mut console = Console::new(rom("stretori"));
    console.wait(70);
    console
}

fn take_by_stick(console: &mut Console, cursor: &mut u8, (first, last): Ends) {
    console.play(&format!(
        "{}tap a\n{}",
        steer(*cursor, first, 6),
        steer(first, last, 6)
    ));
    keep_picture(console, "stretori");
    console.play("tap a\nwait 10");
    *cursor = last;
}

fn click(cell: u8) -> String {
    format!("click {} {}\n", 48 + cell % 6 * 32, 48 + cell / 6 * 32)
}

fn clear_by_stick(console: &mut Console) {
    let mut cursor = FIRST_CURSOR;
    for run in solutions(&board(console)).remove(0) {
        assert!(red_cells(console).is_empty());
        take_by_stick(console, &mut cursor, run);
    }
    console.wait(110);
}

#[test]
fn the_stick_alone_clears_all_eight_levels_and_they_stay_cleared() {
    assert!(rom("stretori").assets.is_empty());
    let mut console = at_title();
    keep_picture(&console, "stretori-title");
    for level in LEVELS {
        console.play("tap a\nwait 60");
        assert_eq!(board(&console), level);
        clear_by_stick(&mut console);
    }
    keep_picture(&console, "stretori-ending");
    assert_eq!(records(&console), [0xff]);
    let mut again = restarted("stretori", &console);
    again.wait(70);
    assert!((0..8).all(|level| front_cell(&again, 2 + 2 * level, 10) >> 8 & 15 == GOLD));
}

#[test]
fn the_mouse_alone_chooses_a_level_goes_wrong_goes_back_and_clears_it() {
    let mut console = at_title();
    console.play("click 144 176\nwait 60");
    assert_eq!(board(&console), LEVELS[3]);
    let solution = solutions(&LEVELS[3]).remove(0);
    let take = |(first, last): Ends| click(last) + &click(first) + "wait 10\n";

    let is_doomed = |run: &Vec<u8>| {
        let mut rest = LEVELS[3];
        run.iter().for_each(|&cell| rest[usize::from(cell)] = EMPTY);
        let covered = straights(&rest).concat();
        let stranded: Vec<_> = (0..36)
            .filter(|&cell| rest[cell] != EMPTY && !covered.contains(&(cell as u8)))
            .collect();
        (!stranded.is_empty()).then(|| ((run[0], run[run.len() - 1]), stranded))
    };
    let (wrong, stranded) = straights(&LEVELS[3]).iter().find_map(is_doomed).unwrap();
    console.play(&take(wrong));
    assert_eq!(red_cells(&console), stranded);
    keep_picture(&console, "stretori-dead-end");
    console.play("tap mouse:right\nwait 10");
    assert_eq!((board(&console), red_cells(&console)), (LEVELS[3], vec![]));

    console.play(
        &(take(solution[0])
            + &take(solution[1])
            + "press mouse:left\nwait 3\ntap mouse:right\nrelease mouse:left\nwait 10"),
    );
    assert_eq!(board(&console), LEVELS[3]);
    console.play(&(click(solution[1].0) + "tap mouse:right\nwait 10"));
    console.play(&(solution.into_iter().map(take).collect::<String>() + "wait 110"));
    assert_eq!(records(&console), [1 << 3]);
}

#[test]
fn keys_choose_levels_undo_any_number_of_moves_and_restart() {
    let mut console = at_title();
    console.play("tap key:2\nwait 60\ntap key:8\nwait 60");
    let (solution, mut cursor) = (solutions(&LEVELS[7]).remove(0), FIRST_CURSOR);
    let mut boards = Vec::new();
    for &run in &solution[..5] {
        boards.push(board(&console));
        take_by_stick(&mut console, &mut cursor, run);
    }
    for earlier in boards.iter().skip(2).rev() {
        console.play("tap key:esc\nwait 10");
        assert_eq!(board(&console), *earlier);
    }
    console.play("tap key:r\nwait 10");
    assert_eq!(board(&console), LEVELS[7]);
}

#[test]
fn the_player_enters_a_level_clears_it_and_finds_it_again() {
    let own = level(b"613054 ..2... ..1... ...... ...... ......");
    let mut console = at_title();
    console.play("tap key:9\nwait 60");
    for digit in own {
        console.play(&if digit == EMPTY {
            "tap key:space\nwait 4".to_owned()
        } else {
            format!("type {digit}\nwait 4")
        });
    }
    assert_eq!(board(&console), own);
    // By the pad, the first row becomes ..3654, which with the column below its 3 can be cleared.
    console.play("tap a\nwait 6\n".repeat(4).as_str());
    console.play("tap right\ntap b\nwait 6\ntap b\nwait 6\ntap right times 2");
    console.play("tap a\nwait 6\n".repeat(6).as_str());
    keep_picture(&console, "stretori-editor");
    let edited = level(b"..3654 ..2... ..1... ...... ...... ......");
    console.play("tap start\nwait 60");
    assert_eq!(board(&console), edited);
    clear_by_stick(&mut console);
    assert_eq!(records(&console), [1 << 8]);

    let mut again = restarted("stretori", &console);
    again.play("wait 70\ntap key:9\nwait 60");
    assert_eq!(board(&again), edited);
}

#[test]
fn a_drag_takes_a_run_and_a_wrong_one_leaves_no_mark() {
    let drag = |(from, to): Ends| {
        let point = |cell| click(cell).replace("click", "point");
        format!(
            "{}wait 6\npress mouse:left\nwait 3\n{}wait 6\nrelease mouse:left\nwait 10\n",
            point(from),
            point(to)
        )
    };
    let mut console = at_title();
    console.play("tap a\nwait 40");
    for wrong in [(12, 13), (12, 26)] {
        console.play(&drag(wrong));
        assert_eq!(board(&console), LEVELS[0]);
        assert_ne!(cell_word(&console, 12) >> 8 & 15, GOLD);
    }
    for (turn, (first, last)) in solutions(&LEVELS[0]).remove(0).into_iter().enumerate() {
        console.play(&drag(if turn % 2 == 0 {
            (first, last)
        } else {
            (last, first)
        }));
    }
    console.wait(80);
    assert_eq!(records(&console), [1]);

    // A level's key means that level on the ending too.
    console.play("tap key:8\nwait 40");
    assert_eq!(board(&console), LEVELS[7]);
}

#[test]
fn the_cursor_is_one_colour_all_round() {
    let mut console = at_title();
    console.play("tap a\nwait 40");
    let [top, bottom] = [98, 125].map(|y| console.pixel(112, y));
    assert_eq!(top, bottom);
    assert!(top & 0xff > 0xc0, "{top:06x}");
}

#[test]
fn the_released_games_save_keeps_its_cleared_levels_and_own_level() {
    let own = level(b"613254 ...... ...... ...... ...... ......");
    let mut released = Console::new(x4k_tests::compile(&format!(
        "#![no_std] use x4k_sdk::*; pub fn main() {{ Record::new(0).set(0x105); save::store::<[u8; 36]>(&{own:?}) }}"
    )));
    released.run_to_end();
    let mut console = restarted("stretori", &released);
    console.wait(70);
    let gold = (0..10).filter(|level| front_cell(&console, 2 + 2 * level, 10) >> 8 & 15 == GOLD);
    assert_eq!(Vec::from_iter(gold), [0, 2, 8]);
    console.play("tap key:9\nwait 40");
    assert_eq!(board(&console), own);
}

fn endless_board(grade: u8, serial: u16) -> Board {
    endless::make(Number { grade, serial }).digits
}

/// Returns each grade's mean count of false runs.
fn check_endless_boards(serials: u16) -> [usize; 10] {
    let mut seen = std::collections::HashSet::new();
    let means = std::array::from_fn(|grade| {
        let boards = (0..serials).map(|serial| endless_board(grade as u8, serial));
        let counts = boards.map(|board| {
            assert!(
                board.iter().filter(|&&digit| digit != EMPTY).count() >= 15,
                "{board:?}"
            );
            assert!(seen.insert(board));
            false_runs(&board)
        });
        counts.sum::<usize>() / usize::from(serials)
    });
    assert!(
        means.is_sorted_by(|easier, harder| easier < harder),
        "{means:?}"
    );
    means
}

#[test]
fn a_thousand_endless_boards_each_have_one_solution() {
    check_endless_boards(100);
}

#[test]
#[ignore = "takes minutes"]
fn every_endless_board_has_one_solution() {
    println!("false runs by grade: {:?}", check_endless_boards(10_000));
}

/// Types a number on the screen that asks for one, and returns the frames until its board shows.
fn deal_on_the_console(console: &mut Console, grade: u8, serial: u16) -> u64 {
    const TWO_SECONDS: u64 = 109;
    console.play(&format!("type {grade}{serial:04}"));
    keep_picture(console, "stretori-number");
    let (start, expected) = (console.frame(), endless_board(grade, serial));
    console.play("tap start");
    wait_until(console, TWO_SECONDS - 6, |console| {
        board(console) == expected
    });
    console.frame() - start
}

#[test]
fn a_shared_number_deals_the_same_board_within_two_seconds() {
    // Players have passed this number on, so it must go on meaning this board.
    assert_eq!(
        endless_board(9, 417),
        level(b"145231 321356 432543 253425 364234 4451.2")
    );
    let mut console = at_title();
    console.play("tap key:0\nwait 30");
    deal_on_the_console(&mut console, 9, 417);
}

#[test]
#[ignore = "takes minutes"]
fn the_top_grade_is_always_dealt_within_two_seconds() {
    let mut console = at_title();
    let frames = (0..200).map(|serial| {
        console.play("wait 5\ntap key:0\nwait 30");
        deal_on_the_console(&mut console, 9, serial)
    });
    println!("slowest: {:?} frames", frames.max());
}

/// The number on offer.
fn offered(console: &Console) -> (u8, u16) {
    let digit = |place: u32| front_cell(console, 6 + 2 * place, 10) as u8 / 4 - 1;
    (
        digit(0),
        (1..5).fold(0, |serial, place| serial * 10 + u16::from(digit(place))),
    )
}

#[test]
fn the_stick_alone_plays_endless_boards_and_goes_up_a_grade_without_undo() {
    let mut console = Console::with_setup(
        rom("stretori"),
        Setup {
            seed: 5,
            ..Setup::default()
        },
    );
    console.play("wait 70\ntap left\ntap a\nwait 30");
    let first = offered(&console);
    assert_eq!(first.0, 0);
    console.play("tap a\nwait 60");
    assert_eq!(board(&console), endless_board(0, first.1));
    clear_by_stick(&mut console);
    keep_picture(&console, "stretori-perfect");

    // The next is of grade 1, which A on its first digit makes 2.
    console.play("tap a\nwait 30\ntap right\ntap a\ntap left");
    let (grade, serial) = offered(&console);
    assert!(grade == 2 && serial != first.1);
    console.play("tap a\nwait 70");
    assert_eq!(board(&console), endless_board(2, serial));
    let (run, mut cursor) = (solutions(&board(&console))[0][0], FIRST_CURSOR);
    take_by_stick(&mut console, &mut cursor, run);
    console.play(&format!(
        "tap b\nwait 10\n{}",
        steer(cursor, FIRST_CURSOR, 6)
    ));
    clear_by_stick(&mut console);

    let [cleared, count, grade, best_times @ ..] = records::<22>(&console);
    assert_eq!([cleared, count, grade], [1 << 9, 2, 2]);
    let timed = (0..19).filter(|&slot| best_times[slot] != 0);
    assert_eq!(Vec::from_iter(timed), [9, 11]);
    let mut again = restarted("stretori", &console);
    again.play("wait 70\ntap key:0\nwait 30");
    assert_eq!(offered(&again).0, 2);
    again.play("tap b\nwait 30\ntap right\ntap a\nwait 40");
    assert_eq!(board(&again), LEVELS[0]);
}
