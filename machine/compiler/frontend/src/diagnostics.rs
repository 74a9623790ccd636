//! Errors, as values that print like rustc's.

use std::cell::{Cell, RefCell};
use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::graph::CrateId;
use crate::intern::Name;
use crate::session::Session;
use crate::sources::{File, Span};

/// Later errors are dropped: they are mostly echoes of the first ones.
const MAX_ERRORS: usize = 20;

/// Proof that an error has been recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reported(());

pub type Result<T> = std::result::Result<T, Reported>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub message: String,
    /// The way forward.
    pub help: Option<String>,
    pub file: String,
    /// From 1, or 0 where the error is about no one place.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
    /// The whole report, with the source line and a caret.
    pub plain: String,
    /// The same for a terminal.
    pub coloured: String,
}

/// At least one error, in the order found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostics(pub Vec<Diagnostic>);

/// `{}` is plain text, and `{:#}` is coloured.
impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, error) in self.0.iter().enumerate() {
            let gap = if index == 0 { "" } else { "\n\n" };
            let text = if f.alternate() {
                &error.coloured
            } else {
                &error.plain
            };
            write!(f, "{gap}{text}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Diagnostics {}

/// The errors found so far.
#[derive(Default)]
pub(crate) struct Errors {
    found: RefCell<Vec<Diagnostic>>,
    /// Those of outside crates' items, which matter only if the game needs such an item.
    set_aside: RefCell<Vec<(CrateId, Diagnostic)>>,
    /// The outside crate whose items are being read.
    excused: Cell<Option<CrateId>>,
}

impl Errors {
    /// Why a build failed. Where no other error was found, it needed what one set aside was about.
    pub fn take(&self) -> Diagnostics {
        let mut found = self.found.take();
        if found.is_empty() {
            found.extend(self.set_aside.take().pop().map(|(_, error)| error));
        }
        Diagnostics(found)
    }
}

/// An error that has not been recorded yet.
#[must_use]
pub(crate) struct Error {
    span: Option<Span>,
    /// Stands in where there is no span.
    file: String,
    message: String,
    label: Option<String>,
    help: Option<String>,
}

impl Error {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self {
            span: Some(span),
            ..Self::in_file("", message)
        }
    }

    pub fn in_file(file: &str, message: impl Into<String>) -> Self {
        Self {
            span: None,
            file: file.to_owned(),
            message: message.into(),
            label: None,
            help: None,
        }
    }

    /// The words beside the caret.
    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.label = Some(label.into());
        self
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        self.maybe_help(Some(help.into()))
    }

    pub fn maybe_help(mut self, help: Option<String>) -> Self {
        self.help = help.or(self.help);
        self
    }

    pub fn into_diagnostic(self, file: Option<&File>) -> Diagnostic {
        let place = file.zip(self.span);
        let path = file.map_or(self.file, |file| file.path.clone());
        let mut group = Group::with_title(Level::ERROR.primary_title(&self.message));
        if let Some((file, span)) = place {
            let caret = AnnotationKind::Primary.span(first_line_of(span, &file.text));
            let snippet = Snippet::source(&file.text).path(&path);
            group = group.element(snippet.annotation(caret.label(self.label.as_deref())));
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(help));
        }
        let report = [group];
        let (plain, coloured) = (
            Renderer::plain().render(&report),
            Renderer::styled().render(&report),
        );
        let start = place.map(|(_, span)| span.start());
        Diagnostic {
            line: start.map_or(0, |start| start.line as u32),
            column: start.map_or(0, |start| start.column as u32 + 1),
            message: self.message,
            help: self.help,
            file: path,
            plain,
            coloured,
        }
    }
}

/// The bytes of `span`, up to the end of the line where it starts.
fn first_line_of(span: Span, text: &str) -> std::ops::Range<usize> {
    let range = span.byte_range();
    let start = text.floor_char_boundary(range.start);
    let covered = text.get(start..range.end).unwrap_or("");
    start..start + covered.find('\n').unwrap_or(covered.len())
}

/// `1 field`, `2 fields`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Suggests the candidate that `name` is most likely a slip for.
pub(crate) fn suggest(name: Name, candidates: impl IntoIterator<Item = Name>) -> Option<String> {
    let name = name.text();
    let distance = |other: &str| {
        if other.eq_ignore_ascii_case(&name) {
            0
        } else {
            strsim::osa_distance(&name, other)
        }
    };
    let tolerance = name.len() / 3;
    let (_, nearest) = candidates
        .into_iter()
        .map(Name::text)
        .filter(|other| *other != name && other.len() < 64)
        .map(|other| (distance(&other), other))
        .filter(|&(distance, _)| distance <= tolerance)
        .min()?;
    Some(format!("did you mean `{nearest}`?"))
}

impl Session<'_> {
    pub(crate) fn report(&self, mut error: Error) -> Reported {
        if self.errors.found.borrow().len() >= MAX_ERRORS {
            return Reported(());
        }
        error.span = error.span.map(|span| self.sources.place_to_blame(span));
        let file = error.span.and_then(|span| self.sources.file_of(span));
        let diagnostic = error.into_diagnostic(file.as_deref());
        let mut found = self.errors.found.borrow_mut();
        match self.errors.excused.get() {
            Some(krate) => self.errors.set_aside.borrow_mut().push((krate, diagnostic)),
            None if found.contains(&diagnostic) => {}
            None => found.push(diagnostic),
        }
        Reported(())
    }

    /// Reads items of `krate`. If that is an outside crate, their errors are set aside.
    pub(crate) fn reading<T>(&self, krate: CrateId, read: impl FnOnce() -> T) -> T {
        let outer = (self.errors.excused).replace(self.graph.is_outside(krate).then_some(krate));
        let outcome = read();
        self.errors.excused.set(outer);
        outcome
    }

    /// Does some work whose errors are never set aside.
    pub(crate) fn strictly<T>(&self, work: impl FnOnce() -> T) -> T {
        self.reading(CrateId::MAIN, work)
    }

    /// Why an item of `krate` may be missing.
    pub(crate) fn caveat(&self, krate: CrateId) -> Option<String> {
        let set_aside = self.errors.set_aside.borrow();
        let first = set_aside.iter().find(|(own, _)| *own == krate);
        self.graph[krate].caveat.clone().or(first.map(|(_, error)| {
            let Diagnostic {
                file,
                line,
                message,
                ..
            } = error;
            format!(
                "part of `{}` was left out, at {file}:{line}: {message}",
                self.graph[krate].name
            )
        }))
    }

    /// Fails if any error has been recorded.
    pub(crate) fn verdict(&self) -> Result<()> {
        if self.errors.found.borrow().is_empty() {
            Ok(())
        } else {
            Err(Reported(()))
        }
    }

    pub fn error(&self, span: Span, message: impl Into<String>) -> Reported {
        self.report(Error::new(span, message))
    }

    pub fn error_with_help(
        &self,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Reported {
        self.report(Error::new(span, message).help(help))
    }

    /// Records a parser's error. One at the end of the input has no place, and gets `whole`.
    pub(crate) fn syntax_error(&self, error: &syn::Error, whole: Span) -> Reported {
        let is_placed = self
            .sources
            .file_of(self.sources.hygiene.written(error.span()))
            .is_some();
        let span = if is_placed { error.span() } else { whole };
        self.error(span, error.to_string())
    }
}
