//! The interpreter: a table of 65,536 handlers, each specialised for its operation, size and modes.
//!
//! The inner loop watches one number, `deadline`. Whatever else needs attention (an exception, a
//! new interrupt level or mask, tracing, `STOP`, the bus ending the slice) sets it to zero.

mod access;
mod alu;
mod exceptions;
mod flags;
mod instructions;
mod operand;
mod step;
mod table;

use crate::decode::decode;
use crate::memory::Shortcut;
use crate::{
    AccessKind, Activity, Bus, Cpu, Exception, Exit, Memory, PAGE_SIZE, Permissions, Status, Vector,
};
use flags::Flags;

/// The index of A0 among the registers.
const A0: usize = 8;
const SP: usize = 15;
const LONGEST_INSTRUCTION: u32 = 10;
/// No slice ends so late that its last instruction could wrap the clock round and start it again.
const CLOCK_LIMIT: u64 = u64::MAX / 2;

/// An exception has been raised, and the instruction goes no further.
struct Abort;

type Outcome<T = ()> = Result<T, Abort>;

/// The processor during a run: a [`Cpu`] unpacked for speed, with its surroundings.
pub struct Core<'a> {
    /// D0 to D7, then A0 to A7, as index words and register lists number them.
    registers: [u32; 16],
    flags: Flags,
    /// Its registers and condition codes are stale until the run ends.
    cpu: Cpu,
    deadline: u64,
    slice_end: u64,
    raised: Option<Exception>,
    read_shortcut: Shortcut,
    write_shortcut: Shortcut,
    memory: &'a mut Memory,
    bus: &'a mut dyn Bus,
}

impl<'a> Core<'a> {
    /// Unpacks `cpu`, does `work`, and packs it again.
    pub fn with(
        cpu: &mut Cpu,
        memory: &'a mut Memory,
        bus: &'a mut dyn Bus,
        work: impl FnOnce(&mut Self) -> Exit,
    ) -> Exit {
        let mut registers = [0; 16];
        registers[..A0].copy_from_slice(&cpu.d);
        registers[A0..].copy_from_slice(&cpu.a);
        let mut core = Self {
            registers,
            flags: Flags::from_bits(cpu.sr.bits()),
            cpu: cpu.clone(),
            deadline: 0,
            slice_end: 0,
            raised: None,
            read_shortcut: Shortcut::new(Permissions::READ, cpu.is_supervisor()),
            write_shortcut: Shortcut::new(Permissions::WRITE, cpu.is_supervisor()),
            memory,
            bus,
        };
        let exit = work(&mut core);
        core.cpu.sr = Status::from_bits_truncate(core.sr());
        core.cpu.d.copy_from_slice(&core.registers[..A0]);
        core.cpu.a.copy_from_slice(&core.registers[A0..]);
        *cpu = core.cpu;
        exit
    }

    pub fn run(&mut self, until_clock: u64) -> Exit {
        self.slice_end = until_clock.min(CLOCK_LIMIT);
        while self.cpu.clock < self.slice_end {
            if self.cpu.activity == Activity::Stopped && !self.has_pending_exception() {
                let slept = self.slice_end - self.cpu.clock;
                self.cpu.sleep_clocks = self.cpu.sleep_clocks.wrapping_add(slept);
                self.cpu.clock = self.slice_end;
                break;
            }
            self.deadline = self.slice_end;
            let exit = self.advance();
            if exit != Exit::Completed {
                return exit;
            }
        }
        Exit::Completed
    }

    pub fn step(&mut self) -> Exit {
        self.advance()
    }

    pub fn resume_with(&mut self, exception: Exception) -> Exit {
        self.take(exception);
        self.settle()
    }

