//! Integers of 64 and 128 bits, which travel as two or four longs, the highest first. Most of
//! their arithmetic is written in `core`.

use x4k_ir::{BinaryOp as Ir, Condition, Type, Value};

use super::body::Lowering;
use super::builder::{Flow, Scalars};
use super::layout::int_types;
use super::operators::arithmetic;
use super::place::Place;
use crate::lang::Lang;
use crate::tree::BinaryOp;
use crate::ty::{IntTy, Ty};

impl Lowering<'_, '_, '_> {
    /// An integer of any width.
    pub fn integer(&mut self, int: IntTy, value: i128) -> Scalars {
        let parts = int_types(int).iter().zip((0..int_types(int).len()).rev());
        parts
            .map(|(&ty, place)| self.builder.constant(ty, (value >> (32 * place)) as u32))
            .collect()
    }

    /// An integer or a thin pointer as so many longs.
    pub fn resize(&mut self, parts: &[Value], is_signed: bool, count: usize) -> Scalars {
        let kept = parts[parts.len().saturating_sub(count)..].iter();
        let kept =
            Vec::from_iter(kept.map(|&part| self.builder.convert(part, Type::I32, is_signed)));
        if kept.len() == count {
            return kept;
        }
        let above = match is_signed {
            true => self.builder.binary_with(Ir::ShrS, kept[0], 31),
            false => self.builder.constant(Type::I32, 0),
        };
        [vec![above; count - kept.len()], kept].concat()
    }

    /// The right side of a shift is one value.
    pub fn wide_binary(
        &mut self,
        op: BinaryOp,
        int: IntTy,
        left: Scalars,
        right: Scalars,
    ) -> Flow<Scalars> {
        use BinaryOp::*;
        let choose = |signed, unsigned| if int.is_signed() { signed } else { unsigned };
        let method = match op {
            BitAnd | BitOr | BitXor => {
                let pairs = left.into_iter().zip(right);
                return Ok(pairs
                    .map(|(a, b)| self.builder.binary(arithmetic(op, int), a, b))
                    .collect());
            }
            Ne | Le | Ge => {
                let opposite = if op == Ne {
                    Eq
                } else if op == Le {
                    Gt
                } else {
                    Lt
                };
                let holds = self.wide_binary(opposite, int, left, right)?;
                return Ok(vec![self.builder.compare_with(Condition::Eq, holds[0], 0)]);
            }
            Gt => return self.wide_binary(Lt, int, right, left),
            Eq => Lang::WideEq,
            Lt => choose(Lang::WideLtSigned, Lang::WideLt),
            Add => Lang::WideAdd,
            Sub => Lang::WideSub,
            Mul => Lang::WideMul,
            Div => choose(Lang::WideDivSigned, Lang::WideDiv),
            Rem => choose(Lang::WideRemSigned, Lang::WideRem),
            Shl => Lang::WideShl,
            Shr => choose(Lang::WideShrSigned, Lang::WideShr),
        };
        let unsigned = Ty::int(if int.bits() == 64 {
            IntTy::U64
        } else {
            IntTy::U128
        });
        let right = if op.is_shift() {
            let count = self.builder.convert(right[0], Type::I8, false);
            let count = self.builder.binary_with(Ir::And, count, int.bits() - 1);
            Place::values(Ty::int(IntTy::U8), vec![count])
        } else {
            Place::values(unsigned, right)
        };
        self.call_core(method, unsigned, vec![Place::values(unsigned, left), right])
    }
}
