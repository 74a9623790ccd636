//! Makes a cartridge of a program that a 68000 toolchain linked.

use std::ffi::CStr;
use std::ops::Range;

use object::elf::{self, FileHeader32};
use object::read::elf::{FileHeader, ProgramHeader, SectionHeader, Sym};
use object::{BigEndian, read};
use x4k_debug_info::{Symbol, SymbolKind};

use crate::{Cartridge, Effort, MAX_UNPACKED, OverBudget, Program, RamLayout, map};

type Header = FileHeader32<BigEndian>;

const TOOLCHAIN: &str =
    "build it with `m68k-linux-gnu-gcc -m68000 -mstrict-align -nostdlib -static`";
const LINKING: &str = "link code and constants at 0x2000, variables at 0x6000 and assets at \
    0x400000, as `-m68000 -mstrict-align -fno-store-merging \
    -fno-expensive-optimizations -ffreestanding -nostdlib -static -Wl,--build-id=none,-Ttext=0x2000,-Tdata=0x6000,-Tbss=0x8000` does; `x4k new --c` makes a \
    project with all of that, and routines for multiplication, division and memcpy";
/// Symbols past this many, or with longer names, are left out.
const MAX_SYMBOLS: usize = 16_384;
const MAX_NAME: usize = 1024;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ElfError {
    #[error(
        "this ELF file is little-endian, and the 68000 is big-endian; {TOOLCHAIN}, and {LINKING}"
    )]
    LittleEndian,
    #[error("this ELF file is for another CPU, not the 68000; {TOOLCHAIN}, and {LINKING}")]
    OtherCpu,
    #[error("this ELF file is not a linked, static program; {LINKING}")]
    NotLinked,
    #[error("this ELF file has {0} bytes at {1:#x}, where the console cannot load them; {LINKING}")]
    Misplaced(u32, u32),
    #[error(
        "this ELF file starts at {0:#x}, outside its code; name the entry `_start`, and {LINKING}"
    )]
    Entry(u32),
    #[error("the ELF file is damaged: {0}")]
    Damaged(String),
    #[error(transparent)]
    OverBudget(#[from] OverBudget),
}

impl From<read::Error> for ElfError {
    fn from(error: read::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}

pub fn is_elf(file: &[u8]) -> bool {
    file.starts_with(&elf::ELFMAG)
}

/// Code, constants and initial values count against the budget; what is linked into the asset bank
/// does not.
pub fn import_elf(name: &str, file: &[u8], effort: Effort) -> Result<Cartridge, ElfError> {
    let header = checked_header(file)?;
    let pieces = pieces(header, file)?;
    let in_ram = |piece: &&Piece| piece.lies_in(&map::RAM) && !piece.bytes.is_empty();
    let initial_address = pieces
        .iter()
        .filter(in_ram)
        .map(|piece| piece.address)
        .min()
        .unwrap_or(map::RAM.start);

    let (mut code, mut values, mut assets) = (Vec::new(), Vec::new(), Vec::new());
    for piece in &pieces {
        if piece.lies_in(&map::PROGRAM) && !piece.is_variable {
            piece.copy_into(&mut code, map::PROGRAM.start);
        } else if piece.lies_in(&map::RAM) && !piece.is_code {
            piece.copy_into(&mut values, initial_address);
        } else if piece.lies_in(&map::ASSETS) && !piece.is_code {
            piece.copy_into(&mut assets, map::ASSETS.start);
        } else if piece.address == map::PROGRAM.start && piece.bytes.len() > MAX_UNPACKED {
            return Err(OverBudget::Unpacked {
                raw: piece.bytes.len(),
            }
            .into());
        } else {
            return Err(ElfError::Misplaced(piece.size, piece.address));
        }
    }
    let entry = header.e_entry(BigEndian);
    if entry.wrapping_sub(map::PROGRAM.start) as usize >= code.len() {
        return Err(ElfError::Entry(entry));
    }

    let ram = RamLayout::Plain {
        initial_address,
        initial_bytes: values.len() as u32,
    };
    code.append(&mut values);
    let mut cartridge = Cartridge {
        entry,
        ram,
        assets,
        ..Cartridge::new(name, Program::pack(code, effort)?)
    };
    cartridge.debug.symbols = symbols(header, file)?;
    if cartridge.debug.symbols.is_empty() {
        // The console finds the bottom of the stack by them, so a stripped file gets some.
        let variables = pieces.iter().filter(|piece| piece.lies_in(&map::RAM));
        cartridge
            .debug
            .symbols
            .extend(variables.map(|piece| Symbol {
                name: "variables".into(),
                kind: SymbolKind::Variable,
                address: piece.address,
                size: piece.size,
            }));
    }
    Ok(cartridge)
}

fn checked_header(file: &[u8]) -> Result<&Header, ElfError> {
    match file.get(4..6) {
        Some([_, elf::ELFDATA2LSB]) => return Err(ElfError::LittleEndian),
        Some([elf::ELFCLASS64, _]) => return Err(ElfError::OtherCpu),
        _ => {}
    }
    let header = Header::parse(file)?;
    if header.e_machine(BigEndian) != elf::EM_68K {
        Err(ElfError::OtherCpu)
    } else if header.e_type(BigEndian) != elf::ET_EXEC {
        Err(ElfError::NotLinked)
    } else {
        Ok(header)
    }
}

/// Something to load: `bytes`, then zeros up to `size`.
struct Piece<'a> {
    address: u32,
    size: u32,
    bytes: &'a [u8],
    is_code: bool,
    /// Writable where it is loaded, which the program area is not.
    is_variable: bool,
}

