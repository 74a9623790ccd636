use x4k_tests::human68k::Caller;

use super::BUFFER;

const CARRY: u16 = 1;
const OVERFLOW: u16 = 2;
const ZERO: u16 = 4;
const NEGATIVE: u16 = 8;

fn longs(doubles: &[f64]) -> Vec<i32> {
    let halves = |double: &f64| [(double.to_bits() >> 32) as i32, double.to_bits() as i32];
    doubles.iter().flat_map(halves).collect()
}

fn flags(caller: &Caller) -> u16 {
    caller.console.cpu().sr.bits()
}

fn double(caller: &Caller) -> f64 {
    let [high, low, ..] = caller.console.cpu().d.map(u64::from);
    f64::from_bits(high << 32 | low)
}

#[test]
fn longs_are_multiplied_and_divided_in_registers_or_on_the_stack() {
    let mut caller = Caller::new(&[]);
    for (numbers, operands, result, carry) in [
        ([0x00, 0xe0], [-3, 7], -21, 0),
        ([0x00, 0xe0], [0x1_0000, 0x8000], i32::MIN, CARRY),
        ([0x04, 0xe3], [0x1_0000, 0x8000], i32::MIN, 0),
        ([0x01, 0xe1], [-7, 2], -3, 0),
        ([0x02, 0xe2], [-7, 2], -1, 0),
        ([0x05, 0xe4], [-7, 2], 0x7fff_fffc, 0),
        ([0x06, 0xe5], [9, 0], 9, CARRY),
    ] {
        assert_eq!(
            (caller.fpack(numbers[0], &operands), flags(&caller)),
            (result, carry)
        );
        assert_eq!(
            (caller.fpack(numbers[1], &operands), flags(&caller)),
            (operands[0], carry)
        );
        assert_eq!(
            caller.console.peek_long(caller.console.cpu().a[7]),
            Some(result as u32)
        );
    }
}

#[test]
fn doubles_and_singles_give_results_and_flag_errors() {
    let mut caller = Caller::new(&[]);
    for (number, operands, result, expected) in [
        (0x2b, [1.5, 2.25], 3.75, 0),
        (0x2e, [1.0, 0.0], f64::INFINITY, CARRY | ZERO),
        (0x2f, [7.5, 2.0], 1.5, 0),
        (0x3f, [2.0, 10.0], 1024.0, 0),
        (0x33, [-1.5, 0.0], -2.0, 0),
        (0x37, [0.0, 0.0], 1.0, 0),
        (0x3c, [6.25, 0.0], 2.5, 0),
        (0x49, [12.0, 0.0], 1.5, 0),
        (0x29, [1.0, 2.0], 1.0, NEGATIVE | CARRY),
        (0x29, [2.0, 2.0], 2.0, ZERO),
    ] {
        caller.fpack(number, &longs(&operands));
        assert_eq!(
            (double(&caller), flags(&caller)),
            (result, expected),
            "{number:x}"
        );
        let single = caller.fpack(
            number + 0x30,
            &operands.map(|it| (it as f32).to_bits() as i32),
        );
        assert_eq!(
            (f32::from_bits(single as u32), flags(&caller)),
            (result as f32, expected)
        );
    }
    for (number, operands, expected) in [
        (0xef, [1e200, 1e200], CARRY | OVERFLOW),
        (0x2d, [1e-200, 1e-200], CARRY),
        (0x3c, [-1.0, 0.0], CARRY),
        (0x1b, [3e9, 0.0], CARRY),
    ] {
        caller.fpack(number, &longs(&operands));
        assert_eq!(flags(&caller), expected, "{number:x}");
    }
    assert_eq!(caller.fpack(0x1b, &longs(&[-2.9])), -2);
}

#[test]
fn numbers_are_written_as_the_real_driver_writes_them() {
    let mut caller = Caller::new(&[]);
    for (number, value, rest, text) in [
        (0x23, 1.0 / 3.0, &[][..], "0.33333333333333"),
        (0x23, -1e14, &[], "-1E+014"),
        (0x24, 9.996, &[3], "100"),
        (0x25, 2e12 / 3.0, &[4], "6666666666666700"),
        (0x25, 0.01, &[3], "10"),
        (0x25, 0.0001, &[3], ""),
        (0x25, f64::INFINITY, &[2], "#INF"),
        (0x26, 1e-8, &[10], "0.00000001"),
        (0x26, 1.5e-8, &[10], "1.5E-008"),
        (0x26, 1e-9, &[10], "1.E-009"),
        (0x26, 2.0 / 3.0, &[10], "0.6666666667"),
        (0x26, 2e10 / 3.0, &[10], "6666666667"),
        (0x26, 0.0, &[4], "0."),
        (0x21, -1234.567, &[8, 2, 5], "**-1,234.57"),
    ] {
        caller.fpack(number, &[&longs(&[value]), rest].concat());
        assert_eq!(caller.text(0), text, "{number:x} of {value}");
    }
    assert_eq!(
        caller.fpack(0x25, &[longs(&[-0.001]), vec![3]].concat()),
        -2
    );
    assert_eq!(caller.console.cpu().d[1], 1);
    caller.fpack(0x11, &[-45]);
    assert_eq!(
        (caller.text(0), caller.console.cpu().a[0]),
        ("-45".into(), BUFFER + 3)
    );
}

#[test]
fn numbers_are_read_up_to_where_they_end() {
    let mut caller = Caller::new(&[]);
    let mut read = |number, text: &str| {
        caller.console.load(BUFFER, format!("{text}\0").as_bytes());
        let long = caller.fpack(number, &[]);
        (
            long,
            double(&caller),
            caller.console.cpu().a[0] - BUFFER,
            flags(&caller),
        )
    };
    assert!(matches!(read(0x10, " -12x"), (-12, _, 4, 0)));
    assert!(matches!(read(0x12, "fFg"), (255, _, 2, 0)));
    assert_eq!(read(0x10, "x").3, CARRY | NEGATIVE);
    assert_eq!(read(0x10, "2147483648").3, CARRY | OVERFLOW);
    assert!(matches!(read(0x22, "1.5e2e"), (_, 150.0, 5, 0)));
    assert!(matches!(read(0x20, "&B101"), (_, 5.0, 5, 0)));
}

#[test]
fn random_numbers_follow_the_real_sequence() {
    let mut caller = Caller::new(&[]);
    caller.fpack(0x0d, &[1]);
    assert_eq!(
        [0; 3].map(|_| caller.fpack(0x0e, &[])),
        [0x2369, 0x43b0, 0x512f]
    );
}

#[test]
fn a_program_can_add_a_call() {
    let source = "lea 1f(pc),a0; move.l #0xfe80,d0; .word 0xfeff; .word 0xfe80; scs d0; bra 2f
        1: move.w #0x500,d0; move #1,ccr; rts; 2:";
    assert_eq!(super::status_of(source), 0x5ff);
}
