//! `--debug`, and `x4k inspect --print`.

use x4k_tests::compile;

use crate::Desk;
use crate::screen::Screen;

const GAME: &str = "#![no_std]
use x4k_sdk::prelude::*;
#[derive(Debug)]
struct Hero { lives: u8, bag: [Option<i16>; 2] }
static mut TURNS: u16 = 0;
pub fn main() {
    let mut hero = Hero { lives: 9, bag: [None, Some(-4)] };
    loop {
        hero.lives -= 1;
        unsafe { TURNS += 1 };
        debug::println!(\"{} \\x1b[2Jleft\", hero.lives);
        frame::present();
    }
}";

#[test]
fn variables_are_printed_by_name() {
    let desk = Desk::default();
    desk.write("game.rs", GAME);
    let run = "inspect game.rs --debug --frames 3";
    assert_eq!(
        desk.succeed(&format!(
            "{run} --print main::hero --print TURNS --print hero.bag[1].0"
        )),
        "Hero { lives: 6, bag: [None, Some(-4)] }\n3\n-4\n"
    );
    let listed = desk.json(&format!("{run} --variables --json"));
    assert_eq!(
        (&listed[0]["path"], &listed[0]["type"]),
        (&"main::hero".into(), &"Hero".into())
    );
    assert!(
        desk.succeed(&format!("{run} --variables"))
            .contains("TURNS: u16 = 3")
    );
    assert!(
        desk.fail(&format!("{run} --print lives"))
            .contains("`main::hero.lives`?")
    );
    assert!(
        desk.fail("inspect game.rs --frames 3 --print nobody")
            .contains("--debug")
    );

    // After a panic the variables are as it found them.
    let ran = desk.run("inspect game.rs --debug --frames 30 --print hero.lives");
    assert_eq!((ran.status, ran.stdout.as_str()), (Some(101), "0\n"));
    assert!(
        ran.stderr
            .contains("attempt to subtract with overflow\n --> game.rs:9:9"),
        "{}",
        ran.stderr
    );
}

#[test]
fn printing_is_safe_for_a_terminal_and_passes_rustc() {
    let desk = Desk::default();
    desk.write("game.rs", GAME);
    let printed = desk.succeed("run game.rs --headless --frames 2");
    assert!(printed.starts_with("8 ") && printed.ends_with("left\n") && !printed.contains('\x1b'));
    desk.succeed("check game.rs");
}

#[test]
fn a_debug_build_over_the_budget_says_so_and_cannot_be_shipped() {
    let desk = Desk::default();
    let built = desk.run("build stretori --debug");
    assert_eq!(built.status, Some(0), "{}", built.stderr);
    assert!(
        built.stderr.contains("cannot be shipped"),
        "{}",
        built.stderr
    );
    for command in [
        "run FILE --headless --frames 1",
        "export FILE -o game.html",
        "build FILE -o copy.x4k",
    ] {
        let message = desk.fail(&command.replace("FILE", "stretori-debug.x4k"));
        assert!(
            message.contains("over the budget") && message.contains("--debug"),
            "{message}"
        );
    }
    assert_eq!(desk.files_in(""), ["home", "stretori-debug.x4k"]);
    for command in [
        "run --headless --record run.x4r",
        "inspect",
        "profile",
        "doctor",
    ] {
        desk.succeed(&format!("{command} stretori-debug.x4k --debug --frames 30"));
    }
    desk.succeed("run --headless --replay run.x4r");

    let release = Desk::with(&compile("pub fn main() {}"));
    assert!(
        release
            .fail("run game.x4k --debug --headless")
            .contains("not a debug build")
    );
}

#[test]
fn watching_makes_debug_builds() {
    let source = |base: u32| {
        format!("pub fn main() {{ x4k_sdk::trace({base} + cfg!(debug_assertions) as u32) }}")
    };
    let desk = Desk::default();
    desk.write("game.rs", source(10));
    let screen = Screen::open(&desk, "run game.rs --watch --debug");
    screen.trace_where("it is built", |traced| traced == 11);
    desk.write("game.rs", source(20));
    screen.trace_where("it is built again", |traced| traced == 21);
}
