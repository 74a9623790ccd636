//! What holds for the whole program: the range of each integer, the target of each pointer, and
//! what each instruction may read and write.
//!
//! The analysis starts from knowing nothing, and each round uses what the last one found about
//! loops, results and memory. So it is right after any number of rounds. It also stays right while
//! passes replace values by equal ones; of what they add, it knows nothing.

mod conditions;
mod contents;
mod cycles;
mod effects;
mod fact;
mod walk;

use x4k_ir::{Block, Callee, FuncId, Function, Inst, Module, Op, Table, Terminator, Value};

use crate::support::calls::CallGraph;
use crate::support::induction::{ExitTest, exit_tests};
use crate::support::query::{homes, placed_insts};
use crate::support::range::Range;
use crate::support::shape::{EdgeId, Shape};
pub use conditions::decide;
use contents::Contents;
pub use effects::{Access, Effects, Memory};
pub use fact::{Base, Fact, Object};

/// What is known within one function.
pub struct Local {
    pub shape: Shape,
    homes: Table<Value, Block>,
    tests: Table<x4k_ir::LoopId, Vec<ExitTest>>,
    values: Table<Value, Fact>,
    /// The first two operands of each instruction, as the branches before it have narrowed them.
    operands: Table<Inst, [Fact; 2]>,
    /// For each block and edge, its arguments; `None` if it is never taken.
    edges: Table<Block, Vec<Option<Vec<Fact>>>>,
    /// How far a loop's parameter can get from what it started as.
    travel: Table<Value, Option<Range>>,
}

impl Local {
    fn new(function: &Function) -> Self {
        let anything = |&value: &Value| Fact::anything(function.ty(value));
        let edges = |block: &x4k_ir::BlockData| {
            let edges = block.terminator.edges();
            edges
                .map(|edge| Some(edge.args.iter().map(anything).collect()))
                .collect()
        };
        let operands = |inst: &x4k_ir::InstData| first_two(&inst.op, |value| anything(&value));
        let (shape, homes) = (Shape::new(function), homes(function));
        Self {
            tests: shape
                .loops
                .loops
                .keys()
                .map(|id| exit_tests(function, &shape, &homes, id))
                .collect(),
            shape,
            homes,
            values: function
                .values
                .keys()
                .map(|value| anything(&value))
                .collect(),
            operands: function.insts.values().map(operands).collect(),
            edges: function.blocks.values().map(edges).collect(),
            travel: Table::filled(function.values.len(), None),
        }
    }

    /// What holds wherever the value is used.
    pub fn value(&self, function: &Function, value: Value) -> Fact {
        let known = self.values.get(value).copied();
        known.unwrap_or_else(|| Fact::anything(function.ty(value)))
    }

    pub fn operands(&self, function: &Function, inst: Inst) -> [Fact; 2] {
        let known = self.operands.get(inst).copied();
        known.unwrap_or_else(|| {
            first_two(&function.insts[inst].op, |value| {
                self.value(function, value)
            })
        })
    }

    /// Whether an operation can come to a slot of this function that is not exposed. A call cannot
    /// unless it is given it: if it is recursive, it has a slot of its own by that name.
    pub fn is_given(&self, function: &Function, op: &Op, slot: Base) -> bool {
        match op {
            Op::Call(_, args) => args
                .iter()
                .any(|&arg| self.value(function, arg).base == slot),
            _ => true,
        }
    }

    fn edge(&self, edge: EdgeId) -> Option<&[Fact]> {
        self.edges[edge.from][edge.index].as_deref()
    }

    pub fn is_taken(&self, edge: EdgeId) -> bool {
        self.edge(edge).is_some()
    }
}

fn first_two(op: &Op, fact: impl Fn(Value) -> Fact) -> [Fact; 2] {
    let mut facts = [Fact::somewhere(); 2];
    let mut places = facts.iter_mut();
    op.for_each_operand(|value| {
        if let Some(place) = places.next() {
            *place = fact(value);
        }
    });
    facts
}

