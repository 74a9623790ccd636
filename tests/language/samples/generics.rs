//! Generic types and functions, constant parameters, aliases and derives.

use core::cmp::{Ordering, Reverse};
use core::marker::PhantomData;
use core::mem::size_of;

const WIDTH: usize = 3;
const HEIGHT: usize = WIDTH * 2 - 4;

const fn cells(width: usize, height: usize) -> usize {
    width * height
}

#[derive(Clone, Copy, PartialEq)]
struct Matrix<const R: usize, const C: usize = R>([[i16; C]; R]);

type Board = Matrix<HEIGHT, { WIDTH }>;
type Pair<T, U = T> = (T, U);
type Fallible<T> = Result<T, u8>;

impl<const R: usize, const C: usize> Matrix<R, C> {
    const SIZE: usize = R * C;
    const ZERO: Self = Self([[0; C]; R]);

    fn counting() -> Self {
        Self(core::array::from_fn(|r| {
            core::array::from_fn(|c| (r * C + c) as i16)
        }))
    }

    fn transposed(&self) -> Matrix<C, R> {
        let mut result = Matrix::ZERO;
        for (r, row) in self.0.iter().enumerate() {
            for (c, &cell) in row.iter().enumerate() {
                result.0[c][r] = cell;
            }
        }
        result
    }

    fn times<const K: usize>(&self, other: &Matrix<C, K>) -> Matrix<R, K> {
        let mut result = Matrix::<R, K>::ZERO;
        for r in 0..R {
            for k in 0..K {
                result.0[r][k] = (0..C).map(|c| self.0[r][c] * other.0[c][k]).sum();
            }
        }
        result
    }
}

impl<const N: usize> Matrix<N> {
    fn trace(&self) -> i16 {
        (0..N).map(|i| self.0[i][i]).sum()
    }
}

impl Board {
    const NAME: char = 'b';
}

fn shifted<const BY: i8, const WRAPS: bool, const MARK: char>(value: i8) -> (i8, char) {
    const { assert!(BY != 0) };
    (
        if WRAPS {
            value.wrapping_add(BY)
        } else {
            value.saturating_add(BY)
        },
        MARK,
    )
}

fn last<T: Copy, const N: usize>(items: [T; N]) -> (T, usize) {
    (items[N - 1], N)
}

#[derive(Clone, Copy)]
#[repr(u8)]
enum Layer {
    Sky = 1 << 1,
    Sea,
    Count = cells(2, 2) as u8 + 1,
}

pub fn constant_parameters() {
    let board = vary(Board::counting());
    let square = board.times(&board.transposed());
    show((square.trace(), Board::SIZE, Board::NAME));
    show(square == Matrix::<2>::ZERO);
    show(shifted::<-100, true, 'w'>(vary(-100)));
    show(shifted::<{ i8::MAX - 1 }, false, 's'>(vary(5)));
    show(last([1u8, 2, 3]));
    let by_call = [7u8; cells(WIDTH, HEIGHT)];
    let by_variant = [0u16; Layer::Count as usize];
    let by_size: [u8; size_of::<u32>() + b"ab".len()] = [1; _];
    let by_member = [Layer::Sky; Board::SIZE / Layer::Sea as usize];
    show((
        by_call.len(),
        by_variant.len(),
        (by_size.len(), by_member.len()),
    ));
}

struct Metres;
struct Feet;

trait Unit {
    const SCALE: u16;
}

impl Unit for Metres {
    const SCALE: u16 = 100;
}

impl Unit for Feet {
    const SCALE: u16 = 30;
}

struct Length<U>(u16, PhantomData<U>);

impl<U: Unit> Length<U> {
    fn new(value: u16) -> Self {
        Length(value, PhantomData)
    }

    fn to<V: Unit>(&self) -> Length<V> {
        Length::new(self.0 * U::SCALE / V::SCALE)
    }
}

impl Length<Metres> {
    fn mark(&self) -> char {
        'm'
    }
}

impl Length<Feet> {
    fn mark(&self) -> char {
        'f'
    }
}

struct Nil;
struct Cons<H, T>(H, T);

trait List {
    const LENGTH: usize;
    fn sum(&self) -> u32;
}

impl List for Nil {
    const LENGTH: usize = 0;
    fn sum(&self) -> u32 {
        0
    }
}

