//! The arithmetic behind the firmware's calls, written once: the firmware serves the calls with
//! it, and natively the SDK runs it directly.

/// The sine of each angle of the first quarter turn, times 16384.
static QUARTER_SINE: [i16; 65] = [
    0, 402, 804, 1205, 1606, 2006, 2404, 2801, 3196, 3590, 3981, 4370, 4756, 5139, 5520, 5897,
    6270, 6639, 7005, 7366, 7723, 8076, 8423, 8765, 9102, 9434, 9760, 10080, 10394, 10702, 11003,
    11297, 11585, 11866, 12140, 12406, 12665, 12916, 13160, 13395, 13623, 13842, 14053, 14256,
    14449, 14635, 14811, 14978, 15137, 15286, 15426, 15557, 15679, 15791, 15893, 15986, 16069,
    16143, 16207, 16261, 16305, 16340, 16364, 16379, 16384,
];

/// The arctangent of each 128th from 0 to 1, in 256ths of a turn.
static OCTANT_ANGLE: [u8; 129] = [
    0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6, 6, 7, 7, 7, 8, 8, 8, 8, 9, 9, 9,
    10, 10, 10, 11, 11, 11, 11, 12, 12, 12, 13, 13, 13, 13, 14, 14, 14, 15, 15, 15, 15, 16, 16, 16,
    17, 17, 17, 17, 18, 18, 18, 18, 19, 19, 19, 19, 20, 20, 20, 20, 21, 21, 21, 21, 22, 22, 22, 22,
    23, 23, 23, 23, 23, 24, 24, 24, 24, 25, 25, 25, 25, 25, 26, 26, 26, 26, 26, 27, 27, 27, 27, 27,
    28, 28, 28, 28, 28, 29, 29, 29, 29, 29, 29, 30, 30, 30, 30, 30, 31, 31, 31, 31, 31, 31, 32, 32,
    32, 32,
];

/// The sine, times 16384.
fn short_sine(angle: u8) -> i16 {
    let half = angle & 127;
    let magnitude = QUARTER_SINE[(if half > 64 { 128 - half } else { half }) as usize];
    if angle < 128 { magnitude } else { -magnitude }
}

pub fn sine(angle: u8) -> i32 {
    (short_sine(angle) as i32) << 2
}

pub fn wave(angle: u8, amplitude: i16) -> i16 {
    (((short_sine(angle) as i32 * amplitude as i32 + 0x2000) << 2) >> 16) as i16
}

pub fn polar(angle: u8, length: i32) -> (i32, i32) {
    // Two 16-bit multiplications for each part; the length's lowest two bits are dropped.
    let (whole, fraction) = ((length >> 16) as i16, (length as u16 >> 2) as i16);
    let scale = |factor: i16| {
        let small = ((fraction as i32 * factor as i32) << 2 >> 16) << 2;
        ((whole as i32 * factor as i32) << 2).wrapping_add(small)
    };
    (
        scale(short_sine(angle.wrapping_add(64))),
        scale(short_sine(angle)),
    )
}

pub fn arctangent(x: i16, y: i16) -> u8 {
    fn octant(short: u16, long: u16) -> u8 {
        let slope = (((short as u32) << 7) + (long >> 1) as u32) / long as u32;
        OCTANT_ANGLE[slope as u8 as usize]
    }

    let (across, down) = (x.unsigned_abs(), y.unsigned_abs());
    let mut angle = if down > across {
        64 - octant(across, down)
    } else if across != 0 {
        octant(down, across)
    } else {
        0
    };
    if x < 0 {
        angle = 128 - angle;
    }
    if y < 0 { angle.wrapping_neg() } else { angle }
}

pub fn direction(x: i32, y: i32) -> u8 {
    // Keeps the top 16 bits that matter, so that slow and distant things are aimed equally well.
    let size = x.unsigned_abs() | y.unsigned_abs();
    let shift = if size >= 1 << 23 {
        16
    } else if size >= 1 << 15 {
        8
    } else {
        0
    };
    arctangent((x >> shift) as i16, (y >> shift) as i16)
}

pub fn multiply(left: i32, right: i32) -> i32 {
    let halves = |value: i32| ((value >> 16) as u16, value as u16);
    let product = |a: u16, b: u16| a as u32 * b as u32;
    let ((left_high, left_low), (right_high, right_low)) = (halves(left), halves(right));
    // The unsigned product, less the other factor for each factor that is really negative.
    let mut high = product(left_high, right_high) as u16;
    if left < 0 {
        high = high.wrapping_sub(right_low);
    }
    if right < 0 {
        high = high.wrapping_sub(left_low);
    }
    ((high as u32) << 16)
        .wrapping_add(product(left_high, right_low))
        .wrapping_add(product(left_low, right_high))
        .wrapping_add(product(left_low, right_low) >> 16) as i32
}

/// Dividing by zero gives zero: the SDK panics before it comes to that.
pub fn divide(left: i32, right: i32) -> i32 {
    let (dividend, divisor) = (left.unsigned_abs(), right.unsigned_abs());
    if divisor == 0 {
        return 0;
    }
    let (mut quotient, mut remainder) = (dividend / divisor, dividend % divisor);
    for _ in 0..16u8 {
        quotient <<= 1;
        remainder <<= 1;
        if remainder >= divisor {
            remainder -= divisor;
            quotient |= 1;
        }
    }
    if (left < 0) == (right < 0) {
        quotient as i32
    } else {
        (quotient as i32).wrapping_neg()
    }
}

pub fn limit(value: i32, limit: i32) -> i32 {
    if value > limit {
        limit
    } else {
        value.max(limit.wrapping_neg())
    }
}

pub fn distance(x: i16, y: i16) -> u16 {
    let square = |value: u16| value as u32 * value as u32;
    let target = square(x.unsigned_abs()) + square(y.unsigned_abs());
    let (mut root, mut bit) = (0u16, 0x8000);
    while bit != 0 {
        if square(root | bit) <= target {
            root |= bit;
        }
        bit >>= 1;
    }
    root
}

pub fn approach(value: i16, target: i16, step: i16) -> i16 {
    if value < target {
        value.saturating_add(step).min(target)
    } else {
        value.saturating_sub(step).max(target)
    }
}
