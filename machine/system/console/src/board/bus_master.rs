//! The DMA controller as master of the bus. It takes the bus between two instructions, and the CPU
//! waits until it lets go.

use x4k_cpu::{ADDRESS_MASK, BusWidth, Memory};
use x4k_io::{DmaAccess, DmaBus, DmaTiming};

use super::{Board, Device};
use crate::chips::ADPCM_CHANNEL;

struct Wires<'a> {
    board: &'a mut Board,
    memory: &'a mut Memory,
}

impl DmaBus for Wires<'_> {
    fn access(&mut self, access: DmaAccess) -> Option<(u16, u32)> {
        let (board, address) = (&mut *self.board, access.address & ADDRESS_MASK);
        let width = if access.is_word {
            BusWidth::Word
        } else {
            BusWidth::Byte
        };
        let is_itself = matches!(board.decode(address), Device::Dma(_));
        if is_itself || !access.supervisor && board.is_forbidden_to_user(address) {
            return None;
        }
        board.chips.catch_up(access.clock);
        if board.check_watchpoints(address, width, access.written.is_some())
            && let Some(watched) = board.accesses.last_mut()
        {
            watched.by_dma = true;
        }
        let (value, wait) = match access.written {
            Some(value) => (board.write_device(self.memory, address, width, value, access.clock))
                .map(|wait| (0, wait)),
            None => board.read_device(self.memory, address, width, access.clock),
        }
        .ok()?;
        Some((value, board.dma_wait(&access, wait)))
    }
}

impl Board {
    fn dma_timing(&self) -> DmaTiming {
        if self.is_x68000() {
            DmaTiming::X68000
        } else {
            DmaTiming::Console
        }
    }

    /// Ends the CPU's access to a register of the DMA controller, and gives its wait states.
    pub(super) fn select_dma(&mut self, now: u64) -> u32 {
        self.chips.dma.select(now, self.dma_timing());
        self.chips.reschedule();
        2
    }

    /// Serves the DMA controller until it lets go of the bus, `until` comes or something happens
    /// that a run must report. Returns the clock then.
    pub fn lend_bus(&mut self, memory: &mut Memory, mut now: u64, until: u64) -> u64 {
        while let Some((channel, is_requested)) =
            self.chips.dma.grant(self.chips.dma_requests(), now)
        {
            if is_requested && channel == ADPCM_CHANNEL {
                self.chips.advance_adpcm(now);
                self.chips.adpcm.acknowledge();
                self.chips.reschedule();
            }
            // It cannot reach its own registers, so nothing misses it meanwhile.
            let mut dma = std::mem::take(&mut self.chips.dma);
            now = dma.transfer(
                channel,
                now,
                self.dma_timing(),
                &mut Wires {
                    board: self,
                    memory,
                },
            );
            self.chips.dma = dma;
            self.chips.catch_up(now);
            if now >= until || self.must_return() || self.watched.is_some() {
                break;
            }
        }
        self.chips.reschedule();
        now
    }
}
