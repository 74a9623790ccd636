//! The methods of every integer type, at the edges of its range.

type Int = u8;

const EDGES: [Int; 11] = [
    0,
    1,
    2,
    7,
    100,
    Int::MAX / 2,
    Int::MAX / 2 + 1,
    Int::MAX,
    Int::MIN + 1,
    Int::MIN,
    !0,
];

fn each_pair(visit: impl Fn(Int, Int)) {
    for a in vary(EDGES) {
        for b in vary(EDGES) {
            visit(a, b);
        }
    }
}

pub fn bits() {
    show((Int::BITS, Int::MIN, Int::MAX));
    for a in vary(EDGES) {
        show([
            a.count_ones(),
            a.count_zeros(),
            a.leading_zeros(),
            a.trailing_zeros(),
        ]);
        show([a.leading_ones(), a.trailing_ones()]);
        show([a.swap_bytes(), a.reverse_bits(), a.wrapping_neg()]);
        show((a.to_be_bytes(), a.to_le_bytes()));
        show([
            Int::from_be_bytes(a.to_le_bytes()),
            Int::from_le_bytes(a.to_le_bytes()),
        ]);
        show((a.checked_neg(), a.overflowing_neg()));
        show([a.checked_ilog2(), a.checked_ilog10(), a.checked_ilog(3)]);
        for count in vary([0, 1, 3, 7, 8, 15, 16, 31, 32, 33]) {
            show([
                a.rotate_left(count),
                a.rotate_right(count),
                a.wrapping_shl(count),
                a.wrapping_shr(count),
            ]);
            show([
                a.checked_shl(count),
                a.checked_shr(count),
                a.checked_pow(count),
            ]);
            show([
                a.unbounded_shl(count),
                a.unbounded_shr(count),
                a.wrapping_pow(count),
                a.saturating_pow(count),
            ]);
        }
        show([a.wrapping_pow(2), a.pow(0), a.pow(2), a.pow(3), a.pow(5)]);
    }
}

pub fn arithmetic() {
    each_pair(|a, b| {
        show([
            a.checked_add(b),
            a.checked_sub(b),
            a.checked_mul(b),
            a.checked_div(b),
            a.checked_rem(b),
        ]);
        show([
            a.overflowing_add(b),
            a.overflowing_sub(b),
            a.overflowing_mul(b),
        ]);
        show([
            a.saturating_add(b),
            a.saturating_sub(b),
            a.saturating_mul(b),
            a.midpoint(b),
        ]);
        show((a.abs_diff(b), a.cmp(&b), (a.min(b), a.max(b))));
        show([a.checked_div_euclid(b), a.checked_rem_euclid(b)]);
        show([
            a.div_euclid(8),
            a.rem_euclid(8),
            a.div_euclid(7),
            a.rem_euclid(7),
        ]);
        if b != 0 {
            show([a.wrapping_div(b), a.wrapping_rem(b), a.saturating_div(b)]);
            show([a.wrapping_div_euclid(b), a.wrapping_rem_euclid(b)]);
            show([a.overflowing_div(b), a.overflowing_rem(b)]);
        }
    });
}
