//! A loaded cartridge, the console that runs it, and what the frontend has been told of it.

#![forbid(unsafe_code)]

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;
use std::time::UNIX_EPOCH;

use anyhow::Result;
use x4k_cart::map;
use x4k_console::video::{MIN_FRAME_CLOCKS, Timing};
use x4k_console::{CLOCK_HZ, Cartridge, Console, Picture, SAMPLE_RATE, Sample, Setup};

use crate::input::Controls;
use crate::state::States;

const SAVE_BYTES: usize = (map::SAVE_RAM.end - map::SAVE_RAM.start) as usize;

/// The frontend's view of the save RAM. It fills this after loading a game, and may read it from
/// any thread.
pub static SAVE_RAM: [AtomicU8; SAVE_BYTES] = [const { AtomicU8::new(0) }; SAVE_BYTES];

/// A frontend restarts its drivers for a new rate, so it hears only of one that lasts so long.
const STEADY_FRAMES: u32 = 4;

#[derive(Clone, Copy, PartialEq)]
pub struct Display {
    pub width: usize,
    pub height: usize,
    pub aspect: f64,
    pub frame_rate: f64,
}

impl Display {
    pub fn at_power_on() -> Self {
        Self::of(&Picture::default(), &Timing::DEFAULT)
    }

    fn of(picture: &Picture, timing: &Timing) -> Self {
        // The console runs very short fields together.
        let fields = (MIN_FRAME_CLOCKS as f64 / timing.frame_clocks()).ceil();
        Self {
            width: picture.width(),
            height: picture.height(),
            aspect: timing.picture_aspect(),
            frame_rate: CLOCK_HZ as f64 / (fields * timing.frame_clocks()),
        }
    }
}

pub struct Game {
    cartridge: Arc<Cartridge>,
    /// It is switched on at its first use, by when the frontend has filled [`SAVE_RAM`].
    console: Option<Console>,
    states: States,
    display: Display,
    /// The rate of the latest frames, and how many they are.
    latest_rate: (f64, u32),
    /// The program had ended before this frame.
    is_idle: bool,
}

impl Game {
    pub fn load(file: &[u8]) -> Result<Self> {
        let cartridge = Cartridge::from_bytes(file)?;
        SAVE_RAM.iter().for_each(|byte| byte.store(0, Relaxed));
        Ok(Self {
            states: States::new(&cartridge),
            cartridge: cartridge.into(),
            console: None,
            display: Display::at_power_on(),
            latest_rate: (0.0, 0),
            is_idle: false,
        })
    }

    fn console(&mut self) -> &mut Console {
        self.console.get_or_insert_with(|| {
            let setup = Setup {
                seed: UNIX_EPOCH
                    .elapsed()
                    .map_or(0, |time| time.as_micros() as u32),
                save_ram: SAVE_RAM.iter().map(|byte| byte.load(Relaxed)).collect(),
                ..Setup::default()
            };
            Console::with_setup(self.cartridge.clone(), setup)
        })
    }

    pub fn reset(&mut self) {
        self.console = None;
    }

    /// Fails in the one frame in which the program ends or faults.
    pub fn run_frame(&mut self, controls: &Controls) -> Result<()> {
        self.is_idle = self.console().stop().is_some();
        if self.is_idle {
            return Ok(());
        }
        let console = self.console();
        controls.feed(console);
        let saved = console.save_ram().to_vec();
        let result = console.run_frame();
        // Only when the game saves: loading an old state must not undo newer records.
        if console.save_ram() != saved {
            let pairs = SAVE_RAM.iter().zip(console.save_ram());
            pairs.for_each(|(shared, &byte)| shared.store(byte, Relaxed));
        }
        let display = Display::of(console.picture(), &console.chips().video.timing());
        self.follow(display);
        Ok(result?)
    }

    fn follow(&mut self, mut display: Display) {
        let (rate, frames) = self.latest_rate;
        let frames = if rate == display.frame_rate {
            frames.saturating_add(1)
        } else {
            1
        };
        self.latest_rate = (display.frame_rate, frames);
        if frames < STEADY_FRAMES {
            display.frame_rate = self.display.frame_rate;
        }
        self.display = display;
    }

    pub fn display(&self) -> Display {
        self.display
    }

    pub fn picture(&mut self) -> &Picture {
        self.console().picture()
    }

    /// Silence after the program has ended, since frontends pace themselves by the sound.
    pub fn samples(&mut self) -> Cow<'_, [Sample]> {
        if self.is_idle {
            vec![[0; 2]; (f64::from(SAMPLE_RATE) / self.display.frame_rate) as usize].into()
        } else {
            self.console().samples().into()
        }
    }

    pub fn save_state(&mut self, room: &mut [u8]) -> Result<()> {
        let snapshot = self.console().snapshot();
        self.states.write(&snapshot, room)
    }

    /// On an error nothing changes.
    pub fn load_state(&mut self, state: &[u8]) -> Result<()> {
        let snapshot = self.states.read(state, self.cartridge.clone())?;
        self.console = Some(Console::from_snapshot(&snapshot)?);
        Ok(())
    }
}
