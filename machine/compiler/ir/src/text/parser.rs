//! Reads IR text.

use rustc_hash::FxHashMap;

use super::Word;
use super::tokens::{LINE_END, Parsed, Tokens};
use crate::{
    Block, Callee, Edge, FuncId, Function, Global, GlobalId, MessageId, Module, Op, Relocation,
    Section, Signature, Slot, SlotData, Symbol, Terminator, Type, Value,
};

const MAX_GLOBAL_BYTES: u32 = 1 << 24;

/// The result is not verified.
pub fn parse(text: &str) -> Parsed<Module> {
    let mut parser = Parser {
        tokens: Tokens::new(text),
        module: Module::default(),
        symbols: FxHashMap::default(),
    };
    parser.declare_symbols()?;
    while !parser.tokens.peek().is_empty() {
        parser.item()?;
        parser.tokens.expect(LINE_END)?;
    }
    Ok(parser.module)
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    module: Module,
    symbols: FxHashMap<&'a str, Symbol>,
}

impl<'a> Parser<'a> {
    fn declare_symbols(&mut self) -> Parsed<()> {
        let (mut functions, mut globals) = (0, 0);
        for (first, name) in self.tokens.line_starts() {
            let symbol = if !name.starts_with('@') {
                continue;
            } else if first == "fn" {
                functions += 1;
                Symbol::Function(FuncId(functions - 1))
            } else if Section::from_word(first).is_some() {
                globals += 1;
                Symbol::Global(GlobalId(globals - 1))
            } else {
                continue;
            };
            if self.symbols.insert(name, symbol).is_some() {
                return self.tokens.error(format!("{name} is defined twice"));
            }
        }
        Ok(())
    }

    fn item(&mut self) -> Parsed<()> {
        if let Some(section) = self.tokens.eat_word() {
            let global = self.global(section)?;
            self.module.globals.push(global);
        } else if self.tokens.eat("entry") {
            self.module.entry = Some(self.function_name()?);
        } else if self.tokens.eat("export") {
            let export = (self.tokens.number()? as u16, self.function_name()?);
            self.module.exports.push(export);
        } else {
            self.tokens.expect("fn")?;
            let function = self.function()?;
            self.module.functions.push(function);
        }
        Ok(())
    }

    fn symbol(&mut self) -> Parsed<Symbol> {
        let Some(&symbol) = self.symbols.get(self.tokens.peek()) else {
            return self.tokens.expected("a function or global");
        };
        self.tokens.take();
        Ok(symbol)
    }

    fn defined_name(&mut self) -> Parsed<String> {
        let name = self.tokens.peek();
        self.symbol()?;
        Ok(name[1..].to_owned())
    }

    fn function_name(&mut self) -> Parsed<FuncId> {
        match self.symbol()? {
            Symbol::Function(function) => Ok(function),
            Symbol::Global(_) => self.tokens.error("a global is not a function".into()),
        }
    }

    fn message(&mut self) -> Parsed<MessageId> {
        let Some(text) = self.tokens.eat_quoted() else {
            return self.tokens.expected("a message");
        };
        let messages = &mut self.module.messages;
        let known = messages.keys().find(|&id| messages[id] == text);
        Ok(known.unwrap_or_else(|| messages.push(text.to_owned())))
    }

    fn global(&mut self, section: Section) -> Parsed<Global> {
        let name = self.defined_name()?;
        let align = self.tokens.align()?;
        let mut bytes = Vec::new();
        if self.tokens.eat("zeros") {
            let length = self.tokens.number()?;
            if length > MAX_GLOBAL_BYTES {
                return self.tokens.error("the global is larger than memory".into());
            }
            bytes.resize(length as usize, 0);
        } else {
            self.tokens.expect("[")?;
            while self.tokens.has_item("]") {
                let Ok(byte) = u8::from_str_radix(self.tokens.peek(), 16) else {
                    return self.tokens.expected("a byte in hexadecimal");
                };
                self.tokens.take();
                bytes.push(byte);
            }
        }
        let mut relocations = Vec::new();
        if self.tokens.eat("{") {
            while self.tokens.has_item("}") {
                let offset = self.tokens.number()?;
                self.tokens.expect(":")?;
                let symbol = self.symbol()?;
                relocations.push(Relocation { offset, symbol });
            }
        }
        Ok(Global {
            name,
            section,
            bytes,
            align,
            relocations,
        })
    }

