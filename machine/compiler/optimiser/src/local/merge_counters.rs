//! Keeps one of two loop variables that stay a constant distance apart.

use x4k_ir::{BinaryOp, Cfg, Function, Type, Value};

use crate::support::address::split_constant;
use crate::support::edit::{Emitter, Replacements};
use crate::support::shape::incoming;

/// The one that goes is made from the other. Zipping with `0..` leaves such a pair.
pub fn merge_counters(function: &mut Function) -> bool {
    if function
        .blocks
        .values()
        .skip(1)
        .all(|block| block.params.len() < 2)
    {
        return false;
    }
    let cfg = Cfg::new(function);
    let mut replacements = Replacements::default();
    for &block in &cfg.order[1..] {
        if !cfg.is_header(block) {
            continue;
        }
        let params = &function.blocks[block].params;
        let edges: Vec<_> = incoming(function, &cfg, block)
            .map(|(_, edge)| edge)
            .collect();
        let lead = |(kept, other): (usize, usize)| {
            let pairs = edges.iter().map(|edge| (edge.args[kept], edge.args[other]));
            let own = (params[kept], params[other]);
            let mut changes = pairs.filter(|&(a, b)| !keeps_distance(function, own, (a, b)));
            let (a, b) = changes
                .next()
                .filter(|&(a, b)| function.ty(a) == function.ty(b))?;
            let first = distance(function, a, b).filter(|&first| first >= 0)?;
            changes
                .all(|(a, b)| distance(function, a, b) == Some(first))
                .then_some((own, first))
        };
        let indices = 0..params.len();
        let pairs = indices
            .clone()
            .flat_map(|a| indices.clone().map(move |b| (a, b)));
        if let Some(((kept, other), ahead)) = pairs.filter(|(a, b)| a != b).find_map(lead) {
            let mut emitter = Emitter::new(function);
            let made = match emitter.function.ty(kept) {
                Type::Ptr => emitter.offset(kept, ahead),
                _ => emitter.with_constant(BinaryOp::Add, kept, ahead as u32),
            };
            emitter.rewrite(block, |_, _| true);
            replacements.insert(other, made);
        }
    }
    replacements.apply(function)
}

/// Whether both arguments are their parameters moved by the same step.
fn keeps_distance(function: &Function, params: (Value, Value), args: (Value, Value)) -> bool {
    let ((a, a_step), (b, b_step)) = (
        split_constant(function, args.0),
        split_constant(function, args.1),
    );
    (a, b) == params && a_step == b_step
}

fn distance(function: &Function, from: Value, to: Value) -> Option<i32> {
    let parts = |value| match function.constant(value) {
        Some(bits) => (None, bits as i32),
        None => {
            let (base, step) = split_constant(function, value);
            (Some(base), step)
        }
    };
    let ((a, a_step), (b, b_step)) = (parts(from), parts(to));
    (a == b).then(|| function.ty(from).signed(b_step.wrapping_sub(a_step) as u32))
}
