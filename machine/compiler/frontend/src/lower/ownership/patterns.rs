//! What a pattern moves out of the place that it matches, and into its variables.

use super::Walk;
use super::owners::{Path, Place, Root};
use crate::diagnostics::Result;
use crate::lower::layout::array_length;
use crate::lower::uses::patterns_in;
use crate::tree::{Arm, ExprId, ExprKind, PatId, PatKind, Stmt};
use crate::ty::Ty;

/// One choice among a pattern's alternatives: a pattern that tells it and binds nothing, and the
/// parts that it moves.
type Choice = (PatId, Vec<Path>);

/// Beyond this many choices, a pattern is refused when it is lowered.
const MAX_CHOICES: usize = 4096;

impl Walk<'_, '_, '_> {
    /// Makes the pattern's variables owners until the end of `scope`, without values.
    pub fn own_variables(&mut self, pat: PatId, scope: usize) -> Result<Vec<usize>> {
        let source = self.source.clone();
        let mut locals = Vec::from_iter(patterns_in(&source, pat).filter_map(|kind| match *kind {
            PatKind::Binding { local, .. } => Some(local),
            _ => None,
        }));
        locals.sort_unstable();
        locals.dedup();
        let mut owners = Vec::new();
        for local in locals {
            if self.owns(source.locals[local].ty)? {
                owners.push(self.own(Root::Variable((local, Path::new())), local, scope)?);
            }
        }
        Ok(owners)
    }

    /// What is to be done once the pattern has matched a place, which can be evaluated again.
    pub fn bind(
        &mut self,
        pat: PatId,
        matched: Option<(ExprId, Place)>,
        scope: usize,
    ) -> Result<Vec<Stmt>> {
        let mut effects = Vec::new();
        for owner in self.own_variables(pat, scope)? {
            effects.extend(self.set_flags(owner, &[], true));
        }
        let Some((scrutinee, (local, path))) = matched.filter(|_| !effects.is_empty()) else {
            return Ok(effects);
        };
        let mut arms = Vec::new();
        for (pat, moved) in self.choices(pat, &path)? {
            let clear = |part| self.move_out(Some(&(local, part)));
            let cleared = moved.into_iter().flat_map(clear).collect();
            arms.push(Arm {
                pat,
                guard: None,
                value: self.unit_block(cleared),
            });
        }
        // A move leaves the bits as they were, so the place can be tested again.
        effects.push(Stmt::Expr(match arms.as_slice() {
            [only] => only.value,
            _ => self.add(ExprKind::Match(scrutinee, arms), Ty::unit()),
        }));
        Ok(effects)
    }

    fn choices(&mut self, id: PatId, path: &Path) -> Result<Vec<Choice>> {
        let pat = self.source.pats[id].clone();
        let inside = |step| [path.as_slice(), &[step]].concat();
        Ok(match &pat.kind {
            &PatKind::Binding {
                by_ref, subpattern, ..
            } => {
                let mut choices = match subpattern {
                    Some(inner) => self.choices(inner, path)?,
                    None => vec![(self.add_pat(PatKind::Wild, pat.ty), Vec::new())],
                };
                if by_ref.is_none() && self.owns(pat.ty)? {
                    choices
                        .iter_mut()
                        .for_each(|(_, moved)| moved.push(path.clone()));
                }
                choices
            }
            PatKind::Or(alternatives) => {
                let each = alternatives.iter().map(|&inner| self.choices(inner, path));
                each.collect::<Result<Vec<_>>>()?.concat()
            }
            &PatKind::Deref(target) => {
                let parts = vec![self.choices(target, path)?];
                self.combine(parts, pat.ty, |inner| PatKind::Deref(inner[0]))
            }
            PatKind::Variant(variant, fields) => {
                let parts = fields
                    .iter()
                    .map(|&(field, inner)| self.choices(inner, &inside((*variant, field))));
                let parts = parts.collect::<Result<_>>()?;
                let indices = || fields.iter().map(|&(field, _)| field);
                self.combine(parts, pat.ty, |inner| {
                    PatKind::Variant(*variant, indices().zip(inner.to_vec()).collect())
                })
            }
            PatKind::Slice {
                before,
                rest,
                after,
            } => {
                let length = array_length(self.monomorphic(pat.ty)?)
                    .map_or(before.len() + after.len(), |length| length as usize);
                let middle = before.len()..length - after.len();
                let elements = before.iter().zip(0..).chain(after.iter().zip(middle.end..));
                let parts =
                    elements.map(|(&inner, index)| self.choices(inner, &inside((0, index))));
                let mut parts = parts.collect::<Result<Vec<_>>>()?;
                if let Some(rest) = *rest {
                    let mut choices = self.choices(rest, path)?;
                    for (_, moved) in choices.iter_mut().filter(|(_, moved)| !moved.is_empty()) {
                        *moved = middle.clone().map(|index| inside((0, index))).collect();
                    }
                    parts.push(choices);
                }
                self.combine(parts, pat.ty, |inner| PatKind::Slice {
                    before: inner[..before.len()].to_vec(),
                    after: inner[before.len()..][..after.len()].to_vec(),
                    rest: inner.get(before.len() + after.len()).copied(),
                })
            }
            PatKind::Wild | PatKind::Range(..) | PatKind::Equals { .. } => vec![(id, Vec::new())],
        })
    }

    /// Every way to take one choice for each part of a pattern.
    fn combine(
        &mut self,
        parts: Vec<Vec<Choice>>,
        ty: Ty,
        whole: impl Fn(&[PatId]) -> PatKind,
    ) -> Vec<Choice> {
        let mut ways: Vec<(Vec<PatId>, Vec<Path>)> = vec![Default::default()];
        for choices in parts {
            let longer = ways.iter().flat_map(|(pats, moved)| {
                (choices.iter()).map(move |(pat, more)| {
                    ([&pats[..], &[*pat]].concat(), [&moved[..], more].concat())
                })
            });
            ways = longer.take(MAX_CHOICES).collect();
        }
        ways.into_iter()
            .map(|(pats, moved)| (self.add_pat(whole(&pats), ty), moved))
            .collect()
    }
}
