//! Nothing is lost when writing goes wrong, and no stranger's text steers the terminal.

use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::time::Duration;

use x4k_cart::debug::{Symbol, SymbolKind};
use x4k_cart::envelope::{self, Kind};
use x4k_cart::steers_terminal;
use x4k_console::{Console, Snapshot};
use x4k_tests::{assemble, workspace};

use crate::screen::{Process, Screen};
use crate::{Desk, Ran};
use x4k_tests::programs::{COUNTER, looping};

/// A title for the window, a reset, a bell, an 8-bit escape and a turn of direction.
const STEERING: &str = "\x1b]0;t\x07\x1bc\u{9b}2J\u{202e}";

fn fixture(name: &str) -> Vec<u8> {
    fs::read(workspace("tests/fixtures/v1").join(name)).unwrap()
}

fn drafts(desk: &Desk) -> usize {
    let names = fs::read_dir(desk.path(""))
        .unwrap()
        .map(|entry| entry.unwrap().file_name());
    names
        .filter(|name| name.to_string_lossy().starts_with(".x4k-"))
        .count()
}

/// Runs the command from a shell that has first been given these limits.
fn run_limited(desk: &Desk, limits: &str, arguments: &str) -> Ran {
    let x4k = desk.command(arguments);
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &format!("{limits}; exec \"$0\" \"$@\"")])
        .arg(x4k.get_program())
        .args(x4k.get_args())
        .current_dir(desk.path(""))
        .env("X4K_HOME", desk.path("home"));
    shell.output().unwrap().into()
}

/// Each kill is aimed a little earlier than the last if that came too late, and else a little
/// later, so that they gather around the moment when the file is replaced.
fn kill_while_writing(kills: u32) {
    let desk = Desk::with(&assemble("1: bra 1b"));
    let save =
        |seed| format!("run game.x4k --headless --frames 1 --seed {seed} --save-state state");
    let [new, old] = [1, 2].map(|seed| {
        desk.succeed(&save(seed));
        desk.read("state")
    });
    assert!(old != new && Snapshot::from_bytes(&new).is_ok());
    let (mut delay, mut kept) = (Duration::from_millis(20), 0);
    for _ in 0..kills {
        desk.write("state", &old);
        let writer = Process(
            desk.command(&save(1))
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        );
        std::thread::sleep(delay);
        drop(writer);
        let found = desk.read("state");
        assert!(found == old || found == new, "after {delay:?}");
        kept += u32::from(found == old);
        delay = delay.mul_f32(if found == old { 1.2 } else { 0.85 });
    }
    println!(
        "{kills} kills: {kept} old files, {} new, {} drafts left",
        kills - kept,
        drafts(&desk)
    );
}

#[test]
fn a_killed_writer_leaves_the_old_file_or_the_new() {
    kill_while_writing(20);
}

#[test]
#[ignore = "a soak"]
fn two_hundred_killed_writers() {
    kill_while_writing(200);
}

#[test]
fn a_writer_that_dies_or_runs_out_of_room_halfway_keeps_the_old_file() {
    for arguments in [
        "build game.x4k -o out",
        "run game.x4k --headless --frames 1 --save-state out",
        "run game.x4k --headless --frames 1 --record out",
        "run game.x4k --headless --frames 9 --wav out",
    ] {
        let desk = Desk::default();
        desk.write("game.x4k", fixture("homebrew.x4k"))
            .write("out", "old");
        // Past the limit on a file's size, a write fails if the signal is ignored, and else kills.
        let full = run_limited(&desk, "trap '' XFSZ; ulimit -f 4", arguments);
        assert!(full.stderr.contains("cannot write"), "{}", full.stderr);
        assert_eq!((full.status, drafts(&desk)), (Some(1), 0));
        let killed = run_limited(&desk, "ulimit -c 0; ulimit -f 4", arguments);
        assert_eq!((killed.status, desk.read("out")), (None, b"old".to_vec()));
    }
}

