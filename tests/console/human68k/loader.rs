use x4k_console::Stop;
use x4k_human68k::{LaunchError, MIN_LOAD_ADDRESS};
use x4k_tests::Play;
use x4k_tests::human68k::readers::sample_executable;
use x4k_tests::human68k::{Caller, Relocatable, code, drive, launch, program};

fn refusal(name: &str, file: &[u8]) -> String {
    let launch = launch(program(name, file.to_vec(), &[]), drive(&[]));
    launch.start().err().unwrap().to_string()
}

#[test]
fn a_program_is_relocated_to_wherever_it_is_loaded_and_has_its_symbols() {
    for address in [MIN_LOAD_ADDRESS, 0xa_bcd0] {
        let mut launch = launch(program("hi.x", sample_executable(), &[]), drive(&[]));
        launch.load_address = Some(address);
        let mut console = launch.start().unwrap();
        let symbols = console.cartridge().debug.symbols.iter();
        let symbols: Vec<_> = symbols
            .map(|it| (&*it.name, it.address - address, it.size))
            .collect();
        assert_eq!(symbols, [("main", 0, 10), ("hello", 10, 12)]);
        assert_eq!(console.run_to_end(), (Stop::Exited(0), "hi".into()));
    }
}

#[test]
fn relocations_may_be_words_or_far_apart_and_count_from_the_base() {
    let mut text = vec![0; 0x1_0010];
    text[2..6].copy_from_slice(&[0, 0, 0x10, 0x08]);
    text[6..8].copy_from_slice(&[0x10, 0x02]);
    text[0x1_0008..][..4].copy_from_slice(&[0, 0, 0x10, 0]);
    let file = Relocatable {
        base: 0x1000,
        entry: 0x100c,
        text: &text,
        relocations: &[0, 2, 0, 5, 0, 1, 0, 1, 0, 2],
        ..Relocatable::default()
    };
    let console = launch(program("A.X", file.to_bytes(), &[]), drive(&[]))
        .start()
        .unwrap();
    let text = MIN_LOAD_ADDRESS;
    assert_eq!(console.cpu().pc, text + 12);
    assert_eq!(console.peek_long(text + 2), Some(text + 8));
    assert_eq!(console.peek_word(text + 6), Some(text as u16 + 2));
    assert_eq!(console.peek_long(text + 0x1_0008), Some(text));
}

#[test]
fn a_process_starts_in_user_mode_with_its_block_arguments_and_environment() {
    let arguments = ["-v", "two words", "漢", "say \"hi\""];
    let mut launch = launch(
        program("bin/hi.x", sample_executable(), &arguments),
        drive(&[]),
    );
    launch.environment = vec![("path".into(), "A:\\bin".into())];
    let caller = Caller {
        console: launch.start().unwrap(),
    };
    let (cpu, text) = (caller.console.cpu(), MIN_LOAD_ADDRESS);
    assert_eq!(cpu.sr.bits(), 0);
    assert_eq!(
        [cpu.a[0], cpu.a[1], cpu.a[4]],
        [text - 0x100, text + 22, text]
    );
    let line = b"\x24-v \"two words\" \x8a\xbf \"say \"'\"'\"hi\"'\"'\"\"\0";
    assert_eq!(caller.bytes(cpu.a[2], 38), line);
    assert_eq!(caller.bytes(cpu.a[3] + 4, 13), b"path=A:\\bin\0\0");
    assert_eq!(caller.bytes(cpu.a[0] + 0x80, 8), b"A:\\bin\\\0");
    assert_eq!(caller.bytes(cpu.a[0] + 0xc4, 5), b"hi.x\0");
    assert_eq!(caller.console.peek_long(cpu.a[0] + 8), Some(1 << 20));
}

#[test]
fn a_damaged_executable_is_refused_with_the_cause() {
    let sound = sample_executable();
    let with = |at: usize, bytes: &[u8]| [&sound[..at], bytes, &sound[at + bytes.len()..]].concat();
    for (file, cause) in [
        (vec![], "the file is empty"),
        (b"\x7fELF".to_vec(), "not an X68000 executable"),
        (sound[..40].to_vec(), "at least 64 bytes, and has 40"),
        (sound[..70].to_vec(), "at least 80 bytes, and has 70"),
        (with(11, &[14]), "its entry lies outside"),
        (with(11, &[1]), "its entry is at an odd address"),
        (with(79, &[12]), "a relocation lies outside"),
        (with(79, &[1]), "ends inside an entry"),
        (with(20, &[0xff; 4]), "needs 4294967309 bytes of memory"),
    ] {
        let message = refusal("A.X", &file);
        assert!(
            message.starts_with("A.X: ") && message.contains(cause),
            "{message}"
        );
    }
    assert!(refusal("A.COM", &sound).contains("ends in .X or .R"));
}

#[test]
fn only_a_program_that_says_so_takes_a_long_command_line() {
    let start = |source, argument: &str| {
        launch(program("A.R", code(source), &[argument]), drive(&[]))
            .start()
            .err()
    };
    let (long, marked) = ("x".repeat(256), "bra.s 1f; .asciz \"#HUPAIR\"; 1: nop");
    assert!(matches!(
        start("nop", &long),
        Some(LaunchError::LongCommandLine { limit: 255, .. })
    ));
    assert_eq!(start(marked, &long), None);
    assert_eq!(
        start("nop", "é"),
        Some(LaunchError::NotShiftJis("é".into()))
    );
}
