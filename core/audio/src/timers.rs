//! Timers A and B. They are kept as the sample on which each next expires, so that asking about
//! them costs nothing and changes nothing.

use serde::{Deserialize, Serialize};

use crate::registers::{Registers, Status, TimerControl};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timers {
    /// Of A and B; `None` while stopped.
    expiries: [Option<u64>; 2],
    flags: Status,
}

/// What tells one timer from the other.
struct Wiring {
    run: TimerControl,
    interrupt: TimerControl,
    clear: TimerControl,
    flag: Status,
    period: fn(&Registers) -> u64,
    /// Samples to a count. This divider never stops, so the first period may be short.
    prescaler: u64,
}

const WIRING: [Wiring; 2] = [
    Wiring {
        run: TimerControl::RUN_A,
        interrupt: TimerControl::INTERRUPT_A,
        clear: TimerControl::CLEAR_A,
        flag: Status::TIMER_A,
        period: Registers::timer_a_period,
        prescaler: 1,
    },
    Wiring {
        run: TimerControl::RUN_B,
        interrupt: TimerControl::INTERRUPT_B,
        clear: TimerControl::CLEAR_B,
        flag: Status::TIMER_B,
        period: Registers::timer_b_period,
        prescaler: 16,
    },
];

impl Timers {
    /// Acts on the control register, which has just been written.
    pub fn control(&mut self, registers: &Registers, sample: u64) {
        let control = registers.timer_control();
        for (expiry, timer) in self.expiries.iter_mut().zip(&WIRING) {
            if control.contains(timer.clear) {
                self.flags.remove(timer.flag);
            }
            let started =
                (sample - sample % timer.prescaler).saturating_add((timer.period)(registers));
            *expiry = control
                .contains(timer.run)
                .then(|| expiry.unwrap_or(started));
        }
    }

    /// Raises the flags that are due by `sample`, and reloads their timers.
    pub fn run_until(&mut self, registers: &Registers, sample: u64) {
        self.flags = self.flags_at(registers, sample);
        for (expiry, timer) in self.expiries.iter_mut().zip(&WIRING) {
            if let Some(due) = expiry.filter(|&due| due <= sample) {
                let period = (timer.period)(registers);
                *expiry = Some(sample.saturating_add(period - (sample - due) % period));
            }
        }
    }

    pub fn flags_at(&self, registers: &Registers, sample: u64) -> Status {
        let due = self.alarms(registers).filter(|&(due, _)| due <= sample);
        let raised = self.flags & (Status::TIMER_A | Status::TIMER_B);
        due.fold(raised, |flags, (_, flag)| flags | flag)
    }

    /// The sample on which the first flag goes up, unless one is up already.
    pub fn next_interrupt(&self, registers: &Registers) -> Option<u64> {
        let first = self.alarms(registers).map(|(due, _)| due).min();
        first.filter(|_| self.flags.is_empty())
    }

    /// The sample on which composite sine mode next strikes the keys.
    pub fn next_strike(&self, registers: &Registers) -> Option<u64> {
        self.expiries[0].filter(|_| registers.timer_control().contains(TimerControl::CSM))
    }

    /// The expiries that will raise a flag: a timer whose interrupt is off raises none.
    fn alarms(&self, registers: &Registers) -> impl Iterator<Item = (u64, Status)> {
        let control = registers.timer_control();
        (self.expiries.into_iter().zip(&WIRING))
            .filter(move |(_, timer)| control.contains(timer.interrupt))
            .filter_map(|(expiry, timer)| Some((expiry?, timer.flag)))
    }
}
