//! `debug::println!` and `dbg!`, and the checks and panics of a debug build.

use std::fs;

use x4k_cart::{BUDGET, Cartridge, LoadError, OverBudget};
use x4k_compiler::Project;
use x4k_console::{Console, FaultKind, Snapshot, Stop};
use x4k_tests::{Play, compile, compile_project, fault_of, output_of, workspace};

pub fn compile_as(source: &str, is_debug: bool) -> Cartridge {
    let source = format!("#![no_std]\n{source}");
    compile_project(&Project::from_source("test", &source).with_debug(is_debug))
}

fn in_main(items: &str, body: &str) -> String {
    format!(
        "use x4k_sdk::prelude::*; {items} pub fn main() {{\nlet n = random::below(1) as u8;\n{body}\n}}"
    )
}

/// The program as rustc builds it, printing into a string.
#[allow(dead_code)]
mod native {
    thread_local!(pub static OUTPUT: std::cell::RefCell<String> = Default::default());

    mod x4k_sdk {
        pub use ::x4k_sdk::*;

        pub mod debug {
            macro_rules! note {
                ($($format:tt)*) => { OUTPUT.with_borrow_mut(|it| *it += &format!($($format)*)) };
            }
            macro_rules! note_line {
                () => { print!("\n") };
                ($($format:tt)*) => { print!("{}\n", format_args!($($format)*)) };
            }
            pub(crate) use {note as print, note_line as println};
        }
    }

    include!("programs/formats.rs");
}

#[test]
fn messages_read_as_they_do_under_rustc() {
    native::main();
    let (wanted, source) = (native::OUTPUT.take(), include_str!("programs/formats.rs"));
    assert!(wanted.lines().count() > 100);
    // It is too large for a release build.
    let cartridge = compile_as(source, true);
    let by_host = cartridge.program.variables().messages.len();
    assert_eq!(output_of(cartridge), wanted);
    assert!(by_host >= 18, "{by_host}");
}

#[test]
fn a_fixed_number_reads_the_same_from_the_host_and_from_its_impl() {
    let body = "for bits in (-70_000..70_000).step_by(37) { let x = Fixed::from_bits(bits); \
                debug::println!(\"{x} {x:.3}\"); if bits % 512 == 0 { frame::present() } }";
    let wanted: String = ((-70_000..70_000).step_by(37).map(x4k_sdk::Fixed::from_bits))
        .map(|x| format!("{x} {x:.3}\n"))
        .collect();
    assert_eq!(output_of(compile_as(&in_main("", body), false)), wanted);
    for (line, bits) in wanted.lines().zip((-70_000..).step_by(37)) {
        let read: f64 = line.split(' ').next().unwrap().parse().unwrap();
        assert_eq!((read * 65536.0).round(), f64::from(bits), "{line}");
    }
}

#[test]
fn a_call_costs_only_its_arguments() {
    let items = "#[derive(Debug)] enum Mood { Calm, Angry { since: u16 } }";
    let size = |format: &str| {
        let body = format!(
            "let mood = if n == 0 {{ Mood::Calm }} else {{ Mood::Angry {{ since: 4 }} }}; \
             debug::println!(\"{format}\", n, mood);"
        );
        compile_as(&in_main(items, &body), false)
            .program
            .raw()
            .len()
    };
    let plain = size("{} {:?}");
    assert_eq!(
        size(&format!("{} {{:#010b}} {{:#?}}", "words ".repeat(900))),
        plain
    );
    let silent = compile_as(&in_main("", "trace(n.into());"), false);
    assert!(plain <= silent.program.raw().len() + 48, "{plain}");
}

#[test]
fn text_that_runs_out_of_memory_is_shown_as_far_as_it_goes() {
    let body = r#"let at = 0x1f_fffe as *mut u8;
        let text = unsafe {
            at.cast::<u16>().write_volatile(0x6869);
            core::str::from_utf8_unchecked(core::slice::from_raw_parts(at, 1000))
        };
        x4k_sdk::debug::println!("{text}");
        x4k_sdk::debug::exit(0)"#;
    assert_eq!(output_of(compile(&in_main("", body))), "hi<unmapped>\n");
}

