//! Text and shapes on every surface, against a plain model that draws one dot at a time.

use std::fs;

use x4k_console::Console;
use x4k_sdk::formats::glyphs;
use x4k_tests::{Play, workspace};

use crate::{assert_picture, look, rgb, start};

const SIDE: usize = 128;
const TEXT_PALETTE: u32 = 0xE8_2200;

#[derive(Clone, Copy)]
struct Pen {
    ink: u8,
    paper: Option<u8>,
    shadow: u8,
    font: &'static str,
    scale: i32,
    gradient: i32,
}

const PLAIN: Pen = Pen {
    ink: 5,
    paper: Some(0),
    shadow: 0,
    font: "small",
    scale: 1,
    gradient: 1,
};

struct Model(Vec<u8>);

impl Model {
    fn new() -> Self {
        Self(vec![0; SIDE * SIDE])
    }

    fn fill(&mut self, left: i32, top: i32, width: i32, height: i32, ink: u8) {
        let within = |start: i32, length: i32| start.max(0)..(start + length).min(SIDE as i32);
        for y in within(top, height) {
            within(left, width).for_each(|x| self.0[y as usize * SIDE + x as usize] = ink);
        }
    }

    fn print(&mut self, mut left: i32, top: i32, text: &str, pen: Pen) {
        for character in text.chars() {
            let (file, width, height) = match pen.font {
                "small" => ("small", 8, 8),
                "large" if character < 'Ā' && !"×©".contains(character) => ("narrow", 8, 16),
                _ => ("wide", 16, 16),
            };
            let font = fs::read(workspace(&format!(
                "machine/guest/firmware/fonts/{file}.bin"
            )))
            .unwrap();
            let first_block = i32::from(glyphs::number(character)) * width * height / 64;
            for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
                let block = first_block + x / 8 * (height / 8) + y / 8;
                let is_in =
                    |mask: i32| font[(block * 32 + mask * 8 + y % 8) as usize] << (x % 8) >= 128;
                let band = (y * pen.gradient + pen.gradient / 2) / height;
                let ink = match (is_in(1), is_in(2) && pen.shadow != 0) {
                    (true, _) => Some(pen.ink + band as u8),
                    (_, true) => Some(pen.shadow),
                    _ => pen.paper,
                };
                if let Some(ink) = ink {
                    self.fill(
                        left + x * pen.scale,
                        top + y * pen.scale,
                        pen.scale,
                        pen.scale,
                        ink,
                    );
                }
            }
            left += width * pen.scale;
        }
    }

    #[track_caller]
    fn check(&self, console: &mut Console, what: &str) {
        look(console);
        let shown = |ink: u8| {
            rgb(console
                .peek_word(TEXT_PALETTE + 2 * u32::from(ink))
                .unwrap())
        };
        assert_picture(console, what, (SIDE, SIDE), |x, y| {
            shown(self.0[y * SIDE + x])
        });
    }
}

/// Draws the same on the text plane, on a page and in patterns.
#[track_caller]
fn check_on_every_surface(drawing: &str, model: &Model) {
    let mut console = start(&format!(
        "for surface in [Surface::TEXT, Surface::page(Page::new(2)), Surface::patterns(9, 8)] {{
            screen::clear();
            draw::on(surface);
            {drawing}
            sprites::put(0, 0, Sprite::new(9).sized(8, 8));
            look();
        }}"
    ));
    for surface in ["text", "page", "patterns"] {
        model.check(&mut console, surface);
    }
}

