//! Building a target while telling how it stands against the budget.

use std::ops::Range;

use anyhow::Result;
use x4k_cart::{Cartridge, Effort, printable_line};
use x4k_compiler::{PatternUse, Project};

use crate::target::{Loaded, Target};
use crate::terminal::{BOLD, DIM, budget_bar};
use crate::{files, home};

/// Loads or builds the target, and tells how it stands against the budget.
pub fn build_and_report(target: &Target, effort: Effort) -> Result<Loaded> {
    target.load(effort).inspect(|loaded| report(loaded, effort))
}

pub fn build_project(project: &Project, effort: Effort) -> Result<Loaded> {
    Loaded::build(project, effort).inspect(|loaded| report(loaded, effort))
}

fn report(loaded: &Loaded, effort: Effort) {
    let (cartridge, patterns) = (&loaded.cartridge, &loaded.patterns);
    let (stored, raw) = (
        cartridge.program.stored_size(),
        cartridge.program.raw().len(),
    );
    let change = match swap_last_size(cartridge, effort) {
        Some(last) if last == stored => ", no change".to_owned(),
        Some(last) => format!(", {:+} since the last build", stored as i64 - last as i64),
        None => String::new(),
    };
    tell!(
        "{BOLD}{}{BOLD:#}{} {}{change}",
        printable_line(&cartridge.label.title),
        if cartridge.program.is_debug_build() {
            " (debug)"
        } else {
            ""
        },
        budget_bar(stored)
    );
    tell!(
        "{DIM}  {raw} bytes unpacked, {} of assets{DIM:#}",
        cartridge.assets.len()
    );
    for (index, sheet) in patterns.iter().enumerate() {
        let line = describe_sheet(sheet, &patterns[..index]);
        tell!("{DIM}  pattern RAM: {}{DIM:#}", printable_line(&line));
    }
}

/// Sheets may share a place on purpose, so that is told and not warned of.
fn describe_sheet(sheet: &PatternUse, earlier: &[PatternUse]) -> String {
    let numbered = |what: &str, numbers: Range<usize>| match numbers.len() {
        0 => format!("no {what}"),
        1 => format!("{what} {}", numbers.start),
        _ => format!("{what}s {}-{}", numbers.start, numbers.end - 1),
    };
    let overlap = |a: &Range<usize>, b: &Range<usize>| a.start < b.end && b.start < a.end;
    let rival = earlier.iter().find(|other| {
        overlap(&other.bytes, &sheet.bytes) || overlap(&other.palettes, &sheet.palettes)
    });
    format!(
        "{} takes {} of {} bytes ({}, {}){}",
        sheet.file,
        sheet.bytes.len(),
        PatternUse::CAPACITY,
        numbered(
            "pattern",
            sheet.bytes.start / 128..sheet.bytes.end.div_ceil(128)
        ),
        numbered("palette", sheet.palettes.clone()),
        rival.map_or(String::new(), |other| format!("; overlaps {}", other.file)),
    )
}

/// Notes this build's size, and returns the last one's that was packed as hard.
fn swap_last_size(cartridge: &Cartridge, effort: Effort) -> Option<usize> {
    let stem = x4k_player::file_stem(&cartridge.label.id);
    let name = match cartridge.program.is_debug_build() {
        true => format!("{stem}.debug"),
        false => format!("{stem}.{effort:?}"),
    };
    let path = home::path("sizes").ok()?.join(name.to_lowercase());
    let last = files::read(&path)
        .ok()
        .and_then(|text| String::from_utf8(text).ok()?.parse().ok());
    let size = cartridge.program.stored_size();
    if last != Some(size) {
        // Only a convenience: a build does not fail for it.
        let _ = files::store(&path, size.to_string().as_bytes());
    }
    last
}
