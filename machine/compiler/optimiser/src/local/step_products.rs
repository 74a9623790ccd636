//! Strength reduction of a loop's counter times a value that the loop does not change.

use x4k_ir::{BinaryOp, Function, Op, UnaryOp, Value};

use crate::support::edit::{Emitter, Replacements};
use crate::support::induction::{add_variable, counters};
use crate::support::query::{homes, signed_constant, use_counts};
use crate::support::shape::Shape;

/// `base + counter * stride` becomes a variable that moves by `stride`. Constant strides are left
/// to `step_addresses`. It needs preheaders.
pub fn step_products(function: &mut Function) -> bool {
    let shape = Shape::new(function);
    let mut changed = false;
    for id in shape.loops_to_reshape() {
        let Some(entry) = shape.entry(function, id) else {
            continue;
        };
        for counter in counters(function, &shape, id) {
            let blocks = shape.loops.loops[id].blocks.iter();
            let results: Vec<Value> = blocks
                .filter(|&&block| shape.on_every_turn(id, block))
                .flat_map(|&block| &function.blocks[block].insts)
                .flat_map(|&inst| function.insts[inst].results.first().copied())
                .collect();
            let products = combinations(function, &results, BinaryOp::Mul, counter.param);
            for (product, stride) in products {
                let homes = homes(function);
                let is_fixed = |value: Value| !shape.loops.contains(id, homes[value]);
                // A truncation costs nothing, so it has not been hoisted.
                let stride = match function.op_of(stride) {
                    Some(&Op::Unary(UnaryOp::Truncate, wide)) => wide,
                    _ => stride,
                };
                if !is_fixed(stride) || signed_constant(function, stride).is_some() {
                    continue;
                }
                let sum = combinations(function, &results, BinaryOp::Add, product)
                    .pop()
                    .filter(|&(_, base)| is_fixed(base) && use_counts(function)[product] == 1);
                let first = entry.get(function).args[counter.index];
                let (start, step) = Emitter::append(function, entry.from, |emitter| {
                    let stride = emitter.resize(stride, emitter.function.ty(first));
                    let mut start = emitter.binary(BinaryOp::Mul, stride, first);
                    if let Some((_, base)) = sum {
                        start = emitter.binary(BinaryOp::Add, base, start);
                    }
                    let step = emitter.with_constant(BinaryOp::Mul, stride, counter.step as u32);
                    (start, step)
                });
                let variable = add_variable(function, &shape, id, start, |emitter, now| {
                    emitter.binary(BinaryOp::Add, now, step)
                });
                let mut replacements = Replacements::default();
                replacements.insert(sum.map_or(product, |(sum, _)| sum), variable);
                changed |= replacements.apply(function);
            }
        }
    }
    changed
}

/// Those of `results` that apply a commutative `op` to `operand`, each with its other operand.
fn combinations(
    function: &Function,
    results: &[Value],
    op: BinaryOp,
    operand: Value,
) -> Vec<(Value, Value)> {
    let with_other = |&result: &Value| match *function.op_of(result)? {
        Op::Binary(found, a, b) if found == op && a == operand => Some((result, b)),
        Op::Binary(found, a, b) if found == op && b == operand => Some((result, a)),
        _ => None,
    };
    results.iter().filter_map(with_other).collect()
}
