//! Expressions, places and patterns.

use super::types::{Integer, Type, list};
use super::{Function, Generator, Passing};

/// The most that one call may add to its caller's cost.
const MAX_CALL_COST: u32 = 600;

pub struct Place {
    pub text: String,
    pub ty: Type,
    /// The index of its variable.
    pub root: usize,
}

impl Generator {
    fn contains(&self, ty: &Type, wanted: &dyn Fn(&Type) -> bool) -> bool {
        wanted(ty)
            || match ty {
                Type::Array(element, _) | Type::Slice(element) => self.contains(element, wanted),
                _ => self
                    .named_fields(ty)
                    .iter()
                    .any(|(_, field)| self.contains(field, wanted)),
            }
    }

    /// A variable or a part of one, whose type is `wanted`.
    pub fn place(
        &mut self,
        is_mutable: bool,
        wanted: &dyn Fn(&Type) -> bool,
        depth: u32,
    ) -> Option<Place> {
        let is_suitable = |&index: &usize| {
            let variable = &self.variables[index];
            !variable.is_hidden
                && (variable.is_mutable || !is_mutable)
                && self.contains(&variable.ty, wanted)
        };
        let roots: Vec<_> = (0..self.variables.len()).filter(is_suitable).collect();
        let root = self.pick_any(&roots)?;
        let (mut text, mut ty) = (
            self.variables[root].name.clone(),
            self.variables[root].ty.clone(),
        );
        loop {
            let mut parts = match &ty {
                Type::Array(element, _) | Type::Slice(element) => {
                    vec![(String::new(), (**element).clone())]
                }
                _ => self.named_fields(&ty),
            };
            parts.retain(|(_, part)| self.contains(part, wanted));
            if parts.is_empty() || wanted(&ty) && self.one_in(3) {
                return Some(Place { text, ty, root });
            }
            let (name, part) = self.pick(&parts);
            text = match &ty {
                Type::Array(_, len) => format!("{text}[{}]", self.index(*len, depth)),
                Type::Slice(_) => format!("{text}[{} % {text}.len()]", self.index(200, depth)),
                _ => format!("{text}.{name}"),
            };
            ty = part;
        }
    }

    /// A `usize` below `len`, unless the program is one that may panic.
    pub fn index(&mut self, len: usize, depth: u32) -> String {
        if depth == 0 || self.one_in(3) {
            return self.below(len).to_string();
        }
        let unsigned = Integer {
            is_signed: false,
            bits: self.integer().bits.min(32),
        };
        let value = self.purely(|this| this.integer_expression(unsigned, depth - 1));
        match self.below(4) {
            0 if self.may_panic && self.one_in(3) => format!("({value} as usize % {})", len + 1),
            0 => format!("({value} as usize).min({})", len - 1),
            1 => format!("(({value} & {}) as usize)", len - 1),
            2 => format!("(({value} % {len}) as usize)"),
            _ => format!("({value} as usize % {len})"),
        }
    }

