//! The player's ship.

use super::{DOT, Vector, dots};

const SPEED: i16 = 5 * DOT / 2;
const HANGAR: Vector = dots(-100, 128);
/// The corners of the space that it may fly in. Enemies enter well to the right of it.
const TOP_LEFT: Vector = dots(16, 24);
const BOTTOM_RIGHT: Vector = dots(320, 244);
/// A new ship is shielded for so many frames, and flies itself in until the second figure.
const SHIELD: u8 = 190;
const ARRIVED: u8 = 124;

#[derive(Clone)]
pub struct Ship {
    pub position: Vector,
    /// -1 while it climbs and 1 while it dives.
    pub bank: i16,
    /// Frames until it can be hurt.
    pub shield: u8,
}

impl Ship {
    pub(super) const NEW: Self = Self {
        position: HANGAR,
        bank: 0,
        shield: SHIELD,
    };

    pub fn has_arrived(&self) -> bool {
        self.shield < ARRIVED
    }

    /// Where so many frames of the stick each way would take it.
    pub fn after(&self, stick: Vector) -> Vector {
        let wanted = self.position + stick * SPEED;
        Vector::new(
            wanted.x.clamp(TOP_LEFT.x, BOTTOM_RIGHT.x),
            wanted.y.clamp(TOP_LEFT.y, BOTTOM_RIGHT.y),
        )
    }

    /// Speeds off to the next stage, `frames` after it set out.
    pub(super) fn depart(&mut self, frames: u16) {
        self.position.x += 4 * frames as i16;
        self.bank = 0;
    }

    pub(super) fn fly(&mut self, stick: Vector) {
        self.shield = self.shield.saturating_sub(1);
        if self.has_arrived() {
            self.position = self.after(stick);
            self.bank = stick.y;
        } else {
            self.position.x += SPEED;
        }
    }
}
