//! The memory map.

use x4k_console::{Console, Setup, Stop};
use x4k_tests::{Play, assemble, fault_of, sections, traces_of};

#[test]
fn a_program_starts_as_promised() {
    let source =
        "move.w sr,d0\nmove.l d0,0xec0000\nmove.l sp,0xec0000\nmove.l 0x100000,0xec0000\nrts";
    assert_eq!(traces_of(assemble(source)), [0x2700, 0x1f_fffc, 0]);
}

#[test]
fn a_trace_may_arrive_low_word_first() {
    assert_eq!(
        traces_of(assemble(
            "lea 0xec0004,a0\nmove.l #0x12345678,-(a0)\nclr.l (a0)\nrts"
        )),
        [0x1234_5678, 0]
    );
}

#[test]
fn save_ram_is_loaded_first_and_written_only_while_unlocked() {
    let source = "
        move.l 0xed0000,0xec0000
        move.b #0xaa,0xed0000
        move.b #0x31,0xe8e00d
        move.b #0xbb,0xed0001
        move.b #0,0xe8e00d
        move.b #0xcc,0xed0002
        rts";
    let mut console = Console::with_setup(
        assemble(source),
        Setup {
            save_ram: vec![1, 2, 3],
            ..Setup::default()
        },
    );
    assert_eq!(console.run_to_end(), (Stop::Exited(0), "01020300\n".into()));
    assert_eq!(console.save_ram()[..4], [1, 0xbb, 3, 0]);
}

#[test]
fn chips_add_their_wait_states() {
    let clocks = |address: u32| {
        let mut console = Console::new(assemble(&format!("tst.b {address}")));
        console.step().unwrap();
        console.clock() - 16
    };
    let addresses = [
        0x10_0000, 0xc0_0001, 0xe0_0000, 0xe8_8001, 0xe9_0003, 0xe9_8001, 0xe9_a001, 0xed_0000,
    ];
    assert_eq!(addresses.map(clocks), [0, 1, 2, 4, 2, 6, 2, 1]);
}

#[test]
fn the_area_set_keeps_the_user_out_of_low_memory() {
    let source =
        |address| format!("move.b #0,0xe86001\nmove.w #0,sr\ntst.b {address}\nmove.w #0,0xec0004");
    assert_eq!(traces_of(assemble(&source(0x6000))), [0u32; 0]);
    assert!(
        fault_of(assemble(&source(0x1fff)))
            .to_string()
            .starts_with("bus error reading $001FFF")
    );
}

#[test]
fn the_power_port_ends_the_run() {
    assert_eq!(
        traces_of(assemble(
            "lea 0xe8e00f,a0\nmove.b #0,(a0)\nmove.b #15,(a0)\nmove.b #15,(a0)\nillegal"
        )),
        [0u32; 0]
    );
}

#[test]
fn the_gaps_among_the_registers_answer_as_an_x68000s_and_in_a_released_state_as_they_did() {
    const FAULT: Option<u32> = None;
    for (access, now, at_first) in [
        ("move.b 0xe88000,d0", FAULT, 0xff),
        ("move.b d0,0xe88000", FAULT, 0),
        ("move.w 0xe88016,d0", Some(0xff40), 0xff40),
        ("move.b 0xe90002,d0", FAULT, 0xff),
        ("move.b 0xe90001,d0", Some(0xff), 0),
        ("move.b 0xe9a000,d0", FAULT, 0xff),
        ("move.b 0xe86001,d0", FAULT, 0),
        ("move.b 0xe8e000,d0", Some(0xff), 0xff),
        ("move.b 0xe8e003,d0", Some(0xf8), 0xff),
        ("move.b 0xe8e007,d0", Some(0xfe), 0xfa),
        ("move.w 0xeb0400,d0", Some(0xffff), 0),
        ("move.w 0xeb0812,d0", Some(0xffff), 0),
        ("move.w #7,0xeb0006\nmove.w 0xeb0006,d0", Some(7), 3),
        (
            "move.w #0x10,0xe80828\nmove.w 0xe80028,d0",
            Some(0x10),
            0x11,
        ),
        ("move.w #8,0xe815fe\nmove.w 0xe80480,d0", Some(8), 0),
        ("move.w 0xe80400,d0", FAULT, 0),
        ("move.b 0xe8a013,d0", Some(1), 0),
        ("move.b 0xe94001,d0", Some(0x80), 0),
        ("move.b 0xe96003,d0", Some(0), 0),
        ("move.b #6,0xe9c001\nmove.b 0xe9c001,d0", Some(6), 0),
    ] {
        let read = |mut console: Console| match console.run_to_end() {
            (Stop::Exited(_), text) => u32::from_str_radix(text.trim(), 16).ok(),
            _ => FAULT,
        };
        let console = Console::new(assemble(&format!("{access}\nmove.l d0,0xec0000\nrts")));
        assert_eq!(
            read(sections::as_first_release(&console)),
            Some(at_first),
            "{access}"
        );
        assert_eq!(read(console), now, "{access}");
    }
}

#[test]
fn the_clock_ticks_once_in_ten_million_clocks() {
    let mut console = Console::new(assemble("1: btst #0,0xe8a001\nbeq 1b\nrts"));
    assert_eq!(console.run_to_end().0, Stop::Exited(0));
    assert_eq!(console.clock() / 1000, 10_000);
    assert_eq!(console.calendar().second, 1);
}
