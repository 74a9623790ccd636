//! Removes writes that nothing reads.

use x4k_ir::{Block, Function, Inst, Op, Slot, Table, Terminator};

use super::{Context, Place};
use crate::facts::{Access, Base};
use crate::support::address::root;
use crate::support::edit::remove_insts;
use crate::support::query::is_pure;

const MAX_DOOMED: usize = 48;
/// Each instruction is held against every doomed slot, so a huge function must not have them all.
const MAX_DOOMED_SLOTS: usize = 256;

/// What will be overwritten or discarded before anything reads it.
#[derive(Clone, Default)]
struct Doomed {
    places: Vec<Place>,
    slots: Vec<Slot>,
}

/// A write is dead if no load in the program can see it, or if on every path it is overwritten or
/// its slot ends first. Paths around a loop are not followed.
pub fn remove_dead_stores(context: Context, function: &mut Function) -> bool {
    let order = &context.local.shape.cfg.order;
    let mut at_start: Table<Block, Option<Doomed>> = Table::filled(function.blocks.len(), None);
    let mut dead: Vec<Inst> = Vec::new();
    for &block in order.iter().rev() {
        let data = &function.blocks[block];
        let mut states = data
            .terminator
            .edges()
            .map(|edge| at_start[edge.block].clone().unwrap_or_default());
        let mut doomed = states.next().unwrap_or_default();
        for state in states {
            doomed
                .places
                .retain(|&place| state.places.iter().any(|other| other.covers(place)));
            doomed.slots.retain(|slot| state.slots.contains(slot));
        }
        if matches!(data.terminator, Terminator::Return(_)) {
            doomed.slots = function.slots.keys().take(MAX_DOOMED_SLOTS).collect();
        }
        dead.extend(
            data.insts
                .iter()
                .rev()
                .filter(|&&inst| doomed.step_back(context, function, inst)),
        );
        at_start[block] = Some(doomed);
    }
    for place in dead
        .iter()
        .filter_map(|&inst| context.destination(function, inst))
    {
        context.ledger.lose(context.module, place.access, None);
    }
    remove_insts(function, dead)
}

fn is_never_read(context: Context, access: Access) -> bool {
    let memory = &context.facts.memory;
    let Base::Object(object) = access.base else {
        return false;
    };
    !memory.is_exposed(object)
        && !memory
            .all
            .reads
            .iter()
            .any(|&read| memory.may_alias(read, access))
}

impl Doomed {
    /// Returns whether the instruction is a dead write.
    fn step_back(&mut self, context: Context, function: &Function, inst: Inst) -> bool {
        let op = &function.insts[inst].op;
        if let Op::Discard(slot) = *op {
            if self.slots.len() == MAX_DOOMED_SLOTS {
                self.slots.remove(0);
            }
            self.slots.push(slot);
            return false;
        } else if is_pure(op) {
            return false;
        }
        if let Some(place) = context.destination(function, inst) {
            let own_slot = function.op_of(root(function, place.base));
            if matches!(own_slot, Some(Op::SlotAddress(slot)) if self.slots.contains(slot))
                || self.places.iter().any(|later| later.covers(place))
                || is_never_read(context, place.access)
            {
                return true;
            }
            if self.places.len() < MAX_DOOMED && place.access.base != Base::Zero {
                self.places.push(place);
            }
        }
        let reads = context.reader(function, inst);
        self.places.retain(|&place| !reads(place));
        if !self.slots.is_empty() {
            let effects = context.effects(function, inst);
            self.slots.retain(|&slot| {
                !context
                    .facts
                    .memory
                    .may_read(op, &effects, context.whole_slot(slot))
            });
        }
        false
    }
}
