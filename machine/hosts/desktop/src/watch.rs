//! Rebuilds a target whenever a file that it was built from changes.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use anyhow::{Context, Result};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use x4k_cart::Effort;

use crate::build_report::{build_and_report, build_project};
use crate::files::MAX_LINKS;
use crate::target::{Loaded, Target};
use crate::terminal;

/// An editor saves in several steps.
const SETTLE: Duration = Duration::from_millis(40);

/// Each build, the first one included.
pub type Builds = Receiver<Result<Loaded>>;

pub fn watch(target: Target) -> Result<Builds> {
    let (event_sender, events) = mpsc::channel();
    let named = target.path().map(std::path::absolute).transpose()?;
    let mut inputs = Inputs {
        watcher: notify::recommended_watcher(event_sender.clone())
            .context("cannot watch for changes")?,
        event_sender,
        events,
        around: (named.as_deref().and_then(Path::parent))
            .and_then(|it| it.canonicalize().ok())
            .unwrap_or_default(),
        files: (named.into_iter())
            .map(|it| {
                if it.is_dir() {
                    it.join("Cargo.toml")
                } else {
                    it
                }
            })
            .collect(),
        steps: BTreeSet::new(),
        last: None,
    };
    let (sender, builds) = mpsc::channel();
    std::thread::spawn(move || {
        while sender.send(inputs.build(&target)).is_ok() {
            inputs.wait_for_change();
        }
    });
    Ok(builds)
}

/// Each folder, link and file that opening an absolute path passes, by its real folder and its
/// name, as far as the first that is missing. Replacing any of them changes what is read.
fn steps_to(path: &Path) -> Vec<PathBuf> {
    let (mut steps, mut links) = (Vec::new(), 0);
    let (mut here, mut rest) = (PathBuf::new(), path.to_owned());
    loop {
        let mut components = rest.components();
        let Some(next) = components.next() else {
            return steps;
        };
        let mut after = components.as_path().to_owned();
        match next {
            Component::ParentDir => drop(here.pop()),
            Component::Normal(name) => {
                let step = here.join(name);
                steps.push(step.clone());
                match fs::read_link(&step) {
                    Ok(linked) if links < MAX_LINKS => {
                        (after, links) = (linked.join(after), links + 1)
                    }
                    Err(_) if step.exists() => here = step,
                    _ => return steps,
                }
            }
            root => here.push(root),
        }
        rest = after;
    }
}

struct Inputs {
    watcher: RecommendedWatcher,
    event_sender: Sender<notify::Result<Event>>,
    events: Receiver<notify::Result<Event>>,
    /// The target's folder. Those above it are taken to stay where they are.
    around: PathBuf,
    /// All that any build has asked for, whether it was there or not.
    files: BTreeSet<PathBuf>,
    steps: BTreeSet<PathBuf>,
    /// The project as it was last built.
    last: Option<x4k_compiler::Project>,
}

impl Inputs {
    fn build(&mut self, target: &Target) -> Result<Loaded> {
        self.follow_files();
        if !target.is_source() {
            return build_and_report(target, Effort::Quick);
        }
        let mut project = target.project()?;
        if let Some(last) = &self.last {
            project = project.after(last);
        }
        let result = build_project(&project, Effort::Quick);
        let known = self.files.len();
        self.files.extend(project.files_read());
        if self.files.len() > known {
            self.follow_files();
        }
        self.last = Some(project);
        result
    }

    /// A watch stays with its folder wherever that is moved, so all are made anew.
    fn follow_files(&mut self) {
        let steps = self.files.iter().flat_map(|file| steps_to(file));
        self.steps = steps
            .filter(|step| !self.around.starts_with(step))
            .collect();
        let Ok(mut watcher) = notify::recommended_watcher(self.event_sender.clone())
            .map_err(|error| terminal::warn(format!("cannot watch for changes: {error}")))
        else {
            return;
        };
        for folder in BTreeSet::from_iter(self.steps.iter().filter_map(|step| step.parent())) {
            if let Err(error) = watcher.watch(folder, RecursiveMode::NonRecursive) {
                terminal::warn(format!("cannot watch {}: {error}", folder.display()));
            }
        }
        // Closing a watcher takes the kernel some milliseconds, which a build need not wait for.
        let old = std::mem::replace(&mut self.watcher, watcher);
        std::thread::spawn(move || drop(old));
    }

    fn wait_for_change(&self) {
        (self.events.iter().flatten()).find(|event| {
            !event.kind.is_access() && event.paths.iter().any(|path| self.steps.contains(path))
        });
        std::thread::sleep(SETTLE);
        self.events.try_iter().for_each(drop);
    }
}
