//! Source files, and places in them.

use std::cell::{Cell, RefCell};
use std::io;
use std::rc::Rc;

/// Meaningful only on the thread that compiles.
pub use proc_macro2::Span;
use proc_macro2::TokenStream;
use x4k_ir::SourceFile;

use crate::diagnostics::{Error, Result};
use crate::graph::{CrateId, Edition};
use crate::macros::hygiene::Hygiene;
use crate::session::Session;
use crate::syntax::nesting;

const CORE_FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/core_files.rs"));

/// The most source text in one crate.
const MAX_CRATE_BYTES: usize = 4 << 20;

/// The start of a span.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// An index into [`Session::source_files`].
    pub file: u32,
    /// From 1.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
}

pub(crate) struct File {
    pub krate: CrateId,
    /// As the host knows it.
    pub path: String,
    pub text: String,
    /// Any span in the file. Two spans can be joined only if they share a file.
    anchor: Option<Span>,
}

#[derive(Default)]
pub(crate) struct Sources {
    files: RefCell<Vec<Rc<File>>>,
    /// Neighbouring questions are mostly about one file.
    last_found: Cell<usize>,
    pub hygiene: Hygiene,
    /// The path and the contents of each file that is included as data.
    pub included: RefCell<Vec<(String, Vec<u8>)>>,
}

impl Sources {
    fn index_of(&self, span: Span) -> Option<usize> {
        let files = self.files.borrow();
        let holds = |&index: &usize| {
            let anchor = files.get(index).and_then(|file| file.anchor);
            anchor.is_some_and(|anchor| anchor.join(span).is_some())
        };
        let found = std::iter::once(self.last_found.get())
            .chain(0..files.len())
            .find(holds)?;
        self.last_found.set(found);
        Some(found)
    }

    pub fn file_of(&self, span: Span) -> Option<Rc<File>> {
        Some(self.files.borrow()[self.index_of(span)?].clone())
    }

    /// Where an error is shown: where the token is written, or else at the call in the main crate
    /// that led there.
    pub fn place_to_blame(&self, span: Span) -> Span {
        let is_own = |&span: &Span| {
            self.file_of(span)
                .is_some_and(|file| file.krate == CrateId::MAIN)
        };
        let mut places = self
            .hygiene
            .calls(span)
            .map(|span| self.hygiene.written(span));
        places
            .find(is_own)
            .unwrap_or_else(|| self.hygiene.written(span))
    }

    /// The included file that has just these bytes.
    pub fn included_as(&self, bytes: &[u8]) -> Option<String> {
        let included = self.included.borrow();
        let (path, _) = included.iter().find(|(_, contents)| contents == bytes)?;
        Some(path.clone())
    }

    fn bytes_in(&self, krate: CrateId) -> usize {
        let files = self.files.borrow();
        let own = files.iter().filter(|file| file.krate == krate);
        own.map(|file| file.text.len() + 1).sum()
    }
}

/// The folder that holds `path`.
pub(crate) fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// `path` seen from `folder`, with `.` and `..` worked out.
pub(crate) fn join_path(folder: &str, path: &str) -> String {
    let folder = if path.starts_with('/') { "" } else { folder };
    let is_absolute = folder.starts_with('/') || path.starts_with('/');
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    format!("{}{}", if is_absolute { "/" } else { "" }, parts.join("/"))
}

/// The text as rustc sees it: no byte order mark, no `#!` line, and Unix line ends.
fn clean(text: &str) -> String {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let text = match text.strip_prefix("#!") {
        Some(rest) if rest.starts_with('/') => &rest[rest.find('\n').unwrap_or(rest.len())..],
        _ => text,
    };
    let text = text.replace("\r\n", "\n");
    // A file with only the old Mac's line ends would otherwise be one long line.
    if text.contains('\n') {
        text
    } else {
        text.replace('\r', "\n")
    }
}

