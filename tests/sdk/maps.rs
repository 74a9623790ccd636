//! Editors' maps on the console: their picture, squares and tables, changes, and moving bodies.

use std::fs;

use image::RgbaImage;
use tempfile::TempDir;
use x4k_cart::Cartridge;
use x4k_compiler::Project;
use x4k_console::Console;
use x4k_tests::{Play, compile_project, fault_of, traces_of, workspace};

use crate::{LOOK, assert_picture, look};

/// A project with the files of tests/maps, in a folder that no package claims.
fn project(source: &str) -> (TempDir, Project) {
    let folder = tempfile::tempdir().unwrap();
    for inner in ["", "art", "world"] {
        let copy = folder.path().join(inner);
        fs::create_dir_all(&copy).unwrap();
        let entries = fs::read_dir(workspace("tests/maps").join(inner)).unwrap();
        for file in entries.map(Result::unwrap).filter(|it| it.path().is_file()) {
            fs::copy(file.path(), copy.join(file.file_name())).unwrap();
        }
    }
    let root = folder.path().join("test.rs");
    fs::write(&root, source).unwrap();
    (folder, Project::open(&root).unwrap())
}

/// Builds the body of a `main`.
fn build(body: &str) -> Cartridge {
    let source = format!(
        "#![no_std]
        use x4k_sdk::maps::{{Body, Square}};
        use x4k_sdk::prelude::*;
        fn look() {{ frame::present(); frame::wait(1); trace({LOOK}); frame::wait(1); }}
        fn show(numbers: &[i16]) {{ numbers.iter().for_each(|&number| trace(number as u32)); }}
        pub fn main() {{ {body} }}"
    );
    compile_project(&project(&source).1)
}

fn traces(body: &str) -> Vec<i32> {
    let traced = traces_of(build(body));
    traced.into_iter().map(|number| number as i32).collect()
}

/// What `tmxrasterizer` drew.
fn reference(name: &str) -> RgbaImage {
    let path = workspace(&format!("tests/maps/{name}.png"));
    image::open(path).unwrap().into_rgba8()
}

fn dot(picture: &RgbaImage, x: usize, y: usize) -> u32 {
    match picture.get_pixel(x as u32, y as u32).0 {
        [.., 0] => 0,
        [red, green, blue, _] => u32::from_be_bytes([0, red, green, blue]),
    }
}

/// The file's colours are not all the console's, whose steps are 4 apart at best.
#[track_caller]
fn assert_near(console: &Console, picture: &RgbaImage, left: usize, top: usize) {
    let width = (picture.width() as usize - left).min(384);
    for y in 0..(picture.height() as usize - top).min(256) {
        for x in 0..width {
            let (shown, wanted) = (console.pixel(x, y), dot(picture, left + x, top + y));
            let channels = shown.to_be_bytes().into_iter().zip(wanted.to_be_bytes());
            let distance = channels.map(|(shown, wanted)| shown.abs_diff(wanted)).max();
            assert!(distance <= Some(5), "({x}, {y}): {shown:06x} {wanted:06x}");
        }
    }
}

#[test]
fn a_map_shows_what_tiled_draws() {
    for (file, options, picture, size, left) in [
        ("mixed.tmx", "", "mixed", (192, 144), 0),
        ("mixed.tmj", "changing", "mixed", (192, 144), 0),
        ("mixed.tmx", "cell 8", "mixed", (192, 144), 0),
        ("infinite.tmx", "", "infinite", (384, 256), 0),
        ("infinite.tmj", "", "infinite", (384, 256), 128),
        ("packed.tmx", "", "cave", (96, 64), 0),
        ("world.ldtk", "level Cave", "cave", (96, 64), 0),
    ] {
        let mode = match options {
            "cell 8" => "Square256x256",
            _ => "Wide384x256",
        };
        let mut console = Console::new(build(&format!(
            r#"const MAP: Map = map!("{file}", "{options}");
            screen::set_mode(Mode::{mode});
            MAP.load();
            Plane::Front.follow(MAP, {left}, 0);
            look();"#
        )));
        look(&mut console);
        let picture = reference(picture);
        assert_picture(&console, file, size, |x, y| dot(&picture, left + x, y));
    }
}

