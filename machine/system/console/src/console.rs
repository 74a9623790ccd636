//! The console: a CPU, its memory and the board, run a frame at a time.

use std::panic::AssertUnwindSafe;
use std::sync::{Arc, LazyLock};

use x4k_audio::{Sample, mix_into};
use x4k_cart::{Cartridge, Firmware};
use x4k_cpu::{ADDRESS_MASK, Activity, BusError, BusWidth, Cpu, Exception, Exit, Memory};
use x4k_profile::{MachineProfile, MemoryLayout};
use x4k_video::{Layers, Picture, Position};

use crate::board::Board;
use crate::memory_map::MemoryMap;
use crate::probe::EventLog;
use crate::{Calendar, Chips, Event, Host, Input, Stop, Watchpoint};

static FIRMWARE: LazyLock<Arc<Firmware>> = LazyLock::new(|| {
    let file = include_bytes!("../../../../roms/firmware.x4f");
    Arc::new(Firmware::from_bytes(file).expect("the bundled firmware is whole"))
});

/// What a run depends on besides its cartridge and its input.
#[derive(Clone, Debug)]
pub struct Setup {
    pub firmware: Arc<Firmware>,
    /// What the program reads at `$EC0008`.
    pub seed: u32,
    /// Up to 16 KB; the rest is zeros.
    pub save_ram: Vec<u8>,
}

impl Default for Setup {
    /// The bundled firmware, seed 0 and empty save RAM.
    fn default() -> Self {
        Self {
            firmware: FIRMWARE.clone(),
            seed: 0,
            save_ram: Vec::new(),
        }
    }
}

/// Why [`Console::run_to`] or [`Console::step`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// It did as asked, and the frame goes on.
    Reached,
    FrameEnded,
    /// The last instruction used an address of a [`Watchpoint`].
    Watched {
        address: u32,
        wrote: bool,
    },
}

pub struct Console {
    pub(crate) cpu: Cpu,
    pub(crate) memory: Memory,
    pub(crate) board: Board,
    pub(crate) cartridge: Arc<Cartridge>,
    pub(crate) firmware: Arc<Firmware>,
    /// Wrapped so that a console can still be used across `catch_unwind`.
    pub(crate) host: AssertUnwindSafe<Option<Box<dyn Host>>>,
    pub(crate) frame: u64,
    /// The exception that ended the program.
    pub(crate) fatal: Option<Exception>,
    /// Samples, debug output and events belong to a frame that is over.
    pub(crate) outputs_are_stale: bool,
}

impl Console {
    pub fn new(cartridge: impl Into<Arc<Cartridge>>) -> Self {
        Self::with_setup(cartridge, Setup::default())
    }

    /// Powers on, at the program's entry.
    pub fn with_setup(cartridge: impl Into<Arc<Cartridge>>, setup: Setup) -> Self {
        Self::with_profile(cartridge, setup, MachineProfile::CONSOLE, None)
    }

    /// Powers on another machine than the console. `host` answers the profile's calls.
    ///
    /// # Panics
    /// Unless the profile [is possible](MachineProfile::is_possible).
    pub fn with_profile(
        cartridge: impl Into<Arc<Cartridge>>,
        setup: Setup,
        profile: MachineProfile,
        host: Option<Box<dyn Host>>,
    ) -> Self {
        assert!(profile.is_possible(), "no machine is like {profile:x?}");
        let cartridge = cartridge.into();
        let map = MemoryMap::new(profile, &cartridge);
        let mut memory = map.load(&cartridge, &setup.firmware, &setup.save_ram);
        let mut board = Board::new(
            Chips::new(setup.seed),
            map,
            cartridge.program.variables().clone(),
        );
        board.remap(&mut memory);
        board.chips.reschedule();
        Self {
            cpu: Cpu::new(cartridge.entry, board.map.initial_stack()),
            memory,
            board,
            cartridge,
            firmware: setup.firmware,
            host: AssertUnwindSafe(host),
            frame: 0,
            fatal: None,
            outputs_are_stale: false,
        }
    }

    /// Takes effect at once. Give input between frames, and a replay can repeat it.
    pub fn input(&mut self, input: Input) {
        self.board.chips.input(input, self.cpu.clock);
    }

    /// Runs until the beam has drawn the next picture. It passes over watchpoints.
    pub fn run_frame(&mut self) -> Result<(), Stop> {
        while self.run_to(u64::MAX)? != Progress::FrameEnded {}
        Ok(())
    }