#[test]
fn dbg_shows_its_place_and_gives_its_values_back() {
    let items = "#[derive(Debug)] struct Key(u8);";
    let body =
        "let (a, key) = dbg!(n + 2, Key(n));\ndbg!();\ntrace(dbg!(a * { key.0 + 3 }).into());";
    let wanted = "[test.rs:4:16] n + 2 = 2\n[test.rs:4:16] Key(n) = Key(\n    0,\n)\n[test.rs:5:1]\n\
                  [test.rs:6:7] a * { key.0 + 3 } = 6\n00000006\n";
    for is_debug in [false, true] {
        assert_eq!(
            output_of(compile_as(&in_main(items, body), is_debug)),
            wanted
        );
    }
}

#[test]
fn a_debug_build_panics_as_rustc_words_it() {
    let items = "#[derive(Debug, PartialEq)] struct Hero { lives: u8 } struct Name; \
        impl core::fmt::Display for Name { \
            fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result { f.write_str(\"Ada\") } }";
    for (body, wanted) in [
        (
            "[1, 2, 3][n as usize + 7];",
            "index out of bounds: the len is 3 but the index is 7",
        ),
        (
            "let a = &mut [1u8; 4][..n as usize + 2]; a[n as usize + 70_000] += 1;",
            "index out of bounds: the len is 2 but the index is 70000",
        ),
        (
            "let _ = &[0; 4][1..n as usize + 9];",
            "range end index 9 out of range for slice of length 4",
        ),
        (
            "let _ = &[0; 4][n as usize + 3..2];",
            "slice index starts at 3 but ends at 2",
        ),
        (
            "assert_eq!(Hero { lives: n }, Hero { lives: 3 });",
            "assertion `left == right` failed\n  left: Hero { lives: 0 }\n right: Hero { lives: 3 }",
        ),
        (
            "debug_assert_ne!(n, 0, \"turn {}\", n + 4);",
            "assertion `left != right` failed: turn 4\n  left: 0\n right: 0",
        ),
        ("debug_assert!(n > 0);", "assertion failed: n > 0"),
        ("assert!(n > 0, \"{n:#04x} of {}\", Name);", "0x00 of Ada"),
        (
            "unreachable!(\"{:?}\", Some(n));",
            "internal error: entered unreachable code: Some(0)",
        ),
        (
            "Err::<u8, _>(Hero { lives: n }).expect(\"dead\");",
            "dead: Hero { lives: 0 }",
        ),
        (
            "trace((n - 1).into());",
            "attempt to subtract with overflow",
        ),
        (
            "let mut a = [i16::MAX; 2]; a[n as usize] += 1 + n as i16;",
            "attempt to add with overflow",
        ),
        (
            "[200, n + 56].iter().sum::<u8>();",
            "attempt to add with overflow",
        ),
        (
            "let a = n as i32 + 50_000; trace((a * a) as u32);",
            "attempt to multiply with overflow",
        ),
        (
            "trace(1 << (n + 32));",
            "attempt to shift left with overflow",
        ),
        (
            "trace(-(n as i8 + i8::MIN) as u32);",
            "attempt to negate with overflow",
        ),
    ] {
        let fault = fault_of(compile_as(&in_main(items, body), true));
        assert_eq!(fault.kind, FaultKind::Panic(wanted.into()), "{body}");
        assert!(fault.to_string().contains("--> test.rs:4:"), "{fault}");
    }
    let body = "debug_assert!(n > 0); trace((n - 1).into()); trace(cfg!(debug_assertions).into());";
    assert_eq!(
        output_of(compile_as(&in_main("", body), false)),
        "000000ff\n00000000\n"
    );
}

