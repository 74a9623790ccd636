//! Each source of interrupts, timed against the figures of docs/hardware.md.

use x4k_console::{Console, Event, EventKind};
use x4k_tests::assemble;

/// Every interrupt of ten frames, with one MFP channel on and the CPU asleep in between.
fn interrupts(channel: u8, setup: &str, handler: &str) -> Vec<Event> {
    let (vector, bit, half) = (
        0x40 + u32::from(channel),
        1 << (channel % 8),
        2 * u32::from(channel < 8),
    );
    let mut console = Console::new(assemble(&format!(
        "move.l #2f,{vector}*4\n{setup}\nmove.b #{bit},0xe88007+{half}\nmove.b #{bit},0xe88013+{half}
        1: stop #0x2000\nbra 1b\n2: {handler}\nrte"
    )));
    console.observe(true);
    let mut seen = Vec::new();
    for _ in 0..10 {
        console.run_frame().unwrap();
        seen.extend(
            console
                .events()
                .iter()
                .filter(|event| matches!(event.kind, EventKind::Interrupt(_))),
        );
    }
    seen
}

fn assert_period(events: &[Event], clocks: f64) {
    let period =
        (events[events.len() - 1].clock - events[0].clock) as f64 / (events.len() - 1) as f64;
    assert!((period / clocks - 1.0).abs() < 0.0001, "{period}");
}

#[test]
fn timer_a_fires_as_the_vertical_blank_begins() {
    let events = interrupts(13, "move.b #1,0xe8801f\nmove.b #8,0xe88019", "");
    assert_period(&events, 182_931.0);
    assert!(events.iter().all(|event| event.beam.line == 552));
}

#[test]
fn the_raster_interrupt_comes_in_the_blank_before_its_line() {
    let events = interrupts(14, "move.w #241,0xe80012", "");
    assert_period(&events, 182_931.0);
    assert!(
        events
            .iter()
            .all(|event| event.beam.line == 240 && event.beam.dot >= 512),
        "{events:?}"
    );
}

#[test]
fn h_sync_fires_on_every_line() {
    assert_period(&interrupts(15, "", ""), 322.06);
}

#[test]
fn timer_d_counts_its_prescaled_clock() {
    assert_period(
        &interrupts(4, "move.b #20,0xe88025\nmove.b #7,0xe8801d", ""),
        10_000.0,
    );
}

#[test]
fn the_fm_timer_fires_again_only_if_its_flag_is_cleared() {
    let start =
        "move.b #0x12,0xe90001\nmove.b #216,0xe90003\nmove.b #0x14,0xe90001\nmove.b #0x0a,0xe90003";
    assert_period(
        &interrupts(3, start, "move.b #0x2a,0xe90003"),
        40.0 * 2560.0,
    );
    assert_eq!(interrupts(3, start, "").len(), 1);
}

#[test]
fn a_program_that_polls_h_sync_sees_every_line() {
    let source = "lea 0xe88001,a0\nmove.w #99,d0
        1: tst.b (a0)\nbmi 1b\n2: tst.b (a0)\nbpl 2b\ndbra d0,1b\nrts";
    let mut console = Console::new(assemble(source));
    assert!(console.run_frame().is_err());
    // A line takes 322 clocks.
    assert!(
        (99..=100).contains(&(console.clock() / 322)),
        "{}",
        console.clock()
    );
}
