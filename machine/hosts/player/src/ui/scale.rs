//! From the console's picture to the window's pixels.

use x4k_console::Picture;
use x4k_settings::Scaling;

use super::canvas::mix;
use super::{Canvas, Rect};

/// How far whole-number scaling may stray from the true shape, as a ratio.
const ASPECT_TOLERANCE: f64 = 1.15;
/// How much of the width or height that would fit it must still use.
const MIN_FILL: f64 = 0.7;
const SCAN_LINE_DARKNESS: u32 = 96;

impl Rect {
    /// Where in this area a picture goes.
    pub fn place(self, (width, height): (usize, usize), aspect: f64, scaling: Scaling) -> Self {
        let fit_height = f64::from(self.height).min(f64::from(self.width) / aspect);
        let fit = self.centred(
            (fit_height * aspect).round() as i32,
            fit_height.round() as i32,
        );
        let (width, height) = (width.max(1) as i32, height.max(1) as i32);
        let even = (1..=self.height / height).rev().find_map(|down| {
            let ideal_width = f64::from(down * height) * aspect;
            let across = ((ideal_width / f64::from(width)).round() as i32).min(self.width / width);
            let error = f64::from(across * width) / ideal_width;
            (error.max(1.0 / error) <= ASPECT_TOLERANCE)
                .then(|| self.centred(across * width, down * height))
        });
        even.filter(|even| {
            scaling == Scaling::Even && f64::from(even.height) >= MIN_FILL * fit_height
        })
        .unwrap_or(fit)
    }
}

/// For each target pixel: two source pixels, and the second's weight in 256ths.
fn taps(source: usize, target: usize) -> impl Iterator<Item = (usize, usize, u32)> {
    (0..target).map(move |at| {
        // In units of which a source pixel has `target`, and a target pixel `source`.
        let (start, end) = (at * source, (at + 1) * source);
        if source > target {
            (
                (start + source / 4) / target,
                (end - source / 4 - 1) / target,
                128,
            )
        } else {
            let (first, second) = (start / target, (end - 1) / target);
            let weight = if first == second {
                0
            } else {
                (end - second * target) * 256 / source
            };
            (first, second, weight as u32)
        }
    })
}

impl Canvas {
    /// Stretches `width`-wide rows of pixels over `target`, which must lie on the canvas.
    pub fn stretch(&mut self, pixels: &[u32], width: usize, target: Rect) {
        let target = target.intersection(self.bounds());
        if pixels.is_empty() || target.width == 0 {
            return;
        }
        let columns: Vec<_> = taps(width, target.width as usize).collect();
        let widen = |number: usize, (held, row): &mut (usize, Vec<u32>)| {
            if std::mem::replace(held, number) != number {
                widen_row(&pixels[number * width..][..width], &columns, row);
            }
        };
        let [mut upper, mut lower] = [(); 2].map(|()| (usize::MAX, vec![0; columns.len()]));
        let rows = taps(pixels.len() / width, target.height as usize);
        for (row, (first, second, weight)) in self.rows(target).zip(rows) {
            if lower.0 == first {
                std::mem::swap(&mut upper, &mut lower);
            }
            widen(first, &mut upper);
            row.copy_from_slice(&upper.1);
            if weight != 0 {
                widen(second, &mut lower);
                row.iter_mut()
                    .zip(&lower.1)
                    .for_each(|(pixel, below)| *pixel = mix(*pixel, *below, weight));
            }
        }
    }

    pub fn picture(&mut self, picture: &Picture, target: Rect) {
        self.stretch(picture.pixels(), picture.width(), target);
    }

    pub fn picture_on_black(&mut self, picture: &Picture, target: Rect) {
        self.fill_around(self.bounds(), target, 0);
        self.picture(picture, target);
    }

    /// Darkens the last line of each of a picture's rows, if they are two lines high or more.
    pub fn scan_lines(&mut self, target: Rect, rows: usize) {
        if target.height as usize >= 2 * rows {
            for row in 1..=rows as i32 {
                let y = target.y + row * target.height / rows as i32 - 1;
                self.tint(
                    Rect {
                        y,
                        height: 1,
                        ..target
                    },
                    0,
                    SCAN_LINE_DARKNESS,
                );
            }
        }
    }
}

fn widen_row(source: &[u32], columns: &[(usize, usize, u32)], row: &mut [u32]) {
    /// A constant factor lets the copies be unrolled.
    fn repeat<const FACTOR: usize>(source: &[u32], row: &mut [u32]) {
        row.as_chunks_mut()
            .0
            .iter_mut()
            .zip(source)
            .for_each(|(dots, &colour)| *dots = [colour; FACTOR]);
    }
    match (row.len() / source.len(), row.len() % source.len()) {
        (2, 0) => repeat::<2>(source, row),
        (3, 0) => repeat::<3>(source, row),
        (4, 0) => repeat::<4>(source, row),
        _ => {
            for (pixel, &(first, second, weight)) in row.iter_mut().zip(columns) {
                *pixel = mix(source[first], source[second], weight);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use x4k_console::video::Timing;

    use super::*;

    #[test]
    fn modes_get_even_pixels_where_their_shape_allows() {
        let square_256 = Timing::new([69, 6, 19, 51, 567, 5, 40, 552, 27], 0x11, true);
        let wide_256 = Timing::new([45, 4, 6, 38, 567, 5, 40, 552, 27], 0x10, false);
        let wide_512 = Timing::new([91, 9, 17, 81, 567, 5, 40, 552, 27], 0x15, false);
        for (timing, window, expected) in [
            (Timing::DEFAULT, (1152, 768), (1152, 768)),
            (Timing::DEFAULT, (1920, 1080), (1536, 1024)),
            (square_256, (1152, 768), (768, 768)),
            (wide_256, (1152, 768), (1024, 768)),
            (wide_512, (1152, 768), (1152, 757)),
            (Timing::DEFAULT, (300, 300), (300, 200)),
        ] {
            let area = Rect::new(0, 0, window.0, window.1);
            let placed = area.place(
                timing.picture_size(),
                timing.picture_aspect(),
                Scaling::Even,
            );
            assert_eq!((placed.width, placed.height), expected);
        }
    }

    #[test]
    fn only_the_pixel_between_two_dots_is_blended() {
        let mut canvas = Canvas::new((5, 2));
        canvas.stretch(&[0, 0xfe], 2, canvas.bounds());
        assert_eq!(canvas.pixels(), [0, 0, 0x7f, 0xfe, 0xfe].repeat(2));
    }
}
