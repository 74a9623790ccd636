//! Scalar replacement: the fields of slots become SSA values.

mod fields;

use x4k_ir::{BinaryOp, Block, Cfg, Function, Inst, Op, Slot, Table, Type, Value, big_endian};

use crate::homes::Ledger;
use crate::support::edit::{Emitter, Replacements};
use crate::support::ssa::{SsaBuilder, Variable};
pub use fields::Span;
use fields::{Field, Layout, place};

/// Leaves alone every slot whose address is used for more than accesses at constant offsets.
pub fn promote_slots(function: &mut Function, ledger: &Ledger) -> bool {
    promote_fields(function, &|_| None, ledger)
}

/// Also splits up a slot whose address gets away, if `reached` knows which bytes that exposes.
pub fn promote_fields(
    function: &mut Function,
    reached: &dyn Fn(Slot) -> Option<Vec<Span>>,
    ledger: &Ledger,
) -> bool {
    if function.slots.is_empty() {
        return false;
    }
    let layouts = fields::choose(function, reached);
    if layouts.values().all(|layout| layout.fields.is_empty()) {
        return false;
    }
    for (slot, layout) in function.slots.values().zip(layouts.values()) {
        (layout.fields.iter()).for_each(|it| ledger.lose_part(slot, it.offset, it.ty.bytes()));
    }
    let mut ssa = SsaBuilder::default();
    let declare = |layout: &Layout| {
        layout
            .fields
            .iter()
            .map(|field| ssa.declare(field.ty))
            .collect()
    };
    let mut promoter = Promoter {
        variables: layouts.values().map(declare).collect(),
        layouts: &layouts,
        ssa,
        replacements: Replacements::default(),
        block: Function::ENTRY,
    };
    let cfg = Cfg::new(function);
    let mut emitter = Emitter::new(function);
    for &block in &cfg.order {
        promoter.block = block;
        emitter.rewrite(block, |emitter, inst| !promoter.replace(emitter, inst));
    }
    promoter.ssa.finish(function, &cfg, promoter.replacements);
    true
}

struct Promoter<'a> {
    layouts: &'a Table<Slot, Layout>,
    /// One for each field.
    variables: Table<Slot, Vec<Variable>>,
    ssa: SsaBuilder,
    replacements: Replacements,
    block: Block,
}

