//! Chooses among equal operations the one that suits the 68000, and tells the back end what fits.

use x4k_ir::{
    BinaryOp, Block, Condition, Function, Inst, Op, Table, Terminator, Type, UnaryOp, Value,
};

use super::Context;
use super::narrow::comparison_in;
use crate::support::edit::Emitter;
use crate::support::query::{defining_inst, homes, is_leaf, use_counts};
use crate::support::range::Range;

/// `simplify` must not follow, since it would undo much of this.
pub fn cheapen(context: Context, function: &mut Function) -> bool {
    let (uses, homes) = (use_counts(function), homes(function));
    let mut emitter = Emitter::new(function);
    for &block in &context.local.shape.cfg.order {
        let terminator = emitter.function.blocks[block].terminator.clone();
        emitter.rewrite(block, |emitter, inst| {
            let ranges = context.operand_ranges(emitter.function, inst);
            let mut op = emitter.function.insts[inst].op.clone();
            let results = &emitter.function.insts[inst].results;
            if matches!(terminator, Terminator::Branch { condition, .. } if results[..] == [condition]) {
                share_bound(emitter, &mut op, &terminator);
            } else {
                sum_indices(context, emitter, &mut op, inst, (&uses, &homes, block));
            }
            extend_by_sign(emitter.function, &mut op, ranges[0]);
            show_short_factors(emitter, &mut op, ranges);
            compare_words(emitter, &mut op, ranges[0]);
            emitter.function.insts[inst].op = op;
            true
        });
    }
    false
}

/// `EXT` is shorter than clearing the high bits, unless the value comes straight from memory.
fn extend_by_sign(function: &Function, op: &mut Op, range: Range) {
    if let Op::Unary(op @ UnaryOp::ZeroExtend, operand) = op
        && range.bounds(true).0 >= 0
        && !matches!(function.op_of(*operand), Some(Op::Load { .. }))
    {
        *op = UnaryOp::SignExtend;
    }
}

/// The back end multiplies and divides in one instruction where it sees that operands are words.
fn show_short_factors(emitter: &mut Emitter, op: &mut Op, ranges: [Range; 2]) {
    let (readings, left, right): (&[bool], _, _) = match op {
        Op::Binary(BinaryOp::Mul, left, right) => (&[true, false], left, right),
        Op::Binary(BinaryOp::DivU | BinaryOp::RemU, left, right) => (&[false], left, right),
        Op::Binary(BinaryOp::DivS | BinaryOp::RemS, left, right) => (&[true], left, right),
        _ => return,
    };
    let fitting = |signed| {
        ranges
            .iter()
            .filter(|range| range.fits(Type::I16, signed))
            .count()
    };
    let signed = readings
        .iter()
        .copied()
        .max_by_key(|&signed| (fitting(signed), signed))
        .unwrap_or(true);
    let extension = if signed {
        UnaryOp::SignExtend
    } else {
        UnaryOp::ZeroExtend
    };
    for (operand, range) in [left, right].into_iter().zip(ranges) {
        let is_evident = match emitter.function.op_of(*operand) {
            Some(&Op::Unary(op, _)) => op == extension,
            other => matches!(other, Some(Op::Const(_))),
        };
        if range.ty == Type::I32 && range.fits(Type::I16, signed) && !is_evident {
            let low = emitter.resize(*operand, Type::I16);
            *operand = emitter.convert(low, Type::I32, extension);
        }
    }
}

/// A long that fits a word is compared with a constant as a word.
fn compare_words(emitter: &mut Emitter, op: &mut Op, range: Range) {
    if let Op::Compare(condition, left, right)
    | Op::Check {
        condition,
        left,
        right,
        ..
    } = op
        && emitter.function.ty(*left) == Type::I32
        && let Some(bits) = emitter.function.constant(*right).filter(|&bits| bits != 0)
        && let Some(narrow) = comparison_in(
            Type::I16,
            *condition,
            [range, Range::constant(Type::I32, bits)],
        )
    {
        (*condition, *left, *right) = (
            narrow,
            emitter.resize(*left, Type::I16),
            emitter.constant(Type::I16, bits),
        );
    }
}

/// A clamp compares with the constant that it then takes, which packs better than one beside it.
fn share_bound(emitter: &mut Emitter, op: &mut Op, branch: &Terminator) {
    let Op::Compare(condition, _, right) = op else {
        return;
    };
    let function = &*emitter.function;
    let inclusive = match condition {
        Condition::LtU => Condition::LeU,
        Condition::GeU => Condition::GtU,
        Condition::LtS => Condition::LeS,
        Condition::GeS => Condition::GtS,
        _ => return,
    };
    let ty = function.ty(*right);
    let Some(bits) = function
        .constant(*right)
        .filter(|&bits| bits != 0 && bits != ty.mask() / 2 + 1)
    else {
        return;
    };
    let mut args = branch.edges().flat_map(|edge| &edge.args);
    if args.any(|&arg| function.ty(arg) == ty && function.constant(arg) == Some(bits - 1)) {
        (*condition, *right) = (inclusive, emitter.constant(ty, bits - 1));
    }
}

/// Two word indices into a named object are added as words.
fn sum_indices(
    context: Context,
    emitter: &mut Emitter,
    op: &mut Op,
    inst: Inst,
    (uses, homes, block): (&Table<Value, u32>, &Table<Value, Block>, Block),
) -> Option<()> {
    let (function, loops) = (&*emitter.function, &context.local.shape.loops);
    let Op::Offset(row, column) = *op else {
        return None;
    };
    let Op::Offset(start, first) = function.insts[defining_inst(function, row)?].op else {
        return None;
    };
    let is_local = uses[row] == 1 && loops.innermost(homes[row]) == loops.innermost(block);
    let are_words = function.ty(first) == Type::I16 && function.ty(column) == Type::I16;
    let sum = context
        .local
        .value(function, function.insts[inst].results[0]);
    let is_named = is_leaf(function, start) && matches!(sum.base, crate::facts::Base::Object(_));
    if is_local && are_words && is_named && sum.range.fits(Type::I16, true) {
        *op = Op::Offset(start, emitter.binary(BinaryOp::Add, first, column));
    }
    Some(())
}
