//! What is known of each virtual register: what it conflicts with, and what each home would cost.

use super::liveness::Liveness;
use crate::code::{Inst, Op, Operand, Reg, RegSet, Routine, RoutineId, Shape, Size, Step};
use x4k_ir::heat::Heat;

/// What it would cost for a virtual register to live in each kind of home, apart from its copies.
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

    pub fn plus(self, other: Self) -> Self {
        Self {
            data: self.data + other.data,
            address: self.address + other.address,
            memory: self.memory + other.memory,
        }
    }

    /// For an operand that is read or written (`transfers` is 1), or both (2).
    fn of_operand(heat: Heat, transfers: i64, accepts: impl Fn(Shape) -> bool) -> Self {
        let in_class = |shape| {
            if accepts(shape) {
                0
            } else {
                move_cost(heat) * transfers
            }
        };
        let memory = if accepts(Shape::Memory) {
            heat.cost(2, 4 + 4 * transfers)
        } else {
            transfer_cost(heat) * transfers
        };
        Self {
            data: in_class(Shape::Data),
            address: in_class(Shape::Address),
            memory,
        }
    }
}

/// Of a move between registers.
fn move_cost(heat: Heat) -> i64 {
    heat.cost(2, 4)
}

/// Of a move between a register and the frame.
fn transfer_cost(heat: Heat) -> i64 {
    heat.cost(4, 12)
}

/// Another register, virtual or real, with which it pays to share a home.
#[derive(Clone, Copy)]
pub struct Partner {
    pub reg: Reg,
    /// What it costs if they are in different registers.
    pub apart: i64,
    /// What it costs if one is in memory and the other is not.
    pub across: i64,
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
    pub partners: Vec<Partner>,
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
                graph.add_costs(inst, block.heat);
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
            .copies
            .sort_by_key(|&(.., saving)| std::cmp::Reverse(saving));
        graph
    }

    /// Arguments all arrive at once, each in its own class.
    fn add_params(&mut self, routine: &Routine, liveness: &Liveness) {
        let heat = routine.blocks[Routine::ENTRY].heat;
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
                Costs::of_operand(heat, 1, |shape| shape == Shape::from(class)),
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

    fn add_partners(&mut self, first: Reg, second: Reg, apart: i64, across: i64) {
        self.nodes[first.index()].partners.push(Partner {
            reg: second,
            apart,
            across,
        });
        self.nodes[second.index()].partners.push(Partner {
            reg: first,
            apart,
            across,
        });
    }

    fn touch(&mut self, reg: Reg, size: Size, costs: Costs) {
        let node = &mut self.nodes[reg.index()];
        node.width = node.width.max(Some(size));
        node.costs = node.costs.plus(costs);
    }

    fn add_costs(&mut self, inst: &Inst, heat: Heat) {
        if let Some((from, to)) = inst.as_copy() {
            self.touch(from, inst.size, Costs::default());
            self.touch(to, inst.size, Costs::default());
            self.add_partners(from, to, move_cost(heat), transfer_cost(heat));
            if from.is_virtual() && to.is_virtual() {
                self.copies.push((from, to, move_cost(heat)));
            }
            return;
        }
        for memory in [inst.source, inst.destination]
            .into_iter()
            .filter_map(Operand::memory)
        {
            if let Some(base) = memory.base {
                let transfers = 1 + i64::from(memory.step != Step::None);
                self.touch(
                    base,
                    Size::Long,
                    Costs::of_operand(heat, transfers, |shape| shape == Shape::Address),
                );
            }
            if let Some((index, size)) = memory.index {
                self.touch(
                    index,
                    size,
                    Costs::of_operand(heat, 1, |shape| shape != Shape::Memory),
                );
            }
        }
        if let (Operand::Reg(reg), Some(size)) = (inst.source, inst.source_read()) {
            self.touch(
                reg,
                size,
                Costs::of_operand(heat, 1, |shape| {
                    inst.accepts(shape, inst.destination.shape())
                }),
            );
        }
        let Operand::Reg(reg) = inst.destination else {
            return;
        };
        if inst.op == Op::Undefined {
            return self.touch(reg, inst.size, Costs::default());
        }
        let transfers =
            i64::from(inst.destination_read().is_some()) + i64::from(inst.writes_destination());
        self.touch(
            reg,
            inst.size,
            Costs::of_operand(heat, transfers, |shape| {
                inst.accepts(inst.source.shape(), shape)
            }),
        );
        match (inst.op, inst.source) {
            // `EXT` works in place, and `MOVEA.W` extends as it moves.
            (Op::Extend { signed: true, .. }, Operand::Reg(from)) => {
                self.add_partners(from, reg, move_cost(heat), move_cost(heat));
                self.nodes[reg.index()].costs.data += move_cost(heat);
            }
            // `MOVEQ` reaches only data registers.
            (Op::Move, source)
                if source
                    .number()
                    .is_some_and(|number| number != 0 && i8::try_from(number).is_ok()) =>
            {
                self.touch(
                    reg,
                    inst.size,
                    Costs {
                        data: 0,
                        address: move_cost(heat),
                        memory: move_cost(heat),
                    },
                );
            }
            _ => {}
        }
    }

    /// Groups registers that are copied to each other and never differ, most valuable first, where
    /// `may_join` agrees given the two groups' costs and the saving. Each register that is
    /// mentioned is in one group.
    pub fn coalesce(&self, may_join: impl Fn(Reg, Reg, [Costs; 2], i64) -> bool) -> Vec<Vec<Reg>> {
        let mut groups: Vec<Reg> = (0..self.nodes.len() as u32).map(Reg).collect();
        let mut members: Vec<Vec<Reg>> = groups.iter().map(|&reg| vec![reg]).collect();
        let mut costs: Vec<Costs> = self.nodes.iter().map(|node| node.costs).collect();
        // What it takes to search a group and to move it.
        let mut sizes: Vec<usize> = self
            .nodes
            .iter()
            .map(|node| 1 + node.neighbours.len())
            .collect();
        for &(from, to, saving) in &self.copies {
            let mut pair = [groups[from.index()].index(), groups[to.index()].index()];
            pair.sort_by_key(|&group| sizes[group]);
            let [small, large] = pair;
            let mut neighbours = members[small]
                .iter()
                .flat_map(|member| &self.nodes[member.index()].neighbours);
            if small == large
                || !may_join(from, to, [costs[small], costs[large]], saving)
                || neighbours.any(|neighbour| groups[neighbour.index()].index() == large)
            {
                continue;
            }
            for member in std::mem::take(&mut members[small]) {
                groups[member.index()] = Reg(large as u32);
                members[large].push(member);
            }
            costs[large] = costs[large].plus(costs[small]);
            sizes[large] += sizes[small];
        }
        members.retain(|group| {
            group
                .first()
                .is_some_and(|reg| reg.is_virtual() && self.nodes[reg.index()].width.is_some())
        });
        members
    }
}
