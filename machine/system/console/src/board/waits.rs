//! Wait states: the console's, and where a real X68000's differ from them.
//!
//! Those of memory, the sprite controller and DMA are fitted to the logs that MEM_BW.X wrote on real
//! 10 MHz machines. The rest are XEiJ's, rounded.

use x4k_cpu::ADDRESS_MASK;
use x4k_io::{CLOCK_HZ, DmaAccess};
use x4k_video::BgControl;
use x4k_video::address::{GRAPHIC_VRAM, PATTERNS, SPRITE_TABLE};

use super::{Board, DEBUG_PORT, FIRST_REGISTER, Peripheral};

impl Peripheral {
    pub(super) fn wait_states(self) -> u32 {
        match self {
            Self::AreaSet => 0,
            Self::System => 1,
            Self::Mfp => 4,
            Self::Scc => 6,
            _ => 2,
        }
    }
}

/// The sprite controller lets others at its memory during a part of each cycle of its own work, so
/// they wait longer the slower the dots are. All lengths are in dots.
struct Turn {
    cycle: u64,
    /// Where in the cycle an access may begin, and for how long.
    opens: u64,
    open_for: u64,
    /// By [`Access`].
    accesses: [u64; 4],
}

#[derive(Clone, Copy)]
enum Access {
    CpuRead,
    CpuWrite,
    DmaRead,
    DmaWrite,
}

impl Turn {
    fn at(address: u32, is_displaying: bool) -> Self {
        let (cycle, opens, open_for, accesses) = match (address >= PATTERNS, is_displaying) {
            (false, false) => (8, 0, 6, [6, 6, 5, 8]),
            (true, false) => (8, 0, 4, [4, 4, 4, 5]),
            (false, true) => (16, 0, 10, [8, 8, 6, 11]),
            (true, true) => (16, 8, 7, [6, 7, 4, 5]),
        };
        Self {
            cycle,
            opens,
            open_for,
            accesses,
        }
    }
}

impl Board {
    /// `on_console` is what the console waits there.
    #[inline]
    pub(super) fn cpu_wait(&self, address: u32, is_write: bool, on_console: u32, now: u64) -> u32 {
        if !self.is_x68000() {
            return on_console;
        }
        match address {
            GRAPHIC_VRAM..FIRST_REGISTER => 1,
            0xe8_4000..0xe8_6000 => 15,
            SPRITE_TABLE..DEBUG_PORT if is_write => {
                self.sprite_wait(address, Access::CpuWrite, now) + 1
            }
            SPRITE_TABLE..DEBUG_PORT => self.sprite_wait(address, Access::CpuRead, now) + 1,
            _ => on_console,
        }
    }

    /// The DMA controller's accesses are longer than the CPU's, which hides short waits.
    pub(super) fn dma_wait(&self, access: &DmaAccess, on_console: u32) -> u32 {
        if !self.is_x68000() {
            return on_console.saturating_sub(2);
        }
        match access.address & ADDRESS_MASK {
            GRAPHIC_VRAM..FIRST_REGISTER => 0,
            address @ SPRITE_TABLE..DEBUG_PORT => match access.written {
                Some(_) => self.sprite_wait(address, Access::DmaWrite, access.clock + 4),
                None => self.sprite_wait(address, Access::DmaRead, access.clock + 2) + 1,
            },
            _ => on_console,
        }
    }

    fn sprite_wait(&self, address: u32, access: Access, now: u64) -> u32 {
        let video = &self.chips.video;
        let turn = Turn::at(
            address,
            video.sprites().control().contains(BgControl::DISPLAY),
        );
        // Counting from the start of each second keeps the products small.
        let (now, dot_hz) = (now % CLOCK_HZ, video.timing().dot_clock_hz() as u64);
        let next_dot = now * dot_hz / CLOCK_HZ + 1;
        let place = (next_dot + turn.cycle - turn.opens) % turn.cycle;
        let start = next_dot
            + if place < turn.open_for {
                0
            } else {
                turn.cycle - place
            };
        (((start + turn.accesses[access as usize]) * CLOCK_HZ).div_ceil(dot_hz) - now) as u32
    }
}
