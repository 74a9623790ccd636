//! Matches a call's tokens with a rule's matcher. Fragments are parsed by `syn`.

use proc_macro2::{Delimiter, Group, Ident, Punct, Spacing, TokenTree};
use syn::Token;
use syn::buffer::Cursor;
use syn::parse::discouraged::{AnyDelimiter, Speculative};
use syn::parse::{Parse, ParseStream};

use super::pieces::{Fragment, Piece, Repetition, token_length};
use crate::graph::Edition;

pub enum Capture {
    One(Vec<TokenTree>),
    /// One for each round of a repetition.
    Many(Vec<Capture>),
}

pub type Captures<'m> = Vec<(&'m Ident, Capture)>;

pub struct Matcher<'b> {
    edition: Edition,
    budget: &'b mut usize,
}

/// The token trees from a cursor on. Unlike a parser, it does not look into invisible groups.
fn trees(mut cursor: Cursor) -> impl Iterator<Item = TokenTree> {
    std::iter::from_fn(move || {
        let (tree, next) = cursor.token_tree()?;
        cursor = next;
        Some(tree)
    })
}

fn next_tree(input: ParseStream) -> Option<TokenTree> {
    (input.step(|cursor| cursor.token_tree().ok_or_else(|| cursor.error("")))).ok()
}

fn is_at_end(input: ParseStream) -> bool {
    input.cursor().token_tree().is_none()
}

fn is_same(wanted: &TokenTree, found: &TokenTree) -> bool {
    match (wanted, found) {
        (TokenTree::Punct(a), TokenTree::Punct(b)) => a.as_char() == b.as_char(),
        (TokenTree::Ident(a), TokenTree::Ident(b)) => a == b,
        (TokenTree::Literal(a), TokenTree::Literal(b)) => a.to_string() == b.to_string(),
        _ => false,
    }
}

/// Takes the first of Rust's tokens in `wanted`, and answers with the number of its trees.
fn take_token<'t>(
    wanted: impl Iterator<Item = &'t TokenTree> + Clone,
    input: ParseStream,
) -> Option<usize> {
    let length = token_length(wanted.clone().cloned());
    let matches = length == token_length(trees(input.cursor()))
        && (wanted.take(length)).all(|a| next_tree(input).is_some_and(|b| is_same(a, &b)));
    matches.then_some(length)
}

impl<'b> Matcher<'b> {
    pub fn new(edition: Edition, budget: &'b mut usize) -> Self {
        Self { edition, budget }
    }

