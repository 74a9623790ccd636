//! Corners where the order of inference decides what a program means.

use core::iter::{self, Sum};
use core::ops::{Add, Mul, RangeInclusive};

trait Number: Copy + Add<Output = Self> + Mul<Output = Self> + From<u8> + Sum + PartialOrd {
    const ONE: Self;

    fn squared(self) -> Self {
        self * self
    }
}

impl Number for u16 {
    const ONE: u16 = 1;
}

impl Number for i32 {
    const ONE: i32 = 1;
}

fn norm<T: Number, const N: usize>(parts: [T; N]) -> T {
    parts.map(T::squared).into_iter().sum::<T>() + T::ONE * 2.into()
}

fn add_all<A, B>(a: A, b: B) -> <A::Output as Add>::Output
where
    A: Add<B>,
    A::Output: Add + Copy,
{
    let sum = a + b;
    sum + sum
}

fn bytes<'a, I>(items: I) -> impl Iterator<Item = u8> + 'a
where
    I: IntoIterator<Item = &'a u8> + 'a,
    I::IntoIter: DoubleEndedIterator + ExactSizeIterator,
{
    items
        .into_iter()
        .enumerate()
        .rev()
        .map(|(index, byte)| byte + index as u8)
}

fn count_all<C>(all: &C) -> usize
where
    for<'a> &'a C: IntoIterator,
{
    all.into_iter().count()
}

pub fn bounds_that_guide() {
    show((norm([3u16, vary(4)]), norm([-1, 2])));
    show((add_all(1u8, &2), add_all(&3i16, 4)));
    show_all(bytes(&[5, 6, 7]));
    show((count_all(&[1, 2]), count_all(&Some(1))));
}

trait Scene {
    type Input;
    type Next: Scene<Input = Self::Input>;

    fn step(self, input: Self::Input) -> Self::Next;
    fn code(&self) -> u8;
}

struct Title;
struct Level(u8);

impl Scene for Title {
    type Input = u8;
    type Next = Level;
    fn step(self, input: u8) -> Level {
        Level(input)
    }
    fn code(&self) -> u8 {
        0
    }
}

impl Scene for Level {
    type Input = <Title as Scene>::Input;
    type Next = Title;
    fn step(self, _: Self::Input) -> Self::Next {
        Title
    }
    fn code(&self) -> u8 {
        self.0
    }
}

fn play<S: Scene>(scene: S, inputs: &mut impl Iterator<Item = S::Input>) -> u8 {
    match inputs.next() {
        Some(input) => play(scene.step(input), inputs),
        None => scene.code(),
    }
}

fn visit(depth: u8, action: &mut impl FnMut(u8)) {
    action(depth);
    if depth > 0 {
        visit(depth - 1, action);
    }
}

pub fn recursion_through_types() {
    show(play(Title, &mut (1..vary(4))));
    let mut sum = 0;
    visit(3, &mut |depth| sum += depth);
    show(sum);
}

const LEVELS: RangeInclusive<u8> = 1..=3;
static WAVES: &[(&str, &[(u8, i8)], Option<fn(u8) -> bool>)] = &[
    ("a", &[(1, -1)], None),
    ("bc", &[], Some(|n| LEVELS.contains(&n))),
];

pub fn chains() {
    let scores = vary([3u8, 9, 4, 9]);
    let (low, high) = scores
        .iter()
        .fold((u8::MAX, 0), |(low, high), &n| (low.min(n), n.max(high)));
    show((low, high));
    let totals = scores.iter().scan(0, |total, &n| {
        *total += u16::from(n);
        Some(*total)
    });
    show_all(totals.skip_while(|&total| total < 5).chain(iter::once(0)));
    show(
        scores
            .iter()
            .try_fold(0u8, |sum, n| sum.checked_add(n * 20)),
    );
    show(scores.iter().map(|&n| n.checked_sub(3)).sum::<Option<u8>>());
    show(scores.iter().zip(&scores[1..]).rposition(|(a, b)| a < b));
    show(
        scores
            .iter()
            .copied()
            .reduce(core::cmp::max)
            .map_or_else(Default::default, u32::from),
    );
    show(
        scores
            .iter()
            .enumerate()
            .max_by(|a, b| a.1.cmp(b.1).then_with(|| b.0.cmp(&a.0)))
            .map(|(i, _)| i),
    );
    let mut state = 1;
    show_all(iter::from_fn(|| {
        state *= 3;
        (state < 30u8).then(|| state)
    }));
    for &(name, steps, test) in WAVES {
        show((name, steps, test.is_some_and(|test| test(2))));
    }
}

