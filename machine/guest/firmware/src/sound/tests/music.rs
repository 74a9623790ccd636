use super::std::format;
use super::*;

#[test]
fn notes_are_at_concert_pitch() {
    let studio = Studio::playing("@sine t240 o1 [c kr1]87", 22.0);
    for step in 0..87 {
        let start = f64::from(step) / 4.0;
        assert_near(
            studio.key(start + 0.03, start + 0.24),
            f64::from(12 + step),
            0.03,
        );
    }
}

#[test]
fn the_tempo_does_not_drift() {
    for tempo in [16, 97, 120, 255] {
        let times = Studio::playing(&format!("t{tempo} @click L c12"), 20.0).times_on(0);
        let beat = 20.0 / f64::from(tempo);
        assert_near(times.len() as f64, 20.0 / beat, 1.0);
        for (count, &time) in (0..).zip(&times) {
            assert_near(time, f64::from(count) * beat, 0.0045);
        }
    }
}

#[test]
fn a_tempo_changes_every_track_and_the_game_can_change_it() {
    let mut studio = Studio::playing("A: L c B: r2 t60", 2.0);
    studio.ask(Request::MusicTempo(240), 0.6);
    let times = studio.times_on(0);
    assert_eq!(times.len(), 6);
    for (time, expected) in times.into_iter().zip([0.0, 0.5, 1.0, 2.0, 2.25, 2.5]) {
        assert_near(time, expected, 0.012);
    }
}

#[test]
fn repeats_exits_and_the_loop_point_are_followed() {
    let studio = Studio::playing("t240 l16 b [c [d / e]2 / f]2 L g [[[[a]1]1]2]1", 1.0);
    assert_eq!(
        studio.keys(),
        [
            59, 48, 50, 52, 50, 53, 48, 50, 52, 50, 55, 57, 57, 55, 57, 57
        ]
    );
}

#[test]
fn every_pass_keeps_its_own_lengths() {
    let times = Studio::playing("c8 [c8 c4 / c2]2 c2 L c2 c8", 6.0).times_on(0);
    let eighths = Vec::from_iter(times.iter().map(|time| (time * 4.0).round() as u8));
    assert_eq!(eighths, [0, 1, 2, 4, 8, 9, 11, 15, 19, 20]);
}

#[test]
fn the_shortest_notes_all_sound_at_the_fastest_tempo() {
    let studio = Studio::playing("t255 q1 [c%1 r%1]100", 1.1);
    assert_eq!(studio.keys().len(), 100);
    assert!(!studio.driver.music_is_playing);
}

#[test]
fn a_gate_shortens_a_note_and_a_slur_joins_two() {
    let studio = Studio::playing("@sine q4 a2 a2&>e2", 3.0);
    assert_eq!(studio.keys(), [57, 57]);
    assert!(studio.peak(0.47, 0.49) > 4000.0 && studio.peak(0.6, 0.99) == 0.0);
    assert_near(studio.key(1.8, 1.99), 57.0, 0.03);
    assert_near(studio.key(2.02, 2.4), 64.0, 0.03);
    assert_eq!(studio.peak(2.6, 3.0), 0.0);
}

#[test]
fn volume_and_pan() {
    let studio = Studio::playing("@sine v15 a (4 a )9 a v0 a v15 p2 a", 2.5);
    let full = studio.peak(0.1, 0.4);
    assert_near(decibels(studio.peak(0.6, 0.9) / full), -9.0, 0.1);
    assert_eq!(studio.peak(1.1, 1.4), full);
    assert_eq!(studio.peak(1.6, 2.5), 0.0);
    assert!(
        studio.recorder.samples[130_000..]
            .iter()
            .any(|sample| sample[1] > 8000)
    );
}

