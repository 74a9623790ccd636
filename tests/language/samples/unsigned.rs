//! What only unsigned integers do.

type Int = u8;

const EDGES: [Int; 10] = [
    0,
    1,
    2,
    3,
    16,
    99,
    Int::MAX / 2,
    Int::MAX / 2 + 1,
    Int::MAX - 1,
    Int::MAX,
];

pub fn methods() {
    for a in vary(EDGES) {
        show((
            a.isqrt(),
            a.is_power_of_two(),
            a.checked_next_power_of_two(),
        ));
        for b in vary(EDGES) {
            let signed = b.cast_signed();
            show([a.checked_add_signed(signed), a.checked_sub_signed(signed)]);
            show([
                a.wrapping_add_signed(signed),
                a.saturating_add_signed(signed),
                a.saturating_sub_signed(signed),
            ]);
            show([a.carrying_add(b, true), a.borrowing_sub(b, true)]);
            show((
                a.is_multiple_of(b),
                a.checked_next_multiple_of(b),
                a.checked_signed_diff(b),
            ));
            if b != 0 {
                show([a.div_ceil(b), a.next_multiple_of(b)]);
            }
        }
    }
}
