//! Which impl is chosen: associated items, blanket impls, operators and `impl Trait`.

use core::cmp::Ordering;
use core::fmt::Debug;
use core::ops::{
    Add, AddAssign, BitOr, BitOrAssign, Deref, DerefMut, Index, IndexMut, Mul, Neg, Not, Range,
    Shl, Sub,
};

trait Shape {
    const SIDES: u8;
    const CORNERS: u8 = Self::SIDES;
    type Unit: Copy + Into<u32> + Default;

    fn new(size: Self::Unit) -> Self
    where
        Self: Sized;
    fn size(&self) -> Self::Unit;
    fn outline(&self) -> u32 {
        self.size().into() * u32::from(Self::SIDES)
    }
}

trait Solid: Shape + Clone {
    fn faces(&self) -> u32 {
        self.outline() + <Self as Shape>::CORNERS as u32
    }
}

#[derive(Clone)]
struct Square(u8);
#[derive(Clone)]
struct Triangle(u16);

impl Shape for Square {
    const SIDES: u8 = 4;
    type Unit = u8;
    fn new(size: u8) -> Self {
        Self(size)
    }
    fn size(&self) -> Self::Unit {
        self.0
    }
}

impl Shape for Triangle {
    const SIDES: u8 = 3;
    const CORNERS: u8 = 30;
    type Unit = u16;
    fn new(size: Self::Unit) -> Self {
        Triangle(size)
    }
    fn size(&self) -> u16 {
        self.0
    }
    fn outline(&self) -> u32 {
        1000
    }
}

impl<T: Shape + Clone> Solid for T {}

fn describe<S>(size: S::Unit) -> (u32, u32)
where
    S: Solid,
    S::Unit: PartialOrd,
{
    let shape = S::new(size);
    let is_positive = shape.size() > S::Unit::default();
    (shape.clone().faces(), is_positive as u32)
}

pub fn associated_items() {
    show(describe::<Square>(vary(5)));
    show(describe::<Triangle>(0));
    show((
        Square::SIDES,
        <Triangle>::CORNERS,
        <Square as Shape>::CORNERS,
    ));
    show(Shape::outline(&Square(2)));
    let unit: <Triangle as Shape>::Unit = 300;
    show(<Triangle as Shape>::new(unit).size());
    show(match vary(4) {
        Triangle::SIDES => 1,
        Square::SIDES => 2,
        _ => 3,
    });
}

trait Convert<T> {
    fn convert(&self) -> T;
}

impl Convert<u8> for Square {
    fn convert(&self) -> u8 {
        1
    }
}

impl Convert<(bool, char)> for Square {
    fn convert(&self) -> (bool, char) {
        (true, 'q')
    }
}

trait Pilot {
    fn name(&self) -> u8 {
        1
    }
}

trait Wizard {
    fn name(&self) -> u8 {
        2
    }
}

impl Pilot for Square {}
impl Wizard for Square {}
impl Pilot for Triangle {}

impl Square {
    fn name(&self) -> u8 {
        3
    }
}

trait Depth {
    fn depth(self) -> u8;
}

impl Depth for u8 {
    fn depth(self) -> u8 {
        0
    }
}

impl<T: Depth + Copy> Depth for &T {
    fn depth(self) -> u8 {
        1 + (*self).depth()
    }
}

impl<T: Depth> Depth for Option<T> {
    fn depth(self) -> u8 {
        self.map_or(100, |inner| 10 + inner.depth())
    }
}

