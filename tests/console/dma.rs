//! The DMA controller, driven by programs as its manual says.

use x4k_console::{Console, Progress, Stop, Watchpoint};
use x4k_tests::{Play, assemble, traces_of};

/// Channel 2 is at a0, and the sixteen bytes at `data` count from 1. `copy` starts it.
const PRELUDE: &str = r"
    .macro setup dcr, ocr, scr, count, from, to
        move.b #0xff,(a0)
        move.b #\dcr,4(a0)
        move.b #\ocr,5(a0)
        move.b #\scr,6(a0)
        move.w #\count,0xa(a0)
        move.l #\from,0xc(a0)
        move.l #\to,0x14(a0)
    .endm
    .macro copy settings:vararg
        setup \settings
        move.b #0x80,7(a0)
    .endm
    .macro show address
        move.l \address,0xec0000
    .endm
    .macro status
        moveq #0,d0
        move.w (a0),d0
        show d0
    .endm
    lea 0xe84080,a0
    bra 9f
    data: .byte 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16
    9:
";
const DONE: u32 = 0x8000;
const FAILED: u32 = 0x9000;

fn console(source: &str) -> Console {
    Console::new(assemble(&format!("{PRELUDE}{source}\nrts")))
}

fn traces(source: &str) -> Vec<u32> {
    traces_of(assemble(&format!("{PRELUDE}{source}\nrts")))
}

#[test]
fn every_size_direction_and_port_moves_the_right_bytes() {
    for (settings, expected) in [
        ("8, 0x21, 5, 2, data, 0x8000", [0x0102_0304, 0x0506_0708]),
        ("8, 0x11, 5, 3, data, 0x8000", [0x0102_0304, 0x0506_0000]),
        ("8, 0x01, 5, 5, data, 0x8000", [0x0102_0304, 0x0500_0000]),
        ("8, 0x01, 5, 5, data+1, 0x8002", [0x0000_0203, 0x0405_0600]),
        ("8, 0x91, 5, 3, 0x8000, data", [0x0102_0304, 0x0506_0000]),
        // Backwards through the source; a fill; a fixed destination.
        ("8, 0x11, 9, 4, data+6, 0x8000", [0x0708_0506, 0x0304_0102]),
        ("8, 0x11, 1, 4, data, 0x8000", [0x0102_0102, 0x0102_0102]),
        ("8, 0x21, 4, 4, data, 0x8000", [0x0d0e_0f10, 0]),
        // An 8-bit device has every other byte.
        ("0, 0x31, 5, 3, data, 0x8001", [0x0001_0002, 0x0003_0000]),
        ("0, 0x21, 5, 1, data, 0x8000", [0x0100_0200, 0x0300_0400]),
        ("0, 0x91, 5, 2, 0x8000, data", [0x0103_0507, 0]),
    ] {
        let source = format!("copy {settings}\nshow 0x8000\nshow 0x8004\nstatus");
        assert_eq!(
            traces(&source),
            [expected[0], expected[1], DONE],
            "{settings}"
        );
    }
}

#[test]
fn all_four_channels_work_and_leave_their_registers_at_the_end() {
    for channel in 0..4 {
        let base = 0xe8_4000 + 0x40 * channel;
        let source = format!(
            "lea {base},a0\nmove.l data,0x7ffc\ncopy 8, 0x21, 9, 3, 0x8000, 0x9000
            show 0x9004\nshow 0xc(a0)\nshow 0x14(a0)\nmove.w 0xa(a0),d1\nshow d1"
        );
        assert_eq!(traces(&source), [0x0102_0304, 0x7ff4, 0x900c, 0]);
    }
}

#[test]
fn chains_gather_their_blocks() {
    let array = "1: .long data+8\n.word 1\n.long data\n.word 3";
    let linked = "3: .long data\n.word 3\n.long 0\n1: .long data+8\n.word 1\n.long 3b";
    for (ocr, table) in [(0x19, array), (0x1d, linked)] {
        let source = format!(
            "move.w #2,0x1a(a0)\nmove.l #1f,0x1c(a0)\ncopy 8, {ocr}, 5, 0, 0, 0x8000
            show 0x8000\nshow 0x8004\nshow 0x8008\nstatus\nrts\n{table}"
        );
        assert_eq!(traces(&source), [0x090a_0102, 0x0304_0506, 0, DONE]);
    }
}

#[test]
fn continue_mode_takes_up_the_next_block_and_interrupts_for_each() {
    let source = "
        move.l #1f,0x1a0\nmove.b #0x68,0x25(a0)\nmove.b #15,0xe840ff\nmove.w #0x2200,sr
        move.w #64,0x1a(a0)\nmove.l #data+8,0x1c(a0)
        setup 8, 0x10, 1, 2, data, 0x8000
        move.b #0xc8,7(a0)
        2: btst #3,(a0)\nbne 2b\nnop
        show 0x8002\nshow 0x8082\nrts
        1: status\nmove.w sr,d0\nand.w #0xff00,d0\nshow d0\nmove.b #0xff,(a0)\nrte";
    assert_eq!(
        traces(source),
        [0x4800, 0x2300, DONE, 0x2300, 0x0102_090a, 0x090a_0000]
    );
}

