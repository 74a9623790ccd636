//! The machine inside a state or a replay: `SECT`, then a section for each chip.
//!
//! | Bytes of a section | Hold |
//! |---|---|
//! | 0-3 | Its tag |
//! | 4-5 | Its version |
//! | 6-9 | The length of its contents |
//! | 10- | The contents, in `postcard` encoding |
//!
//! Numbers in the header are big-endian. A machine that does not begin with `SECT` is of the first
//! release, which [`v1`] reads. None of those can begin so: their first page would be 67 bytes long.

mod section;
pub mod v1;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::envelope::{FormatError, Kind};
pub use section::Section;

const MAGIC: &[u8; 4] = b"SECT";

fn senseless() -> FormatError {
    FormatError::Damaged(Kind::State, "it does not describe a console")
}

pub struct Writer(Vec<u8>);

impl Writer {
    pub fn with_capacity(bytes: usize) -> Self {
        let mut machine = Vec::with_capacity(bytes);
        machine.extend(MAGIC);
        Self(machine)
    }

    pub fn put(&mut self, section: Section, contents: &impl Serialize) {
        self.0.extend(section.tag);
        self.0.extend(section.version().to_be_bytes());
        self.0.extend([0; 4]);
        let start = self.0.len();
        self.0 = postcard::to_extend(contents, std::mem::take(&mut self.0))
            .expect("plain data can be encoded");
        let length = (self.0.len() - start) as u32;
        self.0[start - 4..start].copy_from_slice(&length.to_be_bytes());
    }

    pub fn finish(self) -> Vec<u8> {
        self.0
    }
}

/// A machine's sections, each brought up to the version that this build writes.
#[derive(Default)]
pub struct Sections<'a>(Vec<(&'static [u8; 4], Cow<'a, [u8]>)>);

impl<'a> Sections<'a> {
    /// Reads a machine of any released version.
    pub fn read(machine: &'a [u8]) -> Result<Self, FormatError> {
        let mut sections = Self::default();
        match machine.strip_prefix(MAGIC) {
            Some(mut rest) => {
                while !rest.is_empty() {
                    let (tag, version, contents) = take_section(&mut rest).ok_or_else(senseless)?;
                    sections.add(Section::tagged(tag)?, version, contents)?;
                }
            }
            None => {
                for (section, contents) in v1::split(machine).map_err(|_| senseless())? {
                    sections.add(section, 1, contents)?;
                }
            }
        }
        Ok(sections)
    }

    fn add(
        &mut self,
        section: Section,
        version: u16,
        contents: &'a [u8],
    ) -> Result<(), FormatError> {
        if self.contents(section).is_some() {
            return Err(FormatError::Damaged(Kind::State, "it has a section twice"));
        }
        self.0
            .push((section.tag, section.upgrade(version, contents)?));
        Ok(())
    }

    fn contents(&self, section: Section) -> Option<&[u8]> {
        let (_, contents) = self.0.iter().find(|(tag, _)| *tag == section.tag)?;
        Some(contents)
    }

    /// `None` if the machine has no such section.
    pub fn get<'s, T: Deserialize<'s>>(
        &'s self,
        section: Section,
    ) -> Result<Option<T>, FormatError> {
        (self.contents(section))
            .map(|contents| match postcard::take_from_bytes(contents) {
                Ok((value, [])) => Ok(value),
                _ => Err(FormatError::DamagedSection(section.name)),
            })
            .transpose()
    }

    /// Overwrites `part`, unless the machine has no such section.
    pub fn restore<'s, T: Deserialize<'s>>(
        &'s self,
        section: Section,
        part: &mut T,
    ) -> Result<(), FormatError> {
        if let Some(stored) = self.get(section)? {
            *part = stored;
        }
        Ok(())
    }
}

fn take_section<'a>(bytes: &mut &'a [u8]) -> Option<(&'a [u8; 4], u16, &'a [u8])> {
    let (tag, rest) = bytes.split_first_chunk()?;
    let (version, rest) = rest.split_first_chunk()?;
    let (length, rest) = rest.split_first_chunk()?;
    let (contents, rest) = rest.split_at_checked(u32::from_be_bytes(*length) as usize)?;
    *bytes = rest;
    Some((tag, u16::from_be_bytes(*version), contents))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(machine: &[u8]) -> String {
        let read = Sections::read(machine).and_then(|read| read.get::<u8>(Section::MFP));
        read.unwrap_err().to_string()
    }

    #[test]
    fn a_section_is_its_tag_version_length_and_contents() {
        let mut writer = Writer::with_capacity(0);
        writer.put(Section::MFP, &(7u8, 300u16));
        let machine = writer.finish();
        assert_eq!(machine, b"SECTMFP \0\x01\0\0\0\x03\x07\xac\x02");
        let sections = Sections::read(&machine).unwrap();
        assert_eq!(sections.get(Section::MFP), Ok(Some((7u8, 300u16))));
        assert_eq!(sections.get::<u8>(Section::SCC), Ok(None));
    }

    #[test]
    fn each_kind_of_wrong_section_is_named() {
        for (machine, message) in [
            (
                &b"SECTMI\x1bI\0\x01\0\0\0\0"[..],
                "a section, `MI\\x1bI`, that this x4k does not know; update x4k",
            ),
            (
                b"SECTMFP \0\x63\0\0\0\0",
                "section for the MFP has version 99, and this x4k reads up to version 1; update",
            ),
            (b"SECTMFP \0\0\0\0\0\x01a", "section for the MFP is damaged"),
            (b"SECTMFP \0\x01\0\0\0\x02ab", "for the MFP is damaged"),
            (b"SECTMFP \0\x01\0\0\0\0MFP \0\x01\0\0\0\0", "twice"),
            (b"SECTMFP \0\x01\0\0\0\x02a", "does not describe a console"),
            (b"", "does not describe a console"),
        ] {
            assert!(refusal(machine).contains(message), "{}", refusal(machine));
        }
    }
}
