//! What stands around the field: the rabbit, and the fireworks that chains set off.

use x4k_sdk::prelude::*;

/// The rabbit's moods. They take turns in the same patterns.
pub const CALM: Patterns = patterns!("assets/rabbit_calm.png", "at 114, palette 7, frame 48x64");
pub const CHEERING: Patterns = patterns!(
    "assets/rabbit_cheering.png",
    "at 114, palette 7, frame 48x64"
);
pub const WORRIED: Patterns = patterns!(
    "assets/rabbit_worried.png",
    "at 114, palette 7, frame 48x64"
);
pub const SAD: Patterns = patterns!("assets/rabbit_sad.png", "at 114, palette 7, frame 48x64");

/// A bright spark and a dying one, for the blobs' palettes.
pub const SPARKS: Patterns = patterns!("assets/sparks.png", "at 126");

pub fn put_rabbit(x: i16) {
    let bob = (frame::count() >> 4 & 1) as i16;
    sprites::put(x, 168 + bob, CALM.sprite(0));
}

in_assets! {
    /// Where the fireworks of a chain's steps burst, in turn.
    static BURSTS: [(i16, i16); 4] = [(120, 100), (212, 124), (28, 60), (216, 12)];
}

/// A ring of sparks that spreads, slows down and sinks while a step of a chain pops. Later steps
/// get larger ones.
pub fn put_firework(step: u8, time: u8) {
    let (x, y) = BURSTS[usize::from(step % 4)];
    let radius = Angle(2 * time).wave(20 + 4 * i16::from(step));
    let spark = SPARKS.sprite(u8::from(time > 24)).palette(1 + step % 4);
    for index in 0..10 {
        let angle = 25 * index;
        let across = Angle(angle).wave(radius);
        let down = Angle(angle.wrapping_add(64)).wave(radius) + i16::from(time / 4);
        sprites::put(x + across, y + down, spark);
    }
}
