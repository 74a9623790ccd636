//! `format_args!`, as the calls into `core::fmt` that it stands for.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::Expr;
use x4k_debug_info::{self as tables, Message, Notation};

use super::{Checker, Expect};
use crate::diagnostics::Result;
use crate::intern::name_of;
use crate::sources::Span;
use crate::syntax::format::{self, Argument, Count, Placeholder};
use crate::syntax::{bare_expr, respan, spans};
use crate::tree::ExprId;

/// The name and the value of an argument like `width = 4`.
pub fn named_argument(argument: &Expr) -> Option<(&syn::Ident, &Expr)> {
    match argument {
        Expr::Assign(assign) if let Expr::Path(name) = bare_expr(&assign.left) => {
            Some((name.path.get_ident()?, &assign.right))
        }
        _ => None,
    }
}

/// The values of one call: those that are written, then the variables that its string names.
struct Values {
    all: Vec<(Option<String>, TokenStream)>,
    written: usize,
    /// Of the string, whose variables are those of whoever wrote it.
    span: Span,
}

impl Values {
    /// `None` if there is no such argument.
    fn index_of(&mut self, argument: &Argument) -> Option<usize> {
        match argument {
            &Argument::Position(index) => (index < self.written).then_some(index),
            Argument::Name(name) => {
                let known = (self.all.iter()).position(|(own, _)| own.as_ref() == Some(name));
                known.or_else(|| {
                    let variable = respan(name.parse().ok()?, self.span);
                    self.all.push((Some(name.clone()), variable));
                    Some(self.all.len() - 1)
                })
            }
        }
    }

    /// A reference to the value.
    fn find(&mut self, argument: &Argument) -> Option<TokenStream> {
        let index = syn::Index::from(self.index_of(argument)?);
        Some(quote!(__values.#index))
    }

    /// The placeholder as the debug tables have it, if they can.
    fn for_host(&mut self, placeholder: &Placeholder) -> Option<tables::Placeholder> {
        let style = placeholder.style.as_ref();
        let mut count = |count: Option<&Count>| match count? {
            &Count::Fixed(number) => number.try_into().ok().map(tables::Count::Fixed),
            Count::Given(given) => Some(tables::Count::Argument(self.index_of(given)? as u32)),
        };
        Some(tables::Placeholder {
            width: count(style.and_then(|style| style.width.as_ref())),
            precision: count(style.and_then(|style| style.precision.as_ref())),
            argument: self.index_of(&placeholder.value)? as u32,
            notation: match placeholder.shown_by {
                "Display" => Notation::Display,
                "Debug" => Notation::Debug,
                "LowerHex" => Notation::LowerHex,
                "UpperHex" => Notation::UpperHex,
                "Binary" => Notation::Binary,
                "Octal" => Notation::Octal,
                "Pointer" => Notation::Pointer,
                _ => return None,
            },
            fill: style.map_or(' ', |style| style.fill),
            marks: style.map(|style| style.marks.clone()).unwrap_or_default(),
            text_after: placeholder.text_after.clone(),
        })
    }

    fn count(&mut self, count: Option<&Count>) -> Option<TokenStream> {
        let number = match count {
            None => return Some(quote!(::core::option::Option::None)),
            Some(Count::Fixed(number)) => quote!(#number),
            Some(Count::Given(argument)) => self.find(argument).map(|value| quote!(*#value))?,
        };
        Some(quote!(::core::option::Option::Some(#number)))
    }

    fn part(&mut self, placeholder: &Placeholder) -> Option<TokenStream> {
        let (value, after) = (self.find(&placeholder.value)?, &placeholder.text_after);
        let shown_by = format_ident!("{}", placeholder.shown_by);
        let show = quote!(::core::fmt::#shown_by::fmt);
        let Some(style) = &placeholder.style else {
            return Some(quote!(::core::fmt::Part::new(#value, #show, #after)));
        };
        let width = self.count(style.width.as_ref())?;
        let precision = self.count(style.precision.as_ref())?;
        let (fill, marks) = (style.fill, &style.marks);
        Some(quote! {
            ::core::fmt::Part::new(
                &::core::fmt::Styled::new(#value, #show, const { ::core::fmt::Marks::of(#fill, #marks) }, #width, #precision),
                ::core::fmt::Styled::show,
                #after,
            )
        })
    }
}

/// A format string with its arguments.
pub struct Format {
    pub values: Vec<TokenStream>,
    /// An `Arguments`, given a tuple `__values` of references to the values.
    pub arguments: TokenStream,
    /// Without its arguments' types. `None` if the host cannot fill it in.
    pub message: Option<Message>,
}

impl Checker<'_> {
    /// `place` is that of the string.
    pub(super) fn read_format(&self, text: &str, place: Span, written: &[Expr]) -> Result<Format> {
        let (first, placeholders) = format::parse(text)
            .map_err(|problem| self.error(place, format!("invalid format string: {problem}")))?;
        let value = |argument| match named_argument(argument) {
            Some((name, value)) => (Some(name_of(name).to_string()), quote!(#value)),
            None => (None, quote!(#argument)),
        };
        let mut values = Values {
            all: written.iter().map(value).collect(),
            written: written.len(),
            span: place,
        };
        let parts = placeholders
            .iter()
            .map(|placeholder| values.part(placeholder));
        let Some(parts) = parts.collect::<Option<Vec<_>>>() else {
            return Err(self.error(place, "this format string needs more arguments"));
        };
        let for_host: Option<_> = placeholders.iter().map(|it| values.for_host(it)).collect();
        let for_host = for_host.filter(|_| placeholders.len() <= Message::MAX_PLACEHOLDERS);
        Ok(Format {
            values: values.all.into_iter().map(|(_, value)| value).collect(),
            arguments: quote!(::core::fmt::Arguments::new(#first, &[#(#parts),*])),
            message: for_host.map(|placeholders| Message {
                text_before: first,
                placeholders,
                arguments: Vec::new(),
            }),
        })
    }

    pub(super) fn check_format_args(&mut self, call: &syn::Macro, span: Span) -> Result<ExprId> {
        let arguments = self.program.macro_arguments(self.caller(), call)?;
        let Some((string, written)) = arguments.split_first() else {
            return Err(self.error(span, "this needs a format string"));
        };
        let text = self.program.text_of(self.caller(), string)?;
        let format = self.read_format(&text, spans::of_expr(bare_expr(string)), written)?;
        let (name, built) = (
            respan(quote!(__values), span),
            respan(format.arguments, span),
        );
        let tokens = match format.values.as_slice() {
            [] => built,
            values => quote::quote_spanned!(span=> match (#(&(#values),)*) { #name => #built }),
        };
        self.check(&self.parse_expression(tokens, span)?, Expect::Nothing)
    }
}
