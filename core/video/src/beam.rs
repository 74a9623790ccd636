//! The CRTC's counters, and the three signals that they give the MFP.
//!
//! | Signal | High |
//! |---|---|
//! | H-SYNC | during the sync pulse of every line |
//! | Raster | except on the line numbered R09 |
//! | V-DISP | on lines R06+1 to R07 |
//!
//! Raster and V-DISP change as the front porch before a line begins, so here a line runs from that
//! porch, through sync and back porch, to the end of its visible part. The timing registers are
//! sampled at that moment too. An interlaced mode's half line is one more line in every odd field.

use serde::{Deserialize, Serialize};

use crate::timing::{CPU_HZ, Scan, Timing};

/// The levels of the CRTC's outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Signals {
    /// MFP GPIP7.
    pub hsync: bool,
    /// MFP GPIP6; low on the raster interrupt's line.
    pub raster: bool,
    /// MFP GPIP4 and Timer A's input.
    pub vdisp: bool,
}

/// Where the beam is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Position {
    /// From the start of V-sync.
    pub line: u16,
    /// From the start of H-sync.
    pub dot: u16,
}

/// One line of one field.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ScanLine {
    pub number: u16,
    pub odd_field: bool,
}

impl ScanLine {
    fn last_number(self, timing: &Timing) -> u16 {
        timing.register(4) + u16::from(self.odd_field)
    }

    #[inline]
    pub fn next(self, timing: &Timing) -> Self {
        if self.number < self.last_number(timing) {
            Self {
                number: self.number + 1,
                ..self
            }
        } else {
            Self {
                number: 0,
                odd_field: timing.scan() == Scan::Interlaced && !self.odd_field,
            }
        }
    }

    /// The picture row that is taken from this line. Of a doubled pair that is the second, which
    /// shows whatever changed during the first.
    #[inline]
    pub fn row(self, timing: &Timing) -> Option<usize> {
        if !timing.is_visible(self.number) {
            return None;
        }
        let count = usize::from(self.number - timing.first_visible_line());
        match timing.scan() {
            Scan::Progressive => Some(count),
            Scan::Doubled => (count % 2 == 1).then_some(count / 2),
            Scan::Interlaced => Some(count * 2 + usize::from(self.odd_field)),
        }
    }
}

/// The parts of a line, in the order in which they pass.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Phase {
    /// The whole of the blanking, when no one watches H-SYNC.
    Blank,
    FrontPorch,
    Sync,
    BackPorch,
    Visible,
}

/// A moment or a length of time, to the oscillator's precision.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Instant {
    clock: u64,
    /// In CPU clocks divided by the oscillator's frequency.
    fraction: u32,
}

impl Instant {
    /// The length of so many columns.
    fn of_columns(columns: u32, timing: &Timing) -> Self {
        let dot_clock = timing.dot_clock();
        let oscillator = u64::from(dot_clock.oscillator.hz());
        let elapsed = u64::from(columns) * 8 * u64::from(dot_clock.divider) * CPU_HZ;
        Self {
            clock: elapsed / oscillator,
            fraction: (elapsed % oscillator) as u32,
        }
    }

    #[inline]
    fn plus(self, length: Self, oscillator_hz: u32) -> Self {
        let fraction = self.fraction.saturating_add(length.fraction);
        let carries = fraction >= oscillator_hz;
        Self {
            clock: self.clock.saturating_add(length.clock + u64::from(carries)),
            fraction: if carries {
                fraction - oscillator_hz
            } else {
                fraction
            },
        }
    }
}

/// What follows from the timing registers for each line, worked out once.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Sweep {
    oscillator_hz: u32,
    /// From the start of the line, for each [`Phase`].
    phase_ends: [Instant; 5],
    width: usize,
}

impl Sweep {
    fn of(timing: &Timing) -> Self {
        let parts = timing.horizontal().as_swept();
        let blank = parts.total() - parts.visible;
        let ends = [
            blank,
            parts.front_porch,
            parts.front_porch + parts.sync,
            blank,
            parts.total(),
        ];
        Self {
            oscillator_hz: timing.dot_clock().oscillator.hz(),
            phase_ends: ends.map(|columns| Instant::of_columns(columns as u32, timing)),
            width: timing.picture_size().0,
        }
    }
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Beam {
    /// The registers as they were when this line began.
    timing: Timing,
    #[serde(skip)]
    sweep: Sweep,
    line: ScanLine,
    line_start: Instant,
    phase: Phase,
    /// The clock at which the phase ends. It follows from the fields above.
    #[serde(skip)]
    phase_end: u64,
    hsync_watched: bool,
    on_raster_line: bool,
    on_visible_line: bool,
}

impl Beam {
    pub fn new(timing: Timing) -> Self {
        let mut beam = Self {
            timing,
            sweep: Sweep::of(&timing),
            line: ScanLine {
                number: 0,
                odd_field: false,
            },
            line_start: Instant {
                clock: 0,
                fraction: 0,
            },
            phase: Phase::Blank,
            phase_end: 0,
            hsync_watched: false,
            on_raster_line: false,
            on_visible_line: false,
        };
        beam.enter(Phase::Blank);
        beam
    }

