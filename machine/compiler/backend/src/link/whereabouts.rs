//! Gives the addresses of globals and of marked locals.

use x4k_cpu::ADDRESS_MASK;
use x4k_debug_info::Home;
use x4k_ir::Table;

use super::Linker;
use super::assemble::{Item, Kind};
use crate::code::{Op, Routine};
use crate::marks::Passed;
use crate::{Mark, Whereabouts};

impl Linker<'_> {
    pub(super) fn whereabouts(&self, routines: &[Routine]) -> Whereabouts {
        let mut found = Whereabouts {
            globals: self.placement.addresses.clone(),
            ..Whereabouts::default()
        };
        for &id in &self.placement.constants {
            found.globals[id] = Some(self.constants[id] as u32 & ADDRESS_MASK);
        }
        for (index, routine) in routines.iter().enumerate().filter(|(_, it)| it.has_marks()) {
            let entry = routine.blocks[Routine::ENTRY].insts.iter();
            let frame_bytes = entry.map(|inst| inst.stack_growth().max(0)).sum();
            let mut blocks: Table<_, _> = routine.blocks.keys().map(|_| Vec::new()).collect();
            for label in routine.reverse_postorder() {
                let items = self.assembly.items_of(index, label);
                blocks[label].extend(items.map(|item| self.passed(item, frame_bytes)));
            }
            found.follow(routine, &blocks);
        }
        found
    }

    fn passed(&self, item: &Item, frame_bytes: i32) -> Passed {
        if let Kind::Inst(inst) = item.kind
            && let (Op::Mark { local, is_indirect }, Some(memory)) = (inst.op, inst.source.memory())
        {
            let at = self.address_of(memory.displacement.anchor) + memory.displacement.offset;
            let home = match (memory.base, is_indirect) {
                (None, _) => Home::Address(at as u32 & ADDRESS_MASK),
                (_, false) => Home::Frame(at - frame_bytes),
                (_, true) => Home::BehindFrame(at - frame_bytes),
            };
            let origin = item.origin;
            return Passed::Mark(Mark {
                local,
                origin,
                home,
            });
        }
        Passed::Code(self.on_bus(item.offset)..self.on_bus(item.offset + item.bytes()))
    }
}
