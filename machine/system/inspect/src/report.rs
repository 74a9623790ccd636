//! The state of the whole console as data, and the log of its CRTC writes.
//!
//! The field names are the JSON keys of `x4k inspect`, so they may be added to but not changed.

use serde::Serialize;
use x4k_console::audio::{CHANNELS, ChannelView, Msm6258};
use x4k_console::cpu::{ADDRESS_MASK, Activity, BusWidth};
use x4k_console::io::{DmaChannel, TimerMode};
use x4k_console::{Console, Event, EventKind, Key};
use x4k_video::{Crtc, Depth, Position, Scroll, SpriteMode, Target};

use crate::attribution::{Answer, Discoveries, Inquiry, Subject};
use crate::mode::{Decoded, NumberedRegisters, decode};
use crate::past::Past;
use crate::place::Place;
use crate::registers::{HRL_PORT, adpcm_activity, canonical, channel_names, dma_state, name_at};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    pub frame: u64,
    pub clock: u64,
    pub beam: Position,
    pub cpu: CpuReport,
    /// With all of R00-R23.
    pub crtc: Decoded,
    pub video_controller: ControllerReport,
    pub sprite_controller: SpriteControllerReport,
    pub palettes: PaletteReport,
    pub mfp: MfpReport,
    pub input: InputReport,
    pub fm: Vec<ChannelView>,
    pub adpcm: AdpcmReport,
    pub dma: Vec<DmaReport>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AdpcmReport {
    /// `stopped`, `playing` or `recording`.
    pub state: &'static str,
    pub rate_hz: f64,
    pub left: bool,
    pub right: bool,
    pub level: i16,
    pub step: i16,
}

