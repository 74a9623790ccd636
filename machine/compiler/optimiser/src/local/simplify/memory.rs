//! Rules for addresses, and for accesses that need no knowledge of other accesses.

use x4k_ir::{BinaryOp, Global, Inst, Op, Section, Type, UnaryOp, Value, big_endian};

use super::Simplifier;
use crate::support::address::global_and_offset;
use crate::support::query::{is_undefined, signed_constant};

/// The type that moves so many bytes at once.
fn scalar(bytes: u32, align: u32) -> Option<Type> {
    match (bytes, align) {
        (1, _) => Some(Type::I8),
        (2, 2) => Some(Type::I16),
        (4, 2) => Some(Type::I32),
        _ => None,
    }
}

/// The bytes, unless they are out of bounds or any is part of a pointer.
fn plain_bytes(global: &Global, offset: u32, length: u32) -> Option<&[u8]> {
    let end = offset.checked_add(length)?;
    let mut relocations = global.relocations.iter();
    let relocated = relocations.any(|r| r.offset < end && offset < r.offset + 4);
    global
        .bytes
        .get(offset as usize..end as usize)
        .filter(|_| !relocated)
}

impl<'a> Simplifier<'a> {
    /// The constant part of an address goes outermost, as an `I32`.
    pub(super) fn simplify_offset(&mut self, base: Value, bytes: Value) -> Option<Value> {
        if is_undefined(self.function, base) || is_undefined(self.function, bytes) {
            return Some(base);
        }
        let inner = match self.op(base) {
            Some(&Op::Offset(inner, first)) => self.bits(first).map(|first| (inner, first)),
            _ => None,
        };
        if let Some(step) = signed_constant(self.function, bytes) {
            return match (self.bits(base), inner) {
                _ if step == 0 => Some(base),
                (Some(address), _) => {
                    Some(self.constant(Type::Ptr, address.wrapping_add_signed(step)))
                }
                (_, Some((inner, first))) => {
                    Some(self.offset(inner, first.wrapping_add_signed(step)))
                }
                _ => (self.ty(bytes) != Type::I32).then(|| self.offset(base, step as u32)),
            };
        }
        let (base, index, constant) = match (inner, self.as_extension(bytes)) {
            (Some((inner, first)), _) => (inner, bytes, first),
            (_, Some((op, narrow))) if self.ty(bytes) == Type::I32 => match (op, self.ty(narrow)) {
                (_, Type::I8) => (base, self.unary(op, narrow, Type::I16), 0),
                (UnaryOp::SignExtend, _) => (base, narrow, 0),
                _ => return None,
            },
            _ => {
                let (index, constant) = self.split_index(bytes)?;
                (base, index, constant)
            }
        };
        let moved = self.build(Op::Offset(base, index), Type::Ptr);
        Some(self.offset(moved, constant))
    }

    /// `(i + c) * size` as `i * size` and `c * size`. Only an `I32` wraps as the address does.
    fn split_index(&mut self, index: Value) -> Option<(Value, u32)> {
        if self.ty(index) != Type::I32 {
            return None;
        }
        match self.as_with_constant(index)? {
            (BinaryOp::Add, inner, step) if self.is_used_once(index) => Some((inner, step)),
            (op @ (BinaryOp::Mul | BinaryOp::Shl), inner, scale) if self.is_used_once(index) => {
                let (inner, step) = self.split_index(inner)?;
                let step = op.evaluate(Type::I32, step, scale)?;
                Some((self.with_constant(op, inner, scale), step))
            }
            _ => None,
        }
    }

    fn read_only_at(&self, address: Value) -> Option<(&'a Global, u32)> {
        let (id, offset) = global_and_offset(self.function, address)?;
        let global = &self.module.globals[id];
        (global.section != Section::Variable).then_some((global, offset as u32))
    }

    fn read_constant(&mut self, address: Value, ty: Type) -> Option<Value> {
        let (global, offset) = self.read_only_at(address)?;
        if let Some(bytes) = plain_bytes(global, offset, ty.bytes()) {
            return Some(self.constant(ty, big_endian(bytes.iter().copied())));
        }
        let mut relocations = global.relocations.iter();
        let relocation = relocations.find(|r| r.offset == offset && ty == Type::Ptr)?;
        let target = self.build(Op::Address(relocation.symbol), ty);
        let addend = big_endian(global.bytes[offset as usize..][..4].iter().copied());
        Some(self.offset(target, addend))
    }

    /// Returns whether the instruction has gone.
    pub(super) fn fold_access(&mut self, inst: Inst) -> bool {
        match self.function.insts[inst].op {
            Op::Load {
                address,
                volatile: false,
            } => {
                let result = self.function.insts[inst].results[0];
                let known = self.read_constant(address, self.ty(result));
                known
                    .inspect(|&value| self.replace(result, value))
                    .is_some()
            }
            Op::Store {
                value,
                volatile: false,
                ..
            } => is_undefined(self.function, value),
            Op::Copy {
                to, from, bytes, ..
            } if to == from || bytes == 0 => true,
            Op::Copy {
                to,
                from,
                bytes,
                align,
            } => self.copy_as_fill(to, from, bytes, align).is_some(),
            Op::Fill { count: 0, .. } => true,
            Op::Fill {
                to,
                value,
                count,
                align,
            } => {
                let ty = self.ty(value);
                let whole = scalar(count.saturating_mul(ty.bytes()), align);
                let value = match (self.bits(value), whole) {
                    _ if is_undefined(self.function, value) => return true,
                    _ if count == 1 => value,
                    (Some(bits), Some(whole)) => {
                        self.constant(whole, bits * (u32::MAX / ty.mask()))
                    }
                    _ => return false,
                };
                self.emit(
                    Op::Store {
                        address: to,
                        value,
                        volatile: false,
                    },
                    &[],
                );
                true
            }
            _ => false,
        }
    }

    /// A constant that only repeats one short pattern need not be stored.
    fn copy_as_fill(&mut self, to: Value, from: Value, bytes: u32, align: u32) -> Option<()> {
        let (global, offset) = self.read_only_at(from)?;
        let data = plain_bytes(global, offset, bytes)?;
        let ty = [1, 2, 4]
            .into_iter()
            .filter_map(|width| scalar(width, align))
            .find(|ty| {
                let width = ty.bytes() as usize;
                data.chunks(width)
                    .all(|chunk| Some(chunk) == data.get(..width))
            })?;
        let bits = big_endian(data[..ty.bytes() as usize].iter().copied());
        let value = self.constant(ty, bits);
        let count = bytes / ty.bytes();
        self.emit(
            Op::Fill {
                to,
                value,
                count,
                align,
            },
            &[],
        );
        Some(())
    }
}
