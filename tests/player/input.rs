//! Keys, gamepads and the mouse, on their way to a game.

use x4k_console::Pad;
use x4k_player::{Button, Event, GamepadEvent, Key, MemoryStorage, Storage};
use x4k_tests::compile;
use x4k_tests::pictures::count;
use x4k_tests::programs::{PAD_ECHO, POINTER_ECHO, RED, looping};

use crate::rig::Rig;

#[test]
fn taps_within_one_frame_count_by_the_user_s_bindings() {
    let mut storage = MemoryStorage::default();
    storage
        .write("settings.toml", b"[pad1]\nb = ['Space']")
        .unwrap();
    let mut rig = Rig::playing_with(storage, looping(PAD_ECHO));
    rig.turns(3);
    rig.keys("Left+Space+X");
    rig.turns(3);
    assert_eq!(rig.traces(), [0xff, 0xbb, 0xff]);
}

#[test]
fn a_gamepad_plays_and_opens_the_menu() {
    let mut rig = Rig::playing(looping(PAD_ECHO));
    let (port, axis) = (0, Pad::UP | Pad::DOWN);
    rig.turns(3);
    rig.event(Event::Gamepad(GamepadEvent::Stick {
        port,
        axis,
        held: Pad::DOWN,
    }));
    rig.turns(3);
    assert_eq!(rig.traces(), [0xff, 0xfd]);
    rig.event(Event::Gamepad(GamepadEvent::Button {
        port,
        button: Button::Mode,
        down: true,
    }));
    rig.turns(3);
    assert_eq!(rig.console().frame(), 6);
}

#[test]
fn the_picture_and_the_pointer_follow_the_surface_s_size() {
    let mut rig = Rig::playing(looping(POINTER_ECHO));
    for (size, factor, pointer, dot) in [
        ((1152, 768), 3, (900, 31), (300, 10)),
        ((1000, 600), 2, (136, 244), (10, 100)),
    ] {
        rig.size = size;
        rig.turns(400);
        assert_eq!(count(&rig.look("sized"), RED), 384 * 256 * factor * factor);
        rig.event(Event::Pointer(pointer));
        rig.turns(12);
        assert_eq!(rig.traces().last(), Some(&(dot.0 << 16 | dot.1)));
    }
}

fn typist() -> Rig {
    let mut rig = Rig::playing(compile(
        "use x4k_sdk::prelude::*;
        pub fn main() { loop {
            frame::present();
            if keys::typed() != 0 { trace(keys::typed().into()); }
        } }",
    ));
    rig.turns(5);
    rig
}

fn typed(rig: &mut Rig) -> String {
    rig.turns(4);
    rig.traces()
        .into_iter()
        .filter_map(char::from_u32)
        .collect()
}

fn strike(rig: &mut Rig, key: Key, letter: char) {
    rig.event(Event::KeyDown {
        key,
        text: Some(letter),
        repeat: false,
    });
    rig.event(Event::KeyUp(key));
    rig.turns(2);
}

#[test]
fn every_character_arrives_as_typed_whichever_key_and_shift_made_it() {
    let (mut rig, ascii) = (typist(), String::from_iter(' '..='~'));
    ascii
        .chars()
        .for_each(|letter| strike(&mut rig, Key::Q, letter));
    assert_eq!(typed(&mut rig), ascii);
    rig.event(Event::press(Key::LeftShift));
    ascii
        .chars()
        .for_each(|letter| strike(&mut rig, Key::Key2, letter));
    assert_eq!(typed(&mut rig), ascii);
    rig.event(Event::KeyUp(Key::LeftShift));
    "a@Z"
        .chars()
        .for_each(|letter| rig.event(Event::Text(letter)));
    assert_eq!(typed(&mut rig), "a@Z");
}

#[test]
fn a_letter_of_another_script_goes_by_its_place_and_an_accent_types_nothing() {
    let mut rig = typist();
    for (key, letter) in [
        (Key::Q, 'й'),
        (Key::Key2, 'é'),
        (Key::W, 'ς'),
        (Key::NumPad5, '5'),
    ] {
        strike(&mut rig, key, letter);
    }
    assert_eq!(typed(&mut rig), "qw5");
}

#[test]
fn a_held_key_repeats_its_own_character() {
    let mut rig = typist();
    rig.event(Event::press(Key::LeftShift));
    rig.event(Event::KeyDown {
        key: Key::Key2,
        text: Some('@'),
        repeat: false,
    });
    rig.turns(60);
    let text = typed(&mut rig);
    assert!(
        text.len() > 3 && text.chars().all(|letter| letter == '@'),
        "{text}"
    );
}
