//! Lets a loop's test be its last instruction.

use x4k_ir::{BinaryOp, Function, Inst, Op, Table, Terminator, Value};

use crate::support::shape::Shape;

/// Steps of loop variables that stand alone after the test move before it, if nothing past the
/// loop wants the old values. The test can then branch straight back.
pub fn end_with_test(function: &mut Function) -> bool {
    let shape = Shape::new(function);
    for id in shape.loops_to_reshape() {
        let mut used_outside: Option<Table<Value, bool>> = None;
        for &latch in &shape.loops.loops[id].latches {
            let &[tester] = shape.cfg.predecessors(latch) else {
                continue;
            };
            let Terminator::Branch { condition, .. } = function.blocks[tester].terminator else {
                continue;
            };
            let block = &function.blocks[latch];
            if !shape.exits(function, id, tester)
                || !matches!(block.terminator, Terminator::Jump(_))
                || block.insts.is_empty()
            {
                continue;
            }
            let used_outside = used_outside.get_or_insert_with(|| {
                let mut used = Table::filled(function.values.len(), false);
                for (block, data) in function.blocks.iter() {
                    let leaving = data
                        .terminator
                        .edges()
                        .filter(|edge| !shape.loops.contains(id, edge.block));
                    leaving
                        .flat_map(|edge| &edge.args)
                        .for_each(|&arg| used[arg] = true);
                    if !shape.loops.contains(id, block) {
                        data.terminator.for_each_operand(|value| used[value] = true);
                        data.insts.iter().for_each(|&inst| {
                            function.insts[inst]
                                .op
                                .for_each_operand(|value| used[value] = true)
                        });
                    }
                }
                used
            });
            let mut tested = Vec::new();
            function
                .op_of(condition)
                .inspect(|op| op.for_each_operand(|value| tested.push(value)));
            let is_free_step = |&inst: &Inst| match function.insts[inst].op {
                Op::Offset(old, step) | Op::Binary(BinaryOp::Add, old, step) => {
                    function.constant(step).is_some()
                        && !used_outside[old]
                        && !tested.contains(&old)
                }
                ref op => op.is_leaf(),
            };
            let is_variable = |&inst: &Inst| {
                let mut is_ready = true;
                function.insts[inst].op.for_each_operand(|value| {
                    is_ready &= function.constant(value).is_some()
                        || function.blocks[shape.loops.loops[id].header]
                            .params
                            .contains(&value);
                });
                is_ready
            };
            if block
                .insts
                .iter()
                .all(|inst| is_free_step(inst) && is_variable(inst))
            {
                let steps = std::mem::take(&mut function.blocks[latch].insts);
                let insts = &function.blocks[tester].insts;
                let is_test = |&inst: &Inst| {
                    function.insts[inst]
                        .results
                        .iter()
                        .any(|&value| value == condition || tested.contains(&value))
                };
                let counts = |inst: &&Inst| {
                    is_test(inst)
                        && matches!(
                            function.insts[**inst].op,
                            Op::Compare(..) | Op::Const(_) | Op::Binary(BinaryOp::Add, ..)
                        )
                };
                let at = insts.len() - insts.iter().rev().take_while(counts).count();
                function.blocks[tester].insts.splice(at..at, steps);
            }
        }
    }
    false
}
