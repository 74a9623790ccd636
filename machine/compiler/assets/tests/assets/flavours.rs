//! One picture gives the same bytes, however it was saved.

use crate::convert;
use crate::png_file::{GREY, GREY_ALPHA, INDEXED, Png, RGB, RGBA};

/// A picture of `greys` evenly spaced shades, which first appear from dark to light.
fn every_flavour(greys: usize, darkest_is_clear: bool) -> Vec<(String, Vec<u8>)> {
    let shade = |x: usize, y: usize| (x + y * y / 3) % greys;
    let mut files = Vec::new();
    for (kind, depths) in [
        (GREY, &[1, 2, 4, 8, 16][..]),
        (RGB, &[8, 16]),
        (INDEXED, &[1, 2, 4, 8]),
        (GREY_ALPHA, &[8, 16]),
        (RGBA, &[8, 16]),
    ] {
        for &depth in depths.iter().filter(|&&depth| 1 << depth >= greys) {
            let full = ((1u32 << depth) - 1) as u16;
            let mut png = Png {
                width: 32,
                height: 16,
                kind,
                depth,
                ..Png::default()
            };
            if kind == INDEXED {
                let grey = |shade| [(shade * 255 / (greys - 1)) as u8; 3];
                png.palette = (0..greys).flat_map(grey).collect();
            }
            if darkest_is_clear {
                png.transparency = match kind {
                    INDEXED => vec![0],
                    GREY => vec![0; 2],
                    RGB => vec![0; 6],
                    _ => Vec::new(),
                };
            }
            for interlaced in [false, true] {
                png.interlaced = interlaced;
                let file = png.encode(|x, y| {
                    let grey = full / (greys as u16 - 1) * shade(x, y) as u16;
                    let alpha = if darkest_is_clear && grey == 0 {
                        0
                    } else {
                        full
                    };
                    match kind {
                        GREY => vec![grey],
                        RGB => vec![grey; 3],
                        INDEXED => vec![shade(x, y) as u16],
                        GREY_ALPHA => vec![grey, alpha],
                        _ => vec![grey, grey, grey, alpha],
                    }
                });
                files.push((
                    format!("kind {kind}, {depth} bits, interlaced {interlaced}"),
                    file,
                ));
            }
        }
    }
    files
}

#[test]
fn every_flavour_converts_alike() {
    for (greys, darkest_is_clear) in [(2, false), (2, true), (4, false), (4, true), (16, true)] {
        let files = every_flavour(greys, darkest_is_clear);
        for name in ["patterns", "map", "picture", "colours"] {
            let expected = convert(name, "", &files[0].1);
            for (flavour, file) in &files {
                assert_eq!(
                    convert(name, "", file),
                    expected,
                    "{name}, {greys} greys, {flavour}"
                );
            }
        }
    }
}

#[test]
fn a_demo_reads_alike_however_it_was_saved() {
    let expected = [255, 0, 45, 0, 2, 0x18, 0, 0];
    for file in [
        &b"300\n2 right a\n"[..],
        b"\xef\xbb\xbf300 # \x83\x65\x83\x58\x83\x67\r\n\r\n\t2\tRIGHT  A",
        &Vec::from_iter(
            "\u{FEFF}300\r\n2 right a"
                .encode_utf16()
                .flat_map(u16::to_le_bytes),
        ),
        b"300\r0 b\r2 a right\r",
    ] {
        assert_eq!(convert("demo", "", file), expected);
    }
}