#[test]
fn pitches_bend_as_written() {
    for (tune, seconds, key) in [
        ("@k-50 a1", 1.0, 80.5),
        ("k-12 kr2 a1", 1.0, 71.0),
        ("a1_<a", 0.5, 78.0),
        ("a2_b&b2", 1.5, 83.0),
        ("t30 a1_a+", 4.0, 81.5),
        ("s-6 a1", 1.5, 72.0),
        ("s-6 @sine a1", 1.5, 81.0),
        ("m100,1,1000 a1", 0.75, 81.0),
        ("m100,1,1000 a1", 1.256, 82.0),
        ("m100,1,1000 a1", 1.768, 80.0),
        ("s4000 a1", 1.0, 98.9),
        ("k96 a1", 1.0, 98.9),
    ] {
        let studio = Studio::playing(&format!("@sine o6 {tune}"), seconds + 0.1);
        assert_near(studio.key(seconds - 0.006, seconds + 0.006), key, 0.07);
    }
}

#[test]
fn an_own_voice_plays_its_fourth_operator() {
    let unused = "0,0,0,0,0,0,0,0,0,0,0 ".repeat(3);
    let tune = format!("@up = {{ {unused} 31,0,0,15,0,0,0,2,0,0,0  7,0,8, 7 }} @up a1");
    assert_near(
        Studio::playing(&tune, 0.5).key(0.1, 0.4),
        57.0 + 12.0 + 7.0,
        0.03,
    );
}

#[test]
fn noise_and_register_writes_reach_the_chip() {
    let mut studio = Studio::playing("H: y$18,77 w20 c w c", 0.2);
    let registers = studio.recorder.chip.registers();
    assert_eq!((registers[0x0F], registers[0x18]), (0x80 + 20, 77));
    studio.ask(Request::PlayEffect(score("ABC: c16", Kind::Effect), 0), 0.5);
    assert!(!studio.recorder.chip.channel(7).noise);
}

#[test]
fn a_pause_holds_the_tune_in_silence() {
    let mut studio = Studio::playing("@pad c2 d2", 0.6);
    studio.ask(Request::PauseMusic(true), 2.0);
    assert!(studio.driver.music_is_playing);
    assert_eq!(studio.peak(0.62, 2.6), 0.0);
    studio.ask(Request::PauseMusic(false), 1.0);
    assert_eq!(studio.keys(), [48, 48, 50]);
    assert_near(studio.times_on(0)[2], 3.0, 0.01);
}

#[test]
fn a_fade_ends_the_tune_and_spares_the_next() {
    let mut studio = Studio::playing("@sine L a1&", 1.0);
    studio.ask(Request::FadeMusic(20), 1.96);
    assert!(studio.driver.music_is_playing);
    let full = studio.peak(0.5, 0.6);
    assert_near(decibels(studio.peak(2.0, 2.01) / full), -24.0, 1.0);
    studio.wait(0.24);
    assert!(!studio.driver.music_is_playing);
    assert_eq!(studio.peak(3.05, 3.2), 0.0);
    studio.ask(Request::PlayMusic(score("@sine a1", Kind::Music)), 0.4);
    assert_eq!(studio.peak(3.3, 3.5), full);
    studio.ask(Request::MusicVolume(11), 0.4);
    assert_near(decibels(studio.peak(3.7, 3.9) / full), -9.0, 0.1);
    studio.ask(Request::StopMusic, 0.2);
    assert_eq!(studio.peak(4.02, 4.2), 0.0);
}

#[test]
fn nothing_is_written_that_the_chip_already_holds() {
    let mut studio = Studio::playing("L @bass v12 p3 c", 0.2);
    let writes = studio.recorder.writes;
    studio.wait(5.0);
    assert_eq!(studio.recorder.writes - writes, 2 * 10);
}

#[test]
fn the_examples_in_the_manual_play() {
    let manual = include_str!("../../../../../../docs/music.md");
    let blocks = manual
        .split("```mml")
        .skip(1)
        .filter_map(|rest| rest.split("```").next());
    let table = manual
        .split("| Effect | MML |")
        .nth(1)
        .unwrap()
        .split("\n\n")
        .next()
        .unwrap();
    let examples = Vec::from_iter(blocks.chain(table.split('`').skip(1).step_by(2)));
    assert!(examples.len() >= 9);
    for example in examples {
        let peak = Studio::playing(example, 4.0).peak(0.0, 4.0);
        assert!((2000.0..32000.0).contains(&peak), "{example}: {peak}");
    }
}
