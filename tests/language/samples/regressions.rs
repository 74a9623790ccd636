//! Programs that once went wrong, reduced.

fn once(run: impl FnOnce() -> u8) -> u8 {
    run()
}

pub fn calling_a_copy_leaves_the_closure_alone() {
    let mut counts = vary([0u8; 6]);
    let count = move || {
        counts[1] += 1;
        counts[1]
    };
    show([once(count), once(count)]);
}

static DIGITS: [u8; 3] = [1, 2, 3];

fn address_of_digits() -> usize {
    DIGITS.as_ptr() as usize
}

pub fn an_address_is_not_worked_out_at_compile_time() {
    show(address_of_digits() == vary(DIGITS.as_ptr()) as usize);
}

pub fn a_binding_beside_alternatives() {
    for pair in vary([("a", 1u8), ("b", 2), ("c", 3)]) {
        if let ("a" | "b", n) = pair {
            show(n);
        }
    }
}

/// `core` has private methods of these names.
trait Mine {
    fn before(&self, _: usize) -> u8 {
        1
    }

    fn can_divide(&self, _: i16) -> u8 {
        2
    }

    fn remaining(&self) -> u8 {
        3
    }
}

impl<T: ?Sized> Mine for T {}

pub fn private_methods_of_core_hide_nothing() {
    show(["a".before(0), 1i16.can_divide(1), (0..9u8).remaining()]);
}

/// Both ways leave the same long word over the second word, but two bytes apart.
#[inline(never)]
fn second_word(words: *mut u16, fills: bool) -> u16 {
    unsafe {
        if fills {
            *(words as *mut [u32; 8]) = [0x1122_3344; 8];
        } else {
            *(words.add(1) as *mut u32) = 0x1122_3344;
        }
        *words.add(1)
    }
}

pub fn a_fill_is_not_taken_for_a_store_that_is_out_of_step() {
    let mut longs = [0u32; 8];
    let start = vary(longs.as_mut_ptr() as *mut u16);
    // The host's bytes are in the other order, so the word is compared rather than shown.
    let forwarded = second_word(start, vary(true));
    show(forwarded == unsafe { *vary(start).add(1) });
}

pub fn euclidean_division_of_wide_integers() {
    let wide = vary(-5_000_000_001i64);
    show((wide.div_euclid(1 << 20) as i32, wide.rem_euclid(vary(7)) as i32));
    show(vary(-9i128).rem_euclid(4) as i32);
}
