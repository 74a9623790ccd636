//! Programs for Human68k, on our own profile of the X68000.

use std::fs;
use std::ops::Range;

use x4k_compiler::Project;
use x4k_console::{Console, Input, Pad, Stop};
use x4k_human68k::{Change, Human68k, MIN_LOAD_ADDRESS};
use x4k_inspect::Doctor;
use x4k_tests::pictures::keep;
use x4k_tests::x68000::{address_of, build, load, run_to_main};
use x4k_tests::{Play, compile_project, output_of, project, random_input, workspace};

use super::{
    CONSOLE_STATUS, differing_dots, mixture, paths_of_everything, picture, play, some_play, still,
};

/// The second is about as high as the largest game allows.
const ADDRESSES: [u32; 2] = [MIN_LOAD_ADDRESS, 0x5_3570];
const VECTORS: Range<u32> = 0..0x400;
/// The vectors, and the tables of the IOCS's and Human68k's calls, short of the process's own exits.
const TABLES: [Range<u32>; 2] = [0..0x800, 0x1800..0x1BC0];

fn memory(console: &Console, range: Range<u32>) -> Vec<u8> {
    range
        .map(|address| console.peek(address).unwrap())
        .collect()
}

/// What a program must put back.
fn borrowed_state(console: &Console) -> impl PartialEq + std::fmt::Debug + use<> {
    let (video, mfp) = (&console.chips().video, &console.chips().mfp);
    // The edges, the vectors' base and the timers' modes; then the ADPCM chip's pins.
    let settings = [
        0xE8_8003, 0xE8_8017, 0xE8_8019, 0xE8_801B, 0xE8_801D, 0xE9_A005,
    ];
    (
        TABLES.map(|table| crc32fast::hash(&memory(console, table))),
        (
            video.timing(),
            video.contrast(),
            video.controller().register(2),
        ),
        (mfp.enabled(), mfp.unmasked(), mfp.in_service()),
        mfp.timers().each_ref().map(|timer| timer.reload()),
        settings.map(|address| console.peek(address)),
        (
            crc32fast::hash(console.save_ram()),
            console.chips().system.save_unlocked(),
        ),
    )
}

/// Runs to the end, and returns the status and the text.
fn finish(console: &mut Console) -> (u16, String) {
    let (stop, text) = console.run_to_end();
    assert_eq!(Human68k::of(console).unwrap().warnings(), []);
    match stop {
        Stop::Exited(status) => (status, text.replace("\r\n", "\n")),
        fault => panic!("{fault}"),
    }
}

fn hold_break(console: &mut Console) {
    console.play("press key:break\nwait 3\nrelease key:break");
}

fn findings(console: &mut Console, frames: u64) -> Vec<String> {
    let mut doctor = Doctor::default();
    console.observe(true);
    for _ in 0..frames {
        let _ = console.run_frame();
        doctor.examine(console);
    }
    (doctor.verdict().iter())
        .map(|finding| format!("{:?}", finding.code))
        .collect()
}

fn plays_as_on_the_console_and_leaves_no_trace(name: &str, project: &Project) {
    const FRAMES: u64 = 300;
    let (built, cartridge) = (build(project), compile_project(project));
    let mut ours = Console::new(cartridge.clone());
    play(&mut ours, CONSOLE_STATUS, &some_play(), FRAMES);
    for address in ADDRESSES {
        let mut console = load(&built, address, &[]);
        let found = borrowed_state(&console);
        run_to_main(&mut console, &built, address);
        let seconds = console.clock() as f64 / 1e7;
        let below = VECTORS.end..address;
        let low_memory = memory(&console, below.clone());
        let status = address_of(&built, address, "STATUS");
        play(&mut console, status, &some_play(), FRAMES);
        assert_eq!(console.peek_word(status), ours.peek_word(CONSOLE_STATUS));
        keep(
            &picture(&console),
            &format!("{}-x", name.replace(['/', '.'], "-")),
        );
        let dots = differing_dots(&picture(&ours), &picture(&console));
        println!("{name} at ${address:X} starts after {seconds:.1} s");
        assert_eq!(dots, 0, "{name}");
        assert!(low_memory == memory(&console, below), "{name}");
        hold_break(&mut console);
        assert_eq!(finish(&mut console), (0, String::new()), "{name}");
        assert_eq!(borrowed_state(&console), found, "{name}");
        assert!(console.samples().iter().all(|&sample| sample == [0; 2]));
    }
    let mut console = load(&built, ADDRESSES[0], &[]);
    let expected = findings(&mut Console::new(cartridge), 300);
    assert_eq!(findings(&mut console, 600), expected, "{name}");
    hold_break(&mut console);
    assert_eq!(findings(&mut console, 100), [""; 0], "{name}");
}

#[test]
fn a_game_plays_at_two_addresses_and_gives_the_machine_back() {
    plays_as_on_the_console_and_leaves_no_trace("still", &still());
}

