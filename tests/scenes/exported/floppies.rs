//! Floppies in MAME, against the same source on the console.

use image::{Rgb, RgbImage};
use x4k_compiler::Project;
use x4k_console::{Console, Input, Key, MouseButtons, Pad};
use x4k_tests::pictures::{count, keep, rgb};
use x4k_tests::{Play, compile_project, project};

use super::mame::{Run, boot};
use super::{build, paths_of_everything};

/// A hundredth of a second.
const WINDOW: usize = 625;

fn tap(frame: u64, held: Pad) -> [(u64, Input); 2] {
    [
        (frame, Input::pad(held)),
        (frame + 4, Input::pad(Pad::empty())),
    ]
}

fn tap_key(frame: u64, name: &str) -> [(u64, Input); 2] {
    let key = Key::named(name).unwrap();
    [(frame, true), (frame + 4, false)].map(|(frame, down)| (frame, Input::Key { key, down }))
}

/// The picture and the sound, with frames counted as MAME's are: by the game, where it counts any.
fn on_console(
    project: &Project,
    inputs: &[(u64, Input)],
    frames: u64,
) -> (RgbImage, Vec<[i16; 2]>) {
    const FRAME_COUNT: u32 = 0x300;
    let mut console = Console::new(compile_project(project));
    let (mut inputs, mut samples) = (inputs.iter().peekable(), Vec::new());
    while console.frame() < frames + 200 {
        let frame = console.peek_word(FRAME_COUNT).unwrap().into();
        if frame >= frames {
            break;
        }
        while let Some((_, input)) = inputs.next_if(|(due, _)| *due <= frame) {
            console.input(*input);
        }
        console.wait(1);
        samples.extend(console.samples());
    }
    let (width, height) = (
        console.picture().width() as u32,
        console.picture().height() as u32,
    );
    let pixel = |x, y| rgb(console.pixel(x as usize, y as usize));
    (RgbImage::from_fn(width, height, pixel), samples)
}

fn differing_dots(ours: &RgbImage, theirs: &RgbImage) -> usize {
    assert_eq!(ours.dimensions(), theirs.dimensions());
    ours.pixels()
        .zip(theirs.pixels())
        .filter(|(ours, theirs)| ours != theirs)
        .count()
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
    let project =
        project("games/examples/mouse.rs").with_root("still.rs", include_str!("still.rs"));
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
    keep(&ours, "still-ours");
    keep(&theirs.picture, "still-mame");
    assert_eq!(differing_dots(&ours, &theirs.picture), 0);
    assert_ne!(ours, on_console(&project, &[], 120).0);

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
    assert_eq!(outcome.seconds_to_start, None);
    assert!(
        count(&outcome.picture, Rgb([255, 231, 4])) > 90_000,
        "{:?}",
        outcome.picture[(0, 0)]
    );
}

/// Prints a table. `X4K_TEST_PICTURES` keeps both machines' pictures, and `X4K_ONLY` picks by name.
#[test]
#[ignore = "MAME takes about a minute"]
fn everything_boots_takes_input_and_sounds() {
    let taps = [Pad::A, Pad::A, Pad::RIGHT, Pad::DOWN, Pad::A, Pad::LEFT];
    let inputs = &Vec::from_iter(
        (1..)
            .zip(taps)
            .flat_map(|(turn, held)| tap(40 * turn, held)),
    );
    let only = std::env::var("X4K_ONLY").unwrap_or_default();
    let loudness = |samples: &[[i16; 2]]| {
        let steps = samples
            .windows(2)
            .map(|pair| (f64::from(pair[1][0]) - f64::from(pair[0][0])).powi(2));
        (steps.sum::<f64>() / samples.len() as f64).sqrt()
    };
    for path in paths_of_everything().filter(|path| path.contains(&only)) {
        let project = project(&path);
        let (ours, our_samples) = on_console(&project, inputs, 300);
        let theirs = boot(
            &build(&project),
            &Run {
                inputs,
                frames: 300,
                ..Run::USUAL
            },
        );
        let name = path.replace(['/', '.'], "-");
        keep(&ours, &format!("{name}-ours"));
        keep(&theirs.picture, &format!("{name}-mame"));
        let levels = [loudness(&our_samples), loudness(&theirs.samples)];
        println!(
            "{path}: starts after {:.1} s; {} dots differ, and input changes {}; loudness {levels:.0?}",
            theirs.seconds_to_start.expect("it starts"),
            differing_dots(&ours, &theirs.picture),
            differing_dots(&ours, &on_console(&project, &[], 300).0),
        );
        assert_eq!(levels[0] > 5.0, levels[1] > 5.0);
    }
}
