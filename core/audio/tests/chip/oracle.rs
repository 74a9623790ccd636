//! Comparison with ymfm, used as a black box: the same writes must give the same samples.

use std::cell::Cell;
use std::rc::Rc;

use x4k_audio::Status;
use ymfm_sys::ffi::{self, ChipType};
use ymfm_sys::{ChipPtr, InterfaceCallbacks, InterfaceHandler};

use crate::player::Player;
use crate::streams::{Step, random_stream};

/// ymfm leaves it to its host to count down the periods that it asks for.
fn ymfm() -> ChipPtr {
    let countdowns: Rc<[Cell<i64>; 2]> = Rc::default();
    let for_setting = countdowns.clone();
    let handler = InterfaceHandler {
        ymfm_set_timer: Some(Box::new(move |timer, clocks| {
            for_setting[timer as usize].set(clocks.into());
        })),
        advance_clock: Some(Box::new(move |clocks| {
            let expires = |timer: usize| {
                let left = countdowns[timer].replace(countdowns[timer].get() - clocks);
                u8::from((1..=clocks).contains(&left)) << timer
            };
            expires(0) | expires(1)
        })),
        ..InterfaceHandler::default()
    };
    let callbacks = Box::new(InterfaceCallbacks::new(handler));
    ffi::create_chip_with_callbacks(ChipType::Ym2151, 4_000_000, callbacks)
}

/// Returns how many samples were compared, and how many of them were not silence.
fn compare(name: &str, steps: &[Step]) -> (usize, usize) {
    let (mut ours, mut theirs) = (Player::default(), ymfm());
    let mut expected = Vec::new();
    for (index, &step) in steps.iter().enumerate() {
        let start = ours.samples.len();
        ours.follow(&[step]);
        match step {
            Step::Write(register, value) => {
                theirs.pin_mut().write(0, register);
                theirs.pin_mut().write(1, value);
            }
            Step::Wait(samples) => {
                expected.resize(2 * samples, 0);
                theirs.pin_mut().generate(&mut expected);
                for (at, pair) in (start..).zip(expected.chunks(2)) {
                    let actual = ours.samples[at].map(i32::from);
                    assert_eq!(actual, pair, "{name}, step {index}, sample {at}");
                }
            }
        }
        let flags = ours.chip.status(ours.now) & !Status::BUSY.bits();
        assert_eq!(
            flags,
            theirs.pin_mut().read(1),
            "{name}, step {index}: status"
        );
    }
    let sounding = ours.samples.iter().filter(|&&sample| sample != [0, 0]);
    (ours.samples.len(), sounding.count())
}

fn compare_random_streams(count: u64) {
    let (mut compared, mut sounding) = (0, 0);
    for seed in 0..count {
        let counts = compare(&format!("seed {seed}"), &random_stream(seed, 300));
        compared += counts.0;
        sounding += counts.1;
    }
    println!("{compared} identical samples, {sounding} of them not silent");
    assert!(sounding > compared * 9 / 10);
}

#[test]
fn random_streams_give_identical_samples() {
    compare_random_streams(24);
}

#[test]
#[ignore = "takes a minute or two"]
fn many_random_streams_give_identical_samples() {
    compare_random_streams(1000);
}

#[test]
fn every_pitch_is_identical() {
    let mut steps = [(0x20, 0xC7), (0x40, 0x0F), (0x80, 0x1F), (0x08, 0x08)]
        .map(|(register, value)| Step::Write(register, value))
        .to_vec();
    for key_code in 0..128 {
        steps.push(Step::Write(0x28, key_code));
        steps.extend(
            (0..64).flat_map(|fraction| [Step::Write(0x30, fraction << 2), Step::Wait(16)]),
        );
    }
    let (compared, sounding) = compare("pitches", &steps);
    assert!(sounding > compared * 9 / 10);
}

#[test]
fn a_mix_that_overflows_is_identical() {
    let mut steps = Vec::new();
    for channel in 0..8 {
        let writes = [(0x20, 0xC7), (0x28, 0x4A), (0x80, 0x1F)];
        steps.extend(writes.map(|(register, value)| Step::Write(register + channel, value)));
        steps.push(Step::Write(0x08, 0x08 + channel));
    }
    steps.push(Step::Wait(1000));
    assert_eq!(compare("eight sines", &steps), (1000, 1000));
}
