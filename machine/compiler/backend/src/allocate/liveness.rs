//! Which registers, virtual or real, hold a value that will be read.

use x4k_ir::Table;

use crate::code::{Exit, Inst, Label, Op, Reg, Routine};

/// In rising order. Few registers are live at once, however many a routine has.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct LiveSet(Vec<Reg>);

impl LiveSet {
    pub fn contains(&self, reg: Reg) -> bool {
        self.0.binary_search(&reg).is_ok()
    }

    pub fn insert(&mut self, reg: Reg) {
        if let Err(at) = self.0.binary_search(&reg) {
            self.0.insert(at, reg);
        }
    }

    pub fn remove(&mut self, reg: Reg) {
        if let Ok(at) = self.0.binary_search(&reg) {
            self.0.remove(at);
        }
    }

    pub fn for_each(&self, visit: impl FnMut(Reg)) {
        self.0.iter().copied().for_each(visit);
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
        let at_start = Table::filled(routine.blocks.len(), LiveSet::default());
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
        let mut live = LiveSet::default();
        let exit = &routine.blocks[label].exit;
        for target in exit.targets() {
            live.0.extend(&self.at_start[target].0);
        }
        live.0.sort();
        live.0.dedup();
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
