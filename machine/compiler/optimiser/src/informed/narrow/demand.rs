//! How many of each value's low bits matter.

use x4k_ir::{BinaryOp, Block, Function, Op, Table, Terminator, UnaryOp, Value};

const ALL: u32 = 32;

pub fn demanded_bits(function: &Function, order: &[Block]) -> Table<Value, u32> {
    let mut demand = Table::filled(function.values.len(), 0);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        let mut want = |demand: &mut Table<Value, u32>, value: Value, bits: u32| {
            let bits = bits.min(function.ty(value).bits());
            if bits > demand[value] {
                (demand[value], changed) = (bits, true);
            }
        };
        for data in order.iter().rev().map(|&block| &function.blocks[block]) {
            for edge in data.terminator.edges() {
                for (&arg, &param) in edge.args.iter().zip(&function.blocks[edge.block].params) {
                    let bits = demand[param];
                    want(&mut demand, arg, bits);
                }
            }
            match &data.terminator {
                Terminator::Branch {
                    condition: value, ..
                }
                | Terminator::Switch { value, .. } => want(&mut demand, *value, ALL),
                Terminator::Return(values) => values
                    .iter()
                    .for_each(|&value| want(&mut demand, value, ALL)),
                _ => {}
            }
            for inst in data.insts.iter().rev().map(|&inst| &function.insts[inst]) {
                let bits = inst.results.first().map_or(ALL, |&result| demand[result]);
                let mut wanted = of_operands(function, &inst.op, bits).into_iter();
                inst.op.for_each_operand(|value| {
                    want(&mut demand, value, wanted.next().unwrap_or(ALL))
                });
            }
        }
    }
    demand
}

fn of_operands(function: &Function, op: &Op, bits: u32) -> [u32; 2] {
    use BinaryOp::*;
    match *op {
        Op::Unary(UnaryOp::PtrToInt | UnaryOp::IntToPtr, _) => [ALL; 2],
        Op::Unary(..) => [bits; 2],
        Op::Binary(op, _, right) => match (op, function.constant(right)) {
            (And, Some(mask)) => [bits.min(ALL - mask.leading_zeros()); 2],
            (Add | Sub | Mul | And | Or | Xor, _) => [bits; 2],
            (Shl, count) => [bits.saturating_sub(count.unwrap_or(0)), ALL],
            (ShrU | ShrS, Some(count)) => [bits.saturating_add(count), ALL],
            _ => [ALL; 2],
        },
        _ => [ALL; 2],
    }
}
