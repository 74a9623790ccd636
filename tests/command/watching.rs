//! `--watch` follows whatever leads to a file, and a replay's input fits any build.

use std::fs;
use std::os::unix::fs::symlink;

use crate::Desk;
use crate::screen::Screen;

fn tracing(number: u32) -> String {
    format!("pub fn main() {{ x4k_sdk::trace({number}); }}")
}

fn sees(screen: &Screen, number: u32) {
    screen.trace_where("the change is built", |traced| traced == number);
}

#[test]
fn a_folder_may_be_replaced_and_a_link_leads_to_its_file() {
    let desk = Desk::default();
    let rename = |from, to| fs::rename(desk.path(from), desk.path(to)).unwrap();
    desk.write("game/Cargo.toml", "[package]\nname = 'game'")
        .write("game/src/lib.rs", tracing(1));
    let screen = Screen::open(&desk, "run game --watch");
    sees(&screen, 1);

    desk.write("game/new/lib.rs", tracing(2));
    rename("game/src", "game/old");
    rename("game/new", "game/src");
    sees(&screen, 2);
    desk.write("game/src/lib.rs", tracing(3));
    sees(&screen, 3);

    desk.write("game/kept/real.rs", tracing(4));
    symlink("../kept/real.rs", desk.path("game/link")).unwrap();
    rename("game/link", "game/src/lib.rs");
    sees(&screen, 4);
    desk.write("game/kept/real.rs", tracing(5));
    sees(&screen, 5);

    desk.write("other/Cargo.toml", "[package]\nname = 'game'")
        .write("other/src/lib.rs", tracing(6));
    rename("game", "former");
    rename("other", "game");
    sees(&screen, 6);
}

/// At each press of A, traces `mark` and then a random number.
fn dice(mark: u32) -> String {
    format!(
        "use x4k_sdk::prelude::*;
        pub fn main() {{ loop {{
            frame::present();
            if pad::pressed(Buttons::A) {{ trace({mark}); trace(random::below(60000).into()); }}
        }} }}"
    )
}

#[test]
fn a_replay_s_input_and_seed_are_played_on_each_new_build() {
    let desk = Desk::default();
    desk.write("game.rs", dice(1))
        .write("script", "wait 9\ntap a");
    let recorded = desk.succeed("run game.rs --headless --seed 77 --input script --record bug.x4r");
    let same = desk.run("run game.rs --headless --replay bug.x4r");
    assert_eq!((&same.stdout, same.stderr.as_str()), (&recorded, ""));

    desk.write("game.rs", "broken");
    assert!(
        desk.run("run game.rs --headless --replay bug.x4r")
            .stderr
            .contains("does not build")
    );
    desk.write("game.rs", dice(2));
    let old = desk.run("run game.rs --headless --replay bug.x4r");
    assert!(
        old.stdout == recorded
            && old.stderr.contains("different build")
            && old.stderr.contains("--input")
    );
    assert_eq!(
        desk.succeed("run game.rs --headless --input bug.x4r"),
        recorded.replacen('1', "2", 1)
    );

    let roll = u32::from_str_radix(recorded.lines().nth(1).unwrap(), 16).unwrap();
    let screen = Screen::open(&desk, "run game.rs --watch --input bug.x4r");
    assert_eq!([screen.trace(), screen.trace()], [2, roll]);
    desk.write("game.rs", dice(3));
    assert_eq!([screen.trace(), screen.trace()], [3, roll]);
}
