//! Messages that the host formats: `debug::println!`, `dbg!`, and the panics of a debug build.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::Expr;

use super::{Checker, Expect};
use crate::debug::Site;
use crate::defs::DefKind;
use crate::diagnostics::Result;
use crate::sources::Span;
use crate::syntax::{as_written, bare_expr, respan, spans};
use crate::tree::ExprId;

/// Where a message goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sink {
    Output,
    Panic,
    /// A panic in `core`, whose values need not be `Debug`.
    LibraryPanic,
}

/// A format string, where it is written, and the arguments after it.
struct Written {
    text: String,
    place: Span,
    values: Vec<Expr>,
}

impl Written {
    fn bare(text: String, place: Span) -> Self {
        let values = Vec::new();
        Self {
            text,
            place,
            values,
        }
    }

    /// Adds an argument for a variable that the compiler has made.
    fn name(&mut self, variable: &syn::Ident) {
        self.values.push(syn::parse_quote!(#variable = #variable));
    }
}

fn escaped(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

impl Checker<'_> {
    /// Whether the panics of this body show their values.
    pub(super) fn explains_panics(&self) -> bool {
        let def = self.program.def(self.owner);
        self.is_authored && def.kind == DefKind::Function && self.program.is_debug(def.krate)
    }

    fn written(&self, arguments: &[Expr], span: Span) -> Result<Written> {
        let Some((string, values)) = arguments.split_first() else {
            return Ok(Written::bare(String::new(), span));
        };
        Ok(Written {
            text: self.program.text_of(self.caller(), string)?,
            place: spans::of_expr(bare_expr(string)),
            values: values.to_vec(),
        })
    }

    fn check_tokens(&mut self, tokens: TokenStream, expect: Expect, span: Span) -> Result<ExprId> {
        self.check(&self.parse_expression(tokens, span)?, expect)
    }

    /// The host is handed a record of the values, unless one needs an impl of the program's own.
    /// Only one branch is compiled, but the other has the traits checked.
    fn deliver(&self, written: &Written, sink: Sink, span: Span) -> Result<TokenStream> {
        let format = self.read_format(&written.text, written.place, &written.values)?;
        let site = self.program.sites.add(Site::Message {
            message: format.message,
            has_fallback: sink != Sink::LibraryPanic,
        });
        let (values, arguments, text) = (&format.values, &format.arguments, &written.text);
        let (count, indices) = (values.len(), (0..values.len()).map(syn::Index::from));
        let number = quote!(::core::intrinsics::describe::<_, #site>(&__values));
        let record = quote! {
            let mut __record = ::core::debugging::Record::<#count>::new(#number);
            #(__record.set(#indices, __values.#indices);)*
        };
        let panic = quote! {{
            #record
            ::core::debugging::explain_panic(__record.address());
            ::core::intrinsics::panic(#text)
        }};
        let body = match sink {
            Sink::Output => quote! {
                if #number != 0 {
                    #record
                    ::x4k_sdk::debug::send(__record.address())
                } else {
                    ::x4k_sdk::debug::write(#arguments)
                }
            },
            Sink::Panic => quote! {
                if #number != 0 #panic else { ::core::debugging::panic_formatted(#arguments) }
            },
            Sink::LibraryPanic => panic,
        };
        let arm = respan(quote!(__values => #body), span);
        Ok(quote_spanned!(span=> match (#(&(#values),)*) { #arm }))
    }

    pub(super) fn check_print(
        &mut self,
        arguments: &[Expr],
        end: &str,
        span: Span,
    ) -> Result<ExprId> {
        let mut written = self.written(arguments, span)?;
        written.text += end;
        let tokens = self.deliver(&written, Sink::Output, span)?;
        self.check_tokens(tokens, Expect::Nothing, span)
    }

    /// Prints each value with its source, and gives them back.
    pub(super) fn check_dbg(
        &mut self,
        values: &[Expr],
        expect: Expect,
        span: Span,
    ) -> Result<ExprId> {
        let (program, variable) = (self.program, format_ident!("__value", span = span));
        let at = program.position(span);
        let file = program.file_at(span);
        let place = escaped(&format!("[{file}:{}:{}]", at.line, at.column));
        let mut shown = Vec::new();
        for value in values {
            let source = escaped(&as_written(
                value.to_token_stream(),
                &program.sources.hygiene,
            ));
            let mut written = Written::bare(format!("{place} {source} = {{__value:#?}}\n"), span);
            written.name(&variable);
            let print = self.deliver(&written, Sink::Output, span)?;
            shown
                .push(quote_spanned!(span=> match (#value) { #variable => { #print; #variable } }));
        }
        let tokens = match values {
            [] => self.deliver(&Written::bare(place + "\n", span), Sink::Output, span)?,
            _ => quote_spanned!(span=> (#(#shown),*)),
        };
        self.check_tokens(tokens, expect, span)
    }

    /// `wording` puts the format string into its place in the message.
    pub(super) fn check_explained_panic(
        &mut self,
        arguments: &[Expr],
        wording: impl FnOnce(String) -> String,
        sink: Sink,
        span: Span,
    ) -> Result<ExprId> {
        let mut written = self.written(arguments, span)?;
        written.text = wording(written.text);
        let tokens = self.deliver(&written, sink, span)?;
        self.check_tokens(tokens, Expect::Nothing, span)
    }

    /// `assert_eq!` or `assert_ne!`, worded as in Rust.
    pub(super) fn check_explained_comparison(
        &mut self,
        symbol: &str,
        [left, right]: [&Expr; 2],
        message: &[Expr],
        span: Span,
    ) -> Result<ExprId> {
        let [a, b] = ["__left", "__right"].map(|name| syn::Ident::new(name, span));
        let mut written = self.written(message, span)?;
        let colon = if message.is_empty() { "" } else { ": " };
        written.text = format!(
            "assertion `left {symbol} right` failed{colon}{}\n  left: {{{a}:?}}\n right: {{{b}:?}}",
            written.text
        );
        written.name(&a);
        written.name(&b);
        let panic = self.deliver(&written, Sink::Panic, span)?;
        let fails = match symbol {
            "==" => quote_spanned!(span=> !(*#a == *#b)),
            _ => quote_spanned!(span=> *#a == *#b),
        };
        let tokens = quote_spanned! {span=>
            match (&(#left), &(#right)) { (#a, #b) => if #fails { #panic } }
        };
        self.check_tokens(tokens, Expect::Nothing, span)
    }
}
