//! Every call and macro of `x4k_sdk::sound`. A frame lasts 18.3 ms.

use x4k_tests::{compile_project, traces_of};

use crate::{Recording, cartridge, game};

const FOR_EVER: &str = "loop { frame::present(); }";

fn record(statements: &str, seconds: f64) -> Recording {
    Recording::of(&game(&format!("{statements} {FOR_EVER}")), seconds)
}

fn assert_pitch(hertz: f64, expected: f64) {
    let cents = 1200.0 * (hertz / expected).log2();
    assert!(cents.abs() < 2.0, "{hertz} Hz is not {expected} Hz");
}

#[test]
fn files_go_to_the_asset_bank_and_play_at_concert_pitch() {
    let unused = "0,0,0,0,0,0,0,0,0,0,0 ".repeat(3);
    let statements = r#"music!("a.mml").play(); frame::wait(70); effect!("b.mml").play();"#;
    let project = game(&format!("{statements} {FOR_EVER}"))
        .with_file("a.mml", "@sine a4 >c4")
        .with_file(
            "b.mml",
            format!("@own = {{ {unused} 31,0,0,15,0,0,0,3,0,0,0 7,0,8 }} @own a1"),
        );
    let recording = Recording::of(&project, 2.0);
    assert_pitch(recording.hertz(0.1, 0.45), 440.0);
    assert_pitch(recording.hertz(0.6, 0.95), 523.25);
    assert_pitch(recording.hertz(1.5, 2.0), 1320.0);
    assert!(compile_project(&project).assets.len() > 28);
}

#[test]
fn inline_sounds_need_no_asset_bank_and_few_bytes() {
    let effect = cartridge(r#"mml!("@bell o5 l32 ceg").play();"#);
    assert!(effect.assets.is_empty());
    assert!(
        effect.program.raw().len() <= 20,
        "{} bytes",
        effect.program.raw().len()
    );
}

#[test]
fn an_effect_is_transposed_either_way() {
    let recording = record(
        r#"for step in [7, -12] { mml!("@sine a4").play_transposed(step); frame::wait(55); }"#,
        1.5,
    );
    assert_pitch(recording.hertz(0.1, 0.45), 659.26);
    assert_pitch(recording.hertz(1.1, 1.45), 220.0);
}

#[test]
fn a_glide_and_a_sweep_bend_the_pitch() {
    let recording = record(
        r#"mml_music!("@sine o5 a4_>a&a4 s-12 a2&s0 <a1").play();"#,
        2.0,
    );
    assert_pitch(recording.hertz(0.6, 0.95), 1760.0);
    assert!((recording.hertz(1.49, 1.53) - 1244.5).abs() < 40.0);
}

#[test]
fn the_tempo_is_exact_and_the_game_can_change_it() {
    let statements =
        r#"mml_music!("t150 @click L c").play(); frame::wait(600); sound::set_music_tempo(75);"#;
    let onsets = record(statements, 14.0).onsets();
    for (beat, onset) in (0..27).zip(&onsets).skip(1) {
        let expected = onsets[1] + 0.4 * f64::from(beat - 1);
        assert!((onset - expected).abs() < 0.001, "beat {beat} at {onset} s");
    }
    assert!((onsets[30] - onsets[29] - 0.8).abs() < 0.001);
}

#[test]
fn a_tune_is_paused_turned_down_faded_and_stopped() {
    let recording = record(
        r#"const DRONE: Music = mml_music!("@sine v15 L a1&");
        DRONE.play(); frame::wait(55);
        sound::pause_music(true); frame::wait(55);
        sound::pause_music(false); frame::wait(55);
        sound::set_music_volume(7); frame::wait(55);
        sound::set_music_volume(15); sound::fade_music(10); frame::wait(110);
        DRONE.play(); frame::wait(55);
        sound::stop_music();"#,
        8.0,
    );
    let peaks = [0, 1, 2, 3, 5, 6, 7]
        .map(|second| recording.peak(f64::from(second) + 0.3, f64::from(second) + 0.9));
    assert_eq!(
        peaks.map(|peak| (peak + 50) / 100),
        [82, 0, 82, 10, 0, 82, 0]
    );
    assert!((300..900).contains(&recording.peak(4.55, 4.6)));
}

#[test]
fn the_game_is_told_what_is_playing() {
    let traces = traces_of(cartridge(
        r#"let report = || trace(sound::music_is_playing() as u32 * 2 + sound::effect_is_playing() as u32);
        report();
        mml_music!("c2").play(); report();
        mml!("c4").play(); report();
        frame::wait(25); report();
        frame::wait(6); report();
        frame::wait(28); report();
        mml_music!("L c").play(); mml!("L c").play(); frame::wait(60); report();
        sound::stop_effects(); report();
        sound::stop_music(); report();
        frame::wait(2); report();"#,
    ));
    assert_eq!(traces, [0, 2, 3, 3, 2, 0, 3, 2, 0, 0]);
}

#[test]
fn a_storm_of_effects_from_game_and_handler_can_still_be_stopped() {
    let recording = record(
        r#"fn chirp() { mml!("@sine L g").play(); }
        interrupts::on_timer(20, chirp);
        for step in 0..3000 { mml!("@sine L c").play_transposed((step & 15) as i8); }
        interrupts::stop_timer();
        sound::stop_effects();"#,
        3.0,
    );
    assert!(recording.peak(0.0, 2.0) > 4000);
    assert_eq!(recording.peak(2.5, 3.0), 0);
}
