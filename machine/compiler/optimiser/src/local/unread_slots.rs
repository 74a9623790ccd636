//! Removes writes to slots that nothing reads.

use x4k_ir::{Function, Op, Slot, Table, Type, Value};

use crate::support::address::root;
use crate::support::edit::remove_insts;
use crate::support::query::placed_insts;

/// A slot counts as read as soon as its address is used for anything but a plain write.
pub fn remove_unread_slots(function: &mut Function) -> bool {
    if function.slots.is_empty() {
        return false;
    }
    let slot_of = |function: &Function, value: Value| match function.op_of(root(function, value)) {
        Some(&Op::SlotAddress(slot)) => Some(slot),
        _ => None,
    };
    let mut is_read: Table<Slot, bool> = Table::filled(function.slots.len(), false);
    let mut read = |value| {
        if function.ty(value) == Type::Ptr
            && let Some(slot) = slot_of(function, value)
        {
            is_read[slot] = true;
        }
    };
    let mut writes = Vec::new();
    for inst in placed_insts(function) {
        match function.insts[inst].op {
            Op::Offset(..) => {}
            Op::Store {
                address: to,
                value,
                volatile: false,
            }
            | Op::Fill { to, value, .. }
            | Op::Copy {
                to, from: value, ..
            } => {
                read(value);
                writes.extend(slot_of(function, to).map(|slot| (inst, slot)));
            }
            ref op => op.for_each_operand(&mut read),
        }
    }
    for block in function.blocks.values() {
        block.terminator.for_each_operand(&mut read);
    }
    let dead = writes.into_iter().filter(|&(_, slot)| !is_read[slot]);
    remove_insts(function, dead.map(|(inst, _)| inst))
}
