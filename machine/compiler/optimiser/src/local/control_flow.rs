//! Simplifies the control-flow graph.

use x4k_ir::{Block, Cfg, Condition, Edge, Function, Op, Table, Terminator, Value};

use crate::support::edit::{Emitter, Replacements};
use crate::support::query::{is_removable, use_counts};

/// Bypasses empty blocks, drops edges that lead only to `Unreachable`, turns a branch to a bare
/// panic into a check, and joins each block to its only predecessor.
pub fn simplify_control_flow(function: &mut Function) -> bool {
    if function.blocks[Function::ENTRY]
        .terminator
        .edges()
        .next()
        .is_none()
    {
        return false;
    }
    let uses = use_counts(function);
    let cfg = Cfg::new(function);
    let mut changed = false;
    for &block in cfg.order.iter().rev() {
        let place = &mut function.blocks[block].terminator;
        let mut terminator = std::mem::replace(place, Terminator::Jump(block.into()));
        // A loop's header stays even when empty, or an inner loop's would take its place.
        for edge in terminator
            .edges_mut()
            .filter(|edge| !cfg.is_header(edge.block))
        {
            let is_shared = cfg.predecessors(edge.block).len() > 1;
            changed |= bypass(function, &uses, edge, is_shared);
        }
        changed |= drop_dead_ends(function, block, &mut terminator);
        function.blocks[block].terminator = terminator;
    }
    join_blocks(function) | changed
}

fn bypass(function: &Function, uses: &Table<Value, u32>, edge: &mut Edge, is_shared: bool) -> bool {
    let target = &function.blocks[edge.block];
    let Terminator::Jump(onward) = &target.terminator else {
        return false;
    };
    let only_passed_on = |param: &Value| {
        onward.args.iter().filter(|&arg| arg == param).count() == uses[*param] as usize
    };
    if !target.insts.is_empty()
        || onward.block == edge.block
        || !target.params.iter().all(only_passed_on)
    {
        return false;
    }
    // Each edge would have to set up those arguments by itself.
    if is_shared
        && onward
            .args
            .iter()
            .filter(|arg| !target.params.contains(arg))
            .count()
            > 1
    {
        return false;
    }
    let translate = |arg: &Value| {
        let index = target.params.iter().position(|param| param == arg);
        index.map_or(*arg, |index| edge.args[index])
    };
    *edge = Edge {
        block: onward.block,
        args: onward.args.iter().map(translate).collect(),
    };
    true
}

/// How the block ends, if it does nothing before.
fn bare_ending(function: &Function, block: Block) -> Option<&Terminator> {
    let data = &function.blocks[block];
    if !matches!(
        data.terminator,
        Terminator::Unreachable | Terminator::Panic(_)
    ) {
        return None;
    }
    let mut ops = data.insts.iter().map(|&inst| &function.insts[inst].op);
    let idle = ops.all(|op| is_removable(op) || matches!(op, Op::Discard(_)));
    idle.then_some(&data.terminator)
}

fn drop_dead_ends(function: &mut Function, block: Block, terminator: &mut Terminator) -> bool {
    let is_dead = |edge: &Edge| bare_ending(function, edge.block) == Some(&Terminator::Unreachable);
    match terminator {
        Terminator::Jump(edge) if is_dead(edge) => *terminator = Terminator::Unreachable,
        Terminator::Branch {
            condition,
            then,
            otherwise,
        } => {
            let (passes, end, onward) = match bare_ending(function, then.block) {
                Some(_) if !is_dead(otherwise) => (false, then.block, otherwise),
                _ => (true, otherwise.block, then),
            };
            match bare_ending(function, end) {
                None => return false,
                Some(&Terminator::Panic(message)) => {
                    let origin = function.blocks[end].terminator_origin;
                    Emitter::append(function, block, |emitter| {
                        emitter.origin = origin;
                        let right = emitter.constant(x4k_ir::Type::I8, 0);
                        emitter.effect(Op::Check {
                            condition: if passes { Condition::Ne } else { Condition::Eq },
                            left: *condition,
                            right,
                            message,
                        });
                    });
                }
                Some(_) => {}
            }
            *terminator = Terminator::Jump(onward.clone());
        }
        Terminator::Switch {
            cases, otherwise, ..
        } => {
            let before = cases.len();
            cases.retain(|(_, edge)| !is_dead(edge));
            if is_dead(otherwise) {
                // A test against zero is the cheapest to keep.
                let greatest = (0..cases.len()).max_by_key(|&index| cases[index].0);
                if let Some(index) = greatest {
                    *otherwise = cases.remove(index).1;
                }
            }
            return cases.len() != before;
        }
        _ => return false,
    }
    true
}

fn join_blocks(function: &mut Function) -> bool {
    let cfg = Cfg::new(function);
    let mut replacements = Replacements::default();
    let mut changed = false;
    for &block in &cfg.order {
        while let Terminator::Jump(edge) = &function.blocks[block].terminator
            && cfg.predecessors(edge.block).len() == 1
        {
            let (next, args) = (edge.block, edge.args.clone());
            let next = &mut function.blocks[next];
            for (param, arg) in next.params.drain(..).zip(args) {
                replacements.insert(param, arg);
            }
            let insts = std::mem::take(&mut next.insts);
            let terminator = std::mem::replace(&mut next.terminator, Terminator::Unreachable);
            let origin = next.terminator_origin;
            let joined = &mut function.blocks[block];
            joined.insts.extend(insts);
            (joined.terminator, joined.terminator_origin) = (terminator, origin);
            changed = true;
        }
    }
    replacements.apply(function);
    changed
}
