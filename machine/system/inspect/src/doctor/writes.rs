//! Checks of single writes, and the record of who last wrote each register.

use std::collections::HashMap;

use x4k_console::audio::BUSY_CLOCKS;
use x4k_console::cpu::BusWidth;
use x4k_console::{Console, Event, EventKind};
use x4k_video::{BgControl, Enable, Target, Video, address};

use super::interrupts::vector_of;
use super::{Code, Finding};
use crate::place::{Place, responsible_address};
use crate::registers::{FM_DATA_PORT, canonical, name_at};

/// The raster and H-SYNC interrupts, from which sprites are rewritten on purpose.
const LINE_CHANNELS: [u32; 2] = [14, 15];

/// The two registers that show sprites, followed write by write through a frame.
#[derive(Clone, Copy)]
struct Switches {
    bg_control: u16,
    enable: u16,
}

impl Switches {
    fn of(video: &Video) -> Self {
        Self {
            bg_control: video.sprites().control().bits(),
            enable: video.controller().enable().bits(),
        }
    }

    fn follow(&mut self, address: u32, width: BusWidth, value: u16) {
        let register = match canonical(address) {
            address::BG_CONTROL => &mut self.bg_control,
            address::CONTROLLER_ENABLE => &mut self.enable,
            _ => return,
        };
        let mut bytes = register.to_be_bytes();
        bytes[address as usize % 2] = value as u8;
        *register = if width == BusWidth::Word {
            value
        } else {
            u16::from_be_bytes(bytes)
        };
    }

    fn show_sprites(self) -> bool {
        self.bg_control & BgControl::DISPLAY.bits() != 0
            && self.enable & Enable::SPRITES.bits() != 0
    }
}

#[derive(Clone, Default)]
pub(super) struct Writes {
    /// From a register, or the start of a 16x16 pattern, to an instruction.
    last_writers: HashMap<u32, u32>,
    /// As the last frame left them.
    switches: Option<Switches>,
    last_fm_write: Option<u64>,
}

impl Writes {
    pub fn last_writer(&self, register: u32) -> Option<u32> {
        self.last_writers.get(&register).copied()
    }

    pub fn rewound(self) -> Self {
        Self {
            last_writers: self.last_writers,
            ..Self::default()
        }
    }

    /// Goes through the frame's events, and gives the first symptom of each kind.
    pub fn check(&mut self, console: &Console) -> Vec<Finding> {
        let video = &console.chips().video;
        let mut switches = self
            .switches
            .replace(Switches::of(video))
            .unwrap_or(Switches {
                bg_control: 0,
                enable: 0,
            });
        let line_vectors = LINE_CHANNELS.map(|channel| vector_of(console, channel));
        let (mut byte_write, mut late_write, mut early_fm_write) = (None, None, None);
        let mut is_multiplexing = false;
        for event in console.events() {
            let in_picture = video.timing().is_visible(event.beam.line);
            let EventKind::Write {
                address,
                width,
                value,
            } = event.kind
            else {
                is_multiplexing |= matches!(event.kind, EventKind::Interrupt(vector) if line_vectors.contains(&vector));
                continue;
            };
            switches.follow(address, width, value);
            let target = Target::at(address);
            let in_table = matches!(target, Some(Target::SpriteTable { .. }));
            let in_patterns = matches!(target, Some(Target::PatternRam { .. }));
            let register = if in_patterns {
                address & !127
            } else {
                canonical(address)
            };
            self.last_writers
                .insert(register, responsible_address(event));

            if (in_table || in_patterns) && width == BusWidth::Byte {
                byte_write.get_or_insert((event, address, value as u8));
            }
            if in_table && in_picture && switches.show_sprites() && !is_multiplexing {
                late_write.get_or_insert((event, address));
            }
            if register == FM_DATA_PORT
                && let Some(gap) = self
                    .last_fm_write
                    .replace(event.clock)
                    .map(|last| event.clock.abs_diff(last))
                && gap < BUSY_CLOCKS
            {
                early_fm_write.get_or_insert((event, gap));
            }
        }
        let symptoms = [
            byte_write.map(|(event, address, value)| (event, byte_write_finding(address, value))),
            late_write.map(|(event, address)| (event, late_write_finding(video, event, address))),
            early_fm_write.map(|(event, gap)| (event, early_fm_write_finding(gap))),
        ];
        let place =
            |(event, finding): (&Event, Finding)| finding.at(Some(Place::of_event(console, event)));
        symptoms.into_iter().flatten().map(place).collect()
    }
}

fn byte_write_finding(address: u32, value: u8) -> Finding {
    let message = format!(
        "A byte was written to {} (${address:06X}). Sprite memory takes only words, so ${value:02X} went into \
         both halves of that word.",
        name_at(address),
    );
    Finding::warning(
        Code::SpriteByteWrite,
        message,
        format!("Write the whole word at ${:06X}.", address & !1),
    )
}

fn late_write_finding(video: &Video, event: &Event, address: u32) -> Finding {
    let timing = video.timing();
    let row = timing.row_of_line(event.beam.line).unwrap_or_default();
    let message = format!(
        "The sprite table is written while the picture is drawn ({}, at row {row}), so moving sprites tear or \
         flicker.",
        name_at(address),
    );
    let blank_clocks =
        f64::from(timing.vertical().total() - timing.vertical().visible) * timing.line_clocks();
    let fix = format!(
        "Build the table in RAM and copy it when V-DISP falls; the blank lasts {blank_clocks:.0} clocks. The \
         SDK's `frame::present` does that."
    );
    Finding::warning(Code::SpriteWriteInPicture, message, fix)
}

fn early_fm_write_finding(gap: u64) -> Finding {
    let message = format!(
        "The YM2151 was written {gap} clocks after the last write, but stays busy for {BUSY_CLOCKS}. A real \
         chip may lose the write."
    );
    Finding::warning(
        Code::FmWriteWhileBusy,
        message,
        "Before each write, wait until bit 7 of $E90003 reads 0.",
    )
}
