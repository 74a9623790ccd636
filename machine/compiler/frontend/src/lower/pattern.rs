//! Takes patterns apart into the tests that they make and the locals that they bind.

use rustc_hash::FxHashMap;
use x4k_ir::{BinaryOp, Table, entity};

use super::body::Lowering;
use super::layout::{Tag, array_length, int_of};
use super::place::Place;
use crate::diagnostics::Result;
use crate::tree::{ExprId, LocalId, PatId, PatKind};
use crate::ty::Ty;

entity!(
    /// A part of the value that is matched.
    Part,
    "part"
);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Projection {
    Deref,
    Field {
        variant: usize,
        field: usize,
    },
    Element(u32),
    /// 1 is the last element.
    FromEnd(u32),
    Middle {
        ty: Ty,
        before: u32,
        after: u32,
    },
}

/// The value that is matched, and the parts of it that patterns name.
pub struct Scrutinee {
    whole: Place,
    /// Nothing else will use it.
    is_spare: bool,
    parts: Table<Part, Option<(Part, Projection)>>,
    ids: FxHashMap<(Part, Projection), Part>,
}

impl Scrutinee {
    pub const WHOLE: Part = Part(0);

    pub fn new(whole: Place, is_spare: bool) -> Self {
        Self {
            whole,
            is_spare,
            parts: Table::filled(1, None),
            ids: FxHashMap::default(),
        }
    }

    fn part(&mut self, base: Part, projection: Projection) -> Part {
        let key = (base, projection);
        *self
            .ids
            .entry(key)
            .or_insert_with(|| self.parts.push(Some(key)))
    }

    pub fn is_spare(&self, part: Part) -> bool {
        match self.parts[part] {
            None => self.is_spare,
            Some((base, projection)) => projection != Projection::Deref && self.is_spare(base),
        }
    }
}

/// The number that a test looks at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Value(Part),
    Discriminant(Part),
    Length(Part),
}

/// Inclusive, in order, and apart.
pub type Ranges = Vec<(i128, i128)>;

#[derive(Clone)]
pub enum Test {
    /// The subject is in one of the ranges, after which more can be asked.
    Within(Subject, Ranges, Demands),
    Equals {
        part: Part,
        value: ExprId,
        eq: Ty,
    },
    /// An integer of 64 or 128 bits lies between these ranks.
    Wide {
        part: Part,
        low: i128,
        high: i128,
    },
    Any(Vec<Demands>),
}

#[derive(Clone, Copy)]
pub struct Binding {
    pub local: LocalId,
    pub part: Part,
    pub by_ref: bool,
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
        let [Test::Within(subject, ranges, then)] = &alternative.tests[..] else {
            return None;
        };
        if !alternative.bindings.is_empty()
            || !then.is_empty()
            || common.get_or_insert(*subject) != subject
        {
            return None;
        }
        all.extend(ranges);
    }
    all.sort_unstable();
    let mut ranges = Ranges::new();
    for (low, high) in all {
        match ranges.last_mut() {
            Some((_, end)) if low <= *end + 1 => *end = high.max(*end),
            _ => ranges.push((low, high)),
        }
    }
    Some(Test::Within(common?, ranges, Demands::default()))
}

