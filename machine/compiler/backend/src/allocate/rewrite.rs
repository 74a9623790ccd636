//! Changes code to suit the homes that were chosen: frame operands, and moves through short-lived
//! registers wherever an instruction cannot take a home as it is.

use rustc_hash::FxHashMap;

use super::colour::MEMORY;
use super::graph::Graph;
use crate::code::{
    Anchor, Class, FrameSlot, Inst, Memory, Op, Operand, Reg, Routine, Shape, Size, Step,
};

/// The homes of one round.
#[derive(Default)]
pub struct Homes {
    registers: Vec<Option<Reg>>,
    widths: Vec<Size>,
    /// With the slot's size in bytes.
    slots: FxHashMap<Reg, (FrameSlot, i32)>,
}

impl Homes {
    /// A slot for each of these, and no home yet for the others.
    pub fn in_frame(registers: &[Reg], routine: &mut Routine) -> Self {
        let bytes = Size::Long.bytes();
        let slot = |&reg| (reg, (routine.slots.push(bytes as u32), bytes));
        Self {
            slots: registers.iter().map(slot).collect(),
            ..Self::default()
        }
    }

    /// Registers in memory share a slot where they can, first of all with those they are copied to.
    pub fn new(graph: &Graph, homes: &[Option<Reg>], routine: &mut Routine) -> Self {
        let is_in_memory = |reg: Reg| homes[reg.index()] == Some(MEMORY);
        let groups = graph.coalesce(|from, to, _, _| is_in_memory(from) && is_in_memory(to));
        let mut slots: FxHashMap<Reg, (FrameSlot, i32)> = FxHashMap::default();
        let mut made: Vec<FrameSlot> = Vec::new();
        for group in groups.iter().filter(|group| is_in_memory(group[0])) {
            let nodes = || group.iter().map(|reg| &graph.nodes[reg.index()]);
            let bytes = nodes()
                .filter_map(|node| node.width)
                .fold(Size::Word, Size::max)
                .bytes();
            let taken: Vec<FrameSlot> = nodes()
                .flat_map(|node| &node.neighbours)
                .filter_map(|neighbour| Some(slots.get(neighbour)?.0))
                .collect();
            let free = made
                .iter()
                .copied()
                .find(|slot| routine.slots[*slot] == bytes as u32 && !taken.contains(slot));
            let slot = free.unwrap_or_else(|| {
                made.push(routine.slots.push(bytes as u32));
                made[made.len() - 1]
            });
            slots.extend(group.iter().map(|&reg| (reg, (slot, bytes))));
        }
        Self {
            registers: homes
                .iter()
                .map(|home| home.filter(|&home| home != MEMORY))
                .collect(),
            widths: graph
                .nodes
                .iter()
                .map(|node| node.width.unwrap_or(Size::Long))
                .collect(),
            slots,
        }
    }

    pub fn register(&self, reg: Reg) -> Option<Reg> {
        self.registers.get(reg.index()).copied().flatten()
    }

    fn width(&self, reg: Reg) -> Size {
        self.widths.get(reg.index()).copied().unwrap_or(Size::Long)
    }

    /// Where the low part of the register is.
    fn operand(&self, reg: Reg, size: Size) -> Operand {
        match self.slots.get(&reg) {
            Some(&(slot, bytes)) => Memory::frame(Anchor::Spill(slot), bytes - size.bytes()).into(),
            None => reg.into(),
        }
    }

    fn shape(&self, operand: Operand) -> Shape {
        match operand {
            Operand::Reg(reg) if self.slots.contains_key(&reg) => Shape::Memory,
            Operand::Reg(reg) => self.register(reg).map_or(operand, Operand::Reg).shape(),
            _ => operand.shape(),
        }
    }
}

struct Rewriter<'a> {
    routine: &'a mut Routine,
    homes: &'a Homes,
    pins: &'a mut FxHashMap<Reg, Class>,
    before: Vec<Inst>,
    after: Vec<Inst>,
}

/// Returns whether it made new registers, which need homes of their own.
pub fn rewrite(routine: &mut Routine, homes: &Homes, pins: &mut FxHashMap<Reg, Class>) -> bool {
    let register_count = routine.register_count;
    let mut rewriter = Rewriter {
        routine,
        homes,
        pins,
        before: Vec::new(),
        after: Vec::new(),
    };
    for label in rewriter.routine.blocks.keys() {
        if label == Routine::ENTRY {
            rewriter.params();
        }
        for inst in std::mem::take(&mut rewriter.routine.blocks[label].insts) {
            rewriter.inst(inst);
        }
        rewriter.routine.blocks[label].insts = std::mem::take(&mut rewriter.before);
    }
    routine.register_count > register_count
}

