//! Statements that make, move and drop values with destructors, and that call trait objects.
//!
//! A place that may have been moved from is never named again, and a loop or a closure moves only
//! what it has made itself, so the borrow checker has nothing to object to.

use super::Generator;
use super::types::{Integer, Type};

const DECLARATIONS: [&str; 7] = [
    "struct Guard(u16);",
    "impl Drop for Guard { fn drop(&mut self) { trace(self.0 as u32) } }",
    "#[inline(never)] fn pass(guard: Guard, _: u8) -> Guard { guard }",
    "fn once(call: impl FnOnce() -> u16) { trace(call() as u32) }",
    "trait Mixer { fn mix(&self, n: u16) -> u16; }",
    "impl Mixer for Guard { fn mix(&self, n: u16) -> u16 { self.0 ^ n } }",
    "impl Mixer for [u8; 2] { fn mix(&self, n: u16) -> u16 { n * self[1] as u16 } }",
];

const WORD: Integer = Integer {
    bits: 16,
    is_signed: false,
};

impl Generator {
    pub fn declare_owners(&mut self) {
        DECLARATIONS.into_iter().for_each(|line| self.line(line));
    }

    /// Writes code that may run any number of times.
    pub fn without_owners<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::take(&mut self.owners);
        let result = work(self);
        self.owners = outer;
        result
    }

    fn new_guard(&mut self) -> String {
        self.names += 1;
        format!("Guard({})", self.names)
    }

    /// A `Guard` that is new, or that is moved from its place.
    fn guard(&mut self) -> String {
        if self.owners.is_empty() || self.one_in(3) {
            return self.new_guard();
        }
        let index = self.below(self.owners.len());
        self.owners.remove(index)
    }

    fn pure(&mut self, ty: &Type) -> String {
        self.purely(|this| this.expression(ty, 1))
    }

    pub fn ownership_statement(&mut self) {
        let (name, guard, condition) = (self.name("g"), self.guard(), self.pure(&Type::Bool));
        match self.below(11) {
            0 => {
                self.line(format!("let mut {name} = {guard};"));
                self.owners.push(name);
            }
            1 | 2 => {
                let second = self.guard();
                self.line(format!("let mut {name} = ({guard}, 1u8, {second});"));
                self.owners
                    .extend([format!("{name}.0"), format!("{name}.2")]);
            }
            3 => self.line(format!("if {condition} {{ drop({guard}); }}")),
            4 => match self.pick_any(&self.owners.clone()) {
                Some(place) => self.line(format!("if {condition} {{ {place} = {guard}; }}")),
                None => self.line(format!("{guard};")),
            },
            5 => {
                let label = self.pick_any(&self.exits.labels.clone());
                let exit = label.map_or("2".to_owned(), |label| format!("continue {label}"));
                self.line(format!(
                    "pass({guard}, if {condition} {{ {exit} }} else {{ 1 }});"
                ));
            }
            6 => {
                let (other, keyword) = (self.new_guard(), self.pick(&["", "move "]));
                let call = format!("{keyword}|| {{ let {name} = {guard}; {name}.0 + {other}.0 }}");
                self.line(format!("once({call});"));
            }
            7 | 8 => {
                let other = self.guard();
                let pattern = self.pick(&[
                    "(Some(mut @), _)",
                    "(Some(_), mut @)",
                    "(Some(mut @), _) | (None, mut @)",
                ]);
                let pattern = pattern.replace('@', &name);
                self.line(format!(
                    "if let {pattern} = (({condition}).then_some({guard}), {other}) {{"
                ));
                self.scoped(|this| {
                    this.owners.push(name);
                    this.body();
                });
                self.line("}");
            }
            9 => {
                let (other, n) = (self.guard(), self.pure(&Type::Integer(WORD)));
                self.line(format!(
                    "for {name} in [{guard}, {other}] {{ if {name}.0 < {n} {{ break; }} }}"
                ));
            }
            _ => {
                let (n, object) = (self.pure(&Type::Integer(WORD)), self.name("object"));
                self.line(format!("let {name} = {guard};"));
                self.line(format!(
                    "let {object}: &dyn Mixer = if {condition} {{ &{name} }} else {{ &[2, 3] }};"
                ));
                let call = format!("&|n| {object}.mix(n) + 1");
                self.line(format!(
                    "trace(black_box::<&dyn Fn(u16) -> u16>({call})({n}) as u32);"
                ));
            }
        }
    }
}
