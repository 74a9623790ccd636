//! Folds what the ranges of values decide.

use x4k_ir::{BinaryOp, Block, Function, Inst, Op, Symbol, Terminator, Type, Value};

use super::Context;
use crate::facts::{Base, Object, decide};
use crate::support::address::split_constant;
use crate::support::bits::fill_down;
use crate::support::edit::{Emitter, Replacements};
use crate::support::query::{is_leaf, use_counts};
use crate::support::shape::EdgeId;

/// Values with one possibility become constants or addresses, checks that cannot fail go, and so
/// do edges that are never taken.
pub fn fold_ranges(context: Context, function: &mut Function) -> bool {
    let uses = use_counts(function);
    let mut replacements = Replacements::default();
    let mut changed = false;
    let mut emitter = Emitter::new(function);
    for &block in &context.local.shape.cfg.order {
        let mut settle = |emitter: &mut Emitter, value: Value| {
            let known = (uses[value] > 0)
                .then(|| sole_value(context, emitter, value))
                .flatten();
            known.inspect(|&known| replacements.insert(value, known));
        };
        emitter.origin = None;
        for param in emitter.function.blocks[block].params.clone() {
            settle(&mut emitter, param);
        }
        let mut simpler = Vec::new();
        emitter.rewrite(block, |emitter, inst| {
            for result in emitter.function.insts[inst].results.clone() {
                settle(emitter, result);
            }
            if let Op::Check { condition, .. } = emitter.function.insts[inst].op {
                let [left, right] = context.local.operands(emitter.function, inst);
                let passes = decide(condition, left, right) == Some(true);
                changed |= passes;
                return !passes;
            }
            simpler.push(inst);
            true
        });
        for inst in simpler {
            changed |= weaken(context, emitter.function, inst, &mut replacements);
        }
        changed |= drop_edges(context, emitter.function, block);
    }
    replacements.apply(function) | changed
}

fn sole_value(context: Context, emitter: &mut Emitter, value: Value) -> Option<Value> {
    let fact = context.local.value(emitter.function, value);
    let bits = fact.range.as_constant().filter(|_| !fact.or_null)?;
    let ty = emitter.function.ty(value);
    let start = if ty == Type::Ptr {
        split_constant(emitter.function, value).0
    } else {
        value
    };
    let leaf = match fact.base {
        _ if is_leaf(emitter.function, start) => return None,
        Base::Zero => return Some(emitter.constant(ty, bits)),
        Base::Object(Object::Global(id)) => Op::Address(Symbol::Global(id)),
        Base::Object(Object::Slot(owner, slot))
            if owner == context.id && !context.facts.is_reentrant(owner) =>
        {
            Op::SlotAddress(slot)
        }
        _ => return None,
    };
    let base = emitter.value(leaf, Type::Ptr);
    Some(emitter.offset(base, bits as i32))
}

/// Operations that do nothing to these operands, or that have a cheaper equal for them.
fn weaken(
    context: Context,
    function: &mut Function,
    inst: Inst,
    replacements: &mut Replacements,
) -> bool {
    let Op::Binary(op, left, right) = function.insts[inst].op else {
        return false;
    };
    let ranges = context.operand_ranges(function, inst);
    let [(_, greatest), (least_right, _)] = ranges.map(|range| range.bounds(false));
    let [left_positive, right_positive] = ranges.map(|range| range.bounds(true).0 >= 0);
    let is_idle = match op {
        BinaryOp::And => function
            .constant(right)
            .is_some_and(|mask| fill_down(greatest as u32) & !mask == 0),
        BinaryOp::RemU => greatest < least_right,
        _ => false,
    };
    let result = function.insts[inst].results[0];
    if is_idle && replacements.resolve(result) == result {
        replacements.insert(result, left);
    }
    let unsigned = match op {
        BinaryOp::DivS if left_positive && right_positive => BinaryOp::DivU,
        BinaryOp::RemS if left_positive && right_positive => BinaryOp::RemU,
        _ => return false,
    };
    function.insts[inst].op = Op::Binary(unsigned, left, right);
    true
}

fn drop_edges(context: Context, function: &mut Function, from: Block) -> bool {
    let is_taken = |index| context.local.is_taken(EdgeId { from, index });
    let terminator = &function.blocks[from].terminator;
    let count = terminator.edges().count();
    if (0..count).all(is_taken) {
        return false;
    }
    let nowhere = function.add_block();
    let terminator: &mut Terminator = &mut function.blocks[from].terminator;
    for (_, edge) in terminator
        .edges_mut()
        .enumerate()
        .filter(|&(index, _)| !is_taken(index))
    {
        *edge = nowhere.into();
    }
    true
}
