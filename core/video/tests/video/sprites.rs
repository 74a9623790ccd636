//! The sprite controller's limits, and what happens when it disagrees with the CRTC.

use x4k_video::{BgControl, Colour, Layers, Timing, address};

use crate::rig::{BLUE, GREEN, INTERLACED, MODE_15_KHZ, MODE_256, MODE_512, RED, Rig, bounds};

#[test]
fn a_sprite_is_where_its_coordinates_say_in_every_kind_of_scan() {
    for timing in [Timing::DEFAULT, MODE_256, MODE_512, MODE_15_KHZ, INTERLACED] {
        let mut rig = Rig::new(timing).with_solid_patterns();
        rig.put_sprite(0, 101, 33, 1);
        rig.put_sprite(1, -3, -5, 2);
        rig.frame();
        assert_eq!(
            bounds(rig.frame(), RED),
            Some([101, 33, 16, 16]),
            "{timing}"
        );
        assert_eq!(bounds(rig.frame(), GREEN), Some([0, 0, 13, 11]), "{timing}");
    }
}

/// 40 sprites side by side, of which the 33rd and later are green.
fn crowded_line() -> Rig {
    let mut rig = Rig::new(MODE_512).with_solid_patterns();
    for number in 0..40 {
        rig.put_sprite(
            number,
            12 * number as i16,
            50,
            if number < 32 { 1 } else { 2 },
        );
    }
    rig
}

#[test]
fn only_the_32_lowest_sprites_of_a_line_are_drawn() {
    let mut rig = crowded_line();
    rig.put_sprite(39, 490, 60, 3);
    let picture = rig.frame();
    assert_eq!(bounds(picture, RED), Some([0, 50, 31 * 12 + 16, 16]));
    assert_eq!(bounds(picture, GREEN), None);
    assert_eq!(bounds(picture, BLUE), Some([490, 66, 16, 10]));
    assert_eq!(
        [49, 50, 60, 66].map(|row| picture.sprite_loads()[row]),
        [0, 39, 40, 1]
    );
}

#[test]
fn sprites_off_the_side_count_towards_the_limit_but_hidden_ones_do_not() {
    let mut rig = crowded_line();
    rig.put_sprite(0, -16, 50, 1);
    assert_eq!(bounds(rig.frame(), GREEN), None);
    rig.write(address::SPRITE_TABLE + 6, 0);
    assert_eq!(bounds(rig.frame(), GREEN), Some([31 * 12 + 16, 50, 12, 16]));
}

fn left_in_256_mode() -> Rig {
    let mut rig = Rig::new(Timing::DEFAULT).with_solid_patterns();
    rig.write(address::SPRITE_RESOLUTION, 0x10);
    rig
}

#[test]
fn in_256_mode_a_sprite_left_of_256_is_clean() {
    let mut rig = left_in_256_mode();
    rig.put_sprite(0, 240, 100, 1);
    rig.frame();
    assert_eq!(bounds(rig.frame(), RED), Some([240, 100, 16, 16]));
}

#[test]
fn in_256_mode_a_sprite_past_256_streaks_until_the_mode_is_mended() {
    let mut rig = left_in_256_mode();
    rig.put_sprite(0, 250, 100, 1);
    let picture = rig.frame();
    assert_eq!(bounds(picture, RED), Some([250, 100, 16, 156]));
    assert_eq!([255, 256].map(|x| picture.pixel(x, 200)), [0, RED.rgb()]);

    rig.put_sprite(0, 300, 100, 2);
    rig.frame();
    rig.put_sprite(0, 0, 0, 3);
    assert_eq!(bounds(rig.frame(), RED), Some([256, 0, 10, 256]));
    assert_eq!(bounds(rig.frame(), GREEN), Some([300, 0, 16, 256]));

    rig.write(address::SPRITE_RESOLUTION, 0x11);
    assert_eq!(
        [RED, GREEN].map(|colour| bounds(rig.frame(), colour)),
        [None, None]
    );
}

