//! A function's control flow, analysed all at once.

use x4k_ir::{Block, Cfg, Dominators, Edge, Function, LoopId, Loops, Terminator};

/// An edge, by its source and its index among the source's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EdgeId {
    pub from: Block,
    pub index: usize,
}

impl EdgeId {
    pub fn get(self, function: &Function) -> &Edge {
        let terminator = &function.blocks[self.from].terminator;
        terminator.edge(self.index).expect("the edge exists")
    }

    /// Puts an empty block on the edge.
    pub fn split(self, function: &mut Function) {
        let middle = function.add_block();
        let onward = std::mem::replace(self.get_mut(function), middle.into());
        function.blocks[middle].terminator = Terminator::Jump(onward);
        function.blocks[middle].terminator_origin = function.blocks[self.from].terminator_origin;
    }

    pub fn get_mut(self, function: &mut Function) -> &mut Edge {
        let terminator = &mut function.blocks[self.from].terminator;
        terminator.edge_mut(self.index).expect("the edge exists")
    }
}

/// The edges to `block` that `cfg` knew and that are still there.
pub fn incoming<'a>(
    function: &'a Function,
    cfg: &'a Cfg,
    block: Block,
) -> impl Iterator<Item = (EdgeId, &'a Edge)> {
    cfg.sources(block).flat_map(move |(from, known)| {
        let terminator = &function.blocks[from].terminator;
        let at = move |index: usize| {
            let edge = terminator.edge(index).filter(|edge| edge.block == block)?;
            Some((EdgeId { from, index }, edge))
        };
        // A large switch is searched only if its edges have moved.
        let (known, searched) = match known.iter().all(|&index| at(index as usize).is_some()) {
            true => (known, 0),
            false => (&[][..], terminator.edges().count()),
        };
        let known = known.iter().rev().map(|&index| index as usize);
        known.chain(0..searched).filter_map(at)
    })
}

pub struct Shape {
    pub cfg: Cfg,
    pub dominators: Dominators,
    pub loops: Loops,
}

impl Shape {
    pub fn new(function: &Function) -> Self {
        let cfg = Cfg::new(function);
        let dominators = Dominators::new(function, &cfg);
        let loops = Loops::new(function, &cfg, &dominators);
        Self {
            cfg,
            dominators,
            loops,
        }
    }

    /// The loops, outer ones first, for a pass that walks the whole function for each. A function
    /// with hundreds is all but sure to be refused for its size, and so gives none.
    pub fn loops_to_reshape(&self) -> impl DoubleEndedIterator<Item = LoopId> {
        const MOST: usize = 256;
        let is_few = self.loops.loops.len() <= MOST;
        self.loops.loops.keys().filter(move |_| is_few)
    }

    pub fn loop_headed_by(&self, block: Block) -> Option<LoopId> {
        let innermost = self.loops.innermost(block);
        innermost.filter(|&id| self.loops.loops[id].header == block)
    }

    /// Whether a block of the loop has an edge out of it.
    pub fn exits(&self, function: &Function, id: LoopId, block: Block) -> bool {
        let mut edges = function.blocks[block].terminator.edges();
        edges.any(|edge| !self.loops.contains(id, edge.block))
    }

    /// Whether every turn of the loop passes through the block.
    pub fn on_every_turn(&self, id: LoopId, block: Block) -> bool {
        let mut latches = self.loops.loops[id].latches.iter();
        latches.all(|&latch| self.dominators.dominates(block, latch))
    }

    /// The way into the loop, if there is only one.
    pub fn entry(&self, function: &Function, id: LoopId) -> Option<EdgeId> {
        let edges = incoming(function, &self.cfg, self.loops.loops[id].header);
        let mut entries = edges.filter(|(edge, _)| !self.loops.contains(id, edge.from));
        let (first, _) = entries.next()?;
        entries.next().is_none().then_some(first)
    }
}
