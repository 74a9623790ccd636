use x4k_console::Stop;
use x4k_tests::Play;
use x4k_tests::human68k::Argument::{Long, Text, Word};
use x4k_tests::human68k::{Caller, code, drive, launch, program, system};

use super::{BUFFER, start, status_of};

const SHRINK: &str = "move.l #0x1000,-(sp); pea 16(a0); dos 0x4a";

#[test]
fn memory_is_given_out_in_blocks_and_a_refusal_says_how_much_is_left() {
    let mut caller = Caller::new(&[]);
    let mut allocate = |size| caller.dos(0x48, &[Long(size)]) as u32;
    let (first, second) = (allocate(100), allocate(0x1000));
    assert_eq!((first, second), (Caller::END + 16, Caller::END + 144));
    assert_eq!(
        allocate(u32::MAX),
        0x8100_0000 + (1 << 20) - second - 0x1010
    );
    assert_eq!(
        caller.dos(0x4a, &[Long(first), Long(200)]) as u32,
        0x8100_0070
    );
    assert_eq!(caller.dos(0x49, &[Long(first)]), 0);
    assert_eq!(caller.dos(0x49, &[Long(first)]), -9);
    assert_eq!(caller.dos(0x58, &[Word(2), Long(32)]), (1 << 20) - 32);
    assert_eq!(caller.dos(0x48, &[Long(112)]) as u32, first);
    caller.console.load(second - 4, &first.to_be_bytes());
    assert_eq!(caller.dos(0x48, &[Long(1)]), -7);
}

#[test]
fn a_new_process_has_all_the_memory() {
    assert_eq!(status_of("pea 16; dos 0x48; swap d0"), 0x8200);
}

#[test]
fn a_child_runs_and_its_memory_files_and_vectors_go_with_it() {
    let child = code(
        "pea 1(a2); dos 0x09; clr.w -(sp); pea name(pc); dos 0x3d
        pea name(pc); move.w #0x2e,-(sp); dos 0x25; move.w #7,-(sp); dos 0x4c
        name: .asciz \"bin/child.r\"",
    );
    let parent = format!(
        "{SHRINK}; clr.l -(sp); pea line(pc); pea name(pc); move.w #2,-(sp); dos 0x4b
        clr.w (sp); dos 0x4b; move.w d0,d7
        move.w #5,(sp); dos 0x3e; add.w d0,d7
        move.w #0x2e,(sp); dos 0x35; rol.l #8,d0; add.b d0,d7
        pea 0xd0000; dos 0x48; tst.l d0; bmi 1f; move.w d7,-(sp); dos 0x4c; 1: illegal
        name: .asciz \"BIN\\\\Child  one two\"; .space 90; line: .space 64"
    );
    let ending = start(&parent, &[("bin/child.r", &child)]).run_to_end();
    assert_eq!(ending, (Stop::Exited(7 - 6 + 0x2e), "one two".into()));
}

#[test]
fn a_program_can_be_loaded_and_then_started() {
    let parent = format!(
        "{SHRINK}; clr.l -(sp); pea name+3(pc); pea name(pc); move.w #1,-(sp); dos 0x4b
        move.w #9,2(a4); move.l d0,-(sp); move.w #4,-(sp); dos 0x4b; move.w d0,-(sp); dos 0x4c
        name: .asciz \"c.r\""
    );
    let child = code("move.w #1,-(sp); dos 0x4c");
    assert_eq!(
        start(&parent, &[("c.r", &child)]).run_to_end().0,
        Stop::Exited(9)
    );
}

