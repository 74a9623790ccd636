//! Walks over the places and the edges of a body.

use x4k_ir::{Entity, Table};

use super::{
    Block, BlockData, Body, Operand, Place, Projection, Rvalue, StatementKind, Terminator,
};
use crate::ty::Mutability;

/// What a statement does with a place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Read,
    Move,
    Borrow(Mutability),
    Write,
    Drop,
}

impl Operand {
    fn visit(&mut self, visit: &mut impl FnMut(&mut Place, Action)) {
        match self {
            Self::Copy(place) => visit(place, Action::Read),
            Self::Move(place) => visit(place, Action::Move),
            Self::Constant(..) => {}
        }
    }
}

impl Rvalue {
    fn visit(&mut self, visit: &mut impl FnMut(&mut Place, Action)) {
        match self {
            Self::Use(operand)
            | Self::Unary(_, operand)
            | Self::Cast(operand)
            | Self::Unsize(operand)
            | Self::ToFnPtr(operand) => operand.visit(visit),
            Self::Borrow(mutability, place) => visit(place, Action::Borrow(*mutability)),
            Self::BorrowConstant(..) => {}
            Self::Length(place) => visit(place, Action::Read),
            Self::Record { fields, .. } => {
                fields.iter_mut().for_each(|(_, field)| field.visit(visit));
            }
            Self::Array(elements) => elements.iter_mut().for_each(|element| element.visit(visit)),
            Self::Repeat(element) => element.visit(visit),
            Self::Binary(_, left, right) => {
                left.visit(visit);
                right.visit(visit);
            }
            Self::Call(callee, arguments) => {
                callee.visit(visit);
                arguments
                    .iter_mut()
                    .for_each(|argument| argument.visit(visit));
            }
        }
    }
}

impl StatementKind {
    /// In the order in which they are acted on.
    pub fn visit_places(&mut self, visit: &mut impl FnMut(&mut Place, Action)) {
        match self {
            Self::Live(_) | Self::Dead(_) => {}
            Self::Assign(place, value) => {
                value.visit(visit);
                visit(place, Action::Write);
            }
            Self::Update(place, _, operand) => {
                operand.visit(visit);
                visit(place, Action::Write);
            }
            Self::CheckIndex(_, length) => length.visit(visit),
            Self::Drop { place, .. } => visit(place, Action::Drop),
        }
    }
}

impl Terminator {
    pub fn successors(&self) -> Vec<Block> {
        match self {
            Self::Jump(block) => vec![*block],
            Self::Branch {
                then, otherwise, ..
            } => vec![*then, *otherwise],
            Self::Switch {
                cases, otherwise, ..
            } => cases
                .iter()
                .map(|&(_, block)| block)
                .chain(*otherwise)
                .collect(),
            Self::Return | Self::Panic(_) | Self::Unreachable => Vec::new(),
        }
    }

    fn retarget(&mut self, mut change: impl FnMut(&mut Block)) {
        match self {
            Self::Jump(block) => change(block),
            Self::Branch {
                then, otherwise, ..
            } => [then, otherwise].into_iter().for_each(change),
            Self::Switch {
                cases, otherwise, ..
            } => {
                cases
                    .iter_mut()
                    .map(|(_, block)| block)
                    .chain(otherwise)
                    .for_each(change);
            }
            Self::Return | Self::Panic(_) | Self::Unreachable => {}
        }
    }
}

fn visit_places(blocks: &mut Table<Block, BlockData>, mut visit: impl FnMut(&mut Place, Action)) {
    for block in blocks.values_mut() {
        for statement in &mut block.statements {
            statement.kind.visit_places(&mut visit);
        }
        match &mut block.terminator {
            Terminator::Branch { condition, .. } => condition.visit(&mut visit),
            Terminator::Switch { place, .. } => visit(place, Action::Read),
            _ => {}
        }
    }
}

impl Body {
    pub fn visit_places(&mut self, visit: impl FnMut(&mut Place, Action)) {
        visit_places(&mut self.blocks, visit);
    }

    /// Drops the blocks that are not reached, and puts the rest in reverse postorder.
    pub fn sort_blocks(&mut self) {
        let mut is_seen = Table::filled(self.blocks.len(), false);
        let mut path = vec![(
            Self::ENTRY,
            self.blocks[Self::ENTRY].terminator.successors(),
        )];
        let mut order = Vec::new();
        while let Some((block, successors)) = path.last_mut() {
            match successors.pop() {
                Some(next) if std::mem::replace(&mut is_seen[next], true) => {}
                Some(next) => path.push((next, self.blocks[next].terminator.successors())),
                None => {
                    order.push(*block);
                    path.pop();
                }
            }
        }
        let mut numbers = Table::filled(self.blocks.len(), Self::ENTRY);
        for (index, &block) in order.iter().rev().enumerate() {
            numbers[block] = Block::new(index);
        }
        let mut sorted: Table<Block, BlockData> = Table::with_capacity(order.len());
        for &old in order.iter().rev() {
            let old = &mut self.blocks[old];
            let mut terminator = std::mem::replace(&mut old.terminator, Terminator::Unreachable);
            terminator.retarget(|block| *block = numbers[*block]);
            let block = sorted.push(BlockData {
                statements: std::mem::take(&mut old.statements),
                terminator,
                ..*old
            });
            if let Terminator::Jump(target) = sorted[block].terminator
                && target <= block
            {
                sorted[target].is_header = true;
            }
        }
        self.blocks = sorted;
    }

    /// Works out the [`Usage`](super::Usage) of each local.
    pub fn find_usage(&mut self) {
        let mut has_value = Table::filled(self.locals.len(), false);
        self.params().for_each(|param| has_value[param] = true);
        self.locals
            .values_mut()
            .for_each(|local| local.usage = Default::default());
        visit_places(&mut self.blocks, |place, action| {
            let super::Base::Local(local) = place.base else {
                return;
            };
            let usage = &mut self.locals[local].usage;
            let mut direct =
                (place.projections.iter()).take_while(|&&step| step != Projection::Deref);
            usage.is_indexed |= direct.any(|step| matches!(step, Projection::Index(_)));
            match action {
                _ if place.holder().is_none() => {}
                Action::Read | Action::Move => {}
                Action::Borrow(mutability) => usage.borrow = usage.borrow.max(Some(mutability)),
                Action::Write => {
                    let had_value = std::mem::replace(&mut has_value[local], true);
                    usage.changes |= had_value || !place.projections.is_empty();
                }
                Action::Drop => usage.is_dropped = true,
            }
        });
    }
}
