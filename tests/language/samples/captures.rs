//! Closures that outlive their maker without `move`, or outlast a change to what they came from.

use core::cell::Cell;

struct Level {
    base: u8,
    rows: [u8; 3],
    name: &'static str,
}

impl Level {
    fn new() -> Self {
        Self {
            base: vary(1),
            rows: [16, 32, 48],
            name: "ab",
        }
    }

    fn bonus(&self) -> u8 {
        self.base
    }

    #[inline(never)]
    fn scores(&self) -> impl Iterator<Item = u8> {
        (0..3).map(|row| self.rows[row] + self.bonus())
    }

    #[inline(never)]
    fn raiser(&mut self) -> impl FnMut(usize) -> u8 {
        |row| {
            self.rows[row] += self.bonus();
            self.rows[row]
        }
    }

    #[inline(never)]
    fn nested(&self) -> impl Fn() -> u8 {
        || (0..3).map(|row| self.rows[row] + self.bonus()).sum::<u8>() + self.base
    }

    #[inline(never)]
    fn name_length(&self) -> impl Fn() -> usize + use<> {
        || self.name.len()
    }
}

#[inline(never)]
fn scaled(items: &[u8]) -> impl Iterator<Item = u8> {
    (0..3).map(|index| items[index] + items.len() as u8)
}

pub fn a_reference_and_what_lies_behind_it() {
    let mut level = Level::new();
    level.scores().chain(scaled(&[10, 20, 30])).for_each(show);
    show(level.nested()());
    show([0, 0, 1].map(level.raiser()));

    let mut items: &[u8] = &[10, 20, 30];
    let first = || items[0] + items.len() as u8;
    items = &[1];
    show((first(), items[0]));
}

pub fn a_reference_in_a_field_is_read_at_once() {
    let level = &mut Level::new();
    let (length, made) = (|| level.name.len(), level.name_length());
    level.name = "longer";
    show((length(), made(), level.name.len()));
}

struct Token(u8);

fn eat(token: Token) -> u8 {
    token.0
}

pub fn what_a_call_uses_up_is_moved() {
    fn direct(token: Token) -> impl FnOnce() -> u8 {
        let inner = move || eat(token);
        || inner() + 1
    }
    fn wrapped(token: Token) -> impl FnOnce() -> u8 {
        let inner = [move || eat(token)];
        || inner.map(|inner| inner())[0]
    }
    fn writing(count: &mut u8) -> impl FnOnce() {
        let inner = Some(|| *count += 1);
        || inner.unwrap()()
    }
    let made = (
        direct(Token(1)),
        direct(Token(2)),
        wrapped(Token(3)),
        wrapped(Token(4)),
    );
    show([made.0(), made.1(), made.2(), made.3()]);
    let mut counts = (0, 10);
    let (first, second) = (writing(&mut counts.0), writing(&mut counts.1));
    first();
    second();
    show(counts);
}

pub fn what_a_call_does_not_use_up_keeps_one_state() {
    fn apply(function: impl Fn(u8) -> u8, value: u8) -> u8 {
        function(value)
    }
    let (step, calls, mut total) = (vary(2), Cell::new(0u8), 0);
    let add = |value| value + step;
    let add_twice = |value| add(add(value));
    let mut inner = move || {
        total = apply(add_twice, total);
        (total, calls.replace(calls.get() + 1))
    };
    let mut outer = || inner();
    show([outer(), outer()]);
    show(inner());
}

pub fn writing_through_an_element_is_writing() {
    let (mut left, mut right) = (1u8, 2u8);
    let sides = [&mut left, &mut right];
    let step = &vary(3);
    let bump = || *sides[vary(0)] += *step;
    let size = size_of_val(&bump);
    // `bump` is not `Copy`, so this closure holds it and not its address.
    let outer = || {
        let mut moved = bump;
        moved();
    };
    show(size_of_val(&outer) == size);
    outer();
    show((left, right));
}

pub fn the_only_variant_is_captured_by_field() {
    enum Pair {
        Of(u8, u16),
    }
    let pair = Pair::Of(vary(1), 2);
    let first = move || {
        let Pair::Of(first, _) = pair;
        first
    };
    let Pair::Of(_, second) = pair;
    show((first(), second, size_of_val(&first)));
}

pub fn a_closure_made_for_fn_once_is_called_on_a_copy() {
    fn once<F: FnOnce() -> u8>(action: F) -> F {
        action
    }
    let mut count = 0u8;
    let next = once(move || {
        count += 1;
        count
    });
    show((next(), next()));
}
