//! Computes in fewer bits what needs no more: because the values are small, or because only their
//! low bits are used.

mod demand;
mod plan;

use x4k_ir::{BinaryOp, Function, Inst, Op, Table, Terminator, Type, UnaryOp, Value};

use super::Context;
use crate::support::edit::{Emitter, Replacements};
use crate::support::query::placed_insts;
use plan::Plan;
pub use plan::comparison_in;

/// Values that are computed from each other are narrowed together, if that saves more than the
/// extensions cost. The conversions that this leaves back to back are for `simplify`.
pub fn narrow(context: Context, function: &mut Function) -> bool {
    let demand = demand::demanded_bits(function, &context.local.shape.cfg.order);
    let plans = [Type::I16, Type::I8].into_iter();
    let mut plans = plans.map(|to| Plan::new(context, function, &demand, to));
    match plans.find(|plan| !plan.is_empty()) {
        Some(plan) => {
            rewrite(context, function, &plan);
            drop_masks(function, &demand);
            true
        }
        None => drop_masks(function, &demand),
    }
}

/// An `and` does nothing if it keeps all the bits that matter.
fn drop_masks(function: &mut Function, demand: &Table<Value, u32>) -> bool {
    let mut replacements = Replacements::default();
    for inst in placed_insts(function).map(|inst| &function.insts[inst]) {
        if let Op::Binary(BinaryOp::And, left, right) = inst.op
            && let (Some(mask), Some(&bits)) =
                (function.constant(right), demand.get(inst.results[0]))
            && (1..=mask.trailing_ones()).contains(&bits)
        {
            replacements.insert(inst.results[0], left);
        }
    }
    replacements.apply(function)
}

fn rewrite(context: Context, function: &mut Function, plan: &Plan) {
    let to = plan.to;
    let order = &context.local.shape.cfg.order;
    let mut replacements = Replacements::default();
    let mut emitter = Emitter::new(function);
    for &block in order {
        let mut widen = |emitter: &mut Emitter, old: Value, new: Value| {
            let extend = context.range(emitter.function, old).extension_from(to);
            let wide = emitter.convert(
                new,
                emitter.function.ty(old),
                extend.unwrap_or(UnaryOp::SignExtend),
            );
            replacements.insert(old, wide);
        };
        emitter.origin = None;
        for old in std::mem::take(&mut emitter.function.blocks[block].params) {
            if plan.narrows(old) {
                let new = emitter.function.add_param(block, to);
                widen(&mut emitter, old, new);
            } else {
                emitter.function.blocks[block].params.push(old);
            }
        }
        emitter.rewrite(block, |emitter, inst| {
            let result = emitter.function.insts[inst].results.first().copied();
            if let Some(old) = result.filter(|&result| plan.narrows(result)) {
                let new = narrow_definition(emitter, inst, to);
                widen(emitter, old, new);
                return false;
            }
            narrow_operands(context, emitter, inst, plan);
            true
        });
    }
    for &block in order {
        let mut terminator = std::mem::replace(
            &mut function.blocks[block].terminator,
            Terminator::Unreachable,
        );
        Emitter::append(function, block, |emitter| {
            for edge in terminator.edges_mut() {
                for (index, arg) in edge.args.iter_mut().enumerate() {
                    let param = emitter.function.blocks[edge.block].params[index];
                    *arg = emitter.resize(*arg, emitter.function.ty(param));
                }
            }
        });
        function.blocks[block].terminator = terminator;
    }
    replacements.apply(function);
}

fn narrow_definition(emitter: &mut Emitter, inst: Inst, to: Type) -> Value {
    let data = &emitter.function.insts[inst];
    let wide = emitter.function.ty(data.results[0]);
    match data.op {
        Op::Unary(op @ (UnaryOp::Neg | UnaryOp::Not), operand) => {
            let operand = emitter.resize(operand, to);
            emitter.value(Op::Unary(op, operand), to)
        }
        Op::Unary(op, operand) => emitter.convert(operand, to, op),
        Op::Binary(op, left, right) => {
            let (left, right) = (emitter.resize(left, to), emitter.resize(right, to));
            emitter.binary(op, left, right)
        }
        Op::Load { address, .. } => emitter.load(address, (wide.bytes() - to.bytes()) as i32, to),
        _ => unreachable!("the plan narrows nothing else"),
    }
}

/// Comparisons and addresses take narrowed operands as they are.
fn narrow_operands(context: Context, emitter: &mut Emitter, inst: Inst, plan: &Plan) {
    let mut op = emitter.function.insts[inst].op.clone();
    match &mut op {
        Op::Compare(condition, left, right)
        | Op::Check {
            condition,
            left,
            right,
            ..
        } if plan.narrows(*left) || plan.narrows(*right) => {
            let ranges = context.operand_ranges(emitter.function, inst);
            let Some(narrow) = comparison_in(plan.to, *condition, ranges) else {
                return;
            };
            (*condition, *left, *right) = (
                narrow,
                emitter.resize(*left, plan.to),
                emitter.resize(*right, plan.to),
            );
        }
        Op::Offset(_, index)
            if plan.narrows(*index) && plan.takes_index(context, emitter.function, inst) =>
        {
            *index = emitter.resize(*index, plan.to);
        }
        _ => return,
    }
    emitter.function.insts[inst].op = op;
}
