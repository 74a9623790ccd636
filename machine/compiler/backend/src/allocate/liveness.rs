//! Which registers, virtual or real, hold a value that will be read.

use x4k_ir::Table;

use crate::code::{Exit, Inst, Label, Op, Reg, Routine};

#[derive(Clone, PartialEq, Eq)]
pub struct LiveSet(Vec<u64>);

impl LiveSet {
    fn new(registers: u32) -> Self {
        Self(vec![0; registers.div_ceil(64) as usize])
    }

    pub fn contains(&self, reg: Reg) -> bool {
        self.0[reg.index() / 64] >> (reg.0 % 64) & 1 == 1
    }

    pub fn insert(&mut self, reg: Reg) {
        self.0[reg.index() / 64] |= 1 << (reg.0 % 64);
    }

    pub fn remove(&mut self, reg: Reg) {
        self.0[reg.index() / 64] &= !(1 << (reg.0 % 64));
    }

    fn add_all(&mut self, other: &Self) {
        for (word, other) in self.0.iter_mut().zip(&other.0) {
            *word |= other;
        }
    }

    pub fn for_each(&self, mut visit: impl FnMut(Reg)) {
        for (index, &word) in self.0.iter().enumerate() {
            let mut rest = word;
            while rest != 0 {
                visit(Reg(index as u32 * 64 + rest.trailing_zeros()));
                rest &= rest - 1;
            }
        }
    }

    /// From what is live after the instruction to what is live before it.
    pub fn step_back(&mut self, inst: &Inst) {
        if let Some(reg) = inst.written_register() {
            self.remove(reg);
        }
        if let Op::Call(call) = inst.op {
            call.results.iter().for_each(|reg| self.remove(reg));
            call.arguments
                .registers()
                .iter()
                .for_each(|reg| self.insert(reg));
        }
        inst.for_each_read(|reg, _| self.insert(reg));
    }
}

pub struct Liveness {
    /// The blocks that are reached, in reverse postorder.
    pub order: Vec<Label>,
    at_start: Table<Label, LiveSet>,
}

impl Liveness {
    pub fn new(routine: &Routine) -> Self {
        let at_start = Table::filled(routine.blocks.len(), LiveSet::new(routine.register_count));
        let mut liveness = Self {
            order: routine.reverse_postorder(),
            at_start,
        };
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &label in liveness.order.iter().rev() {
                let mut live = liveness.at_end(routine, label);
                routine.blocks[label]
                    .insts
                    .iter()
                    .rev()
                    .for_each(|inst| live.step_back(inst));
                if live != liveness.at_start[label] {
                    liveness.at_start[label] = live;
                    changed = true;
                }
            }
        }
        liveness
    }

    pub fn at_start(&self, label: Label) -> &LiveSet {
        &self.at_start[label]
    }

    pub fn at_end(&self, routine: &Routine, label: Label) -> LiveSet {
        let mut live = LiveSet(vec![0; self.at_start[label].0.len()]);
        let exit = &routine.blocks[label].exit;
        exit.targets()
            .for_each(|target| live.add_all(&self.at_start[target]));
        if *exit == Exit::Return {
            routine
                .results
                .registers()
                .iter()
                .for_each(|reg| live.insert(reg));
        }
        live
    }
}
