//! X68000 programs of our own, and a way to make single system calls.

pub mod readers;

use std::sync::Arc;

use x4k_console::{Console, Stop};
use x4k_human68k::{Drive, FONT, Human68k, Launch, MIN_LOAD_ADDRESS, MemoryDrive, Program};

use crate::assemble;

/// The parts of an `.X` file.
#[derive(Default)]
pub struct Relocatable<'a> {
    pub base: u32,
    pub entry: u32,
    pub text: &'a [u8],
    pub data: &'a [u8],
    pub bss: u32,
    pub relocations: &'a [u8],
    pub symbols: &'a [u8],
}

impl Relocatable<'_> {
    pub fn to_bytes(&self) -> Vec<u8> {
        let parts = [self.text, self.data, self.relocations, self.symbols];
        let [text, data, relocations, symbols] = parts.map(|part| part.len() as u32);
        let fields = [
            self.base,
            self.entry,
            text,
            data,
            self.bss,
            relocations,
            symbols,
        ];
        [
            b"HU\0\0",
            fields.map(u32::to_be_bytes).as_flattened(),
            &[0; 32],
            &parts.concat(),
        ]
        .concat()
    }
}

/// Assembles position-independent code, which has the macros `dos NUMBER` and `iocs NUMBER`.
pub fn code(source: &str) -> Vec<u8> {
    const MACROS: &str = r"
        .macro dos number; .word 0xff00+\number; .endm
        .macro iocs number; move.b #\number,d0; trap #15; .endm";
    assemble(&format!("{MACROS}\n{source}"))
        .program
        .raw()
        .to_vec()
}

pub fn program(path: &str, file: Vec<u8>, arguments: &[&str]) -> Program {
    Program {
        path: path.into(),
        file,
        arguments: arguments.iter().map(|&argument| argument.into()).collect(),
    }
}

pub fn drive(files: &[(&str, &[u8])]) -> Arc<dyn Drive> {
    let files = files
        .iter()
        .map(|&(path, bytes)| (path.into(), bytes.into()));
    Arc::new(files.collect::<MemoryDrive>())
}

/// A machine of 1 MB, with blank glyphs.
pub fn launch(program: Program, drive: Arc<dyn Drive>) -> Launch {
    let mut launch = Launch::new(program, drive, &[][..]);
    launch.megabytes = 1;
    launch
}

pub fn system(console: &Console) -> &Human68k {
    Human68k::of(console).unwrap()
}

#[derive(Clone, Copy)]
pub enum Argument<'a> {
    Word(i32),
    Long(u32),
    /// A pointer to it, with a zero after it.
    Text(&'a [u8]),
}

/// A process that does nothing but make the calls that it is told to.
pub struct Caller {
    pub console: Console,
}

impl Caller {
    /// Its instruction, which a `bra *` follows.
    pub const CALL: u32 = MIN_LOAD_ADDRESS;
    const STACK: u32 = 0x2_8000;
    const TEXTS: u32 = 0x2_9000;
    /// 64 KB for results.
    pub const BUFFER: u32 = 0x3_0000;
    /// Where its memory block ends.
    pub const END: u32 = 0x4_0000;

    pub fn new(files: &[(&str, &[u8])]) -> Self {
        Self::start(drive(files), &[])
    }

    pub fn with_font() -> Self {
        Self::start(drive(&[]), FONT)
    }

    pub fn start(drive: Arc<dyn Drive>, font: &'static [u8]) -> Self {
        let idle = program("CALLER.R", vec![0x4e, 0x71, 0x60, 0xfe], &[]);
        let mut launch = launch(idle, drive);
        launch.font = font.into();
        let mut caller = Self {
            console: launch.start().unwrap(),
        };
        let block = Self::CALL - 0xf0;
        assert_eq!(
            caller.dos(
                0x4a,
                &[Argument::Long(block), Argument::Long(Self::END - block)]
            ),
            0
        );
        caller
    }

