//! Recovers Misaki's 8x8 dots from its outlines, which are squares on a grid.

use ttf_parser::{Face, OutlineBuilder};
use x4k_assets::glyph::Bitmap;

type Point = (f32, f32);

#[derive(Default)]
struct Edges {
    pen: Point,
    edges: Vec<(Point, Point)>,
}

impl OutlineBuilder for Edges {
    fn move_to(&mut self, x: f32, y: f32) {
        self.pen = (x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.edges.push((self.pen, (x, y)));
        self.pen = (x, y);
    }

    fn quad_to(&mut self, _: f32, _: f32, x: f32, y: f32) {
        self.line_to(x, y);
    }

    fn curve_to(&mut self, _: f32, _: f32, _: f32, _: f32, x: f32, y: f32) {
        self.line_to(x, y);
    }

    fn close(&mut self) {}
}

pub fn glyph(face: &Face, character: char) -> Option<Bitmap> {
    let mut outline = Edges::default();
    face.outline_glyph(face.glyph_index(character)?, &mut outline);
    let dot_size = f32::from(face.units_per_em()) / 8.0;
    Some(Bitmap::new(8, 8, |column, row| {
        let x = (column as f32 + 0.5) * dot_size;
        let y = f32::from(face.ascender()) - (row as f32 + 0.5) * dot_size;
        let crossed = |(from, to): &&(Point, Point)| from.0 > x && (from.1 > y) != (to.1 > y);
        outline.edges.iter().filter(crossed).count() % 2 == 1
    }))
}
