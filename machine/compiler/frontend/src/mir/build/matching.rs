//! Matching by backtracking: neighbouring arms that test the same number share one switch, and
//! when they all fail the next group is tried. No test or arm is built twice.

use std::collections::{BTreeMap, VecDeque};

use super::patterns::{Binding, Demands, Test};
use super::places::Access;
use super::{Builder, integer};
use crate::diagnostics::Result;
use crate::mir::{
    Block, Constant, Local, Operand, Place, Ranges, Rvalue, StatementKind, Subject, Terminator,
};
use crate::tree::{Arm, BinaryOp, ExprId, PatId, PatKind};
use crate::ty::{Mutability, Ty};

/// How many rows the alternatives of one `match` may multiply out to.
const MAX_ALTERNATIVES: usize = 4096;

/// One way to reach an arm.
#[derive(Clone)]
struct Row {
    demands: Demands,
    arm: usize,
}

struct Goal {
    guard: Option<ExprId>,
    matched: Block,
    /// What the guard's `let`s keep until the arm ends.
    owners: Vec<Local>,
}

struct Matcher {
    arms: Vec<Goal>,
    alternatives: usize,
}

/// The rows that go on for each set of ranges, in a switch that is being gathered.
#[derive(Default)]
struct Cases {
    all: Vec<(Ranges, VecDeque<Row>)>,
    /// From where each range starts to where it ends, and its case.
    taken: BTreeMap<i128, (i128, usize)>,
}

impl Cases {
    /// The case of these very ranges, which is a new one if they overlap no others.
    fn position(&self, ranges: &Ranges) -> Option<usize> {
        let overlapped = |&(low, high): &(i128, i128)| {
            let (_, &(end, case)) = self.taken.range(..=high).next_back()?;
            (low <= end).then_some(case)
        };
        match ranges.iter().find_map(overlapped) {
            Some(case) => (self.all[case].0 == *ranges).then_some(case),
            None => Some(self.all.len()),
        }
    }

    fn add(&mut self, case: usize, ranges: Ranges, row: Row) {
        if case == self.all.len() {
            self.taken
                .extend(ranges.iter().map(|&(low, high)| (low, (high, case))));
            self.all.push((ranges, VecDeque::new()));
        }
        self.all[case].1.push_back(row);
    }
}

