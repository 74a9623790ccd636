//! The conditions of breakpoints, such as `lives < 2 && d0 != $10`.

use std::fmt;
use std::ops::Range;

use x4k_console::Console;
use x4k_console::cpu::ADDRESS_MASK;

use crate::names::{self, Mistake, whole_number};
use crate::variables::{Node, Variables};

/// From the loosest to the tightest, as in Rust.
const OPERATORS: [&[&str]; 7] = [
    &["||"],
    &["&&"],
    &["==", "!=", "<=", ">=", "<", ">"],
    &["|"],
    &["&"],
    &["+", "-"],
    &["*", "/", "%"],
];
const MAX_LENGTH: usize = 200;

/// An expression of numbers, registers, variables and memory. Names are looked up each time that it
/// is tried, so it outlives a rebuild, and may name locals that are not there yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition(String);

impl Condition {
    pub fn parse(text: &str) -> Result<Self, Mistake> {
        if text.len() > MAX_LENGTH {
            return Err(Mistake::new(format!(
                "A condition has at most {MAX_LENGTH} characters"
            )));
        }
        let condition = Self(text.trim().to_owned());
        condition.evaluate(None, None).map(|_| condition)
    }

    /// `value` in it stands for the `watched` bytes.
    pub fn holds(&self, console: &Console, watched: Option<&Range<u32>>) -> Result<bool, Mistake> {
        Ok(self.evaluate(Some(console), watched)? != 0.0)
    }

