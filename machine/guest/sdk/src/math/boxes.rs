//! Rectangles, for layout and for collisions.

/// A rectangle of whole dots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Rect {
    pub x: i16,
    pub y: i16,
    pub width: i16,
    pub height: i16,
}

impl Rect {
    /// A rectangle from its top left corner and its size.
    pub const fn new(x: i16, y: i16, width: i16, height: i16) -> Self {
        Self {
            x,
            y,
            width,
            height,
        }
    }

    /// Whether a dot is inside.
    pub const fn contains(&self, x: i16, y: i16) -> bool {
        (x.wrapping_sub(self.x) as u16) < self.width as u16
            && (y.wrapping_sub(self.y) as u16) < self.height as u16
    }

    /// Whether two rectangles, neither of them empty, share a dot.
    pub const fn overlaps(&self, other: &Self) -> bool {
        self.x < other.x + other.width
            && other.x < self.x + self.width
            && self.y < other.y + other.height
            && other.y < self.y + self.height
    }
}

/// The size of a box around something's centre.
///
/// ```
/// use x4k_sdk::HitBox;
///
/// const SHIP: HitBox = HitBox::new(8, 4);
/// const ROCK: HitBox = HitBox::new(16, 16);
/// assert!(SHIP.touches(ROCK, 11, -9));
/// assert!(!SHIP.touches(ROCK, 12, 0));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HitBox {
    half_width: i16,
    half_height: i16,
}

impl HitBox {
    /// A box of an even width and height.
    pub const fn new(width: i16, height: i16) -> Self {
        Self {
            half_width: width / 2,
            half_height: height / 2,
        }
    }

    /// Whether the point (`dx`, `dy`) from its centre is strictly inside.
    pub const fn contains(self, dx: i16, dy: i16) -> bool {
        dx.unsigned_abs() < self.half_width as u16 && dy.unsigned_abs() < self.half_height as u16
    }

    /// Whether it overlaps `other`, whose centre is (`dx`, `dy`) from its own.
    pub const fn touches(self, other: Self, dx: i16, dy: i16) -> bool {
        Self {
            half_width: self.half_width + other.half_width,
            half_height: self.half_height + other.half_height,
        }
        .contains(dx, dy)
    }
}
