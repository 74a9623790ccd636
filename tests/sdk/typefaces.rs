//! Latin-1 letters, and fonts of a game's own.

use x4k_console::Console;
use x4k_tests::Play;

use crate::{assert_picture, build, look, noise, png, rgb, start};

fn ink(console: &Console, number: u32) -> u32 {
    rgb(console.peek_word(0xE8_2200 + 2 * number).unwrap())
}

#[test]
fn each_latin_letter_has_a_glyph_of_its_own_in_every_font() {
    let letters = String::from_iter(
        ('A'..='Z')
            .chain('a'..='z')
            .chain('À'..='ÿ')
            .filter(|&it| it != '×'),
    );
    for (font, width, height) in [("Small", 8, 8), ("Large", 8, 16), ("Wide", 16, 16)] {
        let mut console = start(&format!(
            r#"draw::style(Style::PLAIN.font(Font::{font}));
            let (mut x, mut y) = (0, 0);
            for letter in "{letters}漢".chars() {{
                text::character(x, y, letter);
                (x, y) = if x == 15 * 16 {{ (0, y + 16) }} else {{ (x + 16, y) }};
            }}
            text!("{{at 0 200}}é").show().character('|');
            text!("{{at 0 220}}e").show().character('|');
            look();"#
        ));
        look(&mut console);
        let glyph = |left: usize, top: usize| {
            let dots = (0..width * height).map(|dot| (left + dot % width, top + dot / width));
            Vec::from_iter(dots.map(|(x, y)| console.pixel(x, y)))
        };
        let mut seen = std::collections::HashMap::new();
        for (index, letter) in letters.chars().chain(['漢']).enumerate() {
            let twin = seen.insert(glyph(index % 16 * 16, index / 16 * 16), letter);
            assert_eq!(twin, None, "{font}: {letter}");
        }
        assert_eq!(seen[&glyph(0, 200)], 'é');
        assert_eq!(glyph(width, 200), glyph(width, 220));
    }
}

/// 0 is paper, 1 the shadow, and 30 the ink.
fn shade(x: usize, y: usize) -> usize {
    [0, 1, 30][noise(x, y, 3)]
}

#[test]
fn a_font_of_any_size_is_drawn_in_the_pens_colours_and_erased() {
    for (width, height, scale) in [(8, 8, 1), (5, 7, 1), (16, 8, 2), (11, 19, 1), (6, 9, 3)] {
        let source = format!(
            r#"font!("a.png", "frame {width}x{height}, letters comma A-B Ж").select();
            draw::style(Style::PLAIN.own_font().paper(Ink::BLUE).shadow(Ink::RED));
            const TEXT: Text = text!("{{at 100 3}}{{own}}{{scale {scale}}}{{right}}жB,\nA");
            TEXT.show();
            look();
            draw::paper(Ink::CLEAR);
            TEXT.erase();
            look();"#
        );
        let mut console = Console::new(build(&source, &[("a.png", png(width * 4, height, shade))]));
        look(&mut console);
        assert_picture(&console, &source, (120, 80), |x, y| {
            let (Some(back), Some(y)) = (99usize.checked_sub(x), y.checked_sub(3)) else {
                return 0;
            };
            let (back, line, y) = (
                back / scale,
                y / scale / (height + 4),
                y / scale % (height + 4),
            );
            let frames: &[usize] = [&[0, 2, 3][..], &[1]].get(line).unwrap_or(&&[][..]);
            match frames.get(back / width).filter(|_| y < height) {
                None => 0,
                Some(frame) => match shade((frame + 1) * width - 1 - back % width, y) {
                    0 => ink(&console, 3),
                    1 => ink(&console, 8),
                    _ => ink(&console, 5),
                },
            }
        });
        look(&mut console);
        assert_picture(&console, "erased", (120, 80), |_, _| 0);
    }
}

#[test]
fn proportional_letters_close_up_but_digits_keep_their_columns() {
    // Bars on opaque paper: `0` is 4 dots wide, `1` 2, `i` 1 and `m` 6.
    let bars = |x: usize, _| {
        if (1..=[4, 2, 1, 6][x / 8]).contains(&(x % 8)) {
            2
        } else {
            30
        }
    };
    let cartridge = build(
        r#"font!("a.png", "letters 01im, proportional").select();
        text!("{at 0 0}im{2}i?").show().number(1);
        look();"#,
        &[("a.png", png(32, 8, bars))],
    );
    let mut console = Console::new(cartridge);
    look(&mut console);
    let row =
        |y| String::from_iter((0..30).map(|x| if console.pixel(x, y) == 0 { '.' } else { '#' }));
    assert_eq!(row(0), "#.######.......##..#.#######..");
    assert_eq!(row(1), "#.######.......##..#.#.....#..");
}
