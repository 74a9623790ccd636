//! The parsed form of a rule's two sides.

use proc_macro2::{Group, Ident, Spacing, Span, TokenTree};
use rustc_hash::FxHashSet;

use super::name_for_crate;
use crate::graph::CrateId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fragment {
    Block,
    Expr,
    Expr2021,
    Ident,
    Item,
    Lifetime,
    Literal,
    Meta,
    Pat,
    PatParam,
    Path,
    Stmt,
    Tt,
    Ty,
    Vis,
}

impl Fragment {
    fn named(name: &Ident) -> Option<Self> {
        Some(match name.to_string().as_str() {
            "block" => Self::Block,
            "expr" => Self::Expr,
            "expr_2021" => Self::Expr2021,
            "ident" => Self::Ident,
            "item" => Self::Item,
            "lifetime" => Self::Lifetime,
            "literal" => Self::Literal,
            "meta" => Self::Meta,
            "pat" => Self::Pat,
            "pat_param" => Self::PatParam,
            "path" => Self::Path,
            "stmt" => Self::Stmt,
            "tt" => Self::Tt,
            "ty" => Self::Ty,
            "vis" => Self::Vis,
            _ => return None,
        })
    }
}

pub enum Piece {
    Token(TokenTree),
    /// Without the pieces inside, where it has no `$`.
    Group(Group, Option<Vec<Piece>>),
    /// `$name:fragment`, in a matcher.
    Binder(Ident, Fragment),
    /// `$name`, in a body.
    Variable(Ident),
    Repeat(Repetition),
}

pub struct Repetition {
    pub pieces: Vec<Piece>,
    /// Every variable inside, at any depth.
    pub variables: Vec<Ident>,
    pub separator: Vec<TokenTree>,
    /// How many rounds there may be.
    pub least: usize,
    pub most: usize,
    pub span: Span,
}

fn is_mark(token: Option<&TokenTree>, marks: &str) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if marks.contains(punct.as_char()))
}

/// The operators of several characters, longest first.
const OPERATORS: [&str; 25] = [
    "...", "..=", "<<=", ">>=", "::", "->", "=>", "<-", "==", "!=", "<=", ">=", "&&", "||", "+=",
    "-=", "*=", "/=", "%=", "^=", "&=", "|=", "<<", ">>", "..",
];

/// How many of these token trees make Rust's next token: several, for an operator or a lifetime.
pub fn token_length(tokens: impl IntoIterator<Item = TokenTree>) -> usize {
    let mut joined = String::new();
    for token in tokens.into_iter().take(3) {
        let TokenTree::Punct(punct) = token else {
            break;
        };
        joined.push(punct.as_char());
        if punct.spacing() == Spacing::Alone {
            break;
        }
    }
    if joined.starts_with('\'') {
        return 2;
    }
    let operator = OPERATORS.iter().find(|&&known| joined.starts_with(known));
    operator.map_or(1, |operator| operator.len())
}

