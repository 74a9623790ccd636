//! Puts routines and data together into an image, with its debug information.
//!
//! The program is the firmware's jump table, if any, then code, constants and initial values.

mod assemble;
mod order;
mod whereabouts;

use x4k_cpu::ADDRESS_MASK;
use x4k_debug_info::{CodeRow, DebugInfo, PanicSite, Symbol, SymbolKind};
use x4k_ir::{GlobalId, Module, Relocation, Section, Table};

use crate::code::{Anchor, Op, Routine, RoutineId};
use crate::image::short;
use crate::placement::{Placement, alignment};
use crate::start::InitialValues;
use crate::{Error, Image, Relocatable, Target, Whereabouts};
use assemble::{Assembly, Kind};

/// A `BRA.W`.
const JUMP_TABLE_ENTRY_BYTES: i32 = 4;
const BRA_WORD: u16 = 0x6000;
const ILLEGAL: u16 = 0x4AFC;

pub fn firmware_call_address(placement: &Placement, number: u16) -> i32 {
    short(placement.areas.firmware_calls) + JUMP_TABLE_ENTRY_BYTES * i32::from(number)
}

struct Linker<'a> {
    module: &'a Module,
    placement: &'a Placement,
    assembly: Assembly,
    /// The address of the first routine.
    routines_start: i32,
    constants: Table<GlobalId, i32>,
    initial_values: i32,
    /// What the placement's addresses count from.
    data: u32,
}

/// An image that is not relocatable has no relocations.
pub fn link(
    module: &Module,
    placement: &Placement,
    routines: &[Routine],
    entry: Option<RoutineId>,
    initial: &InitialValues,
) -> Result<(Relocatable, Whereabouts), Error> {
    let (target, areas) = (placement.target, &placement.areas);
    let calls = module
        .exports
        .iter()
        .map(|&(number, _)| i32::from(number) + 1)
        .max()
        .filter(|_| !placement.is_relocatable)
        .unwrap_or(0);
    let assembly = Assembly::new(routines, placement.is_relocatable);
    let routines_start = short(areas.code.start) + calls * JUMP_TABLE_ENTRY_BYTES;
    let initial_values = routines_start + assembly.len();
    let mut end = i64::from(initial_values) + initial.bytes.len() as i64;
    let mut constants = Table::filled(module.globals.len(), 0);
    for &id in &placement.constants {
        end += end.rem_euclid(alignment(&module.globals[id]).into());
        constants[id] = end as i32;
        end += module.globals[id].bytes.len() as i64;
    }
    if placement.is_relocatable {
        end += end % 2;
    }
    let bytes = (end - i64::from(short(areas.code.start))) as u64;
    let limit = if target == Target::Firmware {
        areas.code.len() as u32
    } else {
        ADDRESS_MASK - areas.code.start
    };
    if bytes > limit.into() {
        return Err(Error::CodeTooLarge { bytes, limit });
    }

    let linker = Linker {
        module,
        placement,
        assembly,
        routines_start,
        constants,
        initial_values,
        data: if placement.is_relocatable {
            end as u32
        } else {
            0
        },
    };
    let mut code = match calls {
        0 => Vec::new(),
        _ => linker.jump_table(calls as usize)?,
    };
    let mut relocations = Vec::new();
    let address_of = |anchor| linker.address_of(anchor);
    for item in &linker.assembly.items {
        (linker.assembly).encode(item, &address_of, &mut code, &mut relocations);
    }
    code.resize(bytes as usize, 0);
    // A part that starts at the address `base` is given what lies at `address`.
    let mut write = |part: &mut [u8], base: u32, address: u32, bytes, pointers: &[Relocation]| {
        linker.write_data(
            &mut part[address.wrapping_sub(base) as usize..],
            bytes,
            pointers,
        );
        if placement.is_relocatable {
            relocations.extend(pointers.iter().map(|pointer| address + pointer.offset));
        }
    };
    let code_start = short(areas.code.start) as u32;
    write(
        &mut code,
        code_start,
        initial_values as u32,
        &initial.bytes,
        &initial.relocations,
    );
    for &id in &placement.constants {
        let (global, address) = (&module.globals[id], linker.constants[id] as u32);
        write(
            &mut code,
            code_start,
            address,
            &global.bytes,
            &global.relocations,
        );
    }
    let assets_start = linker.data + areas.assets.start;
    let mut assets = vec![0; (placement.assets_end - areas.assets.start) as usize];
    for (id, global) in module.globals.iter() {
        if let Some(address) = placement.addresses[id].filter(|_| global.section == Section::Asset)
        {
            let address = linker.data + address;
            write(
                &mut assets,
                assets_start,
                address,
                &global.bytes,
                &global.relocations,
            );
        }
    }
    relocations.sort_unstable();

    let dispatches = linker
        .assembly
        .items
        .iter()
        .filter(|item| matches!(item.kind, Kind::Dispatch(..)));
    let image = Image {
        target,
        code,
        entry: entry.map_or(areas.code.start, |entry| {
            linker.on_bus(linker.assembly.start_of(entry))
        }),
        assets,
        variables_end: linker.data + placement.variables_end,
        debug: linker.debug_info(routines, initial),
        variables: Default::default(),
        jump_tables: dispatches
            .map(|item| {
                linker.on_bus(item.table_offset())..linker.on_bus(item.offset + item.bytes())
            })
            .collect(),
    };
    let start_of = |id| linker.on_bus(linker.assembly.start_of(RoutineId::Function(id)));
    let linked = Relocatable {
        image,
        assets_start,
        exports: (module
            .exports
            .iter()
            .map(|&(number, id)| (number, start_of(id))))
        .collect(),
        relocations,
    };
    Ok((linked, linker.whereabouts(routines)))
}

