//! The readers of Tiled and LDtk. tests/sdk/maps.rs compares their pictures with Tiled's.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use x4k_assets::Expansion;

use crate::expand;
use crate::png_file::rgba;

const TILESET: &str = r#"<tileset firstgid="1" name="t" tilewidth="16" tileheight="16">
<image source="../art/t.png"/></tileset>"#;

/// Converts `maps/a.ENDING`, beside a tileset of four tiles.
fn convert(name: &str, ending: &str, text: &str, rest: &[&str]) -> Result<Expansion, String> {
    let path = format!("maps/a.{ending}");
    let tiles = rgba(64, 16, |x, y| 1 + (x * x + 3 * y + x * y) % 11);
    let gaudy = rgba(32, 16, |x, y| if x < 16 { 1 } else { 1 + y });
    let files = [
        (path.as_str(), text.as_bytes()),
        ("art/t.png", &tiles),
        ("art/gaudy.png", &gaudy),
        ("maps/bad.tsx", b"<tileset\n>\n<tile id='x'/></tileset>"),
    ];
    let arguments = [&[path.as_str()], rest].concat();
    expand(name, &arguments, &files).map_err(|error| error.to_string())
}

fn tmx(columns: usize, contents: &str) -> String {
    format!(
        "<map orientation='orthogonal' width='{columns}' height='1' tilewidth='16' tileheight='16'>
        {TILESET}
        {contents}</map>"
    )
}

fn layer(columns: usize, attributes: &str, data: &str) -> String {
    let data = format!("<data {attributes}>{data}</data>");
    format!("<layer name='ground' width='{columns}' height='1'>{data}</layer>")
}

fn tmj(columns: usize, layer: serde_json::Value) -> String {
    let tileset =
        json!({"firstgid": 1, "tilewidth": 16, "tileheight": 16, "image": "../art/t.png"});
    let map = json!({"width": columns, "height": 1, "tilewidth": 16, "tileheight": 16,
        "tilesets": [tileset], "layers": [layer]});
    map.to_string()
}

fn ldtk(columns: usize, tiles: serde_json::Value) -> String {
    let tileset = json!({"uid": 7, "identifier": "T", "relPath": "../art/t.png", "__cWid": 4,
        "__cHei": 1, "tileGridSize": 16, "spacing": 0, "padding": 0});
    let layer = json!({"__identifier": "Ground", "__type": "Tiles", "__cWid": columns,
        "__gridSize": 16, "__opacity": 1, "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0,
        "__tilesetDefUid": 7, "layerDefUid": 1, "visible": true, "intGridCsv": [],
        "autoLayerTiles": [], "gridTiles": tiles, "entityInstances": []});
    let level = json!({"identifier": "One", "pxWid": columns * 16, "pxHei": 16, "worldX": 0,
        "worldY": 0, "layerInstances": [layer]});
    let definitions = json!({"layers": [{"uid": 1, "intGridValues": []}], "tilesets": [tileset]});
    json!({"defs": definitions, "worlds": [{"levels": [level]}]}).to_string()
}

