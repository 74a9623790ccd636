//! Has the X server enlarge a picture (RENDER), which it does on the graphics card if there is one.

use anyhow::{Context, Result};
use x11rb::connection::Connection;
use x11rb::protocol::render::{self, ConnectionExt as _, CreatePictureAux, PictOp, Transform};
use x11rb::protocol::xproto::{self, ConnectionExt as _};
use x11rb::rust_connection::RustConnection;

use x4k_player::ui::Rect;

/// In RENDER's fixed point.
const ONE: i32 = 1 << 16;

pub struct Enlarger {
    window: xproto::Window,
    depth: u8,
    format: render::Pictformat,
    target: render::Picture,
    /// The picture at its own size, as a pixmap and as RENDER's view of that.
    pixmap: xproto::Pixmap,
    source: render::Picture,
    size: Option<(u16, u16)>,
}

/// For a part of a window, whose coordinates fit in 16 bits.
pub fn rectangle(rect: Rect) -> xproto::Rectangle {
    xproto::Rectangle {
        x: rect.x as i16,
        y: rect.y as i16,
        width: rect.width as u16,
        height: rect.height as u16,
    }
}

/// The step through the picture for each pixel of the view. There is one only if every dot is a
/// whole number of pixels, and the step's rounding cannot add up to half a pixel.
pub fn step(dots: usize, pixels: i32) -> Option<i32> {
    let factor = pixels.checked_div(dots as i32)?;
    let is_exact = factor > 0 && factor * dots as i32 == pixels && pixels * factor < ONE;
    is_exact.then(|| (ONE + factor / 2) / factor)
}

impl Enlarger {
    pub fn new(x: &RustConnection, window: xproto::Window, depth: u8) -> Result<Self> {
        x.render_query_version(0, 11)?.reply()?;
        let visual = x.get_window_attributes(window)?.reply()?.visual;
        let screens = x.render_query_pict_formats()?.reply()?.screens;
        let depths = screens.iter().flat_map(|screen| &screen.depths);
        let found = (depths.flat_map(|depth| &depth.visuals)).find(|each| each.visual == visual);
        let (format, target) = (found.context("no format")?.format, x.generate_id()?);
        x.render_create_picture(target, window, format, &CreatePictureAux::new())?
            .check()?;
        Ok(Self {
            window,
            depth,
            format,
            target,
            pixmap: x.generate_id()?,
            source: x.generate_id()?,
            size: None,
        })
    }

    /// Where a picture of this size is to be put.
    pub fn pixmap(&mut self, x: &RustConnection, size: (u16, u16)) -> Result<xproto::Pixmap> {
        if self.size != Some(size) {
            if self.size.replace(size).is_some() {
                x.render_free_picture(self.source)?;
                x.free_pixmap(self.pixmap)?;
            }
            x.create_pixmap(self.depth, self.pixmap, self.window, size.0, size.1)?;
            x.render_create_picture(
                self.source,
                self.pixmap,
                self.format,
                &CreatePictureAux::new(),
            )?;
        }
        Ok(self.pixmap)
    }

    /// Draws the pixmap over `view`. The filter is RENDER's default, the nearest dot.
    pub fn enlarge(&self, x: &RustConnection, steps: (i32, i32), view: Rect) -> Result<()> {
        let transform = Transform {
            matrix11: steps.0,
            matrix22: steps.1,
            matrix33: ONE,
            ..Transform::default()
        };
        x.render_set_picture_transform(self.source, transform)?;
        let view = rectangle(view);
        x.render_composite(
            PictOp::SRC,
            self.source,
            x11rb::NONE,
            self.target,
            0,
            0,
            0,
            0,
            view.x,
            view.y,
            view.width,
            view.height,
        )?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_is_given_only_if_every_pixel_gets_its_own_dot() {
        let mut given = 0;
        for (dots, factor) in (1..=1024).flat_map(|dots| (1..=20).map(move |factor| (dots, factor)))
        {
            let Some(step) = step(dots as usize, dots * factor) else {
                continue;
            };
            given += 1;
            // The error is greatest at the two edges of the last dot.
            for pixel in [(dots - 1) * factor, dots * factor - 1] {
                assert_eq!(
                    (pixel * step + step / 2 - 1) / ONE,
                    dots - 1,
                    "{dots} x {factor}"
                );
            }
        }
        assert!(given > 10_000);
        assert_eq!([step(384, 1151), step(384, 300), step(0, 8)], [None; 3]);
    }
}
