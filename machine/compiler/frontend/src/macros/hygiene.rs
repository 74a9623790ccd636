//! Which expansion each token came from, so that a macro's variables and labels are its own.
//!
//! A span of `proc_macro2` has no room for that. So each token that a macro writes gets a span of
//! its own, one character of a blank text, whose position is an index into a table.

use std::cell::RefCell;

use proc_macro2::{Literal, Span};
use rustc_hash::FxHashMap;

/// The length of the first blank text. Each further one is twice as long.
const FIRST_SHEET: usize = 1024;

/// The expansions that a token has been written by. The default is none: the source itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Context(Option<u32>);

/// One call of a macro.
#[derive(Clone, Copy)]
pub struct Expansion {
    /// A number that tells the macro from all others.
    pub definition: u32,
    pub call: Span,
}

struct Sheet {
    blank: Literal,
    /// For each character that is taken, where its token was written, and its context.
    tokens: Vec<(Span, Context)>,
    capacity: usize,
}

#[derive(Default)]
pub struct Hygiene {
    sheets: RefCell<Vec<Sheet>>,
    /// The last expansion of each context, and the context before it.
    contexts: RefCell<Vec<(Expansion, Context)>>,
}

/// Marks the tokens of one expansion.
pub struct Marker<'h> {
    hygiene: &'h Hygiene,
    expansion: Expansion,
    contexts: FxHashMap<Context, Context>,
}

impl Marker<'_> {
    pub fn mark(&mut self, span: Span) -> Span {
        let (written, before) = self.hygiene.look_up(span);
        let context = *self.contexts.entry(before).or_insert_with(|| {
            let mut contexts = self.hygiene.contexts.borrow_mut();
            contexts.push((self.expansion, before));
            Context(Some(contexts.len() as u32 - 1))
        });
        self.hygiene.add(written, context)
    }
}

impl Hygiene {
    pub fn marker(&self, expansion: Expansion) -> Marker<'_> {
        Marker {
            hygiene: self,
            expansion,
            contexts: FxHashMap::default(),
        }
    }

    fn add(&self, written: Span, context: Context) -> Span {
        let mut sheets = self.sheets.borrow_mut();
        if (sheets.last()).is_none_or(|last| last.tokens.len() == last.capacity) {
            let capacity = FIRST_SHEET << sheets.len();
            let blank = format!("\"{}\"", " ".repeat(capacity)).parse();
            sheets.push(Sheet {
                blank: blank.expect("this is a string literal"),
                tokens: Vec::new(),
                capacity,
            });
        }
        let sheet = sheets.last_mut().expect("there is one now");
        let index = sheet.tokens.len();
        sheet.tokens.push((written, context));
        sheet.blank.subspan(index..=index).unwrap_or(written)
    }

    /// A span that covers several tokens is taken for the first of them.
    fn look_up(&self, span: Span) -> (Span, Context) {
        let sheets = self.sheets.borrow();
        let sheet = (sheets.iter().rev()).find(|sheet| sheet.blank.span().join(span).is_some());
        let found = sheet.and_then(|sheet| sheet.tokens.get(span.start().column));
        found.copied().unwrap_or((span, Context::default()))
    }

    pub fn context(&self, span: Span) -> Context {
        self.look_up(span).1
    }

    /// Where the token stands in a file, perhaps in a macro's definition.
    pub fn written(&self, span: Span) -> Span {
        self.look_up(span).0
    }

    /// The expansion that wrote tokens of this context last, and their context in its macro.
    pub fn last_expansion(&self, context: Context) -> Option<(Expansion, Context)> {
        Some(self.contexts.borrow()[context.0? as usize])
    }

    /// `span`, then the call that wrote it, and so on out to one that stands in a file itself.
    pub fn calls(&self, span: Span) -> impl Iterator<Item = Span> {
        std::iter::successors(Some(span), |&span| {
            Some(self.last_expansion(self.context(span))?.0.call)
        })
    }

    /// The outermost of [`Self::calls`].
    pub fn call_site(&self, span: Span) -> Span {
        self.calls(span).last().unwrap_or(span)
    }
}
