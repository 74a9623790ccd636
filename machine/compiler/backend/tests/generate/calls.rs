//! Recursion, the firmware, interrupts and the hardware.

use x4k_backend::{Target, generate};
use x4k_cpu::{BusWidth, Status};

use crate::machine::{Access, Machine, check, parse};

#[test]
fn values_survive_mutual_recursion() {
    check(
        "entry @main
        fn @main() {
        start:
            sum: i32 = call @even(9:i16, 3:i32)
            store volatile 0xec0000:ptr, sum
            return
        }
        fn @even(i16, i32) -> (i32) {
        start(n: i16, x: i32):
            done: i8 = compare eq n, 0:i16
            branch done, leaf, deeper
        leaf:
            return x
        deeper:
            less: i16 = sub n, 1:i16
            square: i32 = mul x, x
            first: i32 = call @odd(less, square)
            second: i32 = call @even(less, first)
            both: i32 = xor first, second
            all: i32 = add both, square
            return all
        }
        fn @odd(i16, i32) -> (i32) {
        start(n: i16, x: i32):
            half: i16 = shru n, 1:i8
            inner: i32 = call @even(half, x)
            wide: i32 = zext n
            third: i32 = divu inner, 3:i32
            sum: i32 = add third, wide
            return sum
        }",
    );
}

#[test]
fn a_game_calls_the_firmware() {
    let firmware = parse(
        "variable @total align 2 zeros 4
        constant @weights align 2 [00 03 00 05]
        constant @where align 2 [00 00 00 00] { 0: @weights }
        asset @font align 2 [00 00 01 00]
        export 0 @add
        export 2 @read
        fn @add(i16, ptr) fixed {
        start(index: i16, amount: ptr):
            cell: ptr = offset @weights, index
            weight: i16 = load cell
            wide: i32 = zext weight
            value: i32 = load amount
            product: i32 = mul value, wide
            old: i32 = load @total
            new: i32 = add old, product
            store @total, new
            return
        }
        fn @read() -> (i32, i8) fixed {
        start:
            total: i32 = load @total
            glyph: i32 = load @font
            sum: i32 = add total, glyph
            stored: ptr = load @where
            same: i8 = compare eq stored, @weights
            return sum, same
        }",
    );
    let game = parse(
        "constant @amount align 2 [00 01 00 00]
        entry @main
        fn @main() {
        start:
            kept: i32 = load volatile @amount
            call firmware 0(0:i16, @amount)
            call firmware 0(2:i16, @amount)
            sum: i32, same: i8 = call firmware 2()
            wide: i32 = zext same
            store volatile 0xec0000:ptr, sum
            store volatile 0xec0000:ptr, wide
            store volatile 0xec0000:ptr, kept
            return
        }",
    );
    let (game, firmware) = (
        generate(&game, Target::Game).unwrap(),
        generate(&firmware, Target::Firmware).unwrap(),
    );
    assert_eq!(
        Machine::new(&[&game, &firmware]).run().unwrap().traces,
        [0x8_0100, 1, 0x1_0000]
    );
    assert_eq!(
        firmware.code[4..6],
        [0x4A, 0xFC],
        "a call that nothing serves is illegal"
    );
}

#[test]
fn an_interrupt_handler_keeps_every_register() {
    let module = parse(
        "variable @ticks align 2 [00 00 00 07]
        entry @main
        fn @main() {
        start:
            store volatile 0x70:ptr, @handler
            intrinsic wait_for_interrupt()
            ticks: i32 = load volatile @ticks
            store volatile 0xec0000:ptr, ticks
            return
        }
        fn @handler() interrupt {
        start:
            old: i32 = load @ticks
            new: i32 = mul old, old
            store @ticks, new
            return
        }",
    );
    let image = generate(&module, Target::Game).unwrap();
    let images = [&image];
    let mut machine = Machine::new(&images);
    while machine.cpu.sr.contains(Status::INTERRUPT_MASK) {
        machine.step().unwrap();
    }
    let before = (machine.cpu.d, machine.cpu.a, machine.cpu.pc);
    machine.cpu.set_interrupt_level(4);
    machine.cpu.step(&mut machine.memory, &mut machine.ports);
    machine.cpu.set_interrupt_level(0);
    while machine.cpu.pc != before.2 {
        machine.cpu.step(&mut machine.memory, &mut machine.ports);
    }
    assert_eq!((machine.cpu.d, machine.cpu.a, machine.cpu.pc), before);
    assert_eq!(machine.run().unwrap().traces, [49]);
}

#[test]
fn volatile_accesses_happen_once_in_order_and_at_their_own_width() {
    let image = check(
        "entry @main
        fn @main() {
        start:
            store volatile 0xe80000:ptr, 0:i16
            store volatile 0xe80002:ptr, 0:i16
            store volatile 0xe80002:ptr, 0:i16
            unused: i8 = load volatile 0xe80005:ptr
            first: i16 = load volatile 0xe80006:ptr
            second: i16 = load volatile 0xe80008:ptr
            low: i8 = trunc first
            store volatile 0xe8000b:ptr, low
            bit: i16 = and second, 256:i16
            set: i8 = compare ne bit, 0:i16
            store volatile 0xe8000d:ptr, set
            return
        }",
    );
    let images = [&image];
    let mut machine = Machine::new(&images);
    machine.run().unwrap();
    let (byte, word) = (BusWidth::Byte, BusWidth::Word);
    let expected = [
        Access::Write(0xE8_0000, word, 0),
        Access::Write(0xE8_0002, word, 0),
        Access::Write(0xE8_0002, word, 0),
        Access::Read(0xE8_0005, byte),
        Access::Read(0xE8_0006, word),
        Access::Read(0xE8_0008, word),
        Access::Write(0xE8_000B, byte, 0),
        Access::Write(0xE8_000D, byte, 0),
    ];
    assert_eq!(machine.ports.accesses, expected);
}
