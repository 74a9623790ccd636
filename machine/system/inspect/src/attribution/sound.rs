//! What ties a write by the sound driver to the call that started the sound.
//!
//! The driver's writes are its own reading of a score, so no value can be followed back. Instead a
//! write belongs to a channel, the channel's note was read from a score in the asset bank, and the
//! pointer with which the driver began that score can be followed back to the game's call.

use x4k_console::audio::{AdpcmActivity, CHANNELS};
use x4k_console::{ADPCM_CHANNEL, Access, Console};

use crate::control::touches;
use crate::registers::{ADPCM_COMMAND_PORT, ADPCM_DATA_PORT, DMA, FM_DATA_PORT};

/// The driver loads a voice and a pitch up to this long before it strikes the note.
pub(super) const LEAD_CLOCKS: u64 = 20_000;
/// The one channel for samples, numbered after the FM chip's.
const SAMPLES: usize = CHANNELS;
const DMA_CHANNEL_BYTES: u32 = 0x40;

const KEYS: u8 = 0x08;
const KEY_BITS: u8 = 0x78;
const NOISE: u8 = 0x0F;
const FIRST_CHANNEL_REGISTER: u8 = 0x20;

pub(super) const STRIKING_PORTS: [u32; 2] = [FM_DATA_PORT, ADPCM_COMMAND_PORT];

/// The channel that the write to `address` which has just been made is for.
pub(super) fn channel_written(address: u32, console: &Console) -> Option<usize> {
    let (fm, dma) = (&console.chips().fm, address.wrapping_sub(DMA));
    match (address, fm.address()) {
        (FM_DATA_PORT, KEYS) => Some(usize::from(fm.registers()[usize::from(KEYS)]) % CHANNELS),
        (FM_DATA_PORT, NOISE) => Some(CHANNELS - 1),
        (FM_DATA_PORT, register @ FIRST_CHANNEL_REGISTER..) => {
            Some(usize::from(register) % CHANNELS)
        }
        (ADPCM_COMMAND_PORT | ADPCM_DATA_PORT, _) => Some(SAMPLES),
        _ => (dma / DMA_CHANNEL_BYTES == ADPCM_CHANNEL as u32).then_some(SAMPLES),
    }
}

/// The channel on which this write has just begun a note or a sample.
pub(super) fn channel_struck(access: &Access, console: &Console) -> Option<usize> {
    let chips = console.chips();
    let port = (STRIKING_PORTS.into_iter()).find(|&port| touches(access, &(port..port + 1)))?;
    let is_struck = match port {
        FM_DATA_PORT => {
            chips.fm.address() == KEYS && chips.fm.registers()[usize::from(KEYS)] & KEY_BITS != 0
        }
        _ => chips.adpcm.activity() == AdpcmActivity::Playing,
    };
    channel_written(port, console).filter(|_| is_struck)
}