#[test]
fn a_long_level_and_blended_layers_are_drawn_as_near_as_the_colours_allow() {
    for file in ["level1.tmx", "level1.tmj"] {
        let mut console = Console::new(build(&format!(
            r#"const MAP: Map = map!("{file}");
            MAP.load();
            for x in (0..MAP.width()).step_by(384) {{
                Plane::Front.follow(MAP, x, MAP.height() - 256);
                look();
            }}"#
        )));
        for left in (0..1920).step_by(384) {
            look(&mut console);
            assert_near(&console, &reference("level1"), left, 64);
        }
    }
    let mut console = Console::new(build(r#"Plane::Front.show(map!("tinted.tmx")); look();"#));
    look(&mut console);
    assert_near(&console, &reference("tinted"), 0, 0);
}

#[test]
fn a_map_knows_its_size() {
    let sizes = traces(
        r#"for map in [
            map!("level1.png", "cell 8"),
            map!("mixed.tmx", "cell 8"),
            map!("world.ldtk"),
            map!("infinite.tmx", "changing"),
        ] {
            let (across, down) = map.square_size();
            show(&[map.width(), map.height(), map.columns(), map.rows(), across, down]);
        }"#,
    );
    let expected = [
        [1920, 320, 240, 40, 8, 8],
        [192, 144, 12, 9, 16, 16],
        [32, 64, 2, 4, 16, 16],
        [512, 256, 32, 16, 16, 16],
    ];
    assert_eq!(sizes, expected.as_flattened());
}

const DESCRIBE: &str = "fn describe(it: Square) {
    let flags = it.is_solid() as i16 + 2 * it.is_one_way() as i16;
    show(&[it.id() as i16, it.value() as i16, it.layer() as i16, flags]);
}";

#[test]
fn squares_keep_the_editor_s_ids_and_properties() {
    for file in ["mixed.tmx", "mixed.tmj"] {
        let described = traces(&format!(
            r#"{DESCRIBE}
            const MAP: Map = map!("{file}");
            MAP.load();
            assert!(MAP.tile_at(0, 2) == MAP.tile_at(1, 2));
            for (column, row) in [(0, 2), (1, 2), (7, 0), (4, 2), (11, 7), (12, 0), (0, -1)] {{
                describe(MAP.square(column, row));
            }}
            describe(MAP.square(4, 2).beneath());
            describe(MAP.square(4, 2).beneath().beneath().beneath());
            describe(MAP.square_at(31, 47));
            describe(MAP.square_at(-1, 0));
            describe(map!("{file}", "layers back + collision, solid Collision").square(5, 2));
            describe(map!("{file}", "layers near, oneway wall").square(0, 2));"#
        ));
        let expected = [
            [3, 0, 1, 1],
            [8, 0, 1, 0], // It looks like the one before.
            [3, 0, 1, 1], // Flipped every way.
            [4, 0, 2, 2],
            [4, 0, 4, 2], // In a hidden layer.
            [0; 4],
            [0; 4],
            [6, 0, 1, 0],
            [0; 4],
            [8, 0, 1, 0],
            [0; 4],
            [4, 0, 4, 3],
            [0; 4],
        ];
        assert_eq!(described, expected.as_flattened(), "{file}");
    }
}

#[test]
fn ldtk_s_squares_have_their_int_grid_values() {
    let described = traces(&format!(
        r#"{DESCRIBE}
        const MAP: Map = map!("world.ldtk", "level cave, solid rock, oneway Sign");
        for (column, row) in [(0, 3), (2, 3), (3, 3), (5, 3), (1, 1)] {{
            describe(MAP.square(column, row));
        }}"#
    ));
    let expected = [
        [4, 1, 1, 1],
        [2, 1, 0, 1],
        [0; 4],
        [0, 2, 0, 0],
        [3, 0, 1, 2],
    ];
    assert_eq!(described, expected.as_flattened());
}

