//! What instructions and whole functions may read and write.

use rustc_hash::FxHashSet;
use x4k_ir::{
    Callee, FuncId, Function, Inst, Module, Op, Section, Stripes, Symbol, Table, Terminator, Type,
    UnaryOp, Value,
};

use super::{Base, Fact, Facts, Local, Object};
use crate::support::query::placed_insts;
use crate::support::range::gcd;

/// `width` bytes from any of `first`, `first + stride` and so on up to `last`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Access {
    pub base: Base,
    pub first: i64,
    pub last: i64,
    stride: u32,
    pub width: u32,
}

impl Access {
    const ANYWHERE: Self = Self::whole(Base::Unknown);

    pub const fn whole(base: Base) -> Self {
        Self::exactly(base, 0, u32::MAX)
    }

    pub const fn exactly(base: Base, first: i64, width: u32) -> Self {
        Self {
            base,
            first,
            last: first,
            stride: 0,
            width,
        }
    }

    pub fn new(module: &Module, address: Fact, width: u32) -> Self {
        let range = match address.base {
            Base::Unknown => return Self::ANYWHERE,
            // Device memory is mirrored, and the bus ignores the top byte.
            Base::Zero => return Self::whole(Base::Zero),
            Base::Object(object) => {
                let room = i64::from(object.bytes(module)) - i64::from(width);
                address.range.clamp(true, 0, room).unwrap_or(address.range)
            }
        };
        let (first, last, stride) = range.view(true);
        Self {
            base: address.base,
            first,
            last,
            stride: stride as u32,
            width,
        }
    }

    /// `width` of each place's bytes, from `skipped` on.
    pub fn part(self, skipped: i64, width: u32) -> Self {
        match self.base {
            Base::Object(_) => Self {
                first: self.first + skipped,
                last: self.last + skipped,
                width,
                ..self
            },
            _ => self,
        }
    }

    pub fn end(self) -> i64 {
        self.last + i64::from(self.width)
    }

    pub fn stripes(self) -> Stripes {
        let is_inside = self.first >= 0;
        Stripes {
            first: self.first.clamp(0, u32::MAX.into()) as u32,
            last: self.last.clamp(0, u32::MAX.into()) as u32,
            stride: if is_inside { self.stride } else { 1 },
            width: self.width,
        }
    }

    pub fn starts(self) -> impl Iterator<Item = i64> {
        (self.first..=self.last).step_by(self.stride.max(1) as usize)
    }

    /// How far the other's starts are past this one's, modulo a period that both repeat with.
    fn phase(self, other: Self) -> Option<(i64, i64)> {
        let period = gcd(self.stride.into(), other.stride.into()) as i64;
        (period > 0).then(|| ((other.first - self.first).rem_euclid(period), period))
    }

    /// For two accesses to one object.
    pub fn overlaps(self, other: Self) -> bool {
        let interleave = |(phase, period)| {
            phase >= i64::from(self.width) && period - phase >= i64::from(other.width)
        };
        self.first < other.end()
            && other.first < self.end()
            && !self.phase(other).is_some_and(interleave)
    }

