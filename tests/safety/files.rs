//! Damaged binary files, with their checksums mended.

use proptest::prelude::*;
use proptest::sample::Index;
use x4k_cart::envelope::{Kind, open_encoded};
use x4k_console::Snapshot;
use x4k_tests::readers::{self, Reader};
use x4k_tests::samples::{self, busy_console};
use x4k_tests::sections;

use crate::damage::{binary_edit, survives, survives_everywhere};
use crate::{fixture, for_all};

#[test]
fn a_cut_or_a_flipped_bit_is_refused() {
    let files: [(&str, Reader); 3] = [
        ("homebrew.x4k", readers::cartridge),
        ("homebrew.x4s", readers::state),
        ("homebrew.x4r", readers::replay),
    ];
    for (name, read) in files {
        let sound = fixture(name);
        for_all(100, (any::<Index>(), 0..8u8), |(place, bit)| {
            let (mut file, at) = (sound.clone(), place.index(sound.len()));
            file[at] ^= 1u8 << bit;
            assert!(read(&file).is_err() && read(&sound[..at]).is_err());
        });
    }
}

#[test]
fn cartridges() {
    for cartridge in [samples::cartridge(), samples::debug_cartridge()] {
        let contents = open_encoded(Kind::Cartridge, &cartridge.to_bytes()).unwrap();
        survives(400, &contents, binary_edit(), readers::cartridge_contents);
    }
}

#[test]
fn elf_files() {
    survives(300, &samples::elf(), binary_edit(), readers::elf);
}

#[test]
fn states_with_impossible_chips() {
    let sound = busy_console().snapshot();
    survives(500, &sound.machine, binary_edit(), |machine| {
        readers::machine(&sound, machine)
    });
}

fn set_every_number_of_a_state(values: &[u64]) {
    let sound = busy_console().snapshot();
    // A section at a time, so that its length stays right and the number reaches the chip.
    let whole = sections::split(&sound.machine);
    let mut taken = 0;
    for (at, section) in whole.iter().enumerate() {
        taken += survives_everywhere(values, &section.contents, |contents| {
            let mut damaged = whole.clone();
            damaged[at].contents = contents.to_vec();
            readers::machine(&sound, &sections::join(&damaged))
        });
    }
    assert!(taken > 0, "all were refused");
}

#[test]
fn released_states_with_impossible_chips() {
    let sound = Snapshot::from_bytes(&fixture("homebrew.x4s")).unwrap();
    survives(100, &sound.machine, binary_edit(), |machine| {
        readers::machine(&sound, machine)
    });
}

#[test]
fn every_number_of_a_state_at_its_largest() {
    set_every_number_of_a_state(&[u64::MAX]);
}

#[test]
#[ignore = "takes a minute"]
fn every_number_of_a_state_at_every_edge() {
    let edges = [7, 8, 16, 32, 56, 63, 64].map(|bits| u64::MAX >> (64 - bits));
    set_every_number_of_a_state(
        &[&edges[..], &edges.map(|edge| edge - 1), &[0, 1, 1 << 56]].concat(),
    );
}

#[test]
fn states_and_replays_behind_their_checksums() {
    let replay = samples::replay();
    let state = open_encoded(Kind::State, &replay.start.to_bytes()).unwrap();
    survives(30, &state, binary_edit(), readers::state_contents);
    let replay = open_encoded(Kind::Replay, &replay.to_bytes()).unwrap();
    survives(60, &replay, binary_edit(), readers::replay_contents);
}

#[test]
fn a_state_that_has_slept_for_ever_is_refused() {
    let mut console = busy_console();
    console.cpu_mut().sleep_clocks = u64::MAX;
    let refusal = readers::state(&console.snapshot().to_bytes()).unwrap_err();
    assert!(refusal.contains("its clock is impossible"), "{refusal}");
}

#[test]
fn pictures() {
    let sheet = fixture("homebrew/assets/sprites.png");
    survives(1000, &sheet, binary_edit(), readers::png_contents);
}

#[test]
fn sheets_of_every_format() {
    for sheet in samples::sheets() {
        survives(100, &sheet, binary_edit(), readers::sheet);
    }
}
