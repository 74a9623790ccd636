//! The little 68000 programs that several of these tests run.

use image::Rgb;
use x4k_cart::Cartridge;
use x4k_tests::assemble;

/// The colour of a [`looping`] program's screen.
pub const RED: Rgb<u8> = Rgb([251, 0, 0]);
/// For [`looping`]: counts the frames in D0, and traces the count.
pub const COUNTER: &str = "addq.l #1,d0\nmove.l d0,0xec0000";

/// A red screen that runs `each_frame` in every vertical blank, with save RAM unlocked.
pub fn looping(each_frame: &str) -> Cartridge {
    assemble(&format!(
        "move.w #0x20,0xe82600\nmove.w #0x07c0,0xe82200\nmove.b #0x31,0xe8e00d
        1: btst #4,0xe88001\nbeq 1b\n2: btst #4,0xe88001\nbne 2b\n{each_frame}\nbra 1b"
    ))
}
