//! Checks the rules of the IR: types, dominance, and that every index leads somewhere.

use std::fmt;

use crate::{
    Abi, BinaryOp, Block, Callee, Cfg, Dominators, Function, Global, InstData, Intrinsic,
    MessageId, Module, Op, Section, Symbol, Table, Terminator, Type, UnaryOp, Value, ValueDef,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VerifyError {
    /// The function or global at fault.
    pub symbol: String,
    pub problem: String,
}

impl fmt::Display for VerifyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "invalid IR in `{}`: {}", self.symbol, self.problem)
    }
}

impl std::error::Error for VerifyError {}

type Verdict = Result<(), String>;

fn require(holds: bool, problem: &str) -> Verdict {
    if holds { Ok(()) } else { Err(problem.into()) }
}

fn blame(symbol: &str) -> impl FnOnce(String) -> VerifyError {
    move |problem| VerifyError {
        symbol: symbol.to_owned(),
        problem,
    }
}

/// Checks all that is part of the program.
pub fn verify(module: &Module) -> Result<(), VerifyError> {
    for function in module.functions.values() {
        check_targets(function).map_err(blame(&function.name))?;
    }
    for root in module.roots() {
        check_symbol(module, Symbol::Function(root)).map_err(blame("the module"))?;
    }
    for symbol in module.reached() {
        match symbol {
            Symbol::Function(id) => {
                if let Some(function) = module.functions.get(id) {
                    verify_function(module, function)?;
                }
            }
            Symbol::Global(id) => {
                if let Some(global) = module.globals.get(id) {
                    check_global(module, global).map_err(blame(&global.name))?;
                }
            }
        }
    }
    Ok(())
}

/// Checks one function, which names the module's symbols but need not be in it.
pub fn verify_function(module: &Module, function: &Function) -> Result<(), VerifyError> {
    check_targets(function)
        .and_then(|()| Verifier { module, function }.function())
        .map_err(blame(&function.name))
}

fn check_targets(function: &Function) -> Verdict {
    require(!function.blocks.is_empty(), "no entry block")?;
    for block in function.blocks.values() {
        let mut edges = block.terminator.edges();
        let found = edges.all(|edge| function.blocks.get(edge.block).is_some());
        require(found, "an edge to a block that does not exist")?;
        let mut insts = block.insts.iter();
        let found = insts.all(|&inst| function.insts.get(inst).is_some());
        require(found, "an instruction that does not exist")?;
    }
    Ok(())
}

fn check_symbol(module: &Module, symbol: Symbol) -> Verdict {
    let found = match symbol {
        Symbol::Function(id) => module.functions.get(id).is_some(),
        Symbol::Global(id) => module.globals.get(id).is_some(),
    };
    require(found, "a symbol that does not exist")
}

fn check_address_of(module: &Module, symbol: Symbol) -> Verdict {
    check_symbol(module, symbol)?;
    let internal =
        matches!(symbol, Symbol::Function(id) if module.functions[id].abi == Abi::Internal);
    require(!internal, "the address of a function with the internal ABI")
}

fn check_align(align: u32) -> Verdict {
    require(matches!(align, 1 | 2), "an alignment other than 1 or 2")
}

fn check_global(module: &Module, global: &Global) -> Verdict {
    check_align(global.align)?;
    for relocation in &global.relocations {
        check_address_of(module, relocation.symbol)?;
        let inside = relocation.offset as usize + 4 <= global.bytes.len();
        require(inside, "a relocation past the end")?;
        let to_code = matches!(relocation.symbol, Symbol::Function(_));
        let allowed = !to_code || global.section != Section::Asset;
        require(allowed, "a function's address in the asset bank")?;
    }
    Ok(())
}

struct Verifier<'a> {
    module: &'a Module,
    function: &'a Function,
}

