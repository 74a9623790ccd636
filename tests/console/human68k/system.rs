use x4k_console::{Console, EventKind, Snapshot};
use x4k_human68k::{Human68k, MIN_LOAD_ADDRESS, implemented_calls};
use x4k_tests::human68k::Argument::{Long, Text, Word};
use x4k_tests::human68k::{Caller, drive, system};
use x4k_tests::{Play, shared};

use super::{BUFFER, start, status_of};

#[test]
fn every_call_that_the_public_programs_hold_is_answered() {
    let Ok(list) = std::fs::read_to_string(shared("hardware/calls.csv")) else {
        return eprintln!("skipped: there is no ../shared");
    };
    let codes: Vec<u16> = implemented_calls().map(|(code, _)| code).collect();
    for line in list.lines().skip(1) {
        let code = u16::from_str_radix(&line[1..line.find(',').unwrap()], 16).unwrap();
        assert!(codes.contains(&code), "{line}");
    }
}

#[test]
fn a_missing_call_fails_and_is_named_once_with_its_caller() {
    let mut caller = Caller::new(&[]);
    for _ in 0..2 {
        assert_eq!(caller.iocs(0x46, &[]), -1);
        assert_eq!(caller.dos(0xe0, &[]), -1);
        assert_eq!(caller.dos(0x4b, &[Word(5)]), -1);
    }
    let names = [
        "IOCS call $46 (_B_READ)",
        "DOS call $FFE0",
        "mode 5 of DOS call $FF4B (_EXEC)",
    ];
    let message = |name| format!("{name} is not implemented, and returns -1; called from $024100");
    assert_eq!(caller.warnings(), names.map(message));
}

