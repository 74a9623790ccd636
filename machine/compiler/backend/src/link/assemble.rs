//! Lays routines out in a line, and gives each branch the shortest form that reaches.

use rustc_hash::FxHashMap;
use x4k_ir::{OriginId, Table};

use super::order::{branch_targets, order_blocks};
use crate::code::{
    Anchor, Condition, Encoder, Exit, Inst, Label, Op, Operand, Reg, Routine, RoutineId, Words,
};

const RTS: u16 = 0x4E75;
const RTE: u16 = 0x4E73;
const BRANCH: u16 = 0x6000;
const BSR: u16 = 0x6100;
const DBRA: u16 = 0x51C8;

/// The index of an item.
type Position = usize;

pub enum Kind {
    /// The start of a block.
    Mark,
    Inst(Inst),
    /// `near` is the callee, if a short branch may be able to reach it.
    Call {
        inst: Inst,
        near: Option<RoutineId>,
        is_tail: bool,
    },
    Branch(Condition, Label),
    Count(Reg, Label),
    Dispatch(Reg, Vec<Label>),
    Return(u16),
}

pub struct Item {
    pub kind: Kind,
    pub origin: Option<OriginId>,
    pub stack_depth: Option<u32>,
    /// From the start of the code.
    pub offset: i32,
    routine: usize,
    is_wide: bool,
}

pub struct Assembly {
    /// They end with a mark.
    pub items: Vec<Item>,
    marks: Vec<Table<Label, Position>>,
    starts: FxHashMap<RoutineId, Position>,
    is_relocatable: bool,
}

impl Assembly {
    pub fn new(routines: &[Routine], is_relocatable: bool) -> Self {
        let mut assembly = Self {
            items: Vec::new(),
            marks: Vec::new(),
            starts: FxHashMap::default(),
            is_relocatable,
        };
        for (index, routine) in routines.iter().enumerate() {
            assembly.add(routine, routines.get(index + 1).map(|next| next.id));
        }
        assembly.push(Kind::Mark, None, None);
        while assembly.widen() {}
        assembly
    }

    pub fn start_of(&self, routine: RoutineId) -> i32 {
        self.items[self.starts[&routine]].offset
    }

    /// Those of a block that is reached. Routines are numbered in order.
    pub fn items_of(&self, routine: usize, label: Label) -> impl Iterator<Item = &Item> {
        let rest = self.items[self.marks[routine][label] + 1..].iter();
        rest.take_while(|item| !matches!(item.kind, Kind::Mark))
    }

    pub fn len(&self) -> i32 {
        self.items[self.items.len() - 1].offset
    }

    fn push(&mut self, kind: Kind, origin: Option<OriginId>, stack_depth: Option<u32>) {
        self.items.push(Item {
            kind,
            origin,
            stack_depth,
            offset: 0,
            routine: self.marks.len(),
            is_wide: false,
        });
    }

    fn add(&mut self, routine: &Routine, next_routine: Option<RoutineId>) {
        self.starts.insert(routine.id, self.items.len());
        let order = order_blocks(routine);
        let depths = stack_depths(routine);
        let may_leave_early = !routine.is_interrupt && !routine.has_marks();
        let mut marks = Table::filled(routine.blocks.len(), 0);
        for (index, &label) in order.iter().enumerate() {
            marks[label] = self.items.len();
            self.push(Kind::Mark, None, None);
            let block = &routine.blocks[label];
            let next = order.get(index + 1).copied();
            let mut depth = depths[label];
            let known = |depth: i32| (!routine.is_interrupt).then_some(depth as u32);
            let mut has_left = false;
            for (index, &inst) in block.insts.iter().enumerate() {
                has_left = index + 1 == block.insts.len()
                    && block.exit == Exit::Return
                    && may_leave_early
                    && matches!(inst.op, Op::Call(_));
                let kind = match (inst.op, inst.destination.reg()) {
                    _ if has_left
                        && next.is_none()
                        && inst
                            .callee()
                            .is_some_and(|callee| Some(callee) == next_routine) =>
                    {
                        continue;
                    }
                    (Op::Call(_), _) => Kind::Call {
                        inst: self.far_call(inst),
                        near: inst.callee(),
                        is_tail: has_left,
                    },
                    (Op::Dispatch, Some(index)) => {
                        Kind::Dispatch(index, block.exit.targets().collect())
                    }
                    _ => Kind::Inst(inst),
                };
                self.push(kind, inst.origin, known(depth));
                depth += inst.stack_growth();
            }
            let [taken, jump] = branch_targets(routine, label, next);
            let first = match (&block.exit, taken) {
                (
                    &Exit::Branch {
                        condition, then, ..
                    },
                    Some(target),
                ) => Some(Kind::Branch(
                    if target == then {
                        condition
                    } else {
                        condition.negated()
                    },
                    target,
                )),
                (&Exit::Count { counter, .. }, Some(target)) => Some(Kind::Count(counter, target)),
                (Exit::Return, _) if !has_left => {
                    Some(Kind::Return(if routine.is_interrupt { RTE } else { RTS }))
                }
                _ => None,
            };
            let jump = jump.map(|target| Kind::Branch(Condition::Always, target));
            for kind in first.into_iter().chain(jump) {
                self.push(kind, block.exit_origin, known(depth));
            }
        }
        self.marks.push(marks);
    }

    /// The call as it is written where a short branch does not reach.
    fn far_call(&self, mut inst: Inst) -> Inst {
        if let (Some(_), Operand::Memory(callee)) = (inst.callee(), &mut inst.source) {
            callee.displacement.is_relocated = self.is_relocatable;
        }
        inst
    }

