//! Figures from the data sheet.

use x4k_audio::{EnvelopeStage, SAMPLE_RATE, Status};

use crate::player::Player;

/// Channel 0 as one sine at full level, not yet keyed.
fn sine(key_code: u8) -> Player {
    let mut player = Player::default();
    for (register, value) in [
        (0x20, 0xC7),
        (0x28, key_code),
        (0x40, 1),
        (0x80, 31),
        (0xE0, 15),
    ] {
        player.write(register, value);
    }
    player
}

#[test]
fn the_nominal_a4_sounds_192_cents_sharp() {
    let mut player = sine(0x4A);
    player.write(0x08, 0x08);
    player.wait(10 * SAMPLE_RATE as usize);
    let rising = |pair: &&[[i16; 2]]| pair[0][0] < 0 && pair[1][0] >= 0;
    let hertz = player.samples.windows(2).filter(rising).count() as f64 / 10.0;
    assert!(
        (1200.0 * (hertz / 440.0).log2() - 192.0).abs() < 1.0,
        "{hertz} Hz"
    );

    let view = player.chip.channel(0);
    assert!((view.frequency_hz - hertz).abs() < 0.2);
    assert_eq!(
        (view.note_name().as_str(), view.level(), view.keyed),
        ("B4", 1023, true)
    );
    assert_eq!(view.operators[0].stage, EnvelopeStage::Sustain);
    assert_eq!(player.chip.channel(1).level(), 0);
}

#[test]
fn bit_6_is_the_left_speaker() {
    let mut player = sine(0x4A);
    player.write(0x20, 0x47);
    player.write(0x08, 0x08);
    player.wait(500);
    assert!(player.samples.iter().any(|sample| sample[0] > 8000));
    assert!(player.samples.iter().all(|sample| sample[1] == 0));
}

#[test]
fn a_write_keeps_the_chip_busy_for_160_clocks() {
    let mut player = Player {
        now: 1000,
        ..Player::default()
    };
    player.write(0x20, 0);
    assert_eq!(player.chip.status(1159), Status::BUSY.bits());
    assert_eq!(player.chip.status(1160), 0);
    for (now, hasty_writes) in [(1160, 0), (1319, 1)] {
        player.now = now;
        player.write(0x20, 0);
        assert_eq!(player.chip.writes_while_busy(), hasty_writes);
    }
}

#[test]
fn timers_interrupt_on_time_and_until_cleared() {
    let timer_a = (0x10, 131, 0b01_0101, Status::TIMER_A, 500 * 160);
    let timer_b = (0x12, 200, 0b10_1010, Status::TIMER_B, 56 * 2560);
    for (register, value, control, flag, period) in [timer_a, timer_b] {
        let mut player = Player::default();
        player.write(register, value);
        player.write(0x14, control);
        for due in [period, 2 * period, 3 * period] {
            assert_eq!(player.chip.next_interrupt(), Some(due));
            assert!(!player.chip.interrupt(due - 1));
            assert_eq!(player.chip.status(due), flag.bits());
            player.now = due;
            player.wait(10);
            assert!(player.chip.interrupt(player.now));
            assert_eq!(player.chip.next_interrupt(), None);
            player.write(0x14, control);
            assert!(!player.chip.interrupt(player.now));
        }
    }
}

#[test]
fn composite_sine_mode_strikes_the_keys_for_one_sample() {
    let mut player = sine(0x4A);
    player.write(0x14, 0x81);
    player.wait(2040);
    let loudest =
        |range: std::ops::Range<usize>| player.samples[range].iter().map(|s| s[0].abs()).max();
    assert_eq!(loudest(0..1024), Some(0));
    assert!(loudest(1024..1100) > Some(2000));
    assert_eq!(loudest(1500..2040), Some(0));
}
