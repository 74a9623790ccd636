//! The game itself. It touches no hardware and uses no chance: the same input plays the same game.

mod actor;
mod enemies;
mod level;
mod particles;
mod ship;
#[cfg(test)]
mod tests;
mod units;
mod weapons;

pub use actor::{Actor, Kind, Slot};
pub use level::{
    ALARM_TIME, BEAT, BOSS_BEAT, BOSS_ENERGY, BOSS_TIME, COLUMNS, Gap, Gun, PHASE_ENERGY, PHASES,
    Part, Route, Stage, Tactic, Troop, Wave,
};
pub use particles::{Look, Particle, Particles};
pub use ship::Ship;
pub use units::{DOT, Vector, dots, to_dots};
use weapons::actor_at;
use x4k_sdk::{Angle, Buttons};

pub const CENTRE: Vector = dots(192, 128);
const SLOTS: Slot = 20;
/// A bullet must come this close to the middle of the ship.
const SHIP_REACH: Vector = dots(5, 4);
const CAPSULE_REACH: Vector = dots(22, 18);
/// In the finale, the frames at which the boss blows up, the ship leaves and the stage ends.
pub const BLOW_UP: u16 = 110;
const DEPARTURE: u16 = 260;
const CURTAIN: u16 = 340;
/// A long boss fight repeats this stretch of time, after which all the scenery is back in place.
const TIME_LOOP: u16 = 4096;
const STAGE_BONUS: u32 = 10_000;
const CAPSULE_BONUS: u32 = 1000;
const FULL_POWER: u8 = 2;

#[derive(Clone, Copy)]
pub struct Controls {
    /// -1, 0 or 1 each way.
    pub stick: Vector,
    pub buttons: Buttons,
}

/// What is carried from stage to stage.
#[derive(Clone, Copy, Debug)]
pub struct Tally {
    pub score: u32,
    pub lives: u8,
    /// The gun's strength: a capsule adds one, and a lost ship takes one away.
    pub power: u8,
    /// Kills score so many times over. Each full lock-on adds one.
    pub multiplier: u8,
    /// Guns reload sooner, bullets are faster, and every enemy fires as it dies.
    pub is_second_loop: bool,
}

impl Tally {
    pub const NEW_GAME: Self = Self {
        score: 0,
        lives: 3,
        power: 0,
        multiplier: 1,
        is_second_loop: false,
    };

    /// What a continue starts the stage again with.
    pub fn continued(self) -> Self {
        Self {
            is_second_loop: self.is_second_loop,
            ..Self::NEW_GAME
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Undecided,
    Cleared,
    Lost,
}

/// Something to be heard, from least to most important.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Nothing,
    Shot,
    Beam,
    Deflected,
    Hurt,
    Volley,
    Marked,
    Laser,
    Exploded,
    LockedOn,
    PoweredUp,
    BlownUp,
}

/// The part of the world that an actor may disturb while it is borrowed from the rest.
#[derive(Clone)]
pub struct Air {
    /// The most important event of the last step.
    pub event: Event,
    is_second_loop: bool,
    pub bullets: Particles,
    pub sparks: Particles,
    pub capsules: Particles,
}

impl Air {
    fn report(&mut self, event: Event) {
        if event as u8 > self.event as u8 {
            self.event = event;
        }
    }

    fn spark(&mut self, look: Look, life: u8, position: Vector) {
        let drift = dots(-1, 0);
        self.sparks.add(Particle::new(look, life, position, drift));
    }

    fn explode(&mut self, position: Vector) {
        self.spark(Look::Explosion, 15, position);
        self.report(Event::Exploded);
    }

    /// The end of a ship, a boss or one of its phases: a ring of `look` flies out, and the bullets vanish.
    fn blow_up(&mut self, look: Look, position: Vector) {
        self.bullets.clear();
        self.explode(position);
        for step in 0..10 {
            let velocity = Vector::polar(Angle(26 * step), 4 * DOT);
            self.sparks.add(Particle::new(look, 15, position, velocity));
        }
        self.report(Event::BlownUp);
    }
}

/// One stage in play.
#[derive(Clone)]
pub struct World {
    stage: &'static Stage,
    pub tally: Tally,
    /// Frames since the start, which is also how many dots the terrain has scrolled.
    pub time: u16,
    /// Frames since the boss or the last ship was destroyed.
    pub finale: u16,
    /// Which of its tactics the boss is using.
    phase: u8,
    /// The leader of the last troop to enter.
    latest: Slot,
    /// How many more targets the beam may mark before it is released.
    marks_left: u8,
    pub ship: Ship,
    pub actors: [Option<Actor>; SLOTS as usize],
    pub air: Air,
    pub shots: Particles,
    pub lasers: Particles,
}

impl World {
    pub fn new(stage: &'static Stage, tally: Tally) -> Self {
        Self {
            stage,
            tally,
            time: 0,
            finale: 0,
            phase: 0,
            latest: 0,
            marks_left: 0,
            ship: Ship::NEW,
            actors: [const { None }; SLOTS as usize],
            air: Air {
                event: Event::Nothing,
                is_second_loop: tally.is_second_loop,
                bullets: Particles::new(),
                sparks: Particles::new(),
                capsules: Particles::new(),
            },
            shots: Particles::new(),
            lasers: Particles::new(),
        }
    }

