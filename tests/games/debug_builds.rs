//! The bundled games under `--debug`.

use tsh::rules::{Outcome, Tally, World};
use tsh::stages::STAGES;
use x4k_console::{Console, Input, Progress, Watchpoint};
use x4k_inspect::variables::Variables;
use x4k_tests::bots::tsh::{self as pilot, HANDS_OFF, pad};
use x4k_tests::{Play, agrees, compile_project, project, random_input};

use crate::every_game::games;
use crate::wait_until;

fn start(name: &str, is_debug: bool) -> Console {
    Console::new(compile_project(
        &project(&format!("games/{name}")).with_debug(is_debug),
    ))
}

/// With `--nocapture` it prints how often a frame is too short for the game's work.
#[test]
fn random_input_fails_no_check() {
    const FRAMES: u64 = 2500;
    for name in games() {
        let [release, debug] = [false, true].map(|is_debug| {
            let (mut console, mut full) = (start(&name, is_debug), 0);
            for _ in 0..FRAMES {
                let slept = console.cpu().sleep_clocks;
                console.play_randomly(7, 1);
                full += u64::from(console.cpu().sleep_clocks == slept);
            }
            let busy = 100 - 100 * console.cpu().sleep_clocks / console.clock();
            let bytes = console.cartridge().program.raw().len();
            format!("{bytes} bytes, {busy}% busy, {full} of {FRAMES} frames full")
        });
        println!("{name}: release {release}; debug {debug}");
    }
}

/// The pilot follows the game's own clock, so a dropped frame does not throw it.
fn fly_tsh(stages: usize) {
    let (mut console, mut tally) = (start("tsh", true), Tally::NEW_GAME);
    console.play("wait 100\ntap a");
    for stage in &STAGES[..stages] {
        let shown = |console: &Console, path| {
            let variables = Variables::of(console);
            let node = variables.find(path).ok()?;
            Some((
                variables.debug(&node, false),
                node.address..node.address + node.size,
            ))
        };
        let is_starting = |console: &Console| {
            shown(console, "play_stage::world.time").is_some_and(|(time, _)| time == "1")
        };
        wait_until(&mut console, 600, is_starting);
        let (_, addresses) = shown(&console, "world.time").unwrap();
        console.set_watchpoints(vec![Watchpoint {
            addresses,
            on_read: false,
            on_write: true,
        }]);
        let (mut world, first_frame) = (World::new(stage, tally), console.frame());
        world.step(HANDS_OFF);
        let (mut controls, mut turns) = (HANDS_OFF, 0);
        // Each turn begins by counting itself, when its controls have been read.
        let outcome = loop {
            while !matches!(console.run_to(u64::MAX).unwrap(), Progress::Watched { .. }) {}
            let score = shown(&console, "world.tally.score").unwrap().0;
            assert_eq!(score, world.tally.score.to_string(), "at {}", world.time);
            let outcome = world.step(controls);
            controls = pilot::fly(&world, stage);
            console.input(Input::pad(pad(controls)));
            turns += 1;
            if outcome != Outcome::Undecided {
                break outcome;
            }
        };
        assert_eq!(outcome, Outcome::Cleared);
        println!(
            "{turns} turns took {} frames",
            console.frame() - first_frame
        );
        console.input(Input::pad(pad(HANDS_OFF)));
        console.set_watchpoints(Vec::new());
        tally = world.tally;
    }
}

#[test]
fn the_pilot_clears_the_first_stage_of_tsh() {
    fly_tsh(1);
}

#[test]
#[ignore = "plays for five minutes of the console's time"]
fn the_pilot_clears_the_first_loop_of_tsh() {
    fly_tsh(STAGES.len());
}

/// Addresses differ between builds.
fn without_addresses(text: &str) -> String {
    let mut parts = text.split("0x");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |all, part| {
        all + part.trim_start_matches(|it: char| it.is_ascii_hexdigit())
    })
}

#[test]
#[ignore = "steps through millions of instructions"]
fn what_a_release_build_shows_is_what_a_debug_build_does() {
    // `frame::present`, `wait` and `wait_for_press` in the firmware's table.
    let is_waiting =
        |console: &Console| (0xff_8004..0xff_8010).contains(&(console.cpu().pc & 0xff_ffff));
    for name in games() {
        let (mut consoles, mut compared) = ([false, true].map(|it| start(&name, it)), 0);
        for turn in 0..1500 {
            for console in &mut consoles {
                console.step().unwrap();
                while !is_waiting(console) {
                    console.step().unwrap();
                }
                random_input(3, turn)
                    .into_iter()
                    .for_each(|input| console.input(input));
            }
            let [release, debug] = consoles.each_ref().map(Variables::of);
            let locals = release.frames().into_iter().flat_map(|frame| frame.locals);
            for node in locals.chain(release.statics().into_iter().filter(|it| it.is_editable)) {
                let shown = without_addresses(&release.debug(&node, false));
                let wanted =
                    without_addresses(&debug.debug(&debug.find(&node.path).unwrap(), false));
                assert!(
                    agrees(&shown, &wanted),
                    "{name}, turn {turn}, {}:\n{shown}\n{wanted}",
                    node.path
                );
                compared += 1;
            }
        }
        println!("{name}: {compared} values agree");
    }
}
