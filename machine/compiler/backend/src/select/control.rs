//! Jumps, branches and switches.

use x4k_ir::{self as ir, Edge, Terminator, Value};

use super::{Location, Selector};
use crate::code::{Condition, Exit, Inst, Label, Op, Operand, Reg, Size};

/// A table's index must fit a byte.
const MOST_TABLE_ENTRIES: i64 = 256;

/// Consecutive values that lead to the same place.
#[derive(Clone, Copy)]
struct Case {
    low: i64,
    high: i64,
    target: Label,
}

impl Selector<'_> {
    pub(super) fn terminator(&mut self, block: ir::Block, terminator: &Terminator) {
        let exit = match terminator {
            Terminator::Jump(edge) => self.pass_arguments(edge),
            Terminator::Branch {
                condition,
                then,
                otherwise,
            } => {
                let (then, otherwise) = (self.edge_label(then), self.edge_label(otherwise));
                Exit::Branch {
                    condition: self.test(*condition, block),
                    then,
                    otherwise,
                }
            }
            Terminator::Switch {
                value,
                cases,
                otherwise,
            } => self.switch(*value, cases, otherwise),
            Terminator::Return(values) => {
                self.give_results(values);
                Exit::Return
            }
            Terminator::Panic(message) => {
                self.push(Inst::bare(Op::Trap(Condition::Always, *message)));
                Exit::Never
            }
            Terminator::Unreachable => Exit::Never,
        };
        self.end_block(exit);
    }

    /// Where to branch to take the edge.
    fn edge_label(&mut self, edge: &Edge) -> Label {
        let target = Label(edge.block.0);
        if edge.args.is_empty() {
            return target;
        }
        let from = self.current;
        // A branch back goes round a loop, and so is nearly always taken.
        let share = if self.is_selected[edge.block] { 4 } else { 2 };
        let label = self.new_block(
            self.heat()
                .times(share, 4)
                .common(self.routine.blocks[target].heat),
        );
        self.current = label;
        let exit = self.pass_arguments(edge);
        self.end_block(exit);
        self.current = from;
        label
    }

    /// Gives all the target's parameters their values as if at once.
    fn pass_arguments(&mut self, edge: &Edge) -> Exit {
        let mut copies: Vec<(Reg, Reg, Size)> = Vec::new();
        let mut others = Vec::new();
        for (&arg, &param) in edge
            .args
            .iter()
            .zip(&self.function.blocks[edge.block].params)
        {
            let to = self.register(param);
            match self.locations[arg] {
                Location::Reg(from) if from == to => {}
                Location::Reg(from) => copies.push((from, to, self.size(param))),
                Location::Address(memory) if memory.registers().any(Reg::is_virtual) => {
                    copies.push((self.register(arg), to, Size::Long))
                }
                _ => others.push((arg, to)),
            }
        }
        while !copies.is_empty() {
            let is_free =
                |&(_, to, _): &(Reg, Reg, Size)| copies.iter().all(|&(from, ..)| from != to);
            if let Some(index) = copies.iter().position(is_free) {
                let (from, to, size) = copies.remove(index);
                self.emit(Op::Move, size, from, to);
            } else {
                // Only cycles are left.
                let (from, _, size) = copies[0];
                copies[0].0 = self.copy_of(size, from);
            }
        }
        for (arg, to) in others {
            self.move_to(arg, to);
        }
        Exit::Jump(Label(edge.block.0))
    }

    fn switch(&mut self, value: Value, cases: &[(u32, Edge)], otherwise: &Edge) -> Exit {
        let fallback = &self.function.blocks[otherwise.block];
        let is_exhaustive =
            fallback.insts.is_empty() && fallback.terminator == Terminator::Unreachable;
        let mut default = self.edge_label(otherwise);
        let mut labels: Vec<(&Edge, Label)> = Vec::new();
        let mut targets = Vec::new();
        for (bits, edge) in cases.iter().filter(|(_, edge)| edge != otherwise) {
            let known = labels
                .iter()
                .find(|(known, _)| *known == edge)
                .map(|&(_, label)| label);
            let label = known.unwrap_or_else(|| self.edge_label(edge));
            if known.is_none() {
                labels.push((edge, label));
            }
            targets.push((*bits, label));
        }
        let mut cases = group(&targets, self.size(value));
        if prefers_table(&cases, is_exhaustive, self.heat().is_hot()) {
            return self.jump_table(value, &cases, default, is_exhaustive);
        }
        if is_exhaustive {
            let count = |target: Label| cases.iter().filter(|case| case.target == target).count();
            default = cases
                .iter()
                .map(|case| case.target)
                .max_by_key(|&target| count(target))
                .unwrap_or(default);
            cases.retain(|case| case.target != default);
        }
        self.comparison_chain(value, &cases, default)
    }

    /// Ends the block with a branch to `then`, and goes on in a new one.
    fn branch_off(&mut self, condition: Condition, then: Label) {
        let otherwise = self.new_block(self.heat());
        self.end_block(Exit::Branch {
            condition,
            then,
            otherwise,
        });
        self.current = otherwise;
    }

    fn comparison_chain(&mut self, value: Value, cases: &[Case], default: Label) -> Exit {
        let size = self.size(value);
        let number = |value: i64| size.signed(value as i32);
        let mut subject = self.register(value);
        // Counting a copy down from case to case takes `SUBQ`, half the size of a comparison.
        let has_quick_steps = cases.windows(2).any(|pair| pair[1].low - pair[0].low <= 8);
        let mut subtracted = 0;
        for case in cases {
            let is_range = case.low != case.high;
            if case.low != subtracted && (is_range || has_quick_steps) {
                subject = self.copy_of(size, subject);
                self.emit(Op::Add, size, number(subtracted - case.low), subject);
                subtracted = case.low;
            }
            self.emit(Op::Compare, size, number(case.high - subtracted), subject);
            self.branch_off(
                if is_range {
                    Condition::LowerOrSame
                } else {
                    Condition::Equal
                },
                case.target,
            );
        }
        Exit::Jump(default)
    }

    fn jump_table(
        &mut self,
        value: Value,
        cases: &[Case],
        default: Label,
        is_exhaustive: bool,
    ) -> Exit {
        let size = self.size(value);
        let (low, high) = table_span(cases);
        let subject = self.operand(value);
        let mut index = self.copy_of(size, subject);
        if low != 0 {
            self.emit(Op::Add, size, size.signed(-low as i32), index);
        }
        if !is_exhaustive {
            self.emit(Op::Compare, size, size.signed((high - low) as i32), index);
            self.branch_off(Condition::Higher, default);
        }
        if size == Size::Byte {
            index = self.compute(
                Op::Extend {
                    signed: high - low < 0x80,
                    from: size,
                },
                Size::Word,
                index,
            );
        }
        let index = self.copy_of(Size::Word, index);
        self.emit(Op::Dispatch, Size::Word, Operand::None, index);
        let target = |value| {
            cases
                .iter()
                .find(|case| (case.low..=case.high).contains(&value))
                .map(|case| case.target)
        };
        let filler = if is_exhaustive {
            cases[0].target
        } else {
            default
        };
        Exit::Table(
            (low..=high)
                .map(|value| target(value).unwrap_or(filler))
                .collect(),
        )
    }
}

