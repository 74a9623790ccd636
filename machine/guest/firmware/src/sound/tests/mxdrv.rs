//! Tunes in MXDRV's dialect. The expected values are what MXDRV 2.06 writes to the chip.

use std::format;

use super::*;

/// One operator, and a tick of 32 ms: four runs of the driver.
const START: &str = "@1 = { 0,0,0,0,0,0,0,0,0,0,0, 0,0,0,0,0,0,0,0,0,0,0,
    0,0,0,0,0,0,0,0,0,0,0, 31,0,0,15,0,0,0,1,0,0,0, 0,0,8 }\nA @t131 @1 @v127 ";
const TICK: f64 = 0.032;

/// What `look` sees after each tick of track A.
fn each_tick<const N: usize>(commands: &str, look: fn(&Recorder) -> i32) -> [i32; N] {
    let mut studio = Studio::playing_mxdrv(&format!("{START}{commands}"), 0.0);
    [(); N].map(|()| {
        studio.wait(TICK);
        look(&studio.recorder)
    })
}

/// In 64ths of a semitone from `o4 c`.
fn pitch(recorder: &Recorder) -> i32 {
    let [code, fraction] = [0x28, 0x30].map(|register| i32::from(recorder.registers[register]));
    64 * (code - code / 4 - 45) + fraction / 4 - 5
}

fn attenuation(recorder: &Recorder) -> i32 {
    recorder.registers[0x78].into()
}

fn key(recorder: &Recorder) -> i32 {
    (recorder.registers[0x08] == 0x78).into()
}

#[test]
fn the_timer_sets_the_pace_without_drift() {
    for (timer, notes) in [(0, "l%2"), (216, "l8"), (255, "l1")] {
        let studio = Studio::playing_mxdrv(&format!("A @t{timer} {notes} L c"), 2.0);
        let ticks = [2.0, 24.0, 192.0][timer / 120];
        let times = studio.times_on(0);
        assert!(times.len() > 7);
        for (&time, count) in times.iter().zip(0..) {
            assert_near(
                time,
                f64::from(count) * ticks * 256e-6 * (256 - timer) as f64,
                0.005,
            );
        }
    }
}

#[test]
fn gates_and_delays_count_ticks() {
    assert_eq!(
        each_tick("q4 c%6 q7 c%4", key),
        [1, 1, 1, 0, 0, 0, 1, 1, 1, 0]
    );
    assert_eq!(each_tick("@q2 c%5 @q9 c%3", key), [1, 1, 1, 0, 0, 1, 0, 0]);
    assert_eq!(each_tick("k2 q6 c%6 k0 c%2", key), [0, 0, 1, 1, 0, 0, 1, 0]);
    assert_eq!(each_tick("q1 c%2& r%2 r%1", key), [1, 1, 1, 1, 0]);
}

#[test]
fn detune_and_portamento_are_in_64ths() {
    assert_eq!(each_tick("D-9 c%1 D200 r%1 c%1", pitch), [-9, -9, 200]);
    assert_eq!(
        each_tick("c%4_d r%2 c%3_D-30", pitch),
        [0, 32, 64, 96, 128, 128, 0, -10, -20]
    );
}

#[test]
fn the_pitch_lfo_has_its_shapes() {
    assert_eq!(
        each_tick("MP0,1,20 c1", pitch),
        [0, 10, -20, -10, 0, 10, -20]
    );
    assert_eq!(each_tick("MP1,1,20 c1", pitch), [0, 20, 20, -20, -20, 20]);
    assert_eq!(
        each_tick("MP2,2,16 c1", pitch),
        [8, 16, 24, 16, 8, 0, -8, 0, 8]
    );
    assert_eq!(
        each_tick("MP5,1,1 c%2 MPOF c%2 MPON c1", pitch),
        [0, 256, 0, 0, 0, 256]
    );
    let random: [_; 40] = each_tick("MP3,1,20 c1", pitch);
    assert!(random.iter().all(|pitch| pitch.abs() <= 20));
    assert!(random.iter().any(|&pitch| pitch > 8) && random.iter().any(|&pitch| pitch < -8));
}

#[test]
fn the_level_lfo_has_its_shapes() {
    assert_eq!(each_tick("MA0,1,8 c1", attenuation), [0, 2, 4, 6, 0, 2]);
    assert_eq!(each_tick("MA1,1,8 c1", attenuation), [0, 0, 8, 8, 0, 0]);
    assert_eq!(each_tick("MA2,1,-8 c1", attenuation), [8, 4, 0, 4, 8, 4]);
}

#[test]
fn a_delay_holds_the_lfos_back_from_each_attack() {
    let pitches = each_tick("MP1,4,9 MD3 c%5 c%2& c%3", pitch);
    assert_eq!(pitches, [0, 0, 0, 9, 9, 0, 0, 0, 9, 9]);
}

#[test]
fn volume_steps_on_its_own_scale_and_turns_down_a_tail() {
    let levels = each_tick("l%1 v8 c ) c (3 c v15 ) c @v100 c ( c [)]4 r", attenuation);
    assert_eq!(levels, [21, 18, 26, 2, 27, 28, 24]);
    assert_eq!(each_tick("c%1 y120,50 c%1 @1 c%1", attenuation), [0, 50, 0]);
}

#[test]
fn the_chip_s_lfo_is_set_switched_and_cleared_up() {
    let sensitivity = |recorder: &Recorder| recorder.registers[0x38].into();
    let tune = "l%1 MH2,200,30,40,5,1,1 c MHOF c MHON c";
    assert_eq!(each_tick(tune, sensitivity), [0x51, 0, 0x51]);
    let mut studio = Studio::playing_mxdrv(&format!("{START}w9 {tune}"), 0.08);
    let registers =
        |studio: &Studio| [0x1B, 0x18, 0x38, 0x0F].map(|at| studio.recorder.registers[at]);
    assert_eq!(registers(&studio), [2, 200, 0x51, 0x89]);
    studio.ask(Request::StopMusic, 0.0);
    assert_eq!(registers(&studio)[2..], [0, 0]);
}

#[test]
fn a_track_waits_for_its_signal_and_a_tune_of_waiting_tracks_ends() {
    let studio = Studio::playing_mxdrv("A @t131 W c%1 W c\nB r%3 SA SC\nC W c%1", 0.3);
    assert_near(studio.times_on(2)[0], 3.0 * TICK, 0.002);
    // A has had its turn by the time that B signals.
    assert_near(studio.times_on(0)[0], 4.0 * TICK, 0.002);
    assert_eq!(studio.keys().len(), 2);
    assert!(!studio.driver.music_is_playing);
}

#[test]
fn the_game_s_calls_work_on_such_a_tune() {
    let mut studio = Studio::playing_mxdrv("ABCDEFGH @t131 l%5 L c", 0.08);
    studio.ask(
        Request::PlayEffect(score("@sine o6 c8", Kind::Effect), 0),
        0.32,
    );
    let on_h = studio
        .recorder
        .strikes
        .iter()
        .filter(|strike| strike.channel == 7);
    assert_eq!(Vec::from_iter(on_h.map(|strike| strike.key)), [48, 72]);
    studio.ask(Request::PauseMusic(true), 0.4);
    assert_eq!(studio.peak(0.5, 0.8), 0.0);
    studio.ask(Request::PauseMusic(false), 0.0);
    studio.ask(Request::MusicTempo(25), 1.0);
    let times = studio.times_on(7);
    assert_near(times[times.len() - 1] - times[times.len() - 2], 0.25, 0.009);
    studio.ask(Request::FadeMusic(2), 0.24);
    assert!(!studio.driver.music_is_playing);
}
