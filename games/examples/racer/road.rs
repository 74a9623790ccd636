//! The road in perspective, made of two tables of per-line effects.
//!
//! The BG plane holds a straight, flat road twice: in its light colours, and below that in its
//! dark ones. For each row of the screen, the Y table picks a row of one or the other, which makes
//! hills and stripes, and the X table slides it sideways, which makes bends.

use crate::track;
use x4k_sdk::prelude::*;

const PICTURE: Map = map!("assets/racer/road.png", "auto");
const PICTURE_ROWS: i16 = 128;
/// The dot of the plane at the screen's left edge, when the road is in the middle.
const CENTRED: i16 = 512 - 192;
/// A row of the plane with nothing on it or on the 256 below.
const EMPTY_ROW: i16 = 2 * PICTURE_ROWS;
const STRIPE_LENGTH: u16 = 64;

/// The tables cover the rows from this one down.
const TOP: i16 = 112;
const ROWS: usize = 256 - TOP as usize;
/// So many rows share a look at the track, which changes slowly.
const BAND: i16 = 8;

/// A thing's *scale* is this divided by its distance from the camera. Something 256 units wide is
/// as many dots wide as its scale.
const FOCUS: u16 = 32_768;
/// The scales of the picture's first and last rows.
const FARTHEST: i16 = 8;
const NEAREST: i16 = FARTHEST + PICTURE_ROWS - 1;
/// Things come into view a little before the road ends. Farther ones would not be worth their time.
pub const VIEW_DISTANCE: u16 = 2816;

in_assets! {
    static DISTANCES: [u16; 256] = {
        let mut distances = [0; 256];
        let mut scale = 1;
        while scale < 256 {
            distances[scale] = FOCUS / scale as u16;
            scale += 1;
        }
        distances
    };
}

pub fn load() {
    PICTURE.load();
    Plane::Front.clear();
    Plane::Front.draw(PICTURE, 0, 0);
    Plane::Front.scroll(0, EMPTY_ROW);
}

/// The road as one frame shows it.
pub struct Road {
    /// Longer than need be, so that a `u8` indexes them unchecked.
    xs: [i16; 256],
    ys: [i16; 256],
    /// The row of the tables that shows each scale, down to `last_scale`.
    rows: [u8; 257],
    last_scale: i16,
    /// The row of the screen where it ends.
    pub horizon: i16,
}

impl Road {
    pub const UNSEEN: Self = Self {
        xs: [0; 256],
        ys: [0; 256],
        rows: [0; 257],
        last_scale: 0,
        horizon: 0,
    };

    /// Works up the screen from the bottom, and so away from the camera.
    pub fn show(&mut self, camera: u16, across: i16) {
        let (mut scale, mut step) = (Fixed::new(NEAREST), Fixed::ONE);
        let mut x = Fixed::new(CENTRED) + sideways(across, scale);
        let mut lean = Fixed::ZERO;
        let mut row = ROWS as u8;
        'road: while row != 0 {
            let segment = track::segment_at(position(camera, scale));
            lean += segment.bend * BAND;
            step += segment.dip * BAND;
            let slide = lean + sideways(across, step);
            for _ in 0..BAND {
                let whole = scale.floor();
                if whole < FARTHEST {
                    break 'road;
                }
                row -= 1;
                let shade = (position(camera, scale) & STRIPE_LENGTH)
                    * (PICTURE_ROWS as u16 / STRIPE_LENGTH);
                self.xs[usize::from(row)] = x.floor();
                self.ys[usize::from(row)] =
                    whole + shade as i16 - i16::from(row) - (FARTHEST + TOP);
                // Where the road falls away, a row may skip a scale.
                let shown = usize::from(whole as u8);
                (self.rows[shown], self.rows[shown + 1]) = (row, row);
                (x, scale) = (x - slide, scale - step);
            }
        }
        self.ys[..row.into()].fill(EMPTY_ROW);
        (self.last_scale, self.horizon) = (scale.floor() + 2, TOP + i16::from(row));
        rows::scroll_x(Plane::Front.layer(), TOP, &self.xs[..ROWS]);
        rows::scroll_y(Plane::Front, TOP, &self.ys[..ROWS]);
    }

    /// Where a point on the ground is on the screen, and its scale, if it is in view.
    pub fn project(&self, distance: u16, across: i16) -> Option<(i16, i16, u8)> {
        let scale = (FOCUS / distance.max(1)) as i16;
        if !(self.last_scale..=NEAREST).contains(&scale) {
            return None;
        }
        let row = self.rows[usize::from(scale as u8)];
        let x = 512 - self.xs[usize::from(row)] + sideways(across, Fixed::new(scale)).floor();
        Some((x, TOP + i16::from(row), scale as u8))
    }
}

/// The place on the track that has a scale.
#[inline(always)]
fn position(camera: u16, scale: Fixed) -> u16 {
    camera.wrapping_add(DISTANCES[usize::from(scale.floor() as u8)])
}

/// How wide so many units across the road look at a scale.
fn sideways(across: i16, scale: Fixed) -> Fixed {
    Fixed::from_bits((i32::from(across) * i32::from((scale << 7).floor())) << 1)
}
