//! Maps, BG cells and graphic pages show the dots of the PNG files that they came from.

use x4k_console::Console;

use crate::{assert_picture, build, colour, look, noise, png};

/// 100x40 cells of six kinds in three palettes, flipped at random; some are blank.
fn landscape(side: usize) -> impl Fn(usize, usize) -> usize {
    move |x, y| {
        let (x, y) = (x % (100 * side), y % (40 * side));
        let choice = noise(x / side, y / side, 28);
        let mirror = |place: usize, flip: bool| {
            if flip {
                side - 1 - place % side
            } else {
                place % side
            }
        };
        let (kind, x, y) = (
            choice / 4,
            mirror(x, choice & 1 != 0),
            mirror(y, choice & 2 != 0),
        );
        if kind == 6 {
            0
        } else {
            kind % 3 * 10 + 1 + noise(x + kind * 16, y, 10)
        }
    }
}

#[test]
fn a_plane_follows_a_map_larger_than_itself() {
    let stops = [
        (0, 0),
        (5, 3),
        (1100, 3),
        (1100, 500),
        (700, 490),
        (-37, -9),
        (9000, 2),
    ];
    for (side, mode, width) in [(16, "Wide384x256", 384), (8, "Square256x256", 256)] {
        let landscape = landscape(side);
        let body = format!(
            r#"const MAP: Map = map!("a.png", "cell {side}");
            screen::set_mode(Mode::{mode});
            MAP.load();
            let (mut x, mut y) = (0, 0);
            for (stop_x, stop_y) in {stops:?} {{
                while (x, y) != (stop_x, stop_y) {{
                    x = math::approach(x, stop_x, if stop_x == 9000 {{ 9999 }} else {{ 21 }});
                    y = math::approach(y, stop_y, 7);
                    Plane::Front.follow(MAP, x, y);
                }}
                Plane::Front.follow(MAP, x, y);
                look();
            }}"#
        );
        let file = png(100 * side, 40 * side, &landscape);
        let mut console = Console::new(build(&body, &[("a.png", file)]));
        for (left, top) in stops {
            look(&mut console);
            let (left, top) = ((left + 1600) as usize, (top + 640) as usize);
            assert_picture(&console, mode, (width, 256), |x, y| {
                colour(landscape(left + x, top + y))
            });
        }
    }
}

#[test]
fn two_planes_of_small_cells() {
    let (wall, sheet) = (|x, y| 1 + noise(x, y, 15), |x, y| 20 + noise(x, y, 15));
    let cartridge = build(
        r#"const WALL: Map = map!("wall.png", "cell 8");
        const SHEET: Patterns = patterns!("sheet.png", "cell 8, at 100, palette 5, frame 16x16");
        screen::set_mode(Mode::Standard256x256);
        SHEET.load();
        Plane::Back.show(WALL);
        Plane::Back.scroll(3, 0);
        Plane::Front.put_block(0, 0, 2, 2, SHEET.tile(1));
        Plane::Front.put(66, -64, Tile::new(99).offset(1).flip_x(true).flip_y(true));
        Plane::Front.draw(WALL, 4, 0);
        trace(Plane::Front.get(1, 1).number().into());
        trace((Plane::Front.get(0, 0) == SHEET.tile(1)).into());
        Plane::Front.put(40, 40, SHEET.tile(1).palette(9));
        trace((Plane::Front.get(40, 40) == SHEET.tile(1).palette(9)).into());
        trace((WALL.tile_at(-1, 3) == Plane::Front.get(6, 1)).into());
        look();
        Plane::Front.clear();
        look();
        Plane::Back.layer().set_visible(false);
        look();"#,
        &[
            ("wall.png", png(24, 16, wall)),
            ("sheet.png", png(32, 16, sheet)),
        ],
    );
    let mut console = Console::new(cartridge);
    let back = |x: usize, y: usize| colour(wall((x + 3) % 24, y % 16));
    assert_eq!(look(&mut console), [107, 1, 1, 1]);
    assert_picture(&console, "both", (256, 256), |x, y| match (x, y) {
        (0..16, 0..16) => colour(sheet(16 + x, y)),
        (16..24, 0..8) => colour(sheet(23 - x, 7 - y)),
        (32..56, 0..16) => colour(wall(x - 32, y)),
        _ => back(x, y),
    });
    look(&mut console);
    assert_picture(&console, "cleared", (256, 256), back);
    look(&mut console);
    assert_picture(&console, "hidden", (256, 256), |_, _| 0);
}

#[test]
fn pictures_at_every_depth() {
    for (depth, page, colours, used) in [
        ("Colours16", 3, 16, 16),
        ("Colours256", 1, 256, 200),
        ("Colours65536", 0, 65_536, 900),
        ("Large16", 0, 16, 16),
    ] {
        let dot = |x: usize, y: usize| noise(x, y, used);
        let body = format!(
            r#"const PICTURE: Picture = picture!("a.png", "colours {colours}");
            const PAGE: Page = Page::new({page});
            screen::set_depth(screen::Depth::{depth});
            PAGE.show(PICTURE);
            PAGE.scroll(7, 2);
            look();
            screen::clear();
            PICTURE.load_palette();
            PAGE.draw(PICTURE, -3, -4);
            PAGE.overlay(PICTURE, 20, 0);
            PAGE.draw_part(PICTURE, &Rect::new(5, 6, 100, 4), 0, 40);
            Page::new({page} + 1).draw(PICTURE, 0, 0);
            look();"#
        );
        let mut console = Console::new(build(&body, &[("a.png", png(45, 30, dot))]));
        let within = |x: usize, y: usize| if x < 45 && y < 30 { dot(x, y) } else { 0 };
        look(&mut console);
        assert_picture(&console, depth, (384, 64), |x, y| {
            colour(within((x + 7) % 45, y + 2))
        });
        look(&mut console);
        assert_picture(&console, depth, (384, 64), |x, y| {
            colour(match (within(x.wrapping_sub(20), y), y) {
                (_, 40..44) => within(x + 5, y - 34),
                (0, _) => within(x + 3, y + 4),
                (over, _) => over,
            })
        });
    }
}

#[test]
fn four_pages_share_a_palette_and_scroll_apart() {
    let stripe = |page: usize| png(8, 8, move |x, _| if x < 2 { 4 - page } else { 0 });
    let names = ["0.png", "1.png", "2.png", "3.png"];
    let mut files = Vec::from_iter(names.into_iter().zip((0..4).map(stripe)));
    files.push(("all.png", png(5, 1, |x, _| x)));
    let pictures = names.map(|name| format!(r#"picture!("{name}", "colours from all.png")"#));
    let body = format!(
        r#"for (number, picture) in [{}].into_iter().enumerate() {{
            let page = Page::new(number as u8);
            page.draw(picture, 0, 0);
            page.layer().scroll(-(number as i16), 0);
        }}
        Palette::PAGES.load(colours!("all.png"));
        look();"#,
        pictures.join(", ")
    );
    let mut console = Console::new(build(&body, &files));
    look(&mut console);
    assert_picture(&console, "pages", (6, 8), |x, _| {
        colour([4, 4, 3, 2, 1, 0][x])
    });
}
