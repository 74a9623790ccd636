//! Turns variables into values, adding block parameters only where they are read.

use x4k_ir::{
    Block, Cfg, Dominators, Function, Op, Table, Type, Value, ValueData, ValueDef, entity,
};

use super::edit::Replacements;

entity!(Variable, "variable");

struct History {
    ty: Type,
    /// The last write in each block.
    writes: Vec<(Block, Value)>,
    /// Stand-ins for the value that it has at the start of a block.
    reads: Vec<(Block, Value)>,
    latest: Option<(Block, Value)>,
}

/// Reads and writes are told to it in their order within a block, one block after another.
#[derive(Default)]
pub struct SsaBuilder {
    variables: Table<Variable, History>,
}

impl SsaBuilder {
    pub fn declare(&mut self, ty: Type) -> Variable {
        self.variables.push(History {
            ty,
            writes: Vec::new(),
            reads: Vec::new(),
            latest: None,
        })
    }

    pub fn write(&mut self, variable: Variable, block: Block, value: Value) {
        let history = &mut self.variables[variable];
        history.writes.pop_if(|(last, _)| *last == block);
        history.writes.push((block, value));
        history.latest = Some((block, value));
    }

    pub fn read(&mut self, function: &mut Function, variable: Variable, block: Block) -> Value {
        let history = &mut self.variables[variable];
        if let Some((_, value)) = history.latest.filter(|(last, _)| *last == block) {
            return value;
        }
        let (ty, def) = (history.ty, ValueDef::Param(block));
        let stand_in = function.values.push(ValueData { ty, def });
        history.reads.push((block, stand_in));
        history.latest = Some((block, stand_in));
        stand_in
    }

    /// Resolves the stand-ins, and applies them along with the caller's own replacements.
    pub fn finish(self, function: &mut Function, cfg: &Cfg, mut replacements: Replacements) {
        let mut histories = (self.variables.values())
            .filter(|history| !history.reads.is_empty())
            .peekable();
        if histories.peek().is_some() {
            let mut resolver = Resolver::new(function, cfg);
            for history in histories {
                resolver.resolve(function, history, &mut replacements);
            }
        }
        replacements.apply(function);
    }
}

#[derive(Clone, Copy, Default)]
struct BlockState {
    /// Which variable the rest is about.
    stamp: u32,
    merges: bool,
    at_start: Option<Value>,
    written: Option<Value>,
}

struct Resolver<'a> {
    cfg: &'a Cfg,
    dominators: Dominators,
    frontiers: Table<Block, Vec<Block>>,
    states: Table<Block, BlockState>,
    stamp: u32,
    /// Blocks whose new parameter has no arguments yet.
    unfilled: Vec<Block>,
}

impl<'a> Resolver<'a> {
    fn new(function: &Function, cfg: &'a Cfg) -> Self {
        let dominators = Dominators::new(function, cfg);
        let mut frontiers = Table::filled(function.blocks.len(), Vec::new());
        for &block in &cfg.order {
            for &source in cfg.predecessors(block) {
                let above = std::iter::successors(Some(source), |&at| dominators.parent(at));
                for runner in above.take_while(|&at| Some(at) != dominators.parent(block)) {
                    if frontiers[runner].last() == Some(&block) {
                        break;
                    }
                    frontiers[runner].push(block);
                }
            }
        }
        Self {
            cfg,
            dominators,
            frontiers,
            states: Table::filled(function.blocks.len(), BlockState::default()),
            stamp: 0,
            unfilled: Vec::new(),
        }
    }

    fn state(&mut self, block: Block) -> &mut BlockState {
        let (state, stamp) = (&mut self.states[block], self.stamp);
        if state.stamp != stamp {
            *state = BlockState {
                stamp,
                ..BlockState::default()
            };
        }
        state
    }

    fn resolve(&mut self, function: &mut Function, history: &History, out: &mut Replacements) {
        self.stamp += 1;
        let mut pending = Vec::new();
        for &(block, value) in &history.writes {
            self.state(block).written = Some(value);
            pending.push(block);
        }
        while let Some(block) = pending.pop() {
            for index in 0..self.frontiers[block].len() {
                let merge = self.frontiers[block][index];
                if !std::mem::replace(&mut self.state(merge).merges, true) {
                    pending.push(merge);
                }
            }
        }
        for &(block, stand_in) in &history.reads {
            out.insert(stand_in, self.at_start(function, block, history.ty));
        }
        while let Some(block) = self.unfilled.pop() {
            for same in self.cfg.predecessors(block).chunk_by(|a, b| a == b) {
                let written = self.state(same[0]).written;
                let arg = written.unwrap_or_else(|| self.at_start(function, same[0], history.ty));
                let edges = function.blocks[same[0]].terminator.edges_mut();
                for edge in edges.filter(|edge| edge.block == block) {
                    edge.args.push(arg);
                }
            }
        }
    }

    fn at_start(&mut self, function: &mut Function, block: Block, ty: Type) -> Value {
        let mut top = block;
        let value = loop {
            let state = *self.state(top);
            if let Some(value) = state.at_start {
                break value;
            } else if state.merges {
                self.unfilled.push(top);
                break function.add_param(top, ty);
            }
            let Some(parent) = self.dominators.parent(top) else {
                let inst = function.make_inst(Op::Undefined, &[ty], None);
                function.blocks[Function::ENTRY].insts.insert(0, inst);
                break function.insts[inst].results[0];
            };
            if let Some(value) = self.state(parent).written {
                break value;
            }
            top = parent;
        };
        let mut below = Some(block);
        while let Some(at) = below {
            self.state(at).at_start = Some(value);
            below = self.dominators.parent(at).filter(|_| at != top);
        }
        value
    }
}