    #[inline(always)]
    pub fn timing(&self) -> &Timing {
        &self.timing
    }

    #[inline(always)]
    pub fn line(&self) -> ScanLine {
        self.line
    }

    pub fn phase(&self) -> Phase {
        self.phase
    }

    #[inline(always)]
    pub fn phase_end(&self) -> u64 {
        self.phase_end
    }

    /// The levels as last reported: H-SYNC stays low while it is not watched.
    pub fn signals(&self) -> Signals {
        Signals {
            hsync: self.phase == Phase::Sync,
            raster: !self.on_raster_line,
            vdisp: self.on_visible_line,
        }
    }

    /// The true levels at a clock within this line.
    pub fn signals_at(&self, clock: u64) -> Signals {
        let sync = self.end_of(Phase::FrontPorch)..self.end_of(Phase::Sync);
        Signals {
            hsync: sync.contains(&clock),
            ..self.signals()
        }
    }

    /// The dots of this line that the picture takes.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.sweep.width
    }

    #[inline]
    fn after(&self, length: Instant) -> Instant {
        self.line_start.plus(length, self.sweep.oscillator_hz)
    }

    #[inline]
    fn end_of(&self, phase: Phase) -> u64 {
        self.after(self.sweep.phase_ends[phase as usize]).clock
    }

    #[inline]
    pub fn enter(&mut self, phase: Phase) {
        self.phase = phase;
        self.phase_end = self.end_of(phase);
    }

    /// Moves on to the next line, under the registers as they now are.
    pub fn start_line(&mut self, timing: &Timing, raster_line: u16) {
        self.line_start = self.after(self.sweep.phase_ends[Phase::Visible as usize]);
        if self.timing != *timing {
            let old_hz = u64::from(self.timing.dot_clock().oscillator.hz());
            (self.timing, self.sweep) = (*timing, Sweep::of(timing));
            let scaled = u64::from(self.line_start.fraction) * u64::from(self.sweep.oscillator_hz);
            self.line_start.fraction = (scaled / old_hz) as u32;
        }
        self.line = self.line.next(timing);
        self.on_raster_line = self.line.number == raster_line;
        self.on_visible_line = timing.is_visible(self.line.number);
        self.enter(if self.hsync_watched {
            Phase::FrontPorch
        } else {
            Phase::Blank
        });
    }

    pub fn watch_hsync(&mut self, watched: bool, clock: u64) {
        if watched == self.hsync_watched {
            return;
        }
        self.hsync_watched = watched;
        if self.phase != Phase::Visible {
            let current = [Phase::FrontPorch, Phase::Sync]
                .into_iter()
                .find(|&phase| clock < self.end_of(phase))
                .unwrap_or(Phase::BackPorch);
            self.enter(if watched { current } else { Phase::Blank });
        }
    }

    /// A clock no later than the next change of a watched signal or the end of the field, if the
    /// registers stay as they are.
    pub fn next_change(&self, timing: &Timing, raster_line: u16) -> u64 {
        if self.hsync_watched {
            return self.phase_end;
        }
        let current = u32::from(self.line.number);
        let settled = self.timing == *timing
            && !self.on_raster_line
            && self.on_visible_line == timing.is_visible(self.line.number);
        let milestones = [
            raster_line,
            timing.first_visible_line(),
            timing.register(7) + 1,
            self.line.last_number(timing) + 1,
        ];
        let ahead = milestones
            .into_iter()
            .filter_map(|line| u32::from(line).checked_sub(current));
        let in_field = self.line.number <= self.line.last_number(timing);
        let lines = ahead
            .filter(|&lines| settled && in_field && lines > 0)
            .min()
            .unwrap_or(1);
        self.after(Instant::of_columns(
            lines * self.timing.columns(),
            &self.timing,
        ))
        .clock
    }

    pub fn position(&self, clock: u64) -> Position {
        let dots_per_clock = self.timing.dot_clock_hz() / CPU_HZ as f64;
        let elapsed = clock.saturating_sub(self.line_start.clock) as f64 * dots_per_clock;
        let line_dots = self.timing.columns() as u16 * 8;
        let dots = (elapsed as u16).min(line_dots - 1);
        let porch_dots = self.timing.horizontal().as_swept().front_porch as u16 * 8;
        match dots.checked_sub(porch_dots) {
            Some(dot) => Position {
                line: self.line.number,
                dot,
            },
            None => Position {
                line: self
                    .line
                    .number
                    .checked_sub(1)
                    .unwrap_or(self.timing.register(4)),
                dot: line_dots - porch_dots + dots,
            },
        }
    }

    /// Rebuilds what is not saved, and starts the line afresh if `clock` is nowhere near it.
    pub fn resume(&mut self, clock: u64) {
        const TOLERANCE: u64 = CPU_HZ;
        if self.line_start.clock.abs_diff(clock) > TOLERANCE {
            self.line_start = Instant { clock, fraction: 0 };
        }
        self.sweep = Sweep::of(&self.timing);
        self.line_start.fraction %= self.sweep.oscillator_hz;
        self.enter(self.phase);
    }
}