#[test]
fn text_in_every_style() {
    let mut model = Model::new();
    model.fill(0, 0, 128, 128, 13);
    let boxed = Pen {
        ink: 6,
        paper: Some(3),
        shadow: 9,
        ..PLAIN
    };
    for skipped in 0..16 {
        model.print(skipped * 5, skipped / 4 * 8 + skipped % 4, "Ag", boxed);
    }
    model.print(0, 36, "ぱ★z漢", PLAIN);
    model.print(
        35,
        36,
        "Qあ",
        Pen {
            font: "large",
            ..boxed
        },
    );
    model.print(
        64,
        36,
        "W♥",
        Pen {
            font: "wide",
            paper: None,
            ..boxed
        },
    );
    model.print(3, 54, "R", Pen { scale: 2, ..boxed });
    model.print(
        21,
        54,
        "8",
        Pen {
            scale: 3,
            gradient: 4,
            ..boxed
        },
    );
    model.print(
        47,
        54,
        "ネ",
        Pen {
            font: "wide",
            scale: 4,
            ..boxed
        },
    );
    check_on_every_surface(
        r#"const BOXED: Style = Style::PLAIN.ink(Ink::YELLOW).paper(Ink::BLUE).shadow(Ink::MAROON);
        draw::ink(Ink::GREEN);
        draw::fill(0, 0, 128, 128);
        draw::style(BOXED);
        for skipped in 0..16 {
            text::print(skipped * 5, skipped / 4 * 8 + skipped % 4, "Ag");
        }
        for (style, x, y, string) in [
            (Style::PLAIN, 0, 36, "ぱ★z漢"),
            (BOXED.font(Font::Large), 35, 36, "Qあ"),
            (BOXED.font(Font::Wide).transparent(), 64, 36, "W♥"),
            (BOXED.scale(2), 3, 54, "R"),
            (BOXED.scale(3).gradient(4), 21, 54, "8"),
            (BOXED.font(Font::Wide).scale(4), 47, 54, "ネ"),
        ] {
            draw::style(style);
            text::print(x, y, string);
        }"#,
        &model,
    );
}

#[test]
fn shapes() {
    let mut model = Model::new();
    for width in 0..40 {
        model.fill(width * 3 - 20, width, width, 2, width as u8 % 16);
    }
    model.fill(30, 15, 7, 9, 0);
    for band in 0..3 {
        model.fill(0, 44 + band * 4, 70, 4, 6 + band as u8);
    }
    model.fill(80, 44, 20, 10, 5);
    model.fill(81, 45, 18, 8, 0);
    model.fill(1, 60, 38, 1, 5);
    model.fill(0, 61, 39, 18, 5);
    model.fill(1, 61, 39, 18, 2);
    model.fill(1, 79, 38, 1, 2);
    model.fill(1, 61, 38, 18, 3);
    for step in 0..=30 {
        model.fill(50 + step, 60 + (step + 1) / 3, 1, 1, 5);
        model.fill(100 - (step + 1) / 3, 90 - step, 1, 1, 5);
    }
    for (x, y) in (-9..=9).flat_map(|y| (-9..=9).map(move |x| (x, y))) {
        if x * x + y * y <= 90 {
            model.fill(5 + x, 100 + y, 1, 1, 5);
        }
    }
    model.fill(127, 127, 1, 1, 5);
    model.fill(40, 100, 8, 8, 3);
    model.fill(40, 100, 3, 2, 2);
    model.fill(40, 100, 2, 1, 5);
    check_on_every_surface(
        "for width in 0..40 {
            draw::ink(Ink(width as u8 % 16));
            draw::fill(width * 3 - 20, width, width, 2);
        }
        draw::erase(30, 15, 7, 9);
        draw::style(Style::PLAIN.ink(Ink::YELLOW).gradient(3));
        draw::fill(0, 44, 70, 12);
        draw::style(Style::PLAIN.shadow(Ink::NAVY));
        draw::paper(Ink::BLUE);
        draw::outline(80, 44, 20, 10);
        draw::panel(0, 60, 40, 20);
        draw::line(50, 60, 80, 70);
        draw::line(100, 90, 90, 60);
        draw::disc(5, 100, 9);
        draw::dot(127, 127);
        draw::icon(40, 100, &[0xC0, 0, 0, 0, 0, 0, 0, 0]);",
        &model,
    );
}

#[test]
fn drawing_far_off_a_surface_harms_nothing() {
    check_on_every_surface(
        r#"for far in [i16::MIN, -2000, -70, 1020, 2000, i16::MAX] {
            for scale in [1, 4] {
                draw::style(Style::PLAIN.font(Font::Wide).scale(scale));
                text::print(far, 200, "A");
                text::print(200, far, "A");
            }
            draw::fill(far, far, 50, 50);
            draw::fill(0, 0, far.min(0), 9);
            draw::panel(far, 0, 9, 9);
            draw::disc(0, far, 3);
            draw::dot(far, 0);
        }"#,
        &Model::new(),
    );
}

