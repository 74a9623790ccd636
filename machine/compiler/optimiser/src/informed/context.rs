//! The facts as a pass asks for them.

use x4k_ir::{FuncId, Function, Inst, Module, Op, Slot, Value};

use crate::facts::{Access, Base, Effects, Facts, Local, Object};
use crate::homes::Ledger;
use crate::support::address::split_constant;
use crate::support::range::Range;

/// The facts, as one function sees them. Of that function, the module holds only the signature
/// and the slots.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub module: &'a Module,
    pub facts: &'a Facts,
    pub ledger: &'a Ledger,
    pub id: FuncId,
    pub local: &'a Local,
}

/// Bytes at a constant distance from a pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub base: Value,
    pub start: i64,
    pub end: i64,
    /// Where in the program's memory that may be.
    pub access: Access,
}

impl Place {
    pub fn part(self, start: i64, end: i64) -> Self {
        let access = self.access.part(start - self.start, (end - start) as u32);
        Self {
            start,
            end,
            access,
            ..self
        }
    }

    pub fn covers(self, other: Self) -> bool {
        self.base == other.base && self.start <= other.start && other.end <= self.end
    }
}

impl Context<'_> {
    pub fn range(&self, function: &Function, value: Value) -> Range {
        self.local.value(function, value).range
    }

    pub fn operand_ranges(&self, function: &Function, inst: Inst) -> [Range; 2] {
        self.local.operands(function, inst).map(|fact| fact.range)
    }

    pub fn effects(&self, function: &Function, inst: Inst) -> Effects {
        Effects::of(self.module, function, self.local, inst)
    }

    fn place(
        &self,
        function: &Function,
        inst: Inst,
        operand: usize,
        address: Value,
        bytes: u32,
    ) -> Place {
        let (base, offset) = split_constant(function, address);
        Place {
            base,
            start: offset.into(),
            end: i64::from(offset) + i64::from(bytes),
            access: Access::new(
                self.module,
                self.local.operands(function, inst)[operand],
                bytes,
            ),
        }
    }

    /// What a plain load or a copy reads.
    pub fn source(&self, function: &Function, inst: Inst) -> Option<Place> {
        let data = &function.insts[inst];
        let (operand, address, bytes) = match data.op {
            Op::Load {
                address,
                volatile: false,
            } => (0, address, function.ty(data.results[0]).bytes()),
            Op::Copy { from, bytes, .. } => (1, from, bytes),
            _ => return None,
        };
        Some(self.place(function, inst, operand, address, bytes))
    }

    /// What a plain store, a copy or a fill writes.
    pub fn destination(&self, function: &Function, inst: Inst) -> Option<Place> {
        let (address, bytes) = match function.insts[inst].op {
            Op::Store {
                address,
                value,
                volatile: false,
            } => (address, function.ty(value).bytes()),
            Op::Copy { to, bytes, .. } => (to, bytes),
            Op::Fill {
                to, value, count, ..
            } => (to, count.saturating_mul(function.ty(value).bytes())),
            _ => return None,
        };
        Some(self.place(function, inst, 0, address, bytes))
    }

    pub fn whole_slot(&self, slot: Slot) -> Access {
        Access::whole(Base::Object(Object::Slot(self.id, slot)))
    }

    pub fn may_overlap(&self, a: Place, b: Place) -> bool {
        if a.base == b.base {
            return a.start < b.end && b.start < a.end;
        }
        self.facts.memory.may_alias(a.access, b.access)
    }

    /// A test of whether the instruction may change a place.
    pub fn writer(&self, function: &Function, inst: Inst) -> impl Fn(Place) -> bool {
        let destination = self.destination(function, inst);
        let effects = destination.is_none().then(|| self.effects(function, inst));
        let op = &function.insts[inst].op;
        move |place| match (destination, &effects) {
            (Some(written), _) => self.may_overlap(written, place),
            (_, Some(effects)) => self.facts.memory.may_write(op, effects, place.access),
            _ => false,
        }
    }

    /// A test of whether the instruction may look at a place.
    pub fn reader(&self, function: &Function, inst: Inst) -> impl Fn(Place) -> bool {
        let source = self.source(function, inst);
        let effects = source.is_none().then(|| self.effects(function, inst));
        let op = &function.insts[inst].op;
        move |place| match (source, &effects) {
            (Some(read), _) => self.may_overlap(read, place),
            (_, Some(effects)) => self.facts.memory.may_read(op, effects, place.access),
            _ => false,
        }
    }
}
