//! Writes IR text. Values and blocks keep their numbers, so that they match the verifier's errors.

use std::fmt::{self, Write};

use rustc_hash::FxHashSet;

use super::Word;
use crate::{
    Callee, Edge, FuncId, Function, Global, GlobalId, InstData, MessageId, Module, Op, Symbol,
    Table, Terminator, Type, Value,
};

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.word())
    }
}

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = Names::new(self);
        for (id, global) in self.globals.iter() {
            names.global(f, id, global)?;
        }
        if let Some(entry) = self.entry {
            writeln!(f, "entry {}", names.symbol(Symbol::Function(entry)))?;
        }
        for &(number, id) in &self.exports {
            writeln!(f, "export {number} {}", names.symbol(Symbol::Function(id)))?;
        }
        for (id, function) in self.functions.iter() {
            let names = &names;
            writeln!(f)?;
            Printer { names, function }.function(f, &names.functions[id])?;
        }
        Ok(())
    }
}

/// One function, which names the module's symbols but need not be in it.
pub fn print_function(module: &Module, function: &Function) -> String {
    let names = &Names::new(module);
    let mut text = String::new();
    Printer { names, function }
        .function(&mut text, &plain_name(&function.name))
        .expect("a string takes any text");
    text
}

fn plain_name(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    format!("@{}", words.join("."))
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "'").replace(['\n', '\r'], " "))
}

fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(", ")
}

/// A distinct name for each symbol.
struct Names<'a> {
    module: &'a Module,
    functions: Table<FuncId, String>,
    globals: Table<GlobalId, String>,
}

impl<'a> Names<'a> {
    fn new(module: &'a Module) -> Self {
        let mut taken = FxHashSet::default();
        let mut distinct = |name: &str| {
            let mut name = plain_name(name);
            while !taken.insert(name.clone()) {
                name = format!("{name}.{}", taken.len());
            }
            name
        };
        Self {
            module,
            functions: (module.functions.values())
                .map(|function| distinct(&function.name))
                .collect(),
            globals: (module.globals.values())
                .map(|global| distinct(&global.name))
                .collect(),
        }
    }

    fn symbol(&self, symbol: Symbol) -> &str {
        let name = match symbol {
            Symbol::Function(id) => self.functions.get(id),
            Symbol::Global(id) => self.globals.get(id),
        };
        name.map_or("@?", String::as_str)
    }

    fn message(&self, message: MessageId) -> String {
        quoted(
            self.module
                .messages
                .get(message)
                .map_or("?", String::as_str),
        )
    }

    fn global(&self, out: &mut impl Write, id: GlobalId, global: &Global) -> fmt::Result {
        let (section, name) = (global.section.word(), &self.globals[id]);
        write!(out, "{section} {name} align {} ", global.align)?;
        if global.bytes.iter().all(|&byte| byte == 0) {
            write!(out, "zeros {}", global.bytes.len())?;
        } else {
            let bytes: Vec<_> = global.bytes.iter().map(|b| format!("{b:02x}")).collect();
            write!(out, "[{}]", bytes.join(" "))?;
        }
        if !global.relocations.is_empty() {
            let relocations = global.relocations.iter();
            let relocations =
                relocations.map(|r| format!("{}: {}", r.offset, self.symbol(r.symbol)));
            write!(out, " {{ {} }}", list(relocations))?;
        }
        writeln!(out)
    }
}

struct Printer<'a> {
    names: &'a Names<'a>,
    function: &'a Function,
}

