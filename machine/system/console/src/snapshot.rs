//! The whole console at one instant.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_bytes::{ByteBuf, Bytes};
use x4k_cart::debug::first_entries;
use x4k_cart::envelope::{self, FormatError, Kind};
use x4k_cart::{Cartridge, Firmware, LoadError, map};
use x4k_cpu::{ADDRESS_SPACE, Cpu, Exception, PAGE_SIZE};

use crate::{Chips, Console, Setup};

/// Over two centuries. Below this, no sum of clocks or frames can overflow.
const MAX_CLOCK: u64 = 1 << 56;
/// More than can be written to, so a longer list is still refused once it is cut to this.
const MAX_PAGES: usize = (ADDRESS_SPACE / PAGE_SIZE) as usize;

/// A console's state with the cartridge and firmware that it ran, so that it outlives both.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    pub cartridge: Arc<Cartridge>,
    pub firmware: Arc<Firmware>,
    /// Everything that changes. Nearby frames have most of it in common, at the same offsets.
    pub machine: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct Machine<'a> {
    /// The pages of RAM and save RAM that are not all zeros, by number.
    #[serde(borrow, deserialize_with = "first_entries::<MAX_PAGES, _, _>")]
    pages: Vec<(u16, &'a Bytes)>,
    chips: Cow<'a, Chips>,
    cpu: Cpu,
    frame: u64,
    fatal: Option<Exception>,
}

/// A snapshot inside a file.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredSnapshot {
    cartridge: ByteBuf,
    firmware: ByteBuf,
    machine: ByteBuf,
}

fn writable_pages() -> impl Iterator<Item = u16> {
    [map::WORK_AREA, map::RAM, map::SAVE_RAM]
        .into_iter()
        .flat_map(|area| area.start / PAGE_SIZE..area.end / PAGE_SIZE)
        .map(|page| page as u16)
}

fn addresses(page: u16) -> std::ops::Range<u32> {
    u32::from(page) * PAGE_SIZE..(u32::from(page) + 1) * PAGE_SIZE
}

impl Snapshot {
    pub fn to_bytes(&self) -> Vec<u8> {
        envelope::seal(Kind::State, &self.stored())
    }

    pub fn from_bytes(file: &[u8]) -> Result<Self, LoadError> {
        Self::from_stored(envelope::open(Kind::State, file)?)
    }

    pub(crate) fn stored(&self) -> StoredSnapshot {
        StoredSnapshot {
            cartridge: self.cartridge.to_bytes().into(),
            firmware: self.firmware.to_bytes().into(),
            machine: self.machine.clone().into(),
        }
    }

    pub(crate) fn from_stored(stored: StoredSnapshot) -> Result<Self, LoadError> {
        Ok(Self {
            cartridge: Cartridge::from_bytes(&stored.cartridge)?.into(),
            firmware: Firmware::from_bytes(&stored.firmware)?.into(),
            machine: stored.machine.into_vec(),
        })
    }

    fn decode(&self) -> Result<Machine<'_>, FormatError> {
        let damaged = |why| FormatError::Damaged(Kind::State, why);
        let machine: Machine = postcard::from_bytes(&self.machine)
            .map_err(|_| damaged("it does not describe a console"))?;
        let mut allowed = writable_pages();
        let pages_are_sound = (machine.pages.iter()).all(|(page, bytes)| {
            bytes.len() == PAGE_SIZE as usize && allowed.any(|writable| writable == *page)
        });
        if !pages_are_sound {
            Err(damaged("it has memory where the console has none"))
        } else if [machine.cpu.clock, machine.cpu.sleep_clocks, machine.frame]
            .iter()
            .any(|&count| count > MAX_CLOCK)
        {
            Err(damaged("its clock is impossible"))
        } else {
            Ok(machine)
        }
    }
}

impl Console {
    pub fn snapshot(&self) -> Snapshot {
        let pages = writable_pages()
            .map(|page| (page, Bytes::new(self.memory.bytes(addresses(page)))))
            .filter(|(_, bytes)| bytes[..] != [0; PAGE_SIZE as usize])
            .collect();
        let machine = Machine {
            pages,
            chips: Cow::Borrowed(&self.board.chips),
            cpu: self.cpu.clone(),
            frame: self.frame,
            fatal: self.fatal,
        };
        let room = Vec::with_capacity(5 << 18);
        Snapshot {
            cartridge: self.cartridge.clone(),
            firmware: self.firmware.clone(),
            machine: postcard::to_extend(&machine, room).expect("plain data can be encoded"),
        }
    }

    pub fn from_snapshot(snapshot: &Snapshot) -> Result<Self, LoadError> {
        let machine = snapshot.decode()?;
        let setup = Setup {
            firmware: snapshot.firmware.clone(),
            seed: 0,
            save_ram: Vec::new(),
        };
        let mut console = Self::with_setup(snapshot.cartridge.clone(), setup);
        for page in writable_pages() {
            let bytes = console.memory.bytes_mut(addresses(page));
            if *bytes != [0; PAGE_SIZE as usize] {
                bytes.fill(0);
            }
        }
        for (page, bytes) in machine.pages {
            console.memory.load(addresses(page).start, bytes);
        }
        (console.cpu, console.frame, console.fatal) = (machine.cpu, machine.frame, machine.fatal);
        console.board.chips = machine.chips.into_owned();
        console.board.chips.video.resume(console.cpu.clock);
        console.board.chips.reschedule();
        console.board.remap(&mut console.memory);
        Ok(console)
    }

    /// Goes back to a snapshot, and keeps observing and watching as before. On an error nothing
    /// changes.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), LoadError> {
        let mut restored = Self::from_snapshot(snapshot)?;
        restored.observe(self.is_observed());
        restored.set_watchpoints(std::mem::take(&mut self.board.map.watchpoints));
        *self = restored;
        Ok(())
    }
}
