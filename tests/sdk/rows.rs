//! Per-line effects: tables, and handlers chained from row to row.

use x4k_console::Console;
use x4k_inspect::Doctor;
use x4k_tests::Play;

use crate::{assert_picture, build, look, noise, numbers, rgb, start, traces};

/// Eight new voices sixty times a second, which keeps the driver at work most of the time.
const HEAVY_TUNE: &str = r#"mml_music!("t150 ABCDEFGH: m50,9 L @bell c%2 @saw e%2").play();"#;
const TUNE: &str =
    r#"mml_music!("t140 AB: @lead m20,6 l8 L cegb C: @bass o2 l8 L cc>c<c").play();"#;

/// A name, the lines of a game that draw a white line down x = 40, and its layer.
const LAYERS: [(&str, &str, &str); 5] = [
    ("text", "draw::fill(40, 0, 1, 1024);", "Layer::TEXT"),
    (
        "page",
        "draw::on(Surface::page(Page::new(2))); draw::fill(40, 0, 1, 1024);",
        "Page::new(2).layer()",
    ),
    (
        "page of 256 colours",
        "screen::set_depth(screen::Depth::Colours256); Palette::PAGES.set(0x55, Colour::WHITE);
        draw::on(Surface::page(Page::new(1))); draw::ink(Ink(0x55)); draw::fill(40, 0, 1, 1024);",
        "Page::new(1).layer()",
    ),
    (
        "page of 65536 colours",
        "screen::set_depth(screen::Depth::Colours65536); draw::on(Surface::page(Page::new(0)));
        draw::colour(Colour::WHITE); draw::fill(40, 0, 1, 1024);",
        "Page::new(0).layer()",
    ),
    (
        "plane",
        "draw::on(Surface::patterns(1, 1)); draw::fill(0, 0, 1, 16);
        let (column, tile) = if screen::size().0 > 256 { (2, 1) } else { (5, 4) };
        if tile == 1 { draw::erase(0, 0, 1, 16); draw::fill(8, 0, 1, 16); }
        Plane::Front.fill(column, 0, 1, 64, Tile::new(tile));",
        "Plane::Front.layer()",
    ),
];

const MODES: [&str; 5] = [
    "Wide384x256",
    "Square256x256",
    "Standard256x256",
    "Television256x240",
    "Standard512x512",
];

/// An array of `count` values with no pattern to them, for a program.
fn table(count: usize, value: impl Fn(usize) -> String) -> String {
    format!("[{}]", Vec::from_iter((0..count).map(value)).join(", "))
}

fn shift(row: usize) -> usize {
    noise(row, 1, 32)
}

fn shade(row: usize) -> u16 {
    noise(row, 2, 0x4000) as u16 * 2 + 1
}

fn line_at(console: &Console, y: usize) -> Option<usize> {
    (0..64).find(|&x| console.pixel(x, y) == 0xFF_FF_FF)
}

#[test]
fn every_layer_scrolls_row_by_row_in_every_mode() {
    let shifts = table(128, |row| shift(row).to_string());
    for (name, draw, layer) in LAYERS {
        let modes = MODES.map(|mode| format!("Mode::{mode}")).join(", ");
        let mut console = start(&format!(
            "for mode in [{modes}] {{
                screen::set_mode(mode);
                {draw}
                {layer}.scroll(3, 0);
                for top in [100, -8, 200] {{
                    rows::scroll_x({layer}, top, &{shifts});
                    look();
                }}
            }}"
        ));
        for (mode, top) in MODES
            .iter()
            .flat_map(|mode| [100, -8, 200].map(|top| (mode, top)))
        {
            look(&mut console);
            // Four registers take longer than a row of this mode lasts.
            if name.contains("65536") && mode.contains("512") {
                continue;
            }
            for y in 0..console.picture().height() {
                let row = usize::try_from(y as i32 - top)
                    .ok()
                    .filter(|&row| row < 128);
                let expected = 40 - row.map_or(3, shift);
                assert_eq!(
                    line_at(&console, y),
                    Some(expected),
                    "{name}, {mode}, {top}, row {y}"
                );
            }
        }
    }
}

#[test]
fn tables_for_planes_and_colours_overlap_and_last_until_replaced() {
    let (shifts, shades) = (
        table(100, |row| shift(row).to_string()),
        table(100, |row| format!("Colour({})", shade(row))),
    );
    for mode in MODES {
        let mut console = start(&format!(
            "screen::set_mode(Mode::{mode});
            {}
            screen::set_backdrop(Colour(0x1235));
            let layer = Plane::Front.layer();
            rows::colour(Palette::PAGES, 0, 20, &{shades});
            for top in [70, 71, 0] {{
                rows::scroll_x(layer, top, &{shifts});
                look();
            }}
            rows::scroll_x(layer, 0, &[]);
            layer.scroll(7, 0);
            look();
            rows::stop();
            look();",
            LAYERS[4].1
        ));
        let steps = [
            (70..170, 0, 120),
            (71..171, 0, 120),
            (0..100, 0, 120),
            (0..0, 7, 120),
            (0..0, 7, 0),
        ];
        for (shifted, usual, shaded_to) in steps {
            look(&mut console);
            assert_picture(&console, mode, (64, 240), |x, y| {
                let moved = if shifted.contains(&y) {
                    shift(y - shifted.start)
                } else {
                    usual
                };
                match x == 40 - moved {
                    true => 0xFF_FF_FF,
                    false if (20..shaded_to).contains(&y) => rgb(shade(y - 20)),
                    false => rgb(0x1235),
                }
            });
        }
    }
}