impl<H: Copy, T: List> List for Cons<H, T>
where
    u32: From<H>,
{
    const LENGTH: usize = 1 + T::LENGTH;
    fn sum(&self) -> u32 {
        u32::from(self.0) + self.1.sum()
    }
}

fn length_of<L: List>(_: &L) -> usize {
    L::LENGTH
}

enum Tree<'a, T> {
    Leaf(T),
    Fork {
        left: &'a Self,
        right: &'a Tree<'a, T>,
    },
}

impl<T: Copy> Tree<'_, T> {
    fn fold<A>(&self, start: A, step: &mut impl FnMut(A, T) -> A) -> A {
        match *self {
            Self::Leaf(value) => step(start, value),
            Self::Fork { left, right } => {
                let middle = left.fold(start, step);
                right.fold(middle, step)
            }
        }
    }
}

fn swap<T, U>((a, b): Pair<T, U>) -> Pair<U, T> {
    (b, a)
}

fn measure<T: ?Sized>(value: &T) -> usize {
    size_of_val(value)
}

pub fn type_parameters() {
    let metres = Length::<Metres>::new(vary(3));
    let feet: Length<Feet> = metres.to();
    show((feet.0, feet.mark(), feet.to::<Metres>().mark()));
    let list = Cons(1u8, Cons('a', Cons(true, Nil)));
    show((list.sum(), length_of(&list)));
    static TREE: Tree<u8> = Tree::Fork {
        left: &Tree::Leaf(1),
        right: &Tree::Fork {
            left: &Tree::Leaf(2),
            right: &Tree::Leaf(3),
        },
    };
    show(TREE.fold(0u16, &mut |sum, n| sum * 10 + u16::from(n)));
    let same: Pair<u8> = swap((1, 2));
    show((same, Fallible::Ok('k'), Fallible::<()>::Err(3)));
    show((Option::<u8>::None, None::<u16>, <Option<_>>::Some(1)));
    show((measure("abc"), measure(&[1u16, 2][..]), measure(&1u8)));
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Rank {
    Low = 5,
    #[default]
    Middle = -1,
    High = 2,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Hand<'a, T> {
    Fold,
    One(T),
    Two { first: T, second: Rank },
    Named(&'a str, &'a [u8]),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Entry<T: Ord, const N: usize>
where
    [T; N]: Default,
{
    rank: Rank,
    keys: [T; N],
    r#type: (u8, Option<bool>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Nothing;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Never {}

#[derive(Debug, PartialEq)]
struct Loud(u8);

impl Clone for Loud {
    fn clone(&self) -> Self {
        Loud(self.0 + 1)
    }
}

#[derive(Clone, Copy)]
struct Action {
    run: fn(u8) -> u8,
    name: &'static str,
}

pub fn derived_order() {
    let hands = [
        Hand::Fold,
        Hand::One(1u8),
        Hand::One(2),
        Hand::Two {
            first: 1,
            second: Rank::Low,
        },
        Hand::Two {
            first: 1,
            second: Rank::High,
        },
        Hand::Named("a", &[2]),
        Hand::Named("a", &[1, 9]),
    ];
    for a in vary(&hands) {
        show(hands.iter().fold(0u32, |all, b| {
            all << 4 | (a.cmp(b) as u32 & 3) << 2 | ((a == b) as u32) << 1 | (a <= b) as u32
        }));
    }
}

pub fn derived_traits() {
    show((
        Rank::default() as i8,
        Rank::Low > Rank::High,
        Rank::Low.min(vary(Rank::Middle)) as i8,
    ));
    let plain = Entry::<u8, 2>::default();
    let other = Entry {
        r#type: (0, Some(false)),
        ..plain.clone()
    };
    show((
        plain.cmp(&other),
        plain == other,
        Reverse(&plain) < Reverse(&other),
    ));
    show((
        Nothing == Nothing::default(),
        Nothing.cmp(&Nothing) == Ordering::Equal,
    ));
    show(Hand::One(Loud(1)).clone().clone() == Hand::One(Loud(3)));
    show([(Loud(1), 2u8)].clone()[0].0.0);
    let result: Result<u8, Never> = Ok(vary(4));
    let Ok(value) = result;
    let action = Action {
        run: |n| n + 1,
        name: "step",
    };
    show(((action.clone().run)(value), action.name));
}
