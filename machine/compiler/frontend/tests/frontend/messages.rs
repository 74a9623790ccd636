//! Mistakes are shown at their place, with a way forward.

use crate::{Game, assert_refused};

#[test]
fn an_error_looks_like_rustcs() {
    let source = "pub fn main() {\n    let lives: u8 = 3;\n    x4k_sdk::trace(lives);\n}\n";
    let expected = "\
error: mismatched types
 --> src/lib.rs:3:20
  |
3 |     x4k_sdk::trace(lives);
  |                    ^^^^^ expected `u32`, found `u8`
  |
  = help: convert with `as u32`, or `u32::from` where nothing is lost";
    assert_eq!(
        Game::new(source).compile().unwrap_err().to_string(),
        expected
    );
}

#[test]
fn each_wrong_function_gets_its_error() {
    let errors = Game::new("fn a() { x }\nfn b() {}\nfn c() { y }\npub fn main() {}").errors();
    assert_eq!(
        errors.iter().map(|error| error.line).collect::<Vec<_>>(),
        [1, 3]
    );
}

#[test]
fn broken_syntax() {
    for (source, place, words) in [
        (
            "pub fn main() {\n  let a = 1\n  let b = 2;\n}",
            (3, 3),
            "expected `;`",
        ),
        (
            "pub fn main() {\n  if true {\n}",
            (1, 15),
            "unclosed delimiter `{`",
        ),
        (
            "pub fn main() {\n  f(1];\n}",
            (2, 6),
            "unexpected closing delimiter `]`",
        ),
        ("const A: &str = \"open;\n", (1, 17), "unterminated string"),
        ("/* open", (1, 1), "unterminated block comment"),
        (
            "const A: u8 = 1 × 2;",
            (1, 17),
            "unknown start of token: '×'",
        ),
        ("struct Open", (1, 8), "unexpected end of input"),
    ] {
        let error = Game::new(source).first_error();
        assert!(error.message.contains(words), "{}", error.plain);
        assert_eq!((error.line, error.column), place, "{}", error.plain);
    }
}

#[test]
fn the_entry_point() {
    assert!(
        Game::new("")
            .first_error()
            .plain
            .contains("add `pub fn main()")
    );
    assert!(
        Game::new("pub fn main(n: u8) {}")
            .first_error()
            .message
            .contains("take and return nothing")
    );
}

#[test]
fn names() {
    assert_refused(&[
        (
            "fn f() { let score = 1; scroe; }",
            "scroe",
            "did you mean `score`?",
        ),
        ("fn f() { trace(1); }", "trace", "`use x4k_sdk::trace;`"),
        ("fn f(c: Cell<u8>) {}", "Cell", "`use core::cell::Cell;`"),
        ("use core::mem::swop;", "swop", "did you mean `swap`?"),
        (
            "mod m { fn g() {} } fn f() { m::g() }",
            "g()",
            "function `g` is private",
        ),
        (
            "mod m { pub struct S(u8); } fn f() { m::S(1); }",
            "S(1",
            "private",
        ),
        (
            "mod m { pub struct S { n: u8 } } fn f(s: m::S) { s.n; }",
            "n;",
            "field `n` of `S` is private",
        ),
        (
            "mod m { pub struct S; impl S { fn g(&self) {} } } fn f() { m::S.g() }",
            "g()",
            "`g` is private",
        ),
        ("fn f(n: u8) { n.add(1); }", "add", "`use core::ops::Add;`"),
        ("fn g() {} fn g() {}", "g", "defined multiple times"),
        (
            "struct Cell; use core::cell::Cell;",
            "Cell",
            "defined multiple times",
        ),
        (
            "mod a { pub const N: u8 = 1; } mod b { pub const N: u8 = 2; } use {a::*, b::*}; const M: u8 = N;",
            "N;",
            "ambiguous",
        ),
        (
            "struct S { speed: u8 } fn f(s: S) { s.sped; }",
            "sped",
            "did you mean `speed`?",
        ),
        (
            "enum E { Left } fn f() { E::Lefft; }",
            "Lefft",
            "did you mean `Left`?",
        ),
        (
            "fn f(all: [u8; 2]) { all.sum::<u8>(); }",
            "sum",
            "call `.iter()` first",
        ),
        (
            "fn f(all: [u8; 2]) { all.len; }",
            "len;",
            "call it with `()`",
        ),
        (
            "fn f() { loop { break 'outer; } }",
            "'outer",
            "undeclared label",
        ),
        (
            "fn f() { loop { || continue; } }",
            "continue",
            "outside of a loop",
        ),
        (
            "#[derive(Serialize)] struct S;",
            "Serialize",
            "cannot find derive macro",
        ),
        ("#[inlined] fn f() {}", "inlined", "cannot find attribute"),
    ]);
}

