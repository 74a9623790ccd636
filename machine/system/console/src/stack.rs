//! Notices a stack that has outgrown its room.
//!
//! Compiled Rust has unmapped memory under its stack. An imported program may use all of RAM as it
//! likes, so it only gets a *tripwire*: the memory just above its variables works as ever, but
//! writes to it come to the bus, which stops the program if its stack has grown down that far.

use std::ops::Range;

use x4k_cart::debug::SymbolKind;
use x4k_cart::{Cartridge, RamLayout};
use x4k_cpu::{ADDRESS_MASK, BusCycle, BusError, PAGE_SIZE};
use x4k_profile::MemoryLayout;

use crate::board::Board;
use crate::memory_map::MemoryMap;

/// Where a program's tripwire lies. It is empty if there is no need or no room for one.
pub(crate) fn tripwire(cartridge: &Cartridge, layout: &MemoryLayout) -> Range<u32> {
    let RamLayout::Plain {
        initial_address,
        initial_bytes,
    } = cartridge.ram
    else {
        return 0..0;
    };
    let symbols = cartridge.debug.symbols.iter();
    let variables_end = symbols
        .filter(|it| it.kind == SymbolKind::Variable && layout.ram.contains(&it.address))
        .map(|it| it.address.saturating_add(it.size))
        .fold(initial_address.saturating_add(initial_bytes), u32::max);
    let start = variables_end
        .min(layout.ram.end)
        .next_multiple_of(PAGE_SIZE);
    let wire = start..start + layout.min_guard;
    let has_room = wire.end + layout.min_guard <= layout.ram.end;
    if has_room && *layout == MemoryLayout::CONSOLE {
        wire
    } else {
        0..0
    }
}

impl Board {
    /// Refuses a write to the tripwire while the stack is there, unless the program put it there.
    #[cold]
    pub(crate) fn check_tripwire(&mut self, cycle: &mut BusCycle) -> Result<(), BusError> {
        let wire = self.map.tripwire.clone();
        if !wire.contains(&(cycle.stack_pointer & ADDRESS_MASK)) {
            return Ok(());
        }
        // A stack that grew this far has left return addresses at the top of RAM and above the wire.
        let is_used = |end: u32| {
            let mut longs = (end - wire.len() as u32..end).step_by(4);
            longs.any(|address| cycle.memory.long(address) != 0)
        };
        if is_used(self.map.initial_stack()) && is_used(wire.end + wire.len() as u32) {
            return Err(BusError);
        }
        self.map.tripwire = 0..0;
        Ok(())
    }
}

/// Whether a stack pointer has run off the RAM that it could use, perhaps in one leap.
pub(crate) fn has_run_out(stack_pointer: u32, map: &MemoryMap) -> bool {
    let program = map.profile.read_only_program();
    let has_passed_zero = (stack_pointer as i32) < 0;
    map.guard.contains(&stack_pointer)
        || !program.is_empty() && has_passed_zero
        || (program.start + 1..program.end).contains(&stack_pointer)
}
