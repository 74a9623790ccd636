//! tsh. A pilot flies a native copy of the rules, and the cartridge is given the same joystick.

use crate::{front_cell, keep_picture, records, restarted, wait_until};
use std::ops::Range;
use tsh::rules::{BEAT, Controls, DOT, Outcome, Stage, Tally, Vector, World, to_dots};
use tsh::stages::STAGES;
use x4k_console::{Console, Input, Pad};
use x4k_inspect::Doctor;
use x4k_tests::bots::tsh::{self as pilot, HANDS_OFF, pad};
use x4k_tests::{Play, compile, project, rom, x68000};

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
    past_the_title(Console::new(rom("tsh")))
}

fn past_the_title(mut console: Console) -> Console {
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
/// every frame, which they would not after a dropped one, and the doctor must find nothing.
fn play_stage(
    console: &mut Console,
    number: usize,
    tally: Tally,
    player: fn(&World, &Stage) -> Controls,
    peaks: &mut Peaks,
) -> (Outcome, Tally) {
    let stage = &STAGES[number];
    console.observe(true);
    let mut doctor = Doctor::default();
    wait_until(console, 400, |console| scroll(console) == 1);
    // The frame after the one on show has been worked out already.
    let mut world = World::new(stage, tally);
    world.step(HANDS_OFF);
    world.step(HANDS_OFF);
    loop {
        let controls = player(&world, stage);
        let (start, slept) = (console.clock(), console.cpu().sleep_clocks);
        console.input(Input::pad(pad(controls)));
        console.run_frame().unwrap();
        doctor.examine(console);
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
        if world.time.is_multiple_of(BEAT) {
            check_terrain(console, stage, world.time / BEAT + 24);
        }
        let idle = 100 * (console.cpu().sleep_clocks - slept) / (console.clock() - start);
        peaks.cpu_percent = peaks.cpu_percent.max(100 - idle);
        peaks.sprites = peaks.sprites.max(sprites(console).len());
        if world.time.is_multiple_of(100) {
            keep_picture(
                console,
                &format!(
                    "tsh-{}-{:04}",
                    number + if tally.is_second_loop { 4 } else { 1 },
                    world.time
                ),
            );
        }
        let outcome = world.step(controls);
        if outcome != Outcome::Undecided {
            let findings = doctor.verdict();
            assert!(findings.is_empty(), "stage {}: {findings:#?}", number + 1);
            console.input(Input::pad(Pad::empty()));
            return (outcome, world.tally);
        }
    }
}

/// Whatever is deadly is drawn, and there is nothing but slopes and ornaments beyond it.
fn check_terrain(console: &Console, stage: &Stage, column: u16) {
    for row in 0..16 {
        let is_solid =
            |row: i16| stage.is_solid(Vector::new(0, (16 * row + 8) * DOT), column * BEAT);
        let is_drawn = front_cell(console, u32::from(column % 64), row as u32) & 0xff != 0;
        assert!(is_drawn || !is_solid(row), "cell {column}, {row}");
        assert!(
            !is_drawn || is_solid(row - 1) || is_solid(row + 1),
            "cell {column}, {row}"
        );
    }
}

fn picture_of(
    console: &Console,
    rows: Range<usize>,
    columns: Range<usize>,
) -> Vec<impl PartialEq + use<>> {
    let lines = console.picture().pixels().chunks(384);
    let lines = lines.take(rows.end).skip(rows.start);
    lines
        .flat_map(|line| line[columns.clone()].to_vec())
        .collect()
}

/// The figures after 1P and HI are the same.
fn shows_the_score_as_high_score(console: &Console) -> bool {
    picture_of(console, 3..11, 32..88) == picture_of(console, 3..11, 128..184)
}

/// Holds and taps the fire buttons, which must leave the card up.
fn keep_firing(console: &mut Console) {
    console.input(Input::pad(Pad::A));
    wait_until(console, 200, is_on_a_card);
    console.wait(60);
    console.play("tap a times 20\ntap b times 20\nwait 100");
    assert!(is_on_a_card(console));
}

#[test]
fn the_pilot_clears_both_loops_of_the_rules() {
    let mut tally = Tally::NEW_GAME;
    for stage in STAGES.iter().chain(&STAGES) {
        let mut world = World::new(stage, tally);
        world.step(HANDS_OFF);
        world.step(HANDS_OFF);
        while world.step(pilot::fly(&world, stage)) == Outcome::Undecided {}
        tally = world.tally;
        println!("after {} frames: {tally:?}", world.time);
        assert!(tally.lives > 0);
        tally.is_second_loop |= std::ptr::eq(stage, &STAGES[2]);
    }
}

#[test]
fn the_joystick_alone_clears_the_first_stage_without_a_dropped_frame() {
    let mut console = launched();
    let mut peaks = Peaks::default();
    let (outcome, tally) = play_stage(&mut console, 0, Tally::NEW_GAME, pilot::fly, &mut peaks);
    assert_eq!(outcome, Outcome::Cleared);
    assert_eq!(records(&console), [tally.score]);
}

#[test]
#[ignore = "plays for ten minutes of the console's time"]
fn the_joystick_alone_clears_both_loops_without_a_dropped_frame() {
    clear_both_loops(launched(), |console| records::<1>(console)[0]);
}

#[test]
#[ignore = "plays for ten minutes of the X68000's time"]
fn exported_it_also_clears_both_loops_without_a_dropped_frame() {
    const ADDRESS: u32 = 0x3_0000;
    const FIRST_RECORD: u32 = 0x100;
    let built = x68000::build(&project("games/tsh"));
    let mut console = x68000::load(&built, ADDRESS, &[]);
    x68000::run_to_main(&mut console, &built, ADDRESS);
    let record = x68000::address_of(&built, ADDRESS, "SAVE_RAM") + FIRST_RECORD;
    clear_both_loops(past_the_title(console), |console| {
        console.peek_long(record).unwrap()
    });
}

fn clear_both_loops(mut console: Console, high_score: impl Fn(&Console) -> u32) {
    let (mut tally, mut peaks) = (Tally::NEW_GAME, Peaks::default());
    for ending in ["tsh-reprieve", "tsh-ending"] {
        for number in 0..STAGES.len() {
            let outcome;
            (outcome, tally) = play_stage(&mut console, number, tally, pilot::fly, &mut peaks);
            assert_eq!(outcome, Outcome::Cleared, "stage {}", number + 1);
            println!("after stage {}: {tally:?}", number + 1);
        }
        keep_firing(&mut console);
        keep_picture(&console, ending);
        assert_eq!(high_score(&console), tally.score);
        console.play("tap start");
        tally.is_second_loop = true;
    }
    println!(
        "at most {} sprites and {}% of the CPU",
        peaks.sprites, peaks.cpu_percent
    );
    assert!(peaks.sprites >= 100);
    console.wait(200);
    assert!(is_on_a_card(&console));
}

#[test]
fn standing_still_loses_and_start_continues_but_select_gives_up() {
    let lose = |console: &mut Console| {
        let stand_still = |_: &World, _: &Stage| HANDS_OFF;
        let (outcome, tally) = play_stage(
            console,
            0,
            Tally::NEW_GAME,
            stand_still,
            &mut Peaks::default(),
        );
        assert_eq!((outcome, tally.lives), (Outcome::Lost, 0));
        keep_picture(console, "tsh-game-over");
        keep_firing(console);
    };
    let mut console = launched();
    lose(&mut console);
    keep_picture(&console, "tsh-continue");
    console.play("tap start");
    lose(&mut console);
    console.play("tap select\nwait 150");
    assert!(is_on_a_card(&console));
    // Only the title answers to A.
    console.play("tap a");
    wait_until(&mut console, 200, |console| !is_on_a_card(console));
}

#[test]
fn the_high_score_follows_the_score_and_survives_a_reset_in_mid_stage() {
    let mut console = launched();
    console.input(Input::pad(Pad::A));
    wait_until(&mut console, 700, |console| scroll(console) == 550);
    console.input(Input::pad(Pad::empty()));
    console.wait(50);
    assert!(shows_the_score_as_high_score(&console));
    let [record] = records(&console);
    assert!(record > 0);

    let mut console = restarted("tsh", &console);
    console.play("wait 100\ntap a");
    wait_until(&mut console, 300, |console| {
        scroll(console) == 100 && !is_on_a_card(console)
    });
    assert!(!shows_the_score_as_high_score(&console));
    assert_eq!(records(&console), [record]);
}

#[test]
fn a_high_score_saved_by_the_first_release_is_kept() {
    let source = "#![no_std] use x4k_sdk::*; pub fn main() { Record::new(0).set(123_400) }";
    let mut writer = Console::new(compile(source));
    writer.run_to_end();
    let mut consoles = [restarted("tsh", &writer), Console::new(rom("tsh"))];
    let [with_record, without] = consoles.each_mut().map(|console| {
        console.wait(70);
        picture_of(console, 8..16, 0..384)
    });
    assert!(with_record != without, "the title shows the high score");
    consoles[0].play("tap a\nwait 200");
    assert_eq!(records(&consoles[0]), [123_400]);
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