pub fn parse(group: &Group, krate: CrateId, is_matcher: bool) -> syn::Result<Vec<Piece>> {
    let tokens = Vec::from_iter(group.stream());
    let (mut rest, mut pieces) = (tokens.as_slice(), Vec::new());
    while let [token, after @ ..] = rest {
        let is_dollar = is_mark(Some(token), "$");
        let (piece, left) = match (token, after) {
            (TokenTree::Group(inner), _) => {
                let inside = parse(inner, krate, is_matcher)?;
                let is_plain = !is_matcher && inside.iter().all(is_as_written);
                let piece = Piece::Group(inner.clone(), (!is_plain).then_some(inside));
                (piece, after)
            }
            (_, [TokenTree::Ident(word), left @ ..]) if is_dollar && word == "crate" => (
                Piece::Token(name_for_crate(krate, word.span()).into()),
                left,
            ),
            (_, [TokenTree::Ident(name), left @ ..]) if is_dollar && is_matcher => match left {
                [colon, TokenTree::Ident(kind), left @ ..] if is_mark(Some(colon), ":") => {
                    let unknown = format!("invalid fragment specifier `{kind}`");
                    let kind =
                        Fragment::named(kind).ok_or(syn::Error::new(kind.span(), unknown))?;
                    (Piece::Binder(name.clone(), kind), left)
                }
                _ => return Err(syn::Error::new(name.span(), "missing fragment specifier")),
            },
            (_, [TokenTree::Ident(name), left @ ..]) if is_dollar => {
                (Piece::Variable(name.clone()), left)
            }
            (_, [TokenTree::Group(inner), left @ ..]) if is_dollar => {
                repetition(parse(inner, krate, is_matcher)?, inner.span(), left)?
            }
            // A `$` is no part of an operator, although the lexer joins the two.
            (TokenTree::Punct(punct), _) if is_mark(after.first(), "$") => {
                let mut alone = proc_macro2::Punct::new(punct.as_char(), Spacing::Alone);
                alone.set_span(punct.span());
                (Piece::Token(alone.into()), after)
            }
            _ => (Piece::Token(token.clone()), after),
        };
        pieces.push(piece);
        rest = left;
    }
    Ok(pieces)
}

fn is_as_written(piece: &Piece) -> bool {
    match piece {
        Piece::Token(TokenTree::Ident(word)) => super::crate_named(&word.to_string()).is_none(),
        _ => matches!(piece, Piece::Token(_) | Piece::Group(_, None)),
    }
}

/// Reads the separator and the operator that follow `$(..)`.
fn repetition(
    pieces: Vec<Piece>,
    span: Span,
    after: &[TokenTree],
) -> syn::Result<(Piece, &[TokenTree])> {
    let length = token_length(after.iter().cloned());
    let has_separator =
        !is_mark(after.first(), "*+?") || length > 1 && is_mark(after.get(length), "*+?");
    let length = if has_separator { length } else { 0 };
    let (least, most) = match after.get(length) {
        mark if is_mark(mark, "*") => (0, usize::MAX),
        mark if is_mark(mark, "+") => (1, usize::MAX),
        mark if is_mark(mark, "?") => (0, 1),
        _ => return Err(syn::Error::new(span, "expected `*`, `+` or `?` after this")),
    };
    let mut separator = after[..length].to_vec();
    if let Some(TokenTree::Punct(last)) = separator.last_mut() {
        let span = last.span();
        *last = proc_macro2::Punct::new(last.as_char(), Spacing::Alone);
        last.set_span(span);
    }
    let mut variables = Vec::new();
    add_variables(&pieces, &mut variables);
    let repetition = Repetition {
        pieces,
        variables,
        separator,
        least,
        most,
        span,
    };
    Ok((Piece::Repeat(repetition), &after[length + 1..]))
}

fn add_variables(pieces: &[Piece], names: &mut Vec<Ident>) {
    for piece in pieces {
        match piece {
            Piece::Binder(name, _) | Piece::Variable(name) => names.push(name.clone()),
            Piece::Group(_, Some(inside)) => add_variables(inside, names),
            Piece::Repeat(inner) => names.extend_from_slice(&inner.variables),
            Piece::Token(_) | Piece::Group(_, None) => {}
        }
    }
}

/// Whether the pieces' own text has any of these words.
pub fn mention(pieces: &[Piece], words: &FxHashSet<Ident>) -> bool {
    fn is_in(token: &TokenTree, words: &FxHashSet<Ident>) -> bool {
        match token {
            TokenTree::Ident(word) => words.contains(word),
            TokenTree::Group(group) => group.stream().into_iter().any(|inner| is_in(&inner, words)),
            _ => false,
        }
    }
    pieces.iter().any(|piece| match piece {
        Piece::Token(token) => is_in(token, words),
        Piece::Group(group, None) => is_in(&group.clone().into(), words),
        Piece::Group(_, Some(pieces)) | Piece::Repeat(Repetition { pieces, .. }) => {
            mention(pieces, words)
        }
        Piece::Binder(..) | Piece::Variable(_) => false,
    })
}
