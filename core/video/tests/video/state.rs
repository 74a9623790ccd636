//! Snapshots, and survival of any register values and any saved state.

use proptest::collection::vec;
use proptest::prelude::*;
use x4k_video::{CPU_HZ, Enable, MIN_FRAME_CLOCKS, Timing, Video, address};

use crate::rig::{INTERLACED, RED, Rig, seeded};

fn reload(rig: &Rig) -> Rig {
    let mut video: Video = postcard::from_bytes(&postcard::to_stdvec(&rig.video).unwrap()).unwrap();
    video.resume(rig.clock);
    Rig {
        video,
        clock: rig.clock,
    }
}

#[test]
fn a_snapshot_from_mid_picture_goes_on_identically() {
    for timing in [Timing::DEFAULT, INTERLACED] {
        let mut rig = Rig::new(timing).with_solid_patterns();
        rig.put_sprite(0, 10, 10, 1);
        rig.frame();
        rig.run_to_line(150);
        rig.put_sprite(0, 50, 200, 2);
        let mut loaded = reload(&rig);
        for _ in 0..2 {
            assert_eq!(loaded.frame(), rig.frame());
            assert_eq!(loaded.clock, rig.clock);
            assert!(loaded.video == rig.video);
        }
    }
}

#[test]
fn loading_repaints_the_picture() {
    let mut rig = Rig::default();
    rig.set_sprite_colour(0, RED);
    rig.frame();
    assert_eq!(reload(&rig).video.picture(), rig.video.picture());
}

/// Runs a frame and checks the bounds that the host relies on.
fn assert_bounded_frame(rig: &mut Rig) {
    let start = rig.clock;
    let picture = rig.frame();
    assert!((8..=1024).contains(&picture.width()) && (1..=1024).contains(&picture.height()));
    assert_eq!(picture.pixels().len(), picture.width() * picture.height());
    assert!(rig.clock - start < CPU_HZ);
    rig.video.position(rig.clock);
}

#[test]
fn all_zeros_and_all_ones_in_the_crtc_give_bounded_frames() {
    for value in [0, 0xFFFF] {
        let mut rig = Rig::default();
        rig.write_all(address::CRTC, [value; 24]);
        assert_bounded_frame(&mut rig);
        let start = rig.clock;
        assert_bounded_frame(&mut rig);
        assert!(rig.clock - start >= MIN_FRAME_CLOCKS);
    }
}

fn any_register() -> impl Strategy<Value = u32> {
    prop_oneof![
        4 => (0..8usize).prop_map(address::crtc_register),
        2 => (8..24usize).prop_map(address::crtc_register),
        1 => Just(address::crtc_register(20)),
        1 => Just(address::CRTC_OPERATION),
        2 => address::CONTROLLER_LAYOUT..address::CONTROLLER_ENABLE + 0x100,
        2 => address::BG_SCROLL..address::SPRITE_RESOLUTION + 2,
        1 => address::SPRITE_TABLE..address::SPRITE_TABLE + 16,
        1 => any::<u32>(),
    ]
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_writes_at_any_time_give_bounded_frames(
        writes in vec((any_register(), prop_oneof![any::<u16>(), 0..8u16], 0..20_000u64), 1..40),
        watch_hsync: bool,
    ) {
        let mut rig = Rig::default().with_solid_patterns();
        rig.show(Enable::from_bits_retain(0x7F));
        rig.video.watch_hsync(watch_hsync, 0);
        for (address, value, pause) in writes {
            rig.run_to(rig.clock + pause);
            let answered = rig.video.write_word(address, value).is_ok();
            prop_assert_eq!(answered, rig.video.read_byte(address).is_ok());
        }
        assert_bounded_frame(&mut rig);
        assert_bounded_frame(&mut rig);
    }
}

/// The registers and counters are at the start of a snapshot, ahead of the memories.
const HEAD_BYTES: usize = 110;

#[test]
fn any_state_that_loads_gives_bounded_frames() {
    let mut rig = Rig::default().with_solid_patterns();
    rig.show(Enable::from_bits_retain(0x7F));
    rig.run_to_line(100);
    let saved = postcard::to_stdvec(&rig.video).unwrap();
    let loaded_count = std::cell::Cell::new(0);
    proptest!(seeded(300), |(place in 0..HEAD_BYTES, number: u64, shift in 0..64u32)| {
        // Replaces one variable-length number by another, of any size.
        let length = saved[place..].iter().position(|byte| byte & 0x80 == 0).unwrap() + 1;
        let number = postcard::to_stdvec(&(number >> shift.max(shift % 2 * 48))).unwrap();
        let damaged = [&saved[..place], &number, &saved[place + length..]].concat();
        if let Ok(mut video) = postcard::from_bytes::<Video>(&damaged) {
            loaded_count.set(loaded_count.get() + 1);
            video.resume(rig.clock);
            let mut loaded = Rig { video, clock: 0 };
            loaded.run_to(rig.clock);
            assert_bounded_frame(&mut loaded);
        }
    });
    assert!(
        loaded_count.get() > 50,
        "only {} states loaded",
        loaded_count.get()
    );
}
