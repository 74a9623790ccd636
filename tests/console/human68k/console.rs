use std::io;
use std::sync::Arc;

use x4k_console::Stop;
use x4k_human68k::{Drive, Entry};
use x4k_tests::Play;
use x4k_tests::human68k::Argument::{Long, Text, Word};
use x4k_tests::human68k::Caller;

use super::{BUFFER, start};

/// The 16 bytes of a narrow cell, in one plane.
fn cell(caller: &Caller, plane: u32, column: u32, row: u32) -> Vec<u8> {
    let top = 0xe0_0000 + plane * 0x2_0000 + row * 2048 + column;
    (0..16).map(|y| caller.bytes(top + 128 * y, 1)[0]).collect()
}

/// Reads a row back from plane 0, by the font ROM.
fn row(caller: &Caller, row: u32) -> String {
    let character = |column| {
        let dots = cell(caller, 0, column, row);
        let code =
            (b' '..=b'~').find(|&code| caller.bytes(0xf3_a800 + 16 * u32::from(code), 16) == dots);
        code.map_or('?', char::from)
    };
    (0..96).map(character).collect::<String>().trim_end().into()
}

fn console() -> Caller {
    let mut caller = Caller::with_font();
    caller.iocs(0x1f, &[]);
    caller
}

fn print(caller: &mut Caller, text: &[u8]) {
    assert_eq!(caller.dos(0x09, &[Text(text)]), 0);
}

#[test]
fn the_font_rom_has_the_real_layout() {
    let mut caller = Caller::with_font();
    // 一 is JIS row 16, cell 76: a level stroke. ｜ is row 1, cell 35: an upright one.
    let (level, upright) = (94 * 15 + 75 - 658, 34);
    for (table, size) in [(0xf0_0000, 16), (0xf4_0000, 24)] {
        let inked_rows = |index: u32| {
            let glyph = caller.bytes(table + index * size * size / 8, size * size / 8);
            let rows = glyph.chunks(size as usize / 8);
            rows.filter(|row| row.iter().any(|&byte| byte != 0)).count() as u32
        };
        assert!((1..=4).contains(&inked_rows(level)) && inked_rows(upright) >= size - 2);
    }
    for (code, size, address) in [
        (0x88ea, 8, 0xf0_0000 + 32 * level),
        (0x306c, 12, 0xf4_0000 + 72 * level),
        (0x41, 8, 0xf3_a800 + 16 * 0x41),
        (0xb1, 12, 0xf3_d000 + 48 * 0xb1),
    ] {
        assert_eq!(caller.iocs(0x16, &[code, size]) as u32, address);
        assert!(caller.bytes(address, 48).iter().any(|&byte| byte != 0));
    }
    assert_eq!(caller.iocs(0xa0, &[0x88ea]), 0x306c);
    assert_eq!(caller.iocs(0xa1, &[0x7426]), 0xeaa4);
    assert_eq!(caller.iocs(0xa2, &[0xb1]), 0x8341);
}

#[test]
fn shift_jis_is_drawn_and_reaches_the_host_as_utf_8() {
    let mut caller = console();
    print(&mut caller, b"a\x1b[31m\x88");
    print(&mut caller, b"\xea\x1b[m\xb1\r\n");
    assert_eq!(caller.console.debug_output(), "a一ｱ\r\n".as_bytes());
    caller.iocs_with(0x19, &[8 << 16 | 0x88ea], &[]);
    let right_half: Vec<u8> = caller
        .bytes(BUFFER + 5, 32)
        .into_iter()
        .step_by(2)
        .collect();
    assert_eq!(caller.bytes(BUFFER, 4), [0, 16, 0, 16]);
    assert_eq!(
        [0, 1].map(|plane| cell(&caller, plane, 2, 0)),
        [right_half, vec![0; 16]]
    );

    assert_eq!(
        caller.iocs_with(0x0f, &[8 << 16 | 0xeb9f], &[0x5aa5; 16]),
        0
    );
    print(&mut caller, b"\x1b[42m\xeb\x9f");
    assert_eq!(
        [0, 1].map(|column| cell(&caller, 1, column, 1)[0]),
        [0xa5, 0x5a]
    );
}

#[test]
fn escape_sequences_move_clear_insert_and_delete() {
    let mut caller = console();
    print(
        &mut caller,
        b"gone\x1b[2Jone\ttab\r\ntwo\r\nthree\x1b[2;2H\x1b[s\x1b[K\x1b[L12345\x1b[3D\x1b[P",
    );
    print(&mut caller, b"\x1b[u\x1b[2@\x1b=\x24\x22at\x1b[A\x08!");
    let rows = [0, 1, 2, 3, 4].map(|number| row(&caller, number));
    assert_eq!(rows, ["one     tab", "1  245", "t", "thr!e", "  at"]);
    assert_eq!(caller.iocs(0x23, &[-1]), 4 << 16 | 3);
    assert_eq!(caller.iocs(0x23, &[96, 0]), -1);
}