/// One channel.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DmaReport {
    /// `idle`, `active`, `halted`, `done` or `failed`.
    pub state: &'static str,
    pub error: Option<String>,
    /// Operands that are left in the block.
    pub count: u16,
    pub operand_bytes: u32,
    pub reads_device: bool,
    pub memory_address: u32,
    pub device_address: u32,
    pub base_address: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CpuReport {
    pub d: [u32; 8],
    pub a: [u32; 8],
    pub pc: u32,
    pub sr: u16,
    /// In `STOP`, waiting for an interrupt.
    pub sleeping: bool,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ControllerReport {
    pub r0: u16,
    pub r1: u16,
    pub r2: u16,
    pub contrast: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SpriteControllerReport {
    pub control: u16,
    #[serde(flatten)]
    pub mode: SpriteMode,
    pub bg_scroll: [Scroll; 2],
    /// The most sprites that crossed one row of the last picture.
    pub busiest_line: u8,
    /// Those whose priority is not 0.
    pub sprites: Vec<SpriteReport>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SpriteReport {
    pub number: usize,
    /// On the screen, so 16 less than the register, as is `y`.
    pub x: i32,
    pub y: i32,
    pub pattern: u8,
    pub palette: u8,
    pub flip_x: bool,
    pub flip_y: bool,
    pub priority: u8,
}

/// Colour words.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PaletteReport {
    pub graphic: Vec<u16>,
    pub sprite: Vec<u16>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MfpReport {
    pub enabled: Vec<&'static str>,
    pub unmasked: Vec<&'static str>,
    pub pending: Vec<&'static str>,
    pub in_service: Vec<&'static str>,
    /// A to D.
    pub timers: [TimerReport; 4],
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TimerReport {
    /// `stopped`, `delay`, `events` or `pulse_width`.
    pub mode: &'static str,
    pub prescaler: Option<u64>,
    pub reload: u8,
    pub count: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct InputReport {
    /// As the ports read: a pressed button is 0.
    pub joysticks: [u8; 2],
    /// The scan codes of the keys that are down.
    pub keys: Vec<u8>,
    pub mouse_position: [i16; 2],
    pub mouse_buttons: u8,
}

impl Report {
    pub fn of(console: &Console) -> Self {
        let (chips, cpu) = (console.chips(), console.cpu());
        let video = &chips.video;
        let [r0, r1, r2] = [0, 1, 2].map(|number| video.controller().register(number));
        let all_registers =
            (0..Crtc::REGISTER_COUNT).map(|number| (number, video.crtc().register(number)));
        Self {
            frame: console.frame(),
            clock: console.clock(),
            beam: console.beam(),
            cpu: CpuReport {
                d: cpu.d,
                a: cpu.a,
                pc: cpu.pc,
                sr: cpu.sr.bits(),
                sleeping: cpu.activity == Activity::Stopped,
                place: Place::at(console, cpu.pc & ADDRESS_MASK),
            },
            crtc: Decoded {
                registers: NumberedRegisters(all_registers.collect()),
                ..decode(&video.timing())
            },
            video_controller: ControllerReport {
                r0,
                r1,
                r2,
                contrast: video.contrast(),
            },
            sprite_controller: sprite_controller(console),
            palettes: PaletteReport {
                graphic: (0..=255)
                    .map(|index| video.palette().graphic(index).0)
                    .collect(),
                sprite: (0..=255)
                    .map(|index| video.palette().sprite(index).0)
                    .collect(),
            },
            mfp: mfp(console),
            input: InputReport {
                joysticks: [0, 1].map(|port| chips.joysticks.read(port)),
                keys: Key::all()
                    .filter(|&key| chips.keyboard.is_held(key))
                    .map(Key::scan_code)
                    .collect(),
                mouse_position: chips.mouse.position,
                mouse_buttons: chips.mouse.buttons().bits(),
            },
            fm: (0..CHANNELS).map(|index| chips.fm.channel(index)).collect(),
            adpcm: adpcm(&chips.adpcm),
            dma: chips.dma.channels().iter().map(dma_channel).collect(),
        }
    }
}

fn adpcm(chip: &Msm6258) -> AdpcmReport {
    let [left, right] = chip.controls.muted.map(|muted| !muted);
    AdpcmReport {
        state: adpcm_activity(chip.activity()),
        rate_hz: chip.controls.rate_hz(),
        left,
        right,
        level: chip.decoder().level(),
        step: chip.decoder().step(),
    }
}

fn dma_channel(channel: &DmaChannel) -> DmaReport {
    let [memory_address, device_address, base_address] = channel.addresses();
    DmaReport {
        state: dma_state(channel),
        error: channel.error().map(|error| error.to_string()),
        count: channel.count(),
        operand_bytes: channel.operand_size().bytes(),
        reads_device: channel.reads_device(),
        memory_address,
        device_address,
        base_address,
    }
}

fn sprite_controller(console: &Console) -> SpriteControllerReport {
    let chip = console.chips().video.sprites();
    let shown = chip
        .sprites()
        .enumerate()
        .filter(|(_, sprite)| sprite.depth != Depth::Hidden);
    let sprites = shown.map(|(number, sprite)| SpriteReport {
        number,
        x: sprite.position().0,
        y: sprite.position().1,
        pattern: sprite.cell.pattern(),
        palette: sprite.cell.palette(),
        flip_x: sprite.cell.flips_horizontally(),
        flip_y: sprite.cell.flips_vertically(),
        priority: sprite.depth as u8,
    });
    SpriteControllerReport {
        control: chip.control().bits(),
        mode: chip.mode(),
        bg_scroll: [0, 1].map(|bg| chip.bg_scroll(bg)),
        busiest_line: console
            .picture()
            .sprite_loads()
            .iter()
            .copied()
            .max()
            .unwrap_or_default(),
        sprites: sprites.collect(),
    }
}

fn mfp(console: &Console) -> MfpReport {
    let mut chip = console.chips().mfp.clone();
    chip.advance(console.clock());
    let timers = chip.timers().each_ref().map(|timer| {
        let (mode, prescaler) = match timer.mode() {
            TimerMode::Stopped => ("stopped", None),
            TimerMode::Delay { prescaler } => ("delay", Some(prescaler)),
            TimerMode::Events => ("events", None),
            TimerMode::PulseWidth { prescaler } => ("pulse_width", Some(prescaler)),
        };
        TimerReport {
            mode,
            prescaler,
            reload: timer.reload(),
            count: timer.count(),
        }
    });
    MfpReport {
        enabled: channel_names(chip.enabled()),
        unmasked: channel_names(chip.unmasked()),
        pending: channel_names(chip.pending()),
        in_service: channel_names(chip.in_service()),
        timers,
    }
}

/// A write to one of the CRTC's registers, or to the port that holds HRL.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CrtcWrite {
    /// From 0.
    pub frame: u64,
    #[serde(flatten)]
    pub beam: Position,
    pub clock: u64,
    /// `R00` to `R23`, `operation` or `HRL`.
    pub register: String,
    pub address: u32,
    /// 1 or 2.
    pub bytes: u8,
    pub value: u16,
    pub place: Place,
}

impl CrtcWrite {
    /// Whether it is to R00-R08, R20 or HRL.
    pub fn sets_mode(&self) -> bool {
        matches!(
            Target::at(self.address),
            None | Some(Target::CrtcRegister(0..=8 | 20))
        )
    }

    /// Moves the place of each deferred write from the firmware to the line that asked for it.
    pub fn attribute(writes: &mut [Self], past: &dyn Past, discoveries: &mut Discoveries) {
        let console = past.present();
        let subjects = Vec::from_iter(writes.iter().map(|write| {
            let event = Event {
                clock: write.clock,
                beam: write.beam,
                instruction_address: write.place.address,
                caller: None,
                kind: EventKind::Write {
                    address: write.address,
                    width: [BusWidth::Byte, BusWidth::Word][usize::from(write.bytes == 2)],
                    value: write.value,
                },
            };
            Subject::Event(event, write.frame)
        }));
        let mut inquiry = Inquiry::new(&subjects, console.clock(), console);
        while inquiry.advance(past, discoveries, u32::MAX).is_pending() {}
        for (index, write) in writes.iter_mut().enumerate() {
            if let Answer::Deferred(_, address) = inquiry.answer(index) {
                write.place = Place::at(console, address);
            }
        }
    }

    /// The writes among the [events](Console::events) of an observed console, which are of `frame`.
    pub fn among_events(console: &Console, frame: u64) -> impl Iterator<Item = Self> {
        console.events().iter().filter_map(move |event| {
            let EventKind::Write {
                address,
                width,
                value,
            } = event.kind
            else {
                return None;
            };
            let in_crtc = matches!(
                Target::at(address),
                Some(Target::CrtcRegister(_) | Target::CrtcOperation)
            );
            let is_byte = width == BusWidth::Byte;
            (in_crtc || canonical(address) == HRL_PORT).then(|| Self {
                frame,
                beam: event.beam,
                clock: event.clock,
                register: name_at(address).trim_start_matches("CRTC ").to_owned(),
                address,
                bytes: if is_byte { 1 } else { 2 },
                value: if is_byte { value & 0xFF } else { value },
                place: Place::of_event(console, event),
            })
        })
    }
}
