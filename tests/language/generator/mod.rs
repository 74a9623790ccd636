//! Writes random programs that rustc accepts, that end, and that mean the same on any host.
//!
//! Outside `ownership`, every type is `Copy`, and a borrowed variable is hidden or frozen while the borrow lasts, so
//! the borrow checker has nothing to object to. A few programs panic on purpose.

mod expressions;
mod ownership;
mod statements;
mod types;

use types::{Declared, Type};

/// A variable, or the place behind a reference.
#[derive(Clone)]
struct Variable {
    name: String,
    ty: Type,
    is_mutable: bool,
    is_hidden: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Passing {
    Value,
    Shared,
    Mutable,
    /// An array, as a `&mut` slice.
    Slice,
}

#[derive(Clone)]
struct Function {
    name: String,
    params: Vec<(Passing, Type)>,
    result: Type,
    /// Roughly how many statements one call runs.
    cost: u32,
    is_recursive: bool,
}

/// What `break`, `continue` and `return` may do at this point.
#[derive(Clone, Default)]
struct Exits {
    labels: Vec<String>,
    result: Option<Type>,
}

struct Generator {
    state: u64,
    text: String,
    indent: usize,
    names: u32,
    declared: Declared,
    functions: Vec<Function>,
    variables: Vec<Variable>,
    exits: Exits,
    /// How often the code at hand runs in one call of its function.
    repeats: u32,
    cost: u32,
    statements_left: u32,
    may_panic: bool,
    /// A panic would run destructors natively and not on the console, so no program has both.
    has_owners: bool,
    /// The places that are sure to have a `Guard`.
    owners: Vec<String>,
    /// The most bits that an integer may have. Wide arithmetic soon fills the budget.
    widest: u32,
    /// Nothing may be assigned, as in a guard.
    is_pure: bool,
}

pub fn program(seed: u64) -> String {
    let mut generator = Generator {
        state: seed,
        text: String::new(),
        indent: 0,
        names: 0,
        declared: Declared::default(),
        functions: Vec::new(),
        variables: Vec::new(),
        exits: Exits::default(),
        repeats: 1,
        cost: 0,
        statements_left: 0,
        may_panic: seed % 8 == 7,
        has_owners: seed.is_multiple_of(2),
        owners: Vec::new(),
        widest: match seed % 32 {
            1 => 128,
            3 | 5 | 7 | 9 | 10 => 64,
            _ => 32,
        },
        is_pure: false,
    };
    generator.line("use core::hint::black_box;");
    generator.line("use x4k_sdk::trace;");
    generator.declare_types();
    if generator.has_owners {
        generator.declare_owners();
    }
    generator.declare_globals();
    for _ in 0..generator.below(4) {
        generator.function();
    }
    generator.main();
    generator.text
}

impl Generator {
    /// SplitMix64.
    fn random(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    }

    fn below(&mut self, limit: usize) -> usize {
        (self.random() % limit as u64) as usize
    }

    fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn pick_any<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        (!choices.is_empty()).then(|| self.pick(choices))
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    /// Indents by the braces at the line's two ends.
    fn line(&mut self, line: impl AsRef<str>) {
        let line = line.as_ref();
        self.indent -= usize::from(line.starts_with('}'));
        self.text += &format!("{}{line}\n", "    ".repeat(self.indent));
        self.indent += usize::from(line.ends_with('{'));
    }

    fn add_variable(&mut self, name: impl Into<String>, ty: Type, is_mutable: bool) {
        self.variables.push(Variable {
            name: name.into(),
            ty,
            is_mutable,
            is_hidden: false,
        });
    }