#[test]
fn a_recording_that_runs_out_of_room_spares_the_other_files() {
    let desk = Desk::with(&looping(COUNTER));
    let run = |rest| format!("run game.x4k --headless --wav sound {rest}");
    desk.succeed(&run("--frames 300 --save-state whole"));
    let sound = desk.read("sound");
    for rest in [
        "--frames 300 --save-state state",
        "--screenshot picture.png",
    ] {
        let ran = run_limited(&desk, "trap '' XFSZ; ulimit -f 400", &run(rest));
        assert!(
            ran.stderr.starts_with("error: cannot write"),
            "{}",
            ran.stderr
        );
        assert_eq!((ran.status, drafts(&desk)), (Some(1), 0));
    }
    assert!(desk.read("state") == desk.read("whole") && desk.read("sound") == sound);
    assert_eq!(
        image::image_dimensions(desk.path("picture.png")).unwrap(),
        (384, 256)
    );
}

/// Runs the command with its standard output going there.
fn run_into(desk: &Desk, stdout: impl Into<Stdio>, arguments: &str) -> Ran {
    let mut x4k = desk.command(arguments);
    x4k.stdout(stdout).output().unwrap().into()
}

fn closed_pipe() -> std::io::PipeWriter {
    std::io::pipe().unwrap().1
}

#[test]
fn files_are_written_although_standard_output_is_lost() {
    let desk = Desk::with(&looping(COUNTER));
    desk.write("tune.mml", "a4");
    for (arguments, names) in [
        (
            "run game.x4k --headless --frames 30 --screenshot a --wav b --save-state c",
            &["a", "b", "c"][..],
        ),
        ("play tune.mml --wav a", &["a"]),
    ] {
        let take_files = || -> Vec<_> {
            let take = |name: &&str| {
                let contents = desk.read(name);
                fs::remove_file(desk.path(name)).unwrap();
                contents
            };
            names.iter().map(take).collect()
        };
        desk.succeed(arguments);
        let expected = take_files();

        let closed = run_into(&desk, closed_pipe(), arguments);
        assert_eq!((closed.status, closed.stderr.as_str()), (Some(0), ""));
        assert!(take_files() == expected, "{arguments}");

        let full = File::options().write(true).open("/dev/full").unwrap();
        let full = run_into(&desk, full, arguments);
        assert!(full.stderr.contains("cannot write to standard output"));
        assert_eq!((full.status, full.stderr.lines().count()), (Some(1), 1));
        assert!(take_files() == expected, "{arguments}");
    }
    let endless = run_into(
        &desk,
        closed_pipe(),
        "run game.x4k --headless --save-state c",
    );
    assert_eq!((endless.status, drafts(&desk)), (Some(0), 0));
    assert!(Snapshot::from_bytes(&desk.read("c")).is_ok());
}

#[test]
fn a_closed_pipe_does_not_hide_a_failure() {
    let desk = Desk::with(&assemble("move.l d0,0xec0000\nillegal"));
    for (command, status) in [("doctor", 1), ("inspect", 101), ("run --headless", 101)] {
        let ran = run_into(&desk, closed_pipe(), &format!("{command} game.x4k"));
        assert_eq!(ran.status, Some(status), "{command}");
    }
}

#[test]
fn a_window_whose_reader_leaves_writes_its_last_save() {
    let desk = Desk::with(&looping(&format!("{COUNTER}\nmove.l d0,0xed0000")));
    let mut screen = Screen::open(&desk, "run game.x4k --save-state state");
    screen.trace();
    screen.stop_reading();
    assert_eq!(screen.x4k.status(), Some(0));
    let state = Snapshot::from_bytes(&desk.read("state")).unwrap();
    let console = Console::from_snapshot(&state).unwrap();
    let save = fs::read_dir(desk.path("home/saves")).unwrap().next();
    let save = fs::read(save.unwrap().unwrap().path()).unwrap();
    let mut saved: Vec<u8> = envelope::open(Kind::Save, &save).unwrap();
    saved.resize(console.save_ram().len(), 0);
    assert!(saved == console.save_ram());
}