impl Piece<'_> {
    fn lies_in(&self, area: &Range<u32>) -> bool {
        area.contains(&self.address)
            && self.bytes.len().max(self.size as usize) <= (area.end - self.address) as usize
    }

    fn copy_into(&self, image: &mut Vec<u8>, base: u32) {
        if !self.bytes.is_empty() {
            let start = (self.address - base) as usize;
            let end = start + self.bytes.len();
            image.resize(image.len().max(end), 0);
            image[start..end].copy_from_slice(self.bytes);
        }
    }
}

/// Sections, where there are any: a linker's first segment often holds the file's own headers.
fn pieces<'a>(header: &Header, file: &'a [u8]) -> Result<Vec<Piece<'a>>, ElfError> {
    const MAX_PIECES: usize = 2048;
    let mut segments = header.program_headers(BigEndian, file)?.to_vec();
    segments.retain(|segment| segment.p_type(BigEndian) == elf::PT_LOAD);
    let sections = header.section_headers(BigEndian, file)?;
    if sections.len().max(segments.len()) > MAX_PIECES {
        return Err(ElfError::Damaged(format!(
            "it has more than {MAX_PIECES} sections"
        )));
    }
    let mut pieces = Vec::new();
    for section in sections {
        let flags = section.sh_flags(BigEndian);
        if flags & elf::SHF_ALLOC == 0 || section.sh_type(BigEndian) == elf::SHT_NOTE {
            continue;
        }
        let (linked_at, bytes) = (section.sh_addr(BigEndian), section.data(BigEndian, file)?);
        // Initial values that start-up code copies are loaded away from where they are linked.
        let loaded_at = segments.iter().find_map(|segment| {
            let offset = linked_at.wrapping_sub(segment.p_vaddr(BigEndian));
            (offset < segment.p_filesz(BigEndian) && !bytes.is_empty())
                .then(|| segment.p_paddr(BigEndian).wrapping_add(offset))
        });
        let address = loaded_at.unwrap_or(linked_at);
        let is_code = flags & elf::SHF_EXECINSTR != 0;
        pieces.push(Piece {
            address,
            size: section.sh_size(BigEndian),
            bytes,
            is_code,
            is_variable: flags & elf::SHF_WRITE != 0 && !is_code && address == linked_at,
        });
    }
    if sections.is_empty() {
        for segment in segments {
            pieces.push(Piece {
                address: segment.p_paddr(BigEndian),
                size: segment.p_memsz(BigEndian),
                bytes: (segment.data(BigEndian, file))
                    .map_err(|()| ElfError::Damaged("a segment is cut short".to_owned()))?,
                is_code: false,
                is_variable: false,
            });
        }
    }
    pieces.retain(|piece| piece.size > 0);
    Ok(pieces)
}

fn symbols(header: &Header, file: &[u8]) -> Result<Vec<Symbol>, ElfError> {
    let sections = header.sections(BigEndian, file)?;
    let table = sections.symbols(BigEndian, file, elf::SHT_SYMTAB)?;
    let names = (sections.section(table.string_section()))
        .and_then(|section| section.data(BigEndian, file))
        .unwrap_or_default();
    let named = table.iter().take(MAX_SYMBOLS).filter_map(|symbol| {
        // The search for a name's end is bounded, or each symbol could scan the whole file.
        let rest = names.get(symbol.st_name(BigEndian) as usize..)?;
        let name = CStr::from_bytes_until_nul(&rest[..rest.len().min(MAX_NAME + 1)]).ok()?;
        let address = symbol.st_value(BigEndian);
        let kind = match symbol.st_type() {
            elf::STT_FUNC => SymbolKind::Function,
            elf::STT_OBJECT if map::PROGRAM.contains(&address) => SymbolKind::Constant,
            elf::STT_OBJECT if map::ASSETS.contains(&address) => SymbolKind::Asset,
            elf::STT_OBJECT => SymbolKind::Variable,
            _ => return None,
        };
        Some(Symbol {
            name: name.to_string_lossy().into_owned(),
            kind,
            address,
            size: symbol.st_size(BigEndian),
        })
    });
    Ok(named.collect())
}
