//! Sends accesses to the console's own addresses, which a real machine lacks or needs for itself, to
//! variables of the firmware.
//!
//! Only accesses change, never values: the optimiser also keeps plain numbers as pointers, as in an
//! enum that may hold either. Where it cannot be told what a pointer points to, the firmware's
//! `x68000::ports::locate` looks at it as the program runs.

use std::ops::Range;

use x4k_ir::{
    BinaryOp, Block, Callee, FuncId, Function, GlobalId, Inst, InstData, Module, Op, Symbol, Table,
    Terminator, Type, UnaryOp, Value,
};

use super::Service;
use crate::Error;

const STATUS_BLOCK: Range<u32> = 0x300..0x400;
/// Each variable, and what it stands in for.
const AREAS: [(&str, Range<u32>); 4] = [
    ("ports::STATUS", STATUS_BLOCK),
    ("ports::SAVE_UNLOCK", 0xE8_E00D..0xE8_E00E),
    ("ports::PORTS", 0xEC_0000..0xEC_0020),
    ("ports::SAVE_RAM", x4k_profile::map::SAVE_RAM),
];
/// A sum with one of these is an address near it. Any other number could be an index.
const HARDWARE: Range<u32> = 0xC0_0000..0xF0_0000;
/// The optimiser may fold the 1 of `index - 1` into a base, which then lies before its area.
const BEFORE_SAVE_RAM: Range<u32> = 0xEC_8000..0xED_0000;

/// The ports whose writes do something.
const ACTIVE_PORTS: [(u32, Type, Service); 3] = [
    (0xEC_0000, Type::I32, Service::Trace),
    (0xEC_0004, Type::I16, Service::Exit),
    (0xEC_0006, Type::I8, Service::Print),
];

/// How likely a pointer is to point into one of the areas.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Suspicion {
    None,
    /// It is made of some number. Only its volatile accesses are worth the time to look.
    Number,
    Area,
}

pub(super) struct StandIns {
    variables: Vec<GlobalId>,
    writers: [FuncId; ACTIVE_PORTS.len()],
    locate: FuncId,
}

impl StandIns {
    pub fn find(module: &Module, service: impl Fn(Service) -> FuncId) -> Result<Self, Error> {
        let locate = service(Service::Locate);
        let find = |name: &str| {
            let named = |inst: &InstData| match inst.op.symbol()? {
                Symbol::Global(id) if module.globals[id].name.ends_with(name) => Some(id),
                _ => None,
            };
            (module.functions[locate].insts.values().find_map(named))
                .ok_or_else(|| Error::Internal(format!("`locate` does not name `{name}`")))
        };
        Ok(Self {
            variables: AREAS
                .iter()
                .map(|(name, _)| find(name))
                .collect::<Result<_, _>>()?,
            writers: ACTIVE_PORTS.map(|(.., writer)| service(writer)),
            locate,
        })
    }

    /// The functions from `first_of_firmware` on are the firmware's.
    pub fn put_into(&self, module: &mut Module, first_of_firmware: FuncId) {
        // What one function of the game lets out, another may be given.
        let let_out = |symbol| match symbol {
            Symbol::Function(id) if id < first_of_firmware => most_let_out(&module.functions[id]),
            _ => Suspicion::None,
        };
        let at_large = module
            .reached()
            .into_iter()
            .map(let_out)
            .max()
            .unwrap_or(Suspicion::None);
        for id in module.functions.keys() {
            let function = &mut module.functions[id];
            let suspicions = match id < first_of_firmware {
                true => suspicions(function, Suspicion::Number, at_large),
                // It reaches the areas only through the SDK's registers, and its interrupts cannot
                // spare the time to look at other pointers.
                false => suspicions(function, Suspicion::None, Suspicion::None),
            };
            for block in function.reverse_postorder() {
                for inst in std::mem::take(&mut function.blocks[block].insts) {
                    function.insts[inst].op = self.rewritten(function, block, inst, &suspicions);
                    function.blocks[block].insts.push(inst);
                }
            }
        }
    }

    /// What it needs is added to the block.
    fn rewritten(
        &self,
        function: &mut Function,
        block: Block,
        inst: Inst,
        suspicions: &Table<Value, Suspicion>,
    ) -> Op {
        let (mut op, origin) = (function.insts[inst].op.clone(), function.insts[inst].origin);
        if let Op::Store { address, value, .. } = op {
            let written = (function.constant(address), function.ty(value));
            let is_written =
                |&(address, ty, _): &(u32, Type, Service)| (Some(address), ty) == written;
            if let Some(port) = ACTIVE_PORTS.iter().position(is_written) {
                return Op::Call(Callee::Direct(self.writers[port]), vec![value]);
            }
        }
        let (addresses, worth_a_look) = match &mut op {
            Op::Load {
                address,
                volatile: true,
            }
            | Op::Store {
                address,
                volatile: true,
                ..
            } => (vec![address], Suspicion::Number),
            op => (addresses_of(op), Suspicion::Area),
        };
        for address in addresses {
            let known = base_and_offsets(function, *address);
            let mut add = |op, ty| function.append(block, op, &[ty], origin)[0];
            if let Some((base, offsets)) = known {
                if let Some(area) = area_of(base) {
                    let variable =
                        add(Op::Address(Symbol::Global(self.variables[area])), Type::Ptr);
                    let inside = add(Op::Const(base.wrapping_sub(AREAS[area].1.start)), Type::I32);
                    *address = ([inside].into_iter().chain(offsets))
                        .fold(variable, |pointer, bytes| {
                            add(Op::Offset(pointer, bytes), Type::Ptr)
                        });
                }
            } else if suspicions[*address] >= worth_a_look {
                *address = add(
                    Op::Call(Callee::Direct(self.locate), vec![*address]),
                    Type::Ptr,
                );
            }
        }
        op
    }
}

