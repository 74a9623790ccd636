//! The decode table: the specialised handler for each opcode.

use std::sync::LazyLock;

use super::Core;
use super::alu::{self, Operator};
use super::instructions::{arithmetic, flow, movement, multiply, system};
use super::operand::{
    AbsoluteLong, AbsoluteShort, AddressRegister, AnyMemory, Byte, DataRegister, Displacement,
    Immediate, Indexed, Indirect, Long, PcDisplacement, PcIndexed, PostIncrement, PreDecrement,
    Quick, Source, Width, Word,
};
use super::step::Step;
use crate::decode::decode;
use crate::instruction::{
    Binary, Bit, Extended, Form, Instruction, Mode, Operand, Operation, Shift, Size, Unary,
};

/// Takes the opcode and the address after it, and gives the address of the next instruction.
pub type Handler = fn(&mut Core, u32, u32) -> u32;

pub type Handlers = [Handler; 1 << 16];

pub fn handlers() -> &'static Handlers {
    static HANDLERS: LazyLock<Box<Handlers>> = LazyLock::new(|| {
        let handlers: Vec<_> = (0..=u16::MAX)
            .map(|opcode| decode(opcode).map_or(ILLEGAL, select))
            .collect();
        handlers
            .try_into()
            .expect("there is one handler for each opcode")
    });
    &HANDLERS
}

/// Makes a handler of a function from `instructions`.
macro_rules! handler {
    ($instruction:expr) => {
        (|core, opcode, pc| {
            let mut step = Step::new(core, opcode, pc);
            let outcome = $instruction(&mut step);
            step.finish(outcome)
        }) as Handler
    };
}

/// Evaluates `$body` with `$alias` as the type of the mode, which must be in the named class. The
/// class `rare` stands for a data register or any memory, and `$extra` adds modes to a class.
macro_rules! by_mode {
    ($mode:expr, $alias:ident in any => $body:expr) => {
        by_mode!($mode, $alias in data AddressRegister => $body)
    };
    ($mode:expr, $alias:ident in data $($extra:ident)* => $body:expr) => {
        by_mode!($mode, $alias in alterable PcDisplacement PcIndexed Immediate $($extra)* => $body)
    };
    ($mode:expr, $alias:ident in alterable $($extra:ident)* => $body:expr) => {
        by_mode!($mode, $alias in extended DataRegister Indirect PostIncrement PreDecrement
            $($extra)* => $body)
    };
    ($mode:expr, $alias:ident in control => $body:expr) => {
        by_mode!($mode, $alias in extended Indirect PcDisplacement PcIndexed => $body)
    };
    ($mode:expr, $alias:ident in extended $($extra:ident)* => $body:expr) => {
        by_mode!($mode, $alias in [Displacement Indexed AbsoluteShort AbsoluteLong $($extra)*]
            => $body, else unreachable!("the decoder allows no other mode"))
    };
    ($mode:expr, $alias:ident in rare $($extra:ident)* => $body:expr) => {
        by_mode!($mode, $alias in [DataRegister $($extra)*] => $body,
            else { type $alias = AnyMemory; $body })
    };
    ($mode:expr, $alias:ident in [$($name:ident)*] => $body:expr, else $otherwise:expr) => {
        match $mode {
            $(Mode::$name => { type $alias = $name; $body })*
            #[allow(unreachable_patterns, reason = "the class `any` leaves no mode out")]
            _ => $otherwise,
        }
    };
}

/// Evaluates `$body` with `$alias` as the type of the size.
macro_rules! by_size {
    ($size:expr, $alias:ident => $body:expr) => {
        match $size {
            Some(Size::Byte) => { type $alias = Byte; $body }
            size => by_size!(size, $alias in word or long => $body),
        }
    };
    ($size:expr, $alias:ident in word or long => $body:expr) => {
        match $size {
            Some(Size::Long) => { type $alias = Long; $body }
            _ => { type $alias = Word; $body }
        }
    };
}

/// Evaluates `$body` with `$name` as a constant for the condition.
macro_rules! by_condition {
    ($condition:expr, $name:ident => $body:expr) => {
        by_condition!($condition, $name in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] => $body)
    };
    ($condition:expr, $name:ident in [$($value:literal)*] => $body:expr) => {
        [$({ const $name: u8 = $value; $body }),*][usize::from($condition)]
    };
}

const ILLEGAL: Handler = handler!(system::illegal);

/// An operand's mode. Operands that have none count as immediate.
fn mode(operand: Option<Operand>) -> Mode {
    match operand {
        Some(Operand::Effective(mode, _)) => mode,
        _ => Mode::Immediate,
    }
}

