//! A game's time, its captures and its end.

use std::time::Duration;

use x4k_console::{Console, Stop};
use x4k_player::ui::colour;
use x4k_player::{Capture, Hotkey, Key, MemoryStorage, Opened, Options, Output, Player, Request};
use x4k_tests::pictures::{count, rgb};
use x4k_tests::programs::{COUNTER, RED, looping};
use x4k_tests::{Play, assemble, rom};

use crate::rig::{Rig, request};

#[test]
fn a_game_plays_as_on_the_bare_console() {
    let mut rig = Rig::playing(rom("tsh"));
    let setup = x4k_console::Setup {
        seed: 1,
        ..Default::default()
    };
    let mut console = Console::with_setup(rom("tsh"), setup);
    rig.turns(90);
    rig.hold(Key::Enter, 3);
    rig.hold(Key::Z, 200);
    console.play("wait 90\nhold start for 3\npress a\nwait 200");
    assert_eq!(rig.console().frame_hash(), console.frame_hash());
    assert_eq!(rig.now, Duration::from_nanos(console.clock() * 100));
}

#[test]
fn only_time_at_its_own_speed_is_heard() {
    let mut rig = Rig::playing(looping(COUNTER));
    rig.turns(2);
    let start = rig.now;
    rig.hold(Key::F9, 1);
    rig.keys("F10 F10 F3 F4 F3 LeftShift+F4");
    let heard = [Some(1.0); 2].into_iter().chain([None; 5]);
    let heard = heard.chain([Some(1.0), None, Some(1.0), Some(0.0)]);
    assert_eq!(rig.gains, Vec::from_iter(heard));
    // One turn for the four fast frames, and four for the slow one.
    let frames = (rig.now - start).as_secs_f64() * 54.665;
    assert!((frames - 10.0).abs() < 0.01, "{frames}");
}

#[test]
fn captures_are_handed_to_the_host_and_a_recording_ends_with_the_game() {
    let mut rig = Rig::playing(looping(COUNTER));
    rig.turns(500);
    rig.keys("LeftShift+F6 F12 LeftShift+F5 LeftShift+F12 F2 Up Enter");
    assert!(rig.has_quit());
    let captures = Vec::from_iter(rig.outputs.iter().filter_map(|output| match output {
        Output::Capture { id, capture } if id == "test" => Some(capture),
        _ => None,
    }));
    let [
        Capture::StartSound,
        Capture::Screenshot(picture),
        Capture::Replay(replay),
        Capture::Gif(recent, (384, 256)),
        Capture::StopSound,
    ] = captures[..]
    else {
        panic!("there are {} captures", captures.len())
    };
    assert_eq!((picture.pixel(0, 0), replay.track.end()), (0xfb_0000, 502));
    assert_eq!(
        Console::from_snapshot(&recent.start).unwrap().frame(),
        503 - 440
    );
}

#[test]
fn a_fault_is_shown_and_can_be_rewound() {
    let mut rig = Rig::playing(looping("btst #5,0xe9a001\nbne 1b\njmp 0x400000"));
    rig.turns(20);
    rig.hold(Key::Z, 3);
    assert!(matches!(
        rig.outputs.last(),
        Some(Output::Stopped(Stop::Faulted(_)))
    ));
    assert!(count(&rig.look("fault"), rgb(colour::BAD)) > 4000);
    rig.hold(Key::F8, 5);
    rig.turns(400);
    assert_eq!(count(&rig.look("mended"), RED), 1152 * 768);
}

#[test]
fn a_program_s_end_ends_the_run_unless_a_new_build_is_awaited() {
    let exit = || assemble("move.w #7,0xec0004");
    let mut rig = Rig::playing(exit());
    rig.turns(1);
    assert!(matches!(
        rig.outputs.last(),
        Some(Output::Quit(Some(Stop::Exited(7))))
    ));

    rig.player.play(Request {
        outlasts_program: true,
        ..request(exit())
    });
    rig.turns(5);
    rig.player.take_build(Ok(Opened {
        cartridge: looping(COUNTER),
        stem: None,
    }));
    rig.turns(5);
    rig.player.take_build(Err("no".into()));
    rig.turns(5);
    assert!(!rig.has_quit() && rig.console().frame() == 10);
    assert!(count(&rig.look("failed build"), rgb(colour::BAD)) > 4000);
}

#[test]
fn what_the_host_lacks_does_nothing_and_is_not_in_the_menu() {
    let storage = MemoryStorage::default();
    let options = Options {
        lacks: vec![Hotkey::Screenshot],
        can_quit: false,
        ..Options::new(storage.clone(), 0)
    };
    let mut rig = Rig::of(Player::new(options, None), storage);
    rig.player.play(request(looping(COUNTER)));
    rig.keys("F12 LeftShift+F2");
    assert!(matches!(rig.outputs[..], [Output::Title(_)]));
    // The last item is now Reset.
    rig.keys("F2 Up Enter");
    assert_eq!(rig.console().frame(), 1);
}
