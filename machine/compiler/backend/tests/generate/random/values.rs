//! Random arithmetic that never has undefined behaviour, rich in the shapes that selection looks for.

use super::{INTEGERS, Writer, bits};

const RELATIONS: [&str; 10] = [
    "eq", "ne", "ltu", "leu", "gtu", "geu", "lts", "les", "gts", "ges",
];

pub fn constant(number: u32, ty: &str) -> String {
    format!("{}:{ty}", number & (u32::MAX >> (32 - bits(ty))))
}

impl Writer {
    pub(super) fn number(&mut self) -> u32 {
        let number = match self.below(8) {
            0 => self.below(2),
            1 | 2 => self.below(10),
            3 => self.below(300),
            4 => 1 << self.below(32),
            5 => self.pick(&[0x7F, 0x80, 0xFF, 0x7FFF, 0x8000, 0xFFFF, 0x7FFF_FFFF]),
            6 => self.below(0x1_0000),
            _ => self.random(),
        };
        if self.one_in(5) { !number } else { number }
    }

    fn literal(&mut self, ty: &str) -> String {
        constant(self.number(), ty)
    }

    /// A value in scope, or else a new one.
    pub(super) fn operand(&mut self, ty: &'static str) -> String {
        let near: Vec<&String> = self
            .scope
            .iter()
            .rev()
            .filter(|(_, other)| *other == ty)
            .map(|(name, _)| name)
            .take(self.reach)
            .collect();
        let near: Vec<String> = near.into_iter().cloned().collect();
        match self.below(8) {
            2.. if !near.is_empty() => near[self.below(near.len() as u32) as usize].clone(),
            _ if ty == "ptr" => self.new_pointer(),
            0 => self.literal(ty),
            _ => {
                let address = self.readable_address(ty);
                self.temporary(ty, format!("load {address}"))
            }
        }
    }

    /// An operand, or an expression that has no other use.
    pub(super) fn expression(&mut self, ty: &'static str, depth: u32) -> String {
        if depth == 0 || self.one_in(2) {
            return self.operand(ty);
        }
        let operation = self.operation(ty, depth - 1);
        self.temporary(ty, operation)
    }

    fn right_operand(&mut self, ty: &'static str, depth: u32) -> String {
        if self.one_in(2) {
            self.literal(ty)
        } else {
            self.expression(ty, depth)
        }
    }

    pub(super) fn masked(&mut self, ty: &'static str, mask: u32) -> String {
        let value = self.operand(ty);
        self.temporary(ty, format!("and {value}, {}", constant(mask, ty)))
    }

    fn shift_count(&mut self, ty: &str) -> String {
        let count_type = self.pick(&INTEGERS);
        match self.below(4) {
            0 => self.masked(count_type, bits(ty) - 1),
            1 => constant(self.pick(&[1, 8, 16]) % bits(ty), count_type),
            _ => constant(self.below(bits(ty)), count_type),
        }
    }

    /// A value of the type that is made from a narrower one, if there is one.
    fn widened(&mut self, ty: &'static str, depth: u32) -> String {
        let narrow = self.pick(&INTEGERS[..2]);
        if bits(narrow) >= bits(ty) {
            return self.expression(ty, depth);
        }
        let (value, op) = (self.expression(narrow, depth), self.pick(&["zext", "sext"]));
        self.temporary(ty, format!("{op} {value}"))
    }

