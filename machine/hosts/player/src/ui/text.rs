//! Lines and paragraphs of text on a canvas.

use super::{Canvas, Font, Rect};

const ELLIPSIS: &str = "...";
const LINE_GAP: i32 = 3;

/// The longest start of `text` that is no wider than `width`.
fn fitting(text: &str, font: Font, mut width: i32) -> &str {
    let overflows = |letter| {
        width -= font.letter_width(letter);
        width < 0
    };
    &text[..text.find(overflows).unwrap_or(text.len())]
}

/// Breaks at spaces where it can, and keeps the text's own lines and indents.
fn wrap(text: &str, font: Font, width: i32) -> Vec<&str> {
    let mut lines = Vec::new();
    for mut rest in text.lines() {
        loop {
            // A line takes a character even if that is too wide, or the text would never end.
            let end = fitting(rest, font, width)
                .len()
                .max(rest.ceil_char_boundary(1));
            if end == rest.len() {
                break lines.push(rest);
            }
            let space = rest.as_bytes()[..=end]
                .iter()
                .rposition(|&byte| byte == b' ');
            let space = space.filter(|&at| at > 0);
            lines.push(&rest[..space.unwrap_or(end)]);
            rest = &rest[space.map_or(end, |at| at + 1)..];
        }
    }
    lines
}

impl Font {
    /// What [`Canvas::paragraph`] takes of an area so wide.
    pub fn paragraph_height(self, text: &str, width: i32) -> i32 {
        (wrap(text, self, width).len() as i32).saturating_mul(self.height() + LINE_GAP)
    }
}

impl Canvas {
    /// One line, from the left of `area` and midway down it. What does not fit ends in dots.
    pub fn text(&mut self, area: Rect, font: Font, colour: u32, text: &str) {
        if area.height < font.height() {
            return;
        }
        let shown = if fitting(text, font, area.width).len() == text.len() {
            [text, ""]
        } else {
            let room = area.width - font.width_of(ELLIPSIS);
            [
                fitting(text, font, room),
                fitting(ELLIPSIS, font, area.width),
            ]
        };
        let (mut left, top) = (area.x, area.y + (area.height - font.height()) / 2);
        for letter in shown.into_iter().flat_map(str::chars) {
            font.trace(letter, |x, y, opacity| {
                self.blend_pixel(left + x, top + y, colour, opacity)
            });
            left += font.letter_width(letter);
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
        for line in wrap(text, font, area.width) {
            self.text(area.cut_top(font.height() + LINE_GAP), font, colour, line);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_at_spaces_or_where_they_must() {
        crate::ui::use_glyphs(|_| crate::ui::Glyph {
            width: 16,
            rows: [0; 16],
        });
        assert_eq!(
            wrap(
                "one two three\n\n  abcdefghi",
                Font::SMALL,
                7 * Font::SMALL.advance()
            ),
            ["one two", "three", "", " ", "abcdefg", "hi"]
        );
        assert_eq!(wrap("星のゲーム", Font::SMALL, 40), ["星の", "ゲー", "ム"]);
        assert_eq!(Font::SMALL.paragraph_height("星のゲーム", 40), 3 * 19);
        assert_eq!(wrap("星の", Font::SMALL, 0), ["星", "の"]);
    }
}
