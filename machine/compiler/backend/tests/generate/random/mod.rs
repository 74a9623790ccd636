//! Seeded random programs, as IR text, that keep many values alive at once.

mod control;
mod memory;
mod values;

use crate::machine::{Machine, check, interpret, parse};
use x4k_backend::{Target, generate};

const INTEGERS: [&str; 3] = ["i8", "i16", "i32"];
const PROGRAM_AREA_BYTES: usize = 0x4000;

#[test]
fn random_programs_match_the_interpreter() {
    (0..150).for_each(check_seed);
}

/// `X4K_SEEDS=1000..9000 cargo test -p x4k-backend -- --ignored` chooses the seeds.
#[test]
#[ignore = "a soak of some minutes"]
fn many_random_programs_match_the_interpreter() {
    let seeds = std::env::var("X4K_SEEDS").unwrap_or("150..20000".into());
    let (first, last) = seeds.split_once("..").expect("X4K_SEEDS is a range");
    (first.parse().unwrap()..last.parse().unwrap()).for_each(check_seed);
}

#[test]
fn random_programs_match_the_interpreter_at_any_address() {
    for seed in 0..60 {
        let text = program(seed);
        let module = parse(&text);
        let program = x4k_backend::generate_relocatable(&module).unwrap();
        let actual = Machine::run_at(&program, 0x4_FF00 + 0x2346 * seed as u32);
        assert_eq!(actual, Ok(interpret(&module)), "{text}");
    }
}

#[test]
fn the_same_module_gives_the_same_image() {
    let module = parse(&program(7));
    assert_eq!(
        generate(&module, Target::Game),
        generate(&module.clone(), Target::Game)
    );
}

fn check_seed(seed: u64) {
    let text = program(seed);
    let module = parse(&text);
    let is_right = generate(&module, Target::Game).is_ok_and(|image| {
        image.code.len() > PROGRAM_AREA_BYTES
            || Machine::new(&[&image]).run() == Ok(interpret(&module))
    });
    if !is_right {
        check(&text);
    }
}

fn bits(ty: &str) -> u32 {
    ty[1..].parse().unwrap_or(32)
}

#[derive(Clone)]
struct Signature {
    params: Vec<&'static str>,
    results: Vec<&'static str>,
    is_fixed: bool,
}

struct Writer {
    state: u64,
    text: String,
    names: u32,
    /// The values in scope, with their types. A pointer among them is even, may be written
    /// through, and has [`memory::ROOM`] bytes after it.
    scope: Vec<(String, &'static str)>,
    callees: Vec<Signature>,
    /// How many more statements the function may have.
    fuel: u32,
    nesting: u32,
    /// How far back in the scope operands come from, which sets the pressure on registers.
    reach: usize,
}

fn program(seed: u64) -> String {
    let state = seed.wrapping_mul(0x9E37_79B9_7F4A_7C15) | 1;
    let mut writer = Writer {
        state,
        text: format!("// seed {seed}\n"),
        names: 0,
        scope: Vec::new(),
        callees: Vec::new(),
        fuel: 0,
        nesting: 0,
        reach: 0,
    };
    writer.globals();
    for _ in 0..writer.below(4) {
        let most = writer.pick(&[3, 5, 14]);
        let signature = Signature {
            params: writer.types(most),
            results: writer.types(most - 1),
            is_fixed: writer.one_in(3),
        };
        writer.function(&format!("f{}", writer.callees.len()), &signature);
        writer.callees.push(signature);
    }
    writer.function(
        "main",
        &Signature {
            params: Vec::new(),
            results: Vec::new(),
            is_fixed: false,
        },
    );
    writer.text
}

impl Writer {
    fn random(&mut self) -> u32 {
        self.state ^= self.state << 13;
        self.state ^= self.state >> 7;
        self.state ^= self.state << 17;
        (self.state >> 24) as u32
    }

    fn below(&mut self, limit: u32) -> u32 {
        self.random() % limit
    }