pub fn numbers_decided_late() {
    let mut grid = [[0; 3]; 2];
    let mut count = 0;
    for (y, row) in grid.iter_mut().enumerate() {
        for (x, cell) in row.iter_mut().enumerate() {
            *cell = (x * y) as _;
            count += 1;
        }
    }
    let corner: u8 = grid[1][2];
    show((corner, grid[count / 6][count % 4]));
    let scale = |n| n * 2;
    let offset = |a, b| a - b;
    show((scale(vary(100u8)), offset(5, 7i16)));
    let sign = [-1, 1][(corner > 0) as usize];
    show(sign * 3i8);
    let mask = (1 << 4) - 1;
    show(vary(0xabu8) & mask);
    let mut bits = 0;
    (0..3).for_each(|bit| bits |= 1 << bit);
    show(u16::min(bits, 9));
    let total = (1..=4).map(|n| n * n).fold(0, |a, b| a + b);
    let steps = (0..total)
        .step_by(7)
        .filter(|n| n % 2 == 0)
        .map(|n| -n)
        .last();
    show(steps);
    let mut pair = (0, [0; 2]);
    pair.1[pair.0] += 1;
    show(u32::from(pair.1[0] == 1u8) + u32::try_from(pair.0).unwrap());
}

pub fn adding_a_reference_evaluates_the_left_side_first() {
    let (mut steps, mut sums) = ([1u8, 2].iter(), [0u8; 3]);
    sums[*steps.next().unwrap() as usize] += steps.next().unwrap();
    show(sums);
}

pub fn a_blank_pointer_takes_its_type_from_its_operand() {
    let mut words = [0x1111u16, 0x2222];
    let bytes = &words as *const _ as *const u8;
    show(unsafe { *bytes.add(2) });
    unsafe { *(&mut words[0] as *mut _ as *mut i16) = -1 };
    show(words);
}

pub fn stringify_keeps_the_spacing() {
    show(stringify!(Tile::Wall).as_bytes());
    show(stringify!(f(a, [b; 2]) + -c.d).as_bytes());
    show(stringify!(S { a: &'x {1} }).as_bytes());
}

pub fn late_scalars_evaluate_the_right_side_first() {
    let (mut count, mut sums) = (0u8, [0u8; 4]);
    let mut next = || {
        count += 1;
        count
    };
    let scale = Default::default();
    sums[next() as usize] += scale + next();
    show(u8::pow(scale, 1));
    show(sums);
}

pub fn the_first_element_guides_the_others() {
    fn one() -> u8 {
        1
    }
    fn two() -> u8 {
        2
    }
    let menu = [("one", one as fn() -> u8), ("two", two)];
    show(menu.map(|(name, action)| (name.len(), action())));
    let hooks = [Some(one as fn() -> u8), None, Some(two)];
    show(hooks.map(|hook| hook.map(|hook| hook())));
    let rows = [(1u8, &[1u8, 2][..]), (2, &[3, 4, 5])];
    show(rows);
    show([one, two, || 3].map(|action| action()));
}

pub fn references_in_assertions_and_blank_casts() {
    for is_alive in &vary([true, true]) {
        assert!(is_alive);
    }
    let mut cells = [1u8, 2, 3];
    let row: &[u8] = &cells as _;
    show(row);
    let first: &u8 = &mut cells[0] as _;
    show(first);
}

pub fn a_typed_ref_binding_borrows_the_place_itself() {
    let (mut first, mut second) = (1u8, 2u8);
    let mut chosen = &mut first;
    let ref mut choice: &mut u8 = chosen;
    *choice = &mut second;
    show(*chosen);
}
