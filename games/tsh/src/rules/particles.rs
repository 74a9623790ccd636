//! Things with no mind: bullets, shots and sparks. There are many, so they are kept light.

use super::{CENTRE, Slot, Vector, dots};

/// Particles end once they are this far from the centre of the screen. There is room above
/// and below for lasers to turn.
const RANGE: Vector = dots(198, 176);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    Shot,
    TwinShot,
    WaveShot,
    Beam,
    Laser,
    Spark,
    Explosion,
    Pellet,
    Plasma,
    Capsule,
    Doubled,
}

#[derive(Clone, Copy)]
pub struct Particle {
    pub position: Vector,
    pub velocity: Vector,
    pub look: Look,
    /// Frames left.
    pub life: u8,
    /// The actor that a laser is after.
    pub(super) target: Slot,
}

impl Particle {
    pub(super) const fn new(look: Look, life: u8, position: Vector, velocity: Vector) -> Self {
        Self {
            position,
            velocity,
            look,
            life,
            target: 0,
        }
    }

    /// It will be gone after the next move.
    pub(super) fn spend(&mut self) {
        self.life = 0;
    }
}

#[derive(Clone)]
pub struct Particles {
    count: u16,
    items: [Particle; Self::CAPACITY as usize],
}

impl Particles {
    const CAPACITY: u16 = 40;

    pub(super) const fn new() -> Self {
        Self {
            count: 0,
            items: [Particle::new(Look::Shot, 0, Vector::ZERO, Vector::ZERO);
                Self::CAPACITY as usize],
        }
    }

    pub fn all(&self) -> &[Particle] {
        &self.items[..usize::from(self.count)]
    }

    pub(super) fn all_mut(&mut self) -> &mut [Particle] {
        &mut self.items[..usize::from(self.count)]
    }

    /// Adds a particle, if there is room.
    pub(super) fn add(&mut self, particle: Particle) {
        if let Some(free) = self.items.get_mut(usize::from(self.count)) {
            *free = particle;
            self.count += 1;
        }
    }

    pub(super) fn clear(&mut self) {
        self.count = 0;
    }

    /// Moves them all. The place of each that ends is taken by the last, which has yet to move.
    pub(super) fn advance(&mut self) {
        let mut waiting = self.all_mut();
        let mut ended = 0;
        while let [particle, others @ ..] = waiting {
            particle.position += particle.velocity;
            if particle.life != 0 && particle.position.is_within(RANGE, CENTRE) {
                particle.life -= 1;
                waiting = &mut waiting[1..];
            } else {
                if let Some(last) = others.last() {
                    *particle = *last;
                }
                let count = others.len();
                waiting = &mut waiting[..count];
                ended += 1;
            }
        }
        self.count -= ended;
    }
}
