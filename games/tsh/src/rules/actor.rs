//! Enemies, and the one place where they move.
//!
//! An actor's motion is private to this file, and its mind sees it only through `&Actor`. All that
//! a mind can do is ask for an acceleration, so nothing turns on a dime.

use super::{Gun, Part, Tactic, Vector};
use x4k_sdk::Sprite;

/// What all actors of one sort share: a row of the table in [`kinds`](crate::kinds).
pub struct Kind {
    /// Its mind: the acceleration that it would like, knowing where the ship is.
    pub go: fn(&Actor, Vector) -> Vector,
    /// Picks its pattern and queues it.
    pub put: fn(&Actor),
    /// Reacts to a shot, and says whether the shot did any harm.
    pub hit: fn(&mut Actor) -> bool,
    /// The velocity that it enters with.
    pub init: fn(&Actor) -> Vector,
    /// How far its hit box extends each way.
    pub reach: Vector,
    /// The most that its velocity changes in a frame, along each axis.
    pub acceleration: i16,
    pub top_speed: i16,
    pub energy: i16,
    /// Fired as it dies.
    pub revenge: Option<&'static Gun>,
    /// It leaves a capsule behind.
    pub has_prize: bool,
    /// The first of its patterns.
    pub sprite: Sprite,
    pub score: u16,
}

/// Frames that an actor spends on each leg of its route.
const LEG_TIME: u16 = 64;

/// A place in the world's list of actors.
pub type Slot = u8;

/// An enemy, or one part of a large one. Not even a `hit`, which may change it, can steer it:
///
/// ```compile_fail,E0616
/// fn stop_dead(actor: &mut tsh::rules::Actor) {
///     actor.velocity = tsh::rules::Vector::ZERO;
/// }
/// ```
#[derive(Clone)]
pub struct Actor {
    position: Vector,
    /// Relative to its carrier, if it has one.
    velocity: Vector,
    acceleration: Vector,
    kind: &'static Kind,
    /// Whose energy its damage comes from: its own slot, unless it is a limb.
    pub(super) owner: Slot,
    /// Whom it moves with: an actor in an earlier slot.
    pub(super) carrier: Option<Slot>,
    part: &'static Part,
    pub(super) tactic: &'static Tactic,
    /// Frames until the end of its gun's cycle.
    pub(super) reload: u8,
    pub energy: i16,
    pub reach: Vector,
    pub age: u16,
    /// Upside down, in looks and in flight.
    pub is_mirrored: bool,
    pub was_hurt: bool,
    /// How many lasers are to be sent after it.
    pub marks: u8,
}

impl Actor {
    /// One part of a troop whose leader has the slot `leader` and enters at `origin`.
    pub(super) fn new(part: &'static Part, origin: Vector, slot: Slot, leader: Slot) -> Self {
        let position = origin + part.offset;
        let mut actor = Self {
            position,
            velocity: Vector::ZERO,
            acceleration: Vector::ZERO,
            kind: part.kind,
            owner: if part.is_limb { leader } else { slot },
            carrier: part.rides.then_some(leader),
            part,
            tactic: &part.tactics[0],
            reload: part.tactics[0].first_reload,
            energy: part.kind.energy,
            reach: part.kind.reach,
            age: part.age,
            is_mirrored: part.is_mirrored,
            was_hurt: false,
            marks: 0,
        };
        actor.velocity = (part.kind.init)(&actor);
        actor
    }

    pub fn position(&self) -> Vector {
        self.position
    }

    pub fn velocity(&self) -> Vector {
        self.velocity
    }

    pub fn acceleration(&self) -> Vector {
        self.acceleration
    }

    pub fn kind(&self) -> &'static Kind {
        self.kind
    }

    /// The place on its route that it should be heading for, so many legs from now.
    pub fn waypoint(&self, legs: u16) -> Vector {
        let route = self.tactic.route;
        route[usize::from(self.age / LEG_TIME + legs) % route.len()]
    }

    /// Its new gun and route start from their beginnings, so that no warning is cut short.
    pub(super) fn begin_phase(&mut self, phase: u8) {
        self.tactic = &self.part.tactics[usize::from(phase)];
        self.reload = self.tactic.first_reload;
        if self.carrier.is_none() {
            self.age = 0;
        }
    }

    /// Asks its mind, then `v += a` and `p += v`. `carried` is its carrier's velocity.
    pub(super) fn advance(&mut self, ship: Vector, carried: Vector) {
        let kind = self.kind;
        self.acceleration = (kind.go)(self, ship).limit(kind.acceleration);
        if self.acceleration != Vector::ZERO {
            self.velocity = (self.velocity + self.acceleration).limit(kind.top_speed);
        }
        self.position += self.velocity + carried;
        self.age = self.age.wrapping_add(1);
        self.was_hurt = false;
    }

    #[inline(always)]
    pub fn covers(&self, point: Vector) -> bool {
        point.is_within(self.reach, self.position)
    }

    /// Frames until its gun opens fire, while it gives warning of that.
    pub fn warning(&self) -> Option<u8> {
        let frames = self.reload.wrapping_sub(self.tactic.gun?.burst);
        (frames < Gun::WARNING).then_some(frames)
    }
}