#[test]
fn types() {
    assert_refused(&[
        (
            "fn f(a: u8, b: u16) { a + b; }",
            "b;",
            "expected `u8`, found `u16`",
        ),
        ("fn f(n: u8) { if n {} }", "n {", "compare it"),
        ("fn f(n: &u8) -> u8 { n }", "n }", "dereference it with `*`"),
        (
            "fn g(n: &mut u8) {} fn f(n: u8) { g(n) }",
            "n)",
            "borrow it with `&mut`",
        ),
        ("fn f() -> u8 { 1; }", "{ 1", "no `;` after it"),
        ("fn f(c: bool) -> u8 { if c { 1 } }", "if", "no `else`"),
        (
            "fn f(c: bool) { let a = if c { 1 } else { 'a' }; }",
            "'a'",
            "expected `{integer}`, found `char`",
        ),
        (
            "fn f() { let a: [u8; 2] = [1, 2, 3]; }",
            "[1",
            "expected `[u8; 2]`, found `[u8; 3]`",
        ),
        (
            "fn f(all: [u8; 2], i: u8) { all[i]; }",
            "i]",
            "convert with `as usize`",
        ),
        ("fn f(n: usize) { [0; n]; }", "n]", "must be a constant"),
        (
            "fn g(a: u8) {} fn f() { g(1, 2) }",
            "g(1",
            "takes 1 argument, not 2",
        ),
        ("fn f() { let a = None; }", "a =", "type annotations needed"),
        (
            "fn f() { let a = 2; a.pow(2); }",
            "pow",
            "ambiguous numeric type",
        ),
        ("fn f() { let a: u8 = 256; }", "256", "0..=255"),
        (
            "fn f() { let a = 3_000_000_000; }",
            "3_",
            "out of range for `i32`",
        ),
        ("fn f(n: u8) { -n; }", "-n", "use a signed type"),
        ("fn f(n: u8) { n as bool; }", "n as", "compare it"),
        (
            "enum E { A } fn f() { 0 as E; }",
            "0",
            "cannot cast `i32` as `E`",
        ),
        (
            "struct S { a: u8, b: u8 } fn f() { S { a: 1 }; }",
            "S { a: 1",
            "missing `b`",
        ),
        ("fn f(a: Option<u8>) { a?; }", "?", "returns `Option`"),
        (
            "fn f(a: &str) { let b = *a; }",
            "b =",
            "cannot be known at compile time",
        ),
        (
            "fn f(n: u8) { let g: fn() -> u8 = || n; }",
            "|| n",
            "captures a variable",
        ),
        ("struct List(u8, Option<List>);", "List", "infinite size"),
        (
            "const N: u8 = 200 + 100; fn f() { [0; N as usize]; }",
            "200",
            "overflows `u8`",
        ),
        (
            "fn f<const N: usize>() { [0; N + 1]; }",
            "N + 1",
            "generic parameter",
        ),
        (
            "enum E { A = 1, B = 0, C }",
            "C",
            "discriminant 1 is used twice",
        ),
    ]);
}

