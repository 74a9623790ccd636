//! X68000 programs, given to each command.

use std::fs::File;
use std::process::Stdio;

use x4k_tests::assemble;
use x4k_tests::programs::{TYPIST, x_file};

use crate::screen::{Display, Screen, eventually};
use crate::{Desk, Ran};

/// Prints its command line in red, and ends with status 3.
const ECHO: &str = r#"pea red(pc); dos 9, 4; pea 1(a2); dos 9, 4; move.w #3,-(sp); dos 0x4c, 0
    red: .asciz "\033[31m""#;
/// Prints the file that it is given, then replaces it. Each failure prints `!`.
const VANDAL: &str = r"
    clr.w -(sp); pea 1(a2); dos 0x3d, 6; bsr check
    pea 64; pea 0x100(a1); move.w d0,-(sp); dos 0x3f, 10
    move.l d0,-(sp); ble 1f; pea 0x100(a1); move.w #1,-(sp); dos 0x40, 10
    1: move.w #0x20,-(sp); pea 1(a2); dos 0x3c, 6; bsr check
    pea 3; pea ruin(pc); move.w d0,-(sp); dos 0x40, 10; dos 0, 0
    check: tst.l d0; bpl 2f; move.w #'!',-(sp); dos 2, 2; moveq #-1,d0; 2: rts
    ruin: .byte 'b', 'a', 'd'";

fn typist() -> Desk {
    let desk = Desk::default();
    desk.write("game/TYPIST.X", x_file(TYPIST))
        .write("game/Data.txt", b"\x82\xa0\r\n")
        .write("keys.txt", "wait 5\ntype hi\nwait 10");
    desk
}

#[test]
fn its_text_is_our_output_and_its_status_is_ours() {
    let desk = Desk::default();
    desk.write("echo.x", x_file(ECHO))
        .write("bare.R", &x_file(ECHO)[64..]);
    for command in [
        "run echo.x --headless",
        "--headless echo.x",
        "bare.R --headless",
    ] {
        let ran = desk.run(&format!("{command} -- run -x 漢字"));
        assert_eq!(
            (ran.status, &*ran.stdout, &*ran.stderr),
            (Some(3), "run -x 漢字", "")
        );
    }
}

#[test]
fn it_reads_standard_input_and_the_screenshot_has_its_last_words() {
    let desk = typist();
    desk.write("keys.txt", "piped.");
    let mut command = desk.command("game/TYPIST.X --headless --frames 100");
    let ran = Ran::from(
        command
            .stdin(File::open(desk.path("keys.txt")).unwrap())
            .output()
            .unwrap(),
    );
    assert_eq!((ran.status, &*ran.stdout), (Some(0), "あ\npiped."));
    let mut waiting = command
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let _silent_and_open = waiting.stdin.take();
    assert!(waiting.wait().unwrap().success());
    desk.write("echo.x", x_file(ECHO))
        .run("echo.x --headless --screenshot end.png -- hello");
    let picture = image::open(desk.path("end.png")).unwrap().into_rgb8();
    assert!(picture.pixels().any(|pixel| pixel.0 != [0; 3]));
}

#[test]
fn only_with_a_drive_does_it_change_files() {
    let desk = typist();
    let ran = desk.run("game/TYPIST.X --headless --input keys.txt");
    assert!(
        ran.stderr.contains("(KEYS.TXT) was not kept"),
        "{}",
        ran.stderr
    );
    desk.succeed("doctor game/TYPIST.X --drive game --input keys.txt");
    assert_eq!(desk.names_in(""), ["game", "keys.txt"]);
    assert_eq!(desk.names_in("game"), ["Data.txt", "TYPIST.X"]);
    let mut inside = desk.command("TYPIST.X --headless --input ../keys.txt --drive ..");
    assert_eq!(
        Ran::from(inside.current_dir(desk.path("game")).output().unwrap()).stdout,
        "あ\nhi"
    );
    assert_eq!(desk.read("game/KEYS.TXT"), b"hi");
}

