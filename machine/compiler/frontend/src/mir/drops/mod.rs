//! Drop elaboration: makes each drop fit what its place holds when it is reached.
//!
//! A drop of what is surely gone is removed, and one of what is partly gone becomes drops of the
//! rest. What is there on only some paths gets a flag.

mod flow;
mod paths;

use super::{
    Bodies, Body, Constant, Local, LocalData, Operand, Role, Rvalue, SourceScope, Statement,
    StatementKind,
};
use crate::diagnostics::Result;
use crate::sources::Span;
use crate::ty::Ty;
use flow::{EMPTY, FULL, State};
use paths::{Path, Paths};

/// Returns whether the body has any drop of a local.
pub fn elaborate(bodies: &mut Bodies, body: &mut Body) -> Result<bool> {
    if !body.locals.values().any(|local| local.usage.is_dropped) {
        return Ok(false);
    }
    let paths = Paths::of(bodies, body)?;
    let states = flow::solve(&paths, body);
    let mut flags = vec![None; paths.leaves.len()];
    // For each drop of a followed place, in order, what takes its place.
    let mut replacements = Vec::new();
    for block in body.blocks.keys() {
        let mut state = states[block].clone();
        for statement in &mut body.blocks[block].statements {
            let mut drops = Vec::new();
            for &path in dropped_by(&paths, statement) {
                what_is_left(&paths, &state, path, &mut drops);
            }
            let drop = |(path, is_sure): (Path, bool)| {
                let data = &paths.all[path];
                let new_flag = || body.locals.push(flag(data.ty, statement.span));
                let flag =
                    (!is_sure).then(|| *flags[data.leaves.start].get_or_insert_with(new_flag));
                StatementKind::Drop {
                    place: data.place.clone(),
                    flag,
                }
            };
            if !dropped_by(&paths, statement).is_empty() {
                replacements.push(drops.into_iter().map(drop).collect());
            }
            flow::changes(&paths, &mut statement.kind, |leaves, bits| {
                state.set(leaves, bits)
            });
        }
    }
    rewrite(&paths, replacements, &flags, &states[Body::ENTRY], body);
    Ok(true)
}

fn dropped_by<'p>(paths: &'p Paths, statement: &Statement) -> &'p [Path] {
    match &statement.kind {
        StatementKind::Drop { place, .. } => paths.find(place),
        _ => &[],
    }
}

/// The largest parts of a path that may have a value, and whether each is sure to.
fn what_is_left(paths: &Paths, state: &State, path: Path, drops: &mut Vec<(Path, bool)>) {
    let data = &paths.all[path];
    match state.get(data.leaves.clone()) {
        bits if bits & FULL == 0 => {}
        bits if bits & EMPTY == 0 => drops.push((path, true)),
        _ if data.children.is_empty() => drops.push((path, false)),
        _ => (data.children.iter()).for_each(|&child| what_is_left(paths, state, child, drops)),
    }
}

fn flag(guarded: Ty, span: Span) -> LocalData {
    LocalData {
        role: Role::DropFlag(guarded),
        ty: Ty::bool(),
        span,
        scope: SourceScope(0),
        usage: Default::default(),
    }
}

/// Also sets each flag at the start, and wherever its place gains or loses its value.
fn rewrite(
    paths: &Paths,
    replacements: Vec<Vec<StatementKind>>,
    flags: &[Option<Local>],
    at_entry: &State,
    body: &mut Body,
) {
    let set = |leaf: usize, bits: u64| {
        let value = Operand::Constant(Constant::Int((bits == FULL).into()), Ty::bool());
        Some(StatementKind::Assign(
            flags[leaf]?.into(),
            Rvalue::Use(value),
        ))
    };
    let span = body.locals[Body::RESULT].span;
    let first = (0..flags.len()).filter_map(|leaf| set(leaf, at_entry.get(leaf..leaf + 1)));
    let mut statements = Vec::from_iter(first.map(|kind| Statement { kind, span }));
    let mut replacements = replacements.into_iter();
    for block in body.blocks.values_mut() {
        for mut statement in std::mem::take(&mut block.statements) {
            let (span, mut updates) = (statement.span, Vec::new());
            flow::changes(paths, &mut statement.kind, |leaves, bits| {
                updates.extend(leaves.filter_map(|leaf| set(leaf, bits)));
            });
            if dropped_by(paths, &statement).is_empty() {
                statements.push(statement);
            } else {
                updates.splice(..0, replacements.next().into_iter().flatten());
            }
            statements.extend(updates.into_iter().map(|kind| Statement { kind, span }));
        }
        block.statements = std::mem::take(&mut statements);
    }
}
