//! Converts a build's assets, and starts on them while the front end is still reading the libraries.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread;

use proc_macro2::{TokenStream, TokenTree};
use x4k_assets::Expansion;

use crate::Project;

/// The macros that are slow enough to be worth a head start.
const SLOW_MACROS: [&str; 4] = ["patterns", "map", "picture", "music"];
/// Bounds the time and memory that wrong guesses can take.
const MAX_GUESSES: usize = 256;
const MAX_SCANNED_BYTES: usize = 1 << 20;

/// A macro's name and arguments.
type Call = (String, Vec<String>);
type Outcome = Result<Expansion, String>;

pub(crate) struct Assets<'a> {
    project: &'a Project,
    outcomes: Mutex<BTreeMap<Call, Arc<OnceLock<Outcome>>>>,
    is_over: AtomicBool,
}

impl<'a> Assets<'a> {
    /// Runs `build`, while another thread converts what the source seems about to ask for.
    pub fn with<T>(project: &'a Project, build: impl FnOnce(&Self) -> T) -> T {
        let assets = Self {
            project,
            outcomes: Mutex::default(),
            is_over: AtomicBool::new(false),
        };
        thread::scope(|scope| {
            // Without the thread, each is converted when it is asked for.
            let _ = thread::Builder::new().spawn_scoped(scope, || assets.guess());
            let built = build(&assets);
            assets.is_over.store(true, Ordering::Relaxed);
            built
        })
    }

    pub fn expand(&self, name: &str, arguments: &[&str]) -> Outcome {
        let convert = || {
            let read = &mut |path: &str| self.project.read(path);
            x4k_assets::expand(name, arguments, read).map_err(|error| error.to_string())
        };
        if !SLOW_MACROS.contains(&name) {
            return convert();
        }
        let call = (
            name.into(),
            arguments.iter().map(|&text| text.into()).collect(),
        );
        let mut outcomes = self.outcomes.lock().unwrap_or_else(PoisonError::into_inner);
        let outcome = outcomes.entry(call).or_default().clone();
        drop(outcomes);
        outcome.get_or_init(convert).clone()
    }

    fn guess(&self) {
        let is_wanted = |_: &Call| !self.is_over.load(Ordering::Relaxed);
        let calls = likely_calls(self.project).into_iter();
        for (name, arguments) in calls.take(MAX_GUESSES).take_while(is_wanted) {
            let _ = self.expand(&name, &Vec::from_iter(arguments.iter().map(String::as_str)));
        }
    }
}

/// The slow macros' calls in the root file and the modules below it, heeding no attribute.
fn likely_calls(project: &Project) -> Vec<Call> {
    let (mut calls, mut seen, mut scanned) = (Vec::new(), BTreeSet::new(), 0);
    let mut files = vec![project.root_file().to_owned()];
    while let Some(file) = files.pop() {
        let Ok(bytes) = project.peek(&file) else {
            continue;
        };
        scanned += bytes.len();
        if scanned > MAX_SCANNED_BYTES {
            break;
        }
        let folder = match file.strip_suffix(".rs") {
            Some(stem) if file != project.root_file() && !file.ends_with("/mod.rs") => {
                format!("{stem}/")
            }
            _ => file[..file.rfind('/').map_or(0, |slash| slash + 1)].to_owned(),
        };
        let mut streams = Vec::from_iter(String::from_utf8_lossy(&bytes).parse::<TokenStream>());
        while let Some(stream) = streams.pop() {
            let tokens = Vec::from_iter(stream);
            for (index, token) in tokens.iter().enumerate() {
                match (token, &tokens[index + 1..]) {
                    (TokenTree::Group(group), _) => streams.push(group.stream()),
                    (TokenTree::Ident(word), [TokenTree::Ident(name), ..]) if word == "mod" => {
                        let places = [".rs", "/mod.rs"].map(|end| format!("{folder}{name}{end}"));
                        files.extend(
                            places
                                .into_iter()
                                .filter(|place| seen.insert(place.clone())),
                        );
                    }
                    (
                        TokenTree::Ident(word),
                        [TokenTree::Punct(_), TokenTree::Group(group), ..],
                    ) if SLOW_MACROS.iter().any(|name| word == name) => {
                        calls.push((word.to_string(), plain_strings(group.stream())));
                    }
                    _ => {}
                }
            }
        }
    }
    calls
}

/// One with an escape comes out wrong, which only wastes a guess.
fn plain_strings(tokens: TokenStream) -> Vec<String> {
    let text = |token| match token {
        TokenTree::Literal(literal) => Some(literal.to_string().trim_matches('"').to_owned()),
        _ => None,
    };
    tokens.into_iter().filter_map(text).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calls_are_found_in_every_module() {
        let project = Project::from_source("a", "mod b; fn f() { text!(\"x\"); map!(\"m.png\") }")
            .with_file("b.rs", "mod c; // picture!(\"no.png\")")
            .with_file(
                "b/c/mod.rs",
                "const P: P = sdk::patterns!(\"p.png\", \"at 3\");",
            );
        let expected = [("map", vec!["m.png"]), ("patterns", vec!["p.png", "at 3"])];
        assert_eq!(
            format!("{:?}", likely_calls(&project)),
            format!("{expected:?}")
        );
    }
}