    fn offset_of(&self, item: &Item, label: Label) -> i32 {
        self.items[self.marks[item.routine][label]].offset
    }

    /// Works out the offsets, and widens what does not reach at them. Returns whether it did.
    fn widen(&mut self) -> bool {
        let mut offset = 0;
        for item in &mut self.items {
            item.offset = offset;
            offset += item.bytes();
        }
        let mut changed = false;
        for index in 0..self.items.len() {
            let item = &self.items[index];
            // A displacement of 0 would announce a word.
            let is_near = |target: i32| {
                i8::try_from(target - item.offset - 2).is_ok_and(|distance| distance != 0)
            };
            let reaches = match &item.kind {
                _ if item.is_wide => true,
                Kind::Branch(_, target) => is_near(self.offset_of(item, *target)),
                Kind::Call {
                    near: Some(callee), ..
                } => is_near(self.start_of(*callee)),
                Kind::Dispatch(_, targets) => targets.iter().all(|&target| {
                    u8::try_from(self.offset_of(item, target) - item.table_offset()).is_ok()
                }),
                _ => true,
            };
            self.items[index].is_wide |= !reaches;
            changed |= !reaches;
        }
        changed
    }

    /// Adds the item to `code`, and the offsets of its relocated addresses to `relocations`.
    pub fn encode(
        &self,
        item: &Item,
        address_of: &dyn Fn(Anchor) -> i32,
        code: &mut Vec<u8>,
        relocations: &mut Vec<u32>,
    ) {
        let start = code.len();
        let mut noted = |words: Words| {
            relocations.extend(words.relocations().map(|offset| (start + offset) as u32));
            words
        };
        let mut write =
            |words: &[u16]| code.extend(words.iter().flat_map(|word| word.to_be_bytes()));
        let distance = |target: i32| (target - item.offset - 2) as u16;
        match &item.kind {
            Kind::Mark => {}
            Kind::Call {
                near: Some(callee),
                is_tail,
                ..
            } if !item.is_wide => {
                write(&[
                    if *is_tail { BRANCH } else { BSR } | distance(self.start_of(*callee)) & 0xFF
                ]);
            }
            // As long and as quick as `BSR.W`, `JSR` is the same at every call, so it packs better.
            Kind::Call {
                inst,
                is_tail: true,
                ..
            } => write(noted(Encoder::new(address_of).tail_call(inst)).as_slice()),
            Kind::Inst(inst) | Kind::Call { inst, .. } => {
                write(noted(Encoder::new(address_of).inst(inst)).as_slice())
            }
            Kind::Branch(condition, target) => {
                let (opcode, distance) = (
                    BRANCH | (*condition as u16) << 8,
                    distance(self.offset_of(item, *target)),
                );
                if item.is_wide {
                    write(&[opcode, distance])
                } else {
                    write(&[opcode | distance & 0xFF])
                }
            }
            Kind::Count(counter, target) => write(&[
                DBRA | counter.0 as u16,
                distance(self.offset_of(item, *target)),
            ]),
            Kind::Return(opcode) => write(&[*opcode]),
            Kind::Dispatch(index, targets) => {
                let (number, entries) = (
                    index.0 as u16,
                    targets
                        .iter()
                        .map(|&target| self.offset_of(item, target) - item.table_offset()),
                );
                // `MOVE table(PC,Dn.W),Dn` and `JMP table(PC,Dn.W)`, after `ADD.W Dn,Dn` for words.
                let fetch_and_jump = |fetch: u16| {
                    [
                        fetch | number << 9,
                        number << 12 | 6,
                        0x4EFB,
                        number << 12 | 2,
                    ]
                };
                if item.is_wide {
                    write(&[0xD040 | number << 9 | number]);
                    write(&fetch_and_jump(0x303B));
                    write(&entries.map(|entry| entry as u16).collect::<Vec<_>>());
                } else {
                    write(&fetch_and_jump(0x103B));
                    code.extend(
                        entries
                            .map(|entry| entry as u8)
                            .chain((targets.len() % 2 == 1).then_some(0)),
                    );
                }
            }
        }
    }
}

impl Item {
    pub fn bytes(&self) -> i32 {
        match &self.kind {
            Kind::Mark => 0,
            Kind::Call { near: Some(_), .. } if !self.is_wide => 2,
            Kind::Branch(..) => {
                if self.is_wide {
                    4
                } else {
                    2
                }
            }
            Kind::Inst(inst) | Kind::Call { inst, .. } => inst.bytes() as i32,
            Kind::Count(..) => 4,
            Kind::Return(_) => 2,
            Kind::Dispatch(_, targets) => {
                let table = if self.is_wide {
                    2 * targets.len()
                } else {
                    targets.len().next_multiple_of(2)
                };
                self.table_offset() - self.offset + table as i32
            }
        }
    }

    /// Where a dispatch's table begins.
    pub fn table_offset(&self) -> i32 {
        self.offset + if self.is_wide { 10 } else { 8 }
    }
}

/// Bytes from the stack pointer to the return address at the start of each block.
fn stack_depths(routine: &Routine) -> Table<Label, i32> {
    let mut depths = Table::filled(routine.blocks.len(), 0);
    for label in routine.reverse_postorder() {
        let block = &routine.blocks[label];
        let depth = depths[label] + block.insts.iter().map(Inst::stack_growth).sum::<i32>();
        block
            .exit
            .targets()
            .for_each(|target| depths[target] = depth);
    }
    depths
}
