//! Writes the guest's core/char/tables.rs, from what the host's `char` answers.
//! core/char/unicode.rs describes the form of the tables.

use std::fs;

use anyhow::Result;

use crate::workspace;

const LINE_WIDTH: usize = 100;

/// Characters at equal steps, each of which converts to the character so far past the first's.
struct Run {
    first: u32,
    last: u32,
    step: u32,
    converted: Vec<u32>,
}

impl Run {
    /// Takes the character in, if it goes on from the last.
    fn extend(&mut self, code: u32, converted: &[u32]) -> bool {
        let step = code - self.last;
        let is_in_step = step == self.step || self.first == self.last && step == 2;
        let is_parallel = converted[0] == self.converted[0] + (code - self.first)
            && converted[1..] == self.converted[1..];
        if is_in_step && is_parallel {
            (self.last, self.step) = (code, step);
        }
        is_in_step && is_parallel
    }
}

fn table(declaration: &str, unpack: &str, words: &[String]) -> String {
    let mut text = format!("    pub(super) static {declaration} = {unpack}(\"\n");
    let mut line = String::new();
    for word in words {
        if line.len() + word.len() >= LINE_WIDTH - 8 {
            text += &format!("       {}\n", std::mem::take(&mut line));
        }
        line = line + " " + word;
    }
    text + &format!("       {line}\n    \");\n")
}

fn set(name: &str, holds: fn(char) -> bool) -> String {
    let (mut distances, mut previous, mut is_inside) = (Vec::new(), 0, false);
    for code in 0..=u32::from(char::MAX) {
        if char::from_u32(code).is_some_and(holds) != is_inside {
            distances.push(format!("{:x}", code - previous));
            (previous, is_inside) = (code, !is_inside);
        }
    }
    table(
        &format!("{name}: Set<{}>", distances.len()),
        "set",
        &distances,
    )
}

fn runs<I: Iterator<Item = char>>(name: &str, convert: fn(char) -> I) -> String {
    let mut runs: Vec<Run> = Vec::new();
    for character in char::MIN..=char::MAX {
        let code = u32::from(character);
        let converted: Vec<u32> = convert(character).map(u32::from).collect();
        if converted != [code]
            && !runs
                .last_mut()
                .is_some_and(|run| run.extend(code, &converted))
        {
            runs.push(Run {
                first: code,
                last: code,
                step: 1,
                converted,
            });
        }
    }
    let row = |run: &Run| {
        let converted: Vec<_> = run
            .converted
            .iter()
            .map(|code| format!("{code:x}"))
            .collect();
        format!(
            "{:x} {:x} {} {},",
            run.first,
            run.last,
            run.step - 1,
            converted.join(" ")
        )
    };
    let rows: Vec<String> = runs.iter().map(row).collect();
    table(&format!("{name}: [Run; {}]", rows.len()), "runs", &rows)
}

pub fn write() -> Result<()> {
    let (major, minor, _) = char::UNICODE_VERSION;
    let parts = [
        format!("//! Unicode {major}.{minor}, as written by `cargo xtask unicode`.\n\n"),
        "use super::unicode::{Run, Set, runs, set};\n\nin_assets! {\n".into(),
        set("ALPHABETIC", char::is_alphabetic),
        set("NUMERIC", char::is_numeric),
        set("LOWERCASE", char::is_lowercase),
        set("UPPERCASE", char::is_uppercase),
        runs("TO_LOWERCASE", char::to_lowercase),
        runs("TO_UPPERCASE", char::to_uppercase),
        "}\n".into(),
    ];
    Ok(fs::write(
        workspace("machine/guest/core/char/tables.rs"),
        parts.concat(),
    )?)
}