#[test]
fn the_log_has_arguments_and_results_and_counts_repeats() {
    let mut caller = Caller::new(&[]);
    caller.dos(0x3d, &[Text(b"no\x1b.dat"), Word(0)]);
    (0..3).for_each(|_| assert_eq!(caller.iocs(0x3b, &[1]), 0xff));
    let calls = system(&caller.console).calls().skip(1);
    let calls: Vec<_> = calls
        .map(|call| (call.to_string(), call.caller, call.repeats))
        .collect();
    let expected = [
        (r#"_OPEN("no\u{1b}.dat") = -13"#, 0),
        ("_JOYGET(d1=$1) = $FF", 2),
    ];
    assert_eq!(
        calls,
        expected.map(|(text, repeats)| (text.into(), Caller::CALL, repeats))
    );
}

#[test]
fn a_crash_is_reported_at_the_programs_own_instruction() {
    for (source, cause, offset) in [
        ("nop; tst.w 0x400", "bus error reading $000400", 2),
        ("nop; illegal", "illegal instruction", 2),
        ("nop; trap #3", "trap #3", 2),
        ("nop; .word 0xf200", "line-F instruction", 2),
        ("nop; divu #0,d0", "division by zero", 2),
        ("pea 0x500000; dos 0x09", "bus error reading $500000", 6),
    ] {
        let report = start(source, &[]).run_to_end().0.to_string();
        let place = format!("${:06X}", MIN_LOAD_ADDRESS + offset);
        assert!(
            report.starts_with(cause) && report.ends_with(&place),
            "{report}"
        );
    }
}

#[test]
fn a_program_can_probe_for_hardware() {
    let handled = "lea 1f(pc),a1; moveq #2,d1; iocs 0x80; lea 0xeafa01,a1; iocs 0x82; illegal; 1: moveq #9,d0";
    assert_eq!(status_of(handled), 9);
    let mut caller = Caller::new(&[]);
    let mut probe = |from, to, size| caller.dos(0xf7, &[Long(from), Long(to), Word(size)]);
    let results = [
        (0, BUFFER, 4),
        (0, 0xff_0000, 1),
        (0x50_0000, BUFFER, 2),
        (1, BUFFER, 2),
    ];
    assert_eq!(
        results.map(|(from, to, size)| probe(from, to, size)),
        [0, 1, 2, -1]
    );
}

#[test]
fn calls_keep_the_registers_and_the_flags() {
    let mut caller = Caller::new(&[]);
    let cpu = caller.console.cpu_mut();
    (cpu.d, cpu.a) = ([3; 8], [4; 8]);
    cpu.set_sr(0x15);
    caller.dos(0x09, &[Text(&[b'x'; 300])]);
    caller.iocs(0x2a, &[2]);
    let cpu = caller.console.cpu();
    assert_eq!(
        (&cpu.d[2..], &cpu.a[..7], cpu.sr.bits()),
        (&[3; 6][..], &[4; 7][..], 0x15)
    );
}

#[test]
fn handlers_are_called_at_their_rates_and_only_one_is_installed() {
    let count = |install: &str| {
        status_of(&format!(
            "moveq #0,d7; lea 2f(pc),a1; {install}; tst.l d0; bne 3f; {install}; cmp.l a1,d0; bne 3f
            1: iocs 0x7f; cmp.w #100,d0; bne 1b; sub.l a1,a1; {install}; move.w d7,d0; bra 4f
            2: addq.w #1,d7; rte; 3: illegal; 4:"
        ))
    };
    // Mode 16 has 55.46 frames a second, of 568 lines.
    assert!((27..=28).contains(&count("moveq #2,d1; iocs 0x6c")));
    assert!((55..=56).contains(&count("move.w #300,d1; iocs 0x6d")));
    assert!((998..=1000).contains(&count("move.w #0x714,d1; iocs 0x6b")));
}

#[test]
fn the_calendar_is_set_read_and_converted() {
    let mut caller = Caller::new(&[]);
    let leap_day = (2024 - 1980) << 9 | 2 << 5 | 29;
    assert_eq!(caller.dos(0x2b, &[Word(leap_day + 1)]), -1);
    assert_eq!(caller.dos(0x2b, &[Word(leap_day)]), 0);
    assert_eq!(caller.dos(0x28, &[Long(0x17_3b3b)]), 0);
    assert_eq!(caller.dos(0x2a, &[]), 4 << 16 | leap_day);
    assert_eq!(caller.iocs(0x56, &[]), 0x0123_5959);
    caller.console.wait(60);
    assert_eq!(caller.iocs(0x54, &[]), 0x0544_0301);
    assert_eq!(caller.iocs(0x55, &[0x0544_0301]), 0x57e8_0301);
    assert_eq!(caller.iocs_with(0x5a, &[0x17e8_0301], &[]), 0);
    assert_eq!(caller.text(0), "2024-03-01");
    assert_eq!(caller.iocs_with(0x58, &[], &[]), 0x07e8_0301);
}

#[test]
fn what_a_call_writes_to_a_chip_is_attributed_to_its_caller() {
    let mut caller = Caller::new(&[]);
    caller.console.observe(true);
    caller.iocs(0x92, &[0x12e4]);
    let is_it = |kind| {
        matches!(
            kind,
            EventKind::Write {
                address: 0xe8_2500,
                value: 0x12e4,
                ..
            }
        )
    };
    let event = caller
        .console
        .events()
        .iter()
        .find(|event| is_it(event.kind));
    assert_eq!(event.unwrap().caller, Some(Caller::CALL));
}

#[test]
fn a_state_taken_in_the_middle_of_a_call_goes_on_the_same() {
    let source =
        "1: pea text(pc); dos 0x09; .word 0xfe0e; move.w d0,(sp); dos 0x02; addq #4,sp; bra 1b
        text: .fill 700,1,'x'; .byte 0";
    let mut console = start(source, &[]);
    console.wait(2);
    let snapshot = Snapshot::from_bytes(&console.snapshot().to_bytes()).unwrap();
    let blank = Human68k::new(drive(&[]));
    let mut restored = Console::from_snapshot_with_host(&snapshot, Some(&blank)).unwrap();
    assert_eq!(restored.wait(20), console.wait(20));
    assert!(restored.snapshot() == console.snapshot());
}
