//! The code that gives a game's variables their initial values before `main` runs.

use std::ops::Range;

use x4k_ir::{FuncId, Module, Relocation, Section};

use crate::code::{
    Anchor, Block, Call, Constant, Exit, Inst, Label, Lanes, Memory, Op, Reg, RegSet, Routine,
    RoutineId, Size, Step,
};
use crate::placement::{Placement, is_initialised};
use x4k_ir::heat::Heat;

/// The bytes of code in one copying loop. Fewer zeros than this are cheaper to copy than to skip.
const LOOP_BYTES: usize = 16;
/// The bytes of code in one `MOVE.W #n,address`.
const STORE_BYTES: usize = 6;
/// A `DBRA` loop runs at most this often.
const MOST_WORDS: usize = 0x1_0000;

/// Bytes that ride in the program only to be copied to the variables.
#[derive(Default)]
pub struct InitialValues {
    pub bytes: Vec<u8>,
    pub relocations: Vec<Relocation>,
}

/// `None` if all variables start as zeros, which the console sees to.
pub fn start_routine(
    module: &Module,
    placement: &Placement,
    main: FuncId,
) -> Option<(Routine, InitialValues)> {
    let memory = initial_memory(module, placement);
    let words: Vec<i16> = memory
        .bytes
        .chunks_exact(2)
        .map(|pair| i16::from_be_bytes([pair[0], pair[1]]))
        .collect();
    let mut is_relocated = vec![false; words.len()];
    for relocation in &memory.relocations {
        let offset = relocation.offset as usize;
        is_relocated[offset / 2..(offset + 4).div_ceil(2)].fill(true);
    }
    let runs = runs((0..words.len()).filter(|&index| words[index] != 0 || is_relocated[index]));
    if runs.is_empty() {
        return None;
    }

    let address =
        |word: usize| placement.data_at(placement.areas.variables.start + 2 * word as u32);
    let mut routine = Routine::new(RoutineId::Start, "runtime::start".into());
    let mut values = InitialValues::default();
    let mut insts = Vec::new();
    for run in runs {
        let stores = run.clone().filter(|&index| words[index] != 0);
        if !is_relocated[run.clone()].contains(&true)
            && stores.clone().count() * STORE_BYTES <= LOOP_BYTES + 2 * run.len()
        {
            insts.extend(stores.map(|index| {
                Inst::new(
                    Op::Move,
                    Size::Word,
                    i32::from(words[index]),
                    Memory::absolute(address(index)),
                )
            }));
            continue;
        }
        let offset = values.append(&memory, 2 * run.start..2 * run.end);
        copy_words(
            &mut routine,
            std::mem::take(&mut insts),
            placement.at(Anchor::InitialValues).plus(offset),
            address(run.start),
            run.len(),
        );
    }
    let call = Call {
        arguments: Lanes::NONE,
        results: RegSet::NONE,
        clobbers: RegSet::ALLOCATABLE,
    };
    insts.push(Inst::call(RoutineId::Function(main), call));
    routine
        .blocks
        .push(Block::new(insts, Exit::Return, Heat::default()));
    Some((routine, values))
}

impl InitialValues {
    /// Copies a part of `other` to the end, and returns its offset.
    fn append(&mut self, other: &Self, part: Range<usize>) -> i32 {
        let start = self.bytes.len();
        let inside = other
            .relocations
            .iter()
            .filter(|relocation| part.contains(&(relocation.offset as usize)));
        self.relocations.extend(inside.map(|relocation| Relocation {
            offset: relocation.offset - part.start as u32 + start as u32,
            symbol: relocation.symbol,
        }));
        self.bytes.extend(&other.bytes[part]);
        start as i32
    }
}

/// The variables' memory from its base up to the last that has an initial value, in whole words.
fn initial_memory(module: &Module, placement: &Placement) -> InitialValues {
    let mut memory = InitialValues::default();
    for (id, global) in module.globals.iter() {
        if let Some(address) = placement.addresses[id]
            && global.section == Section::Variable
            && is_initialised(global)
        {
            let start = address - placement.areas.variables.start;
            let end = start as usize + global.bytes.len();
            memory
                .bytes
                .resize(memory.bytes.len().max(end.next_multiple_of(2)), 0);
            memory.bytes[start as usize..end].copy_from_slice(&global.bytes);
            let moved = |relocation: &Relocation| Relocation {
                offset: start + relocation.offset,
                ..*relocation
            };
            memory
                .relocations
                .extend(global.relocations.iter().map(moved));
        }
    }
    memory
}

fn runs(needed_words: impl Iterator<Item = usize>) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for index in needed_words {
        match runs.last_mut() {
            Some(run) if 2 * (index - run.end) < LOOP_BYTES && index - run.start < MOST_WORDS => {
                run.end = index + 1
            }
            _ => runs.push(index..index + 1),
        }
    }
    runs
}

/// Adds a block of `insts` and a copying loop, which goes on to whichever block is added next.
fn copy_words(
    routine: &mut Routine,
    mut insts: Vec<Inst>,
    from: Constant,
    to: Constant,
    words: usize,
) {
    let (source, destination, counter) = (Reg::address(0), Reg::address(1), Reg::data(0));
    let last = Size::Word.signed(words as i32 - 1);
    let counter_size = if i8::try_from(last).is_ok() {
        Size::Long
    } else {
        Size::Word
    };
    insts.extend([
        Inst::new(Op::Move, Size::Long, from, source),
        Inst::new(Op::Move, Size::Long, to, destination),
        Inst::new(Op::Move, counter_size, last, counter),
    ]);
    let again = Label(routine.blocks.len() as u32 + 1);
    routine
        .blocks
        .push(Block::new(insts, Exit::Jump(again), Heat::default()));
    let next = |reg| Memory::stepping(reg, Step::PostIncrement);
    let body = vec![Inst::new(
        Op::Move,
        Size::Word,
        next(source),
        next(destination),
    )];
    routine.blocks.push(Block::new(
        body,
        Exit::Count {
            counter,
            again,
            done: Label(again.0 + 1),
        },
        Heat::default(),
    ));
}