    /// Afterwards the variables are as they were.
    fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, owners) = (self.variables.clone(), self.owners.clone());
        let result = work(self);
        self.variables = outer;
        self.owners.retain(|owner| owners.contains(owner));
        result
    }

    fn declare_globals(&mut self) {
        for _ in 0..self.below(3) {
            let ty = self.any_type(2);
            let (keyword, name) = (self.pick(&["const", "static"]), self.name("TABLE"));
            let value = self.literal(&ty);
            self.line(format!("{keyword} {name}: {ty} = {value};"));
            self.add_variable(name, ty, false);
        }
        self.line("static mut COUNTER: u16 = 7;");
    }

    fn function(&mut self) {
        let name = self.name("function");
        let is_recursive = self.one_in(5);
        let result = self.any_type(1);
        self.scoped(|this| {
            let (mut params, mut declarations) = (Vec::new(), Vec::new());
            for _ in 0..this.pick(&[1, 2, 2, 3, 4, 9]) {
                let (param, ty) = (this.name("p"), this.any_type(1));
                let passing = match this.below(8) {
                    _ if is_recursive => Passing::Value,
                    0 => Passing::Shared,
                    1 | 2 if matches!(ty, Type::Array(..)) => Passing::Slice,
                    1 | 2 => Passing::Mutable,
                    _ => Passing::Value,
                };
                let is_mutable =
                    passing != Passing::Shared && (passing != Passing::Value || this.one_in(2));
                declarations.push(match (passing, &ty) {
                    (Passing::Value, _) => {
                        format!("{}{param}: {ty}", if is_mutable { "mut " } else { "" })
                    }
                    (Passing::Shared, _) => format!("{param}: &{ty}"),
                    (Passing::Slice, Type::Array(element, _)) => {
                        format!("{param}: &mut [{element}]")
                    }
                    _ => format!("{param}: &mut {ty}"),
                });
                match (passing, &ty) {
                    (Passing::Value, _) => this.add_variable(param, ty.clone(), is_mutable),
                    (Passing::Slice, Type::Array(element, _)) => {
                        this.add_variable(
                            format!("(*{param})"),
                            Type::Slice(element.clone()),
                            true,
                        );
                    }
                    _ => this.add_variable(format!("(*{param})"), ty.clone(), is_mutable),
                }
                params.push((passing, ty));
            }
            let hint = this.pick(&[
                "",
                "",
                "#[inline(never)] ",
                "#[inline(never)] ",
                "#[inline(always)] ",
            ]);
            let depth = if is_recursive { "depth: u8, " } else { "" };
            this.line(format!(
                "{hint}fn {name}({depth}{}) -> {result} {{",
                declarations.join(", ")
            ));
            (this.cost, this.statements_left) = (1, 7);
            this.exits.result = Some(result.clone());
            this.statements(5);
            if is_recursive {
                let args: Vec<_> = params
                    .iter()
                    .map(|(_, ty)| this.expression(ty, 1))
                    .collect();
                let (inner, base) = (this.name("v"), this.expression(&result, 1));
                this.line(format!(
                    "let {inner} = if depth == 0 {{ {base} }} else {{ {name}(depth - 1, {}) }};",
                    args.join(", ")
                ));
                this.add_variable(inner, result.clone(), false);
                this.statements(1);
                this.cost *= 4;
            }
            let value = this.expression(&result, 3);
            this.line(value);
            this.line("}");
            this.functions.push(Function {
                name,
                params,
                result,
                cost: this.cost,
                is_recursive,
            });
        });
    }

    fn main(&mut self) {
        self.line("pub fn main() {");
        self.exits = Exits::default();
        (self.cost, self.statements_left) = (1, 18);
        // With many scalars alive until the end, the registers run out.
        for _ in 0..self.pick(&[3, 4, 6, 14]) {
            let ty = if self.one_in(4) {
                self.any_type(2)
            } else {
                self.integer_type()
            };
            let (name, value) = (self.name("v"), self.literal(&ty));
            self.line(format!("let mut {name}: {ty} = black_box({value});"));
            self.add_variable(name, ty, true);
        }
        for function in self.functions.clone() {
            self.call_statement(&function);
        }
        self.statements(9);
        for variable in self.variables.clone() {
            let digest = self.digest(&variable.name, &variable.ty);
            self.line(format!("trace({digest});"));
        }
        self.line("trace(unsafe { COUNTER } as u32);");
        self.line("}");
    }
}