/// An index into [`AREAS`]. An area's end belongs to it, since a loop may go down from there.
fn area_of(base: u32) -> Option<usize> {
    let base = if BEFORE_SAVE_RAM.contains(&base) {
        BEFORE_SAVE_RAM.end
    } else {
        base
    };
    (AREAS.iter()).position(|(_, area)| (area.start..=area.end).contains(&base))
}

fn addresses_of(op: &mut Op) -> Vec<&mut Value> {
    match op {
        Op::Load { address, .. } | Op::Store { address, .. } | Op::Fill { to: address, .. } => {
            vec![address]
        }
        Op::Copy { to, from, .. } => vec![to, from],
        _ => Vec::new(),
    }
}

/// A pointer as a constant address and what is added to that, if it is plainly so made.
fn base_and_offsets(function: &Function, pointer: Value) -> Option<(u32, Vec<Value>)> {
    match *function.op_of(pointer)? {
        Op::Const(address) => Some((address, Vec::new())),
        Op::Offset(pointer, bytes) => {
            let (base, mut offsets) = base_and_offsets(function, pointer)?;
            offsets.push(bytes);
            Some((base, offsets))
        }
        Op::Unary(UnaryOp::IntToPtr, number) => match *function.op_of(number)? {
            Op::Const(address) => Some((address, Vec::new())),
            Op::Binary(BinaryOp::Add, index, base) => {
                let base = function
                    .constant(base)
                    .filter(|base| HARDWARE.contains(base))?;
                Some((base, vec![index]))
            }
            _ => None,
        },
        _ => None,
    }
}

/// The optimiser works out a small address in 16 bits where it can.
fn may_be_in_status_block(function: &Function, number: Value) -> bool {
    match function.op_of(number) {
        Some(Op::Unary(UnaryOp::SignExtend | UnaryOp::ZeroExtend, _)) => true,
        Some(&Op::Binary(BinaryOp::Add, _, base)) => function
            .constant(base)
            .is_some_and(|base| STATUS_BLOCK.contains(&base)),
        _ => false,
    }
}

/// For each value. `of_numbers` is for a pointer made of any number, and `of_strangers` for one that
/// comes from a caller, a callee or memory.
fn suspicions(
    function: &Function,
    of_numbers: Suspicion,
    of_strangers: Suspicion,
) -> Table<Value, Suspicion> {
    let mut table = Table::filled(function.values.len(), Suspicion::None);
    for &param in &function.blocks[Function::ENTRY].params {
        table[param] = of_strangers;
    }
    let order = function.reverse_postorder();
    loop {
        let mut has_risen = false;
        for data in order.iter().map(|&block| &function.blocks[block]) {
            for inst in data.insts.iter().map(|&inst| &function.insts[inst]) {
                for &result in inst
                    .results
                    .iter()
                    .filter(|&&it| function.ty(it) == Type::Ptr)
                {
                    table[result] = match (base_and_offsets(function, result), &inst.op) {
                        // Such small numbers are common.
                        (Some((base, _)), _) if base <= STATUS_BLOCK.end => {
                            area_of(base).map_or(Suspicion::None, |_| Suspicion::Number)
                        }
                        (Some((base, _)), _) => {
                            area_of(base).map_or(Suspicion::None, |_| Suspicion::Area)
                        }
                        (_, &Op::Offset(pointer, _)) => table[pointer],
                        (_, &Op::Unary(_, number)) if may_be_in_status_block(function, number) => {
                            Suspicion::Number
                        }
                        (_, Op::Unary(..)) => of_numbers,
                        (_, Op::Load { .. } | Op::Call(..)) => of_strangers,
                        _ => Suspicion::None,
                    };
                }
            }
            for edge in data.terminator.edges() {
                for (&arg, &param) in edge.args.iter().zip(&function.blocks[edge.block].params) {
                    has_risen |= table[arg] > table[param];
                    table[param] = table[param].max(table[arg]);
                }
            }
        }
        if !has_risen {
            return table;
        }
    }
}

/// Of the pointers that the function makes and then stores, passes or returns.
fn most_let_out(function: &Function) -> Suspicion {
    let table = suspicions(function, Suspicion::Number, Suspicion::None);
    let mut let_out: Vec<Value> = Vec::new();
    for data in (function.reverse_postorder().iter()).map(|&block| &function.blocks[block]) {
        for &inst in &data.insts {
            match &function.insts[inst].op {
                Op::Store { value, .. } | Op::Fill { value, .. } => let_out.push(*value),
                Op::Call(_, args) => let_out.extend(args),
                _ => {}
            }
        }
        if let Terminator::Return(results) = &data.terminator {
            let_out.extend(results);
        }
    }
    (let_out.iter().map(|&value| table[value]).max()).unwrap_or(Suspicion::None)
}
