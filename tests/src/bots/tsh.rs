//! A player for tsh. It sees what a person would, positions and velocities, and extrapolates them.

use tsh::rules::{BEAT, COLUMNS, Controls, DOT, Look, Stage, Vector, World, dots};
use x4k_console::Pad;
use x4k_sdk::Buttons;

pub const HANDS_OFF: Controls = Controls {
    stick: Vector::ZERO,
    buttons: Buttons::NONE,
};

/// It looks this many frames ahead, at every second one.
const HORIZON: i16 = 26;
const SIGHT: Vector = dots(130, 110);

struct Threat {
    position: Vector,
    velocity: Vector,
    reach: Vector,
}

pub fn fly(world: &World, stage: &Stage) -> Controls {
    let (threats, goal) = (threats(world), in_the_open(goal(world), world, stage));
    let sticks = [0, -1, 1].map(|x| [0, -1, 1].map(|y| Vector::new(x, y)));
    let cost = |stick: &Vector| {
        let costs = [4, 14].map(|held| risk(world, stage, &threats, *stick, held));
        let left = goal - world.ship.after(*stick * 3);
        costs[0].min(costs[1]) + i32::from(left.x.abs() / 2 + left.y.abs())
    };
    Controls {
        stick: sticks.into_iter().flatten().min_by_key(cost).unwrap(),
        buttons: buttons(world),
    }
}

/// Shoots, and now and then marks whatever is ahead, for longer if that may fill the lock-on.
fn buttons(world: &World) -> Buttons {
    let actors = || world.actors.iter().flatten();
    let is_worth_it = actors().any(|actor| actor.energy > 6);
    let is_marking = world.shots.all().iter().any(|shot| shot.look == Look::Beam);
    let marks: u8 = actors().map(|actor| actor.marks).sum();
    let patience = if (1..5).contains(&marks) { 48 } else { 24 };
    if world.time % 96 < patience && (is_worth_it || is_marking) {
        Buttons::B
    } else {
        Buttons::A
    }
}

/// Level with a capsule, or else the boss, or else the nearest enemy ahead.
fn goal(world: &World) -> Vector {
    if let [capsule, ..] = world.air.capsules.all() {
        return Vector::new(capsule.position.x.min(160 * DOT), capsule.position.y);
    }
    let ahead = (world.actors.iter().flatten())
        .filter(|actor| (120 * DOT..370 * DOT).contains(&actor.position().x))
        .min_by_key(|actor| actor.position().x);
    let row = world
        .boss()
        .or(ahead)
        .map_or(128 * DOT, |actor| actor.position().y);
    Vector::new(72 * DOT, row.clamp(64 * DOT, 196 * DOT))
}

/// The nearest place to `goal` that is clear of the terrain about to pass the ship.
fn in_the_open(mut goal: Vector, world: &World, stage: &Stage) -> Vector {
    let column = usize::from((world.time + (world.ship.position.x / DOT).max(0) as u16) / BEAT);
    for ahead in (0..3).rev() {
        let gap = stage.gaps[(column + ahead) % COLUMNS];
        goal.y = goal.y.clamp(gap.top + 20 * DOT, gap.bottom - 20 * DOT);
    }
    goal
}

fn threats(world: &World) -> Vec<Threat> {
    let bullets = world.air.bullets.all().iter().map(|bullet| Threat {
        position: bullet.position,
        velocity: bullet.velocity,
        reach: dots(8, 7),
    });
    let actors = world.actors.iter().flatten().map(|actor| Threat {
        position: actor.position(),
        velocity: actor.velocity(),
        reach: actor.reach + dots(8, 8),
    });
    let is_near = |threat: &Threat| threat.position.is_within(SIGHT, world.ship.position);
    bullets.chain(actors).filter(is_near).collect()
}

/// How bad it would be to hold the stick for some frames, then let go. Sooner is worse.
fn risk(world: &World, stage: &Stage, threats: &[Threat], stick: Vector, held: i16) -> i32 {
    let is_hit = |&frames: &i16| {
        let ship = world.ship.after(stick * frames.min(held));
        let meets = |threat: &Threat| {
            ship.is_within(threat.reach, threat.position + threat.velocity * frames)
        };
        let is_solid = |y| stage.is_solid(ship + dots(2, y), world.time + frames as u16);
        threats.iter().any(meets) || is_solid(-4) || is_solid(4)
    };
    let hits = (2..=HORIZON).step_by(2).filter(is_hit);
    hits.map(|frames| 1_000_000 / i32::from(frames)).sum()
}

/// What is held on the pad to give these controls.
pub fn pad(Controls { stick, buttons }: Controls) -> Pad {
    let mut pad = Pad::empty();
    pad.set(Pad::LEFT, stick.x < 0);
    pad.set(Pad::RIGHT, stick.x > 0);
    pad.set(Pad::UP, stick.y < 0);
    pad.set(Pad::DOWN, stick.y > 0);
    pad.set(Pad::A, buttons.has(Buttons::A));
    pad.set(Pad::B, buttons.has(Buttons::B));
    pad
}
