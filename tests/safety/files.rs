//! Damaged binary files, with their checksums mended.

use proptest::prelude::*;
use proptest::sample::Index;
use x4k_cart::envelope::{Kind, open_encoded};
use x4k_console::{Console, Input, Key, Pad, Replay};
use x4k_tests::readers::{self, Reader};
use x4k_tests::{Play, assemble, compile, gcc};

use crate::damage::{binary_edit, survives};
use crate::{fixture, for_all};

/// Keeps the timers, the FM chip, the mouse and the interrupts going, and then sleeps. It leaves
/// the memories empty, so that damage falls on the chips' registers and counters.
const BUSY: &str = "
    lea 0x100,a0\nmoveq #63,d0\n1: move.l #9f,(a0)+\ndbra d0,1b
    move.w #0x7f,0xe82600\nmove.w #0x209,0xeb0808
    move.b #0x77,0xe8801d\nmove.b #0x78,0xe88009\nmove.b #0x78,0xe88015
    move.b #0x14,0xe90001\nmove.b #0x8f,0xe90003\nmove.b #8,0xe90001\nmove.b #0x78,0xe90003
    2: move.b #0x41,0xe8802f\nmove.b #0x40,0xe8802f\nmove.b 0xe98003,d0\nmove.b 0xe8802f,d0
    move.b #0x78,0xe90003\nstop #0x2000\nbra 2b
    9: rte";

fn busy_console() -> Console {
    let mut console = Console::new(assemble(BUSY));
    console.play("wait 2\npress key:a\npoint 300 9");
    console
}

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
    let mut cartridge = compile(
        "fn pick(at: usize) -> u8 { [1, 2][at] }\npub fn main() { for at in 0..9 { x4k_sdk::trace(pick(at).into()) } }",
    );
    // Texts would take most of the damage.
    (cartridge.debug.sources.files.iter_mut()).for_each(|file| file.text.truncate(40));
    let contents = open_encoded(Kind::Cartridge, &cartridge.to_bytes()).unwrap();
    survives(400, &contents, binary_edit(), readers::cartridge_contents);
}

#[test]
fn elf_files() {
    let folder = tempfile::tempdir().unwrap();
    let source = "int count = 5, total; void _start(void) { while (count--) total += count; }";
    std::fs::write(folder.path().join("a.c"), source).unwrap();
    let linking = "-Wl,-n,-Ttext=0x2000,-Tdata=0x6000,-Tbss=0x8000";
    let elf = gcc(folder.path(), &[linking, "a.c"]);
    survives(300, &elf, binary_edit(), readers::elf);
}

#[test]
fn states_with_impossible_chips() {
    let sound = busy_console().snapshot();
    survives(500, &sound.machine, binary_edit(), |machine| {
        readers::machine(&sound, machine)
    });
}

#[test]
fn states_and_replays_behind_their_checksums() {
    let mut replay = Replay::begin(&busy_console());
    replay.start.firmware = Default::default();
    let key = Key::named("z").unwrap();
    for frame in 2..200 {
        let (port, held) = (frame as u8 % 2, Pad::from_bits_retain(frame as u8));
        replay.track.push(frame / 50, Input::Pad { port, held });
        replay.track.push(
            frame / 50,
            Input::Key {
                key,
                down: port == 0,
            },
        );
    }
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

/// Gives each whole chunk of a PNG file the checksum of what it now holds.
pub fn with_mended_chunks(png: &[u8]) -> Vec<u8> {
    let (mut png, mut at) = (png.to_vec(), 8);
    while let Some(length) = png.get(at..).and_then(<[u8]>::first_chunk) {
        let end = at + 8 + u32::from_be_bytes(*length) as usize;
        if end + 4 > png.len() {
            break;
        }
        let checksum = crc32fast::hash(&png[at + 4..end]);
        png[end..end + 4].copy_from_slice(&checksum.to_be_bytes());
        at = end + 4;
    }
    png
}

#[test]
fn pictures() {
    let sheet = fixture("homebrew/assets/sprites.png");
    survives(1000, &sheet, binary_edit(), |png| {
        readers::png(&with_mended_chunks(png))
    });
}
