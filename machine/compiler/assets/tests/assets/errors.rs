//! Bad input is refused with its file and place.

use crate::png_file::{INDEXED, Png, indexed, rgba};
use crate::refusal;

#[test]
fn each_mistake_has_its_own_message() {
    let plain = rgba(16, 16, |_, _| 1);
    let gaudy = rgba(32, 16, |x, y| if x < 16 { 1 } else { 1 + y });
    let striped = rgba(48, 16, |x, y| 1 + x / 16 * 10 + y % 10);
    let noisy = rgba(256, 208, |x, y| {
        (x / 16 + y / 16 * 16 + 1) >> (x % 16) & usize::from(y % 16 == 0)
    });
    let short_palette = Png {
        width: 2,
        height: 1,
        kind: INDEXED,
        depth: 8,
        palette: vec![0; 3],
        ..Png::default()
    };
    let cases: [(&str, &str, &[u8], &str); 16] = [
        (
            "patterns",
            "",
            &gaudy,
            "a.png: the 16x16 cell at (16, 0) has 16 colours",
        ),
        (
            "patterns",
            "",
            &rgba(20, 16, |_, _| 1),
            "4 columns are left over from x = 16",
        ),
        (
            "map",
            "cell 8",
            &rgba(8, 9, |_, _| 1),
            "8x9, is not a multiple of 8x8",
        ),
        (
            "patterns",
            "palette 14",
            &striped,
            "cell at (32, 0) fits none of the 2 palette",
        ),
        (
            "patterns",
            "at 255",
            &striped,
            "needs 3 cells of 16x16, but from number 255",
        ),
        (
            "map",
            "",
            &noisy,
            "needs 208 cells of 16x16, but from number 1 there is room for 191",
        ),
        (
            "picture",
            "",
            &striped,
            "the dot at (0, 5) has one colour too many: there are 30",
        ),
        (
            "picture",
            "colours from b.png",
            &gaudy,
            "(16, 1) has a colour that is not in b.png",
        ),
        (
            "picture",
            "colours from c.png",
            &plain,
            "c.png: entity not found",
        ),
        (
            "picture",
            "",
            &short_palette.encode(|x, _| vec![x as u16]),
            "(1, 0) has an index",
        ),
        (
            "picture",
            "",
            &indexed(40_000, 1, |_, _| 0),
            "40000x1 is too large",
        ),
        (
            "patterns",
            "",
            b"GIF89a, cut",
            "a.png: not a readable GIF file",
        ),
        (
            "patterns",
            "frame 8x8, spacing 3",
            &plain,
            "does not divide into frames",
        ),
        (
            "patterns",
            "at x",
            &plain,
            "expected `at 0-255`, found `at x`",
        ),
        (
            "map",
            "pallete 2",
            &plain,
            "option `pallete 2`; `map!` takes `in program`, `at 0-255`",
        ),
        (
            "demo",
            "",
            b"1 a\n2 jump",
            "a.png:2: \"jump\" is not one of up, down",
        ),
    ];
    for (name, options, file, expected) in cases {
        let message = refusal(name, options, file);
        assert!(message.contains(expected), "{message}");
    }
    assert!(refusal("demo", "", b"# nothing").contains("has no frames"));
    assert!(refusal("data", "", &vec![0; (2 << 20) + 1]).contains("the asset bank holds"));
    assert!(refusal("data", "", &vec![0; (16 << 20) + 1]).contains("larger than 16 MiB"));
}

#[test]
fn a_font_that_cannot_be_meant_is_refused() {
    let dot = rgba(16, 8, |x, y| usize::from(x == y));
    for (options, file, expected) in [
        (
            "letters A-C",
            &dot,
            "names 3 characters, but it has 2 frames of 8x8",
        ),
        ("letters A-Z0-9", &dot, "names '-' twice"),
        ("letters !-\u{FFF0}", &dot, "may have 1024 letters"),
        ("letters 🙂", &dot, "beyond U+FFFE"),
        ("frame 40x8", &dot, "1 to 32 dots a side"),
        ("", &rgba(8, 8, |x, _| x), "(3, 0) has a third colour"),
        ("", &rgba(8, 8, |_, _| 1), "all blank"),
    ] {
        let message = refusal("font", options, file);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let file = indexed(16, 16, |x, y| (x ^ y) % 16);
    // The last twelve bytes are the end marker, and the four before them a checksum.
    for length in 8..file.len() - 16 {
        assert!(refusal("patterns", "", &file[..length]).contains("not a readable PNG"));
    }
}
