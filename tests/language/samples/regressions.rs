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