#[test]
fn each_error_has_its_code() {
    let chain = |count, at| {
        format!("move.w #{count},0x1a(a0)\nmove.l #{at},0x1c(a0)\ncopy 8, 0x19, 5, 0, 0, 0x8000")
    };
    let waiting = "copy 0x80, 0x32, 4, 9, data, 0x8000";
    for (source, code) in [
        ("copy 8, 0x15, 5, 1, data, 0x8000".to_owned(), 0x01),
        ("copy 8, 0x11, 3, 1, data, 0x8000".into(), 0x01),
        ("copy 8, 0x31, 5, 1, data, 0x8000".into(), 0x01),
        (
            "copy 8, 0x11, 5, 1, data, 0x8000\nmove.b #0x80,7(a0)".into(),
            0x02,
        ),
        (format!("{waiting}\nmove.w #1,0xa(a0)"), 0x02),
        ("move.b #0x40,7(a0)".into(), 0x02),
        ("copy 8, 0x11, 5, 1, data+1, 0x8000".into(), 0x05),
        ("copy 8, 0x11, 5, 1, data, 0x8001".into(), 0x06),
        (chain(1, 0x8001), 0x07),
        ("copy 8, 0x11, 5, 1, 0x300000, 0x8000".into(), 0x09),
        // It cannot write to the program, to itself, or as the user to the hardware.
        ("copy 8, 0x11, 5, 1, data, 0x3000".into(), 0x0a),
        ("copy 8, 0x11, 5, 1, data, 0xe84000".into(), 0x0a),
        (
            "move.b #1,0x31(a0)\ncopy 8, 0x11, 5, 1, data, 0xe00000".into(),
            0x0a,
        ),
        (chain(1, 0x30_0000), 0x0b),
        ("copy 8, 0x11, 5, 0, data, 0x8000".into(), 0x0d),
        (chain(1, 0x9000), 0x0d),
        (chain(0, 0x9000), 0x0f),
        (format!("{waiting}\nmove.b #0x10,7(a0)"), 0x11),
    ] {
        let seen = traces(&format!("{source}\nstatus\nmove.b #0xff,(a0)\nstatus"));
        assert_eq!(seen, [FAILED | code, 0], "{source}");
    }
}

#[test]
fn an_error_has_its_own_vector() {
    let source = "move.l #1f,0x1a4\nmove.b #0x69,0x27(a0)\nmove.w #0x2000,sr
        move.b #0x88,7(a0)\nrts\n1: status\nmove.b #0xff,(a0)\nrte";
    assert_eq!(traces(source), [FAILED | 0x0d]);
}

#[test]
fn a_halted_channel_waits() {
    let source = "setup 8, 0x21, 5, 1, data, 0x8000\nmove.b #0xa0,7(a0)
        status\nshow 0x8000\nmove.b #0,7(a0)\nstatus\nshow 0x8000";
    assert_eq!(traces(source), [0x0800, 0, DONE, 0x0102_0304]);
}

#[test]
fn equal_channels_take_turns_and_a_higher_one_goes_first() {
    // Both limited-rate channels wait out a burst of channel 0, and then fill the same place.
    let race = |priority| {
        traces(&format!(
            "move.b #15,0xe840ff\nmove.b #{priority},0xe840ed
            lea 0xe84000,a0\ncopy 8, 0x20, 0, 5, data, 0x9000
            1: btst #3,(a0)\nbne 1b
            lea 0xe840c0,a0\ncopy 8, 0x20, 0, 2, data+4, 0x8000
            lea 0xe84080,a0\ncopy 8, 0x20, 0, 3, data, 0x8000
            2: move.b (a0),d0\nor.b 0x40(a0),d0\nbtst #3,d0\nbne 2b\nshow 0x8000"
        ))
    };
    assert_eq!([race(0), race(1)], [[0x0102_0304], [0x0506_0708]]);
}

/// Bytes a second, for 40,000 bytes of long words.
fn speed(pacing: u8, general_control: u8) -> u64 {
    let mut console = console(&format!(
        "move.b #{general_control},0xe840ff\ncopy 8, 0x20+{pacing}, 5, 10000, 0x10000, 0x20000
        1: btst #3,(a0)\nbne 1b"
    ));
    assert_eq!(console.run_to_end().0, Stop::Exited(0));
    40_000 * x4k_console::CLOCK_HZ / console.clock()
}

#[test]
fn it_takes_the_bus_from_the_cpu_at_the_rate_that_was_set() {
    // A real X68000 PRO at 10 MHz, in the logs of yosshin4004's MEM_BW.X.
    for (pacing, general_control, real) in [
        (1, 0, 1_622_016),
        (0, 12, 782_336),
        (0, 9, 360_448),
        (0, 3, 65_536),
    ] {
        let ours = speed(pacing, general_control);
        assert!(ours.abs_diff(real) < real / 10, "{ours} against {real}");
    }
}

#[test]
fn frames_end_and_snapshots_work_during_a_chain_that_never_ends() {
    let source = "move.l #1f,0x1c(a0)\ncopy 8, 0x1d, 4, 0, 0, 0xe82200\nillegal
        1: .long data\n.word 8\n.long 1b";
    let (mut whole, mut cut) = (console(source), console(source));
    for _ in 0..3 {
        whole.run_frame().unwrap();
        while cut.run_to(cut.clock() + 997).unwrap() != Progress::FrameEnded {}
        assert!(whole.snapshot() == cut.snapshot());
        cut = Console::from_snapshot(&cut.snapshot()).unwrap();
    }
    assert_eq!(cut.step(), Ok(Progress::FrameEnded));
}

#[test]
fn a_watchpoint_sees_it() {
    let mut console = console("copy 8, 0x11, 5, 8, data, 0x8000");
    console.set_watchpoints(vec![Watchpoint {
        addresses: 0x8004..0x8005,
        on_read: false,
        on_write: true,
    }]);
    let watched = Progress::Watched {
        address: 0x8004,
        wrote: true,
    };
    assert_eq!(console.run_to(u64::MAX), Ok(watched));
    assert_eq!(console.peek_long(0x8004), Some(0x0506_0000));
}
