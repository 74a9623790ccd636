//! The X68000 mainboard's timing, against the mean of what yosshin4004's MEM_BW.X logged on a real
//! X68000 PRO and a real XVI, both at 10 MHz.

use x4k_console::{CLOCK_HZ, Console, MachineProfile, Mainboard, Progress, Setup};
use x4k_tests::assemble;

const RAM: u32 = 0x1_0000;
const GRAPHICS: u32 = 0xc0_0000;
const TEXT: u32 = 0xe0_0000;
const SPRITES: u32 = 0xeb_0000;
const PATTERNS: u32 = 0xeb_8000;
const FONT: u32 = 0xf0_0000;
/// R20 for 512 dots at each scan rate, and the sprite controller's display.
const LOW: u16 = 0x305;
const HIGH: u16 = 0x315;
const OFF: u16 = 0;
const ON: u16 = 0x200;

/// Each copies 512 bytes from a0 to a1, and must come within so many percent.
const BYTES: (&str, u64) = ("move.w #512,d0\n1: move.b (a0)+,(a1)+\ndbra d0,1b", 5);
const MOVEM: (&str, u64) = (
    "moveq #1,d0\n1:\n.irp at,0,32,64,96,128,160,192,224
    movem.l (a0)+,d1-d6/a2-a3\nmovem.l d1-d6/a2-a3,\\at(a1)\n.endr\nlea 256(a1),a1\ndbra d0,1b",
    5,
);
const DMA: (&str, u64) = ("dma 0x21", 10);
const POLLED_DMA: (&str, u64) = ("dma 0x20", 10);
const COPIES: u64 = 8;

fn console(copy: &str, mode: u16, display: u16, from: u32, to: u32) -> Console {
    let source = format!(
        r".macro dma ocr
            move.b #0xff,0xe84080; move.b #8,0xe84084; move.b #\ocr,0xe84085; move.b #5,0xe84086
            move.b #3,0xe840ad; move.b #5,0xe840a9; move.b #5,0xe840b1; move.w #128,0xe8408a
            move.l a0,0xe8408c; move.l a1,0xe84094; move.b #0,0xe840ff; move.b #0x80,0xe84087
            1: move.b 0xe84080,d1; and.b #0x90,d1; beq.w 2f; bra.s 4f; 2: addq.b #1,d0; bra.s 1b; 4:
        .endm
        move.b #8,0xe8e007; move.w #{mode},0xe80028; move.w #{display},0xeb0808; moveq #{COPIES}-1,d7
        3: lea {from},a0; lea {to}+512,a1
        {copy}
        dbra d7,3b; illegal"
    );
    let profile = MachineProfile {
        mainboard: Mainboard::X68000,
        ..MachineProfile::CONSOLE
    };
    Console::with_profile(assemble(&source), Setup::default(), profile, None)
}

#[test]
fn copies_are_as_fast_as_on_a_real_machine() {
    for ((copy, percent), mode, display, from, to, real) in [
        (BYTES, HIGH, ON, RAM, RAM, 440_320),
        (BYTES, HIGH, ON, RAM, GRAPHICS, 411_648),
        (BYTES, HIGH, ON, TEXT, TEXT, 399_360),
        (BYTES, HIGH, ON, FONT, RAM, 428_032),
        (BYTES, LOW, ON, RAM, SPRITES, 292_864),
        (BYTES, LOW, OFF, RAM, PATTERNS, 337_920),
        (BYTES, HIGH, ON, SPRITES, SPRITES, 284_672),
        (MOVEM, HIGH, ON, RAM, RAM, 1_990_656),
        (MOVEM, HIGH, ON, RAM, GRAPHICS, 1_789_952),
        (MOVEM, HIGH, ON, TEXT, TEXT, 1_609_728),
        (MOVEM, HIGH, ON, FONT, RAM, 1_824_768),
        (MOVEM, LOW, ON, RAM, SPRITES, 894_976),
        (MOVEM, LOW, OFF, RAM, PATTERNS, 1_097_728),
        (MOVEM, HIGH, ON, SPRITES, SPRITES, 901_120),
        (DMA, HIGH, ON, RAM, RAM, 1_585_152),
        (DMA, HIGH, ON, RAM, GRAPHICS, 1_556_480),
        (DMA, HIGH, ON, TEXT, TEXT, 1_554_432),
        (DMA, HIGH, ON, FONT, RAM, 1_542_144),
        (DMA, LOW, ON, RAM, SPRITES, 743_424),
        (DMA, LOW, OFF, RAM, PATTERNS, 1_050_624),
        (DMA, HIGH, ON, SPRITES, SPRITES, 868_352),
        (POLLED_DMA, HIGH, ON, RAM, RAM, 448_512),
        (POLLED_DMA, HIGH, ON, RAM, GRAPHICS, 452_608),
        (POLLED_DMA, HIGH, ON, TEXT, TEXT, 456_704),
        (POLLED_DMA, HIGH, ON, FONT, RAM, 442_368),
        (POLLED_DMA, LOW, ON, RAM, SPRITES, 354_304),
        (POLLED_DMA, LOW, OFF, RAM, PATTERNS, 477_184),
        (POLLED_DMA, HIGH, ON, SPRITES, SPRITES, 350_208),
    ] {
        let mut console = console(copy, mode, display, from, to);
        while console.run_frame().is_ok() {}
        let ours = COPIES * 512 * CLOCK_HZ / console.clock();
        assert!(
            ours.abs_diff(real) * 100 <= real * percent,
            "{ours} bytes a second, not {real}, from {from:x} to {to:x} in mode {mode:x}: {copy}"
        );
    }
}

#[test]
fn refresh_and_bursts_do_not_depend_on_how_a_run_is_sliced() {
    let end = |run: fn(&mut Console) -> Option<Progress>| {
        let mut console = console(POLLED_DMA.0, LOW, ON, RAM, SPRITES);
        while run(&mut console).is_some() {}
        console.snapshot()
    };
    let whole = end(|console| console.run_to(u64::MAX).ok());
    assert!(whole == end(|console| console.step().ok()));
    assert!(whole == end(|console| console.run_to(console.clock() + 37).ok()));
}
