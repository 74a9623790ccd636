//! The shapes of the data that stages are made of.

use super::{DOT, Kind, Look, Vector};
use x4k_sdk::Angle;

/// Waves keep time in beats of 16 frames, in which the terrain scrolls by one cell.
pub const BEAT: u16 = 16;
/// The terrain repeats after so many cells.
pub const COLUMNS: usize = 512;
/// A boss changes its tactics each time that it loses `PHASE_ENERGY`.
pub const PHASES: usize = 3;
pub const PHASE_ENERGY: i16 = 512;
pub const BOSS_ENERGY: i16 = PHASES as i16 * PHASE_ENERGY;
pub const ALARM_TIME: u16 = 172 * BEAT;
/// The last troop to enter, on this beat, is the stage's boss.
pub const BOSS_BEAT: u16 = 184;
pub const BOSS_TIME: u16 = BOSS_BEAT * BEAT;

pub struct Stage {
    pub waves: &'static [Wave],
    /// The open air in each column of the terrain.
    pub gaps: [Gap; COLUMNS],
}

/// From below the ceiling to above the floor.
#[derive(Clone, Copy)]
pub struct Gap {
    pub top: i16,
    pub bottom: i16,
}

impl Stage {
    pub fn is_solid(&self, point: Vector, time: u16) -> bool {
        let column = time.wrapping_add((point.x / DOT) as u16) / BEAT;
        let gap = &self.gaps[usize::from(column) % COLUMNS];
        point.y < gap.top || point.y > gap.bottom
    }
}

/// The same troop entering on `count` beats in a row.
pub struct Wave {
    pub beat: u16,
    pub count: u16,
    pub row: i16,
    pub troop: &'static Troop,
}

/// Actors that enter together: most often just one.
pub struct Troop {
    /// The leader, then whatever is linked to it, from back to front.
    pub parts: &'static [Part],
    /// Where the leader enters, so that all of the troop is just off the screen.
    pub column: i16,
    /// How far above or below the ship it must be then.
    pub clearance: i16,
    /// It stands on the terrain, so it cannot enter by another row.
    pub is_grounded: bool,
}

pub struct Part {
    pub kind: &'static Kind,
    pub offset: Vector,
    /// Its damage comes out of the leader's energy.
    pub is_limb: bool,
    /// It moves with the leader.
    pub rides: bool,
    pub is_mirrored: bool,
    /// The age that it starts at, which sets it apart in a shared dance.
    pub age: u16,
    /// One for each phase of a boss. Other enemies keep to the first.
    pub tactics: [Tactic; PHASES],
}

#[derive(Clone, Copy)]
pub struct Tactic {
    pub gun: Option<&'static Gun>,
    pub first_reload: u8,
    pub route: &'static Route,
}

/// Places on the screen, for a mind that heads for each in turn.
pub type Route = [Vector; 8];

/// A gun rests, glows in warning, then fires a volley every few frames for the rest of its cycle.
pub struct Gun {
    pub cycle: u8,
    /// The frames at the end of the cycle in which it fires.
    pub burst: u8,
    pub bullets: u8,
    /// The first bullet's direction: from the line to the ship, if it is aimed.
    pub direction: Angle,
    pub is_aimed: bool,
    /// From each bullet of a volley to the next.
    pub spread: Angle,
    /// How far it turns in each frame of the burst.
    pub spin: u8,
    pub speed: i16,
    pub look: Look,
}

impl Gun {
    pub const WARNING: u8 = 32;
    pub const VOLLEY_INTERVAL: u8 = 8;

    /// Its cycle in the second loop.
    pub(super) fn hurried_cycle(&self) -> u8 {
        self.cycle - self.cycle / 4
    }
}
