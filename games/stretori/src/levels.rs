//! The eight levels. Each has exactly one solution, and more false runs than the one before.

use x4k_sdk::prelude::*;

use crate::rules::{Board, CELLS, EMPTY};

/// Six rows with spaces between, and a dot for no digit.
pub const fn level(rows: &[u8; 41]) -> Board {
    let mut board = [EMPTY; CELLS as usize];
    let mut cell = 0;
    while cell < board.len() {
        if let digit @ b'0'..=b'9' = rows[cell + cell / 6] {
            board[cell] = digit - b'0';
        }
        cell += 1;
    }
    board
}

pub static LEVELS: [Board; 8] = [
    level(b"...... ...... 867... 4798.. 51230. 369587"),
    level(b"365245 3....4 2....1 6....2 4....3 513042"),
    level(b"..75.. .2471. 245822 356645 03..34 11..03"),
    level(b"34..44 033573 254162 122351 .1023. ..14.."),
    level(b"094536 182134 37..23 26..36 456345 687687"),
    level(b"324543 434524 246352 325431 562435 453626"),
    level(b"042311 243204 123423 012312 334201 231423"),
    level(b"679879 687655 598768 746576 875687 957869"),
];

/// The player's own level comes after the eight, and then the endless boards.
pub const OWN_LEVEL: u8 = LEVELS.len() as u8;
pub const ENDLESS: u8 = OWN_LEVEL + 1;

/// The last two, here and in [`COLOURS`], are the player's own level and the endless boards.
pub const NAMES: Text = text!(
    " STAIRS \n  FRAME  \n  HOUSE  \n  HEART  \n  WHEEL  \n  DICE  \nLOW TIDE\n SUMMIT \nYOUR OWN\n ENDLESS ",
    "in program"
);

pub static COLOURS: [Colour; 10] = [
    Colour::hex(0x3858c8),
    Colour::hex(0x986030),
    Colour::hex(0x509038),
    Colour::hex(0xb84078),
    Colour::hex(0x8048c0),
    Colour::hex(0x108050),
    Colour::hex(0x1888a8),
    Colour::hex(0xb85828),
    Colour::hex(0x607088),
    Colour::hex(0x8048c0),
];
