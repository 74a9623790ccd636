//! Valid Rust outside the subset is named as such.

use crate::assert_refused;

#[test]
fn types_outside_the_subset() {
    const FLOATS: &str = "floats are not supported; use `Fixed`";
    const WIDE: &str = "64-bit and 128-bit integers are not supported";
    const HEAP: &str = "heap allocation is not supported";
    assert_refused(&[
        ("fn f() { let speed = 1.5; }", "1.5", FLOATS),
        ("fn f() { let speed = 1f32; }", "1f32", FLOATS),
        ("struct Ship { speed: f64 }", "f64", FLOATS),
        ("fn f(n: u8) { n as f32; }", "f32", FLOATS),
        ("use core::f32::consts::PI;", "f32", FLOATS),
        ("fn f() { 1u64; }", "1u64", WIDE),
        ("fn f() { u64::MAX; }", "u64", WIDE),
        ("fn f(n: u32) { i128::from(n); }", "i128", WIDE),
        ("#[repr(u64)] enum E { A }", "u64", WIDE),
        ("fn f() { let all: Vec<u8>; }", "Vec", HEAP),
        ("fn f() { Box::new(1); }", "Box", HEAP),
        ("fn f() { vec![1]; }", "vec", HEAP),
        ("fn f() { \"a\".to_string(); }", "to_string", HEAP),
        ("fn f() { \"a\".to_uppercase(); }", "to_upper", HEAP),
        ("fn f() { [1u8].push(2); }", "push", HEAP),
        ("use core::num::NonZeroU64;", "NonZero", WIDE),
        ("extern crate alloc;", "alloc", HEAP),
        ("use std::mem;", "std", "use the same path in `core`"),
        (
            "trait T {} fn f(t: &dyn T) {}",
            "dyn",
            "`dyn` trait objects are not supported",
        ),
        ("union U { a: u8 }", "union", "unions are not supported"),
        (
            "struct Row([u8]);",
            "[u8]",
            "fields of unknown size are not supported",
        ),
        (
            "struct Row<T: ?Sized>(T); fn f(row: &Row<[u8; 2]>) -> &Row<[u8]> { row }",
            "row }",
            "fields of unknown size are not supported",
        ),
        (
            "#[repr(C, packed)] struct S(u8, u16);",
            "packed",
            "`repr(packed)` is not supported",
        ),
        (
            "fn f() { c\"text\"; }",
            "c\"",
            "C string literals are not supported",
        ),
    ]);
}

#[test]
fn features_outside_the_subset() {
    const FORMATS: &str = "format strings are not supported";
    assert_refused(&[
        (
            "struct S; impl Drop for S { fn drop(&mut self) {} }",
            "Drop",
            "`Drop` is not supported",
        ),
        ("async fn f() {}", "async", "`async` is not supported"),
        ("fn f() { async {}; }", "async", "`async` is not supported"),
        ("fn f() { println!(\"{}\", 1); }", "println", FORMATS),
        ("fn f() { format_args!(\"\"); }", "format_args", FORMATS),
        (
            "struct S; impl core::fmt::Display for S {}",
            "Display",
            FORMATS,
        ),
        (
            "struct S; impl core::fmt::Debug for S { fn fmt(&self) {} }",
            "impl",
            FORMATS,
        ),
        (
            "unsafe extern \"C\" { fn f(); }",
            "extern",
            "foreign code is not supported",
        ),
        (
            "fn f() { unsafe { core::arch::asm!(\"nop\") } }",
            "arch",
            "inline assembly is not supported",
        ),
        ("use core::fmt::Write;", "Write", FORMATS),
        ("use core::cell::RefCell;", "RefCell", "use `Cell`"),
        (
            "use core::hash::Hasher;",
            "Hasher",
            "hashing is not supported",
        ),
        (
            "fn f(mut a: [u8; 2]) { a.sort(); }",
            "sort",
            "use `sort_unstable`",
        ),
        (
            "fn f() { env!(\"HOME\"); }",
            "env",
            "depends only on the game's files",
        ),
        ("use core::time::Duration;", "time", "docs/core.md"),
        (
            "fn f(n: u8) { n.no_such_method(); }",
            "no_such",
            "docs/core.md",
        ),
        ("use rand::Rng;", "rand", "under [dependencies]"),
    ]);
}