impl Promoter<'_> {
    fn variable(&self, slot: Slot, field: Field) -> Option<Variable> {
        let index = self.layouts[slot].fields.binary_search(&field).ok()?;
        Some(self.variables[slot][index])
    }

    fn read(&mut self, emitter: &mut Emitter, slot: Slot, field: Field) -> Option<Value> {
        let variable = self.variable(slot, field)?;
        Some(self.ssa.read(emitter.function, variable, self.block))
    }

    fn set(&mut self, slot: Slot, field: Field, value: Value) -> Option<()> {
        self.ssa
            .write(self.variable(slot, field)?, self.block, value);
        Some(())
    }

    fn field_at(&self, function: &Function, address: Value, ty: Type) -> Option<(Slot, Field)> {
        let (slot, span) = place(function, address, ty.bytes())?;
        let field = Field {
            offset: span.start,
            ty,
        };
        self.variable(slot, field).map(|_| (slot, field))
    }

    /// Returns whether the instruction is no longer needed.
    fn replace(&mut self, emitter: &mut Emitter, inst: Inst) -> bool {
        let function = &*emitter.function;
        match function.insts[inst].op {
            Op::Load {
                address,
                volatile: false,
            } => {
                let result = function.insts[inst].results[0];
                let field = self.field_at(function, address, function.ty(result));
                let value = field.and_then(|(slot, field)| self.read(emitter, slot, field));
                value
                    .inspect(|&value| self.replacements.insert(result, value))
                    .is_some()
            }
            Op::Store {
                address,
                value,
                volatile: false,
            } => {
                let field = self.field_at(function, address, function.ty(value));
                field
                    .inspect(|&(slot, field)| self.store(emitter, slot, field, value))
                    .is_some()
            }
            Op::Fill {
                to, value, count, ..
            } => {
                let ty = function.ty(value);
                let Some((slot, span)) = place(function, to, count.saturating_mul(ty.bytes()))
                else {
                    return false;
                };
                self.fill(emitter, slot, span, value);
                self.layouts[slot].rest(span).is_empty()
            }
            Op::Copy {
                to,
                from,
                bytes,
                align,
            } => self.copy(emitter, to, from, bytes, align),
            Op::Discard(slot) => {
                for &field in &self.layouts[slot].fields {
                    self.set(slot, field, emitter.value(Op::Undefined, field.ty));
                }
                false
            }
            _ => false,
        }
    }

    /// The fields that overlap it change too. That work is dead unless they are really read.
    fn store(&mut self, emitter: &mut Emitter, slot: Slot, field: Field, value: Value) {
        self.set(slot, field, value);
        for &other in &self.layouts[slot].fields {
            if other == field || !other.span().overlaps(field.span()) {
                continue;
            }
            let bits = emitter.resize(value, Type::I32);
            let (end, other_end) = (field.span().end, other.span().end);
            let shift = if other_end > end {
                BinaryOp::Shl
            } else {
                BinaryOp::ShrU
            };
            let distance = end.abs_diff(other_end) * 8;
            let mut bits = emitter.with_constant(shift, bits, distance);
            if !field.span().covers(other.span())
                && let Some(old) = self.read(emitter, slot, other)
            {
                let changed = shift
                    .evaluate(Type::I32, field.ty.mask(), distance)
                    .unwrap_or(0);
                let old = emitter.resize(old, Type::I32);
                let kept = emitter.with_constant(BinaryOp::And, old, !changed);
                bits = emitter.binary(BinaryOp::Or, kept, bits);
            }
            self.set(slot, other, emitter.resize(bits, other.ty));
        }
    }

    fn fill(&mut self, emitter: &mut Emitter, slot: Slot, span: Span, value: Value) {
        let width = emitter.function.ty(value).bytes();
        let pattern = emitter.function.constant(value).map(u32::to_be_bytes);
        for field in self.layouts[slot].within(span) {
            let value = pattern.map_or(value, |pattern| {
                let byte = |at: u32| pattern[(4 - width + (at - span.start) % width) as usize];
                let bits = big_endian((field.offset..field.span().end).map(byte));
                emitter.constant(field.ty, bits)
            });
            self.set(slot, field, value);
        }
    }

    /// The fields inside a copy's range, with offsets from its start.
    fn relative_fields(&self, place: Option<(Slot, Span)>) -> Vec<Field> {
        let fields = place.into_iter().flat_map(|(slot, span)| {
            self.layouts[slot].within(span).map(move |field| Field {
                offset: field.offset - span.start,
                ..field
            })
        });
        fields.collect()
    }

    fn copy(
        &mut self,
        emitter: &mut Emitter,
        to: Value,
        from: Value,
        bytes: u32,
        align: u32,
    ) -> bool {
        let (target, source) = (
            place(emitter.function, to, bytes),
            place(emitter.function, from, bytes),
        );
        let (taken, given) = (self.relative_fields(target), self.relative_fields(source));
        if taken.is_empty() && given.is_empty() {
            return false;
        }
        let absolute = |(slot, span): (Slot, Span), field: Field| {
            (
                slot,
                Field {
                    offset: field.offset + span.start,
                    ..field
                },
            )
        };
        let mut values = Vec::new();
        for (slot, field) in given
            .iter()
            .filter_map(|&field| Some(absolute(source?, field)))
        {
            values.extend(self.read(emitter, slot, field));
        }
        // Each end has the other's fields unless those bytes stay in memory there.
        for &field in &taken {
            let value = match given.binary_search(&field) {
                Ok(index) => values[index],
                Err(_) => emitter.load(from, field.offset as i32, field.ty),
            };
            if let Some((slot, field)) = target.map(|target| absolute(target, field)) {
                self.set(slot, field, value);
            }
        }
        for (&field, value) in given.iter().zip(values) {
            let hides = |&other: &Field| other.ty > field.ty && other.span().covers(field.span());
            if !taken.contains(&field) && !given.iter().any(hides) {
                emitter.store(to, field.offset as i32, value);
            }
        }
        let mut moved: Vec<_> = taken
            .iter()
            .chain(&given)
            .map(|field| field.span())
            .collect();
        moved.sort_by_key(|span| span.start);
        for gap in Span::new(0, bytes).without(moved) {
            let is_defined = source.is_none_or(|(slot, span)| {
                !self.layouts[slot]
                    .rest(Span::new(span.start + gap.start, gap.bytes()))
                    .is_empty()
            });
            if is_defined {
                let copy = Op::Copy {
                    to: emitter.offset(to, gap.start as i32),
                    from: emitter.offset(from, gap.start as i32),
                    bytes: gap.bytes(),
                    align: if gap.start.is_multiple_of(2) {
                        align
                    } else {
                        1
                    },
                };
                emitter.effect(copy);
            }
        }
        true
    }
}
