//! What the CPU sees: layouts, masks, wait states, bus errors, raster copy and fast clear.

use x4k_video::{BgControl, BusError, Enable, Operation, address};

use crate::rig::{INTERLACED, MODE_256, MODE_768, RED, Rig, bounds, graphic_dot, text_word};

#[test]
fn only_r20_and_r21_read_back() {
    let mut rig = Rig::default();
    rig.write_all(address::CRTC + 0x3C0, [0xFFFF; 24]);
    let read: Vec<u16> = (0..24)
        .map(|number| rig.read(address::crtc_register(number)))
        .collect();
    assert_eq!(read[..20], [0; 20]);
    assert_eq!(read[20..], [0x1F1F, 0x03FF, 0, 0]);
    assert_eq!(rig.video.peek(address::crtc_register(14)), Some(0x01));
}

#[test]
fn a_byte_write_to_a_register_leaves_the_other_byte() {
    let mut rig = Rig::default();
    rig.video
        .write_byte(address::crtc_register(20), 0x03)
        .unwrap();
    assert_eq!(rig.read(address::crtc_register(20)), 0x0311);
    rig.video
        .write_byte(address::CONTROLLER_PRIORITIES + 0xFF, 0x4E)
        .unwrap();
    assert_eq!(rig.read(address::CONTROLLER_PRIORITIES), 0x064E);
}

#[test]
fn a_byte_write_to_sprite_memory_lands_in_both_halves() {
    let mut rig = Rig::default();
    rig.video.write_byte(address::PATTERNS + 1, 0x12).unwrap();
    rig.video
        .write_byte(address::SPRITE_TABLE + 4, 0x03)
        .unwrap();
    assert_eq!(
        [
            rig.read(address::PATTERNS),
            rig.read(address::SPRITE_TABLE + 4)
        ],
        [0x1212, 0x0303]
    );
}

#[test]
fn the_graphic_layouts_share_one_memory() {
    let mut rig = Rig::default();
    rig.set_layout(3);
    rig.write(graphic_dot(0, 5, 7), 0x4321);
    assert_eq!(rig.video.read_word(graphic_dot(1, 0, 0)), Err(BusError));
    rig.set_layout(1);
    assert_eq!(
        [0, 1].map(|page| rig.read(graphic_dot(page, 5, 7))),
        [0x21, 0x43]
    );
    assert_eq!(rig.video.write_word(graphic_dot(2, 0, 0), 0), Err(BusError));
    rig.set_layout(0);
    rig.write(graphic_dot(2, 5, 7), 0xFFF9);
    assert_eq!(
        [0, 1, 2, 3].map(|page| rig.read(graphic_dot(page, 5, 7))),
        [1, 2, 9, 4]
    );
    rig.set_layout(4);
    let corners = [(5, 7), (517, 7), (5, 519), (517, 519)];
    assert_eq!(
        corners.map(|(x, y)| rig.read(address::GRAPHIC_VRAM + y * 2048 + x * 2)),
        [1, 2, 9, 4]
    );
    rig.set_crtc(20, 0x0811);
    assert_eq!(rig.read(graphic_dot(0, 5, 7)), 0x4921);
}

#[test]
fn sprite_memory_is_cut_off_at_768_dots() {
    let mut rig = Rig::new(MODE_768);
    assert_eq!(rig.video.read_word(address::SPRITE_TABLE), Err(BusError));
    assert_eq!(rig.video.write_word(address::PATTERNS, 1), Err(BusError));
    assert!(rig.video.write_word(address::BG_CONTROL, 0).is_ok());
}

#[test]
fn wait_states_depend_on_the_chip() {
    let mut rig = Rig::default();
    let wait = |rig: &Rig, address| rig.video.read_word(address).unwrap().1;
    let places = [
        address::GRAPHIC_VRAM,
        address::TEXT_VRAM,
        address::CRTC,
        address::SPRITE_PALETTE,
        address::CONTROLLER_ENABLE,
        address::PATTERNS,
    ];
    assert_eq!(
        places.map(|address| wait(&rig, address)),
        [1, 2, 1, 3, 1, 2]
    );
    rig.write(address::BG_CONTROL, BgControl::DISPLAY.bits());
    assert_eq!(wait(&rig, address::PATTERNS), 4);
}

#[test]
fn simultaneous_access_combines_with_the_mask() {
    let mut rig = Rig::default();
    rig.write(text_word(1, 0, 0), 0x1234);
    rig.set_crtc(21, 0x0300 | 0b1010 << 4);
    rig.set_crtc(23, 0x0FF0);
    rig.write(text_word(0, 0, 0), 0xFFFF);
    assert_eq!(
        [0, 1, 2, 3].map(|plane| rig.read(text_word(plane, 0, 0))),
        [0, 0xF23F, 0, 0xF00F]
    );
}

