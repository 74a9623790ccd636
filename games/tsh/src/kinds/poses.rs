//! What a kind's `put` can be: each picks a pattern and queues it.

use crate::art::{DANGER, FLASH_PALETTE};
use crate::rules::{Actor, DOT};
use crate::view;

/// A boss that comes further left than this is on the ship's side of the screen.
const HALFWAY: i16 = 220 * DOT;

/// One pattern, whatever it does.
pub fn rigid(actor: &Actor) {
    put(actor, 0);
}

/// One pattern, and a blinking sign where it is about to charge.
pub fn menacing(actor: &Actor) {
    let next = actor.waypoint(1);
    if next.x < HALFWAY && actor.age & 4 == 0 {
        view::put(next, DANGER);
    }
    put(actor, 0);
}

/// Two frames of four patterns in turn.
pub fn pulsing(actor: &Actor) {
    put(actor, actor.age as u8 / 16 % 2 * 4);
}

/// Three frames of two patterns: climbing, level and diving.
pub fn banking(actor: &Actor) {
    let climb = actor.velocity().y;
    put(
        actor,
        2 * (u8::from(climb > -DOT / 2) + u8::from(climb > DOT / 2)),
    );
}

/// Eight patterns, one for each way that it may be flying.
pub fn pointing(actor: &Actor) {
    put(actor, actor.velocity().angle().0.wrapping_add(16) / 32);
}

/// Four patterns in turn.
pub fn spinning(actor: &Actor) {
    put(actor, actor.age as u8 / 4 % 4);
}

/// Three frames of four patterns, each larger than the last.
pub fn swelling(actor: &Actor) {
    put(actor, ((actor.reach.x - 8 * DOT) / DOT) as u8 / 4 * 4);
}

fn put(actor: &Actor, offset: u8) {
    let mut sprite = actor.kind().sprite.offset(offset).flip_y(actor.is_mirrored);
    // Under steady fire it flashes at every other hit, or its own colours would hardly be seen.
    if actor.was_hurt && actor.age & 4 == 0 {
        sprite = sprite.palette(FLASH_PALETTE);
    }
    view::put(actor.position(), sprite);
}
