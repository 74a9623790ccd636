//! Matching by backtracking: neighbouring arms that test the same number share one switch, and
//! when they all fail the next group is tried. No test or arm is lowered twice.

use std::collections::VecDeque;

use x4k_ir::Value;

use super::body::Lowering;
use super::builder::{Flow, Join, Scalars, reached};
use super::layout::int_of;
use super::pattern::{Demands, Ranges, Scrutinee, Subject, Test};
use super::place::{Access, Address, Place};
use super::uses::patterns_in;
use crate::diagnostics::Result;
use crate::tree::{Arm, BinaryOp, ExprId, PatId, PatKind};
use crate::ty::{IntTy, Mutability, Ty};

/// How many rows the alternatives of one `match` may multiply out to.
const MAX_ALTERNATIVES: usize = 4096;
/// A longer range is tested by comparison, and not case by case.
const MAX_LISTED_RANGE: i128 = 2;

/// One way to reach an arm.
#[derive(Clone)]
struct Row {
    demands: Demands,
    guard: Option<ExprId>,
    matched: Join,
}

struct Matcher {
    scrutinee: Scrutinee,
    alternatives: usize,
}

/// The rows that go on when the subject is in the ranges.
struct Case {
    ranges: Ranges,
    rows: VecDeque<Row>,
    join: Join,
}

fn overlap(a: &Ranges, b: &Ranges) -> bool {
    a.iter().any(|a| b.iter().any(|b| a.0 <= b.1 && b.0 <= a.1))
}

fn count(ranges: &Ranges) -> i128 {
    ranges.iter().map(|(low, high)| high - low + 1).sum()
}

