//! The ship's gun, its lock-on beam, and the lasers that follow the beam's marks.

use super::{Actor, Air, DOT, Event, Look, Particle, Slot, Tally, Vector, World, dots};
use x4k_sdk::Buttons;

/// The weapons act on every fourth frame.
const INTERVAL: u16 = 4;
const SHOT_VELOCITY: Vector = dots(14, 0);
const SHOT_LIFE: u8 = 19;
pub(super) const MOST_MARKS: u8 = 5;
pub(super) const TOP_MULTIPLIER: u8 = 8;
const LASER_SPEED: i16 = 7 * DOT;
const LASER_ACCELERATION: i16 = 20;
const LASER_LIFE: u8 = 127;
const TRAIL_LIFE: u8 = 3;

/// The gun's shots, by its power.
const SHOTS: [Look; 3] = [Look::Shot, Look::TwinShot, Look::WaveShot];

pub(super) fn damage(weapon: Look) -> i16 {
    match weapon {
        Look::Shot => 2,
        Look::TwinShot => 3,
        Look::WaveShot => 4,
        _ => 12,
    }
}

impl World {
    pub(super) fn use_weapons(&mut self, buttons: Buttons) {
        if !self.time.is_multiple_of(INTERVAL) {
            return;
        }
        let (look, event) = if buttons.has(Buttons::B) {
            (Look::Beam, Event::Beam)
        } else {
            self.launch_laser();
            if !buttons.has(Buttons::A) {
                return;
            }
            (SHOTS[usize::from(self.tally.power)], Event::Shot)
        };
        self.shots.add(Particle::new(
            look,
            SHOT_LIFE,
            self.ship.position,
            SHOT_VELOCITY,
        ));
        self.air.report(event);
    }

    /// Spends one mark, and the multiplier too if the lock-on was not full. Once all marks are
    /// spent and their lasers have landed, the beam can mark again.
    fn launch_laser(&mut self) {
        for (target, place) in (0..).zip(&mut self.actors) {
            if let Some(actor) = place
                && actor.marks != 0
            {
                actor.marks -= 1;
                if self.marks_left != 0 {
                    self.tally.multiplier = 1;
                }
                // They leave above and below the ship in turn, each in a tighter curve.
                let side = if self.time.is_multiple_of(2 * INTERVAL) {
                    -1
                } else {
                    1
                };
                let velocity = Vector::new(-DOT, side * (13 + i16::from(actor.marks)) * (DOT / 2));
                self.lasers.add(Particle {
                    target,
                    ..Particle::new(Look::Laser, LASER_LIFE, self.ship.position, velocity)
                });
                self.air.report(Event::Laser);
                return;
            }
        }
        if self.lasers.all().is_empty() {
            self.marks_left = MOST_MARKS;
        }
    }

    pub(super) fn land_shots(&mut self) {
        for shot in self.shots.all_mut() {
            let Some(slot) = actor_at(&self.actors, shot.position) else {
                continue;
            };
            shot.spend();
            if shot.look != Look::Beam {
                self.air.spark(Look::Spark, 3, shot.position);
                strike(
                    &mut self.actors,
                    slot,
                    shot.look,
                    &mut self.air,
                    &mut self.tally,
                );
            } else if let Some(actor) = &mut self.actors[usize::from(slot)]
                && self.marks_left != 0
            {
                self.marks_left -= 1;
                actor.marks += 1;
                self.air.report(Event::Marked);
                if self.marks_left == 0 {
                    self.tally.multiplier = TOP_MULTIPLIER.min(self.tally.multiplier + 1);
                    self.air.report(Event::LockedOn);
                }
            }
        }
    }

    /// A laser passes through everything but its target. If that is gone, it flies straight on.
    pub(super) fn guide_lasers(&mut self) {
        for laser in self.lasers.all_mut() {
            self.air.spark(Look::Laser, TRAIL_LIFE, laser.position);
            let Some(target) = &self.actors[usize::from(laser.target)] else {
                continue;
            };
            let way = target.position() - laser.position;
            let frames = way.x.abs().max(way.y.abs()) / LASER_SPEED + 1;
            let wanted = Vector::new(way.x / frames, way.y / frames);
            laser.velocity += (wanted - laser.velocity).limit(LASER_ACCELERATION);
            if target.covers(laser.position) {
                laser.spend();
                self.air.spark(Look::Spark, 7, laser.position);
                strike(
                    &mut self.actors,
                    laser.target,
                    Look::Laser,
                    &mut self.air,
                    &mut self.tally,
                );
            }
        }
    }
}

pub(super) fn actor_at(actors: &[Option<Actor>], point: Vector) -> Option<Slot> {
    let covers = |place: &Option<Actor>| place.as_ref().is_some_and(|actor| actor.covers(point));
    actors.iter().position(covers).map(|slot| slot as Slot)
}

/// Hits the actor in `slot`. The damage comes out of its owner's energy, and a kill by laser
/// scores double.
pub(super) fn strike(
    actors: &mut [Option<Actor>],
    slot: Slot,
    weapon: Look,
    air: &mut Air,
    tally: &mut Tally,
) {
    let Some(actor) = &mut actors[usize::from(slot)] else {
        return;
    };
    if !(actor.kind().hit)(actor) {
        return air.report(Event::Deflected);
    }
    actor.was_hurt = true;
    air.report(Event::Hurt);
    let owner = usize::from(actor.owner);
    if let Some(owner) = &mut actors[owner]
        && owner.energy > 0
    {
        owner.energy -= damage(weapon);
        if owner.energy <= 0 {
            let mut score = owner.kind().score;
            if weapon == Look::Laser {
                score *= 2;
                air.spark(Look::Doubled, 40, owner.position());
            }
            tally.score += u32::from(score) * u32::from(tally.multiplier);
        }
    }
}
