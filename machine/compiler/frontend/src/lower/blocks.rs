//! Blocks, statements and terminators. A block is lowered only if what has been lowered leads to it.

use x4k_ir::{Condition, Table};

use super::body::Lowering;
use super::builder::{Flow, Join, Stop, reached};
use super::layout::int_of;
use super::place::Location;
use crate::mir::{
    self, Base, Block, Local, Operand, Ranges, Role, Rvalue, StatementKind, Subject, Terminator,
    joined,
};
use crate::ty::{IntTy, Ty};

/// A longer range is tested by comparison, and not case by case.
const MAX_LISTED_RANGE: i128 = 2;

fn count(ranges: &Ranges) -> i128 {
    ranges.iter().map(|(low, high)| high - low + 1).sum()
}

/// Where the edges of a body lead.
struct Targets {
    joins: Table<Block, Join>,
    /// For the loops that have been entered.
    headers: Table<Block, Option<x4k_ir::Block>>,
    exit: Join,
}

impl Lowering<'_, '_, '_> {
    /// Lowers the whole body, and goes on where it returns.
    pub fn blocks(&mut self) -> Flow<()> {
        let body = self.body.clone();
        let mut targets = Targets {
            joins: body.blocks.keys().map(|_| self.builder.join()).collect(),
            headers: Table::filled(body.blocks.len(), None),
            exit: self.builder.join(),
        };
        let whole = self.span;
        self.builder.leave(Some(targets.joins[mir::Body::ENTRY]));
        for (block, data) in body.blocks.iter() {
            if reached(self.builder.resume(targets.joins[block]))?.is_none() {
                continue;
            }
            if data.is_header {
                targets.headers[block] = Some(self.builder.begin_loop(&[]).0);
            }
            let flow = data.statements.iter().try_for_each(|statement| {
                self.move_to(statement.span);
                self.statement(&statement.kind)
            });
            reached(flow.and_then(|()| {
                self.move_to(data.span);
                self.terminator(&data.terminator, &targets)
            }))?;
        }
        self.move_to(whole);
        self.builder.resume(targets.exit).map(drop)
    }

    fn statement(&mut self, statement: &StatementKind) -> Flow<()> {
        match statement {
            &StatementKind::Live(local) => self.begin_life(local)?,
            &StatementKind::Dead(local) => self.end_life(local),
            StatementKind::Assign(place, value) => match place.as_local() {
                Some(local) if self.assign_without_slot(local, value)? => {}
                _ => self.assign(place, value)?,
            },
            StatementKind::Update(place, op, operand) => {
                let right = self.operand(operand)?;
                let right = self.loaded(right)?;
                let place = self.place(place)?;
                let result = self.binary_on_places(*op, &place, &right)?;
                let address = self.address(&place)?;
                self.store_values(&result, place.ty, address)?;
            }
            StatementKind::CheckIndex(index, length) => {
                let (index, length) = (
                    self.scalar(&Operand::Copy((*index).into()))?,
                    self.scalar(length)?,
                );
                let message = self.context.message("index out of bounds");
                self.builder.check(Condition::LtU, index, length, message)?;
            }
            StatementKind::Drop { place, flag } => self.drop_if_there(place, *flag)?,
        }
        Ok(())
    }

    /// Returns whether that could be done.
    fn assign_without_slot(&mut self, local: Local, value: &Rvalue) -> Flow<bool> {
        if let Role::DropFlag(guarded) = self.body.locals[local].role {
            let guarded = self.monomorphic(guarded)?;
            return Ok(!self.context.needs_drop(guarded, self.span)?);
        }
        if !self.is_fixed(local)? {
            return Ok(false);
        }
        let ty = self.type_of(local)?;
        let place = match self.known(value, ty)? {
            Some(constant) => constant,
            None if self.needs_slot(local)? => return Ok(false),
            None => self.evaluate(value, ty)?,
        };
        self.fix(local, place);
        Ok(true)
    }

    fn assign(&mut self, target: &mir::Place, value: &Rvalue) -> Flow<()> {
        if let Rvalue::Use(operand @ (Operand::Copy(source) | Operand::Move(source))) = value {
            let (from, to) = (self.operand(operand)?, self.place(target)?);
            let (layout, to) = (self.layout(from.ty)?, self.address(&to)?);
            // Between two places that will stay in memory, one copy beats a move for each field.
            let stays = |place: &mir::Place| {
                let is_element = |step: &mir::Projection| matches!(step, mir::Projection::Index(_));
                matches!(place.base, Base::Static(_))
                    || place.holder().is_none()
                    || place.projections.iter().any(is_element)
            };
            match from.at {
                Location::Memory(from)
                    if layout.leaves().len() > 1 && stays(source) && stays(target) =>
                {
                    self.copy_bytes(from, to, layout.size);
                }
                _ => self.copy_place(&from, to)?,
            }
            self.release(operand);
            return Ok(());
        }
        let place = self.place(target)?;
        let address = self.address(&place)?;
        self.store_into(value, place.ty, address)
    }

    /// Always ends the current block.
    fn terminator(&mut self, terminator: &Terminator, targets: &Targets) -> Flow<()> {
        let joins = &targets.joins;
        Err(match terminator {
            &Terminator::Jump(block) => match targets.headers[block] {
                Some(header) => self.builder.repeat(header, Vec::new()),
                None => self.builder.leave(Some(joins[block])),
            },
            Terminator::Branch {
                condition,
                then,
                otherwise,
            } => {
                let condition = self.scalar(condition)?;
                self.builder.leave_if(condition, false, joins[*otherwise])?;
                self.builder.leave(Some(joins[*then]))
            }
            Terminator::Switch {
                place,
                subject,
                cases,
                otherwise,
            } => {
                let cases = cases
                    .iter()
                    .map(|(ranges, block)| (ranges.clone(), joins[*block]));
                self.switch(
                    place,
                    *subject,
                    cases.collect(),
                    otherwise.map(|block| joins[block]),
                )?
            }
            Terminator::Return => self.builder.leave(Some(targets.exit)),
            Terminator::Panic(message) => {
                let message = self.context.message(message);
                self.builder.end(x4k_ir::Terminator::Panic(message))
            }
            Terminator::Unreachable => self.builder.leave(None),
        })
    }

    fn switch(
        &mut self,
        place: &mir::Place,
        subject: Subject,
        mut cases: Vec<(Ranges, Join)>,
        otherwise: Option<Join>,
    ) -> Flow<Stop> {
        let place = self.place(place)?;
        let (value, int, possible) = match subject {
            Subject::Value => {
                let int = int_of(place.ty);
                let possible = if place.ty == Ty::bool() {
                    2
                } else {
                    1 << int.bits()
                };
                (self.load(&place)?[0], int, possible)
            }
            Subject::Length => (self.length(&place), IntTy::Usize, 1 << 32),
            Subject::Variant => {
                let (layout, (value, int)) = (self.layout(place.ty)?, self.discriminant(&place)?);
                for (ranges, _) in &mut cases {
                    let variants = ranges
                        .iter()
                        .flat_map(|&(low, high)| &layout.variants[low as usize..=high as usize]);
                    let tags = variants
                        .filter(|variant| variant.is_inhabited)
                        .map(|variant| variant.discriminant);
                    *ranges = joined(tags.map(|tag| (tag, tag)).collect());
                }
                cases.retain(|(ranges, _)| !ranges.is_empty());
                let inhabited = layout
                    .variants
                    .iter()
                    .filter(|variant| variant.is_inhabited);
                (value, int, inhabited.count() as i128)
            }
        };
        // If some case is sure to apply, the widest needs no test.
        let covered: i128 = cases.iter().map(|(ranges, _)| count(ranges)).sum();
        let widest = cases
            .iter()
            .max_by_key(|(ranges, _)| count(ranges))
            .map(|&(_, join)| join);
        let otherwise = otherwise.filter(|_| covered < possible).or(widest);

        let (mut listed, mut compared) = (Vec::new(), Vec::new());
        for (ranges, join) in cases.iter().filter(|&&(_, join)| Some(join) != otherwise) {
            for &(low, high) in ranges {
                if high - low < MAX_LISTED_RANGE && cases.len() > 2 || low == high {
                    listed.extend((low..=high).map(|bits| (bits as u32, *join)));
                } else {
                    compared.push(((low, high), *join));
                }
            }
        }
        self.builder.switch(value, &listed)?;
        for (range, join) in compared {
            let is_within = self.is_within(value, int, range);
            self.builder.leave_if(is_within, true, join)?;
        }
        Ok(self.builder.leave(otherwise))
    }
}
