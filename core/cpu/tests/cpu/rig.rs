//! A processor with 64 KB of RAM, a handler for every vector, and one device.

use x4k_cpu::{
    Acknowledge, Bus, BusCycle, BusError, BusWidth, Cpu, Exception, Exit, Memory, Page,
    Permissions, Vector,
};

pub const CODE: u32 = 0x2000;
pub const STACK: u32 = 0x8000;
pub const USER_STACK: u32 = 0x7000;
pub const DEVICE: u32 = 0xE0_0000;
pub const NOWHERE: u32 = 0x80_0000;
pub const NOP: u16 = 0x4E71;
pub const RTE: u16 = 0x4E73;

/// Where a vector's handler lies. It is a `NOP` and an `RTE`.
pub fn handler(vector: Vector) -> u32 {
    0x1000 + vector.address()
}

#[derive(Clone, Debug, PartialEq)]
pub enum Access {
    Read {
        address: u32,
        width: BusWidth,
        clock: u64,
    },
    Write {
        address: u32,
        width: BusWidth,
        value: u16,
        clock: u64,
    },
}

/// Answers from `DEVICE` upwards, with each address's low word.
pub struct Device {
    pub accesses: Vec<Access>,
    pub on_access: fn(&mut BusCycle),
    pub acknowledge: Acknowledge,
    pub withdraws_request: bool,
    pub intercepts: bool,
    pub resets: usize,
}

impl Device {
    fn serve(
        &mut self,
        address: u32,
        access: Access,
        cycle: &mut BusCycle,
    ) -> Result<(), BusError> {
        self.accesses.push(access);
        (self.on_access)(cycle);
        if address >= DEVICE {
            Ok(())
        } else {
            Err(BusError)
        }
    }
}

impl Bus for Device {
    fn read(
        &mut self,
        address: u32,
        width: BusWidth,
        cycle: &mut BusCycle,
    ) -> Result<u16, BusError> {
        let clock = cycle.clock();
        self.serve(
            address,
            Access::Read {
                address,
                width,
                clock,
            },
            cycle,
        )?;
        Ok(address as u16)
    }

    fn write(
        &mut self,
        address: u32,
        width: BusWidth,
        value: u16,
        cycle: &mut BusCycle,
    ) -> Result<(), BusError> {
        let clock = cycle.clock();
        self.serve(
            address,
            Access::Write {
                address,
                width,
                value,
                clock,
            },
            cycle,
        )
    }

    fn acknowledge_interrupt(&mut self, _: u8, cycle: &mut BusCycle) -> Acknowledge {
        if self.withdraws_request {
            cycle.set_interrupt_level(0);
        }
        self.acknowledge
    }

    fn reset_devices(&mut self, _: &mut BusCycle) {
        self.resets += 1;
    }

    fn intercepts(&mut self, _: &Exception, _: &Memory) -> bool {
        self.intercepts
    }
}

pub struct Rig {
    pub cpu: Cpu,
    pub memory: Memory,
    pub device: Device,
}

impl Rig {
    /// Starts at `code`, which `NOP`s follow, with the status register `sr`.
    pub fn new(sr: u16, code: &[u16]) -> Self {
        let mut cpu = Cpu::new(CODE, STACK);
        cpu.inactive_sp = USER_STACK;
        cpu.set_sr(sr);
        let mut memory = Memory::new();
        memory.map(0..0x1_0000, Page::new(Permissions::all()));
        let device = Device {
            accesses: Vec::new(),
            on_access: |_| {},
            acknowledge: Acknowledge::Autovector,
            withdraws_request: true,
            intercepts: false,
            resets: 0,
        };
        let mut rig = Self {
            cpu,
            memory,
            device,
        };
        for vector in (0..=255).map(Vector) {
            rig.memory.set_long(vector.address(), handler(vector));
            rig.load(handler(vector), &[NOP, RTE]);
        }
        rig.load(CODE, &[NOP; 0x800]);
        rig.load(CODE, code);
        rig
    }

    pub fn load(&mut self, address: u32, words: &[u16]) {
        self.memory.load(address, &bytes(words));
    }

    /// Steps, and gives the clocks taken.
    pub fn step(&mut self) -> u64 {
        let start = self.cpu.clock;
        assert_eq!(
            self.cpu.step(&mut self.memory, &mut self.device),
            Exit::Completed
        );
        self.cpu.clock - start
    }

    pub fn run(&mut self, until_clock: u64) -> Exit {
        self.cpu
            .run(&mut self.memory, &mut self.device, until_clock)
    }

    pub fn run_to_exception(&mut self) -> Exception {
        self.device.intercepts = true;
        match self.run(self.cpu.clock + 1000) {
            Exit::Intercepted(exception) => exception,
            other => panic!("no exception, but {other:?}"),
        }
    }

    /// The status register and the return address at the top of the stack.
    pub fn frame(&self) -> (u16, u32) {
        (
            self.memory.word(self.cpu.a[7]),
            self.memory.long(self.cpu.a[7] + 2),
        )
    }
}

pub fn bytes(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}
