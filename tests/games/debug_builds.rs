//! The bundled games under `--debug`.

use std::ops::Range;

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

#[test]
fn random_input_fails_no_check() {
    (games().iter()).for_each(|name| start(name, true).play_randomly(7, 1200));
}

fn watch(console: &mut Console, addresses: Range<u32>) {
    console.set_watchpoints(vec![Watchpoint {
        addresses,
        on_read: false,
        on_write: true,
    }]);
}

/// Runs to the next watched write, which must come within ten seconds.
fn run_to_write(console: &mut Console) {
    let limit = console.frame() + 550;
    while !matches!(console.run_to(u64::MAX).unwrap(), Progress::Watched { .. }) {
        assert!(console.frame() < limit);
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
        watch(&mut console, addresses);
        let (mut world, first_frame) = (World::new(stage, tally), console.frame());
        world.step(HANDS_OFF);
        let (mut controls, mut turns) = (HANDS_OFF, 0);
        // Each turn begins by counting itself, when its controls have been read.
        let outcome = loop {
            run_to_write(&mut console);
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

/// Returns how many values it compared.
fn compare(consoles: &[Console; 2], moment: &str) -> usize {
    const MOST_CHARS: usize = 4000;
    let [release, debug] = consoles.each_ref().map(Variables::of);
    let mut nodes = Vec::from_iter(release.frames().into_iter().flat_map(|it| it.locals));
    nodes.extend(release.statics().into_iter().filter(|it| it.is_editable));
    let mut count = 0;
    while let Some(node) = nodes.pop() {
        let shown = release.summary(&node, MOST_CHARS);
        let wanted = debug.summary(&debug.find(&node.path).unwrap(), MOST_CHARS);
        if !shown.ends_with('…') && !wanted.ends_with('…') {
            let [shown, wanted] = [shown, wanted].map(|it| without_addresses(&it));
            assert!(
                agrees(&shown, &wanted),
                "{moment}, {}:\n{shown}\n{wanted}",
                node.path
            );
            count += 1;
        } else if node.size < 8192 && node.path.len() < 48 {
            nodes.extend(release.children(&node, 0..24));
        }
    }
    count
}

#[test]
#[ignore = "builds and plays each game twice"]
fn what_a_release_build_shows_is_what_a_debug_build_does() {
    // The firmware counts each frame that the game waits for, so both builds are then at one place.
    const FRAME_COUNT: Range<u32> = 0x300..0x302;
    for name in games() {
        let (mut consoles, mut compared) = ([false, true].map(|it| start(&name, it)), 0);
        consoles.iter_mut().for_each(|it| watch(it, FRAME_COUNT));
        for turn in 0..800 {
            for console in &mut consoles {
                run_to_write(console);
                // A key repeats by the clock, which runs differently in the two.
                random_input(3, turn)
                    .filter(|input| matches!(input, Input::Pad { .. }))
                    .into_iter()
                    .for_each(|input| console.input(input));
            }
            if turn % 16 == 0 {
                compared += compare(&consoles, &format!("{name}, turn {turn}"));
            }
        }
        println!("{name}: {compared} values agree");
    }
}
