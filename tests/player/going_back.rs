//! Records, states and rewinding.

use x4k_player::{Key, MemoryStorage, Opening, Output, Request, Start};
use x4k_tests::programs::{COUNTER, PAD_ECHO, looping};

use crate::rig::Rig;

#[test]
fn the_last_record_is_there_in_the_next_run() {
    let storage = MemoryStorage::default();
    for presses in [0, 2] {
        let mut rig = Rig::playing_with(storage.clone(), looping(PAD_ECHO));
        rig.turns(3);
        assert_eq!(rig.traces()[0] >> 8, presses);
        rig.keys("Z Z");
        rig.turns(3);
        rig.player.quit();
    }
    assert_eq!(
        storage.names(),
        ["saves/test-d87f7e0c.sav", "settings.toml"]
    );
}

#[test]
fn each_slot_keeps_its_own_state() {
    let mut rig = Rig::playing(looping(COUNTER));
    rig.turns(20);
    rig.keys("F5 F6 F7");
    assert_eq!(rig.warnings(), ["slot 2 is empty"]);
    rig.turns(17);
    rig.keys("F5 F6 F6 F6 F6 F6 F7");
    assert_eq!(rig.console().frame(), 21);
    rig.keys("F2 Right Down Down Enter");
    assert_eq!(rig.console().frame(), 41);
    assert_eq!(
        rig.storage.names()[1..],
        ["states/test-d87f7e0c-1.x4s", "states/test-d87f7e0c-2.x4s"]
    );
}

#[test]
fn rewinding_goes_two_frames_back_a_turn_and_play_goes_on_from_there() {
    let mut rig = Rig::playing(looping(COUNTER));
    rig.turns(100);
    let first_time = rig.traces();
    rig.hold(Key::F8, 30);
    assert_eq!(rig.console().frame(), 40);
    rig.turns(60);
    assert_eq!(rig.traces(), first_time[first_time.len() - 60..]);
}

#[test]
fn a_run_on_a_replay_s_records_saves_nothing_even_after_a_reset() {
    let mut rig = Rig::launcher(MemoryStorage::default(), Vec::new());
    let opening = Opening {
        save_ram: Some(vec![9]),
        ..Opening::default()
    };
    let start = Start::PowerOn(looping(PAD_ECHO), opening);
    rig.player.play(Request {
        start,
        ..Request::new(looping(PAD_ECHO))
    });
    rig.keys("LeftShift+F3 Z Z");
    rig.turns(4);
    assert!(matches!(rig.outputs.last(), Some(Output::Restarted)));
    assert!(rig.traces().last().unwrap() >> 8 > 9);
    rig.player.quit();
    assert_eq!(rig.storage.names(), ["settings.toml"]);
}
