//! A sheet's options, the other picture formats, and automatic placement.

use crate::png_file::{Png, RGB, colour, indexed, rgba};
use crate::{convert, expand, refusal, seeded, words};
use image::{Delay, DynamicImage, Frame, ImageFormat};
use proptest::prelude::*;
use std::ops::Range;
use x4k_assets::{Layout, PatternUse};

fn pattern(x: usize, y: usize) -> usize {
    (x * 5 + y * y) % 16
}

fn saved_as(format: ImageFormat, picture: &DynamicImage) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut file, format).unwrap();
    file.into_inner()
}

#[test]
fn a_key_colour_is_transparent_and_its_neighbour_is_not() {
    let keyed = |key: [u8; 3]| {
        let png = Png {
            width: 16,
            height: 16,
            kind: RGB,
            depth: 8,
            ..Png::default()
        };
        png.encode(|x, y| match pattern(x, y) {
            0 => key.map(u16::from).into(),
            number => colour(number).map(u16::from).into(),
        })
    };
    for name in ["patterns", "picture", "colours"] {
        let expected = convert(name, "", &rgba(16, 16, pattern));
        assert_eq!(
            convert(name, "transparent #FF00ff", &keyed([255, 0, 255])),
            expected
        );
    }
    let near = convert(
        "picture",
        "transparent ff00ff, colours 65536",
        &keyed([254, 0, 255]),
    );
    assert_ne!(words(&near)[4], 0);
    assert!(refusal("picture", "transparent red", &[]).contains("`transparent RRGGBB`"));
}

#[test]
fn a_font_starts_at_the_space_unless_it_says_otherwise() {
    let file = rgba(24, 8, |x, y| usize::from(x / 8 >= y));
    let font = |options| convert("font", options, &file);
    assert_eq!(font(""), font("letters space !\""));
    assert_eq!(font("first 65"), font("letters A-C"));
}

#[test]
fn a_gif_gives_frames_and_durations() {
    let mut file = Vec::new();
    let frames = [(0, 200), (16, 0)].map(|(top, delay)| {
        let picture = image::load_from_memory(&rgba(16, 16, |x, y| pattern(x, top + y * 3)));
        let delay = Delay::from_numer_denom_ms(delay, 1);
        Frame::from_parts(picture.unwrap().into_rgba8(), 0, 0, delay)
    });
    image::codecs::gif::GifEncoder::new(&mut file)
        .encode_frames(frames)
        .unwrap();
    let strip = rgba(16, 32, |x, y| pattern(x, y / 16 * 16 + y % 16 * 3));
    assert_eq!(
        convert("patterns", "", &file),
        convert("patterns", "", &strip)
    );
    assert_eq!(words(&convert("animation", "rate 10", &file)), [0, 0, 1]);
}

#[test]
fn a_jpeg_is_near_its_colours() {
    let red = image::RgbImage::from_pixel(16, 8, [200, 40, 40].into());
    let file = saved_as(ImageFormat::Jpeg, &red.into());
    let picture = words(&convert("picture", "colours 65536", &file));
    assert_eq!(picture[..2], [16, 8]);
    let levels = [6, 11, 1].map(|shift| picture[4] >> shift & 31);
    assert!(
        levels
            .iter()
            .zip([24, 5, 5])
            .all(|(level, near)| level.abs_diff(near) <= 1)
    );
    assert!(refusal("picture", "", &file[..40]).contains("not a readable JPEG"));
}

