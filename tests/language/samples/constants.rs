//! Constants, statics and promotion.

struct Node {
    value: u8,
    next: Option<&'static Node>,
}

static FIRST: Node = Node {
    value: 1,
    next: Some(&SECOND),
};
static SECOND: Node = Node {
    value: 2,
    next: Some(&Node {
        value: 3,
        next: Some(&FIRST),
    }),
};
static COPIED: u8 = SECOND.value + 10;
const LEVELS: &[&[u16]] = &[&[1, 2], &[], &[fibonacci(10), LENGTH as u16]];
const LENGTH: usize = "four".len() + LEVEL_NAME.len();
const LEVEL_NAME: &str = "caves".split_at(2).1;

const fn fibonacci(n: u8) -> u16 {
    if n < 2 {
        n as u16
    } else {
        fibonacci(n - 1) + fibonacci(n - 2)
    }
}

pub fn pointers_between_constants() {
    let mut node = vary(&FIRST);
    for _ in 0..5 {
        show(node.value);
        node = node.next.unwrap();
    }
    show((COPIED, vary(LEVELS), LEVEL_NAME));
    show([0u8; LENGTH + fibonacci(3) as usize].len());
}

#[inline(never)]
fn promoted(which: u8) -> &'static [i16] {
    match which {
        0 => &[1, -2, 3 * 4],
        1 => &[0; 40],
        2 => &[i16::MAX / 2, LENGTH as i16],
        _ => &[],
    }
}

#[inline(never)]
fn promoted_scalar() -> (&'static u8, &'static Option<u16>) {
    (&7, &Some(3))
}

pub fn promotion() {
    let (all, scalars) = (vary([0, 1, 2, 3]).map(promoted), promoted_scalar());
    vary([0x5au8; 64]);
    show((all, scalars));
}

const TABLE: [u8; 6] = [1, 2, 3, 4, 5, 6];

fn clear(bytes: &mut [u8]) -> u8 {
    core::mem::take(&mut bytes[1])
}

pub fn each_use_is_a_copy() {
    let mut copy = TABLE;
    copy[vary(0)] = 9;
    show([
        clear(&mut TABLE),
        clear(&mut TABLE),
        clear(&mut copy),
        TABLE[vary(1)],
    ]);
    let (mut inner, _) = (TABLE, 0);
    inner[vary(2)] = 0;
    match TABLE {
        mut whole => whole[vary(3)] = 0,
    }
    show([copy, inner, TABLE]);
}

trait Sides {
    const COUNT: usize;
    const ANGLES: [u16; 2] = [360 / Self::COUNT as u16, 180];
}

struct Polygon<const N: usize>;

impl<const N: usize> Sides for Polygon<N> {
    const COUNT: usize = N;
}

fn describe<T: Sides>() {
    show((T::ANGLES[vary(0)], const { T::COUNT * 2 }));
}

const fn sorted<const N: usize>(mut items: [u8; N]) -> [u8; N] {
    let mut index = 1;
    while index < N {
        if index > 0 && items[index] < items[index - 1] {
            items.swap(index, index - 1);
            index -= 1;
        } else {
            index += 1;
        }
    }
    items
}

static mut CALLS: u8 = 0;

fn next_ticket() -> [u8; 8] {
    unsafe {
        CALLS += 1;
        [CALLS; 8]
    }
}

pub fn generic_and_computed() {
    describe::<Polygon<3>>();
    describe::<Polygon<8>>();
    show(const { sorted(*b"console") });
    show(const { (1u32 << 20).isqrt().pow(2).ilog10() });
    show([next_ticket(), next_ticket()]);
}

pub fn constants_in_the_headers_of_impls() {
    #[derive(Clone, Copy)]
    enum Side {
        Left,
        Right,
    }
    impl Side {
        const COUNT: usize = Self::Right as usize + 1;
    }
    impl<T> core::ops::Index<Side> for [T; Side::COUNT] {
        type Output = T;
        fn index(&self, side: Side) -> &T {
            &self[side as usize]
        }
    }
    struct Board<const CELLS: usize>;
    impl Board<{ Side::COUNT.pow(3) }> {
        const WIDTH: u8 = 4;
    }
    show((vary([5u8, 6])[Side::Right], Board::<8>::WIDTH));
}

pub fn discriminants_made_of_others() {
    #[repr(u8)]
    enum Button {
        Up = 1,
        Down,
        Either = Self::Up as u8 | Button::Down as u8,
        Fire = Self::Last as u8 - 1,
        Last = 9,
    }
    show([Button::Either, Button::Fire].map(|button| vary(button) as u8));
}

pub fn promoted_calls_outlive_their_function() {
    use core::cell::Cell;
    #[inline(never)]
    fn limits() -> (
        &'static [usize],
        &'static [*const u8],
        &'static [Option<Cell<u8>>],
    ) {
        (
            &[size_of::<u16>(), u8::max_value() as usize],
            &[core::ptr::null()],
            &[None, None],
        )
    }
    #[inline(never)]
    fn scribble() {
        vary([0xeeu8; 40]);
    }
    let (sizes, pointers, cells) = vary(limits());
    scribble();
    show((
        sizes,
        pointers[0].is_null(),
        cells.iter().all(Option::is_none),
    ));
}
