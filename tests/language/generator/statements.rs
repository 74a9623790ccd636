//! Statements, one to a line so that they can be removed one by one.

use super::expressions::Place;
use super::types::{Integer, Type};
use super::{Exits, Function, Generator};

/// Loops nest until their bodies run this often.
const MAX_REPEATS: u32 = 40;

fn is_sized(ty: &Type) -> bool {
    !matches!(ty, Type::Slice(_))
}

fn is_sequence(ty: &Type) -> bool {
    matches!(ty, Type::Array(..) | Type::Slice(_))
}

impl Generator {
    pub fn statements(&mut self, most: usize) {
        for _ in 0..most / 2 + 1 + self.below(most.div_ceil(2)) {
            if self.statements_left > 0 {
                self.statements_left -= 1;
                self.cost += self.repeats;
                self.statement();
            }
        }
    }

    /// The inside of a block, which is never empty.
    pub fn body(&mut self) {
        self.scoped(|this| {
            this.statements(2);
            this.assignment();
        });
    }

    fn statement(&mut self) {
        let can_loop = self.repeats * 8 <= MAX_REPEATS;
        match self.below(28) {
            _ if self.has_owners && self.one_in(3) => self.ownership_statement(),
            0..3 => {
                let ty = self.any_type(1);
                let value = self.expression(&ty, 3);
                self.declare(ty, &value);
            }
            3 | 4 => {
                let ty = self.integer_type();
                let value = self.expression(&ty, 2);
                self.line(format!("trace({value} as u32);"));
            }
            5..8 => self.conditional(),
            8 | 9 => self.match_statement(),
            10..13 if can_loop => self.counted_loop(),
            13 | 14 if can_loop => self.sequence_loop(),
            15 if can_loop => self.fuelled_loop(),
            16 | 17 => self.early_exit(),
            18 => self.reference(),
            19 => self.closure(),
            20 | 21 => {
                if let Some(function) = self.pick_any(&self.functions.clone())
                    && self.can_afford(&function)
                {
                    self.call_statement(&function);
                }
            }
            22 => self.sequence_method(),
            23 => {
                let ty = self.integer_type();
                let value = self.expression(&ty, 1);
                self.line(format!(
                    "unsafe {{ COUNTER = COUNTER * 3 + {value} as u16 }};"
                ));
            }
            _ => self.assignment(),
        }
    }

    fn declare(&mut self, ty: Type, value: &str) {
        let (name, is_mutable) = (self.name("v"), self.one_in(2));
        self.line(format!(
            "let {}{name}: {ty} = {value};",
            if is_mutable { "mut " } else { "" }
        ));
        self.add_variable(name, ty, is_mutable);
    }

    pub fn call_statement(&mut self, function: &Function) {
        let call = self.call(function, 1);
        match self
            .place(true, &|ty| *ty == function.result, 1)
            .filter(|_| self.one_in(2))
        {
            Some(place) => self.line(format!("{} = {call};", place.text)),
            None => self.declare(function.result.clone(), &call),
        }
    }

    fn assignment(&mut self) {
        let Some(Place { text, ty, .. }) = self.place(true, &is_sized, 2) else {
            return;
        };
        let (operator, value) = match (&ty, self.below(12)) {
            (&Type::Integer(integer), 0) => (self.pick(&["/", "%"]), self.divisor(integer, 1)),
            (&Type::Integer(integer), 1) => {
                (self.pick(&["<<", ">>"]), self.shift_count(integer, 1))
            }
            (Type::Integer(_), 2..9) => (
                self.pick(&["+", "+", "-", "*", "^", "^", "|", "&"]),
                self.expression(&ty, 2),
            ),
            _ => ("", self.expression(&ty, 2)),
        };
        self.line(format!("{text} {operator}= {value};"));
    }

    fn conditional(&mut self) {
        self.scoped(|this| {
            let condition = if this.one_in(4) {
                let (scrutinee, ty) = this.scrutinee(1);
                let pattern = this.pattern(&ty);
                format!(
                    "let {pattern} = {scrutinee} && {}",
                    this.expression(&Type::Bool, 1)
                )
            } else {
                this.expression(&Type::Bool, 2)
            };
            this.line(format!("if {condition} {{"));
            this.body();
        });
        if self.one_in(2) {
            self.line("} else {");
            self.body();
        }
        self.line("}");
    }

