//! Moves what the console has at fixed addresses, and a real machine lacks or needs for itself, into
//! variables.

use std::ops::Range;

use x4k_ir::{
    BinaryOp, Callee, FuncId, Function, Global, GlobalId, Inst, Module, Op, Section, Symbol, Type,
    UnaryOp, Value,
};

use super::Service;

const STATUS_BLOCK: Range<u32> = 0x300..0x400;
/// The firmware's `x68000::ports::locate` knows the same.
const AREAS: [(&str, Range<u32>); 4] = [
    ("x68000::STATUS", STATUS_BLOCK),
    ("x68000::SAVE_UNLOCK", 0xE8_E00D..0xE8_E00E),
    ("x68000::PORTS", 0xEC_0000..0xEC_0020),
    ("x68000::SAVE_RAM", x4k_profile::map::SAVE_RAM),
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

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Author {
    /// It may make a pointer of any number.
    Game,
    /// It reaches these areas only through the SDK's registers, and its interrupts cannot spare the
    /// time to check its other pointers.
    Firmware,
}

pub(super) struct StandIns {
    variables: [GlobalId; AREAS.len()],
    writers: [FuncId; ACTIVE_PORTS.len()],
    locate: FuncId,
}

impl StandIns {
    pub fn add_to(module: &mut Module, service: impl Fn(Service) -> FuncId) -> Self {
        let variables = AREAS.map(|(name, area)| {
            module.globals.push(Global {
                name: name.into(),
                section: Section::Variable,
                bytes: vec![0; area.len()],
                align: 2,
                relocations: Vec::new(),
            })
        });
        Self {
            variables,
            writers: ACTIVE_PORTS.map(|(.., writer)| service(writer)),
            locate: service(Service::Locate),
        }
    }

    pub fn put_into(&self, function: &mut Function, author: Author) {
        // First, while the addresses of the ports are still constants.
        for inst in function.insts.keys() {
            if let Some(call) = self.call_for_write(function, inst) {
                function.insts[inst].op = call;
            }
        }
        for block in function.reverse_postorder() {
            for inst in std::mem::take(&mut function.blocks[block].insts) {
                let origin = function.insts[inst].origin;
                let add =
                    |function: &mut Function, op, ty| function.append(block, op, &[ty], origin)[0];
                let moved = match self.classify(function, inst, author) {
                    Pointer::Unchanged => None,
                    Pointer::Unknown(number) => {
                        Some(Op::Call(Callee::Direct(self.locate), vec![number]))
                    }
                    Pointer::InArea {
                        variable,
                        offset,
                        index,
                    } => {
                        let mut base =
                            add(function, Op::Address(Symbol::Global(variable)), Type::Ptr);
                        let mut bytes = add(function, Op::Const(offset), Type::I32);
                        if let Some(index) = index {
                            (base, bytes) =
                                (add(function, Op::Offset(base, bytes), Type::Ptr), index);
                        }
                        Some(Op::Offset(base, bytes))
                    }
                };
                if let Some(op) = moved {
                    function.insts[inst].op = op;
                }
                function.blocks[block].insts.push(inst);
            }
        }
    }

    fn call_for_write(&self, function: &Function, inst: Inst) -> Option<Op> {
        let Op::Store { address, value, .. } = function.insts[inst].op else {
            return None;
        };
        let written = (function.constant(address)?, function.ty(value));
        let port = (ACTIVE_PORTS.iter()).position(|&(address, ty, _)| (address, ty) == written)?;
        Some(Op::Call(Callee::Direct(self.writers[port]), vec![value]))
    }

    fn classify(&self, function: &Function, inst: Inst, author: Author) -> Pointer {
        let inst = &function.insts[inst];
        let number = match inst.op {
            Op::Const(address) if function.ty(inst.results[0]) == Type::Ptr => {
                return self.at(address, None);
            }
            Op::Unary(UnaryOp::IntToPtr, number) => number,
            _ => return Pointer::Unchanged,
        };
        let may_be_status = match function.op_of(number) {
            Some(&Op::Const(address)) => return self.at(address, None),
            Some(&Op::Binary(BinaryOp::Add, index, base)) => match function.constant(base) {
                Some(base) if HARDWARE.contains(&base) => return self.at(base, Some(index)),
                base => base.is_some_and(|base| STATUS_BLOCK.contains(&base)),
            },
            // The optimiser works out a small address in 16 bits.
            Some(Op::Unary(UnaryOp::SignExtend | UnaryOp::ZeroExtend, _)) => true,
            _ => false,
        };
        if may_be_status || author == Author::Game {
            Pointer::Unknown(number)
        } else {
            Pointer::Unchanged
        }
    }

    /// An area's end belongs to it, since a loop may stop there.
    fn at(&self, address: u32, index: Option<Value>) -> Pointer {
        let inside = if BEFORE_SAVE_RAM.contains(&address) {
            BEFORE_SAVE_RAM.end
        } else {
            address
        };
        let mut areas = AREAS.iter().zip(self.variables);
        match areas.find(|((_, area), _)| (area.start..=area.end).contains(&inside)) {
            Some(((_, area), variable)) => Pointer::InArea {
                variable,
                offset: address.wrapping_sub(area.start),
                index,
            },
            None => Pointer::Unchanged,
        }
    }
}

/// What an instruction's result points to.
enum Pointer {
    Unchanged,
    InArea {
        variable: GlobalId,
        offset: u32,
        index: Option<Value>,
    },
    /// It is made of this number, which must be looked at as the program runs.
    Unknown(Value),
}
