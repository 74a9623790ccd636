//! Built-in macros by their paths, and the less common methods of `core`.

use core::mem::{self, offset_of};
use core::num::{NonZeroI16, NonZeroU8};
use core::ptr::{addr_of, addr_of_mut as address};
use core::{assert_eq, matches as fits, stringify as spelt};

pub fn imported_macros() {
    static mut LIVES: u8 = 3;
    unsafe { *address!(LIVES) += vary(2) };
    let lives = unsafe { addr_of!(LIVES).read() };
    assert_eq!(lives, 5);
    show((lives, fits!(lives, 4..=6), spelt!(lives)));
}

pub fn globbed_macros() {
    use core::ptr::*;
    let mut lives = vary(1u8);
    unsafe { *addr_of_mut!(lives) += 1 };
    show((lives, core::matches!(lives, 2)));
}

pub fn field_offsets() {
    #[repr(C)]
    struct Pair<T>(u8, T);
    #[repr(C)]
    struct Registers {
        mode: u8,
        scroll: Pair<Pair<u16>>,
        flags: [u8; 3],
    }
    const FLAGS: usize = offset_of!(Registers, flags);
    show([
        FLAGS,
        offset_of!(Registers, mode),
        offset_of!(Registers, scroll.1.1,),
        mem::offset_of!(Pair<u8>, 1),
    ]);
}

pub fn ends_of_slices() {
    let mut words = vary([1u16, 2, 3]);
    let range = words.as_mut_ptr_range();
    show(unsafe { range.end.offset_from_unsigned(range.start) });
    show((
        range.end.is_aligned(),
        range
            .end
            .cast::<u8>()
            .wrapping_sub(1)
            .cast::<u16>()
            .is_aligned(),
    ));
    show(unsafe { mem::transmute_copy::<[u8; 3], i16>(&vary([200; 3])) });
    let mut rest = &words[..];
    for _ in 0..3 {
        show((rest.split_off_first(), rest.split_off_last(), rest));
    }
}

pub fn boundaries_of_characters() {
    let text = vary("a剣é");
    for index in 0..8 {
        show((
            text.floor_char_boundary(index),
            text.ceil_char_boundary(index),
        ));
    }
    for text in ["", "x", "剣", "xy"] {
        show(text.parse::<char>().ok());
    }
}

pub fn never_zero() {
    for value in vary([0u8, 6, 16, 255]) {
        let Ok(number) = NonZeroU8::try_from(value) else {
            show(value);
            continue;
        };
        show(number.checked_add(1).map(NonZeroU8::get));
        show(number.checked_mul(number).map(NonZeroU8::get));
        show((number.saturating_add(9).get(), number.is_power_of_two()));
        show([
            number.ilog2(),
            number.leading_zeros(),
            number.trailing_zeros(),
        ]);
    }
    show(vary(NonZeroI16::MIN).saturating_mul(NonZeroI16::MAX).get());
}

pub fn old_paths_of_limits() {
    use core::u8;
    let most: u8 = u8::MAX;
    show((most, u8::BITS, (core::i16::MIN, core::u32::MAX)));
}

core::cfg_select! {
    any(false, test) => { const CHOSEN: u8 = 1; }
    _ => { const CHOSEN: u8 = 2; }
}

pub fn selected_configuration() {
    show((CHOSEN, cfg_select! { false => 1, true => 2, _ => 3 }));
}

pub fn wide_products() {
    for [a, b, c, d] in vary([
        [u32::MAX; 4],
        [0x1234_5678, 0x9abc_def0, 0xffff, 1 << 31],
        [3, 4, 5, 6],
    ]) {
        show(a.carrying_mul_add(b, c, d));
        show((a as u8).carrying_mul(b as u8, c as u8));
    }
}

pub fn strict_arithmetic_panics() {
    show((
        vary(3u8).strict_pow(5),
        vary(5i8).strict_neg(),
        vary(9u16).strict_add_signed(-2),
    ));
    show(vary(100i8).overflowing_add_unsigned(28));
    show(vary(1u8).strict_shl(8));
}

pub fn small_conversions() {
    use core::borrow::Borrow;
    use core::ops::ControlFlow;
    let mut lives = vary(Some(3u8));
    lives.as_mut_slice()[0] += 1;
    show(Option::<&u8>::from(&lives));
    show(vary([1u8, 2]).map(|n| bool::try_from(n).ok()));
    show(Borrow::<[u8]>::borrow(&[1, 2]));
    show(
        ControlFlow::<u8>::Break(vary(1))
            .map_break(|n| n + 1)
            .break_value(),
    );
    show((-core::num::Saturating(vary(i8::MIN))).0);
}

pub fn extremes_follow_cmp() {
    #[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
    struct Rank(u8);
    impl Ord for Rank {
        fn cmp(&self, other: &Self) -> core::cmp::Ordering {
            other.0.cmp(&self.0)
        }
    }
    let ranks = vary([2, 1, 3]).map(Rank);
    let number = |rank: &Rank| rank.0;
    show((ranks.iter().max().map(number), ranks.iter().min().map(number)));
    show(ranks.iter().max_by_key(|rank| **rank).map(number));
    show(ranks.iter().min_by_key(|rank| **rank).map(number));
}

pub fn euclid_overflows_and_once_cells() {
    for (a, b) in vary([(i8::MIN, -1), (-7, 2), (7, -2)]) {
        show((a.overflowing_div_euclid(b), a.overflowing_rem_euclid(b)));
    }
    show(vary(-5i16).strict_abs());
    let (empty, full) = (core::cell::OnceCell::new(), core::cell::OnceCell::new());
    show((empty == full, full.set(1u8), empty == full));
}

pub fn parts_from_the_back() {
    show_all(vary([1u8, 2, 3, 7, 8, 5]).chunk_by(|a, b| a + 1 == *b).rev());
    for text in vary(["aé", ""]) {
        show_all(text.rsplit(""));
        show_all(text.rsplit_terminator(""));
        show_all(text.rsplitn(3, ""));
    }
}

pub fn pinned_values() {
    use core::pin::{Pin, pin};
    struct Counter(u8, core::marker::PhantomPinned);
    impl Counter {
        fn step(self: Pin<&mut Self>) -> u8 {
            let mut count = unsafe { self.map_unchecked_mut(|counter| &mut counter.0) };
            *count += 1;
            *count
        }
    }
    let mut counter = pin!(Counter(vary(1), core::marker::PhantomPinned));
    show((counter.as_mut().step(), counter.as_mut().step(), counter.0));
    show(Pin::new(&vary(4u8)) == Pin::new(&mut 4u8));
}

pub fn durations_carry_and_borrow() {
    use core::time::Duration;
    let parts = |time: Duration| (time.as_secs() as u32, time.subsec_nanos());
    let (long, short) = vary((Duration::from_millis(2250), Duration::new(0, 1_900_000_001)));
    show([long + short, long - short, long * 7, short / 3].map(parts));
    show((short.checked_sub(long).is_none(), Duration::MAX.checked_add(short).is_none()));
}
