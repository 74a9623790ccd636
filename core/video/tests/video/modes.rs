//! Sizes and rates, against the register sets of real programs in `crtc-modes.csv`.

use x4k_video::{CPU_HZ, Intervals, Timing};

use crate::rig::{MODE_256, MODE_512, Rig};

struct Mode {
    name: &'static str,
    timing: Timing,
    size: (u32, u32),
    dot_clock_hz: f64,
    h_khz: f64,
    v_hz: f64,
}

fn known_modes() -> Vec<Mode> {
    let parse = |row: &'static str| {
        let fields: Vec<&str> = row.split(',').collect();
        let number = |column: usize| fields[column].parse::<f64>().unwrap();
        let registers = std::array::from_fn(|index| number(1 + index) as u16);
        Mode {
            name: fields[0],
            timing: Timing::new(registers, number(10) as u16, number(11) == 1.0),
            size: (number(12) as u32, number(13) as u32),
            dot_clock_hz: number(14),
            h_khz: number(15),
            v_hz: number(16),
        }
    };
    let modes: Vec<Mode> = include_str!("../crtc-modes.csv")
        .lines()
        .skip(1)
        .map(parse)
        .collect();
    assert_eq!(modes.len(), 31);
    modes
}

#[track_caller]
fn assert_near(what: &str, found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{what}: {found}, not {expected}"
    );
}

/// Fields a second, timed over an even number of them.
fn measured_rate(rig: &mut Rig) -> f64 {
    const FIELDS: u64 = 4;
    rig.frame();
    let start = rig.clock;
    for _ in 0..FIELDS {
        rig.frame();
    }
    (FIELDS * CPU_HZ) as f64 / (rig.clock - start) as f64
}

#[test]
fn every_known_mode_decodes_to_its_figures() {
    for Mode {
        name,
        timing,
        size,
        dot_clock_hz,
        h_khz,
        v_hz,
    } in known_modes()
    {
        assert_eq!((timing.width(), timing.height()), size, "{name}");
        assert_near(name, timing.dot_clock_hz(), dot_clock_hz, 0.5);
        assert_near(name, timing.h_khz(), h_khz, 0.0005);
        assert_near(name, timing.v_hz(), v_hz, 0.0005);
    }
}

#[test]
fn every_known_mode_runs_at_its_size_and_rate() {
    for mode in known_modes() {
        let mut rig = Rig::new(mode.timing);
        assert_near(mode.name, measured_rate(&mut rig), mode.v_hz, 0.001);
        let picture = rig.video.picture();
        assert_eq!(
            (picture.width() as u32, picture.height() as u32),
            mode.size,
            "{}",
            mode.name
        );
    }
}

#[test]
fn intervals_give_back_the_registers() {
    for Mode { name, timing, .. } in known_modes() {
        let (horizontal, vertical) = (timing.horizontal(), timing.vertical());
        let rebuilt = Timing::from_intervals(
            horizontal,
            vertical,
            timing.register(8),
            timing.mode(),
            timing.hrl(),
        );
        assert_eq!(
            rebuilt,
            Some(timing.with_register(0, timing.register(0) | 1)),
            "{name}"
        );
    }
}

#[test]
fn the_default_mode_has_its_documented_porches() {
    let parts = |sync, back_porch, visible, front_porch| Intervals {
        sync,
        back_porch,
        visible,
        front_porch,
    };
    assert_eq!(Timing::DEFAULT.horizontal(), parts(7, 9, 48, 6));
    assert_eq!(Timing::DEFAULT.vertical(), parts(6, 35, 512, 15));
    assert_near("clocks", Timing::DEFAULT.frame_clocks(), 182_931.0, 0.5);
}

#[test]
fn forgetting_hrl_in_384x256_gives_41_khz_and_73_hz() {
    let mut rig = Rig::default();
    rig.video.set_hrl(false);
    assert_near("kHz", rig.video.timing().h_khz(), 41.400, 0.0005);
    assert_near("Hz", measured_rate(&mut rig), 72.887, 0.001);
    assert_eq!(rig.video.picture().width(), 384);
}

#[test]
fn leaving_hrl_on_slows_the_standard_modes() {
    for timing in [MODE_256, MODE_512] {
        assert_near(
            "Hz",
            measured_rate(&mut Rig::new(timing.with_hrl(true))),
            41.593,
            0.001,
        );
    }
}
