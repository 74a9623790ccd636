//! The shape of a function's control flow: predecessors, dominators and loops.
//!
//! All three describe only the blocks that are reached, and go stale when an edge changes.

use std::ops::Range;

use crate::{Block, Function, Table, entity};

const UNREACHED: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub struct Cfg {
    /// Reverse postorder.
    pub order: Vec<Block>,
    position: Table<Block, u32>,
    /// The predecessors of block `n` are `sources[starts[n]..starts[n + 1]]`.
    starts: Vec<u32>,
    sources: Vec<Block>,
    /// Beside each source, the edge's index among that block's edges.
    edge_indices: Vec<u32>,
}

impl Cfg {
    pub fn new(function: &Function) -> Self {
        let order = function.reverse_postorder();
        let mut position = Table::filled(function.blocks.len(), UNREACHED);
        let mut starts = vec![0; function.blocks.len() + 1];
        for (index, &block) in order.iter().enumerate() {
            position[block] = index as u32;
            for edge in function.blocks[block].terminator.edges() {
                starts[edge.block.0 as usize] += 1;
            }
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut sources = vec![Function::ENTRY; total as usize];
        let mut edge_indices = vec![0; total as usize];
        for &block in order.iter().rev() {
            for (index, edge) in (0..).zip(function.blocks[block].terminator.edges()) {
                let start = &mut starts[edge.block.0 as usize];
                *start -= 1;
                (sources[*start as usize], edge_indices[*start as usize]) = (block, index);
            }
        }
        Self {
            order,
            position,
            starts,
            sources,
            edge_indices,
        }
    }

    /// One for each edge, so a block may appear more than once. In reverse postorder.
    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.sources[self.edges_to(block)]
    }

    /// Each predecessor once, with the indices of its edges to the block, the highest first.
    pub fn sources(&self, block: Block) -> impl Iterator<Item = (Block, &[u32])> {
        let mut indices = &self.edge_indices[self.edges_to(block)];
        let sources = self.predecessors(block).chunk_by(|a, b| a == b);
        sources.filter_map(move |same| Some((same[0], indices.split_off(..same.len())?)))
    }

    fn edges_to(&self, block: Block) -> Range<usize> {
        let index = block.0 as usize;
        self.starts[index] as usize..self.starts[index + 1] as usize
    }

    pub fn is_reached(&self, block: Block) -> bool {
        self.position.get(block).is_some_and(|&at| at != UNREACHED)
    }

    /// The block's index in [`Self::order`].
    pub fn position(&self, block: Block) -> usize {
        self.position[block] as usize
    }

    /// Whether an edge leads back to the block, as one does to a loop's header.
    pub fn is_header(&self, block: Block) -> bool {
        let last = self.predecessors(block).last();
        last.is_some_and(|&last| self.position(last) >= self.position(block))
    }
}

#[derive(Clone, Debug)]
pub struct Dominators {
    parent: Table<Block, Block>,
    /// Where each block's subtree starts and ends in `preorder`.
    subtree: Table<Block, (u32, u32)>,
    /// Each block before those that it dominates, and siblings in reverse postorder.
    pub preorder: Vec<Block>,
}

impl Dominators {
    /// By the iterative method of Cooper, Harvey and Kennedy.
    pub fn new(function: &Function, cfg: &Cfg) -> Self {
        let unknown = Block(UNREACHED);
        let mut parent = Table::filled(function.blocks.len(), unknown);
        parent[Function::ENTRY] = Function::ENTRY;
        // What has been passed for one block is under its answer so far. Stopping there keeps a long
        // chain of tests that all lead to one block linear.
        let (mut passed, mut stamp) = (Table::filled(function.blocks.len(), 0u32), 0);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in &cfg.order[1..] {
                stamp += 1;
                let known = cfg.predecessors(block).iter().copied();
                let common = known
                    .filter(|&source| parent[source] != unknown)
                    .reduce(|mut a, mut b| {
                        while a != b && passed[b] != stamp {
                            let later = match cfg.position(a) > cfg.position(b) {
                                true => &mut a,
                                false => &mut b,
                            };
                            passed[*later] = stamp;
                            *later = parent[*later];
                        }
                        a
                    })
                    .expect("a predecessor comes earlier in reverse postorder");
                changed |= std::mem::replace(&mut parent[block], common) != common;
            }
        }

