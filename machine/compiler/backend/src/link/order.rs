//! Orders a routine's blocks so that few need a jump, least of all in loops, and most branches are short.

use std::cmp::Reverse;
use std::ops::Range;

use x4k_ir::Table;

use crate::code::{Exit, Inst, Label, Routine};
use x4k_ir::heat::Heat;

/// How many blocks may be looked at in all, which bounds the time for a huge routine.
const SEARCH_STEPS: usize = 100_000;
/// Besides whole runs, pieces of up to this many blocks are tried elsewhere.
const LONGEST_PIECE: usize = 2;

pub fn order_blocks(routine: &Routine) -> Vec<Label> {
    let sizes = routine
        .blocks
        .values()
        .map(|block| block.insts.iter().map(Inst::bytes).sum::<u32>() as i32)
        .collect();
    let mut search = Search {
        routine,
        sizes,
        offsets: Table::filled(routine.blocks.len(), 0),
        steps: 0,
    };
    search.improve(chain_blocks(routine))
}

/// The branches that end a block, given the block that follows it: first a conditional one, then
/// a jump.
pub fn branch_targets(routine: &Routine, label: Label, next: Option<Label>) -> [Option<Label>; 2] {
    let frequency = |label: Label| routine.blocks[label].heat.frequency;
    let (taken, last) = match routine.blocks[label].exit {
        Exit::Jump(target) => (None, target),
        Exit::Branch {
            then, otherwise, ..
        } if next == Some(then)
            || next != Some(otherwise) && frequency(otherwise) > frequency(then) =>
        {
            (Some(otherwise), then)
        }
        Exit::Branch {
            then, otherwise, ..
        } => (Some(then), otherwise),
        Exit::Count { again, done, .. } => (Some(again), done),
        Exit::Return | Exit::Table(_) | Exit::Never => return [None, None],
    };
    [taken, Some(last).filter(|&last| Some(last) != next)]
}

/// Chains blocks along their edges, innermost loops first, then lays the chains in source order.
fn chain_blocks(routine: &Routine) -> Vec<Label> {
    let order = routine.reverse_postorder();
    let mut position = Table::filled(routine.blocks.len(), 0);
    for (index, &label) in order.iter().enumerate() {
        position[label] = index as i64;
    }
    let mut edges = Vec::new();
    for &from in &order {
        let block = &routine.blocks[from];
        for to in block
            .exit
            .targets()
            .filter(|&to| position[to] > position[from])
        {
            let rank = match block.exit {
                Exit::Jump(_) => (0, -position[from]),
                Exit::Count { done, .. } if to == done => (0, -position[from]),
                Exit::Branch { .. } => (1, position[to]),
                _ => continue,
            };
            edges.push((
                Reverse(block.heat.common(routine.blocks[to].heat).depth),
                rank,
                from,
                to,
            ));
        }
    }
    edges.sort_unstable();

    let mut next: Table<Label, Option<Label>> = Table::filled(routine.blocks.len(), None);
    let mut is_head = Table::filled(routine.blocks.len(), true);
    for (.., from, to) in edges {
        if next[from].is_none() && is_head[to] {
            (next[from], is_head[to]) = (Some(to), false);
        }
    }
    let heads = order.into_iter().filter(|&label| is_head[label]);
    heads
        .flat_map(|head| std::iter::successors(Some(head), |&label| next[label]))
        .collect()
}

/// Moves stretches of blocks about for as long as that makes the branches cheaper.
struct Search<'a> {
    routine: &'a Routine,
    sizes: Table<Label, i32>,
    offsets: Table<Label, i32>,
    steps: usize,
}