pub fn choosing_among_impls() {
    let square = Square(0);
    let number: u8 = square.convert();
    let (flag, letter) = Convert::<(bool, char)>::convert(&square);
    show((number, flag, letter));
    show((
        square.name(),
        Pilot::name(&square),
        <Square as Wizard>::name(&square),
    ));
    show(Triangle(0).name());
    show((7.depth(), (&&7).depth(), Some(&Some(&1u8)).depth()));
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct V2<T = i16> {
    x: T,
    y: T,
}

impl<T: Add<Output = T>> Add for V2<T> {
    type Output = Self;
    fn add(self, other: Self) -> Self::Output {
        V2 {
            x: self.x + other.x,
            y: self.y + other.y,
        }
    }
}

impl<'a> Sub<&'a V2> for &'a V2 {
    type Output = V2;
    fn sub(self, other: &V2) -> V2 {
        V2 {
            x: self.x - other.x,
            y: self.y - other.y,
        }
    }
}

impl<T: Copy + Mul<Output = T>> Mul<T> for V2<T> {
    type Output = V2<T>;
    fn mul(self, scale: T) -> V2<T> {
        Self::Output {
            x: self.x * scale,
            y: self.y * scale,
        }
    }
}

impl Mul<V2> for i16 {
    type Output = V2;
    fn mul(self, vector: V2) -> V2 {
        vector * self
    }
}

impl<T: AddAssign + Copy> AddAssign<(T, T)> for V2<T> {
    fn add_assign(&mut self, (x, y): (T, T)) {
        self.x += x;
        self.y += y;
    }
}

impl Neg for V2 {
    type Output = (i16, i16);
    fn neg(self) -> (i16, i16) {
        (-self.x, -self.y)
    }
}

impl core::iter::Sum for V2 {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), Add::add)
    }
}

impl PartialEq<i16> for V2 {
    fn eq(&self, other: &i16) -> bool {
        self.x == *other && self.y == *other
    }
}

