//! The chips, the wires between them, and the scheduler that keeps them in step.

use serde::{Deserialize, Serialize};
use x4k_audio::{AdpcmControls, Coupling, Msm6258, Sample, Ym2151};
use x4k_io::{
    DMA_CHANNELS, Dmac, JoystickPort, Keyboard, Mfp, Mouse, Pins, Rtc, Scc, Sockets, SystemPorts,
};
use x4k_video::Video;

use crate::Input;
use crate::debug_port::DebugPort;

pub(crate) const MFP_LEVEL: u8 = 6;
pub(crate) const SCC_LEVEL: u8 = 5;
pub(crate) const DMA_LEVEL: u8 = 3;
/// The DMA channel that the ADPCM chip makes its requests of.
pub const ADPCM_CHANNEL: usize = 3;

/// Everything on the bus but memory.
///
/// Chips are lazy. Between one event and the next, none changes anything that the CPU could see
/// without asking, so the CPU runs in long slices.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Chips {
    pub video: Video,
    pub fm: Ym2151,
    pub mfp: Mfp,
    pub scc: Scc,
    pub keyboard: Keyboard,
    pub mouse: Mouse,
    pub joysticks: JoystickPort,
    pub system: SystemPorts,
    pub dma: Dmac,
    pub adpcm: Msm6258,
    /// Only the X68000's mainboard has it.
    pub(crate) coupling: Coupling,
    pub rtc: Rtc,
    pub sockets: Sockets,
    pub(crate) debug_port: DebugPort,
    pub(crate) glue: Glue,
    #[serde(skip)]
    next_event: u64,
    /// When the DMA controller wants the bus.
    #[serde(skip)]
    next_transfer: u64,
    /// Kept here because every access to VRAM asks for the interrupt level.
    #[serde(skip)]
    dma_interrupts: bool,
    /// The ADPCM chip's sound in this frame, which is mixed in as it ends.
    #[serde(skip)]
    pub(crate) adpcm_samples: Vec<Sample>,
}

/// The board's own state, which belongs to no chip.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Glue {
    /// The area-set register, once written: so many 8 KB blocks, plus one, are the supervisor's.
    pub supervisor_area: Option<u8>,
    /// A frame has ended, and the console has not yet counted it.
    pub frame_ended: bool,
    /// It comes from a version 1 state, and must play as it was recorded: without the chips fitted
    /// since, and without the corrections made since.
    pub is_first_release: bool,
}

impl Chips {
    pub(crate) fn new(seed: u32) -> Self {
        Self {
            video: Video::new(),
            fm: Ym2151::default(),
            mfp: Mfp::default(),
            scc: Scc::default(),
            keyboard: Keyboard::default(),
            mouse: Mouse::default(),
            joysticks: JoystickPort::default(),
            system: SystemPorts::default(),
            dma: Dmac::default(),
            adpcm: Msm6258::default(),
            coupling: Coupling::default(),
            rtc: Rtc::default(),
            sockets: Sockets::default(),
            debug_port: DebugPort::new(seed),
            glue: Glue::default(),
            next_event: 0,
            next_transfer: u64::MAX,
            dma_interrupts: false,
            adpcm_samples: Vec::new(),
        }
    }

    /// How far the CPU can run alone.
    pub(crate) fn next_event(&self) -> u64 {
        self.next_event.min(self.next_transfer)
    }

    pub(crate) fn dma_wants_bus(&self, now: u64) -> bool {
        now >= self.next_transfer
    }

    /// Handles the events that are due. Returns whether there were any.
    #[inline]
    pub(crate) fn catch_up(&mut self, now: u64) -> bool {
        let due = now >= self.next_event;
        if due {
            self.handle_events(now);
        }
        due
    }

    fn handle_events(&mut self, now: u64) {
        self.advance_video(now);
        self.mfp.advance(now);
        self.mfp.set_pins(Pins::FM, !self.fm.interrupt(now));
        self.scc.advance(now);
        if self.adpcm.next_request().is_some_and(|due| due <= now) {
            self.advance_adpcm(now);
        }
        if self.keyboard_link_is_open()
            && let Some(byte) = self.keyboard.send(now)
        {
            self.mfp.receive(byte);
        }
        self.reschedule();
    }

    /// Draws up to the beam, as must be done before any access to the video chips.
    #[inline]
    pub(crate) fn advance_video(&mut self, now: u64) {
        while let Some(event) = self.video.advance(now) {
            self.mfp.advance(event.clock);
            self.mfp.set_pins(Pins::H_SYNC, event.signals.hsync);
            self.mfp.set_pins(Pins::RASTER, event.signals.raster);
            self.mfp.set_pins(Pins::V_DISP, event.signals.vdisp);
            self.glue.frame_ended |= event.frame_ended;
        }
    }

    /// Asks every chip again, after something that may have changed an answer.
    pub(crate) fn reschedule(&mut self) {
        let keyboard = self
            .keyboard
            .next_event()
            .filter(|_| self.keyboard_link_is_open());
        self.next_event = [
            self.mfp.next_event(),
            self.fm.next_interrupt(),
            self.scc.next_event(),
            self.adpcm.next_request(),
            keyboard,
        ]
        .into_iter()
        .flatten()
        .fold(self.video.next_event(), u64::min);
        self.next_transfer = (self.dma.next_request(self.dma_requests())).unwrap_or(u64::MAX);
        self.dma_interrupts = self.dma.interrupt_vector().is_some();
    }

    /// The disks, which have channels 0 and 1, are not fitted.
    pub(crate) fn dma_requests(&self) -> [bool; DMA_CHANNELS] {
        std::array::from_fn(|channel| channel == ADPCM_CHANNEL && self.adpcm.requests_data())
    }

    pub(crate) fn advance_adpcm(&mut self, now: u64) {
        self.adpcm.run_until(now, &mut self.adpcm_samples);
    }

    /// Passes on the pins of the PPI and the YM2151 that steer the ADPCM chip.
    pub(crate) fn wire_adpcm(&mut self, now: u64) {
        let port = self.joysticks.port_c();
        let controls = AdpcmControls {
            slow_clock: self.fm.ct1(),
            divider: port >> 2 & 3,
            // As MAME and MDFourier have it. XEiJ and px68k swap the two.
            muted: [port & 1 != 0, port & 2 != 0],
        };
        if controls != self.adpcm.controls {
            self.advance_adpcm(now);
            self.adpcm.controls = controls;
        }
    }

    fn keyboard_link_is_open(&self) -> bool {
        self.system.keyboard_may_send() && self.mfp.can_receive()
    }

    pub(crate) fn interrupt_level(&self) -> u8 {
        if self.mfp.requests_interrupt() {
            MFP_LEVEL
        } else if self.scc.requests_interrupt() {
            SCC_LEVEL
        } else if self.dma_interrupts {
            DMA_LEVEL
        } else {
            0
        }
    }

    pub(crate) fn ask_mouse(&mut self, now: u64) {
        if self.scc.line_is_idle() {
            self.scc.start_receiving(self.mouse.report(), now);
        }
    }

    pub(crate) fn input(&mut self, input: Input, now: u64) {
        match input {
            Input::Pad { port, held } => {
                if let Some(pad) = self.joysticks.pads.get_mut(usize::from(port)) {
                    *pad = held;
                }
            }
            Input::Key { key, down: true } => self.keyboard.press(key, now),
            Input::Key { key, down: false } => self.keyboard.release(key, now),
            Input::Pointer { x, y } => self.mouse.position = [x, y],
            Input::MouseButtons(buttons) => self.mouse.set_buttons(buttons),
        }
        self.reschedule();
    }
}