impl Printer<'_> {
    fn function(&self, out: &mut impl Write, name: &str) -> fmt::Result {
        let function = self.function;
        write!(out, "fn {name}({})", list(&function.signature.params))?;
        if !function.signature.results.is_empty() {
            write!(out, " -> ({})", list(&function.signature.results))?;
        }
        for mark in [function.abi.word(), function.inline.word()] {
            if !mark.is_empty() {
                write!(out, " {mark}")?;
            }
        }
        writeln!(out, " {{")?;
        for (id, slot) in function.slots.iter() {
            write!(out, "    slot {id} {} align {}", slot.bytes, slot.align)?;
            if !slot.name.is_empty() {
                write!(out, " {}", quoted(&slot.name))?;
            }
            writeln!(out)?;
        }
        for block in function.reverse_postorder() {
            let data = &function.blocks[block];
            if data.params.is_empty() {
                writeln!(out, "{block}:")?;
            } else {
                writeln!(out, "{block}({}):", self.typed(&data.params))?;
            }
            for inst in data.insts.iter().map(|&inst| &function.insts[inst]) {
                self.inst(out, inst)?;
            }
            writeln!(out, "    {}", self.terminator(&data.terminator))?;
        }
        writeln!(out, "}}")
    }

    fn typed(&self, values: &[Value]) -> String {
        let typed = |&value| format!("{value}: {}", self.function.ty(value));
        list(values.iter().map(typed))
    }

    fn operand(&self, value: Value) -> String {
        let Some(data) = self.function.values.get(value) else {
            return value.to_string();
        };
        let ty = data.ty;
        match self.function.op_of(value) {
            Some(&Op::Const(bits)) if ty == Type::Ptr => format!("{bits:#x}:{ty}"),
            Some(&Op::Const(bits)) => format!("{}:{ty}", ty.signed(bits)),
            Some(Op::Undefined) => format!("undefined:{ty}"),
            Some(&Op::Address(symbol)) => self.names.symbol(symbol).to_owned(),
            Some(Op::SlotAddress(slot)) => slot.to_string(),
            _ => value.to_string(),
        }
    }

    fn operands(&self, values: &[Value]) -> String {
        list(values.iter().map(|&value| self.operand(value)))
    }

    fn inst(&self, out: &mut impl Write, inst: &InstData) -> fmt::Result {
        let mut values = Vec::new();
        inst.op.for_each_operand(|value| values.push(value));
        let operands = self.operands(&values);
        let mark = |volatile| if volatile { " volatile" } else { "" };
        let text = match &inst.op {
            Op::Const(_) | Op::Undefined | Op::Address(_) | Op::SlotAddress(_) => return Ok(()),
            Op::Offset(..) => format!("offset {operands}"),
            Op::Unary(op, _) => format!("{} {operands}", op.word()),
            Op::Binary(op, ..) => format!("{} {operands}", op.word()),
            Op::Compare(condition, ..) => format!("compare {} {operands}", condition.word()),
            Op::Load { volatile, .. } => format!("load{} {operands}", mark(*volatile)),
            Op::Store { volatile, .. } => format!("store{} {operands}", mark(*volatile)),
            Op::Copy { bytes, align, .. } => format!("copy {operands}, {bytes} align {align}"),
            Op::Fill { count, align, .. } => format!("fill {operands}, {count} align {align}"),
            Op::Discard(slot) => format!("discard {slot}"),
            Op::Call(callee, args) => {
                let callee = match *callee {
                    Callee::Direct(id) => self.names.symbol(Symbol::Function(id)).to_owned(),
                    Callee::Indirect(value) => format!("*{}", self.operand(value)),
                    Callee::Firmware(number) => format!("firmware {number}"),
                };
                format!("call {callee}({})", self.operands(args))
            }
            Op::Intrinsic(intrinsic, _) => format!("intrinsic {}({operands})", intrinsic.word()),
            Op::Check {
                condition, message, ..
            } => {
                let message = self.names.message(*message);
                format!("check {} {operands}, {message}", condition.word())
            }
        };
        if inst.results.is_empty() {
            writeln!(out, "    {text}")
        } else {
            writeln!(out, "    {} = {text}", self.typed(&inst.results))
        }
    }

    fn edge(&self, edge: &Edge) -> String {
        if edge.args.is_empty() {
            return edge.block.to_string();
        }
        format!("{}({})", edge.block, self.operands(&edge.args))
    }

    fn terminator(&self, terminator: &Terminator) -> String {
        let edges = || list(terminator.edges().map(|edge| self.edge(edge)));
        match terminator {
            Terminator::Jump(_) => format!("jump {}", edges()),
            Terminator::Branch { condition, .. } => {
                format!("branch {}, {}", self.operand(*condition), edges())
            }
            Terminator::Switch {
                value,
                cases,
                otherwise,
            } => {
                let cases = cases.iter();
                let cases = cases.map(|(case, edge)| format!("{case}: {}", self.edge(edge)));
                let edges = list(cases.chain([format!("else {}", self.edge(otherwise))]));
                format!("switch {}, {edges}", self.operand(*value))
            }
            Terminator::Return(values) if values.is_empty() => "return".into(),
            Terminator::Return(values) => format!("return {}", self.operands(values)),
            Terminator::Panic(message) => format!("panic {}", self.names.message(*message)),
            Terminator::Unreachable => "unreachable".into(),
        }
    }
}