        let mut size = Table::filled(function.blocks.len(), 1);
        for &block in cfg.order[1..].iter().rev() {
            size[parent[block]] += size[block];
        }
        // Each end grows as the block's children are placed.
        let mut subtree = Table::filled(function.blocks.len(), (UNREACHED, 0));
        subtree[Function::ENTRY] = (0, 1);
        let mut preorder = vec![Function::ENTRY; cfg.order.len()];
        for &block in &cfg.order[1..] {
            let start = subtree[parent[block]].1;
            subtree[parent[block]].1 += size[block];
            subtree[block] = (start, start + 1);
            preorder[start as usize] = block;
        }
        Self {
            parent,
            subtree,
            preorder,
        }
    }

    /// The immediate dominator; the entry has none.
    pub fn parent(&self, block: Block) -> Option<Block> {
        (block != Function::ENTRY).then(|| self.parent[block])
    }

    /// A block dominates itself.
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        let (start, end) = self.subtree[above];
        (start..end).contains(&self.subtree[below].0)
    }

    /// The nearest block that dominates both.
    pub fn common(&self, mut a: Block, mut b: Block) -> Block {
        loop {
            if self.dominates(a, b) {
                return a;
            } else if self.dominates(b, a) {
                return b;
            }
            (a, b) = (self.parent[a], self.parent[b]);
        }
    }

    /// The block and all that it dominates, in preorder.
    pub fn subtree(&self, block: Block) -> &[Block] {
        let (start, end) = self.subtree[block];
        &self.preorder[start as usize..end as usize]
    }
}

entity!(LoopId, "loop");

/// A natural loop: its header dominates all of it.
#[derive(Clone, Debug)]
pub struct Loop {
    pub header: Block,
    pub parent: Option<LoopId>,
    /// 1 for an outermost loop.
    pub depth: u32,
    /// In reverse postorder, with those of inner loops.
    pub blocks: Vec<Block>,
    /// The blocks with an edge back to the header, one for each edge.
    pub latches: Vec<Block>,
}

/// A cycle with more than one way in is not a loop here.
#[derive(Clone, Debug)]
pub struct Loops {
    /// Each loop comes before those inside it.
    pub loops: Table<LoopId, Loop>,
    innermost: Table<Block, Option<LoopId>>,
}

impl Loops {
    pub fn new(function: &Function, cfg: &Cfg, dominators: &Dominators) -> Self {
        let mut loops: Table<LoopId, Loop> = Table::default();
        let mut innermost = Table::filled(function.blocks.len(), None);
        for &header in &cfg.order {
            let sources = cfg.predecessors(header).iter().copied();
            let latches: Vec<_> = sources
                .filter(|&source| dominators.dominates(header, source))
                .collect();
            if latches.is_empty() {
                continue;
            }
            let id = Some(LoopId(loops.len() as u32));
            let parent = std::mem::replace(&mut innermost[header], id);
            let mut blocks = vec![header];
            let mut pending = latches.clone();
            while let Some(block) = pending.pop() {
                if std::mem::replace(&mut innermost[block], id) != id {
                    blocks.push(block);
                    pending.extend(cfg.predecessors(block));
                }
            }
            blocks.sort_by_key(|&block| cfg.position(block));
            loops.push(Loop {
                header,
                parent,
                depth: parent.map_or(1, |parent| loops[parent].depth + 1),
                blocks,
                latches,
            });
        }
        Self { loops, innermost }
    }

    /// `None` too for a block that is newer than this analysis.
    pub fn innermost(&self, block: Block) -> Option<LoopId> {
        *self.innermost.get(block)?
    }

    /// 0 outside all loops.
    pub fn depth(&self, block: Block) -> u32 {
        self.innermost(block).map_or(0, |id| self.loops[id].depth)
    }

    pub fn contains(&self, id: LoopId, block: Block) -> bool {
        std::iter::successors(self.innermost(block), |&inner| self.loops[inner].parent)
            .any(|around| around == id)
    }
}
