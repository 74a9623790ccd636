//! Takes addresses and sums apart.

use x4k_ir::{BinaryOp, Function, GlobalId, Op, Slot, Symbol, Value};

use super::query::signed_constant;

/// The value as another plus a constant: bytes for a pointer, and wrapping for an integer.
pub fn split_constant(function: &Function, mut value: Value) -> (Value, i32) {
    let mut total = 0i32;
    while let Some(&(Op::Offset(base, step) | Op::Binary(BinaryOp::Add, base, step))) =
        function.op_of(value)
        && let Some(step) = signed_constant(function, step)
    {
        (value, total) = (base, total.wrapping_add(step));
    }
    (value, function.ty(value).signed(total as u32))
}

/// What a global's initial contents can hold: a number, or a symbol's address plus one.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Datum {
    pub symbol: Option<Symbol>,
    pub bits: u32,
}

impl Datum {
    pub fn of(function: &Function, value: Value) -> Option<Self> {
        let (base, addend) = split_constant(function, value);
        let (symbol, bits) = match *function.op_of(base)? {
            Op::Const(bits) if base == value => (None, bits),
            Op::Address(symbol) => (Some(symbol), addend as u32),
            _ => return None,
        };
        Some(Self { symbol, bits })
    }
}

/// The pointer that all offsets start from.
pub fn root(function: &Function, mut pointer: Value) -> Value {
    while let Some(&Op::Offset(base, _)) = function.op_of(pointer) {
        pointer = base;
    }
    pointer
}

pub fn slot_and_offset(function: &Function, pointer: Value) -> Option<(Slot, i32)> {
    let (base, offset) = split_constant(function, pointer);
    match function.op_of(base)? {
        Op::SlotAddress(slot) => Some((*slot, offset)),
        _ => None,
    }
}

pub fn global_and_offset(function: &Function, pointer: Value) -> Option<(GlobalId, i32)> {
    let (base, offset) = split_constant(function, pointer);
    match function.op_of(base)? {
        Op::Address(Symbol::Global(global)) => Some((*global, offset)),
        _ => None,
    }
}

/// Points into an object, and so is not null.
pub fn is_in_object(function: &Function, pointer: Value) -> bool {
    let root = root(function, pointer);
    match function.op_of(root) {
        Some(Op::Address(_) | Op::SlotAddress(_)) => true,
        Some(Op::Const(_)) => false,
        _ => root != pointer,
    }
}

/// The pointer that an operation shows to be in an object, by using it.
pub fn shown_in_object(function: &Function, op: &Op) -> Option<Value> {
    match *op {
        Op::Offset(base, bytes) => function
            .constant(bytes)
            .filter(|&bytes| bytes != 0)
            .map(|_| base),
        Op::Load {
            address,
            volatile: false,
        }
        | Op::Store {
            address,
            volatile: false,
            ..
        } => Some(address),
        _ => None,
    }
}
