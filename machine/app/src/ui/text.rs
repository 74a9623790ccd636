//! Text on a canvas: Noto Sans Mono, which has Latin-1. Other characters show as U+FFFD.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::{Canvas, Rect};

#[derive(Clone, Copy)]
pub struct Font(FontWeight, RasterHeight);

impl Font {
    pub const SMALL: Self = Self(FontWeight::Regular, RasterHeight::Size16);
    pub const BODY: Self = Self(FontWeight::Regular, RasterHeight::Size20);
    pub const BOLD: Self = Self(FontWeight::Bold, RasterHeight::Size20);
    pub const TITLE: Self = Self(FontWeight::Bold, RasterHeight::Size32);

    pub fn height(self) -> i32 {
        self.1.val() as i32
    }

    /// Every character is as wide.
    pub fn advance(self) -> i32 {
        get_raster_width(self.0, self.1) as i32
    }

    pub fn width_of(self, text: &str) -> i32 {
        text.chars().count() as i32 * self.advance()
    }
}

/// Breaks at spaces where it can, and keeps the text's own lines and indents.
fn wrap(text: &str, columns: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for line in text.lines() {
        let letters: Vec<char> = line.chars().collect();
        let mut rest = &letters[..];
        while rest.len() > columns {
            let space = rest[..=columns]
                .iter()
                .rposition(|letter| *letter == ' ')
                .filter(|at| *at > 0);
            lines.push(rest[..space.unwrap_or(columns)].iter().collect());
            rest = &rest[space.map_or(columns, |at| at + 1)..];
        }
        lines.push(rest.iter().collect());
    }
    lines
}

impl Canvas {
    /// One line, from the left of `area` and midway down it. What does not fit ends in dots.
    pub fn text(&mut self, area: Rect, font: Font, colour: u32, text: &str) {
        let room = (area.width / font.advance()) as usize;
        let kept = if text.chars().nth(room).is_some() {
            room.saturating_sub(3)
        } else {
            room
        };
        let top = area.y + (area.height - font.height()) / 2;
        if area.height < font.height() {
            return;
        }
        for (column, letter) in text.chars().take(room).enumerate() {
            let letter = match letter {
                _ if column >= kept => '.',
                ' ' | '\t' | '\n' => continue,
                _ => letter,
            };
            let glyph = get_raster(letter, font.0, font.1)
                .or_else(|| get_raster('\u{fffd}', font.0, font.1));
            let left = area.x + column as i32 * font.advance();
            for (y, row) in (top..).zip(glyph.iter().flat_map(|glyph| glyph.rows())) {
                for (x, &coverage) in (left..).zip(row).filter(|(_, coverage)| **coverage != 0) {
                    self.blend_pixel(x, y, colour, u32::from(coverage) + 1);
                }
            }
        }
    }

    pub fn text_right(&mut self, mut area: Rect, font: Font, colour: u32, text: &str) {
        self.text(area.cut_right(font.width_of(text)), font, colour, text);
    }

    pub fn text_centred(&mut self, area: Rect, font: Font, colour: u32, text: &str) {
        self.text(
            area.centred(font.width_of(text), area.height),
            font,
            colour,
            text,
        );
    }

    /// Wraps the text into the top of `area`, and cuts off what it used.
    pub fn paragraph(&mut self, area: &mut Rect, font: Font, colour: u32, text: &str) {
        for line in wrap(text, (area.width / font.advance()).max(1) as usize) {
            self.text(area.cut_top(font.height() + 3), font, colour, &line);
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn lines_break_at_spaces_or_where_they_must() {
        assert_eq!(
            super::wrap("one two three\n\n  abcdefghi", 7),
            ["one two", "three", "", " ", "abcdefg", "hi"]
        );
    }
}
