//! `.X` files, with their relocations and symbols, and `.R` files, which are bare code.

use x4k_cart::debug::{DebugInfo, Symbol, SymbolKind};

use crate::calls::Unusual;
use crate::dos::error;
use crate::shift_jis;

const HEADER_BYTES: usize = 64;
const MAX_SYMBOLS: usize = 65_536;
const MAX_NAME_BYTES: usize = 255;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ExecutableError {
    #[error("the file is empty")]
    Empty,
    #[error("an X68000 program's name ends in .X or .R")]
    UnknownType,
    #[error("this is not an X68000 executable: it does not begin with `HU`")]
    Foreign,
    #[error("the executable is cut short: it should have at least {wanted} bytes, and has {found}")]
    Truncated { wanted: u64, found: usize },
    #[error("the executable is damaged: {0}")]
    Damaged(&'static str),
    #[error("the program needs {needed} bytes of memory, and {free} are free")]
    TooLarge { needed: u64, free: u32 },
}

impl From<ExecutableError> for Unusual {
    fn from(cause: ExecutableError) -> Self {
        match cause {
            ExecutableError::TooLarge { .. } => error::NO_MEMORY,
            _ => error::BAD_EXECUTABLE,
        }
    }
}

fn has_ending(name: &str, ending: &str) -> bool {
    (name.rsplit_once('.')).is_some_and(|(_, found)| found.eq_ignore_ascii_case(ending))
}

/// Whether it ends in `.x` or `.r`, in any letter case.
pub fn is_executable_name(name: &str) -> bool {
    has_ending(name, "x") || has_ending(name, "r")
}

/// What an executable holds, in bytes but for the last two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Sizes {
    pub text: usize,
    pub data: usize,
    pub bss: usize,
    pub relocations: usize,
    pub symbols: usize,
}

impl Sizes {
    pub fn of(name: &str, file: &[u8]) -> Result<Self, ExecutableError> {
        let it = Executable::parse(name, file)?;
        it.check_room(12 << 20)?;
        let data = if has_ending(name, "x") {
            it.image.len() - it.text_bytes as usize
        } else {
            0
        };
        Ok(Self {
            text: it.image.len() - data,
            data,
            bss: it.bss_bytes as usize,
            relocations: it.relocations.len(),
            symbols: it.debug_info(0).symbols.len(),
        })
    }
}

#[derive(Default)]
pub struct Executable<'a> {
    /// Text, then data.
    pub image: &'a [u8],
    pub bss_bytes: u32,
    /// From the start of the text.
    pub entry: u32,
    pub loads_high: bool,
    text_bytes: u32,
    base: u32,
    /// Offsets in the image, with bit 0 set for a word in place of a long.
    relocations: Vec<u32>,
    symbols: &'a [u8],
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    let (first, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(*first)
}

/// The table is a run of distances. Each is a word, or a long after the word 1.
fn relocations(mut table: &[u8], image_bytes: usize) -> Result<Vec<u32>, ExecutableError> {
    let cut = ExecutableError::Damaged("its relocation table ends inside an entry");
    let (mut places, mut offset) = (Vec::new(), 0);
    while !table.is_empty() {
        let distance = match u16::from_be_bytes(take(&mut table).ok_or(cut)?) {
            1 => u32::from_be_bytes(take(&mut table).ok_or(cut)?),
            word => word.into(),
        };
        let is_word = distance & 1;
        offset += u64::from(distance - is_word);
        if offset + (4 >> is_word) > image_bytes as u64 {
            return Err(ExecutableError::Damaged(
                "a relocation lies outside its text and data",
            ));
        }
        places.push(offset as u32 | is_word);
    }
    Ok(places)
}

impl<'a> Executable<'a> {
    pub fn parse(name: &str, file: &'a [u8]) -> Result<Self, ExecutableError> {
        match file {
            [] => Err(ExecutableError::Empty),
            _ if has_ending(name, "x") => Self::parse_relocatable(file),
            _ if has_ending(name, "r") => Ok(Self {
                image: file,
                ..Self::default()
            }),
            _ => Err(ExecutableError::UnknownType),
        }
    }

