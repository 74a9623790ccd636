//! `x4k new`, and the tutorial that starts from it.

use std::fs;
use std::process::Command;

use crate::Desk;

#[test]
fn a_new_game_plays_with_sound() {
    let desk = Desk::default();
    desk.succeed("new 星のゲーム");
    let run = |script: &str| {
        desk.write("input.txt", script);
        desk.succeed(
            "run 星のゲーム --headless --frames 200 --input input.txt --screenshot a.png --wav a.wav",
        );
        (desk.read("a.png"), desk.read("a.wav"))
    };
    let (still, sound) = run("wait 90\ntap a");
    let (moved, _) = run("wait 90\ntap a\nwait 10\nhold left for 20");
    assert_ne!(still, moved);
    assert!(sound[100..].iter().any(|&byte| byte != 0));
}

#[test]
fn cargo_tests_a_new_game_offline() {
    let desk = Desk::default();
    desk.succeed("new 2048");
    let output = Command::new(env!("CARGO"))
        .args(["test", "--offline"])
        .current_dir(desk.path("2048"))
        .env("CARGO_TARGET_DIR", desk.path("target"))
        .output()
        .unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(!errors.contains("warning"), "{errors}");
    assert!(
        String::from_utf8_lossy(&output.stdout).contains("ok. 2 passed"),
        "{errors}"
    );
}

#[test]
fn nothing_is_overwritten_or_half_made() {
    for obstacle in ["game/src/rules.rs", "game/sdk"] {
        let desk = Desk::default();
        desk.write(obstacle, "mine");
        assert!(desk.fail("new game").contains("already exists"));
        assert_eq!(desk.read(obstacle), b"mine");
        assert_eq!(fs::read_dir(desk.path("game")).unwrap().count(), 1);
    }
}

#[test]
fn a_folder_with_other_files_in_it_will_do() {
    let desk = Desk::default();
    desk.write("notes.txt", "mine").succeed("new .");
    assert_eq!(desk.read("notes.txt"), b"mine");
    desk.succeed("build . --quick -o game.x4k");
}

#[test]
fn every_program_of_the_tutorial_checks_and_runs() {
    let desk = Desk::default();
    desk.succeed("new rocks");
    desk.write("input.txt", "wait 30\ntap a\nhold left for 100");
    let tutorial = fs::read_to_string(x4k_tests::workspace("docs/tutorial.md")).unwrap();
    let mut programs = 0;
    for block in tutorial.split("```rust\n").skip(1) {
        let (code, _) = block.split_once("```").unwrap();
        let file = code.lines().next().unwrap().strip_prefix("// ").unwrap();
        desk.write(&format!("rocks/{file}"), code);
        if file == "src/lib.rs" {
            desk.succeed("check rocks");
            desk.succeed("run rocks --headless --frames 300 --input input.txt");
            programs += 1;
        }
    }
    assert_eq!(programs, 3);
}
