//! Modes, layer order, palettes, fades and pausing.

use x4k_tests::Play;

use crate::{look, numbers, rgb, start, traces};

#[test]
fn every_mode_has_its_size_its_rate_and_sprites_in_its_corners() {
    let mut console = start(
        "fn corners() {
            let (width, height) = screen::size();
            trace((width as u32) << 16 | height as u32);
            draw::on(Surface::patterns(4, 1));
            draw::fill(0, 0, 16, 16);
            Plane::Front.put(5, 0, Tile::BLANK);
            sprites::put(-15, -15, Sprite::new(4));
            sprites::put(width - 1, height - 1, Sprite::new(4));
            look();
        }
        use Mode::*;
        for mode in [Standard256x256, Standard768x512, Square256x256, Television256x240,
                     Standard512x256, Standard512x512, Wide384x256] {
            screen::set_mode(mode);
            corners();
        }
        screen::set_crtc(&screen::Crtc {
            timing: [45, 4, 6, 38, 524, 5, 40, 424, 25], r20: 0x10, hrl: false, small_cells: true,
        });
        corners();",
    );
    for (width, height, millihertz) in [
        (256, 256, 55_458),
        (768, 512, 55_458),
        (256, 256, 54_665),
        (256, 240, 61_462),
        (512, 256, 55_458),
        (512, 512, 55_458),
        (384, 256, 54_665),
        (256, 192, 60_000),
    ] {
        assert_eq!(look(&mut console), [(width << 16 | height) as u32]);
        let picture = console.picture();
        assert_eq!((picture.width(), picture.height()), (width, height));
        let rate = console.chips().video.timing().v_hz();
        assert_eq!((rate * 1000.0).round() as u32, millihertz);
        let lit = Vec::from_iter((0..width * height).filter(|&dot| picture.pixels()[dot] != 0));
        let corners = if width == 768 {
            vec![]
        } else {
            vec![0, width * height - 1]
        };
        assert_eq!(lit, corners, "{width}x{height}");
    }
}

#[test]
fn layers_take_the_order_that_is_asked_for() {
    // Dot n of the top row is covered by the two layers other than layer n.
    let mut console = start(
        "use screen::Order::*;
        for (surface, ink, gap) in [
            (Surface::TEXT, Ink::RED, 0),
            (Surface::patterns(1, 1), Ink::GREEN, 1),
            (Surface::page(Page::new(0)), Ink::BLUE, 2),
        ] {
            draw::on(surface);
            draw::ink(ink);
            draw::fill(0, 0, 3, 1);
            draw::erase(gap, 0, 1, 1);
        }
        for order in [TextSpritesPages, SpritesTextPages, TextPagesSprites, SpritesPagesText,
                      PagesTextSprites, PagesSpritesText] {
            screen::set_order(order);
            sprites::put(0, 0, Sprite::new(1));
            look();
        }",
    );
    for winners in ["STT", "STS", "PTT", "SPS", "PPT", "PPS"] {
        look(&mut console);
        let strongest = |x| match console.pixel(x, 0).to_be_bytes() {
            [_, 200..=255, _, _] => 'T',
            [_, _, _, 200..=255] => 'P',
            _ => 'S',
        };
        assert_eq!(String::from_iter((0..3).map(strongest)), winners);
    }
}

#[test]
fn palettes_are_set_ramped_rotated_and_tinted() {
    let colours = traces(
        "let (block, copy) = (Palette::block(3), Palette::block(4));
        block.load(&[Colour::CLEAR, Colour::rgb(0, 8, 16)]);
        block.ramp(2, 4, Colour::rgb(0, 0, 30), Colour::rgb(20, 0, 10));
        block.rotate(2, 4);
        copy.tint(block, Colour::rgb(16, 16, 16), 4);
        for colour in [block.get(2), block.get(3), block.get(4), copy.get(1)] {
            trace(colour.0.into());
        }
        trace(Colour::BLACK.mix(Colour::hex(0xF0_80_10), 8).0.into());
        trace(Palette::TEXT.get(Ink::WHITE.0).0.into());",
    );
    let word = |(red, green, blue): (u32, u32, u32)| green << 11 | red << 6 | blue << 1 | 1;
    let expected = [
        (20, 0, 10),
        (0, 0, 30),
        (10, 0, 20),
        (4, 10, 16),
        (15, 8, 1),
        (31, 31, 31),
    ];
    assert_eq!(colours, expected.map(word));
}

#[test]
fn the_backdrop_and_direct_colours_show() {
    let mut console = start(
        "screen::set_backdrop(Colour(0x1234));
        draw::dot(9, 9);
        Layer::TEXT.scroll(8, 8);
        look();
        screen::set_depth(screen::Depth::Colours65536);
        draw::on(Surface::page(Page::new(0)));
        draw::colour(Colour(0xABCD));
        draw::dot(1, 1);
        look();",
    );
    for expected in [[rgb(0x1234), 0xFF_FF_FF], [0, rgb(0xABCD)]] {
        look(&mut console);
        assert_eq!([console.pixel(0, 0), console.pixel(1, 1)], expected);
    }
}

#[test]
fn a_fade_out_returns_in_the_dark() {
    let mut console = start(
        "draw::dot(0, 0);
        frame::wait(2);
        screen::fade_out();
        trace(1);
        screen::fade_in();
        frame::wait(50);
        trace(2);
        screen::set_brightness(5);
        frame::wait(50);
        trace(3);
        frame::wait(9);",
    );
    let (mut levels, mut at_traces) = (Vec::new(), Vec::new());
    while at_traces.len() < 3 {
        let traced = !console.wait(1).is_empty();
        levels.push(console.pixel(0, 0) & 0xFF);
        at_traces.extend(traced.then_some(console.pixel(0, 0) & 0xFF));
    }
    assert_eq!(at_traces, [0, 255, 85]);
    assert!(levels.contains(&17) && levels.contains(&238));
}

#[test]
fn start_pauses_until_it_is_pressed_again() {
    let mut console = start(
        r#"draw::ink(Ink::RED);
        while !frame::pause_on_start(text!("{at 0 0}{ink sky}■")) {
            frame::present();
        }
        trace(pad::pressed(Buttons::START).into());
        draw::dot(9, 9);
        loop { frame::present(); }"#,
    );
    assert_eq!(console.play("wait 5\ntap start\nwait 60\ntap a"), "");
    assert!(
        (1..0xF0).contains(&(console.pixel(3, 3) & 0xFF)),
        "a dimmed notice"
    );
    assert_eq!(numbers(&console.play("tap start\nwait 30")), [0]);
    assert_eq!([console.pixel(3, 3), console.pixel(9, 9)], [0, 0xEF_3C_45]);
}

#[test]
fn registers_and_the_debug_port_are_reachable() {
    let mut console = start(
        r#"use x4k_sdk::registers::video::PALETTES;
        let entry = PALETTES.at(300);
        entry.write(0x00FF);
        entry.set_bits(0x0F00);
        entry.clear_bits(0x000F);
        trace(entry.read().into());
        trace((entry.as_ptr() as usize - PALETTES.as_ptr() as usize) as u32);
        x4k_sdk::debug::print("done");
        x4k_sdk::debug::exit(7);"#,
    );
    let (stop, output) = console.run_to_end();
    assert!(stop == x4k_console::Stop::Exited(7), "{stop}");
    assert_eq!(output, "00000ff0\n00000258\ndone");
}