#[test]
#[ignore = "builds every game and example"]
fn everything_plays_at_two_addresses_and_gives_the_machine_back() {
    for path in paths_of_everything() {
        plays_as_on_the_console_and_leaves_no_trace(&path, &project(&path));
    }
}

/// Prints a table.
#[test]
#[ignore = "plays each game for a minute, twice"]
fn games_keep_their_frame_rate() {
    const FRAMES: u64 = 3000;
    // How many frames are late, as those that draw a whole screen always are, and the CPU's load.
    let measure = |mut console: Console, status| {
        let (start, slept) = (console.clock(), console.cpu().sleep_clocks);
        let is_late = |frame| {
            if let Some(Input::Pad { held, .. }) = random_input(1, frame) {
                console.input(Input::pad(held - Pad::START - Pad::SELECT));
            }
            let dropped = console.peek_word(status + 2);
            play(&mut console, status, &[], frame + 1);
            console.peek_word(status + 2) != dropped
        };
        let late = (0..FRAMES).map(is_late).filter(|&is_late| is_late).count();
        let idle = (console.cpu().sleep_clocks - slept) as f64 / (console.clock() - start) as f64;
        (late, 100.0 * (1.0 - idle))
    };
    for path in
        paths_of_everything().filter(|path| !path.ends_with(".rs") || path.ends_with("main.rs"))
    {
        let (project, address) = (project(&path), ADDRESSES[0]);
        let built = build(&project);
        let mut console = load(&built, address, &[]);
        run_to_main(&mut console, &built, address);
        let real = measure(console, address_of(&built, address, "STATUS"));
        let ours = measure(Console::new(compile_project(&project)), CONSOLE_STATUS);
        println!("{path}: late frames and % of the CPU: console {ours:.1?}, X68000 {real:.1?}");
        assert!(real.0 <= ours.0 + FRAMES as usize / 100);
    }
}

fn source(body: &str) -> Project {
    let prelude = "#![no_std] use x4k_sdk::prelude::*; use x4k_sdk::{debug, registers::*};";
    Project::from_source("test", &format!("{prelude}\n{body}"))
}

fn run(project: &Project) -> (u16, String) {
    let mut console = load(&build(project), ADDRESSES[1], &[]);
    let found = borrowed_state(&console);
    let ending = finish(&mut console);
    assert_eq!(borrowed_state(&console), found);
    ending
}

#[test]
fn assets_are_unpacked_whole() {
    let body = r#"pub fn main() {
        trace(data!("a.bin").iter().fold(0, |sum: u32, &byte| sum.rotate_left(5) ^ byte as u32));
    }"#;
    let data = mixture();
    let sum = (data.iter()).fold(0, |sum: u32, &byte| sum.rotate_left(5) ^ u32::from(byte));
    assert_eq!(
        run(&source(body).with_file("a.bin", data)),
        (0, format!("{sum:08x}\n"))
    );
}

#[test]
fn the_console_s_own_addresses_work_however_they_are_reached() {
    let body = r#"
        use core::hint::black_box;
        fn at(address: usize) -> *mut u8 { black_box(address) as *mut u8 }
        #[inline(never)] fn sum(bytes: &[u8]) -> u32 { bytes.iter().map(|&byte| byte as u32).sum() }
        pub fn main() { unsafe {
            interrupts::on_timer(7, || {});
            frame::wait(3);
            system::SAVE_UNLOCK.write(0x31);
            at(0xE8_E00D).write_volatile(0x31);
            for index in 1..black_box(9) { system::SAVE_MEMORY.at(index - 1).write(index as u8); }
            (0xED_3FFF as *mut u8).write_volatile(0x77);
            trace(at(0xED_0005).read_volatile() as u32);
            trace(at(0xED_3FFF).read_volatile() as u32);
            trace(at(0x301).read_volatile() as u32);
            trace((at(0xEC_000B).read_volatile() == console::SEED.read() as u8) as u32);
            trace(keys::held(Key(black_box(3))) as u32);
            trace(sum(core::slice::from_raw_parts(0xED_0000 as *const u8, black_box(4))) + sum(black_box(&[0])));
            debug::print("done\n");
            debug::exit(42);
        } }"#;
    let expected = "00000006\n00000077\n00000003\n00000001\n00000000\n0000000a\ndone\n";
    assert_eq!(run(&source(body)), (42, expected.into()));
}

#[test]
fn a_number_that_shares_its_place_with_a_pointer_keeps_its_value() {
    let expected = fs::read_to_string(workspace("tests/programs/tokenizer.out")).unwrap();
    assert!(
        expected.contains("000003e8"),
        "it looks like an address in the status block"
    );
    assert_eq!(run(&project("tests/programs/tokenizer.rs")), (0, expected));
}

