//! Copying blocks within a function.

use rustc_hash::FxHashMap;
use x4k_ir::{Block, Cfg, Function, Op, Table, Terminator, Value};

use super::edit::Replacements;
use super::ssa::{SsaBuilder, Variable};

/// A value, and what it is at the end of a copy of its block.
pub struct Twin {
    pub original: Value,
    pub home: Block,
    pub copy: Block,
    pub value: Value,
}

/// Appends `home`'s instructions to `copy`, translating operands by `values`, to which the results
/// are added. So they are to `defined`.
pub fn copy_insts(
    function: &mut Function,
    home: Block,
    copy: Block,
    values: &mut FxHashMap<Value, Value>,
    defined: &mut Vec<(Value, Value)>,
) {
    for inst in function.blocks[home].insts.clone() {
        let mut inst = function.insts[inst].clone();
        (inst.op).for_each_operand_mut(|value| *value = *values.get(value).unwrap_or(value));
        let types: Vec<_> = inst
            .results
            .iter()
            .map(|&value| function.ty(value))
            .collect();
        let results = function.append(copy, inst.op, &types, inst.origin);
        for (&original, &value) in inst.results.iter().zip(results) {
            values.insert(original, value);
            defined.push((original, value));
        }
    }
}

/// Makes each use of a copied value see the original or a copy, whichever came last.
pub fn repair_uses(function: &mut Function, twins: &[Twin]) {
    let mut ssa = SsaBuilder::default();
    let mut variables: Table<Value, Option<(Variable, Block)>> =
        Table::filled(function.values.len(), None);
    for twin in twins {
        variables[twin.original]
            .get_or_insert_with(|| (ssa.declare(function.ty(twin.original)), twin.home));
    }
    let mut by_block: Table<Block, Vec<(Variable, Value)>> =
        Table::filled(function.blocks.len(), Vec::new());
    for twin in twins {
        if let Some((variable, _)) = variables[twin.original] {
            by_block[twin.home].push((variable, twin.original));
            by_block[twin.copy].push((variable, twin.value));
        }
    }
    let cfg = Cfg::new(function);
    for &block in &cfg.order {
        // Within a copy, a use that is left means the value from before the copy began.
        let mut repair = |function: &mut Function, value: &mut Value| {
            if let Some(&Some((variable, home))) = variables.get(*value)
                && home != block
            {
                *value = ssa.read(function, variable, block);
            }
        };
        for index in 0..function.blocks[block].insts.len() {
            let inst = function.blocks[block].insts[index];
            let mut op = std::mem::replace(&mut function.insts[inst].op, Op::Undefined);
            op.for_each_operand_mut(|value| repair(function, value));
            function.insts[inst].op = op;
        }
        let place = &mut function.blocks[block].terminator;
        let mut terminator = std::mem::replace(place, Terminator::Unreachable);
        terminator.for_each_operand_mut(|value| repair(function, value));
        function.blocks[block].terminator = terminator;
        for (_, value) in &mut by_block[block] {
            repair(function, value);
        }
        for &(variable, value) in &by_block[block] {
            ssa.write(variable, block, value);
        }
    }
    ssa.finish(function, &cfg, Replacements::default());
}
