//! What a kind's `put` can be: each picks a pattern and queues it.

use crate::art::FLASH_PALETTE;
use crate::rules::{Actor, DOT};
use crate::view;

/// One pattern, whatever it does.
pub fn rigid(actor: &Actor) {
    put(actor, 0);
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
