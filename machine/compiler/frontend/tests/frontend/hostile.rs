//! No source makes the front end panic, hang or overflow its stack.

use crate::Game;

fn assert_stopped(source: String, words: &str) {
    let start: String = source.chars().take(80).collect();
    let Err(errors) = Game::new(source + " pub fn main() {}").compile() else {
        panic!("accepted: {start}");
    };
    assert!(
        errors.0[0].message.contains(words),
        "{start}: {}",
        errors.0[0].message
    );
    assert!(errors.to_string().len() < 20_000, "{start}");
}

/// `line(n)` for each `n` below `count`.
fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect::<Vec<_>>().join("\n")
}

/// Ways to nest an expression: what comes before it, and what after.
const NESTINGS: [(&str, &str); 12] = [
    ("(", ")"),
    ("{", "}"),
    ("[", "][0]"),
    ("!", ""),
    ("*&", ""),
    ("", " + 1"),
    ("", ".min(1)"),
    ("", " as u8"),
    ("if true { 1 } else ", ""),
    ("match 1 { _ => ", " }"),
    ("return ", ""),
    ("return |_a: u8, _b: u8| ", ""),
];

fn nested((before, after): (&str, &str), depth: usize) -> String {
    format!(
        "fn f() -> u8 {{ ({} {{ 1u8 }} {}) }}\n",
        before.repeat(depth),
        after.repeat(depth)
    )
}

#[test]
fn deep_nesting_is_refused() {
    const DEPTH: usize = 10_000;
    for nesting in NESTINGS {
        assert_stopped(nested(nesting, DEPTH), "nested too deeply");
    }
    let generic = format!(
        "type T = {}u8{};",
        "Result<u8, ".repeat(DEPTH),
        ">".repeat(DEPTH)
    );
    assert_stopped(generic, "nested too deeply");
    assert_stopped(
        format!("type T = {};", "A<<B>::C, ".repeat(DEPTH)),
        "nested too deeply",
    );
    assert_stopped(nested(("break 'A |A, B| ", ""), DEPTH), "nested too deeply");
    assert_stopped(
        format!("use {}a;", "a::".repeat(DEPTH)),
        "nested too deeply",
    );
    assert_stopped(
        format!(
            "#[cfg({}{})] struct S;",
            "not(".repeat(DEPTH),
            ")".repeat(DEPTH)
        ),
        "nested too deeply",
    );
}

#[test]
fn long_and_fairly_deep_code_is_accepted() {
    let module = |index: usize| format!("mod m{index} {{ pub {} }}", nested(NESTINGS[index], 150));
    let calls = lines(11, |index| format!("m{index}::f();"));
    let table = lines(3000, |n| format!("1 << {} | FLAG,", n % 8));
    let arms = lines(1500, |n| {
        format!("{n} | {} if n < 9 => {{ {n} }}", n + 2000)
    });
    let source = format!(
        "{} {} const FLAG: u8 = 1; static TABLE: &[u8] = &[{table}];
        pub fn main() {{ {calls} let n = TABLE[2] as u32; x4k_sdk::trace(match n {{ {arms} _ => 0 }}) }}",
        lines(11, module),
        "/// Words.\n".repeat(5000),
    );
    assert_eq!(Game::new(source).run(), [5]);
}

#[test]
fn cycles_are_refused() {
    for (source, words) in [
        ("use a as b; use b as a;", "cannot find"),
        ("type A = B; type B = [A; 1];", "cycle"),
        ("trait A: B {} trait B: A {}", "cycle"),
        ("const N: usize = [0u8; N].len();", "cycle"),
        ("enum E { A = E::B as isize, B }", "cycle"),
        ("impl Self {}", "cycle"),
        ("struct S<T = S>(T); fn f(s: S) {}", "nested too deeply"),
        ("struct S<T>(Option<S<(T, T)>>);", "infinite size"),
        (
            "fn f() { let mut a = None; a = Some(a); }",
            "mismatched types",
        ),
        (
            "trait T { type A; } impl T for u8 { type A = <u8 as T>::A; } fn f(a: <u8 as T>::A) {}",
            "overflow",
        ),
        (
            "trait T { fn g() {} } impl<A> T for A where [A; 1]: T {} fn f() { u8::g() }",
            "overflow",
        ),
        (
            "trait T { fn g() {} } impl<A> T for A where (A, A): T, [A; 1]: T {} fn f() { u8::g() }",
            "",
        ),
        (
            "struct S; impl core::ops::Deref for S { type Target = S; fn deref(&self) -> &S { self } } fn f() { S.g() }",
            "no method",
        ),
        (
            "#[path = \"lib.rs\"] mod a; #[path = \"lib.rs\"] mod b;",
            "nested too deeply",
        ),
    ] {
        assert_stopped(source.to_owned(), words);
    }
}

