fn show_wide(value: u128) {
    show([(value >> 96) as u32, (value >> 64) as u32, (value >> 32) as u32, value as u32]);
}

const SEEDS: [u128; 7] = [
    1,
    10,
    0xffff_ffff,
    1 << 63,
    0x0123_4567_89ab_cdef_fedc_ba98_7654_3210,
    1 << 127,
    u128::MAX,
];

macro_rules! checks {
    ($int:ty, |$a:ident, $b:ident| $($value:expr),*) => {
        for $a in vary(SEEDS).map(|seed| seed as $int) {
            for $b in SEEDS.map(|seed| seed as $int) {
                $(show_wide($value as u128);)*
            }
        }
    };
}

pub fn unsigned_64() {
    checks!(u64, |a, b| a + b, a - b, a * b, a < b, a >= b, a != b, a << (b as u8 & 63), !a ^ b);
    checks!(u64, |a, b| a / (b | 1), a % (b | 2), a.checked_mul(b).is_some(), a.rotate_left(b as u32));
}

pub fn signed_64() {
    checks!(i64, |a, b| a.wrapping_div(b | 1), a.wrapping_rem(b | 2), a >> (b & 63), a <= b, -a, a.overflowing_mul(b).1);
}

pub fn unsigned_128() {
    checks!(u128, |a, b| a + b, a * b, a > b, a >> (b & 127));
}

pub fn signed_128() {
    checks!(i128, |a, b| a.wrapping_div(b | 1), a < b);
}

pub fn methods_and_conversions() {
    checks!(u64, |a, b| a.leading_zeros(), a.swap_bytes(), a.max(b), u16::try_from(b).is_ok(), i64::from(b as i8));
    show_all((vary(u64::MAX - 2)..=u64::MAX).map(|n| n as u8));
    show(core::num::NonZeroU64::new(vary(5)).is_some());
}

pub fn patterns() {
    const TOP: u128 = 1 << 127;
    for seed in vary(SEEDS) {
        show(match seed {
            0..10 => 1u8,
            10 | TOP => 2,
            11..TOP => 3,
            0x8000_0000_0000_0000_0000_0000_0000_0001.. => 4,
        });
        show(matches!(seed as i64, i64::MIN..0));
    }
}

pub fn dividing_by_zero_panics() {
    show(1u8);
    show((vary(5u64) / vary(0)) as u8);
}

const fn sine(x: f64) -> f64 {
    let (mut term, mut sum, mut n) = (x, x, 1.0);
    while term.abs() > 1e-12 {
        term *= -x * x / ((n + 1.0) * (n + 2.0));
        sum += term;
        n += 2.0;
    }
    sum
}

pub fn floats_in_constants() {
    const THIRD: f32 = 1.0 / 3f32;
    show(const { (sine(core::f64::consts::FRAC_PI_6) * 1e6) as u32 });
    show(const { [THIRD.to_bits(), (7.5 % 2.0 * 10.0) as u32, (u64::MAX as f32).to_bits()] });
    show(const { [-1.9 as i8, 300.0 as i8, f32::NAN as i8, (0.1 + 0.2 == 0.3) as i8] });
    show(const { [f32::MAX.to_bits(), f32::EPSILON.to_bits(), (-5 as f32).to_bits()] });
}
