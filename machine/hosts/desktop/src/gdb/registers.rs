//! The 68000 as gdb sees it.

use gdbstub::arch::{Arch, Registers};
use x4k_console::cpu::{ADDRESS_MASK, Cpu};

pub enum M68000 {}

impl Arch for M68000 {
    type Usize = u32;
    type Registers = RegisterFile;
    type BreakpointKind = usize;
    type RegId = ();

    fn target_description_xml() -> Option<&'static str> {
        Some(include_str!("target.xml"))
    }
}

/// In the order of `target.xml`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RegisterFile {
    data: [u32; 8],
    address: [u32; 8],
    status: u32,
    pc: u32,
}

impl RegisterFile {
    pub fn of(cpu: &Cpu) -> Self {
        Self {
            data: cpu.d,
            address: cpu.a,
            status: cpu.sr.bits().into(),
            pc: cpu.pc & ADDRESS_MASK,
        }
    }

    pub fn store(&self, cpu: &mut Cpu) {
        (cpu.d, cpu.a) = (self.data, self.address);
        cpu.set_sr(self.status as u16);
        if self.pc != cpu.pc & ADDRESS_MASK {
            cpu.pc = self.pc;
        }
    }
}

impl Registers for RegisterFile {
    type ProgramCounter = u32;

    fn pc(&self) -> u32 {
        self.pc
    }

    fn gdb_serialize(&self, write_byte: impl FnMut(Option<u8>)) {
        (self.data.into_iter().chain(self.address))
            .chain([self.status, self.pc])
            .flat_map(u32::to_be_bytes)
            .map(Some)
            .for_each(write_byte);
    }

    fn gdb_deserialize(&mut self, bytes: &[u8]) -> Result<(), ()> {
        let mut values = bytes.as_chunks().0.iter();
        let general = self.data.iter_mut().chain(&mut self.address);
        for register in general.chain([&mut self.status, &mut self.pc]) {
            *register = u32::from_be_bytes(*values.next().ok_or(())?);
        }
        Ok(())
    }
}