impl PartialOrd for V2 {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        let (x, y) = (self.x.cmp(&other.x), self.y.cmp(&other.y));
        (x == y).then_some(x)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Flags(u8);

impl BitOr for Flags {
    type Output = Flags;
    fn bitor(self, other: Flags) -> Flags {
        Flags(self.0 | other.0)
    }
}

impl BitOrAssign for Flags {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl Not for Flags {
    type Output = Self;
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl Shl<u8> for Flags {
    type Output = Self;
    fn shl(self, count: u8) -> Self {
        Self(self.0 << count)
    }
}

fn dot<T>(a: &[T], b: &[T]) -> T
where
    T: Default + Add<Output = T>,
    for<'a> &'a T: Mul<&'a T, Output = T>,
{
    a.iter()
        .zip(b)
        .fold(T::default(), |sum, (a, b)| sum + a * b)
}

pub fn operators() {
    let mut a: V2 = vary(V2 { x: 1, y: 2 });
    a += (10, 20);
    let b = 2 * a + a * 3;
    show(-(&b - &a));
    show(-[a, b, a].into_iter().sum::<V2>());
    show((a == 11, V2 { x: 4, y: 4 } == 4, a != b));
    show((a < b, a >= b, a.partial_cmp(&V2 { x: 0, y: 99 })));
    let wide = V2 { x: 70_000u32, y: 1 } * 2;
    show(wide.x + wide.y);
    let mut flags = Flags(1) << 3 | Flags(1);
    flags |= !Flags(0x7f);
    show(flags.0);
    show(dot(&[1u16, 2, 3], &[4, 5, 6]));
}

struct Grid<T, const W: usize, const H: usize>([[T; W]; H]);

impl<T, const W: usize, const H: usize> Index<(usize, usize)> for Grid<T, W, H> {
    type Output = T;
    fn index(&self, (x, y): (usize, usize)) -> &T {
        &self.0[y][x]
    }
}

impl<T, const W: usize, const H: usize> IndexMut<(usize, usize)> for Grid<T, W, H> {
    fn index_mut(&mut self, (x, y): (usize, usize)) -> &mut Self::Output {
        &mut self.0[y][x]
    }
}

impl<T, const W: usize, const H: usize> Index<usize> for Grid<T, W, H> {
    type Output = [T];
    fn index(&self, row: usize) -> &[T] {
        &self.0[row]
    }
}

#[derive(Clone, Copy)]
enum Side {
    Left,
    Right,
}

impl<T> Index<Side> for [T; 2] {
    type Output = T;
    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<Side> for [T; 2] {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}

struct Stack<T, const N: usize> {
    items: [T; N],
    len: usize,
}

impl<T, const N: usize> Deref for Stack<T, N> {
    type Target = [T];
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}

impl<T, const N: usize> DerefMut for Stack<T, N> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.items[..self.len]
    }
}

impl<'a, T, const N: usize> IntoIterator for &'a Stack<T, N> {
    type Item = &'a T;
    type IntoIter = core::slice::Iter<'a, T>;
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: Default + Copy, const N: usize> FromIterator<T> for Stack<T, N> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut stack = Self {
            items: [T::default(); N],
            len: 0,
        };
        stack.extend(items);
        stack
    }
}

impl<T, const N: usize> Extend<T> for Stack<T, N> {
    fn extend<I>(&mut self, items: I)
    where
        I: IntoIterator<Item = T>,
    {
        for item in items {
            self.items[self.len] = item;
            self.len += 1;
        }
    }
}

struct Named<T>(T);

impl<T> Deref for Named<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Named<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

fn total(numbers: &[u8]) -> u8 {
    numbers.iter().sum()
}

pub fn indexing() {
    let mut grid = Grid([[V2::<u8>::default(); 3]; 2]);
    grid[(2, 1)].x = vary(9);
    grid[(2, 1)] += (1, 2);
    let V2 { ref mut y, .. } = grid[(0, 0)];
    *y = 4;
    show((grid[1][2].x, grid[0].len(), grid[(0, 0)].y));
    let mut scores = [0u8; 2];
    scores[Side::Right] += 3;
    scores[Side::Left] = scores[1] * 2;
    show(&scores[..]);
}

pub fn dereferencing() {
    let mut stack: Stack<u8, 8> = (1..5).map(|n| n * 7 % 5).collect();
    stack.sort_unstable();
    stack[0] += 10;
    stack[1..].reverse();
    if let [.., last] = &mut *stack {
        *last = 0;
    }
    for item in stack.iter_mut() {
        *item += 1;
    }
    show_all(&stack);
    let mut nested = Named(Named(stack));
    nested.swap(0, 1);
    nested.len -= 1;
    show((total(&nested), nested.len(), nested[0]));
    let mut point = Named(V2 { x: 1i16, y: 2 });
    point.x += 5;
    *point += (1, 1);
    show(-*point);
}

trait Source {
    type Item<'a>: Debug
    where
        Self: 'a;
    type Pair<T>;

    fn peek(&self) -> Self::Item<'_>;
    fn pair<T>(&self, other: T) -> Self::Pair<T>;
    fn cells(&self) -> impl Iterator<Item = u8> + Clone;
    fn doubled(&self) -> impl Iterator<Item = u8> {
        self.cells().chain(self.cells().map(|cell| cell * 2))
    }
}

impl Source for Square {
    type Item<'a> = &'a u8;
    type Pair<T> = (u8, T);

