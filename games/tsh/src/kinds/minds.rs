//! What a kind's `go`, `init` and `hit` can be.

use crate::rules::{Actor, CENTRE, DOT, Vector, dots};
use x4k_sdk::Angle;

/// More than any kind can do: "as hard as possible".
const FULL: i16 = DOT;
const SEA_LEVEL: i16 = 200 * DOT;
const GRAVITY: i16 = 2;
const GUNSHIP_STATION: i16 = 310 * DOT;
const FAR_AWAY: i16 = 700 * DOT;
/// The ages at which minds change.
const DASH_TIME: u16 = 36;
const LUNGE_TIME: u16 = 100;
const CHASE_TIME: u16 = 170;
const HOVER_TIME: u16 = 330;
const FULLY_SWOLLEN: i16 = 16 * DOT;

pub fn coast(_: &Actor, _ship: Vector) -> Vector {
    Vector::ZERO
}

/// Dashes in, then loops back the way it came, across the middle of the screen.
pub fn swoop(actor: &Actor, _ship: Vector) -> Vector {
    if actor.age < DASH_TIME {
        Vector::ZERO
    } else {
        Vector::new(FULL, CENTRE.y - actor.position().y)
    }
}

/// Rises and falls, always ending up where it began.
pub fn weave(actor: &Actor, _ship: Vector) -> Vector {
    let is_rising = actor.age.wrapping_add(16) & 32 == 0;
    Vector::new(
        0,
        if is_rising == actor.is_mirrored {
            FULL
        } else {
            -FULL
        },
    )
}

/// Goes for the ship until its fuel runs out.
pub fn chase(actor: &Actor, ship: Vector) -> Vector {
    if actor.age < CHASE_TIME {
        seek(actor, ship)
    } else {
        Vector::new(-FULL, 0)
    }
}

/// Stops to fight for a while, then leaves.
pub fn hover(actor: &Actor, _ship: Vector) -> Vector {
    let column = if actor.age < HOVER_TIME {
        GUNSHIP_STATION
    } else {
        FAR_AWAY
    };
    seek(actor, Vector::new(column, actor.position().y))
}

/// Heads for each place on its route in turn.
pub fn tour(actor: &Actor, _ship: Vector) -> Vector {
    seek(actor, actor.waypoint(0))
}

/// Falls, and bounces off the air just above the ground.
pub fn skip(actor: &Actor, _ship: Vector) -> Vector {
    let is_low = actor.position().y > SEA_LEVEL;
    Vector::new(0, if is_low { -FULL } else { GRAVITY })
}

/// Lines up with the ship, then charges along that row.
pub fn joust(actor: &Actor, ship: Vector) -> Vector {
    if actor.age < LUNGE_TIME {
        seek(actor, Vector::new(GUNSHIP_STATION, ship.y))
    } else {
        Vector::new(-FULL, -actor.velocity().y)
    }
}

/// Circles, once in 256 frames.
pub fn orbit(actor: &Actor, _ship: Vector) -> Vector {
    on_circle(actor) - actor.velocity()
}

/// The acceleration that comes to rest at `goal`.
fn seek(actor: &Actor, goal: Vector) -> Vector {
    ((goal - actor.position()) >> 5) - actor.velocity()
}

pub fn at_rest(_: &Actor) -> Vector {
    Vector::ZERO
}

pub fn leftwards(actor: &Actor) -> Vector {
    Vector::new(-actor.kind().top_speed, 0)
}

pub fn on_circle(actor: &Actor) -> Vector {
    Vector::polar(Angle(actor.age as u8), actor.kind().top_speed)
}

pub fn suffer(_: &mut Actor) -> bool {
    true
}

pub fn deflect(_: &mut Actor) -> bool {
    false
}

pub fn swell(actor: &mut Actor) -> bool {
    if actor.reach.x < FULLY_SWOLLEN {
        actor.reach += dots(1, 1);
    }
    true
}
