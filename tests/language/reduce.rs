//! Shrinks a generated program for as long as it still shows a fault.

use std::mem::discriminant;

use crate::native;
use crate::stages::{Mismatch, Stage};

/// Each try is a build or two.
const MAX_TRIES: usize = 300;

fn still_fails(source: &str, original: &Mismatch) -> bool {
    let found = original.stage.run(source);
    if discriminant(&found.ending) != discriminant(&original.found.ending) {
        return false;
    }
    let expected = match original.stage {
        Stage::FrontEnd => native::run_mains(&[source.to_owned()])
            .ok()
            .and_then(|mut all| all.pop()),
        _ => Some(Stage::FrontEnd.run(source)),
    };
    expected.is_some_and(|expected| expected.has_run() && expected != found)
}

/// The last line of the statement or item that starts at `first`.
fn end_of(lines: &[&str], first: usize) -> Option<usize> {
    let mut depth = 0;
    for (index, line) in lines.iter().enumerate().skip(first) {
        if line.trim_start().starts_with('}') && index == first {
            return None;
        }
        depth += line.matches('{').count();
        depth -= line.matches('}').count();
        if depth == 0 {
            return Some(index);
        }
    }
    None
}

/// Removes statements and items from the last to the first, so that uses go before definitions.
pub fn reduced(source: &str, mismatch: &Mismatch) -> String {
    let mut lines: Vec<_> = source.lines().collect();
    for first in (0..lines.len()).rev().take(MAX_TRIES) {
        // Without its fuel, a loop might never end.
        if let Some(last) = end_of(&lines, first).filter(|_| !lines[first].contains("fuel -=")) {
            let shorter = [&lines[..first], &lines[last + 1..]].concat();
            if still_fails(&shorter.join("\n"), mismatch) {
                lines = shorter;
            }
        }
    }
    lines.join("\n")
}
