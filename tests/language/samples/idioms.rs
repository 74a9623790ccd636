//! Small pieces of games, written as people write them.

use core::cell::Cell;
use core::cmp::Reverse;
use core::iter;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Default)]
struct Pos {
    x: i8,
    y: i8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Dir {
    North,
    East,
    South,
    West,
}

impl Dir {
    const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];
    const UP: Self = Self::North;

    const fn turned(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }
}

impl From<Dir> for Pos {
    fn from(dir: Dir) -> Self {
        let (x, y) = match dir {
            Dir::UP => (0, -1),
            Dir::East => (1, 0),
            Dir::South => (0, 1),
            Dir::West => (-1, 0),
        };
        Self { x, y }
    }
}

impl<T: Into<Pos>> core::ops::Add<T> for Pos {
    type Output = Pos;
    fn add(self, other: T) -> Pos {
        let Pos { x, y } = other.into();
        Pos {
            x: self.x + x,
            y: self.y + y,
        }
    }
}

const MAP: [&[u8; 5]; 3] = [b"..#..", b".#...", b"....#"];
const ORIGIN: Pos = Pos { x: 0, y: 0 };

impl Pos {
    fn tile(self) -> Option<u8> {
        let row = MAP.get(usize::try_from(self.y).ok()?)?;
        row.get(usize::try_from(self.x).ok()?).copied()
    }

    fn neighbours(self) -> impl Iterator<Item = (Dir, Pos)> {
        Dir::ALL
            .into_iter()
            .map(move |dir| (dir, self + dir))
            .filter(|(_, pos)| pos.tile() == Some(b'.'))
    }
}

pub fn walking_a_map() {
    let path = iter::successors(Some((vary(ORIGIN), Dir::East)), |&(pos, facing)| {
        let (dir, next) = pos
            .neighbours()
            .min_by_key(|&(dir, _)| (dir != facing, Reverse(dir == facing.turned())))?;
        Some((next, dir))
    });
    for (step, (pos, _)) in (1u8..).zip(path).take_while(|(step, _)| *step < 9) {
        show(match pos {
            ORIGIN => 0,
            Pos { x: 0, y } | Pos { x: y, y: 0 } => step as i8 * 10 + y,
            other => (other + other).x,
        });
    }
}

pub fn scanning_a_map() {
    let walls = MAP.iter().enumerate().flat_map(|(y, row)| {
        row.iter()
            .enumerate()
            .filter_map(move |(x, &tile)| (tile == b'#').then_some((x, y)))
    });
    show_all(walls.clone());
    show(walls.map(|(x, y)| x.abs_diff(y)).max());
    let open = (-1..=1).flat_map(|y| (-1..=1).map(move |x| Pos { x, y }));
    show(
        open.filter(|&pos| pos != ORIGIN && pos.tile().is_some_and(|tile| tile != b'#'))
            .count(),
    );
}

#[derive(Clone, Copy)]
enum State {
    Idle,
    Charging { frames: u8 },
    Firing(u8, Dir),
}

#[derive(Clone, Copy)]
enum Event<'a> {
    Tick,
    Press(&'a [Dir]),
    Say(&'a str),
}

impl State {
    fn handle(&mut self, event: &Event) -> Option<u8> {
        *self = match (&mut *self, event) {
            (Self::Idle, Event::Press([.., Dir::South]) | Event::Say("go" | "fire")) => {
                Self::Charging { frames: 0 }
            }
            (
                Self::Charging {
                    frames: frames @ ..2,
                },
                Event::Tick,
            ) => {
                *frames += 1;
                return None;
            }
            (&mut Self::Charging { frames }, &Event::Press(&[first, ref rest @ ..]))
                if !rest.contains(&first) =>
            {
                Self::Firing(frames, first)
            }
            (Self::Firing(0, _), _) => Self::Idle,
            (Self::Firing(left, dir), _) => Self::Firing(*left - 1, dir.turned()),
            _ => return None,
        };
        if let Self::Firing(left, dir) = self
            && let shown @ 1.. = *left * 10 + *dir as u8
        {
            return Some(shown);
        }
        Some(0)
    }
}

pub fn a_state_machine() {
    use Event::*;
    let mut state = State::Idle;
    let events = [
        Tick,
        Say("go"),
        Tick,
        Tick,
        Tick,
        Press(&[Dir::East, Dir::East]),
        Press(&[Dir::West]),
        Tick,
        Tick,
        Tick,
    ];
    vary(&events)
        .iter()
        .map(|event| state.handle(event))
        .for_each(show);
}

struct Pool<T, const N: usize>([Option<T>; N]);

impl<T, const N: usize> Pool<T, N> {
    const fn new() -> Self {
        Self([const { None }; N])
    }

    fn add(&mut self, item: T) -> Result<&mut T, T> {
        match self.0.iter_mut().find(|slot| slot.is_none()) {
            Some(slot) => Ok(slot.insert(item)),
            None => Err(item),
        }
    }

    fn retain(&mut self, mut keep: impl FnMut(&mut T) -> bool) {
        for slot in &mut self.0 {
            slot.take_if(|item| !keep(item));
        }
    }

    fn iter(&self) -> impl DoubleEndedIterator<Item = &T> + Clone {
        self.0.iter().filter_map(Option::as_ref)
    }
}

struct Timer<F> {
    left: u8,
    ring: F,
}

impl<F: FnMut(u8)> Timer<F> {
    fn tick(&mut self) -> bool {
        self.left -= 1;
        (self.ring)(self.left);
        self.left > 0
    }
}

pub fn a_pool_of_timers() {
    let log = Cell::new(0u32);
    let ring = |left| log.set(log.get() << 3 | u32::from(left));
    let mut pool = Pool::<_, 2>::new();
    for left in [2, vary(3), 4] {
        show(
            pool.add(Timer { left, ring })
                .map(|timer| timer.left)
                .map_err(|timer| timer.left),
        );
    }
    while let Some(&Timer { left, .. }) = { pool.iter().next_back() } {
        show(left);
        pool.retain(Timer::tick);
    }
    show(log.get());
}

#[derive(Default)]
struct Sprite {
    position: Pos,
    pattern: u8,
    is_flipped: bool,
}

impl Sprite {
    fn at(self, position: impl Into<Pos>) -> Self {
        Self {
            position: position.into(),
            ..self
        }
    }

    fn flipped(mut self) -> Self {
        self.is_flipped ^= true;
        self
    }

    fn pattern(&mut self, pattern: u8) -> &mut Self {
        self.pattern = pattern;
        self
    }
}

fn with<T: Default, R>(cell: &Cell<T>, action: impl FnOnce(&mut T) -> R) -> R {
    let mut value = cell.take();
    let result = action(&mut value);
    cell.set(value);
    result
}

static mut FRAME: u16 = 0;

pub fn builders_and_state() {
    let mut sprite = Sprite::default().at(vary(Dir::West)).flipped();
    sprite.pattern(3).pattern += 1;
    show((sprite.position.x, sprite.pattern, sprite.is_flipped));
    let cell = Cell::new(sprite);
    show(with(&cell, |sprite| {
        core::mem::replace(&mut sprite.pattern, 8)
    }));
    let frame = &raw mut FRAME;
    unsafe {
        FRAME += 2;
        frame.write_volatile(frame.read_volatile() * 3);
        show(*core::ptr::addr_of!(FRAME));
    }
}
