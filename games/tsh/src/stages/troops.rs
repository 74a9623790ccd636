//! Who enters together, how they are armed, and how they are linked.

use super::{guns, routes};
use crate::kinds;
use crate::rules::{DOT, Gun, Kind, PHASES, Part, Route, Tactic, Troop, Vector, dots};
use x4k_sdk::in_assets;

impl Part {
    const fn of(kind: &'static Kind) -> Self {
        Self {
            kind,
            offset: Vector::ZERO,
            is_limb: false,
            rides: false,
            is_mirrored: false,
            age: 0,
            tactics: [Tactic {
                gun: None,
                first_reload: 0,
                route: &routes::STRAIGHT_ON,
            }; PHASES],
        }
    }

    /// Moves with the leader, but lives and dies on its own.
    const fn rider(kind: &'static Kind, x: i16, y: i16) -> Self {
        Self {
            offset: dots(x, y),
            rides: true,
            is_mirrored: y > 0,
            ..Self::of(kind)
        }
    }

    /// Moves with the leader, and passes damage on to it.
    const fn limb(kind: &'static Kind, x: i16, y: i16) -> Self {
        Self {
            is_limb: true,
            ..Self::rider(kind, x, y)
        }
    }

    const fn turret(kind: &'static Kind, x: i16, y: i16, delay: u8) -> Self {
        Self::rider(kind, x, y).armed(&guns::REPEATER, delay)
    }

    /// Starts at (`x`, `y`) on a circle round the leader, heading for the angle `age`.
    const fn satellite(x: i16, y: i16, age: u16) -> Self {
        Self {
            age,
            ..Self::rider(&kinds::SATELLITE, x, y)
        }
    }

    /// Its first warning comes `delay` frames after it enters.
    const fn armed(self, gun: &'static Gun, delay: u8) -> Self {
        self.rearmed(0, gun, delay)
    }

    /// From this phase on it has another gun, whose first warning comes after `delay` frames.
    const fn rearmed(mut self, mut phase: usize, gun: &'static Gun, delay: u8) -> Self {
        while phase < PHASES {
            self.tactics[phase].gun = Some(gun);
            self.tactics[phase].first_reload = delay + Gun::WARNING + gun.burst;
            phase += 1;
        }
        self
    }

    /// From this phase on it flies `route`.
    const fn routed(mut self, mut phase: usize, route: &'static Route) -> Self {
        while phase < PHASES {
            self.tactics[phase].route = route;
            phase += 1;
        }
        self
    }

    /// A boss's route and gun in one phase.
    const fn phase(self, phase: usize, route: &'static Route, gun: &'static Gun) -> Self {
        self.routed(phase, route).rearmed(phase, gun, 70)
    }
}

/// A troop that extends `left` dots ahead of its leader, and `up` dots above and below.
const fn troop(left: i16, up: i16, parts: &'static [Part]) -> Troop {
    Troop {
        parts,
        column: (384 + left) * DOT,
        clearance: (up + 16) * DOT,
        is_grounded: false,
    }
}

const fn grounded(parts: &'static [Part]) -> Troop {
    Troop {
        is_grounded: true,
        ..troop(8, 10, parts)
    }
}

const BUNKER_PART: Part = Part::of(&kinds::BUNKER).armed(&guns::SNIPER, 30);
const SENTRY_PART: Part = Part::of(&kinds::SENTRY).armed(&guns::CROSS, 40);

