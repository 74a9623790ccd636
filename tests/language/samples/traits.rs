//! Generic code as it is written every day, which leans on the impls in `core`.

use core::cmp::Ordering;
use core::iter::{Copied, Enumerate, Peekable, Sum};
use core::marker::PhantomData;
use core::ops::{Add, AddAssign, Index, IndexMut, Mul, Neg, Range, RangeInclusive, Shl, Sub};
use core::slice::{Iter, IterMut};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Vector<T> {
    x: T,
    y: T,
}

impl<T: Add<Output = T>> Add for Vector<T> {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self {
            x: self.x + other.x,
            y: self.y + other.y,
        }
    }
}

impl<T: Copy + Sub<Output = T>> Sub for &Vector<T> {
    type Output = Vector<T>;
    fn sub(self, other: Self) -> Vector<T> {
        Vector {
            x: self.x - other.x,
            y: self.y - other.y,
        }
    }
}

impl<T: AddAssign + Copy> AddAssign<T> for Vector<T> {
    fn add_assign(&mut self, step: T) {
        self.x += step;
        self.y += step;
    }
}

impl Mul<Vector<i16>> for i16 {
    type Output = Vector<i16>;
    fn mul(self, vector: Vector<i16>) -> Vector<i16> {
        Vector {
            x: self * vector.x,
            y: self * vector.y,
        }
    }
}

impl<T: Neg<Output = T>> Neg for Vector<T> {
    type Output = Self;
    fn neg(self) -> Self {
        Self {
            x: -self.x,
            y: -self.y,
        }
    }
}

impl<T: Add<Output = T> + Default> Sum for Vector<T> {
    fn sum<I: Iterator<Item = Self>>(items: I) -> Self {
        items.fold(Self::default(), Add::add)
    }
}

impl<T> From<(T, T)> for Vector<T> {
    fn from((x, y): (T, T)) -> Self {
        Self { x, y }
    }
}

impl<T: Show> Show for Vector<T> {
    fn show(&self) {
        show((&self.x, &self.y));
    }
}

fn bit<T: From<bool> + Shl<u8, Output = T>>(place: u8) -> T {
    T::from(true) << place
}

pub fn operators() {
    let points = vary([(1i16, 2), (3, -4), (3, 5)]).map(Vector::from);
    let mut total: Vector<i16> = points.iter().copied().sum();
    total += 1;
    show([
        total,
        2 * -total,
        &points[0] - &points[1],
        points[2] + (1, 1).into(),
    ]);
    show((
        points.iter().max(),
        points.iter().map(|point| point.x * 2).sum::<i16>(),
    ));
    show((
        bit::<u16>(9),
        bit::<i8>(7),
        [1, 2, 3].iter().fold(0, |sum, n| sum + n * 2),
    ));
    show(
        [3u8, 4]
            .iter()
            .zip(&[5, 6])
            .map(|(a, b)| a * b)
            .reduce(u8::wrapping_add),
    );
    show(points.iter().map(|point| point.y).fold(i16::MIN, i16::max));
    show_all([1u8, 2].iter().map(|n| 1 << n).map(|n: u16| n - 1));
}

struct Grid<T, const W: usize, const H: usize>([[T; W]; H]);

impl<T, const W: usize, const H: usize> Index<(usize, usize)> for Grid<T, W, H> {
    type Output = T;
    fn index(&self, (x, y): (usize, usize)) -> &T {
        &self.0[y][x]
    }
}

impl<T, const W: usize, const H: usize> IndexMut<(usize, usize)> for Grid<T, W, H> {
    fn index_mut(&mut self, (x, y): (usize, usize)) -> &mut T {
        &mut self.0[y][x]
    }
}

impl<'a, T, const W: usize, const H: usize> IntoIterator for &'a mut Grid<T, W, H> {
    type Item = &'a mut T;
    type IntoIter = IterMut<'a, T>;
    fn into_iter(self) -> Self::IntoIter {
        self.0.as_flattened_mut().iter_mut()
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

impl TryFrom<u8> for Side {
    type Error = u8;
    fn try_from(code: u8) -> Result<Self, u8> {
        [Self::Left, Self::Right]
            .get(usize::from(code))
            .copied()
            .ok_or(code)
    }
}

pub fn containers() {
    let mut grid = Grid::<u8, 3, 2>(Default::default());
    grid[(vary(2), 1)] += 7;
    for cell in &mut grid {
        *cell += 1;
    }
    show_all((0..3).map(|x| grid.0.iter().map(|row| row[x]).sum::<u8>()));
    for code in vary([0u8, 1, 2]) {
        show(code.try_into().map(|side: Side| [10u8, 20][side]));
    }
}

struct Runs<'a> {
    items: Peekable<Enumerate<Copied<Iter<'a, u8>>>>,
}

impl Iterator for Runs<'_> {
    type Item = Range<usize>;
    fn next(&mut self) -> Option<Self::Item> {
        let (start, value) = self.items.next()?;
        let more = core::iter::from_fn(|| self.items.next_if(|&(_, next)| next == value)).count();
        Some(start..start + more + 1)
    }
}

#[derive(Clone)]
struct Bits(u16);

impl Iterator for Bits {
    type Item = u8;
    fn next(&mut self) -> Option<u8> {
        let lowest = (self.0 != 0).then(|| self.0.trailing_zeros() as u8);
        self.0 &= self.0.wrapping_sub(1);
        lowest
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.0.count_ones() as usize;
        (count, Some(count))
    }
}

