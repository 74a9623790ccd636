//! Work on tokens and syntax trees, before any name has a meaning.

pub mod attributes;
pub mod cfg;
pub mod deferral;
pub mod derive;

pub mod format;
pub mod nesting;
pub mod spans;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use crate::macros::hygiene::Hygiene;
use crate::sources::Span;

pub fn is_punct(token: Option<&TokenTree>, mark: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == mark)
}

pub fn is_word(token: Option<&TokenTree>, words: &[&str]) -> bool {
    matches!(token, Some(TokenTree::Ident(ident)) if words.iter().any(|word| ident == word))
}

/// `group` with other contents.
pub fn refill(group: &Group, contents: TokenStream) -> TokenTree {
    let mut refilled = Group::new(group.delimiter(), contents);
    refilled.set_span(group.span());
    refilled.into()
}

/// The same tokens, all placed at `span`.
pub fn respan(tokens: TokenStream, span: Span) -> TokenStream {
    let place = |mut token: TokenTree| {
        if let TokenTree::Group(group) = &token {
            token = refill(group, respan(group.stream(), span));
        }
        token.set_span(span);
        token
    };
    tokens.into_iter().map(place).collect()
}

/// The type inside any parentheses.
pub fn bare_type(ty: &syn::Type) -> &syn::Type {
    match ty {
        syn::Type::Paren(inner) => bare_type(&inner.elem),
        syn::Type::Group(inner) => bare_type(&inner.elem),
        _ => ty,
    }
}

/// The expression inside any parentheses.
pub fn bare_expr(expr: &syn::Expr) -> &syn::Expr {
    match expr {
        syn::Expr::Paren(inner) => bare_expr(&inner.expr),
        syn::Expr::Group(inner) => bare_expr(&inner.expr),
        _ => expr,
    }
}

/// The name of a type that is written as one word.
pub fn type_word(ty: &syn::Type) -> Option<&syn::Ident> {
    match bare_type(ty) {
        syn::Type::Path(path) if path.qself.is_none() => path.path.get_ident(),
        _ => None,
    }
}

/// The tokens' text, with one space wherever the source has any between them.
pub fn as_written(tokens: TokenStream, hygiene: &Hygiene) -> String {
    let extent = |span| hygiene.written(span).byte_range();
    let (mut text, mut end) = (String::new(), None);
    for token in tokens {
        let place = extent(token.span());
        if end.replace(place.end).is_some_and(|end| end != place.start) {
            text.push(' ');
        }
        let TokenTree::Group(group) = token else {
            text += &token.to_string();
            continue;
        };
        let first = group.stream().into_iter().next();
        let is_padded = first.is_some_and(|first| extent(first.span()).start != place.start + 1);
        text += &match (group.delimiter(), as_written(group.stream(), hygiene)) {
            (Delimiter::Parenthesis, inside) => format!("({inside})"),
            (Delimiter::Bracket, inside) => format!("[{inside}]"),
            (Delimiter::Brace, inside) if is_padded => format!("{{ {inside} }}"),
            (Delimiter::Brace, inside) => format!("{{{inside}}}"),
            (Delimiter::None, inside) => inside,
        };
    }
    text
}
