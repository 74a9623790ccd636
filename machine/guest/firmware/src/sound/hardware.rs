//! The YM2151, and the MSM6258 with the DMA channel that feeds it.

use x4k_sdk::registers::{adpcm, joystick, opm};
use x4k_sdk::sound::format::MAX_SAMPLE_BYTES;

use super::output::Chip;
use super::sampler::SampleChip;
use super::score::Sample;
use crate::global::Global;

const BUSY: u8 = 0x80;

/// The YM2151's register that holds the LFO's shape, and drives two pins: one halves the MSM6258's
/// clock, and the other belongs to the floppy drives.
const SHAPE_AND_PINS: u8 = 0x1B;
const SHAPE: u8 = 0x03;
const HALF_CLOCK: u8 = 0x80;

/// For each of `format::SAMPLE_RATES`, the clock's pin and the divider's bits of port C.
const RATES: [u8; 5] = [0x08, 0x04, 0x00, HALF_CLOCK | 0x04, HALF_CLOCK];
const DIVIDER: u8 = 0x0C;
/// For each pan, the bits of port C that mute a side: bit 0 the left.
const MUTES: [u8; 4] = [0b11, 0b10, 0b01, 0b00];
const JOYSTICK_LINES: u8 = 0xF0;

const STOP: u8 = 1;
const PLAY: u8 = 2;
/// A step up and a step down, which leave a decoder at rest as it was.
const SILENCE: u8 = 0x80;

const CYCLE_STEALING: u8 = 0x80;
const CHAINED_BYTES_ON_REQUEST: u8 = 0x3A;
const MEMORY_COUNTS_UP: u8 = 0x04;
const SUPERVISOR_DATA: u8 = 5;
const START: u8 = 0x80;
const ABORT: u8 = 0x10;
const ACTIVE: u8 = 0x08;
const ALL_FLAGS: u8 = 0xFF;

/// The controller counts in 16 bits, so a sample is a chain of blocks.
const BLOCK_BYTES: u32 = 0xFFFF;
const MAX_BLOCKS: usize = (MAX_SAMPLE_BYTES / BLOCK_BYTES) as usize + 1;

/// Each block's address, in two words, and its length.
static CHAIN: Global<[[u16; 3]; MAX_BLOCKS]> = Global::new([[0; 3]; MAX_BLOCKS]);
/// The register cannot be read back.
static WRITTEN_SHAPE_AND_PINS: Global<u8> = Global::new(0);

pub struct Hardware;

impl Hardware {
    /// Writes those bits of [`SHAPE_AND_PINS`] that are in `mask`.
    fn write_shape_or_pins(&mut self, mask: u8, bits: u8) {
        let value = WRITTEN_SHAPE_AND_PINS.get() & !mask | bits & mask;
        WRITTEN_SHAPE_AND_PINS.set(value);
        self.write(SHAPE_AND_PINS, value);
    }
}

impl Chip for Hardware {
    fn write(&mut self, register: u8, value: u8) {
        while opm::DATA.read() & BUSY != 0 {}
        opm::ADDRESS.write(register);
        opm::DATA.write(value);
    }

    fn write_for_score(&mut self, register: u8, value: u8) {
        if register == SHAPE_AND_PINS {
            self.write_shape_or_pins(SHAPE, value);
        } else {
            self.write(register, value);
        }
    }
}

impl SampleChip for Hardware {
    fn start_sample(&mut self, sample: Sample, rate: u8, pan: u8) {
        // Only a start from rest resets the decoder.
        self.stop_sample();
        let rate = RATES[rate as usize];
        self.write_shape_or_pins(HALF_CLOCK, rate);
        let lines = joystick::OUTPUTS.read() & JOYSTICK_LINES;
        joystick::OUTPUTS.write(lines | rate & DIVIDER | MUTES[pan as usize]);

        adpcm::dma::STATUS.write(ALL_FLAGS);
        adpcm::dma::DEVICE_CONTROL.write(CYCLE_STEALING);
        adpcm::dma::OPERATION.write(CHAINED_BYTES_ON_REQUEST);
        adpcm::dma::SEQUENCE.write(MEMORY_COUNTS_UP);
        adpcm::dma::MEMORY_SPACE.write(SUPERVISOR_DATA);
        adpcm::dma::DEVICE_SPACE.write(SUPERVISOR_DATA);
        adpcm::dma::BASE_SPACE.write(SUPERVISOR_DATA);
        adpcm::dma::DEVICE_ADDRESS.write(adpcm::DATA.as_ptr() as usize as u32);
        adpcm::dma::BASE_ADDRESS.write(CHAIN.as_ptr() as usize as u32);
        adpcm::dma::BASE_COUNT.write(chain(sample));
        // The chip may play its last byte again before the first new one arrives.
        adpcm::DATA.write(SILENCE);
        adpcm::dma::CONTROL.write(START);
        adpcm::COMMAND.write(PLAY);
    }

    fn stop_sample(&mut self) {
        adpcm::dma::CONTROL.write(ABORT);
        adpcm::COMMAND.write(STOP);
    }

    fn sample_has_ended(&self) -> bool {
        adpcm::dma::STATUS.read() & ACTIVE == 0
    }
}

/// Fills [`CHAIN`], and returns the number of blocks.
fn chain(sample: Sample) -> u16 {
    let (mut address, mut left) = (sample.start as usize as u32, sample.bytes);
    let mut blocks = 0;
    while left != 0 {
        let bytes = left.min(BLOCK_BYTES);
        let block = [(address >> 16) as u16, address as u16, bytes as u16];
        // SAFETY: the index is checked. The write is volatile as only the controller reads it.
        unsafe { (&mut (*CHAIN.as_ptr())[blocks] as *mut [u16; 3]).write_volatile(block) };
        address += bytes;
        left -= bytes;
        blocks += 1;
    }
    blocks as u16
}
