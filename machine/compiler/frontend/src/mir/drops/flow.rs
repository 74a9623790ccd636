//! Finds, for the start of each block, which places may have a value and which may lack one.

use std::ops::Range;

use x4k_ir::Table;

use super::paths::Paths;
use crate::mir::visit::Action;
use crate::mir::{Block, Body, Ranges, StatementKind, Subject, Terminator};
use crate::ty::Mutability;

/// What may be so of a leaf. It is neither where its enum is known to be another variant.
pub const FULL: u64 = 1;
pub const EMPTY: u64 = 2;

/// Two bits for each leaf.
#[derive(Clone)]
pub struct State(Vec<u64>);

impl State {
    /// All that may be so of any of the leaves.
    pub fn get(&self, leaves: Range<usize>) -> u64 {
        leaves.fold(0, |all, leaf| {
            all | self.0[leaf / 32] >> (leaf % 32 * 2) & 3
        })
    }

    pub fn set(&mut self, leaves: Range<usize>, bits: u64) {
        for leaf in leaves {
            let (word, shift) = (&mut self.0[leaf / 32], leaf % 32 * 2);
            *word = *word & !(3 << shift) | bits << shift;
        }
    }

    /// Returns whether that added anything.
    fn join(&mut self, other: &Self) -> bool {
        let pairs = self.0.iter_mut().zip(&other.0);
        pairs.fold(false, |grew, (own, other)| {
            grew | (std::mem::replace(own, *own | other) != *own)
        })
    }
}

/// Tells of each set of leaves that the statement fills or empties, in order.
pub fn changes(
    paths: &Paths,
    statement: &mut StatementKind,
    mut change: impl FnMut(Range<usize>, u64),
) {
    statement.visit_places(&mut |place, action| match action {
        Action::Move | Action::Drop => change(paths.leaves_of(place), EMPTY),
        Action::Write => change(paths.leaves_of(place), FULL),
        Action::Read | Action::Borrow(_) => {}
    });
}

pub fn solve(paths: &Paths, body: &mut Body) -> Table<Block, State> {
    let nothing = State(vec![0; paths.leaves.len().div_ceil(32)]);
    let mut states = Table::filled(body.blocks.len(), nothing);
    states[Body::ENTRY].set(0..paths.leaves.len(), EMPTY);
    for param in body.params() {
        states[Body::ENTRY].set(paths.leaves_of(&param.into()), FULL);
    }
    loop {
        let mut is_settled = true;
        for block in body.blocks.keys() {
            let mut state = states[block].clone();
            for statement in &mut body.blocks[block].statements {
                changes(paths, &mut statement.kind, |leaves, bits| {
                    state.set(leaves, bits)
                });
            }
            let terminator = &body.blocks[block].terminator;
            for (edge, target) in terminator.successors().into_iter().enumerate() {
                let narrowed = without_other_variants(paths, body, terminator, edge, &state);
                let grew = states[target].join(narrowed.as_ref().unwrap_or(&state));
                is_settled &= !grew || target > block;
            }
        }
        if is_settled {
            return states;
        }
    }
}

/// Along an edge of a switch, nothing is in the variants that lead elsewhere.
fn without_other_variants(
    paths: &Paths,
    body: &Body,
    terminator: &Terminator,
    edge: usize,
    state: &State,
) -> Option<State> {
    let Terminator::Switch {
        place,
        subject: Subject::Variant,
        cases,
        ..
    } = terminator
    else {
        return None;
    };
    // The variant could be changed through a pointer.
    let is_steady = body.locals[place.holder()?].usage.borrow != Some(Mutability::Mutable);
    let &[path] = paths.find(place) else {
        return None;
    };
    let mut state = is_steady.then(|| state.clone())?;
    for &child in &paths.all[path].children {
        let variant = paths.field_of(child)?.0 as i128;
        let has_it = |(ranges, _): &(Ranges, _)| {
            ranges
                .iter()
                .any(|&(low, high)| (low..=high).contains(&variant))
        };
        if cases.iter().position(has_it).unwrap_or(cases.len()) != edge {
            state.set(paths.all[child].leaves.clone(), 0);
        }
    }
    Some(state)
}
