//! Finds the slots that are really constants.

use x4k_ir::{
    FuncId, Function, Global, Inst, Module, Op, Relocation, Section, Slot, Symbol, Table,
};

use super::static_slots::{relocate, variable_for};
use crate::facts::{Base, Effects, Facts, Object};
use crate::support::address::{Datum, slot_and_offset};
use crate::support::cost;
use crate::support::edit::remove_insts;
use crate::support::query::placed_insts;

/// A slot in which each byte is only ever given one value becomes a constant, if that is shorter
/// than the stores. An array of the results of `const fn`s is such a slot. Returns the functions
/// that changed.
pub fn make_slots_constant(module: &mut Module, facts: &Facts) -> Vec<FuncId> {
    let mut found = Vec::new();
    for &id in &facts.graph.bottom_up {
        let function = &module.functions[id];
        let mut images: Table<Slot, Option<Image>> = (function.slots.iter())
            .map(|(slot, _)| {
                (!facts.memory.is_exposed(Object::Slot(id, slot))).then(Image::default)
            })
            .collect();
        for inst in placed_insts(function).filter(|_| !function.slots.is_empty()) {
            let (op, own) = (
                &function.insts[inst].op,
                Effects::of(module, function, facts.local(id), inst),
            );
            for write in facts
                .memory
                .with_callees(op, &own)
                .flat_map(|effects| &effects.writes)
            {
                if let Base::Object(Object::Slot(owner, slot)) = write.base
                    && owner == id
                {
                    images[slot].take_if(|image| image.add(function, inst).is_none());
                }
            }
        }
        for slot in function.slots.keys() {
            let is_shorter = |image: &Image| image.code_bytes > function.slots[slot].bytes;
            found.extend(
                images[slot]
                    .take()
                    .filter(is_shorter)
                    .map(|image| (id, slot, image)),
            );
        }
    }
    found
        .into_iter()
        .map(|(id, slot, image)| image.install(module, id, slot))
        .collect()
}

#[derive(Default)]
struct Image {
    /// Offset, bytes and what they are added to. None overlaps another.
    pieces: Vec<(u32, Vec<u8>, Option<Symbol>)>,
    stores: Vec<Inst>,
    code_bytes: u32,
}

impl Image {
    fn add(&mut self, function: &Function, inst: Inst) -> Option<()> {
        let op = &function.insts[inst].op;
        let Op::Store {
            address,
            value,
            volatile: false,
        } = *op
        else {
            return None;
        };
        let (slot, offset) = slot_and_offset(function, address)?;
        let Datum { symbol, bits } = Datum::of(function, value)?;
        let (offset, width) = (u32::try_from(offset).ok()?, function.ty(value).bytes());
        let piece = (
            offset,
            bits.to_be_bytes()[4 - width as usize..].to_vec(),
            symbol,
        );
        let overlaps = |(at, bytes, _): &(u32, Vec<u8>, _)| {
            *at < offset + width && offset < at + bytes.len() as u32
        };
        if !self.pieces.contains(&piece) {
            if self.pieces.iter().any(overlaps) || offset + width > function.slots[slot].bytes {
                return None;
            }
            self.pieces.push(piece);
        }
        self.stores.push(inst);
        self.code_bytes += cost::op(function, op) as u32;
        Some(())
    }

    fn install(self, module: &mut Module, id: FuncId, slot: Slot) -> FuncId {
        let function = &mut module.functions[id];
        let mut global = Global {
            section: Section::Constant,
            ..variable_for(function, slot)
        };
        for (offset, bytes, symbol) in self.pieces {
            global.bytes[offset as usize..][..bytes.len()].copy_from_slice(&bytes);
            global
                .relocations
                .extend(symbol.map(|symbol| Relocation { offset, symbol }));
        }
        remove_insts(function, self.stores);
        relocate(function, slot, module.globals.push(global));
        id
    }
}