    fn peek(&self) -> &u8 {
        &self.0
    }
    fn pair<T>(&self, other: T) -> (u8, T) {
        (self.0, other)
    }
    #[allow(refining_impl_trait)]
    fn cells(&self) -> Range<u8> {
        1..self.0
    }
}

fn rows(count: u8) -> impl Iterator<Item = impl Iterator<Item = u8>> {
    (0..count).map(|row| (0..row).map(move |column| row * 10 + column))
}

fn compose<A, B, C>(f: impl Fn(A) -> B, g: impl Fn(B) -> C) -> impl Fn(A) -> C {
    move |a| g(f(a))
}

fn halves(
    all: &[u8],
) -> (
    impl Iterator<Item = u8> + '_,
    Option<impl Fn() -> usize + use<>>,
) {
    let count = all.len();
    (all.iter().map(|n| n / 2), Some(move || count))
}

fn largest(items: impl IntoIterator<Item = impl Into<u32>>) -> Option<u32> {
    items.into_iter().map(Into::into).max()
}

fn first_of<I: Iterator<Item: Copy + Default>>(mut items: I) -> (I::Item, I::Item) {
    let item = items.next().unwrap_or_default();
    (item, item)
}

pub fn opaque_types() {
    let square = Square(vary(4));
    show((square.peek(), square.pair('x')));
    show_all(square.doubled());
    show_all(rows(4).flatten());
    show(compose(u16::from, compose(|n| n * 100, Some))(vary(9u8)));
    let (numbers, count) = halves(&[8, 6]);
    show((largest(numbers), count.map(|count| count())));
    show(first_of("hi".chars()));
}

struct Countdown(u8);

impl Iterator for Countdown {
    type Item = u8;
    fn next(&mut self) -> Option<Self::Item> {
        self.0 = self.0.checked_sub(1)?;
        Some(self.0)
    }
}

struct Pairs<I: Iterator> {
    inner: I,
    last: Option<I::Item>,
}

impl<I> Iterator for Pairs<I>
where
    I: Iterator,
    I::Item: Clone,
{
    type Item = (I::Item, I::Item);
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let item = self.inner.next()?;
            if let Some(last) = self.last.replace(item.clone()) {
                break Some((last, item));
            }
        }
    }
}

trait Adapters: Iterator + Sized {
    fn pairs(self) -> Pairs<Self> {
        Pairs {
            inner: self,
            last: None,
        }
    }

    fn weigh<F>(self, mut weight: F) -> u32
    where
        F: FnMut(&Self::Item) -> u32,
    {
        self.map(|item| weight(&item)).sum()
    }
}

impl<I: Iterator> Adapters for I {}

trait Step: Fn(u8) -> u8 + Copy {}
impl<F: Fn(u8) -> u8 + Copy> Step for F {}

fn twice(step: impl Step) -> u8 {
    step(step(1))
}

pub fn extension_traits() {
    show_all(Countdown(vary(4)).pairs());
    show(
        Countdown(6)
            .pairs()
            .pairs()
            .weigh(|((a, _), (_, d))| (a * d).into()),
    );
    let mut rest = Countdown(9);
    show((
        rest.by_ref().take(3).last(),
        (&mut rest).nth(1),
        rest.count(),
    ));
    show(twice(|n| n.wrapping_mul(20)));
}

#[derive(Debug, PartialEq)]
enum Problem {
    Range,
    Digit(char),
}

impl From<core::num::TryFromIntError> for Problem {
    fn from(_: core::num::TryFromIntError) -> Self {
        Self::Range
    }
}

impl TryFrom<char> for Side {
    type Error = Problem;
    fn try_from(letter: char) -> Result<Self, Self::Error> {
        match letter {
            'l' => Ok(Self::Left),
            'r' => Ok(Self::Right),
            other => Err(Problem::Digit(other)),
        }
    }
}

impl core::str::FromStr for Flags {
    type Err = Problem;
    fn from_str(text: &str) -> Result<Self, Problem> {
        let side: Side = text.chars().next().ok_or(Problem::Range)?.try_into()?;
        Ok(Flags(u8::try_from(text.len() * 100 + side as usize)?))
    }
}

impl AsRef<[u8]> for Flags {
    fn as_ref(&self) -> &[u8] {
        core::slice::from_ref(&self.0)
    }
}

fn bytes_in(data: impl AsRef<[u8]>) -> usize {
    data.as_ref().len()
}

pub fn conversions() {
    for text in ["r", "ll", "rrr", "x", ""] {
        show(match text.parse::<Flags>() {
            Ok(Flags(bits)) => bits as u32,
            Err(Problem::Digit(letter)) => letter.into(),
            Err(other) => (other == Problem::Range) as u32,
        });
    }
    show((bytes_in(Flags(1)), bytes_in("four"), bytes_in([1, 2])));
}