    /// Runs whole instructions until the clock reaches `clock`, the frame ends or a watchpoint is
    /// hit. However a run is cut into pieces, it comes out the same.
    pub fn run_to(&mut self, clock: u64) -> Result<Progress, Stop> {
        self.begin_run()?;
        if self.board.chips.glue.frame_ended {
            return self.end_slice(Exit::Completed);
        }
        loop {
            // A slice is never empty, so that time passes even if a chip's event is overdue.
            let until = self
                .board
                .chips
                .next_event()
                .min(clock)
                .max(self.cpu.clock + 1);
            let exit = if self.board.chips.dma_wants_bus(self.cpu.clock) {
                self.wait_for_dma(clock)
            } else {
                self.cpu.run(&mut self.memory, &mut self.board, until)
            };
            let progress = self.end_slice(exit)?;
            if progress != Progress::Reached || self.cpu.clock >= clock {
                return Ok(progress);
            }
        }
    }

    /// Runs one instruction or takes one interrupt, after any DMA that is due. A sleeping CPU
    /// sleeps to the next event.
    pub fn step(&mut self) -> Result<Progress, Stop> {
        self.begin_run()?;
        if self.board.chips.glue.frame_ended {
            return self.end_slice(Exit::Completed);
        }
        if self.board.chips.dma_wants_bus(self.cpu.clock) {
            let exit = self.wait_for_dma(u64::MAX);
            let progress = self.end_slice(exit)?;
            if progress != Progress::Reached {
                return Ok(progress);
            }
        }
        let before = self.cpu.clock;
        let exit = self.cpu.step(&mut self.memory, &mut self.board);
        if exit == Exit::Completed && self.cpu.clock == before && !self.board.chips.glue.frame_ended
        {
            return self.run_to(self.board.chips.next_event());
        }
        self.end_slice(exit)
    }

    fn wait_for_dma(&mut self, until: u64) -> Exit {
        let end = self.board.lend_bus(&mut self.memory, self.cpu.clock, until);
        if self.cpu.activity == Activity::Stopped {
            self.cpu.sleep_clocks += end - self.cpu.clock;
        }
        self.cpu.clock = end;
        Exit::Completed
    }

    fn begin_run(&mut self) -> Result<(), Stop> {
        self.board.accesses.clear();
        if std::mem::take(&mut self.outputs_are_stale) {
            self.board.samples.clear();
            self.board.chips.adpcm_samples.clear();
            self.board.debug_output.clear();
            if let Some(log) = &mut self.board.log {
                log.events.clear();
            }
        }
        self.stop().map_or(Ok(()), Err)
    }

    fn end_slice(&mut self, exit: Exit) -> Result<Progress, Stop> {
        if let Exit::Intercepted(exception) | Exit::Halted(exception) = self.ask_host(exit) {
            self.fatal = Some(exception);
        }
        self.board.chips.catch_up(self.cpu.clock);
        // No event is due, but the beam's place is only known once it has been drawn up to.
        self.board.chips.advance_video(self.cpu.clock);
        self.cpu
            .set_interrupt_level(self.board.chips.interrupt_level());
        if let Some(stop) = self.stop() {
            self.finish_outputs();
            Err(stop)
        } else if let Some((address, wrote)) = self.board.watched.take() {
            // If the frame has ended too, the next call says so before it runs anything.
            Ok(Progress::Watched { address, wrote })
        } else if std::mem::take(&mut self.board.chips.glue.frame_ended) {
            self.frame += 1;
            self.finish_outputs();
            Ok(Progress::FrameEnded)
        } else {
            Ok(Progress::Reached)
        }
    }

    fn finish_outputs(&mut self) {
        let is_coupled = self.board.is_x68000();
        let Board { chips, samples, .. } = &mut self.board;
        chips.fm.run_until(self.cpu.clock, samples);
        chips.advance_adpcm(self.cpu.clock);
        if is_coupled {
            let left_out = samples.len().saturating_sub(chips.adpcm_samples.len());
            (chips.adpcm_samples).splice(..0, std::iter::repeat_n([0; 2], left_out));
            chips.coupling.pass(&mut chips.adpcm_samples);
        }
        mix_into(samples, &chips.adpcm_samples);
        self.outputs_are_stale = true;
    }

    /// How the program ended, if it has.
    pub fn stop(&self) -> Option<Stop> {
        let halted = matches!(self.cpu.activity, Activity::Halted(_));
        match self.fatal {
            Some(exception) => Some(Stop::Faulted(Box::new(self.explain(exception, halted)))),
            None => self.board.exit_status().map(Stop::Exited),
        }
    }

    /// The last whole picture, at its logical size.
    pub fn picture(&self) -> &Picture {
        self.board.chips.video.picture()
    }

    /// The sound of the frame that has just run.
    pub fn samples(&self) -> &[Sample] {
        &self.board.samples
    }

    /// The ADPCM chip's part of [`Self::samples`]. It ends with them, but may leave out silence at
    /// their start.
    pub fn adpcm_samples(&self) -> &[Sample] {
        &self.board.chips.adpcm_samples
    }