    /// Points the CPU at the opcode, with these bytes on the stack.
    pub fn prepare(&mut self, opcode: u16, stack: &[u8]) {
        self.console.load(Self::CALL, &opcode.to_be_bytes());
        self.console.load(Self::STACK, stack);
        let cpu = self.console.cpu_mut();
        (cpu.pc, cpu.a[7]) = (Self::CALL, Self::STACK);
    }

    /// Gives d0, or `None` if the call is still going on after so many clocks.
    pub fn try_finish(&mut self, clocks: u64) -> Result<Option<i32>, Stop> {
        let end = self.console.clock() + clocks;
        while self.console.clock() < end {
            self.console.step()?;
            if self.console.cpu().pc == Self::CALL + 2 {
                return Ok(Some(self.console.cpu().d[0] as i32));
            }
        }
        Ok(None)
    }

    pub fn finish(&mut self) -> i32 {
        let result = self.try_finish(10 * x4k_console::CLOCK_HZ);
        result
            .unwrap_or_else(|stop| panic!("{stop}"))
            .expect("the call returns")
    }

    pub fn prepare_dos(&mut self, number: u8, arguments: &[Argument]) {
        let (mut stack, mut free) = (Vec::new(), Self::TEXTS);
        for argument in arguments {
            match *argument {
                Argument::Word(word) => stack.extend((word as u16).to_be_bytes()),
                Argument::Long(long) => stack.extend(long.to_be_bytes()),
                Argument::Text(text) => {
                    self.console.load(free, &[text, &[0]].concat());
                    stack.extend(free.to_be_bytes());
                    free += text.len() as u32 + 1;
                }
            }
        }
        self.prepare(0xff00 | u16::from(number), &stack);
    }

    pub fn dos(&mut self, number: u8, arguments: &[Argument]) -> i32 {
        self.prepare_dos(number, arguments);
        self.finish()
    }

    fn set_registers(&mut self, first: usize, values: &[i32]) {
        let registers = self.console.cpu_mut().d[first..].iter_mut();
        registers
            .zip(values)
            .for_each(|(register, &value)| *register = value as u32);
    }

    /// `registers` are d1 and on.
    pub fn iocs(&mut self, number: u8, registers: &[i32]) -> i32 {
        self.set_registers(0, &[&[(number as i8).into()], registers].concat());
        self.prepare(0x4e4f, &[]);
        self.finish()
    }

    /// With a1 at these words, in [`Self::BUFFER`].
    pub fn iocs_with(&mut self, number: u8, registers: &[i32], record: &[i32]) -> i32 {
        let bytes = record.iter().flat_map(|&word| (word as u16).to_be_bytes());
        self.console.load(Self::BUFFER, &bytes.collect::<Vec<_>>());
        self.console.cpu_mut().a[1] = Self::BUFFER;
        self.iocs(number, registers)
    }

    /// The operands are in d0 and on, and on the stack too. a0 is at [`Self::BUFFER`].
    pub fn fpack(&mut self, number: u8, operands: &[i32]) -> i32 {
        self.set_registers(0, operands);
        self.console.cpu_mut().a[0] = Self::BUFFER;
        let stack: Vec<u8> = operands.iter().flat_map(|it| it.to_be_bytes()).collect();
        self.prepare(0xfe00 | u16::from(number), &stack);
        self.finish()
    }

    pub fn bytes(&self, address: u32, length: u32) -> Vec<u8> {
        let byte = |at| self.console.peek(at).unwrap();
        (address..address + length).map(byte).collect()
    }

    pub fn word(&self, address: u32) -> u16 {
        self.console.peek_word(address).unwrap()
    }

    /// The string at this offset in [`Self::BUFFER`].
    pub fn text(&self, offset: u32) -> String {
        let bytes = self.bytes(Self::BUFFER + offset, 256);
        String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap()).into()
    }

    pub fn warnings(&self) -> Vec<String> {
        let warnings = system(&self.console).warnings().iter();
        warnings.map(ToString::to_string).collect()
    }
}