impl Lowering<'_, '_, '_> {
    pub fn demands(
        &mut self,
        scrutinee: &mut Scrutinee,
        part: Part,
        pat: PatId,
    ) -> Result<Demands> {
        let mut demands = Demands::default();
        self.add_demands(scrutinee, part, pat, &mut demands)?;
        Ok(demands)
    }

    fn add_demands(
        &mut self,
        scrutinee: &mut Scrutinee,
        part: Part,
        id: PatId,
        demands: &mut Demands,
    ) -> Result<()> {
        let body = self.body();
        let pat = &body.pats[id];
        match &pat.kind {
            PatKind::Wild => {}
            &PatKind::Binding {
                local,
                by_ref,
                subpattern,
            } => {
                demands.bindings.push(Binding {
                    local,
                    part,
                    by_ref: by_ref.is_some(),
                });
                if let Some(subpattern) = subpattern {
                    // Two locals may now name the same bytes.
                    scrutinee.is_spare = false;
                    self.add_demands(scrutinee, part, subpattern, demands)?;
                }
            }
            &PatKind::Deref(target) => {
                let part = scrutinee.part(part, Projection::Deref);
                self.add_demands(scrutinee, part, target, demands)?;
            }
            &PatKind::Range(low, high) if int_of(pat.ty).is_wide() => {
                demands.tests.push(Test::Wide { part, low, high })
            }
            &PatKind::Range(low, high) => {
                let test =
                    Test::Within(Subject::Value(part), vec![(low, high)], Demands::default());
                demands.tests.push(test);
            }
            &PatKind::Equals { value, eq } => demands.tests.push(Test::Equals { part, value, eq }),
            &PatKind::Variant(variant, ref fields) => {
                let mut then = Demands::default();
                for &(field, inner) in fields {
                    let part = scrutinee.part(part, Projection::Field { variant, field });
                    self.add_demands(scrutinee, part, inner, &mut then)?;
                }
                let ty = self.monomorphic(pat.ty)?;
                let layout = self.layout(ty)?;
                let wanted = &layout.variants[variant];
                if layout.tag == Tag::Only(variant) {
                    demands.tests.extend(then.tests);
                    demands.bindings.extend(then.bindings);
                } else {
                    let range = (wanted.discriminant, wanted.discriminant);
                    let ranges = wanted.is_inhabited.then_some(range).into_iter().collect();
                    demands
                        .tests
                        .push(Test::Within(Subject::Discriminant(part), ranges, then));
                }
            }
            PatKind::Slice {
                before,
                rest,
                after,
            } => {
                let length = array_length(self.monomorphic(pat.ty)?);
                let mut then = Demands::default();
                let inner_demands = if length.is_some() {
                    &mut *demands
                } else {
                    &mut then
                };
                let (front, back) = (before.len() as u32, after.len() as u32);
                let mut inner: Vec<_> = (0..).map(Projection::Element).zip(before).collect();
                if let Some(rest) = rest {
                    let ty = self.monomorphic(body.pats[*rest].ty)?;
                    inner.push((
                        Projection::Middle {
                            ty,
                            before: front,
                            after: back,
                        },
                        rest,
                    ));
                }
                inner.extend((1..=back).rev().map(Projection::FromEnd).zip(after));
                for (projection, &pat) in inner {
                    let part = scrutinee.part(part, projection);
                    self.add_demands(scrutinee, part, pat, inner_demands)?;
                }
                if length.is_none() {
                    let least = i128::from(front + back);
                    let most = if rest.is_some() {
                        u32::MAX.into()
                    } else {
                        least
                    };
                    demands.tests.push(Test::Within(
                        Subject::Length(part),
                        vec![(least, most)],
                        then,
                    ));
                }
            }
            PatKind::Or(alternatives) => {
                let each = alternatives
                    .iter()
                    .map(|&pat| self.demands(scrutinee, part, pat));
                let alternatives = each.collect::<Result<Vec<_>>>()?;
                demands
                    .tests
                    .push(united(&alternatives).unwrap_or(Test::Any(alternatives)));
            }
        }
        Ok(())
    }

    /// Finds a part afresh, since an earlier way to it may not lead to the current block.
    pub fn locate(&mut self, scrutinee: &Scrutinee, part: Part) -> Result<Place> {
        let Some((base, projection)) = scrutinee.parts[part] else {
            return Ok(scrutinee.whole.clone());
        };
        let base = self.locate(scrutinee, base)?;
        match projection {
            Projection::Deref => self.dereference(&base),
            Projection::Field { variant, field } => self.field(&base, variant, field),
            Projection::Middle { ty, before, after } => self.middle(&base, ty, before, after),
            Projection::Element(index) => {
                let index = self.usize(index);
                self.element(&base, index)
            }
            Projection::FromEnd(count) => {
                let len = self.length(&base);
                let index = self.builder.binary_with(BinaryOp::Sub, len, count);
                self.element(&base, index)
            }
        }
    }
}