    pub fn purely<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.is_pure, true);
        let result = work(self);
        self.is_pure = outer;
        result
    }

    pub fn expression(&mut self, ty: &Type, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        if (depth == 0 || self.one_in(5))
            && !self.one_in(6)
            && let Some(place) = self.place(false, &|found| found == ty, depth)
        {
            return place.text;
        }
        match (self.below(24), ty) {
            (_, &Type::Integer(integer)) if depth == 0 && self.one_in(2) => {
                self.any_integer_as(integer)
            }
            _ if depth == 0 => self.literal(ty),
            (0, _) => {
                let condition = self.expression(&Type::Bool, inner);
                let (then, otherwise) = (self.expression(ty, inner), self.expression(ty, inner));
                format!("(if {condition} {{ {then} }} else {{ {otherwise} }})")
            }
            (1, _) => self.match_expression(ty, inner),
            (2 | 3, _) if let Some(call) = self.call_expression(ty, inner) => call,
            (4, _) if !self.is_pure => self.after_assignment(ty, inner),
            (_, &Type::Integer(integer)) => self.arithmetic(integer, inner),
            (_, Type::Bool) => self.condition(inner),
            (5..10, Type::Struct(_)) => {
                let (name, field) = self.pick(&self.named_fields(ty));
                let (value, base) = (self.expression(&field, inner), self.expression(ty, 0));
                format!("({ty} {{ {name}: {value}, ..{base} }})")
            }
            (5..14, Type::Option(payload)) if let Type::Integer(integer) = **payload => {
                let method = self.pick(&["add", "sub", "mul", "div", "rem"]);
                let (left, right) = self.operands(integer, inner);
                format!("{left}.checked_{method}({right})")
            }
            _ => self.construct(ty, &mut |this, part| this.expression(part, inner.min(1))),
        }
    }

    pub fn integer_expression(&mut self, integer: Integer, depth: u32) -> String {
        self.expression(&Type::Integer(integer), depth)
    }

    fn operands(&mut self, integer: Integer, depth: u32) -> (String, String) {
        let left = self.integer_expression(integer, depth);
        match self.one_in(3) {
            true => (left, self.literal(&Type::Integer(integer))),
            false => (left, self.integer_expression(integer, depth)),
        }
    }

    fn any_integer_as(&mut self, integer: Integer) -> String {
        match self.place(false, &|ty| matches!(ty, Type::Integer(_)), 0) {
            Some(place) => format!("({} as {integer})", place.text),
            None => self.literal(&Type::Integer(integer)),
        }
    }

    /// Changes a scalar on the way, which shows the order of evaluation.
    fn after_assignment(&mut self, ty: &Type, depth: u32) -> String {
        let is_plain = |variable: &&super::Variable| {
            variable.is_mutable && !variable.is_hidden && matches!(variable.ty, Type::Integer(_))
        };
        let plain: Vec<_> = self.variables.iter().filter(is_plain).cloned().collect();
        let value = self.expression(ty, depth);
        match self.pick_any(&plain) {
            Some(variable) => {
                let change = self.expression(&variable.ty, 0);
                format!("({{ {} ^= {change}; {value} }})", variable.name)
            }
            None => value,
        }
    }

    /// Never 0 or -1, unless the program is one that may panic.
    pub fn divisor(&mut self, integer: Integer, depth: u32) -> String {
        let value = self.integer_expression(integer, depth);
        match self.below(4) {
            0 if self.may_panic => value,
            0 if !integer.is_signed => format!("({value} | 1)"),
            0 => format!("({value} & !1 | 2)"),
            1 => format!("(({value} & 31) + 1)"),
            _ => match self.number(integer) {
                0 | -1 => integer.literal(10),
                number => integer.literal(number),
            },
        }
    }

    pub fn shift_count(&mut self, integer: Integer, depth: u32) -> String {
        if self.one_in(3) {
            let ty = self.integer_type();
            return self.expression(&ty, depth);
        }
        self.below(integer.bits as usize).to_string()
    }

    fn arithmetic(&mut self, integer: Integer, depth: u32) -> String {
        let choice = self.below(24);
        if choice < 5 {
            let source = if self.one_in(6) {
                Type::Bool
            } else {
                self.integer_type()
            };
            return format!("({} as {integer})", self.expression(&source, depth));
        }
        let (left, right) = self.operands(integer, depth);
        match choice {
            5..14 => format!(
                "({left} {} {right})",
                self.pick(&["+", "+", "-", "-", "*", "&", "&", "|", "^"])
            ),
            14 | 15 => format!(
                "({left} {} {})",
                self.pick(&["/", "%"]),
                self.divisor(integer, depth)
            ),
            16..19 => format!(
                "({left} {} {})",
                self.pick(&["<<", ">>"]),
                self.shift_count(integer, depth)
            ),
            19 => format!(
                "({}{left})",
                if integer.is_signed && self.one_in(2) {
                    '-'
                } else {
                    '!'
                }
            ),
            20 | 21 => {
                let method = self.pick(&[
                    "min",
                    "max",
                    "min",
                    "max",
                    "saturating_add",
                    "saturating_sub",
                    "saturating_mul",
                    "abs_diff",
                    "midpoint",
                ]);
                format!("({left}.{method}({right}) as {integer})")
            }
            22 => match self.below(4) {
                0 => format!(
                    "{left}.{}_euclid({})",
                    self.pick(&["div", "rem"]),
                    self.divisor(integer, depth)
                ),
                1 => format!("{left}.clamp({}, {})", self.below(20), 20 + self.below(100)),
                _ => {
                    let count = self.integer_expression(Integer::U32, 0);
                    format!("{left}.rotate_{}({count})", self.pick(&["left", "right"]))
                }
            },
            _ => {
                let methods = [
                    "abs",
                    "signum",
                    "swap_bytes",
                    "count_ones",
                    "leading_zeros",
                    "trailing_zeros",
                ];
                let method = self.pick(&methods[if integer.is_signed { 0 } else { 2 }..]);
                format!("({left}.{method}() as {integer})")
            }
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        let comparison = self.pick(&["==", "!=", "<", "<=", ">", ">="]);
        match self.below(12) {
            0..3 => {
                let (left, right) = (
                    self.expression(&Type::Bool, depth),
                    self.expression(&Type::Bool, depth),
                );
                format!(
                    "({left} {} {right})",
                    self.pick(&["&&", "||", "&&", "||", "&", "|", "^"])
                )
            }
            3 => format!("(!{})", self.expression(&Type::Bool, depth)),
            4 => {
                let ty = self.any_type(1);
                self.purely(|this| {
                    format!(
                        "({} {comparison} {})",
                        this.expression(&ty, 0),
                        this.expression(&ty, depth)
                    )
                })
            }
            5 => {
                let (scrutinee, ty) = self.scrutinee(depth);
                format!(
                    "matches!({scrutinee}, {})",
                    self.scoped(|this| this.pattern(&ty))
                )
            }
            _ => {
                let integer = self.integer();
                let (left, right) = self.operands(integer, depth);
                format!("({left} {comparison} {right})")
            }
        }
    }

    pub fn scrutinee(&mut self, depth: u32) -> (String, Type) {
        let is_enum = |ty: &Type| matches!(ty, Type::Enum(_) | Type::Option(_));
        if self.one_in(2)
            && let Some(place) = self.place(false, &is_enum, depth)
        {
            return (place.text, place.ty);
        }
        if self.one_in(3) {
            let small = self.integer_expression(Integer::U8, depth);
            return (format!("({small} % 10)"), Type::Integer(Integer::U8));
        }
        let ty = self.any_type(1);
        (self.expression(&ty, depth), ty)
    }

    /// Adds the variables that it binds.
    pub fn pattern(&mut self, ty: &Type) -> String {
        let part = |this: &mut Self, ty: &Type| match this.below(4) {
            0 => "_".to_owned(),
            1 => this.pattern(ty),
            _ => {
                let name = this.name("b");
                this.add_variable(&name, ty.clone(), false);
                name
            }
        };
        match ty {
            &Type::Integer(integer) => {
                let (a, b) = (self.number(integer), self.number(integer));
                match self.below(4) {
                    0 => format!("{}..={}", a.min(b), a.max(b)),
                    1 => format!("{a} | {b}"),
                    _ => self.below(10).to_string(),
                }
            }
            Type::Array(element, 3..) => {
                format!("[{}, .., {}]", part(self, element), part(self, element))
            }
            Type::Array(element, _) => format!("[{}, ..]", part(self, element)),
            _ => self.construct(ty, &mut { part }),
        }
    }

    /// The pattern and guard of an arm.
    pub fn arm(&mut self, ty: &Type) -> String {
        let pattern = self.pattern(ty);
        match self.one_in(4) {
            true => format!(
                "{pattern} if {}",
                self.purely(|this| this.expression(&Type::Bool, 1))
            ),
            false => pattern,
        }
    }

    fn match_expression(&mut self, ty: &Type, depth: u32) -> String {
        let (scrutinee, matched) = self.scrutinee(depth);
        let count = self.pick(&[1, 2, 3, 6]);
        let arm =
            |_| self.scoped(|this| format!("{} => {}", this.arm(&matched), this.expression(ty, 0)));
        let arms = list((0..count).map(arm));
        format!(
            "(match {scrutinee} {{ {arms}, _ => {} }})",
            self.expression(ty, depth)
        )
    }

    pub fn can_afford(&self, function: &Function) -> bool {
        function.cost * self.repeats <= MAX_CALL_COST
    }

    fn call_expression(&mut self, ty: &Type, depth: u32) -> Option<String> {
        let by_value = |function: &Function| {
            function
                .params
                .iter()
                .all(|(passing, _)| *passing == Passing::Value)
        };
        let fits = |function: &&Function| {
            function.result == *ty && by_value(function) && self.can_afford(function)
        };
        let functions: Vec<_> = self.functions.iter().filter(fits).cloned().collect();
        let function = self.pick_any(&functions)?;
        Some(self.call(&function, depth.min(1)))
    }

    pub fn call(&mut self, function: &Function, depth: u32) -> String {
        self.cost += function.cost * self.repeats;
        let mut args = Vec::new();
        if function.is_recursive {
            args.push(format!("{} % 4", self.integer_expression(Integer::U8, 0)));
        }
        self.scoped(|this| {
            for (passing, ty) in &function.params {
                args.push(match passing {
                    Passing::Value => this.expression(ty, depth),
                    _ => this.borrow(*passing != Passing::Shared, ty, depth),
                });
            }
        });
        if !self.one_in(6) {
            return format!("{}({})", function.name, list(args));
        }
        let depth_param = function.is_recursive.then(|| "u8".to_owned());
        let params = function
            .params
            .iter()
            .map(|(passing, ty)| match (passing, ty) {
                (Passing::Value, _) => ty.to_string(),
                (Passing::Shared, _) => format!("&{ty}"),
                (Passing::Slice, Type::Array(element, _)) => format!("&mut [{element}]"),
                _ => format!("&mut {ty}"),
            });
        let pointer = format!(
            "fn({}) -> {}",
            list(depth_param.into_iter().chain(params)),
            function.result
        );
        format!("black_box({} as {pointer})({})", function.name, list(args))
    }

    /// Keeps the variable from the uses that the borrow forbids.
    pub fn lend(&mut self, place: &Place, is_mutable: bool) {
        self.variables[place.root].is_mutable = false;
        self.variables[place.root].is_hidden = is_mutable;
    }

    fn borrow(&mut self, is_mutable: bool, ty: &Type, depth: u32) -> String {
        let operator = if is_mutable { "&mut " } else { "&" };
        match self.place(is_mutable, &|found| found == ty, depth) {
            Some(place) => {
                self.lend(&place, is_mutable);
                format!("{operator}{}", place.text)
            }
            None => format!("{operator}{{ {} }}", self.expression(ty, 0)),
        }
    }
}