#[test]
fn raster_copy_happens_at_each_front_porch_while_switched_on() {
    let mut rig = Rig::default();
    for plane in 0..2 {
        rig.write(text_word(plane, 1008, 7), 0xBEEF);
    }
    rig.set_crtc(21, 0b0010);
    rig.set_crtc(22, 0x0102);
    rig.write(address::CRTC_OPERATION, Operation::RASTER_COPY.bits());
    assert_eq!(rig.read(text_word(1, 1008, 11)), 0);
    rig.run_to_line(1);
    assert_eq!(
        [0, 1].map(|plane| rig.read(text_word(plane, 1008, 11))),
        [0, 0xBEEF]
    );
    rig.set_crtc(22, 0x0103);
    rig.run_to_line(3);
    assert_eq!(rig.read(text_word(1, 1008, 15)), 0xBEEF);
}

#[test]
fn text_scrolled_past_1024_runs_on_within_its_block() {
    let mut rig = Rig::new(MODE_256);
    rig.set_sprite_colour(1, RED);
    rig.write(text_word(0, 0, 4), 0x8000);
    rig.set_crtc(10, 1000);
    rig.show(Enable::TEXT);
    assert_eq!(bounds(rig.frame(), RED), Some([24, 7, 1, 1]));
}

fn is_clearing(rig: &Rig) -> bool {
    rig.read(address::CRTC_OPERATION) & Operation::FAST_CLEAR.bits() != 0
}

#[test]
fn fast_clear_takes_the_next_picture_and_one_screen_from_page_0s_scroll() {
    let mut rig = Rig::new(MODE_256);
    let inside = [(400, 300), (143, 43)];
    let outside = [(399, 300), (400, 299), (144, 43), (143, 44)];
    rig.set_layout(3);
    for (x, y) in inside.into_iter().chain(outside) {
        rig.write(graphic_dot(0, x, y), 0xFFFF);
    }
    rig.write_all(address::crtc_register(12), [401, 300]);
    rig.set_crtc(21, 0b0110);
    rig.write(address::CRTC_OPERATION, Operation::FAST_CLEAR.bits());
    rig.write(address::CRTC_OPERATION, 0);
    assert!(!is_clearing(&rig));
    rig.run_to_line(41);
    assert!(is_clearing(&rig));
    rig.frame();
    assert!(!is_clearing(&rig));
    assert_eq!(
        inside.map(|(x, y)| rig.read(graphic_dot(0, x, y))),
        [0xF00F; 2]
    );
    assert_eq!(
        outside.map(|(x, y)| rig.read(graphic_dot(0, x, y))),
        [0xFFFF; 4]
    );
}

#[test]
fn an_interlaced_fast_clear_takes_two_fields() {
    let mut rig = Rig::new(INTERLACED);
    let dots = [graphic_dot(0, 0, 0), graphic_dot(0, 0, 1)];
    dots.into_iter().for_each(|dot| rig.write(dot, 5));
    rig.set_crtc(21, 1);
    rig.write(address::CRTC_OPERATION, Operation::FAST_CLEAR.bits());
    rig.frame();
    assert!(is_clearing(&rig));
    rig.frame();
    assert!(!is_clearing(&rig));
    assert_eq!(dots.map(|dot| rig.read(dot)), [0, 0]);
}

#[test]
fn fast_clear_in_the_large_layout_takes_both_halves_of_each_row() {
    let dot = |x: u32, y: u32| address::GRAPHIC_VRAM + y * 2048 + x * 2;
    let places = [
        (0, 10),
        (255, 10),
        (512, 10),
        (767, 10),
        (256, 10),
        (768, 10),
        (0, 522),
    ];
    let left_by = |mut rig: Rig| {
        rig.set_layout(4);
        places
            .into_iter()
            .for_each(|(x, y)| rig.write(dot(x, y), 5));
        rig.write(address::CRTC_OPERATION, Operation::FAST_CLEAR.bits());
        rig.frame();
        places.map(|(x, y)| rig.read(dot(x, y)))
    };
    let mut rig = Rig::new(MODE_256);
    assert_eq!(left_by(rig.clone()), [0, 0, 0, 0, 5, 5, 5]);
    rig.video.behave_as_first_release();
    assert_eq!(left_by(rig), [0, 0, 5, 5, 5, 5, 5]);
}

/// The values are crtcmmtest.x's.
#[test]
fn colour_code_2_reads_two_pages_and_writes_both() {
    let after = |access: fn(&mut Rig) -> u16| {
        let mut rig = Rig::default();
        rig.set_layout(3);
        rig.write(0xC0_0400, 0x1234);
        rig.set_layout(2);
        let read = access(&mut rig);
        rig.set_layout(3);
        [read, rig.read(0xC0_0400)]
    };
    fn byte(rig: &Rig, address: u32) -> u16 {
        rig.video.read_byte(address).unwrap().0.into()
    }
    assert_eq!(after(|rig| rig.read(0xD0_0400)), [0x34, 0x1234]);
    assert_eq!(after(|rig| rig.read(0xD8_0400)), [0x12, 0x1234]);
    assert_eq!(after(|rig| byte(rig, 0xD0_0401)), [0x34, 0x1234]);
    assert_eq!(after(|rig| byte(rig, 0xC8_0401)), [0, 0x1234]);
    assert_eq!(
        after(|rig| rig.video.write_word(0xC8_0400, 0x5678).map(|_| 0).unwrap()),
        [0, 0x7878]
    );
    assert_eq!(
        after(|rig| rig.video.write_byte(0xD8_0400, 0x78).map(|_| 0).unwrap()),
        [0, 0x7834]
    );
}
