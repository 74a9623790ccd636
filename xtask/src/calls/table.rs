//! Reads the table of calls, whose first lines describe its form.

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow, bail, ensure};

/// The registers that the C header's `X4K_CALL` can fill.
const DATA_REGISTERS: usize = 6;
const ADDRESS_REGISTERS: usize = 2;

pub struct Topic {
    pub title: String,
    pub calls: Vec<Call>,
}

pub struct Call {
    pub number: u16,
    pub name: String,
    /// The firmware's module that serves it.
    pub module: String,
    pub arguments: Vec<Argument>,
    pub output: Option<Output>,
    /// The SDK's function that stands in off the console.
    pub native: Option<String>,
}

pub struct Argument {
    pub name: String,
    pub sdk_type: String,
    pub firmware_type: String,
    /// One, or two for a slice.
    pub registers: Vec<Register>,
}

/// An argument as C and assembly see it.
pub struct Register {
    pub register: String,
    /// `.b`, `.w` or `.l`; empty for a pointer.
    pub size: &'static str,
    pub name: String,
    pub c_declaration: String,
}

#[derive(Clone, Copy)]
pub struct Integer {
    pub rust: &'static str,
    pub c: &'static str,
    pub size: &'static str,
}

pub enum Output {
    Integer(Integer),
    /// `(i32, i32)`.
    Vector,
}

impl Call {
    pub fn registers(&self) -> impl Iterator<Item = &Register> {
        (self.arguments.iter()).flat_map(|argument| &argument.registers)
    }
}

fn integer(name: &str) -> Option<Integer> {
    let integers = [
        ("bool", "_Bool", ".b"),
        ("u8", "x4k_u8", ".b"),
        ("i8", "signed char", ".b"),
        ("u16", "x4k_u16", ".w"),
        ("i16", "short", ".w"),
        ("u32", "x4k_u32", ".l"),
        ("i32", "long", ".l"),
        ("char", "x4k_u32", ".l"),
    ];
    let (rust, c, size) = integers.into_iter().find(|&(rust, ..)| rust == name)?;
    Some(Integer { rust, c, size })
}

/// The SDK's type and the firmware's, by the name that the table gives the pair.
type Aliases<'a> = HashMap<&'a str, (&'a str, &'a str)>;

pub fn parse(text: &str) -> Result<Vec<Topic>> {
    let (mut topics, mut aliases) = (Vec::new(), Aliases::new());
    for (line, number) in text.lines().zip(1..) {
        parse_line(line.trim(), &mut topics, &mut aliases)
            .with_context(|| format!("line {number}"))?;
    }
    Ok(topics)
}

fn parse_line<'a>(line: &'a str, topics: &mut Vec<Topic>, aliases: &mut Aliases<'a>) -> Result<()> {
    if line.is_empty() || line.starts_with('#') {
        return Ok(());
    }
    if let Some(title) = line.strip_prefix('[') {
        topics.push(Topic {
            title: split(title, "]")?.0.into(),
            calls: Vec::new(),
        });
    } else if let Some(alias) = line.strip_prefix("type ") {
        let (name, types) = split(alias, "=")?;
        aliases.insert(name, split(types, "|")?);
    } else {
        let call = parse_call(line, aliases)?;
        for other in topics.iter().flat_map(|topic| &topic.calls) {
            let (number, name) = (other.number, &other.name);
            ensure!(call.number != number, "call {number} is already `{name}`");
            ensure!(call.name != *name, "`{name}` is already call {number}");
        }
        let topic = topics.last_mut().context("expected a [topic] first")?;
        topic.calls.push(call);
    }
    Ok(())
}

fn split<'a>(text: &'a str, separator: &str) -> Result<(&'a str, &'a str)> {
    let (before, after) = (text.split_once(separator))
        .ok_or_else(|| anyhow!("expected `{separator}` in `{text}`"))?;
    Ok((before.trim(), after.trim()))
}

fn parse_call(line: &str, aliases: &Aliases) -> Result<Call> {
    let (line, native) = match split(line, "=") {
        Ok((line, native)) => (line, Some(native.into())),
        Err(_) => (line, None),
    };
    let (line, output) = match split(line, "->") {
        Ok((line, output)) => (line, Some(parse_output(output)?)),
        Err(_) => (line, None),
    };
    let (number, line) = split(line, " ")?;
    let (path, list) = split(line, "(")?;
    let (module, name) = path.rsplit_once("::").context("expected `module::name`")?;
    let list = list.strip_suffix(')').context("expected `)`")?;
    let mut registers = Registers::default();
    let arguments = list.split_terminator(',').map(|argument| {
        let (name, ty) = split(argument, ":")?;
        let (sdk, firmware) = aliases.get(ty).copied().unwrap_or((ty, ty));
        Ok(Argument {
            name: name.into(),
            sdk_type: sdk.replace("x4k_sdk::", "crate::"),
            firmware_type: firmware.into(),
            registers: registers.assign(name, sdk)?,
        })
    });
    Ok(Call {
        number: number.parse().context("expected the call's number")?,
        name: name.into(),
        module: module.into(),
        arguments: arguments.collect::<Result<_>>()?,
        output,
        native,
    })
}

fn parse_output(ty: &str) -> Result<Output> {
    match integer(ty) {
        Some(integer) => Ok(Output::Integer(integer)),
        None if ty == "(i32, i32)" => Ok(Output::Vector),
        None => bail!("a call cannot return `{ty}`"),
    }
}

/// How many registers of each kind a call's arguments have taken.
#[derive(Default)]
struct Registers {
    data: usize,
    address: usize,
}

impl Registers {
    fn assign(&mut self, name: &str, ty: &str) -> Result<Vec<Register>> {
        if let Some(integer) = integer(ty) {
            return Ok(vec![self.data(name, integer.c, integer.size)?]);
        }
        if ty == "fn()" {
            return Ok(vec![self.address(name, format!("void (*{name})(void)"))?]);
        }
        let Some(target) = ty.strip_prefix(['&', '*']) else {
            bail!("a call cannot take `{ty}`");
        };
        let target = target.trim_start_matches("'static ");
        let (c_type, length) = match target.trim_start_matches("mut ") {
            "str" => ("char", Some("length")),
            slice if slice.starts_with('[') && !slice.contains(';') => ("void", Some("count")),
            _ => ("void", None),
        };
        let constness = if target.starts_with("mut ") {
            ""
        } else {
            "const "
        };
        let mut registers = vec![self.address(name, format!("{constness}{c_type} *{name}"))?];
        if let Some(length) = length {
            registers.push(self.data(length, "x4k_u32", ".l")?);
        }
        Ok(registers)
    }

    fn data(&mut self, name: &str, c_type: &str, size: &'static str) -> Result<Register> {
        ensure!(self.data < DATA_REGISTERS, "no register left for `{name}`");
        self.data += 1;
        Ok(Register {
            register: format!("d{}", self.data - 1),
            size,
            name: name.into(),
            c_declaration: format!("{c_type} {name}"),
        })
    }

    fn address(&mut self, name: &str, c_declaration: String) -> Result<Register> {
        ensure!(
            self.address < ADDRESS_REGISTERS,
            "no register left for `{name}`"
        );
        self.address += 1;
        Ok(Register {
            register: format!("a{}", self.address - 1),
            size: "",
            name: name.into(),
            c_declaration,
        })
    }
}
