//! One glyph's dots, and the firmware's way of storing them.

#[derive(Clone, Debug)]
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

    pub fn size(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    /// Whether a dot is set. None is outside the bitmap.
    pub fn dot(&self, x: usize, y: usize) -> bool {
        x < self.width && y < self.height && self.dots[y * self.width + x]
    }

    /// The dots diagonally below its own and, if `solid`, those beside and below them too.
    pub fn shadow(&self, solid: bool) -> Self {
        Self::new(self.width, self.height, |x, y| {
            let (left, above) = (x.wrapping_sub(1), y.wrapping_sub(1));
            let beside = self.dot(left, y) || self.dot(x, above);
            !self.dot(x, y) && (self.dot(left, above) || solid && beside)
        })
    }

    /// Its 8x8 blocks, a column at a time. Each is four masks: nothing, ink, shadow, and both.
    pub fn blocks(&self, shadow: &Self) -> Vec<u8> {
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