#[test]
fn a_plane_shows_any_of_its_rows_on_any_row() {
    let wanted = |y: usize| noise(y, 3, 16);
    let ys = table(256, |y| (wanted(y) as i16 - y as i16).to_string());
    let mut console = start(&format!(
        "draw::on(Surface::patterns(1, 1));
        draw::line(0, 0, 15, 15);
        Plane::Front.put(0, 0, Tile::new(1));
        rows::scroll_y(Plane::Front, 0, &{ys});
        look();"
    ));
    look(&mut console);
    for y in 0..256 {
        assert_eq!(line_at(&console, y), Some(wanted(y)), "row {y}");
    }
}

#[test]
fn an_interlaced_mode_takes_every_other_value() {
    let mut console = start(
        "screen::set_crtc(&screen::Crtc {
            timing: [75, 3, 5, 69, 259, 2, 16, 256, 44], r20: 0x05, hrl: false, small_cells: false,
        });
        draw::fill(40, 0, 1, 480);
        rows::scroll_x(Layer::TEXT, 100, &[1, 1, 2, 2, 3, 3]);
        frame::wait(4);
        look();",
    );
    look(&mut console);
    let lines = Vec::from_iter((99..107).map(|y| line_at(&console, y).unwrap()));
    assert_eq!(lines, [40, 39, 39, 38, 38, 37, 37, 40]);
}

#[test]
fn six_tables_fit_and_a_seventh_is_refused() {
    let mut console = start(
        "draw::on(Surface::page(Page::new(0)));
        for index in 1..=7 {
            draw::ink(Ink(index));
            draw::fill(index.into(), 0, 1, 256);
            rows::colour(Palette::PAGES, index, 10, &[Colour::rgb(index, 0, 0), Colour::rgb(0, index, 0)]);
            if index == 6 { look(); }
        }",
    );
    look(&mut console);
    for index in 1..=6 {
        assert_eq!(console.pixel(index.into(), 10), rgb(index << 6 | 1));
        assert_eq!(console.pixel(index.into(), 11), rgb(index << 11 | 1));
    }
    let stop = console.run_to_end().0.to_string();
    assert!(stop.contains("more than 6 tables"), "{stop}");
}

#[test]
fn tables_and_the_raster_handler_replace_each_other() {
    let mut console = start(
        "draw::fill(40, 0, 1, 256);
        Layer::TEXT.scroll(0, 0);
        for _ in 0..2 {
            interrupts::on_raster(50, || Layer::TEXT.scroll_now(1, 0));
            look();
            rows::scroll_x(Layer::TEXT, 100, &[2; 9]);
            interrupts::stop_raster();
            look();
        }",
    );
    for expected in [[39, 39], [40, 38], [39, 39], [40, 38]] {
        look(&mut console);
        assert_eq!([60, 104].map(|y| line_at(&console, y).unwrap()), expected);
    }
}

#[test]
fn no_row_is_missed_under_music_typing_sprites_and_late_frames() {
    for (name, draw, layer) in [LAYERS[1], LAYERS[4]] {
        let mut console = start(&format!(
            "{draw} {HEAVY_TUNE}
            for time in 0u16.. {{
                let shifts: [i16; 128] = core::array::from_fn(|row| (row as i16 + time as i16) & 31);
                rows::scroll_x({layer}, 128, &shifts);
                for n in 0..time % 8 * 20 {{ sprites::put(100, (30_000 / (n + 200)) as i16, Sprite::new(9)); }}
                frame::present();
            }}"
        ));
        console.wait(40);
        for frame in 0..400 {
            console.play_randomly(frame, 1);
            let first = 40 - line_at(&console, 128).unwrap();
            for row in 0..128 {
                let expected = 40 - (first + row) % 32;
                assert_eq!(
                    line_at(&console, 128 + row),
                    Some(expected),
                    "{name}, {frame}, {row}"
                );
            }
        }
    }
}

#[test]
fn a_new_table_of_128_rows_in_every_frame_leaves_the_game_85_percent() {
    // Each round spins through one frame, and sleeps through the next to present its table.
    let turns = traces(&format!(
        "{TUNE}
        let table = [1; 128];
        for is_on in [false, true] {{
            let mut turns = 0;
            for _ in 0..100 {{
                frame::present();
                let dropped = frame::dropped();
                if is_on {{ rows::scroll_x(Page::new(0).layer(), 128, &table); }}
                while frame::dropped() == dropped {{ turns += 1; }}
            }}
            trace(turns);
        }}"
    ));
    let share = 1.0 - f64::from(turns[1]) / f64::from(turns[0]);
    assert!((0.10..0.15).contains(&share), "{share}");
}

#[test]
fn a_handler_chained_on_every_row_is_called_on_every_row() {
    for tune in ["", TUNE] {
        let mut console = Console::new(build(
            &format!(
                "static ROW: Shared<i16> = Shared::new(0);
                static CALLS: Shared<u16> = Shared::new(0);
                fn line() {{
                    let row = ROW.get();
                    Page::new(2).layer().scroll_now(row & 31, 0);
                    let next = (row + 1) & 127;
                    ROW.set(next);
                    interrupts::on_raster(128 + next, line);
                    CALLS.update(|n| n + 1);
                }}
                {} {tune}
                frame::wait(1);
                interrupts::on_raster(128, line);
                frame::wait(5);
                CALLS.set(0);
                frame::wait(100);
                trace(CALLS.get().into());
                loop {{ frame::wait(1); }}",
                LAYERS[1].1
            ),
            &[],
        ));
        let (mut doctor, mut output) = (Doctor::default(), Vec::new());
        console.observe(true);
        while output.is_empty() {
            output = numbers(&console.wait(1));
            doctor.examine(&console);
        }
        assert_eq!(output, [12_800], "{tune}");
        assert_eq!(doctor.verdict(), []);
        for row in 0..128 {
            assert_eq!(line_at(&console, 128 + row), Some(40 - row % 32));
        }
    }
}
