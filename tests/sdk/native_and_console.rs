//! A program that is both compiled for the console and included in the tests. It folds the
//! results of the SDK's arithmetic into checksums.

use x4k_sdk::{Angle, Fixed, HitBox, Random, Rect, Vector, math, random};

pub fn checksums(mut report: impl FnMut(u32)) {
    let mut own = Random::new(99);
    random::seed(5);
    for round in 0..100 {
        let mut sum = 0u32;
        let mut add = |value: i32| sum = sum.rotate_left(5) ^ value as u32;
        let mut number = || i32::from(own.below(0) as i16) << 16 | i32::from(own.below(0));
        let (a, b) = (
            Fixed::from_bits(number() >> (round % 24)),
            Fixed::from_bits(number() >> 9 | 1),
        );
        let (x, y, angle) = (
            random::between(-300, 300),
            a.floor(),
            Angle(random::below(256) as u8),
        );
        let mut vector = Vector::polar(angle, a) * b - Vector::from_dots(x, y).limit(b.abs());
        vector += -Vector::new(a, b) >> 3;
        vector *= 2;
        vector /= 3;
        vector *= b;
        for value in [
            a * 4,
            a / 8,
            a / (x | 1),
            x * a % b,
            (a << 2).fraction(),
            a.approach(b, Fixed::ONE),
            (vector * 2 / b).dot(vector),
            a * b,
            a / b,
            a * x,
            angle.sin() + angle.cos(),
            vector.x,
            vector.y,
        ] {
            add(value.to_bits());
        }
        add(Fixed::ratio(x, 7).round().into());
        add((a * const { Fixed::from_float(-0.3) }).to_bits());
        add(Fixed::new(y).limit(Fixed::ONE).to_bits());
        add((a.ceil() ^ a.signum() ^ vector.floor().1).into());
        add(vector
            .is_within(Vector::from_dots(9000, 9000), Vector::ZERO)
            .into());
        add(angle.wave(y).into());
        add(vector.angle().turn_to(Angle::towards(x, y)).into());
        add(math::distance(x, y).into());
        add(math::approach(y, x, 40).into());
        add(HitBox::new(200, 90)
            .touches(HitBox::new(50, 50), x, x / 3)
            .into());
        add(HitBox::new(200, 90).contains(x, 0).into());
        add(Rect::new(-50, 0, 200, 9).contains(x, 3).into());
        add(Rect::new(-50, 0, 200, 9)
            .overlaps(&Rect::new(x, 3, 80, 1))
            .into());
        let mut cards = [1, 2, 3, 4];
        random::shuffle(&mut cards);
        add(i32::from_be_bytes(cards));
        report(sum);
    }
}