#[test]
fn tiled_s_objects_and_properties_are_tables_in_the_asset_bank() {
    for file in ["mixed.tmx", "mixed.tmj"] {
        let traced = traces(&format!(
            r#"#[derive(Clone, Copy)]
            enum Class {{ RedSlime = 10, Chest, Path }}
            struct Any {{ class: Class, id: u8, x: i16, y: i16, width: u8, tile: u16, flip_x: bool, gold: i16 }}
            const ALL: &[Any] = objects!("{file}", "Any {{ class: Class, id, x, y, width, tile, flip_x, gold = -1 }}");
            for it in ALL {{
                let (class, flip) = (it.class as i16, it.flip_x as i16);
                show(&[class, it.id as i16, it.x, it.y, it.width as i16, it.tile as i16, flip, it.gold]);
            }}

            struct Slime {{ name: &'static str, walk_speed: Fixed, tint: Colour, unset: Colour, friend: u8 }}
            const SLIMES: &[Slime] = objects!(
                "{file}",
                "Slime {{ name, walk_speed, tint, unset = Colour::rgb(1, 2, 3), friend }}",
                "class red_slime"
            );
            let [slime] = SLIMES else {{ panic!() }};
            assert!(slime.name == "Gloop \"Jr\"" && slime.walk_speed == Fixed::ratio(3, 2));
            assert!(slime.tint == Colour(31 << 6) && slime.unset == Colour::rgb(1, 2, 3));
            assert!(slime.friend == 3);

            struct Path {{ points: &'static [(i16, i16)] }}
            const PATHS: &[Path] = objects!("{file}", "Path {{ points }}", "class path, layers things");
            assert!(PATHS[0].points == [(10, 20), (40, 15)]);
            assert!(objects!("{file}", "Path {{ points }}", "class bat").is_empty());

            struct Ground {{ number: u8, damage: u8, class: &'static str }}
            const GROUND: &[Ground] = tiles!("{file}", "Ground {{ number, damage = 0, class }}");
            assert!(GROUND.len() == 10 && GROUND[3].class == "wall");
            assert!(GROUND[4].number == 1 && GROUND[4].damage == 3 && GROUND[5].damage == 0);

            struct Level {{ time: u16, background: Colour }}
            const LEVEL: &Level = &map_properties!("{file}", "Level {{ time, background }}")[0];
            assert!(LEVEL.time == 300 && LEVEL.background == Colour(31 << 1));

            for address in [ALL.as_ptr() as u32, slime.name.as_ptr() as u32, PATHS[0].points.as_ptr() as u32] {{
                assert!((0x40_0000..0x60_0000).contains(&address));
            }}"#
        ));
        let expected = [
            [10, 1, 32, 48, 12, 0, 0, -1],
            [11, 2, 64, 48, 16, 5, 0, 50], // From a template, whose tile has the class.
            [11, 3, 80, 48, 16, 5, 1, 10],
            [12, 4, 10, 20, 0, 0, 0, -1],
        ];
        assert_eq!(traced, expected.as_flattened(), "{file}");
    }
}

#[test]
fn ldtk_s_entities_are_objects_and_an_infinite_map_s_start_from_its_corner() {
    let traced = traces(
        r#"#[derive(PartialEq)]
        enum Item { HealingPlant, Knife }
        struct Mob { id: i16, x: i16, y: i16, loot: &'static [Item], patrol: &'static [(i16, i16)], prey: i16, speed: Fixed, boss: bool }
        const MOBS: &[Mob] = objects!("world.ldtk", "Mob { id, x, y, loot: Item, patrol, prey, speed, boss = true }", "level Cave, class Mob");
        let mob = &MOBS[0];
        assert!(mob.loot == [Item::HealingPlant, Item::Knife] && mob.patrol == [(64, 32)]);
        assert!(mob.speed == Fixed::new(2) && mob.boss);
        show(&[mob.id, mob.x, mob.y, mob.prey]);

        struct Sign { sign: bool, data: &'static str }
        let sign = &tiles!("world.ldtk", "Sign { sign = false, data = \"\" }")[3];
        assert!(sign.sign && sign.data == "Hello");

        struct Spot { x: i16, y: i16 }
        let spot = &objects!("infinite.tmx", "Spot { x, y }")[0];
        show(&[spot.x, spot.y]);"#,
    );
    assert_eq!(traced, [2, 50, 28, 1, 256, 240]);
}

#[test]
fn a_broken_brick_stays_broken_until_the_map_is_restored() {
    for (file, change) in [
        ("level1.png", "Plane::Front.put(13, 11, Tile::BLANK)"),
        ("level1.png", "Plane::Front.fill(13, 11, 1, 1, Tile::BLANK)"),
        ("level1.tmx", "LEVEL.remove(13, 11)"),
        ("level1.tmx", "LEVEL.set(13, 11, LEVEL.lone_tile(0))"),
    ] {
        let mut console = Console::new(build(&format!(
            r#"const LEVEL: Map = map!("{file}", "changing");
            let report = || {{
                let is_there = |tile| (tile != Tile::BLANK) as i16;
                let is_solid = LEVEL.square(13, 11).is_solid() as i16;
                show(&[is_there(Plane::Front.get(13, 11)), is_there(LEVEL.tile_at(13, 11)), is_solid]);
                look();
            }};
            LEVEL.load();
            Plane::Front.follow(LEVEL, 0, 64);
            {change};
            report();
            for x in (0..1500).chain((0..1500).rev()) {{ Plane::Front.follow(LEVEL, x, 64); }}
            report();
            screen::clear();
            LEVEL.load();
            Plane::Front.follow(LEVEL, 0, 64);
            report();
            LEVEL.restore();
            report();"#
        )));
        let whole = reference("level1");
        let mut broken = whole.clone();
        image::imageops::replace(&mut broken, &RgbaImage::new(16, 16), 13 * 16, 11 * 16);
        for (picture, is_there) in [(&broken, 0), (&broken, 0), (&broken, 0), (&whole, 1)] {
            assert_eq!(look(&mut console), [is_there; 3], "{change}");
            assert_near(&console, picture, 0, 64);
        }
    }
}

#[test]
fn without_the_option_following_draws_over_what_was_put() {
    let is_blank = traces(
        r#"const LEVEL: Map = map!("level1.png");
        LEVEL.load();
        Plane::Front.follow(LEVEL, 0, 64);
        Plane::Front.put(13, 11, Tile::BLANK);
        for x in [0, 300, 0] {
            Plane::Front.follow(LEVEL, x, 64);
            trace((Plane::Front.get(13, 11) == Tile::BLANK).into());
        }"#,
    );
    assert_eq!(is_blank, [1, 1, 0]);
}

#[test]
fn every_square_can_change_and_one_off_the_screen_spoils_none_on_it() {
    let mut console = Console::new(build(
        r#"const LEVEL: Map = map!("level1.tmx", "changing");
        LEVEL.load();
        Plane::Front.follow(LEVEL, 0, 64);
        let brick = LEVEL.square(13, 11);
        for row in -1..=LEVEL.rows() {
            for column in 24..=LEVEL.columns() { LEVEL.set(column, row, brick); }
        }
        look();
        Plane::Front.follow(LEVEL, 1536, 64);
        look();"#,
    ));
    let picture = reference("level1");
    look(&mut console);
    assert_near(&console, &picture, 0, 64);
    look(&mut console);
    let brick = |x, y| *picture.get_pixel(13 * 16 + x % 16, 11 * 16 + y % 16);
    assert_near(&console, &RgbaImage::from_fn(384, 256, brick), 0, 0);
}

#[test]
fn removing_a_tile_shows_the_layer_beneath_wherever_the_map_is_drawn() {
    let picture = reference("mixed");
    for (options, mode, drawing, corner) in [
        ("", "Wide384x256", "show(MAP)", (192, 0)),
        ("", "Wide384x256", "draw(MAP, 2, 1)", (32, 16)),
        ("cell 8", "Square256x256", "follow(MAP, -40, 0)", (40, 0)),
    ] {
        let mut console = Console::new(build(&format!(
            r#"const MAP: Map = map!("mixed.tmx", "changing, spare 5, {options}");
            screen::set_mode(Mode::{mode});
            MAP.load();
            Plane::Front.{drawing};
            MAP.remove(4, 2);
            MAP.set(0, 1, MAP.lone_tile(8));
            MAP.set(1, 1, MAP.lone_tile(5));
            trace(MAP.square(4, 2).id().into());
            trace(MAP.square(1, 1).id().into());
            look();"#
        )));
        assert_eq!(look(&mut console), [6, 5]);
        let sheet = reference("art/spaced");
        for (x, y) in (0..16).flat_map(|y| (0..16).map(move |x| (x, y))) {
            let shown = |column: usize, row: usize| {
                console.pixel(corner.0 + column * 16 + x, corner.1 + row * 16 + y)
            };
            assert_eq!(shown(4, 2), dot(&picture, 80 + x, 32 + y), "{drawing}");
            assert_eq!(shown(0, 1), dot(&picture, 16 + x, 32 + y), "{drawing}");
            assert_eq!(shown(1, 1), dot(&sheet, 39 + x, 3 + y), "{drawing}");
        }
    }
}

#[test]
fn a_change_that_cannot_be_made_says_why() {
    for (body, cause) in [
        (r#"map!("level1.tmx").remove(0, 0)"#, "`changing`"),
        (
            r#"map!("level1.png", "changing").remove(0, 0)"#,
            "`Plane::put`",
        ),
        (r#"map!("mixed.tmx", "changing").lone_tile(5)"#, "`spare`"),
        (
            r#"map!("mixed.tmx", "changing").set(0, 0, map!("level1.tmx").square(0, 0))"#,
            "another map",
        ),
    ] {
        let fault = fault_of(build(&format!("{body};"))).to_string();
        assert!(fault.contains(cause), "{fault}");
    }
}

#[test]
fn a_body_stops_at_solid_squares_however_fast_it_is() {
    // Row 17 is the ground, with a pit in columns 24 and 25. Bricks fill columns 13-15 of row 11,
    // and a one-way platform columns 8-11 of row 14.
    let moves = [
        ((0, 0), (0, 3000), [0, 252, 1, 0, 0]),
        ((210, 250), (0, -200), [210, 192, 2, 0, 0]),
        ((0, 170), (900, 0), [198, 170, 8 + 16, 0, 0]),
        ((400, 170), (-900, 3), [256, 173, 4 + 16, 0, 3]),
        ((130, 250), (0, -100), [130, 150, 0, 0, -100]),
        ((130, 150), (0, 100), [130, 204, 1, 0, 0]),
        ((130, 205), (0, 5), [130, 210, 0, 0, 5]),
        ((100, 220), (50, 0), [150, 220, 0, 50, 0]),
        ((383, 252), (0, 9), [383, 252, 1, 0, 0]),
        ((383, 252), (1, 500), [384, 752, 0, 1, 500]),
        ((2, 252), (-30, 40), [-28, 292, 0, -30, 40]),
    ];
    let starts = moves.map(|(position, velocity, _)| (position, velocity));
    let traced = traces(&format!(
        r#"const LEVEL: Map = map!("level1.tmx");
        for ((x, y), (across, down)) in {starts:?} {{
            let mut body = Body::new(x, y, 10, 20);
            body.velocity = Vector::from_dots(across, down);
            let met = LEVEL.move_body(&mut body);
            let sides = [met.wall(), met.right(), met.left(), met.ceiling(), met.floor()];
            let sides = sides.iter().fold(0, |bits, &side| bits * 2 + side as i16);
            assert!(body.rect() == Rect::new(body.x(), body.y(), 10, 20));
            show(&[body.x(), body.y(), sides, body.velocity.x.floor(), body.velocity.y.floor()]);
        }}"#
    ));
    assert_eq!(traced, moves.map(|(.., end)| end).as_flattened());
}

#[test]
fn a_body_moves_as_it_would_dot_by_dot() {
    for map in [r#""level1.tmx""#, r#""level1.png", "cell 8""#] {
        let stops = traces(&format!(
            r#"const LEVEL: Map = map!({map});
            let is_free = |x: i16, y: i16, body: &Body| {{
                let lines = |start: i16, length: i16| (start..start + length).step_by(8).chain([start + length - 1]);
                lines(y, body.height).all(|y| lines(x, body.width).all(|x| !LEVEL.square_at(x, y).is_solid()))
            }};
            random::seed(1);
            let mut stops = 0;
            for _ in 0..400 {{
                let (x, y) = (random::between(195, 420), random::between(150, 290));
                let mut body = Body::new(x, y, random::between(1, 20), random::between(1, 20));
                if !is_free(x, y, &body) {{ continue; }}
                let (across, down) = (random::between(-2, 30), random::between(-30, 30));
                body.velocity = Vector::from_dots(across, down);
                let (mut to_x, mut to_y) = (x, y);
                while to_x != x + across && is_free(to_x + across.signum(), y, &body) {{ to_x += across.signum(); }}
                while to_y != y + down && is_free(to_x, to_y + down.signum(), &body) {{ to_y += down.signum(); }}
                let met = LEVEL.move_body(&mut body);
                assert!((body.x(), body.y()) == (to_x, to_y));
                assert!(met.wall() == (to_x != x + across));
                assert!((met.floor() || met.ceiling()) == (to_y != y + down));
                stops += (met.wall() || met.floor()) as u32;
            }}
            trace(stops);"#
        ));
        assert!(stops[0] > 20, "{stops:?}");
    }
}

#[test]
fn the_lightest_gravity_keeps_a_body_on_the_floor() {
    let landed = traces(
        r#"let mut body = Body::new(0, 250, 10, 20);
        let mut frames = 0;
        for _ in 0..100 {
            body.velocity.y += Fixed::ratio(1, 64);
            frames = if map!("level1.tmx").move_body(&mut body).floor() { frames + 1 } else { 0 };
        }
        show(&[body.y(), frames]);"#,
    );
    // It falls 3 dots in 20 frames.
    assert_eq!(landed, [252, 81]);
}

#[test]
fn every_file_that_a_map_uses_is_watched() {
    let source = r#"#![no_std] pub fn main() {
        x4k_sdk::map!("mixed.tmj");
        x4k_sdk::map!("world.ldtk", "level Cave");
    }"#;
    let (_folder, project) = project(source);
    compile_project(&project);
    let used = "mixed.tmj chest.tx art/spaced.tsx art/spaced.png art/strip.png art/tall.png \
        art/wide.png world.ldtk world/Cave.ldtkl";
    for name in used.split(' ') {
        let path = project.folder().unwrap().join(name);
        assert!(project.files_read().contains(&path), "{name}");
    }
}

#[test]
fn the_manual_s_examples_build_and_run() {
    let manual = fs::read_to_string(workspace("docs/maps.md")).unwrap();
    let listings = manual.split("```rust\n").skip(1);
    let listings = String::from_iter(listings.map(|block| block.split_once("```").unwrap().0));
    let source = format!("#![no_std]\n{listings}").replace("assets/level.tmx", "level1.tmx");
    let mut console = Console::new(compile_project(&project(&source).1));
    console.wait(20);
    assert_near(&console, &reference("level1"), 0, 64);
}
