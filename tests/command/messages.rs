//! What the command says of odd names and odd files.

use x4k_tests::assemble;

use crate::Desk;

#[test]
fn a_file_or_a_game_alone_is_run_and_a_misspelt_command_is_not() {
    let desk = Desk::with(&assemble("move.w #7,0xec0004"));
    assert_eq!(desk.run("game.x4k --headless").status, Some(7));
    assert_eq!(desk.run("--volume 5 --headless game.x4k").status, Some(7));
    desk.succeed("fifteen --headless --frames 1");
    assert!(desk.fail("gane.x4k").contains("did you mean `game.x4k`"));
    assert!(desk.fail("buidl").contains("build"));
}

#[test]
fn an_ending_of_another_format_is_warned_of() {
    let desk = Desk::with(&assemble("rts"));
    for (arguments, is_warned) in [
        ("run game.x4k --headless --screenshot a.jpg", true),
        ("run game.x4k --headless --wav a.MP3", true),
        ("run game.x4k --headless --record a.x4s", true),
        ("build game.x4k -o a.zip", true),
        (
            "run game.x4k --headless --screenshot a.PNG --record a.v2 --save-state a",
            false,
        ),
    ] {
        let ran = desk.run(arguments);
        assert_eq!(
            (ran.status, ran.stderr.contains("warning")),
            (Some(0), is_warned),
            "{arguments}"
        );
    }
}

#[test]
fn a_title_is_one_harmless_line() {
    let mut cartridge = assemble("rts");
    cartridge.label.title = "a\u{200f}\u{61c}\u{2028}b\nerror: c".into();
    let desk = Desk::with(&cartridge);
    desk.succeed("run game.x4k --headless --record a.x4r");
    for arguments in [
        "info game.x4k",
        "build game.x4k -o copy.x4k",
        "run fifteen --headless --replay a.x4r",
    ] {
        let ran = desk.run(arguments);
        assert!(
            (ran.stdout + &ran.stderr).contains("a���b error: c"),
            "{arguments}"
        );
    }
}

#[test]
fn an_error_never_echoes_megabytes() {
    let (desk, word) = (Desk::with(&assemble("rts")), "q".repeat(900_000));
    desk.write("script", format!("tap {word}"))
        .write("tune.mml", format!("#{word}"))
        .write(
            "game.rs",
            format!("pub fn main() {{ {}(); }}", &word[..200_000]),
        )
        .write("project/Cargo.toml", format!("[package]\nname = {word}"))
        .write("home/settings.toml", format!("[pad1]\na = ['{word}']"));
    for arguments in [
        "run game.x4k --headless --input script",
        "play tune.mml --wav a.wav",
        "build game.rs",
        "build project",
        "game.x4k",
    ] {
        let length = desk.fail(arguments).len();
        assert!(length < 5000, "{arguments}: {length}");
    }
}

#[test]
fn a_manifest_that_is_not_utf_8_is_refused() {
    let desk = Desk::default();
    desk.write(
        "Cargo.toml",
        b"[package]\nname = 'a'\n[package.metadata.x4k]\nid = '\x83\x51'",
    )
    .write("src/lib.rs", "pub fn main() {}");
    let message = desk.fail("info .");
    assert!(
        message.contains("Cargo.toml") && message.contains("line 4 is not UTF-8"),
        "{message}"
    );
}
