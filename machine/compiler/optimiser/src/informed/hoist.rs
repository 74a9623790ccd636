//! Moves out of loops what every turn computes alike.

use x4k_ir::{BinaryOp, Block, Function, Inst, LoopId, Op, Table, Type, Value};

use super::Context;
use crate::support::address::split_constant;
use crate::support::bits::possible_bits;
use crate::support::cost;
use crate::support::edit::remove_insts;
use crate::support::query::{defining_inst, homes, is_leaf, is_pure};

/// Nothing cheap is hoisted once a loop holds this many values all the way round.
const MAX_HELD: usize = 7;
/// No more instructions than this are considered in one loop.
const MAX_INVARIANT: usize = 64;

/// What is hoisted holds a register, so a loop with calls or inner loops only loses what is slow
/// or frees as much as it holds. A load goes only along with something computed from it.
pub fn hoist(context: Context, function: &mut Function) -> bool {
    let shape = &context.local.shape;
    let mut homes = homes(function);
    let mut changed = false;
    for id in shape.loops.loops.keys().rev() {
        let Some(entry) = shape.entry(function, id) else {
            continue;
        };
        let hoisted = Hoister::new(context, function, &homes, id).choose();
        changed |= remove_insts(function, hoisted.iter().copied());
        for &inst in &hoisted {
            homes[function.insts[inst].results[0]] = entry.from;
        }
        function.blocks[entry.from].insts.extend(hoisted);
    }
    changed
}

struct Hoister<'a> {
    context: Context<'a>,
    function: &'a Function,
    homes: &'a Table<Value, Block>,
    id: LoopId,
    insts: Vec<(Block, Inst)>,
}

impl<'a> Hoister<'a> {
    fn new(
        context: Context<'a>,
        function: &'a Function,
        homes: &'a Table<Value, Block>,
        id: LoopId,
    ) -> Self {
        let blocks = context.local.shape.loops.loops[id].blocks.iter();
        let insts = blocks.flat_map(|&block| {
            function.blocks[block]
                .insts
                .iter()
                .map(move |&inst| (block, inst))
        });
        Self {
            context,
            function,
            homes,
            id,
            insts: insts.collect(),
        }
    }

    fn is_outside(&self, value: Value) -> bool {
        !self
            .context
            .local
            .shape
            .loops
            .contains(self.id, self.homes[value])
    }

    /// Whether it may run before the loop even where the loop would not have come to it.
    fn is_movable(&self, inst: Inst) -> bool {
        use BinaryOp::*;
        let function = self.function;
        match function.insts[inst].op {
            Op::Binary(DivU | DivS | RemU | RemS, _, right) => function
                .constant(right)
                .is_some_and(|bits| bits != 0 && bits != function.ty(right).mask()),
            Op::Binary(Shl | ShrU | ShrS, left, count) => {
                let largest = possible_bits(function, count);
                let known = self.context.range(function, count).bounds(false).1;
                let bits = function.ty(left).bits();
                largest < bits || (self.is_outside(count) && known < bits.into())
            }
            Op::Load { address, .. } => self.context.source(function, inst).is_some_and(|place| {
                let is_named = matches!(
                    function.op_of(split_constant(function, address).0),
                    Some(Op::Address(_) | Op::SlotAddress(_))
                );
                let changes = |&(_, other): &(Block, Inst)| match function.insts[other].op {
                    Op::Discard(slot) => place.access.base == self.context.whole_slot(slot).base,
                    ref op => !is_pure(op) && self.context.writer(function, other)(place),
                };
                is_named && !self.insts.iter().any(changes)
            }),
            ref op => is_pure(op),
        }
    }

    fn choose(&self) -> Vec<Inst> {
        let (function, shape) = (self.function, &self.context.local.shape);
        let is_plain = self.insts.iter().all(|&(block, inst)| {
            shape.loops.innermost(block) == Some(self.id)
                && !matches!(function.insts[inst].op, Op::Call(..))
        });
        let mut invariant: Vec<Value> = Vec::new();
        let mut wanted = Vec::new();
        for &(block, inst) in &self.insts {
            let data = &function.insts[inst];
            let mut is_fixed = true;
            data.op.for_each_operand(|value| {
                is_fixed &= self.is_outside(value) || invariant.contains(&value)
            });
            if !is_fixed || invariant.len() == MAX_INVARIANT || !self.is_movable(inst) {
                continue;
            }
            invariant.push(data.results[0]);
            let is_slow = matches!(
                data.op,
                Op::Binary(
                    BinaryOp::Mul
                        | BinaryOp::DivU
                        | BinaryOp::DivS
                        | BinaryOp::RemU
                        | BinaryOp::RemS,
                    ..
                )
            );
            let is_work = cost::op(function, &data.op) > 0
                && !matches!(data.op, Op::Load { .. } | Op::Compare(..));
            let is_usual = shape.on_every_turn(self.id, block);
            if is_work && (is_plain || is_usual) {
                wanted.push((inst, is_slow));
            }
        }
        let mut chosen = Vec::new();
        let mut held = self.held(&chosen);
        // Later ones first, since each takes along those that it is made from.
        for &(inst, is_slow) in wanted.iter().rev() {
            let mut more = chosen.clone();
            self.add_with_operands(inst, &mut more);
            let then = self.held(&more);
            if then <= held || (then <= MAX_HELD && (is_plain || is_slow)) {
                (chosen, held) = (more, then);
            }
        }
        chosen
    }

    fn add_with_operands(&self, inst: Inst, chosen: &mut Vec<Inst>) {
        if chosen.contains(&inst) {
            return;
        }
        self.function.insts[inst].op.for_each_operand(|value| {
            if let Some(inner) =
                defining_inst(self.function, value).filter(|_| !self.is_outside(value))
            {
                self.add_with_operands(inner, chosen);
            }
        });
        chosen.push(inst);
    }

    /// How many values the loop holds throughout, once these instructions have left it.
    fn held(&self, gone: &[Inst]) -> usize {
        let (function, loops) = (self.function, &self.context.local.shape.loops);
        let around = std::iter::successors(Some(self.id), |&id| loops.loops[id].parent);
        let mut held: Vec<Value> = around
            .flat_map(|id| &function.blocks[loops.loops[id].header].params)
            .copied()
            .collect();
        let results: Vec<_> = gone
            .iter()
            .map(|&inst| function.insts[inst].results[0])
            .collect();
        let mut note = |value: Value| {
            let value = if function.ty(value) == Type::Ptr {
                split_constant(function, value).0
            } else {
                value
            };
            if (self.is_outside(value) || results.contains(&value)) && !is_leaf(function, value) {
                held.push(value);
            }
        };
        for &(_, inst) in self.insts.iter().filter(|(_, inst)| !gone.contains(inst)) {
            function.insts[inst].op.for_each_operand(&mut note);
        }
        for &block in &loops.loops[self.id].blocks {
            function.blocks[block]
                .terminator
                .for_each_operand(&mut note);
        }
        held.sort_unstable();
        held.dedup();
        held.len()
    }
}
