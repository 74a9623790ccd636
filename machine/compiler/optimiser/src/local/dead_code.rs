//! Dead code elimination.

use x4k_ir::{Block, Cfg, Function, Table, Terminator, Value, ValueDef};

use crate::support::query::is_removable;
use crate::support::shape::incoming;

/// Removes the values that no effect, branch or result depends on, block parameters included,
/// and empties the blocks that are not reached. The function's own parameters stay.
pub fn remove_dead_code(function: &mut Function) -> bool {
    let cfg = Cfg::new(function);
    let live = live_values(function, &cfg);
    let mut changed = false;
    let mut thinned: Table<Block, bool> = Table::filled(function.blocks.len(), false);
    for &block in &cfg.order[1..] {
        thinned[block] = function.blocks[block]
            .params
            .iter()
            .any(|&param| !live[param]);
    }
    for block in function.blocks.keys() {
        let data = &mut function.blocks[block];
        let mut terminator = std::mem::replace(&mut data.terminator, Terminator::Unreachable);
        if !cfg.is_reached(block) {
            data.insts.clear();
            data.params.clear();
            continue;
        }
        data.insts.retain(|&inst| {
            let inst = &function.insts[inst];
            !is_removable(&inst.op) || live[inst.results[0]]
        });
        for edge in terminator.edges_mut().filter(|edge| thinned[edge.block]) {
            let mut params = function.blocks[edge.block].params.iter();
            edge.args
                .retain(|_| params.next().is_some_and(|&param| live[param]));
            changed = true;
        }
        function.blocks[block].terminator = terminator;
    }
    for &block in cfg.order.iter().filter(|&&block| thinned[block]) {
        function.blocks[block].params.retain(|&param| live[param]);
    }
    changed
}

fn live_values(function: &Function, cfg: &Cfg) -> Table<Value, bool> {
    let mut pending = Vec::new();
    for data in cfg.order.iter().map(|&block| &function.blocks[block]) {
        let ops = data.insts.iter().map(|&inst| &function.insts[inst].op);
        for op in ops.filter(|op| !is_removable(op)) {
            op.for_each_operand(|value| pending.push(value));
        }
        match &data.terminator {
            Terminator::Branch {
                condition: value, ..
            }
            | Terminator::Switch { value, .. } => pending.push(*value),
            Terminator::Return(values) => pending.extend(values),
            _ => {}
        }
    }
    let mut live = Table::filled(function.values.len(), false);
    while let Some(value) = pending.pop() {
        if std::mem::replace(&mut live[value], true) {
            continue;
        }
        match function.values[value].def {
            ValueDef::Result(inst) => {
                (function.insts[inst].op).for_each_operand(|operand| pending.push(operand))
            }
            ValueDef::Param(block) => {
                let params = &function.blocks[block].params;
                let index = params.iter().position(|&param| param == value);
                let index = index.expect("a parameter is in its block");
                pending.extend(incoming(function, cfg, block).map(|(_, edge)| edge.args[index]));
            }
        }
    }
    live
}
