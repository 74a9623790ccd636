//! The files of samples/ go through the language and `core`, and are compared with rustc. Each
//! public function in them is built as a program of its own, so that it fits the budget.

use crate::native::{self, Program};
use crate::stages::{self, Ending};

const SHARED: &str = include_str!("samples/show.rs");

fn entries(source: &str) -> Vec<&str> {
    source
        .lines()
        .filter_map(|line| line.strip_prefix("pub fn ")?.strip_suffix("() {"))
        .collect()
}

/// Each sample comes with a name for reports.
fn check(samples: &[(&str, String)]) {
    let complete =
        |(_, sample): &(_, String)| format!("{sample}\nuse show::*;\nmod show {{\n{SHARED}}}\n");
    let sources: Vec<_> = samples.iter().map(complete).collect();
    let programs = sources.iter().map(|source| Program {
        source,
        entries: entries(source),
    });
    let programs: Vec<_> = programs.collect();
    let mut outcomes = native::run(&programs)
        .unwrap_or_else(|errors| panic!("{errors}"))
        .into_iter();
    let mut problems = String::new();
    for ((name, _), Program { source, entries }) in samples.iter().zip(&programs) {
        assert!(!entries.is_empty());
        for (entry, expected) in entries.iter().zip(&mut outcomes) {
            assert_eq!(
                expected.ending == Ending::Panicked,
                entry.ends_with("_panics"),
                "{entry}"
            );
            assert!(!expected.traces.is_empty(), "`{entry}` shows nothing");
            let game = format!("{source}pub fn main() {{ {entry}() }}\n");
            if let Err(mismatch) = stages::check(&game, &expected) {
                problems += &format!("\n{name}::{entry} is {mismatch}");
            }
        }
    }
    assert!(problems.is_empty(), "{problems}");
}

/// Puts each type in place of the sample's own `Int`.
fn check_for_types(sample: &str, types: &[&str]) {
    let own = sample
        .lines()
        .find(|line| line.starts_with("type Int ="))
        .unwrap();
    let with_type = |&ty| (ty, sample.replace(own, &format!("type Int = {ty};")));
    check(&types.iter().map(with_type).collect::<Vec<_>>());
}

#[test]
fn integers() {
    check_for_types(
        include_str!("samples/integers.rs"),
        &["u8", "u16", "u32", "i8", "i16", "i32"],
    );
}

#[test]
fn signed() {
    check_for_types(include_str!("samples/signed.rs"), &["i8", "i16", "i32"]);
}

#[test]
fn unsigned() {
    check_for_types(include_str!("samples/unsigned.rs"), &["u8", "u16", "u32"]);
}

macro_rules! samples {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            let sample = include_str!(concat!("samples/", stringify!($name), ".rs"));
            check(&[(stringify!($name), sample.to_owned())]);
        }
    )*};
}

samples! {
    addresses aggregates captures cells closures constants control conversions corners dispatch
    drops formatting generics idioms inference iterators library macros memory moves names numbers objects options patterns regressions slices text
    traits
}
