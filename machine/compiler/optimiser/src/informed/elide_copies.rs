//! Removes copies by letting a slot and the other end of its copy be one place.

use x4k_ir::{Block, Function, Inst, Op, Slot, Table, Terminator, Value};

use super::{Context, Place};
use crate::facts::{Access, Base, Object};
use crate::support::address::slot_and_offset;
use crate::support::edit::{redirect_slots, remove_insts};
use crate::support::query::{defining_inst, homes, is_leaf, is_pure, placed_insts};

/// Each copy that is tried costs a walk over the function. So many steps may be taken in all, which
/// is more than any function that fits the console needs.
const MAX_STEPS: usize = 1 << 19;

/// Where a copy covers all that is used of a slot, the slot is built in its destination or read at
/// its source. The facts no longer hold afterwards.
pub fn elide_copies(context: Context, function: &mut Function) -> bool {
    let mut copies = Vec::new();
    for (block, data) in function.blocks.iter() {
        let insts = data.insts.iter().enumerate();
        let found = insts.filter(|&(_, &inst)| matches!(function.insts[inst].op, Op::Copy { .. }));
        copies.extend(found.map(|(index, _)| Point { block, index }));
    }
    if copies.is_empty() || function.slots.is_empty() {
        return false;
    }
    copies.truncate(MAX_STEPS / function.insts.len());
    let homes = homes(function);
    // The facts about an object are out of date once it is part of a merger.
    let mut stale: Vec<Base> = Vec::new();
    let mut mergers = Vec::new();
    let mut unaligned = Vec::new();
    for copy in copies {
        let candidates = [true, false].into_iter();
        let mut candidates =
            candidates.filter_map(|builds| Merger::new(context, function, copy, builds));
        let merger = candidates.find(|merger| {
            let is_fresh = merger.objects().iter().all(|base| !stale.contains(base));
            is_fresh && merger.is_available(&homes) && merger.is_safe()
        });
        if let Some(merger) = merger {
            stale.extend(merger.objects());
            let whole = merger.whole;
            let loses_parity = |&inst: &Inst| {
                let ends = [
                    context.source(function, inst),
                    context.destination(function, inst),
                ];
                !merger.keeps_parity
                    && ends
                        .iter()
                        .flatten()
                        .any(|place| place.access.base == whole.base)
            };
            unaligned.extend(placed_insts(function).filter(loses_parity));
            mergers.push((merger.slot, merger.other, merger.inst(copy), merger.builds));
        }
    }
    for inst in unaligned {
        if let Op::Copy { align, .. } = &mut function.insts[inst].op {
            *align = 1;
        }
    }
    for &(slot, other, copy, builds) in &mergers {
        if builds {
            (context.ledger).lose(context.module, other.access, function.insts[copy].origin);
        }
        merge(function, context.id, slot, other, copy, builds);
    }
    !mergers.is_empty()
}

/// Whether anything but this function's own copies relies on the slot's address being even.
fn needs_parity(context: Context, function: &Function, slot: Slot) -> bool {
    let (whole, memory) = (context.whole_slot(slot), &context.facts.memory);
    let is_wide = |access: &Access| access.base == whole.base && access.width > 1;
    function.slots[slot].align == 2
        && placed_insts(function).any(|inst| {
            let (op, own) = (&function.insts[inst].op, context.effects(function, inst));
            let mut effects = memory.with_callees(op, &own);
            !matches!(op, Op::Copy { .. })
                && effects.any(|effects| effects.reads.iter().chain(&effects.writes).any(is_wide))
        })
}

/// An instruction's position.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Point {
    block: Block,
    index: usize,
}

/// How a walk goes on from an instruction.
enum Step {
    Onward,
    Stop,
    Fail,
}

struct Merger<'a> {
    context: Context<'a>,
    function: &'a Function,
    copy: Point,
    slot: Slot,
    whole: Access,
    /// Its `start` is where the slot's own would be.
    other: Place,
    keeps_parity: bool,
    /// The slot is the copy's source.
    builds: bool,
}

