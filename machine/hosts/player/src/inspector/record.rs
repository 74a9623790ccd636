//! What the inspector remembers of the frames that it has watched.

use std::collections::{HashMap, VecDeque};

use x4k_console::io::DMA_CHANNELS;
use x4k_console::video::Sprite;
use x4k_console::{CLOCK_HZ, Console};
use x4k_inspect::{Doctor, registers};

pub const REMEMBERED_FRAMES: usize = 128;
/// How long a change stays lit, in the console's time: so for as long as a pause lasts.
const GLOW_CLOCKS: u64 = CLOCK_HZ;

#[derive(Clone, Copy)]
struct FrameEnd {
    frame: u64,
    clock: u64,
    sleep_clocks: u64,
}

/// How busy the CPU was in a frame.
pub struct Load {
    pub began_at: u64,
    /// From 0 to 1: what it did not sleep through.
    pub share: f64,
}

#[derive(Default)]
pub struct Record {
    pub doctor: Doctor,
    /// Of consecutive frames, the oldest first.
    frame_ends: VecDeque<FrameEnd>,
    /// The sprite table as the last frame ended.
    sprites: Vec<Sprite>,
    /// By address: the value, and the clock at which it was seen to change.
    registers: HashMap<u32, (u16, Option<u64>)>,
}

impl Record {
    pub fn frame_ended(&mut self, console: &Console) {
        self.doctor.examine(console);
        self.sprites = console.chips().video.sprites().sprites().collect();
        let frame = console.frame();
        self.frame_ends.retain(|end| end.frame < frame);
        if (self.frame_ends.back()).is_some_and(|last| last.frame + 1 != frame) {
            self.frame_ends.clear();
        }
        if self.frame_ends.len() > REMEMBERED_FRAMES {
            self.frame_ends.pop_front();
        }
        self.frame_ends.push_back(FrameEnd {
            frame,
            clock: console.clock(),
            sleep_clocks: console.cpu().sleep_clocks,
        });
    }

    /// The sprites of the console's picture, if that frame was watched. Within a frame, the table
    /// itself is already ahead of the picture.
    pub fn pictured_sprites(&self, console: &Console) -> Option<&[Sprite]> {
        (self.frame_ends.back()?.frame == console.frame()).then_some(&self.sprites)
    }

    /// The number of the frame that the console's events are of.
    pub fn frame_of_events(&self, console: &Console) -> u64 {
        let has_ended = (self.frame_ends.iter()).any(|end| end.clock == console.clock());
        console.frame().saturating_sub(has_ended.into())
    }

    /// Of each frame up to the present.
    pub fn loads(&self, console: &Console) -> Vec<Load> {
        (self.frame_ends.iter().zip(self.frame_ends.iter().skip(1)))
            .filter(|(_, end)| end.frame <= console.frame())
            .map(|(start, end)| {
                let slept = end.sleep_clocks.saturating_sub(start.sleep_clocks);
                Load {
                    began_at: start.clock,
                    share: 1.0 - slept as f64 / end.clock.saturating_sub(start.clock).max(1) as f64,
                }
            })
            .collect()
    }

    /// The clock at which the busiest of those began.
    pub fn worst_frame(&self, console: &Console) -> Option<u64> {
        let loads = self.loads(console).into_iter();
        Some(loads.max_by(|a, b| a.share.total_cmp(&b.share))?.began_at)
    }

    pub fn note_registers(&mut self, console: &Console) {
        let tables = [
            registers::crtc,
            registers::video_controller,
            registers::sprite_controller,
            registers::mfp,
            registers::adpcm,
        ];
        let dma = (0..DMA_CHANNELS).map(|number| registers::dma_channel(console, number));
        for register in tables
            .map(|table| table(console))
            .into_iter()
            .chain(dma)
            .flatten()
        {
            let seen = (self.registers.entry(register.address)).or_insert((register.value, None));
            if seen.0 != register.value {
                *seen = (register.value, Some(console.clock()));
            }
        }
    }

    /// From 1 for a register that has just changed, down to 0.
    pub fn glow(&self, address: u32, console: &Console) -> f64 {
        glow_since(
            self.registers.get(&address).and_then(|seen| seen.1),
            console,
        )
    }
}

pub fn glow_since(changed_at: Option<u64>, console: &Console) -> f64 {
    let age = changed_at.map_or(GLOW_CLOCKS, |clock| clock.abs_diff(console.clock()));
    GLOW_CLOCKS.saturating_sub(age) as f64 / GLOW_CLOCKS as f64
}