fn select(instruction: Instruction) -> Handler {
    let (size, source, destination) = (
        instruction.size,
        mode(instruction.source),
        mode(instruction.destination),
    );
    match instruction.operation {
        Operation::Binary(operator, form) => match operator {
            Binary::Add => additive::<alu::Add>(instruction, form),
            Binary::Subtract => additive::<alu::Subtract>(instruction, form),
            Binary::Compare => compare(instruction, form),
            Binary::And => logic::<alu::And>(instruction, form),
            Binary::Or => logic::<alu::Or>(instruction, form),
            Binary::ExclusiveOr => logic_to_operand::<alu::ExclusiveOr>(instruction, form),
        },
        Operation::Bit(Bit::Test) if destination == Mode::Immediate => {
            handler!(arithmetic::bit_in_immediate::<alu::TestBit>)
        }
        Operation::Bit(Bit::Test) => bit::<alu::TestBit, 2>(source, destination),
        Operation::Bit(Bit::Change) => bit::<alu::ChangeBit, 2>(source, destination),
        Operation::Bit(Bit::Clear) => bit::<alu::ClearBit, 4>(source, destination),
        Operation::Bit(Bit::Set) => bit::<alu::SetBit, 2>(source, destination),
        Operation::Branch(condition) if size == Some(Size::Byte) => {
            by_condition!(condition, C => handler!(flow::branch::<Byte, C>))
        }
        Operation::Branch(condition) => {
            by_condition!(condition, C => handler!(flow::branch::<Word, C>))
        }
        Operation::BranchToSubroutine if size == Some(Size::Byte) => {
            handler!(flow::branch_to_subroutine::<Byte>)
        }
        Operation::BranchToSubroutine => handler!(flow::branch_to_subroutine::<Word>),
        Operation::Check => by_mode!(source, S in rare Immediate => handler!(system::check::<S>)),
        Operation::CompareMemory => by_size!(size, W => handler!(arithmetic::compare_memory::<W>)),
        Operation::DecrementAndBranch(condition) => {
            by_condition!(condition, C => handler!(flow::decrement_and_branch::<C>))
        }
        Operation::DivideSigned => {
            by_mode!(source, S in rare Immediate => handler!(multiply::divide::<S, true>))
        }
        Operation::DivideUnsigned => {
            by_mode!(source, S in rare Immediate => handler!(multiply::divide::<S, false>))
        }
        Operation::Exchange => handler!(movement::exchange),
        Operation::Extended(Extended::Add) => {
            by_size!(size, W => extended::<alu::AddExtended, W, false>(source))
        }
        Operation::Extended(Extended::Subtract) => {
            by_size!(size, W => extended::<alu::SubtractExtended, W, false>(source))
        }
        Operation::Extended(Extended::AddDecimal) => {
            extended::<alu::AddDecimal, Byte, true>(source)
        }
        Operation::Extended(Extended::SubtractDecimal) => {
            extended::<alu::SubtractDecimal, Byte, true>(source)
        }
        Operation::Jump => by_mode!(destination, S in control => handler!(flow::jump::<S>)),
        Operation::JumpToSubroutine => {
            by_mode!(destination, S in control => handler!(flow::jump_to_subroutine::<S>))
        }
        Operation::Link => handler!(movement::link),
        Operation::LoadAddress => {
            by_mode!(source, S in control => handler!(movement::load_address::<S>))
        }
        Operation::Move => any_move(instruction),
        Operation::MoveMultiple => {
            by_size!(size, W in word or long => move_multiple::<W>(source, destination))
        }
        Operation::MovePeripheral if source == Mode::DataRegister => {
            by_size!(size, W in word or long => handler!(movement::peripheral::<W, true>))
        }
        Operation::MovePeripheral => {
            by_size!(size, W in word or long => handler!(movement::peripheral::<W, false>))
        }
        Operation::MoveQuick => handler!(movement::quick),
        Operation::MultiplySigned => {
            by_mode!(source, S in rare Immediate => handler!(multiply::multiply_signed::<S>))
        }
        Operation::MultiplyUnsigned => {
            by_mode!(source, S in rare Immediate => handler!(multiply::multiply_unsigned::<S>))
        }
        Operation::Nothing => handler!(system::no_operation),
        Operation::PushAddress => {
            by_mode!(destination, S in control => handler!(movement::push_address::<S>))
        }
        Operation::Reset => handler!(system::reset),
        Operation::ReturnAndRestore => handler!(flow::return_and_restore),
        Operation::ReturnFromException => handler!(system::return_from_exception),
        Operation::ReturnFromSubroutine => handler!(flow::return_from_subroutine),
        Operation::Set(_) => by_mode!(destination, D in rare => handler!(flow::set::<D>)),
        Operation::Shift(operator) => match operator {
            Shift::ArithmeticLeft => shift::<alu::ArithmeticLeft>(instruction),
            Shift::ArithmeticRight => shift::<alu::ArithmeticRight>(instruction),
            Shift::LogicalLeft => shift::<alu::LogicalLeft>(instruction),
            Shift::LogicalRight => shift::<alu::LogicalRight>(instruction),
            Shift::RotateExtendedLeft => shift::<alu::RotateExtendedLeft>(instruction),
            Shift::RotateExtendedRight => shift::<alu::RotateExtendedRight>(instruction),
            Shift::RotateLeft => shift::<alu::RotateLeft>(instruction),
            Shift::RotateRight => shift::<alu::RotateRight>(instruction),
        },
        Operation::SignExtend if size == Some(Size::Word) => {
            handler!(arithmetic::sign_extend::<Byte, Word>)
        }
        Operation::SignExtend => handler!(arithmetic::sign_extend::<Word, Long>),
        Operation::Stop => handler!(system::stop),
        Operation::Swap => handler!(movement::swap),
        Operation::Test => by_size!(size, W => test::<W>(destination)),
        Operation::TestAndSet => {
            by_mode!(destination, D in rare => handler!(arithmetic::test_and_set::<D>))
        }
        Operation::Trap => handler!(system::trap),
        Operation::TrapOnOverflow => handler!(system::trap_on_overflow),
        Operation::Unary(operator) => by_size!(size, W => unary::<W>(operator, destination)),
        Operation::Unlink => handler!(movement::unlink),
    }
}