impl Rewriter<'_> {
    fn temporary(&mut self, class: Class) -> Reg {
        let reg = self.routine.new_register();
        self.pins.insert(reg, class);
        reg
    }

    fn params(&mut self) {
        for index in 0..self.routine.params.len() {
            let (param, class) = self.routine.params[index];
            if ![Shape::Virtual, class.into()].contains(&self.homes.shape(param.into())) {
                let arrival = self.temporary(class);
                self.routine.params[index].0 = arrival;
                // A pointer of which only a byte is used still arrives in an address register.
                let size = self.homes.width(param).max(Size::Word);
                self.before.push(Inst::new(
                    Op::Move,
                    size,
                    arrival,
                    self.homes.operand(param, size),
                ));
            }
        }
    }

    fn inst(&mut self, mut inst: Inst) {
        if inst.op == Op::Undefined && self.homes.shape(inst.destination) == Shape::Memory {
            return;
        }
        inst.source = self.address(&inst, inst.source);
        inst.destination = self.address(&inst, inst.destination);

        let (source, destination) = (
            self.homes.shape(inst.source),
            self.homes.shape(inst.destination),
        );
        let (data, address) = (Some(Class::Data), Some(Class::Address));
        let routes = [
            (None, None),
            (data, None),
            (None, data),
            (None, address),
            (data, data),
            (data, address),
        ];
        let shape = |route: Option<Class>, own: Shape| {
            route
                .filter(|_| own != Shape::None)
                .map_or(own, Shape::from)
        };
        let (source_route, destination_route) = routes
            .into_iter()
            .find(|&(from, to)| inst.accepts(shape(from, source), shape(to, destination)))
            .unwrap_or_default();

        let source_size = inst.source_read().unwrap_or(inst.size);
        inst.source = self.route(&inst, inst.source, source_route, source_size, (true, false));
        let access = (inst.destination_read().is_some(), inst.writes_destination());
        inst.destination = self.route(
            &inst,
            inst.destination,
            destination_route,
            inst.size,
            access,
        );
        if inst.op != Op::Move || inst.source != inst.destination || !inst.source.is_plain() {
            self.before.push(inst);
        }
        self.before.append(&mut self.after);
    }

    /// Brings the registers of an addressing mode into classes that it can use.
    fn address(&mut self, inst: &Inst, operand: Operand) -> Operand {
        let Operand::Memory(mut memory) = operand else {
            return operand;
        };
        if let Some(base) = memory.base
            && matches!(self.homes.shape(base.into()), Shape::Data | Shape::Memory)
        {
            memory.base = self
                .route(
                    inst,
                    base.into(),
                    Some(Class::Address),
                    Size::Long,
                    (true, memory.step != Step::None),
                )
                .reg();
        }
        if let Some((index, size)) = memory.index
            && self.homes.shape(index.into()) == Shape::Memory
        {
            memory.index = self
                .route(inst, index.into(), Some(Class::Data), size, (true, false))
                .reg()
                .map(|reg| (reg, size));
        }
        memory.into()
    }

    /// The operand's home, or with a class, a new register that stands in for it.
    fn route(
        &mut self,
        inst: &Inst,
        operand: Operand,
        class: Option<Class>,
        size: Size,
        (is_read, is_written): (bool, bool),
    ) -> Operand {
        let home = |size| {
            operand
                .reg()
                .map_or(operand, |reg| self.homes.operand(reg, size))
        };
        let Some(class) = class.filter(|_| operand != Operand::None) else {
            return home(size);
        };
        // An instruction that changes part of a register keeps the rest.
        let size = match operand {
            Operand::Reg(reg) if is_read && is_written => self.homes.width(reg).max(size),
            _ => size,
        };
        let home = home(size);
        let temporary = self.temporary(class);
        if is_read {
            self.before.push(inst.with(Op::Move, size, home, temporary));
        }
        if is_written {
            self.after.push(inst.with(Op::Move, size, temporary, home));
        }
        temporary.into()
    }
}
