//! Colour, contrast, special priority and translucency, on single dots worked out by hand.

use x4k_video::{Colour, Contrast, Enable, address};

use crate::rig::{BLUE, GREEN, MODE_256, RED, Rig, graphic_dot, text_word};

const GRAPHICS_IN_FRONT: u16 = 0x18E4;

#[test]
fn colours_widen_to_eight_bits_with_their_half_step() {
    let expected = [
        (0xFFFF, 0xFF_FFFF),
        (0xFFFE, 0xFB_FBFB),
        (0x0001, 0x04_0404),
        (0x8000, 0x00_8200),
        (0x0043, 0x0C_040C),
    ];
    assert_eq!(
        expected.map(|(word, _)| (word, Colour(word).rgb())),
        expected
    );
}

#[test]
fn contrast_glides_a_step_every_50_ms() {
    let mut rig = Rig::new(MODE_256);
    rig.set_sprite_colour(0, Colour(0xFFFF));
    rig.video.set_contrast(5);
    rig.run_to(rig.clock + Contrast::STEP_CLOCKS * 7 / 2);
    assert_eq!((rig.video.contrast(), rig.video.contrast_level()), (5, 12));
    rig.run_to(rig.clock + Contrast::STEP_CLOCKS * 8);
    assert_eq!(rig.frame().pixel(0, 0), 0x55_5555);
}

/// Red page 0 (unmarked at x = 0, marked at x = 1), green page 1 and blue text, all overlapping.
fn two_dots(priorities: u16, effects: Enable) -> [u32; 2] {
    let mut rig = Rig::new(MODE_256);
    rig.set_graphic_colour(2, RED);
    rig.set_graphic_colour(5, GREEN);
    rig.set_sprite_colour(1, BLUE);
    rig.write_all(graphic_dot(0, 0, 0), [2, 3]);
    rig.write_all(graphic_dot(1, 0, 0), [4, 4]);
    rig.write(text_word(0, 0, 0), 0xC000);
    rig.write(address::CONTROLLER_PRIORITIES, priorities);
    rig.show(effects | Enable::MARK_BY_VALUE | Enable::TEXT | Enable::SLOT_1);
    let picture = rig.frame();
    [picture.pixel(0, 0), picture.pixel(1, 0)]
}

#[test]
fn special_priority_brings_marked_dots_to_the_front() {
    assert_eq!(two_dots(0x06E4, Enable::empty()), [BLUE.rgb(); 2]);
    assert_eq!(two_dots(0x06E4, Enable::EFFECT), [BLUE.rgb(), RED.rgb()]);
}

#[test]
fn translucency_blends_marked_dots_with_what_is_behind() {
    let cases = [
        (Enable::BLEND_TEXT, Colour::new(15, 0, 15)),
        (Enable::BLEND_GRAPHICS, Colour::new(15, 15, 0)),
        (
            Enable::BLEND_TEXT | Enable::BLEND_GRAPHICS,
            Colour::new(7, 7, 15),
        ),
    ];
    for (partners, blend) in cases {
        let effects = Enable::EFFECT | Enable::TRANSLUCENT | partners;
        assert_eq!(
            two_dots(GRAPHICS_IN_FRONT, effects),
            [RED.rgb(), blend.rgb()]
        );
        assert_eq!(
            two_dots(0x06E4, effects),
            [BLUE.rgb(); 2],
            "text in front still covers it"
        );
    }
}

#[test]
fn ah_blends_all_graphics_with_text_entry_0() {
    let [unmarked, _] = two_dots(GRAPHICS_IN_FRONT, Enable::BLEND_ALL);
    assert_eq!(unmarked, Colour::new(15, 0, 0).rgb());
}

#[test]
fn a_blend_averages_each_channel_and_takes_the_rear_half_step() {
    for (front, rear) in (0..32).flat_map(|front| (0..32).map(move |rear| (front, rear))) {
        let with_half_step = Colour(Colour::new(rear, front, 31).0 | 1);
        let blend = Colour::new(front, rear, front).over(with_half_step);
        assert_eq!(
            blend.channels(),
            [(front + rear) / 2, (front + rear) / 2, (front + 31) / 2]
        );
        assert_eq!(blend.0 & 1, 1);
    }
}

/// The table in XEiJ's vcntest2.s.
#[test]
fn marking_by_colour_tests_the_even_entry() {
    let (fuchsia, aqua) = (Colour::new(31, 0, 31), Colour::new(0, 31, 31));
    let shown = |entry_2: Colour| {
        let mut rig = Rig::new(MODE_256);
        rig.write_all(
            address::GRAPHIC_PALETTE + 4,
            [entry_2.0, BLUE.0, fuchsia.0, aqua.0],
        );
        rig.write_all(graphic_dot(0, 0, 0), [2, 2, 2, 2, 3, 3, 3, 3]);
        rig.write_all(graphic_dot(1, 0, 0), [2, 3, 4, 5, 2, 3, 4, 5]);
        rig.show(Enable::from_bits_retain(0x1A03));
        rig.frame().pixels()[..8].to_vec()
    };
    assert_eq!(
        shown(RED),
        [RED, RED, RED, RED, BLUE, BLUE, aqua, aqua].map(Colour::rgb)
    );
    let (purple, grey) = (Colour::new(15, 0, 15), Colour::new(15, 15, 15));
    assert_eq!(
        shown(Colour(RED.0 | 1)),
        [purple, purple, grey, grey].map(Colour::rgb).repeat(2)
    );
}

#[test]
fn marking_by_colour_reaches_the_first_page_that_is_not_clear() {
    let mut rig = Rig::new(MODE_256);
    let marking = Colour(RED.0 | 1);
    rig.write_all(
        address::GRAPHIC_PALETTE + 4,
        [marking.0, GREEN.0, RED.0, GREEN.0 | 1],
    );
    rig.set_sprite_colour(1, BLUE);
    rig.write_all(graphic_dot(0, 0, 0), [2, 3, 5, 0]);
    rig.write_all(graphic_dot(1, 0, 0), [0, 0, 0, 2]);
    rig.write(text_word(0, 0, 0), 0xF000);
    rig.show(Enable::EFFECT | Enable::TEXT | Enable::SLOT_1 | Enable::SLOT_2);
    assert_eq!(
        rig.frame().pixels()[..4],
        [marking, GREEN, BLUE, marking].map(Colour::rgb)
    );
}

#[test]
fn while_values_choose_translucency_a_rear_page_has_only_even_ones() {
    let mut rig = Rig::new(MODE_256);
    rig.write_all(
        address::GRAPHIC_PALETTE + 2,
        [BLUE.0, RED.0, BLUE.0, GREEN.0],
    );
    rig.write_all(graphic_dot(1, 0, 0), [3, 1]);
    rig.write_all(graphic_dot(2, 0, 0), [4, 4]);
    rig.show(Enable::from_bits_retain(0x1C07));
    assert_eq!(rig.frame().pixels()[..2], [RED, GREEN].map(Colour::rgb));
}
