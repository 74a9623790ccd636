//! Sheets that are padded, animated, streamed or placed automatically.

use x4k_console::Console;
use x4k_tests::{Play, workspace};

use crate::{assert_picture, build, colour, look, noise, png};

fn hero_files() -> [(&'static str, Vec<u8>); 3] {
    ["hero.aseprite", "hero.json", "hero.png"].map(|name| {
        let file = std::fs::read(workspace("tests/sheets").join(name));
        (name, file.unwrap())
    })
}

#[test]
fn an_aseprite_file_and_its_export_play_the_frames_of_the_exported_picture() {
    let files = hero_files();
    let strip = image::load_from_memory(&files[2].1).unwrap().into_rgba8();
    for file in ["hero.aseprite", "hero.json"] {
        let source = format!(
            r#"const HERO: Patterns = patterns!("{file}");
            const RUN: Animation = animation!("{file}", "run");
            HERO.load();
            trace(RUN.duration().into());
            trace(RUN.once().at(999).into());
            for ticks in [0, 5, 10, 19, 20] {{
                sprites::put(0, 0, HERO.frame(RUN.at(ticks)));
                look();
            }}"#
        );
        let mut console = Console::new(build(&source, &files));
        for (step, frame) in [2, 3, 4, 5, 2].into_iter().enumerate() {
            let traced = look(&mut console);
            assert!(step != 0 || traced == [20, 5], "{traced:?}");
            for (x, y) in (0..24 * 24).map(|dot| (dot % 24, dot / 24)) {
                let [red, green, blue, alpha] = strip[(frame * 24 + x, y)].0;
                let wanted = [0, red, green, blue].map(|level| level & alpha);
                let shown = console.pixel(x as usize, y as usize).to_be_bytes();
                let is_near = |(a, b): (&u8, u8)| a.abs_diff(b) <= 6;
                assert!(
                    shown.iter().zip(wanted).all(is_near),
                    "{file} {frame}: ({x}, {y})"
                );
            }
        }
    }
}

#[test]
fn padding_does_not_move_a_frame_that_is_flipped_or_centred() {
    let dot = |x, y| 1 + noise(x, y, 15);
    for (width, height, more) in [(24, 24, ""), (5, 11, ""), (37, 18, ", stream 2")] {
        let source = format!(
            r#"const SHEET: Patterns = patterns!("a.png", "frame {width}x{height}{more}");
            SHEET.load();
            for way in 0..8 {{
                let sprite = SHEET.sprite(1).flip_x(way & 1 != 0).flip_y(way & 2 != 0);
                if way < 4 {{
                    sprites::put(20, 20, sprite);
                }} else {{
                    sprites::put_centred(20 + {width} / 2, 20 + {height} / 2, sprite);
                }}
                look();
            }}"#
        );
        let files = [("a.png", png(width * 2, height, dot))];
        let mut console = Console::new(build(&source, &files));
        for way in 0..8 {
            look(&mut console);
            let within = |at: usize, size: usize, flip: u8| {
                let at = at.checked_sub(20).filter(|&at| at < size)?;
                Some(if way & flip == 0 { at } else { size - 1 - at })
            };
            assert_picture(
                &console,
                &format!("{width}, way {way}"),
                (80, 64),
                |x, y| {
                    let place = within(x, width, 1).zip(within(y, height, 2));
                    place.map_or(0, |(x, y)| colour(dot(width + x, y)))
                },
            );
        }
    }
}

/// The sprites change in every frame, as the beam reaches them, and each picture is checked.
#[test]
fn a_streamed_sheet_shows_each_frame_without_disturbing_those_on_the_screen() {
    let dot = |x, y: usize| 1 + noise(x, y, 15) + y / 32 % 3 * 15;
    let cartridge = build(
        r#"const BIG: Patterns = patterns!("a.png", "at 70, frame 32x32, stream 6");
        const SMALL: Patterns = patterns!("a.png", "auto");
        BIG.load();
        SMALL.load();
        look();
        for step in 0..40 {
            sprites::put(999, 0, BIG.frame(step + 100));
            sprites::put(0, 200, BIG.sprite(7));
            sprites::put(32, 200, BIG.frame(step * 3));
            sprites::put(64, 200, BIG.frame(step % 5));
            sprites::put(96, 200, SMALL.frame(step * 15));
            frame::present();
        }"#,
        &[("a.png", png(32, 32 * 150, dot))],
    );
    let mut console = Console::new(cartridge);
    look(&mut console);
    while console.pixel(0, 200) == 0 {
        console.wait(1);
    }
    for step in 0..38 {
        assert_picture(&console, &format!("step {step}"), (112, 232), |x, y| {
            let (frame, cell) = ([7, step * 3, step % 5, 0][x / 32], step * 15);
            match (x, y.wrapping_sub(200)) {
                (..96, y @ ..32) => colour(dot(x % 32, frame * 32 + y)),
                (_, y @ ..16) => colour(dot(cell % 2 * 16 + x % 16, cell / 2 * 16 + y)),
                _ => 0,
            }
        });
        console.wait(1);
    }
}

#[test]
fn automatic_places_avoid_one_that_is_named_later() {
    let cartridge = build(
        r#"let (a, b) = (patterns!("a.png", "auto"), patterns!("b.png"));
        a.load();
        b.load();
        trace((a.palette() == Palette::block(2) && b.sprite(0) == Sprite::new(1)).into());
        sprites::put(0, 0, a.sprite(0));
        sprites::put(16, 0, b.sprite(0));
        look();"#,
        &[
            ("a.png", png(16, 16, |_, _| 1)),
            ("b.png", png(16, 16, |_, _| 2)),
        ],
    );
    let mut console = Console::new(cartridge);
    assert_eq!(look(&mut console), [1]);
    assert_picture(&console, "both", (32, 16), |x, _| colour(1 + x / 16));
}
