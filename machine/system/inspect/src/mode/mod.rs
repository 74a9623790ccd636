//! Screen modes: from registers to a picture, and from a wanted picture to registers.
//!
//! ```
//! use x4k_inspect::mode::{Request, solve};
//!
//! let best = solve(Request::new(384, 256))?[0];
//! assert_eq!(best.registers()[..4], [69, 6, 11, 59]);
//! assert!(best.hrl());
//! # Ok::<(), x4k_inspect::mode::Impossible>(())
//! ```

mod diagram;
mod impossible;
mod listing;
mod monitor;
mod solver;
mod switch;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use x4k_video::{Intervals, Scan, SpriteMode, Timing};

pub use diagram::Diagram;
pub use impossible::{Impossible, Limit};
pub use listing::{Language, Listing};
pub use monitor::Monitor;
pub use solver::{Request, solve};
pub use switch::{Step, steps_between};

use crate::doctor::{Finding, check_timing};

/// Register values that serialise under the keys `r00`, `r01` and so on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NumberedRegisters(pub Vec<(usize, u16)>);

impl Serialize for NumberedRegisters {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut map = to.serialize_map(Some(self.0.len()))?;
        for (number, value) in &self.0 {
            map.serialize_entry(&format!("r{number:02}"), value)?;
        }
        map.end()
    }
}

/// A register set and what follows from it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Decoded {
    #[serde(flatten)]
    pub registers: NumberedRegisters,
    /// 0 or 1.
    pub hrl: u8,
    pub width: u32,
    pub height: u32,
    /// To the nearest hertz.
    pub dot_clock_hz: u32,
    /// To three decimals, as is `v_hz`, which counts fields.
    pub h_khz: f64,
    pub v_hz: f64,
    pub scan: Scan,
    /// The kind of monitor that takes the mode.
    pub monitor: Option<Monitor>,
    /// In columns of 8 dots.
    pub horizontal: Intervals,
    /// In lines.
    pub vertical: Intervals,
    /// The sprite controller's values to match, if the mode can have sprites.
    pub sprite_mode: Option<SpriteMode>,
    pub findings: Vec<Finding>,
}

pub fn decode(timing: &Timing) -> Decoded {
    let thousandths = |value: f64| (value * 1000.0).round() / 1000.0;
    let counts = timing.registers().into_iter().enumerate();
    Decoded {
        registers: NumberedRegisters(counts.chain([(20, timing.mode().bits())]).collect()),
        hrl: timing.hrl().into(),
        width: timing.width(),
        height: timing.height(),
        dot_clock_hz: timing.dot_clock_hz().round() as u32,
        h_khz: thousandths(timing.h_khz()),
        v_hz: thousandths(timing.v_hz()),
        scan: timing.scan(),
        monitor: Monitor::taking(timing),
        horizontal: timing.horizontal(),
        vertical: timing.vertical(),
        sprite_mode: sprite_mode_for(timing),
        findings: check_timing(timing),
    }
}

/// The sprite controller's values for a mode, if it can work in it.
pub fn sprite_mode_for(timing: &Timing) -> Option<SpriteMode> {
    Some(SpriteMode::suiting(timing))
        .filter(|mode| timing.mode().has_sprites() && mode.fits_registers())
}
