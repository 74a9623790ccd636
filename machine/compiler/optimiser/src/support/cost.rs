//! Rough sizes in bytes of 68000 code, for weighing one form against another.

use x4k_ir::{BinaryOp, Function, Op, Terminator, Type, UnaryOp, Value};

use super::query::signed_constant;

/// The call itself and, for each argument or result, a move.
pub fn call(args: usize, results: usize) -> i32 {
    4 + 2 * args as i32 + results as i32
}

fn immediate(function: &Function, value: Value) -> i32 {
    match signed_constant(function, value) {
        None | Some(0) => 0,
        Some(-128..=127) => 2,
        Some(_) => function.ty(value).bytes().max(2) as i32,
    }
}

pub fn op(function: &Function, op: &Op) -> i32 {
    match *op {
        Op::Const(_) | Op::Undefined | Op::Address(_) | Op::SlotAddress(_) | Op::Discard(_) => 0,
        Op::Offset(_, bytes) if function.constant(bytes).is_some() => 0,
        Op::Offset(..) => 3,
        Op::Unary(UnaryOp::Truncate | UnaryOp::PtrToInt | UnaryOp::IntToPtr, _) => 0,
        Op::Unary(..) => 2,
        Op::Binary(op, left, right) => match (op, signed_constant(function, right)) {
            (BinaryOp::Add | BinaryOp::Shl | BinaryOp::ShrU | BinaryOp::ShrS, Some(-8..=8)) => 2,
            (
                BinaryOp::Mul | BinaryOp::DivU | BinaryOp::DivS | BinaryOp::RemU | BinaryOp::RemS,
                _,
            ) => 4 + 2 * i32::from(function.ty(left) == Type::I32) + immediate(function, right),
            _ => 2 + immediate(function, right),
        },
        Op::Compare(_, _, right) => 2 + immediate(function, right),
        Op::Load { .. } => 3,
        Op::Store { value, .. } => 4 + immediate(function, value),
        Op::Copy { bytes, .. } => (4 + bytes.min(12)) as i32,
        Op::Fill { count, .. } => (4 + count.min(8)) as i32,
        Op::Call(_, ref args) => call(args.len(), 0),
        Op::Intrinsic(x4k_ir::Intrinsic::Fence, _) => 0,
        Op::Intrinsic(..) => 2,
        Op::Check { .. } => 4,
    }
}

pub fn terminator(terminator: &Terminator) -> i32 {
    match terminator {
        Terminator::Jump(edge) => 1 + edge.args.len() as i32,
        Terminator::Branch { .. } | Terminator::Panic(_) => 2,
        Terminator::Switch { cases, .. } => 2 + 4 * cases.len() as i32,
        Terminator::Return(_) | Terminator::Unreachable => 0,
    }
}

pub fn function(function: &Function) -> i32 {
    let blocks = function.blocks.values().map(|block| {
        let insts = block.insts.iter();
        let insts = insts.map(|&inst| op(function, &function.insts[inst].op));
        insts.sum::<i32>() + terminator(&block.terminator)
    });
    blocks.sum()
}
