//! Executes instructions, with its own call stack so that no program can overflow the host's.

use super::FaultKind::{self, Undefined};
use super::memory::{Memory, is_absolute};
use super::{EXIT_PORT, Event, Fault, Limits};
use crate::{
    Block, Callee, FuncId, Function, InstData, Intrinsic, MessageId, Module, Op, OriginId, Slot,
    Table, Terminator, Type, Value,
};

const JUNK: u8 = 0xA5;
const BYTES_PER_STEP: u32 = 16;

struct Frame<'a> {
    function: &'a Function,
    values: Table<Value, u32>,
    slots: Table<Slot, u32>,
    block: Block,
    /// The index of the instruction being run; past the last for the terminator.
    at: usize,
}

impl<'a> Frame<'a> {
    fn inst(&self) -> Option<&'a InstData> {
        let inst = self.function.blocks[self.block].insts.get(self.at)?;
        Some(&self.function.insts[*inst])
    }

    fn origin(&self) -> Option<OriginId> {
        let terminator = self.function.blocks[self.block].terminator_origin;
        self.inst().map_or(terminator, |inst| inst.origin)
    }

    fn read(&self, values: &[Value]) -> Vec<u32> {
        values.iter().map(|&value| self.values[value]).collect()
    }

    fn assign(&mut self, values: &[Value], bits: impl IntoIterator<Item = u32>) {
        for (&value, bits) in values.iter().zip(bits) {
            self.values[value] = bits & self.function.ty(value).mask();
        }
    }
}

/// What interrupts a frame's own work.
enum Transfer {
    Call(FuncId, Vec<u32>),
    Return(Vec<u32>),
    Exit,
}

pub struct Machine<'a> {
    module: &'a Module,
    limits: Limits,
    has_console: bool,
    status_register: u32,
    pub memory: Memory<'a>,
    pub events: Vec<Event>,
    pub steps: u64,
}

impl<'a> Machine<'a> {
    pub fn new(module: &'a Module, limits: Limits, has_console: bool) -> Self {
        let junk = if has_console { JUNK } else { 0 };
        Self {
            module,
            limits,
            has_console,
            status_register: 0x2700,
            memory: Memory::new(module, limits.memory_bytes, junk),
            events: Vec::new(),
            steps: 0,
        }
    }

    /// The call's own slots stay allocated.
    pub fn call(&mut self, function: FuncId, args: &[u32]) -> Result<Vec<u32>, Fault> {
        let mut frames = Vec::new();
        self.run(&mut frames, Transfer::Call(function, args.to_vec()))
            .map_err(|kind| Fault {
                kind,
                backtrace: frames.iter().rev().filter_map(Frame::origin).collect(),
            })
    }

    fn run(
        &mut self,
        frames: &mut Vec<Frame<'a>>,
        mut transfer: Transfer,
    ) -> Result<Vec<u32>, FaultKind> {
        loop {
            match transfer {
                Transfer::Exit => return Ok(Vec::new()),
                Transfer::Call(..) if frames.len() >= self.limits.call_depth => {
                    return Err(FaultKind::TooDeep);
                }
                Transfer::Call(function, args) => frames.push(self.enter(function, args)?),
                Transfer::Return(results) => {
                    let finished = frames.pop().expect("a frame returned");
                    let Some(caller) = frames.last_mut() else {
                        return Ok(results);
                    };
                    self.memory.pop(finished.slots.len());
                    let call = caller.inst().expect("the caller is at its call");
                    caller.assign(&call.results, results);
                    caller.at += 1;
                }
            }
            let frame = frames.last_mut().expect("a frame is running");
            transfer = loop {
                self.spend(1)?;
                let next = match frame.inst() {
                    Some(inst) => self.execute(frame, inst)?,
                    None => self.terminate(frame)?,
                };
                if let Some(transfer) = next {
                    break transfer;
                }
            };
        }
    }

    fn spend(&mut self, steps: u32) -> Result<(), FaultKind> {
        self.steps += u64::from(steps);
        if self.steps > self.limits.steps {
            return Err(FaultKind::TooManySteps);
        }
        Ok(())
    }