impl<'a> Merger<'a> {
    fn new(
        context: Context<'a>,
        function: &'a Function,
        copy: Point,
        builds: bool,
    ) -> Option<Self> {
        let inst = function.blocks[copy.block].insts[copy.index];
        let Op::Copy {
            to,
            from,
            bytes,
            align,
        } = function.insts[inst].op
        else {
            return None;
        };
        let (own, other) = match builds {
            true => (from, context.destination(function, inst)?),
            false => (to, context.source(function, inst)?),
        };
        let (slot, offset) = slot_and_offset(function, own)?;
        let object = Object::Slot(context.id, slot);
        let all = &context.facts.memory.all;
        let mut accesses = all
            .reads
            .iter()
            .chain(&all.writes)
            .filter(|access| access.base == Base::Object(object));
        let (start, end) = (i64::from(offset), i64::from(offset) + i64::from(bytes));
        let is_whole = accesses.all(|access| start <= access.first && access.end() <= end);
        let keeps_parity = align == 2 && offset % 2 == 0;
        let other = Place {
            start: other.start - start,
            ..other
        };
        let is_apart = other.access.base != Base::Object(object) && other.access.base != Base::Zero;
        let whole = Access::whole(Base::Object(object));
        (is_whole
            && (keeps_parity || !needs_parity(context, function, slot))
            && is_apart
            && !context.facts.memory.is_exposed(object))
        .then_some(Self {
            context,
            function,
            copy,
            slot,
            whole,
            other,
            keeps_parity,
            builds,
        })
    }

    fn objects(&self) -> [Base; 2] {
        // Unknown pointers may lead to any exposed object, so those count as one.
        let other = match self.other.access.base {
            Base::Object(object) if self.context.facts.memory.is_exposed(object) => Base::Unknown,
            base => base,
        };
        [self.whole.base, other]
    }

    fn inst(&self, point: Point) -> Inst {
        self.function.blocks[point.block].insts[point.index]
    }

    fn points(&self) -> impl Iterator<Item = Point> {
        let blocks = self.function.blocks.iter();
        blocks.flat_map(|(block, data)| {
            (0..data.insts.len()).map(move |index| Point { block, index })
        })
    }

    /// Whether the other address exists wherever the slot's is used.
    fn is_available(&self, homes: &Table<Value, Block>) -> bool {
        let (function, base) = (self.function, self.other.base);
        let dominators = &self.context.local.shape.dominators;
        let is_own =
            |value| slot_and_offset(function, value).is_some_and(|(slot, _)| slot == self.slot);
        function.blocks.iter().all(|(block, data)| {
            let is_result = defining_inst(function, base).is_some();
            let mut exists =
                dominators.dominates(homes[base], block) && !(homes[base] == block && is_result);
            let mut is_early = false;
            for inst in data.insts.iter().map(|&inst| &function.insts[inst]) {
                if !inst.results.first().is_some_and(|&result| is_own(result)) {
                    inst.op
                        .for_each_operand(|value| is_early |= !exists && is_own(value));
                }
                exists |= inst.results.contains(&base);
            }
            data.terminator
                .for_each_operand(|value| is_early |= !exists && is_own(value));
            !is_early
        })
    }

    /// Whether the instruction may read, and may write, the access.
    fn touches(&self, point: Point, access: Access) -> (bool, bool) {
        let (inst, memory) = (self.inst(point), &self.context.facts.memory);
        let op = &self.function.insts[inst].op;
        if is_pure(op) {
            return (false, false);
        }
        let effects = self.context.effects(self.function, inst);
        (
            memory.may_read(op, &effects, access),
            memory.may_write(op, &effects, access),
        )
    }

    fn uses_slot(&self, point: Point) -> bool {
        self.touches(point, self.whole) != (false, false)
    }

    fn discards_slot(&self, point: Point) -> bool {
        let op = &self.function.insts[self.inst(point)].op;
        *op == Op::Discard(self.slot)
    }

    fn discards_other(&self, point: Point) -> bool {
        let (op, memory) = (
            &self.function.insts[self.inst(point)].op,
            &self.context.facts.memory,
        );
        matches!(*op, Op::Discard(slot) if memory.may_alias(self.other.access, self.context.whole_slot(slot)))
    }

