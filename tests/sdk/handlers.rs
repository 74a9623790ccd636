//! Handlers written in Rust.

use crate::{look, start, traces};

#[test]
fn raster_handlers_change_the_picture_from_their_rows() {
    for mode in ["Wide384x256", "Television256x240", "Standard512x512"] {
        let mut console = start(&format!(
            "static SHIFT: Shared<i16> = Shared::new(0);
            fn first() {{
                Layer::TEXT.scroll_now(SHIFT.get(), 0);
                interrupts::on_raster(150, second);
            }}
            fn second() {{
                Layer::TEXT.scroll_now(2 * SHIFT.get(), 0);
                interrupts::on_raster(40, first);
            }}
            screen::set_mode(Mode::{mode});
            draw::fill(20, 0, 1, 512);
            SHIFT.set(5);
            Layer::TEXT.scroll(0, 0);
            interrupts::on_raster(40, first);
            look();
            interrupts::stop_raster();
            look();"
        ));
        for expected in [&[(0, 20), (40, 15), (150, 10)][..], &[(0, 20)]] {
            look(&mut console);
            let line_at = |y| (0..32).find(|&x| x4k_tests::Play::pixel(&console, x, y) != 0);
            let mut changes = Vec::from_iter((0..240).map(|y| (y, line_at(y).unwrap())));
            changes.dedup_by_key(|(_, x)| *x);
            assert_eq!(changes, expected, "{mode}");
        }
    }
}

#[test]
fn timer_and_blank_handlers_run_at_their_rates_until_stopped() {
    let counts = traces(
        "static COUNTS: Shared<(u16, u16)> = Shared::new((0, 0));
        frame::wait(1);
        interrupts::on_timer(200, || COUNTS.update(|(ticks, blanks)| (ticks + 1, blanks)));
        interrupts::on_vertical_blank(|| COUNTS.update(|(ticks, blanks)| (ticks, blanks + 1)));
        frame::wait(100);
        interrupts::stop_timer();
        interrupts::stop_vertical_blank();
        frame::wait(10);
        let (ticks, blanks) = interrupts::without_interrupts(|| COUNTS.get());
        trace(ticks.into());
        trace(blanks.into());",
    );
    // 100 frames are 1.829 seconds, and the timer's period is 10 ms.
    assert_eq!(counts, [182, 100]);
}

#[test]
fn a_shared_value_is_never_seen_half_written() {
    let counts = traces(
        "static WORDS: Shared<[u16; 8]> = Shared::new([0; 8]);
        interrupts::on_timer(7, || WORDS.update(|words| [words[0] + 1; 8]));
        let mut torn = 0;
        loop {
            let words = WORDS.get();
            torn += u32::from(words[0] != words[7]);
            if words[0] >= 2000 { break; }
        }
        trace(torn);",
    );
    assert_eq!(counts, [0]);
}
