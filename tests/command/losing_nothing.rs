//! Records and recordings outlast other games, lost windows, signals and stalled readers.

use std::process::Command;

use x4k_cart::envelope::{self, Kind};
use x4k_console::{Console, Snapshot};
use x4k_tests::pictures::count;
use x4k_tests::programs::{RED, looping};

use crate::screen::{Display, Screen, eventually};
use crate::{Desk, Ran};

fn keeper(next: &str) -> String {
    format!(
        "use x4k_sdk::{{debug, prelude::*}};
        pub fn main() {{ let r = Record::new(0); trace(r.get()); r.set({next}); debug::exit(0); }}"
    )
}

/// The record that each run finds.
fn records(desk: &Desk, targets: &str) -> Vec<u32> {
    let display = Display::start("");
    let run = |target| Ran::from(display.x4k(desk, target).output().unwrap()).stdout;
    (targets
        .split(' ')
        .map(|it| u32::from_str_radix(run(it).trim(), 16).unwrap()))
    .collect()
}

#[test]
fn lone_files_of_one_name_keep_their_own_records_also_as_cartridges() {
    let desk = Desk::default();
    desk.write("one/main.rs", keeper("r.get() + 1"))
        .write("two/main.rs", keeper("0x999"));
    assert_eq!(
        records(&desk, "one/main.rs one/main.rs two/main.rs one/main.rs"),
        [0, 1, 0, 2]
    );
    desk.succeed("build one/main.rs --quick -o 1.x4k");
    desk.succeed("build two/main.rs --quick -o 2.x4k");
    assert_eq!(records(&desk, "2.x4k 1.x4k one/main.rs"), [0x999, 3, 4]);
}

#[test]
fn projects_of_one_name_keep_their_own_records_unless_their_author_chose_one_id() {
    let desk = Desk::default();
    for (folder, label) in [
        ("a", "title = 'A'"),
        ("b", "title = 'B'\nid = 'game'"),
        ("c", "id = 'my.saga'"),
        ("d", "id = 'my.saga'"),
    ] {
        let manifest = format!("[package]\nname = 'game'\n[package.metadata.x4k]\n{label}");
        desk.write(&format!("{folder}/Cargo.toml"), manifest);
        desk.write(&format!("{folder}/src/lib.rs"), keeper("r.get() + 1"));
    }
    assert_eq!(records(&desk, "a b a c d"), [0, 0, 1, 0, 1]);
    desk.write("b/src/lib.rs", keeper("r.get() + 16"));
    desk.succeed("build b --quick -o b.x4k");
    assert_eq!(records(&desk, "b.x4k a b"), [1, 2, 17]);
    let ids = ["e/game", "f/game"].map(|folder| {
        desk.succeed(&format!("new {folder}"));
        let manifest: toml::Table =
            toml::from_slice(&desk.read(&format!("{folder}/Cargo.toml"))).unwrap();
        manifest["package"]["metadata"]["x4k"]["id"].clone()
    });
    assert_ne!(ids[0], ids[1]);
}

/// Ends a game that saves in every frame, and finds all its files.
fn nothing_is_lost_by(end: impl FnOnce(&mut Screen)) {
    let desk = Desk::with(&looping("addq.l #1,0xed0000\nmove.l 0xed0000,0xec0000"));
    let mut screen = Screen::open(
        &desk,
        "game.x4k --wav a.wav --record a.x4r --gif a.gif --save-state a.x4s",
    );
    screen.keys("shift+F6");
    eventually("sound is recorded", || {
        desk.path("home/captures").exists().then_some(())
    });
    screen.trace();
    end(&mut screen);
    assert_eq!(screen.x4k.status(), Some(0));
    assert_eq!(
        desk.names_in("."),
        [
            "a.gif",
            "a.wav",
            "a.x4r",
            "a.x4s",
            "game.x4k",
            "home",
            "no-sound.conf"
        ]
    );
    assert_eq!(desk.names_in("home/captures"), ["test-d87f7e0c-001.wav"]);
    assert_eq!(desk.names_in("home/saves"), ["test-d87f7e0c.sav"]);
    let last = Console::from_snapshot(&Snapshot::from_bytes(&desk.read("a.x4s")).unwrap()).unwrap();
    let mut saved: Vec<u8> =
        envelope::open(Kind::Save, &desk.read("home/saves/test-d87f7e0c.sav")).unwrap();
    saved.resize(last.save_ram().len(), 0);
    assert!(saved == last.save_ram());
    let seconds = f64::from(
        hound::WavReader::open(desk.path("a.wav"))
            .unwrap()
            .duration(),
    ) / 62_500.0;
    assert!((seconds - last.clock() as f64 / 1e7).abs() < 0.001);
}

#[test]
fn the_x_server_may_go() {
    nothing_is_lost_by(|screen| assert!(screen.display.server.interrupt().is_some()));
}

#[test]
fn the_window_may_be_destroyed() {
    nothing_is_lost_by(|screen| drop(screen.xdotool("windowclose WINDOW")));
}

#[test]
fn the_window_s_connection_may_be_cut() {
    nothing_is_lost_by(|screen| drop(screen.xdotool("windowkill WINDOW")));
}

#[test]
fn signals_may_come_in_a_burst() {
    nothing_is_lost_by(|screen| {
        let id = screen.x4k.0.id();
        let burst = format!("kill {id}; sleep 0.001; kill {id}; kill -HUP {id}");
        Command::new("sh").args(["-c", &burst]).status().unwrap();
    });
}

#[test]
fn a_killed_run_leaves_no_draft() {
    let desk = Desk::with(&looping(""));
    drop(Screen::open(&desk, "game.x4k --wav a.wav --record a.x4r"));
    assert_eq!(desk.names_in("."), ["game.x4k", "home", "no-sound.conf"]);
}

#[test]
fn a_reader_that_stalls_freezes_nothing_and_misses_nothing() {
    // Far more than a pipe holds, and then a green screen.
    let flood = "move.w #999,d1\n3: addq.l #1,d0\nmove.l d0,0xec0000\ndbra d1,3b
        cmp.l #50000,d0\nbne 1b\nmove.w #0xf800,0xe82200\nstop #0x2700";
    let desk = Desk::with(&looping(flood));
    let mut screen = Screen::open_unread(Display::start(""), &desk, "game.x4k");
    screen.look_until("it is green", |image| {
        count(image, image::Rgb([0, 251, 0])) > count(image, RED)
    });
    screen.start_reading();
    assert!((1..=50_000).all(|number| screen.trace() == number));

    let mut screen = Screen::open_unread(Display::start(""), &desk, "game.x4k --record a.x4r");
    screen.look_until("it is green", |image| {
        count(image, image::Rgb([0, 251, 0])) > 0
    });
    assert_eq!(screen.x4k.interrupt(), Some(0));
    assert!(desk.path("a.x4r").exists());
}
