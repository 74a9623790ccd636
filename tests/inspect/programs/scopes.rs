// Has variables in every kind of place. `look!` waits for the next frame on the console, and under
// rustc notes what `{:?}` makes of each path.

use core::cell::{Cell, RefCell};

use x4k_sdk::{Fixed, Random, Vector};

#[cfg(target_arch = "m68k")]
macro_rules! look {
    ($($path:expr),*) => {{
        x4k_sdk::trace(0);
        x4k_sdk::frame::present()
    }};
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    Idle,
    Walking(i8, bool),
    Hurt { frames: u16, by: Option<char> },
}

#[derive(Clone, Copy, Debug)]
pub struct Actor {
    pub lives: u8,
    pub position: Vector,
    pub state: State,
    /// Never read, so a release build does not keep it.
    pub steps: u32,
    /// Always small, so a release build may keep only its low word.
    pub level: u32,
}

#[derive(Debug)]
pub struct World {
    pub enemies: [Actor; 4],
    pub name: &'static str,
    pub seen: Cell<u16>,
    pub log: RefCell<[i16; 3]>,
    pub wide: i64,
    pub phase: u8,
}

pub static WAVES: [(u8, i16); 3] = [(1, -1), (2, -200), (3, 300)];

impl Actor {
    fn walk(&mut self, by: i8) {
        let before = self.position;
        self.position.x += Fixed::ratio(by.into(), 4);
        self.steps = by as u32 & 0xff;
        self.state = State::Walking(by, self.position.x > before.x);
        look!(self, by, before, self.position.x, self.state);
    }
}

fn depth(left: u8, trail: &mut [u16]) -> u16 {
    let mut here = [u16::from(left); 5];
    here[usize::from(left)] += 100;
    if left > 0 {
        trail[usize::from(left)] = depth(left - 1, trail);
    }
    look!(left, here, trail, here[1]);
    here.iter().sum()
}

fn by_value(mut actor: Actor, world: &World) -> Actor {
    actor.lives += 1;
    look!(actor, world.enemies[1], world.name);
    actor
}

fn generic<T: Copy + core::fmt::Debug>(items: &[T]) -> T {
    let mut last = items[0];
    for (index, &item) in items.iter().enumerate() {
        last = item;
        look!(index, item, last, items);
    }
    last
}

pub fn main() {
    let mut random = Random::new(5);
    let mut hero = Actor {
        lives: 3,
        position: Vector::new(Fixed::new(16), Fixed::ZERO),
        state: State::Idle,
        steps: 0,
        level: 1,
    };
    let mut world = World {
        enemies: [hero; 4],
        name: "こ\"ast",
        seen: Cell::new(0),
        log: RefCell::new([0; 3]),
        wide: -1 << 40,
        phase: 0,
    };
    let mut trail = [0; 3];
    for turn in 0..4u8 {
        let (index, wave) = (random.below(4) as usize, WAVES[usize::from(turn) % 3]);
        world.enemies[index].lives -= 1;
        world.enemies[index].level = u32::from(turn);
        world.enemies[index].steps = 0x10_0000 + u32::from(turn);
        world.seen.set(world.seen.get() + u16::from(wave.0));
        world.log.borrow_mut()[index % 3] = wave.1;
        // No load sees this.
        world.phase = 1;
        look!(hero, world, turn, index, wave, WAVES, world.phase, world.enemies[index]);
        look!(world.enemies[0].lives, world.enemies[1].level, world.enemies[2].steps);
        world.phase = turn + 2;
        world.enemies[index].walk(turn as i8 - 2);

        let turn = u32::from(turn) * 100_000;
        let late;
        if world.enemies[index].level % 2 == 0 {
            late = State::Hurt { frames: 9, by: Some('ん') };
        } else {
            late = world.enemies[usize::from(world.phase) % 4].state;
        }
        look!(turn, late, world.phase);
        match late {
            State::Hurt { frames, by: Some(by) } if frames > 1 => look!(frames, by),
            ref other => look!(other),
        }
        if let State::Walking(by, is_right) = world.enemies[index].state {
            look!(by, is_right);
        }
        let mut add = |amount: i64| {
            let sum = world.wide + amount;
            world.wide = sum;
            look!(amount, sum);
        };
        add(turn.into());
        hero = by_value(hero, &world);
        let total = depth(2, &mut trail);
        look!(total, trail, hero, world.wide);
    }
    generic(&trail);
    generic(&[hero.state, State::Idle]);
}
