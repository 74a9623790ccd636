//! Combines neighbouring stores of constants.

use std::collections::BTreeMap;

use x4k_ir::{Function, Inst, Module, Op, Symbol, Type, Value, big_endian};

use crate::support::address::split_constant;
use crate::support::edit::Emitter;
use crate::support::query::is_pure;

/// A longer fill is left as it is.
const MAX_FILL_BYTES: u32 = 64;
/// From this length, a loop is shorter than separate stores.
const MIN_FILL_BYTES: usize = 16;

/// Stores and short fills of constants through one pointer, with no other access that could see
/// them in between, are written again with the fewest instructions.
pub fn merge_stores(module: &Module, function: &mut Function) -> bool {
    let mut changed = false;
    let mut emitter = Emitter::new(function);
    for block in emitter.function.blocks.keys() {
        let mut run = Run::default();
        emitter.rewrite(block, |emitter, inst| {
            let function = &*emitter.function;
            let Some(write) = Write::of(function, inst) else {
                if !is_pure(&function.insts[inst].op) && !run.is_missed_by(function, inst) {
                    changed |= std::mem::take(&mut run).finish(module, emitter);
                }
                return true;
            };
            if run.base != Some(write.base) {
                changed |= std::mem::take(&mut run).finish(module, emitter);
            }
            run.add(write, inst);
            false
        });
        changed |= run.finish(module, &mut emitter);
        emitter.function.blocks[block]
            .insts
            .append(&mut emitter.insts);
    }
    changed
}

struct Write {
    base: Value,
    offset: i32,
    bytes: Vec<u8>,
    is_aligned: bool,
}

impl Write {
    fn of(function: &Function, inst: Inst) -> Option<Self> {
        let (address, value, count, align) = match function.insts[inst].op {
            Op::Store {
                address,
                value,
                volatile: false,
            } => (address, value, 1, 1),
            Op::Fill {
                to,
                value,
                count,
                align,
            } => (to, value, count, align),
            _ => return None,
        };
        let width = function.ty(value).bytes();
        let pattern = function
            .constant(value)
            .filter(|_| count <= MAX_FILL_BYTES / width)?
            .to_be_bytes();
        let (base, offset) = split_constant(function, address);
        let bytes = pattern[4 - width as usize..].repeat(count as usize);
        let is_memory = function.constant(base).is_none() && offset.unsigned_abs() < 1 << 24;
        is_memory.then_some(Self {
            base,
            offset,
            bytes,
            is_aligned: width > 1 || align == 2,
        })
    }
}

#[derive(Default)]
struct Run {
    base: Option<Value>,
    bytes: BTreeMap<i32, u8>,
    /// An offset that is known to give an even address.
    even: Option<i32>,
    insts: Vec<Inst>,
}

impl Run {
    fn add(&mut self, write: Write, inst: Inst) {
        self.base = Some(write.base);
        self.even = self.even.or(write.is_aligned.then_some(write.offset));
        self.bytes.extend((write.offset..).zip(write.bytes));
        self.insts.push(inst);
    }

    /// Whether it is a load or store of other bytes through the same pointer.
    fn is_missed_by(&self, function: &Function, inst: Inst) -> bool {
        let data = &function.insts[inst];
        let (address, ty) = match data.op {
            Op::Load {
                address,
                volatile: false,
            } => (address, function.ty(data.results[0])),
            Op::Store {
                address,
                value,
                volatile: false,
            } => (address, function.ty(value)),
            _ => return false,
        };
        let (base, offset) = split_constant(function, address);
        self.base == Some(base)
            && self
                .bytes
                .range(offset..offset.saturating_add(ty.bytes() as i32))
                .next()
                .is_none()
    }

    /// Returns whether it emitted something other than the original instructions.
    fn finish(self, module: &Module, emitter: &mut Emitter) -> bool {
        let Some(base) = self.base else {
            return false;
        };
        let is_aligned = match emitter.function.op_of(base) {
            Some(&Op::Address(Symbol::Global(id))) => module.globals[id].align == 2,
            Some(&Op::SlotAddress(slot)) => emitter.function.slots[slot].align == 2,
            _ => false,
        };
        let pieces = self.pieces(self.even.or(is_aligned.then_some(0)));
        if pieces.len() >= self.insts.len() {
            emitter.insts.extend(self.insts);
            return false;
        }
        let resumed = std::mem::replace(
            &mut emitter.origin,
            emitter.function.insts[self.insts[0]].origin,
        );
        for Piece {
            offset,
            ty,
            bits,
            count,
        } in pieces
        {
            let value = emitter.constant(ty, bits);
            if count == 1 {
                emitter.store(base, offset, value);
            } else {
                let (to, align) = (emitter.offset(base, offset), ty.bytes().min(2));
                emitter.effect(Op::Fill {
                    to,
                    value,
                    count,
                    align,
                });
            }
        }
        emitter.origin = resumed;
        true
    }

    fn pieces(&self, even: Option<i32>) -> Vec<Piece> {
        let mut pieces = Vec::new();
        let mut next = self.bytes.keys().next().copied();
        while let Some(offset) = next {
            let following: Vec<u8> = (offset..)
                .map_while(|at| self.bytes.get(&at).copied())
                .collect();
            let is_even = even.is_some_and(|even| (offset - even) % 2 == 0);
            let ty = match following.len() {
                4.. if is_even => Type::I32,
                2.. if is_even => Type::I16,
                _ => Type::I8,
            };
            let width = ty.bytes() as usize;
            let repeats = following
                .chunks(width)
                .take_while(|&chunk| chunk == &following[..width])
                .count();
            let is_fill = repeats * width >= MIN_FILL_BYTES && (is_even || even.is_none());
            let count = if is_fill { repeats } else { 1 };
            let bits = big_endian(following[..width].iter().copied());
            pieces.push(Piece {
                offset,
                ty,
                bits,
                count: count as u32,
            });
            next = self
                .bytes
                .range(offset + (count * width) as i32..)
                .next()
                .map(|(&at, _)| at);
        }
        pieces
    }
}

struct Piece {
    offset: i32,
    ty: Type,
    bits: u32,
    count: u32,
}
