//! The stored bytes, against the hardware's formats.

use crate::png_file::{INDEXED, Png, colour, indexed, rgba, word};
use crate::{convert, expand, words};
use x4k_assets::Placement;

#[test]
fn a_pattern_is_four_tiles_down_then_across() {
    let quarters = indexed(16, 16, |x, y| 1 + x / 8 + y / 8 * 2);
    let bytes = convert("patterns", "at 7, palette 3", &quarters);
    assert_eq!(words(&bytes)[..5], [7, 1, 128, 3, 1]);
    let dots = &bytes[16 + 32 + 2..];
    assert_eq!(
        dots,
        [[0x11; 32], [0x33; 32], [0x22; 32], [0x44; 32]].as_flattened()
    );
}

#[test]
fn an_indexed_file_keeps_its_palette_order_and_blocks() {
    let file = indexed(16, 8, |x, _| [9, 2, 0, 2, 0x27, 0x21, 0x21, 0][x / 2]);
    let set = words(&convert("patterns", "cell 8", &file));
    assert_eq!(set[4], 3);
    assert_eq!((set[8 + 9], set[8 + 0x27]), (word(9), word(0x27)));
    assert_eq!(set[56..60], [0x100, 0x300, 0x9922, 0x0022]);
    assert_eq!(set[58 + 16..][..2], [0x7711, 0x1100]);
}

#[test]
fn an_indexed_file_is_renumbered_if_its_blocks_do_not_fit() {
    let file = indexed(8, 8, |_, _| 0x27);
    let blocks_and_dots = |options| {
        let set = words(&convert("patterns", options, &file));
        (set[4], set[set.len() - 1])
    };
    assert_eq!(blocks_and_dots("cell 8, palette 13"), (3, 0x7777));
    assert_eq!(blocks_and_dots("cell 8, palette 14"), (1, 0x1111));
}

#[test]
fn a_frames_patterns_are_consecutive() {
    let file = indexed(64, 32, |x, y| 1 + x / 16 + y / 16 * 4);
    let expansion = expand("patterns", &["a", "frame 32x32"], &[("a", &file)]).unwrap();
    assert!(expansion.expression.ends_with(", 1, 2, 2) }"));
    let firsts: Vec<u8> = expansion.bytes[64..]
        .chunks(128)
        .map(|dots| dots[0] & 15)
        .collect();
    assert_eq!(firsts, [1, 2, 5, 6, 3, 4, 7, 8]);
    let used = expansion.pattern_use.unwrap();
    assert_eq!((used.bytes, used.palettes), (128..9 * 128, 1..2));
}

#[test]
fn true_colour_cells_are_shared_among_blocks() {
    // Cells 0 and 2 have the same ten colours, and cell 1 ten others.
    let file = rgba(48, 16, |x, y| 1 + x / 16 % 2 * 10 + y % 10);
    let set = words(&convert("patterns", "", &file));
    assert_eq!(set[4], 2);
    assert_eq!(set[40..43], [0x100, 0x200, 0x100]);
    assert_eq!((set[9], set[25]), (word(1), word(11)));
}

#[test]
fn a_map_shares_equal_and_flipped_cells() {
    let corners = [(0, 0), (7, 0), (0, 7), (7, 7), (9, 9), (0, 0), (1, 0)];
    let file = rgba(56, 8, |x, y| usize::from(corners[x / 8] == (x % 8, y)));
    let map = words(&convert("map", "cell 8, at 20, palette 2", &file));
    assert_eq!((map[1], map[5], map[6]), (2, 7, 1));
    let tiles = &map[usize::from(map[7]) / 2..];
    assert_eq!(tiles, [0x0214, 0x4214, 0x8214, 0xC214, 0, 0x0214, 0x0215]);
}

#[test]
fn a_picture_is_stored_at_its_own_depth() {
    let file = rgba(3, 2, |x, y| x + y);
    let dots = |options| {
        let bytes = convert("picture", options, &file);
        bytes[8 + 2 * usize::from(words(&bytes)[3])..].to_vec()
    };
    assert_eq!(dots(""), [0x01, 0x20, 0x12, 0x30]);
    assert_eq!(dots("colours 256"), [0, 1, 2, 1, 2, 3]);
    assert_eq!(words(&dots("colours 65536"))[..3], [0, word(1), word(2)]);
}

#[test]
fn an_opaque_picture_may_use_the_backdrop_as_its_sixteenth_colour() {
    let picture = words(&convert("picture", "", &rgba(16, 1, |x, _| x + 1)));
    assert_eq!((picture[4], picture[20]), (word(1), 0x0123));
}

#[test]
fn colours_are_those_of_the_picture_at_the_same_depth() {
    let opaque = rgba(16, 1, |x, _| x + 1);
    let sparse = indexed(4, 1, |x, _| 40 * x);
    for file in [&opaque, &sparse] {
        for (for_colours, for_picture) in [("colours 16", ""), ("", "colours 256")] {
            let picture = words(&convert("picture", for_picture, file));
            let palette = &picture[4..][..picture[3].into()];
            assert_eq!(words(&convert("colours", for_colours, file)), palette);
        }
    }
    assert_eq!(
        words(&convert("colours", "colours 16", &opaque))[0],
        word(1)
    );
    assert_eq!(words(&convert("colours", "", &opaque))[..2], [0, word(1)]);
}

#[test]
fn equal_entries_of_a_picture_are_merged_only_to_make_them_fit() {
    let picture = |entries: usize, colours: usize| {
        let png = Png {
            width: entries,
            height: 1,
            kind: INDEXED,
            depth: 8,
            palette: (0..entries).flat_map(|n| colour(1 + n % colours)).collect(),
            ..Png::default()
        };
        let stored = words(&convert("picture", "", &png.encode(|x, _| vec![x as u16])));
        stored[4 + usize::from(stored[3])..].to_vec()
    };
    assert_eq!(picture(4, 2), [0x1234]);
    assert_eq!(picture(20, 2), [0x1212; 5]);
    assert_eq!(picture(20, 16), [0x0123, 0x4567, 0x89AB, 0xCDEF, 0x0123]);
}

#[test]
fn pictures_can_share_a_palette() {
    let (all, one) = (rgba(9, 1, |x, _| x), rgba(2, 1, |x, _| 8 - x));
    let files = [("all", &all[..]), ("one", &one)];
    let expansion = expand("picture", &["one", "colours from all"], &files).unwrap();
    assert_eq!(expansion.bytes.last(), Some(&0x87));
}

#[test]
fn data_is_stored_as_it_is_wherever_it_is_asked_for() {
    let bytes: Vec<u8> = (0..=255).collect();
    let expansion = expand("data", &["a", "in program"], &[("a", &bytes)]).unwrap();
    assert_eq!(
        (expansion.bytes, expansion.placement),
        (bytes, Placement::Program)
    );
}