fn any_move(instruction: Instruction) -> Handler {
    let (source, destination) = (mode(instruction.source), mode(instruction.destination));
    match (instruction.source, instruction.destination) {
        (Some(Operand::StatusRegister), _) => {
            by_mode!(destination, D in rare => handler!(system::move_from_status::<D>))
        }
        (_, Some(Operand::StatusRegister)) => {
            by_mode!(source, S in rare Immediate => handler!(system::move_to_status::<S, true>))
        }
        (_, Some(Operand::ConditionCodes)) => {
            by_mode!(source, S in rare Immediate => handler!(system::move_to_status::<S, false>))
        }
        (Some(Operand::UserStackPointer), _) => handler!(system::move_from_user_stack_pointer),
        (_, Some(Operand::UserStackPointer)) => handler!(system::move_to_user_stack_pointer),
        _ if destination == Mode::AddressRegister => {
            by_size!(instruction.size, W in word or long => {
                by_mode!(source, S in any => {
                    handler!(movement::to_address_register::<W, S>)
                })
            })
        }
        _ => {
            by_size!(instruction.size, W => {
                by_mode!(source, S in any => {
                    plain_move::<W, S>(destination)
                })
            })
        }
    }
}

fn plain_move<W: Width, S: Source>(destination: Mode) -> Handler {
    match destination {
        Mode::DataRegister => handler!(movement::to_data_register::<W, S>),
        Mode::Indirect => handler!(movement::to_indirect::<W, S, false>),
        Mode::PostIncrement => handler!(movement::to_indirect::<W, S, true>),
        Mode::PreDecrement => handler!(movement::to_predecrement::<W, S>),
        _ => by_mode!(destination, D in extended => handler!(movement::to_memory::<W, S, D>)),
    }
}

fn move_multiple<W: Width>(source: Mode, destination: Mode) -> Handler {
    match (source, destination) {
        (_, Mode::PreDecrement) => handler!(movement::push_multiple::<W>),
        (Mode::PostIncrement, _) => handler!(movement::load_multiple::<W, Indirect, true>),
        (Mode::Immediate, _) => handler!(movement::store_multiple::<W, AnyMemory>),
        _ => handler!(movement::load_multiple::<W, AnyMemory, false>),
    }
}

fn additive<O: Operator>(instruction: Instruction, form: Form) -> Handler {
    match form {
        Form::ToDataRegister => to_data_register::<O>(instruction),
        Form::ToAddressRegister => to_address_register::<O>(instruction),
        Form::FromDataRegister => to_operand::<O, DataRegister>(instruction),
        Form::Immediate => to_operand::<O, Immediate>(instruction),
        Form::Quick if mode(instruction.destination) == Mode::AddressRegister => {
            handler!(arithmetic::quick_to_address_register::<O>)
        }
        Form::Quick => to_operand::<O, Quick>(instruction),
    }
}

