//! What holds for all of roms/.

use std::fs;

use x4k_cart::{BUDGET, Firmware};
use x4k_compiler::{Options, build, build_firmware};
use x4k_console::{Console, InputTrack, Replay, Setup, Snapshot};
use x4k_tests::{Play, project, random_input, rom, workspace};

const REBUILD: &str = "is stale: cargo xtask roms";

pub fn games() -> Vec<String> {
    let folders = fs::read_dir(workspace("games"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    folders.filter(|name| name != "examples").collect()
}

#[test]
fn the_roms_are_what_their_sources_build() {
    let options = Options {
        verify: true,
        ..Options::default()
    };
    let (built, stored) = (
        build_firmware(&project("machine/guest/firmware"), options).unwrap(),
        Setup::default().firmware,
    );
    let Firmware { code, data, .. } = &*stored;
    assert!(
        built.code == *code && built.data == *data,
        "the firmware {REBUILD}"
    );
    for name in games() {
        let (built, stored) = (
            build(&project(&format!("games/{name}")), options).unwrap(),
            rom(&name),
        );
        assert!(
            built.image.code == stored.program.raw() && built.image.assets == stored.assets,
            "{name} {REBUILD}"
        );
        assert_eq!(built.label, stored.label);
        assert!(stored.program.stored_size() <= BUDGET && !stored.label.controls.is_empty());
    }
}

#[test]
fn a_resumed_or_replayed_run_matches_the_unbroken_one() {
    const FRAMES: u64 = 900;
    for (seed, name) in (1..).zip(games()) {
        let mut console = Console::with_setup(
            rom(&name),
            Setup {
                seed: seed as u32,
                ..Setup::default()
            },
        );
        let mut replay = Replay::begin(&console);
        (0..FRAMES).for_each(|frame| {
            random_input(seed, frame)
                .into_iter()
                .for_each(|input| replay.track.push(frame, input))
        });
        let run_frame = |console: &mut Console, track: &InputTrack| {
            track.feed(console);
            console
                .run_frame()
                .unwrap_or_else(|stop| panic!("{name}: {stop}"));
            console.frame_hash()
        };
        let unbroken: Vec<_> = (0..FRAMES)
            .map(|_| run_frame(&mut console, &replay.track))
            .collect();

        let replay = Replay::from_bytes(&replay.to_bytes()).unwrap();
        let mut console = Console::from_snapshot(&replay.start).unwrap();
        for (frame, expected) in (0..).zip(unbroken) {
            // At about one frame in sixteen, chosen by chance; and once by way of a file.
            if matches!(
                random_input(!seed, frame),
                Some(x4k_console::Input::Pointer { .. })
            ) {
                console = Console::from_snapshot(&console.snapshot()).unwrap();
            } else if frame == 500 + seed {
                console = Console::from_snapshot(
                    &Snapshot::from_bytes(&console.snapshot().to_bytes()).unwrap(),
                )
                .unwrap();
            }
            assert_eq!(
                run_frame(&mut console, &replay.track),
                expected,
                "{name}, frame {frame}"
            );
        }
    }
}

#[test]
fn random_input_causes_no_fault() {
    games()
        .iter()
        .for_each(|name| Console::new(rom(name)).play_randomly(7, 2500));
}

#[cfg(target_os = "linux")]
fn resident_kilobytes() -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let line = status
        .lines()
        .find(|line| line.starts_with("VmRSS:"))
        .unwrap();
    line.split_whitespace().nth(1).unwrap().parse().unwrap()
}

/// An emulated hour is 196,800 frames. Run it alone, as it measures the whole process.
#[test]
#[cfg(target_os = "linux")]
#[ignore = "takes minutes"]
fn an_hour_of_random_input_causes_no_fault_and_no_growth() {
    for name in games() {
        let mut console = Console::new(rom(&name));
        console.play_randomly(1, 20_000);
        let early = resident_kilobytes();
        console.play_randomly(1, 180_000);
        let late = resident_kilobytes();
        println!("{name}: {early} KB after 20,000 frames, {late} KB after 200,000");
        assert!(late < early + 1024);
    }
}
