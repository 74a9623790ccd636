//! What is known of each virtual register: what it conflicts with, and what each home would cost.

use super::liveness::Liveness;
use crate::code::{Class, Inst, Op, Operand, Reg, RegSet, Routine, RoutineId, Shape, Size, Step};

/// The cost of an extra move between registers, in a block of weight 1.
pub const MOVE_COST: i64 = 2;
/// Of an operand in the frame instead of a register.
const MEMORY_OPERAND_COST: i64 = 3;
/// Of an extra load or store.
const TRANSFER_COST: i64 = MOVE_COST + MEMORY_OPERAND_COST;

/// What it would cost for a virtual register to live in each kind of home.
#[derive(Clone, Copy, Debug, Default)]
pub struct Costs {
    pub data: i64,
    pub address: i64,
    pub memory: i64,
}

impl Costs {
    pub fn in_register(self) -> i64 {
        self.data.min(self.address)
    }

    fn plus(self, other: Self, times: i64) -> Self {
        Self {
            data: self.data + other.data * times,
            address: self.address + other.address * times,
            memory: self.memory + other.memory * times,
        }
    }
}

#[derive(Clone, Default)]
pub struct Node {
    /// The most of it that any instruction touches; `None` if none mentions it.
    pub width: Option<Size>,
    pub costs: Costs,
    /// Virtual registers that it may not share a home with.
    pub neighbours: Vec<Reg>,
    pub forbidden: RegSet,
    /// The calls that it lives across, and that could keep a register for it.
    pub crossed: Vec<RoutineId>,
    /// Registers, virtual or real, that it would save this much to share a home with.
    pub partners: Vec<(Reg, i64)>,
    /// How many instructions it lives across.
    pub length: u32,
}

pub struct Graph {
    /// Indexed by register; those of the real ones are unused.
    pub nodes: Vec<Node>,
    /// Moves between virtual registers, with what removing each would save.
    copies: Vec<(Reg, Reg, i64)>,
}

impl Graph {
    /// `can_save` says whether a callee could be made to keep more registers.
    pub fn new(routine: &Routine, can_save: impl Fn(RoutineId) -> bool) -> Self {
        let mut graph = Self {
            nodes: vec![Node::default(); routine.register_count as usize],
            copies: Vec::new(),
        };
        let liveness = Liveness::new(routine);
        for block in liveness.order.iter().map(|&label| &routine.blocks[label]) {
            for inst in &block.insts {
                graph.add_costs(inst, block.depth.weight());
            }
        }
        for &label in &liveness.order {
            let mut live = liveness.at_end(routine, label);
            for inst in routine.blocks[label].insts.iter().rev() {
                let written = inst.written_register();
                let twin = graph.twin(inst);
                let saver = inst.callee().filter(|&callee| can_save(callee));
                live.for_each(|other| {
                    graph.nodes[other.index()].length += 1;
                    if let Some(reg) = written.filter(|_| Some(other) != twin) {
                        graph.add_conflict(reg, other);
                    }
                    if let Op::Call(call) = inst.op {
                        let node = &mut graph.nodes[other.index()];
                        node.forbidden |= if saver.is_some() {
                            call.results
                        } else {
                            call.clobbers
                        };
                        node.crossed
                            .extend(saver.filter(|callee| !node.crossed.contains(callee)));
                    }
                });
                // A cursor moves as its instruction runs, so not even the other operand can share it.
                for cursor in inst.stepped_registers() {
                    live.for_each(|other| graph.add_conflict(cursor, other));
                    inst.for_each_read(|other, _| graph.add_conflict(cursor, other));
                }
                live.step_back(inst);
            }
        }
        graph.add_params(routine, &liveness);
        for node in &mut graph.nodes {
            node.neighbours.sort_unstable();
            node.neighbours.dedup();
        }
        graph
    }

    /// Arguments all arrive at once, each in its own class.
    fn add_params(&mut self, routine: &Routine, liveness: &Liveness) {
        let weight = routine.blocks[Routine::ENTRY].depth.weight();
        for &(param, class) in &routine.params {
            liveness
                .at_start(Routine::ENTRY)
                .for_each(|other| self.add_conflict(param, other));
            routine
                .params
                .iter()
                .for_each(|&(other, _)| self.add_conflict(param, other));
            self.touch(
                param,
                Size::Byte,
                operand_costs(1, |shape| shape == Shape::from(class)),
                weight,
            );
        }
    }

    /// The source whose value the destination takes over, so that the two could be one register.
    fn twin(&self, inst: &Inst) -> Option<Reg> {
        let source = inst.source.reg()?;
        match inst.op {
            Op::Move => Some(source),
            Op::Extend { from, .. }
                if source.is_virtual() && self.nodes[source.index()].width <= Some(from) =>
            {
                Some(source)
            }
            _ => None,
        }
    }

