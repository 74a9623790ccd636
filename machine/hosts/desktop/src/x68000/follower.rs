//! Acts on what an X68000 program does as it runs: writes its files, and tells of its calls.

use std::collections::HashSet;

use anyhow::{Error, Result, anyhow, ensure};
use x4k_console::Console;
use x4k_human68k::{Change, Human68k, LoggedCall};
use x4k_player::{Mark, News};

use super::drive::{Drive, Writes};
use crate::terminal::{self, DIM};

#[derive(Default)]
pub struct Follower {
    drive: Option<Drive>,
    logs_calls: bool,
    mark: Mark,
    /// The number of the call that was printed last, and how often it had been repeated.
    printed: Option<(u64, u32)>,
    has_failed: bool,
}

impl Follower {
    /// It passes over all that came before `mark`.
    pub fn new(drive: Option<Drive>, logs_calls: bool, mark: Mark) -> Self {
        Self {
            drive,
            logs_calls,
            mark,
            ..Self::default()
        }
    }

    /// For a run with no player, after each frame.
    pub fn follow(&mut self, console: &Console) {
        let mark = std::mem::replace(&mut self.mark, Mark::of(console));
        let failures = mark.news(console).map(|news| self.take(news));
        failures.into_iter().flatten().for_each(terminal::warn);
    }

    /// Returns why files could not be written.
    pub fn take(&mut self, news: News) -> Vec<Error> {
        if self.logs_calls {
            news.calls.iter().for_each(|call| self.print(call));
        }
        news.warnings.iter().for_each(terminal::warn);
        self.apply(&news.changes)
    }

    fn print(&mut self, call: &LoggedCall) {
        let told = match self.printed.replace((call.number, call.repeats)) {
            Some((number, repeats)) if number == call.number && repeats <= call.repeats => repeats,
            _ => {
                tell!(
                    "{DIM}{:>6}  ${:06X}{DIM:#}  {call}",
                    call.frame,
                    call.caller
                );
                0
            }
        };
        if call.repeats > told {
            tell!("{DIM}{:17}and {} more{DIM:#}", "", call.repeats - told);
        }
    }

    fn apply(&mut self, changes: &[Change]) -> Vec<Error> {
        let Some(drive) = &self.drive else {
            return Vec::new();
        };
        let mut failures = Vec::new();
        let mut written = HashSet::new();
        for change in changes {
            // A move is a write and then a removal, which must not take the only copy.
            let outcome = match change {
                Change::Removed { .. } if self.has_failed => continue,
                Change::Removed { path }
                    if (drive.folder.file(path)).is_ok_and(|real| written.contains(&real)) =>
                {
                    Err(anyhow!(
                        "cannot delete {path}: it was just written through a link"
                    ))
                }
                _ => drive.apply(change),
            };
            if let (Change::File { path, .. }, Writes::InPlace) = (change, &drive.writes) {
                written.extend(drive.folder.file(path));
            }
            self.has_failed |= outcome.is_err();
            failures.extend(outcome.err());
        }
        failures
    }

    /// Writes the files that are still open, and says what became of those that were kept apart.
    pub fn finish(mut self, console: &Console) -> Result<()> {
        let Some(system) = Human68k::of(console) else {
            return Ok(());
        };
        if let Some(last) = system.calls().next_back().filter(|_| self.logs_calls) {
            self.print(last);
        }
        let unfinished = system.unfinished_changes();
        self.apply(&unfinished).into_iter().for_each(terminal::warn);
        let written = Vec::from_iter(
            system
                .changes_since(0)
                .into_iter()
                .chain(unfinished)
                .filter_map(|change| match change {
                    Change::File { path, .. } => Some(path),
                    _ => None,
                }),
        );
        let place = match self.drive.map(|drive| drive.writes) {
            Some(Writes::Nowhere) => Some("not kept".to_owned()),
            Some(Writes::Apart(path)) => Some(format!("kept in {}", path.display())),
            _ => None,
        };
        if let Some(place) = place.filter(|_| !written.is_empty()) {
            let names = super::some_of(&written);
            terminal::tell_outcome(Ok(format!(
                "What the program wrote ({names}) was {place}. With --drive DIR it changes the files in DIR."
            )));
        }
        ensure!(
            !self.has_failed,
            "some of the program's changes could not be made to its drive"
        );
        Ok(())
    }
}
