//! Floppies in MAME, against the same source on the console.

use image::Rgb;
use x4k_compiler::Project;
use x4k_console::{Console, Input, MouseButtons, Pad};
use x4k_tests::pictures::{count, keep};
use x4k_tests::x68000::{build, load};
use x4k_tests::{Play, compile_project, project};

use super::mame::{Run, boot};
use super::{
    CONSOLE_STATUS, differing_dots, paths_of_everything, picture, play, some_play, still, tap,
    tap_key,
};

/// A hundredth of a second.
const WINDOW: usize = 625;

fn on_console(project: &Project, inputs: &[(u64, Input)], frames: u64) -> (Console, Vec<[i16; 2]>) {
    let mut console = Console::new(compile_project(project));
    let samples = play(&mut console, CONSOLE_STATUS, inputs, frames);
    (console, samples)
}

/// The length of each sound, in windows.
fn sounds(samples: &[[i16; 2]]) -> Vec<usize> {
    let is_loud = |window: &[[i16; 2]]| {
        let left = window.iter().map(|sample| i32::from(sample[0]));
        left.clone().max().unwrap() - left.min().unwrap() > 300
    };
    let loud: Vec<bool> = samples.chunks(WINDOW).map(is_loud).collect();
    let runs = loud.split(|&is_loud| !is_loud).map(<[_]>::len);
    // The sample chip clicks as it stops.
    runs.filter(|&length| length > 2).collect()
}

#[test]
fn a_still_screen_equals_ours_after_stick_keys_and_mouse() {
    let project = still();
    let mouse = [
        (50, Input::Pointer { x: 70, y: 45 }),
        (54, Input::MouseButtons(MouseButtons::LEFT)),
        (58, Input::MouseButtons(MouseButtons::empty())),
    ];
    let script = |right: [(u64, Input); 2]| {
        let (down, a, q) = (tap(10, Pad::DOWN), tap(20, Pad::A), tap_key(40, "q"));
        [
            &down[..],
            &a,
            &right,
            &q,
            &mouse,
            &tap(62, Pad::START),
            &tap(80, Pad::B),
        ]
        .concat()
    };
    // On the console it is the host that makes a pad of the keys.
    let (ours, our_samples) = on_console(&project, &script(tap(30, Pad::RIGHT)), 120);
    let inputs = &script(tap_key(30, "right"));
    let theirs = boot(
        &build(&project),
        &Run {
            inputs,
            frames: 120,
            ..Run::USUAL
        },
    );
    let ours = picture(&ours);
    keep(&ours, "still-ours");
    keep(&theirs.picture, "still-mame");
    assert_eq!(differing_dots(&ours, &theirs.picture), 0);
    assert!(ours != picture(&on_console(&project, &[], 120).0));

    let (ours, theirs) = (sounds(&our_samples), sounds(&theirs.samples));
    let are_alike = ours
        .iter()
        .zip(&theirs)
        .all(|(ours, theirs)| ours.abs_diff(*theirs) <= 2);
    assert!(
        ours.len() == 2 && theirs.len() == 2 && are_alike,
        "{ours:?} {theirs:?}"
    );
}

#[test]
#[ignore = "MAME takes some seconds"]
fn too_little_memory_turns_the_screen_yellow() {
    let run = Run {
        megabytes: 1,
        most_seconds_to_start: 3.0,
        ..Run::USUAL
    };
    let outcome = boot(&build(&project("games/tsh")), &run);
    keep(&outcome.picture, "too-little-memory");
    assert_eq!(outcome.seconds_to_start, None);
    assert!(
        count(&outcome.picture, Rgb([255, 231, 4])) > 90_000,
        "{:?}",
        outcome.picture[(0, 0)]
    );
}

#[test]
#[ignore = "MAME takes some seconds"]
fn a_panic_looks_the_same_as_under_human68k() {
    const ADDRESS: u32 = 0x3_0000;
    for panic in ["[1, 2][frame::count() as usize]", "panic!(\"now\")"] {
        let source = format!("use x4k_sdk::*;\npub fn main() {{ frame::wait(5); trace({panic}) }}");
        let built = build(&Project::from_source("test", &source));
        let mut console = load(&built, ADDRESS, &[]);
        console.wait(100);
        // The lines below say how to return to Human68k.
        let top = |picture| image::imageops::crop_imm(&picture, 0, 0, 384, 56).to_image();
        let theirs = top(boot(
            &built,
            &Run {
                frames: 6,
                ..Run::USUAL
            },
        )
        .picture);
        assert!(count(&theirs, Rgb([255; 3])) > 500);
        assert_eq!(differing_dots(&top(picture(&console)), &theirs), 0);
    }
}

/// Prints a table. `X4K_TEST_PICTURES` keeps both machines' pictures, and `X4K_ONLY` picks by name.
#[test]
#[ignore = "MAME takes a minute or two"]
fn everything_boots_takes_input_and_sounds() {
    let inputs = &some_play();
    let only = std::env::var("X4K_ONLY").unwrap_or_default();
    let loudness = |samples: &[[i16; 2]]| {
        let steps = samples
            .windows(2)
            .map(|pair| (f64::from(pair[1][0]) - f64::from(pair[0][0])).powi(2));
        (steps.sum::<f64>() / samples.len() as f64).sqrt()
    };
    for path in paths_of_everything().filter(|path| path.contains(&only)) {
        let project = project(&path);
        let (mut console, our_samples) = on_console(&project, inputs, 298);
        let theirs = boot(
            &build(&project),
            &Run {
                inputs,
                frames: 300,
                ..Run::USUAL
            },
        );
        // MAME's picture is taken at another point of the frame, so ours may be a neighbour.
        let neighbours = [(); 4].map(|()| {
            console.wait(1);
            picture(&console)
        });
        let ours = neighbours
            .iter()
            .min_by_key(|ours| differing_dots(ours, &theirs.picture))
            .unwrap();
        let name = path.replace(['/', '.'], "-");
        keep(ours, &format!("{name}-ours"));
        keep(&theirs.picture, &format!("{name}-mame"));
        let levels = [loudness(&our_samples), loudness(&theirs.samples)];
        let dots = differing_dots(ours, &theirs.picture);
        let seconds = theirs.seconds_to_start.expect("it starts");
        println!("{path}: starts after {seconds:.1} s; {dots} dots differ; loudness {levels:.0?}");
        // MAME ignores HRL, and has no streaks in 256 mode.
        assert_eq!(dots != 0, path.contains("mistakes"));
        // It mixes the chips at half their level.
        assert!((levels[0] - 2.0 * levels[1]).abs() <= 0.1 * levels[0]);
    }
}