    fn one_in(&mut self, odds: u32) -> bool {
        self.below(odds) == 0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    fn types(&mut self, most: u32) -> Vec<&'static str> {
        (0..self.below(most + 1))
            .map(|_| self.pick(&["i8", "i16", "i16", "i32", "ptr"]))
            .collect()
    }

    fn line(&mut self, line: impl AsRef<str>) {
        self.text += line.as_ref();
        self.text.push('\n');
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    /// A value that stays out of the scope, so that it has only the uses that the caller gives it.
    fn temporary(&mut self, ty: &str, operation: String) -> String {
        let name = self.name("v");
        self.line(format!("    {name}: {ty} = {operation}"));
        name
    }

    fn define(&mut self, ty: &'static str, operation: String) -> String {
        let name = self.temporary(ty, operation);
        self.scope.push((name.clone(), ty));
        name
    }

    /// Brings new values into scope, and returns them as a list with their types.
    fn declare(&mut self, types: &[&'static str]) -> String {
        let mut declarations = Vec::new();
        for &ty in types {
            let name = self.name("v");
            declarations.push(format!("{name}: {ty}"));
            self.scope.push((name, ty));
        }
        declarations.join(", ")
    }

    fn operands(&mut self, types: &[&'static str]) -> String {
        types
            .iter()
            .map(|ty| self.operand(ty))
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn function(&mut self, name: &str, signature: &Signature) {
        self.scope.clear();
        (self.fuel, self.reach) = (self.pick(&[4, 10, 25, 50]), self.pick(&[2, 5, 40]));
        let abi = if signature.is_fixed { " fixed" } else { "" };
        self.line(format!(
            "fn @{name}({}) -> ({}){abi} {{",
            signature.params.join(", "),
            signature.results.join(", ")
        ));
        let has_slot = self.slots();
        let params = self.declare(&signature.params);
        self.line(format!("start({params}):"));
        if has_slot {
            self.initialise_slots();
        }
        while self.fuel > 0 {
            self.statement();
        }
        for (name, ty) in self.scope.clone().into_iter().rev().take(self.reach) {
            self.observe(&name, ty);
        }
        if name == "main" {
            self.observe_globals();
        }
        let results = self.operands(&signature.results);
        self.line(format!("    return {results}\n}}"));
    }

    fn statement(&mut self) {
        self.fuel = self.fuel.saturating_sub(1);
        let ty = self.pick(&INTEGERS);
        match self.below(if self.nesting < 3 { 40 } else { 34 }) {
            0..12 => {
                let operation = self.operation(ty, 2);
                self.define(ty, operation);
            }
            12..25 => self.access(ty),
            25..28 => {
                let value = self.operand(ty);
                self.observe(&value, ty);
            }
            28..30 => self.check(ty),
            30..34 => self.call(),
            34..37 => self.branch(),
            37 => self.switch(ty),
            _ => self.repeat(),
        }
    }

    fn observe(&mut self, value: &str, ty: &str) {
        let long = match ty {
            "i32" => value.into(),
            "ptr" | "slot" => self.temporary("i32", format!("load {value}")),
            _ => self.temporary("i32", format!("zext {value}")),
        };
        self.line(format!("    store volatile 0xec0000:ptr, {long}"));
    }

    fn call(&mut self) {
        if self.callees.is_empty() {
            return;
        }
        let index = self.below(self.callees.len() as u32) as usize;
        let signature = self.callees[index].clone();
        let mut callee = format!("@f{index}");
        if signature.is_fixed && self.one_in(2) {
            self.line(format!("    store @callee, {callee}"));
            callee = self.temporary("ptr", "load volatile @callee".into());
        }
        let args = self.operands(&signature.params);
        let results = self.declare(&signature.results);
        self.line(format!(
            "    {results}{}call {callee}({args})",
            if results.is_empty() { "" } else { " = " }
        ));
    }
}
