//! `for` loops. Those over integer ranges, arrays and slices count directly, with no iterator.

use x4k_ir::{BinaryOp as Ir, Condition, Type, Value};

use super::body::Lowering;
use super::builder::{Flow, Join, Scalars, reached};
use super::layout::{array_length, element_of};
use super::operators::condition;
use super::place::{Access, Place};
use crate::diagnostics::Result;
use crate::lang::Lang;
use crate::tree::{BinaryOp, ExprId, LabelId, PatId};
use crate::ty::{IntTy, Mutability, Ty, TyKind};

pub struct ForLoop {
    pub label: LabelId,
    pub pat: PatId,
    pub iterable: ExprId,
    pub body: ExprId,
}

#[derive(Clone, Copy)]
struct RangeKind {
    int: IntTy,
    is_inclusive: bool,
    is_reversed: bool,
}

impl Lowering<'_, '_, '_> {
    pub fn for_loop(&mut self, for_loop: &ForLoop) -> Flow<Scalars> {
        let done = self.open_label(for_loop.label, None);
        reached(self.iterate(for_loop, done))?;
        self.builder.resume(done)
    }

    /// Never goes on: each way out leads to `done`.
    fn iterate(&mut self, for_loop: &ForLoop, done: Join) -> Flow<()> {
        let iterable = for_loop.iterable;
        let ty = self.type_of(iterable)?;
        if let Some(kind) = self.range_kind(ty)? {
            let mut range = self.operand(iterable)?;
            if kind.is_reversed {
                range = self.field(&range, 0, 0)?;
            }
            return self.count_through(for_loop, &range, kind, done);
        }
        match ty.kind() {
            TyKind::Array(..) => {
                let array = match self.root_local(iterable) {
                    Some(local) if self.frame.facts.locals[local].changes => {
                        self.operand(iterable)?
                    }
                    Some(_) => self.place(iterable, Access::Address)?,
                    None if let Some(constant) = self.promote(iterable, Access::Address)? => {
                        constant
                    }
                    None => self.operand(iterable)?,
                };
                self.walk_through(for_loop, &array, false, done)
            }
            TyKind::Ref(_, target) if target.element().is_some() => {
                let reference = self.operand(iterable)?;
                let sequence = self.dereference(&reference)?;
                self.walk_through(for_loop, &sequence, true, done)
            }
            _ => self.call_through(for_loop, ty, done),
        }
    }

    fn range_kind(&self, ty: Ty) -> Result<Option<RangeKind>> {
        let TyKind::Adt(def, &[inner]) = ty.kind() else {
            return Ok(None);
        };
        if self.context.program.is_lang(def, Lang::Rev) {
            let forwards = self.range_kind(inner)?.filter(|kind| !kind.is_reversed);
            return Ok(forwards.map(|kind| RangeKind {
                is_reversed: true,
                ..kind
            }));
        }
        let is_inclusive = self.context.program.is_lang(def, Lang::RangeInclusive);
        let is_range = is_inclusive || self.context.program.is_lang(def, Lang::Range);
        Ok(match inner.kind() {
            TyKind::Int(int) if is_range && !int.is_wide() => Some(RangeKind {
                int,
                is_inclusive,
                is_reversed: false,
            }),
            _ => None,
        })
    }

    fn run_turn(&mut self, for_loop: &ForLoop, item: Place, is_spare: bool) -> Flow<()> {
        self.turn(for_loop.label, |this| {
            this.match_pattern(for_loop.pat, item, is_spare, None)?;
            this.discard(for_loop.body)
        })
    }

    fn scalar_field(&mut self, base: &Place, field: usize) -> Result<Value> {
        let field = self.field(base, 0, field)?;
        Ok(self.load(&field)?[0])
    }

    fn leave_unless(
        &mut self,
        op: BinaryOp,
        int: IntTy,
        left: Value,
        right: Value,
        done: Join,
    ) -> Flow<()> {
        let holds = self
            .builder
            .compare(condition(op, int).unwrap_or(Condition::Ne), left, right);
        self.builder.leave_if(holds, false, done)
    }

    fn count_through(
        &mut self,
        for_loop: &ForLoop,
        range: &Place,
        kind: RangeKind,
        done: Join,
    ) -> Flow<()> {
        let RangeKind {
            int,
            mut is_inclusive,
            is_reversed,
        } = kind;
        let (start, mut end) = (self.scalar_field(range, 0)?, self.scalar_field(range, 1)?);
        if is_inclusive {
            let is_exhausted = self.scalar_field(range, 2)?;
            self.builder.leave_if(is_exhausted, true, done)?;
            let has_successor = |bits: u32| int.wrap(bits.into()) < int.max();
            if self.builder.bits_of(end).is_some_and(has_successor) {
                end = self.builder.binary_with(Ir::Add, end, 1);
                is_inclusive = false;
            } else {
                self.leave_unless(BinaryOp::Le, int, start, end, done)?;
            }
        }
        let (first, last, goes_on, step) = match is_reversed {
            false => (start, end, BinaryOp::Lt, Ir::Add),
            true => (end, start, BinaryOp::Gt, Ir::Sub),
        };
        let (header, state) = self.builder.begin_loop(&[first]);
        let counter = state[0];
        if !is_inclusive {
            self.leave_unless(goes_on, int, counter, last, done)?;
        }
        let steps_first = is_reversed && !is_inclusive;
        let item = self.builder.binary_with(step, counter, steps_first.into());
        self.run_turn(for_loop, Place::values(Ty::int(int), vec![item]), true)?;
        if is_inclusive {
            self.leave_unless(goes_on, int, counter, last, done)?;
        }
        let next = self.builder.binary_with(step, item, (!steps_first).into());
        Err(self.builder.repeat(header, vec![next]))
    }

    /// Moves a pointer along, and counts down what is left as `DBRA` does.
    fn walk_through(
        &mut self,
        for_loop: &ForLoop,
        sequence: &Place,
        borrows: bool,
        done: Join,
    ) -> Flow<()> {
        let len = self.length(sequence);
        let is_empty = self.builder.compare_with(Condition::Eq, len, 0);
        self.builder.leave_if(is_empty, true, done)?;
        let is_short = array_length(sequence.ty).is_some_and(|len| len <= i16::MAX as u32);
        let left = self
            .builder
            .convert(len, if is_short { Type::I16 } else { Type::I32 }, false);
        let initial = [
            self.reference(sequence)?[0],
            self.builder.binary_with(Ir::Sub, left, 1),
        ];
        let (header, state) = self.builder.begin_loop(&initial);

        let ty = element_of(sequence.ty);
        let layout = self.layout(ty)?;
        let mut item = self.pointee(ty, &state[..1])?;
        if borrows {
            item = self.borrow(&item)?;
        } else if !layout.is_in_memory() {
            item = Place::values(ty, self.load(&item)?);
        }
        let next = self.builder.offset_by(state[0], layout.size);
        self.run_turn(for_loop, item, false)?;
        let left = self.builder.binary_with(Ir::Sub, state[1], 1);
        let is_last = self.builder.compare_with(Condition::Eq, left, u32::MAX);
        self.builder.leave_if(is_last, true, done)?;
        Err(self.builder.repeat(header, vec![next, left]))
    }

    fn call_through(&mut self, for_loop: &ForLoop, ty: Ty, done: Join) -> Flow<()> {
        let iterable = self.operand(for_loop.iterable)?;
        let iterator = self.call_method(Lang::IntoIteratorIntoIter, ty, iterable)?;
        let pointer = self.reference(&iterator)?;
        let pointer = Place::values(Ty::reference(Mutability::Mutable, iterator.ty), pointer);
        let (header, _) = self.builder.begin_loop(&[]);
        let option = self.call_method(Lang::IteratorNext, iterator.ty, pointer)?;
        let (tag, _) = self.discriminant(&option)?;
        let is_none = self.builder.compare_with(Condition::Eq, tag, 0);
        self.builder.leave_if(is_none, true, done)?;
        let item = self.field(&option, 1, 0)?;
        self.run_turn(for_loop, item, true)?;
        Err(self.builder.repeat(header, Vec::new()))
    }
}
