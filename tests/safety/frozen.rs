//! Files of each released version, which every later build must run to the same result.
//!
//! A state and a replay carry their firmware, so every frame and sample must be the same. A
//! cartridge meets newer firmware and a project a newer compiler, which may be faster: they must
//! print the same and end on the same picture.

use std::sync::Arc;

use x4k_cart::Cartridge;
use x4k_cart::envelope::{self, Kind};
use x4k_compiler::{RustcVerdict, check_with_rustc};
use x4k_console::{Console, InputTrack, Replay, Setup, Snapshot, Stop};
use x4k_human68k::{Change, Human68k, MemoryDrive};
use x4k_inspect::variables::Variables;
use x4k_tests::{Play, compile_project, project, workspace};

use crate::fixture;

const PROJECT: &str = "tests/fixtures/v1/homebrew";

fn text(name: &str) -> String {
    String::from_utf8(fixture(name)).unwrap()
}

fn power_on(cartridge: Cartridge, save_ram: Vec<u8>) -> Console {
    Console::with_setup(
        cartridge,
        Setup {
            seed: 68,
            save_ram,
            ..Setup::default()
        },
    )
}

fn frozen_cartridge() -> Cartridge {
    Cartridge::from_bytes(&fixture("homebrew.x4k")).unwrap()
}

fn assert_ends_on_the_last_picture(console: &Console) {
    let expected = image::load_from_memory(&fixture("last-frame.png"))
        .unwrap()
        .into_rgb8();
    let colours = expected
        .pixels()
        .map(|&image::Rgb([r, g, b])| u32::from_be_bytes([0, r, g, b]));
    assert!(colours.eq(console.picture().pixels().iter().copied()));
}

fn assert_makes_the_tour(cartridge: Cartridge) {
    assert_eq!(cartridge.label.id, "frozen-homebrew");
    assert_eq!(cartridge.label.title, "Homebrew ホームブリュー");
    let mut console = power_on(cartridge, Vec::new());
    assert_eq!(console.play(&text("input.txt")), text("output.txt"));
    assert_ends_on_the_last_picture(&console);
}

/// Plays to the end of the track, and sums up every picture and sample on the way.
fn digest(console: &mut Console, track: &InputTrack) -> u32 {
    let mut digest = crc32fast::Hasher::new();
    while console.frame() < track.end() {
        track.feed(console);
        console.run_frame().unwrap();
        digest.update(&console.frame_hash().to_be_bytes());
    }
    digest.finalize()
}

#[test]
fn the_cartridge() {
    assert_makes_the_tour(frozen_cartridge());
}

#[test]
fn the_project() {
    assert_makes_the_tour(compile_project(&project(PROJECT)));
    let verdict = check_with_rustc(&project(PROJECT)).unwrap();
    assert!(matches!(verdict, RustcVerdict::Accepted(_)), "{verdict:?}");
}

#[test]
fn the_state() {
    let state = Snapshot::from_bytes(&fixture("homebrew.x4s")).unwrap();
    let mut console = Console::from_snapshot(&state).unwrap();
    assert_eq!(console.frame(), 310);
    let track = x4k_console::parse_script(&fixture("input.txt")).unwrap();
    assert_eq!(digest(&mut console, &track), 0x62bb_5889);
    assert_ends_on_the_last_picture(&console);
}

#[test]
fn the_replay() {
    let replay = Replay::from_bytes(&fixture("homebrew.x4r")).unwrap();
    let mut console = Console::from_snapshot(&replay.start).unwrap();
    assert_eq!(digest(&mut console, &replay.track), 0x8c2c_811c);
    assert_ends_on_the_last_picture(&console);
}

#[test]
fn the_state_of_version_2_goes_on_in_the_middle_of_a_sample() {
    let state = Snapshot::from_bytes(include_bytes!("../fixtures/v2/adpcm.x4s")).unwrap();
    let mut console = Console::from_snapshot(&state).unwrap();
    assert!(console.chips().dma.channels()[3].is_active());
    let track = InputTrack::default().delayed(70);
    assert_eq!(digest(&mut console, &track), 0xd8d6_41da);
}

#[test]
fn the_replay_of_version_2() {
    let replay = Replay::from_bytes(include_bytes!("../fixtures/v2/adpcm.x4r")).unwrap();
    let mut console = Console::from_snapshot(&replay.start).unwrap();
    assert_eq!(digest(&mut console, &replay.track), 0x75dd_0089);
    assert_eq!(console.chips().mouse.position, [100, 80]);
}

#[test]
fn the_replay_of_an_x68000_program_goes_on_with_its_screen_and_its_file() {
    let replay = Replay::from_bytes(include_bytes!("../fixtures/x68000-v1/typist.x4r")).unwrap();
    let system = Human68k::new(Arc::new(MemoryDrive::default()));
    let mut console = Console::from_snapshot_with_host(&replay.start, Some(&system)).unwrap();
    let written = |console: &Console| match &Human68k::of(console).unwrap().changes_since(0)[..] {
        [Change::File { path, contents, .. }] if path == "KEYS.TXT" => contents.clone(),
        other => panic!("{other:?}"),
    };
    assert_eq!(written(&console), b"old");
    while console.frame() < replay.track.end() && console.stop().is_none() {
        replay.track.feed(&mut console);
        drop(console.run_frame());
    }
    assert_eq!(
        (console.stop(), written(&console)),
        (Some(Stop::Exited(0)), b"oldnew".to_vec())
    );
    let [column, row] = [0x974, 0x976].map(|cursor| console.peek_word(cursor));
    assert_eq!((column, row), (Some(7), Some(0)));
}

#[test]
fn the_save() {
    let save_ram = envelope::open(Kind::Save, &fixture("homebrew.sav")).unwrap();
    let output = power_on(frozen_cartridge(), save_ram).wait(20);
    // The second visit, and the value that the first one stored.
    assert!(
        output.starts_with("00000002\n00000001\n00001234\n"),
        "{output}"
    );
}

#[test]
fn the_cartridges_with_variables_and_messages() {
    let read = |name| std::fs::read(workspace("tests/fixtures/cartridge-v2").join(name)).unwrap();
    let panic = "assertion `left == right` failed: after 3 frames\n  left: \"Ada\"\n right: \"Io\"";
    for (name, ending) in [("printing.x4k", "status 0"), ("printing-debug.x4k", panic)] {
        let mut console = Console::new(Cartridge::from_bytes(&read(name)).unwrap());
        let mut output = console.wait(1);
        let variables = Variables::of(&console);
        let show = |path| variables.find(path).map(|it| variables.debug(&it, false));
        assert_eq!(
            show("hero.states[1]").unwrap(),
            "Hurt { frames: 9, by: 'ん' }"
        );
        if variables.is_debug_build() {
            assert_eq!(show("wait#2::left").unwrap(), "[1, 1, 1, 1, 1]");
        }
        let (stop, rest) = console.run_to_end();
        output += &rest;
        assert_eq!(output.as_bytes(), read("output.txt"));
        assert!(stop.to_string().contains(ending), "{stop}");
    }
    assert_eq!(**frozen_cartridge().program.variables(), Default::default());
}