    fn redefines_other(&self, point: Point) -> bool {
        let is_param = point.index == 0
            && self.function.blocks[point.block]
                .params
                .contains(&self.other.base);
        is_param
            || self.function.insts[self.inst(point)]
                .results
                .contains(&self.other.base)
    }

    /// Follows every path from just after the starts. Returns whether none fails.
    fn walk(
        &self,
        starts: impl IntoIterator<Item = Point>,
        may_return: bool,
        mut step: impl FnMut(Point) -> Step,
    ) -> bool {
        let mut pending: Vec<_> = starts
            .into_iter()
            .map(|start| Point {
                index: start.index + 1,
                ..start
            })
            .collect();
        let mut entered = Table::filled(self.function.blocks.len(), false);
        'paths: while let Some(Point { block, index }) = pending.pop() {
            let data = &self.function.blocks[block];
            for index in index..data.insts.len() {
                match step(Point { block, index }) {
                    Step::Onward => {}
                    Step::Stop => continue 'paths,
                    Step::Fail => return false,
                }
            }
            let is_base_lost = data.insts.is_empty() && data.params.contains(&self.other.base);
            if is_base_lost || (!may_return && matches!(data.terminator, Terminator::Return(_))) {
                return false;
            }
            let next = data
                .terminator
                .edges()
                .filter(|edge| !std::mem::replace(&mut entered[edge.block], true));
            pending.extend(next.map(|edge| Point {
                block: edge.block,
                index: 0,
            }));
        }
        true
    }

    /// Whether the slot's contents after these points are never used.
    fn is_dead_after(&self, starts: impl IntoIterator<Item = Point>) -> bool {
        self.walk(starts, true, |point| {
            if self.discards_slot(point) || (point == self.copy && !self.builds) {
                Step::Stop
            } else if self.uses_slot(point) {
                Step::Fail
            } else {
                Step::Onward
            }
        })
    }

    fn is_safe(&self) -> bool {
        let others = self.points().filter(|&point| point != self.copy);
        if self.builds {
            // From any use of the slot, every path comes to the copy and leaves the destination alone.
            let touches_other = |point| self.touches(point, self.other.access) != (false, false);
            let uses: Vec<_> = others.filter(|&point| self.uses_slot(point)).collect();
            return !uses.iter().any(|&point| touches_other(point))
                && self.is_dead_after([self.copy])
                && self.walk(uses, false, |point| {
                    if point == self.copy {
                        Step::Stop
                    } else if touches_other(point)
                        || (self.other.access.base == Base::Unknown && self.discards_other(point))
                        || self.redefines_other(point)
                        || self.discards_slot(point)
                    {
                        Step::Fail
                    } else {
                        Step::Onward
                    }
                });
        }
        // Nothing else writes the slot, and it is not used once its source has changed.
        let mut changes = Vec::new();
        for point in others {
            let (reads, writes) = self.touches(point, self.whole);
            let changes_other = self.touches(point, self.other.access).1;
            if writes || (reads && (changes_other || self.redefines_other(point))) {
                return false;
            }
            let is_lost = self.redefines_other(point) && !is_leaf(self.function, self.other.base);
            if changes_other || is_lost || self.discards_other(point) {
                changes.push(point);
            }
        }
        self.is_dead_after(changes)
    }
}

fn merge(
    function: &mut Function,
    id: x4k_ir::FuncId,
    slot: Slot,
    other: Place,
    copy: Inst,
    builds: bool,
) {
    // The destination's life now begins earlier, by an unknown amount.
    let lengthened = match other.access.base {
        Base::Object(Object::Slot(owner, slot)) if builds && owner == id => Some(slot),
        _ => None,
    };
    let is_mark =
        |&inst: &Inst| Some(&function.insts[inst].op) == lengthened.map(Op::Discard).as_ref();
    let removed = Vec::from_iter(placed_insts(function).filter(is_mark).chain([copy]));
    remove_insts(function, removed);
    let mut places = Table::filled(function.slots.len(), None);
    places[slot] = Some((other.base, other.start as i32));
    redirect_slots(function, &places);
}
