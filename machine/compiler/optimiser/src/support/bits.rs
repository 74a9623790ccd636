//! Arithmetic on bits, and what a value's own definition says about its bits.

use x4k_ir::{BinaryOp, Function, Op, UnaryOp, Value};

const DEPTH: u32 = 4;

/// A mask of the bits that may be 1.
pub fn possible_bits(function: &Function, value: Value) -> u32 {
    within(function, value, DEPTH)
}

/// All bits from the highest that is set down.
pub fn fill_down(bits: u32) -> u32 {
    u32::MAX.checked_shr(bits.leading_zeros()).unwrap_or(0)
}

/// All bits from the lowest that is set up.
pub fn fill_up(bits: u32) -> u32 {
    bits | bits.wrapping_neg()
}

fn within(function: &Function, value: Value, depth: u32) -> u32 {
    let ty = function.ty(value);
    let of = |operand| within(function, operand, depth - 1);
    let bits = match function.op_of(value) {
        Some(&Op::Const(bits)) => bits,
        Some(Op::Compare(..)) => 1,
        _ if depth == 0 => u32::MAX,
        Some(&Op::Unary(UnaryOp::ZeroExtend | UnaryOp::Truncate, operand)) => of(operand),
        Some(&Op::Unary(UnaryOp::SignExtend, operand)) => {
            function.ty(operand).signed(of(operand)) as u32
        }
        Some(&Op::Binary(op, left, right)) => match (op, function.constant(right)) {
            (BinaryOp::And, _) => of(left) & of(right),
            (BinaryOp::Or | BinaryOp::Xor, _) => of(left) | of(right),
            (BinaryOp::Add, _) => {
                let (left, right) = (of(left), of(right));
                fill_down(left.saturating_add(right)) & fill_up(left | right)
            }
            (BinaryOp::Mul, Some(factor)) => {
                fill_down(of(left).saturating_mul(factor)) & fill_up(factor)
            }
            (BinaryOp::Shl | BinaryOp::ShrU | BinaryOp::ShrS, Some(count)) => {
                op.evaluate(ty, of(left), count).unwrap_or(u32::MAX)
            }
            (BinaryOp::ShrU | BinaryOp::DivU, _) => fill_down(of(left)),
            (BinaryOp::RemU, Some(divisor)) => fill_down(divisor.wrapping_sub(1)),
            _ => u32::MAX,
        },
        _ => u32::MAX,
    };
    bits & ty.mask()
}
