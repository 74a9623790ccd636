//! Reuses what is known to be in memory.

use x4k_ir::{Block, Function, Inst, Op, Table, Type, UnaryOp, Value, big_endian};

use super::{Context, Place};
use crate::support::edit::{Emitter, Replacements};
use crate::support::query::{is_leaf, is_pure};

/// The oldest are forgotten beyond this many.
const MAX_KNOWN: usize = 48;

/// The place holds the value, again and again if it is longer.
#[derive(Clone, Copy, PartialEq)]
struct Known {
    place: Place,
    value: Value,
}

impl Known {
    /// How many bytes into a repeat of the value an offset is.
    fn phase(self, function: &Function, at: i64) -> i64 {
        (at - self.place.start).rem_euclid(function.ty(self.value).bytes().into())
    }

    /// Whether it follows that the place holds the value. Covering the place is not enough: only
    /// zeros read the same from the middle of a repeat.
    fn implies(self, function: &Function, place: Place, value: Value) -> bool {
        let is_zero = |value| function.constant(value) == Some(0);
        let is_same = self.value == value && self.phase(function, place.start) == 0;
        self.place.covers(place) && (is_same || (is_zero(self.value) && is_zero(value)))
    }
}

/// Replaces loads, and removes stores of what is already there. Only constants are carried over a
/// call or into a loop: anything else would hold a register all that way.
pub fn forward_loads(context: Context, function: &mut Function) -> bool {
    let shape = &context.local.shape;
    let mut at_end: Table<Block, Option<Vec<Known>>> = Table::filled(function.blocks.len(), None);
    let mut forwarder = Forwarder {
        context,
        known: Vec::new(),
        replacements: Replacements::default(),
    };
    let mut changed = false;
    let mut emitter = Emitter::new(function);
    for &block in &shape.cfg.order {
        forwarder.enter(emitter.function, block, &at_end);
        emitter.rewrite(block, |emitter, inst| {
            let is_needed = forwarder.visit(emitter, inst);
            changed |= !is_needed;
            is_needed
        });
        at_end[block] = Some(std::mem::take(&mut forwarder.known));
    }
    forwarder.replacements.apply(function);
    changed
}

struct Forwarder<'a> {
    context: Context<'a>,
    known: Vec<Known>,
    replacements: Replacements,
}

impl Forwarder<'_> {
    fn enter(
        &mut self,
        function: &Function,
        block: Block,
        at_end: &Table<Block, Option<Vec<Known>>>,
    ) {
        let shape = &self.context.local.shape;
        let sources = shape.cfg.predecessors(block).iter();
        let mut states = sources
            .filter(|&&source| !shape.dominators.dominates(block, source))
            .map(|&source| at_end[source].as_deref().unwrap_or_default());
        self.known = states.next().unwrap_or_default().to_vec();
        for state in states {
            self.known.retain(|known| {
                state
                    .iter()
                    .any(|other| other.implies(function, known.place, known.value))
            });
        }
        if let Some(id) = shape.loop_headed_by(block) {
            self.known.retain(|known| is_leaf(function, known.value));
            for &inst in shape.loops.loops[id]
                .blocks
                .iter()
                .flat_map(|&block| &function.blocks[block].insts)
            {
                self.forget_written(function, inst);
            }
        }
    }

    fn forget_written(&mut self, function: &Function, inst: Inst) {
        let op = &function.insts[inst].op;
        if self.known.is_empty() || is_pure(op) {
            return;
        }
        if let Op::Discard(slot) = *op {
            let whole = self.context.whole_slot(slot);
            return self.known.retain(|known| {
                !self
                    .context
                    .facts
                    .memory
                    .may_alias(known.place.access, whole)
            });
        }
        let writes = self.context.writer(function, inst);
        let is_call = matches!(op, Op::Call(..));
        let destination = self.context.destination(function, inst);
        let mut remnants = Vec::new();
        self.known.retain(|&known| {
            if !writes(known.place) {
                return !is_call || is_leaf(function, known.value);
            }
            if let Some(written) = destination.filter(|written| written.base == known.place.base) {
                let width = i64::from(function.ty(known.value).bytes());
                let resumes = written.end + (known.place.start - written.end).rem_euclid(width);
                let parts = [
                    (known.place.start, written.start),
                    (resumes, known.place.end),
                ];
                let parts = parts
                    .into_iter()
                    .filter(|(start, end)| end - start >= width);
                remnants.extend(parts.map(|(start, end)| Known {
                    place: known.place.part(start, end),
                    ..known
                }));
            }
            false
        });
        self.known.extend(remnants);
    }

    fn remember(&mut self, place: Place, value: Value) {
        if self.known.len() >= MAX_KNOWN {
            self.known.remove(0);
        }
        self.known.push(Known { place, value });
    }

    /// The contents of a place as wide as the type.
    fn recall(&self, emitter: &mut Emitter, place: Place, ty: Type) -> Option<Value> {
        let mut covering = self
            .known
            .iter()
            .rev()
            .filter(|known| known.place.covers(place));
        covering.find_map(|known| {
            let function = &*emitter.function;
            let held = function.ty(known.value);
            let width = i64::from(held.bytes());
            if held == ty && known.implies(function, place, known.value) {
                return Some(known.value);
            }
            if let Some(bits) = function.constant(known.value) {
                let byte = |at| (bits >> (8 * (width - 1 - known.phase(function, at)))) as u8;
                let bits = big_endian((place.start..place.end).map(byte));
                return Some(emitter.constant(ty, bits));
            }
            let is_low_part = ty < held
                && held != Type::Ptr
                && ty.bytes() < held.bytes()
                && known.phase(function, place.end) == 0;
            is_low_part.then(|| emitter.value(Op::Unary(UnaryOp::Truncate, known.value), ty))
        })
    }

    fn is_there(&self, function: &Function, place: Place, value: Value) -> bool {
        (self.known.iter()).any(|known| known.implies(function, place, value))
    }

    /// Returns whether the instruction is still needed.
    fn visit(&mut self, emitter: &mut Emitter, inst: Inst) -> bool {
        let function = &mut *emitter.function;
        (function.insts[inst].op)
            .for_each_operand_mut(|value| *value = self.replacements.resolve(*value));
        match (
            &function.insts[inst].op,
            self.context.source(function, inst),
            self.context.destination(function, inst),
        ) {
            (Op::Load { .. }, Some(place), _) => {
                let result = function.insts[inst].results[0];
                let ty = function.ty(result);
                if let Some(value) = self.recall(emitter, place, ty) {
                    self.replacements.insert(result, value);
                    return false;
                }
                self.remember(place, result);
            }
            (&(Op::Store { value, .. } | Op::Fill { value, .. }), _, Some(place)) => {
                if self.is_there(function, place, value) {
                    return false;
                }
                self.forget_written(function, inst);
                self.remember(place, value);
            }
            (
                &Op::Copy {
                    to, bytes, align, ..
                },
                Some(source),
                Some(place),
            ) => {
                // A copy of what was filled is a fill.
                let filled = self.known.iter().find(|known| {
                    let width = function.ty(known.value).bytes();
                    known.implies(function, source, known.value)
                        && bytes.is_multiple_of(width)
                        && (width == 1 || align == 2)
                });
                let filled = filled.map(|known| known.value);
                self.forget_written(function, inst);
                if let Some(value) = filled {
                    let count = bytes / function.ty(value).bytes();
                    function.insts[inst].op = Op::Fill {
                        to,
                        value,
                        count,
                        align,
                    };
                    self.remember(place, value);
                }
            }
            _ => self.forget_written(function, inst),
        }
        true
    }
}