impl Search<'_> {
    fn improve(&mut self, mut order: Vec<Label>) -> Vec<Label> {
        let mut costly = Vec::new();
        let mut best = self.cost(&order, &mut costly);
        let mut trial = Vec::new();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            costly.clear();
            self.cost(&order, &mut costly);
            for &(from, to) in &costly {
                if self.steps > SEARCH_STEPS {
                    return order;
                }
                for (stretch, before) in self.moves(&order, from, to) {
                    trial.clone_from(&order);
                    if before < stretch.start {
                        trial[before..stretch.end].rotate_right(stretch.len());
                    } else {
                        trial[stretch.start..before].rotate_left(stretch.len());
                    }
                    let cost = self.cost(&trial, &mut Vec::new());
                    if cost < best {
                        (best, changed) = (cost, true);
                        std::mem::swap(&mut order, &mut trial);
                        break;
                    }
                }
            }
        }
        order
    }

    /// Ways to bring two blocks together: a stretch of the order, and the index to put it before.
    fn moves(&self, order: &[Label], from: Label, to: Label) -> Vec<(Range<usize>, usize)> {
        let index_of = |label| order.iter().position(|&other| other == label).unwrap_or(0);
        let falls_through = |index: usize| {
            order.get(index + 1).is_some_and(|&next| {
                self.routine.blocks[order[index]]
                    .exit
                    .targets()
                    .any(|target| target == next)
            })
        };
        // The run of blocks that fall into each other.
        let run = |index: usize| {
            let start = (0..index)
                .rev()
                .find(|&before| !falls_through(before))
                .map_or(0, |before| before + 1);
            start
                ..(index..)
                    .find(|&last| !falls_through(last))
                    .unwrap_or(index)
                    + 1
        };
        let (from, to) = (index_of(from), index_of(to));
        let (from_run, to_run) = (run(from), run(to));
        let mut moves = vec![
            (to..to_run.end, from + 1),
            (from_run.start..from + 1, to),
            (to_run.clone(), from_run.end),
            (to_run.clone(), from_run.start),
            (from_run.clone(), to_run.start),
            (from_run.clone(), to_run.end),
            (to_run.clone(), from + 1),
            (from_run.clone(), to),
        ];
        for len in 1..=LONGEST_PIECE {
            moves.extend([
                (to..(to + len).min(order.len()), from + 1),
                ((from + 1).saturating_sub(len)..from + 1, to),
            ]);
        }
        // The entry stays first.
        moves.retain(|(stretch, before)| {
            stretch.start > 0 && *before > 0 && (*before < stretch.start || *before > stretch.end)
        });
        moves.dedup();
        moves
    }

    /// Of the branches in this order. Lists the edges that need a jump or a long branch.
    fn cost(&mut self, order: &[Label], costly: &mut Vec<(Label, Label)>) -> i64 {
        self.steps += order.len();
        let targets = |index: usize| {
            branch_targets(self.routine, order[index], order.get(index + 1).copied())
        };
        let mut offset = 0;
        for (index, &label) in order.iter().enumerate() {
            self.offsets[label] = offset;
            // A little over a short branch, since some will be long.
            offset += self.sizes[label]
                + 2 * targets(index).iter().flatten().count() as i32
                + (index % 4 == 0) as i32;
        }
        let mut cost = 0;
        for (index, &label) in order.iter().enumerate() {
            let block = &self.routine.blocks[label];
            let end = self.offsets[label] + self.sizes[label] + 2;
            let is_far = |target: Label| i8::try_from(self.offsets[target] - end).is_err();
            let [taken, jump] = targets(index);
            if let Some(target) =
                taken.filter(|&target| is_far(target) && !matches!(block.exit, Exit::Count { .. }))
            {
                cost += block.heat.cost(2, 2);
                costly.push((label, target));
            }
            if let Some(target) = jump {
                let heat = if taken.is_some() {
                    block.heat.times(1, 2)
                } else {
                    block.heat
                };
                cost += Heat::common(heat, self.routine.blocks[target].heat)
                    .cost(if is_far(target) { 4 } else { 2 }, 10);
                costly.push((label, target));
            }
        }
        cost
    }
}
