//! Random programs, and random writes to every register.

use std::cell::Cell;
use std::ops::Range;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use x4k_cart::{Cartridge, Effort, Program};
use x4k_console::{Console, InputTrack, Progress};
use x4k_tests::readers::exercise;
use x4k_tests::{assemble, random_input};

use crate::{for_all, heap};

/// The 16 MiB address space, the video memories and the largest picture, with room to spare.
const CONSOLE_MEBIBYTES: isize = 48;

/// Random code faults within a few instructions, so every exception starts it again, a word further
/// on, with its registers loaded from the table that follows.
const RESTARTER: &str = "
    lea 8,a0\nmove.w #253,d0\n1: move.l #2f,(a0)+\ndbra d0,1b
    2: lea 0x1f0000,sp\naddq.w #2,0x6000\nmove.w 0x6000,d7\nand.w #0x7e,d7
    movem.l 3f(pc),d0-d6/a0-a6\nmove.w #0x2000,sr\njmp 3f+56(pc,d7.w)
    .balign 4\n3:";
const ILLEGAL: [u8; 2] = [0x4a, 0xfc];

/// Each chip's registers, and the start of each memory.
const HARDWARE: [Range<u32>; 16] = [
    0xc0_0000..0xc0_0800,
    0xe0_0000..0xe0_0800,
    0xe8_0000..0xe8_0030,
    0xe8_0480..0xe8_0482,
    0xe8_2000..0xe8_2400,
    0xe8_2400..0xe8_2700,
    0xe8_4000..0xe9_e000,
    0xe8_8000..0xe8_8030,
    0xe8_e000..0xe8_e010,
    0xe9_0000..0xe9_0004,
    0xe9_8000..0xe9_8008,
    0xe9_a000..0xe9_a008,
    0xeb_0000..0xeb_0400,
    0xeb_0800..0xeb_0812,
    0xeb_8000..0xec_0000,
    0xec_0006..0xec_0010,
];

fn hardware_address() -> impl Strategy<Value = u32> {
    (select(HARDWARE.to_vec()), any::<Index>())
        .prop_map(|(area, place)| area.start + place.index(area.len()) as u32)
}

fn random_programs(cases: u32) {
    let (start, lasted) = (assemble(RESTARTER), Cell::new(0));
    let registers = (any::<[u32; 7]>(), vec(hardware_address(), 7));
    for_all(
        cases,
        (registers, vec(any::<u8>(), 128)),
        |((data, addresses), body)| {
            let mut code = start.program.raw().to_vec();
            code.extend(data.into_iter().chain(addresses).flat_map(u32::to_be_bytes));
            code.extend(body.into_iter().chain(ILLEGAL.repeat(5)));
            let cartridge = Cartridge::new("random", Program::pack(code, Effort::Quick).unwrap());
            heap::within(CONSOLE_MEBIBYTES, || {
                let mut console = Console::new(cartridge);
                exercise(&mut console, &InputTrack::default(), 1);
                lasted.set(lasted.get() + console.frame());
            });
        },
    );
    println!("{} programs lasted a whole frame", lasted.get());
    assert!(lasted.get() > 0, "the restarter does not work");
}

/// A hundred writes a case, with interrupts taken and time passing between them.
fn random_writes(cases: u32) {
    let idler = assemble(
        "lea 8,a0\nmove.w #253,d0\n1: move.l #3f,(a0)+\ndbra d0,1b\n2: stop #0x2000\nbra 2b\n3: rte",
    );
    let value = prop_oneof![any::<u16>(), 0..0x40u16, Just(0xffff)];
    let write = (hardware_address(), value, any::<bool>(), 0..4000u64);
    for_all(cases, (any::<u32>(), vec(write, 100)), |(seed, writes)| {
        let mut console = Console::new(idler.clone());
        heap::within(CONSOLE_MEBIBYTES, || {
            for (address, value, is_word, pause) in writes {
                // A bus error, or a console that has been switched off, is a proper answer.
                let _ = match is_word {
                    true => console.poke_word(address, value),
                    false => console.poke(address, value as u8),
                };
                console.peek(address);
                if let Some(input) = random_input(seed.into(), pause) {
                    console.input(input);
                }
                let _ = console.run_to(console.clock() + pause);
            }
            exercise(&mut console, &InputTrack::default(), 1);
        });
        let snapshot = console.snapshot();
        assert!(Console::from_snapshot(&snapshot).unwrap().snapshot() == snapshot);
    });
}

#[test]
fn some_random_programs() {
    random_programs(500);
}

#[test]
fn some_random_writes() {
    random_writes(100);
}

#[test]
#[ignore = "a soak"]
fn a_hundred_thousand_random_programs() {
    random_programs(100_000);
}

#[test]
#[ignore = "a soak"]
fn a_hundred_thousand_random_writes() {
    random_writes(1000);
}

#[test]
fn a_program_that_floods_the_host_leaves_memory_flat() {
    let flood =
        "1: move.l d0,0xec0000\nmove.b d0,0xe90003\nmove.w d0,0xe82200\naddq.l #1,d0\nbra 1b";
    let mut console = Console::new(assemble(flood));
    console.observe(true);
    exercise(&mut console, &InputTrack::default(), 10);
    heap::within(1, || exercise(&mut console, &InputTrack::default(), 200));
    assert_eq!(console.frame(), 210);
}

/// Random writes seldom start a channel, so these start all four, between any two places.
#[test]
fn random_transfers_come_out_the_same_however_the_run_is_cut() {
    let place = || prop_oneof![hardware_address(), 0x2000..0x8000u32, Just(0xe9_2003)];
    let channel = (any::<[u8; 4]>(), 1..3000u16, place(), place());
    let (idle, busy) = (
        assemble("1: mulu d0,d1\naddq.w #7,d0\nbra 1b"),
        Cell::new(0),
    );
    for_all(60, (vec(channel, 4), any::<u8>()), |(channels, rate)| {
        let [mut whole, mut cut] = [(); 2].map(|()| {
            let mut console = Console::new(idle.clone());
            let mut poke = |at: u32, bytes: &[u8]| {
                (at..)
                    .zip(bytes)
                    .for_each(|(at, &byte)| console.poke(at, byte).unwrap());
            };
            poke(0xe8_40ff, &[rate]);
            poke(0xe9_2001, &[2]);
            for (at, (bits, count, memory, device)) in (0xe8_4000..).step_by(0x40).zip(&channels) {
                let [port, operation, counting, priority] = *bits;
                poke(at + 0x0a, &count.to_be_bytes());
                poke(at + 0x0c, &(memory & !1).to_be_bytes());
                poke(at + 0x14, &device.to_be_bytes());
                poke(at + 0x2d, &[priority]);
                poke(at + 4, &[port & 0x88, operation & 0xb3, counting & 5, 0x80]);
            }
            console
        });
        let outcome = whole.run_frame();
        let mut progress = Ok(Progress::Reached);
        while progress == Ok(Progress::Reached) {
            progress = cut.run_to(cut.clock() + 61);
        }
        assert_eq!(
            (outcome, whole.samples()),
            (progress.map(drop), cut.samples())
        );
        assert!(whole.snapshot() == cut.snapshot());
        let moved = (whole.chips().dma.channels().iter().zip(&channels))
            .filter(|(channel, (_, count, ..))| channel.count() + 100 < *count);
        busy.set(busy.get() + moved.count());
    });
    assert!(busy.get() > 20, "only {} channels ran", busy.get());
}
