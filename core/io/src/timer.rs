//! One of the MFP's four 8-bit down counters. Its times are in ticks of the MFP's 4 MHz clock.

use serde::{Deserialize, Serialize};

const PRESCALERS: [u64; 7] = [4, 10, 16, 50, 64, 100, 200];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum TimerMode {
    Stopped,
    Delay {
        prescaler: u64,
    },
    /// Counts edges on the timer's input.
    Events,
    /// Counts as in `Delay`, but only while the input is active.
    PulseWidth {
        prescaler: u64,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timer {
    control: u8,
    /// 0 means 256, here and in `count`.
    reload: u8,
    count: u8,
    /// Ticks that the prescaler has seen since the last count.
    phase: u8,
    input_active: bool,
}

fn counts(value: u8) -> u64 {
    u64::from(value.wrapping_sub(1)) + 1
}

impl Timer {
    pub fn mode(&self) -> TimerMode {
        let prescaler = |code: u8| PRESCALERS[usize::from(code) - 1];
        match self.control() {
            0 => TimerMode::Stopped,
            8 => TimerMode::Events,
            code @ 1..8 => TimerMode::Delay {
                prescaler: prescaler(code),
            },
            code => TimerMode::PulseWidth {
                prescaler: prescaler(code - 8),
            },
        }
    }

    pub fn control(&self) -> u8 {
        self.control & 0x0f
    }

    pub fn reload(&self) -> u8 {
        self.reload
    }

    pub fn count(&self) -> u8 {
        self.count
    }

    pub(crate) fn set_control(&mut self, control: u8) {
        if control != self.control {
            self.phase = 0;
        }
        self.control = control;
    }

    /// A running timer takes the value at its next reload.
    pub(crate) fn set_data(&mut self, value: u8) {
        self.reload = value;
        if self.mode() == TimerMode::Stopped {
            self.count = value;
        }
    }

    fn running_prescaler(&self) -> Option<u64> {
        match self.mode() {
            TimerMode::Delay { prescaler } => Some(prescaler),
            TimerMode::PulseWidth { prescaler } if self.input_active => Some(prescaler),
            _ => None,
        }
    }

    /// Returns whether the timer expired.
    pub(crate) fn advance(&mut self, ticks: u64) -> bool {
        let Some(prescaler) = self.running_prescaler() else {
            return false;
        };
        let ticks = ticks + u64::from(self.phase);
        self.phase = (ticks % prescaler) as u8;
        self.count_down(ticks / prescaler)
    }

    /// Takes the input's level, already compared with the chosen edge. Returns whether the timer
    /// expired.
    pub(crate) fn set_input(&mut self, active: bool) -> bool {
        let began = active && !self.input_active;
        self.input_active = active;
        began && self.mode() == TimerMode::Events && self.count_down(1)
    }

    fn count_down(&mut self, steps: u64) -> bool {
        let Some(beyond) = steps.checked_sub(counts(self.count)) else {
            self.count = self.count.wrapping_sub(steps as u8);
            return false;
        };
        self.count = self
            .reload
            .wrapping_sub((beyond % counts(self.reload)) as u8);
        true
    }

    pub(crate) fn ticks_to_expiry(&self) -> Option<u64> {
        let whole = counts(self.count) * self.running_prescaler()?;
        Some(whole.saturating_sub(self.phase.into()).max(1))
    }
}
