//! The Hitachi HD63450 DMA controller: four channels that move bytes, words or long words between
//! a memory address and a device's address, which may be memory too.
//!
//! | Signal | Here |
//! |---|---|
//! | Registers | [`Dmac::read`], [`Dmac::write`] |
//! | REQ0-REQ3 | The `requests` arguments |
//! | Bus request and grant | [`Dmac::next_request`], [`Dmac::grant`], [`Dmac::transfer`] |
//! | IRQ and its vector | [`Dmac::interrupt_vector`] |
//!
//! Left out, as nothing fitted here drives them: the PCL and DONE pins, and single-address devices.
//! Burst and cycle-stealing requests act alike, and packed bytes travel in pairs only between two
//! even, rising addresses on a 16-bit port.

mod channel;
mod registers;
mod timing;
mod transfer;

use serde::{Deserialize, Serialize};

pub use channel::DmaChannel;
pub use registers::{Chaining, Counting, DmaControl, DmaError, DmaStatus, OperandSize, Pacing};
pub use timing::DmaTiming;
pub use transfer::{DmaAccess, DmaBus};

pub const DMA_CHANNELS: usize = 4;
/// The offset of GCR, among channel 3's registers.
const GENERAL_CONTROL: u8 = 0xff;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dmac {
    channels: [DmaChannel; DMA_CHANNELS],
    general_control: u8,
    /// Channels of equal priority take turns, beginning with this one.
    next_in_turn: u8,
    /// The clocks that limited-rate channels have had in this burst.
    burst_used: u32,
    /// When they may have the bus again.
    next_burst: u64,
    /// When the last transfer ended. One that begins then still has the bus.
    held_until: Option<u64>,
}

impl Dmac {
    pub fn channels(&self) -> &[DmaChannel; DMA_CHANNELS] {
        &self.channels
    }

    /// Reading has no effect on the chip.
    pub fn read(&self, offset: u8) -> u8 {
        match offset {
            GENERAL_CONTROL => self.general_control,
            _ => self.channels[usize::from(offset / 0x40)].read(offset % 0x40),
        }
    }

    pub fn write(&mut self, offset: u8, value: u8) {
        match offset {
            GENERAL_CONTROL => self.general_control = value & 15,
            _ => self.channels[usize::from(offset / 0x40)].write(offset % 0x40, value),
        }
    }

    /// The clocks of a limited-rate burst, and the n of its share of the bus, 1/n.
    pub fn limited_rate(&self) -> (u32, u32) {
        let bits = self.general_control;
        (16 << (bits >> 2 & 3), 2 << (bits & 3))
    }

    /// The clock from which some channel wants the bus. It may be long past.
    pub fn next_request(&self, requests: [bool; DMA_CHANNELS]) -> Option<u64> {
        (0..DMA_CHANNELS)
            .filter_map(|number| self.ready_at(number, requests))
            .min()
    }

    fn ready_at(&self, number: usize, requests: [bool; DMA_CHANNELS]) -> Option<u64> {
        let channel = &self.channels[number];
        let is_limited = channel.pacing() == Pacing::LimitedRate;
        let ready = if is_limited { self.next_burst } else { 0 };
        channel.wants_bus(requests[number]).then_some(ready)
    }

    /// Chooses the channel that has the bus now, and says whether it answers its request pin.
    pub fn grant(&self, requests: [bool; DMA_CHANNELS], now: u64) -> Option<(usize, bool)> {
        let in_turn =
            (0..DMA_CHANNELS).map(|at| (at + usize::from(self.next_in_turn)) % DMA_CHANNELS);
        let number = in_turn
            .filter(|&number| self.ready_at(number, requests).is_some_and(|at| at <= now))
            .min_by_key(|&number| self.channels[number].priority())?;
        Some((number, self.channels[number].waits_for_device()))
    }

    /// Moves one operand of the channel that was granted, or reads one entry of its chain. Returns
    /// the clock at which that is done.
    pub fn transfer(
        &mut self,
        number: usize,
        now: u64,
        timing: DmaTiming,
        bus: &mut impl DmaBus,
    ) -> u64 {
        let channel = &mut self.channels[number];
        let has_bus = self.held_until == Some(now);
        let start = now
            + if has_bus {
                0
            } else {
                timing.arbitration_clocks()
            };
        let end = channel.transfer(start, timing, bus);
        self.held_until = Some(end);
        self.next_in_turn = (number as u8 + 1) % DMA_CHANNELS as u8;
        if channel.pacing() == Pacing::LimitedRate {
            match timing {
                DmaTiming::Console => self.rest_in_proportion(now, end),
                DmaTiming::X68000 => self.rest_by_intervals(now, end - start),
            }
        }
        end
    }

    /// The vector of the foremost channel that interrupts. It does so until its flags are cleared.
    #[inline]
    pub fn interrupt_vector(&self) -> Option<u8> {
        let interrupting = self.channels.iter().filter(|it| it.requests_interrupt());
        (interrupting.min_by_key(|channel| channel.priority())).map(DmaChannel::vector)
    }
}
