//! What is inferred, and what is coerced, where little is written.

use core::cell::Cell;
use core::mem::{size_of_val, take};
use core::ops::ControlFlow;

pub fn integer_types() {
    let unconstrained = vary(1);
    let later = vary(200);
    let mut total = 0;
    total += later;
    let byte: u8 = total;
    show((size_of_val(&unconstrained), size_of_val(&later), byte));
    let wide = 300;
    show((wide as u8, (1 << 9) as u8, -1i8 as u32));
    show((0xffff_ffff as u32, 97 as char, !0 as u8));
    let (shift, base) = (3u8, 1u32);
    show((base << shift, 1 << shift, 0x80u8 >> base));
    let table = [10, 20, 30];
    let index = vary(1);
    let picked: i16 = table[index];
    show((picked, size_of_val(&index) == size_of::<usize>()));
    show((-128i8, i32::MIN == -2147483648, 1.max(2) + 3.clamp(0, 1)));
    for step in 0..2 {
        show(step * 100 + 1u8);
    }
    let mut best = None;
    for n in [3, 9, 4] {
        if best.is_none_or(|best| n > best) {
            best = Some(n);
        }
    }
    show(best.unwrap_or(0u16));
}

pub fn references_in_arithmetic() {
    let numbers = vary([1i16, -2, 3]);
    let (a, b) = (&numbers[0], &numbers[1]);
    show((a + b, a * 2, 7 - b));
    show((-b, !a, b.abs()));
    show((a < b, &a == &b, a.max(b)));
    let mut sum = 0;
    for n in &numbers {
        sum += n;
        sum <<= &1u8;
    }
    show(sum as i32);
    show(
        numbers
            .iter()
            .filter(|n| **n > 0)
            .map(|n| n % 2 + 1)
            .product::<i16>(),
    );
    show(numbers.iter().filter(|n| *n % 2 == 0).count());
    show(numbers.iter().fold(0, |all, n| all ^ n));
    let flags = [true, false];
    show(flags.iter().fold(true, |all, flag| all & flag) | !&flags[0]);
    let mut copy = numbers;
    let view = &mut copy;
    show((*view == numbers, view[..] == numbers, &view[1..] != &[0, 0]));
    show((
        view == &numbers,
        b"ab" == &[97, 98],
        "ab".as_bytes() == b"ab",
    ));
}

fn double(n: u8) -> u8 {
    n * 2
}

fn halve(n: u8) -> u8 {
    n / 2
}

fn nothing<T: Default>() -> T {
    T::default()
}

fn choose(first: bool) -> fn(u8) -> u8 {
    if first { double } else { |n| n + 1 }
}

struct Wrapper(u8);

struct Menu<'a> {
    items: &'a [&'a str],
    action: Option<fn(u8) -> u8>,
    rows: [&'a [u8]; 2],
}

pub fn functions_as_values() {
    for step in [double, halve, |n| n ^ 1] {
        show(step(vary(6)));
    }
    let picked = match vary(2) {
        0 => double,
        1 => u8::reverse_bits,
        _ => halve,
    };
    show((picked(9), choose(true)(9), choose(false)(9)));
    let make: fn(u8) -> Wrapper = Wrapper;
    let lift: fn(u8) -> Option<u8> = Some;
    let zero: fn() -> u16 = nothing;
    show((make(1).0, lift(2), zero()));
    show(
        Some(3)
            .map(Wrapper)
            .map(|Wrapper(n)| n)
            .map(double as fn(_) -> _),
    );
    let by_reference = &&double;
    let closure = |n: u8| n + 7;
    show((by_reference(1), (&closure)(1), Some(1).map(&closure)));
    let curried = |a: u8| move |b: u8| a * b;
    show((curried(3)(4), (|| 5)(), (|x| -> u16 { x })(6)));
}

fn first(bytes: &[u8]) -> u8 {
    bytes[0]
}

fn bump(counter: &mut u8) {
    *counter += 1;
}

fn tail(long: bool) -> Option<&'static [u8]> {
    if long {
        return Some(&[1, 2, 3]);
    }
    Some(b"z")
}

pub fn coercions() {
    let menu = Menu {
        items: &["new", "load"],
        action: Some(double),
        rows: [&[1], &[2, 3]],
    };
    show((menu.items, menu.action.unwrap()(4), menu.rows));
    let either: &[u8] = if vary(true) { &[1, 2] } else { &[3] };
    let mixed = match vary(1) {
        0 => &[9, 9],
        1 => either,
        _ => &[],
    };
    show((mixed, tail(true), tail(false)));
    let pairs: [(&[u8], u8); 2] = [(b"abc", 1), (&[], 2)];
    show(pairs);
    let mut bytes = [5, 6];
    show((first(&bytes), first(&mut bytes), first(&&bytes[1..])));
    let counter = &mut bytes[0];
    bump(counter);
    bump(counter);
    let shared: &u8 = counter;
    let pointer: *const u8 = shared;
    show(unsafe { *pointer });
    let start = &bytes as *const [u8; 2] as *const u8;
    let untyped = &mut bytes as *mut _ as *mut u8;
    show(unsafe { (*untyped.add(1), start == untyped) });
    let widened: u32 = bytes[0] as _;
    show(widened);
}