#[test]
fn text_wraps_and_scrolls_above_the_function_keys() {
    let mut caller = console();
    caller.iocs_with(0x2f, &[3, 1, 31, 5], &[0x4631, 0]);
    let lines: String = (0..31).map(|number| format!("{number}\r\n")).collect();
    print(
        &mut caller,
        format!("{lines}{}z", "-".repeat(96)).as_bytes(),
    );
    assert_eq!(
        [0, 28, 30, 31].map(|number| row(&caller, number)),
        ["2", "30", "z", " F1"]
    );
}

#[test]
fn keys_come_through_the_interrupt_with_shift_and_control() {
    let mut caller = Caller::new(&[]);
    caller
        .console
        .play("type a\npress key:shift\ntype 1\nrelease key:shift\npress key:ctrl\ntype i");
    assert_eq!(caller.iocs(0x04, &[14]), 2);
    assert_eq!(caller.iocs(0x02, &[]), 2);
    assert_eq!(caller.iocs(0x01, &[]), 0x1_1e61);
    assert_eq!(caller.iocs(0x00, &[]), 0x1e61);
    assert_eq!(
        [0; 3].map(|_| caller.dos(0x06, &[Word(0xff)])),
        [0x21, 9, 0]
    );
    caller.dos(0x21, &[Word(0x119), Text(b"up")]);
    caller.console.play("tap key:left\ntap key:up");
    assert_eq!(caller.dos(0x07, &[]), 0x13);
    assert_eq!([7, 8].map(|number| caller.dos(number, &[]) as u8), *b"up");
}

#[test]
fn a_line_is_typed_and_edited_and_control_c_ends_the_wait() {
    let mut caller = Caller::new(&[]);
    caller.prepare_dos(0x3f, &[Word(0), Long(BUFFER), Long(80)]);
    let echo = caller
        .console
        .play("type ab\ntap key:backspace\ntype c\ntap key:return");
    assert_eq!((caller.finish(), caller.text(0)), (4, "ac\r\n".into()));
    assert_eq!(echo, "ab c\r\n");

    let mut console = start("dos 0x08; illegal", &[]);
    console.play("wait 5\npress key:ctrl key:c");
    assert_eq!(console.run_to_end(), (Stop::Exited(1), "^C\r\n".into()));
}

struct Piped;

impl Drive for Piped {
    fn list(&self, _: &str) -> io::Result<Vec<Entry>> {
        Ok(Vec::new())
    }

    fn read(&self, _: &str) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn standard_input(&self) -> Option<Vec<u8>> {
        Some(b"line\nrest".into())
    }
}

#[test]
fn the_hosts_standard_input_is_read_to_its_end() {
    let mut caller = Caller::start(Arc::new(Piped), &[]);
    assert_eq!(caller.dos(0x0b, &[]), 0);
    caller.console.load(BUFFER, &[80]);
    assert_eq!(
        (caller.dos(0x0a, &[Long(BUFFER)]), caller.text(2)),
        (4, "line".into())
    );
    assert_eq!(
        [0; 2].map(|_| caller.dos(0x3f, &[Word(0), Long(BUFFER), Long(80)])),
        [4, 0]
    );
    assert_eq!(
        [0x07, 0x06].map(|it| caller.dos(it, &[Word(0xff)])),
        [0x1a, 0]
    );
    assert_eq!(
        Caller::start(Arc::new(Piped), &[]).dos(0x08, &[]),
        i32::from(b'l')
    );
}

#[test]
fn the_mouse_moves_its_pointer_within_limits_and_leaves_no_trail() {
    let mut caller = Caller::new(&[]);
    caller.iocs(0x77, &[0, 300 << 16 | 100]);
    caller.iocs(0x71, &[]);
    caller
        .console
        .play("point 200 400\nwait 10\npress mouse:right\nwait 4");
    assert_eq!(caller.iocs(0x75, &[]), 200 << 16 | 100);
    assert_eq!(caller.iocs(0x74, &[]), 0xff);
    let is_drawn =
        |caller: &Caller| caller.console.chips().video.text().bytes()[0x4_0000..] != [0; 0x4_0000];
    assert!(caller.console.chips().video.text().dot(200, 100) >= 4 && is_drawn(&caller));
    caller.iocs(0x72, &[]);
    assert!(!is_drawn(&caller));
}