impl Lowering<'_, '_, '_> {
    /// The place to match, and whether nothing else will use it.
    fn scrutinee(&mut self, id: ExprId, pats: impl Iterator<Item = PatId>) -> Flow<(Place, bool)> {
        let body = self.body();
        let borrow = |kind: &PatKind| match *kind {
            PatKind::Binding { by_ref, .. } => by_ref,
            _ => None,
        };
        let patterns = pats.flat_map(|pat| patterns_in(&body, pat));
        let ty = self.type_of(id)?;
        // Every arm must see the same cell.
        let has_cell = self.has_cell(ty)?;
        let access = match patterns.filter_map(borrow).max() {
            Some(Mutability::Mutable) => Access::Write,
            // A reference into a constant outlives the function.
            Some(Mutability::Shared) if ty.pointee().is_none() => Access::Address,
            _ if has_cell => Access::Address,
            _ => Access::Read,
        };
        if body.exprs[id].kind.is_place() {
            return Ok((self.place(id, access)?, false));
        }
        if let Some(constant) = self.promote(id, access)? {
            return Ok((constant, false));
        }
        match has_cell {
            true => Ok((self.operand_in_memory(id)?, true)),
            false => Ok((self.operand(id)?, true)),
        }
    }

    /// A slice is never copied, so its cells need no care.
    fn has_cell(&mut self, ty: Ty) -> Result<bool> {
        Ok(self.context.tail(ty, self.span)?.is_none() && self.layout(ty)?.has_cell)
    }

    /// Goes on with the pattern's locals bound, or else to `failed`.
    pub fn match_value(&mut self, pat: PatId, value: ExprId, failed: Option<Join>) -> Flow<()> {
        let (place, is_spare) = self.scrutinee(value, std::iter::once(pat))?;
        self.match_pattern(pat, place, is_spare, failed)
    }

    pub fn match_pattern(
        &mut self,
        pat: PatId,
        place: Place,
        is_spare: bool,
        failed: Option<Join>,
    ) -> Flow<()> {
        if let PatKind::Binding {
            local,
            by_ref: None,
            subpattern: None,
        } = self.frame.facts.body.pats[pat].kind
        {
            return Ok(self.bind(local, place, is_spare)?);
        }
        let matched = self.decide_among(place, is_spare, &[(pat, None)], failed)?;
        self.builder.resume(matched[0]).map(drop)
    }

    pub fn match_arms(
        &mut self,
        scrutinee: ExprId,
        arms: &[Arm],
        destination: Option<Address>,
    ) -> Flow<Scalars> {
        let (place, is_spare) = self.scrutinee(scrutinee, arms.iter().map(|arm| arm.pat))?;
        let patterns: Vec<_> = arms.iter().map(|arm| (arm.pat, arm.guard)).collect();
        let matched = self.decide_among(place, is_spare, &patterns, None)?;
        let done = self.builder.join();
        for (arm, matched) in arms.iter().zip(matched) {
            let flow = self
                .builder
                .resume(matched)
                .and_then(|_| self.expr(arm.value, destination));
            self.builder.arrive_after(done, flow)?;
        }
        self.builder.resume(done)
    }

    /// Ends the current block, and gives the join at which each pattern has matched.
    fn decide_among(
        &mut self,
        place: Place,
        is_spare: bool,
        patterns: &[(PatId, Option<ExprId>)],
        failed: Option<Join>,
    ) -> Result<Vec<Join>> {
        let mut matcher = Matcher {
            scrutinee: Scrutinee::new(place, is_spare),
            alternatives: 0,
        };
        let mut rows = VecDeque::new();
        for &(pat, guard) in patterns {
            let demands = self.demands(&mut matcher.scrutinee, Scrutinee::WHOLE, pat)?;
            rows.push_back(Row {
                demands,
                guard,
                matched: self.builder.join(),
            });
        }
        let joins = rows.iter().map(|row| row.matched).collect();
        self.decide(&mut matcher, rows, failed)?;
        Ok(joins)
    }

    /// Ends the current block. Without `failed`, some row is sure to match.
    fn decide(
        &mut self,
        matcher: &mut Matcher,
        mut rows: VecDeque<Row>,
        failed: Option<Join>,
    ) -> Result<()> {
        self.context.program.check_stack(self.span)?;
        loop {
            self.expand_alternatives(matcher, &mut rows)?;
            let Some(first) = rows.front() else {
                self.builder.leave(failed);
                return Ok(());
            };
            let next = self.builder.join();
            if let Some(&Test::Within(subject, ..)) = first.demands.tests.first() {
                let cases = self.take_cases(matcher, &mut rows, subject)?;
                let failed = if rows.is_empty() { failed } else { Some(next) };
                self.switch(matcher, subject, cases, failed)?;
            } else if let Some(row) = rows.pop_front() {
                reached(self.try_row(matcher, row, next))?;
            }
            if reached(self.builder.resume(next))?.is_none() {
                return Ok(());
            }
        }
    }

    /// While the first row starts with alternatives, makes a row of each.
    fn expand_alternatives(
        &mut self,
        matcher: &mut Matcher,
        rows: &mut VecDeque<Row>,
    ) -> Result<()> {
        let starts_so = |row: &mut Row| matches!(row.demands.tests.first(), Some(Test::Any(_)));
        while let Some(mut row) = rows.pop_front_if(starts_so)
            && let Test::Any(alternatives) = row.demands.tests.remove(0)
        {
            matcher.alternatives += alternatives.len();
            if matcher.alternatives > MAX_ALTERNATIVES {
                return Err(self.context.program.error_with_help(
                    self.span,
                    format!("these patterns have more than {MAX_ALTERNATIVES} combinations of `|`"),
                    "match the parts one after another",
                ));
            }
            for alternative in alternatives.into_iter().rev() {
                let mut row = row.clone();
                row.demands.add(alternative);
                rows.push_front(row);
            }
        }
        Ok(())
    }

    /// Handles a row that starts with a test that no switch can make, or has no test left.
    fn try_row(&mut self, matcher: &mut Matcher, mut row: Row, failed: Join) -> Flow<()> {
        if let Some(&Test::Wide { part, low, high }) = row.demands.tests.first() {
            let place = self.locate(&matcher.scrutinee, part)?;
            let (int, value) = (int_of(place.ty), self.load(&place)?);
            let tests = if low == high {
                &[(BinaryOp::Eq, low)][..]
            } else {
                &[(BinaryOp::Ge, low), (BinaryOp::Le, high)]
            };
            for &(op, rank) in tests {
                let limit = self.integer(int, int.rank(rank));
                let holds = self.wide_binary(op, int, value.clone(), limit)?;
                self.builder.leave_if(holds[0], false, failed)?;
            }
            row.demands.tests.remove(0);
            return Ok(self.decide(matcher, [row].into(), Some(failed))?);
        }
        if let Some(&Test::Equals { part, value, eq }) = row.demands.tests.first() {
            let place = self.locate(&matcher.scrutinee, part)?;
            let value = self.place(value, Access::Address)?;
            let arguments = vec![self.borrow(&place)?, self.borrow(&value)?];
            let eq = self.monomorphic(eq)?;
            let eq = self.context.instance_of(eq, self.span)?;
            let is_equal = self.call_instance(eq, None, arguments, Ty::bool(), None)?;
            self.builder.leave_if(is_equal[0], false, failed)?;
            row.demands.tests.remove(0);
            return Ok(self.decide(matcher, [row].into(), Some(failed))?);
        }
        let mut moved_after_guard = Vec::new();
        for binding in row.demands.bindings {
            let mut place = self.locate(&matcher.scrutinee, binding.part)?;
            let is_spare = matcher.scrutinee.is_spare(binding.part);
            if binding.by_ref {
                place = self.borrow(&place)?;
            }
            if row.guard.is_some() && self.has_cell(place.ty)? {
                self.frame.locals[binding.local] = Some(place.clone());
                moved_after_guard.push((binding.local, place, is_spare));
            } else {
                self.bind(binding.local, place, is_spare)?;
            }
        }
        if let Some(guard) = row.guard {
            self.require(guard, failed)?;
        }
        for (local, place, is_spare) in moved_after_guard {
            self.bind(local, place, is_spare)?;
        }
        Err(self.builder.leave(Some(row.matched)))
    }

    /// Takes the leading rows that test the subject, while their ranges are the same or apart.
    fn take_cases(
        &mut self,
        matcher: &mut Matcher,
        rows: &mut VecDeque<Row>,
        subject: Subject,
    ) -> Result<Vec<Case>> {
        let mut cases: Vec<Case> = Vec::new();
        loop {
            self.expand_alternatives(matcher, rows)?;
            let fits = |test: &Test| match test {
                Test::Within(tested, ranges, _) if *tested == subject => cases
                    .iter()
                    .all(|case| case.ranges == *ranges || !overlap(&case.ranges, ranges)),
                _ => false,
            };
            let position = rows
                .front()
                .and_then(|row| row.demands.tests.iter().position(fits));
            let Some((position, mut row)) = position.and_then(|at| Some((at, rows.pop_front()?)))
            else {
                cases.retain(|case| !case.ranges.is_empty());
                return Ok(cases);
            };
            if let Test::Within(_, ranges, then) = row.demands.tests.remove(position) {
                row.demands.add(then);
                match cases.iter_mut().find(|case| case.ranges == ranges) {
                    Some(case) => case.rows.push_back(row),
                    None => cases.push(Case {
                        ranges,
                        rows: [row].into(),
                        join: self.builder.join(),
                    }),
                }
            }
        }
    }

    /// The subject's value, its type, and how many values it can have.
    fn subject(&mut self, matcher: &Matcher, subject: Subject) -> Result<(Value, IntTy, i128)> {
        let (Subject::Value(part) | Subject::Discriminant(part) | Subject::Length(part)) = subject;
        let place = self.locate(&matcher.scrutinee, part)?;
        Ok(match subject {
            Subject::Value(_) => {
                let int = int_of(place.ty);
                let values = if place.ty == Ty::bool() {
                    2
                } else {
                    1 << int.bits()
                };
                (self.load(&place)?[0], int, values)
            }
            Subject::Discriminant(_) => {
                let (value, int) = self.discriminant(&place)?;
                let layout = self.layout(place.ty)?;
                let variants = layout
                    .variants
                    .iter()
                    .filter(|variant| variant.is_inhabited);
                (value, int, variants.count() as i128)
            }
            Subject::Length(_) => (self.length(&place), IntTy::Usize, 1 << 32),
        })
    }

    fn switch(
        &mut self,
        matcher: &mut Matcher,
        subject: Subject,
        cases: Vec<Case>,
        failed: Option<Join>,
    ) -> Result<()> {
        let (value, int, possible) = self.subject(matcher, subject)?;
        let covered: i128 = cases.iter().map(|case| count(&case.ranges)).sum();
        // If some case is sure to apply, the widest needs no test.
        let widest = cases
            .iter()
            .max_by_key(|case| count(&case.ranges))
            .map(|case| case.join);
        let otherwise = if covered == possible {
            widest
        } else {
            failed.or(widest)
        };

        let (mut listed, mut compared) = (Vec::new(), Vec::new());
        for case in cases.iter().filter(|case| Some(case.join) != otherwise) {
            for &(low, high) in &case.ranges {
                if high - low < MAX_LISTED_RANGE && cases.len() > 2 || low == high {
                    listed.extend((low..=high).map(|bits| (bits as u32, case.join)));
                } else {
                    compared.push(((low, high), case.join));
                }
            }
        }
        let flow = self.builder.switch(value, &listed).and_then(|()| {
            compared.into_iter().try_for_each(|(range, join)| {
                let is_within = self.is_within(value, int, range);
                self.builder.leave_if(is_within, true, join)
            })
        });
        if reached(flow)?.is_some() {
            self.builder.leave(otherwise);
        }
        for case in cases {
            if reached(self.builder.resume(case.join))?.is_some() {
                self.decide(matcher, case.rows, failed)?;
            }
        }
        Ok(())
    }
}