    pub(super) fn operation(&mut self, ty: &'static str, depth: u32) -> String {
        let left = if self.one_in(4) {
            self.widened(ty, depth)
        } else {
            self.expression(ty, depth)
        };
        match self.below(16) {
            0..5 => format!(
                "{} {left}, {}",
                self.pick(&["add", "add", "sub", "and", "or", "xor"]),
                self.right_operand(ty, depth)
            ),
            5 => format!(
                "mul {left}, {}",
                if self.one_in(2) {
                    self.widened(ty, 0)
                } else {
                    self.right_operand(ty, 0)
                }
            ),
            6 => self.division(ty, &left),
            7 | 8 => format!(
                "{} {left}, {}",
                self.pick(&["shl", "shru", "shrs", "rotl", "rotr"]),
                self.shift_count(ty)
            ),
            9 => format!("{} {left}", self.pick(&["neg", "not"])),
            10 => {
                let bit = self.bit(ty);
                let mask = if self.one_in(3) {
                    self.temporary(ty, format!("not {bit}"))
                } else {
                    bit
                };
                format!("{} {left}, {mask}", self.pick(&["and", "or", "xor"]))
            }
            11 => {
                let count = constant(self.pick(&[8, 16]) % bits(ty), "i8");
                format!(
                    "or {}, {}",
                    self.temporary(ty, format!("shl {left}, {count}")),
                    self.widened(ty, 0)
                )
            }
            12 if ty == "i8" => format!("compare {}", self.comparison()),
            12 => format!("zext {}", self.condition()),
            _ => {
                let other = self.pick(&INTEGERS);
                let value = self.expression(other, depth);
                match bits(other).cmp(&bits(ty)) {
                    std::cmp::Ordering::Less => format!("{} {value}", self.pick(&["zext", "sext"])),
                    std::cmp::Ordering::Equal => format!("sub {}, {left}", self.literal(ty)),
                    std::cmp::Ordering::Greater => format!("trunc {value}"),
                }
            }
        }
    }

    fn bit(&mut self, ty: &'static str) -> String {
        let count = self.shift_count(ty);
        self.temporary(ty, format!("shl 1:{ty}, {count}"))
    }

    /// The divisor is never 0 or -1.
    fn division(&mut self, ty: &'static str, left: &str) -> String {
        let divisor = if self.one_in(2) {
            let number = self.number() & (u32::MAX >> (32 - bits(ty)));
            constant(
                if number == 0 || number.trailing_ones() == bits(ty) {
                    10
                } else {
                    number
                },
                ty,
            )
        } else {
            let value = self.widened(ty, 0);
            let even = self.temporary(ty, format!("and {value}, {}", constant(!1, ty)));
            self.temporary(ty, format!("or {even}, 2:{ty}"))
        };
        let ops = ["divu", "divs", "remu", "rems"];
        if self.one_in(3) {
            let other = self.pick(&ops);
            self.define(ty, format!("{other} {left}, {divisor}"));
        }
        format!("{} {left}, {divisor}", self.pick(&ops))
    }

    /// A relation and its two operands.
    pub(super) fn comparison(&mut self) -> String {
        let (ty, relation) = (self.pick(&INTEGERS), self.pick(&RELATIONS));
        let (left, right) = match self.below(8) {
            0 => {
                let (value, mask) = (
                    self.widened(ty, 0),
                    if self.one_in(2) {
                        self.bit(ty)
                    } else {
                        constant(1 << self.below(bits(ty)), ty)
                    },
                );
                (
                    self.temporary(ty, format!("and {value}, {mask}")),
                    constant(0, ty),
                )
            }
            1 => {
                let (value, count) = (self.operand(ty), self.shift_count(ty));
                let shifted = self.temporary(ty, format!("shru {value}, {count}"));
                (
                    self.temporary(ty, format!("and {shifted}, 1:{ty}")),
                    constant(self.below(2), ty),
                )
            }
            2 => (
                self.widened(ty, 0),
                if self.one_in(2) {
                    self.widened(ty, 0)
                } else {
                    self.literal(ty)
                },
            ),
            3 | 4 => (
                self.expression(ty, 1),
                constant(self.below(3).wrapping_sub(1), ty),
            ),
            _ => (self.operand(ty), self.right_operand(ty, 0)),
        };
        format!("{relation} {left}, {right}")
    }

    pub(super) fn condition(&mut self) -> String {
        let comparison = format!("compare {}", self.comparison());
        if self.one_in(6) {
            self.define("i8", comparison)
        } else {
            self.temporary("i8", comparison)
        }
    }

    /// Most pass, so that programs get somewhere.
    pub(super) fn check(&mut self, ty: &'static str) {
        let message = self.name("message");
        let comparison = if self.one_in(25) {
            self.comparison()
        } else {
            let mask = self.number() & (u32::MAX >> (33 - bits(ty)));
            let value = self.masked(ty, mask);
            self.scope.push((value.clone(), ty));
            format!(
                "{} {value}, {}",
                self.pick(&["ltu", "leu", "les", "ne"]),
                constant(mask + u32::from(!self.one_in(20)), ty)
            )
        };
        self.line(format!("    check {comparison}, \"{message}\""));
    }
}
