//! Finds the slots that are really constants.

use x4k_ir::{
    FuncId, Function, Global, GlobalId, Inst, Module, Op, Relocation, Section, Slot, Symbol, Table,
    Type,
};

use super::static_slots::{relocate, variable_for};
use crate::facts::{Base, Effects, Facts, Object};
use crate::support::address::{Datum, slot_and_offset};
use crate::support::cost;
use crate::support::edit::remove_insts;
use crate::support::query::placed_insts;

/// A slot in which each byte is only ever given one value becomes a constant, if that is shorter
/// than the stores or is there already. An array of the results of `const fn`s is such a slot. Returns the functions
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
                    && facts.local(id).is_given(function, op, write.base)
                {
                    images[slot].take_if(|image| image.add(function, inst).is_none());
                }
            }
        }
        for slot in function.slots.keys() {
            found.extend(
                (images[slot].take())
                    .filter(|image| image.code_bytes > 0)
                    .map(|image| (id, slot, image)),
            );
        }
    }
    let mut changed = Vec::new();
    for (id, slot, image) in found {
        let (object, function) = (Object::Slot(id, slot), &module.functions[id]);
        // The rest of the slot has become values.
        let accesses = facts
            .memory
            .all
            .reads
            .iter()
            .chain(&facts.memory.all.writes);
        let ends = accesses
            .filter(|access| access.base == Base::Object(object))
            .map(|access| access.end());
        let used = ends
            .max()
            .unwrap_or(0)
            .clamp(0, function.slots[slot].bytes.into());
        let global = image.contents(variable_for(function, slot), used as usize);
        let is_same = |&(_, other): &(GlobalId, &Global)| {
            (other.section, &other.bytes, &other.relocations)
                == (global.section, &global.bytes, &global.relocations)
        };
        let same = module
            .globals
            .iter()
            .find(is_same)
            .filter(|_| !is_compared(module, facts, object));
        let global = match same {
            Some((same, _)) => same,
            None if image.code_bytes as usize > global.bytes.len() => module.globals.push(global),
            None => continue,
        };
        let function = &mut module.functions[id];
        module.globals[global].align = module.globals[global].align.max(function.slots[slot].align);
        remove_insts(function, image.stores);
        relocate(function, |other| (other == slot).then_some(global));
        changed.push(id);
    }
    changed
}

/// Whether the program could tell the object from an equal one.
fn is_compared(module: &Module, facts: &Facts, object: Object) -> bool {
    facts.graph.bottom_up.iter().any(|&id| {
        let (function, local) = (&module.functions[id], facts.local(id));
        placed_insts(function).any(|inst| {
            let is_pointer_test = match function.insts[inst].op {
                Op::Compare(_, left, right) | Op::Check { left, right, .. } => {
                    function.ty(left) == Type::Ptr && function.constant(right).is_none()
                }
                _ => false,
            };
            is_pointer_test
                && local
                    .operands(function, inst)
                    .iter()
                    .any(|fact| fact.base == Base::Object(object))
        })
    })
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

    /// The first `used` bytes.
    fn contents(&self, mut global: Global, used: usize) -> Global {
        for &(offset, ref bytes, symbol) in &self.pieces {
            global.bytes[offset as usize..][..bytes.len()].copy_from_slice(bytes);
            (global.relocations).extend(symbol.map(|symbol| Relocation { offset, symbol }));
        }
        global.bytes.truncate(used);
        global
            .relocations
            .sort_by_key(|relocation| relocation.offset);
        global.section = Section::Constant;
        global
    }
}
