//! One round over one function.

use rustc_hash::FxHashMap;
use x4k_ir::{
    Block, Callee, FuncId, Function, Inst, LoopId, Module, Op, Symbol, Table, Terminator, Type,
    UnaryOp, Value,
};

use super::conditions::{Knowledge, decide};
use super::contents::Contents;
use super::cycles::Cycles;
use super::fact::include;
use super::{Base, Boundary, Fact, Local, Object, first_two};
use crate::support::address::split_constant;
use crate::support::induction::ExitTest;
use crate::support::query::is_undefined;
use crate::support::range::Range;
use crate::support::shape::{EdgeId, incoming};

/// Far more bytes than there is memory.
const FURTHEST_WALK: i64 = 1 << 29;

pub struct Program<'a> {
    pub module: &'a Module,
    pub contents: &'a Contents,
    /// A function is walked before those of lower rank.
    pub rank: &'a Table<FuncId, usize>,
    pub boundaries: &'a mut Table<FuncId, Boundary>,
}

pub fn walk(program: Program, id: FuncId, local: &mut Local, params: Vec<Fact>) {
    let function = &program.module.functions[id];
    let mut walk = Walk {
        program,
        id,
        function,
        knowledge: Knowledge::new(function, local.values.clone()),
        local,
        after_tests: FxHashMap::default(),
        results: vec![None; function.signature.results.len()],
    };
    for (&param, fact) in function.blocks[Function::ENTRY].params.iter().zip(params) {
        walk.define(param, fact);
    }
    let mut path: Vec<(Block, usize)> = Vec::new();
    for index in 0..walk.local.shape.dominators.preorder.len() {
        let dominators = &walk.local.shape.dominators;
        let block = dominators.preorder[index];
        while let Some((_, mark)) = path.pop_if(|(above, _)| !dominators.dominates(*above, block)) {
            walk.knowledge.forget_since(mark);
        }
        path.push((block, walk.knowledge.mark()));
        if walk.block(block).is_none() {
            walk.local.edges[block].fill(None);
        }
    }
    walk.program.boundaries[id].results = walk.results;
}

struct Walk<'a> {
    program: Program<'a>,
    id: FuncId,
    function: &'a Function,
    local: &'a mut Local,
    knowledge: Knowledge<'a>,
    /// What a loop's parameters are once its test has passed, which leaves out the last turn.
    after_tests: FxHashMap<EdgeId, Vec<(Value, Fact)>>,
    results: Vec<Option<Fact>>,
}