#[test]
#[ignore = "builds every test program"]
fn the_test_programs_print_what_they_do_on_the_console() {
    for entry in fs::read_dir(workspace("tests/programs")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|ending| ending == "rs") {
            let project = Project::open(&path).unwrap();
            let (expected, (_, printed)) = (output_of(compile_project(&project)), run(&project));
            assert_eq!(
                printed,
                expected[expected.len().saturating_sub(4096)..],
                "{path:?}"
            );
        }
    }
}

#[test]
fn records_are_kept_beside_the_program_and_other_files_are_left_alone() {
    let built = build(&source(
        "pub fn main() { trace(Record::new(3).get()); Record::new(3).set(7); }",
    ));
    let run_with = |files: &[(&str, &[u8])]| {
        let mut console = load(&built, ADDRESSES[0], files);
        let (_, printed) = finish(&mut console);
        (printed, Human68k::of(&console).unwrap().changes_since(0))
    };
    let (printed, changes) = run_with(&[]);
    let [Change::File { path, contents, .. }] = &changes[..] else {
        panic!("{changes:?}");
    };
    assert_eq!((&*printed, &**path), ("00000000\n", "PLAY/GAME.REC"));
    assert_eq!(
        run_with(&[(path, contents)]),
        ("00000007\n".into(), Vec::new())
    );

    for other in [&contents[..1000], &[contents, &b"more"[..]].concat()] {
        let (printed, changes) = run_with(&[(path, other)]);
        assert!(
            printed.starts_with("00000000\nThe records were not saved: A:\\PLAY\\GAME.REC is not"),
            "{printed}"
        );
        assert_eq!(changes, []);
    }
}

#[test]
fn a_panic_shows_its_lines_until_break_is_pressed() {
    let body = r#"#[inline(never)] fn pick(index: usize) -> u32 {
        [1, 2, 3][index]
    }
    pub fn main() {
        mml!("c1").play();
        frame::wait(9);
        match pad::x() {
            0 => trace(pick(frame::count() as usize)),
            1 => panic!("too far ♪"),
            _ => trace(unsafe { (0x40_0000 as *const u32).read_volatile() }),
        }
    }"#;
    let built = build(&source(body));
    for (script, expected) in [
        (
            "wait 30",
            "index out of bounds\n\nat test.rs:3\nat test.rs:9\n",
        ),
        ("press key:right\nwait 30", "too far ?\n\nat test.rs:10\n"),
        (
            "press left\nwait 30",
            "cannot access $400000\n\nat test.rs:11\n",
        ),
    ] {
        let mut console = load(&built, ADDRESSES[1], &[]);
        let found = borrowed_state(&console);
        run_to_main(&mut console, &built, ADDRESSES[1]);
        console.play(script);
        let screen = picture(&console);
        keep(&screen, &format!("panic-{}", script.len()));
        // The message is on the fifth line, and the place below it.
        let is_written = |line: u32| (16..100).any(|x| screen[(x, 8 * line + 3)].0[0] > 200);
        assert!(is_written(2) && is_written(4) && !is_written(3));
        console.play("release key:right\npress key:shift\npress key:esc\nwait 3\nrelease key:shift\nrelease key:esc");
        let (status, printed) = finish(&mut console);
        assert!(status == 101 && printed.ends_with(expected), "{printed}");
        assert_eq!(borrowed_state(&console), found);
    }
}

#[test]
fn the_front_switch_saves_the_records_before_the_power_goes() {
    const PINS: u32 = 0xE8_8001;
    const MOCK_PINS: u32 = 0x1F_0000;
    const SWITCHED_OFF: u8 = 4;
    let built = build(&source(
        "pub fn main() { Record::new(0).set(1); loop { frame::present() } }",
    ));
    let mut console = load(&built, ADDRESSES[0], &[]);
    // Our machine has no such switch, so the program is made to read its pins from memory.
    for address in (ADDRESSES[0]..)
        .step_by(2)
        .take(built.program.image.code.len() / 2)
    {
        if console.peek_long(address) == Some(PINS) {
            console
                .poke_word(address, (MOCK_PINS >> 16) as u16)
                .unwrap();
            console.poke_word(address + 2, MOCK_PINS as u16).unwrap();
        }
    }
    console.wait(100);
    console.poke(MOCK_PINS, SWITCHED_OFF).unwrap();
    finish(&mut console);
    assert!(console.chips().system.powered_off());
    assert_eq!(Human68k::of(&console).unwrap().changes_since(0).len(), 1);
}

#[test]
fn a_ram_disk_in_the_graphic_memory_is_left_alone() {
    const GRAPHICS_USE: u32 = 0x9DC;
    let mut console = load(&build(&still()), ADDRESSES[0], &[]);
    console.poke(GRAPHICS_USE, 1).unwrap();
    let (status, printed) = finish(&mut console);
    assert!(status == 1 && printed.contains("RAM disk"), "{printed}");
}
