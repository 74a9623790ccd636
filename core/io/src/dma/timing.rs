//! How long transfers take, and when a limited-rate channel may have the bus again.
//!
//! The figures are fitted to the logs that MEM_BW.X wrote on real 10 MHz machines.

use std::ops::Range;

use super::Dmac;

/// From the start of an interval to its first access.
const GRANT_CLOCKS: u64 = 10;
/// When the chip cannot ask for the bus, from the start of the CPU's access to a register.
const SELECTED_CLOCKS: Range<u64> = 4..43;
/// A real transfer begins within an instruction, and ours after it. So it may be this late, and
/// still count as punctual.
const LONGEST_INSTRUCTION_CLOCKS: u64 = 160;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DmaTiming {
    /// Averages, which replays depend on.
    Console,
    X68000,
}

impl DmaTiming {
    pub(super) fn access_clocks(self) -> u64 {
        match self {
            Self::Console => 6,
            Self::X68000 => 5,
        }
    }

    /// Taking the bus and giving it back.
    pub(super) fn arbitration_clocks(self) -> u64 {
        match self {
            Self::Console => 12,
            Self::X68000 => 5,
        }
    }
}

impl Dmac {
    /// After a burst, leaves the CPU its share of what that took.
    pub(super) fn rest_in_proportion(&mut self, start: u64, end: u64) {
        let (burst, share) = self.limited_rate();
        self.burst_used = self.burst_used.saturating_add((end - start) as u32);
        if self.burst_used >= burst {
            let used = std::mem::take(&mut self.burst_used);
            self.next_burst = end + u64::from(used) * u64::from(share - 1);
        }
    }

    /// The clocks of a burst, and of the interval that it opens.
    fn burst_and_interval(&self) -> (u64, u64) {
        let (burst, share) = self.limited_rate();
        (burst.into(), (burst * share).into())
    }

    /// The chip cuts time into equal intervals. It may begin an operand during the burst that opens
    /// one, unless it held the bus for longer than a burst in the interval before.
    pub(super) fn rest_by_intervals(&mut self, now: u64, clocks: u64) {
        let (burst, interval) = self.burst_and_interval();
        let due = (self.next_burst).max(now.saturating_sub(LONGEST_INSTRUCTION_CLOCKS));
        let start = due
            + if self.burst_used == 0 {
                GRANT_CLOCKS
            } else {
                0
            };
        let end = start + clocks;
        let opening = end - end % interval;
        let total = u64::from(self.burst_used) + clocks;
        let used = if start < opening {
            end - opening
        } else {
            total
        };
        let goes_on = used > 0 && total - used <= burst && end < opening + burst;
        (self.next_burst, self.burst_used) = match goes_on {
            true => (end, used as u32),
            false if used <= burst => (opening + interval, 0),
            false => (opening + 2 * interval, 0),
        };
    }

    /// The CPU begins an access to a register. With [`DmaTiming::X68000`] that holds a burst back, so
    /// that polling slows a limited-rate channel down.
    pub fn select(&mut self, now: u64, timing: DmaTiming) {
        let (burst, interval) = self.burst_and_interval();
        let free = now + SELECTED_CLOCKS.end;
        let is_held_back = (now + SELECTED_CLOCKS.start..free).contains(&self.next_burst);
        let was_idle = self.next_burst < now.saturating_sub(LONGEST_INSTRUCTION_CLOCKS);
        if timing == DmaTiming::X68000 && (is_held_back || was_idle) {
            let is_in_burst = free % interval < burst;
            self.next_burst = if is_in_burst {
                free
            } else {
                free.next_multiple_of(interval)
            };
            self.burst_used = 0;
        }
    }
}