#[test]
fn a_game_goes_on_where_nothing_can_be_saved() {
    let desk = Desk::with(&looping(&format!("{COUNTER}\nmove.l d0,0xed0000")));
    // Permissions would not stop the superuser, but a file in the folder's place does.
    desk.write("home", "in the way");
    let mut screen = Screen::open(&desk, "run game.x4k");
    screen.trace_where("saving has been tried", |frame| frame == 60);
    assert_eq!(screen.x4k.interrupt(), Some(0));
    assert_eq!(desk.read("home"), b"in the way");
}

#[test]
fn an_output_never_replaces_an_input_or_another_output() {
    let desk = Desk::with(&looping(""));
    desk.write(
        "a.rs",
        "mod b; pub fn main() { x4k_sdk::trace(b::B.len() as u32) }",
    )
    .write("b.rs", "pub const B: &[u8] = include_bytes!(\"data\");")
    .write("data", "mine")
    .write("pong/Cargo.toml", "[package]\nname = 'pong'")
    .write("pong/src/lib.rs", "pub fn main() {}")
    .write("script", "wait 1")
    .write("tune.mml", "a4");
    for (link, target) in [("link", "game.x4k"), ("dangling", "same")] {
        std::os::unix::fs::symlink(target, desk.path(link)).unwrap();
    }
    let run = |rest| format!("run --headless --frames 1 {rest}");
    desk.succeed(&run("game.x4k --save-state state --record replay"));
    for (arguments, input) in [
        ("build a.rs -o a.rs".into(), "a.rs"),
        ("build a.rs -o pong/../data".into(), "data"),
        ("build a.rs --emit asm -o b.rs".into(), "b.rs"),
        ("build pong -o pong/Cargo.toml".into(), "pong/Cargo.toml"),
        ("build game.x4k".into(), "game.x4k"),
        ("play tune.mml --wav tune.mml".into(), "tune.mml"),
        (run("game.x4k --record link"), "game.x4k"),
        (run("link --gif game.x4k"), "game.x4k"),
        (run("a.rs --screenshot data"), "data"),
        (run("a.rs --replay replay --record b.rs"), "b.rs"),
        (run("game.x4k --input script --wav script"), "script"),
        (run("--load-state state --record state"), "state"),
        (run("--replay replay --save-state replay"), "replay"),
    ] {
        let before = desk.read(input);
        let message = desk.fail(&arguments);
        assert!(message.contains("it is an input"), "{arguments}: {message}");
        assert!(desk.read(input) == before, "{arguments}");
    }
    for rest in [
        "game.x4k --record same --save-state ./same",
        "game.x4k --wav same --gif dangling",
    ] {
        assert!(desk.fail(&run(rest)).contains("both name it"));
    }
    assert!(!desk.path("same").exists() && drafts(&desk) == 0);

    let state = desk.read("state");
    desk.succeed(&run("--load-state state --save-state state"));
    assert!(desk.read("state") != state);
    desk.succeed(&run("--replay replay --record replay"));
    desk.succeed(&run("game.x4k --wav /dev/null --record /dev/null"));
}

#[test]
fn a_link_is_followed_even_if_it_dangles() {
    let desk = Desk::with(&assemble("rts"));
    desk.write("far/notes.txt", "");
    for (link, target) in [("near", "far/link"), ("far/link", "out"), ("loop", "loop")] {
        std::os::unix::fs::symlink(target, desk.path(link)).unwrap();
    }
    desk.succeed("build game.x4k -o near");
    assert_eq!(desk.read("far/out"), desk.read("game.x4k"));
    assert!(
        desk.fail("build game.x4k -o loop")
            .contains("too many links")
    );
    assert!(
        ["near", "far/link", "loop"]
            .iter()
            .all(|link| desk.path(link).is_symlink())
    );
    assert!(
        desk.fail("build game.x4k -o absent/")
            .contains("cannot write absent/")
    );
    assert!(!desk.path("absent").exists());
}

