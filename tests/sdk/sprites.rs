//! The sprite queue.

use x4k_console::Console;
use x4k_tests::Play;

use crate::{assert_picture, build, colour, look, noise, numbers, png, start};

/// Makes pattern 1 a white square.
const SQUARE: &str = "draw::on(Surface::patterns(1, 1)); draw::fill(0, 0, 16, 16);";

/// Each 16x16 cell has eight colours of its own, so that the sheet needs several palette blocks.
fn sheet(x: usize, y: usize) -> usize {
    match noise(x, y, 9) {
        0 => 0,
        shade => (x / 16 + y / 16 * 6) * 8 + shade,
    }
}

#[test]
fn a_frame_of_several_patterns_and_palettes_is_shown_whole_and_flipped() {
    let cartridge = build(
        r#"const SHEET: Patterns = patterns!("a.png", "at 40, palette 2, frame 48x32");
        SHEET.load();
        for flips in 0..4 {
            sprites::put(-5, -20, SHEET.sprite(1).flip_x(flips & 1 != 0).flip_y(flips > 1));
            look();
        }
        sprites::put_centred(24, 16, SHEET.sprite(0));
        look();
        SHEET.load_part(7, 1, 200);
        sprites::put_centred(8, 8, Sprite::new(199).offset(1));
        look();"#,
        &[("a.png", png(96, 32, sheet))],
    );
    let mut console = Console::new(cartridge);
    for flips in 0..4 {
        look(&mut console);
        assert_picture(&console, "flipped", (64, 48), |x, y| {
            let (x, y) = (x + 5, y + 20);
            if x >= 48 || y >= 32 {
                return 0;
            }
            let x = if flips & 1 != 0 { 47 - x } else { x };
            colour(sheet(48 + x, if flips > 1 { 31 - y } else { y }))
        });
    }
    look(&mut console);
    assert_picture(&console, "centred", (48, 32), |x, y| colour(sheet(x, y)));
    look(&mut console);
    assert_picture(&console, "swapped", (16, 16), |x, y| {
        colour(sheet(64 + x, y))
    });
}

#[test]
fn a_square_of_four_patterns_is_the_same_whether_or_not_it_is_clipped() {
    let cartridge = build(
        r#"const SHEET: Patterns = patterns!("a.png", "frame 32x32");
        SHEET.load();
        for flips in 0..4 {
            let sprite = SHEET.sprite(0).flip_x(flips & 1 != 0).flip_y(flips > 1);
            sprites::put(-16, 0, sprite);
            sprites::put(16, 0, sprite);
            sprites::put_centred(64, 16, sprite);
            look();
        }"#,
        &[("a.png", png(32, 32, sheet))],
    );
    let mut console = Console::new(cartridge);
    for flips in 0..4 {
        look(&mut console);
        let mirror = |place: usize, flip: usize| place ^ if flips & flip == 0 { 0 } else { 31 };
        assert_picture(&console, "square", (80, 32), |x, y| {
            colour(sheet(mirror((x + 16) % 32, 1), mirror(y, 2)))
        });
    }
}

#[test]
fn earlier_sprites_are_in_front_and_planes_can_cover_them() {
    let mut console = start(&format!(
        "{SQUARE}
        Palette::block(1).set(5, Colour::hex(0xFF0000));
        Palette::block(2).set(5, Colour::hex(0x00FF00));
        let white = Sprite::new(1);
        Plane::Front.fill(2, 0, 3, 1, white.palette(2).tile());
        sprites::put(0, 0, white.palette(1));
        sprites::put(8, 0, white);
        sprites::put(32, 0, white);
        sprites::put(48, 0, white.between_planes());
        sprites::put(72, 0, white.behind_planes());
        look();"
    ));
    look(&mut console);
    let (red, green, white) = (0xFF_04_04, 0x04_FF_04, 0xFF_FF_FF);
    let row = [12, 20, 40, 56, 76, 84].map(|x| console.pixel(x, 8));
    assert_eq!(row, [red, white, white, green, green, white]);
}