/// It doubles what `_JOYGET` and `_VERNUM` give, and adds a device that prints what it is sent.
const DRIVER: &str = "
    top: bra install
    joy: move.l old(pc),a0; jsr (a0); add.w d0,d0; rts
    version: move.l old+4(pc),a0; jsr (a0); add.w d0,d0; rts
    header: .long -1; .word 0x8000; .long 0,0; .ascii \"ECHO    \"
    strategy: rts
    interrupt: move.l 18(a5),-(sp); move.l 14(a5),-(sp); move.w #1,-(sp); dos 0x40; lea 10(sp),sp; rts
    old: .long 0,0
    install: lea old(pc),a3; lea joy(pc),a1; move.w #0x13b,d1; iocs 0x80; move.l d0,(a3)+
    pea version(pc); move.w #0xff30,-(sp); dos 0x25; move.l d0,(a3)
    lea header(pc),a3; lea strategy(pc),a4; move.l a4,6(a3); addq.l #2,a4; move.l a4,10(a3)
    clr.l -(sp); dos 0x20; lea 0x6800,a0
    1: addq.l #2,a0; cmp.l #0x4e554c20,14(a0); bne 1b
    2: move.l a0,a1; move.l (a1),a0; tst.b (a1); bpl 2b; move.l a3,(a1)
    clr.w -(sp); pea install-top; dos 0x31";

#[test]
fn a_resident_driver_hooks_calls_and_adds_a_device() {
    let main = code(
        "move.w #1,-(sp); pea name(pc); dos 0x3d; move.w d0,-(sp); pea name(pc); dos 0x1e
        moveq #0,d1; iocs 0x3b; move.w d0,d7; dos 0x30; add.w d7,d0; move.w d0,-(sp); dos 0x4c
        name: .asciz \"echo\"",
    );
    let mut launch = launch(program("MAIN.R", main, &[]), drive(&[]));
    launch.drivers = vec![program("DRIVER.R", code(DRIVER), &[])];
    let mut console = launch.clone().start().unwrap();
    assert_eq!(
        console.run_to_end(),
        (Stop::Exited(2 * 0xff + 2 * 0x302), "echo".into())
    );
    let call = system(&console)
        .calls()
        .find(|call| call.name == "_JOYGET")
        .unwrap();
    assert_eq!(console.peek_word(call.caller), Some(0x4e4f));

    launch
        .drivers
        .insert(0, program("BAD.R", code("move.w #3,-(sp); dos 0x4c"), &[]));
    assert_eq!(
        launch.start().unwrap().run_to_end(),
        (Stop::Exited(3), "".into())
    );
}

#[test]
fn the_machine_can_run_on_after_the_program() {
    let mut launch = launch(program("A.R", code("dos 0"), &[]), drive(&[]));
    launch.keeps_running = true;
    let mut console = launch.start().unwrap();
    assert_eq!(system(&console).status(), None);
    console.wait(3);
    assert_eq!(system(&console).status(), Some(0));
}

#[test]
fn supervisor_mode_keeps_the_stack_and_the_registers() {
    let by_iocs = "move.l sp,a2; lea 77,a0; sub.l a1,a1; iocs 0x81; move.l d0,a1
        move.w 0x970,d1; iocs 0x81; sub.l sp,a2; move.w sr,d0; clr.b d0; add.w a2,d0; add.w a0,d0; add.w d1,d0";
    assert_eq!(status_of(by_iocs), 77 + 95);
    let by_dos = "lea 77,a6; clr.l -(sp); dos 0x20; move.l d0,d1; dos 0x20; move.l d0,d2
        move.l d1,(sp); dos 0x20; move.w sr,d0; clr.b d0; add.w d2,d0; add.w a6,d0";
    assert_eq!(status_of(by_dos), 77 - 26);
    assert_eq!(
        status_of("pea 1f(pc); dos 0xf6; bra 2f; 1: move.w 0x970,d0; rts; 2:"),
        95
    );
}

#[test]
fn the_environment_can_be_read_and_changed() {
    let mut caller = Caller::new(&[]);
    for (name, value) in [("a", "1"), ("ab", "2"), ("a", "3"), ("b", "4"), ("b", "")] {
        assert_eq!(
            caller.dos(
                0x82,
                &[Text(name.as_bytes()), Long(0), Text(value.as_bytes())]
            ),
            0
        );
    }
    assert_eq!(caller.dos(0x53, &[Text(b"a"), Long(0), Long(BUFFER)]), 0);
    assert_eq!(caller.text(0), "3");
    assert_eq!(caller.dos(0x83, &[Text(b"b"), Long(0), Long(BUFFER)]), -10);
    assert_eq!(
        caller.dos(0x82, &[Text(b"c"), Long(0), Text(&[b'x'; 5000])]),
        -8
    );
}
