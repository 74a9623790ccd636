//! A bare 68000 with RAM and ports that only take notes.

use x4k_backend::{Image, Relocatable, Target, generate};
use x4k_cpu::{
    Bus, BusCycle, BusError, BusWidth, Cpu, Exception, Exit, Flow, Memory, Page, Permissions,
    disassemble,
};
use x4k_ir::Module;
use x4k_ir::interpret::{self, FaultKind, Limits};

const STACK_TOP: u32 = 0x20_0000;
/// The game returns to here.
const END: u32 = 0x1000;
const TRACE_PORT: u32 = 0xEC_0000;
const MOST_CLOCKS: u64 = 100_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    Read(u32, BusWidth),
    Write(u32, BusWidth, u16),
}

#[derive(Default)]
pub struct Ports {
    pub accesses: Vec<Access>,
}

impl Bus for Ports {
    fn read(&mut self, address: u32, width: BusWidth, _: &mut BusCycle) -> Result<u16, BusError> {
        self.accesses.push(Access::Read(address, width));
        (address >= 0xC0_0000).then_some(0).ok_or(BusError)
    }

    fn write(
        &mut self,
        address: u32,
        width: BusWidth,
        value: u16,
        _: &mut BusCycle,
    ) -> Result<(), BusError> {
        self.accesses.push(Access::Write(address, width, value));
        (address >= 0xC0_0000).then_some(()).ok_or(BusError)
    }

    fn intercepts(&mut self, exception: &Exception, _: &Memory) -> bool {
        exception.interrupt_level.is_none()
    }
}

/// What a program printed, and the message with which it panicked.
#[derive(Debug, PartialEq)]
pub struct Behaviour {
    pub traces: Vec<u32>,
    pub panic: Option<String>,
}

pub struct Machine<'a> {
    pub cpu: Cpu,
    pub memory: Memory,
    pub ports: Ports,
    /// The game, then the firmware if there is one.
    images: &'a [&'a Image],
    /// Where on the stack the return address of each open call is.
    returns: Vec<u32>,
    /// How far the game is from where it was linked.
    moved_by: u32,
}

impl<'a> Machine<'a> {
    pub fn new(images: &'a [&'a Image]) -> Self {
        let mut memory = Memory::new();
        memory.map(
            0..STACK_TOP,
            Page::new(Permissions::READ | Permissions::WRITE),
        );
        for range in [END..0x6000, 0xFF_8000..0x100_0000] {
            memory.map(range, Page::new(Permissions::READ | Permissions::EXECUTE));
        }
        memory.map(END..0x2000, Page::new(Permissions::all()));
        for range in [0x40_0000..0x60_0000, 0xF0_0000..0xFF_8000] {
            memory.map(range, Page::new(Permissions::READ));
        }
        for image in images {
            memory.load(image.code_base(), &image.code);
            memory.load(image.target.assets_base(), &image.assets);
        }
        // Nothing may rely on what the registers and the stack start with.
        memory.bytes_mut(STACK_TOP - 0x4000..STACK_TOP).fill(0xB7);
        memory.set_long(STACK_TOP - 4, END);
        let mut cpu = Cpu::new(images[0].entry, STACK_TOP - 4);
        cpu.d.fill(0xDEAD_BEEF);
        cpu.a[..7].fill(0xBAD0_F00D);
        Self {
            cpu,
            memory,
            ports: Ports::default(),
            images,
            returns: vec![STACK_TOP - 4],
            moved_by: 0,
        }
    }

    /// Runs a program at `base`, with nothing where it was linked.
    pub fn run_at(program: &Relocatable, base: u32) -> Result<Behaviour, String> {
        let (image, images) = (&program.image, [&program.image]);
        let mut machine = Machine::new(&images);
        let memory = &mut machine.memory;
        memory.bytes_mut(0..image.code.len() as u32).fill(0xFF);
        memory.map(base & !0xFFF..STACK_TOP, Page::new(Permissions::all()));
        memory.load(base, &image.code);
        memory.load(base + program.assets_start, &image.assets);
        for offset in &program.relocations {
            memory.set_long(base + offset, memory.long(base + offset).wrapping_add(base));
        }
        (machine.cpu.pc, machine.moved_by) = (base + image.entry, base);
        machine.run()
    }

    pub fn run(&mut self) -> Result<Behaviour, String> {
        let mut panic = None;
        while self.cpu.pc != END && panic.is_none() {
            panic = self.step()?;
        }
        let word_at = |wanted| {
            self.ports
                .accesses
                .iter()
                .filter_map(move |access| match *access {
                    Access::Write(address, _, value) if address == wanted => Some(u32::from(value)),
                    _ => None,
                })
        };
        let traces = word_at(TRACE_PORT)
            .zip(word_at(TRACE_PORT + 2))
            .map(|(high, low)| high << 16 | low)
            .collect();
        Ok(Behaviour { traces, panic })
    }

    /// Runs one instruction, checking the debug information's stack depth on the way. Gives the
    /// message if it panics.
    pub fn step(&mut self) -> Result<Option<String>, String> {
        let address = self.cpu.pc & 0xFF_FFFF;
        let image = self.images[usize::from(
            self.images
                .get(1)
                .is_some_and(|firmware| address >= firmware.code_base()),
        )];
        if let Some(depth) = image
            .debug
            .row_at(address - self.moved_by)
            .and_then(|row| row.stack_depth)
            && self.returns.last() != Some(&(self.cpu.a[7] + depth))
        {
            return Err(format!("the stack depth at {address:06x} is not {depth}"));
        }
        let flow = disassemble(address, self.memory.bytes(address..address + 10)).flow;
        match self.cpu.step(&mut self.memory, &mut self.ports) {
            Exit::Completed if self.cpu.clock > MOST_CLOCKS => return Err("it does not end".into()),
            Exit::Completed => {}
            Exit::Intercepted(exception) | Exit::Halted(exception) => {
                let message = image
                    .debug
                    .panic_at(exception.instruction_address - self.moved_by);
                return message
                    .map(|message| Some(message.into()))
                    .ok_or_else(|| format!("{exception:x?}"));
            }
        }
        self.returns.retain(|&place| place >= self.cpu.a[7]);
        if flow == Flow::Call {
            self.returns.push(self.cpu.a[7]);
        }
        Ok(None)
    }
}

pub fn parse(text: &str) -> Module {
    let module = x4k_ir::parse(text).unwrap_or_else(|error| panic!("{text}\n{error}"));
    x4k_ir::verify(&module).unwrap_or_else(|error| panic!("{text}\n{error}"));
    module
}

pub fn interpret(module: &Module) -> Behaviour {
    let run = interpret::run(module, module.entry.unwrap(), &[], Limits::default());
    let panic = match &run.outcome {
        Ok(_) => None,
        Err(fault) => match &fault.kind {
            FaultKind::Panic(message) => Some(message.clone()),
            other => panic!("{module}\nthe test's own program {other}"),
        },
    };
    Behaviour {
        traces: run.traces(),
        panic,
    }
}

/// Asserts that the game behaves as the interpreter says.
pub fn check(text: &str) -> Image {
    let module = parse(text);
    let image = generate(&module, Target::Game).unwrap_or_else(|error| panic!("{text}\n{error}"));
    let (expected, actual) = (interpret(&module), Machine::new(&[&image]).run());
    assert!(
        actual.as_ref() == Ok(&expected),
        "{text}\n{}\nexpected {expected:x?}\n  actual {actual:x?}",
        image.listing()
    );
    image
}