    /// Matches all of `input`.
    pub fn whole<'m>(&mut self, pieces: &'m [Piece], input: ParseStream) -> Option<Captures<'m>> {
        self.sequence(pieces, input, true)
    }

    fn sequence<'m>(
        &mut self,
        mut pieces: &'m [Piece],
        input: ParseStream,
        must_end: bool,
    ) -> Option<Captures<'m>> {
        let mut captures = Vec::new();
        while let [piece, rest @ ..] = pieces {
            *self.budget = self.budget.checked_sub(1)?;
            match piece {
                Piece::Token(_) => {
                    let tokens = pieces.iter().map_while(|piece| match piece {
                        Piece::Token(token) => Some(token),
                        _ => None,
                    });
                    pieces = &pieces[take_token(tokens, input)?..];
                    continue;
                }
                Piece::Group(wanted, inside) => {
                    let (delimiter, _, contents) = input.parse_any_delimiter().ok()?;
                    if delimiter != wanted.delimiter() {
                        return None;
                    }
                    captures.extend(self.whole(inside.as_deref()?, &contents.fork())?);
                    while next_tree(&contents).is_some() {}
                }
                Piece::Binder(name, kind) => {
                    captures.push((name, Capture::One(self.fragment(*kind, input)?)));
                }
                Piece::Repeat(repetition) => {
                    captures.extend(self.repeat(repetition, rest, input, must_end)?);
                    return Some(captures);
                }
                Piece::Variable(_) => return None,
            }
            pieces = rest;
        }
        (!must_end || is_at_end(input)).then_some(captures)
    }

    /// Matches as many rounds as still let `rest` match, and `rest` too.
    fn repeat<'m>(
        &mut self,
        repetition: &'m Repetition,
        rest: &'m [Piece],
        input: ParseStream,
        must_end: bool,
    ) -> Option<Captures<'m>> {
        let (mut rounds, mut ends) = (Vec::new(), vec![input.fork()]);
        while rounds.len() < repetition.most {
            let (start, ahead) = (ends.last()?.cursor(), ends.last()?.fork());
            let is_separated = rounds.is_empty()
                || repetition.separator.is_empty()
                || take_token(repetition.separator.iter(), &ahead).is_some();
            let round = is_separated.then(|| self.sequence(&repetition.pieces, &ahead, false));
            match round.flatten() {
                Some(round) if ahead.cursor() != start => rounds.push(round),
                _ => break,
            }
            ends.push(ahead);
        }
        let mut captures = loop {
            let end = ends.pop().filter(|_| ends.len() >= repetition.least)?;
            if let Some(captures) = self.sequence(rest, &end, must_end) {
                input.advance_to(&end);
                break captures;
            }
            rounds.pop();
        };
        let mut columns: Vec<Vec<Capture>> =
            repetition.variables.iter().map(|_| Vec::new()).collect();
        for (name, capture) in rounds.into_iter().flatten() {
            columns[repetition.variables.iter().position(|own| own == name)?].push(capture);
        }
        captures.extend((repetition.variables.iter()).zip(columns.into_iter().map(Capture::Many)));
        Some(captures)
    }

    /// The tokens of a fragment. Those that must stay together are put in an invisible group.
    fn fragment(&mut self, kind: Fragment, input: ParseStream) -> Option<Vec<TokenTree>> {
        let mut cursor = input.cursor();
        self.skip_fragment(kind, input)?;
        let mut tokens = Vec::new();
        while cursor < input.cursor() {
            let (tree, next) = cursor.token_tree()?;
            tokens.push(tree);
            cursor = next;
        }
        // The parser looks into an invisible group, and may have stopped inside one.
        if cursor != input.cursor() {
            return None;
        }
        *self.budget = self.budget.saturating_sub(tokens.len());
        if let Some(TokenTree::Punct(last)) = tokens.last_mut() {
            let span = last.span();
            *last = Punct::new(last.as_char(), Spacing::Alone);
            last.set_span(span);
        }
        let stays_bare = match (kind, tokens.as_slice()) {
            (Fragment::Ident | Fragment::Lifetime | Fragment::Tt, _) => true,
            (Fragment::Block | Fragment::Stmt, _) | (Fragment::Literal, [_]) => true,
            // In an invisible group, a block would need a `;` to end a statement.
            (Fragment::Expr | Fragment::Expr2021, [TokenTree::Group(only)])
                if only.delimiter() == Delimiter::Brace =>
            {
                true
            }
            (_, [TokenTree::Group(only)]) => only.delimiter() == Delimiter::None,
            _ => false,
        };
        if stays_bare {
            return Some(tokens);
        }
        let ends = tokens.first().zip(tokens.last());
        let span = ends.map(|(first, last)| first.span().join(last.span()).unwrap_or(first.span()));
        let mut group = Group::new(Delimiter::None, tokens.into_iter().collect());
        group.set_span(span.unwrap_or_else(|| cursor.span()));
        Some(vec![group.into()])
    }

    fn skip_fragment(&self, kind: Fragment, input: ParseStream) -> Option<()> {
        fn skip<T: Parse>(input: ParseStream) -> Option<()> {
            input.parse::<T>().ok().map(drop)
        }
        let first = input.cursor().token_tree().map(|(first, _)| first);
        let starts_with = |words: &[&str]| matches!(&first, Some(TokenTree::Ident(own)) if words.iter().any(|word| own == word));
        let is_old = kind == Fragment::Expr2021 || self.edition < Edition::Rust2024;
        match kind {
            Fragment::Tt => (0..token_length(trees(input.cursor())))
                .try_for_each(|_| next_tree(input).map(drop)),
            Fragment::Ident => match next_tree(input)? {
                TokenTree::Ident(word) if word != "_" => Some(()),
                _ => None,
            },
            Fragment::Expr | Fragment::Expr2021 => {
                let is_barred = starts_with(&["let"]) || is_old && starts_with(&["_", "const"]);
                (!is_barred).then(|| skip::<syn::Expr>(input))?
            }
            Fragment::Pat if self.edition >= Edition::Rust2021 => {
                syn::Pat::parse_multi_with_leading_vert(input)
                    .ok()
                    .map(drop)
            }
            Fragment::Pat | Fragment::PatParam => syn::Pat::parse_single(input).ok().map(drop),
            Fragment::Stmt => skip_statement(input).ok(),
            Fragment::Block => skip::<syn::Block>(input),
            Fragment::Item => skip::<syn::Item>(input),
            Fragment::Lifetime => skip::<syn::Lifetime>(input),
            Fragment::Literal => skip::<syn::Lit>(input),
            Fragment::Meta => skip::<syn::Meta>(input),
            Fragment::Path => skip::<syn::TypePath>(input).and_then(|()| skip_call_sugar(input)),
            Fragment::Ty => skip::<syn::Type>(input),
            Fragment::Vis => skip::<syn::Visibility>(input),
        }
    }
}

/// The `(A) -> B` of a path like `Fn(A) -> B`.
fn skip_call_sugar(input: ParseStream) -> Option<()> {
    if input.peek(syn::token::Paren) {
        input.parse::<syn::ParenthesizedGenericArguments>().ok()?;
    }
    Some(())
}

/// A statement without its `;`, unless it is an item that needs one.
fn skip_statement(input: ParseStream) -> syn::Result<()> {
    input.call(syn::Attribute::parse_outer)?;
    if input.parse::<Option<Token![let]>>()?.is_some() {
        syn::Pat::parse_single(input)?;
        if input.parse::<Option<Token![:]>>()?.is_some() {
            input.parse::<syn::Type>()?;
        }
        if input.parse::<Option<Token![=]>>()?.is_some() {
            input.parse::<syn::Expr>()?;
        }
        if input.parse::<Option<Token![else]>>()?.is_some() {
            input.parse::<syn::Block>()?;
        }
        return Ok(());
    }
    match input.fork().parse() {
        Ok(syn::Item::Macro(syn::ItemMacro { ident: None, .. })) | Err(_) => {
            syn::Expr::parse_with_earlier_boundary_rule(input).map(drop)
        }
        Ok(_) => input.parse::<syn::Item>().map(drop),
    }
}