/// What crosses a function's boundary. An entry is `None` until some value has been seen.
#[derive(Clone, Default)]
struct Boundary {
    /// From the callers that this round has walked.
    args: Vec<Option<Fact>>,
    /// From the callers that come after it in a round: those that it calls itself.
    recursive_args: Vec<Option<Fact>>,
    results: Vec<Option<Fact>>,
}

pub struct Facts {
    pub graph: CallGraph,
    locals: Table<FuncId, Option<Local>>,
    boundaries: Table<FuncId, Boundary>,
    reentrant: Table<FuncId, bool>,
    pub memory: Memory,
}

impl Facts {
    /// More rounds follow values further through loops, calls and memory.
    pub fn new(module: &Module, rounds: usize) -> Self {
        let graph = CallGraph::new(module);
        let mut locals: Table<FuncId, Option<Local>> =
            module.functions.keys().map(|_| None).collect();
        let mut boundaries = Table::filled(module.functions.len(), Boundary::default());
        let mut rank = Table::filled(module.functions.len(), 0);
        for (index, &id) in graph.bottom_up.iter().enumerate() {
            locals[id] = Some(Local::new(&module.functions[id]));
            boundaries[id] = Boundary::unknown(module, &graph, id);
            rank[id] = index;
        }
        let mut facts = Self {
            reentrant: graph.reentrant(module),
            graph,
            locals,
            boundaries,
            memory: Memory::default(),
        };
        let mut contents = Contents::default();
        for round in 0..rounds {
            if round > 0 {
                contents = Contents::new(module, &facts, &effects::exposed(module, &facts));
            }
            for &id in facts.graph.bottom_up.iter().rev() {
                let params = facts.boundaries[id]
                    .take_params(&module.functions[id], facts.graph.is_open[id]);
                let local = facts.locals[id].as_mut().expect("it is reached");
                let program = walk::Program {
                    module,
                    contents: &contents,
                    rank: &rank,
                    boundaries: &mut facts.boundaries,
                };
                walk::walk(program, id, local, params);
            }
        }
        facts.memory = Memory::new(module, &facts);
        facts
    }

    pub fn local(&self, id: FuncId) -> &Local {
        self.locals[id].as_ref().expect("the function is reached")
    }

    pub fn is_reentrant(&self, id: FuncId) -> bool {
        self.reentrant[id]
    }

    /// `None` for a result that is never defined.
    pub fn results(&self, id: FuncId) -> &[Option<Fact>] {
        &self.boundaries[id].results
    }
}

impl Boundary {
    fn unknown(module: &Module, graph: &CallGraph, id: FuncId) -> Self {
        let function = &module.functions[id];
        let params = &function.blocks[Function::ENTRY].params;
        // Before any round, all that is known of recursion is what a function passes on as it is.
        let only_by_itself = graph.callers[id]
            .iter()
            .all(|&caller| caller == id || !graph.is_recursive[caller]);
        let recursive_arg = |(index, &param): (usize, &Value)| {
            let changes = |inst: Inst| matches!(&function.insts[inst].op, Op::Call(Callee::Direct(callee), args) if *callee == id && args[index] != param);
            let is_unknown =
                graph.is_recursive[id] && (!only_by_itself || placed_insts(function).any(changes));
            is_unknown.then(|| Fact::anything(function.ty(param)))
        };
        let returns = function
            .blocks
            .values()
            .any(|block| matches!(block.terminator, Terminator::Return(_)));
        let results = function.signature.results.iter();
        Self {
            args: vec![None; params.len()],
            recursive_args: params.iter().enumerate().map(recursive_arg).collect(),
            results: results
                .map(|&ty| returns.then(|| Fact::anything(ty)))
                .collect(),
        }
    }

    fn take_params(&mut self, function: &Function, is_open: bool) -> Vec<Fact> {
        let seen = self.args.iter_mut().zip(&mut self.recursive_args);
        let params = seen
            .zip(&function.signature.params)
            .map(|((arg, recursive), &ty)| {
                let joined = arg
                    .take()
                    .into_iter()
                    .chain(recursive.take())
                    .reduce(Fact::join);
                joined.filter(|_| !is_open).unwrap_or(Fact::anything(ty))
            });
        params.collect()
    }
}
