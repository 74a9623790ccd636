//! The bus: which chip answers at which address.

mod bus_master;
mod peripherals;
mod waits;

use std::sync::Arc;

use x4k_audio::Sample;
use x4k_cart::debug::Variables;
use x4k_cpu::{
    ADDRESS_MASK, Acknowledge, Bus, BusCycle, BusError, BusWidth, Exception, Memory, Permissions,
    Vector,
};
use x4k_io::Socket;
use x4k_profile::Mainboard;

use self::peripherals::Peripheral;
use crate::chips::{Chips, DMA_LEVEL, MFP_LEVEL};
use crate::fault::FaultKind;
use crate::memory_map::MemoryMap;
use crate::probe::{Access, EventKind, EventLog};

pub(crate) const FIRST_REGISTER: u32 = 0xe8_0000;
pub(crate) const DEBUG_PORT: u32 = 0xec_0000;

enum Device {
    Video,
    Peripheral(Peripheral, u8),
    Dma(u8),
    DebugPort(u32),
    Memory,
}

fn reaches_odd_byte(address: u32, width: BusWidth) -> bool {
    width == BusWidth::Word || address % 2 == 1
}

/// The part of a word that an access of this width takes.
fn lane(word: u16, address: u32, width: BusWidth) -> u16 {
    match width {
        BusWidth::Word => word,
        BusWidth::Byte => word.to_be_bytes()[address as usize % 2].into(),
    }
}

pub(crate) struct Board {
    pub chips: Chips,
    pub map: MemoryMap,
    pub samples: Vec<Sample>,
    pub debug_output: Vec<u8>,
    /// For the messages that the program prints.
    pub variables: Arc<Variables>,
    /// Present while someone observes.
    pub log: Option<EventLog>,
    /// The first watched address that the last instruction used, and whether it wrote.
    pub watched: Option<(u32, bool)>,
    pub accesses: Vec<Access>,
}

impl Board {
    pub fn new(chips: Chips, map: MemoryMap, variables: Arc<Variables>) -> Self {
        Self {
            chips,
            map,
            samples: Vec::new(),
            debug_output: Vec::new(),
            variables,
            log: None,
            watched: None,
            accesses: Vec::new(),
        }
    }

    #[inline]
    pub fn is_x68000(&self) -> bool {
        self.map.profile.mainboard == Mainboard::X68000
    }

    #[inline]
    fn decode(&self, address: u32) -> Device {
        let peripheral =
            |chip, registers: u32| Device::Peripheral(chip, (address / 2 % registers) as u8);
        let socket = |socket, registers| peripheral(Peripheral::Socket(socket), registers);
        let is_fitted = !self.chips.glue.is_first_release;
        match address {
            0xc0_0000..0xe8_4000 | 0xeb_0000..0xec_0000 => Device::Video,
            0xe8_4000..0xe8_6000 if is_fitted => Device::Dma(address as u8),
            0xe8_6000..0xe8_8000 => peripheral(Peripheral::AreaSet, 1),
            0xe8_8000..0xe8_a000 => peripheral(Peripheral::Mfp, 32),
            0xe8_a000..0xe8_c000 if is_fitted => peripheral(Peripheral::Clock, 16),
            0xe8_c000..0xe8_e000 if is_fitted => socket(Socket::Printer, 2),
            0xe8_e000..0xe9_0000 => peripheral(Peripheral::System, 8),
            0xe9_0000..0xe9_2000 => peripheral(Peripheral::Fm, 2),
            0xe9_2000..0xe9_4000 if is_fitted => peripheral(Peripheral::Adpcm, 2),
            0xe9_4000..0xe9_6000 if is_fitted => socket(Socket::Floppy, 4),
            0xe9_6000..0xe9_8000 if is_fitted => socket(Socket::HardDisk, 32),
            0xe9_8000..0xe9_a000 => peripheral(Peripheral::Scc, 4),
            0xe9_a000..0xe9_c000 => peripheral(Peripheral::Joysticks, 4),
            0xe9_c000..0xe9_e000 if is_fitted => socket(Socket::Interrupts, 8),
            0xe8_4000..0xe9_e000 => peripheral(Peripheral::NotFitted, 1),
            DEBUG_PORT..0xec_0014 if !self.is_x68000() => Device::DebugPort(address - DEBUG_PORT),
            _ => Device::Memory,
        }
    }

    pub fn remap(&self, memory: &mut Memory) {
        self.map.apply(memory, self.chips.glue.supervisor_area);
    }

