//! Joins moves of neighbouring fields from memory to memory.

use x4k_ir::{Block, Function, Inst, Op, Table, Type, Value};

use super::{Context, Place};
use crate::support::edit::Emitter;
use crate::support::query::{defining_inst, is_pure, use_counts};

/// They become one copy where the two ends are sure to be apart, and else moves of long words.
pub fn merge_moves(context: Context, function: &mut Function) -> bool {
    let uses = use_counts(function);
    let mut changed = false;
    for block in function.blocks.keys() {
        let mut moves = find_moves(context, function, &uses, block);
        moves.sort_by_key(|each| (each.to.base, each.from.base, each.to.start));
        let follows = |a: &Move, b: &Move| {
            (a.to.base, a.from.base, a.to.end, a.from.end)
                == (b.to.base, b.from.base, b.to.start, b.from.start)
        };
        let mut merged = Vec::new();
        for run in moves.chunk_by(follows).filter(|run| run.len() > 1) {
            match Merged::of(context, function, block, run) {
                Some(whole) => merged.push(whole),
                None => merged.extend(
                    run.chunks_exact(2)
                        .filter_map(|pair| Merged::of(context, function, block, pair)),
                ),
            }
        }

        if merged.is_empty() {
            continue;
        }
        changed = true;
        let mut index = 0;
        Emitter::new(function).rewrite(block, |emitter, inst| {
            index += 1;
            let Some(owner) = merged.iter().find(|each| each.stores.contains(&inst)) else {
                return true;
            };
            if owner.last == index - 1 {
                owner.emit(emitter);
            }
            false
        });
    }
    changed
}

struct Move {
    from: Place,
    to: Place,
    /// Positions in the block.
    load: usize,
    store: usize,
}

fn find_moves(
    context: Context,
    function: &Function,
    uses: &Table<Value, u32>,
    block: Block,
) -> Vec<Move> {
    let insts = &function.blocks[block].insts;
    let as_move = |(store, &inst): (usize, &Inst)| {
        let Op::Store { value, .. } = function.insts[inst].op else {
            return None;
        };
        let loader = defining_inst(function, value).filter(|_| uses[value] == 1)?;
        let (from, to) = (
            context.source(function, loader)?,
            context.destination(function, inst)?,
        );
        let load = insts[..store].iter().rposition(|&other| other == loader)?;
        let is_memory =
            function.constant(from.base).is_none() && function.constant(to.base).is_none();
        is_memory.then_some(Move {
            from,
            to,
            load,
            store,
        })
    };
    insts.iter().enumerate().filter_map(as_move).collect()
}

struct Merged {
    from: Place,
    to: Place,
    align: u32,
    /// The position of the last store in the block.
    last: usize,
    stores: Vec<Inst>,
}

impl Merged {
    fn of(context: Context, function: &Function, block: Block, run: &[Move]) -> Option<Self> {
        let insts = &function.blocks[block].insts;
        let bytes = run.last()?.to.end - run[0].to.start;
        let [from, to] =
            [run[0].from, run[0].to].map(|place| place.part(place.start, place.start + bytes));
        let is_word =
            |each: &Move| each.to.end - each.to.start > 1 && (each.to.start - to.start) % 2 == 0;
        let align = if run.iter().any(is_word) { 2 } else { 1 };
        let loads_first =
            run.iter().map(|each| each.load).max() < run.iter().map(|each| each.store).min();
        let is_one_long = bytes == 4 && align == 2 && loads_first;
        let first = run.iter().map(|each| each.load).min()?;
        let last = run.iter().map(|each| each.store).max()?;
        let interferes = |index: usize| {
            let inst = insts[index];
            let is_own = run
                .iter()
                .any(|each| each.load == index || each.store == index);
            let op = &function.insts[inst].op;
            !is_own && !is_pure(op) && {
                let writes = context.writer(function, inst);
                matches!(op, Op::Discard(_))
                    || writes(from)
                    || writes(to)
                    || context.reader(function, inst)(to)
            }
        };
        let is_safe =
            (is_one_long || !context.may_overlap(from, to)) && !(first..last).any(interferes);
        let stores = run.iter().map(|each| insts[each.store]).collect();
        is_safe.then_some(Self {
            from,
            to,
            align,
            last,
            stores,
        })
    }

    fn ends(&self) -> [Place; 2] {
        [self.from, self.to]
    }

    fn emit(&self, emitter: &mut Emitter) {
        let bytes = (self.to.end - self.to.start) as u32;
        if bytes == 4 && self.align == 2 {
            let value = emitter.load(self.from.base, self.from.start as i32, Type::I32);
            return emitter.store(self.to.base, self.to.start as i32, value);
        }
        let [from, to] = self
            .ends()
            .map(|place| emitter.offset(place.base, place.start as i32));
        emitter.effect(Op::Copy {
            to,
            from,
            bytes,
            align: self.align,
        });
    }
}
