//! The pixels of a surface, as `0x00RRGGBB`.

use std::ops::DerefMut;

use super::Rect;

pub struct Canvas {
    pixels: Box<dyn DerefMut<Target = [u32]>>,
    bounds: Rect,
}

/// `weight` 256ths of the way from one colour to the other.
pub fn mix(from: u32, to: u32, weight: u32) -> u32 {
    let lanes = |mask: u32| ((from & mask) * (256 - weight) + (to & mask) * weight) >> 8 & mask;
    lanes(0xff_00ff) | lanes(0x00_ff00)
}

impl Canvas {
    pub fn new((width, height): (usize, usize)) -> Self {
        Self::over(vec![0; width * height], (width, height))
    }

    /// A canvas in memory that comes from elsewhere.
    pub fn over(
        pixels: impl DerefMut<Target = [u32]> + 'static,
        (width, height): (usize, usize),
    ) -> Self {
        Self {
            pixels: Box::new(pixels),
            bounds: Rect::new(0, 0, width as i32, height as i32),
        }
    }

    pub fn size(&self) -> (usize, usize) {
        (self.bounds.width as usize, self.bounds.height as usize)
    }

    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    pub fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    pub fn pixels_mut(&mut self) -> &mut [u32] {
        &mut self.pixels
    }

    /// The rows of the part of `rect` that is on the canvas.
    pub fn rows(&mut self, rect: Rect) -> impl Iterator<Item = &mut [u32]> {
        let rect = rect.intersection(self.bounds);
        let height = if rect.width == 0 {
            0
        } else {
            rect.height as usize
        };
        let rows = self
            .pixels
            .chunks_exact_mut(self.bounds.width.max(1) as usize);
        rows.skip(rect.y as usize)
            .take(height)
            .map(move |row| &mut row[rect.x as usize..rect.right() as usize])
    }

    pub fn fill(&mut self, rect: Rect, colour: u32) {
        self.rows(rect).for_each(|row| row.fill(colour));
    }

    /// Fills `outer`, but for `inner`.
    pub fn fill_around(&mut self, outer: Rect, inner: Rect, colour: u32) {
        for strip in outer.around(inner) {
            self.fill(strip, colour);
        }
    }

    pub fn outline(&mut self, rect: Rect, thickness: i32, colour: u32) {
        self.fill_around(rect, rect.inset(thickness, thickness), colour);
    }

    /// Covers with a colour of `opacity` 256ths.
    pub fn tint(&mut self, rect: Rect, colour: u32, opacity: u32) {
        self.rows(rect)
            .flatten()
            .for_each(|pixel| *pixel = mix(*pixel, colour, opacity));
    }

    pub fn blend_pixel(&mut self, x: i32, y: i32, colour: u32, opacity: u32) {
        if self.bounds.contains((x, y)) {
            let pixel = &mut self.pixels[(y * self.bounds.width + x) as usize];
            *pixel = mix(*pixel, colour, opacity);
        }
    }
}
