//! Makes a place for code that runs once before a loop.

use x4k_ir::{Edge, Function, Terminator};

use crate::support::shape::{Shape, incoming};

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
        let preheader = function.add_block();
        let params = function.blocks[data.header].params.clone();
        let block = data.header;
        let mut args = entries[0].get(function).args.clone();
        let differs = |index: usize| {
            entries
                .iter()
                .any(|entry| entry.get(function).args[index] != args[index])
        };
        let varying: Vec<_> = (0..args.len()).filter(|&index| differs(index)).collect();
        for &index in &varying {
            args[index] = function.add_param(preheader, function.ty(params[index]));
        }
        function.blocks[preheader].terminator = Terminator::Jump(Edge { block, args });
        function.blocks[preheader].terminator_origin =
            function.blocks[entries[0].from].terminator_origin;
        for entry in entries {
            let edge = entry.get_mut(function);
            *edge = Edge {
                block: preheader,
                args: varying.iter().map(|&index| edge.args[index]).collect(),
            };
        }
    }
    false
}
