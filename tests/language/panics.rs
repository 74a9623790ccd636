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
