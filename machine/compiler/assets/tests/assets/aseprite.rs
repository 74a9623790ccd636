//! Aseprite's files and exports give what the same picture gives as a PNG.

use crate::aseprite_file::{Ase, BACKGROUND, Cel, LAYER, Layer, REFERENCE, chunk, tags, tileset};
use crate::png_file::{colour, indexed, rgba};
use crate::{convert, expand, refusal, seeded, words};
use proptest::prelude::*;

/// The colour words of the first frame.
fn dots(ase: &Ase) -> Vec<u16> {
    words(&convert("picture", "colours 65536", &ase.encode())).split_off(4)
}

/// The colour numbers of the first frame of an indexed file.
fn numbers(ase: &Ase) -> Vec<u8> {
    convert("picture", "colours 256", &ase.encode()).split_off(8 + 512)
}

#[test]
fn only_what_aseprite_exports_is_drawn() {
    let layers = [
        LAYER,
        Layer { flags: 0, ..LAYER },
        Layer {
            flags: 0,
            kind: 1,
            ..LAYER
        },
        Layer {
            kind: 1,
            level: 1,
            ..LAYER
        },
        Layer { level: 2, ..LAYER },
        Layer { kind: 1, ..LAYER },
        Layer { level: 1, ..LAYER },
        Layer {
            flags: 1 | REFERENCE,
            ..LAYER
        },
    ];
    let mut chunks = Vec::from(layers.map(Layer::chunk));
    chunks.push(Cel::on(0).image((5, 1), &[1; 5]));
    for (x, layer) in (1..).zip([1, 4, 6, 7]) {
        let cel = Cel {
            corner: (x, 0),
            ..Cel::on(layer)
        };
        chunks.push(cel.raw((1, 1), &[layer as u8 + 10]));
    }
    chunks.push(chunk(0x2020, &[vec![0xFF; 9]]));
    assert_eq!(numbers(&Ase::new((5, 1), 8, chunks)), [1, 1, 1, 16, 1]);
}

#[test]
fn a_z_index_moves_a_cel_among_the_layers() {
    let top = |z: [i16; 3]| {
        let mut chunks = vec![LAYER.chunk(); 3];
        let cel = |(layer, z)| {
            Cel {
                z,
                ..Cel::on(layer)
            }
            .raw((1, 1), &[layer as u8 + 1])
        };
        chunks.extend((0..).zip(z).map(cel));
        numbers(&Ase::new((1, 1), 8, chunks))[0]
    };
    let cases = [[0, 0, 0], [1, 0, 0], [2, 0, 0], [0, 0, -1]];
    assert_eq!(cases.map(top), [3, 3, 1, 2]);
}

#[test]
fn opacities_multiply_and_a_group_is_blended_as_one() {
    let (black, white) = ([0, 0, 0, 255], [255; 4]);
    let grey = |level| {
        let chunks = vec![
            LAYER.chunk(),
            Cel::on(0).raw((1, 1), &[level, level, level, 255]),
        ];
        dots(&Ase::new((1, 1), 32, chunks))
    };
    let mut ase = Ase::new(
        (1, 1),
        32,
        vec![
            LAYER.chunk(),
            Layer {
                opacity: 128,
                ..LAYER
            }
            .chunk(),
            Cel::on(0).raw((1, 1), &black),
            Cel {
                opacity: 128,
                ..Cel::on(1)
            }
            .raw((1, 1), &white),
        ],
    );
    assert_eq!(dots(&ase), grey(64));

    ase.frames[0].1 = vec![
        LAYER.chunk(),
        Layer {
            kind: 1,
            opacity: 128,
            ..LAYER
        }
        .chunk(),
        Layer { level: 1, ..LAYER }.chunk(),
        Layer { level: 1, ..LAYER }.chunk(),
        Cel::on(0).raw((1, 1), &black),
        Cel::on(2).raw((1, 1), &white),
        Cel::on(3).raw((1, 1), &white),
    ];
    assert_eq!(dots(&ase), grey(255));
    ase.flags = 3;
    assert_eq!(dots(&ase), grey(128));
}

