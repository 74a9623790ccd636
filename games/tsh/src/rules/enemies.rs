//! How enemies enter, move, fire and die.

use super::{
    Actor, Air, BEAT, BOSS_TIME, CENTRE, Event, Gun, Look, Particle, SLOTS, Slot, Troop, Vector,
    World, dots,
};
use crate::stages::guns;

/// Actors are forgotten once they leave this box, which has room at the right for a boss to enter.
const ARENA_CENTRE: Vector = dots(250, 128);
const ARENA_REACH: Vector = dots(300, 200);
/// Guns fire only from inside the screen, and never from so close that there is no time to dodge.
const IN_VIEW: Vector = dots(188, 124);
const POINT_BLANK: Vector = dots(48, 48);
/// How much faster bullets fly in the second loop.
const HASTE: i16 = 16;
const CAPSULE_DRIFT: Vector = Vector::new(-48, 0);

impl World {
    pub(super) fn send_waves(&mut self) {
        if !self.time.is_multiple_of(BEAT) || self.time > BOSS_TIME {
            return;
        }
        for wave in self.stage.waves {
            if (self.time / BEAT).wrapping_sub(wave.beat) < wave.count {
                self.enter(wave.troop, wave.row);
            }
        }
    }

    /// Brings a troop in by `row`, unless that is the ship's line of fire.
    pub(super) fn enter(&mut self, troop: &Troop, mut row: i16) {
        let line = self.ship.position.y;
        if (row - line).abs() < troop.clearance {
            if troop.is_grounded {
                return;
            }
            row = if line < CENTRE.y {
                line + troop.clearance
            } else {
                line - troop.clearance
            };
        }
        let mut parts = troop.parts.iter();
        let mut leader = None;
        for (slot, place) in (0..).zip(&mut self.actors) {
            if place.is_none() {
                let Some(part) = parts.next() else { break };
                self.latest = *leader.get_or_insert(slot);
                let origin = Vector::new(troop.column, row);
                *place = Some(Actor::new(part, origin, slot, self.latest));
            }
        }
    }

    pub(super) fn move_actors(&mut self) {
        let ship = self.ship.position;
        for slot in 0..SLOTS {
            let (earlier, [Some(actor), ..]) = self.actors.split_at_mut(slot.into()) else {
                continue;
            };
            match carried_velocity(actor.carrier, earlier) {
                Some(carried) if actor.energy > 0 => {
                    actor.advance(ship, carried);
                    self.air.work_gun(actor, ship);
                    if actor.position().is_within(ARENA_REACH, ARENA_CENTRE) {
                        continue;
                    }
                }
                _ => self.air.destroy(actor, ship),
            }
            self.actors[usize::from(slot)] = None;
        }
    }
}

/// The velocity that an actor gets from its carrier. `None` if it has lost it, which is its end.
fn carried_velocity(carrier: Option<Slot>, actors: &[Option<Actor>]) -> Option<Vector> {
    match carrier {
        Some(slot) => actors[usize::from(slot)].as_ref().map(Actor::velocity),
        None => Some(Vector::ZERO),
    }
}

impl Air {
    fn work_gun(&mut self, actor: &mut Actor, ship: Vector) {
        let Some(gun) = actor.tactic.gun else { return };
        actor.reload -= 1;
        if actor.reload < gun.burst && actor.reload.is_multiple_of(Gun::VOLLEY_INTERVAL) {
            self.fire(gun, actor, ship);
        }
        if actor.reload == 0 {
            actor.reload = if self.is_second_loop {
                gun.hurried_cycle()
            } else {
                gun.cycle
            };
        }
    }

    fn destroy(&mut self, actor: &Actor, ship: Vector) {
        if actor.position().is_within(IN_VIEW, CENTRE) {
            self.explode(actor.position());
        }
        if actor.kind().has_prize {
            self.capsules.add(Particle::new(
                Look::Capsule,
                u8::MAX,
                actor.position(),
                CAPSULE_DRIFT,
            ));
        }
        if let Some(gun) = actor.kind().revenge {
            self.fire(gun, actor, ship);
        } else if self.is_second_loop {
            self.fire(&guns::PARTING_SHOT, actor, ship);
        }
    }

    fn fire(&mut self, gun: &Gun, actor: &Actor, ship: Vector) {
        let muzzle = actor.position();
        if !muzzle.is_within(IN_VIEW, CENTRE) || muzzle.is_within(POINT_BLANK, ship) {
            return;
        }
        let mut direction = gun.direction;
        direction.0 = direction
            .0
            .wrapping_add(gun.spin.wrapping_mul(actor.reload));
        if gun.is_aimed {
            direction += (ship - muzzle).angle();
        }
        let speed = gun.speed + if self.is_second_loop { HASTE } else { 0 };
        for _ in 0..gun.bullets {
            let velocity = Vector::polar(direction, speed);
            self.bullets
                .add(Particle::new(gun.look, u8::MAX, muzzle, velocity));
            direction += gun.spread;
        }
        self.report(Event::Volley);
    }
}
