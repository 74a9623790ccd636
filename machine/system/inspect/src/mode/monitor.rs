//! The kinds of monitor, and the timing that each expects.

use std::fmt;
use std::ops::RangeInclusive;

use serde::Serialize;
use x4k_video::Timing;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub enum Monitor {
    #[serde(rename = "15 kHz")]
    Television,
    #[serde(rename = "24 kHz")]
    Medium,
    #[serde(rename = "31 kHz")]
    High,
    /// Multi-scan monitors and LCDs, but none of Sharp's own.
    #[serde(rename = "35 kHz")]
    MultiScan,
}

/// The proportions of Sharp's own mode for a monitor, which a solved mode keeps near.
pub(super) struct Standard {
    pub khz: f64,
    /// In microseconds, as are the next two. The centre is counted from the start of sync.
    pub sync: f64,
    pub centre: f64,
    pub visible: f64,
    pub lines: i32,
    pub sync_lines: i32,
    pub back_porch_lines: i32,
    pub visible_lines: i32,
    /// The beam needs this long to get back to the top.
    pub least_back_porch_lines: i32,
    pub r08: u16,
}

impl Monitor {
    pub const ALL: [Self; 4] = [Self::Television, Self::Medium, Self::High, Self::MultiScan];

    /// The line rates that it locks to. The bounds enclose every mode known from a real program.
    pub fn khz_range(self) -> RangeInclusive<f64> {
        match self {
            Self::Television => 15.0..=16.5,
            Self::Medium => 24.0..=26.5,
            Self::High => 30.5..=32.5,
            Self::MultiScan => 32.5..=36.0,
        }
    }

    /// The field rates that it locks to.
    pub fn hz_range(self) -> RangeInclusive<f64> {
        match self {
            Self::Television | Self::Medium => 49.0..=65.0,
            Self::High | Self::MultiScan => 49.0..=71.0,
        }
    }

    /// The number that it is known by.
    pub fn nominal_khz(self) -> u32 {
        [15, 24, 31, 35][self as usize]
    }

    pub fn for_khz(khz: f64) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|monitor| monitor.khz_range().contains(&khz))
    }

    pub fn taking(timing: &Timing) -> Option<Self> {
        Self::for_khz(timing.h_khz()).filter(|monitor| monitor.hz_range().contains(&timing.v_hz()))
    }

    /// The one whose line rates are closest.
    pub fn nearest(khz: f64) -> Self {
        let distance = |monitor: &Self| (clamp(khz, monitor.khz_range()) - khz).abs();
        Self::ALL
            .into_iter()
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .unwrap_or(Self::High)
    }

    pub(super) fn standard(self) -> Standard {
        let high = Standard {
            khz: 31.5,
            sync: 3.46,
            centre: 18.64,
            visible: 22.09,
            lines: 568,
            sync_lines: 6,
            back_porch_lines: 35,
            visible_lines: 512,
            least_back_porch_lines: 18,
            r08: 27,
        };
        match self {
            Self::Television => Standard {
                khz: 15.98,
                sync: 3.30,
                centre: 34.59,
                visible: 52.70,
                lines: 260,
                sync_lines: 3,
                back_porch_lines: 14,
                visible_lines: 240,
                least_back_porch_lines: 12,
                r08: 36,
            },
            Self::Medium => Standard {
                khz: 24.7,
                sync: 3.69,
                centre: 23.01,
                visible: 29.45,
                lines: 465,
                sync_lines: 8,
                back_porch_lines: 25,
                visible_lines: 424,
                least_back_porch_lines: 16,
                ..high
            },
            Self::High => high,
            // After the 800x600 at 56 Hz that LCDs know.
            Self::MultiScan => Standard {
                khz: 35.156,
                sync: 2.08,
                centre: 16.57,
                lines: 625,
                sync_lines: 2,
                back_porch_lines: 66,
                ..high
            },
        }
    }
}

pub(super) fn clamp(value: f64, range: RangeInclusive<f64>) -> f64 {
    value.max(*range.start()).min(*range.end())
}

impl fmt::Display for Monitor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{} kHz", self.nominal_khz()))
    }
}
