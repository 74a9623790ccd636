//! Floats, which only the interpreter computes with. Each travels as the integer of its bits.

use rustc_hash::FxHashSet;
use x4k_ir::float::FloatOp;
use x4k_ir::{Intrinsic, Op, Symbol, Type, Value};

use super::Context;
use super::body::Lowering;
use super::builder::Scalars;
use super::layout::{int_of, int_types};
use crate::diagnostics::Result;
use crate::tree::BinaryOp;
use crate::ty::{FloatTy, IntTy, Ty, TyKind};
use crate::unsupported::Feature;

impl Lowering<'_, '_, '_> {
    pub fn float(&mut self, ty: Ty, digits: &str) -> Scalars {
        let bits = match ty.kind() {
            TyKind::Float(FloatTy::F32) => digits.parse().map_or(0, f32::to_bits).into(),
            _ => digits.parse().map_or(0, f64::to_bits).into(),
        };
        self.integer(int_of(ty), bits)
    }

    fn compute(&mut self, op: FloatOp, left: &[Value], right: &[Value], result: IntTy) -> Scalars {
        let op = vec![self.builder.constant(Type::I32, op as u32)];
        let operands = [
            op,
            self.resize(left, false, 4),
            self.resize(right, false, 4),
        ]
        .concat();
        let bits =
            (self.builder).emit_many(Op::Intrinsic(Intrinsic::Float, operands), &[Type::I32; 4]);
        let types = int_types(result);
        let parts = bits[4 - types.len()..].iter().zip(types);
        parts
            .map(|(&part, &ty)| self.builder.convert(part, ty, false))
            .collect()
    }

    fn widened(&mut self, float: FloatTy, value: &[Value]) -> Scalars {
        match float {
            FloatTy::F32 => self.compute(FloatOp::Widen, value, value, IntTy::U64),
            FloatTy::F64 => value.to_vec(),
        }
    }

    fn narrowed(&mut self, float: FloatTy, value: Scalars) -> Scalars {
        match float {
            FloatTy::F32 => self.compute(FloatOp::Narrow, &value, &value, IntTy::U32),
            FloatTy::F64 => value,
        }
    }

    /// An `f64` has bits enough that rounding its result again gives that of an `f32`.
    pub fn float_binary(
        &mut self,
        op: BinaryOp,
        float: FloatTy,
        left: &[Value],
        right: &[Value],
    ) -> Scalars {
        let (left, right) = (self.widened(float, left), self.widened(float, right));
        let (own, left, right) = match op {
            BinaryOp::Gt => (FloatOp::Lt, right, left),
            BinaryOp::Ge => (FloatOp::Le, right, left),
            BinaryOp::Lt => (FloatOp::Lt, left, right),
            BinaryOp::Le => (FloatOp::Le, left, right),
            BinaryOp::Eq => (FloatOp::Eq, left, right),
            BinaryOp::Ne => (FloatOp::Ne, left, right),
            BinaryOp::Add => (FloatOp::Add, left, right),
            BinaryOp::Sub => (FloatOp::Sub, left, right),
            BinaryOp::Mul => (FloatOp::Mul, left, right),
            BinaryOp::Div => (FloatOp::Div, left, right),
            _ => (FloatOp::Rem, left, right),
        };
        if op.is_comparison() {
            return self.compute(own, &left, &right, IntTy::U8);
        }
        let result = self.compute(own, &left, &right, IntTy::U64);
        self.narrowed(float, result)
    }

    /// One of the types is a float, and the other a float or an integer.
    pub fn float_cast(&mut self, from: Ty, value: Scalars, to: Ty) -> Scalars {
        let (source, target) = (int_of(from), int_of(to));
        let TyKind::Float(float) = from.kind() else {
            let op = if source.is_signed() {
                FloatOp::FromSigned
            } else {
                FloatOp::FromUnsigned
            };
            let value = self.resize(&value, source.is_signed(), 4);
            let width = self.usize(target.bits());
            return self.compute(op, &value, &[width], target);
        };
        let value = self.widened(float, &value);
        if let TyKind::Float(float) = to.kind() {
            return self.narrowed(float, value);
        }
        let op = if target.is_signed() {
            FloatOp::ToSigned
        } else {
            FloatOp::ToUnsigned
        };
        let width = self.usize(target.bits());
        self.compute(op, &value, &[width], target)
    }
}

impl Context<'_, '_> {
    /// Blames the author's last line on the way to a float's arithmetic.
    pub fn refuse_floats_at_run_time(&self) -> Result<()> {
        let module = &self.module;
        let mut waiting = Vec::from_iter(module.roots().map(|root| (Symbol::Function(root), None)));
        let mut seen = FxHashSet::default();
        while let Some((symbol, way)) = waiting.pop() {
            match symbol {
                _ if !seen.insert(symbol) => {}
                Symbol::Global(id) => {
                    let relocations = module.globals[id].relocations.iter();
                    waiting.extend(relocations.map(|relocation| (relocation.symbol, way)));
                }
                Symbol::Function(id) => {
                    for inst in module.functions[id].insts.values() {
                        let way = || self.author_span(inst.origin.as_slice()).or(way);
                        if let Op::Intrinsic(Intrinsic::Float, _) = inst.op {
                            let span = way().unwrap_or_else(proc_macro2::Span::call_site);
                            return Err(self.program.unsupported(span, Feature::Floats));
                        }
                        waiting.extend(inst.op.symbol().map(|next| (next, way())));
                    }
                }
            }
        }
        Ok(())
    }
}