    /// Whether each place of the other is either wholly within one of these, or clear of it.
    pub fn never_splits(self, other: Self) -> bool {
        let covers_all =
            self.last <= other.first && other.end() <= self.first + i64::from(self.width);
        let in_step = |(phase, period): (i64, i64)| {
            let spare = i64::from(self.width) - i64::from(other.width);
            let width = i64::from(other.width);
            // Neither edge of one of these falls inside one of the other's.
            let clear = |edge: i64| !(1..width).any(|inside| (edge - phase - inside) % period == 0);
            spare >= 0 && clear(0) && clear(self.width.into())
        };
        covers_all || self.phase(other).is_some_and(in_step)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Effects {
    pub reads: Vec<Access>,
    pub writes: Vec<Access>,
    /// Code that is entered by other means than a direct call may run meanwhile.
    yields: bool,
}

impl Effects {
    fn extend(&mut self, other: &Self) {
        self.reads.extend(&other.reads);
        self.writes.extend(&other.writes);
        self.yields |= other.yields;
    }

    fn deduplicate(&mut self) {
        for list in [&mut self.reads, &mut self.writes] {
            list.sort_unstable();
            list.dedup();
        }
    }

    /// What the instruction does itself, without the body of a direct callee.
    pub fn of(module: &Module, function: &Function, local: &Local, inst: Inst) -> Self {
        let data = &function.insts[inst];
        let access = |operand: usize, bytes| {
            vec![Access::new(
                module,
                local.operands(function, inst)[operand],
                bytes,
            )]
        };
        let mut effects = Self::default();
        match data.op {
            Op::Load { volatile, .. } => {
                effects.reads = access(0, function.ty(data.results[0]).bytes());
                effects.yields = volatile;
            }
            Op::Store {
                value, volatile, ..
            } => {
                effects.writes = access(0, function.ty(value).bytes());
                effects.yields = volatile;
            }
            Op::Copy { bytes, .. } => {
                (effects.writes, effects.reads) = (access(0, bytes), access(1, bytes))
            }
            Op::Fill { value, count, .. } => {
                effects.writes = access(0, count.saturating_mul(function.ty(value).bytes()))
            }
            Op::Call(Callee::Indirect(_) | Callee::Firmware(_), _) | Op::Intrinsic(..) => {
                effects = Self {
                    reads: vec![Access::ANYWHERE],
                    writes: vec![Access::ANYWHERE],
                    yields: true,
                };
            }
            _ => {}
        }
        effects
    }
}

#[derive(Default)]
pub struct Memory {
    /// The objects that a pointer of unknown base may lead to.
    exposed: FxHashSet<Object>,
    read_only: FxHashSet<Object>,
    /// With those of their callees.
    functions: Table<FuncId, Effects>,
    /// Of interrupt handlers, of functions called through pointers, and of firmware calls.
    interlopers: Effects,
    /// Of the whole program.
    pub all: Effects,
}

impl Memory {
    pub fn new(module: &Module, facts: &Facts) -> Self {
        let graph = &facts.graph;
        let mut memory = Self {
            exposed: exposed(module, facts),
            read_only: (module.globals.iter())
                .filter(|(_, global)| global.section != Section::Variable)
                .map(|(id, _)| Object::Global(id))
                .collect(),
            functions: Table::filled(module.functions.len(), Effects::default()),
            ..Self::default()
        };
        for &id in &graph.bottom_up {
            let function = &module.functions[id];
            let own = &mut memory.functions[id];
            for inst in placed_insts(function) {
                own.extend(&Effects::of(module, function, facts.local(id), inst));
            }
            own.deduplicate();
            memory.all.extend(own);
        }
        memory.all.deduplicate();
        let has_cycles = graph.is_recursive.values().any(|&recursive| recursive);
        while memory.inherit(facts) && has_cycles {}
        for &id in graph.bottom_up.iter() {
            if graph.has_address[id] || (graph.is_open[id] && module.entry != Some(id)) {
                memory.interlopers.extend(&memory.functions[id]);
            }
        }
        memory.interlopers.deduplicate();
        memory
    }

    /// Adds the effects of callees to their callers', and returns whether any was new.
    fn inherit(&mut self, facts: &Facts) -> bool {
        let mut changed = false;
        for &id in &facts.graph.bottom_up {
            let mut effects = self.functions[id].clone();
            let mut callees = facts.graph.callees[id].clone();
            callees.sort_unstable();
            callees.dedup();
            for callee in callees {
                effects.extend(&self.functions[callee]);
            }
            effects.deduplicate();
            changed |= effects != self.functions[id];
            self.functions[id] = effects;
        }
        changed
    }

    pub fn is_exposed(&self, object: Object) -> bool {
        self.exposed.contains(&object)
    }

    pub fn may_alias(&self, a: Access, b: Access) -> bool {
        match (a.base, b.base) {
            (Base::Unknown, Base::Object(object)) | (Base::Object(object), Base::Unknown) => {
                self.is_exposed(object)
            }
            (Base::Unknown, _) | (_, Base::Unknown) => true,
            _ => a.base == b.base && a.overlaps(b),
        }
    }

    /// The effects of an instruction, given its own, together with all that it sets off.
    pub fn with_callees<'a>(
        &'a self,
        op: &Op,
        own: &'a Effects,
    ) -> impl Iterator<Item = &'a Effects> + use<'a> {
        let effects = match *op {
            Op::Call(Callee::Direct(callee), _) => &self.functions[callee],
            _ => own,
        };
        std::iter::once(effects).chain(effects.yields.then_some(&self.interlopers))
    }

    pub fn may_write(&self, op: &Op, own: &Effects, access: Access) -> bool {
        let is_constant =
            matches!(access.base, Base::Object(object) if self.read_only.contains(&object));
        let mut writes = self
            .with_callees(op, own)
            .flat_map(|effects| &effects.writes);
        writes.any(|&write| self.may_alias(write, access)) && !is_constant
    }

    pub fn may_read(&self, op: &Op, own: &Effects, access: Access) -> bool {
        let mut reads = self
            .with_callees(op, own)
            .flat_map(|effects| &effects.reads);
        reads.any(|&read| self.may_alias(read, access))
    }
}

/// The objects whose address goes where the facts do not follow it.
pub fn exposed(module: &Module, facts: &Facts) -> FxHashSet<Object> {
    let mut exposed = FxHashSet::default();
    for relocation in module
        .globals
        .values()
        .flat_map(|global| &global.relocations)
    {
        if let Symbol::Global(id) = relocation.symbol {
            exposed.insert(Object::Global(id));
        }
    }
    for &id in &facts.graph.bottom_up {
        let (function, local) = (&module.functions[id], facts.local(id));
        // The pointer is known as `after` where it arrives.
        let mut flows = |value: Value, after: Base| {
            if let Base::Object(object) = local.values[value].base
                && after != Base::Object(object)
            {
                exposed.insert(object);
            }
        };
        for inst in placed_insts(function) {
            let data = &function.insts[inst];
            match data.op {
                Op::Store {
                    volatile: false,
                    value,
                    ..
                }
                | Op::Fill { value, .. }
                | Op::Unary(UnaryOp::PtrToInt, value) => {
                    flows(value, Base::Unknown);
                }
                Op::Offset(base, _) => flows(base, local.values[data.results[0]].base),
                Op::Call(Callee::Direct(callee), ref args) => {
                    let params = &module.functions[callee].blocks[Function::ENTRY].params;
                    for (&arg, &param) in args.iter().zip(params) {
                        flows(arg, facts.local(callee).values[param].base);
                    }
                }
                Op::Call(..)
                | Op::Intrinsic(..)
                | Op::Load { volatile: true, .. }
                | Op::Store { .. } => {
                    data.op
                        .for_each_operand(|value| flows(value, Base::Unknown));
                }
                _ => {}
            }
        }
        for block in function.blocks.values() {
            for edge in block.terminator.edges() {
                for (&arg, &param) in edge.args.iter().zip(&function.blocks[edge.block].params) {
                    flows(arg, local.values[param].base);
                }
            }
            let Terminator::Return(values) = &block.terminator else {
                continue;
            };
            for (index, &value) in values
                .iter()
                .enumerate()
                .filter(|&(_, &value)| function.ty(value) == Type::Ptr)
            {
                for base in received_as(module, facts, id, index) {
                    flows(value, base);
                }
            }
        }
    }
    exposed
}

/// What each caller knows of one of a function's results.
fn received_as(module: &Module, facts: &Facts, id: FuncId, index: usize) -> Vec<Base> {
    let mut bases = Vec::from_iter(facts.graph.is_open[id].then_some(Base::Unknown));
    for caller in facts.graph.distinct_callers(id) {
        let calls = crate::support::calls::calls_to(&module.functions[caller], id);
        bases.extend(calls.map(|call| facts.local(caller).values[call.results[index]].base));
    }
    bases
}
