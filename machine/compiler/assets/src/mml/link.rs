//! Lays out a score as `x4k_sdk::sound::format` describes it, and fills in its links.

use x4k_sdk::sound::format;

use super::track::{Shared, Track};
use super::{DEFAULT_TEMPO, Dialect, MAX_SCORE_BYTES};

pub fn link(tracks: &[Track], shared: &Shared) -> Result<Vec<u8>, String> {
    let (drums, voiced): (Vec<_>, Vec<_>) = tracks.iter().partition(|track| track.is_drums());
    let mut kind = 0;
    if !drums.is_empty() {
        kind |= format::HAS_DRUMS;
    }
    if shared.song.dialect == Dialect::Mxdrv {
        kind |= format::IN_MXDRV;
    }
    let mut bytes = Vec::new();
    if kind != 0 {
        bytes.extend([format::EXTENDED, kind]);
    }
    let [drums_link, kit_link] = [bytes.len(), bytes.len() + 2];
    bytes.resize(bytes.len() + 4 * drums.len(), 0);
    let header = bytes.len();
    bytes.push(voiced.iter().map(|track| 1 << track.index).sum());
    bytes.push(shared.first_tempo.unwrap_or(DEFAULT_TEMPO));
    bytes.resize(header + 2 * voiced.len().max(1), 0);

    let mut table_links = Vec::new();
    for (position, track) in tracks.iter().enumerate() {
        let start = bytes.len();
        if track.is_drums() {
            set_link(&mut bytes, drums_link, start);
        } else if position > 0 {
            set_link(&mut bytes, header + 2 * position, start);
        }
        bytes.extend(&track.bytes);
        table_links.extend(track.table_links.iter().map(|(at, to)| (start + at, to)));
    }
    let tables_start = bytes.len();
    for (at, offset) in table_links {
        set_link(&mut bytes, at, tables_start + offset);
    }
    bytes.extend(&shared.tables);
    let size = bytes.len();
    if size > MAX_SCORE_BYTES {
        return Err(format!(
            "the note data takes {size} bytes, and the limit is {MAX_SCORE_BYTES}; \
             repeats take less room than phrases"
        ));
    }
    if !drums.is_empty() {
        set_link(&mut bytes, kit_link, size);
        bytes.extend(shared.kit.to_bytes());
    }
    Ok(bytes)
}

/// Makes the link at `at` lead to `target`. One that is too long is in a score that is refused.
pub fn set_link(bytes: &mut [u8], at: usize, target: usize) {
    let distance = target.wrapping_sub(at + 2) as u16;
    bytes[at..at + 2].copy_from_slice(&distance.to_be_bytes());
}