#[test]
fn an_open_descriptor_is_added_to() {
    let desk = Desk::default();
    desk.write("a.rs", "pub fn main() {}")
        .succeed("build a.rs --emit asm -o listing");
    let expected = [b"before\n".to_vec(), desk.read("listing")].concat();
    for (redirection, output) in [
        ("exec >>log", "/dev/stdout"),
        ("exec >log; echo before", "/dev/stdout"),
        ("exec 2>>log", "/dev/stderr"),
        ("exec 7>>log", "/dev/fd/7"),
    ] {
        desk.write("log", "before\n");
        let ran = run_limited(
            &desk,
            redirection,
            &format!("build a.rs --emit asm -o {output}"),
        );
        assert!(
            ran.status == Some(0) && desk.read("log") == expected,
            "{redirection}"
        );
    }
}

#[test]
fn new_takes_back_what_it_made_when_a_write_fails() {
    let desk = Desk::default();
    desk.write("old/notes.txt", "mine");
    fs::create_dir(desk.path("old/src")).unwrap();
    for folder in ["old", "fresh/game"] {
        let ran = run_limited(&desk, "trap '' XFSZ; ulimit -f 8", &format!("new {folder}"));
        assert!(
            ran.status == Some(1) && ran.stderr.contains("cannot write"),
            "{}",
            ran.stderr
        );
    }
    let entries = |folder| fs::read_dir(desk.path(folder)).unwrap().count();
    assert_eq!(["", "old", "old/src"].map(entries), [1, 2, 0]);
    assert_eq!(desk.read("old/notes.txt"), b"mine");
    desk.succeed("new old");
    desk.succeed("new fresh/game");
}

#[test]
fn new_does_not_write_through_a_link() {
    let desk = Desk::default();
    desk.write("mine", "mine").write("game/notes.txt", "");
    for (link, target) in [
        ("game/README.md", "../mine"),
        ("game/Cargo.toml", "../absent"),
    ] {
        std::os::unix::fs::symlink(target, desk.path(link)).unwrap();
        assert!(desk.fail("new game").contains("already exists"));
        fs::remove_file(desk.path(link)).unwrap();
    }
    assert!(desk.read("mine") == b"mine" && !desk.path("absent").exists());
}

#[test]
fn the_first_release_s_settings_and_save_are_used() {
    let desk = Desk::default();
    desk.write("game.x4k", fixture("homebrew.x4k"))
        .write("home/settings.toml", fixture("settings.toml"))
        .write(
            "home/saves/frozen-homebrew-4d0273dd.sav",
            fixture("homebrew.sav"),
        );
    let screen = Screen::open(&desk, "run game.x4k");
    assert_eq!([(); 3].map(|()| screen.trace()), [2, 1, 0x1234]);
    assert_eq!(screen.look("frozen").dimensions(), (768, 512));
}

/// With no display, the command ends once it has read the settings.
#[test]
fn damaged_settings_are_named_and_left_alone() {
    let (desk, sound) = (Desk::with(&assemble("rts")), fixture("settings.toml"));
    let splices = [
        "[",
        "\"",
        "= 99999999999999999999",
        "\0",
        STEERING,
        &"[".repeat(10_000),
    ];
    let mut refused = 0;
    for (at, splice) in (0..sound.len()).step_by(37).zip(splices.iter().cycle()) {
        let damaged = [&sound[..at], splice.as_bytes(), &sound[at..]].concat();
        let message = desk
            .write("home/settings.toml", &damaged)
            .fail("run game.x4k");
        assert!(!message.contains(steers_terminal), "{message:?}");
        assert!(
            message.contains("settings.toml") || message.contains("--headless"),
            "{message}"
        );
        assert_eq!(desk.read("home/settings.toml"), damaged);
        refused += u32::from(message.contains("settings.toml"));
    }
    assert!(refused > 10);
}