    fn match_statement(&mut self) {
        let (scrutinee, ty) = self.scrutinee(2);
        self.line(format!("match {scrutinee} {{"));
        for _ in 0..self.pick(&[1, 2, 3, 5]) {
            self.scoped(|this| {
                let arm = this.arm(&ty);
                this.line(format!("{arm} => {{"));
                this.body();
                this.line("}");
            });
        }
        self.line("_ => {}");
        self.line("}");
    }

    /// `prepare` writes the first lines of the body, and adds its variables.
    fn repeat(&mut self, head: &str, prepare: impl FnOnce(&mut Self)) {
        let label = self.name("'turn");
        self.line(format!("{label}: {head} {{"));
        self.exits.labels.push(label);
        self.repeats *= 6;
        self.scoped(|this| {
            prepare(this);
            this.without_owners(Self::body);
        });
        self.repeats /= 6;
        self.exits.labels.pop();
        self.line("}");
    }

    fn counted_loop(&mut self) {
        let integer = self.integer();
        let count = self.below(9) as i128;
        let (start, end) = match self.below(6) {
            0 => (
                integer.literal(integer.max() - count),
                integer.literal(integer.max()),
            ),
            1 => (
                integer.literal(integer.min()),
                integer.literal(integer.min() + count),
            ),
            2 => (
                integer.literal(0),
                format!("({} & 7)", self.integer_expression(integer, 1)),
            ),
            3 => {
                let start = self.integer_expression(integer, 1);
                let name = self.name("v");
                self.line(format!("let {name}: {integer} = {start};"));
                (name.clone(), format!("{name}.saturating_add({count})"))
            }
            _ => (
                integer.literal(self.below(3) as i128),
                integer.literal(count),
            ),
        };
        let range = format!("({start}{}{end})", self.pick(&["..", "..", "..="]));
        let adapter = self.pick(&[
            "",
            "",
            "",
            "",
            ".rev()",
            ".rev()",
            ".step_by(2)",
            ".skip(1)",
            ".filter(|n| n & 1 == 0)",
        ]);
        let counter = self.name("i");
        self.repeat(&format!("for {counter} in {range}{adapter}"), |this| {
            this.add_variable(counter, Type::Integer(integer), false);
        });
    }

    fn sequence_loop(&mut self) {
        let is_mutable = self.one_in(2);
        let Some(place) = self.place(is_mutable, &is_sequence, 1) else {
            return self.counted_loop();
        };
        let (Type::Array(element, _) | Type::Slice(element)) = place.ty.clone() else {
            return;
        };
        let (item, index, text) = (self.name("e"), self.name("i"), &place.text);
        if !is_mutable && is_sized(&place.ty) && self.one_in(2) {
            let adapter = self.pick(&["", "", ".into_iter().rev()"]);
            return self.repeat(&format!("for {item} in {text}{adapter}"), |this| {
                this.add_variable(item, *element, false);
            });
        }
        let (operator, method) = if is_mutable {
            ("&mut ", "iter_mut")
        } else {
            ("&", "iter")
        };
        let adapter = self.pick(&["", "", ".rev()", ".skip(1)", ".take(3)", ".step_by(2)"]);
        let is_numbered = self.one_in(3);
        let head = match (is_numbered, self.one_in(2)) {
            (true, _) => format!("for ({index}, {item}) in {text}.{method}(){adapter}.enumerate()"),
            (_, true) => format!("for {item} in {operator}{text}"),
            _ => format!("for {item} in {text}.{method}(){adapter}"),
        };
        self.repeat(&head, |this| {
            this.lend(&place, is_mutable);
            this.add_variable(format!("(*{item})"), *element, is_mutable);
            if is_numbered {
                this.add_variable(
                    format!("({index} as u8)"),
                    Type::Integer(Integer::U8),
                    false,
                );
            }
        });
    }

    fn fuelled_loop(&mut self) {
        let fuel = self.name("n") + "_fuel";
        let (integer, amount) = (self.integer(), 1 + self.below(7));
        self.line(format!("let mut {fuel}: {integer} = {amount};"));
        let is_while = self.one_in(2);
        let head = match is_while {
            true => format!("while {fuel} > 0 && {}", self.expression(&Type::Bool, 1)),
            false => "loop".to_owned(),
        };
        self.repeat(&head, |this| {
            let test = if is_while {
                String::new()
            } else {
                format!("if {fuel} == 0 {{ break; }} ")
            };
            this.line(format!("{test}{fuel} -= 1;"));
            this.add_variable(fuel, Type::Integer(integer), false);
        });
    }

