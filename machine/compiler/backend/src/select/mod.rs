//! Instruction selection: one IR function to 68000 instructions over virtual registers.
//!
//! Every value is computed where the IR computes it, and a pattern may then look through it at its
//! operands; what that leaves unused is removed afterwards. Instructions need not be legal yet.

mod address;
mod arithmetic;
mod bulk;
mod call;
mod compare;
mod control;
mod multiply;
mod ranges;
mod sink;
mod usage;

use x4k_ir::{self as ir, FuncId, Function, Intrinsic, Module, OriginId, Table, UnaryOp, Value};

use crate::code::{
    Block, Constant, Exit, Inst, Label, Memory, Op, Operand, Reg, Routine, RoutineId, Size,
};
use crate::convention::{Convention, Conventions};
use crate::placement::Placement;
use ranges::Range;
use usage::Usage;
use x4k_ir::heat::{self, Heat};

/// With more bytes of locals than this, a word may not reach from the stack pointer to all of them.
const NEAR_FRAME_BYTES: u64 = 24_000;

/// How a value is had.
#[derive(Clone, Copy, Debug)]
enum Location {
    Undefined,
    Reg(Reg),
    Constant(Constant),
    /// The address of this memory, worked out again by each use.
    Address(Memory),
}

pub struct Surroundings<'a> {
    pub module: &'a Module,
    pub placement: &'a Placement,
    pub conventions: &'a Conventions,
}

struct Selector<'a> {
    around: &'a Surroundings<'a>,
    function: &'a Function,
    /// Where the function leaves its results, and takes the arguments that are not its choice.
    convention: &'a Convention,
    usage: Table<Value, Usage>,
    ranges: Table<Value, Range>,
    locations: Table<Value, Location>,
    is_selected: Table<ir::Block, bool>,
    has_far_frame: bool,
    routine: Routine,
    current: Label,
    origin: Option<OriginId>,
    /// What this IR block has worked out that the IR has no value for.
    computed: Vec<(Computation, Reg)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Computation {
    Extension {
        value: Value,
        signed: bool,
        to: Size,
    },
    /// The value as an address register, to which a constant base is added as a displacement.
    Index(Value),
    /// What `DIVU` or `DIVS` leaves: the remainder above the quotient.
    Division {
        dividend: Value,
        divisor: Operand,
        signed: bool,
    },
    Quotient {
        dividend: Value,
        divisor: Operand,
        signed: bool,
    },
    Remainder {
        dividend: Value,
        divisor: Operand,
        signed: bool,
    },
}

/// With `chooses_registers`, the routine's register arguments are left to the allocator.
pub fn select(
    around: &Surroundings,
    id: FuncId,
    entry_heat: Heat,
    convention: &Convention,
    chooses_registers: bool,
) -> Routine {
    let mut function = around.module.functions[id].clone();
    sink::sink_increments(&mut function);
    let order = function.reverse_postorder();

    let mut routine = Routine::new(RoutineId::Function(id), function.name.clone());
    routine.results = convention.result_lanes();
    routine.is_interrupt = function.abi == ir::Abi::Interrupt;
    routine.slots = function.slots.values().map(|slot| slot.bytes).collect();
    routine.blocks = heat::estimate(&function, entry_heat)
        .values()
        .map(|&heat| Block::new(Vec::new(), Exit::Never, heat))
        .collect();
    let mut selector = Selector {
        around,
        function: &function,
        convention,
        usage: usage::survey(&function, &order),
        ranges: ranges::analyse(&function, &order),
        locations: Table::filled(function.values.len(), Location::Undefined),
        is_selected: Table::filled(function.blocks.len(), false),
        has_far_frame: function
            .slots
            .values()
            .map(|slot| u64::from(slot.bytes) + 1)
            .sum::<u64>()
            > NEAR_FRAME_BYTES,
        routine,
        current: Routine::ENTRY,
        origin: None,
        computed: Vec::new(),
    };
    for &param in order
        .iter()
        .flat_map(|&block| &function.blocks[block].params)
    {
        selector.locations[param] = Location::Reg(selector.routine.new_register());
    }
    selector.receive_arguments(chooses_registers);
    for block in order {
        selector.block(block);
    }
    selector.routine
}

