//! Rebuilds a target whenever a file that it was built from changes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Context, Result};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use x4k_cart::Effort;

use crate::build_report::{build_and_report, build_project};
use crate::target::{Loaded, Target};

/// An editor saves in several steps.
const SETTLE: Duration = Duration::from_millis(40);

/// Each build, the first one included.
pub type Builds = Receiver<Result<Loaded>>;

pub fn watch(target: Target) -> Result<Builds> {
    let (event_sender, events) = mpsc::channel();
    let watcher = notify::recommended_watcher(event_sender).context("cannot watch for changes")?;
    let mut inputs = Inputs {
        watcher,
        events,
        files: BTreeSet::new(),
    };
    let (sender, builds) = mpsc::channel();
    std::thread::spawn(move || {
        while sender.send(inputs.build(&target)).is_ok() && inputs.wait_for_change() {}
    });
    Ok(builds)
}

struct Inputs {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<notify::Event>>,
    /// All that any build has asked for, whether it was there or not.
    files: BTreeSet<PathBuf>,
}

impl Inputs {
    fn build(&mut self, target: &Target) -> Result<Loaded> {
        if let Some(path) = target.path() {
            self.add(&if path.is_dir() {
                path.join("Cargo.toml")
            } else {
                path.to_owned()
            });
        }
        if !matches!(target, Target::Source(_)) {
            return build_and_report(target, Effort::Quick);
        }
        let project = target.project()?;
        let result = build_project(&project, Effort::Quick);
        project.files_read().iter().for_each(|file| self.add(file));
        result
    }

    /// Watches the file's folder, as saving may replace the file. If that folder is missing, its
    /// arrival is the change to wait for.
    fn add(&mut self, file: &Path) {
        let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
        let nearest = file
            .ancestors()
            .find_map(|path| Some((path.parent()?.canonicalize().ok()?, path.file_name()?)));
        if let Some((folder, name)) = nearest
            && let Err(error) = self
                .watcher
                .watch(&folder, RecursiveMode::NonRecursive)
                .map(|()| self.files.insert(folder.join(name)))
        {
            crate::terminal::warn(format!("cannot watch {}: {error}", folder.display()));
        }
    }

    /// Returns `false` if no change can be seen any more.
    fn wait_for_change(&self) -> bool {
        let changed = self.events.iter().flatten().any(|event| {
            !event.kind.is_access() && event.paths.iter().any(|path| self.files.contains(path))
        });
        std::thread::sleep(SETTLE);
        self.events.try_iter().for_each(drop);
        changed
    }
}