#[test]
fn traits() {
    assert_refused(&[
        (
            "struct S; fn f() { S == S; }",
            "S ==",
            "#[derive(PartialEq)]",
        ),
        (
            "struct S; fn f() { S + S; }",
            "S +",
            "no implementation for `S + ",
        ),
        ("struct S; fn f() { [S; 2]; }", "S; 2", "#[derive(Copy)]"),
        (
            "fn f<T>(a: T) { a < a; }",
            "a <",
            "add the bound `T: PartialOrd",
        ),
        ("fn f(n: u16) -> u8 { n.into() }", "into", "`u8: From<u16>`"),
        ("fn f() { for _ in 5u8 {} }", "5", "`u8` is not an iterator"),
        (
            "fn f() { Some(1).map(|a, b| a); }",
            "|a",
            "should take 1 argument, not 2",
        ),
        (
            "struct N; #[derive(Clone, Copy)] struct S(&'static mut u8);",
            "Copy",
            "`&mut u8: Copy`",
        ),
        ("#[derive(Default)] enum E { A }", "Default", "`#[default]`"),
        (
            "trait T { fn g(); } impl T for u8 {}",
            "impl",
            "missing `g`",
        ),
        (
            "trait T {} impl T for u8 { fn g() {} }",
            "g()",
            "not a member of trait `T`",
        ),
        (
            "trait T { fn g(n: u8); } impl T for u8 { fn g(n: u16) {} }",
            "g(n: u16",
            "expected `fn(u8)`, found `fn(u16)`",
        ),
        (
            "trait T {} impl T for u8 {} impl T for u8 { }",
            "impl T for u8 { }",
            "conflicting implementations",
        ),
        ("struct S; impl Copy for S {}", "impl", "`S: Clone`"),
        ("impl u8 { fn g() {} }", "impl", "define a trait"),
        (
            "struct S; impl S { fn g() {} } impl S { fn g(&self) {} }",
            "g(&",
            "duplicate definitions",
        ),
    ]);
}

#[test]
fn patterns() {
    assert_refused(&[
        (
            "enum E { A, B(u8) } fn f(e: E) { match e { E::A => {} } }",
            "e {",
            "`E::B(_)` not covered",
        ),
        (
            "fn f(n: u8) { match n { 0..10 | 11.. => {} } }",
            "n {",
            "`10` not covered",
        ),
        (
            "fn f(n: i8) { match n { 0.. => {} _ if n < 0 => {} } }",
            "n {",
            "`-128..=-1` not covered",
        ),
        (
            "fn f(p: (bool, Option<u8>)) { match p { (true, _) | (_, None) => {} } }",
            "p {",
            "`(false, Some(_))`",
        ),
        (
            "fn f(s: &[u8]) { match s { [] | [_, _, ..] => {} } }",
            "s {",
            "`&[_]` not covered",
        ),
        (
            "fn f(s: &[bool]) { match s { [] | [true, ..] | [.., true] => {} } }",
            "s {",
            "`&[false]`",
        ),
        (
            "fn f(s: &str) { match s { \"a\" => {} } }",
            "s {",
            "not covered",
        ),
        (
            "fn f(a: Option<u8>) { let Some(n) = a; }",
            "Some",
            "use `let else`",
        ),
        (
            "fn f(a: Option<u8>) { let Some(n) = a else {}; }",
            "{}",
            "does not diverge",
        ),
        (
            "fn f(a: Option<u8>) { match a { Some(n) | None => {} } }",
            "None",
            "`n` is not bound in all",
        ),
        (
            "fn f(a: Option<u8>) { if let Some = a {} }",
            "Some",
            "write `Some(..)`",
        ),
        (
            "enum E { A, B } fn f(e: &E) { match e { A => {} B => {} } }",
            "A =>",
            "write `E::A`",
        ),
        (
            "fn f() { let (a, a) = (1, 2); }",
            "a)",
            "bound more than once",
        ),
        (
            "fn f() { let [a, b] = [1, 2, 3]; }",
            "[a",
            "has 2 elements, but the array has 3",
        ),
        (
            "struct S { a: u8, b: u8 } fn f(S { a }: S) {}",
            "S { a }",
            "does not mention field `b`",
        ),
    ]);
}

#[test]
fn mutation_and_unsafety() {
    assert_refused(&[
        (
            "fn f() { let n = 1; n += 1; }",
            "n +=",
            "declare it with `mut`",
        ),
        (
            "fn f(all: [u8; 2]) { all.reverse(); }",
            "all.",
            "declare it with `mut`",
        ),
        (
            "struct S(u8); impl S { fn f(&self) { self.0 = 1; } }",
            "self.0",
            "behind a `&` reference",
        ),
        (
            "static N: u8 = 0; fn f() { N = 1; }",
            "N = 1",
            "immutable static `N`",
        ),
        (
            "const N: u8 = 0; fn f() { N = 1; }",
            "N = 1",
            "cannot assign",
        ),
        (
            "static mut N: u8 = 0; fn f() { N = 1; }",
            "N = 1",
            "requires an unsafe block",
        ),
        (
            "fn f(p: *const u8) { *p; }",
            "*p",
            "requires an unsafe block",
        ),
        (
            "unsafe fn g() {} fn f() { g() }",
            "g() }",
            "requires an unsafe block",
        ),
    ]);
}