#[test]
#[cfg(unix)]
fn it_reaches_nothing_outside_its_drive() {
    use std::os::unix::fs::symlink;

    let desk = Desk::default();
    desk.write("out/secret", "secret")
        .write("a/own", "own")
        .write("a/v.x", x_file(VANDAL));
    for (link, to) in [
        ("file", "../out/secret"),
        ("folder", "../out"),
        ("loose", "../out/new"),
        ("inner", "own"),
    ] {
        symlink(to, desk.path("a").join(link)).unwrap();
    }
    let absolute = desk.path("out/secret").display().to_string();
    for name in [
        r"..\out\secret",
        "../out/secret",
        r"\..\out\secret",
        &absolute,
        "file",
        r"folder\secret",
        r"folder\new",
        "loose",
    ] {
        let ran = desk.run(&format!("a/v.x --headless --drive a -- {name}"));
        assert!(ran.stdout.starts_with('!'), "{name}: {}", ran.stdout);
        assert!(
            ran.stdout == "!!" || ran.stderr.contains("cannot write") && ran.status == Some(1),
            "{name}"
        );
        assert_eq!(
            (desk.names_in("out"), desk.read("out/secret")),
            (vec!["secret".into()], b"secret".into())
        );
    }
    assert_eq!(desk.succeed("a/v.x --headless --drive a -- INNER"), "own");
    assert_eq!(desk.read("a/own"), b"bad");
}

#[test]
#[cfg(unix)]
fn a_move_never_takes_the_only_copy() {
    let names = r#"dos 0, 0; kept: .asciz "kept"; link: .asciz "link"; locked: .asciz "locked""#;
    let onto_its_link = "pea link(pc); dos 0x41, 4; pea link(pc); pea kept(pc); dos 0x86, 8";
    let frames_after_a_refusal = "move.w #0x20,-(sp); pea locked(pc); dos 0x3c, 6
        move.w d0,-(sp); dos 0x3e, 2; moveq #-1,d1; 1: dbra d1,1b; pea kept(pc); dos 0x41, 4";
    for moves in [onto_its_link, frames_after_a_refusal] {
        let desk = Desk::default();
        desk.write("a/kept", "data")
            .write("a/locked", "")
            .write("a/m.x", x_file(&format!("{moves}; {names}")));
        std::os::unix::fs::symlink("kept", desk.path("a/link")).unwrap();
        let read_only = std::os::unix::fs::PermissionsExt::from_mode(0o444);
        std::fs::set_permissions(desk.path("a/locked"), read_only).unwrap();
        let ran = desk.run("a/m.x --headless --drive a");
        assert_eq!((ran.status, desk.read("a/kept")), (Some(1), b"data".into()));
    }
}

#[test]
fn states_replays_and_gifs_find_the_drive_again_and_a_replay_writes_nothing() {
    let desk = typist();
    desk.succeed("game/TYPIST.X --headless --input keys.txt --record a.x4r --save-state a.x4s --gif a.gif --screenshot a.png");
    assert_eq!(
        desk.succeed("run --replay a.x4r --headless --drive game --screenshot b.png"),
        "あ\nhi"
    );
    assert_eq!(desk.read("a.png"), desk.read("b.png"));
    assert_eq!(desk.names_in("game"), ["Data.txt", "TYPIST.X"]);
    assert!(
        desk.run("run --replay a.x4r --headless")
            .stderr
            .contains("name the program too")
    );
    desk.succeed("run --load-state a.x4s --headless --input keys.txt --drive game");
    assert_eq!(desk.read("game/KEYS.TXT"), b"hihi");
    assert!(desk.read("a.gif").starts_with(b"GIF89a"));
}

