//! The chip as the bus sees it.

use serde::{Deserialize, Serialize};

use crate::channel::{Channel, Patch};
use crate::modulation::{Beat, Modulation};
use crate::registers::{self, LfoShape, Registers, Status};
use crate::timers::Timers;
use crate::view::ChannelView;
use crate::{BUSY_CLOCKS, CHANNELS, CLOCKS_PER_SAMPLE, LONGEST_RUN, Sample, wave};

/// Samples made at a time, channel by channel.
const BLOCK: usize = 256;

/// A YM2151. Every `now` is a reading of the console's clock, and should never decrease.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ym2151 {
    address: u8,
    registers: Registers,
    channels: [Channel; CHANNELS],
    modulation: Modulation,
    timers: Timers,
    /// Composite sine mode holds every key down for the next sample.
    struck: bool,
    samples_made: u64,
    busy_until: u64,
    writes_while_busy: u32,
    /// The host's, and no part of the machine.
    #[serde(skip)]
    muted: u8,
}

impl Ym2151 {
    /// Chooses the register that the data port writes to.
    pub fn write_address(&mut self, address: u8) {
        self.address = address;
    }

    /// Writes the chosen register, after appending the sound up to `now` to `samples`.
    pub fn write_data(&mut self, now: u64, value: u8, samples: &mut Vec<Sample>) {
        self.run_until(now, samples);
        if now < self.busy_until {
            self.writes_while_busy = self.writes_while_busy.saturating_add(1);
        }
        self.busy_until = now.saturating_add(BUSY_CLOCKS);
        self.registers.set(self.address, value);
        match self.address {
            registers::KEY_ON => self.channels[usize::from(value & 7)].keys = value >> 3 & 15,
            registers::LFO_DEPTH => self.modulation.set_depth(value),
            registers::TIMER_CONTROL => self.timers.control(&self.registers, self.samples_made),
            _ => {}
        }
    }

    /// The bits of [`Status`]. Reading has no effect on the chip.
    pub fn status(&self, now: u64) -> u8 {
        let mut status = self.timer_flags(now);
        status.set(Status::BUSY, now < self.busy_until);
        status.bits()
    }

    /// Whether the chip requests an interrupt, as it does for as long as a timer's flag is up.
    pub fn interrupt(&self, now: u64) -> bool {
        !self.timer_flags(now).is_empty()
    }

    /// The clock at which [`Self::interrupt`] turns true if nothing is written first. It is `None`
    /// once the chip has been run past that clock, until the flags are cleared.
    pub fn next_interrupt(&self) -> Option<u64> {
        let sample = self.timers.next_interrupt(&self.registers)?;
        Some(sample.saturating_mul(CLOCKS_PER_SAMPLE))
    }

    /// Appends the sound up to `now` to `samples`: at most the last minute of it.
    pub fn run_until(&mut self, now: u64, samples: &mut Vec<Sample>) {
        let end = now / CLOCKS_PER_SAMPLE;
        self.samples_made = self.samples_made.max(end.saturating_sub(LONGEST_RUN));
        while self.samples_made < end {
            let strike = self.timers.next_strike(&self.registers);
            let longest = if self.struck { 1 } else { BLOCK as u64 };
            let wanted = strike.unwrap_or(end).min(end);
            let count = wanted.saturating_sub(self.samples_made).clamp(1, longest);
            self.make_block(count as usize, samples);
            self.samples_made += count;
            self.struck = strike.is_some_and(|due| due <= self.samples_made);
            self.timers.run_until(&self.registers, self.samples_made);
        }
    }

    /// Leaves channels, a bit each, out of the sound. They play on, and the program cannot tell.
    pub fn mute(&mut self, channels: u8) {
        self.muted = channels;
    }

    /// The register that the data port writes to.
    pub fn address(&self) -> u8 {
        self.address
    }

    /// The last value written to each register. A program cannot read them back.
    pub fn registers(&self) -> &[u8; 256] {
        self.registers.bytes()
    }

    /// The output pin that bit 7 of register `$1B` sets.
    pub fn ct1(&self) -> bool {
        self.registers()[0x1b] & 0x80 != 0
    }

    /// The state of channel `index` (modulo 8) after the last sample made.
    pub fn channel(&self, index: usize) -> ChannelView {
        let index = index % CHANNELS;
        ChannelView::new(&self.registers, index, &self.channels[index])
    }

    /// The LFO's wave.
    pub fn lfo_shape(&self) -> LfoShape {
        self.registers.lfo_shape()
    }

    /// The LFO's amplitude and pitch depths, which share register `$19`.
    pub fn lfo_depths(&self) -> (u8, u8) {
        self.modulation.depths()
    }

    /// How many data writes came too soon after the one before.
    pub fn writes_while_busy(&self) -> u32 {
        self.writes_while_busy
    }

    fn timer_flags(&self, now: u64) -> Status {
        self.timers
            .flags_at(&self.registers, now / CLOCKS_PER_SAMPLE)
    }

    fn make_block(&mut self, count: usize, samples: &mut Vec<Sample>) {
        let beats = &mut [Beat::default(); BLOCK][..count];
        let mix = &mut [[0; 2]; BLOCK][..count];
        self.modulation.run(&self.registers, beats);
        for (index, channel) in self.channels.iter_mut().enumerate() {
            if self.struck || !channel.is_idle() {
                let mut patch = Patch::new(&self.registers, index);
                if self.muted >> index & 1 != 0 {
                    patch.mute();
                }
                channel.run(&patch, self.struck, beats, mix);
            }
        }
        samples.extend(
            mix.iter()
                .map(|&[left, right]| [wave::convert(left), wave::convert(right)]),
        );
    }
}
