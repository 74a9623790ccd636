//! Describes a cartridge and the firmware to gdb, as an ELF file with DWARF.
//!
//! The tables come from a file and may hold anything, so addresses and names are checked here.

mod elf;
mod frames;
mod locations;
mod source;
mod types;

use std::ops::Range;

use anyhow::Result;
use gimli::write::{AttributeValue, EndianVec, Sections, Unit, UnitEntryId};
use gimli::{BigEndian, DwAt, DwTag, Encoding, Format};
use tempfile::TempDir;
use x4k_cart::debug::{CodeRow, DebugInfo, SymbolKind};
use x4k_console::Console;

const ENCODING: Encoding = Encoding {
    format: Format::Dwarf32,
    version: 4,
    address_size: 4,
};

pub struct Executable {
    pub elf: Vec<u8>,
    /// The source that the cartridge carries, since gdb reads source only from its own disk.
    _sources: Option<TempDir>,
}

impl Executable {
    pub fn from_elf(elf: Vec<u8>) -> Self {
        Self {
            elf,
            _sources: None,
        }
    }

    /// The firmware gets names and call frames but no lines, so that `step` passes over it.
    pub fn describing(console: &Console) -> Result<Self> {
        let (game, firmware) = (&console.cartridge().debug, &console.firmware().debug);
        let folder = tempfile::Builder::new().prefix("x4k-source-").tempdir()?;
        let mut routines = routines_of(game, &console.layout().program);
        let mut dwarf = Sections::new(EndianVec::new(BigEndian));
        source::describe(console, &routines, folder.path()).write(&mut dwarf)?;
        routines.extend(routines_of(firmware, &console.layout().firmware_code));
        frames::describe(&routines).write_debug_frame(&mut dwarf.debug_frame)?;
        Ok(Self {
            elf: elf::write(console, &dwarf)?,
            _sources: Some(folder),
        })
    }
}

/// A function in the machine code.
struct Routine<'a> {
    name: &'a str,
    addresses: Range<u32>,
    /// In order, and all within `addresses`.
    rows: Vec<CodeRow>,
}

/// Those that lie in `area` and have rows, in order and without overlaps.
fn routines_of<'a>(debug: &'a DebugInfo, area: &Range<u32>) -> Vec<Routine<'a>> {
    let mut symbols: Vec<_> = debug.symbols.iter().collect();
    symbols.sort_by_key(|symbol| symbol.address);
    let (mut routines, mut free) = (Vec::new(), area.start);
    for symbol in symbols {
        let addresses = symbol.address..symbol.address.saturating_add(symbol.size);
        if symbol.kind != SymbolKind::Function || addresses.start < free || addresses.end > area.end
        {
            continue;
        }
        free = addresses.end;
        let mut rows: Vec<_> = (addresses.clone().step_by(2))
            .filter_map(|address| debug.row_at(address).map(|row| CodeRow { address, ..*row }))
            .collect();
        rows.dedup_by_key(|row| (row.origin, row.stack_depth));
        if !rows.is_empty() {
            routines.push(Routine {
                name: &symbol.name,
                addresses,
                rows,
            });
        }
    }
    routines
}

/// Text that is fit for a string table and for gdb's terminal.
fn clean(name: &str) -> String {
    match name {
        "" => "_".to_owned(),
        _ => name.replace(char::is_control, "_"),
    }
}

fn text(name: &str) -> AttributeValue {
    AttributeValue::String(clean(name).into())
}

fn add(
    unit: &mut Unit,
    parent: UnitEntryId,
    tag: DwTag,
    attributes: impl IntoIterator<Item = (DwAt, AttributeValue)>,
) -> UnitEntryId {
    let entry = unit.add(parent, tag);
    for (name, value) in attributes {
        unit.get_mut(entry).set(name, value);
    }
    entry
}
