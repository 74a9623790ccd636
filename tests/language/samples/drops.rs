use core::cell::{Cell, Ref, RefCell};
use core::mem::{self, ManuallyDrop};

/// Shows its number when it is dropped.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct D(u8);

impl Drop for D {
    fn drop(&mut self) {
        show(self.0);
    }
}

impl Clone for D {
    fn clone(&self) -> Self {
        D(self.0 + 100)
    }
}

impl D {
    fn holds(&self, truth: bool) -> bool {
        vary(truth)
    }

    fn some(&self, n: u8) -> Option<D> {
        (n > 0).then(|| D(n))
    }
}

fn mark() {
    show(0xffu8);
}

struct Pair {
    a: D,
    b: D,
}

enum Shape {
    Two(D, D),
    One { only: D },
    Bare,
}

pub fn scopes_and_temporaries() {
    let _first = D(1);
    let (_a, _, _b) = (D(2), D(3), D(4));
    let kept = &Pair { a: D(5), b: D(6) }.b;
    let _ = D(7);
    D(8);
    if D(9).holds(true) && D(10).holds(false) || D(11).holds(true) {
        mark();
    }
    if let Some(_inner) = D(12).some(13)
        && D(14).holds(false)
    {
        show(0u8);
    } else {
        mark();
    }
    match D(15).some(16) {
        Some(_) if D(17).holds(true) => mark(),
        _ => {}
    }
    let n = {
        let _local = D(18);
        D(19).0
    };
    show((n, kept.0));
    let Some(_got) = D(20).some(0) else {
        return mark();
    };
}

fn takes(_: D, (_x, _): (D, D), _z: D) {
    mark();
}

pub fn moves() {
    for truth in [true, false] {
        let (mut pair, late);
        pair = Pair { a: D(1), b: D(2) };
        if vary(truth) {
            late = pair.a;
            show(late.0);
        }
        pair.a = D(3);
        pair.b = D(4);
        let _other = Pair { a: D(5), ..pair };
        mark();
    }
    takes(D(6), (D(7), D(8)), D(9));
    let [_head, _, _rest @ ..] = [D(10), D(11), D(12), D(13)];
    mem::forget(D(14));
    let mut slot = ManuallyDrop::new(D(15));
    unsafe { ManuallyDrop::drop(&mut slot) };
}

pub fn variants() {
    for shape in [Shape::Two(D(1), D(2)), Shape::Two(D(3), D(4)), Shape::One { only: D(5) }, Shape::Bare] {
        match shape {
            Shape::Two(D(1), taken) | Shape::Two(taken, _) | Shape::One { only: taken } => show(taken.0 + 50),
            Shape::Bare => {}
        }
        mark();
    }
    let mut value = Some(D(6));
    while let Some(old) = value {
        value = old.some(if old.0 < 8 { old.0 + 1 } else { 0 });
    }
}

fn leaves(n: u8) -> Option<(D, D, D)> {
    let _outer = D(1);
    'all: for item in [D(2), D(3), D(4)] {
        let _turn = D(5);
        loop {
            let _inner = D(6);
            if item.0 == n {
                break 'all;
            }
            continue 'all;
        }
    }
    Some((D(7), D(8).some(n)?, D(9)))
}

pub fn early_exits() {
    show(leaves(vary(3)).is_some());
    show(leaves(vary(0)).is_some());
}

fn once(call: impl FnOnce()) {
    call();
    mark();
}

pub fn closures() {
    let (a, b, pair) = (D(1), D(2), Pair { a: D(3), b: D(4) });
    once(move || show(a.0 + 50));
    let c = D(5);
    let uses_up = move || {
        let _ = &c;
        drop(b);
        mark();
    };
    uses_up();
    let never_called = || drop(pair.b);
    drop(never_called);
    mark();
}

pub fn library() {
    let mut items = [D(1), D(2), D(3)].map(|item| D(item.0 + 10)).into_iter();
    items.next();
    let copy = items.clone();
    show(items.max_by_key(|item| D(item.0 + 20)).is_some());
    drop(copy);
    let cell = Cell::new(D(4));
    cell.set(D(5));
    let mut row = [D(6), D(7)];
    row.swap(0, 1);
    row.fill(D(8));
    show(core::iter::repeat_n(D(9), 2).count());
}

pub fn reference_cells() {
    let cell = RefCell::new((D(1), 2u8));
    cell.borrow_mut().1 += 1;
    let part = Ref::map(cell.borrow(), |all| &all.1);
    show((*part, cell.try_borrow().is_ok(), cell.try_borrow_mut().is_ok()));
    drop(part);
    cell.replace((D(4), 5));
    show(cell.borrow().1);
}

pub fn second_borrow_panics() {
    let cell = RefCell::new(vary(1u8));
    let first = cell.borrow();
    show(*first);
    *cell.borrow_mut() = 2;
}
