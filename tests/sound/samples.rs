//! WAV files on the console: through the converter, the driver, the DMA controller and the MSM6258.

use std::f64::consts::TAU;

use x4k_compiler::Project;
use x4k_console::SAMPLE_RATE;
use x4k_tests::samples::wav;
use x4k_tests::{compile_project, traces_of};

use crate::{Recording, game, index};

fn tone(hertz: f64, seconds: f64) -> Vec<u8> {
    wav(44_100, seconds, |time| 0.5 * (TAU * hertz * time).sin())
}

fn playing(statements: &str, file: Vec<u8>) -> Project {
    game(&format!("{statements} loop {{ frame::present(); }}")).with_file("a.wav", file)
}

impl Recording {
    /// The amplitude of one frequency, as a part of full scale.
    fn amplitude(&self, hertz: f64, from: f64, to: f64) -> f64 {
        let range = index(from)..index(to);
        let part = |wave: fn(f64) -> f64| {
            let angle = |at: usize| TAU * hertz * at as f64 / f64::from(SAMPLE_RATE);
            (range.clone())
                .map(|at| f64::from(self.0[at]) * wave(angle(at)))
                .sum::<f64>()
        };
        2.0 * part(f64::sin).hypot(part(f64::cos)) / range.len() as f64 / 32768.0
    }
}

#[track_caller]
fn assert_level(amplitude: f64, expected: f64) {
    let decibels = 20.0 * (amplitude / expected).log10();
    assert!(decibels.abs() < 0.3, "{amplitude} is not {expected}");
}

#[test]
fn a_recording_keeps_its_pitch_and_level_at_every_rate_and_ends_in_silence() {
    for rate in [15600, 10400, 7800, 5200, 3900] {
        let statements = format!(r#"effect!("a.wav", "volume 15, rate {rate}").play();"#);
        let recording = Recording::of(&playing(&statements, tone(250.0, 0.5)), 0.7);
        assert_level(recording.amplitude(250.0, 0.1, 0.5), 0.5);
        assert_eq!(recording.peak(0.62, 0.7), 0, "{rate}");
    }
}

#[test]
fn a_sample_plays_over_fm_music_which_cannot_change_its_clock() {
    let statements =
        r#"effect!("a.wav", "volume 15").play(); mml_music!("v15 @sine y27,130 a1").play();"#;
    let recording = Recording::of(&playing(statements, tone(1000.0, 0.5)), 0.9);
    assert_level(recording.amplitude(1000.0, 0.1, 0.5), 0.5);
    let alone = recording.amplitude(440.0, 0.7, 0.9);
    assert!(alone > 0.1);
    assert_level(recording.amplitude(440.0, 0.1, 0.3), alone);
}

#[test]
fn a_sample_longer_than_the_controller_can_count_has_no_seam() {
    let file = wav(15_625, 9.0, |time| 0.5 * (TAU * 500.0 * time).sin());
    let recording = Recording::of(
        &playing(r#"effect!("a.wav", "volume 15").play();"#, file),
        9.2,
    );
    // 65,535 bytes last 8.39 s. A lost or repeated byte would shift the phase by 23 degrees.
    let (before, across) = (
        recording.amplitude(500.0, 7.0, 8.0),
        recording.amplitude(500.0, 7.9, 8.9),
    );
    assert!((across / before - 1.0).abs() < 0.005 && before > 0.49);
    assert_eq!(recording.peak(9.12, 9.2), 0);
}

#[test]
fn a_sample_that_is_cut_off_leaves_the_next_as_it_should_be() {
    let statements = r#"for _ in 0..9 { effect!("b.wav", "volume 15").play(); frame::present(); }
        effect!("a.wav", "volume 15").play();"#;
    let project = playing(statements, tone(250.0, 0.5)).with_file("b.wav", tone(6000.0, 0.5));
    let recording = Recording::of(&project, 0.7);
    assert_level(recording.amplitude(250.0, 0.3, 0.6), 0.5);
    assert!(recording.amplitude(0.0, 0.3, 0.6) < 0.002);
}

#[test]
fn drums_are_retuned_turned_down_and_panned() {
    let tune = "@1 = \"../a.wav\"\nP: @1 l4 v15 c p1 v11 g p2 c";
    let project = playing(r#"music!("tunes/a.mml").play();"#, tone(400.0, 0.8))
        .with_file("tunes/a.mml", tune);
    let left = Recording::of(&project, 1.5);
    assert_level(left.amplitude(400.0, 0.1, 0.5), 0.5);
    assert_level(
        left.amplitude(599.32, 0.6, 1.0),
        0.5 * 10f64.powf(-9.0 / 20.0),
    );
    assert_eq!(left.peak(1.1, 1.5), 0);
}

#[test]
fn the_game_knows_when_a_sample_has_ended_and_the_pads_still_read() {
    let statements = r#"effect!("a.wav").play();
        while sound::effect_is_playing() { frame::present(); }
        trace(frame::count().into());
        trace((x4k_sdk::registers::joystick::OUTPUTS.read() & 0x30).into());"#;
    let traces = traces_of(compile_project(
        &game(statements).with_file("a.wav", tone(440.0, 1.0)),
    ));
    assert!(
        (55..=57).contains(&traces[0]) && traces[1] == 0,
        "{traces:?}"
    );
}

#[test]
fn every_file_that_a_tune_refers_to_is_watched() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, contents: &[u8]| std::fs::write(folder.path().join(name), contents).unwrap();
    write(
        "main.rs",
        b"#![no_std]\npub fn main() { x4k_sdk::music!(\"a.mml\").play() }",
    );
    write("a.mml", b"#voices \"b.opm\"\n@1 = \"c.wav\"\nP: @1 c");
    write("b.opm", x4k_tests::samples::OPM.as_bytes());
    let project = Project::open(&folder.path().join("main.rs")).unwrap();
    // The file that is missing is the one to wait for.
    assert!(x4k_compiler::build(&project, Default::default()).is_err());
    for name in ["a.mml", "b.opm", "c.wav"] {
        assert!(
            project.files_read().iter().any(|path| path.ends_with(name)),
            "{name}"
        );
    }
}
