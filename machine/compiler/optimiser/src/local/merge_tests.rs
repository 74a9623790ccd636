//! Joins two tests of one value into one.

use x4k_ir::{Block, Cfg, Condition, Edge, Function, Op, Terminator, Value};

use crate::support::edit::Emitter;
use crate::support::query::{signed_constant, use_counts};

/// `0 <= x && x < c` in either order becomes one unsigned comparison. Other pairs of bounds would
/// need a subtraction, which saves nothing.
pub fn merge_range_tests(function: &mut Function) -> bool {
    if function.blocks.len() < 4 {
        return false;
    }
    let cfg = Cfg::new(function);
    let mut uses = None;
    let mut changed = false;
    for &block in &cfg.order {
        let Some(first) = Bound::of(function, block) else {
            continue;
        };
        let next = first.inside.block;
        let Some(second) = Bound::of(function, next) else {
            continue;
        };
        let is_bare =
            function.blocks[next].insts.len() == 1 && function.blocks[next].params.is_empty();
        let (Some(limit), None) = (first.below.max(second.below), first.below.min(second.below))
        else {
            continue;
        };
        if first.value != second.value
            || first.outside != second.outside
            || !is_bare
            || cfg.predecessors(next).len() != 1
        {
            continue;
        }
        let defined = function.insts[function.blocks[next].insts[0]]
            .results
            .first();
        if defined != Some(&second.comparison)
            || uses.get_or_insert_with(|| use_counts(function))[second.comparison] != 1
        {
            continue;
        }
        let condition = Emitter::append(function, block, |emitter| {
            let limit = emitter.constant(emitter.function.ty(first.value), limit);
            emitter.compare(Condition::LtU, first.value, limit)
        });
        function.blocks[block].terminator = Terminator::Branch {
            condition,
            then: second.inside,
            otherwise: second.outside,
        };
        function.blocks[next].terminator = Terminator::Unreachable;
        changed = true;
    }
    changed
}

/// A branch on `value >= 0`, or on `value < below` for a positive bound.
struct Bound {
    comparison: Value,
    value: Value,
    below: Option<u32>,
    inside: Edge,
    outside: Edge,
}

impl Bound {
    fn of(function: &Function, block: Block) -> Option<Self> {
        let Terminator::Branch {
            condition: comparison,
            ref then,
            ref otherwise,
        } = function.blocks[block].terminator
        else {
            return None;
        };
        let &Op::Compare(condition @ (Condition::LtS | Condition::GeS), value, bound) =
            function.op_of(comparison)?
        else {
            return None;
        };
        let bound = u32::try_from(signed_constant(function, bound)?).ok()?;
        let (inside, outside) = if (condition == Condition::LtS) == (bound > 0) {
            (then, otherwise)
        } else {
            (otherwise, then)
        };
        let below = (bound > 0).then_some(bound);
        Some(Self {
            comparison,
            value,
            below,
            inside: inside.clone(),
            outside: outside.clone(),
        })
    }
}