    fn enter(&mut self, id: FuncId, args: Vec<u32>) -> Result<Frame<'a>, FaultKind> {
        let function = &self.module.functions[id];
        if args.len() != function.signature.params.len() {
            return Err(Undefined("a call with the wrong number of arguments"));
        }
        self.spend(function.values.len() as u32 / (4 * BYTES_PER_STEP))?;
        let mut slots = Table::default();
        for slot in function.slots.values() {
            slots.push(self.memory.push(slot.bytes, slot.align)?);
            self.spend(1 + slot.bytes / BYTES_PER_STEP)?;
        }
        let mut frame = Frame {
            function,
            values: Table::filled(function.values.len(), 0),
            slots,
            block: Function::ENTRY,
            at: 0,
        };
        frame.assign(&function.blocks[Function::ENTRY].params, args);
        Ok(frame)
    }

    fn panic(&self, message: MessageId) -> FaultKind {
        FaultKind::Panic(self.module.messages[message].clone())
    }

    fn record(&mut self, event: Event) -> Result<(), FaultKind> {
        if !self.has_console {
            return Err(FaultKind::NeedsConsole);
        }
        self.events.push(event);
        Ok(())
    }

    fn load(&mut self, address: u32, ty: Type) -> Result<u32, FaultKind> {
        let bytes = ty.bytes();
        check_alignment(address, bytes)?;
        if is_absolute(address) {
            return self.record(Event::Read { address, bytes }).map(|()| 0);
        }
        self.memory.load(address, ty)
    }

    fn store(&mut self, address: u32, ty: Type, value: u32) -> Result<(), FaultKind> {
        if is_absolute(address) {
            return self.record(Event::Write {
                address,
                bytes: ty.bytes(),
                value,
            });
        }
        self.memory.store(address, ty, value)
    }

    fn execute(
        &mut self,
        frame: &mut Frame<'a>,
        inst: &InstData,
    ) -> Result<Option<Transfer>, FaultKind> {
        let function = frame.function;
        let get = |value| frame.values[value];
        let result_type = || function.ty(inst.results[0]);
        let mut result = 0;
        match inst.op {
            Op::Const(bits) => result = bits,
            Op::Undefined if self.has_console => result = u32::from_be_bytes([JUNK; 4]),
            Op::Undefined => {}
            Op::Address(symbol) => result = self.memory.address_of(symbol)?,
            Op::SlotAddress(slot) => result = frame.slots[slot],
            Op::Offset(base, bytes) => {
                result = get(base).wrapping_add_signed(function.ty(bytes).signed(get(bytes)));
            }
            Op::Unary(op, value) => {
                result = op.evaluate(function.ty(value), result_type(), get(value));
            }
            Op::Binary(op, left, right) => {
                let bits = op.evaluate(result_type(), get(left), get(right));
                result = bits.ok_or(Undefined("a shift or division out of range"))?;
            }
            Op::Compare(condition, left, right) => {
                result = (condition.holds(function.ty(left), get(left), get(right))).into();
            }
            Op::Load { address, .. } => result = self.load(get(address), result_type())?,
            Op::Store { address, value, .. } => {
                let ty = function.ty(value);
                check_alignment(get(address), ty.bytes())?;
                self.store(get(address), ty, get(value))?;
                if get(address) == EXIT_PORT && ty == Type::I16 {
                    return Ok(Some(Transfer::Exit));
                }
            }
            Op::Copy {
                to,
                from,
                bytes,
                align,
            } => {
                self.spend(bytes / BYTES_PER_STEP)?;
                check_alignment(get(to) | get(from), align.min(bytes))?;
                self.memory.copy(get(to), get(from), bytes)?;
            }
            Op::Fill {
                to,
                value,
                count,
                align,
            } => {
                let ty = function.ty(value);
                self.spend(count / (BYTES_PER_STEP / ty.bytes()))?;
                check_alignment(get(to), align.min(count.saturating_mul(ty.bytes())))?;
                for index in 0..count {
                    let address = get(to).wrapping_add(index.wrapping_mul(ty.bytes()));
                    self.store(address, ty, get(value))?;
                }
            }
            Op::Discard(slot) if self.has_console => {
                let bytes = function.slots[slot].bytes;
                self.spend(bytes / BYTES_PER_STEP)?;
                self.memory.discard(frame.slots[slot], bytes)?;
            }
            Op::Discard(_)
            | Op::Intrinsic(Intrinsic::Fence | Intrinsic::IsConstant | Intrinsic::Unshared, _) => {}
            Op::Call(Callee::Direct(callee), ref args) => {
                return Ok(Some(Transfer::Call(callee, frame.read(args))));
            }
            Op::Call(Callee::Indirect(callee), ref args) => {
                let callee = self.memory.function_at(get(callee));
                let callee = callee.ok_or(Undefined("a call to what is not a function"))?;
                return Ok(Some(Transfer::Call(callee, frame.read(args))));
            }
            Op::Call(Callee::Firmware(number), ref args) => {
                let shown = |&arg| {
                    if function.ty(arg) == Type::Ptr {
                        0
                    } else {
                        get(arg)
                    }
                };
                let args = args.iter().map(shown).collect();
                self.record(Event::Firmware { number, args })?;
            }
            Op::Intrinsic(Intrinsic::Float, ref args) => {
                let op = crate::float::FloatOp::numbered(get(args[0]))
                    .ok_or(Undefined("no such operation"))?;
                let join = |parts: &[_]| {
                    parts
                        .iter()
                        .fold(0, |bits, &part| bits << 32 | u128::from(get(part)))
                };
                let bits = op.evaluate(join(&args[1..5]), join(&args[5..]));
                frame.assign(
                    &inst.results,
                    (0..4).rev().map(|place| (bits >> (32 * place)) as u32),
                );
                frame.at += 1;
                return Ok(None);
            }
            Op::Intrinsic(..) if !self.has_console => return Err(FaultKind::NeedsConsole),
            Op::Intrinsic(Intrinsic::ReadStatus, _) => result = self.status_register,
            Op::Intrinsic(Intrinsic::WriteStatus, ref args) => self.status_register = get(args[0]),
            Op::Intrinsic(Intrinsic::WaitForInterrupt, _) => self.status_register = 0x2000,
            Op::Check {
                condition,
                left,
                right,
                message,
            } => {
                if !condition.holds(function.ty(left), get(left), get(right)) {
                    return Err(self.panic(message));
                }
            }
        }
        frame.assign(&inst.results, std::iter::repeat(result));
        frame.at += 1;
        Ok(None)
    }

    fn terminate(&self, frame: &mut Frame<'a>) -> Result<Option<Transfer>, FaultKind> {
        let blocks = &frame.function.blocks;
        let edge = match &blocks[frame.block].terminator {
            Terminator::Jump(edge) => edge,
            Terminator::Branch {
                condition,
                then,
                otherwise,
            } => match frame.values[*condition] {
                0 => otherwise,
                1 => then,
                _ => return Err(Undefined("a branch on what is not a bool")),
            },
            Terminator::Switch {
                value,
                cases,
                otherwise,
            } => {
                let found = cases.iter().find(|(case, _)| *case == frame.values[*value]);
                found.map_or(otherwise, |(_, edge)| edge)
            }
            Terminator::Return(values) => return Ok(Some(Transfer::Return(frame.read(values)))),
            Terminator::Panic(message) => return Err(self.panic(*message)),
            Terminator::Unreachable => return Err(Undefined("unreachable code was reached")),
        };
        frame.assign(&blocks[edge.block].params, frame.read(&edge.args));
        (frame.block, frame.at) = (edge.block, 0);
        Ok(None)
    }
}

fn check_alignment(address: u32, width: u32) -> Result<(), FaultKind> {
    if width > 1 && address % 2 == 1 {
        return Err(Undefined("a word access at an odd address"));
    }
    Ok(())
}
