macro_rules! double {
    ($value:expr) => {
        $value * 2
    };
}

macro_rules! count {
    () => { 0u32 };
    ($first:tt $($rest:tt)*) => { 1 + count!($($rest)*) };
}

macro_rules! kind {
    ($a:literal) => { 1u8 };
    ($a:ident) => { 2u8 };
    ($a:lifetime) => { 3u8 };
    (do $a:block) => { 4u8 };
    (type $a:ty) => { 5u8 };
    (match $a:pat) => { 6u8 };
    (# $a:meta) => { 7u8 };
    (use $a:path) => { 8u8 };
    (in $a:vis mod) => { 9u8 };
    (; $a:item) => { 11u8 };
    (, $a:stmt) => { 12u8 };
    ($a:expr) => { 10u8 };
    
}

pub fn fragments() {
    show(double!(1 + vary(2)));
    show(count!(a => 'b :: (c d) ..= <<= && -1));
    show([kind!(-1), kind!(a), kind!('a), kind!(do { 1 }), kind!(type &[u8; 2])]);
    show([kind!(match Some(1) | None), kind!(#a(b = "c")), kind!(use a::b<u8>)]);
    show([kind!(in pub(crate) mod), kind!(in mod), kind!(a + b), kind!(; struct A;), kind!(, let a = 1)]);
    macro_rules! forward {
        ($value:expr) => { kind!($value) };
    }
    show([forward!(a), forward!(7)]);
}

pub fn hygiene() {
    let x = vary(1u8);
    macro_rules! outer_x {
        () => { x };
    }
    macro_rules! with_own_x {
        ($value:expr) => {{ let x = 10u8; x + $value }};
    }
    macro_rules! bind {
        ($name:ident) => { let x = 7u8; let $name = x + 1; };
    }
    let x = x + 2;
    show([outer_x!(), with_own_x!(x), with_own_x!(with_own_x!(x))]);
    bind!(y);
    show((x, y));
    macro_rules! once {
        ($body:stmt) => { 'turn: for _ in 0..2 { $body } };
    }
    'turn: for n in 0..3u8 {
        show(n);
        once!(break 'turn);
    }
    macro_rules! pair {
        ($other:ident) => {{ let (x, $other) = (1u8, 2u8); x * 10 + $other }};
    }
    show(pair!(x));
}

macro_rules! table {
    ($(#[$meta:meta])* $vis:vis enum $name:ident { $($variant:ident $(= $value:expr)? => [$($n:literal),*]),+ $(,)? }) => {
        $(#[$meta])* $vis enum $name { $($variant $(= $value)?),+ }

        impl $name {
            const ALL: &[Self] = &[$(Self::$variant),+];
            sum!($($variant $($n)*);+);
        }
    };
}

macro_rules! sum {
    ($($variant:ident $($n:literal)*);+) => {
        fn sum(self, extra: u8) -> u8 {
            match self { $(Self::$variant => extra $(+ $n)*),+ }
        }
    };
}

table! {
    /// Documented.
    #[derive(Clone, Copy)]
    enum Tile { Wall => [1, 2], Door = 7 => [], Key => [9], }
}

macro_rules! maker {
    ($name:ident, $ty:ty) => {
        macro_rules! $name {
            () => { $ty };
            ($inner:pat) => { Some($inner) };
        }
    };
}
maker!(byte, u8);

mod inner {
    macro_rules! seven {
        () => { 7u8 };
    }
    pub(crate) use seven;
}

trait Named {
    sum_of_nothing!();
}

macro_rules! sum_of_nothing_rules {
    () => { fn name(&self) -> &'static str { concat!(stringify!(a + b), 1, inner::seven!()) } };
}
use sum_of_nothing_rules as sum_of_nothing;

impl Named for u8 {}

pub fn items_types_and_patterns() {
    for &tile in Tile::ALL {
        show((tile as u8, tile.sum(vary(1))));
    }
    let value: byte!() = vary(inner::seven!());
    if let byte!(n @ inner::seven!()) = Some(value) {
        show(n.name());
    }
    macro_rules! local_item {
        ($name:ident) => { fn $name() -> u8 { 4 } };
    }
    show(four());
    local_item!(four);
}

pub fn a_block_given_as_an_expression_ends_its_statement() {
    macro_rules! twice {
        ($count:ident, $body:expr) => {
            while $count < 2 {
                $body
                $count += 1;
            }
        };
    }
    let mut count = vary(0u8);
    twice!(count, { show(count) });
}

trait Width {
    const WIDTH: u8;
}

macro_rules! widths {
    ($($int:ty),*) => {$(
        { impl Width for $int { const WIDTH: u8 = size_of::<$int>() as u8; } };
    )*};
}

pub fn impls_in_the_inner_blocks_of_a_constant() {
    show((u8::WIDTH, u16::WIDTH));
}

const _: () = unsafe {
    widths!(u8, u16);
};