/// Worked from the definition of each mode, in the order of their numbers.
#[test]
fn each_blend_mode_mixes_two_dots() {
    let (below, above) = ([204, 102, 0, 255], [51, 153, 255, 255]);
    let expected = [
        [51, 153, 255],
        [41, 61, 0],
        [214, 194, 255],
        [173, 122, 0],
        [51, 102, 0],
        [204, 153, 255],
        [255, 255, 0],
        [0, 0, 0],
        [82, 133, 255],
        [180, 114, 0],
        [153, 51, 255],
        [173, 133, 255],
        [39, 141, 243],
        [204, 102, 0],
        [39, 141, 243],
        [216, 114, 12],
        [255, 255, 255],
        [153, 0, 0],
        [255, 170, 0],
    ];
    for (blend, [red, green, blue]) in (0..).zip(expected) {
        let layers = [LAYER, Layer { blend, ..LAYER }].map(Layer::chunk);
        let cels = [
            Cel::on(0).raw((1, 1), &below),
            Cel::on(1).raw((1, 1), &above),
        ];
        let plain = vec![
            LAYER.chunk(),
            Cel::on(0).raw((1, 1), &[red, green, blue, 255]),
        ];
        let [mixed, plain] =
            [[layers, cels].concat(), plain].map(|it| dots(&Ase::new((1, 1), 32, it)));
        assert_eq!(mixed, plain, "mode {blend}");
    }
}

#[test]
fn the_background_layer_has_no_transparent_index() {
    let with_flags = |flags| {
        let chunks = vec![
            Layer { flags, ..LAYER }.chunk(),
            Cel::on(0).raw((1, 1), &[0]),
        ];
        dots(&Ase::new((1, 1), 8, chunks))
    };
    assert_eq!(with_flags(1), [0]);
    assert_eq!(with_flags(1 | BACKGROUND), [crate::png_file::word(0)]);
}

#[test]
fn tiles_are_flipped() {
    let chunks = vec![
        tileset(2, 2, &[0, 0, 0, 0, 1, 2, 3, 4]),
        Layer { kind: 2, ..LAYER }.chunk(),
        Cel::on(0).tiles(&[1, 1 | 1 << 31, 1 | 1 << 30, 1 | 1 << 29, 0]),
    ];
    let rows = [
        [1, 2, 2, 1, 3, 4, 1, 3, 0, 0],
        [3, 4, 4, 3, 1, 2, 2, 4, 0, 0],
    ];
    assert_eq!(numbers(&Ase::new((10, 2), 8, chunks)), rows.as_flattened());
}

fn animated(durations: &[u16], tag: (u16, u16, u8, u16)) -> Vec<u8> {
    let list = tags(&[
        ("other", 0, 0, 0, 0),
        ("Run,  fast", tag.0, tag.1, tag.2, tag.3),
    ]);
    let mut ase = Ase::new((1, 1), 8, vec![LAYER.chunk(), list]);
    ase.frames.resize(durations.len(), (0, Vec::new()));
    (ase.frames.iter_mut().zip(durations)).for_each(|(frame, time)| frame.0 = *time);
    ase.encode()
}

#[test]
fn a_tag_has_its_direction_and_repeats() {
    let cases: [(_, &[u16], bool); 8] = [
        ((1, 3, 0, 0), &[1, 2, 3], true),
        ((1, 3, 1, 0), &[3, 2, 1], true),
        ((1, 3, 2, 0), &[1, 2, 3, 2], true),
        ((1, 3, 3, 0), &[3, 2, 1, 2], true),
        ((1, 2, 0, 2), &[1, 2, 1, 2], false),
        ((1, 3, 2, 1), &[1, 2, 3], false),
        ((1, 3, 2, 3), &[1, 2, 3, 2, 1, 2, 3], false),
        ((2, 2, 2, 0), &[2], true),
    ];
    for (tag, frames, loops) in cases {
        let file = animated(&[100; 5], tag);
        let expansion =
            expand("animation", &["a", "Run,  fast, rate 10"], &[("a", &file)]).unwrap();
        assert_eq!(words(&expansion.bytes), frames, "{tag:?}");
        assert!(expansion.expression.contains(&loops.to_string()), "{tag:?}");
    }
}

#[test]
fn durations_are_rounded_without_drifting() {
    let ticks = words(&convert(
        "animation",
        "",
        &animated(&[100, 100, 1, 799], (0, 0, 0, 0)),
    ));
    let runs = Vec::from_iter(ticks.chunk_by(u16::eq).map(<[u16]>::len));
    assert_eq!(runs, [6, 5, 1, 43]);
}