impl Builder<'_, '_, '_> {
    fn scrutinee(&mut self, id: ExprId, pats: impl Iterator<Item = PatId>) -> Result<Place> {
        let borrow = |kind: &PatKind| match *kind {
            PatKind::Binding { by_ref, .. } => by_ref,
            _ => None,
        };
        let patterns = pats.flat_map(|pat| self.tree.patterns_in(pat));
        let access = match patterns.filter_map(borrow).max() {
            // A reference into a constant outlives the function.
            borrow @ Some(_) if self.tree.exprs[id].ty.pointee().is_none() => borrow.into(),
            _ => self.access_to_read(id),
        };
        self.place(id, access)
    }

    /// Goes on with the pattern's variables bound, or else to `failed`.
    pub fn match_value(&mut self, pat: PatId, value: ExprId, failed: Option<Block>) -> Result<()> {
        let place = self.scrutinee(value, std::iter::once(pat))?;
        self.match_place(pat, place, failed)
    }

    pub fn match_place(&mut self, pat: PatId, place: Place, failed: Option<Block>) -> Result<()> {
        self.block = self.decide_among(&place, [(pat, None)], failed)?[0].matched;
        Ok(())
    }

    pub fn match_arms(
        &mut self,
        destination: Local,
        scrutinee: ExprId,
        arms: &[Arm],
    ) -> Result<()> {
        let place = self.scrutinee(scrutinee, arms.iter().map(|arm| arm.pat))?;
        let goals = self.decide_among(&place, arms.iter().map(|arm| (arm.pat, arm.guard)), None)?;
        let done = self.new_block();
        for (arm, goal) in arms.iter().zip(goals) {
            self.block = goal.matched;
            self.at(self.tree.exprs[arm.value].span, |this| {
                let scope = this.enter_scope(true);
                this.declare_variables(arm.pat, scope)?;
                this.scopes[scope].owners.extend(goal.owners);
                this.evaluate_into(destination, arm.value)?;
                this.leave_scope();
                Ok(())
            })?;
            self.end(Terminator::Jump(done));
        }
        self.block = done;
        Ok(())
    }

    /// Ends the current block, and tells where each pattern has matched.
    fn decide_among(
        &mut self,
        place: &Place,
        patterns: impl IntoIterator<Item = (PatId, Option<ExprId>)>,
        failed: Option<Block>,
    ) -> Result<Vec<Goal>> {
        let (mut arms, mut rows) = (Vec::new(), VecDeque::new());
        for (arm, (pat, guard)) in patterns.into_iter().enumerate() {
            rows.push_back(Row {
                demands: self.demands(place.clone(), pat)?,
                arm,
            });
            arms.push(Goal {
                guard,
                matched: self.new_block(),
                owners: Vec::new(),
            });
        }
        let mut matcher = Matcher {
            arms,
            alternatives: 0,
        };
        self.decide(&mut matcher, rows, failed)?;
        Ok(matcher.arms)
    }

    /// Ends the current block. Without `failed`, some row is sure to match.
    fn decide(
        &mut self,
        matcher: &mut Matcher,
        mut rows: VecDeque<Row>,
        failed: Option<Block>,
    ) -> Result<()> {
        self.program.check_stack(self.span)?;
        loop {
            self.expand_alternatives(matcher, &mut rows)?;
            let Some(first) = rows.front() else {
                self.end(failed.map_or(Terminator::Unreachable, Terminator::Jump));
                return Ok(());
            };
            let next = self.new_block();
            if let Some(Test::Within(place, subject, ..)) = first.demands.tests.first() {
                let (place, subject) = (place.clone(), *subject);
                let cases = self.take_cases(matcher, &mut rows, &place, subject)?;
                let otherwise = if rows.is_empty() { failed } else { Some(next) };
                let blocks = Vec::from_iter(cases.iter().map(|_| self.new_block()));
                let (ranges, groups): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
                let cases = ranges.into_iter().zip(blocks.iter().copied()).collect();
                self.end(Terminator::Switch {
                    place,
                    subject,
                    cases,
                    otherwise,
                });
                for (block, group) in blocks.into_iter().zip(groups) {
                    self.block = block;
                    self.decide(matcher, group, otherwise)?;
                }
            } else if let Some(row) = rows.pop_front() {
                self.try_row(matcher, row, next)?;
            }
            self.block = next;
        }
    }

    /// While the first row starts with alternatives, makes a row of each.
    fn expand_alternatives(&self, matcher: &mut Matcher, rows: &mut VecDeque<Row>) -> Result<()> {
        let starts_so = |row: &mut Row| matches!(row.demands.tests.first(), Some(Test::Any(_)));
        while let Some(mut row) = rows.pop_front_if(starts_so)
            && let Test::Any(alternatives) = row.demands.tests.remove(0)
        {
            matcher.alternatives += alternatives.len();
            if matcher.alternatives > MAX_ALTERNATIVES {
                return Err(self.program.error_with_help(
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

    /// Takes the leading rows that test the subject, while their ranges are the same or apart.
    fn take_cases(
        &self,
        matcher: &mut Matcher,
        rows: &mut VecDeque<Row>,
        place: &Place,
        subject: Subject,
    ) -> Result<Vec<(Ranges, VecDeque<Row>)>> {
        let mut cases = Cases::default();
        loop {
            self.expand_alternatives(matcher, rows)?;
            let fits = |(position, test): (usize, &Test)| match test {
                Test::Within(tested, own, ranges, _) if (tested, *own) == (place, subject) => {
                    Some((position, cases.position(ranges)?))
                }
                _ => None,
            };
            let tests = rows.front().into_iter().flat_map(|row| &row.demands.tests);
            let Some((position, case)) = tests.enumerate().find_map(fits) else {
                return Ok(cases.all);
            };
            if let Some(mut row) = rows.pop_front()
                && let Test::Within(_, _, ranges, then) = row.demands.tests.remove(position)
            {
                row.demands.add(then);
                cases.add(case, ranges, row);
            }
        }
    }

    /// Handles a row that starts with a test that no switch can make, or has no test left.
    fn try_row(&mut self, matcher: &mut Matcher, mut row: Row, failed: Block) -> Result<()> {
        if row.demands.tests.is_empty() {
            return self.enter_arm(&mut matcher.arms[row.arm], row.demands.bindings, failed);
        }
        let mut conditions = Vec::new();
        match row.demands.tests.remove(0) {
            Test::Wide {
                place,
                int,
                low,
                high,
            } => {
                let tests = match low == high {
                    true => &[(BinaryOp::Eq, low)][..],
                    false => &[(BinaryOp::Ge, low), (BinaryOp::Le, high)],
                };
                conditions.extend(tests.iter().map(|&(op, rank)| {
                    let limit = integer(int.rank(rank), Ty::int(int));
                    Rvalue::Binary(op, Operand::Copy(place.clone()), limit)
                }));
            }
            Test::Equals { place, value, eq } => {
                let pointer = Ty::reference(Mutability::Shared, self.tree.exprs[value].ty);
                let sides = [place, self.place(value, Access::Shared)?].map(|side| {
                    Operand::Move(
                        self.computed(pointer, Rvalue::Borrow(Mutability::Shared, side))
                            .into(),
                    )
                });
                conditions.push(Rvalue::Call(
                    Operand::Constant(Constant::Function, eq),
                    sides.into(),
                ));
            }
            Test::Within(..) | Test::Any(_) => unreachable!("`decide` has handled these"),
        }
        for condition in conditions {
            let condition = self.computed(Ty::bool(), condition);
            self.leave_unless(condition, true, failed);
        }
        self.decide(matcher, [row].into(), Some(failed))
    }

    /// Nothing is moved out of the matched value until the rest is bound and the guard has passed.
    fn enter_arm(&mut self, arm: &mut Goal, bindings: Vec<Binding>, failed: Block) -> Result<()> {
        let mut moves = Vec::new();
        for binding in bindings {
            if binding.by_ref.is_some() || self.is_copy(self.tree.locals[binding.variable].ty) {
                self.bind(binding);
            } else {
                self.unmoved.insert(binding.variable, binding.place.clone());
                moves.push(binding);
            }
        }
        if let Some(guard) = arm.guard {
            let refused = self.new_block();
            self.enter_scope(true);
            self.require(guard, true, refused)?;
            let owners = self
                .scopes
                .pop()
                .map(|scope| scope.owners)
                .unwrap_or_default();
            let passed = std::mem::replace(&mut self.block, refused);
            self.drop_all(&owners);
            self.end(Terminator::Jump(failed));
            self.block = passed;
            arm.owners.extend(owners);
        }
        for binding in moves {
            self.unmoved.remove(&binding.variable);
            self.bind(binding);
        }
        self.end(Terminator::Jump(arm.matched));
        Ok(())
    }

    fn bind(
        &mut self,
        Binding {
            variable,
            place,
            by_ref,
        }: Binding,
    ) {
        let value = match by_ref {
            Some(mutability) => Rvalue::Borrow(mutability, place),
            None => Rvalue::Use(self.take(place, self.tree.locals[variable].ty)),
        };
        let variable = self.variable(variable);
        self.push(StatementKind::Live(variable));
        self.assign(variable, value);
    }
}
