//! What is loaded where, and who may touch it.

use std::ops::Range;

use x4k_cart::{Cartridge, Firmware, RamLayout, map};
use x4k_cpu::{ADDRESS_SPACE, Memory, PAGE_SIZE, Page, Permissions};

use crate::Watchpoint;

/// The program's entry returns here: `move.w #0,$EC0004`, then `bra.s *`.
const EXIT_STUB: [u8; 10] = [0x33, 0xfc, 0, 0, 0, 0xec, 0, 4, 0x60, 0xfe];
const EXIT_STUB_ADDRESS: u32 = 0xff_0008;
/// Holds the entry's return address.
pub(crate) const INITIAL_STACK: u32 = map::RAM.end - 4;
const FIRMWARE_AREA: Range<u32> = map::FIRMWARE_DATA.start..ADDRESS_SPACE;

/// Memory as it is at power-on, not yet mapped.
pub(crate) fn load(cartridge: &Cartridge, firmware: &Firmware) -> Memory {
    let mut memory = Memory::new();
    let mut put = |area: Range<u32>, bytes: &[u8]| {
        memory.load(area.start, &bytes[..bytes.len().min(area.len())]);
    };
    let (code, values_address, values) = cartridge.code_and_initial_values();
    put(values_address..map::RAM.end, values);
    put(map::PROGRAM, code);
    put(map::ASSETS, &cartridge.assets);
    put(map::FIRMWARE_DATA, &firmware.data);
    put(map::FIRMWARE_CODE, &firmware.code);
    memory.load(EXIT_STUB_ADDRESS, &EXIT_STUB);
    memory.set_long(INITIAL_STACK, EXIT_STUB_ADDRESS);
    memory
}

#[derive(Clone)]
pub(crate) struct MemoryMap {
    /// Unmapped RAM under the stack.
    pub guard: Range<u32>,
    pub watchpoints: Vec<Watchpoint>,
}

impl MemoryMap {
    pub fn new(ram: RamLayout) -> Self {
        let guard = match ram {
            RamLayout::Guarded { variables_end } => {
                variables_end
                    .min(map::STACK.start)
                    .next_multiple_of(PAGE_SIZE)..map::STACK.start
            }
            RamLayout::Plain { .. } => 0..0,
        };
        Self {
            guard,
            watchpoints: Vec::new(),
        }
    }

    /// How the address is mapped while nothing is watched.
    pub fn page(&self, address: u32, supervisor_area: Option<u8>) -> Page {
        let (read, write, execute) = (Permissions::READ, Permissions::WRITE, Permissions::EXECUTE);
        let permissions = match address {
            _ if map::PROGRAM.contains(&address) => read | execute,
            _ if self.guard.contains(&address) => Permissions::empty(),
            _ if address < map::RAM.end => read | write,
            _ if map::ASSETS.contains(&address) || map::SAVE_RAM.contains(&address) => read,
            _ if map::FIRMWARE_CODE.contains(&address) => read | execute,
            _ if address / PAGE_SIZE == EXIT_STUB_ADDRESS / PAGE_SIZE => read | execute,
            _ if FIRMWARE_AREA.contains(&address) => read,
            _ => Permissions::empty(),
        };
        let is_reserved = supervisor_area.is_some_and(|blocks| address / 0x2000 <= blocks.into());
        Page {
            permissions,
            supervisor_only: is_reserved || address >= map::ASSETS.end,
            wait_states: map::SAVE_RAM.contains(&address).into(),
        }
    }

    /// A watched page loses its permission to read or write, so that those accesses reach the bus.
    pub fn apply(&self, memory: &mut Memory, supervisor_area: Option<u8>) {
        for start in (0..ADDRESS_SPACE).step_by(PAGE_SIZE as usize) {
            let range = start..start + PAGE_SIZE;
            let mut page = self.page(start, supervisor_area);
            if self
                .watchpoints
                .iter()
                .any(|watchpoint| watchpoint.overlaps(&range))
            {
                page.permissions &= Permissions::EXECUTE;
            }
            memory.map(range, page);
        }
    }
}
