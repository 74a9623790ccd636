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

pub fn put_rabbit() {
    let bob = (frame::count() >> 4 & 1) as i16;
    sprites::put(196, 168 + bob, CALM.sprite(0));
}

/// Where the fireworks of a chain's steps burst, in turn.
const BURSTS: [(i16, i16); 4] = [(212, 124), (28, 60), (216, 12), (128, 100)];
const SPARKS_IN_RING: u8 = 8;
const LIFE: u8 = 44;

/// Two rings of sparks that spread, slow down and sink.
pub struct Firework {
    centre: Vector,
    palette: u8,
    frames_left: u8,
    radius: Fixed,
    full_radius: Fixed,
}

impl Firework {
    pub const NONE: Self = Self {
        centre: Vector::ZERO,
        palette: 0,
        frames_left: 0,
        radius: Fixed::ZERO,
        full_radius: Fixed::ZERO,
    };

    /// Later steps of a chain get larger ones.
    pub fn for_step(step: u8) -> Self {
        let (x, y) = BURSTS[usize::from((step - 1) % 4)];
        Self {
            centre: Vector::from_dots(x, y),
            palette: 1 + step % 5,
            frames_left: LIFE,
            radius: Fixed::ZERO,
            full_radius: Fixed::new(20 + 4 * i16::from(step)),
        }
    }

    /// Shows one frame of it.
    pub fn put(&mut self) {
        if self.frames_left == 0 {
            return;
        }
        self.frames_left -= 1;
        self.radius += (self.full_radius - self.radius) >> 3;
        self.centre.y += Fixed::new((LIFE - self.frames_left).into()) >> 6;
        let spark = SPARKS
            .sprite(u8::from(self.frames_left < LIFE / 3))
            .palette(self.palette);
        // Opposite sparks share their sines, and every other one is on the inner ring.
        for index in 0..SPARKS_IN_RING {
            let angle = Angle(index * (128 / SPARKS_IN_RING));
            let radius = if index % 2 == 0 {
                self.radius
            } else {
                (self.radius >> 1) + (self.radius >> 3)
            };
            let (across, down) = Vector::polar(angle, radius).floor();
            let (x, y) = self.centre.floor();
            sprites::put(x + across, y + down, spark);
            sprites::put(x - across, y - down, spark);
        }
    }
}