    /// What a read would give, without its side effects.
    pub fn peek(&self, memory: &Memory, address: u32, now: u64) -> Option<u8> {
        let word = match self.decode(address) {
            Device::Video => return self.chips.video.peek(address),
            Device::Peripheral(chip, register) => {
                0xff00 | u16::from(self.peek_peripheral(chip, register, now))
            }
            Device::Dma(offset) => return Some(self.chips.dma.read(offset)),
            Device::DebugPort(offset) => self.chips.debug_port.read_word(offset),
            Device::Memory => {
                let page = self.map.page(address, None);
                return page
                    .permissions
                    .contains(Permissions::READ)
                    .then(|| memory.byte(address));
            }
        };
        Some(lane(word, address, BusWidth::Byte) as u8)
    }

    /// A supervisor's write. Returns its wait states, as the console has them.
    #[inline]
    pub fn write_device(
        &mut self,
        memory: &mut Memory,
        address: u32,
        width: BusWidth,
        value: u16,
        now: u64,
    ) -> Result<u32, BusError> {
        match self.decode(address) {
            Device::Video => {
                self.chips.advance_video(now);
                let wait = match width {
                    BusWidth::Byte => self.chips.video.write_byte(address, value as u8),
                    BusWidth::Word => self.chips.video.write_word(address, value),
                };
                if (FIRST_REGISTER..0xe8_2000).contains(&address) {
                    self.chips.reschedule();
                }
                wait.map_err(|_| BusError)
            }
            Device::Peripheral(chip, register) => {
                self.check_answer(chip, reaches_odd_byte(address, width), true)?;
                if reaches_odd_byte(address, width) {
                    let area = self.chips.glue.supervisor_area;
                    self.write_peripheral(chip, register, value as u8, now);
                    if self.chips.glue.supervisor_area != area {
                        self.remap(memory);
                    }
                }
                Ok(chip.wait_states())
            }
            Device::Dma(offset) => {
                if width == BusWidth::Word {
                    self.chips.dma.write(offset, (value >> 8) as u8);
                }
                let last = offset | u8::from(width == BusWidth::Word);
                self.chips.dma.write(last, value as u8);
                Ok(self.select_dma(now))
            }
            Device::DebugPort(offset) => {
                let port = &mut self.chips.debug_port;
                if let Some(record) = port.write(offset, width, value, &mut self.debug_output) {
                    self.print_message(memory, record);
                }
                Ok(0)
            }
            Device::Memory => {
                let page = self.map.page(address, None);
                let is_save_ram = self.map.profile.memory.save_ram.contains(&address);
                if !is_save_ram && !page.permissions.contains(Permissions::WRITE) {
                    return Err(BusError);
                }
                match width {
                    _ if is_save_ram && !self.chips.system.save_unlocked() => {}
                    BusWidth::Byte => memory.set_byte(address, value as u8),
                    BusWidth::Word => memory.set_word(address, value),
                }
                Ok(page.wait_states.into())
            }
        }
    }

    /// A supervisor's read. Returns the value and its wait states, as the console has them.
    #[inline]
    fn read_device(
        &mut self,
        memory: &Memory,
        address: u32,
        width: BusWidth,
        now: u64,
    ) -> Result<(u16, u32), BusError> {
        let (word, wait) = match self.decode(address) {
            Device::Video => {
                self.chips.advance_video(now);
                let video = &mut self.chips.video;
                return match width {
                    BusWidth::Byte => video
                        .read_byte(address)
                        .map(|(byte, wait)| (byte.into(), wait)),
                    BusWidth::Word => video.read_word(address),
                }
                .map_err(|_| BusError);
            }
            Device::Peripheral(chip, register) => {
                let is_reached = reaches_odd_byte(address, width);
                self.check_answer(chip, is_reached, false)?;
                let byte = if is_reached {
                    self.read_peripheral(chip, register, now)
                } else {
                    0xff
                };
                (0xff00 | u16::from(byte), chip.wait_states())
            }
            Device::Dma(offset) => {
                let bytes = [offset & !1, offset | 1].map(|at| self.chips.dma.read(at));
                (u16::from_be_bytes(bytes), self.select_dma(now))
            }
            Device::DebugPort(offset) => (self.chips.debug_port.read_word(offset), 0),
            Device::Memory => {
                let page = self.map.page(address, None);
                if !page.permissions.contains(Permissions::READ) {
                    return Err(BusError);
                }
                (memory.word(address & !1), page.wait_states.into())
            }
        };
        Ok((lane(word, address, width), wait))
    }

    #[inline(always)]
    fn begin_access(
        &mut self,
        address: u32,
        width: BusWidth,
        is_write: bool,
        cycle: &mut BusCycle,
    ) -> Result<(), BusError> {
        if !cycle.supervisor && self.is_forbidden_to_user(address) {
            return Err(BusError);
        }
        if !self.map.watchpoints.is_empty() && self.check_watchpoints(address, width, is_write) {
            cycle.end_slice();
        }
        // Memory only comes here while watched, and must then behave as if it had not.
        if !matches!(self.decode(address), Device::Memory) {
            self.chips.catch_up(cycle.clock());
        }
        Ok(())
    }