#[test]
fn any_other_file_is_named_for_what_it_is() {
    let cases: [(&[u8], _); 9] = [
        (
            b"",
            "a.png: it is empty; a picture is a PNG, GIF, BMP, JPEG or Aseprite file",
        ),
        (
            b"8BPS\0\x01\0\0\0\0\0\0",
            "it is a .psd file (image/vnd.adobe.photoshop)",
        ),
        (b"RIFF\0\0\0\0WEBPVP8 ", "it is a .webp file"),
        (b"RIFF\0\0\0\0WAVEfmt ", "it is a .wav file"),
        (
            b"<?xml version=\"1.0\"?>\n<map version=\"1.10\">",
            "it is a Tiled map",
        ),
        (
            b"version https://git-lfs.github.com/spec/v1",
            "it is a Git LFS pointer",
        ),
        (b"{\"frames\": []}", "it is JSON"),
        (b"t120 cdefg", "it is text"),
        (b"\x01\x02\x03", "it is of an unknown kind"),
    ];
    for (file, expected) in cases {
        let message = refusal("picture", "", file);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_sheet_too_large_for_pattern_ram_takes_a_window_of_it() {
    let taken = |options: &str, rows: usize| {
        let file = indexed(256, rows * 16, |_, _| 1);
        let expansion = expand("patterns", &["a.png", options], &[("a.png", &file)]).unwrap();
        expansion.pattern_use.unwrap().bytes.len() / 128
    };
    assert_eq!(taken("at 16", 15), 240);
    assert_eq!(taken("at 17", 15), 64);
    assert_eq!(taken("auto", 12), 64);
    assert_eq!(taken("at 180, frame 32x32", 16), 12);
    assert_eq!(taken("frame 128x128", 16), 128);
    assert_eq!(taken("frame 32x32, stream 3", 2), 12);
}

/// Each sheet is its options and its number of cells, and has a colour of its own.
fn place(sheets: &[(String, usize)]) -> Result<Vec<PatternUse>, String> {
    let mut layout = Layout::default();
    for _ in 0..2 {
        let mut uses = Vec::new();
        for (number, (options, cells)) in sheets.iter().enumerate() {
            let side = if options.contains("cell 8") { 8 } else { 16 };
            let (path, file) = (
                format!("{number}.png"),
                rgba(side, side * cells, |_, _| 1 + number % 20),
            );
            let expansion = layout.expand("patterns", &[&path, options], |arguments| {
                expand("patterns", arguments, &[(&path, &file)]).map_err(|it| it.to_string())
            })?;
            uses.extend(expansion.pattern_use);
        }
        if layout.settle() {
            return Ok(uses);
        }
    }
    panic!("two passes must be enough");
}

#[test]
fn automatic_sheets_go_round_fixed_ones_and_groups_share() {
    let sheets = [
        ("auto", 3),
        ("group level", 2),
        ("", 4),
        ("auto, cell 8", 5),
        ("group level", 6),
        ("auto, at 100", 1),
    ];
    let uses = place(&sheets.map(|(options, cells)| (options.into(), cells))).unwrap();
    let places = uses
        .iter()
        .map(|it| (it.bytes.start / 128, it.palettes.start));
    assert_eq!(
        Vec::from_iter(places),
        [(7, 2), (10, 3), (1, 1), (5, 4), (10, 3), (100, 5)]
    );
}

#[test]
fn equal_palettes_are_shared_and_a_lack_of_room_is_explained() {
    let error = place(&vec![("auto".into(), 1); 16]).unwrap_err();
    assert!(
        error.starts_with("15.png: there is no room for its 1 palette blocks"),
        "{error}"
    );
    let error = place(&vec![("auto".into(), 100); 2]).unwrap_err();
    assert!(
        error.contains("its 100 patterns (the others take: 0.png 100)"),
        "{error}"
    );

    let mut sheets = vec![("group rest".into(), 1); 21];
    (sheets[0].0, sheets[20].0) = ("auto".into(), "auto".into());
    let uses = place(&sheets).unwrap();
    assert_eq!(uses[0].palettes, uses[20].palettes);
    assert_ne!(uses[0].bytes, uses[20].bytes);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn frames_are_cut_from_their_grid_and_padded(
        (width, height) in (1..35usize, 1..35usize),
        (columns, rows) in (1..4usize, 1..3usize),
        (margin, spacing) in (0..4usize, 0..4usize),
    ) {
        let length = |frame, count| 2 * margin + count * (frame + spacing) - spacing;
        let locate = |at: usize, frame: usize, count: usize| {
            let at = at.checked_sub(margin)?;
            let (index, within) = (at / (frame + spacing), at % (frame + spacing));
            (index < count && within < frame).then_some((index, within))
        };
        let spaced = indexed(length(width, columns), length(height, rows), |x, y| {
            match locate(x, width, columns).zip(locate(y, height, rows)) {
                Some(((column, x), (row, y))) => pattern(x + row * columns + column, y),
                None => 200,
            }
        });
        let (wide, tall) = (width.next_multiple_of(16), height.next_multiple_of(16));
        let padded = indexed(wide, tall * columns * rows, |x, y| {
            if x < width && y % tall < height { pattern(x + y / tall, y % tall) } else { 0 }
        });
        let options = format!("frame {width}x{height}, margin {margin}, spacing {spacing}");
        let expected = convert("patterns", &format!("frame {wide}x{tall}"), &padded);
        prop_assert_eq!(&convert("patterns", &options, &spaced)[16..], &expected[16..]);
    }

    #[test]
    fn gif_and_bmp_give_what_a_png_does(width in 1..40usize, height in 1..40usize, seed in 0..99usize) {
        let png = rgba(width, height, |x, y| pattern(x + seed, y));
        let picture = image::load_from_memory(&png).unwrap();
        for format in [ImageFormat::Gif, ImageFormat::Bmp] {
            let file = saved_as(format, &picture);
            prop_assert_eq!(convert("picture", "", &file), convert("picture", "", &png));
        }
    }

    #[test]
    fn nothing_overlaps_an_automatic_sheet(
        sheets in prop::collection::vec((prop::option::of(0..60usize), 1..12usize, any::<bool>()), 1..8),
    ) {
        let options = |at: Option<usize>, is_small| {
            let place = at.map_or("auto".into(), |at| format!("at {at}, palette {}", at % 16));
            format!("{place}, cell {}", if is_small { 8 } else { 16 })
        };
        let calls = sheets.iter().map(|&(at, cells, is_small)| (options(at, is_small), cells));
        let uses = place(&Vec::from_iter(calls)).unwrap();
        let overlap = |a: &Range<usize>, b: &Range<usize>| a.start < b.end && b.start < a.end;
        for (used, &(at, _, is_small)) in uses.iter().zip(&sheets) {
            match at {
                Some(at) => prop_assert_eq!(used.bytes.start, at * if is_small { 32 } else { 128 }),
                None => for other in uses.iter().filter(|other| other.file != used.file) {
                    prop_assert!(!overlap(&used.bytes, &other.bytes));
                    prop_assert!(!overlap(&used.palettes, &other.palettes));
                },
            }
        }
    }
}
