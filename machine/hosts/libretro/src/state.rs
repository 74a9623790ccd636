//! States of a fixed size, as docs/retroarch.md lays them out. A frontend takes one in every frame
//! to rewind or run ahead, so unlike a .x4s file they are not compressed and leave the cartridge out.

#![forbid(unsafe_code)]

use std::io::Write;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use x4k_console::{Cartridge, Firmware, Setup, Snapshot};

/// Room for 2 MB of RAM, 1.1 MB of video memory and the firmware.
pub const BYTES: usize = 4 << 20;
const MAGIC: &[u8; 8] = b"X4K\x1aRTRO";
const VERSION: u32 = 1;

pub struct States {
    /// The checksum of the cartridge's program and assets.
    game: u32,
    /// The firmware last used, and its file, which is too slow to make or read in every frame.
    firmware: (Arc<Firmware>, Vec<u8>),
}

fn checksum(parts: [&[u8]; 2]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    parts.iter().for_each(|part| hasher.update(part));
    hasher.finalize()
}

fn take<'a>(rest: &mut &'a [u8], count: usize) -> Result<&'a [u8]> {
    rest.split_off(..count).context("the state is cut short")
}

fn take_number(rest: &mut &[u8]) -> Result<u32> {
    Ok(u32::from_be_bytes(take(rest, 4)?.try_into()?))
}

impl States {
    pub fn new(cartridge: &Cartridge) -> Self {
        let firmware = Setup::default().firmware;
        Self {
            game: checksum([cartridge.program.raw(), &cartridge.assets]),
            firmware: (firmware.clone(), firmware.to_bytes()),
        }
    }

    pub fn write(&mut self, snapshot: &Snapshot, mut room: &mut [u8]) -> Result<()> {
        if !Arc::ptr_eq(&snapshot.firmware, &self.firmware.0) {
            self.firmware = (snapshot.firmware.clone(), snapshot.firmware.to_bytes());
        }
        let (firmware, machine) = (&self.firmware.1[..], &snapshot.machine[..]);
        let header = [
            VERSION,
            self.game,
            checksum([firmware, machine]),
            firmware.len() as u32,
            machine.len() as u32,
        ]
        .map(u32::to_be_bytes);
        ([MAGIC, header.as_flattened(), firmware, machine].iter())
            .try_for_each(|part| room.write_all(part))
            .context("the state does not fit")
    }

    pub fn read(&mut self, state: &[u8], cartridge: Arc<Cartridge>) -> Result<Snapshot> {
        let rest =
            &mut (state.strip_prefix(MAGIC)).context("this is not a state of the x4k core")?;
        ensure!(
            take_number(rest)? == VERSION,
            "the state is from a newer x4k core"
        );
        ensure!(
            take_number(rest)? == self.game,
            "the state is of another game, or another build of this one"
        );
        let (expected, lengths) = (take_number(rest)?, [take_number(rest)?, take_number(rest)?]);
        let (firmware, machine) = (
            take(rest, lengths[0] as usize)?,
            take(rest, lengths[1] as usize)?,
        );
        ensure!(
            checksum([firmware, machine]) == expected,
            "the state is damaged"
        );
        if firmware != self.firmware.1 {
            self.firmware = (Firmware::from_bytes(firmware)?.into(), firmware.to_vec());
        }
        Ok(Snapshot {
            cartridge,
            firmware: self.firmware.0.clone(),
            machine: machine.to_vec(),
        })
    }
}