impl Verifier<'_> {
    fn function(&self) -> Verdict {
        let function = self.function;
        let cfg = Cfg::new(function);
        let dominators = Dominators::new(function, &cfg);
        let to_entry = cfg.predecessors(Function::ENTRY);
        require(to_entry.is_empty(), "an edge to the entry block")?;
        for slot in function.slots.values() {
            check_align(slot.align)?;
        }

        let mut homes: Table<Value, Option<Block>> = Table::filled(function.values.len(), None);
        for &block in &cfg.order {
            let data = &function.blocks[block];
            let define = |homes: &mut Table<Value, Option<Block>>, value: Value, def| {
                let recorded = function.values.get(value).map(|data| data.def);
                if recorded != Some(def) || homes[value].replace(block).is_some() {
                    return Err(format!("{value} is not defined once, where it says"));
                }
                Ok(())
            };
            // A dominator comes earlier in reverse postorder, so its values have their homes.
            let check_use =
                |homes: &Table<Value, Option<Block>>, value: Value| match homes.get(value) {
                    Some(&Some(home)) if dominators.dominates(home, block) => Ok(()),
                    _ => Err(format!("{value} does not dominate its use")),
                };
            for &param in &data.params {
                define(&mut homes, param, ValueDef::Param(block))?;
            }
            for &inst in &data.insts {
                let inst_data = &function.insts[inst];
                let mut verdict = Ok(());
                (inst_data.op).for_each_operand(|value| {
                    verdict = verdict.clone().and(check_use(&homes, value))
                });
                for &result in &inst_data.results {
                    define(&mut homes, result, ValueDef::Result(inst))?;
                }
                verdict
                    .and_then(|()| self.inst(inst_data))
                    .map_err(|problem| {
                        let InstData { op, results, .. } = inst_data;
                        format!("{block}: {results:?} = {op:?}: {problem}")
                    })?;
            }
            let mut verdict = Ok(());
            (data.terminator)
                .for_each_operand(|value| verdict = verdict.clone().and(check_use(&homes, value)));
            verdict
                .and_then(|()| self.terminator(&data.terminator))
                .map_err(|problem| format!("{block}: {:?}: {problem}", data.terminator))?;
        }
        let params = &function.blocks[Function::ENTRY].params;
        let matching = self.have_types(params, &function.signature.params);
        require(matching, "the entry's parameters are not the signature's")
    }

    fn have_types(&self, values: &[Value], types: &[Type]) -> bool {
        let actual = values.iter().map(|&value| self.function.ty(value));
        actual.eq(types.iter().copied())
    }

    fn message(&self, message: MessageId) -> Verdict {
        let found = self.module.messages.get(message).is_some();
        require(found, "a message that does not exist")
    }

    fn inst(&self, inst: &InstData) -> Verdict {
        use Type::{I8, I16, I32, Ptr};
        let ty = |value| self.function.ty(value);
        let result = match inst.results[..] {
            [only] => Some(ty(only)),
            _ => None,
        };
        let no_result = inst.results.is_empty();
        let well_typed = match inst.op {
            Op::Const(bits) => result.is_some_and(|ty| bits & !ty.mask() == 0),
            Op::Undefined => result.is_some(),
            Op::Address(symbol) => {
                check_address_of(self.module, symbol)?;
                result == Some(Ptr)
            }
            Op::SlotAddress(slot) => self.function.slots.get(slot).is_some() && result == Some(Ptr),
            Op::Discard(slot) => self.function.slots.get(slot).is_some() && no_result,
            Op::Offset(base, bytes) => {
                ty(base) == Ptr && matches!(ty(bytes), I16 | I32) && result == Some(Ptr)
            }
            Op::Unary(op, operand) => result.is_some_and(|to| {
                let from = ty(operand);
                match op {
                    UnaryOp::Neg | UnaryOp::Not => from == to && to != Ptr,
                    UnaryOp::ZeroExtend | UnaryOp::SignExtend => from < to && to != Ptr,
                    UnaryOp::Truncate => to < from && from != Ptr,
                    UnaryOp::PtrToInt => (from, to) == (Ptr, I32),
                    UnaryOp::IntToPtr => (from, to) == (I32, Ptr),
                }
            }),
            Op::Binary(op, left, right) => {
                use BinaryOp::{RotateLeft, RotateRight, Shl, ShrS, ShrU};
                let counts = matches!(op, Shl | ShrU | ShrS | RotateLeft | RotateRight);
                let integers = ty(left) != Ptr && ty(right) != Ptr;
                integers && result == Some(ty(left)) && (counts || ty(left) == ty(right))
            }
            Op::Compare(_, left, right) => ty(left) == ty(right) && result == Some(I8),
            Op::Load { address, .. } => ty(address) == Ptr && result.is_some(),
            Op::Store { address, .. } => ty(address) == Ptr && no_result,
            Op::Copy {
                to, from, align, ..
            } => {
                check_align(align)?;
                ty(to) == Ptr && ty(from) == Ptr && no_result
            }
            Op::Fill { to, align, .. } => {
                check_align(align)?;
                ty(to) == Ptr && no_result
            }
            Op::Call(Callee::Direct(id), ref args) => {
                check_symbol(self.module, Symbol::Function(id))?;
                let signature = &self.module.functions[id].signature;
                self.have_types(args, &signature.params)
                    && self.have_types(&inst.results, &signature.results)
            }
            Op::Call(Callee::Indirect(callee), _) => ty(callee) == Ptr,
            Op::Call(Callee::Firmware(_), _) => true,
            Op::Intrinsic(intrinsic, ref args) => match intrinsic {
                Intrinsic::ReadStatus => args.is_empty() && result == Some(I16),
                Intrinsic::WriteStatus => self.have_types(args, &[I16]) && no_result,
                Intrinsic::IsConstant => args.len() == 1 && result == Some(I8),
                Intrinsic::Unshared => self.have_types(args, &[Ptr]) && no_result,
                Intrinsic::Float => self.have_types(args, &[I32; 9]),
                Intrinsic::WaitForInterrupt => args.is_empty() && no_result,
                Intrinsic::Fence => {
                    no_result && self.have_types(args, &[Type::Ptr, I16][..args.len().min(2)])
                }
            },
            Op::Check {
                left,
                right,
                message,
                ..
            } => {
                self.message(message)?;
                ty(left) == ty(right) && no_result
            }
        };
        require(well_typed, "wrong operands or results")
    }

    fn terminator(&self, terminator: &Terminator) -> Verdict {
        let ty = |&value: &Value| self.function.ty(value);
        for edge in terminator.edges() {
            let params = &self.function.blocks[edge.block].params;
            let types = params
                .iter()
                .map(|&param| Some(self.function.values.get(param)?.ty));
            let matching = types.eq(edge.args.iter().map(|arg| Some(ty(arg))));
            require(
                matching,
                "the arguments do not match the block's parameters",
            )?;
        }
        match terminator {
            Terminator::Branch { condition, .. } => {
                require(ty(condition) == Type::I8, "the condition is not a bool")
            }
            Terminator::Switch { value, cases, .. } => {
                let mut constants: Vec<_> = cases.iter().map(|&(case, _)| case).collect();
                constants.sort_unstable();
                constants.dedup();
                require(constants.len() == cases.len(), "a case appears twice")?;
                let fit = constants
                    .last()
                    .is_none_or(|&last| last <= ty(value).mask());
                require(
                    fit && ty(value) != Type::Ptr,
                    "the cases do not fit the value",
                )
            }
            Terminator::Return(values) => {
                let matching = self.have_types(values, &self.function.signature.results);
                require(matching, "the results are not the signature's")
            }
            Terminator::Panic(message) => self.message(*message),
            Terminator::Jump(_) | Terminator::Unreachable => Ok(()),
        }
    }
}
