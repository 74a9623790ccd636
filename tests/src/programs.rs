//! The little 68000 programs that the tests of the player and its hosts run.

use image::Rgb;
use x4k_cart::Cartridge;

use crate::assemble;

/// The colour of a [`looping`] program's screen.
pub const RED: Rgb<u8> = Rgb([251, 0, 0]);
/// For [`looping`]: counts the frames in D0, and traces the count.
pub const COUNTER: &str = "addq.l #1,d0\nmove.l d0,0xec0000";
/// For [`looping`]: traces the pad's pins when they change, and counts presses of A in save RAM.
pub const PAD_ECHO: &str = "
    move.b 0xe9a001,d1\ncmp.b d1,d0\nbeq 1b\nmove.b d1,d0
    btst #5,d0\nbne 3f\naddq.b #1,0xed0000
    3: move.b 0xed0000,d2\nlsl.w #8,d2\nmove.b d0,d2\nmove.l d2,0xec0000";
/// For [`looping`]: traces where the mouse points, with x in the high word.
pub const POINTER_ECHO: &str = "lea 0xe98001,a0\n3: btst #0,(a0)\nbeq 4f\nmove.b 2(a0),d1\nmove.b 2(a0),d1\next.w d1\nadd.w d1,d2
        move.b 2(a0),d1\next.w d1\nadd.w d1,d3\nmove.w d2,0xec0000\nmove.w d3,0xec0002
        4: move.b #0x41,0xe8802f\nmove.b #0x40,0xe8802f";

/// A red screen that runs `each_frame` in every vertical blank, with save RAM unlocked.
pub fn looping(each_frame: &str) -> Cartridge {
    assemble(&format!(
        "move.w #0x20,0xe82600\nmove.w #0x07c0,0xe82200\nmove.b #0x31,0xe8e00d
        1: btst #4,0xe88001\nbeq 1b\n2: btst #4,0xe88001\nbne 2b\n{each_frame}\nbra 1b"
    ))
}

/// An `.X` file of code that needs no relocation, whose one symbol, `main`, is its entry.
/// `dos NUMBER, BYTES` makes a call and pops its arguments.
pub fn x_file(source: &str) -> Vec<u8> {
    let source = format!(
        ".macro dos number, bytes\n.word 0xff00+\\number\nlea \\bytes(sp),sp\n.endm\n{source}\n.balign 2,0"
    );
    let (cartridge, symbols) = (assemble(&source), b"\x02\x01\0\0\0\0main\0\0");
    let text = cartridge.program.raw();
    let mut header = [0; 16];
    (header[0], header[3], header[7]) = (0x4855_0000, text.len() as u32, symbols.len() as u32);
    [header.map(u32::to_be_bytes).as_flattened(), text, symbols].concat()
}

/// For [`x_file`]: prints DATA.TXT. Then for each key it prints the key, adds it to KEYS.TXT and
/// turns the backdrop redder. It ends with status 0 at a full stop.
pub const TYPIST: &str = r#"
    clr.w -(sp); pea data(pc); dos 0x3d, 6
    pea 64; pea 0x100(a1); move.w d0,-(sp); dos 0x3f, 10
    move.l d0,-(sp); ble 1f; pea 0x100(a1); move.w #1,-(sp); dos 0x40, 10
    1: lea 0x100(a1),a2; moveq #0,d7
    2: dos 1, 0; cmp.b #'.',d0; beq 3f
    move.b d0,(a2,d7); addq #1,d7
    move.w #0x20,-(sp); pea keys(pc); dos 0x3c, 6
    move.l d7,-(sp); pea (a2); move.w d0,-(sp); dos 0x40, 0; dos 0x3e, 10
    moveq #0x13,d0; moveq #0,d1; move.l d7,d2; lsl.w #8,d2; trap #15
    bra 2b
    3: dos 0, 0
    data: .asciz "data.txt"
    keys: .asciz "KEYS.TXT""#;
