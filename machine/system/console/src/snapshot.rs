//! The whole console at one instant.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_bytes::{ByteBuf, Bytes};
use x4k_cart::debug::first_entries;
use x4k_cart::envelope::{self, FormatError, Kind};
use x4k_cart::{Cartridge, Firmware, LoadError};
use x4k_cpu::{ADDRESS_SPACE, PAGE_SIZE};
use x4k_formats::machine::{Section, Sections, Writer};
use x4k_profile::MachineProfile;

use crate::{Chips, Console, Host, Setup};

/// Over two centuries. Below this, no sum of clocks or frames can overflow.
const MAX_CLOCK: u64 = 1 << 56;
/// More than can be written to, so a longer list is still refused once it is cut to this.
const MAX_PAGES: usize = (ADDRESS_SPACE / PAGE_SIZE) as usize;

/// A console's state with the cartridge and firmware that it ran, so that it outlives both.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    pub cartridge: Arc<Cartridge>,
    pub firmware: Arc<Firmware>,
    /// Everything that changes, as [`x4k_formats::machine`] lays it out, in any released version.
    /// Nearby frames have most of it in common, at the same offsets.
    pub machine: Vec<u8>,
}

/// The pages of RAM and save RAM that are not all zeros, by number.
#[derive(Serialize, Deserialize)]
struct Pages<'a>(
    #[serde(borrow, deserialize_with = "first_entries::<MAX_PAGES, _, _>")] Vec<(u16, &'a Bytes)>,
);

/// A snapshot inside a file.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredSnapshot {
    cartridge: ByteBuf,
    firmware: ByteBuf,
    machine: ByteBuf,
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
            cartridge: Cartridge::from_debug_bytes(&stored.cartridge)?.into(),
            firmware: Firmware::from_bytes(&stored.firmware)?.into(),
            machine: stored.machine.into_vec(),
        })
    }
}

fn damaged(why: &'static str) -> FormatError {
    FormatError::Damaged(Kind::State, why)
}

impl Chips {
    fn store(&self, machine: &mut Writer) {
        machine.put(Section::VIDEO, &self.video);
        machine.put(Section::FM, &self.fm);
        machine.put(Section::MFP, &self.mfp);
        machine.put(Section::SCC, &self.scc);
        machine.put(Section::KEYBOARD, &self.keyboard);
        machine.put(Section::MOUSE, &self.mouse);
        machine.put(Section::JOYSTICKS, &self.joysticks);
        machine.put(Section::SYSTEM_PORTS, &self.system);
        machine.put(Section::DEBUG_PORT, &self.debug_port);
        machine.put(Section::DMA, &self.dma);
        machine.put(Section::ADPCM, &self.adpcm);
        machine.put(Section::CLOCK, &self.rtc);
        machine.put(Section::SOCKETS, &self.sockets);
        machine.put(Section::BOARD, &self.glue);
    }

    /// Takes chips at power-on to those of a machine whose clock reads `now`.
    fn restore(&mut self, machine: &Sections, now: u64) -> Result<(), FormatError> {
        machine.restore(Section::VIDEO, &mut self.video)?;
        machine.restore(Section::MFP, &mut self.mfp)?;
        machine.restore(Section::SCC, &mut self.scc)?;
        machine.restore(Section::KEYBOARD, &mut self.keyboard)?;
        machine.restore(Section::MOUSE, &mut self.mouse)?;
        machine.restore(Section::JOYSTICKS, &mut self.joysticks)?;
        machine.restore(Section::SYSTEM_PORTS, &mut self.system)?;
        machine.restore(Section::DEBUG_PORT, &mut self.debug_port)?;
        machine.restore(Section::DMA, &mut self.dma)?;
        machine.restore(Section::ADPCM, &mut self.adpcm)?;
        machine.restore(Section::COUPLING, &mut self.coupling)?;
        machine.restore(Section::CLOCK, &mut self.rtc)?;
        machine.restore(Section::SOCKETS, &mut self.sockets)?;
        machine.restore(Section::BOARD, &mut self.glue)?;
        if self.glue.is_first_release {
            self.video.behave_as_first_release();
            self.mfp.behave_as_first_release();
        }
        match machine.get(Section::FM)? {
            Some(fm) => self.fm = fm,
            // Or the next frame would bring all the silence since power-on.
            None => self.fm.run_until(now, &mut Vec::new()),
        }
        self.wire_adpcm(now);
        self.video.resume(now);
        self.reschedule();
        Ok(())
    }
}