impl Linker<'_> {
    /// The 24-bit address of an offset into the routines.
    fn on_bus(&self, offset: i32) -> u32 {
        (self.routines_start + offset) as u32 & ADDRESS_MASK
    }

    fn address_of(&self, anchor: Anchor) -> i32 {
        match anchor {
            Anchor::Routine(id) => self.routines_start + self.assembly.start_of(id),
            Anchor::Constant(id) => self.constants[id],
            Anchor::InitialValues => self.initial_values,
            Anchor::Data => self.data as i32,
            Anchor::Zero | Anchor::Local(_) | Anchor::Spill(_) | Anchor::Arguments => 0,
        }
    }

    /// A call that nothing serves is an illegal instruction.
    fn jump_table(&self, calls: usize) -> Result<Vec<u8>, Error> {
        let mut entries = vec![[ILLEGAL; 2]; calls];
        for (index, &(number, function)) in self.module.exports.iter().enumerate() {
            let name = |id| self.module.functions[id].name.clone();
            if let Some(&(_, first)) = self.module.exports[..index]
                .iter()
                .find(|&&(earlier, _)| earlier == number)
            {
                return Err(Error::DuplicateExport {
                    number,
                    first: name(first),
                    second: name(function),
                });
            }
            let distance = self.address_of(Anchor::Routine(RoutineId::Function(function)))
                - firmware_call_address(self.placement, number)
                - 2;
            entries[usize::from(number)] = [BRA_WORD, distance as u16];
        }
        Ok(entries
            .into_iter()
            .flatten()
            .flat_map(u16::to_be_bytes)
            .collect())
    }

    fn write_data(&self, to: &mut [u8], bytes: &[u8], relocations: &[Relocation]) {
        to[..bytes.len()].copy_from_slice(bytes);
        for relocation in relocations {
            let address = self.placement.address_of(relocation.symbol);
            if let Some(long) = to[relocation.offset as usize..].first_chunk_mut() {
                *long = i32::from_be_bytes(*long)
                    .wrapping_add(self.address_of(address.anchor) + address.offset)
                    .to_be_bytes();
            }
        }
    }

    fn debug_info(&self, routines: &[Routine], initial: &InitialValues) -> DebugInfo {
        let mut debug = DebugInfo {
            sources: self.module.sources.clone(),
            symbols: self.symbols(routines, initial),
            ..DebugInfo::default()
        };
        let table_start = self.placement.areas.code.start;
        if self.on_bus(0) > table_start {
            debug.rows.push(CodeRow {
                address: table_start,
                origin: None,
                stack_depth: Some(0),
            });
        }
        for item in self.assembly.items.iter().filter(|item| item.bytes() > 0) {
            let address = self.on_bus(item.offset);
            if debug
                .rows
                .last()
                .is_none_or(|row| (row.origin, row.stack_depth) != (item.origin, item.stack_depth))
            {
                debug.rows.push(CodeRow {
                    address,
                    origin: item.origin,
                    stack_depth: item.stack_depth,
                });
            }
            if let Kind::Inst(inst) = item.kind
                && let Op::Trap(_, message) | Op::CheckBounds(message) = inst.op
            {
                debug.panics.push(PanicSite {
                    address,
                    message: self.module.messages[message].clone(),
                });
            }
        }
        debug.rows.push(CodeRow {
            address: self.on_bus(self.assembly.len()),
            origin: None,
            stack_depth: None,
        });
        debug
    }

    fn symbols(&self, routines: &[Routine], initial: &InitialValues) -> Vec<Symbol> {
        let mut symbols = Vec::new();
        let mut add = |name: &str, kind, address: u32, size: usize| {
            symbols.push(Symbol {
                name: name.into(),
                kind,
                address: address & ADDRESS_MASK,
                size: size as u32,
            });
        };
        let base = self.placement.areas.code.start;
        if self.on_bus(0) > base {
            add(
                "runtime::calls",
                SymbolKind::Function,
                base,
                (self.on_bus(0) - base) as usize,
            );
        }
        for (index, routine) in routines.iter().enumerate() {
            let start = self.assembly.start_of(routine.id);
            let end = routines
                .get(index + 1)
                .map_or(self.assembly.len(), |next| self.assembly.start_of(next.id));
            add(
                &routine.name,
                SymbolKind::Function,
                self.on_bus(start),
                (end - start) as usize,
            );
        }
        if !initial.bytes.is_empty() {
            add(
                "runtime::initial_values",
                SymbolKind::Constant,
                self.initial_values as u32,
                initial.bytes.len(),
            );
        }
        for &id in &self.placement.constants {
            add(
                &self.module.globals[id].name,
                SymbolKind::Constant,
                self.constants[id] as u32,
                self.module.globals[id].bytes.len(),
            );
        }
        for (id, global) in self.module.globals.iter() {
            if let Some(address) = self.placement.addresses[id] {
                let kind = if global.section == Section::Asset {
                    SymbolKind::Asset
                } else {
                    SymbolKind::Variable
                };
                add(&global.name, kind, self.data + address, global.bytes.len());
            }
        }
        symbols.sort_by_key(|symbol| symbol.address);
        symbols
    }
}
