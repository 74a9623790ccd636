//! Removes block parameters that say nothing new.

use x4k_ir::{Cfg, Function, Table, Value};

use crate::support::edit::Replacements;
use crate::support::shape::incoming;

/// Replaces a parameter that only ever passes one value around, even through other parameters,
/// and one that always equals another of its block. `remove_dead_code` then drops them.
pub fn merge_block_params(function: &mut Function) -> bool {
    let cfg = Cfg::new(function);
    let mut replacements = Replacements::default();
    // Each parameter starts with no value, and becomes itself once it has seen two.
    let mut same: Table<Value, Option<Value>> = function.values.keys().map(Some).collect();
    let blocks = cfg.order[1..].iter().copied();
    let blocks: Vec<_> = blocks
        .filter(|&block| !function.blocks[block].params.is_empty())
        .collect();
    for &param in blocks
        .iter()
        .flat_map(|&block| &function.blocks[block].params)
    {
        same[param] = None;
    }
    let mut settled = false;
    for _ in 0..MAX_ROUNDS {
        settled = true;
        for &block in &blocks {
            let params = &function.blocks[block].params;
            let edges: Vec<_> = incoming(function, &cfg, block)
                .map(|(_, edge)| edge)
                .collect();
            for (index, &param) in params.iter().enumerate() {
                let mut args = edges
                    .iter()
                    .filter_map(|edge| same[edge.args[index]])
                    .filter(|&arg| arg != param);
                let first = args.next();
                let value = if args.all(|arg| Some(arg) == first) {
                    first
                } else {
                    let mirrors = |&other: &usize| {
                        let mut pairs = edges
                            .iter()
                            .map(|edge| (edge.args[other], edge.args[index]));
                        same[params[other]] == Some(params[other])
                            && pairs.all(|(a, b)| a == b || (a, b) == (params[other], param))
                    };
                    Some(params[(0..index).find(mirrors).unwrap_or(index)])
                };
                settled &= std::mem::replace(&mut same[param], value) == value;
            }
        }
        if settled {
            break;
        }
    }
    for &param in blocks
        .iter()
        .flat_map(|&block| &function.blocks[block].params)
    {
        if let Some(value) = same[param].filter(|_| settled) {
            replacements.insert(param, value);
        }
    }
    replacements.apply(function)
}

/// It takes about as many as loops are nested.
const MAX_ROUNDS: usize = 16;
