//! Counting clocks by instruction and by the calls that led to it.

use rustc_hash::FxHashMap;
use x4k_console::cpu::{ADDRESS_MASK, Cpu};
use x4k_console::{Console, Progress, Stop};

use crate::effect::Effect;

/// Deeper calls, which only recursion makes, are counted as if they were at this depth.
const MAX_DEPTH: usize = 48;

/// An index into [`Paths::calls`].
pub(super) type Path = usize;

/// The last call of a path. One with no caller is an interrupt, or the program itself.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Call {
    /// The path to the caller, and the address of its instruction.
    pub from: Option<(Path, u32)>,
    /// The callee's first instruction, if the call was seen.
    pub entry: Option<u32>,
}

/// A call that has not returned.
#[derive(Clone, Copy)]
struct Open {
    path: Path,
    /// The call has returned once the stack pointer of its mode is above this.
    stack_pointer: u32,
    is_supervisor: bool,
}

/// Every chain of calls that has been seen. It follows the CPU, and needs no debug tables.
#[derive(Clone, Default)]
pub(super) struct Paths {
    pub calls: Vec<Call>,
    numbers: FxHashMap<Call, Path>,
    /// Outermost first.
    stack: Vec<Open>,
    /// The clock at which `stack` is right.
    clock: Option<u64>,
}

#[derive(Clone, Default)]
pub(super) struct Tally {
    /// By the path, and the instruction's address.
    pub clocks: FxHashMap<(Path, u32), u64>,
    pub cycles: u64,
    pub busy_cycles: u64,
}

impl Tally {
    pub fn add(&mut self, other: &Self) {
        for (&key, cycles) in &other.clocks {
            *self.clocks.entry(key).or_default() += cycles;
        }
        self.cycles += other.cycles;
        self.busy_cycles += other.busy_cycles;
    }
}

impl Paths {
    fn open(&mut self, call: Call, stack_pointer: u32, cpu: &Cpu) {
        if call.from.is_some() && self.stack.len() >= MAX_DEPTH {
            return;
        }
        let path = *self.numbers.entry(call).or_insert_with(|| {
            self.calls.push(call);
            self.calls.len() - 1
        });
        self.stack.push(Open {
            path,
            stack_pointer,
            is_supervisor: cpu.is_supervisor(),
        });
    }

    fn present(&self) -> Path {
        self.stack.last().map_or(0, |open| open.path)
    }

    /// The calls that were made before the profiler looked are known from the debug tables.
    fn unwind(&mut self, console: &Console) {
        let unseen = |from| Call { from, entry: None };
        self.stack.clear();
        self.open(unseen(None), u32::MAX, console.cpu());
        for (site, stack_pointer) in Vec::from_iter(console.call_sites().skip(1))
            .into_iter()
            .rev()
        {
            let call = unseen(Some((self.present(), site)));
            self.open(call, stack_pointer.wrapping_sub(4), console.cpu());
        }
    }

    /// Runs one instruction, and counts it.
    pub fn step(&mut self, console: &mut Console, tally: &mut Tally) -> Result<Progress, Stop> {
        if self.clock != Some(console.clock()) {
            self.unwind(console);
        }
        let before = console.cpu().clone();
        let progress = console.step();
        let cpu = console.cpu();
        let entry = cpu.pc & ADDRESS_MASK;
        let mut spender = (self.present(), before.pc & ADDRESS_MASK);
        let call = |from| Call {
            from,
            entry: Some(entry),
        };
        match Effect::since(&before, console) {
            // Taking an interrupt is the cost of the handler that it leads to.
            Effect::Interrupted => {
                self.open(call(None), cpu.a[7], cpu);
                spender = (self.present(), entry);
            }
            Effect::Called => self.open(call(Some(spender)), cpu.a[7], cpu),
            Effect::Returned | Effect::ReturnedFromException => {
                let stack_pointer = |open: &Open| {
                    if open.is_supervisor {
                        cpu.ssp()
                    } else {
                        cpu.usp()
                    }
                };
                while (self
                    .stack
                    .pop_if(|open| open.stack_pointer < stack_pointer(open)))
                .is_some()
                {}
            }
            Effect::Slept | Effect::Ran => {}
        }
        let elapsed = cpu.clock - before.clock;
        let busy = elapsed - (cpu.sleep_clocks - before.sleep_clocks);
        if busy != 0 {
            *tally.clocks.entry(spender).or_default() += busy;
        }
        tally.cycles += elapsed;
        tally.busy_cycles += busy;
        self.clock = Some(cpu.clock);
        progress
    }
}
