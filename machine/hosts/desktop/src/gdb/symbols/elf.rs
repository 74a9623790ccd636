//! The ELF file around the DWARF: a section for each area of memory, and the symbols.

use std::convert::Infallible;
use std::ops::Range;

use anyhow::Result;
use gimli::BigEndian;
use gimli::write::{EndianVec, Sections};
use object::write::elf::{FileHeader, SectionHeader, Sym, Writer};
use object::{Endianness, elf};
use x4k_cart::debug::{Symbol, SymbolKind};
use x4k_console::Console;

use super::clean;

struct Section<'a> {
    name: &'static str,
    flags: u32,
    /// Empty for DWARF, which is not loaded.
    addresses: Range<u32>,
    /// Empty for data, which gdb reads from the console.
    bytes: &'a [u8],
}

fn sections<'a>(
    console: &'a Console,
    dwarf: &'a Sections<EndianVec<BigEndian>>,
) -> Vec<Section<'a>> {
    let code = |name, start: u32, bytes: &'a [u8]| Section {
        name,
        flags: elf::SHF_ALLOC | elf::SHF_EXECINSTR,
        addresses: start..start + bytes.len() as u32,
        bytes,
    };
    let data = |name, addresses| Section {
        name,
        flags: elf::SHF_ALLOC | elf::SHF_WRITE,
        addresses,
        bytes: &[],
    };
    let (program, ..) = console.cartridge().code_and_initial_values();
    let firmware = &console.firmware().code;
    let layout = console.layout().clone();
    let (mut text, mut ram) = (code(".text", layout.program.start, program), layout.ram);
    // An X68000 program is in RAM and not in its cartridge, so only its symbols tell where.
    if program.is_empty() {
        let symbols = console.cartridge().debug.symbols.iter();
        let functions = symbols.filter(|symbol| symbol.kind == SymbolKind::Function);
        let end = functions.map(|it| it.address.saturating_add(it.size)).max();
        text.addresses.end = end.unwrap_or(0).clamp(layout.program.start, ram.end);
        ram.start = text.addresses.end;
    }
    let mut sections = vec![
        text,
        data(".bss", ram),
        data(".assets", layout.assets),
        code(".firmware", layout.firmware_code.start, firmware),
        data(".firmware.bss", layout.work_area),
        data(".firmware.data", layout.firmware_data),
    ];
    let Ok(()) = dwarf.for_each(|id, table| {
        if !table.slice().is_empty() {
            sections.push(Section {
                name: id.name(),
                flags: 0,
                addresses: 0..0,
                bytes: table.slice(),
            });
        }
        Ok::<_, Infallible>(())
    });
    sections
}

pub fn write(console: &Console, dwarf: &Sections<EndianVec<BigEndian>>) -> Result<Vec<u8>> {
    let sections = sections(console, dwarf);
    // DWARF moves the entries of a debug build's functions, and `break` would stop at both.
    let (cartridge, is_function) = (console.cartridge(), |kind| kind == SymbolKind::Function);
    let game = (cartridge.debug.symbols.iter())
        .filter(|it| {
            !(cartridge.program.is_debug_build()
                && is_function(it.kind)
                && !it.name.starts_with("runtime::"))
        })
        .map(|symbol| (symbol, ""));
    let firmware = (console.firmware().debug.symbols.iter()).map(|symbol| (symbol, "firmware::"));
    let named: Vec<_> = (game.chain(firmware))
        .flat_map(|(symbol, prefix)| {
            let name = format!("{prefix}{}", clean(&symbol.name));
            entries_of(symbol).map(move |entry| (entry, name.clone()))
        })
        .collect();

    // The writer lays the whole file out first, and then takes the parts in the same order.
    let mut file = Vec::new();
    let mut writer = Writer::new(Endianness::Big, false, &mut file);
    writer.reserve_file_header();
    let (mut headers, mut indices) = (Vec::new(), Vec::new());
    for section in &sections {
        indices.push(writer.reserve_section_index());
        headers.push(SectionHeader {
            name: Some(writer.add_section_name(section.name.as_bytes())),
            sh_type: match section.bytes {
                [] => elf::SHT_NOBITS,
                _ => elf::SHT_PROGBITS,
            },
            sh_flags: section.flags.into(),
            sh_addr: section.addresses.start.into(),
            sh_offset: writer.reserve(section.bytes.len(), 1) as u64,
            sh_size: section.bytes.len().max(section.addresses.len()) as u64,
            sh_link: 0,
            sh_info: 0,
            sh_addralign: 1,
            sh_entsize: 0,
        });
    }
    writer.reserve_null_symbol_index();
    let mut symbols = Vec::new();
    for (symbol, name) in &named {
        let holds_it = |section: &Section| section.addresses.contains(&symbol.address);
        let section = sections.iter().position(holds_it).map(|at| indices[at]);
        let kind = match symbol.kind {
            SymbolKind::Function => elf::STT_FUNC,
            _ => elf::STT_OBJECT,
        };
        writer.reserve_symbol_index(section);
        symbols.push(Sym {
            name: Some(writer.add_string(name.as_bytes())),
            section,
            st_info: (elf::STB_GLOBAL << 4) | kind,
            st_other: elf::STV_DEFAULT,
            st_shndx: elf::SHN_ABS,
            st_value: symbol.address.into(),
            st_size: symbol.size.into(),
        });
    }
    writer.reserve_symtab_section_index();
    writer.reserve_symtab();
    writer.reserve_strtab_section_index();
    writer.reserve_strtab();
    writer.reserve_shstrtab_section_index();
    writer.reserve_shstrtab();
    writer.reserve_section_headers();

    writer.write_file_header(&FileHeader {
        os_abi: elf::ELFOSABI_NONE,
        abi_version: 0,
        e_type: elf::ET_EXEC,
        e_machine: elf::EM_68K,
        e_entry: console.cartridge().entry.into(),
        e_flags: 0,
    })?;
    for section in &sections {
        writer.write(section.bytes);
    }
    writer.write_null_symbol();
    for symbol in &symbols {
        writer.write_symbol(symbol);
    }
    writer.write_strtab();
    writer.write_shstrtab();
    writer.write_null_section_header();
    for header in &headers {
        writer.write_section_header(header);
    }
    writer.write_symtab_section_header(1);
    writer.write_strtab_section_header();
    writer.write_shstrtab_section_header();
    Ok(file)
}

/// The firmware's table of calls becomes a function for each entry. To step back over a call, gdb
/// runs back to the callee's first instruction, and would never meet the table's.
fn entries_of(symbol: &Symbol) -> impl Iterator<Item = Symbol> {
    const ENTRY_BYTES: u32 = 4;
    const MAX_ENTRIES: u32 = 1024;
    let (count, size) = match symbol.name.as_str() {
        "runtime::calls" => ((symbol.size / ENTRY_BYTES).min(MAX_ENTRIES), ENTRY_BYTES),
        _ => (1, symbol.size),
    };
    (0..count).map(move |number| Symbol {
        address: symbol.address.wrapping_add(number * ENTRY_BYTES),
        size,
        ..symbol.clone()
    })
}
