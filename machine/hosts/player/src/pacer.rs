//! Keeps emulated time in step with the host's clock.

use std::time::Duration;

use x4k_console::CLOCK_HZ;

/// Lateness up to this is made up, so that the speed is exact. A longer stall is let go, so that
/// the game does not lurch.
const MAX_CATCH_UP: Duration = Duration::from_millis(40);

/// How long a turn should last, and how many frames it ran.
#[derive(Clone, Copy)]
pub struct Pace {
    pub length: Duration,
    pub frames: u32,
}

impl Pace {
    /// A turn in which no game sets the pace lasts for a frame of the default mode.
    pub const IDLE: Self = Self::of(182_931, 0);

    pub const fn of(clocks: u64, frames: u32) -> Self {
        let length = Duration::from_nanos(clocks * (1_000_000_000 / CLOCK_HZ));
        Self { length, frames }
    }
}

#[derive(Default)]
pub struct Pacer {
    deadline: Duration,
    /// When counting began, and the frames since.
    counted: (Duration, u32),
    frame_rate: f64,
}

impl Pacer {
    /// When the next turn is due, after one that began at `now`.
    pub fn next_deadline(&mut self, pace: Pace, now: Duration) -> Duration {
        if now.saturating_sub(self.deadline) > MAX_CATCH_UP {
            self.deadline = now;
        }
        self.deadline += pace.length;
        self.counted.1 += pace.frames;
        let counted_for = self.deadline - self.counted.0;
        if counted_for >= Duration::from_secs(1) {
            self.frame_rate = f64::from(self.counted.1) / counted_for.as_secs_f64();
            self.counted = (self.deadline, 0);
        }
        self.deadline
    }

    /// Over the last second.
    pub fn frame_rate(&self) -> f64 {
        self.frame_rate
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FRAME: Pace = Pace::of(182_931, 1);

    #[test]
    fn late_wake_ups_do_not_add_up() {
        let (mut pacer, mut deadline) = (Pacer::default(), Duration::ZERO);
        for _ in 0..1000 {
            deadline = pacer.next_deadline(FRAME, deadline + Duration::from_millis(7));
        }
        assert_eq!(deadline, FRAME.length * 1000);
        assert!((pacer.frame_rate() - 54.665).abs() < 0.001);
    }

    #[test]
    fn a_stall_is_not_made_up() {
        let (mut pacer, late) = (Pacer::default(), Duration::from_secs(3));
        assert_eq!(
            [(); 2].map(|()| pacer.next_deadline(FRAME, late)),
            [late + FRAME.length, late + 2 * FRAME.length]
        );
    }
}