/// Colour is forced, since without it every escape sequence is stripped anyway.
fn assert_defused(desk: &Desk, arguments: &str) {
    let ran: Ran = desk
        .command(arguments)
        .env("CLICOLOR_FORCE", "1")
        .output()
        .unwrap()
        .into();
    let text = ran.stdout + &ran.stderr;
    assert!(
        text.contains("2J"),
        "x4k {arguments} does not show it: {text}"
    );
    let without_colours = text.replace("\x1b[", "");
    assert!(
        !without_colours.contains(steers_terminal),
        "x4k {arguments}: {text:?}"
    );
}

#[test]
fn a_cartridge_s_names_do_not_steer_the_terminal() {
    let mut cartridge =
        assemble("move.w #1,0xe80000\n1: btst #4,0xe88001\naddq.w #1,d0\nbne 1b\nillegal");
    cartridge.label.title = STEERING.into();
    cartridge.debug.symbols = vec![Symbol {
        name: STEERING.into(),
        kind: SymbolKind::Function,
        address: 0x2000,
        size: 0x100,
    }];
    let desk = Desk::with(&cartridge);
    assert_defused(&desk, "run game.x4k --headless");
    for command in [
        "info",
        "size",
        "profile --frames 5",
        "inspect --frames 5 --log-crtc",
    ] {
        assert_defused(&desk, &format!("{command} game.x4k"));
        assert_defused(&desk, &format!("{command} game.x4k --json"));
    }
}

#[test]
fn a_project_s_errors_do_not_steer_the_terminal() {
    let escaped = STEERING.escape_default();
    for source in [
        format!("pub fn main() {{ missing(); }} // {STEERING}"),
        format!(
            "const A: &[u8] = include_bytes!(\"{escaped}\"); pub fn main() {{ let _ = A[0]; }}"
        ),
        format!("pub fn main() {{ x4k_sdk::music!(\"{escaped}\").play(); }}"),
        format!("pub fn main() {{ panic!(\"{escaped}\"); }}"),
    ] {
        assert_defused(Desk::default().write("a.rs", source), "run a.rs --headless");
    }
    let manifest = format!("[package]\nname = {STEERING}");
    assert_defused(Desk::default().write("Cargo.toml", manifest), "build .");
}

#[test]
fn a_project_cannot_read_outside_itself() {
    let desk = Desk::default();
    desk.write("secret.rs", "pub const A: u8 = hidden;");
    for expression in [
        "include_bytes!(\"../secret.rs\")",
        "include_str!(\"../secret.rs\")",
        "x4k_sdk::data!(\"../secret.rs\")",
    ] {
        desk.write(
            "game/a.rs",
            format!("pub fn main() {{ x4k_sdk::trace({expression}.len() as u32); }}"),
        );
        let message = desk.fail("build game/a.rs -o a.x4k");
        assert!(
            message.contains("outside") && !message.contains("hidden"),
            "{message}"
        );
    }
}

#[test]
fn endless_source_is_refused_under_caps_on_memory_and_time() {
    let desk = Desk::default();
    for source in [
        format!(
            "pub fn main() {{ {}1{}; }}",
            "(".repeat(10_000),
            ")".repeat(10_000)
        ),
        "const A: u32 = { loop {} }; pub fn main() { x4k_sdk::trace(A); }".into(),
        "fn grow<T: Copy>(it: T) { grow((it, it)) } pub fn main() { grow(0u8) }".into(),
    ] {
        desk.write("a.rs", source);
        let ran = run_limited(
            &desk,
            "ulimit -d 1048576; ulimit -t 60",
            "build a.rs -o a.x4k",
        );
        assert!(
            ran.status == Some(1) && ran.stderr.starts_with("error"),
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn source_saved_on_windows_is_still_source() {
    let source = "\u{feff}pub fn main() {\r\n    x4k_sdk::trace(\"a\r\nb\".len() as u32);\r\n}";
    let desk = Desk::default();
    desk.write("ゲーム.RS", source);
    assert_eq!(desk.succeed("run ゲーム.RS --headless"), "00000003\n");
}
