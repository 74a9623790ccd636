//! Makes one loop of two that share a counter.

use x4k_ir::{Edge, Function, LoopId, Terminator, ValueDef};

use crate::support::address::split_constant;
use crate::support::induction::counters;
use crate::support::shape::{Shape, incoming};

/// A `for` over a filter is a search loop inside another, and both move the same iterator on. As
/// one loop it has a count of turns.
pub fn merge_loops(function: &mut Function) -> bool {
    let is_bare = |block: &x4k_ir::BlockData| {
        block.insts.is_empty()
            && !block.params.is_empty()
            && matches!(block.terminator, Terminator::Jump(_))
    };
    if !function.blocks.values().any(is_bare) {
        return false;
    }
    let shape = Shape::new(function);
    let mut changed = false;
    let mut is_merged = x4k_ir::Table::filled(shape.loops.loops.len(), false);
    for (id, inner) in shape.loops.loops.iter() {
        if let Some(outer) = inner.parent.filter(|&outer| !is_merged[outer])
            && is_bare(&function.blocks[shape.loops.loops[outer].header])
            && shares_a_counter(function, &shape, outer, id)
        {
            merge(function, &shape, outer, id);
            (is_merged[id], changed) = (true, true);
        }
    }
    changed
}

fn shares_a_counter(function: &Function, shape: &Shape, outer: LoopId, inner: LoopId) -> bool {
    let header = shape.loops.loops[outer].header;
    let Some(entry) = shape
        .entry(function, inner)
        .filter(|entry| entry.from == header)
    else {
        return false;
    };
    counters(function, shape, inner).into_iter().any(|counter| {
        let start = entry.get(function).args[counter.index];
        function.blocks[header]
            .params
            .iter()
            .position(|&param| param == start)
            .is_some_and(|index| {
                let edges = incoming(function, &shape.cfg, header);
                let mut returning =
                    edges.filter(|(edge, _)| shape.loops.contains(outer, edge.from));
                returning.all(|(_, edge)| {
                    split_constant(function, edge.args[index]) == (counter.param, counter.step)
                })
            })
    })
}

/// The outer header's parameters move to the inner one, whose own turns pass them on unchanged.
fn merge(function: &mut Function, shape: &Shape, outer: LoopId, inner: LoopId) {
    let (from, to) = (
        shape.loops.loops[outer].header,
        shape.loops.loops[inner].header,
    );
    let params = std::mem::take(&mut function.blocks[from].params);
    let Terminator::Jump(onward) = std::mem::replace(
        &mut function.blocks[from].terminator,
        Terminator::Unreachable,
    ) else {
        unreachable!("the outer header is bare");
    };
    for &param in &params {
        function.values[param].def = ValueDef::Param(to);
    }
    function.blocks[to].params.extend(&params);
    for edge in function
        .blocks
        .values_mut()
        .flat_map(|block| block.terminator.edges_mut())
    {
        if edge.block == to {
            edge.args.extend(&params);
        } else if edge.block == from {
            let translate = |arg| {
                params
                    .iter()
                    .position(|&param| param == arg)
                    .map_or(arg, |index| edge.args[index])
            };
            let args = onward
                .args
                .iter()
                .copied()
                .map(translate)
                .chain(edge.args.iter().copied());
            *edge = Edge {
                block: to,
                args: args.collect(),
            };
        }
    }
}
