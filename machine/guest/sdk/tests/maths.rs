//! The SDK's arithmetic against floats and 64-bit integers.

#![forbid(unsafe_code)]

use std::f64::consts::TAU;

use x4k_sdk::{Angle, Fixed, Random, Vector, math, random};

/// Values of every magnitude, and the extremes.
fn samples() -> Vec<i32> {
    let spread = (0..200u32).map(|n| n.wrapping_mul(0x9E37_79B1) as i32 >> (n % 31));
    spread.chain([0, 1, -1, i32::MIN, i32::MAX]).collect()
}

fn pairs() -> impl Iterator<Item = (i32, i32)> {
    let rows = samples().into_iter();
    rows.flat_map(|a| samples().into_iter().map(move |b| (a, b)))
}

#[test]
fn products_and_quotients_are_exact() {
    for (a, b) in pairs() {
        let (left, right) = (Fixed::from_bits(a), Fixed::from_bits(b));
        let (a, b) = (i64::from(a), i64::from(b));
        assert_eq!((left * right).to_bits(), ((a * b) >> 16) as i32);
        if b != 0 {
            assert_eq!((left / right).to_bits(), ((a << 16) / b) as i32);
        }
    }
}

#[test]
fn whole_factors_and_roundings_are_exact() {
    for (a, b) in pairs() {
        let (value, whole) = (Fixed::from_bits(a), b as i16);
        let (a, b) = (i64::from(a), i64::from(whole));
        assert_eq!((value * whole).to_bits(), (a * b) as i32);
        assert_eq!(whole * value, value * Fixed::new(whole));
        if b != 0 {
            assert_eq!((value / whole).to_bits(), (a / b) as i32);
            assert_eq!(
                (value % Fixed::new(whole)).to_bits(),
                (a % (b << 16)) as i32
            );
        }
        let exact = a as f64 / 65536.0;
        assert_eq!(value.ceil(), exact.ceil() as i32 as i16);
        assert_eq!(Fixed::new(value.floor()) + value.fraction(), value);
        assert_eq!(i64::from(value.signum()), a.signum());
    }
}

#[test]
fn each_operator_has_its_assignment_and_works_on_vectors() {
    let half = Fixed::ratio(1, 2);
    let mut vector = Vector::from_dots(3, -5);
    vector *= 6;
    vector *= half;
    vector /= 3;
    vector /= half;
    vector <<= 3;
    vector >>= 1;
    assert_eq!(vector.floor(), (24, -40));
    assert_eq!(((vector * 2 / half * half / 8) << 1).floor(), (12, -20));
    assert_eq!(vector.dot(Vector::new(half, Fixed::ONE)), Fixed::new(-28));
    vector.x %= Fixed::new(5);
    assert_eq!(vector.x, Fixed::new(4));
    assert_eq!(vector.x.approach(Fixed::ZERO, half), Fixed::ratio(7, 2));
    assert_eq!(half.approach(Fixed::ONE, Fixed::ONE), Fixed::ONE);
}

#[test]
fn a_box_includes_its_left_and_top_edges() {
    type Dots = math::VectorOf<i16>;
    for (x, y) in (-20..20).flat_map(|x| (-20..20).map(move |y| (x, y))) {
        let inside = (-2..6).contains(&x) && (-10..0).contains(&y);
        let (reach, centre) = (Vector::from_dots(4, 5), Vector::from_dots(2, -5));
        assert_eq!(Vector::from_dots(x, y).is_within(reach, centre), inside);
        assert_eq!(
            Dots::new(x, y).is_within(Dots::new(4, 5), Dots::new(2, -5)),
            inside
        );
    }
}

#[test]
fn sines_are_good_to_fourteen_bits() {
    for angle in (0..=255).map(Angle) {
        let (sin, cos) = (f64::from(angle.0) / 256.0 * TAU).sin_cos();
        assert!((f64::from(angle.sin().to_bits()) - sin * 65536.0).abs() <= 2.0);
        assert!((f64::from(angle.cos().to_bits()) - cos * 65536.0).abs() <= 2.0);
        assert!((f64::from(angle.wave(-1000)) + sin * 1000.0).abs() < 0.54);
        let vector = Vector::polar(angle, Fixed::ratio(-37, 10));
        assert!((f64::from(vector.x.to_bits()) / 65536.0 + cos * 3.7).abs() < 0.0003);
        assert!((f64::from(vector.y.to_bits()) / 65536.0 + sin * 3.7).abs() < 0.0003);
    }
}

#[test]
fn directions_are_within_a_step_and_distances_exact() {
    let miss = |angle: Angle, x: f64, y: f64| {
        let turns = y.atan2(x) / TAU - f64::from(angle.0) / 256.0;
        (turns - turns.round()).abs() * 256.0
    };
    for (a, b) in pairs() {
        let vector = Vector::new(Fixed::from_bits(a), Fixed::from_bits(b));
        assert!(miss(vector.angle(), a.into(), b.into()) < 1.0, "{vector:?}");
        let (x, y) = (vector.x.floor(), vector.y.floor());
        assert!(miss(Angle::towards(x, y), x.into(), y.into()) < 0.7);
        let square = i64::from(x).pow(2) + i64::from(y).pow(2);
        assert_eq!(i64::from(math::distance(x, y)), square.isqrt());
    }
}

/// Pearson's statistic for 256 equally likely outcomes: 255 give or take 23, if they are.
fn chi_squared(outcomes: impl Iterator<Item = u16>) -> f64 {
    let mut counts = [0.0; 256];
    outcomes.for_each(|outcome| counts[usize::from(outcome)] += 1.0);
    let mean = counts.iter().sum::<f64>() / 256.0;
    counts
        .iter()
        .map(|count| (count - mean).powi(2) / mean)
        .sum()
}

#[test]
fn random_numbers_are_even_in_pairs_in_low_bits_and_across_seeds() {
    let (mut first, mut second) = (Random::new(0), Random::new(1));
    for statistic in [
        chi_squared((0..100_000).map(|_| first.below(16) * 16 + first.below(16))),
        chi_squared((0..100_000).map(|_| second.below(0) & 255)),
        chi_squared((0..20_000).map(|seed| Random::new(seed).below(256))),
    ] {
        assert!((170.0..340.0).contains(&statistic), "{statistic}");
    }
}

#[test]
fn ranges_include_both_ends_and_shuffles_reach_every_order() {
    let mut values = Vec::from_iter((0..200).map(|_| random::between(-2, 2)));
    values.sort();
    values.dedup();
    assert_eq!(values, [-2, -1, 0, 1, 2]);
    let orders = (0..500).map(|_| {
        let mut cards = [1, 2, 3, 4];
        random::shuffle(&mut cards);
        cards
    });
    assert_eq!(std::collections::HashSet::<_>::from_iter(orders).len(), 24);
}

#[test]
#[should_panic = "needs the console"]
fn hardware_calls_say_why_they_cannot_run_natively() {
    x4k_sdk::frame::present();
}
