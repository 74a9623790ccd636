//! The wrapping that all of x4k's binary files share.
//!
//! | Bytes | Holds |
//! |---|---|
//! | 0-3 | `X4K` and `$1A` |
//! | 4-7 | The kind's tag |
//! | 8-9 | The kind's format version |
//! | 10-13 | The length of the body |
//! | 14-17 | CRC-32 of the body |
//! | 18- | The body: the contents in `postcard` encoding, deflated |
//!
//! Numbers in the header are big-endian.

use std::fmt;
use std::io::Read;

use flate2::Compression;
use flate2::read::{DeflateDecoder, DeflateEncoder};
use serde::Serialize;
use serde::de::DeserializeOwned;

const MAGIC: &[u8; 4] = b"X4K\x1a";
const HEADER_BYTES: usize = 18;

/// The most that a file may hold, before or after inflating.
pub const MAX_FILE_BYTES: usize = 32 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Cartridge,
    Firmware,
    State,
    Replay,
    Save,
}

impl Kind {
    const ALL: [Self; 5] = [
        Self::Cartridge,
        Self::Firmware,
        Self::State,
        Self::Replay,
        Self::Save,
    ];

    fn tag(self) -> &'static [u8; 4] {
        match self {
            Self::Cartridge => b"CART",
            Self::Firmware => b"FIRM",
            Self::State => b"STAT",
            Self::Replay => b"RPLY",
            Self::Save => b"SAVE",
        }
    }

    /// The format that this build writes. Raise it when the contents' types change, and keep
    /// reading the older ones. A chip's state has its own, as a [`Section`](crate::machine::Section).
    pub fn version(self) -> u16 {
        match self {
            Self::Cartridge => 2,
            Self::Firmware => 1,
            Self::State => 2,
            Self::Replay => 2,
            Self::Save => 1,
        }
    }

    /// The kind that a file claims to be.
    pub fn of(file: &[u8]) -> Option<Self> {
        let tag = file.strip_prefix(MAGIC)?;
        Self::ALL
            .into_iter()
            .find(|kind| tag.starts_with(kind.tag()))
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Cartridge => "cartridge",
            Self::Firmware => "firmware image",
            Self::State => "save state",
            Self::Replay => "replay",
            Self::Save => "save file",
        })
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum FormatError {
    #[error("the file is empty")]
    Empty,
    #[error("this is not an x4k {0}")]
    Foreign(Kind),
    #[error("this is a {found}, not a {wanted}")]
    WrongKind { wanted: Kind, found: Kind },
    #[error("this {kind} has format version {version}, and this x4k reads up to version {}; update x4k", kind.version())]
    Newer { kind: Kind, version: u16 },
    #[error("the {0} is cut short")]
    Truncated(Kind),
    #[error("the {0} is damaged: {1}")]
    Damaged(Kind, &'static str),
    #[error("the {0} holds more than the limit of 32 MiB")]
    TooLarge(Kind),
    #[error("the saved machine has a section, `{}`, that this x4k does not know; update x4k", .0.escape_ascii())]
    UnknownSection([u8; 4]),
    #[error(
        "the saved machine's section for the {name} has version {version}, and this x4k reads up to version {known}; update x4k"
    )]
    NewerSection {
        name: &'static str,
        version: u16,
        known: u16,
    },
    #[error("the saved machine's section for the {0} is damaged")]
    DamagedSection(&'static str),
    #[error("the saved machine is not a console, and cannot go on without its operating system")]
    NeedsHost,
}

pub fn seal(kind: Kind, contents: &impl Serialize) -> Vec<u8> {
    seal_encoded(kind, &encode(contents))
}

/// For a file that will be compressed better as a part of something else.
pub fn seal_uncompressed(kind: Kind, contents: &impl Serialize) -> Vec<u8> {
    wrap(kind, &encode(contents), Compression::none())
}

fn encode(contents: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(contents).expect("plain data can be encoded")
}

/// Wraps contents that are already encoded, as a fuzzer does to get behind the checksum.
pub fn seal_encoded(kind: Kind, encoded: &[u8]) -> Vec<u8> {
    wrap(kind, encoded, Compression::fast())
}