    fn early_exit(&mut self) {
        let Exits { labels, result } = self.exits.clone();
        let exit = match (self.pick_any(&labels), result) {
            (Some(label), _) if !self.one_in(4) => {
                format!("{} {label}", self.pick(&["break", "continue"]))
            }
            (_, Some(ty)) => format!("return {}", self.expression(&ty, 1)),
            _ => return self.assignment(),
        };
        if self.one_in(4) {
            let (scrutinee, ty) = self.scrutinee(1);
            let pattern = self.pattern(&ty);
            return self.line(format!(
                "let ({pattern}) = ({scrutinee}) else {{ {exit} }};"
            ));
        }
        let condition = self.expression(&Type::Bool, 2);
        self.line(format!("if {condition} {{ {exit}; }}"));
    }

    /// A reference that points at one of two places, so that it is not known which is written.
    fn reference(&mut self) {
        let Some(first) = self.place(true, &is_sized, 2) else {
            return;
        };
        self.scoped(|this| {
            let condition = this.expression(&Type::Bool, 1);
            let second = this
                .place(true, &|ty| *ty == first.ty, 1)
                .filter(|_| this.one_in(2));
            let name = this.name("r");
            this.line("{");
            this.line(match &second {
                Some(second) => format!(
                    "let {name} = if {condition} {{ &mut {} }} else {{ &mut {} }};",
                    first.text, second.text
                ),
                None => format!("let {name} = &mut {};", first.text),
            });
            second
                .iter()
                .chain([&first])
                .for_each(|place| this.lend(place, true));
            this.add_variable(format!("(*{name})"), first.ty.clone(), true);
            let value = this.expression(&first.ty, 2);
            this.line(format!("*{name} = {value};"));
            this.body();
            this.line("}");
        });
    }

    fn closure(&mut self) {
        let (name, param) = (self.name("closure"), self.name("p"));
        let (input, output) = (self.any_type(1), self.any_type(1));
        let (first, second) = (self.name("v"), self.name("v"));
        for argument in [&first, &second] {
            let value = self.expression(&input, 1);
            self.line(format!("let {argument}: {input} = {value};"));
        }
        let is_move = self.one_in(4);
        self.line(format!(
            "let mut {name} = {}|{param}: {input}| -> {output} {{",
            if is_move { "move " } else { "" }
        ));
        let inner = Exits {
            labels: Vec::new(),
            result: Some(output.clone()),
        };
        let outer = std::mem::replace(&mut self.exits, inner);
        self.repeats *= 2;
        self.scoped(|this| {
            // A `&mut` that moved into the closure could not be used again.
            for variable in &mut this.variables {
                variable.is_hidden |= is_move && variable.name.starts_with("(*");
            }
            this.add_variable(param, input, false);
            this.without_owners(Self::body);
            let value = this.expression(&output, 2);
            this.line(value);
        });
        self.repeats /= 2;
        self.exits = outer;
        self.line("};");
        self.declare(output.clone(), &format!("{name}({first})"));
        self.declare(output, &format!("{name}({second})"));
    }

    fn sequence_method(&mut self) {
        let Some(place) = self.place(true, &|ty| matches!(ty, Type::Array(..)), 1) else {
            return self.assignment();
        };
        let Type::Array(element, len) = place.ty.clone() else {
            return;
        };
        let call = self.scoped(|this| {
            this.lend(&place, true);
            let (a, b) = (this.index(len, 2), this.index(len, 2));
            match this.below(7) {
                0 => format!(".swap({a}, {b})"),
                1 => format!("[{a}..].reverse()"),
                2 => format!("[..={a}].fill({})", this.expression(&element, 1)),
                3 => format!(".rotate_left({a})"),
                4 => format!(".copy_within({a}.., 0)"),
                5 if matches!(*element, Type::Integer(_)) => ".sort_unstable()".to_owned(),
                _ => format!(".copy_from_slice(&{})", this.expression(&place.ty, 1)),
            }
        });
        self.line(format!("{}{call};", place.text));
    }
}
