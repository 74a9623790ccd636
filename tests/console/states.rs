//! A state's sections: missing, unknown, newer, and those of the first release.

use x4k_console::{Console, Snapshot};
use x4k_tests::sections::{Section, join, split};

fn released() -> Snapshot {
    Snapshot::from_bytes(include_bytes!("../fixtures/v1/homebrew.x4s")).unwrap()
}

fn current() -> Snapshot {
    Console::from_snapshot(&released()).unwrap().snapshot()
}

fn sections(snapshot: &Snapshot) -> Vec<Section> {
    split(&snapshot.machine)
}

fn with_sections(sections: &[Section]) -> Snapshot {
    Snapshot {
        machine: join(sections),
        ..released()
    }
}

#[test]
fn a_released_machine_can_be_moved_to_another_snapshot_and_saved_again() {
    let moved = Snapshot {
        machine: released().machine,
        ..current()
    };
    let again = Snapshot::from_bytes(&moved.to_bytes()).unwrap();
    assert!(Console::from_snapshot(&again).unwrap().snapshot() == current());
}

#[test]
fn sections_may_come_in_any_order() {
    let mut backwards = sections(&current());
    backwards.reverse();
    let console = Console::from_snapshot(&with_sections(&backwards)).unwrap();
    assert!(console.snapshot() == current());
}

#[test]
fn no_sections_at_all_are_a_console_at_power_on() {
    let empty = with_sections(&[]);
    let setup = x4k_console::Setup {
        firmware: empty.firmware.clone(),
        ..Default::default()
    };
    let fresh = Console::with_setup(empty.cartridge.clone(), setup);
    assert!(Console::from_snapshot(&empty).unwrap().snapshot() == fresh.snapshot());
}

#[test]
fn a_missing_chip_is_at_power_on_and_the_others_are_kept() {
    let (whole, fresh) = (sections(&current()), with_sections(&[]));
    let fresh = sections(&Console::from_snapshot(&fresh).unwrap().snapshot());
    for tag in [b"MFP ", b"SCC ", b"KEYB", b"MOUS", b"SYSP", b"DBUG"] {
        let at = whole.iter().position(|it| it.tag == *tag).unwrap();
        let (mut fewer, mut expected) = (whole.clone(), whole.clone());
        fewer.remove(at);
        expected[at] = fresh[at].clone();
        let console = Console::from_snapshot(&with_sections(&fewer)).unwrap();
        assert!(sections(&console.snapshot()) == expected, "{tag:?}");
    }
}

#[test]
fn without_its_video_or_sound_a_state_goes_on_from_its_own_clock() {
    for tag in [b"VIDE", b"OPM "] {
        let mut fewer = sections(&current());
        fewer.retain(|section| section.tag != *tag);
        let mut console = Console::from_snapshot(&with_sections(&fewer)).unwrap();
        for _ in 0..3 {
            let before = console.clock();
            console.run_frame().unwrap();
            let clocks = console.clock() - before;
            assert!((100_000..200_000).contains(&clocks), "{clocks}");
            assert!(console.samples().len().abs_diff(clocks as usize / 160) <= 1);
        }
    }
}

#[test]
fn a_state_from_a_later_build_says_to_update_and_changes_nothing() {
    let mut console = Console::from_snapshot(&current()).unwrap();
    let (mut unknown, mut newer) = (sections(&current()), sections(&current()));
    unknown.push(Section {
        tag: *b"MIDI",
        version: 1,
        contents: Vec::new(),
    });
    newer[1].version = 99;
    for (later, cause) in [(unknown, "`MIDI`"), (newer, "video chips has version 99")] {
        let message = console.restore(&with_sections(&later)).unwrap_err();
        let message = message.to_string();
        assert!(message.contains(cause) && message.ends_with("update x4k"));
        assert!(console.snapshot() == current());
    }
}
