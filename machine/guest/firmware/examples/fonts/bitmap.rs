//! One glyph's dots, and the firmware's way of storing them.

#[derive(Clone)]
pub struct Bitmap {
    width: usize,
    height: usize,
    dots: Vec<bool>,
}

impl Bitmap {
    pub fn new(width: usize, height: usize, dot: impl Fn(usize, usize) -> bool) -> Self {
        let dots = (0..width * height).map(|index| dot(index % width, index / width));
        Self {
            width,
            height,
            dots: dots.collect(),
        }
    }

    fn dot(&self, x: usize, y: usize) -> bool {
        x < self.width && y < self.height && self.dots[y * self.width + x]
    }

    pub fn stretched(&self, across: usize, down: usize) -> Self {
        Self::new(self.width * across, self.height * down, |x, y| {
            self.dot(x / across, y / down)
        })
    }

    /// Doubles strokes inwards, wherever that closes no gap, so that letters still stand apart.
    pub fn thickened(&self) -> Self {
        Self::new(self.width, self.height, |x, y| {
            let at = |offset: isize| self.dot(x.wrapping_add_signed(offset), y);
            let from_left = x <= 4 && at(-1) && !at(-2) && !at(1) && !(x >= 3 && at(2));
            let from_right = x >= 3 && at(1) && !at(2) && !at(-1) && !at(-2);
            at(0) || from_left || from_right
        })
    }

    pub fn transposed(&self) -> Self {
        Self::new(self.height, self.width, |x, y| self.dot(y, x))
    }

    /// Its 8x8 blocks, a column at a time. Each is four masks: nothing, ink, shadow, and both.
    pub fn blocks(&self, solid_shadow: bool) -> Vec<u8> {
        let shadow = Self::new(self.width, self.height, |x, y| {
            let (left, above) = (x.wrapping_sub(1), y.wrapping_sub(1));
            let beside = self.dot(left, y) || self.dot(x, above);
            !self.dot(x, y) && (self.dot(left, above) || solid_shadow && beside)
        });
        let mut bytes = Vec::new();
        for left in (0..self.width).step_by(8) {
            for top in (0..self.height).step_by(8) {
                for (with_ink, with_shadow) in [(0, 0), (!0, 0), (0, !0), (!0, !0)] {
                    bytes.extend((top..top + 8).map(|y| {
                        self.byte(left, y) & with_ink | shadow.byte(left, y) & with_shadow
                    }));
                }
            }
        }
        bytes
    }

    fn byte(&self, left: usize, y: usize) -> u8 {
        (left..left + 8).fold(0, |bits, x| bits << 1 | u8::from(self.dot(x, y)))
    }
}
