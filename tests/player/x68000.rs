//! An X68000 program in the player.

use std::sync::Arc;

use x4k_console::{InputTrack, Pad};
use x4k_human68k::{Change, Launch, MemoryDrive, Program};
use x4k_player::{Boot, Event, Key, MemoryStorage, Output, Request, Start};
use x4k_tests::programs::{TYPIST, x_file};

use crate::rig::Rig;

fn typist() -> Rig {
    let drive = Arc::new(MemoryDrive::default());
    let program = Program {
        path: "TYPIST.X".into(),
        file: x_file(TYPIST),
        arguments: Vec::new(),
    };
    let console = Launch::new(program, drive.clone(), &[][..])
        .start()
        .unwrap();
    let boot = Boot::new(console.snapshot(), drive).unwrap();
    let mut rig = Rig::launcher(MemoryStorage::default(), Vec::new());
    rig.player.play(Request {
        start: Start::Boot(boot.clone(), InputTrack::default()),
        ..Request::new(boot.cartridge().clone())
    });
    rig.turns(5);
    rig
}

/// Taps the keys, and returns what KEYS.TXT was each time that the host was told to write it.
fn written_after(rig: &mut Rig, keys: &str) -> Vec<String> {
    for chord in keys.split(' ') {
        rig.keys(chord);
        rig.turns(3);
    }
    let changes = rig.outputs.drain(..).flat_map(|output| match output {
        Output::News(news) => news.changes,
        _ => Vec::new(),
    });
    Vec::from_iter(changes.map(|change| match change {
        Change::File { contents, .. } => String::from_utf8(contents).unwrap(),
        other => panic!("{other:?}"),
    }))
}

#[test]
fn it_has_the_whole_keyboard_and_the_pads_keys_are_a_joystick_too() {
    let mut rig = typist();
    for (key, guest, pad) in [
        (Key::F1, "f1", Pad::empty()),
        (Key::Z, "z", Pad::A),
        (Key::Enter, "return", Pad::empty()),
    ] {
        rig.event(Event::press(key));
        rig.turns(2);
        let chips = rig.console().chips();
        assert!(
            chips
                .keyboard
                .is_held(x4k_console::Key::named(guest).unwrap())
        );
        assert_eq!(chips.joysticks.pads[0], pad);
        rig.event(Event::KeyUp(key));
    }
    assert!(!rig.player.is_inspector_open());
    rig.keys("RightCtrl+F1");
    assert!(rig.player.is_inspector_open());
    rig.at_inspector = true;
    rig.keys("F2");
    let calls = rig.look("calls");
    rig.keys("Enter");
    assert!(rig.look("caller") != calls);
    rig.at_inspector = false;
    let frame = rig.console().frame();
    rig.keys("F12");
    rig.turns(3);
    assert_eq!(rig.console().frame(), frame);
}

#[test]
fn slots_rewinding_and_resetting_take_its_files_back_and_never_repeat_a_write() {
    let mut rig = typist();
    assert_eq!(written_after(&mut rig, "A RightCtrl+F5 B"), ["a", "ab"]);
    assert_eq!(written_after(&mut rig, "RightCtrl+F7 C"), ["ac"]);
    rig.turns(40);
    assert_eq!(written_after(&mut rig, "D"), ["acd"]);
    rig.event(Event::press(Key::RightCtrl));
    rig.hold(Key::F8, 5);
    rig.event(Event::KeyUp(Key::RightCtrl));
    rig.turns(1);
    assert_eq!(written_after(&mut rig, "E"), ["ace"]);
    assert_eq!(written_after(&mut rig, "RightCtrl+LeftShift+F3 F"), ["f"]);
}
