//! Moves the step of a loop variable below the last use of its old value.
//!
//! An iterator steps first and yields the old value, which would keep both in registers.

use x4k_ir::{BinaryOp, Block, Cfg, Dominators, Function, Inst, Loops, Op, Table, Value, ValueDef};

pub fn sink_increments(function: &mut Function) {
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(function, &cfg);
    let loops = Loops::new(function, &cfg, &dominators);
    let mut users: Table<Value, Vec<Block>> = Table::filled(function.values.len(), Vec::new());
    let mut increments = Vec::new();
    for &block in &cfg.order {
        let data = &function.blocks[block];
        for &inst in &data.insts {
            function.insts[inst]
                .op
                .for_each_operand(|value| users[value].push(block));
            if let Some(old) = stepped_param(function, inst).filter(|_| loops.depth(block) > 0) {
                increments.push((block, inst, old));
            }
        }
        data.terminator
            .for_each_operand(|value| users[value].push(block));
    }

    for (block, inst, old) in increments {
        let new = function.insts[inst].results[0];
        let mut home = block;
        if users[old]
            .iter()
            .any(|&user| user != block && dominators.dominates(block, user))
        {
            home = users[new]
                .iter()
                .copied()
                .reduce(|a, b| dominators.common(a, b))
                .unwrap_or(block);
            while home != block && loops.innermost(home) != loops.innermost(block) {
                home = dominators.parent(home).unwrap_or(block);
            }
        }
        function.blocks[block].insts.retain(|&other| other != inst);
        let first_use = function.blocks[home]
            .insts
            .iter()
            .position(|&other| uses(function, other, new));
        let insts = &mut function.blocks[home].insts;
        insts.insert(first_use.unwrap_or(insts.len()), inst);
    }
}

/// The block parameter to which the instruction adds a constant.
fn stepped_param(function: &Function, inst: Inst) -> Option<Value> {
    match function.insts[inst].op {
        Op::Offset(old, step) | Op::Binary(BinaryOp::Add | BinaryOp::Sub, old, step)
            if function.constant(step).is_some()
                && matches!(function.values[old].def, ValueDef::Param(_)) =>
        {
            Some(old)
        }
        _ => None,
    }
}

fn uses(function: &Function, inst: Inst, value: Value) -> bool {
    let mut found = false;
    function.insts[inst]
        .op
        .for_each_operand(|operand| found |= operand == value);
    found
}