/// Sorts the cases as signed or unsigned, whichever brings them closer together, and joins neighbours.
fn group(targets: &[(u32, Label)], size: Size) -> Vec<Case> {
    let sorted = |read: &dyn Fn(u32) -> i64| {
        let mut values: Vec<(i64, Label)> = targets
            .iter()
            .map(|&(bits, target)| (read(bits), target))
            .collect();
        values.sort_unstable();
        values
    };
    let span = |values: &[(i64, Label)]| {
        values
            .last()
            .zip(values.first())
            .map(|(last, first)| last.0 - first.0)
    };
    let (unsigned, signed) = (
        sorted(&i64::from),
        sorted(&|bits| size.signed(bits as i32).into()),
    );
    let mut cases: Vec<Case> = Vec::new();
    for (value, target) in if span(&signed) < span(&unsigned) {
        signed
    } else {
        unsigned
    } {
        match cases.last_mut() {
            Some(case) if case.target == target && case.high + 1 == value => case.high = value,
            _ => cases.push(Case {
                low: value,
                high: value,
                target,
            }),
        }
    }
    cases
}

/// An entry or two more are cheaper than a subtraction.
fn table_span(cases: &[Case]) -> (i64, i64) {
    let low = cases[0].low;
    (
        if (0..=2).contains(&low) { 0 } else { low },
        cases[cases.len() - 1].high,
    )
}

fn prefers_table(cases: &[Case], is_exhaustive: bool, is_hot: bool) -> bool {
    if cases.len() < 4 {
        return false;
    }
    let (low, high) = table_span(cases);
    let entries = high - low + 1;
    let table_bytes =
        10 + entries + if is_exhaustive { 0 } else { 6 } + if low == 0 { 0 } else { 2 };
    let tested = &cases[usize::from(is_exhaustive)..];
    let chain_bytes: i64 = tested
        .iter()
        .map(|case| if case.low == case.high { 4 } else { 8 })
        .sum();
    let time_saved = if is_hot { tested.len() as i64 - 4 } else { 0 };
    entries <= MOST_TABLE_ENTRIES && table_bytes < chain_bytes + 2 * time_saved
}
