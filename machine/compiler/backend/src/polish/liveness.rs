//! Which parts of the real registers, and which flags, will be read.

use x4k_ir::Table;

use crate::code::{Exit, Inst, Label, Lanes, Op, Operand, Routine, Size};

pub struct Liveness {
    /// The blocks that are reached, in reverse postorder.
    pub order: Vec<Label>,
    pub at_start: Table<Label, Lanes>,
}

impl Liveness {
    pub fn new(routine: &Routine) -> Self {
        let mut liveness = Self {
            order: routine.reverse_postorder(),
            at_start: Table::filled(routine.blocks.len(), Lanes::NONE),
        };
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &label in liveness.order.iter().rev() {
                let live = routine.blocks[label]
                    .insts
                    .iter()
                    .rev()
                    .fold(liveness.at_end(routine, label), before);
                changed |= live != liveness.at_start[label];
                liveness.at_start[label] = live;
            }
        }
        liveness
    }

    /// After the block's last instruction, and before its exit.
    pub fn at_end(&self, routine: &Routine, label: Label) -> Lanes {
        let exit = &routine.blocks[label].exit;
        let own = match *exit {
            Exit::Return => routine.results,
            Exit::Branch { condition, .. } => condition.flags(),
            Exit::Count { counter, .. } => Lanes::of(counter, Size::Word),
            Exit::Jump(_) | Exit::Table(_) | Exit::Never => Lanes::NONE,
        };
        exit.targets()
            .fold(own, |live, target| live | self.at_start[target])
    }
}

/// What is live before an instruction, from what is live after it.
pub fn before(after: Lanes, inst: &Inst) -> Lanes {
    let mut read = inst.lanes_read();
    if let (Op::Swap, Operand::Reg(reg)) = (inst.op, inst.destination)
        && !after.overlaps(Lanes::FLAGS)
    {
        let (low, high) = (Lanes::of(reg, Size::Word), Lanes::above(reg, Size::Word));
        read = if after.overlaps(low) {
            high
        } else {
            Lanes::NONE
        } | if after.overlaps(high) {
            low
        } else {
            Lanes::NONE
        };
    }
    // A mask does not read the bytes that it clears.
    if let (Op::And, Some(mask), Operand::Reg(reg)) =
        (inst.op, inst.source.number(), inst.destination)
        && let Some(part) = [Size::Byte, Size::Word]
            .into_iter()
            .find(|part| mask as u32 <= part.mask())
    {
        read = read & Lanes::of(reg, part);
    }
    (after - inst.lanes_written()) | read
}

/// What is live after each instruction.
pub fn after_each(insts: &[Inst], at_end: Lanes) -> Vec<Lanes> {
    let mut live = vec![at_end; insts.len()];
    for index in (1..insts.len()).rev() {
        live[index - 1] = before(live[index], &insts[index]);
    }
    live
}
