//! Packs a block of the LZ4 format, which the firmware's `x68000::unpack` describes.
//!
//! A 68000 unpacks that faster than a floppy delivers it. The `lz4_flex` crate packs for speed, so its
//! blocks take longer to load, and they differ between 32-bit and 64-bit hosts.

const SHORTEST_MATCH: usize = 4;
const FARTHEST_MATCH: usize = 0xFFFF;
const COUNT_GOES_ON: usize = 15;
/// The format asks that a block ends with so many literals, and that no match starts in the last 12.
const LAST_LITERALS: usize = 5;
const LAST_WITHOUT_MATCH: usize = 12;

const HASH_BITS: u32 = 16;
const MOST_CANDIDATES: usize = 64;

/// With so much room after the unpacked bytes, a block that is padded and put at the end of that room
/// can be unpacked in place. No part of a block is longer than its bytes by more than one in 255, and
/// a few.
pub(super) fn margin(unpacked_bytes: usize) -> usize {
    unpacked_bytes / 255 + 32
}

#[derive(Clone, Copy, Default)]
struct Match {
    length: usize,
    distance: usize,
}

/// For each position, the nearest earlier one whose first four bytes have the same hash.
fn chains(bytes: &[u8]) -> Vec<Option<u32>> {
    let mut latest = vec![None; 1 << HASH_BITS];
    let link = |(position, &start): (usize, &[u8; SHORTEST_MATCH])| {
        let hash = u32::from_le_bytes(start).wrapping_mul(0x9E37_79B1) >> (32 - HASH_BITS);
        latest[hash as usize].replace(position as u32)
    };
    bytes.array_windows().enumerate().map(link).collect()
}

fn longest_match(bytes: &[u8], chains: &[Option<u32>], position: usize) -> Match {
    let mut best = Match::default();
    if position + LAST_WITHOUT_MATCH > bytes.len() {
        return best;
    }
    let wanted = &bytes[position..bytes.len() - LAST_LITERALS];
    let mut candidate = position;
    for _ in 0..MOST_CANDIDATES {
        match chains[candidate] {
            Some(earlier) if position - earlier as usize <= FARTHEST_MATCH => {
                candidate = earlier as usize
            }
            _ => break,
        }
        if best.length < wanted.len() && bytes[candidate + best.length] == wanted[best.length] {
            let pairs = wanted.iter().zip(&bytes[candidate..]);
            let length = pairs.take_while(|(ours, theirs)| ours == theirs).count();
            if length > best.length {
                best = Match {
                    length,
                    distance: position - candidate,
                };
            }
        }
    }
    best
}

pub(super) fn pack(bytes: &[u8]) -> Vec<u8> {
    let chains = chains(bytes);
    let mut block = Vec::new();
    let (mut written, mut position) = (0, 0);
    let mut here = Match::default();
    while position < bytes.len() {
        // A literal is worth it if a longer match follows.
        let next = longest_match(bytes, &chains, position + 1);
        if here.length < SHORTEST_MATCH || next.length > here.length {
            (position, here) = (position + 1, next);
            continue;
        }
        write_sequence(&mut block, &bytes[written..position], Some(here));
        position += here.length;
        (written, here) = (position, longest_match(bytes, &chains, position));
    }
    write_sequence(&mut block, &bytes[written..], None);
    block
}

fn write_sequence(block: &mut Vec<u8>, literals: &[u8], repeat: Option<Match>) {
    let extra_length = repeat.map_or(0, |it| it.length - SHORTEST_MATCH);
    block.push((literals.len().min(COUNT_GOES_ON) << 4 | extra_length.min(COUNT_GOES_ON)) as u8);
    write_rest_of_count(block, literals.len());
    block.extend(literals);
    if let Some(Match { distance, .. }) = repeat {
        block.extend((distance as u16).to_le_bytes());
        write_rest_of_count(block, extra_length);
    }
}

fn write_rest_of_count(block: &mut Vec<u8>, count: usize) {
    if let Some(rest) = count.checked_sub(COUNT_GOES_ON) {
        block.extend(std::iter::repeat_n(u8::MAX, rest / 255));
        block.push((rest % 255) as u8);
    }
}
