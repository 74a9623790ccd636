//! 68000 code as data: what every stage after instruction selection reads and rewrites.

mod encode;
mod inst;
mod legal;
mod operand;
mod register;

pub use encode::{Encoder, Words};
pub use inst::{BitOp, Call, Condition, Inst, Op, Shift};
pub use legal::Shape;
pub use operand::{Anchor, Constant, Memory, Operand, Size, Step};
pub use register::{Class, Lanes, Reg, RegSet};

use x4k_ir::{FuncId, OriginId, Table, entity};

use crate::runtime::Helper;
use x4k_ir::heat::Heat;

entity!(Label, "label");
entity!(FrameSlot, "frame");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RoutineId {
    Function(FuncId),
    Helper(Helper),
    /// Gives the variables their initial values.
    Start,
}

/// How a block ends.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Exit {
    Jump(Label),
    Branch {
        condition: Condition,
        then: Label,
        otherwise: Label,
    },
    /// `DBRA`, which appears only once registers are allocated.
    Count {
        counter: Reg,
        again: Label,
        done: Label,
    },
    /// The targets of the [`Op::Dispatch`] that is the block's last instruction.
    Table(Vec<Label>),
    Return,
    /// Control does not get this far.
    Never,
}

impl Exit {
    pub fn targets(&self) -> impl Iterator<Item = Label> {
        let (pair, table): (_, &[Label]) = match self {
            Self::Jump(target) => ([Some(*target), None], &[]),
            Self::Branch {
                then: first,
                otherwise: second,
                ..
            }
            | Self::Count {
                again: first,
                done: second,
                ..
            } => ([Some(*first), Some(*second)], &[]),
            Self::Table(targets) => ([None, None], targets),
            Self::Return | Self::Never => ([None, None], &[]),
        };
        pair.into_iter().flatten().chain(table.iter().copied())
    }

    pub fn retarget(&mut self, mut replace: impl FnMut(Label) -> Label) {
        match self {
            Self::Jump(target) => *target = replace(*target),
            Self::Branch {
                then: first,
                otherwise: second,
                ..
            }
            | Self::Count {
                again: first,
                done: second,
                ..
            } => {
                *first = replace(*first);
                *second = replace(*second);
            }
            Self::Table(targets) => {
                for target in targets {
                    *target = replace(*target);
                }
            }
            Self::Return | Self::Never => {}
        }
    }
}

#[derive(Clone, Debug)]
pub struct Block {
    pub insts: Vec<Inst>,
    pub exit: Exit,
    pub exit_origin: Option<OriginId>,
    pub heat: Heat,
}

impl Block {
    pub fn new(insts: Vec<Inst>, exit: Exit, heat: Heat) -> Self {
        Self {
            insts,
            exit,
            exit_origin: None,
            heat,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Routine {
    pub id: RoutineId,
    pub name: String,
    /// Blocks that are not reached from [`Self::ENTRY`] are dead.
    pub blocks: Table<Label, Block>,
    /// Virtual registers that hold arguments on entry, each with the class it must have.
    pub params: Vec<(Reg, Class)>,
    /// What is read after a return.
    pub results: Lanes,
    pub is_interrupt: bool,
    /// Registers are numbered below this.
    pub register_count: u32,
    /// The size of each slot in bytes.
    pub slots: Table<FrameSlot, u32>,
    /// Bytes at the bottom of the frame for the arguments and results of calls.
    pub outgoing_bytes: u32,
}

impl Routine {
    pub const ENTRY: Label = Label(0);

    pub fn new(id: RoutineId, name: String) -> Self {
        Self {
            id,
            name,
            blocks: Table::default(),
            params: Vec::new(),
            results: Lanes::NONE,
            is_interrupt: false,
            register_count: Reg::FIRST_VIRTUAL,
            slots: Table::default(),
            outgoing_bytes: 0,
        }
    }

    pub fn new_register(&mut self) -> Reg {
        self.register_count += 1;
        Reg(self.register_count - 1)
    }

    pub fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.values().flat_map(|block| &block.insts)
    }

    pub fn insts_mut(&mut self) -> impl Iterator<Item = &mut Inst> {
        self.blocks.values_mut().flat_map(|block| &mut block.insts)
    }

    /// The blocks that are reached, each before its successors except along back edges. Of two
    /// successors, the one with the lower label tends to come first, as it did in the source.
    pub fn reverse_postorder(&self) -> Vec<Label> {
        let successors = |label: Label| {
            let mut targets: Vec<Label> = self.blocks[label].exit.targets().collect();
            targets
                .sort_by_key(|&target| (std::cmp::Reverse(self.blocks[target].heat.depth), target));
            targets
        };
        let mut seen = Table::filled(self.blocks.len(), false);
        seen[Self::ENTRY] = true;
        let mut order = Vec::new();
        let mut path = vec![(Self::ENTRY, successors(Self::ENTRY))];
        while let Some((label, pending)) = path.last_mut() {
            match pending.pop() {
                Some(next) if seen[next] => {}
                Some(next) => {
                    seen[next] = true;
                    path.push((next, successors(next)));
                }
                None => {
                    order.push(*label);
                    path.pop();
                }
            }
        }
        order.reverse();
        order
    }

    /// Empties the blocks that are not reached, so that a walk over all blocks can ignore them.
    pub fn clear_dead_blocks(&mut self) {
        let entrances = self.entrances(&self.reverse_postorder());
        for label in self.blocks.keys().filter(|&label| entrances[label] == 0) {
            self.blocks[label] = Block::new(Vec::new(), Exit::Never, Heat::default());
        }
    }

    /// How many edges lead to each block from those in `order`. Being the entry counts as one.
    pub fn entrances(&self, order: &[Label]) -> Table<Label, u32> {
        let mut counts = Table::filled(self.blocks.len(), 0);
        counts[Self::ENTRY] = 1;
        for target in order
            .iter()
            .flat_map(|&label| self.blocks[label].exit.targets())
        {
            counts[target] += 1;
        }
        counts
    }
}
