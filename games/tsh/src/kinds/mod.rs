//! The table of enemies. Speeds are in 32nds of a dot a frame.

mod minds;
mod poses;

use crate::art;
use crate::rules::{BOSS_ENERGY, DOT, Kind, dots};
use crate::stages::guns;

/// What a row is unless it says otherwise: small, frail, and drifting by with the terrain.
const PLAIN: Kind = Kind {
    go: minds::coast,
    put: poses::rigid,
    hit: minds::suffer,
    init: minds::leftwards,
    reach: dots(10, 10),
    acceleration: 0,
    top_speed: DOT,
    energy: 2,
    revenge: None,
    has_prize: false,
    sprite: art::TURRET,
    score: 100,
};

const BOSS: Kind = Kind {
    go: minds::tour,
    put: poses::menacing,
    reach: dots(30, 22),
    acceleration: 4,
    top_speed: 96,
    energy: BOSS_ENERGY,
    score: 5000,
    ..PLAIN
};

pub static DART: Kind = Kind {
    go: minds::swoop,
    put: poses::banking,
    reach: dots(14, 10),
    acceleration: 2,
    top_speed: 120,
    sprite: art::DART,
    ..PLAIN
};

pub static RED_DART: Kind = Kind {
    revenge: Some(&guns::PARTING_SHOT),
    sprite: art::DART.palette(art::RED_PALETTE),
    score: 200,
    ..DART
};

/// Carries a capsule.
pub static COURIER: Kind = Kind {
    go: minds::weave,
    top_speed: 40,
    energy: 6,
    has_prize: true,
    sprite: art::DART.palette(art::GOLD_PALETTE),
    ..DART
};

pub static WEAVER: Kind = Kind {
    go: minds::weave,
    put: poses::spinning,
    acceleration: 4,
    top_speed: 64,
    sprite: art::WEAVER,
    ..PLAIN
};

pub static GOLD_WEAVER: Kind = Kind {
    energy: 4,
    revenge: Some(&guns::PARTING_SHOT),
    sprite: art::WEAVER.palette(art::GOLD_PALETTE),
    score: 200,
    ..WEAVER
};

pub static CHASER: Kind = Kind {
    go: minds::chase,
    put: poses::pointing,
    acceleration: 2,
    top_speed: 64,
    sprite: art::CHASER.palette(art::RED_PALETTE),
    score: 200,
    ..PLAIN
};

/// Shots cannot hurt it.
pub static MINE: Kind = Kind {
    hit: minds::deflect,
    reach: dots(14, 14),
    top_speed: 48,
    sprite: art::MINE,
    ..PLAIN
};

/// Swells with every hit, and bursts into a ring of bullets.
pub static PUFFER: Kind = Kind {
    put: poses::swelling,
    hit: minds::swell,
    reach: dots(8, 8),
    energy: 30,
    revenge: Some(&guns::BURST),
    sprite: art::PUFFER.palette(art::GOLD_PALETTE),
    score: 500,
    ..PLAIN
};

pub static BUNKER: Kind = Kind {
    energy: 6,
    score: 200,
    ..PLAIN
};

pub static GUNSHIP: Kind = Kind {
    go: minds::hover,
    reach: dots(14, 14),
    acceleration: 2,
    top_speed: 64,
    energy: 36,
    sprite: art::GUNSHIP,
    score: 1000,
    ..PLAIN
};

pub static CRUISER: Kind = Kind {
    reach: dots(30, 10),
    top_speed: 20,
    energy: 100,
    sprite: art::CRUISER,
    score: 2000,
    ..PLAIN
};

/// Rides on a ship.
pub static TURRET: Kind = Kind {
    init: minds::at_rest,
    energy: 36,
    score: 500,
    ..PLAIN
};

pub static RED_TURRET: Kind = Kind {
    energy: 60,
    sprite: art::TURRET.palette(art::RED_PALETTE),
    score: 1000,
    ..TURRET
};

/// The coast's own: flocks wheel across the sky.
pub static GULL: Kind = Kind {
    go: minds::tour,
    top_speed: 96,
    sprite: art::GULL,
    ..WEAVER
};

/// The coast's own: a flying fish.
pub static SKIPPER: Kind = Kind {
    go: minds::skip,
    acceleration: 8,
    top_speed: 96,
    sprite: art::SKIPPER,
    score: 200,
    ..DART
};

/// The docks' own.
pub static LANCER: Kind = Kind {
    go: minds::joust,
    acceleration: 4,
    energy: 16,
    sprite: art::LANCER,
    score: 500,
    ..DART
};

/// The docks' own: it walks a beat, and fires crosses.
pub static SENTRY: Kind = Kind {
    energy: 16,
    sprite: art::SENTRY,
    score: 500,
    ..GULL
};

/// The hive's own: they crawl nose to tail.
pub static GRUB: Kind = Kind {
    energy: 6,
    sprite: art::GRUB,
    score: 200,
    ..GULL
};

/// The hive's own: it drifts after the ship, and bursts.
pub static MEDUSA: Kind = Kind {
    go: minds::chase,
    put: poses::pulsing,
    reach: dots(14, 14),
    acceleration: 2,
    energy: 36,
    revenge: Some(&guns::BURST),
    sprite: art::MEDUSA,
    score: 1000,
    ..PLAIN
};

pub static KESTREL: Kind = Kind {
    sprite: art::KESTREL,
    ..BOSS
};

pub static WING: Kind = Kind {
    go: minds::weave,
    init: minds::at_rest,
    reach: dots(22, 18),
    acceleration: 1,
    sprite: art::WING,
    ..PLAIN
};

pub static BATTLESHIP: Kind = Kind {
    reach: dots(80, 14),
    sprite: art::BATTLESHIP,
    ..BOSS
};

pub static HEART: Kind = Kind {
    sprite: art::HEART,
    ..BOSS
};

pub static CLAW: Kind = Kind {
    reach: dots(34, 12),
    sprite: art::CLAW,
    ..WING
};

/// Circles the heart and soaks up shots.
pub static SATELLITE: Kind = Kind {
    go: minds::orbit,
    put: poses::spinning,
    hit: minds::deflect,
    init: minds::on_circle,
    acceleration: 2,
    top_speed: 48,
    sprite: art::WEAVER.palette(art::RED_PALETTE),
    ..PLAIN
};
