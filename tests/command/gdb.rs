//! `x4k run --gdb`, driven by the real gdb.

use std::fs::File;
use std::net::{Ipv4Addr, TcpListener};
use std::process::Command;

use x4k_tests::{assemble, compile, gcc, rom};

use crate::Desk;
use crate::screen::{Process, Screen, eventually};
use x4k_tests::programs;

const COUNTER: &str = "\
static mut TOTAL: u32 = 0;

#[inline(never)]
fn add(amount: u32) {
    unsafe { (&raw mut TOTAL).write_volatile((&raw const TOTAL).read_volatile() + amount) };
}

struct Tally;

impl Tally {
    #[inline(always)]
    fn twice(amount: u32) {
        add(amount);
        add(amount);
    }
}

fn main() {
    Tally::twice(5);
    add(100);
    let total = unsafe { (&raw const TOTAL).read_volatile() };
    assert!(total == 110, \"the total is wrong\");
}
";

fn text_of(desk: &Desk, name: &str) -> String {
    String::from_utf8_lossy(&desk.read(name)).into_owned()
}

/// Starts gdb in batch mode. Its output goes to the file `gdb`.
fn start_gdb(desk: &Desk, address: &str, commands: &[&str]) -> Process {
    let log = File::create(desk.path("gdb")).unwrap();
    let mut gdb = Command::new("gdb-multiarch");
    gdb.args(["-nx", "-batch", "-ex", "set remotetimeout 60"])
        .args(["-ex", &format!("target remote {address}")])
        .args(commands.iter().flat_map(|command| ["-ex", command]))
        .env_remove("DEBUGINFOD_URLS")
        .current_dir(desk.path(""))
        .stdout(log.try_clone().unwrap())
        .stderr(log);
    Process(gdb.spawn().expect("gdb-multiarch is installed"))
}

fn debug(desk: &Desk, address: &str, commands: &[&str]) -> String {
    start_gdb(desk, address, commands).status();
    text_of(desk, "gdb")
}

/// Starts a headless run, whose output goes to the files `out` and `err`, and returns its address.
fn serve(desk: &Desk, arguments: &str) -> (Process, String) {
    let mut x4k = desk.command(&format!("run {arguments} --headless --gdb 0"));
    x4k.env("TMPDIR", desk.path(""))
        .stdout(File::create(desk.path("out")).unwrap())
        .stderr(File::create(desk.path("err")).unwrap());
    let x4k = Process(x4k.spawn().unwrap());
    let address = eventually("x4k listens", || {
        let message = text_of(desk, "err");
        let (address, _) = message.split_once("remote ")?.1.split_once('\'')?;
        Some(address.to_owned())
    });
    assert!(address.starts_with("127.0.0.1:"), "{address}");
    (x4k, address)
}

#[track_caller]
fn assert_in_order(transcript: &str, expected: &[&str]) {
    let mut rest = transcript;
    for text in expected {
        let found = rest.split_once(text);
        (_, rest) = found.unwrap_or_else(|| panic!("`{text}` is missing from:\n{transcript}"));
    }
}

/// Debugs a run to its end, and returns its status.
#[track_caller]
fn check(desk: &Desk, arguments: &str, commands: &[&str], expected: &[&str]) -> Option<i32> {
    let (mut x4k, address) = serve(desk, arguments);
    assert_in_order(&debug(desk, &address, commands), expected);
    x4k.status()
}

#[test]
fn it_runs_and_steps_backwards_even_from_a_panic() {
    let desk = Desk::with(&compile(&COUNTER.replace("== 110", "== 111")));
    let commands = [
        "continue",
        "watch TOTAL",
        "reverse-continue",
        "backtrace",
        "reverse-continue",
        "delete",
        "set $here = $pc",
        "stepi 3",
        "reverse-stepi 3",
        "print $pc == $here",
        "break add",
        "reverse-continue",
        "delete",
        "reverse-continue",
        "print TOTAL",
        "continue",
        "print TOTAL",
        "continue",
    ];
    let expected = [
        "SIGABRT",
        "Old value = 110\nNew value = 10",
        ".rs:20\n",
        "Old value = 10\nNew value = 5",
        "$1 = true",
        "Breakpoint 2, ",
        "reverse-execution history",
        "$2 = 0",
        "SIGABRT",
        "$3 = 110",
    ];
    assert_eq!(check(&desk, "game.x4k", &commands, &expected), Some(101));
}

#[test]
fn it_steps_back_over_calls_of_the_firmware() {
    let source = "#![no_std]
        use x4k_sdk::prelude::*;
        pub fn main() {
            frame::present();
            Page::new(0).scroll(1, 2);
            frame::wait(2);
            Page::new(1).scroll(3, 4);
            frame::present();
        }";
    let commands = [
        "break 8",
        "c",
        "reverse-next",
        "reverse-next",
        "reverse-step",
        "delete",
        "c",
    ];
    let expected = ["\n8\t", "\n7\t", "\n6\t", "\n5\t", "exited normally"];
    let desk = Desk::with(&compile(source));
    assert_eq!(check(&desk, "game.x4k", &commands, &expected), Some(0));
}

#[test]
fn a_cartridge_has_names_lines_source_and_inlined_calls() {
    let commands = [
        "break add",
        "continue",
        "backtrace",
        "delete",
        "watch TOTAL",
        "continue",
        "delete",
        "break 20",
        "continue",
        "print TOTAL",
        "next",
        "print TOTAL",
        "continue",
    ];
    let expected = [
        "Breakpoint 1, add ()",
        "write_volatile",
        "in Tally::twice () at ",
        ".rs:13\n#2  main () at ",
        ".rs:19\n",
        "Old value = 0\nNew value = 5",
        "20\t    add(100);",
        "$1 = 10\n",
        "$2 = 110\n",
        "exited normally",
    ];
    let desk = Desk::with(&compile(COUNTER));
    assert_eq!(check(&desk, "game.x4k", &commands, &expected), Some(0));
}

const HEROES: &str = "\
use x4k_sdk::prelude::*;
#[derive(Clone, Copy)]
enum State { Idle, Walking(i8), Hurt { frames: u16 } }
struct Hero { lives: u16, speed: Fixed, name: &'static str, states: [State; 3], unread: u16 }
static mut SCORE: i16 = -5;

#[inline(never)]
fn hurt(hero: &mut Hero, by: u16) -> u16 {
    let before = hero.lives;
    hero.lives -= by;
    if before > 1 { hurt(hero, 1) + before } else { 0 }
}

pub fn main() {
    let states = [State::Idle, State::Walking(-2), State::Hurt { frames: 9 }];
    let mut hero = Hero { lives: 3, speed: Fixed::ratio(3, 2), name: \"Ada\", states, unread: 7 };
    for turn in 0..2u8 {
        let turn = u16::from(turn) + 10;
        frame::present();
        trace((hurt(&mut hero, 1) + turn).into());
        hero.lives = 3;
        unsafe { SCORE += 1 };
    }
}
";

#[test]
fn a_debug_build_has_types_parameters_and_locals() {
    let commands = [
        "break 20",
        "continue",
        "info locals",
        "print SCORE",
        "set var hero.lives = 2",
        "set var turn = 1",
        "break hurt",
        "continue",
        "continue",
        "next",
        "backtrace",
        "print hero.states[2]",
        "up",
        "info locals",
        "delete",
        "continue",
    ];
    let expected = [
        "turn = 10\n",
        "hero = Hero {lives: 3, speed: 1.5, name: \"Ada\", states: [State::Idle, \
         State::Walking(-2), State::Hurt{frames: 9}], unread: 7}\n",
        "$1 = -5\n",
        "not an lvalue",
        "hurt (hero=0x",
        ", by=1) at ",
        "9\t    let before",
        "#2  0x",
        " in main () at ",
        "$2 = State::Hurt{frames: 9}\n",
        "before = 2\n",
        "exited normally",
    ];
    let desk = Desk::default();
    desk.write("game.rs", HEROES);
    assert_eq!(
        check(&desk, "game.rs --debug", &commands, &expected),
        Some(0)
    );
    assert_eq!(text_of(&desk, "out"), "0000000c\n00000010\n");
}

#[test]
fn a_release_build_has_the_fields_that_it_keeps() {
    let commands = [
        "break hurt",
        "continue",
        "up",
        "print hero.lives",
        "print hero.unread",
        "kill",
    ];
    let expected = ["$1 = 3\n", "$2 = <optimized out>\n"];
    check(
        &Desk::with(&compile(HEROES)),
        "game.x4k",
        &commands,
        &expected,
    );
}

#[test]
fn a_panic_stops_at_its_line_with_its_message() {
    let commands = ["hbreak 20", "continue", "set var TOTAL = 1", "c", "c"];
    let expected = [
        "the program panicked: the total is wrong",
        "received signal SIGABRT",
        "22\t    assert!",
        "terminated with signal SIGABRT",
    ];
    let desk = Desk::with(&compile(COUNTER));
    assert_eq!(check(&desk, "game.x4k", &commands, &expected), Some(101));
    assert!(text_of(&desk, "err").contains("the total is wrong"));
}

#[test]
fn registers_and_memory_are_read_written_and_watched() {
    let desk = Desk::with(&assemble(
        "moveq #7,d3\nmove.l d3,0xec0000\nmove.w 0x6000,d1\nmove.w d1,0xe82200\nmove.w d1,0xec0004",
    ));
    let commands = [
        "stepi",
        "print $d3",
        "set $d3 = 0x1234",
        "set *(short *) 0x6000 = 3",
        "set *(short *) 0x2000 = 3",
        "x/x 0x300000",
        "remote get game.x4k copy",
        "rwatch *(short *) 0x6000",
        "watch *(short *) 0xe82200",
        "continue",
        "continue",
        "continue",
    ];
    let expected = [
        "$1 = 7",
        "Cannot access memory at address 0x2000",
        "Cannot access memory at address 0x300000",
        "No such file",
        "Value = 3",
        "New value = 3",
        "exited with code 03",
    ];
    assert_eq!(check(&desk, "game.x4k", &commands, &expected), Some(3));
    assert_eq!(text_of(&desk, "out"), "00001234\n");
}

#[test]
fn faults_are_signals() {
    for (source, signal) in [
        ("illegal", "SIGILL"),
        ("divu d0,d0", "SIGFPE"),
        ("tst.w 0x6001", "SIGBUS"),
        ("clr.w 0x2000", "SIGSEGV"),
    ] {
        let desk = Desk::with(&assemble(&format!("nop\n{source}")));
        let status = check(&desk, "game.x4k", &["continue"], &[signal, "0x00002002"]);
        assert_eq!(status, Some(101));
    }
}

#[test]
fn a_step_passes_over_interrupts() {
    // Timer D interrupts every few hundred clocks, and its handler counts in D1.
    let desk = Desk::with(&assemble(
        "move.l #2f,0x110\nmove.b #0x40,0xe88017\nmove.b #40,0xe88025\nmove.b #1,0xe8801d
        move.b #0x10,0xe88009\nmove.b #0x10,0xe88015\nmove.w #0x2000,sr
        1: addq.l #1,d0\nbra 1b\n2: addq.l #1,d1\nrte",
    ));
    let commands = ["stepi 207", "print $d0", "print $d1 > 0", "kill"];
    let expected = ["$1 = 100", "$2 = 1", "killed"];
    assert_eq!(check(&desk, "game.x4k", &commands, &expected), Some(0));
}

#[test]
fn ctrl_c_stops_the_program_and_gdb_can_come_back() {
    let desk = Desk::with(&programs::looping(programs::COUNTER));
    let (mut x4k, address) = serve(&desk, "game.x4k");
    let mut gdb = start_gdb(&desk, &address, &["continue", "set $d7 = 42", "detach"]);
    eventually("the program runs", || desk.read("out").pop());
    gdb.interrupt();
    assert_in_order(&text_of(&desk, "gdb"), &["signal SIGINT", "detached"]);
    let transcript = debug(&desk, &address, &["print $d7", "kill"]);
    assert_in_order(&transcript, &["$1 = 42", "killed"]);
    assert_eq!(x4k.status(), Some(0));
}

#[test]
fn an_elf_file_brings_its_own_types_and_locals() {
    let desk = Desk::default();
    desk.write(
        "a.c",
        "int twice(int n) {\n  return n + n;\n}\nvoid _start(void) {\n  twice(21);\n}\n",
    );
    let arguments = ["-g", "-Wl,-Ttext=0x2000", "a.c"];
    desk.write("a.elf", gcc(&desk.path(""), &arguments));
    let commands = ["break twice", "continue", "finish", "continue"];
    let expected = ["twice (n=21) at a.c:2", "$1 = 42", "exited normally"];
    assert_eq!(check(&desk, "a.elf", &commands, &expected), Some(0));
}

#[test]
fn a_backtrace_leads_out_of_the_firmware_and_looking_changes_nothing() {
    let desk = Desk::with(&rom("fifteen"));
    desk.write("moves", "wait 30\ntap start\nhold right for 20");
    let run = "game.x4k --input moves --save-state";
    desk.succeed(&format!("run {run} plain --headless"));
    let commands = [
        "awatch *(short *) 0xc80000",
        "continue",
        "backtrace",
        "delete",
        "next 30",
        "break *0x5ffe",
        "continue",
    ];
    let expected = ["#0 ", "firmware::", "main () at ", "exited normally"];
    let status = check(&desk, &format!("{run} debugged"), &commands, &expected);
    assert_eq!(status, Some(0));
    assert!(desk.read("plain") == desk.read("debugged"));
}

#[test]
fn odd_tables_do_no_harm() {
    let mut cartridge = compile(COUNTER);
    for file in &mut cartridge.debug.sources.files {
        file.path = "../outside.rs".to_owned();
    }
    cartridge
        .debug
        .sources
        .function_names
        .fill("::\0".to_owned());
    cartridge.debug.symbols[0].size = u32::MAX;
    cartridge.debug.rows[1].stack_depth = Some(u32::MAX);
    let desk = Desk::with(&cartridge);
    let status = check(&desk, "game.x4k", &["list add", "c"], &["exited normally"]);
    assert_eq!(status, Some(0));
    assert!(!desk.path("outside.rs").exists());
}

#[test]
fn the_window_takes_keys_under_gdb_and_a_busy_port_is_named() {
    let desk = Desk::with(&assemble(
        "move.l #1,0xec0000\n1: btst #5,0xe9a001\nbne 1b\nmove.w #7,0xec0004",
    ));
    let taken = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let address = taken.local_addr().unwrap();
    let run = format!("run game.x4k --gdb {}", address.port());
    let error = desk.fail(&format!("{run} --headless"));
    assert!(error.contains("cannot listen on port"), "{error}");
    drop(taken);

    let mut screen = Screen::open(&desk, &run);
    let mut gdb = start_gdb(&desk, &address.to_string(), &["continue"]);
    assert_eq!(screen.trace(), 1);
    screen.xdotool("keydown z");
    gdb.status();
    assert_in_order(&text_of(&desk, "gdb"), &["exited with code 07"]);
    assert_eq!(screen.x4k.status(), Some(7));
}

#[test]
fn the_window_has_scan_lines_under_gdb() {
    let desk = Desk::with(&programs::looping(""));
    desk.write("home/settings.toml", "[picture]\nscan_lines = true");
    let free = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let address = free.local_addr().unwrap();
    drop(free);
    let screen = Screen::open(&desk, &format!("run game.x4k --gdb {}", address.port()));
    let _gdb = start_gdb(&desk, &address.to_string(), &["continue"]);
    screen.look_until("every third line is dimmed", |image| {
        (image.enumerate_pixels()).all(|(_, y, pixel)| (*pixel == programs::RED) == (y % 3 != 2))
    });
}

#[test]
fn an_x68000_program_has_its_symbols() {
    let desk = Desk::default();
    desk.write(
        "a.x",
        programs::x_file("moveq #7,d0; move.w d0,-(sp); dos 0x4c, 0"),
    );
    let commands = [
        "x/i main",
        "break *main+4",
        "continue",
        "print $d0",
        "continue",
    ];
    let expected = [
        "<main>:",
        "moveq #7,%d0",
        "in main ()",
        "= 7",
        "exited with code 07",
    ];
    assert_eq!(check(&desk, "a.x", &commands, &expected), Some(7));
}
