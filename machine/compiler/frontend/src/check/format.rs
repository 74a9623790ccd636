//! `format_args!`, as the calls into `core::fmt` that it stands for.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::Expr;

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
    /// A reference to the value, or `None` if there is no such argument.
    fn find(&mut self, argument: &Argument) -> Option<TokenStream> {
        let index = match argument {
            &Argument::Position(index) => (index < self.written).then_some(index)?,
            Argument::Name(name) => {
                let known = (self.all.iter()).position(|(own, _)| own.as_ref() == Some(name));
                known.or_else(|| {
                    let variable = respan(name.parse().ok()?, self.span);
                    self.all.push((Some(name.clone()), variable));
                    Some(self.all.len() - 1)
                })?
            }
        };
        let index = syn::Index::from(index);
        Some(quote!(__values.#index))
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

impl Checker<'_> {
    pub(super) fn check_format_args(&mut self, call: &syn::Macro, span: Span) -> Result<ExprId> {
        let arguments = self.program.macro_arguments(self.caller(), call)?;
        let Some((string, written)) = arguments.split_first() else {
            return Err(self.error(span, "this needs a format string"));
        };
        let place = spans::of_expr(bare_expr(string));
        let (first, placeholders) = format::parse(&self.program.text_of(self.caller(), string)?)
            .map_err(|problem| self.error(place, format!("invalid format string: {problem}")))?;
        let value = |argument| match named_argument(argument) {
            Some((name, value)) => (Some(name_of(name).to_owned()), quote!(#value)),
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
        let Some(parts) = parts.collect::<Option<TokenStreams>>() else {
            return Err(self.error(place, "this format string needs more arguments"));
        };
        let built = respan(
            quote!(::core::fmt::Arguments::new(#first, &[#(#parts),*])),
            span,
        );
        let (name, values) = (
            respan(quote!(__values), span),
            values.all.iter().map(|(_, value)| value),
        );
        let tokens = match written.is_empty() && parts.is_empty() {
            true => built,
            false => quote::quote_spanned!(span=> match (#(&(#values),)*) { #name => #built }),
        };
        self.check(&self.parse_expression(tokens, span)?, Expect::Nothing)
    }
}

type TokenStreams = Vec<TokenStream>;
