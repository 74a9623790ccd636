//! Conversions, comparisons and the operator traits.

use core::cmp::{self, Ordering, Reverse};
use core::num::{NonZeroU8, NonZeroU16, Saturating, Wrapping};
use core::ops::{Add, Deref, DerefMut, Mul, RangeBounds};

pub fn between_integers() {
    for long in vary([
        0, 127, 128, 255, 256, 32767, 32768, 65536, -1, -128, -129, -32769,
    ]) {
        show((
            u8::try_from(long).ok(),
            i8::try_from(long).ok(),
            u16::try_from(long).ok(),
        ));
        show((
            i16::try_from(long).ok(),
            u32::try_from(long).ok(),
            usize::try_from(long).ok(),
        ));
        let (word, byte): (u16, i8) = (long as u16, long as i8);
        let narrow: Result<i16, _> = word.try_into();
        show((
            narrow.ok(),
            u32::try_from(byte).ok(),
            i32::try_from(byte).unwrap(),
        ));
        show((i32::from(word), i16::from(byte), u8::from(long > 0)));
        show((
            char::from(long as u8),
            char::from_u32(long as u32 * 3 / 2 + 6200),
        ));
    }
}

fn total<T: Add<Output = T> + Mul<Output = T> + Copy>(a: T, b: T) -> T {
    a * b + a
}

pub fn operators_on_references() {
    let (a, b) = vary((&100i16, &7i16));
    show([
        a + b,
        a - 1,
        3 * b,
        a / b,
        a % b,
        a & b,
        a | b,
        a ^ b,
        a << b,
        a >> 2u8,
        -a,
        !b,
    ]);
    let mut c = *a;
    c += b;
    c <<= &1u32;
    c ^= b;
    show((c, total(*a, *b), total(200u8, 3)));
    show([&true & vary(false), !&vary(true), a < b, &a == &b]);
}

pub fn ordering() {
    for (a, b) in vary([(1u8, 2u8), (2, 2), (3, 2)]) {
        let order = a.cmp(&b);
        show([
            order,
            order.reverse(),
            order.then(Ordering::Greater),
            order.then_with(|| b.cmp(&9)),
        ]);
        show([
            order.is_lt(),
            order.is_le(),
            order.is_gt(),
            order.is_ge(),
            order.is_eq(),
            order.is_ne(),
        ]);
        show([
            (a, 5) < (b, 4),
            Some(a) > Some(b),
            None < Some(a),
            [a, 1] <= [b, 0],
            Reverse(a) < Reverse(b),
        ]);
        show([cmp::min((a, 1), (b, 0)), cmp::max((a, 1), (b, 0))]);
        show([
            cmp::min_by_key((a, 1), (b, 0), |pair| pair.0),
            cmp::max_by((a, 1), (b, 0), |x, y| x.0.cmp(&y.0)),
        ]);
        show((
            a.clamp(2, 2),
            (a, b).partial_cmp(&(2, 2)),
            Ok::<u8, u8>(a).cmp(&Err(b)),
        ));
    }
}

fn inside(range: impl RangeBounds<i8>, value: i8) -> bool {
    range.contains(&value)
}

pub fn ranges() {
    for n in vary([-3i8, 0, 4, 5, 6]) {
        show([
            (0..5).contains(&n),
            (0..=5).contains(&n),
            (..5).contains(&n),
            (0..).contains(&n),
        ]);
        show([
            inside(.., n),
            inside(0..5, n),
            inside(..=5, n),
            (n..5).is_empty(),
            (n..=5).is_empty(),
        ]);
        show(((n..9).len(), *(n..=9).start(), (n..3) == (0..3)));
    }
}

pub fn wrappers() {
    let mut seed = Wrapping(vary(0xfff0u16));
    seed = seed * Wrapping(75) + Wrapping(74);
    seed ^= seed >> 3;
    seed += 9;
    show((
        seed.0,
        (-seed).0,
        (Wrapping(vary(i8::MIN)) / Wrapping(-1)).0,
    ));
    show([seed; 3].into_iter().sum::<Wrapping<u16>>().0);
    let mut health = Saturating(vary(250u8));
    health += 10;
    show((Saturating(vary(i8::MIN)) / Saturating(-1)).0);
    show((health.0, (health - Saturating(255) - Saturating(1)).0));
    for value in vary([0, 9]) {
        let count = NonZeroU8::new(value);
        show(count.map(|count| (100 / count, 100 % count, u8::from(count))));
        show((
            count.map(NonZeroU8::get),
            count == None,
            size_of::<Option<NonZeroU16>>(),
        ));
    }
}

struct Stack([u8; 4], usize);

impl Deref for Stack {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0[..self.1]
    }
}

impl DerefMut for Stack {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0[..self.1]
    }
}

fn first_byte(bytes: impl AsRef<[u8]>) -> u8 {
    bytes.as_ref()[0]
}

pub fn views() {
    let mut stack = Stack([4, 3, 2, 1], vary(3));
    stack.sort_unstable();
    stack[0] += 10;
    show(&*stack);
    show([first_byte("a"), first_byte([7, 8]), first_byte(&stack[1..])]);
    let pair: [u8; 2] = stack[1..].try_into().unwrap();
    show((
        pair,
        <&[u8; 2]>::try_from(&stack[..]).is_ok(),
        <(u8, u8)>::from(pair),
    ));
}