#[test]
fn the_tools_know_its_symbols_and_its_calls() {
    let desk = typist();
    desk.write("odd.x", x_file("dos 0xe7, 0; dos 0xe7, 0; 1: bra 1b"));
    assert_eq!(desk.json("info odd.x --json")["symbols"], 1);
    assert_eq!(desk.json("bench odd.x --frames 3 --json")["frames"], 3);
    assert_eq!(
        desk.json("profile odd.x --frames 3 --json")["functions"][0]["name"],
        "main"
    );
    let warnings = desk.run("odd.x --headless --frames 3").stderr;
    assert_eq!(
        warnings.matches("is not implemented").count(),
        1,
        "{warnings}"
    );
    assert!(warnings.contains("in main"), "{warnings}");
    let finding = &desk.json("doctor odd.x --frames 3 --json")[0];
    assert_eq!(
        [&finding["code"], &finding["place"]["function"]],
        ["call-not-served", "main"]
    );
    for command in ["run --headless", "inspect"] {
        let log = desk
            .run(&format!(
                "{command} game/TYPIST.X --input keys.txt --log-calls"
            ))
            .stderr;
        assert!(log.contains(r#"_OPEN("data.txt", $0) = $5"#), "{log}");
        assert_eq!(log.matches("_CREATE(").count(), 2, "{log}");
    }
}

#[test]
fn what_cannot_run_is_named() {
    let (desk, whole) = (typist(), x_file(ECHO));
    desk.write("cut.x", &whole[..70])
        .write("text.x", "hello")
        .write("empty.r", "")
        .write("renamed.bin", &whole);
    desk.write("cart.x", assemble("rts").to_bytes())
        .succeed("cart.x --headless");
    for (arguments, message) in [
        ("cut.x --headless", "cut.x: the executable is cut short"),
        ("info text.x", "does not begin with `HU`"),
        ("doctor empty.r", "the file is empty"),
        ("renamed.bin --headless", "must end in .X"),
        ("cart.x --headless -- word", "are for X68000 programs"),
        (
            "game/TYPIST.X --headless --drive keys.txt",
            "it is not a folder",
        ),
        ("game/TYPIST.X --headless --megabytes 13", "1 to 12 MB"),
        (
            "game/TYPIST.X --headless --resident none.x",
            "cannot read none.x",
        ),
        ("game/TYPIST.X --headless --debug", "--debug is for Rust"),
        ("build game/TYPIST.X", "this is an X68000 program"),
        ("export game/TYPIST.X -o a.xdf", "only be exported as .html"),
    ] {
        let error = desk.fail(arguments);
        assert!(error.contains(message), "{arguments}: {error}");
    }
}

#[test]
fn its_page_carries_its_files_and_the_fonts_notice_but_nothing_hidden() {
    let desk = typist();
    desk.write("game/.secret", "").write("game/more/a.dat", "");
    let report = desk.run("export game/TYPIST.X -o game/page.html").stderr;
    assert!(
        report.contains(": Data.txt, TYPIST.X, more/a.dat\n"),
        "{report}"
    );
    let page = String::from_utf8(desk.read("game/page.html")).unwrap();
    assert!(page.contains("<title>TYPIST.X") && page.contains("Sony Corp"));
}

#[test]
fn in_a_window_what_it_writes_is_kept_apart_for_the_next_time() {
    let desk = Desk::default();
    desk.write("a/own", "own").write("a/v.x", x_file(VANDAL));
    let screen = Screen::open(&desk, "a/v.x --stay -- own");
    let apart = eventually("it has a folder", || desk.files_in("home/drives").pop());
    eventually("it has written", || {
        desk.files_in(&format!("home/drives/{apart}")).pop()
    });
    drop(screen);
    assert_eq!(desk.read("a/own"), b"own");
    let display = Display::start("");
    let again = display.x4k(&desk, "a/v.x -- own").output().unwrap();
    assert_eq!(
        (again.status.code(), &*again.stdout),
        (Some(0), &b"bad"[..])
    );
    assert_eq!(desk.succeed("a/v.x --headless -- own"), "own");
}