fn compare(instruction: Instruction, form: Form) -> Handler {
    match form {
        Form::ToDataRegister => to_data_register::<alu::Compare>(instruction),
        Form::ToAddressRegister => to_address_register::<alu::Compare>(instruction),
        _ => to_operand::<alu::Compare, Immediate>(instruction),
    }
}

fn logic<O: Operator>(instruction: Instruction, form: Form) -> Handler {
    match form {
        Form::ToDataRegister => to_data_register::<O>(instruction),
        _ => logic_to_operand::<O>(instruction, form),
    }
}

fn logic_to_operand<O: Operator>(instruction: Instruction, form: Form) -> Handler {
    match (form, instruction.destination) {
        (_, Some(Operand::StatusRegister)) => handler!(system::logic_to_status::<O, true>),
        (_, Some(Operand::ConditionCodes)) => handler!(system::logic_to_status::<O, false>),
        (Form::Immediate, _) => to_operand::<O, Immediate>(instruction),
        _ => to_operand::<O, DataRegister>(instruction),
    }
}

fn to_data_register<O: Operator>(instruction: Instruction) -> Handler {
    by_size!(instruction.size, W => {
        by_mode!(mode(instruction.source), S in any => {
            handler!(arithmetic::to_data_register::<O, W, S>)
        })
    })
}

fn to_address_register<O: Operator>(instruction: Instruction) -> Handler {
    by_size!(instruction.size, W in word or long => {
        by_mode!(mode(instruction.source), S in any => {
            handler!(arithmetic::to_address_register::<O, W, S>)
        })
    })
}

fn to_operand<O: Operator, S: Source>(instruction: Instruction) -> Handler {
    by_size!(instruction.size, W => {
        by_mode!(mode(instruction.destination), D in alterable => {
            handler!(arithmetic::to_operand::<O, W, S, D>)
        })
    })
}

fn extended<O: Operator, W: Width, const DECIMAL: bool>(mode: Mode) -> Handler {
    match mode {
        Mode::DataRegister => handler!(arithmetic::extended_in_registers::<O, W, DECIMAL>),
        _ => handler!(arithmetic::extended_in_memory::<O, W>),
    }
}

fn test<W: Width>(mode: Mode) -> Handler {
    by_mode!(mode, S in alterable => handler!(arithmetic::test::<W, S>))
}

fn unary<W: Width>(operator: Unary, mode: Mode) -> Handler {
    match operator {
        Unary::Clear => {
            by_mode!(mode, D in alterable => {
                handler!(arithmetic::with_constant::<alu::And, W, D, 0>)
            })
        }
        Unary::Not => {
            by_mode!(mode, D in rare => {
                handler!(arithmetic::with_constant::<alu::ExclusiveOr, W, D, { u32::MAX }>)
            })
        }
        Unary::Negate => {
            by_mode!(mode, D in rare => handler!(arithmetic::negate::<alu::Subtract, W, D, false>))
        }
        Unary::NegateExtended => {
            by_mode!(mode, D in rare => {
                handler!(arithmetic::negate::<alu::SubtractExtended, W, D, false>)
            })
        }
        Unary::NegateDecimal => {
            by_mode!(mode, D in rare => {
                handler!(arithmetic::negate::<alu::SubtractDecimal, Byte, D, true>)
            })
        }
    }
}

/// `CLOCKS` is the operation's least idle time on a data register.
fn bit<O: Operator, const CLOCKS: u32>(number: Mode, destination: Mode) -> Handler {
    match (number, destination) {
        (Mode::DataRegister, Mode::DataRegister) => {
            handler!(arithmetic::bit_in_register::<O, DataRegister, CLOCKS>)
        }
        (_, Mode::DataRegister) => handler!(arithmetic::bit_in_register::<O, Immediate, CLOCKS>),
        (Mode::DataRegister, _) => {
            handler!(arithmetic::to_operand::<O, Byte, DataRegister, AnyMemory>)
        }
        _ => handler!(arithmetic::to_operand::<O, Byte, Immediate, AnyMemory>),
    }
}

fn shift<O: Operator>(instruction: Instruction) -> Handler {
    match instruction.source {
        None => handler!(arithmetic::shift_memory::<O, AnyMemory>),
        Some(Operand::Quick(_)) => {
            by_size!(instruction.size, W => handler!(arithmetic::shift_register::<O, W, Quick>))
        }
        Some(_) => {
            by_size!(instruction.size, W => {
                handler!(arithmetic::shift_register::<O, W, DataRegister>)
            })
        }
    }
}
