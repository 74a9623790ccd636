//! Makes places for code that runs once before a loop, or at the end of each turn.

use x4k_ir::{Block, Edge, Function, Terminator};

use crate::support::induction::{Counter, counters};
use crate::support::shape::{EdgeId, Shape, incoming};

/// Gives each loop one way in, from a block that leads nowhere else. `simplify_control_flow`
/// removes those that stay empty.
pub fn add_preheaders(function: &mut Function) -> bool {
    let shape = Shape::new(function);
    for (id, data) in shape.loops.loops.iter() {
        let edges = incoming(function, &shape.cfg, data.header).map(|(edge, _)| edge);
        let entries: Vec<_> = edges
            .filter(|edge| !shape.loops.contains(id, edge.from))
            .collect();
        if matches!(entries[..], [only] if matches!(function.blocks[only.from].terminator, Terminator::Jump(_)))
        {
            continue;
        }
        funnel(function, &entries, data.header);
    }
    false
}

/// Gives one way back to each loop whose several ways all step a counter alike, so that `sink` can
/// put the step there. An iterator steps before the loop's body, which would hold both values.
pub fn add_latches(function: &mut Function) -> bool {
    let shape = Shape::new(function);
    for (id, data) in shape.loops.loops.iter() {
        let edges = incoming(function, &shape.cfg, data.header).map(|(edge, _)| edge);
        let ways = Vec::from_iter(edges.filter(|edge| shape.loops.contains(id, edge.from)));
        let is_shared = |counter: &Counter| {
            let step = |way: &EdgeId| way.get(function).args[counter.index];
            ways.iter().all(|way| step(way) == step(&ways[0]))
        };
        if ways.len() > 1 && counters(function, &shape, id).iter().any(is_shared) {
            funnel(function, &ways, data.header);
        }
    }
    false
}

/// Leads some edges to a block through a new one, which takes only the arguments that differ.
fn funnel(function: &mut Function, edges: &[EdgeId], block: Block) {
    let middle = function.add_block();
    let mut args = edges[0].get(function).args.clone();
    let differs = |index: usize| {
        edges
            .iter()
            .any(|edge| edge.get(function).args[index] != args[index])
    };
    let varying: Vec<_> = (0..args.len()).filter(|&index| differs(index)).collect();
    for &index in &varying {
        args[index] = function.add_param(middle, function.ty(args[index]));
    }
    function.blocks[middle].terminator = Terminator::Jump(Edge { block, args });
    function.blocks[middle].terminator_origin = function.blocks[edges[0].from].terminator_origin;
    for edge in edges {
        let edge = edge.get_mut(function);
        *edge = Edge {
            block: middle,
            args: varying.iter().map(|&index| edge.args[index]).collect(),
        };
    }
}
