//! The bundled games, through the command and its real window.

use image::RgbImage;
use image::imageops::crop_imm;

use crate::screen::{Screen, eventually};
use crate::{Desk, Ran};

/// A strip across the top of each of fifteen's sixteen cells, at the window's three pixels a dot.
fn pieces(window: &RgbImage) -> Vec<RgbImage> {
    (0..16)
        .map(|cell| {
            crop_imm(
                window,
                3 * (36 + cell % 4 * 48),
                3 * (36 + cell / 4 * 48),
                120,
                36,
            )
            .to_image()
        })
        .collect()
}

fn changed_cells(before: &[RgbImage], after: &[RgbImage]) -> Vec<usize> {
    (0..16)
        .filter(|&cell| before[cell] != after[cell])
        .collect()
}

fn at_rest(screen: &Screen) -> Vec<RgbImage> {
    eventually("the pieces rest", || {
        let before = pieces(&screen.look("fifteen-window"));
        screen.xdotool("sleep 0.6");
        (pieces(&screen.look("fifteen-window")) == before).then_some(before)
    })
}

#[test]
fn real_keys_and_clicks_move_fifteen_s_pieces() {
    let desk = Desk::default();
    // The shuffle is scripted so that it is the same every time; then the keys are the player's.
    desk.write("start.txt", "wait 70\ntap a\nwait 100");
    desk.succeed("run fifteen --headless --input start.txt --save-state shuffled");
    let screen = Screen::open(&desk, "run fifteen --load-state shuffled");
    screen.look_until("the game is drawn", |window| {
        window.pixels().any(|pixel| pixel.0 != [0; 3])
    });
    let start = at_rest(&screen);

    // Whichever row the gap is in, one of these keys moves one piece one cell.
    let (moved, cells) = eventually("a piece slides", || {
        ["Up", "Down"].into_iter().find_map(|key| {
            screen.keys(key);
            let after = at_rest(&screen);
            let cells = changed_cells(&start, &after);
            (!cells.is_empty()).then_some((after, cells))
        })
    });
    let [upper, lower] = cells[..] else {
        panic!("{cells:?} changed")
    };
    assert_eq!(lower, upper + 4);
    let arrived = if moved[upper] == start[lower] {
        upper
    } else {
        lower
    };
    assert!(moved[arrived] == start[upper + lower - arrived]);

    screen.click(
        3 * (56 + arrived as u32 % 4 * 48),
        3 * (62 + arrived as u32 / 4 * 48),
    );
    screen.look_until("the click slides it back", |window| {
        [upper, lower]
            .iter()
            .all(|&cell| pieces(window)[cell] == start[cell])
    });
}

#[test]
fn the_bundled_games_are_listed_within_the_budget() {
    let desk = Desk::default();
    let list = desk.json("list --json");
    let names: Vec<_> = list
        .as_array()
        .unwrap()
        .iter()
        .map(|game| game["name"].as_str().unwrap())
        .collect();
    assert_eq!(names, ["fifteen", "kotoba", "rensa", "stretori", "tsh"]);
    let size = desk.json("size stretori --json");
    let shares: f64 = size["items"]
        .as_array()
        .unwrap()
        .iter()
        .map(|item| item["packed"].as_f64().unwrap())
        .sum();
    assert_eq!(
        (size["budget"].as_u64(), size["assets"].as_u64()),
        (Some(4096), Some(0))
    );
    assert!((shares - size["stored"].as_f64().unwrap()).abs() < 3.0);
    assert!(
        desk.fail("run stretory")
            .contains("did you mean `stretori`?")
    );
}

#[test]
fn a_cartridge_is_listed_once_and_in_line_from_within_its_own_folder() {
    let desk = Desk::default();
    let cartridge = x4k_tests::rom("fifteen").to_bytes();
    desk.write("home/cartridges/mine.x4k", &cartridge);
    desk.write("home/cartridges/another.x4k", &cartridge);
    let mut list = desk.command("list");
    let ran = Ran::from(
        list.current_dir(desk.path("home/cartridges"))
            .output()
            .unwrap(),
    );
    assert_eq!(ran.stdout.matches("mine.x4k").count(), 1, "{}", ran.stdout);
    let columns = Vec::from_iter(ran.stdout.lines().map(|line| line.find("/4096")));
    assert_eq!(columns[..5], [Some("stretori  2588".len()); 5]);
    assert_eq!(columns[5..], [columns[5]; 2], "{}", ran.stdout);
}