fn stop() -> ! {
    panic!()
}

fn find(numbers: &[u8], wanted: u8) -> usize {
    let mut index = 0;
    let found = loop {
        let number = match numbers.get(index) {
            Some(&number) => number,
            None => return 99,
        };
        index += 1;
        let true = number == wanted else { continue };
        break index;
    };
    let checked = if found > 0 { found } else { stop() };
    (checked < 50 || return 98)
        .then_some(checked)
        .unwrap_or_else(|| stop())
}

fn ends_in_return(flag: bool) -> u8 {
    if flag {
        return 1;
    } else {
        return 2;
    };
}

fn below(limit: u8, n: u8) -> ControlFlow<u8, u8> {
    if n < limit {
        ControlFlow::Continue(n)
    } else {
        ControlFlow::Break(n)
    }
}

fn both_below(a: u8, b: u8) -> ControlFlow<u8, u8> {
    ControlFlow::Continue(below(5, a)? + below(5, b)?)
}

pub fn divergence() {
    show((
        find(&[4, 5], vary(5)),
        find(&[], 1),
        ends_in_return(vary(false)),
    ));
    let sign = 'decide: {
        if vary(3) < 0 {
            break 'decide -1;
        }
        1i8
    };
    show(sign);
    let add = |a: Option<u8>, b: Option<u8>| Some(a? + b?);
    let early = |n: u8| {
        if n == 0 {
            return None;
        }
        n.checked_sub(2)
    };
    show((
        add(Some(1), Some(2)),
        add(None, Some(2)),
        (early(0), early(3)),
    ));
    let narrow = |n: u16| -> Result<u8, ()> { Ok(n.try_into().map_err(drop)?) };
    show((narrow(7), narrow(700)));
    show((
        both_below(1, 2).continue_value(),
        both_below(1, 7).break_value(),
    ));
}

#[derive(Default)]
struct Stats {
    hits: u8,
    misses: u16,
    history: [u8; 3],
}

pub fn from_later_uses() {
    let mut stats = Default::default();
    let fill = |stats: &mut Stats| stats.hits = 2;
    fill(&mut stats);
    let Stats {
        hits,
        misses,
        history,
    } = take(&mut stats);
    show((hits, misses, history));
    let [a, b] = core::array::from_fn(|i| i as u8);
    let (low, high): (u16, u32) = (a.into(), b.into());
    show((low, high));
    let cell = Cell::new(None);
    cell.set(Some('c'));
    show(cell.get());
    let late;
    let (mut x, mut y, mut rest) = (1u8, 2, [0; 2]);
    if vary(true) {
        late = 5u16;
    } else {
        late = 6;
    }
    (x, y) = (y, x + y);
    [rest[1], _, rest[0], ..] = [x, 0, y, 9];
    Stats { hits: x, .. } = Stats { hits: 40, ..stats };
    _ = x;
    show((late, (x, y), rest));
    let word = u16::from_be_bytes([1, 2, 3][1..].try_into().unwrap());
    let average = history.iter().map(|&n| n as u32).sum::<u32>() / history.len() as u32;
    let parsed: Option<i8> = "-5".parse().ok();
    show((word, average, parsed));
}

pub fn an_unwritten_scrutinee_has_any_type() {
    fn later(now: bool) -> u8 {
        if now {
            return 1;
        }
        if let Some(0u8) = todo!() {
            return 2;
        }
        match unimplemented!() {
            (true, n) => n,
            _ => 3,
        }
    }
    show(later(vary(true)));
}

pub fn a_blank_pointer_takes_the_type_of_its_use() {
    fn pair(bytes: &[u8]) -> &[u8; 2] {
        let first = bytes.as_ptr() as *const _;
        unsafe { &*first }
    }
    let bytes = vary([1, 2, 3]);
    show(pair(&bytes));
    let first: *const u8 = &bytes as *const _;
    let all: *const [u8] = &bytes as *const _;
    show((
        unsafe { *first },
        all.len(),
        &bytes as *const _ as *const u8 == first,
    ));
}

pub fn a_where_clause_comes_before_the_bound_of_an_associated_type() {
    trait Counter {
        type Count: From<u8>;
    }
    impl Counter for () {
        type Count = u32;
    }
    fn count<C: Counter, N>(start: N) -> C::Count
    where
        C::Count: From<N>,
    {
        C::Count::from(start)
    }
    show(count::<(), u16>(vary(300)));
}