    fn types(&mut self) -> Parsed<Vec<Type>> {
        self.tokens.expect("(")?;
        let mut types = Vec::new();
        while self.tokens.has_item(")") {
            types.push(self.tokens.word("a type")?);
        }
        Ok(types)
    }

    fn function(&mut self) -> Parsed<Function> {
        let name = self.defined_name()?;
        let params = self.types()?;
        let mut results = Vec::new();
        if self.tokens.eat("->") {
            results = self.types()?;
        }
        let mut function = Function::new(name, Signature { params, results });
        function.abi = self.tokens.eat_word().unwrap_or_default();
        function.inline = self.tokens.eat_word().unwrap_or_default();
        function.blocks = Default::default();
        function.values = Default::default();
        self.tokens.expect("{")?;
        self.tokens.expect(LINE_END)?;
        let mut body = Body {
            parser: self,
            function,
            slots: FxHashMap::default(),
            blocks: FxHashMap::default(),
            values: FxHashMap::default(),
        };
        body.slots()?;
        // Names are declared first, since a use may come before its definition in the text.
        let start = body.parser.tokens.at;
        let lines = body.declarations()?;
        body.parser.tokens.at = start;
        body.statements(lines)?;
        let function = body.function;
        self.tokens.expect("}")?;
        Ok(function)
    }
}

/// What a line of a body holds, and where the part after its declarations starts.
enum Line {
    Label(Block),
    Statement { inst: crate::Inst, start: usize },
}

struct Body<'a, 'p> {
    parser: &'p mut Parser<'a>,
    function: Function,
    slots: FxHashMap<&'a str, Slot>,
    blocks: FxHashMap<&'a str, Block>,
    values: FxHashMap<&'a str, Value>,
}

