//! A snapshot's machine taken apart and put together, by docs/formats.md alone.

use x4k_console::{Console, Snapshot};

#[derive(Clone, PartialEq, Eq)]
pub struct Section {
    pub tag: [u8; 4],
    pub version: u16,
    pub contents: Vec<u8>,
}

pub fn split(machine: &[u8]) -> Vec<Section> {
    let mut rest = machine.strip_prefix(b"SECT").unwrap();
    std::iter::from_fn(|| {
        let header = rest.split_off(..10)?;
        let length = u32::from_be_bytes(header[6..].try_into().unwrap());
        Some(Section {
            tag: header[..4].try_into().unwrap(),
            version: u16::from_be_bytes([header[4], header[5]]),
            contents: rest.split_off(..length as usize).unwrap().to_vec(),
        })
    })
    .collect()
}

pub fn join(sections: &[Section]) -> Vec<u8> {
    let mut machine = b"SECT".to_vec();
    for section in sections {
        machine.extend(section.tag);
        machine.extend(section.version.to_be_bytes());
        machine.extend((section.contents.len() as u32).to_be_bytes());
        machine.extend_from_slice(&section.contents);
    }
    machine
}

/// A console that has not yet run, as it would come from a state of the first release and be saved
/// again.
pub fn as_first_release(console: &Console) -> Console {
    let fresh = console.snapshot();
    let mut parts = split(&fresh.machine);
    parts.retain(|part| ![b"DMAC", b"ADPC", b"RTC ", b"SOCK"].contains(&&part.tag));
    // Version 1 had no headers, and the board had a field less.
    let board = parts.iter_mut().find(|part| part.tag == *b"BORD").unwrap();
    board.contents.pop();
    let machine = parts.into_iter().flat_map(|part| part.contents).collect();
    let released = Console::from_snapshot(&Snapshot { machine, ..fresh }).unwrap();
    Console::from_snapshot(&released.snapshot()).unwrap()
}
