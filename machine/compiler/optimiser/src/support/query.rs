//! Questions about a function that need no analysis.

use x4k_ir::{Block, Function, Inst, Op, Table, Value, ValueDef};

/// Gives its result from its operands alone, and does nothing else.
pub fn is_pure(op: &Op) -> bool {
    op.is_leaf()
        || matches!(
            op,
            Op::Offset(..) | Op::Unary(..) | Op::Binary(..) | Op::Compare(..)
        )
}

/// May go when its result is not used.
pub fn is_removable(op: &Op) -> bool {
    is_pure(op)
        || matches!(
            op,
            Op::Load {
                volatile: false,
                ..
            }
        )
}

pub fn is_leaf(function: &Function, value: Value) -> bool {
    function.op_of(value).is_some_and(Op::is_leaf)
}

pub fn is_undefined(function: &Function, value: Value) -> bool {
    function.op_of(value) == Some(&Op::Undefined)
}

pub fn signed_constant(function: &Function, value: Value) -> Option<i32> {
    Some(function.ty(value).signed(function.constant(value)?))
}

pub fn defining_inst(function: &Function, value: Value) -> Option<Inst> {
    match function.values[value].def {
        ValueDef::Result(inst) => Some(inst),
        ValueDef::Param(_) => None,
    }
}

/// Every instruction that is in a block.
pub fn placed_insts(function: &Function) -> impl Iterator<Item = Inst> {
    let blocks = function.blocks.values();
    blocks.flat_map(|block| block.insts.iter().copied())
}

pub fn use_counts(function: &Function) -> Table<Value, u32> {
    let mut counts = Table::filled(function.values.len(), 0);
    for block in function.blocks.values() {
        for &inst in &block.insts {
            (function.insts[inst].op).for_each_operand(|value| counts[value] += 1);
        }
        (block.terminator).for_each_operand(|value| counts[value] += 1);
    }
    counts
}

/// The block that defines each value.
pub fn homes(function: &Function) -> Table<Value, Block> {
    let mut homes = Table::filled(function.values.len(), Function::ENTRY);
    for (block, data) in function.blocks.iter() {
        let insts = data.insts.iter();
        let results = insts.flat_map(|&inst| &function.insts[inst].results);
        for &value in data.params.iter().chain(results) {
            homes[value] = block;
        }
    }
    homes
}
