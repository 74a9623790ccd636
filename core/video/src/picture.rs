//! The picture being drawn, and the last one finished.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::line::MAX_SIZE;
use crate::memory::block;
use crate::timing::Timing;

/// A frame at its logical size: one row for a doubled pair of lines, and no border.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    width: usize,
    pixels: Vec<u32>,
    sprite_loads: Vec<u8>,
}

impl Picture {
    /// From 8 to 1024.
    pub fn width(&self) -> usize {
        self.width
    }

    /// From 1 to 1024.
    pub fn height(&self) -> usize {
        self.sprite_loads.len()
    }

    /// `0x00RRGGBB`, row by row.
    pub fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    pub fn pixel(&self, x: usize, y: usize) -> u32 {
        self.pixels[y * self.width..][..self.width][x]
    }

    /// For each row, how many sprites crossed it. Those past the 32nd were not drawn.
    pub fn sprite_loads(&self) -> &[u8] {
        &self.sprite_loads
    }
}

/// Black, at the power-on size: also what a mode with no visible area gives.
impl Default for Picture {
    fn default() -> Self {
        let (width, height) = Timing::DEFAULT.picture_size();
        Self {
            width,
            pixels: vec![0; width * height],
            sprite_loads: vec![0; height],
        }
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Picture({}x{})", self.width(), self.height())
    }
}

/// The rows drawn so far. It is empty between progressive frames, which keeps snapshots small.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Canvas {
    size: (usize, usize),
    #[serde(with = "block")]
    pixels: Vec<u32>,
    #[serde(with = "block")]
    sprite_loads: Vec<u8>,
}

impl Canvas {
    fn size(&self) -> (usize, usize) {
        (self.size.0.min(MAX_SIZE) / 8 * 8, self.size.1.min(MAX_SIZE))
    }

    /// Keeps the rows already there only if the size stays the same.
    pub fn reshape(&mut self, size: (usize, usize)) {
        if size != self.size {
            self.size = size;
            self.pixels.clear();
            self.sprite_loads.clear();
        }
    }

    /// The pixels of a row, if the picture has it.
    #[inline(always)]
    pub fn row(&mut self, row: usize, sprite_load: u8) -> Option<&mut [u32]> {
        let (width, height) = self.size();
        if row >= height {
            return None;
        }
        self.grow_to(row + 1);
        self.sprite_loads[row] = sprite_load;
        Some(&mut self.pixels[row * width..][..width])
    }

    #[inline(always)]
    fn grow_to(&mut self, rows: usize) {
        self.pixels
            .resize(self.pixels.len().max(rows * self.size().0), 0);
        self.sprite_loads
            .resize(self.sprite_loads.len().max(rows), 0);
    }

    /// The first `rows`, and under them the rest of the `last` picture, dimmed.
    pub fn so_far(&self, rows: usize, last: &Picture) -> Picture {
        let (mut canvas, mut picture) = (self.clone(), Picture::default());
        canvas.finish(&mut picture, false);
        let drawn = rows * picture.width;
        let is_alike = (last.width, last.height()) == (picture.width, picture.height());
        for (at, pixel) in picture.pixels.iter_mut().enumerate().skip(drawn) {
            let earlier = if is_alike { last.pixels[at] } else { 0 };
            *pixel = earlier >> 2 & 0x3F_3F3F;
        }
        picture
    }

    /// Hands over the frame. With `keep_rows`, the next field is woven into this one.
    pub fn finish(&mut self, picture: &mut Picture, keep_rows: bool) {
        let (width, height) = self.size();
        if width == 0 || height == 0 {
            *picture = Picture::default();
            return;
        }
        self.pixels.resize(width * height, 0);
        self.sprite_loads.resize(height, 0);
        picture.width = width;
        if keep_rows {
            picture.pixels.clone_from(&self.pixels);
            picture.sprite_loads.clone_from(&self.sprite_loads);
        } else {
            std::mem::swap(&mut picture.pixels, &mut self.pixels);
            std::mem::swap(&mut picture.sprite_loads, &mut self.sprite_loads);
            self.reshape((0, 0));
        }
    }
}
