//! Moves the step of a loop variable below the last use of its old value.
//!
//! An iterator steps first and yields the old value, which would keep both in registers.

use x4k_ir::{
    BinaryOp, Block, Cfg, Dominators, Edge, Function, Inst, Loops, Op, Table, Terminator, Value,
    ValueDef,
};

/// A step is repeated on at most this many edges. Merging tails often makes them one again.
const MOST_COPIES: usize = 3;

#[derive(Clone, Default)]
struct Uses {
    blocks: Vec<Block>,
    /// How many of the uses are arguments of edges.
    on_edges: usize,
}

pub fn sink_increments(function: &mut Function) {
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(function, &cfg);
    let loops = Loops::new(function, &cfg, &dominators);
    let mut uses: Table<Value, Uses> = Table::filled(function.values.len(), Uses::default());
    let mut increments = Vec::new();
    for &block in &cfg.order {
        let data = &function.blocks[block];
        for &inst in &data.insts {
            function.insts[inst]
                .op
                .for_each_operand(|value| uses[value].blocks.push(block));
            if let Some(old) = stepped_param(function, inst).filter(|_| loops.depth(block) > 0) {
                increments.push((block, inst, old));
            }
        }
        data.terminator
            .for_each_operand(|value| uses[value].blocks.push(block));
        data.terminator
            .edges()
            .flat_map(|edge| &edge.args)
            .for_each(|&value| uses[value].on_edges += 1);
    }

    let mut repeated = Vec::new();
    for (block, inst, old) in increments {
        let new = &uses[function.insts[inst].results[0]];
        let is_needed_below = |home: Block| {
            let is_passed_on = function.blocks[home]
                .terminator
                .edges()
                .any(|edge| edge.args.contains(&old));
            is_passed_on
                || uses[old]
                    .blocks
                    .iter()
                    .any(|&user| user != home && dominators.dominates(home, user))
        };
        let mut home = block;
        if is_needed_below(block) {
            home = new
                .blocks
                .iter()
                .copied()
                .reduce(|a, b| dominators.common(a, b))
                .unwrap_or(block);
            while home != block && loops.innermost(home) != loops.innermost(block) {
                home = dominators.parent(home).unwrap_or(block);
            }
        }
        let goes_to_edges = new.on_edges == new.blocks.len()
            && new.on_edges <= MOST_COPIES
            && is_needed_below(home);
        function.blocks[block].insts.retain(|&other| other != inst);
        if goes_to_edges {
            repeated.extend(new.blocks.iter().map(|&user| (user, inst)));
        } else {
            insert_before_first_use(function, home, inst);
        }
    }
    for &(block, _) in &repeated {
        repeat_on_edges(function, block, &repeated);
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

fn insert_before_first_use(function: &mut Function, block: Block, inst: Inst) {
    let value = function.insts[inst].results[0];
    let first_use = function.blocks[block].insts.iter().position(|&other| {
        let mut found = false;
        function.insts[other]
            .op
            .for_each_operand(|operand| found |= operand == value);
        found
    });
    let insts = &mut function.blocks[block].insts;
    insts.insert(first_use.unwrap_or(insts.len()), inst);
}

/// Gives each of the block's edges that passes the result of a step a block with its own copy.
fn repeat_on_edges(function: &mut Function, block: Block, steps: &[(Block, Inst)]) {
    let mut terminator = function.blocks[block].terminator.clone();
    for edge in terminator.edges_mut() {
        let mut on_edge = None;
        for arg in &mut edge.args {
            if let Some(&(_, inst)) = steps
                .iter()
                .find(|&&(_, inst)| function.insts[inst].results[0] == *arg)
            {
                let home = *on_edge.get_or_insert_with(|| function.add_block());
                let step = function.insts[inst].clone();
                *arg = function.append(home, step.op, &[function.ty(*arg)], step.origin)[0];
            }
        }
        if let Some(home) = on_edge {
            function.blocks[home].terminator =
                Terminator::Jump(std::mem::replace(edge, Edge::from(home)));
        }
    }
    function.blocks[block].terminator = terminator;
}
