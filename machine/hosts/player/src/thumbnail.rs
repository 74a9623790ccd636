//! A console's picture, kept without the console.

use x4k_console::{Console, Picture};

use crate::ui::{Canvas, Rect, Scaling};

pub struct Thumbnail {
    picture: Picture,
    aspect: f64,
}

impl Thumbnail {
    pub fn of(console: &Console) -> Self {
        Self {
            picture: console.picture().clone(),
            aspect: console.chips().video.timing().picture_aspect(),
        }
    }

    /// As large as fits.
    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let size = (self.picture.width(), self.picture.height());
        canvas.picture(&self.picture, area.place(size, self.aspect, Scaling::Fit));
    }
}
