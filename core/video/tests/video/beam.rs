//! The signals, the beam's position and changes made while the picture is drawn.

use x4k_video::{Enable, Oscillator, Position, Timing, address};

use crate::rig::{BLUE, GREEN, INTERLACED, MODE_256, MODE_512, RED, Rig, bounds, graphic_dot};

/// The clock of a column of the default mode, counted from power-on, in exact arithmetic.
fn clock_of_column(column: u64) -> u64 {
    (u128::from(column) * 32 * 10_000_000 / u128::from(Oscillator::High.hz())) as u64
}

#[test]
fn frames_do_not_drift() {
    let mut rig = Rig::default();
    for frame in 0..100 {
        rig.frame();
        assert_eq!(rig.clock, clock_of_column((frame * 568 + 553) * 70));
    }
}

#[test]
fn vdisp_and_raster_change_at_the_front_porch_before_their_line() {
    let mut rig = Rig::default();
    rig.set_crtc(9, 100);
    let expected = [
        (41, true, true),
        (100, false, true),
        (101, true, true),
        (553, true, false),
    ];
    for (line, raster, vdisp) in expected {
        let event = rig.event();
        assert_eq!(event.clock, clock_of_column(line * 70));
        assert_eq!((event.signals.raster, event.signals.vdisp), (raster, vdisp));
        assert_eq!(event.frame_ended, !vdisp);
        assert_eq!(
            rig.video.position(rig.clock),
            Position {
                line: line as u16 - 1,
                dot: 512
            }
        );
    }
}

#[test]
fn a_raster_line_past_the_field_never_fires() {
    let mut rig = Rig::default();
    rig.set_crtc(9, 568);
    assert!((0..6).all(|_| rig.event().signals.raster));
}

#[test]
fn hsync_has_the_same_edges_whether_watched_or_polled() {
    let mut watched = Rig::default();
    watched.video.watch_hsync(true, 0);
    let edges: Vec<_> = (0..6)
        .map(|_| watched.event())
        .map(|e| (e.clock, e.signals.hsync))
        .collect();
    let columns = [
        (6, true),
        (13, false),
        (76, true),
        (83, false),
        (146, true),
        (153, false),
    ];
    assert_eq!(
        edges,
        columns.map(|(column, level)| (clock_of_column(column), level))
    );

    let mut polled = Rig::default();
    for clock in 0..=watched.clock {
        assert_eq!(polled.video.advance(clock), None);
        let level = edges
            .iter()
            .rfind(|edge| edge.0 <= clock)
            .is_some_and(|edge| edge.1);
        assert_eq!(polled.video.signals(clock).hsync, level, "at clock {clock}");
    }
}

#[test]
fn hsync_can_be_watched_from_the_middle_of_a_pulse() {
    let mut rig = Rig::default();
    rig.run_to(clock_of_column(79));
    rig.video.watch_hsync(true, rig.clock);
    let event = rig.event();
    assert_eq!(
        (event.clock, event.signals.hsync),
        (clock_of_column(83), false)
    );
}

#[test]
fn a_palette_change_in_the_raster_interrupt_shows_from_that_row() {
    for (timing, line) in [(MODE_512, 41 + 100), (Timing::DEFAULT, 41 + 2 * 100)] {
        let mut rig = Rig::new(timing);
        rig.set_sprite_colour(0, RED);
        rig.run_to_line(line);
        rig.set_sprite_colour(0, BLUE);
        assert_eq!(
            bounds(rig.frame(), RED),
            Some([0, 0, timing.width() as usize, 100])
        );
    }
}

#[test]
fn x_scroll_is_live_but_y_scroll_waits_for_the_next_frame() {
    let mut rig = Rig::new(MODE_512);
    rig.set_graphic_colour(1, RED);
    rig.write(graphic_dot(0, 200, 300), 1);
    rig.show(Enable::SLOT_1);
    rig.run_to_line(100);
    rig.write_all(address::crtc_register(12), [20, 30]);
    assert_eq!(bounds(rig.frame(), RED), Some([180, 300, 1, 1]));
    assert_eq!(bounds(rig.frame(), RED), Some([180, 270, 1, 1]));
}

#[test]
fn interlaced_fields_are_woven_together() {
    let mut rig = Rig::new(INTERLACED);
    rig.set_sprite_colour(0, RED);
    rig.frame();
    rig.set_sprite_colour(0, GREEN);
    let picture = rig.frame();
    let mut first_rows = [picture.pixel(0, 0), picture.pixel(0, 1)];
    assert!((0..480).all(|y| picture.pixel(511, y) == first_rows[y % 2]));
    first_rows.sort();
    assert_eq!(first_rows, [GREEN.rgb(), RED.rgb()]);
}

#[test]
fn a_mode_change_in_mid_picture_gives_the_new_size_from_the_next_frame() {
    let mut rig = Rig::new(MODE_512);
    rig.set_sprite_colour(0, RED);
    rig.run_to_line(200);
    rig.write_all(address::CRTC, MODE_256.registers());
    rig.set_crtc(20, MODE_256.mode().bits());
    assert_eq!(rig.frame().width(), 512);
    assert_eq!(bounds(rig.frame(), RED), Some([0, 0, 256, 256]));
    assert_eq!(rig.video.picture().width(), 256);
}
