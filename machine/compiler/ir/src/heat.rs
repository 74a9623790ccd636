//! Estimates of how often code runs, and the rate at which time is traded for bytes.

use crate::{
    Block, Callee, Cfg, Dominators, FuncId, Function, Loops, Module, Op, Table, Terminator,
};

/// How often a piece of code is taken to run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Heat {
    /// The loops around it within its function.
    pub depth: u32,
    /// In sixteenths, for one run of the program.
    pub frequency: i64,
}

impl Heat {
    pub const ONCE: Self = Self {
        depth: 0,
        frequency: 16,
    };
    /// Also the estimate for a function that is called through a pointer.
    pub const EACH_FRAME: Self = Self::ONCE.in_loop();
    /// The firmware's bytes are outside the budget, so all of it counts as hot.
    pub const FIRMWARE: Self = Self::EACH_FRAME.in_loop().in_loop().in_loop();

    /// A byte is worth 512 cycles over the whole estimated run.
    const BYTE_COST: i64 = 512 * Self::ONCE.frequency;
    /// Half of what two nested loops give.
    const HOT_FREQUENCY: i64 = Self::EACH_FRAME.in_loop().frequency / 2;
    const LOOP_ROUNDS: i64 = 8;
    const MOST_FREQUENCY: i64 = 1 << 24;

    pub const fn in_loop(self) -> Self {
        Self {
            depth: self.depth + 1,
            ..self.times(Self::LOOP_ROUNDS, 1)
        }
    }

    pub const fn times(self, numerator: i64, denominator: i64) -> Self {
        let frequency = self.frequency * numerator / denominator;
        Self {
            frequency: if frequency < Self::MOST_FREQUENCY {
                frequency
            } else {
                Self::MOST_FREQUENCY
            },
            ..self
        }
    }

    /// What an edge between two blocks has at most.
    pub fn common(self, other: Self) -> Self {
        Self {
            depth: self.depth.min(other.depth),
            frequency: self.frequency.min(other.frequency),
        }
    }

    /// The price of spending bytes and cycles here.
    pub fn cost(self, bytes: i64, cycles: i64) -> i64 {
        bytes * Self::BYTE_COST + cycles * self.frequency
    }

    /// Whether a few bytes are worth some tens of cycles. A game's frame loop alone is not enough.
    pub fn is_hot(self) -> bool {
        self.frequency >= Self::HOT_FREQUENCY
    }
}

/// Each loop goes round a few times, and each other way out of a block is as likely as the next.
pub fn estimate(function: &Function, entry: Heat) -> Table<Block, Heat> {
    let cfg = Cfg::new(function);
    let loops = Loops::new(function, &cfg, &Dominators::new(function, &cfg));
    let targets = |block: Block| {
        let goes_on = |target: &Block| {
            !matches!(
                function.blocks[*target].terminator,
                Terminator::Panic(_) | Terminator::Unreachable
            )
        };
        function.blocks[block]
            .terminator
            .edges()
            .map(|edge| edge.block)
            .filter(goes_on)
    };
    let outermost_left = |from: Block, to: Block| {
        std::iter::successors(loops.innermost(from), |&id| loops.loops[id].parent)
            .take_while(|&id| !loops.contains(id, to))
            .last()
    };
    let mut exit_counts = Table::filled(loops.loops.len(), 0);
    for &block in &cfg.order {
        targets(block)
            .filter_map(|target| outermost_left(block, target))
            .for_each(|id| exit_counts[id] += 1);
    }

    let mut heats = Table::filled(function.blocks.len(), Heat::default());
    heats[Function::ENTRY] = entry;
    for &block in &cfg.order {
        if loops
            .innermost(block)
            .is_some_and(|id| loops.loops[id].header == block)
        {
            heats[block] = heats[block].in_loop();
        }
        heats[block].depth = loops.depth(block);
        let staying = targets(block)
            .filter(|&target| outermost_left(block, target).is_none())
            .count() as i64;
        for target in targets(block).filter(|&target| cfg.position(target) > cfg.position(block)) {
            let edge = match outermost_left(block, target) {
                Some(id) => {
                    heats[loops.loops[id].header].times(1, Heat::LOOP_ROUNDS * exit_counts[id])
                }
                None => heats[block].times(1, staying),
            };
            heats[target].frequency += edge.frequency;
        }
    }
    heats
}

/// Adds to each function's heat that of the calls to it, leaving recursion aside. `bottom_up` has
/// callees before their callers.
pub fn propagate(module: &Module, bottom_up: &[FuncId], entries: &mut Table<FuncId, Heat>) {
    for &id in bottom_up.iter().rev() {
        let caller = &module.functions[id];
        for (block, heat) in estimate(caller, entries[id]).iter() {
            for &inst in &caller.blocks[block].insts {
                if let Op::Call(Callee::Direct(callee), _) = caller.insts[inst].op {
                    entries[callee].frequency += heat.frequency;
                }
            }
        }
    }
}
