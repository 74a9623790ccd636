//! Exceptions that no program handles, and calls that are given bad addresses.

use x4k_console::cpu::{ADDRESS_MASK, AccessKind, Activity, Exception, Fault, Vector};
use x4k_console::{Answer, Console};

use crate::calls::{Outcome, Service};
use crate::machine::Machine;
use crate::rom::{self, Routine};

/// Exceptions whose frames do not say exactly where they arose, so the host sees them first.
pub const IMPRECISE_EXCEPTIONS: [Vector; 4] = [
    Vector::BUS_ERROR,
    Vector::ADDRESS_ERROR,
    Vector::DIVIDE_BY_ZERO,
    Vector::CHK,
];

/// As on the real machine, a vector that nobody has set has its own number in the top byte.
pub fn unset_vector(vector: Vector) -> u32 {
    u32::from(vector.0) << 24 | rom::stub(Service::Unhandled)
}

pub fn is_unhandled(console: &Console, vector: Vector) -> bool {
    console.memory().long(vector.address()) & ADDRESS_MASK == rom::stub(Service::Unhandled)
}

impl Machine<'_> {
    /// What becomes of a call that used a bad address, or found the program lost.
    pub fn crash(&mut self) -> Option<Answer> {
        let Some((address, kind)) = self.bad_access else {
            return self.fatal.map(Answer::Fault);
        };
        if !is_unhandled(self.console, Vector::BUS_ERROR) && self.console.peek(address).is_none() {
            let cpu = self.cpu();
            (cpu.a[0], cpu.pc, cpu.activity) =
                (address, Routine::Probe.address(), Activity::Running);
            return Some(Answer::Resume);
        }
        let fault = Some(Fault {
            address,
            kind,
            program_space: false,
            instruction_register: 0,
        });
        Some(Answer::Fault(Exception {
            fault,
            ..exception_at(Vector::BUS_ERROR, self.caller)
        }))
    }
}

fn exception_at(vector: Vector, address: u32) -> Exception {
    Exception {
        vector,
        instruction_address: address,
        return_address: address,
        fault: None,
        interrupt_level: None,
    }
}

/// Pops the exception's frame, so that the report shows the machine as the program left it.
pub fn end_with(m: &mut Machine, vector: Vector) -> Outcome {
    let mut frame = m.cpu().a[7] & ADDRESS_MASK;
    let mut fault = None;
    if matches!(vector, Vector::BUS_ERROR | Vector::ADDRESS_ERROR) {
        let was_read = m.word(frame) & 0x10 != 0;
        fault = Some(Fault {
            address: m.long(frame + 2),
            kind: [AccessKind::Write, AccessKind::Read][usize::from(was_read)],
            program_space: false,
            instruction_register: m.word(frame + 6),
        });
        frame += 8;
    }
    let has_run = matches!(vector.0, 2 | 3 | 5..=7 | 32..=47);
    let (sr, next) = (m.word(frame), m.long(frame + 2));
    let address = next.wrapping_sub(2 * u32::from(has_run));
    m.fatal = Some(Exception {
        fault,
        ..exception_at(vector, address)
    });
    m.jump(sr, address, frame + 6)
}

pub fn unhandled_exception(m: &mut Machine) -> Outcome {
    let vector = Vector((m.cpu().pc >> 24) as u8);
    end_with(m, vector)
}
