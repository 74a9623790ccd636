//! Takes patterns apart into the tests that they make and the variables that they bind.

use super::Builder;
use crate::diagnostics::Result;
use crate::mir::{Place, Projection, Ranges, Subject, joined};
use crate::tree::{ExprId, LocalId, PatId, PatKind};
use crate::ty::{IntTy, Mutability, Ty, TyKind};

#[derive(Clone)]
pub enum Test {
    /// The subject is in one of the ranges, after which more can be asked.
    Within(Place, Subject, Ranges, Demands),
    /// `eq(&place, &value)`
    Equals {
        place: Place,
        value: ExprId,
        eq: Ty,
    },
    /// An integer of 64 or 128 bits lies between these ranks.
    Wide {
        place: Place,
        int: IntTy,
        low: i128,
        high: i128,
    },
    Any(Vec<Demands>),
}

#[derive(Clone)]
pub struct Binding {
    pub variable: LocalId,
    pub place: Place,
    pub by_ref: Option<Mutability>,
}

/// All that a pattern asks for. The tests may be made in any order.
#[derive(Clone, Default)]
pub struct Demands {
    pub tests: Vec<Test>,
    pub bindings: Vec<Binding>,
}

impl Demands {
    fn is_empty(&self) -> bool {
        self.tests.is_empty() && self.bindings.is_empty()
    }

    /// Takes on more, to be tested first.
    pub fn add(&mut self, more: Self) {
        self.tests.splice(0..0, more.tests);
        self.bindings.extend(more.bindings);
    }
}

/// One test for alternatives that only list values of one subject, such as `'a'..='z' | '_'`.
fn united(alternatives: &[Demands]) -> Option<Test> {
    let (mut common, mut all) = (None, Vec::new());
    for alternative in alternatives {
        let [Test::Within(place, subject, ranges, then)] = &alternative.tests[..] else {
            return None;
        };
        if !alternative.bindings.is_empty()
            || !then.is_empty()
            || *common.get_or_insert((place, *subject)) != (place, *subject)
        {
            return None;
        }
        all.extend(ranges);
    }
    let (place, subject) = common?;
    Some(Test::Within(
        place.clone(),
        subject,
        joined(all),
        Demands::default(),
    ))
}

impl Builder<'_, '_, '_> {
    /// The variable, if the pattern is no more than one that takes the whole value.
    pub fn plain_binding(&self, pat: PatId) -> Option<LocalId> {
        match self.tree.pats[pat].kind {
            PatKind::Binding {
                local,
                by_ref: None,
                subpattern: None,
            } => Some(local),
            _ => None,
        }
    }

    pub fn demands(&self, place: Place, pat: PatId) -> Result<Demands> {
        let mut demands = Demands::default();
        self.add_demands(place, pat, &mut demands)?;
        Ok(demands)
    }

    fn add_demands(&self, place: Place, id: PatId, demands: &mut Demands) -> Result<()> {
        let pat = &self.tree.pats[id];
        match pat.kind {
            PatKind::Wild => {}
            PatKind::Binding {
                local,
                by_ref,
                subpattern,
            } => {
                if let Some(subpattern) = subpattern {
                    self.add_demands(place.clone(), subpattern, demands)?;
                }
                demands.bindings.push(Binding {
                    variable: local,
                    place,
                    by_ref,
                });
            }
            PatKind::Deref(target) => {
                self.add_demands(place.then(Projection::Deref), target, demands)?
            }
            PatKind::Range(low, high) => demands.tests.push(match pat.ty.kind() {
                TyKind::Int(int) if int.is_wide() => Test::Wide {
                    place,
                    int,
                    low,
                    high,
                },
                _ => Test::Within(place, Subject::Value, vec![(low, high)], Demands::default()),
            }),
            PatKind::Equals { value, eq } => demands.tests.push(Test::Equals { place, value, eq }),
            PatKind::Variant(variant, ref fields) => {
                let has_others = match pat.ty.kind() {
                    TyKind::Adt(def, _) => self.program.adt(def)?.variants.len() > 1,
                    _ => false,
                };
                let mut then = Demands::default();
                let inner_demands = if has_others { &mut then } else { &mut *demands };
                for &(field, inner) in fields {
                    let ty = self.tree.pats[inner].ty;
                    let field = place.clone().then(Projection::Field { variant, field, ty });
                    self.add_demands(field, inner, inner_demands)?;
                }
                if has_others {
                    let ranges = vec![(variant as i128, variant as i128)];
                    demands
                        .tests
                        .push(Test::Within(place, Subject::Variant, ranges, then));
                }
            }
            PatKind::Slice {
                ref before,
                ref rest,
                ref after,
            } => {
                let is_array = matches!(pat.ty.kind(), TyKind::Array(..));
                let mut then = Demands::default();
                let inner_demands = if is_array { &mut *demands } else { &mut then };
                let (front, back) = (before.len() as u32, after.len() as u32);
                let middle = rest.iter().map(|rest| {
                    let ty = self.tree.pats[*rest].ty;
                    (
                        Projection::Middle {
                            before: front,
                            after: back,
                            ty,
                        },
                        rest,
                    )
                });
                let start = (0..).map(Projection::Element).zip(before);
                let end = (1..=back).rev().map(Projection::FromEnd).zip(after);
                for (projection, &inner) in start.chain(middle).chain(end) {
                    self.add_demands(place.clone().then(projection), inner, inner_demands)?;
                }
                if !is_array {
                    let least = i128::from(front + back);
                    let most = rest.map_or(least, |_| u32::MAX.into());
                    demands.tests.push(Test::Within(
                        place,
                        Subject::Length,
                        vec![(least, most)],
                        then,
                    ));
                }
            }
            PatKind::Or(ref alternatives) => {
                let each = alternatives
                    .iter()
                    .map(|&pat| self.demands(place.clone(), pat));
                let alternatives = each.collect::<Result<Vec<_>>>()?;
                demands
                    .tests
                    .push(united(&alternatives).unwrap_or(Test::Any(alternatives)));
            }
        }
        Ok(())
    }
}