impl Console {
    pub fn snapshot(&self) -> Snapshot {
        let pages = self
            .board
            .map
            .writable_pages()
            .map(|page| (page, Bytes::new(self.memory.bytes(addresses(page)))))
            .filter(|(_, bytes)| bytes[..] != [0; PAGE_SIZE as usize]);
        let mut machine = Writer::with_capacity(5 << 18);
        machine.put(Section::MEMORY, &Pages(pages.collect()));
        self.board.chips.store(&mut machine);
        machine.put(Section::CPU, &self.cpu);
        machine.put(Section::RUN, &(self.frame, self.fatal));
        if *self.machine_profile() != MachineProfile::CONSOLE {
            machine.put(Section::PROFILE, self.machine_profile());
            machine.put(Section::COUPLING, &self.board.chips.coupling);
        }
        if let Some(host) = self.host() {
            machine.put(Section::HOST, &Bytes::new(&host.save()));
        }
        Snapshot {
            cartridge: self.cartridge.clone(),
            firmware: self.firmware.clone(),
            machine: machine.finish(),
        }
    }

    /// Whatever the snapshot has no section for is as at power-on.
    pub fn from_snapshot(snapshot: &Snapshot) -> Result<Self, LoadError> {
        Self::from_snapshot_with_host(snapshot, None)
    }

    /// For a snapshot that may have had a host. It gets one like `host`, in the state that was saved.
    pub fn from_snapshot_with_host(
        snapshot: &Snapshot,
        host: Option<&dyn Host>,
    ) -> Result<Self, LoadError> {
        let machine = Sections::read(&snapshot.machine)?;
        let profile = (machine.get(Section::PROFILE)?).unwrap_or(MachineProfile::CONSOLE);
        if !profile.is_possible() {
            return Err(damaged("its machine is impossible").into());
        }
        let host = (machine.get(Section::HOST)?)
            .map(|saved| host.ok_or(FormatError::NeedsHost)?.restored(saved))
            .transpose()?;
        let setup = Setup {
            firmware: snapshot.firmware.clone(),
            seed: 0,
            save_ram: Vec::new(),
        };
        let mut console = Self::with_profile(snapshot.cartridge.clone(), setup, profile, host);
        if let Some(pages) = machine.get(Section::MEMORY)? {
            console.restore_memory(pages)?;
        }
        machine.restore(Section::CPU, &mut console.cpu)?;
        (console.frame, console.fatal) = machine.get(Section::RUN)?.unwrap_or_default();
        let counts = [console.cpu.clock, console.cpu.sleep_clocks, console.frame];
        if counts.iter().any(|&count| count > MAX_CLOCK) {
            return Err(damaged("its clock is impossible").into());
        }
        console.board.chips.restore(&machine, console.cpu.clock)?;
        console.board.remap(&mut console.memory);
        Ok(console)
    }

    fn restore_memory(&mut self, Pages(pages): Pages) -> Result<(), FormatError> {
        let mut stored = pages.into_iter().peekable();
        for page in self.board.map.writable_pages() {
            let bytes = self.memory.bytes_mut(addresses(page));
            match stored.next_if(|(number, saved)| *number == page && saved.len() == bytes.len()) {
                Some((_, saved)) => bytes.copy_from_slice(saved),
                // Writing zeros over zeros would make the host commit the page.
                None if *bytes != [0; PAGE_SIZE as usize] => bytes.fill(0),
                None => {}
            }
        }
        match stored.next() {
            Some(_) => Err(damaged("it has memory where the console has none")),
            None => Ok(()),
        }
    }

    /// Goes back to a snapshot, and keeps observing and watching as before. On an error nothing
    /// changes.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), LoadError> {
        let mut restored = Self::from_snapshot_with_host(snapshot, self.host())?;
        restored.observe(self.is_observed());
        restored.set_watchpoints(std::mem::take(&mut self.board.map.watchpoints));
        *self = restored;
        Ok(())
    }
}
