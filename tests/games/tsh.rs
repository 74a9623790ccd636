//! tsh. A pilot flies a native copy of the rules, and the cartridge is given the same joystick.

use crate::{front_cell, keep_picture, records, restarted, wait_until};
use tsh::rules::{BEAT, COLUMNS, Controls, DOT, Outcome, Stage, Tally, Vector, World, to_dots};
use tsh::stages::STAGES;
use x4k_console::{Console, Input, Pad};
use x4k_tests::bots::tsh::{self as pilot, HANDS_OFF, pad};
use x4k_tests::{Play, rom};

/// How far the terrain has scrolled, which is the low ten bits of the time on show.
fn scroll(console: &Console) -> u16 {
    console.peek_word(0xeb_0800).unwrap()
}

/// The position and pattern of each sprite on the screen.
fn sprites(console: &Console) -> Vec<[u16; 3]> {
    let word = |sprite: u32, field: u32| console.peek_word(0xeb_0000 + 8 * sprite + field).unwrap();
    (0..128)
        .filter(|&sprite| word(sprite, 6) != 0)
        .map(|sprite| [word(sprite, 0), word(sprite, 2), word(sprite, 4) & 0xff])
        .collect()
}

/// The middle of the ship: the left edge of the second of its patterns, in any of its three poses.
fn ship(console: &Console) -> Option<Vector> {
    let is_nose = |sprite: &[u16; 3]| [2, 4, 6].contains(&sprite[2]);
    let [x, y, _] = sprites(console).into_iter().find(is_nose)?;
    Some(Vector::new(x as i16 - 16, y as i16 - 8))
}

/// Only the title and the ending have no terrain.
fn is_on_a_card(console: &Console) -> bool {
    front_cell(console, 0, 15) & 0xff == 0
}

fn launched() -> Console {
    let mut console = Console::new(rom("tsh"));
    console.wait(70);
    keep_picture(&console, "tsh-title");
    console.play("wait 30\ntap a");
    console
}

#[derive(Default)]
struct Peaks {
    sprites: usize,
    cpu_percent: u64,
}

/// Plays the stage that is about to start on both the cartridge and the rules. They must agree in
/// every frame, which they would not after a dropped one.
fn play_stage(
    console: &mut Console,
    number: usize,
    tally: Tally,
    player: fn(&World, &Stage) -> Controls,
    peaks: &mut Peaks,
) -> (Outcome, Tally) {
    let stage = &STAGES[number];
    wait_until(console, 400, |console| scroll(console) == 1);
    check_terrain(console, stage);
    // The frame after the one on show has been worked out already.
    let mut world = World::new(stage, tally);
    world.step(HANDS_OFF);
    world.step(HANDS_OFF);
    loop {
        let controls = player(&world, stage);
        let (start, slept) = (console.clock(), console.cpu().sleep_clocks);
        console.input(Input::pad(pad(controls)));
        console.run_frame().unwrap();
        assert_eq!(
            scroll(console),
            world.time % 1024,
            "a frame was dropped at {}",
            world.time
        );
        if world.ship.shield == 0 && world.finale == 0 {
            assert_eq!(
                ship(console),
                Some(to_dots(world.ship.position)),
                "at {}",
                world.time
            );
        }
        let idle = 100 * (console.cpu().sleep_clocks - slept) / (console.clock() - start);
        peaks.cpu_percent = peaks.cpu_percent.max(100 - idle);
        peaks.sprites = peaks.sprites.max(sprites(console).len());
        if world.time.is_multiple_of(100) || world.boss().is_some() && world.time.is_multiple_of(10)
        {
            keep_picture(console, &format!("tsh-{}-{:04}", number + 1, world.time));
        }
        let outcome = world.step(controls);
        if outcome != Outcome::Undecided {
            console.input(Input::pad(Pad::empty()));
            return (outcome, world.tally);
        }
    }
}

/// Whatever is deadly is drawn, and there is nothing but slopes and ornaments beyond it.
fn check_terrain(console: &Console, stage: &Stage) {
    for (column, row) in (0..COLUMNS as u16).flat_map(|x| (0..16).map(move |y| (x, y))) {
        let is_solid =
            |row: i16| stage.is_solid(Vector::new(0, (16 * row + 8) * DOT), column * BEAT);
        let is_drawn = front_cell(console, column.into(), row as u32) & 0xff != 0;
        assert!(is_drawn || !is_solid(row), "cell {column}, {row}");
        assert!(
            !is_drawn || is_solid(row - 1) || is_solid(row + 1),
            "cell {column}, {row}"
        );
    }
}

#[test]
fn the_joystick_alone_clears_all_three_stages_without_a_dropped_frame() {
    let mut console = launched();
    let (mut tally, mut peaks) = (Tally::NEW_GAME, Peaks::default());
    for number in 0..STAGES.len() {
        let outcome;
        (outcome, tally) = play_stage(&mut console, number, tally, pilot::fly, &mut peaks);
        assert_eq!(outcome, Outcome::Cleared, "stage {}", number + 1);
        println!("after stage {}: {tally:?}", number + 1);
    }
    println!(
        "at most {} sprites and {}% of the CPU",
        peaks.sprites, peaks.cpu_percent
    );
    assert!(peaks.sprites >= 100);

    console.wait(200);
    keep_picture(&console, "tsh-ending");
    assert!(is_on_a_card(&console));
    assert_eq!(records(&console), [tally.score]);

    let mut title_screens = [restarted("tsh", &console), Console::new(rom("tsh"))];
    title_screens
        .iter_mut()
        .for_each(|console| _ = console.wait(70));
    let [with_record, without] = title_screens.map(|console| console.picture().pixels().to_vec());
    assert!(with_record != without, "the title shows the high score");
}

#[test]
fn standing_still_loses() {
    let mut console = launched();
    let (outcome, tally) = play_stage(
        &mut console,
        0,
        Tally::NEW_GAME,
        |_, _| HANDS_OFF,
        &mut Peaks::default(),
    );
    assert_eq!((outcome, tally.lives), (Outcome::Lost, 0));
    keep_picture(&console, "tsh-game-over");
    wait_until(&mut console, 200, is_on_a_card);
}

#[test]
fn start_pauses_the_game() {
    let mut console = launched();
    wait_until(&mut console, 600, |console| scroll(console) == 200);
    console.play("tap start\nwait 5");
    let frozen = (scroll(&console), sprites(&console));
    console.play("tap up\nwait 30");
    keep_picture(&console, "tsh-pause");
    assert_eq!((scroll(&console), sprites(&console)), frozen);
    console.play("tap start\nwait 10");
    assert!(scroll(&console) > frozen.0);
}

#[test]
fn the_demo_plays_by_itself_sets_no_record_and_gives_way_to_the_player() {
    let mut console = Console::new(rom("tsh"));
    wait_until(&mut console, 1000, |console| ship(console).is_some());
    wait_until(&mut console, 1000, |console| scroll(console) == 900);
    let mut world = World::new(&STAGES[0], Tally::NEW_GAME);
    while world.time < 900 {
        world.step(pilot::fly(&world, &STAGES[0]));
    }
    assert_eq!(ship(&console), Some(to_dots(world.ship.position)));
    assert!(world.tally.score > 0);

    console.play("tap a");
    wait_until(&mut console, 200, is_on_a_card);
    assert_eq!(records(&console), [0]);
}
