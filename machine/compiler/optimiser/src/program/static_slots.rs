//! Gives slots fixed addresses.

use x4k_ir::{Function, Global, GlobalId, Module, Op, Section, Slot, Symbol, Table};

use crate::homes::Ledger;
use crate::local::compact;
use crate::support::calls::CallGraph;

/// Unlike the stack, variables do not share their memory, so only this much is moved.
const MAX_BYTES: u32 = 256 << 10;

/// The slots of a function that is never running twice become variables, so that pointers to them
/// are constants in its callees too. The firmware keeps its slots: its calls may be re-entered.
pub fn make_slots_static(module: &mut Module, ledger: &Ledger) {
    let graph = CallGraph::new(module);
    let reentrant = graph.reentrant(module);
    let mut room = MAX_BYTES;
    for &id in graph.bottom_up.iter().rev().filter(|&&id| !reentrant[id]) {
        let function = &mut module.functions[id];
        let mut globals = Table::filled(function.slots.len(), None);
        for slot in function.slots.keys() {
            if let Some(left) = room.checked_sub(function.slots[slot].bytes) {
                room = left;
                let global = module.globals.push(variable_for(function, slot));
                ledger.settle(&function.slots[slot], global);
                globals[slot] = Some(global);
            }
        }
        relocate(function, |slot| globals[slot]);
        compact(function);
    }
}

pub fn variable_for(function: &Function, slot: Slot) -> Global {
    let slot = &function.slots[slot];
    let name = if slot.name.is_empty() {
        "temporary"
    } else {
        slot.bare_name()
    };
    Global {
        name: format!("{}::{name}", function.name),
        section: Section::Variable,
        bytes: vec![0; slot.bytes as usize],
        align: slot.align,
        relocations: Vec::new(),
    }
}

/// `compact` then drops the slots that have moved, and the marks of their lives.
pub fn relocate(function: &mut Function, global_of: impl Fn(Slot) -> Option<GlobalId>) {
    for inst in function.insts.values_mut() {
        if let Op::SlotAddress(slot) = inst.op
            && let Some(global) = global_of(slot)
        {
            inst.op = Op::Address(Symbol::Global(global));
        }
    }
}