    /// Plays one frame.
    pub fn step(&mut self, controls: Controls) -> Outcome {
        self.air.event = Event::Nothing;
        self.time += 1;
        if self.time == 2 * TIME_LOOP {
            self.time = TIME_LOOP;
        }
        self.air.bullets.advance();
        self.air.sparks.advance();
        self.air.capsules.advance();
        self.shots.advance();
        self.lasers.advance();
        self.send_waves();

        let is_alive = self.tally.lives != 0;
        if is_alive && self.finale > DEPARTURE {
            self.ship.depart(self.finale - DEPARTURE);
        } else if is_alive {
            self.ship.fly(controls.stick);
        }
        let boss = self.boss().map(|boss| (boss.energy, boss.position()));
        match boss {
            Some((..=0, wreck)) => self.burn(wreck),
            Some((energy, boss)) => self.fight(energy, boss),
            None => self.move_actors(),
        }
        if self.ship.has_arrived() {
            self.use_weapons(controls.buttons);
        }
        self.land_shots();
        self.guide_lasers();
        self.collect_capsules();

        if self.finale != 0 || !is_alive || matches!(boss, Some((..=0, _))) {
            self.finale += 1;
        } else if self.ship.shield == 0 && self.is_deadly(self.ship.position) {
            self.lose_ship();
        }
        if self.finale == DEPARTURE && is_alive {
            self.tally.score += STAGE_BONUS;
            self.tally.lives += 1;
        }
        if self.finale != CURTAIN {
            Outcome::Undecided
        } else if is_alive {
            Outcome::Cleared
        } else {
            Outcome::Lost
        }
    }

    /// The boss's head, from when it enters until it has blown up.
    pub fn boss(&self) -> Option<&Actor> {
        if self.time < BOSS_TIME {
            return None;
        }
        self.actors[usize::from(self.latest)].as_ref()
    }

    /// A boss begins each new phase with a blast, and fights the last in flames.
    fn fight(&mut self, energy: i16, boss: Vector) {
        let phase = ((BOSS_ENERGY - energy) as u16 / PHASE_ENERGY as u16) as u8;
        if phase != self.phase {
            self.phase = phase;
            self.air.blow_up(Look::Spark, boss);
            for actor in self.actors.iter_mut().flatten() {
                actor.begin_phase(phase);
            }
        }
        if energy <= PHASE_ENERGY && self.time.is_multiple_of(32) {
            self.air.spark(Look::Explosion, 15, boss + self.scatter());
        }
        self.move_actors();
    }

    /// A beaten boss hangs still and burns before it blows up.
    fn burn(&mut self, wreck: Vector) {
        self.air.bullets.clear();
        if self.finale >= BLOW_UP {
            self.air.blow_up(Look::Explosion, wreck);
            self.move_actors();
        } else if self.time.is_multiple_of(4) {
            self.air.explode(wreck + self.scatter());
        }
    }

    /// An offset that jumps about a boss's body as time passes.
    fn scatter(&self) -> Vector {
        let turn = (self.time as u8).wrapping_mul(25);
        Vector::polar(Angle(turn), 12 * DOT + 3 * i16::from(turn.wrapping_mul(3)))
    }

    fn collect_capsules(&mut self) {
        let is_close =
            |it: &&mut Particle| it.position.is_within(CAPSULE_REACH, self.ship.position);
        if let Some(capsule) = self.air.capsules.all_mut().iter_mut().find(is_close) {
            capsule.spend();
            self.tally.power = FULL_POWER.min(self.tally.power + 1);
            self.tally.score += CAPSULE_BONUS;
            self.air.report(Event::PoweredUp);
        }
    }

    fn is_deadly(&self, point: Vector) -> bool {
        let is_close = |bullet: &Particle| bullet.position.is_within(SHIP_REACH, point);
        self.stage.is_solid(point, self.time)
            || self.air.bullets.all().iter().any(is_close)
            || actor_at(&self.actors, point).is_some()
    }

    fn lose_ship(&mut self) {
        self.air.blow_up(Look::Laser, self.ship.position);
        self.tally.lives -= 1;
        self.tally.power = self.tally.power.saturating_sub(1);
        self.tally.multiplier = 1;
        self.ship = Ship::NEW;
    }
}
