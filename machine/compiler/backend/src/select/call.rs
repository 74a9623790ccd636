//! Both sides of a call.

use x4k_ir::{Callee, Function, Type, Value};

use super::{Location, Selector};
use crate::code::{Anchor, Constant, Memory, Op, Operand, Reg, RoutineId, Size};
use crate::convention::{Convention, Place, class_of};
use crate::link::firmware_call_address;

impl Selector<'_> {
    pub(super) fn receive_arguments(&mut self, chooses_registers: bool) {
        let params = &self.function.blocks[Function::ENTRY].params;
        let mut on_stack = Vec::new();
        for (&param, &(place, size)) in params.iter().zip(&self.convention.params) {
            let reg = self.register(param);
            match place {
                Place::Register(_) if chooses_registers => self
                    .routine
                    .params
                    .push((reg, class_of(self.function.ty(param)))),
                Place::Register(fixed) => self.emit(Op::Move, size, fixed, reg),
                Place::Stack(offset) => on_stack.push((offset, size, reg)),
            }
        }
        for (offset, size, reg) in on_stack {
            let memory = self.frame_memory(Anchor::Arguments, offset);
            self.emit(Op::Move, size, memory, reg);
        }
    }

    pub(super) fn give_results(&mut self, values: &[Value]) {
        self.put_in_places(values, &self.convention.results, |selector, offset| {
            selector.frame_memory(Anchor::Arguments, offset)
        });
    }

    pub(super) fn call(&mut self, callee: Callee, args: &[Value], results: &[Value]) {
        let (address, known) = match callee {
            Callee::Direct(id) => {
                let id = RoutineId::Function(id);
                (
                    Memory::absolute(Constant::at(Anchor::Routine(id))),
                    self.around.conventions.get(&id),
                )
            }
            Callee::Indirect(pointer) => (self.memory(pointer), None),
            Callee::Firmware(number) => (
                Memory::absolute(Constant::number(firmware_call_address(
                    self.around.placement,
                    number,
                ))),
                None,
            ),
        };
        let types = |values: &[Value]| -> Vec<Type> {
            values
                .iter()
                .map(|&value| self.function.ty(value))
                .collect()
        };
        let convention = known
            .cloned()
            .unwrap_or_else(|| Convention::fixed(&types(args), &types(results)));
        self.routine.outgoing_bytes = self.routine.outgoing_bytes.max(convention.stack_bytes());
        self.put_in_places(args, &convention.params, |_, offset| {
            Memory::frame(Anchor::Zero, offset)
        });
        self.emit(
            Op::Call(convention.call()),
            Size::Long,
            address,
            Operand::None,
        );
        for (&result, reg) in results.iter().zip(self.take_results(&convention)) {
            self.locations[result] = Location::Reg(reg);
        }
    }

    /// The stack goes first, then what frees a register, so that few are taken at once.
    fn put_in_places(
        &mut self,
        values: &[Value],
        places: &[(Place, Size)],
        stack: impl Fn(&mut Self, i32) -> Memory,
    ) {
        let mut moves: Vec<_> = values.iter().zip(places).collect();
        moves.sort_by_key(|&(&value, (place, _))| {
            (
                matches!(place, Place::Register(_)),
                !matches!(self.locations[value], Location::Reg(_)),
            )
        });
        for (&value, &(place, size)) in moves {
            match place {
                Place::Register(reg) => self.move_to(value, reg),
                Place::Stack(offset) => {
                    let (source, memory) = (self.operand(value), stack(self, offset));
                    self.emit(Op::Move, size, source, memory);
                }
            }
        }
    }

    pub(super) fn take_results(&mut self, convention: &Convention) -> Vec<Reg> {
        let registers: Vec<Reg> = convention
            .results
            .iter()
            .map(|_| self.routine.new_register())
            .collect();
        let mut moves: Vec<_> = convention.results.iter().zip(&registers).collect();
        moves.sort_by_key(|((place, _), _)| matches!(place, Place::Stack(_)));
        for (&(place, size), &reg) in moves {
            match place {
                Place::Register(fixed) => self.emit(Op::Move, size, fixed, reg),
                Place::Stack(offset) => {
                    self.emit(Op::Move, size, Memory::frame(Anchor::Zero, offset), reg)
                }
            }
        }
        registers
    }
}
