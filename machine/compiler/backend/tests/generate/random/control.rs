//! Random branches, switches and loops, which pass values on to the blocks after them.

use super::values::constant;
use super::{INTEGERS, Writer, bits};

impl Writer {
    /// Some statements whose values go out of scope afterwards, and operands for an edge.
    fn body(&mut self, passed: &[&'static str]) -> String {
        let scope = self.scope.len();
        self.nesting += 1;
        for _ in 0..self.below(5).min(self.fuel) {
            self.statement();
        }
        let operands = self.operands(passed);
        self.nesting -= 1;
        self.scope.truncate(scope);
        operands
    }

    /// Writes `terminator`, which is given `count` edges, and the arms that those lead to.
    fn fork(&mut self, count: u32, terminator: impl FnOnce(&mut Self, &[String]) -> String) {
        let (join, passed) = (self.name("join"), self.types(3));
        let mut arms = Vec::new();
        let mut edges = Vec::new();
        for index in 0..count {
            if index > 0 && self.one_in(3) {
                edges.push(format!("{join}({})", self.operands(&passed)));
            } else {
                arms.push(self.name("arm"));
                edges.extend(arms.last().cloned());
            }
        }
        let terminator = terminator(self, &edges);
        self.line(terminator);
        for (index, arm) in arms.iter().enumerate() {
            self.line(format!("{arm}:"));
            if index > 0 && self.one_in(40) {
                self.line(format!("    panic \"{arm}\""));
                continue;
            }
            let operands = self.body(&passed);
            if self.one_in(3) {
                self.line("    store @near, 77:i16");
            }
            self.line(format!("    jump {join}({operands})"));
        }
        let params = self.declare(&passed);
        self.line(format!("{join}({params}):"));
    }

    pub(super) fn branch(&mut self) {
        self.fork(2, |writer, edges| {
            let first = writer.below(2) as usize;
            format!(
                "    branch {}, {}, {}",
                writer.condition(),
                edges[first],
                edges[1 - first]
            )
        });
    }

    pub(super) fn switch(&mut self, ty: &'static str) {
        let count = 2 + self.below(7);
        self.fork(count, |writer, edges| {
            let (first, spread) = (
                writer.pick(&[0, 0, 1, 100, -3i32 as u32]),
                writer.pick(&[1, 1, 2, 9]),
            );
            let low = writer.masked(ty, 15);
            let value = writer.temporary(
                ty,
                format!("add {low}, {}", constant(first.wrapping_sub(2), ty)),
            );
            let mut cases = String::new();
            for index in 0..count + writer.below(4) {
                let edge = edges.get(index as usize).unwrap_or(&edges[edges.len() - 1]);
                cases += &format!(
                    "{}: {edge}, ",
                    first.wrapping_add(index * spread) & (u32::MAX >> (32 - bits(ty)))
                );
            }
            format!("    switch {value}, {cases}else {}", edges[0])
        });
    }

    /// A counted loop that carries values, and walks a pointer forwards or backwards.
    pub(super) fn repeat(&mut self) {
        let (head, after, carried) = (self.name("head"), self.name("after"), self.types(5));
        let (counter_type, element, rounds) = (
            self.pick(&INTEGERS),
            self.pick(&INTEGERS),
            1 + self.below(4),
        );
        let (first, step, last) = self.pick(&[
            (0, 1, rounds),
            (rounds, u32::MAX, 0),
            (rounds - 1, u32::MAX, u32::MAX),
        ]);
        let stride = self.pick(&[1, 1, 2, -1, -2]) * bits(element) as i32 / 8;
        let (base, offset) = (self.operand("ptr"), if stride < 0 { 40 } else { 0 });
        let start = self.temporary("ptr", format!("offset {base}, {offset}:i16"));
        let initial = self.operands(&carried);
        let comma = if carried.is_empty() { "" } else { ", " };
        self.line(format!(
            "    jump {head}({}, {start}{comma}{initial})",
            constant(first, counter_type)
        ));

        let (counter, cursor, params) = (
            self.name("counter"),
            self.name("cursor"),
            self.declare(&carried),
        );
        self.line(format!(
            "{head}({counter}: {counter_type}, {cursor}: ptr{comma}{params}):"
        ));
        let next = self.temporary(
            counter_type,
            format!("add {counter}, {}", constant(step, counter_type)),
        );
        let moved = self.temporary(
            "ptr",
            format!("offset {cursor}, {}", constant(stride as u32, "i16")),
        );
        let is_last = self.temporary(
            "i8",
            format!("compare eq {next}, {}", constant(last, counter_type)),
        );
        let tests_first = self.one_in(3);
        if tests_first {
            self.line(format!(
                "    branch {is_last}, {after}, {head}_body\n{head}_body:"
            ));
        }
        let scope = self.scope.len();
        if self.one_in(2) {
            self.scope.push((counter, counter_type));
        }
        let address = if self.one_in(2) { &cursor } else { &moved };
        if self.one_in(2) {
            self.define(element, format!("load {address}"));
        } else {
            let value = self.operand(element);
            self.line(format!("    store {address}, {value}"));
        }
        let again = format!("{head}({next}, {moved}{comma}{})", self.body(&carried));
        if tests_first {
            self.scope.truncate(scope);
            self.line(format!("    jump {again}\n{after}:"));
        } else {
            self.line(format!("    branch {is_last}, {after}, {again}\n{after}:"));
        }
    }
}