fn packed(compression: &str, bytes: &[u8]) -> String {
    let mut packed = Vec::new();
    match compression {
        "zlib" => ZlibEncoder::new(&mut packed, Compression::fast()).write_all(bytes),
        "gzip" => GzEncoder::new(&mut packed, Compression::fast()).write_all(bytes),
        "zstd" => {
            let level = ruzstd::encoding::CompressionLevel::Fastest;
            packed.write_all(&ruzstd::encoding::compress_to_vec(bytes, level))
        }
        _ => packed.write_all(bytes),
    }
    .unwrap();
    STANDARD.encode(packed)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12,
        rng_seed: RngSeed::Fixed(68_000),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_format_and_encoding_gives_the_same_map(squares in vec((0..5u32, 0..4u32), 1..12)) {
        let columns = squares.len();
        let ids = Vec::from_iter(squares.iter().map(|(id, flips)| id | flips.reverse_bits()));
        let csv = Vec::from_iter(ids.iter().map(u32::to_string)).join(",\r\n");
        let elements = String::from_iter(ids.iter().map(|id| format!("<tile gid='{id}'/>")));
        let bytes = Vec::from_iter(ids.iter().flat_map(|id| id.to_le_bytes()));
        let tiles = squares.iter().enumerate().filter(|(_, (id, _))| *id != 0);
        let tiles = tiles.map(|(x, (id, flips))| json!({"px": [x * 16, 0], "t": id - 1, "f": flips}));
        let plain = tmx(columns, &layer(columns, "encoding='csv'", &csv));

        let mut files = vec![
            ("TMX", format!("\u{feff}<!DOCTYPE map SYSTEM 'map.dtd'>{plain}")),
            ("tmx", tmx(columns, &layer(columns, "", &elements))),
            ("json", tmj(columns, json!({"type": "tilelayer", "width": columns, "height": 1, "data": ids}))),
            ("ldtk", ldtk(columns, tiles.collect())),
        ];
        for compression in ["", "zlib", "gzip", "zstd"] {
            let data = packed(compression, &bytes);
            let attributes = format!("encoding='base64' compression='{compression}'");
            files.push(("tmx", tmx(columns, &layer(columns, &attributes, &format!("\n  {data}\n")))));
            files.push(("tmj", tmj(columns, json!({"type": "tilelayer", "width": columns, "height": 1,
                "encoding": "base64", "compression": compression, "data": data}))));
        }
        let expected = convert("map", "tmx", &plain, &[]).unwrap().bytes;
        for (ending, text) in files {
            prop_assert!(convert("map", ending, &text, &[]).unwrap().bytes == expected, "{text}");
        }
    }

    #[test]
    fn an_object_s_text_stays_text(name in any::<String>()) {
        let objects = json!({"type": "objectgroup", "objects": [{"name": name}]});
        let table = convert("objects", "tmj", &tmj(1, objects), &["A { name }"]).unwrap();
        let row = format!("[A {{name: {name:?},}},]");
        prop_assert!(table.expression.contains(&row));
    }
}

#[track_caller]
fn assert_refused(name: &str, ending: &str, text: &str, rest: &[&str], message: &str) {
    let refusal = convert(name, ending, text, rest).map(drop).unwrap_err();
    assert!(refusal.contains(message), "{refusal}");
}

#[test]
fn a_bad_tiled_map_gets_its_file_place_and_cause() {
    let csv = |data| tmx(2, &layer(2, "encoding='csv'", data));
    let sound = csv("1,2");
    let base64 = |compression, data: &str| {
        let attributes = format!("encoding='base64' compression='{compression}'");
        tmx(2, &layer(2, &attributes, data))
    };
    let cases = [
        (sound.replace("</data>", ""), "a.tmx: not readable XML: "),
        (String::new(), "a.tmx: it is empty"),
        ("1,2".to_owned(), "a.tmx: it is neither XML nor JSON"),
        (csv("1"), "a.tmx: line 4: it has 1 of its 2 tiles"),
        (csv("1,2,3"), "line 4: it has more than its 2 tiles"),
        (csv("1,x"), "line 4: tile 2 is `x`, not an id"),
        (
            csv("1,5"),
            "layer `ground`, column 1, row 0: the tileset `t` has no tile 4",
        ),
        (
            base64("zlib", "AAAA"),
            "line 4: the tiles cannot be unpacked",
        ),
        (base64("lzma", "AAAA"), "`lzma` is not zlib, gzip or zstd"),
        (
            base64("gzip", &packed("gzip", &vec![0; 1 << 20])),
            "more than its 2 tiles",
        ),
        (sound.replace("orthogonal", "isometric"), "it is isometric"),
        (
            sound.replace("tilewidth='16'", "tilewidth='x'"),
            "line 1: `tilewidth` is `x`",
        ),
        (tmx(3000, ""), "it is 48000x16 dots; each side must be 1 to"),
        (
            tmx(2000, "").replace("height='1'", "height='2000'"),
            "2000x2000 squares of 16x16 dots; the limit is 262144",
        ),
        (
            tmx(1, "<layer width='60000' height='60000'><data/></layer>"),
            "more than 4194304 squares",
        ),
        (tmx(1, &"<group/>".repeat(256)), "more than 255 layers"),
        (
            tmx(1, &("<a>".repeat(9999) + &"</a>".repeat(9999))),
            "nested more than 32 deep",
        ),
        (
            format!("<!DOCTYPE map [<!ENTITY a 'b'>]>{sound}"),
            "DTD detected",
        ),
        (
            sound.replace("t.png", "gone.png"),
            "maps/a.tmx: line 3: art/gone.png: ",
        ),
        (
            sound.replace("t.png", "gaudy.png"),
            "a.tmx: the 16x16 cell at (16, 0) has 16 colours",
        ),
        (
            tmx(1, "<tileset firstgid='9' source='bad.tsx'/>"),
            "maps/bad.tsx: line 3: `id` is `x`",
        ),
        (
            tmx(1, "<tileset firstgid='9' source='a.tmx'/>"),
            "expected a Tiled tileset, found a `map`",
        ),
        (
            sound.replace("name='ground'", "name='ground' mode='multiply'"),
            "layer `ground` cannot be drawn, as its blend mode is `multiply`",
        ),
    ];
    for (text, message) in cases {
        assert_refused("map", "tmx", &text, &[], message);
    }
    let layer = json!({"type": "tilelayer", "width": -1, "height": 1, "data": []});
    let message = "a.tmj: map.layers[0]: `width` is `-1`";
    assert_refused("map", "tmj", &tmj(1, layer), &[], message);
    assert_refused("map", "tmj", "{\n\"a\": ", &[], "at line 2 column");

    for (options, message) in [
        ("layers sky", "no layer named `sky` (it has: ground)"),
        ("solid wall", "or layer named `wall` (it has: ground)"),
        ("spare 3", "for a map that is `changing`"),
        ("changing, spare 9", "has no tile 8"),
        ("level One", "unknown or repeated option `level One`"),
    ] {
        assert_refused("map", "tmx", &sound, &[options], message);
    }
    let small = sound.replace("tilewidth='16'", "tilewidth='8'");
    assert_refused("map", "tmx", &small, &["changing"], "squares are 8x16");
}