impl Walk<'_> {
    fn define(&mut self, value: Value, fact: Fact) {
        self.local.values[value] = fact;
        self.knowledge.now[value] = fact;
    }

    /// `None` if its end is never reached.
    fn block(&mut self, block: Block) -> Option<()> {
        if block != Function::ENTRY {
            self.enter(block)?;
        }
        let data = &self.function.blocks[block];
        for &inst in &data.insts {
            self.inst(inst)?;
        }
        if let Terminator::Return(values) = &data.terminator {
            for (seen, &value) in self.results.iter_mut().zip(values) {
                if !is_undefined(self.function, value) {
                    include(seen, self.knowledge.now[value]);
                }
            }
        }
        for (index, edge) in data.terminator.edges().enumerate() {
            let mark = self.knowledge.mark();
            let is_taken = self.take(EdgeId { from: block, index }).is_some();
            edge.args
                .iter()
                .for_each(|&arg| self.knowledge.refresh(arg));
            let args = &mut self.local.edges[block][index];
            *args = is_taken.then(|| {
                let mut facts = args.take().unwrap_or_default();
                facts.clear();
                facts.extend(edge.args.iter().map(|&arg| self.knowledge.now[arg]));
                facts
            });
            self.knowledge.forget_since(mark);
        }
        Some(())
    }

    fn take(&mut self, edge: EdgeId) -> Option<()> {
        for &(param, fact) in self.after_tests.get(&edge).into_iter().flatten() {
            self.knowledge
                .set(param, self.knowledge.now[param].meet(fact));
        }
        self.knowledge.assume_edge(edge)
    }

    fn enter(&mut self, block: Block) -> Option<()> {
        let function = self.function;
        let shape = &self.local.shape;
        let taken =
            incoming(function, &shape.cfg, block).filter(|&(edge, _)| self.local.is_taken(edge));
        let (returning, entering): (Vec<_>, Vec<_>) = taken
            .map(|(edge, _)| edge)
            .partition(|edge| shape.dominators.dominates(block, edge.from));
        let heads = shape
            .loop_headed_by(block)
            .filter(|_| !returning.is_empty());
        match entering[..] {
            [] => return None,
            [only] if shape.dominators.parent(block) == Some(only.from) => self.take(only)?,
            _ => {}
        }
        let params = &function.blocks[block].params;
        let starts: Vec<_> = (0..params.len())
            .map(|index| self.join_args(&entering, index))
            .collect();
        if let Some(id) = heads {
            self.enter_loop(id, &entering, &returning, &starts);
            return Some(());
        }
        for (&param, start) in params.iter().zip(starts) {
            self.define(param, start.unwrap_or(Fact::anything(function.ty(param))));
        }
        Some(())
    }

    fn join_args(&self, edges: &[EdgeId], index: usize) -> Option<Fact> {
        let defined = edges
            .iter()
            .filter(|edge| !is_undefined(self.function, edge.get(self.function).args[index]));
        defined
            .filter_map(|&edge| Some(self.local.edge(edge)?[index]))
            .reduce(Fact::join)
    }

    fn enter_loop(
        &mut self,
        id: LoopId,
        entering: &[EdgeId],
        returning: &[EdgeId],
        starts: &[Option<Fact>],
    ) {
        let function = self.function;
        let header = self.local.shape.loops.loops[id].header;
        let bounded = |test: &ExitTest| {
            Some((
                self.most_passes(test, entering, starts[test.counter.index]?)?,
                test.stay,
            ))
        };
        let tightest = self.local.tests[id]
            .iter()
            .filter_map(bounded)
            .min_by_key(|&(turns, _)| turns);
        for (index, &param) in function.blocks[header].params.iter().enumerate() {
            let cycles = Cycles {
                function,
                local: self.local,
                within: Some(id),
            };
            let arriving = returning.iter().filter_map(|&edge| {
                Some((
                    edge.get(function).args[index],
                    self.local.edge(edge)?[index],
                ))
            });
            let arriving: Vec<_> = arriving.collect();
            let mut fact = cycles.solve(function.ty(param), starts[index], &arriving, &|value| {
                value == param
            });
            let mut travel = None;
            if let (Some(start), Some(drift)) = (starts[index], cycles.drift(param, &arriving)) {
                let moved = |turns| Fact {
                    range: start.range.plus(drift.repeated(turns)),
                    ..start
                };
                if let Some((turns, stay)) = tightest {
                    fact = fact.meet(moved(turns));
                    travel = Some(drift.repeated(turns));
                    let after = self.after_tests.entry(stay).or_default();
                    after.push((param, moved((turns - 1).max(0))));
                }
                // No pointer walks far enough to wrap around, so it keeps its direction and stride.
                if let (Base::Object(_), Some(_)) = (start.base, drift.as_constant()) {
                    fact = fact.meet(moved(FURTHEST_WALK / drift.low.abs().max(1)));
                }
            }
            self.local.travel[param] = travel;
            self.define(param, fact);
        }
    }

    fn most_passes(&self, test: &ExitTest, entering: &[EdgeId], start: Fact) -> Option<i64> {
        let limit = self.knowledge.now[test.limit];
        if self.function.ty(test.limit) != Type::Ptr {
            return test.most_passes(start.range, limit.range);
        }
        // Pointers are only compared by how far the end is from the start.
        let [entry] = entering else { return None };
        let (first, skipped) = split_constant(
            self.function,
            entry.get(self.function).args[test.counter.index],
        );
        let (end, beyond) = split_constant(self.function, test.limit);
        let length = match self.function.op_of(end) {
            _ if end == first => Range::constant(Type::I32, 0),
            Some(&Op::Offset(base, bytes)) if base == first => self.bytes(bytes),
            _ => return None,
        };
        let length = length.plus(Range::constant(
            Type::I32,
            beyond.wrapping_sub(skipped) as u32,
        ));
        let is_exact = test.condition == x4k_ir::Condition::Ne;
        test.most_passes(Range::constant(Type::I32, 0), length)
            .filter(|_| is_exact)
    }

    fn bytes(&self, index: Value) -> Range {
        self.knowledge.now[index]
            .range
            .unary(UnaryOp::SignExtend, Type::I32)
    }

    fn inst(&mut self, inst: Inst) -> Option<()> {
        let data = &self.function.insts[inst];
        data.op
            .for_each_operand(|value| self.knowledge.refresh(value));
        let [first, second] = first_two(&data.op, |value| self.knowledge.now[value]);
        self.local.operands[inst] = [first, second];
        let ty = data
            .results
            .first()
            .map_or(Type::I8, |&result| self.function.ty(result));
        let start_of = |object| Fact::pointer(Base::Object(object), Range::constant(Type::I32, 0));
        let fact = match data.op {
            Op::Const(bits) => Fact::constant(ty, bits),
            Op::Address(Symbol::Global(id)) => start_of(Object::Global(id)),
            Op::Address(Symbol::Function(_)) => Fact::somewhere(),
            Op::SlotAddress(slot) => start_of(Object::Slot(self.id, slot)),
            Op::Offset(_, bytes) => Fact::pointer(first.base, first.range.plus(self.bytes(bytes))),
            Op::Unary(UnaryOp::PtrToInt | UnaryOp::IntToPtr, _) => first
                .as_constant()
                .map_or(Fact::anything(ty), |bits| Fact::constant(ty, bits)),
            Op::Unary(op, _) => Fact::number(first.range.unary(op, ty)),
            Op::Binary(op, ..) => Fact::number(first.range.binary(op, second.range)),
            Op::Compare(condition, ..) => match decide(condition, first, second) {
                Some(holds) => Fact::constant(ty, holds.into()),
                None => Fact::number(Range::between(ty, 0, 1)),
            },
            Op::Load {
                volatile: false, ..
            } => self.program.contents.read(self.program.module, first, ty),
            Op::Check {
                condition,
                left,
                right,
                ..
            } => return self.knowledge.assume(condition, left, right),
            Op::Call(Callee::Direct(callee), ref args) => {
                self.call(callee, args, &data.results);
                return Some(());
            }
            _ => return Some(()),
        };
        self.define(data.results[0], fact);
        Some(())
    }

    fn call(&mut self, callee: FuncId, args: &[Value], results: &[Value]) {
        let boundary = &mut self.program.boundaries[callee];
        let is_ahead = self.program.rank[callee] < self.program.rank[self.id];
        let seen = if is_ahead {
            &mut boundary.args
        } else {
            &mut boundary.recursive_args
        };
        let own_params = &self.function.blocks[Function::ENTRY].params;
        for (index, (seen, &arg)) in seen.iter_mut().zip(args).enumerate() {
            let is_passed_on = callee == self.id && own_params[index] == arg;
            if !is_passed_on && !is_undefined(self.function, arg) {
                include(seen, self.knowledge.now[arg]);
            }
        }
        for (index, &result) in results.iter().enumerate() {
            let known = self.program.boundaries[callee].results[index];
            self.define(
                result,
                known.unwrap_or(Fact::anything(self.function.ty(result))),
            );
        }
    }
}
