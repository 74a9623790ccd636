//! What closures capture, and how functions are passed.

#[derive(Clone, Copy)]
struct Point {
    x: i16,
    y: i16,
}

struct Token(u8);

struct Holder<'a> {
    token: Token,
    count: u8,
    table: &'a [u8],
}

impl Holder<'_> {
    fn lookup(&self) -> impl Fn(usize) -> u8 {
        |index| self.table[index] + self.count
    }

    fn counter(&mut self) -> impl FnMut() -> u8 {
        || {
            self.count += 1;
            self.count
        }
    }
}

/// Overwrites the stack that a returned closure must not point into.
#[inline(never)]
fn scribble() {
    vary([0x5au8; 64]);
}

pub fn parts_of_variables() {
    let mut point = vary(Point { x: 1, y: 2 });
    let mut right = || point.x += 10;
    point.y += 5;
    right();
    let mut copy = move || {
        point.x += 1;
        point.x
    };
    show([copy(), copy(), point.x, point.y]);

    let (first, second) = ([4, 5, 6], [7, 8, 9]);
    let mut holder = Holder {
        token: Token(3),
        count: 0,
        table: &first,
    };
    let read = || holder.table[1];
    let mut bump = || holder.count += 1;
    bump();
    show(read());
    holder.table = &second;
    let spend = || {
        holder.count += 10;
        let token = holder.token;
        token.0
    };
    show((spend(), holder.count));
}

fn deferred(make: impl FnOnce() -> u8) -> impl FnOnce() -> u8 {
    || make() + 1
}

fn twice(mut step: impl FnMut() -> u8) -> u8 {
    let mut both = || step() + step();
    both() + step()
}

pub fn outliving_the_frame() {
    let mut holder = Holder {
        token: Token(0),
        count: 1,
        table: &[4, 5, 6],
    };
    let lookup = vary(holder.lookup());
    scribble();
    show([lookup(0), lookup(2)]);
    drop(lookup);
    let mut counter = vary(holder.counter());
    scribble();
    show([counter(), counter()]);
    let token = Token(vary(8));
    let later = vary(deferred(move || token.0));
    scribble();
    show(later());
    let mut calls = 0;
    show(twice(move || {
        calls += 1;
        calls
    }));
}

pub fn nested() {
    let (mut total, scale, pair) = (0, vary(3u16), (vary(1u16), [2u16; 5]));
    let mut outer = |limit: u16| {
        let mut inner = |n: u16| total += n * scale + pair.1[usize::from(n)];
        (0..limit).for_each(&mut inner);
        let adder = |n| move |m: u16| n + m + pair.0;
        adder(limit)(100)
    };
    show([outer(2), outer(4)]);
    show(total);
    let state = Some(vary(4u8));
    let peek = || match state {
        Some(n @ 1..5) => n,
        _ => 0,
    };
    let borrowed = || &scale;
    show((peek(), borrowed()));
    let base = Point { x: 7, y: 8 };
    let moved = (|x| Point { x, ..base })(1);
    show((moved.x, moved.y));
}

fn double(n: u8) -> u8 {
    n * 2
}

static STEPS: [Option<fn(u8) -> u8>; 4] =
    [Some(double), None, Some(|n| n + 1), Some(u8::reverse_bits)];

pub fn function_pointers() {
    show_all(vary(&STEPS).iter().map(|step| step.map(|step| step(3))));
    let make: fn(u8) -> Token = vary(Token);
    let wide: fn([u8; 9], (u32, u32), &str) -> [u8; 9] = vary(|mut bytes, pair, text| {
        bytes[text.len()] = (pair.0 + pair.1) as u8;
        bytes
    });
    let bytes = [1; 9];
    show((make(4).0, wide(bytes, (2, 3), "ab"), bytes));
    let mut counter = {
        let mut count = [0u8; 7];
        move || {
            count[1] += 1;
            count[1]
        }
    };
    show([
        twice(counter),
        twice(counter),
        counter(),
        twice(&mut counter),
        counter(),
    ]);
}

pub fn function_pointers_inside_values_compare() {
    #[derive(Clone, Copy, PartialEq, Eq)]
    struct Actor {
        think: Option<fn(&mut u8, i8) -> bool>,
    }
    fn rest(_: &mut u8, _: i8) -> bool {
        false
    }
    let actors = vary([Actor { think: Some(rest) }, Actor { think: None }]);
    show((
        actors[0] == actors[0],
        actors[0] == actors[1],
        actors[1].think == None,
    ));
}

pub fn calling_through_a_smart_pointer_borrows_as_the_bound_asks() {
    use core::ops::{Deref, DerefMut};
    struct Counted<F>(F, u8);
    impl<F> Deref for Counted<F> {
        type Target = F;
        fn deref(&self) -> &F {
            &self.0
        }
    }
    impl<F> DerefMut for Counted<F> {
        fn deref_mut(&mut self) -> &mut F {
            self.1 += 1;
            &mut self.0
        }
    }
    fn changing(mut pointer: Counted<impl FnMut() -> u8>) -> [u8; 2] {
        [pointer(), pointer.1]
    }
    fn reading(pointer: Counted<impl Fn() -> u8>) -> [u8; 2] {
        [pointer(), pointer.1]
    }
    show(changing(Counted(|| 7, vary(0))));
    show(reading(Counted(|| 7, vary(0))));
}

/// Counts the clones between it and the original.
struct Generation(u8);

impl Clone for Generation {
    fn clone(&self) -> Self {
        Self(self.0 + 1)
    }
}

pub fn cloning_clones_what_is_held() {
    let (small, large) = (
        Generation(vary(0)),
        [10, 20, 30, 40, 50, 60].map(Generation),
    );
    let borrowing = || small.0 + large[5].0;
    show(borrowing.clone()());
    let inner = move || {
        let whole = &small;
        whole.0
    };
    let outer = move || [inner(), large[vary(1)].0];
    show((outer(), outer.clone()(), outer.clone().clone()()));
    show((0..1).map(move |_| outer()).clone().next());
    show(double.clone()(2));
}

pub fn the_last_of_many_clones_is_the_original() {
    let mut row = [0, 0, 0].map(Generation);
    row.fill(Generation(vary(5)));
    row[..0].fill(Generation(9));
    show(row.map(|item| item.0));
    for item in core::iter::repeat_n(Generation(vary(7)), 3) {
        show(item.0);
    }
}

pub fn a_closure_inside_a_value_is_cloned() {
    let held = Generation(vary(1));
    let function = Some(move || Generation::clone(&held).0);
    for function in core::iter::repeat_n(function, 2) {
        show(function.unwrap()());
    }
}