    /// Takes a pending exception, or executes instructions until the deadline: at least one.
    fn advance(&mut self) -> Exit {
        match self.cpu.activity {
            Activity::Halted(_) => {}
            _ if self.has_pending_exception() => self.raise_pending_exception(),
            Activity::Stopped => {}
            Activity::Running if self.cpu.sr.contains(Status::TRACE) => {
                self.cpu.trace_pending = true;
                self.execute_carefully();
            }
            Activity::Running => {
                let last_before_refresh = self.cpu.clock | self.memory.refresh_mask;
                self.deadline = self.deadline.min(last_before_refresh.saturating_add(1));
                self.execute_until_deadline();
                if self.cpu.clock > last_before_refresh {
                    self.spend(self.memory.refresh_clocks);
                }
            }
        }
        self.settle()
    }

    /// The inner loop. It checks permission only on leaving the one or two pages checked last, and
    /// leaves to `execute_carefully` any instruction that may touch a page with no shortcut.
    #[inline(never)]
    fn execute_until_deadline(&mut self) {
        let handlers = table::handlers();
        let shortcut = Shortcut::new(Permissions::EXECUTE, self.cpu.is_supervisor());
        let mut pc = self.cpu.pc;
        // Jumps check their targets, so only a debugger can have made the address odd.
        while pc & 1 == 0 && self.memory.has_shortcut(pc, shortcut) {
            let page = pc & !(PAGE_SIZE - 1);
            let mut last_start = PAGE_SIZE - LONGEST_INSTRUCTION;
            if self
                .memory
                .has_shortcut(page.wrapping_add(PAGE_SIZE), shortcut)
            {
                last_start += PAGE_SIZE;
            }
            if pc - page > last_start {
                break;
            }
            while pc.wrapping_sub(page) <= last_start {
                pc = self.dispatch(handlers, pc);
                if self.cpu.clock >= self.deadline {
                    self.cpu.pc = pc;
                    return;
                }
            }
        }
        self.cpu.pc = pc;
        self.execute_carefully();
    }

    #[inline(always)]
    fn dispatch(&mut self, handlers: &table::Handlers, pc: u32) -> u32 {
        let opcode = self.memory.word(pc);
        self.cpu.instruction_address = pc;
        handlers[usize::from(opcode)](self, opcode.into(), pc.wrapping_add(2))
    }

    /// Executes one instruction after checking each of its words, and charges their wait states.
    fn execute_carefully(&mut self) {
        let pc = self.cpu.pc;
        let length = decode(self.memory.word(pc)).map_or(2, |instruction| instruction.length());
        for address in (0..length).step_by(2).map(|offset| pc.wrapping_add(offset)) {
            if self.check_fetch(address).is_err() {
                return;
            }
            self.spend(self.memory.page(address).wait_states.into());
            self.cpu.instruction_address = pc;
        }
        self.cpu.pc = self.dispatch(table::handlers(), pc);
    }

    fn check_fetch(&mut self, address: u32) -> Outcome {
        let vector = if address & 1 != 0 {
            Vector::ADDRESS_ERROR
        } else if !self
            .memory
            .page(address)
            .allows(Permissions::EXECUTE, self.cpu.is_supervisor())
        {
            Vector::BUS_ERROR
        } else {
            return Ok(());
        };
        Err(self.raise_fault(vector, address, AccessKind::Fetch, true, address))
    }

    #[inline(always)]
    fn spend(&mut self, clocks: u32) {
        self.cpu.clock = self.cpu.clock.wrapping_add(clocks.into());
    }

    fn sr(&self) -> u16 {
        (self.cpu.sr & Status::all()).bits() & 0xFF00 | self.flags.bits()
    }

    fn set_sr(&mut self, word: u16) {
        self.cpu.a[7] = self.registers[SP];
        self.cpu.set_sr(word);
        self.registers[SP] = self.cpu.a[7];
        self.flags = Flags::from_bits(word);
        self.read_shortcut = Shortcut::new(Permissions::READ, self.cpu.is_supervisor());
        self.write_shortcut = Shortcut::new(Permissions::WRITE, self.cpu.is_supervisor());
        self.deadline = 0;
    }
}
