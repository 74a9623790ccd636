//! A panic stops the game with its message and the author's own line.

use x4k_console::FaultKind;
use x4k_tests::{compile, fault_of};

/// `statement` stands on line 4, where `zero` and `minus_one` are hidden from the optimiser.
fn assert_panics(statement: &str, message: &str) {
    let source = format!(
        "pub fn main() {{
            let (zero, minus_one) = core::hint::black_box((0usize, -1i16));
            let bytes = core::hint::black_box([1u8, 2, 3]);
            {statement};
        }}"
    );
    let fault = fault_of(compile(&source));
    assert_eq!(
        fault.kind,
        FaultKind::Panic(message.to_owned()),
        "{statement}"
    );
    let own_frame = fault.backtrace.iter().find(|frame| frame.source.is_some());
    let place = own_frame.and_then(|frame| frame.place.as_deref());
    assert!(
        place.is_some_and(|place| place.contains(".rs:4:")),
        "{fault}"
    );
}

#[test]
fn indices_are_checked_even_if_the_element_is_unused() {
    assert_panics("bytes[zero + 3]", "index out of bounds");
    assert_panics("bytes[zero + 0x1_0000]", "index out of bounds");
    assert_panics("let _ = &bytes[zero + 4..]", "range out of bounds");
    assert_panics("{ bytes }.swap(0, zero + 3)", "index out of bounds");
}

#[test]
fn division_is_checked() {
    assert_panics("let _ = 7 / zero", "attempt to divide by zero");
    assert_panics(
        "let _ = 7 % zero",
        "attempt to calculate the remainder with a divisor of zero",
    );
    assert_panics(
        "let _ = i16::MIN / minus_one",
        "attempt to divide with overflow",
    );
}

#[test]
fn core_reports_the_callers_line() {
    assert_panics(
        "zero.checked_sub(1).unwrap()",
        "called `Option::unwrap()` on a `None` value",
    );
    assert_panics(
        "bytes.get(zero + 3).expect(\"a fourth byte\")",
        "a fourth byte",
    );
    assert_panics("bytes.chunks(zero)", "chunk size must be non-zero");
    assert_panics(
        "zero.ilog2()",
        "argument of integer logarithm must be positive",
    );
}

/// Two functions with this body stand on lines 2 and 3, and each in turn is made to panic.
fn assert_twins_are_told_apart(body: &str) {
    // Something follows the body, because a tail call would leave no frame to blame.
    let rest = format!("(bytes: &mut [u8], n: usize, run: Run) {{ {body}; x4k_sdk::trace(0); }}");
    for (counts, line) in [((9, 1), ".rs:2:"), ((1, 9), ".rs:3:")] {
        let source = format!(
            "use core::hint::black_box;
            #[inline(never)] fn one{rest}
            #[inline(never)] fn other{rest}
            #[inline(never)] fn nested(bytes: &mut [u8], n: usize) {{ set(bytes, n + 1) }}
            #[inline(never)] fn set(bytes: &mut [u8], n: usize) {{ bytes[n] = 0; }}
            type Run = fn(&mut [u8], usize);
            pub fn main() {{
                let (mut bytes, counts) = ([0u8; 4], black_box({counts:?}));
                one(black_box(&mut bytes[..]), counts.0, black_box(set as Run));
                other(black_box(&mut bytes[..]), counts.1, black_box(set as Run));
            }}"
        );
        let fault = fault_of(compile(&source));
        let mut places = fault.backtrace.iter().flat_map(|frame| &frame.place);
        assert!(places.any(|place| place.contains(line)), "{body}: {fault}");
    }
}

#[test]
fn twins_keep_the_lines_of_their_checks_and_calls() {
    assert_twins_are_told_apart("bytes[n] = 0");
    assert_twins_are_told_apart("bytes.rotate_left(n)");
}

#[test]
fn twins_keep_the_lines_of_calls_that_panic_further_down() {
    assert_twins_are_told_apart("nested(bytes, n)");
}

#[test]
fn twins_keep_the_lines_of_calls_through_pointers() {
    assert_twins_are_told_apart("run(bytes, n)");
}
