//! Where the marked locals of a debug build are, instruction by instruction.

use std::collections::BTreeMap;
use std::ops::Range;

use x4k_debug_info::Home;
use x4k_ir::{GlobalId, OriginId, Table};

use crate::code::{Label, Op, Routine};

/// Where the linker has put the program's data.
#[derive(Clone, Debug, Default)]
pub struct Whereabouts {
    /// `None` for one that is not part of the program.
    pub globals: Table<GlobalId, Option<u32>>,
    /// For each mark, the code that can only be reached by way of it.
    pub marks: BTreeMap<Mark, Vec<Range<u32>>>,
}

/// A local has got its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark {
    pub local: u16,
    /// It tells apart the places where the function was inlined.
    pub origin: Option<OriginId>,
    pub home: Home,
}

/// One step through a block's code.
pub enum Passed {
    Mark(Mark),
    Code(Range<u32>),
}

impl Routine {
    /// Its frame and its lines must then stay as they are written.
    pub fn has_marks(&self) -> bool {
        self.insts().any(|inst| matches!(inst.op, Op::Mark { .. }))
    }

    /// Gives code that has no origin that of the code before it, or no frame could be shown there.
    pub fn fill_in_origins(&mut self) {
        let mut at_start = Table::filled(self.blocks.len(), None);
        for label in self.reverse_postorder() {
            let (block, mut last) = (&mut self.blocks[label], at_start[label]);
            let origins = block.insts.iter_mut().map(|inst| &mut inst.origin);
            for origin in origins.chain([&mut block.exit_origin]) {
                last = origin.or(last);
                *origin = last;
            }
            for target in block.exit.targets() {
                at_start[target] = at_start[target].or(last);
            }
        }
    }
}

fn pass(holding: &mut Vec<Mark>, mark: Mark) {
    holding.retain(|other| (other.local, other.origin) != (mark.local, mark.origin));
    holding.push(mark);
}

impl Whereabouts {
    pub(crate) fn follow(&mut self, routine: &Routine, blocks: &Table<Label, Vec<Passed>>) {
        let order = routine.reverse_postorder();
        let mut at_start: Table<Label, Option<Vec<Mark>>> = Table::filled(blocks.len(), None);
        at_start[Routine::ENTRY] = Some(Vec::new());
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for &label in &order {
                let mut holding = at_start[label].clone().unwrap_or_default();
                for passed in &blocks[label] {
                    if let Passed::Mark(mark) = passed {
                        pass(&mut holding, *mark);
                    }
                }
                for target in routine.blocks[label].exit.targets() {
                    let known = at_start[target].get_or_insert_with(|| holding.clone());
                    let count = known.len();
                    known.retain(|mark| holding.contains(mark));
                    has_changed |= known.len() < count;
                }
            }
        }
        for label in order {
            let mut holding = at_start[label].take().unwrap_or_default();
            for passed in &blocks[label] {
                match passed {
                    Passed::Mark(mark) => pass(&mut holding, *mark),
                    Passed::Code(code) => (holding.iter())
                        .for_each(|&mark| self.marks.entry(mark).or_default().push(code.clone())),
                }
            }
        }
    }
}