impl DoubleEndedIterator for Bits {
    fn next_back(&mut self) -> Option<u8> {
        let highest = self.0.checked_ilog2()?;
        self.0 ^= 1 << highest;
        Some(highest as u8)
    }
}

impl ExactSizeIterator for Bits {}
impl core::iter::FusedIterator for Bits {}

const LANES: [RangeInclusive<u8>; 2] = [1..=2, 7..=9];

pub fn own_iterators() {
    let data = vary(b"aaabcc");
    for run in (Runs {
        items: data.iter().copied().enumerate().peekable(),
    }) {
        show((run.len(), &data[run]));
    }
    let bits = Bits(vary(0b1001_0110));
    show_all(bits.clone().enumerate().rev().skip(1));
    show_all(
        bits.clone()
            .flat_map(|a| bits.clone().filter(move |&b| b > a).map(move |b| a * b)),
    );
    show_all(LANES.iter().cloned().flatten());
    show(
        bits.map(|bit| LANES.iter().position(|lane| lane.contains(&bit)))
            .max(),
    );
}

#[derive(PartialEq, Eq)]
struct Entry<Unit>(u8, &'static str, PhantomData<Unit>);

impl<Unit: Eq> Ord for Entry<Unit> {
    fn cmp(&self, other: &Self) -> Ordering {
        other.0.cmp(&self.0).then_with(|| self.1.cmp(other.1))
    }
}

impl<Unit: Eq> PartialOrd for Entry<Unit> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

pub fn own_order() {
    let mut table =
        vary([(3, "c"), (9, "z"), (3, "a")]).map(|(n, name)| Entry::<()>(n, name, PhantomData));
    table.sort_unstable();
    show_all(table.iter().map(|entry| entry.1));
    show((
        table.is_sorted(),
        table.binary_search(&Entry(4, "", PhantomData)),
    ));
    show([
        table.iter().any(|entry| entry.1 == "z"),
        ["a", "b"].contains(&table[1].1),
        table[0].lt(&table[1]),
    ]);
}

pub fn a_qualified_trait_takes_its_defaults() {
    trait Convert<T = Self> {
        fn convert(&self) -> T;
    }
    impl Convert for u8 {
        fn convert(&self) -> u8 {
            1
        }
    }
    impl Convert<i8> for u8 {
        fn convert(&self) -> i8 {
            -1
        }
    }
    show(<u8 as Convert>::convert(&0));
    show(<u8 as core::ops::Add>::add(vary(1), 2).pow(2));
}

pub fn derives_ask_for_associated_types_inside_fields() {
    trait Kind {
        type Health;
    }
    #[derive(Clone, Default, PartialEq)]
    struct Boss;
    impl Kind for Boss {
        type Health = u8;
    }
    #[derive(Clone, Default, PartialEq)]
    struct Party<K: Kind>([Option<K::Health>; 2]);
    let party = Party::<Boss>(vary([Some(3), None]));
    show((party == party.clone(), party == Party::default()));
}

pub fn the_default_of_an_enum_asks_nothing_of_its_parameters() {
    struct Key;
    #[derive(Default)]
    enum Slot<T> {
        #[default]
        Empty,
        Full(T),
    }
    show(matches!(vary(Slot::<Key>::default()), Slot::Empty));
}

pub fn auto_traits_follow_the_parts_of_a_type() {
    use core::cell::{Cell, RefCell};
    // An inherent constant is preferred where its impl's bound holds.
    macro_rules! show_auto_traits {
        ($($ty:ty),*) => {$(
            show((<Sends<$ty>>::HOLDS, <Syncs<$ty>>::HOLDS, <Unpins<$ty>>::HOLDS));
        )*};
    }
    macro_rules! probes {
        ($($probe:ident: $bound:ident),*) => {$(
            struct $probe<T>(T);
            impl<T: $bound> $probe<T> {
                const HOLDS: bool = true;
            }
        )*};
    }
    trait Otherwise {
        const HOLDS: bool = false;
    }
    impl<T> Otherwise for T {}
    probes!(Sends: Send, Syncs: Sync, Unpins: Unpin);

    struct Link(Option<&'static Link>, Cell<u8>);
    struct Handle(*mut u8);
    unsafe impl Send for Handle {}
    show_auto_traits!(u8, *const u8, Cell<u8>, &RefCell<u8>, &mut Cell<u8>, Link);
    show_auto_traits!([Handle; 2], PhantomData<*mut u8>, Iter<'static, u8>);
    show_auto_traits!((u8, core::marker::PhantomPinned), core::ptr::NonNull<u8>);
    show_auto_traits!(core::sync::atomic::AtomicU8);
}

pub fn a_choice_among_impls_is_made_once_at_each_depth() {
    struct Zero;
    trait Count {
        const ONES: u8;
    }
    impl Count for Zero {
        const ONES: u8 = 0;
    }
    // These two have one head, so only their bounds tell them apart.
    impl<N: Count> Count for (N, Zero) {
        const ONES: u8 = N::ONES;
    }
    impl<N: Count, B: IsOne> Count for (N, B) {
        const ONES: u8 = N::ONES + 1;
    }
    trait IsOne {}
    impl IsOne for u8 {}
    type Four<N> = ((((N, Zero), Zero), u8), Zero);
    type Sixteen<N> = Four<Four<Four<Four<N>>>>;
    show(<Sixteen<Sixteen<Zero>>>::ONES);
}