#[test]
fn a_bad_ldtk_project_gets_its_file_place_and_cause() {
    let sound = ldtk(1, json!([{"px": [0, 0], "t": 0, "f": 0}]));
    for (from, to, message) in [
        ("\"pxWid\"", "\"w\"", "missing field `pxWid` at line 1"),
        ("\"t\":0", "\"t\":4", "row 0: the tileset `T` has no tile 4"),
        (
            "\"__gridSize\":16",
            "\"__gridSize\":0",
            "level `One`: layer `Ground`: a square is 0x0",
        ),
        ("t.png", "gone.png", "a.ldtk: tileset `T`: art/gone.png: "),
        (
            "\"../art/t.png\"",
            "null",
            "its tileset has no picture file",
        ),
    ] {
        assert_refused("map", "ldtk", &sound.replace(from, to), &[], message);
    }
    let message = "no level named `Two` (it has: One)";
    assert_refused("map", "ldtk", &sound, &["level Two"], message);
    assert_refused("map", "ldtkl", &sound, &[], "name its .ldtk project");
}

#[test]
fn a_value_that_does_not_suit_its_field_names_its_object() {
    let text = tmx(
        1,
        "<objectgroup><object id='7' x='300' type='2nd'><properties>
        <property name='far' type='float' value='40000'/><property name='count' value='12'/>
        <property name='loot' type='class'><properties><property name='gold' type='int' value='5'/>
        </properties></property></properties></object></objectgroup>",
    );
    for (shape, message) in [
        (
            "A { x: u8 }",
            "line 4 (object 7): `x` is 300, which does not fit `u8`",
        ),
        ("A { far }", "`far` is 40000, which does not fit `Fixed`"),
        ("A { class: Kind }", "\"2nd\", which cannot name a variant"),
        (
            "A { range }",
            "it has no `range` (it has: class, count, far,",
        ),
        ("x, y", "expected a struct and its fields"),
        ("A { x y }", "found `x y`"),
    ] {
        assert_refused("objects", "tmx", &text, &[shape], message);
    }
    assert_refused("objects", "tmx", &text, &[], "a struct with its fields");
    assert_refused("tiles", "png", &text, &["A {}"], "takes a .tmx, .tmj or");

    let table = convert("objects", "tmx", &text, &["A { count: u8, loot_gold }"]).unwrap();
    assert!(table.expression.contains("A {count: 12,loot_gold: 5,}"));
}