#[test]
fn each_mistake_has_its_own_message() {
    let one =
        |chunks: &[Vec<u8>]| Ase::new((1, 1), 8, [&[LAYER.chunk()], chunks].concat()).encode();
    let dot = Cel::on(0).raw((1, 1), &[1]);
    let gaudy =
        Vec::from_iter((0..20 * 16).map(|dot| if dot % 20 < 16 { 1 } else { 1 + dot / 20 } as u8));
    let mut second_is_gaudy = Ase::new((20, 16), 8, vec![LAYER.chunk()]);
    second_is_gaudy
        .frames
        .push((1, vec![Cel::on(0).image((20, 16), &gaudy)]));
    let mut endless = Ase::new((1, 1), 8, Vec::new());
    endless.frames.resize(2000, (1, Vec::new()));
    let strange = vec![Layer { blend: 99, ..LAYER }.chunk(), dot.clone()];
    for (file, expected) in [
        (
            one(&[Cel::on(1).linked(0)]),
            "frame 0: a cel is on layer 1, which is missing",
        ),
        (
            one(&[Cel::on(0).linked(7)]),
            "frame 0: layer \"Ink\": its cel is linked to one that",
        ),
        (
            one(&[Cel::on(0).raw((2, 1), &[1])]),
            "its dots are cut short",
        ),
        (
            one(&[Cel::on(0).image((1, 1), &[1; 9])]),
            "its compressed dots are damaged",
        ),
        (
            one(&[Cel::on(0).image((2, 1), &[1])]),
            "its compressed dots are damaged",
        ),
        (
            one(&[Cel::on(0).image((60_000, 60_000), &[1])]),
            "a cel may have 16777216 dots",
        ),
        (one(&[Cel::on(0).tiles(&[0])]), "its tileset is missing"),
        (
            one(&[chunk(0x2018, &[vec![9]])]),
            "frame 0, byte 1737: its Tags chunk is damaged",
        ),
        (one(&vec![LAYER.chunk(); 256]), "more than 256 layers"),
        (
            Ase::new((1, 1), 8, strange).encode(),
            "its blend mode, 99, is unknown",
        ),
        (
            Ase::new((9000, 9000), 8, Vec::new()).encode(),
            "9000x9000 is too large",
        ),
        (
            Ase::new((256, 16), 8, Vec::new()).encode(),
            "1 to 240 dots a side, not 256x16",
        ),
        (endless.encode(), "more than 1024 frames"),
        (
            second_is_gaudy.encode(),
            "cell at (16, 0) of frame 1 has 16 colours",
        ),
    ] {
        let message = refusal("patterns", "", &file);
        assert!(message.contains(expected), "{message}");
    }
    for (file, tag, expected) in [
        (
            animated(&[1], (0, 0, 0, 0)),
            "run",
            "no tag \"run\", but \"other\", \"Run,  fast\"",
        ),
        (
            animated(&[1], (0, 3, 0, 0)),
            "Run, fast",
            "frames 0-3, but the frames are 0-0",
        ),
        (
            animated(&[9000], (0, 0, 0, 999)),
            "Run, fast",
            "more than 65535 ticks",
        ),
        (
            one(&[tags(&[("a", 0, 0, 0, 0); 2])]),
            "a",
            "several tags called \"a\"",
        ),
        (rgba(1, 1, |_, _| 1), "", "it is a still picture"),
    ] {
        let message = refusal("animation", tag, &file);
        assert!(message.contains(expected), "{message}");
    }
    let file = one(&[dot]);
    for length in 6..file.len() {
        assert!(refusal("patterns", "", &file[..length]).contains("not a readable Aseprite"));
    }
}

/// A frame of an export: where it is in the picture, and where that goes in a frame of 20x18.
fn entry([x, y, w, h]: [usize; 4], [left, top, kept_w, kept_h]: [usize; 4]) -> String {
    format!(
        r#"{{"frame": {{"x": {x}, "y": {y}, "w": {w}, "h": {h}}}, "rotated": false,
        "spriteSourceSize": {{"x": {left}, "y": {top}, "w": {kept_w}, "h": {kept_h}}},
        "sourceSize": {{"w": 20, "h": 18}}, "duration": 200}}"#
    )
}

fn export(frames: &str, image: &str) -> String {
    format!(
        r#"{{"frames": {frames}, "meta": {{"image": "{image}", "size": {{"w": 30, "h": 18}},
        "layers": [{{"name": "Body"}}, {{"name": "Hat"}}],
        "frameTags": [{{"name": "go", "from": 0, "to": 1, "direction": "reverse", "repeat": "1"}}]}}}}"#
    )
}

fn packed(x: usize, y: usize) -> usize {
    1 + (x * 7 + y * y) % 15
}

fn expand_export(name: &str, options: &str, json: &[u8]) -> Result<Vec<u8>, String> {
    let files = [
        ("art/a.json", json),
        ("art/b.png", &indexed(30, 18, packed)),
    ];
    let expansion = expand(name, &["art/a.json", options], &files);
    expansion.map(|it| it.bytes).map_err(|it| it.to_string())
}

