//! Valid Rust outside the subset is named as such.

use crate::{Game, assert_refused};

#[test]
fn types_outside_the_subset() {
    const HEAP: &str = "heap allocation is not supported";
    assert_refused(&[
        ("#[repr(u64)] enum E { A }", "E", "at most 32 bits"),
        ("fn f() { let all: Vec<u8>; }", "Vec", HEAP),
        ("fn f() { Box::new(1); }", "Box", HEAP),
        ("fn f() { vec![1]; }", "vec", HEAP),
        ("fn f() { \"a\".to_string(); }", "to_string", HEAP),
        ("fn f() { \"a\".to_uppercase(); }", "to_upper", HEAP),
        ("fn f() { [1u8].push(2); }", "push", HEAP),
        ("fn f() { format!(\"\"); }", "format", HEAP),
        ("extern crate alloc;", "alloc", HEAP),
        ("use std::mem;", "std", "use the same path in `core`"),
        (
            "fn f() { c\"text\"; }",
            "c\"",
            "C string literals are not supported",
        ),
    ]);
}

#[test]
fn floats_are_refused_only_where_the_game_computes_with_them() {
    let shared = "const fn half(n: u8) -> u32 { (n as f32 * 0.5) as u32 }\n";
    let in_constant = format!("{shared}pub fn main() {{ x4k_sdk::trace(const {{ half(9) }}) }}");
    assert_eq!(Game::new(in_constant).run(), [4]);
    let error = Game::new("pub fn main() {\nx4k_sdk::Fixed::from_float(0.3);\n}").first_error();
    assert_eq!(
        (error.message.as_str(), error.line),
        ("floats are not supported at run time; use `Fixed`", 2)
    );
}

#[test]
fn features_outside_the_subset() {
    assert_refused(&[
        ("async fn f() {}", "async", "`async` is not supported"),
        ("fn f() { async {}; }", "async", "`async` is not supported"),
        (
            "fn f() { println!(\"{}\", 1); }",
            "println",
            "`x4k_sdk::trace`",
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
        ("use core::net::Ipv4Addr;", "net", "docs/core.md"),
        (
            "fn f(n: u8) { n.no_such_method(); }",
            "no_such",
            "docs/core.md",
        ),
        ("use rand::Rng;", "rand", "under [dependencies]"),
    ]);
}
