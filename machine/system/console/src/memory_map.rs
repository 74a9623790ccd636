//! What is loaded where, and who may touch it.

use std::ops::Range;

use x4k_cart::{Cartridge, Firmware, RamLayout};
use x4k_cpu::{ADDRESS_SPACE, Memory, PAGE_SIZE, Page, Permissions};
use x4k_profile::{Area, Executable, MachineProfile, Mainboard};

use crate::{Watchpoint, stack};

/// The program's entry returns here: `move.w #0,$EC0004`, then `bra.s *`.
const EXIT_STUB: [u8; 10] = [0x33, 0xfc, 0, 0, 0, 0xec, 0, 4, 0x60, 0xfe];
const EXIT_STUB_ADDRESS: u32 = 0xff_0008;

#[derive(Clone)]
pub(crate) struct MemoryMap {
    pub profile: MachineProfile,
    /// Unmapped RAM under the stack.
    pub guard: Range<u32>,
    /// RAM whose writes come to the bus, which looks there for a stack that has grown too far.
    pub tripwire: Range<u32>,
    pub watchpoints: Vec<Watchpoint>,
}

impl MemoryMap {
    pub fn new(profile: MachineProfile, cartridge: &Cartridge) -> Self {
        let stack = profile.memory.stack.start;
        let guard = match cartridge.ram {
            RamLayout::Guarded { variables_end } => {
                variables_end.min(stack).next_multiple_of(PAGE_SIZE)..stack
            }
            RamLayout::Plain { .. } => 0..0,
        };
        Self {
            tripwire: stack::tripwire(cartridge, &profile.memory),
            profile,
            guard,
            watchpoints: Vec::new(),
        }
    }

    /// Holds the entry's return address.
    pub fn initial_stack(&self) -> u32 {
        self.profile.memory.ram.end - 4
    }

    /// Memory as it is at power-on, not yet mapped.
    pub fn load(&self, cartridge: &Cartridge, firmware: &Firmware, save_ram: &[u8]) -> Memory {
        let (layout, mut memory) = (&self.profile.memory, Memory::new());
        let mut put = |area: &Range<u32>, bytes: &[u8]| {
            memory.load(area.start, &bytes[..bytes.len().min(area.len())]);
        };
        let (code, values_address, values) = cartridge.code_and_initial_values();
        put(&(values_address..layout.ram.end), values);
        put(&layout.program, code);
        put(&layout.assets, &cartridge.assets);
        put(&layout.firmware_data, &firmware.data);
        put(&layout.firmware_code, &firmware.code);
        put(&layout.save_ram, save_ram);
        match self.profile.mainboard {
            Mainboard::Console => {
                memory.load(EXIT_STUB_ADDRESS, &EXIT_STUB);
                memory.set_long(self.initial_stack(), EXIT_STUB_ADDRESS);
            }
            // The 3% by which real machines fall short of a 68000's own timing.
            Mainboard::X68000 => memory.set_refresh(256, 8),
        }
        memory
    }

    /// The numbers of the pages that a program can change, in rising order.
    pub fn writable_pages(&self) -> impl Iterator<Item = u16> + use<> {
        let (layout, program) = (&self.profile.memory, self.profile.read_only_program());
        [0..layout.ram.end, layout.save_ram.clone()]
            .into_iter()
            .flat_map(|area| area.step_by(PAGE_SIZE as usize))
            .filter(move |start| !program.contains(start))
            .map(|start| (start / PAGE_SIZE) as u16)
    }

    /// How the address is mapped while nothing is watched.
    pub fn page(&self, address: u32, supervisor_area: Option<u8>) -> Page {
        let (profile, layout) = (&self.profile, &self.profile.memory);
        let (area, is_save_ram) = (layout.area_of(address), layout.save_ram.contains(&address));
        let mut permissions = match area {
            _ if profile.read_only_program().contains(&address) => Permissions::READ,
            _ if self.guard.contains(&address) => Permissions::empty(),
            _ if address < layout.ram.end => Permissions::READ | Permissions::WRITE,
            Area::Assets | Area::Rom => Permissions::READ,
            // Writes go to the bus, which knows whether it is locked.
            _ if is_save_ram => Permissions::READ,
            _ => Permissions::empty(),
        };
        let is_code = area == Area::Program
            || layout.firmware_code.contains(&address)
            || address / PAGE_SIZE == EXIT_STUB_ADDRESS / PAGE_SIZE;
        if !permissions.is_empty() && (is_code || profile.executable == Executable::AllMemory) {
            permissions |= Permissions::EXECUTE;
        }
        let is_reserved = supervisor_area.is_some_and(|blocks| address / 0x2000 <= blocks.into());
        Page {
            permissions,
            supervisor_only: is_reserved || matches!(area, Area::Hardware | Area::Rom),
            wait_states: match area {
                Area::Rom => (profile.mainboard == Mainboard::X68000).into(),
                _ => is_save_ram.into(),
            },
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
            if self.tripwire.contains(&start) {
                page.permissions -= Permissions::WRITE;
            }
            memory.map(range, page);
        }
    }
}