#[test]
fn variables_without_a_value() {
    const UNSET: &str = "may be used before it has a value";
    assert_refused(&[
        ("fn f() { let n: u8; n + 1; }", "n +", UNSET),
        (
            "fn f(c: bool) { let n; if c { n = 1; } n + 1; }",
            "n +",
            UNSET,
        ),
        (
            "fn f(c: bool) { let n; while c { n = 1; break; } n + 1; }",
            "n +",
            UNSET,
        ),
        (
            "fn f(c: bool) { let n; loop { if c { break; } n = 1; break; } n + 1; }",
            "n +",
            UNSET,
        ),
        (
            "fn f(c: bool) { let n; if c || { n = 1; c } { n + 1; } }",
            "n +",
            UNSET,
        ),
        (
            "fn f(c: u8) { let n; match c { 0 => n = 1, _ => {} } || n + 1; }",
            "n +",
            UNSET,
        ),
        (
            "fn f() { let mut n; for i in 0..1 { n = i; } n += 1; }",
            "n +",
            UNSET,
        ),
        (
            "fn f() { let (a, mut b): (u8, (u8,)); b.0 = 1; }",
            "b.0",
            UNSET,
        ),
    ]);
    let source = "pub fn main() {
        let (a, b, c, d);
        if core::hint::black_box(true) && { a = 1; true } { x4k_sdk::trace(a) } else { return }
        loop { if a == 1 { b = 2; break } else { continue } }
        match b { 2 => c = 3, _ => panic!() }
        'set: { if c == 3 { d = 4; break 'set } d = 5 }
        x4k_sdk::trace(d);
    }";
    assert_eq!(Game::new(source).run(), [1, 4]);
}

#[test]
fn common_slips_have_a_way_forward() {
    assert_refused(&[
        (
            "struct S { a: u8 } impl S { fn f(&self) { a; } }",
            "a;",
            "write `self.a`",
        ),
        (
            "struct S; impl S { fn f(&self) { f(); } }",
            "f();",
            "write `self.f(..)`",
        ),
        (
            "struct S; impl S { const N: u8 = 1; fn f() { N; } }",
            "N;",
            "write `Self::N`",
        ),
        (
            "struct S; impl S { fn f() { self; } }",
            "self",
            "there is no `self` here",
        ),
        ("fn f(n: u8) { if n = 1 {} }", "= 1", "write `==`"),
        (
            "fn f(n: u8) -> Option<u8> { n }",
            "n }",
            "wrap it in `Some(..)`",
        ),
        (
            "fn f(n: Option<u8>) -> u8 { n }",
            "n }",
            "take the value out",
        ),
        (
            "fn f(n: Option<u8>) { n + 1u8; }",
            "n +",
            "`Option<u8> + u8`",
        ),
        (
            "struct S; fn f(s: S) { s == s; }",
            "s ==",
            "can't compare `S` with `S`",
        ),
        (
            "fn f(text: &str) { text[0]; }",
            "0]",
            "a `str` cannot be indexed by a number",
        ),
        (
            "fn f() -> [u8; 2] { (0..2).collect() }",
            "collect",
            "`core::array::from_fn`",
        ),
        (
            "fn f<T>(t: T) { t.jump(); }",
            "jump",
            "add a trait that declares `jump`",
        ),
        (
            "fn f(n: u8) { [|| n, || n + 1]; }",
            "|| n +",
            "no two closures have the same type",
        ),
        (
            "struct S; fn f(s: S) { s.sort(); }",
            "sort",
            "no method named `sort`",
        ),
        (
            "enum E { A = E::B as isize, B }",
            "A =",
            "depends on itself",
        ),
    ]);
}