#[test]
fn an_export_is_read_in_either_form_trimmed_and_padded() {
    let whole = entry([10, 0, 20, 18], [0, 0, 20, 18]);
    let trimmed = entry([0, 1, 9, 7], [4, 11, 7, 5]);
    let expected = indexed(20, 36, |x, y| match (x, y) {
        (_, ..18) => packed(10 + x, y),
        (4..11, 29..34) => packed(x - 4 + 1, y - 29 + 2),
        _ => 0,
    });
    let expected = convert("patterns", "frame 20x18", &expected);
    let array = export(&format!("[{whole}, {trimmed}]"), "b.png");
    let hash = format!(r#"{{"a 9.ase": {whole}, "a 10.ase": {trimmed}}}"#);
    for json in [
        format!("\u{feff}{}", array.replace('\n', "\r\n")),
        export(&hash, r"C:\\Users\\me\\b.png"),
        export(&hash, "/home/me/b.png"),
    ] {
        assert_eq!(
            expand_export("patterns", "", json.as_bytes()),
            Ok(expected.clone())
        );
        let ticks = expand_export("animation", "go, rate 10", json.as_bytes());
        assert_eq!(words(&ticks.unwrap()), [1, 1, 0, 0]);
    }

    let layered = hash
        .replace("a 9", "a (Body) 0")
        .replace("a 10", "a (Hat) 0");
    for (json, expected) in [
        (
            array.replace("b.png", "c.png"),
            "art/a.json: art/c.png: entity not found",
        ),
        (
            array.replace("\"w\": 30", "\"w\": 40"),
            "40x18, but art/b.png is 30x18",
        ),
        (
            array.replace("\"x\": 10", "\"x\": 11"),
            "frame 0 reaches beyond the edge of art/b.png",
        ),
        (
            array.replace("\"y\": 11", "\"y\": 14"),
            "frame 1 has a `spriteSourceSize`",
        ),
        (array.replace("false", "true"), "frame 0 is rotated"),
        (array.replace("reverse", "sideways"), "at line 7 column"),
        (export(&layered, "b.png"), "without Split Layers"),
        (export("[]", "b.png"), "it has no dots"),
        (
            r#"{"tiledversion": "1.10"}"#.into(),
            "missing field `frames`",
        ),
    ] {
        let message = expand_export("patterns", "", json.as_bytes()).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
}

/// A cel's corner, width and dots.
fn any_cel() -> impl Strategy<Value = ((i16, i16), usize, Vec<u8>)> {
    (1..30usize, 1..30usize).prop_flat_map(|(width, height)| {
        let dots = prop::collection::vec(prop_oneof![Just(0), 1..16u8], width * height);
        ((-20..30i16, -20..30i16), Just(width), dots)
    })
}

proptest! {
    #![proptest_config(seeded(48))]

    /// The last frame's cels are links to the first's.
    #[test]
    fn layers_flatten_to_the_top_dot(
        width in 1..40usize,
        height in 1..40usize,
        frames in prop::collection::vec(prop::collection::vec(any_cel(), 3), 1..4),
        is_indexed: bool,
    ) {
        let mut ase = Ase::new((width as u16, height as u16), if is_indexed { 8 } else { 32 }, Vec::new());
        ase.frames = Vec::from_iter(frames.iter().map(|cels| {
            let chunks = (0..).zip(cels).map(|(layer, (corner, width, dots))| {
                let samples = dots.iter().flat_map(|&dot| match is_indexed {
                    true => vec![dot],
                    false => [&colour(dot.into())[..], &[if dot == 0 { 0 } else { 255 }]].concat(),
                });
                let size = (*width as u16, (dots.len() / width) as u16);
                Cel { corner: *corner, ..Cel::on(layer) }.image(size, &Vec::from_iter(samples))
            });
            (100, chunks.collect())
        }));
        ase.frames[0].1.splice(0..0, vec![LAYER.chunk(); 3]);
        let links = (0..).zip(&frames[0]).map(|(layer, cel)| Cel { corner: cel.0, ..Cel::on(layer) }.linked(0));
        ase.frames.push((100, links.collect()));

        let top = |x: usize, y: usize| {
            let dots = frames[y / height % frames.len()].iter().filter_map(|((left, top), width, dots)| {
                let x = x.checked_add_signed(-isize::from(*left)).filter(|x| x < width)?;
                dots.get((y % height).checked_add_signed(-isize::from(*top))? * width + x)
            });
            dots.rev().find(|&&dot| dot != 0).map_or(0, |&dot| dot.into())
        };
        let tall = height * ase.frames.len();
        let png = if is_indexed { indexed(width, tall, top) } else { rgba(width, tall, top) };
        let expected = convert("patterns", &format!("frame {width}x{height}"), &png);
        prop_assert_eq!(convert("patterns", "", &ase.encode()), expected);
    }
}
