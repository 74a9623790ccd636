//! Keeps emulated time in step with the wall clock.

use std::time::{Duration, Instant};

use x4k_console::CLOCK_HZ;

/// Lateness up to this is made up, so that the speed is exact. A longer stall is let go, so that
/// the game does not lurch.
const MAX_CATCH_UP: Duration = Duration::from_millis(40);

pub struct Pacer {
    deadline: Instant,
    /// When counting began, and the frames since.
    counted: (Instant, u32),
    frame_rate: f64,
}

pub fn duration_of(clocks: u64) -> Duration {
    Duration::from_nanos(clocks * (1_000_000_000 / CLOCK_HZ))
}

impl Pacer {
    pub fn new(now: Instant) -> Self {
        Self {
            deadline: now,
            counted: (now, 0),
            frame_rate: 0.0,
        }
    }

    /// When the next turn is due, after one that ran `frames` and should last `length`.
    pub fn next_deadline(&mut self, length: Duration, frames: u32, now: Instant) -> Instant {
        self.deadline += length;
        if now.saturating_duration_since(self.deadline) > MAX_CATCH_UP {
            self.deadline = now;
        }
        self.counted.1 += frames;
        let counted_for = self.deadline.max(now) - self.counted.0;
        if counted_for >= Duration::from_secs(1) {
            self.frame_rate = f64::from(self.counted.1) / counted_for.as_secs_f64();
            self.counted = (self.counted.0 + counted_for, 0);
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

    #[test]
    fn late_wake_ups_do_not_add_up() {
        let (start, frame) = (Instant::now(), duration_of(182_931));
        let (mut pacer, mut deadline) = (Pacer::new(start), start);
        for _ in 0..1000 {
            deadline = pacer.next_deadline(frame, 1, deadline + Duration::from_millis(7));
        }
        assert_eq!(deadline - start, frame * 1000);
        assert!((pacer.frame_rate() - 54.665).abs() < 0.001);
    }

    #[test]
    fn a_stall_is_not_made_up() {
        let (start, frame) = (Instant::now(), duration_of(182_931));
        let (mut pacer, late) = (Pacer::new(start), start + Duration::from_secs(3));
        assert_eq!(
            [(); 2].map(|()| pacer.next_deadline(frame, 1, late)),
            [late, late + frame]
        );
    }
}
