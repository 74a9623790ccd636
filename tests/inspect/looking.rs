//! The profiler's counts, and that looking at a run does not change it.

use x4k_console::Console;
use x4k_inspect::{CrtcWrite, Doctor, Profiler, Report, registers};
use x4k_tests::{Play, assemble, compile};

use crate::build;

#[test]
fn the_profiler_counts_exact_cycles_and_finds_the_worst_frame() {
    let mut console = Console::new(assemble(
        "   move.l #handler,0x118
            move.b #0x40,0xe88009
            move.b #0x40,0xe88015
            moveq #3,d1
        wait: stop #0x2000
            dbra d1,wait
            bsr.s spin
        rest: stop #0x2000
            bra.s rest
            .type spin,@function
        spin: move.w #999,d0
        turn: dbra d0,turn
            rts
            .size spin,.-spin
        handler: rte",
    ));
    let mut profiler = Profiler::default();
    (0..8).for_each(|_| profiler.run_frame(&mut console).unwrap());
    let profile = profiler.profile(&console);

    // MOVE takes 8 clocks and RTS 16; DBRA takes 10 when it branches and 14 when it does not.
    let spin = &profile.functions[0];
    assert_eq!(
        (spin.name.as_str(), spin.cycles),
        ("spin", 8 + 999 * 10 + 14 + 16)
    );
    assert_eq!(
        (profile.frames, profile.cycles, profile.full_frames),
        (8, console.clock(), 0)
    );
    assert_eq!(
        profile.busy_cycles,
        profile
            .functions
            .iter()
            .map(|cost| cost.cycles)
            .sum::<u64>()
    );
    assert!(profile.busy_cycles < spin.cycles + 1000);
    let worst = profile.worst_frame.unwrap();
    assert_eq!((worst.frame, &worst.functions[0]), (4, spin));
    let busy = Vec::from_iter(profile.worst_frames.iter().map(|it| it.busy_cycles));
    assert!(busy.len() == 5 && busy[0] == worst.busy_cycles && busy.iter().rev().is_sorted());
}

#[test]
fn inclusive_cycles_have_the_callees_once_and_no_interrupts() {
    let mut console = Console::new(assemble(
        "   move.l #handler,0x118\nmove.b #0x40,0xe88009\nmove.b #0x40,0xe88015
            move.w #0x2000,sr\nmoveq #2,d1\nbsr.s outer\nbsr.s spin\nbra .
            .type outer,@function
        outer: dbra d1,1f\nbra.s 2f
        1:  bsr.s outer\nrts
        2:  bsr.s spin\nrts
            .size outer,.-outer
            .type spin,@function
        spin: move.w #29999,d0
        3:  dbra d0,3b\nrts
            .size spin,.-spin
        handler: rte",
    ));
    let mut profiler = Profiler::default();
    (0..5).for_each(|_| profiler.run_frame(&mut console).unwrap());
    let functions = profiler.profile(&console).functions;
    let cost = |name| functions.iter().find(|it| it.name == name).unwrap();
    let one_spin = 8 + 29_999 * 10 + 14 + 16;
    // Twice DBRA, BSR and RTS, and then DBRA, BRA, BSR and RTS.
    let own = 2 * (10 + 18 + 16) + 14 + 10 + 18 + 16;
    assert_eq!(
        (cost("spin").cycles, cost("spin").inclusive_cycles),
        (2 * one_spin, 2 * one_spin)
    );
    assert_eq!(
        (cost("outer").cycles, cost("outer").inclusive_cycles),
        (own, own + one_spin)
    );
}

#[test]
fn muting_fm_channels_changes_the_sound_and_nothing_else() {
    let mut consoles = [0, 0x0F, 0xF0, 0xFF].map(|channels| {
        let mut console = Console::new(x4k_tests::rom("tsh"));
        console.mute_fm_channels(channels);
        console.play("wait 20\ntap start\nwait 150");
        console
    });
    let [whole, high, low, none] = consoles.each_mut().map(|it| it.samples().to_vec());
    assert!(whole != high && whole != low && high != none && low != none);
    assert!(
        consoles[3].adpcm_samples().iter().any(|it| *it != [0; 2])
            || none.iter().all(|it| *it == [0; 2])
    );
    assert!(
        consoles
            .iter()
            .all(|it| it.snapshot() == consoles[0].snapshot())
    );
}

#[test]
fn looking_never_changes_a_run() {
    let cartridge = build("scene.c", "#include \"bench.c\"", &[]);
    let (mut plain, mut watched) = (Console::new(cartridge.clone()), Console::new(cartridge));
    plain.wait(200);
    watched.wait(200);
    watched.observe(true);
    let (mut doctor, mut profiler) = (Doctor::default(), Profiler::default());
    for _ in 0..10 {
        plain.run_frame().unwrap();
        profiler.run_frame(&mut watched).unwrap();
        doctor.examine(&watched);
        assert_eq!(Report::of(&watched).sprite_controller.sprites.len(), 128);
        assert_eq!(registers::mfp(&watched).len(), 24);
        assert_eq!(plain.frame_hash(), watched.frame_hash());
    }
    assert!(plain.snapshot().machine == watched.snapshot().machine);
}

#[test]
fn a_write_made_by_the_firmware_is_laid_at_the_games_line() {
    let mut console = Console::new(compile(
        "#![no_std]
        use x4k_sdk::prelude::*;
        pub fn main() {
            frame::present();
            screen::set_mode(Mode::Standard256x256);
            loop { frame::present(); }
        }",
    ));
    console.observe(true);
    let mut writes = Vec::new();
    for frame in 0..20 {
        console.run_frame().unwrap();
        writes.extend(CrtcWrite::among_events(&console, frame));
    }
    writes.retain(CrtcWrite::sets_mode);
    let lines: Vec<_> = writes.iter().map(|write| write.place.line).collect();
    assert_eq!(lines, [Some(5); 11]);
}

#[test]
fn the_adpcm_chip_and_the_dma_channels_are_explained() {
    let mut console = Console::new(assemble(
        "move.b #9,0xe9a005\nmove.w #0x8032,0xe840c4\nmove.w #1000,0xe840ca
        move.l #0x400000,0xe840cc\nmove.l #0xe92003,0xe840d4\nmove.w #0x480,0xe840c6
        move.b #2,0xe92001\nmove.b #0x80,0xe84087\nbra .",
    ));
    console.wait(1);
    let meaning = |rows: Vec<registers::Register>, name: &str| {
        rows.into_iter()
            .find(|row| row.name == name)
            .unwrap()
            .meaning
    };
    assert_eq!(
        meaning(registers::adpcm(&console), "port C"),
        "15625 Hz; sides: right"
    );
    assert_eq!(
        meaning(registers::dma_channel(&console, 3), "OCR"),
        "bytes to device, on request, no chain"
    );
    assert_eq!(
        meaning(registers::dma_channel(&console, 2), "CER"),
        "MTC is 0"
    );
    assert_eq!(registers::name_at(0xe8_41c5), "DMA 3 OCR");

    let Report { adpcm, dma, .. } = Report::of(&console);
    assert_eq!(
        (adpcm.state, dma[3].state, dma[2].state),
        ("playing", "active", "failed")
    );
    let moved = u64::from(1000 - dma[3].count);
    assert!(moved.abs_diff(console.clock() / 1280) <= 2);
    assert_eq!(u64::from(dma[3].memory_address), 0x40_0000 + moved);
}