    fn add_conflict(&mut self, first: Reg, second: Reg) {
        for (reg, other) in [(first, second), (second, first)] {
            let node = &mut self.nodes[reg.index()];
            match other.is_virtual() {
                _ if reg == other || !reg.is_virtual() => {}
                true => node.neighbours.push(other),
                false => node.forbidden |= RegSet::of(other),
            }
        }
    }

    fn add_partners(&mut self, first: Reg, second: Reg, saving: i64) {
        self.nodes[first.index()].partners.push((second, saving));
        self.nodes[second.index()].partners.push((first, saving));
    }

    fn touch(&mut self, reg: Reg, size: Size, costs: Costs, weight: i64) {
        let node = &mut self.nodes[reg.index()];
        node.width = node.width.max(Some(size));
        node.costs = node.costs.plus(costs, weight);
    }

    fn add_costs(&mut self, inst: &Inst, weight: i64) {
        for memory in [inst.source, inst.destination]
            .into_iter()
            .filter_map(Operand::memory)
        {
            if let Some(base) = memory.base {
                let transfers = 1 + i64::from(memory.step != Step::None);
                self.touch(
                    base,
                    Size::Long,
                    operand_costs(transfers, |shape| shape == Shape::from(Class::Address)),
                    weight,
                );
            }
            if let Some((index, size)) = memory.index {
                self.touch(
                    index,
                    size,
                    operand_costs(1, |shape| shape != Shape::Memory),
                    weight,
                );
            }
        }
        if let (Operand::Reg(reg), Some(size)) = (inst.source, inst.source_read()) {
            self.touch(
                reg,
                size,
                operand_costs(1, |shape| inst.accepts(shape, inst.destination.shape())),
                weight,
            );
        }
        if let Operand::Reg(reg) = inst.destination {
            let transfers =
                i64::from(inst.destination_read().is_some()) + i64::from(inst.writes_destination());
            self.touch(
                reg,
                inst.size,
                operand_costs(transfers, |shape| inst.accepts(inst.source.shape(), shape)),
                weight,
            );
        }

        match (inst.op, inst.source, inst.destination) {
            (Op::Move, Operand::Reg(from), Operand::Reg(to)) if from != to => {
                self.add_partners(from, to, MOVE_COST * weight);
                if from.is_virtual() && to.is_virtual() {
                    self.copies.push((from, to, MOVE_COST * weight));
                }
            }
            (Op::Extend { signed: true, .. }, Operand::Reg(from), Operand::Reg(to)) => {
                self.add_partners(from, to, weight)
            }
            // `MOVEQ` reaches only data registers.
            (Op::Move, source, Operand::Reg(to))
                if source
                    .number()
                    .is_some_and(|number| number != 0 && i8::try_from(number).is_ok()) =>
            {
                self.nodes[to.index()].costs.address += MOVE_COST * weight;
            }
            _ => {}
        }
    }

    /// Joins registers that are copied to each other and never differ, most valuable first, unless
    /// they want different classes. Returns what each register is to be renamed to.
    pub fn coalesce(mut self, is_pinned: impl Fn(Reg) -> bool) -> Vec<Reg> {
        fn find(names: &mut [Reg], mut reg: Reg) -> Reg {
            while names[reg.index()] != reg {
                names[reg.index()] = names[names[reg.index()].index()];
                reg = names[reg.index()];
            }
            reg
        }
        let mut names: Vec<Reg> = (0..self.nodes.len() as u32).map(Reg).collect();
        self.copies
            .sort_by_key(|&(.., saving)| std::cmp::Reverse(saving));
        for (from, to, saving) in self.copies {
            let mut pair = [find(&mut names, from), find(&mut names, to)];
            pair.sort_by_key(|reg| self.nodes[reg.index()].neighbours.len());
            let [small, large] = pair;
            let (small_node, large_node) = (&self.nodes[small.index()], &self.nodes[large.index()]);
            let costs = small_node.costs.plus(large_node.costs, 1);
            if small == large
                || is_pinned(small)
                || is_pinned(large)
                || costs.in_register()
                    > small_node.costs.in_register() + large_node.costs.in_register() + saving
                || small_node
                    .neighbours
                    .iter()
                    .any(|&neighbour| find(&mut names, neighbour) == large)
            {
                continue;
            }
            names[small.index()] = large;
            let neighbours = std::mem::take(&mut self.nodes[small.index()].neighbours);
            self.nodes[large.index()].neighbours.extend(neighbours);
            self.nodes[large.index()].costs = costs;
        }
        (0..names.len() as u32)
            .map(|index| find(&mut names, Reg(index)))
            .collect()
    }
}

/// For an operand that is read, written or both (`transfers` is then 2).
fn operand_costs(transfers: i64, accepts: impl Fn(Shape) -> bool) -> Costs {
    let in_class = |shape| {
        if accepts(shape) {
            0
        } else {
            MOVE_COST * transfers
        }
    };
    Costs {
        data: in_class(Shape::Data),
        address: in_class(Shape::Address),
        memory: if accepts(Shape::Memory) {
            MEMORY_OPERAND_COST + transfers - 1
        } else {
            TRANSFER_COST * transfers
        },
    }
}