impl Selector<'_> {
    fn block(&mut self, block: ir::Block) {
        self.current = Label(block.0);
        self.is_selected[block] = true;
        self.computed.clear();
        let data = &self.function.blocks[block];
        for &inst in &data.insts {
            let inst = &self.function.insts[inst];
            self.origin = inst.origin;
            self.inst(&inst.op, &inst.results);
        }
        self.origin = data.terminator_origin.or(self.origin);
        self.terminator(block, &data.terminator);
    }

    fn inst(&mut self, op: &ir::Op, results: &[Value]) {
        let location = match *op {
            ir::Op::Const(bits) => {
                Location::Constant(Constant::number(self.size(results[0]).signed(bits as i32)))
            }
            ir::Op::Undefined => Location::Undefined,
            ir::Op::Address(symbol) => Location::Constant(self.around.placement.address_of(symbol)),
            ir::Op::SlotAddress(slot) => self.slot_address(slot),
            ir::Op::Offset(base, bytes) => self.offset(results[0], base, bytes),
            ir::Op::Unary(op, operand) => self.unary(op, operand, self.size(results[0])),
            ir::Op::Binary(op, left, right) => {
                Location::Reg(self.binary(op, left, right, results[0]))
            }
            ir::Op::Compare(condition, left, right) => {
                let mask = self.compare_to_mask(condition, left, right);
                self.emit(Op::Neg, Size::Byte, Operand::None, mask);
                Location::Reg(mask)
            }
            ir::Op::Load { address, volatile } => {
                let memory = Memory {
                    volatile,
                    ..self.memory(address)
                };
                Location::Reg(self.copy_of(self.size(results[0]), memory))
            }
            ir::Op::Store {
                address,
                value,
                volatile,
            } => return self.store(address, value, volatile),
            ir::Op::Copy {
                to,
                from,
                bytes,
                align,
            } => return self.copy(to, from, bytes, align),
            ir::Op::Fill {
                to,
                value,
                count,
                align,
            } => return self.fill(to, value, count, align),
            ir::Op::Discard(_) => return,
            ir::Op::Call(callee, ref args) => return self.call(callee, args, results),
            ir::Op::Intrinsic(intrinsic, ref args) => {
                return self.intrinsic(intrinsic, args, results);
            }
            ir::Op::Check {
                condition,
                left,
                right,
                message,
            } => return self.check(condition, left, right, message),
        };
        self.locations[results[0]] = location;
    }

    fn store(&mut self, address: Value, value: Value, volatile: bool) {
        if volatile || !matches!(self.locations[value], Location::Undefined) {
            let source = self.operand(value);
            let memory = Memory {
                volatile,
                ..self.memory(address)
            };
            self.emit(Op::Move, self.size(value), source, memory);
        }
    }

    fn intrinsic(&mut self, intrinsic: Intrinsic, args: &[Value], results: &[Value]) {
        match intrinsic {
            Intrinsic::ReadStatus => {
                let status = self.compute(Op::ReadStatus, Size::Word, Operand::None);
                self.locations[results[0]] = Location::Reg(status);
            }
            Intrinsic::WriteStatus => {
                let status = self.operand(args[0]);
                self.emit(Op::WriteStatus, Size::Word, status, Operand::None);
            }
            Intrinsic::WaitForInterrupt => self.push(Inst::bare(Op::Stop)),
            Intrinsic::Fence if let &[address, local] = args => self.mark(address, local),
            Intrinsic::Fence => self.push(Inst::bare(Op::Fence)),
            Intrinsic::IsConstant => {
                let no = self.copy_of(Size::Byte, 0);
                self.locations[results[0]] = Location::Reg(no);
            }
            Intrinsic::Unshared => {}
            Intrinsic::Float => unreachable!("the front end refuses floats at run time"),
        }
    }

    fn size(&self, value: Value) -> Size {
        Size::of(self.function.ty(value))
    }

    fn heat(&self) -> Heat {
        self.routine.blocks[self.current].heat
    }

    fn push(&mut self, inst: Inst) {
        self.routine.blocks[self.current].insts.push(Inst {
            origin: self.origin,
            ..inst
        });
    }

    fn emit(
        &mut self,
        op: Op,
        size: Size,
        source: impl Into<Operand>,
        destination: impl Into<Operand>,
    ) {
        self.push(Inst::new(op, size, source, destination));
    }

    /// Emits an instruction into a new register.
    fn compute(&mut self, op: Op, size: Size, source: impl Into<Operand>) -> Reg {
        let result = self.routine.new_register();
        self.emit(op, size, source, result);
        result
    }

    fn copy_of(&mut self, size: Size, source: impl Into<Operand>) -> Reg {
        self.compute(Op::Move, size, source)
    }

    fn new_block(&mut self, heat: Heat) -> Label {
        self.routine
            .blocks
            .push(Block::new(Vec::new(), Exit::Never, heat))
    }

    fn end_block(&mut self, exit: Exit) {
        let block = &mut self.routine.blocks[self.current];
        (block.exit, block.exit_origin) = (exit, self.origin);
    }

    fn recall(&self, computation: Computation) -> Option<Reg> {
        self.computed
            .iter()
            .rev()
            .find(|(known, _)| *known == computation)
            .map(|&(_, reg)| reg)
    }

    /// The value's constant, sign-extended.
    fn number(&self, value: Value) -> Option<i32> {
        match self.locations[value] {
            Location::Constant(constant) => constant.as_number(),
            _ => None,
        }
    }

    /// A register or an immediate.
    fn operand(&mut self, value: Value) -> Operand {
        match self.locations[value] {
            Location::Constant(constant) => constant.into(),
            _ => self.register(value).into(),
        }
    }

    fn register(&mut self, value: Value) -> Reg {
        if let Location::Reg(reg) = self.locations[value] {
            return reg;
        }
        let reg = self.routine.new_register();
        self.move_to(value, reg);
        reg
    }

    fn move_to(&mut self, value: Value, to: Reg) {
        let size = self.size(value);
        match self.locations[value] {
            Location::Undefined => self.emit(Op::Undefined, size, Operand::None, to),
            Location::Reg(reg) => self.emit(Op::Move, size, reg, to),
            Location::Constant(constant) => self.emit(Op::Move, size, constant, to),
            Location::Address(memory) => self.load_address(memory, to),
        }
    }

    /// If the value is an extension: of what, and whether with its sign.
    fn extension(&self, value: Value) -> Option<(Value, bool)> {
        match *self.function.op_of(value)? {
            ir::Op::Unary(UnaryOp::ZeroExtend, narrow) => Some((narrow, false)),
            ir::Op::Unary(UnaryOp::SignExtend, narrow) => Some((narrow, true)),
            _ => None,
        }
    }

    /// The low bits of a value, without an extension that does not reach them.
    fn low(&mut self, value: Value, size: Size) -> Operand {
        if let Some(number) = self.number(value) {
            return size.signed(number).into();
        }
        match self.extension(value) {
            _ if size == self.size(value) => self.operand(value),
            Some((narrow, _)) if self.size(narrow) >= size => self.low(narrow, size),
            Some((narrow, signed)) if self.usage[value].count == 1 => {
                self.extended(narrow, signed, size)
            }
            _ => self.register(value).into(),
        }
    }
}
