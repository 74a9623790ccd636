//! A program with its files, as an exported page carries it to the player inside that page.
//!
//! Both ends come from one build of x4k, so this format has no version.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde_bytes::{ByteBuf, Bytes};
use x4k_console::Snapshot;

pub struct Bundle {
    /// At the program's entry. It holds the font too.
    pub start: Snapshot,
    /// By their paths on the drive.
    pub files: Vec<(String, Vec<u8>)>,
}

impl Bundle {
    /// The most that the files may hold.
    pub const MAX_FILE_BYTES: u64 = 32 << 20;

    pub fn to_bytes(&self) -> Vec<u8> {
        let files = Vec::from_iter(self.files.iter().map(|(path, it)| (path, Bytes::new(it))));
        let plain = postcard::to_stdvec(&(Bytes::new(&self.start.to_bytes()), files))
            .expect("plain data can be encoded");
        let mut packer = DeflateEncoder::new(Vec::new(), Compression::best());
        (packer.write_all(&plain).and_then(|()| packer.finish()))
            .expect("writing to memory cannot fail")
    }

    /// `None` if it is damaged.
    pub fn from_bytes(packed: &[u8]) -> Option<Self> {
        let mut plain = Vec::new();
        let mut unpacker = DeflateDecoder::new(packed).take(2 * Self::MAX_FILE_BYTES);
        unpacker.read_to_end(&mut plain).ok()?;
        let (start, files): (&Bytes, Vec<(String, ByteBuf)>) = postcard::from_bytes(&plain).ok()?;
        Some(Self {
            start: Snapshot::from_bytes(start).ok()?,
            files: Vec::from_iter(files.into_iter().map(|(path, it)| (path, it.into_vec()))),
        })
    }
}
