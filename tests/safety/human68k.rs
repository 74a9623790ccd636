//! Damaged X68000 executables and states, and calls with any arguments.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use x4k_human68k::implemented_calls;
use x4k_tests::human68k::Argument::{Text, Word};
use x4k_tests::human68k::readers::{self, CALL_BYTES};
use x4k_tests::human68k::{Caller, system};

use crate::damage::{binary_edit, survives, survives_everywhere};
use crate::for_all;

#[test]
fn executables() {
    survives(
        200,
        &readers::sample_executable(),
        binary_edit(),
        readers::executable,
    );
}

#[test]
fn states_with_an_impossible_system() {
    let sound = readers::sample_system_state();
    survives(150, &sound, binary_edit(), readers::system_state);
}

#[test]
#[ignore = "takes a minute"]
fn every_number_of_the_system_at_an_edge() {
    let values = [0x7f, 0xff, 0xffff, 0xffff_fffe, 0xffff_ffff, u64::MAX];
    assert!(
        survives_everywhere(
            &values,
            &readers::sample_system_state(),
            readers::system_state
        ) > 0
    );
}

fn call() -> impl Strategy<Value = Vec<u8>> {
    let edges = vec![
        0x7fff,
        0x8000,
        0xffff,
        0x7fff_ffff,
        0x8000_0000,
        0xffff_8000,
        u32::MAX,
    ];
    let places = vec![
        0x800, 0x970, 0x1c00, 0xf_fffe, 0xc0_0000, 0xe0_0001, 0xe8_8001, 0xff_fffe,
    ];
    let long = prop_oneof![
        8 => Just(Caller::BUFFER),
        6 => 0..8u32,
        3 => (0..8u32).prop_map(|word| word << 16 | Caller::BUFFER >> 16),
        3 => select(edges),
        1 => select(places),
        1 => any::<u32>(),
    ];
    let names =
        "a d\\b d ..\\a d\\.. \\ * x.r new d\\new con opm a:\\d\\?.* \x1b[9L\x1b[2J 1e400 &hfg";
    let words = select(vec![
        0u16, 1, 2, 3, 16, 255, 511, 1024, 0x7fff, 0x8000, 0xffff,
    ]);
    let buffer = prop_oneof![
        select(names.split(' ').map(Vec::from).collect::<Vec<_>>()),
        vec(words, 15).prop_map(|words| words.into_iter().flat_map(u16::to_be_bytes).collect()),
        vec(any::<u8>(), 30),
    ];
    let codes = implemented_calls()
        .map(|(code, _)| code)
        .collect::<Vec<_>>();
    (select(codes), vec(long, 8), buffer).prop_map(|(code, longs, buffer)| {
        let longs = longs.into_iter().flat_map(u32::to_be_bytes);
        let mut call: Vec<u8> = code
            .to_be_bytes()
            .into_iter()
            .chain(longs)
            .chain(buffer)
            .collect();
        call.resize(CALL_BYTES, 0);
        call
    })
}

#[test]
fn calls_with_any_arguments() {
    for_all(100, vec(call(), 40), |calls| {
        readers::calls(&calls.concat()).unwrap();
    });
}

#[test]
fn no_name_reaches_outside_the_drive() {
    let pieces = [
        "..", "..", ".", "\\", "\\", "/", "a:", "b:", "d", "x", " ", "...", "\u{1}", ":",
    ];
    let name = vec(select(pieces.to_vec()), 1..7).prop_map(|pieces| pieces.concat());
    for_all(20, vec(name, 40), |names| {
        let mut caller = Caller::new(&[("d/old", b"")]);
        for name in &names {
            let handle = caller.dos(0x3c, &[Text(name.as_bytes()), Word(0)]);
            caller.dos(0x3e, &[Word(handle)]);
        }
        for change in system(&caller.console).changes_since(0) {
            let x4k_human68k::Change::File { path, .. } = change else {
                panic!("{change:?}");
            };
            let name = path.strip_prefix("d/").unwrap_or(&path);
            assert!(
                name.contains(['d', 'x', '.']) && !name.contains(['/', '\\', ':']),
                "{path}"
            );
            assert!(!name.ends_with(['.', ' ']), "{path}");
        }
    });
}