    fn parse_relocatable(file: &'a [u8]) -> Result<Self, ExecutableError> {
        if !file.starts_with(b"HU") {
            return Err(ExecutableError::Foreign);
        }
        let found = file.len();
        let truncated = |wanted| ExecutableError::Truncated { wanted, found };
        let (header, body) =
            (file.split_first_chunk::<HEADER_BYTES>()).ok_or(truncated(HEADER_BYTES as u64))?;
        let longs = header.as_chunks().0;
        let [base, entry, text, data, bss, table, symbols] =
            std::array::from_fn(|at| u32::from_be_bytes(longs[1 + at]));
        let wanted = [text, data, table].map(u64::from).iter().sum::<u64>() + HEADER_BYTES as u64;
        if wanted > found as u64 {
            return Err(truncated(wanted));
        }
        let (image, rest) = body.split_at(text as usize + data as usize);
        let (table, rest) = rest.split_at(table as usize);
        let entry = entry.wrapping_sub(base);
        if entry as usize >= image.len() {
            return Err(ExecutableError::Damaged(
                "its entry lies outside its text and data",
            ));
        }
        if !entry.is_multiple_of(2) {
            return Err(ExecutableError::Damaged("its entry is at an odd address"));
        }
        Ok(Self {
            image,
            bss_bytes: bss,
            entry,
            loads_high: header[3] & 2 != 0,
            text_bytes: text,
            base,
            relocations: relocations(table, image.len())?,
            // The real loader never reads them, so a program runs without.
            symbols: &rest[..rest.len().min(symbols as usize)],
        })
    }

    /// Returns the bytes that it needs.
    pub fn check_room(&self, free: u32) -> Result<u32, ExecutableError> {
        let needed = self.image.len() as u64 + u64::from(self.bss_bytes);
        if needed > free.into() {
            return Err(ExecutableError::TooLarge { needed, free });
        }
        Ok(needed as u32)
    }

    pub fn code_from_entry(&self, offset: usize) -> &[u8] {
        (self.image.get(self.entry as usize + offset..)).unwrap_or_default()
    }

    /// Text, data and cleared BSS, as they must be at `address`. Check the room first.
    pub fn relocated(&self, address: u32) -> Vec<u8> {
        let (mut image, shift) = (self.image.to_vec(), address.wrapping_sub(self.base));
        for &place in &self.relocations {
            let width = 4 >> (place & 1);
            let field = &mut image[place as usize & !1..][..width];
            let old = (field.iter()).fold(0, |value, &byte| value << 8 | u32::from(byte));
            field.copy_from_slice(&old.wrapping_add(shift).to_be_bytes()[4 - width..]);
        }
        image.resize(image.len() + self.bss_bytes as usize, 0);
        image
    }

    /// Each entry is a kind, a value and a name that is padded to a word. A symbol has no size, so
    /// it is taken to reach the next.
    pub fn debug_info(&self, address: u32) -> DebugInfo {
        let (mut table, mut labels) = (self.symbols, Vec::new());
        let end = self.image.len() as u32 + self.bss_bytes;
        while let (Some([_, section]), Some(value)) = (take(&mut table), take(&mut table))
            && let Some(length) = table.iter().position(|&byte| byte == 0)
            && labels.len() < MAX_SYMBOLS
        {
            let offset = u32::from_be_bytes(value).wrapping_sub(self.base);
            if (1..=4).contains(&section) && offset < end {
                labels.push((offset, &table[..length.min(MAX_NAME_BYTES)]));
            }
            table = table.get((length + 2) & !1..).unwrap_or_default();
        }
        labels.sort();
        let mut debug = DebugInfo::default();
        for &(offset, name) in &labels {
            let (kind, limit) = match offset < self.text_bytes {
                true => (SymbolKind::Function, self.text_bytes),
                false => (SymbolKind::Variable, end),
            };
            let next = labels.get(labels.partition_point(|label| label.0 <= offset));
            debug.symbols.push(Symbol {
                name: shift_jis::decode(name),
                kind,
                address: address + offset,
                size: next.map_or(limit, |next| next.0.min(limit)) - offset,
            });
        }
        debug
    }
}