#[test]
fn a_half_built_queue_is_never_shown_even_when_the_game_overruns() {
    // Every scene is a column of 16 squares. Building one takes from no time to several frames.
    let mut console = start(&format!(
        "{SQUARE}
        for scene in 0..60 {{
            for row in 0..16 {{
                sprites::put(scene % 20 * 16, row * 16, Sprite::new(1));
                for _ in 0..scene % 7 * 150 {{
                    x4k_sdk::registers::mfp::PINS.read();
                }}
            }}
            frame::present();
        }}
        trace(frame::dropped().into());
        loop {{ frame::wait(1); }}"
    ));
    let (mut columns_seen, mut output) = (Vec::new(), String::new());
    while output.is_empty() {
        output = console.wait(1);
        let lit_in = |row: usize| -> Vec<usize> {
            (0..24)
                .filter(|column| console.pixel(column * 16 + 8, row * 16 + 8) != 0)
                .collect()
        };
        assert!(
            (1..16).all(|row| lit_in(row) == lit_in(0)),
            "frame {}",
            console.frame()
        );
        assert_eq!(
            lit_in(0).len(),
            usize::from(!columns_seen.is_empty() || !lit_in(0).is_empty())
        );
        columns_seen.extend(lit_in(0));
    }
    assert!(numbers(&output)[0] > 20, "the game was meant to overrun");
    columns_seen.dedup();
    assert_eq!(
        columns_seen[..59],
        Vec::from_iter((0..59).map(|scene| scene % 20))
    );
}

/// The share of 200 frames in which each of `count` dots is shown, at the places given.
fn shares(count: usize, x: &str, y: &str, place: impl Fn(usize) -> (usize, usize)) -> Vec<usize> {
    let mut console = start(&format!(
        "draw::on(Surface::patterns(1, 1));
        draw::fill(0, 15, 1, 1);
        loop {{
            for off_screen in [-16, 384] {{
                sprites::put(off_screen, 100, Sprite::new(1));
            }}
            for n in 0..{count} {{
                sprites::put({x}, {y} - 15, Sprite::new(1));
            }}
            frame::present();
        }}"
    ));
    console.wait(5);
    let mut frames_shown = vec![0; count];
    for _ in 0..200 {
        console.wait(1);
        for (sprite, frames) in frames_shown.iter_mut().enumerate() {
            let (x, y) = place(sprite);
            *frames += usize::from(console.pixel(x, y) != 0);
        }
    }
    frames_shown.iter().map(|frames| frames / 2).collect()
}

#[test]
fn nothing_flickers_up_to_the_limits() {
    let shares = shares(128, "n % 32", "n / 32 * 16 + 105", |n| {
        (n % 32, n / 32 * 16 + 105)
    });
    assert_eq!(shares, [100; 128]);
}

#[test]
fn sprites_take_equal_turns_on_a_crowded_line() {
    // The two groups start in different bands of 16 lines, and share one line.
    let shares = shares(40, "n", "n / 20 * 15 + 105", |n| (n, n / 20 * 15 + 105));
    assert!(
        shares[..20].iter().all(|share| (77..=83).contains(share)),
        "{shares:?}"
    );
    assert_eq!(shares[20..], [100; 20]);
}

#[test]
fn sprites_take_equal_turns_in_a_full_table() {
    let shares = shares(200, "n % 20", "n / 20 * 20", |n| (n % 20, n / 20 * 20));
    assert!(
        shares.iter().all(|share| (61..=67).contains(share)),
        "{shares:?}"
    );
}

#[test]
fn an_overfull_queue_drops_the_rest() {
    let mut console = start(&format!(
        "{SQUARE}
        for _ in 0..1000 {{ sprites::put(0, 0, Sprite::new(1)); }}
        sprites::put(100, 100, Sprite::new(1));
        look();
        look();"
    ));
    look(&mut console);
    assert_eq!(
        [console.pixel(0, 0), console.pixel(100, 100)],
        [0xFF_FF_FF, 0]
    );
    look(&mut console);
    assert_eq!(console.pixel(0, 0), 0);
}

#[test]
fn many_sprites_at_once_are_queued_as_they_are_one_by_one() {
    let tables = |put: &str| {
        let mut console = Console::new(build(
            &format!(
                r#"patterns!("a.png", "palette 2").load();
                for count in [0, 1, 60, 400] {{
                    let mut all = [Sprite::new(0).at(0, 0); 400];
                    for placed in &mut all {{
                        let sprite = Sprite::new(random::below(12) as u8);
                        let sprite = match random::below(8) {{
                            0 => sprite.flip_x(true),
                            1 => sprite.palette(9),
                            2 => sprite.sized(2, 1).between_planes(),
                            _ => sprite,
                        }};
                        *placed = sprite.at(random::between(-20, 390), random::between(-20, 260));
                    }}
                    let all = &all[..count];
                    {put}
                    look();
                }}"#
            ),
            &[("a.png", png(96, 32, sheet))],
        ));
        [(); 4].map(|()| {
            look(&mut console);
            Vec::from_iter((0..512).map(|word| console.peek_word(0xEB_0000 + 2 * word)))
        })
    };
    let one_by_one = tables("for it in all { sprites::put(it.x, it.y, it.sprite); }");
    assert!(one_by_one[3].chunks(4).all(|entry| entry[3] != Some(0)));
    assert!(tables("sprites::put_all(all);") == one_by_one);
}