    fn evaluate(
        &self,
        console: Option<&Console>,
        watched: Option<&Range<u32>>,
    ) -> Result<f64, Mistake> {
        let mut reader = Reader {
            rest: &self.0,
            console,
            watched,
        };
        let value = reader.binary(0)?;
        match reader.rest.trim() {
            "" => value.number(),
            rest if rest.starts_with('=') => Err(Mistake::new("Write == to compare")),
            rest => Err(Mistake::new(format!(
                "An operator is missing before {rest}"
            ))),
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

enum Value {
    Number(f64),
    /// A variable that is no number, as it prints.
    Printed(String),
    /// A name that nothing has, which may yet be an enum's variant.
    Unknown(String, Mistake),
}

impl Value {
    fn number(self) -> Result<f64, Mistake> {
        match self {
            Self::Number(number) => Ok(number),
            Self::Printed(text) => Err(Mistake::new(format!("{text} is not a number"))),
            Self::Unknown(_, mistake) => Err(mistake),
        }
    }
}

fn apply(operator: &str, left: Value, right: Value) -> Result<f64, Mistake> {
    let truth = |is_true: bool| f64::from(u8::from(is_true));
    if let ("==" | "!=", Value::Printed(a), Value::Printed(b) | Value::Unknown(b, _)) =
        (operator, &left, &right)
    {
        let variant = a.split(['(', ' ']).next();
        let is_equal = a == b || variant == b.rsplit("::").next();
        return Ok(truth(is_equal == (operator == "==")));
    }
    let (a, b) = (left.number()?, right.number()?);
    Ok(match operator {
        "||" => truth(a != 0.0 || b != 0.0),
        "&&" => truth(a != 0.0 && b != 0.0),
        "==" => truth(a == b),
        "!=" => truth(a != b),
        "<=" => truth(a <= b),
        ">=" => truth(a >= b),
        "<" => truth(a < b),
        ">" => truth(a > b),
        "|" => (a as i64 | b as i64) as f64,
        "&" => (a as i64 & b as i64) as f64,
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" if a.fract() == 0.0 && b.fract() == 0.0 => (a / b).trunc(),
        "/" => a / b,
        _ => a % b,
    })
}

/// Works an expression out as it reads it. With no console it only checks the grammar.
struct Reader<'a> {
    rest: &'a str,
    console: Option<&'a Console>,
    watched: Option<&'a Range<u32>>,
}

impl Reader<'_> {
    fn take(&mut self, sign: &str) -> bool {
        let is_doubled = |rest: &&str| matches!(sign, "|" | "&") && rest.starts_with(sign);
        let rest = self.rest.trim_start().strip_prefix(sign);
        rest.filter(|rest| !is_doubled(rest))
            .inspect(|rest| self.rest = rest)
            .is_some()
    }

    fn binary(&mut self, level: usize) -> Result<Value, Mistake> {
        let Some(operators) = OPERATORS.get(level) else {
            return self.operand();
        };
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = operators.iter().find(|sign| self.take(sign)) {
            left = Value::Number(apply(operator, left, self.binary(level + 1)?)?);
        }
        Ok(left)
    }

    fn bracketed(&mut self) -> Result<f64, Mistake> {
        let value = self.binary(0)?;
        match self.take(")") {
            true => value.number(),
            false => Err(Mistake::new("A ) is missing")),
        }
    }

    fn operand(&mut self) -> Result<Value, Mistake> {
        if self.take("(") {
            return self.bracketed().map(Value::Number);
        } else if self.take("-") {
            return Ok(Value::Number(-self.operand()?.number()?));
        } else if self.take("!") {
            return apply("==", self.operand()?, Value::Number(0.0)).map(Value::Number);
        }
        let rest = self.rest.trim_start();
        let is_in_word = |letter: char| letter.is_alphanumeric() || "_$.:[]".contains(letter);
        let word;
        (word, self.rest) = rest.split_at(rest.find(|it| !is_in_word(it)).unwrap_or(rest.len()));
        let bytes = [("byte", 1), ("word", 2), ("long", 4)]
            .into_iter()
            .find(|it| it.0 == word);
        if let Some((_, bytes)) = bytes.filter(|_| self.take("(")) {
            let address = self.bracketed()? as i64 as u32 & ADDRESS_MASK;
            return self.read(&(address..address + bytes));
        }
        match word.chars().next() {
            None => Err(Mistake::new("A number or a name is missing")),
            Some('$' | '0'..='9') => number(word)
                .map(Value::Number)
                .ok_or_else(|| Mistake::new(format!("{word} is not a number"))),
            Some(_) => self.named(word),
        }
    }

    /// As an unsigned number.
    fn read(&self, bytes: &Range<u32>) -> Result<Value, Mistake> {
        let Some(console) = self.console else {
            return Ok(Value::Number(1.0));
        };
        let unreadable = || Mistake::new(format!("${:06X} cannot be read", bytes.start));
        if bytes.len() > 4 {
            return Err(Mistake::new(format!(
                "{} bytes are not one number",
                bytes.len()
            )));
        }
        let mut contents = bytes.clone().map(|address| console.peek(address));
        let number = contents.try_fold(0.0, |high, low| Some(high * 256.0 + f64::from(low?)));
        number.map(Value::Number).ok_or_else(unreadable)
    }

    fn named(&self, name: &str) -> Result<Value, Mistake> {
        let Some(console) = self.console else {
            return Ok(Value::Number(1.0));
        };
        let cpu = console.cpu();
        let number = match (name.to_ascii_lowercase().as_bytes(), self.watched) {
            (&[b'd', digit @ b'0'..=b'7'], _) => cpu.d[usize::from(digit - b'0')].into(),
            (&[b'a', digit @ b'0'..=b'7'], _) => cpu.a[usize::from(digit - b'0')].into(),
            (b"sp", _) => cpu.a[7].into(),
            (b"pc", _) => (cpu.pc & ADDRESS_MASK).into(),
            (b"sr", _) => cpu.sr.bits().into(),
            (b"true", _) => 1.0,
            (b"false", _) => 0.0,
            (b"frame", _) => console.frame() as f64,
            (b"scan_line", _) => console.beam().line.into(),
            (b"value", Some(bytes)) => return self.read(bytes),
            _ => {
                return match names::variable(console, name) {
                    Ok(node) => value_of(&node, console),
                    Err(mistake) => match names::bytes_named(console, name) {
                        Some(bytes) => self.read(&bytes),
                        None => Ok(Value::Unknown(name.to_owned(), mistake)),
                    },
                };
            }
        };
        Ok(Value::Number(number))
    }
}

fn value_of(node: &Node, console: &Console) -> Result<Value, Mistake> {
    let printed = Variables::of(console).summary(node, MAX_LENGTH);
    let truth = printed.parse::<bool>().map(|it| f64::from(u8::from(it)));
    match printed.parse().or(truth) {
        Ok(number) => Ok(Value::Number(number)),
        Err(_) if printed.starts_with('<') => {
            Err(Mistake::new(format!("{} is {printed}", node.path)))
        }
        Err(_) => Ok(Value::Printed(printed)),
    }
}

fn number(word: &str) -> Option<f64> {
    whole_number(word, 10)
        .map(f64::from)
        .or_else(|| word.parse().ok())
}