impl Session<'_> {
    pub(crate) fn read(&self, krate: CrateId, path: &str) -> io::Result<Vec<u8>> {
        if krate != CrateId::CORE {
            return (self.host.read)(krate, path);
        }
        let found = CORE_FILES.iter().find(|(name, _)| *name == path);
        let (_, text) = found.ok_or(io::ErrorKind::NotFound)?;
        Ok(text.as_bytes().to_vec())
    }

    /// Records a source file and splits it into tokens.
    pub(crate) fn tokenise(&self, krate: CrateId, path: &str, bytes: &[u8]) -> Result<TokenStream> {
        if self.sources.bytes_in(krate) + bytes.len() > MAX_CRATE_BYTES {
            let message = format!("`{path}` takes the crate past 4 MiB of source text");
            let help = "keep large data in files of its own, and use `include_bytes!`";
            return Err(self.report(Error::in_file(path, message).help(help)));
        }
        let text = std::str::from_utf8(bytes).map_err(|error| {
            let valid = &bytes[..error.valid_up_to()];
            let line = valid.iter().filter(|&&byte| byte == b'\n').count() + 1;
            let message = format!("line {line} of `{path}` is not valid UTF-8");
            self.report(Error::in_file(path, message).help("save the file as UTF-8"))
        })?;
        let text = clean(text);
        let tokens = text.parse::<TokenStream>();
        let anchor = match &tokens {
            Ok(tokens) => tokens.clone().into_iter().next().map(|token| token.span()),
            Err(error) => Some(error.span()),
        };
        let file = Rc::new(File {
            krate,
            path: path.to_owned(),
            text,
            anchor,
        });
        self.sources.files.borrow_mut().push(file.clone());
        let tokens = tokens.map_err(|error| self.report(lexical_error(&file, error.span())))?;
        if !self.graph[krate].is_built_in {
            nesting::check(&tokens).map_err(|error| self.report(error))?;
        }
        Ok(tokens)
    }

    /// That of the crate where the token is written, which may be a macro's.
    pub(crate) fn edition_at(&self, span: Span) -> Edition {
        let file = self.sources.file_of(self.sources.hygiene.written(span));
        file.map_or(Edition::default(), |file| self.graph[file.krate].edition)
    }

    /// Code that a macro wrote counts as being at the outermost call.
    pub fn position(&self, span: Span) -> Position {
        let span = self.sources.hygiene.call_site(span);
        let start = span.start();
        Position {
            file: self.sources.index_of(span).unwrap_or(0) as u32,
            line: start.line as u32,
            column: start.column as u32 + 1,
        }
    }

    /// Every file read so far. Only the main crate's text rides along.
    pub fn source_files(&self) -> Vec<SourceFile> {
        let describe = |file: &Rc<File>| {
            let is_library = file.krate != CrateId::MAIN;
            SourceFile {
                path: file.path.clone(),
                text: if is_library { "" } else { &file.text }.to_owned(),
                is_library,
            }
        };
        self.sources.files.borrow().iter().map(describe).collect()
    }
}

/// The lexer says only where it stopped, so the cause is read from the text there.
fn lexical_error(file: &File, span: Span) -> Error {
    let rest = file.text.get(span.byte_range().start..).unwrap_or("");
    let after_prefix = rest.trim_start_matches(['b', 'c', 'r', '#']);
    let message = match rest.chars().next() {
        Some(open @ ('(' | '[' | '{')) => format!("unclosed delimiter `{open}`"),
        Some(close @ (')' | ']' | '}')) => format!("unexpected closing delimiter `{close}`"),
        _ if rest.starts_with("/*") => "unterminated block comment".into(),
        _ if after_prefix.starts_with('"') => "unterminated string, or a bad escape in it".into(),
        _ if after_prefix.starts_with('\'') => "invalid character literal".into(),
        Some('0'..='9') => "invalid number".into(),
        Some(other) => format!("unknown start of token: {other:?}"),
        None => "unexpected end of file".into(),
    };
    Error::new(span, message)
}