#[test]
fn in_256_mode_bg_is_right_across_a_wide_picture() {
    let mut rig = left_in_256_mode();
    rig.write(address::BG_MAPS[0] + 128 * 2 + 2 * 45, 4);
    rig.write(
        address::BG_CONTROL,
        (BgControl::DISPLAY | BgControl::BG0).bits(),
    );
    assert_eq!(bounds(rig.frame(), RED), Some([360, 16, 8, 8]));
}

#[test]
fn h_disp_and_v_disp_move_the_sprites() {
    for (timing, rows) in [(MODE_512, 6), (Timing::DEFAULT, 3)] {
        let mut rig = Rig::new(timing).with_solid_patterns();
        rig.put_sprite(0, 100, 100, 1);
        rig.write_all(address::SPRITE_H_DISP, [timing.register(2) + 4 + 2, 40 + 6]);
        assert_eq!(bounds(rig.frame(), RED), Some([116, 100 + rows, 16, 16]));
    }
}

#[test]
fn the_controller_doubles_lines_by_its_own_resolution() {
    for (timing, resolution, top, height) in
        [(MODE_512, 0x11, 200, 32), (Timing::DEFAULT, 0x15, 50, 8)]
    {
        let mut rig = Rig::new(timing).with_solid_patterns();
        rig.put_sprite(0, 0, 100, 1);
        rig.write(address::SPRITE_RESOLUTION, resolution);
        assert_eq!(bounds(rig.frame(), RED), Some([0, top, 16, height]));
    }
}

#[test]
fn a_sprite_rewritten_in_mid_frame_shows_twice_but_two_lines_late() {
    let mut rig = Rig::new(MODE_512).with_solid_patterns();
    rig.put_sprite(0, 0, 10, 1);
    rig.run_to_line(41 + 100);
    rig.put_sprite(0, 0, 100, 2);
    let picture = rig.frame();
    assert_eq!(bounds(picture, RED), Some([0, 10, 16, 16]));
    assert_eq!(bounds(picture, GREEN), Some([0, 102, 16, 14]));
}

#[test]
fn bit_2_of_the_priority_makes_a_solid_square() {
    let white = Colour::new(31, 31, 31);
    let mut rig = Rig::new(MODE_256).with_solid_patterns();
    rig.set_sprite_colour(0x2F, white);
    rig.write_all(address::SPRITE_TABLE, [20, 20, 0x0200, 7]);
    assert_eq!(bounds(rig.frame(), white), Some([4, 4, 16, 16]));
}

#[test]
fn hiding_a_layer_changes_the_picture_and_not_the_state() {
    let mut shown = Rig::new(MODE_256).with_solid_patterns();
    shown.put_sprite(0, 0, 0, 1);
    let mut hidden = shown.clone();
    hidden.video.hide(Layers::all());
    assert!(bounds(shown.frame(), RED).is_some());
    assert_eq!(bounds(hidden.frame(), RED), None);
    assert!(shown.video == hidden.video);
}

#[test]
fn sprites_switched_on_in_mid_frame_show_at_once() {
    let mut rig = Rig::new(MODE_256).with_solid_patterns();
    rig.put_sprite(0, 0, 10, 1);
    rig.put_sprite(1, 0, 200, 1);
    rig.set_sprite_colour(1, RED);
    rig.write(address::BG_CONTROL, 0);
    rig.frame();
    rig.frame();
    rig.run_to_line(300);
    rig.write(address::BG_CONTROL, BgControl::DISPLAY.bits());
    assert_eq!(bounds(rig.frame(), RED), Some([0, 200, 16, 16]));
}

/// MAME and px68k agree.
#[test]
fn under_512_lines_it_takes_the_controllers_own_frequency_bit_to_double_rows() {
    let height = |resolution| {
        let mut rig = Rig::new(MODE_512).with_solid_patterns();
        rig.write(address::SPRITE_RESOLUTION, resolution);
        rig.put_sprite(0, 0, 0, 1);
        bounds(rig.frame(), RED).unwrap()[3]
    };
    assert_eq!([0x11, 0x01].map(height), [32, 16]);
}
