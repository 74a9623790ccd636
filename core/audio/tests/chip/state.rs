//! The chip as plain data.

use fastrand::Rng;
use serde_json::Value;

use crate::player::Player;
use crate::streams::{Step, random_stream};

#[test]
fn sound_and_state_do_not_depend_on_how_often_the_chip_is_run() {
    for seed in 0..4 {
        let steps = random_stream(seed, 100);
        let (mut seldom, mut often) = (Player::default(), Player::default());
        seldom.follow(&steps);
        for step in steps {
            match step {
                Step::Wait(samples) => often.follow(&[Step::Wait(1)].repeat(samples)),
                write => often.follow(&[write]),
            }
        }
        assert!(seldom.samples == often.samples, "seed {seed}");
        assert_eq!(seldom.chip, often.chip);
    }
}

#[test]
fn a_restored_chip_plays_on_alike() {
    let steps = random_stream(1, 200);
    let (before, after) = steps.split_at(steps.len() / 2);
    let mut original = Player::default();
    original.follow(before);
    let saved = serde_json::to_string(&original.chip).unwrap();
    let mut restored = Player {
        chip: serde_json::from_str(&saved).unwrap(),
        ..original.clone()
    };
    original.follow(after);
    restored.follow(after);
    assert!(original.samples == restored.samples);
}

fn numbers(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(numbers).collect(),
        Value::Object(fields) => (fields.iter_mut())
            .filter(|(name, _)| *name != "registers")
            .flat_map(|(_, field)| numbers(field))
            .collect(),
        Value::Number(_) => vec![value],
        _ => Vec::new(),
    }
}

#[test]
fn impossible_saved_values_are_survived() {
    let mut rng = Rng::with_seed(0);
    let mut original = Player::default();
    original.follow(&random_stream(1, 30));
    original.write(0x14, 0x8F);
    let saved = serde_json::to_value(&original.chip).unwrap();
    let sequel = random_stream(2, 4);
    let mut accepted = 0;
    for field in 0..numbers(&mut saved.clone()).len() {
        for extreme in [
            0,
            0xFF,
            0x7FFF,
            0xFFFF,
            u32::MAX.into(),
            u64::MAX,
            rng.u64(..),
        ] {
            let mut damaged = saved.clone();
            *numbers(&mut damaged)[field] = extreme.into();
            let Ok(chip) = serde_json::from_value(damaged) else {
                continue;
            };
            let mut player = Player {
                chip,
                now: original.now,
                samples: Vec::new(),
            };
            player.wait(20);
            player.follow(&sequel);
            assert!((0..8).all(|index| player.chip.channel(index).level() < 1024));
            accepted += 1;
        }
    }
    assert!(accepted > 300);
}