/// Each operator at the edges of each type, with a constant and with a variable on either side.
#[test]
fn overflow_is_found_exactly_where_it_happens() {
    macro_rules! sweep {
        ($($int:ident)*) => {$({
            let edges = [$int::MIN, $int::MIN / 3, $int::MAX / 3, $int::MAX / 3 + 1, $int::MAX - 3, $int::MAX, 0, 2, 3, (0 as $int).wrapping_sub(3)];
            type Exact = fn($int, $int) -> Option<$int>;
            let operators: [(&str, Exact); 3] = [("+", $int::checked_add), ("-", $int::checked_sub), ("*", $int::checked_mul)];
            let (mut arms, mut cases) = (String::new(), Vec::new());
            for (symbol, exact) in operators {
                for (left, right) in [(None, None), (None, Some(edges[8])), (None, Some(edges[9])), (Some(edges[8]), None)] {
                    let side = |fixed: Option<$int>, name: &str| fixed.map_or(name.into(), |it| format!("({it})"));
                    let arm = arms.matches("=>").count();
                    arms += &format!("{arm} => {} {symbol} {},", side(left, "a"), side(right, "b"));
                    for (i, a) in edges.into_iter().enumerate().take(if left.is_some() { 1 } else { 10 }) {
                        for (j, b) in edges.into_iter().enumerate().take(if right.is_some() { 1 } else { 10 }) {
                            cases.push((arm << 8 | i << 4 | j, exact(left.unwrap_or(a), right.unwrap_or(b))));
                        }
                    }
                }
            }
            let source = format!(
                "pub fn main() {{ let case = x4k_sdk::registers::console::SEED.read() as usize; \
                 let edges: [{}; 10] = {edges:?}; let (a, b) = (edges[case >> 4 & 15], edges[case & 15]); \
                 x4k_sdk::debug::print!(\"{{}}\", match case >> 8 {{ {arms} _ => 0 }}); }}",
                stringify!($int)
            );
            let cartridge = std::sync::Arc::new(compile_as(&source, true));
            for (case, exact) in cases {
                let setup = x4k_console::Setup { seed: case as u32, ..Default::default() };
                let (stop, output) = Console::with_setup(cartridge.clone(), setup).run_to_end();
                let result = (stop == Stop::Exited(0)).then_some(output);
                assert_eq!(result, exact.map(|it| it.to_string()), "{} {case:#x}: {stop}", stringify!($int));
            }
        })*};
    }
    sweep!(u8 i16 u32 i32 i64);
}

#[test]
fn a_debug_build_computes_what_a_release_build_does() {
    for name in [
        "actor_pool",
        "boss_states",
        "const_tables",
        "sorting",
        "tokenizer",
    ] {
        let path = workspace(&format!("tests/programs/{name}.rs"));
        let cartridge = compile_project(&Project::open(&path).unwrap().with_debug(true));
        let wanted = fs::read_to_string(path.with_extension("out")).unwrap();
        assert_eq!(output_of(cartridge), wanted, "{name}");
    }
}

#[test]
fn a_debug_build_over_the_budget_opens_only_as_one() {
    let noise: Vec<_> = (0..1200u32)
        .map(|it| crc32fast::hash(&it.pow(3).to_be_bytes()))
        .collect();
    let items = format!("static NOISE: [u32; 1200] = {noise:?};");
    let cartridge = compile_as(&in_main(&items, "trace(NOISE[usize::from(n)]);"), true);
    let (file, stored) = (cartridge.to_bytes(), cartridge.program.stored_size());
    assert!(stored > BUDGET && cartridge.program.is_over_budget());
    let refusal = LoadError::OverBudget(OverBudget::Stored { stored });
    assert_eq!(Cartridge::from_bytes(&file), Err(refusal));
    assert_eq!(Cartridge::from_debug_bytes(&file).as_ref(), Ok(&cartridge));

    let state = Console::new(cartridge).snapshot().to_bytes();
    let mut resumed = Console::from_snapshot(&Snapshot::from_bytes(&state).unwrap()).unwrap();
    assert_eq!(resumed.run_to_end().1, format!("{:08x}\n", noise[0]));
    assert!(
        !compile("#![no_std] pub fn main() {}")
            .program
            .is_debug_build()
    );
}