#[test]
fn exponential_growth_is_refused() {
    let aliases = lines(60, |n| format!("type T{} = (T{n}, T{n});", n + 1));
    assert_stopped(format!("type T0 = u8; {aliases}"), "too large");
    assert_stopped(
        format!("fn f() {{ let a = 1u8; {} }}", "let a = (a, a);".repeat(60)),
        "too large",
    );
    let calls = format!("{}1{}", "d(".repeat(60), ")".repeat(60));
    assert_stopped(
        format!("fn d<T: Copy>(a: T) -> (T, T) {{ (a, a) }} fn f() {{ {calls}; }}"),
        "too large",
    );
    let traits = lines(60, |n| {
        format!("trait T{}<A>: T{n}<(A,)> + T{n}<[A; 1]> {{}}", n + 1)
    });
    assert_stopped(format!("trait T0<A> {{}} {traits}"), "too many");
    let holders = lines(60, |n| {
        format!("struct S{}<A>(S{n}<(A,)>, S{n}<[A; 1]>);", n + 1)
    });
    assert_stopped(
        format!("struct S0<A>([A; 0]); {holders} static S: Option<S60<u8>> = None;"),
        "too many",
    );
}

#[test]
fn runaway_macros_are_stopped() {
    for (source, words) in [
        (
            "macro_rules! m { () => { m!(); } } m!();",
            "recursion limit",
        ),
        (
            "macro_rules! m { () => { 1 + m!() } } const A: u8 = m!();",
            "recursion limit",
        ),
        (
            "macro_rules! m { () => { m!(); } } fn f() { m!(); }",
            "recursion limit",
        ),
        (
            "macro_rules! m { () => { [m!()] } } type A = m!();",
            "recursion limit",
        ),
        (
            "macro_rules! m { ($a:tt) => { m!(($a $a)); } } m!(a);",
            "too much code",
        ),
    ] {
        assert_stopped(source.to_owned(), words);
    }
}

#[test]
fn long_chains_take_little_time() {
    let globs = lines(40, |n| {
        format!(
            "mod m{n} {{ {} }}",
            lines(40, |other| format!("pub use crate::m{other}::*;"))
        )
    });
    assert_stopped(format!("{globs} use m0::absent;"), "cannot find");
    assert_stopped("use self::*;".repeat(3000), "too many glob imports");
    let imports = lines(40, |n| {
        format!(
            "mod m{n} {{ pub use crate::m{0}::a; pub use crate::m{0}::a; }}",
            (n + 1) % 40
        )
    });
    assert_stopped(imports, "cannot find");

    let adapters = ".map(|n| n + 1).filter(|n| *n > 0)".repeat(20);
    let constants = lines(1000, |n| {
        format!("const N{}: usize = N{n} + N{n} - N{n};", n + 1)
    });
    let source = format!(
        "const N0: usize = 3; {constants}
        pub fn main() {{ x4k_sdk::trace([0u32; N1000].into_iter(){adapters}.sum()) }}"
    );
    assert_eq!(Game::new(source).run(), [60]);
}

/// Deletes or replaces one word of a real program, which leaves it nearly right.
fn damage_programs(rounds: u32) {
    let programs = [
        include_str!("../../../../../tests/programs/game_search.rs"),
        include_str!("../../../../../tests/programs/ring_buffer.rs"),
        include_str!("../../../../../tests/programs/save_slots.rs"),
    ];
    let mut state = 0x2545_f491_u32;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 8) as usize % limit
    };
    let mut refused = 0;
    for _ in 0..rounds {
        let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        let letters: Vec<char> = programs[below(programs.len())].chars().collect();
        let mut pieces: Vec<&[char]> = letters
            .chunk_by(|&a, &b| is_word(a) && is_word(b))
            .collect();
        let words: Vec<usize> = (0..pieces.len())
            .filter(|&index| is_word(pieces[index][0]))
            .collect();
        let (target, other) = (words[below(words.len())], words[below(words.len())]);
        pieces[target] = if below(8) == 0 { &[] } else { pieces[other] };
        match Game::new(pieces.concat().into_iter().collect::<String>()).compile() {
            Ok(module) => x4k_ir::verify(&module).unwrap(),
            Err(errors) => {
                assert!(!errors.0.is_empty());
                refused += 1;
            }
        }
    }
    assert!(refused > rounds / 2);
}

#[test]
fn damaged_programs_get_errors_or_sound_code() {
    damage_programs(12);
}

#[test]
#[ignore = "a long soak"]
fn many_damaged_programs_get_errors_or_sound_code() {
    damage_programs(3000);
}
