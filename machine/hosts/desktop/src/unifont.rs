//! GNU Unifont, for the player's text beyond Latin-1.

use std::cell::RefCell;

use unifont_bitmap::Unifont;
use x4k_player::ui::Glyph;

thread_local! {
    /// It unpacks each block of characters as that is first asked for.
    static UNIFONT: RefCell<Box<Unifont>> = RefCell::new(Box::new(Unifont::open()));
}

pub fn glyph(letter: char) -> Glyph {
    UNIFONT.with_borrow_mut(|unifont| {
        let bitmap = unifont.load_bitmap(letter.into());
        let (width, bytes) = (bitmap.get_dimensions().0, bitmap.get_bytes());
        let rows = std::array::from_fn(|y| match width {
            8 => u16::from_be_bytes([bytes[y], 0]),
            _ => u16::from_be_bytes([bytes[2 * y], bytes[2 * y + 1]]),
        });
        Glyph { width, rows }
    })
}

#[cfg(test)]
mod tests {
    use x4k_player::ui::{Canvas, Font, Rect, use_glyphs};

    fn drawn(font: Font, width: i32, text: &str) -> Vec<u32> {
        let mut canvas = Canvas::new((400, 32));
        canvas.text(Rect::new(0, 0, width, 32), font, 0xff_ff_ff, text);
        canvas.pixels().to_vec()
    }

    #[test]
    fn each_character_of_any_script_has_its_own_shape() {
        use_glyphs(super::glyph);
        for font in [Font::SMALL, Font::BOLD, Font::TITLE] {
            let letters = " \u{fffd}aéЖあア連鎖한←";
            let mut shapes = Vec::from_iter(
                letters
                    .chars()
                    .map(|letter| drawn(font, 400, &letter.to_string())),
            );
            shapes.sort();
            shapes.dedup();
            assert_eq!(shapes.len(), letters.chars().count());
        }
    }

    #[test]
    fn wide_characters_that_do_not_fit_give_way_to_dots() {
        use_glyphs(super::glyph);
        let (font, title) = (Font::TITLE, "星のゲーム");
        let width = font.width_of(title);
        assert_eq!(width, 5 * 32);
        assert!(drawn(font, width, title) == drawn(font, 400, title));
        assert!(drawn(font, width - 1, title) == drawn(font, 400, "星のゲ..."));
    }
}