#[test]
fn numbers_and_alignment() {
    let mut model = Model::new();
    for (x, y, text) in [
        (0, 0, "4294967295"),
        (0, 8, "   0|007|-12"),
        (0, 16, "-2147483648"),
        (44, 32, "three"),
        (56, 44, "to"),
        (104, 64, "100"),
        (120, 72, "x"),
    ] {
        model.print(x, y, text, PLAIN);
    }
    let mut console = start(
        r#"text::number(0, 0, u32::MAX, 3);
        text::number(0, 8, 0, 4).character('|');
        text::zero_padded(40, 8, 7, 3).string("|").signed(-12);
        text::print(0, 16, "").signed(i32::MIN);
        draw::style(Style::PLAIN.centred());
        text::print(64, 32, "three\nto");
        draw::style(Style::PLAIN.right_aligned());
        text::number(128, 64, 100, 0);
        text::character(128, 72, 'x');
        look();"#,
    );
    model.check(&mut console, "numbers");
}

#[test]
fn markup_fills_its_fields_and_can_be_undrawn() {
    let mut console = start(
        r#"const FORM: Text = text!("{plain}{at 0 0}{04}/{3}:{5}!\n{}{{{centre}{at 64 40}{} WON");
        const NOTICE: Text = text!("{plain}{at 8 64}{paper navy}{fill 60 20}{at 16 70}HI {2}");
        text::print(0, 0, "XXXXXXXXXXXXXXX");
        FORM.show().number(42).signed(-5).choice(text!("one\n{ink white}two\nsix"), 1)
            .text(text!("あ", "in program")).string("ME");
        text!("{left}a{at 8 8}b").show_at(90, 100);
        NOTICE.show().number(9);
        look();
        NOTICE.erase();
        look();
        draw::clear();
        look();"#,
    );
    let mut model = Model::new();
    for (x, y, text) in [
        (0, 0, "0042/ -5:two  !"),
        (0, 12, "あ{"),
        (40, 40, "ME WON"),
        (90, 100, "a"),
        (98, 108, "b"),
    ] {
        model.print(x, y, text, PLAIN);
    }
    model.fill(8, 64, 60, 20, 5);
    model.print(
        16,
        70,
        "HI  9",
        Pen {
            paper: Some(2),
            ..PLAIN
        },
    );
    model.check(&mut console, "shown");
    model.fill(8, 64, 60, 20, 0);
    model.check(&mut console, "erased");
    Model::new().check(&mut console, "cleared");
}

#[test]
fn markup_styles_and_shapes_are_those_of_the_calls() {
    let mut console = start(
        r#"text!("{on page 1}{at 9 9}{ink red}{paper 2}{shadow pink}{panel 50 40}{outline 9 9}\
            {at 30 30}{disc 5}{erase 4 4}{large}{scale 2}{gradient 2}{transparent}{right}a").show();
        look();
        screen::clear();
        let style = Style::PLAIN.ink(Ink::RED).paper(Ink(2)).shadow(Ink::PINK);
        draw::on(Surface::page(Page::new(1)));
        draw::style(style);
        draw::panel(9, 9, 50, 40);
        draw::outline(9, 9, 9, 9);
        draw::disc(30, 30, 5);
        draw::erase(30, 30, 4, 4);
        draw::style(style.font(Font::Large).scale(2).gradient(2).transparent().right_aligned());
        text::print(30, 30, "a");
        look();"#,
    );
    look(&mut console);
    let by_markup = console.picture().pixels().to_vec();
    assert!(by_markup.iter().any(|&dot| dot != 0));
    look(&mut console);
    assert_picture(&console, "calls", (SIDE, SIDE), |x, y| {
        by_markup[y * 384 + x]
    });
}

#[test]
fn text_that_is_drawn_every_frame_never_flickers() {
    let mut console = start(
        r#"loop {
            text!("{plain}{paper blue}{shadow red}{at 3 0}ONE\n{scale 2}TWO\n{large}SIX").show();
        }"#,
    );
    console.wait(10);
    let first = console.picture().pixels().to_vec();
    for _ in 0..40 {
        console.wait(1);
        assert_picture(&console, "redrawn", (SIDE, SIDE), |x, y| first[y * 384 + x]);
    }
}

#[test]
fn blinking_text_is_lit_half_of_the_time() {
    let mut console = start(r#"loop { text!("{at 0 100}■").blink(); frame::present(); }"#);
    console.wait(10);
    let lit = (0..128).filter(|_| {
        console.wait(1);
        console.pixel(3, 103) != 0
    });
    assert_eq!(lit.count(), 64);
}