impl<'a> Body<'a, '_> {
    fn tokens(&mut self) -> &mut Tokens<'a> {
        &mut self.parser.tokens
    }

    fn slots(&mut self) -> Parsed<()> {
        while self.tokens().eat("slot") {
            let label = self.tokens().name()?;
            let slot = SlotData {
                bytes: self.tokens().number()?,
                align: self.tokens().align()?,
                name: self.tokens().eat_quoted().unwrap_or("").to_owned(),
            };
            self.slots.insert(label, self.function.slots.push(slot));
            self.tokens().expect(LINE_END)?;
        }
        Ok(())
    }

    fn typed_names(&mut self, close: &str) -> Parsed<Vec<(&'a str, Type)>> {
        let mut names = Vec::new();
        while self.tokens().has_item(close) {
            let name = self.tokens().name()?;
            self.tokens().expect(":")?;
            names.push((name, self.tokens().word("a type")?));
        }
        Ok(names)
    }

    fn define(&mut self, name: &'a str, value: Value) -> Parsed<()> {
        match self.values.insert(name, value) {
            None => Ok(()),
            Some(_) => self.tokens().error(format!("{name} is defined twice")),
        }
    }

    fn declarations(&mut self) -> Parsed<Vec<Line>> {
        let mut lines = Vec::new();
        if !self.tokens().at_label() {
            return self.tokens().expected("a label");
        }
        while !matches!(self.tokens().peek(), "}" | "") {
            if self.tokens().at_label() {
                let block = self.function.add_block();
                let label = self.tokens().name()?;
                if self.blocks.insert(label, block).is_some() {
                    return self.tokens().error(format!("{label} is defined twice"));
                }
                if self.tokens().eat("(") {
                    for (name, ty) in self.typed_names(")")? {
                        let value = self.function.add_param(block, ty);
                        self.define(name, value)?;
                    }
                }
                lines.push(Line::Label(block));
            } else {
                let mut results = Vec::new();
                if self.tokens().ahead(1) == ":" {
                    results = self.typed_names("=")?;
                }
                let types: Vec<_> = results.iter().map(|&(_, ty)| ty).collect();
                let inst = self.function.make_inst(Op::Undefined, &types, None);
                for (index, (name, _)) in results.into_iter().enumerate() {
                    self.define(name, self.function.insts[inst].results[index])?;
                }
                let start = self.tokens().at;
                lines.push(Line::Statement { inst, start });
            }
            while !matches!(self.tokens().take(), LINE_END | "") {}
        }
        Ok(lines)
    }

    fn statements(&mut self, lines: Vec<Line>) -> Parsed<()> {
        let mut block = Function::ENTRY;
        for line in lines {
            match line {
                Line::Label(label) => {
                    block = label;
                    while !matches!(self.tokens().take(), LINE_END | "") {}
                }
                Line::Statement { inst, start } => {
                    self.tokens().at = start;
                    if let Some(terminator) = self.terminator(block)? {
                        self.function.blocks[block].terminator = terminator;
                    } else {
                        let result = self.function.insts[inst].results.first();
                        let mask = result.map_or(0, |&value| self.function.ty(value).mask());
                        self.function.insts[inst].op = self.op(block, mask)?;
                        self.function.blocks[block].insts.push(inst);
                    }
                    self.tokens().expect(LINE_END)?;
                }
            }
        }
        Ok(())
    }

    /// A leaf written in place becomes an instruction at the end of `block`.
    fn operand(&mut self, block: Block) -> Parsed<Value> {
        let token = self.tokens().peek();
        let (op, ty) = if let Some(&value) = self.values.get(token) {
            self.tokens().take();
            return Ok(value);
        } else if self.slots.contains_key(token) {
            (Op::SlotAddress(self.slot()?), Type::Ptr)
        } else if token.starts_with('@') {
            (Op::Address(self.parser.symbol()?), Type::Ptr)
        } else {
            let number = self.tokens().eat_number();
            if number.is_none() && !self.tokens().eat("undefined") {
                return self.tokens().expected("a value");
            }
            self.tokens().expect(":")?;
            let ty: Type = self.tokens().word("a type")?;
            let op = number.map_or(Op::Undefined, |bits| Op::Const(bits & ty.mask()));
            (op, ty)
        };
        Ok(self.function.append(block, op, &[ty], None)[0])
    }

    fn pair(&mut self, block: Block) -> Parsed<(Value, Value)> {
        let first = self.operand(block)?;
        self.tokens().expect(",")?;
        Ok((first, self.operand(block)?))
    }

    fn arguments(&mut self, block: Block) -> Parsed<Vec<Value>> {
        let mut values = Vec::new();
        if self.tokens().eat("(") {
            while self.tokens().has_item(")") {
                values.push(self.operand(block)?);
            }
        }
        Ok(values)
    }

    fn slot(&mut self) -> Parsed<Slot> {
        let Some(&slot) = self.slots.get(self.parser.tokens.peek()) else {
            return self.tokens().expected("a slot");
        };
        self.tokens().take();
        Ok(slot)
    }

    fn op(&mut self, block: Block, result_mask: u32) -> Parsed<Op> {
        if let Some(op) = self.tokens().eat_word() {
            return Ok(Op::Unary(op, self.operand(block)?));
        }
        if let Some(op) = self.tokens().eat_word() {
            let (left, right) = self.pair(block)?;
            return Ok(Op::Binary(op, left, right));
        }
        Ok(match self.tokens().take() {
            "const" => Op::Const(self.tokens().number()? & result_mask),
            "undefined" => Op::Undefined,
            "address" if self.tokens().peek().starts_with('@') => {
                Op::Address(self.parser.symbol()?)
            }
            "address" => Op::SlotAddress(self.slot()?),
            "offset" => {
                let (base, bytes) = self.pair(block)?;
                Op::Offset(base, bytes)
            }
            "compare" => {
                let condition = self.tokens().word("a condition")?;
                let (left, right) = self.pair(block)?;
                Op::Compare(condition, left, right)
            }
            "load" => Op::Load {
                volatile: self.tokens().eat("volatile"),
                address: self.operand(block)?,
            },
            "store" => {
                let volatile = self.tokens().eat("volatile");
                let (address, value) = self.pair(block)?;
                Op::Store {
                    address,
                    value,
                    volatile,
                }
            }
            word @ ("copy" | "fill") => {
                let (to, source) = self.pair(block)?;
                self.tokens().expect(",")?;
                let (count, align) = (self.tokens().number()?, self.tokens().align()?);
                if word == "copy" {
                    Op::Copy {
                        to,
                        from: source,
                        bytes: count,
                        align,
                    }
                } else {
                    Op::Fill {
                        to,
                        value: source,
                        count,
                        align,
                    }
                }
            }
            "discard" => Op::Discard(self.slot()?),
            "call" => {
                let callee = if self.tokens().eat("firmware") {
                    Callee::Firmware(self.tokens().number()? as u16)
                } else if self.tokens().peek().starts_with('@') {
                    Callee::Direct(self.parser.function_name()?)
                } else {
                    self.tokens().eat("*");
                    Callee::Indirect(self.operand(block)?)
                };
                Op::Call(callee, self.arguments(block)?)
            }
            "intrinsic" => {
                Op::Intrinsic(self.tokens().word("an intrinsic")?, self.arguments(block)?)
            }
            "check" => {
                let condition = self.tokens().word("a condition")?;
                let (left, right) = self.pair(block)?;
                self.tokens().expect(",")?;
                Op::Check {
                    condition,
                    left,
                    right,
                    message: self.parser.message()?,
                }
            }
            _ => {
                self.tokens().at -= 1;
                return self.tokens().expected("an instruction");
            }
        })
    }

    fn edge(&mut self, from: Block) -> Parsed<Edge> {
        let Some(&block) = self.blocks.get(self.parser.tokens.peek()) else {
            return self.tokens().expected("a label");
        };
        self.tokens().take();
        let args = self.arguments(from)?;
        self.tokens().eat(",");
        Ok(Edge { block, args })
    }

    fn terminator(&mut self, block: Block) -> Parsed<Option<Terminator>> {
        Ok(Some(match self.tokens().take() {
            "jump" => Terminator::Jump(self.edge(block)?),
            "branch" => {
                let condition = self.operand(block)?;
                self.tokens().expect(",")?;
                Terminator::Branch {
                    condition,
                    then: self.edge(block)?,
                    otherwise: self.edge(block)?,
                }
            }
            "switch" => {
                let value = self.operand(block)?;
                self.tokens().expect(",")?;
                let mut cases = Vec::new();
                while !self.tokens().eat("else") {
                    let case = self.tokens().number()? & self.function.ty(value).mask();
                    self.tokens().expect(":")?;
                    cases.push((case, self.edge(block)?));
                }
                Terminator::Switch {
                    value,
                    cases,
                    otherwise: self.edge(block)?,
                }
            }
            "return" => {
                let mut values = Vec::new();
                while self.tokens().peek() != LINE_END {
                    values.push(self.operand(block)?);
                    self.tokens().eat(",");
                }
                Terminator::Return(values)
            }
            "panic" => Terminator::Panic(self.parser.message()?),
            "unreachable" => Terminator::Unreachable,
            _ => {
                self.tokens().at -= 1;
                return Ok(None);
            }
        }))
    }
}
