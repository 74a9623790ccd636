//! Chooses among equal operations the one that suits the 68000, and tells the back end what fits.

use x4k_ir::{BinaryOp, Function, Op, Type, UnaryOp};

use super::Context;
use crate::support::edit::Emitter;

/// Small values are extended by their sign, which is shorter unless they come straight from memory.
/// The operands of long multiplications and divisions that fit a word are shown to, and long
/// comparisons of such values with constants become word comparisons. `simplify` must not follow.
pub fn cheapen(context: Context, function: &mut Function) -> bool {
    let mut emitter = Emitter::new(function);
    for &block in &context.local.shape.cfg.order {
        emitter.rewrite(block, |emitter, inst| {
            let function = &*emitter.function;
            let ranges = context.operand_ranges(function, inst);
            let mut op = function.insts[inst].op.clone();
            match &mut op {
                Op::Unary(op @ UnaryOp::ZeroExtend, operand) => {
                    let is_loaded = matches!(function.op_of(*operand), Some(Op::Load { .. }));
                    if ranges[0].bounds(true).0 >= 0 && !is_loaded {
                        *op = UnaryOp::SignExtend;
                    }
                }
                Op::Binary(
                    op @ (BinaryOp::Mul
                    | BinaryOp::DivU
                    | BinaryOp::DivS
                    | BinaryOp::RemU
                    | BinaryOp::RemS),
                    left,
                    right,
                ) if function.ty(*left) == Type::I32 => {
                    let readings: &[bool] = match op {
                        BinaryOp::Mul => &[true, false],
                        BinaryOp::DivU | BinaryOp::RemU => &[false],
                        _ => &[true],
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
                        if range.fits(Type::I16, signed) && !is_evident {
                            let low = emitter.resize(*operand, Type::I16);
                            *operand = emitter.convert(low, Type::I32, extension);
                        }
                    }
                }
                Op::Compare(condition, left, right)
                | Op::Check {
                    condition,
                    left,
                    right,
                    ..
                } if function.ty(*left) == Type::I32 => {
                    if let Some(bits) = function.constant(*right).filter(|&bits| bits != 0)
                        && let Some(narrow) =
                            super::narrow::comparison_in(Type::I16, *condition, ranges)
                    {
                        (*condition, *left, *right) = (
                            narrow,
                            emitter.resize(*left, Type::I16),
                            emitter.constant(Type::I16, bits),
                        );
                    }
                }
                _ => {}
            }
            emitter.function.insts[inst].op = op;
            true
        });
    }
    false
}
