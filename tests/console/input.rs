//! Pads, keyboard and mouse, as a bare program meets them.

use x4k_console::Console;
use x4k_tests::{Play, assemble};

fn bytes_printed(source: &str, script: &str) -> Vec<u8> {
    let output = Console::new(assemble(source)).play(script);
    output
        .lines()
        .map(|line| u8::from_str_radix(&line[6..], 16).unwrap())
        .collect()
}

#[test]
fn each_pad_has_its_own_port() {
    let printer = |port| {
        format!(
            "1: move.b {port},d1\ncmp.b d1,d0\nbeq 1b\nmove.b d1,d0\nmove.l d0,0xec0000\nbra 1b"
        )
    };
    let script = "wait 1\ntap up a\ntap 2:start\ntap select";
    assert_eq!(
        bytes_printed(&printer("0xe9a001"), script),
        [0xff, 0xde, 0xff, 0xfc, 0xff]
    );
    assert_eq!(
        bytes_printed(&printer("0xe9a003"), script),
        [0xff, 0xf3, 0xff]
    );
}

const KEY_PRINTER: &str = "
    move.l #2f,0x130
    move.b #0x10,0xe88007
    move.b #0x10,0xe88013
1:  stop #0x2000
    bra 1b
2:  move.b 0xe8802f,d0
    move.l d0,0xec0000
    rte";

#[test]
fn keys_arrive_by_interrupt_and_none_is_lost() {
    let script = "press key:shift key:a\nrelease key:a key:shift\nwait 3";
    assert_eq!(bytes_printed(KEY_PRINTER, script), [0x70, 0x1e, 0x9e, 0xf0]);
}

#[test]
fn setting_hrl_carelessly_silences_the_keyboard() {
    assert_eq!(
        bytes_printed(
            &format!("move.b #0x0a,0xe8e007\n{KEY_PRINTER}"),
            "tap key:esc"
        ),
        [0x01, 0x81]
    );
    assert_eq!(
        bytes_printed(
            &format!("move.b #0x02,0xe8e007\n{KEY_PRINTER}"),
            "tap key:esc"
        ),
        [0u8; 0]
    );
}

#[test]
fn the_mouse_answers_either_request_line() {
    let by_rts = "move.b #5,(a0)\nmove.b #0x62,(a0)";
    let by_keyboard = "move.b #0x41,0xe8802f\nmove.b #0x40,0xe8802f";
    for request in [by_rts, by_keyboard] {
        let source = format!(
            "lea 0xe98001,a0\nmove.l #2f,0x150\nmove.b #1,(a0)\nmove.b #0x10,(a0)\nmove.b #9,(a0)\nmove.b #9,(a0)
            {request}\n1: stop #0x2000\nbra 1b
            2: move.b 2(a0),d0\nmove.l d0,0xec0000\nmove.b #0x38,(a0)\nrte"
        );
        assert_eq!(
            bytes_printed(&source, "point 100 -3\npress mouse:right\nwait 2"),
            [2, 100, 0xfd]
        );
    }
}
