//! Scalar replacement for slots that hold arrays too, or that are partly lent to callees.

use x4k_ir::{Function, Op, Slot};

use super::Context;
use crate::facts::{Access, Base, Object};
use crate::local::{Span, promote_fields};
use crate::support::address::slot_and_offset;
use crate::support::query::placed_insts;

/// The fields that only this function reaches, and only by constant offsets, become values.
pub fn split_slots(context: Context, function: &mut Function) -> bool {
    if function.slots.is_empty() {
        return false;
    }
    let memory = &context.facts.memory;
    let mut indirect: Vec<Access> = Vec::new();
    for inst in placed_insts(function) {
        let (op, own) = (&function.insts[inst].op, context.effects(function, inst));
        let is_plain = |address| slot_and_offset(function, address).is_some();
        let (plain_read, plain_write) = match *op {
            Op::Load {
                address,
                volatile: false,
            } => (is_plain(address), false),
            Op::Store {
                address: to,
                volatile: false,
                ..
            }
            | Op::Fill { to, .. } => (false, is_plain(to)),
            Op::Copy { to, from, .. } => (is_plain(from), is_plain(to)),
            _ => (false, false),
        };
        let is_given = |access: &&Access| context.local.is_given(function, op, access.base);
        for effects in memory.with_callees(op, &own) {
            let reads = effects.reads.iter().filter(|_| !plain_read);
            let writes = effects.writes.iter().filter(|_| !plain_write);
            indirect.extend(reads.chain(writes).filter(is_given));
        }
    }
    indirect.sort_unstable();
    indirect.dedup();
    let reached = |slot: Slot| {
        let object = Object::Slot(context.id, slot);
        let accesses = indirect
            .iter()
            .filter(|access| access.base == Base::Object(object));
        let spans = accesses.map(|access| Span {
            start: access.first.clamp(0, u32::MAX.into()) as u32,
            end: access.end().clamp(0, u32::MAX.into()) as u32,
        });
        (!memory.is_exposed(object)).then(|| spans.collect())
    };
    promote_fields(function, &reached, context.ledger)
}
