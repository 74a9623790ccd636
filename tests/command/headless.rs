//! Runs with no window, and the files that go into them.

use std::io::Read;
use std::process::Stdio;

use x4k_tests::assemble;

use crate::Desk;

/// Once a frame: adds the pad to a sum that began as the seed, prints it, and paints the screen with it.
const SUMMER: &str = "
    move.l 0xec0008,d7
    move.w #0x20,0xe82600
1:  btst #4,0xe88001
    beq 1b
2:  btst #4,0xe88001
    bne 2b
    moveq #0,d0
    move.b 0xe9a001,d0
    not.b d0
    add.l d0,d7
    move.l d7,0xec0000
    move.w d7,0xe82200
    bra 1b";

#[test]
fn standard_output_is_the_debug_port_and_the_status_is_the_program_s() {
    let desk = Desk::with(&assemble(
        "move.l #0xbeef,0xec0000\nmove.b #'!',0xec0006\nmove.w #3,0xec0004",
    ));
    let ran = desk.run("run game.x4k --headless");
    assert_eq!(
        (ran.status, ran.stdout.as_str(), ran.stderr.as_str()),
        (Some(3), "0000beef\n!", "")
    );
    assert!(!desk.path("home").exists());
}

#[test]
fn a_script_a_replay_and_a_resumed_state_agree() {
    let desk = Desk::with(&assemble(SUMMER));
    desk.write("moves.txt", "wait 4\nhold a for 5\nwait 11");
    let whole = desk.succeed(
        "run game.x4k --headless --seed $100 --input moves.txt --record r --screenshot whole.png",
    );
    assert!(
        whole.starts_with("00000100\n") && whole.ends_with("000001a0\n"),
        "{whole}"
    );
    assert_eq!(
        desk.succeed("run --headless --replay r --screenshot replayed.png"),
        whole
    );

    let first = desk.succeed("run game.x4k --headless --replay r --frames 12 --save-state s");
    let second =
        desk.succeed("run game.x4k --headless --load-state s --frames 8 --screenshot resumed.png");
    assert_eq!(first + &second, whole);
    assert_eq!(desk.read("replayed.png"), desk.read("whole.png"));
    assert_eq!(desk.read("resumed.png"), desk.read("whole.png"));
}

#[test]
fn captures_have_the_mode_s_size_and_length() {
    let desk = Desk::with(&assemble(SUMMER));
    desk.succeed("run game.x4k --headless --frames 547 --screenshot a.png --wav a.wav --gif a.gif");
    for picture in ["a.png", "a.gif"] {
        assert_eq!(
            image::image_dimensions(desk.path(picture)).unwrap(),
            (384, 256)
        );
    }
    let wav = hound::WavReader::open(desk.path("a.wav")).unwrap();
    let seconds = f64::from(wav.duration()) / f64::from(wav.spec().sample_rate);
    assert!((seconds - 547.0 / 54.665).abs() < 0.02, "{seconds}");
}

#[test]
fn a_wrong_file_gets_one_clear_message() {
    let desk = Desk::with(&assemble(SUMMER));
    desk.succeed("run game.x4k --headless --frames 1 --save-state state");
    let mut damaged = desk.read("game.x4k");
    damaged[30] ^= 1;
    desk.write("empty", "")
        .write("cut", &damaged[..25])
        .write("damaged", damaged)
        .write("script", "wait 1\nleap");
    for (arguments, message) in [
        ("empty", "error: empty: the file is empty\n"),
        ("cut", "error: cut: the cartridge is cut short\n"),
        (
            "damaged",
            "error: damaged: the cartridge is damaged: its checksum is wrong\n",
        ),
        (
            "state",
            "error: state: this is a save state, not a cartridge; `x4k run` takes it after --load-state\n",
        ),
        (
            "--replay state",
            "error: state: this is a save state, not a replay\n",
        ),
        (
            "gmae.x4k",
            "error: there is no game or file named `gmae.x4k`; did you mean `game.x4k`?\n",
        ),
        (
            "game.x4k --input script",
            "error: script: line 2: `leap` is not a command",
        ),
        (
            "game.x4k --screenshot no/a.png",
            "error: cannot write no/a.png",
        ),
    ] {
        let stderr = desk.fail(&format!("run --headless {arguments}"));
        assert!(
            stderr.starts_with(message) && stderr.lines().count() == 1,
            "{stderr}"
        );
    }
}

#[test]
fn a_cartridge_cannot_steer_the_terminal() {
    let mut cartridge = assemble("move.b #27,0xec0006\nmove.b #'c',0xec0006\nrts");
    cartridge.label.title = "\x1b]0;title\x07".into();
    cartridge.label.description = "\u{9b}2J".into();
    let desk = Desk::with(&cartridge);
    for arguments in [
        "run game.x4k --headless",
        "info game.x4k",
        "list",
        "build game.x4k -o copy.x4k",
    ] {
        let output = desk
            .command(arguments)
            .env("CLICOLOR_FORCE", "1")
            .output()
            .unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(text.contains('\u{fffd}'), "{text:?}");
        assert!(
            !["\x1b]", "\x1bc", "\x07", "\u{9b}"]
                .iter()
                .any(|sequence| text.contains(sequence)),
            "{text:?}"
        );
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let desk = Desk::with(&assemble(SUMMER));
    let mut child = desk
        .command("run game.x4k --headless")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 9])
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn bench_counts_cycles_from_the_entry() {
    let desk = Desk::with(&assemble("nop\nnop\nmove.w d0,0xec0004"));
    assert_eq!(
        desk.json("bench game.x4k --frames 10 --json")["cycles"],
        4 + 4 + 16
    );
}

#[test]
fn every_option_takes_hexadecimal() {
    let desk = Desk::with(&assemble("rts"));
    desk.succeed("run game.x4k --headless --volume 0x64");
    assert!(
        desk.fail("run game.x4k --headless --volume $65")
            .contains("from 0 to 100")
    );
    assert!(
        desk.fail("run game.x4k --gdb 0x10000")
            .contains("65536 does not fit")
    );
    desk.write("tune.mml", "L a1")
        .succeed("play tune.mml --wav a.wav --seconds 0x2");
    let wav = hound::WavReader::open(desk.path("a.wav")).unwrap();
    assert_eq!(wav.duration(), 2 * 62_500);
}
