//! What the dispatchers keep on the stack, and the ways into and out of a call.

use x4k_console::cpu::{ADDRESS_MASK, Status, Vector};

use crate::calls::{FAILED, Family, Outcome, Unusual};
use crate::crash::end_with;
use crate::machine::Machine;
use crate::rom::{self, Routine};
use crate::{dos, fpack, work};

/// d1-d7 and a0-a6, which lie under a DOS call's frame.
pub const SAVED_REGISTER_BYTES: u32 = 14 * 4;

impl Machine<'_> {
    /// Looks up the stack for the dispatcher's return address, past whatever hooks have pushed.
    pub fn find_caller(&mut self, family: Family) {
        const MAX_DEPTH: u32 = 256;
        let (mark, distance) = match family {
            Family::Iocs => (rom::IOCS_RETURN, 10),
            Family::Dos => (Routine::DosReturn.address(), 4 + SAVED_REGISTER_BYTES),
            Family::Fpack => (Routine::FpackReturn.address(), 8),
            Family::Service => return,
        };
        let (stack, memory) = (self.console.cpu().a[7], self.console.memory());
        let mut slots = (0..MAX_DEPTH).step_by(2).map(|at| stack.wrapping_add(at));
        let found = slots.find(|&slot| memory.long(slot) == mark);
        self.frame = found.map(|slot| (slot & ADDRESS_MASK) + distance);
        let next = memory.long(self.frame.map_or(stack, |frame| frame + 2));
        self.caller = next.wrapping_sub(2) & ADDRESS_MASK;
    }

    /// The caller's SR, where it goes on, and the supervisor's stack pointer by then.
    pub fn caller_state(&mut self) -> Result<(u16, u32, u32), Unusual> {
        let frame = self.frame.ok_or(FAILED)?;
        Ok((self.word(frame), self.long(frame + 2), frame + 6))
    }

    /// Leaves a call by another way than its return.
    pub fn jump(&mut self, sr: u16, pc: u32, supervisor_stack: u32) -> Outcome {
        let cpu = self.cpu();
        cpu.set_sr(Status::SUPERVISOR.bits());
        (cpu.pc, cpu.a[7]) = (pc, supervisor_stack);
        cpu.set_sr(sr);
        Err(Unusual::Jumped)
    }

    /// The part of an IOCS call's return that comes before the `rte`.
    pub fn restore_iocs_caller(&mut self) -> Result<(), Unusual> {
        let frame = self.frame.ok_or(FAILED)?;
        let outer_call = self.word(frame - 6);
        self.set_word(work::CURRENT_IOCS_CALL, outer_call);
        self.cpu().a[0] = self.long(frame - 4);
        Ok(())
    }

    /// Likewise for a DOS call.
    pub fn restore_dos_caller(&mut self) -> Result<(), Unusual> {
        let frame = self.frame.ok_or(FAILED)?;
        let saved = frame - SAVED_REGISTER_BYTES;
        let registers: [u32; 14] = std::array::from_fn(|at| self.long(saved + 4 * at as u32));
        self.cpu().d[1..].copy_from_slice(&registers[..7]);
        self.cpu().a[..7].copy_from_slice(&registers[7..]);
        let depth = self.word(work::DOS_DEPTH);
        self.set_word(work::DOS_DEPTH, depth.saturating_sub(1));
        Ok(())
    }

    /// Enters supervisor mode on the user's stack for 0, or else leaves it with that as the SSP.
    pub fn switch_mode(&mut self, new_stack: u32, refusal: i32) -> Outcome {
        let (sr, pc, stack) = self.caller_state()?;
        let supervisor = Status::SUPERVISOR.bits();
        // A program that was refused often hands the refusal back as its old stack.
        let (result, sr, new_stack) = match (new_stack as i32, sr & supervisor != 0) {
            (0, false) => (stack, sr | supervisor, self.cpu().usp()),
            (1.., true) => {
                self.cpu().inactive_sp = stack;
                (0, sr & !supervisor, new_stack)
            }
            (1.., false) => (0, sr, new_stack),
            _ => (refusal as u32, sr, stack),
        };
        self.cpu().d[0] = result;
        self.jump(sr, pc, new_stack)
    }
}

/// Calls a DOS or FPACK handler as the real dispatchers do, with a6 at the caller's arguments.
pub fn enter_line_f(m: &mut Machine) -> Outcome {
    let frame = m.cpu().a[7] & ADDRESS_MASK;
    let (sr, pc) = (m.word(frame), m.long(frame + 2));
    m.caller = pc & ADDRESS_MASK;
    let (vector, way_back) = match m.word(pc).to_be_bytes() {
        [0xff, number] => {
            let cpu = m.cpu().clone();
            for &register in cpu.d[1..].iter().chain(&cpu.a[..7]).rev() {
                m.push(register);
            }
            let depth = m.word(work::DOS_DEPTH);
            if depth == 0 {
                m.set_byte(work::OUTER_DOS_CALL, number);
                m.set_long(
                    work::OUTER_DOS_STACK,
                    frame.wrapping_sub(SAVED_REGISTER_BYTES),
                );
            }
            m.set_word(work::DOS_DEPTH, depth.wrapping_add(1));
            m.spend(1, 200);
            (dos::vector_address(number), Routine::DosReturn)
        }
        [0xfe, number] => {
            let a6 = m.cpu().a[6];
            m.push(a6);
            (fpack::vector_address(number), Routine::FpackReturn)
        }
        _ => return end_with(m, Vector::LINE_F),
    };
    m.set_long(frame + 2, pc.wrapping_add(2));
    m.push(way_back.address());
    let was_supervisor = sr & Status::SUPERVISOR.bits() != 0;
    let handler = m.long(vector);
    let cpu = m.cpu();
    cpu.a[6] = if was_supervisor { frame + 6 } else { cpu.usp() };
    cpu.pc = handler;
    Err(Unusual::Jumped)
}
