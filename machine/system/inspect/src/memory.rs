//! Searching and changing memory.

use x4k_console::Console;
use x4k_console::cpu::{ADDRESS_SPACE, BusError, PAGE_SIZE};

use crate::names::Mistake;

/// Reads `"text"`, or hexadecimal such as `12 34` or `$1234`. A group with an odd number of digits
/// gets a zero in front.
pub fn parse_bytes(text: &str) -> Result<Vec<u8>, Mistake> {
    let bytes = match text.trim().strip_prefix('"') {
        Some(quoted) => Some(quoted.strip_suffix('"').unwrap_or(quoted).into()),
        None => (text.split([' ', ',']).map(hexadecimal))
            .collect::<Option<Vec<_>>>()
            .map(|groups| groups.concat()),
    };
    (bytes.filter(|bytes: &Vec<u8>| !bytes.is_empty()))
        .ok_or_else(|| Mistake::new("Write bytes in hex, as 12 AB, or \"text\" in quotes"))
}

fn hexadecimal(group: &str) -> Option<Vec<u8>> {
    let digits = group.trim_start_matches('$').trim_start_matches("0x");
    let digits: Vec<u32> = (digits.chars().map(|it| it.to_digit(16))).collect::<Option<_>>()?;
    let byte = |pair: &[u32]| pair.iter().fold(0, |high, low| high << 4 | low) as u8;
    Some(digits.rchunks(2).rev().map(byte).collect())
}

/// The first place from `start` on that holds `wanted`. The search goes round the end of memory.
pub fn find(console: &Console, wanted: &[u8], start: u32) -> Option<u32> {
    let pages =
        (0..=ADDRESS_SPACE / PAGE_SIZE).map(|count| (start / PAGE_SIZE + count) * PAGE_SIZE);
    (pages.filter(|&page| console.peek(page).is_some()))
        .flat_map(|page| page.max(start)..page + PAGE_SIZE)
        .find(|&address| {
            (address..)
                .zip(wanted)
                .all(|(at, &byte)| console.peek(at) == Some(byte))
        })
        .map(|address| address % ADDRESS_SPACE)
}

/// In words where it can, since some chips take a byte for a whole word. This changes the run.
pub fn write(console: &mut Console, mut address: u32, mut bytes: &[u8]) -> Result<(), BusError> {
    loop {
        let length = match *bytes {
            [] => return Ok(()),
            [high, low, ..] if address.is_multiple_of(2) => {
                console.poke_word(address, u16::from_be_bytes([high, low]))?;
                2
            }
            [byte, ..] => console.poke(address, byte).map(|()| 1)?,
        };
        (address, bytes) = (address.wrapping_add(length), &bytes[length as usize..]);
    }
}
