//! Moves computations down to where they are needed.

use x4k_ir::{Block, Function, Inst, Op, Table, Value};

use crate::support::query::{is_leaf, is_pure};
use crate::support::shape::Shape;

/// An operation on one value goes to just before its first use, but never into a loop. That frees
/// a register meanwhile, spares the paths that do not need it, and lets it gain from the checks
/// that it passes. Operations on two values stay, since both would have to be kept instead.
pub fn sink(function: &mut Function) -> bool {
    let shape = Shape::new(function);
    let mut needed_in: Table<Value, Option<Block>> = Table::filled(function.values.len(), None);
    let need = |needed_in: &mut Table<Value, Option<Block>>, value: Value, block| {
        needed_in[value] =
            Some(needed_in[value].map_or(block, |other| shape.dominators.common(other, block)));
    };
    for &block in shape.cfg.order.iter().rev() {
        function.blocks[block]
            .terminator
            .for_each_operand(|value| need(&mut needed_in, value, block));
        for index in (0..function.blocks[block].insts.len()).rev() {
            let inst = function.blocks[block].insts[index];
            let mut home = block;
            if is_sinkable(function, inst) {
                let result = function.insts[inst].results[0];
                home = needed_in[result].unwrap_or(block);
                while shape
                    .loops
                    .innermost(home)
                    .is_some_and(|id| !shape.loops.contains(id, block))
                {
                    home = shape.dominators.parent(home).unwrap_or(block);
                }
                function.blocks[block].insts.remove(index);
                let insts = &function.blocks[home].insts;
                let first_use = insts.iter().position(|&other| {
                    let mut uses_it = false;
                    function.insts[other]
                        .op
                        .for_each_operand(|value| uses_it |= value == result);
                    uses_it
                });
                let at = first_use.unwrap_or(insts.len());
                function.blocks[home].insts.insert(at, inst);
            }
            function.insts[inst]
                .op
                .for_each_operand(|value| need(&mut needed_in, value, home));
        }
    }
    false
}

fn is_sinkable(function: &Function, inst: Inst) -> bool {
    let op = &function.insts[inst].op;
    let mut inputs = 0;
    op.for_each_operand(|value| inputs += usize::from(!is_leaf(function, value)));
    is_pure(op) && !op.is_leaf() && inputs <= 1 && !matches!(op, Op::Compare(..))
}