    fn is_forbidden_to_user(&self, address: u32) -> bool {
        self.map
            .page(address, self.chips.glue.supervisor_area)
            .supervisor_only
            && !matches!(self.decode(address), Device::DebugPort(_))
    }

    /// Returns whether the access is watched.
    #[cold]
    pub fn check_watchpoints(&mut self, address: u32, width: BusWidth, is_write: bool) -> bool {
        let accessed = address..address + if width == BusWidth::Word { 2 } else { 1 };
        let hit = self.map.watchpoints.iter().find(|watchpoint| {
            watchpoint.overlaps(&accessed)
                && if is_write {
                    watchpoint.on_write
                } else {
                    watchpoint.on_read
                }
        });
        if let Some(watchpoint) = hit {
            self.watched
                .get_or_insert((address.max(watchpoint.addresses.start), is_write));
            self.accesses.push(Access {
                addresses: accessed,
                wrote: is_write,
                by_dma: false,
            });
        }
        hit.is_some()
    }

    /// Tells the CPU what the access changed.
    #[inline]
    fn end_access(&self, cycle: &mut BusCycle) {
        cycle.set_interrupt_level(self.chips.interrupt_level());
        cycle.end_slice_at(if self.must_return() {
            0
        } else {
            self.chips.next_event()
        });
    }

    fn must_return(&self) -> bool {
        self.chips.glue.frame_ended || self.exit_status().is_some()
    }

    pub fn is_host_call(&self, exception: &Exception) -> bool {
        let address = exception.instruction_address & ADDRESS_MASK;
        (self.map.profile).host_answers(exception.vector.0, address)
    }

    /// Whether the exception ends the program: it breaks a rule, or has no handler.
    pub fn is_fatal(&self, exception: &Exception, memory: &Memory) -> bool {
        FaultKind::forbidden(exception, &self.map).is_some()
            || memory.long(exception.vector.address()) == 0
    }

    pub fn exit_status(&self) -> Option<u16> {
        self.chips
            .debug_port
            .exit_status
            .or(self.chips.system.powered_off().then_some(0))
    }

    #[inline]
    fn note(&mut self, kind: EventKind, cycle: &BusCycle) {
        if let Some(log) = &mut self.log {
            // Only the video chips' own accesses have drawn up to the beam.
            self.chips.advance_video(cycle.clock());
            log.note(kind, self.chips.video.position(cycle.clock()), cycle);
        }
    }
}

impl Bus for Board {
    fn read(
        &mut self,
        address: u32,
        width: BusWidth,
        cycle: &mut BusCycle,
    ) -> Result<u16, BusError> {
        self.begin_access(address, width, false, cycle)?;
        let result = self.read_device(cycle.memory, address, width, cycle.clock());
        self.end_access(cycle);
        let (value, wait) = result?;
        cycle.wait(self.cpu_wait(address, false, wait, cycle.clock()));
        Ok(value)
    }

    fn write(
        &mut self,
        address: u32,
        width: BusWidth,
        value: u16,
        cycle: &mut BusCycle,
    ) -> Result<(), BusError> {
        self.begin_access(address, width, true, cycle)?;
        if self.map.tripwire.contains(&address) {
            self.check_tripwire(cycle)?;
        }
        let now = cycle.clock();
        let result = self.write_device(cycle.memory, address, width, value, now);
        if (FIRST_REGISTER..DEBUG_PORT).contains(&address) {
            self.note(
                EventKind::Write {
                    address,
                    width,
                    value,
                },
                cycle,
            );
        }
        self.end_access(cycle);
        cycle.wait(self.cpu_wait(address, true, result?, now));
        Ok(())
    }

    fn acknowledge_interrupt(&mut self, level: u8, cycle: &mut BusCycle) -> Acknowledge {
        self.chips.catch_up(cycle.clock());
        self.chips.advance_video(cycle.clock());
        self.chips.mfp.advance(cycle.clock());
        let vector = match level {
            MFP_LEVEL => self.chips.mfp.acknowledge(),
            DMA_LEVEL => self.chips.dma.interrupt_vector(),
            _ => self.chips.scc.acknowledge(),
        };
        self.chips.reschedule();
        self.note(
            EventKind::Interrupt(vector.map_or(Vector::SPURIOUS_INTERRUPT, Vector)),
            cycle,
        );
        self.end_access(cycle);
        vector.map_or(Acknowledge::Spurious, Acknowledge::Vector)
    }

    fn intercepts(&mut self, exception: &Exception, memory: &Memory) -> bool {
        self.is_host_call(exception) || self.is_fatal(exception, memory)
    }
}
