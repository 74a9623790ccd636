//! Rectangles, and the cutting of them that lays out a screen.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    pub fn new(x: i32, y: i32, width: i32, height: i32) -> Self {
        Self {
            x,
            y,
            width: width.max(0),
            height: height.max(0),
        }
    }

    pub fn right(self) -> i32 {
        self.x + self.width
    }

    pub fn bottom(self) -> i32 {
        self.y + self.height
    }

    pub fn contains(self, (x, y): (i32, i32)) -> bool {
        (self.x..self.right()).contains(&x) && (self.y..self.bottom()).contains(&y)
    }

    /// The strips above, below, left and right of `inner`.
    pub fn around(mut self, inner: Self) -> [Self; 4] {
        [
            self.cut_top(inner.y - self.y),
            self.cut_bottom(self.bottom() - inner.bottom()),
            self.cut_left(inner.x - self.x),
            self.cut_right(self.right() - inner.right()),
        ]
    }

    pub fn intersection(self, other: Self) -> Self {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        Self::new(
            x,
            y,
            self.right().min(other.right()) - x,
            self.bottom().min(other.bottom()) - y,
        )
    }

    pub fn inset(self, x: i32, y: i32) -> Self {
        Self::new(
            self.x + x,
            self.y + y,
            self.width - 2 * x,
            self.height - 2 * y,
        )
    }

    /// A rectangle of this size, or as much as fits, in the middle.
    pub fn centred(self, width: i32, height: i32) -> Self {
        let (width, height) = (width.min(self.width), height.min(self.height));
        Self::new(
            self.x + (self.width - width) / 2,
            self.y + (self.height - height) / 2,
            width,
            height,
        )
    }

    /// Cuts a strip off, and returns it.
    pub fn cut_top(&mut self, height: i32) -> Self {
        let strip = Self::new(self.x, self.y, self.width, height.min(self.height));
        *self = Self::new(
            self.x,
            strip.bottom(),
            self.width,
            self.height - strip.height,
        );
        strip
    }

    pub fn cut_bottom(&mut self, height: i32) -> Self {
        let mut strip = *self;
        *self = strip.cut_top(self.height - height);
        strip
    }

    pub fn cut_left(&mut self, width: i32) -> Self {
        let strip = Self::new(self.x, self.y, width.min(self.width), self.height);
        *self = Self::new(strip.right(), self.y, self.width - strip.width, self.height);
        strip
    }

    pub fn cut_right(&mut self, width: i32) -> Self {
        let mut strip = *self;
        *self = strip.cut_left(self.width - width);
        strip
    }
}