in_assets! {
    pub static DART: Troop = troop(16, 10, &[Part::of(&kinds::DART)]);
    pub static ARMED_DART: Troop =
        troop(16, 10, &[Part::of(&kinds::DART).armed(&guns::SNIPER, 20)]);
    pub static RED_DART: Troop = troop(16, 10, &[Part::of(&kinds::RED_DART)]);
    pub static COURIER: Troop = troop(16, 10, &[Part::of(&kinds::COURIER)]);
    pub static WEAVER: Troop = troop(10, 10, &[Part::of(&kinds::WEAVER)]);
    pub static GOLD_WEAVER: Troop = troop(10, 10, &[Part::of(&kinds::GOLD_WEAVER)]);
    pub static CHASER: Troop = troop(10, 10, &[Part::of(&kinds::CHASER)]);
    pub static MINE: Troop = troop(16, 16, &[Part::of(&kinds::MINE)]);
    pub static PUFFER: Troop = troop(16, 16, &[Part::of(&kinds::PUFFER)]);
    pub static BUNKER: Troop = grounded(&[BUNKER_PART]);
    pub static HANGING_BUNKER: Troop = grounded(&[Part { is_mirrored: true, ..BUNKER_PART }]);
    pub static GUNSHIP: Troop =
        troop(16, 16, &[Part::of(&kinds::GUNSHIP).armed(&guns::TRIDENT, 30)]);
    pub static WHIRLER: Troop =
        troop(16, 16, &[Part::of(&kinds::GUNSHIP).armed(&guns::WHIRL, 40)]);

    pub static HIGH_GULL: Troop =
        troop(10, 10, &[Part::of(&kinds::GULL).routed(0, &routes::HIGH_WHEEL)]);
    pub static LOW_GULL: Troop =
        troop(10, 10, &[Part::of(&kinds::GULL).routed(0, &routes::LOW_WHEEL)]);
    pub static SKIPPER: Troop = troop(16, 10, &[Part::of(&kinds::SKIPPER)]);
    /// Its gun glows just before it charges.
    pub static LANCER: Troop =
        troop(16, 10, &[Part::of(&kinds::LANCER).armed(&guns::SNIPER, 68)]);
    pub static HIGH_SENTRY: Troop = troop(10, 10, &[SENTRY_PART.routed(0, &routes::HIGH_BEAT)]);
    pub static LOW_SENTRY: Troop = troop(10, 10, &[SENTRY_PART.routed(0, &routes::LOW_BEAT)]);
    pub static GRUB: Troop =
        troop(10, 10, &[Part::of(&kinds::GRUB).routed(0, &routes::BURROW)]);
    pub static TUNNEL_GRUB: Troop =
        troop(10, 10, &[Part::of(&kinds::GRUB).routed(0, &routes::CRAWL)]);
    pub static MEDUSA: Troop = troop(16, 16, &[Part::of(&kinds::MEDUSA)]);

    pub static CRUISER: Troop = troop(32, 26, &[
        Part::of(&kinds::CRUISER),
        Part::turret(&kinds::TURRET, 2, -16, 60),
        Part::turret(&kinds::TURRET, 2, 16, 130),
    ]);

    pub static KESTREL: Troop = troop(40, 64, &[
        Part::of(&kinds::KESTREL)
            .phase(0, &routes::SOAR, &guns::SCREAM)
            .phase(1, &routes::STOOP, &guns::HALO)
            .phase(2, &routes::FRENZY, &guns::GALE),
        Part::limb(&kinds::WING, 20, -28).armed(&guns::FEATHERS, 150)
            .rearmed(1, &guns::SNIPER, 20)
            .rearmed(2, &guns::TALONS, 20),
        Part::limb(&kinds::WING, 20, 28).armed(&guns::FEATHERS, 186)
            .rearmed(1, &guns::SNIPER, 95)
            .rearmed(2, &guns::TALONS, 84),
    ]);

    pub static BATTLESHIP: Troop = troop(88, 40, &[
        Part::of(&kinds::BATTLESHIP)
            .phase(0, &routes::BLOCKADE, &guns::BROADSIDE)
            .phase(1, &routes::ADVANCE, &guns::BARRAGE)
            .phase(2, &routes::RAM, &guns::MAIN_GUN),
        Part::turret(&kinds::RED_TURRET, -48, -20, 80),
        Part::turret(&kinds::RED_TURRET, -48, 20, 110),
        Part::turret(&kinds::RED_TURRET, -20, -26, 165),
        Part::turret(&kinds::RED_TURRET, -20, 26, 200),
        Part::turret(&kinds::RED_TURRET, 60, -29, 50),
        Part::turret(&kinds::RED_TURRET, 60, 29, 180),
    ]);

    pub static HEART: Troop = troop(72, 72, &[
        Part::of(&kinds::HEART)
            .phase(0, &routes::THROB, &guns::MAELSTROM)
            .phase(1, &routes::CIRCUIT, &guns::PULSE)
            .phase(2, &routes::HUNT, &guns::DEATH_THROES),
        Part::limb(&kinds::CLAW, -10, -32).armed(&guns::PINCER, 20).rearmed(2, &guns::TALONS, 20),
        Part::limb(&kinds::CLAW, -10, 32).armed(&guns::PINCER, 200).rearmed(2, &guns::TALONS, 84),
        Part::satellite(0, -61, 0),
        Part::satellite(58, -19, 51),
        Part::satellite(36, 49, 102),
        Part::satellite(-36, 49, 154),
        Part::satellite(-58, -19, 205),
    ]);
}
