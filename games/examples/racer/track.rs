//! The course: a loop of 65,536 units, so that a `u16` goes round it.

use x4k_sdk::{Fixed, in_assets};

const SEGMENTS: usize = 1024;
const SEGMENT_BITS: u16 = 6;

#[derive(Clone, Copy)]
pub struct Segment {
    /// How much further to the right the road leans on each row than on the one below.
    pub bend: Fixed,
    /// How much more of the road each row shows than the one below: it falls away, or climbs.
    pub dip: Fixed,
}

/// Equal stretches: their bend from -4 (hard left) to 4, and their dip from -1 (uphill) to 2.
#[rustfmt::skip]
const COURSE: [(i16, i16); 32] = [
    (0, 0), (0, 0), (2, 0), (2, 0), (0, -1), (-2, 2), (-2, 0), (0, 0),
    (0, -1), (3, -1), (3, 2), (0, 1), (-3, 0), (-4, 0), (0, 0), (0, -1),
    (0, 2), (1, -1), (-1, 2), (4, 0), (4, 0), (-3, -1), (-3, 0), (0, 2),
    (0, 0), (3, 0), (-3, 0), (3, -1), (0, 2), (-4, 1), (-2, 0), (0, 0),
];

/// Eases each stretch in from the one before, over its first half.
const fn lay_out() -> [Segment; SEGMENTS] {
    const STRETCH: usize = SEGMENTS / COURSE.len();
    const EASING: i16 = STRETCH as i16 / 2;

    let mut segments = [Segment {
        bend: Fixed::ZERO,
        dip: Fixed::ZERO,
    }; SEGMENTS];
    let mut index = 0;
    while index < SEGMENTS {
        let to = COURSE[index / STRETCH];
        let from = COURSE[(index / STRETCH + COURSE.len() - 1) % COURSE.len()];
        let done = (index % STRETCH) as i16;
        let done = if done < EASING { done } else { EASING };
        segments[index] = Segment {
            bend: Fixed::from_bits((from.0 * (EASING - done) + to.0 * done) as i32 * 28),
            dip: Fixed::from_bits((from.1 * (EASING - done) + to.1 * done) as i32 * 8),
        };
        index += 1;
    }
    segments
}

in_assets! {
    static TRACK: [Segment; SEGMENTS] = lay_out();
}

pub fn segment_at(position: u16) -> &'static Segment {
    &TRACK[usize::from(position >> SEGMENT_BITS)]
}

/// Across the road, its middle is 0 and its edges are this far each way.
pub const EDGE: i16 = 384;
/// From the middle of one lane to the next.
pub const LANE: i16 = 256;
pub const PALM_SPACING: u16 = 256;

/// How far across the palm of a stretch of [`PALM_SPACING`] stands: left and right in turn.
pub fn palm_at(position: u16) -> i16 {
    const VERGE: i16 = EDGE + 150;
    if position & PALM_SPACING == 0 {
        -VERGE
    } else {
        VERGE
    }
}
