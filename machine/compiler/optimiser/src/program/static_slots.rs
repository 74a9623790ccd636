//! Gives slots fixed addresses.

use x4k_ir::{Global, Module, Op, Section, Symbol, Table};

use crate::local::compact;
use crate::support::calls::CallGraph;
use crate::support::edit::{placed_insts, remove_insts};

/// Unlike the stack, variables do not share their memory, so only this much is moved.
const MAX_BYTES: u32 = 256 << 10;

/// The slots of a function that is never running twice become variables, so that pointers to them
/// are constants in its callees too. The firmware keeps its slots: its calls may be re-entered.
pub fn make_slots_static(module: &mut Module) -> bool {
    let graph = CallGraph::new(module);
    let reentrant = graph.reentrant(module);
    let mut room = MAX_BYTES;
    let mut changed = false;
    for &id in graph.bottom_up.iter().rev().filter(|&&id| !reentrant[id]) {
        let function = &mut module.functions[id];
        let globals: Table<x4k_ir::Slot, _> = (function.slots.values())
            .map(|slot| {
                room = room.checked_sub(slot.bytes)?;
                let name = if slot.name.is_empty() {
                    "temporary"
                } else {
                    &slot.name
                };
                Some(module.globals.push(Global {
                    name: format!("{}::{name}", function.name),
                    section: Section::Variable,
                    bytes: vec![0; slot.bytes as usize],
                    align: slot.align,
                    relocations: Vec::new(),
                }))
            })
            .collect();
        let mut discards = Vec::new();
        for inst in placed_insts(function).collect::<Vec<_>>() {
            let op = &mut function.insts[inst].op;
            match *op {
                Op::SlotAddress(slot) if let Some(global) = globals[slot] => {
                    *op = Op::Address(Symbol::Global(global));
                    changed = true;
                }
                Op::Discard(slot) if globals[slot].is_some() => discards.push(inst),
                _ => {}
            }
        }
        remove_insts(function, discards);
        compact(function);
    }
    changed
}
