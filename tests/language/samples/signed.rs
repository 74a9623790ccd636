//! What only signed integers do.

type Int = i8;

const EDGES: [Int; 9] = [0, 1, 2, 99, -1, -2, -100, Int::MAX, Int::MIN];

pub fn methods() {
    for a in vary(EDGES) {
        show([
            a.abs(),
            a.wrapping_abs(),
            a.saturating_abs(),
            a.saturating_neg(),
            a.signum(),
        ]);
        show((a.unsigned_abs(), a.checked_abs(), a.checked_isqrt()));
        show([a.is_negative(), a.is_positive()]);
        for b in vary(EDGES).map(Int::cast_unsigned) {
            show([a.checked_add_unsigned(b), a.checked_sub_unsigned(b)]);
            show([
                a.saturating_add_unsigned(b),
                a.saturating_sub_unsigned(b),
                a.wrapping_add_unsigned(b),
            ]);
        }
    }
}

pub fn least_over_minus_one_panics() {
    for divisor in vary([2, -2, -1]) {
        show(vary(Int::MIN) / divisor);
    }
}
