//! Pads, keys, the mouse and recorded demos.

use x4k_console::Console;
use x4k_tests::Play;

use crate::{build, numbers, start};

/// Plays a script to a program that runs `each_frame` after every frame, and returns its traces.
fn play(set_up: &str, each_frame: &str, script: &str) -> Vec<u32> {
    let mut console = start(&format!(
        "{set_up} loop {{ frame::present(); {each_frame} }}"
    ));
    numbers(&console.play(&format!("wait 3\n{script}\nwait 5")))
}

#[test]
fn each_button_of_each_pad_is_pressed_once_and_released_once() {
    let names = ["up", "down", "left", "right", "a", "b", "start", "select"];
    let script = String::from_iter(names.map(|name| format!("tap {name}\ntap 2:{name}\n")));
    let seen = play(
        "use pad::Pad::{First, Second};",
        "let edges = [Second.released().0, Second.pressed().0, First.released().0, First.pressed().0];
        if edges != [0; 4] { trace(u32::from_be_bytes(edges)); }",
        &script,
    );
    let expected = (0..8).flat_map(|bit| [0, 8, 16, 24].map(|shift| 1 << bit << shift));
    assert_eq!(seen, Vec::from_iter(expected));
}

#[test]
fn the_stick_is_two_axes_and_start_is_no_direction() {
    let seen = play(
        "",
        "if pad::held(Buttons::STICK | Buttons::START) { trace((pad::x() * 10 + pad::y() + 100) as u32); }
        if pad::released(Buttons::START) && !pad::Pad::First.held().has(Buttons::STICK) { trace(1); }",
        "hold left down for 2\nhold right up for 1\nhold start for 1",
    );
    assert_eq!(seen, [91, 91, 109, 100, 1]);
}

#[test]
fn a_held_direction_repeats_whatever_the_buttons_do() {
    let frames = play(
        "pad::set_repeat(10, 3);",
        "if pad::repeated(Buttons::LEFT) {
            assert!(pad::step_x() == -1 && pad::step_y() == 0);
            trace(frame::count().into());
        }",
        "press left\nwait 4\ntap a\nwait 8\nrelease left",
    );
    assert_eq!(
        Vec::from_iter(frames.iter().map(|frame| frame - frames[0])),
        [0, 10, 13, 16]
    );
}

#[test]
fn choices_wrap_round() {
    let seen = play(
        "let (mut across, mut down, mut cell) = (0, 0, 0);",
        "(across, down) = (pad::choose_x(across, 3), pad::choose_y(down, 2));
        cell = pad::choose_cell(cell, 4, 3);
        if pad::pressed(Buttons::STICK) { trace(u32::from_be_bytes([0, across, down, cell])); }",
        "tap left\ntap up\ntap right\ntap down",
    );
    assert_eq!(seen, [0x02_00_03, 0x02_01_0B, 0x00_01_08, 0]);
}

#[test]
fn presses_during_a_slow_frame_are_not_lost() {
    let mut console = start(
        "frame::present();
        while frame::dropped() < 60 {}
        frame::present();
        trace(pad::pressed(Buttons::B).into());
        trace(mouse::pressed(mouse::Button::Left).into());
        loop {
            if keys::typed() != 0 { trace(keys::typed().into()); }
            frame::present();
        }",
    );
    let output = console.play("wait 3\ntap b\ntap mouse:left\ntype hi\nwait 60");
    assert_eq!(numbers(&output), [1, 1, b'h'.into(), b'i'.into()]);
}

#[test]
fn keys_type_characters() {
    let typed = play(
        "",
        "if keys::typed() != 0 { trace(keys::typed().into()); }",
        "type qaz pl.m-09\npress key:shift\nwait 2\ntype a1/\nrelease key:shift\n\
         tap key:return\ntap key:backspace\ntap key:f1",
    );
    assert_eq!(
        Vec::from_iter(typed.iter().map(|&code| code as u8)),
        b"qaz pl.m-09A!?\n\x08"
    );
}

#[test]
fn a_held_key_is_pressed_once_and_then_repeats() {
    let mut console = start(
        "keys::set_typing(true);
        loop {
            frame::present();
            if keys::repeated() == Key::DIGIT_7 {
                let pressed = keys::pressed() == Key::DIGIT_7;
                let digit = keys::digit().unwrap_or(0);
                trace(u32::from_be_bytes([0, pressed.into(), keys::held(Key::DIGIT_7).into(), digit]));
            }
        }",
    );
    let output = console.play("wait 3\nhold key:7 for 37\nwait 30");
    assert_eq!(numbers(&output), [0x01_01_07, 0x00_01_07, 0x00_01_07]);
    assert!(console.reads_typed_text());
}

#[test]
fn the_mouse_follows_the_pointer_and_finds_cells() {
    let seen = play(
        "use mouse::Button::{Left, Right};",
        "if mouse::pressed(Left) && mouse::held(Left) && mouse::moved() {
            trace((mouse::x() * 100 + mouse::y() / 10) as u32);
            trace(mouse::cell(100, 40, 30, 6, 4).unwrap_or(99).into());
        }
        if mouse::released(Right) { trace(mouse::moved().into()); }",
        "click 279 159\nclick 280 40\nclick 99 40\nclick 130 70\ntap mouse:right",
    );
    assert_eq!(seen, [27_915, 23, 28_004, 99, 9904, 99, 13_007, 7, 0]);
}

#[test]
fn waiting_ends_at_a_press_or_in_time() {
    let mut console = start(
        "trace(frame::wait_for_press(10).into());
        trace(frame::count().into());
        for _ in 0..3 { trace((frame::wait_for_press(100) && frame::any_pressed()).into()); }
        loop { frame::wait(1); }",
    );
    let output = console.play("tap left\nwait 20\ntap b\ntype x\ntap mouse:right\nwait 5");
    assert_eq!(numbers(&output), [0, 10, 1, 1, 1]);
}

#[test]
fn a_demo_plays_until_it_ends_or_is_interrupted() {
    let cartridge = build(
        r#"for round in 0..3 {
            demo!("demo.txt").play();
            let mut frames = 0;
            while pad::demo_playing() {
                frame::present();
                frames += 1;
                let pad = pad::Pad::First;
                if pad.pressed().0 != 0 { trace(frames << 8 | pad.pressed().0 as u32); }
                if round == 2 { pad::stop_demo(); }
            }
            trace(frames);
        }
        loop { frame::wait(1); }"#,
        &[("demo.txt", b"2\n3 right\n300 right a\n".to_vec())],
    );
    let seen = numbers(&Console::new(cartridge).play("tap up\nat 330\ntap start\nwait 9"));
    assert_eq!(seen[..5], [0x308, 0x610, 306, 0x308, 0x610]);
    assert!((20..30).contains(&seen[5]), "{seen:?}");
    assert_eq!(seen[6..], [1]);
}