fn wrap(kind: Kind, encoded: &[u8], compression: Compression) -> Vec<u8> {
    let mut body = Vec::new();
    DeflateEncoder::new(encoded, compression)
        .read_to_end(&mut body)
        .expect("reading from memory cannot fail");
    [
        MAGIC,
        kind.tag(),
        &kind.version().to_be_bytes()[..],
        &(body.len() as u32).to_be_bytes(),
        &crc32fast::hash(&body).to_be_bytes(),
        &body,
    ]
    .concat()
}

/// The format version that a file claims.
pub fn version_of(file: &[u8]) -> Option<u16> {
    Some(u16::from_be_bytes(*file.get(8..)?.first_chunk()?))
}

pub fn open<T: DeserializeOwned>(kind: Kind, file: &[u8]) -> Result<T, FormatError> {
    postcard::from_bytes(&open_encoded(kind, file)?)
        .map_err(|_| FormatError::Damaged(kind, "its contents make no sense"))
}

/// Checks and inflates a file, and leaves its contents encoded.
pub fn open_encoded(kind: Kind, file: &[u8]) -> Result<Vec<u8>, FormatError> {
    let mut encoded = Vec::new();
    DeflateDecoder::new(checked_body(kind, file)?)
        .take(MAX_FILE_BYTES as u64 + 1)
        .read_to_end(&mut encoded)
        .map_err(|_| FormatError::Damaged(kind, "it cannot be inflated"))?;
    if encoded.len() > MAX_FILE_BYTES {
        return Err(FormatError::TooLarge(kind));
    }
    Ok(encoded)
}

fn checked_body(kind: Kind, file: &[u8]) -> Result<&[u8], FormatError> {
    match Kind::of(file) {
        Some(found) if found == kind => {}
        Some(found) => {
            return Err(FormatError::WrongKind {
                wanted: kind,
                found,
            });
        }
        None if file.is_empty() => return Err(FormatError::Empty),
        None => return Err(FormatError::Foreign(kind)),
    }
    let (header, body) = file
        .split_at_checked(HEADER_BYTES)
        .ok_or(FormatError::Truncated(kind))?;
    let long = |at: usize| u32::from_be_bytes([0, 1, 2, 3].map(|byte| header[at + byte]));
    let version = u16::from_be_bytes([header[8], header[9]]);
    if version > kind.version() {
        Err(FormatError::Newer { kind, version })
    } else if body.len() < long(10) as usize {
        Err(FormatError::Truncated(kind))
    } else if version == 0 || body.len() != long(10) as usize || crc32fast::hash(body) != long(14) {
        Err(FormatError::Damaged(kind, "its checksum is wrong"))
    } else {
        Ok(body)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(file: &[u8]) -> String {
        open::<String>(Kind::Cartridge, file)
            .unwrap_err()
            .to_string()
    }

    #[test]
    fn each_kind_of_wrong_file_is_named() {
        let file = seal(Kind::Cartridge, &"contents");
        assert_eq!(open(Kind::Cartridge, &file), Ok("contents".to_owned()));
        assert_eq!(refusal(b""), "the file is empty");
        assert_eq!(refusal(b"\x89PNG\r\n"), "this is not an x4k cartridge");
        assert_eq!(
            refusal(&seal(Kind::Replay, &0)),
            "this is a replay, not a cartridge"
        );
        assert_eq!(
            refusal(&file[..file.len() - 1]),
            "the cartridge is cut short"
        );
        let mut newer = file;
        newer[9] = 7;
        assert!(refusal(&newer).contains("format version 7"));
    }

    #[test]
    fn no_flipped_bit_and_no_cut_goes_unnoticed() {
        let file = seal(Kind::Save, &"contents");
        for bit in 0..file.len() * 8 {
            let mut damaged = file.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert!(open_encoded(Kind::Save, &damaged).is_err(), "bit {bit}");
            assert!(open_encoded(Kind::Save, &file[..bit / 8]).is_err());
        }
    }

    #[test]
    fn a_bomb_is_refused() {
        let bomb = seal_encoded(Kind::Cartridge, &vec![0; MAX_FILE_BYTES + 1]);
        assert!(refusal(&bomb).contains("32 MiB"));
    }
}