    /// What the program wrote to the debug port in the frame that has just run, or so far in this
    /// one. It may hold any bytes.
    pub fn debug_output(&self) -> &[u8] {
        &self.board.debug_output
    }

    /// How many frames have ended.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// CPU clocks since the program's entry. Pace a display by this: frames differ in length.
    pub fn clock(&self) -> u64 {
        self.cpu.clock
    }

    pub fn save_ram(&self) -> &[u8] {
        self.memory.bytes(self.layout().save_ram.clone())
    }

    /// What the real-time clock says. It starts at [`Calendar::EPOCH`], and counts emulated time.
    pub fn calendar(&self) -> Calendar {
        self.board.chips.rtc.calendar(self.cpu.clock)
    }

    pub fn set_calendar(&mut self, calendar: Calendar) {
        self.board.chips.rtc.set_calendar(calendar, self.cpu.clock);
    }

    pub fn seed(&self) -> u32 {
        self.board.chips.debug_port.seed
    }

    /// Whether the program has asked that the host's keys not act as the pad.
    pub fn reads_typed_text(&self) -> bool {
        self.board.chips.debug_port.reads_typed_text
    }

    pub fn cartridge(&self) -> &Arc<Cartridge> {
        &self.cartridge
    }

    pub fn firmware(&self) -> &Arc<Firmware> {
        &self.firmware
    }

    pub fn machine_profile(&self) -> &MachineProfile {
        &self.board.map.profile
    }

    /// Where things are in this machine's memory.
    pub fn layout(&self) -> &MemoryLayout {
        &self.machine_profile().memory
    }

    pub fn cpu(&self) -> &Cpu {
        &self.cpu
    }

    /// The MFP's timers may lag behind the clock here; [`Self::peek`] gives their live counts.
    pub fn chips(&self) -> &Chips {
        &self.board.chips
    }

    pub fn beam(&self) -> Position {
        self.board.chips.video.position(self.cpu.clock)
    }

    /// What the CPU would read, without the side effects of reading. `None` is a bus error.
    pub fn peek(&self, address: u32) -> Option<u8> {
        self.board
            .peek(&self.memory, address & ADDRESS_MASK, self.cpu.clock)
    }

    pub fn peek_word(&self, address: u32) -> Option<u16> {
        Some(u16::from_be_bytes([
            self.peek(address)?,
            self.peek(address.wrapping_add(1))?,
        ]))
    }

    pub fn peek_long(&self, address: u32) -> Option<u32> {
        let (high, low) = (
            self.peek_word(address)?,
            self.peek_word(address.wrapping_add(2))?,
        );
        Some(u32::from(high) << 16 | u32::from(low))
    }

    /// Writes a byte as the supervisor would, taking no time.
    pub fn poke(&mut self, address: u32, value: u8) -> Result<(), BusError> {
        self.write(address, BusWidth::Byte, value.into())
    }

    /// Writes the word at an even address as the supervisor would, taking no time.
    pub fn poke_word(&mut self, address: u32, value: u16) -> Result<(), BusError> {
        self.write(address & !1, BusWidth::Word, value)
    }

    pub(crate) fn write(
        &mut self,
        address: u32,
        width: BusWidth,
        value: u16,
    ) -> Result<(), BusError> {
        let (address, now) = (address & ADDRESS_MASK, self.cpu.clock);
        self.board
            .write_device(&mut self.memory, address, width, value, now)?;
        self.cpu
            .set_interrupt_level(self.board.chips.interrupt_level());
        Ok(())
    }

    /// For a debugger that changes registers.
    pub fn cpu_mut(&mut self) -> &mut Cpu {
        &mut self.cpu
    }

    /// Starts or stops noting [`Event`]s.
    pub fn observe(&mut self, wanted: bool) {
        let events = self
            .board
            .log
            .take()
            .map(|log| log.events)
            .unwrap_or_default();
        self.board.log = wanted.then(|| EventLog {
            events,
            firmware: self.firmware.clone(),
            layout: self.board.map.profile.memory.clone(),
        });
    }

    pub fn is_observed(&self) -> bool {
        self.board.log.is_some()
    }

    /// The events of the frame that has just run, or so far of this one, while observing.
    pub fn events(&self) -> &[Event] {
        self.board.log.as_ref().map_or(&[], |log| &log.events)
    }

    pub fn set_watchpoints(&mut self, watchpoints: Vec<Watchpoint>) {
        self.board.map.watchpoints = watchpoints;
        self.board.remap(&mut self.memory);
    }

    /// Leaves layers out of the picture. The program cannot tell.
    pub fn hide_layers(&mut self, layers: Layers) {
        self.board.chips.video.hide(layers);
    }
}
