//! `macro_rules!` for the libraries, which use it to repeat an impl for each integer type.
//!
//! There is no hygiene, and a fragment ends at the first token that may follow it, unparsed.

use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};

use super::{is_punct, is_word, refill};
use crate::intern::{Name, name_of};

pub struct Macro {
    rules: Vec<(Vec<Piece>, Vec<Piece>)>,
}

/// Part of a matcher or of a transcriber.
enum Piece {
    Token(TokenTree),
    Group(Group, Vec<Piece>),
    /// `$name`, with its fragment specifier in a matcher.
    Variable(Name, Name),
    /// What repeats, and the separator.
    Repeat(Vec<Piece>, Vec<TokenTree>),
}

enum Capture {
    One(Name, Vec<TokenTree>),
    /// The captures of each round of a repetition, and the names inside it.
    Many(Vec<Name>, Vec<Vec<Capture>>),
}

impl Macro {
    pub fn parse(definition: TokenStream) -> Option<Self> {
        let tokens: Vec<TokenTree> = definition.into_iter().collect();
        let rule = |tokens: &[TokenTree]| match tokens {
            [TokenTree::Group(matcher), _, _, TokenTree::Group(body), ..] => {
                Some((parse_pieces(matcher, true)?, parse_pieces(body, false)?))
            }
            _ => None,
        };
        let rules = tokens.chunks(5).map(rule).collect::<Option<_>>()?;
        Some(Self { rules })
    }

    /// The expansion by the first rule that matches.
    pub fn expand(&self, input: &TokenStream) -> Option<TokenStream> {
        let input: Vec<TokenTree> = input.clone().into_iter().collect();
        self.rules.iter().find_map(|(matcher, body)| {
            let mut captures = Vec::new();
            if !match_pieces(matcher, &input, &mut captures)?.is_empty() {
                return None;
            }
            let mut output = Vec::new();
            transcribe(body, &captures.iter().collect::<Vec<_>>(), &mut output)?;
            Some(output.into_iter().collect())
        })
    }
}

fn parse_pieces(group: &Group, is_matcher: bool) -> Option<Vec<Piece>> {
    let mut pieces = Vec::new();
    let mut tokens = group.stream().into_iter();
    while let Some(token) = tokens.next() {
        pieces.push(match token {
            TokenTree::Group(inner) => {
                let inside = parse_pieces(&inner, is_matcher)?;
                Piece::Group(inner, inside)
            }
            _ if !is_punct(Some(&token), '$') => Piece::Token(token),
            _ => match tokens.next()? {
                TokenTree::Ident(word) if word == "crate" => Piece::Token(word.into()),
                TokenTree::Ident(name) if is_matcher => match tokens.nth(1)? {
                    TokenTree::Ident(kind) => Piece::Variable(name_of(&name), name_of(&kind)),
                    _ => return None,
                },
                TokenTree::Ident(name) => Piece::Variable(name_of(&name), ""),
                TokenTree::Group(inner) => {
                    let mut separator = Vec::new();
                    for token in tokens.by_ref() {
                        if "*+?".chars().any(|mark| is_punct(Some(&token), mark)) {
                            break;
                        }
                        separator.push(token);
                    }
                    Piece::Repeat(parse_pieces(&inner, is_matcher)?, separator)
                }
                _ => return None,
            },
        });
    }
    Some(pieces)
}

fn after_token<'a>(wanted: &TokenTree, input: &'a [TokenTree]) -> Option<&'a [TokenTree]> {
    let (first, rest) = input.split_first()?;
    let is_same = match (wanted, first) {
        (TokenTree::Punct(a), TokenTree::Punct(b)) => a.as_char() == b.as_char(),
        (TokenTree::Ident(a), TokenTree::Ident(b)) => a == b,
        (TokenTree::Literal(a), TokenTree::Literal(b)) => a.to_string() == b.to_string(),
        _ => false,
    };
    is_same.then_some(rest)
}

/// Matches the start of `input`, and answers with the rest.
fn match_pieces<'a>(
    pieces: &[Piece],
    mut input: &'a [TokenTree],
    captures: &mut Vec<Capture>,
) -> Option<&'a [TokenTree]> {
    for piece in pieces {
        input = match piece {
            Piece::Token(token) => after_token(token, input)?,
            Piece::Group(wanted, inside) => {
                let (TokenTree::Group(group), rest) = input.split_first()? else {
                    return None;
                };
                let contents: Vec<TokenTree> = group.stream().into_iter().collect();
                let is_match = group.delimiter() == wanted.delimiter()
                    && match_pieces(inside, &contents, captures)?.is_empty();
                is_match.then_some(rest)?
            }
            Piece::Variable(name, kind) => {
                let (fragment, rest) = input.split_at(fragment_length(kind, input)?);
                let tokens = if *kind == "expr" && fragment.len() > 1 {
                    let contents = fragment.iter().cloned().collect();
                    let mut group = Group::new(Delimiter::Parenthesis, contents);
                    group.set_span(fragment[0].span());
                    vec![group.into()]
                } else {
                    fragment.to_vec()
                };
                captures.push(Capture::One(name, tokens));
                rest
            }
            Piece::Repeat(inside, separator) => {
                let mut rounds = Vec::new();
                let mut start = Some(input);
                while let Some(from) = start.filter(|from| !from.is_empty()) {
                    let mut round = Vec::new();
                    let Some(rest) = match_pieces(inside, from, &mut round) else {
                        break;
                    };
                    rounds.push(round);
                    input = rest;
                    start = separator
                        .iter()
                        .try_fold(rest, |rest, token| after_token(token, rest))
                        .filter(|rest| rest.len() < from.len());
                }
                captures.push(Capture::Many(variables_in(inside), rounds));
                input
            }
        };
    }
    Some(input)
}

fn fragment_length(kind: &str, input: &[TokenTree]) -> Option<usize> {
    let first = input.first()?;
    let length = match kind {
        "tt" | "block" => 1,
        "ident" => usize::from(matches!(first, TokenTree::Ident(_))),
        "literal" if is_punct(Some(first), '-') => 1 + fragment_length(kind, &input[1..])?,
        "literal" => usize::from(
            matches!(first, TokenTree::Literal(_)) || is_word(Some(first), &["true", "false"]),
        ),
        _ => phrase_length(input, kind != "expr"),
    };
    (length > 0).then_some(length)
}

fn phrase_length(input: &[TokenTree], is_type: bool) -> usize {
    let mut angles = 0;
    for (index, token) in input.iter().enumerate() {
        let TokenTree::Punct(punct) = token else {
            let is_block =
                matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
            if is_type && angles == 0 && (is_block || is_word(Some(token), &["as", "for"])) {
                return index;
            }
            continue;
        };
        let follows = |mark| index > 0 && is_punct(input.get(index - 1), mark);
        let is_joined = punct.spacing() == Spacing::Joint;
        let precedes = |mark| is_joined && is_punct(input.get(index + 1), mark);
        match punct.as_char() {
            '<' if is_type => angles += 1,
            '>' if is_type && !follows('-') => angles -= 1,
            _ if angles > 0 => {}
            ',' | ';' => return index,
            '=' if is_type || precedes('>') => return index,
            ':' if is_type && !follows(':') && !precedes(':') => return index,
            _ => {}
        }
    }
    input.len()
}

fn variables_in(pieces: &[Piece]) -> Vec<Name> {
    let within = |piece: &Piece| match piece {
        Piece::Token(_) => Vec::new(),
        Piece::Variable(name, _) => vec![*name],
        Piece::Group(_, inside) | Piece::Repeat(inside, _) => variables_in(inside),
    };
    pieces.iter().flat_map(within).collect()
}

fn transcribe(pieces: &[Piece], captures: &[&Capture], output: &mut Vec<TokenTree>) -> Option<()> {
    for piece in pieces {
        match piece {
            Piece::Token(token) => output.push(token.clone()),
            Piece::Group(group, inside) if is_literal_text(inside) => {
                output.push(group.clone().into());
            }
            Piece::Group(group, inside) => {
                let mut contents = Vec::new();
                transcribe(inside, captures, &mut contents)?;
                output.push(refill(group, contents.into_iter().collect()));
            }
            Piece::Variable(name, _) => {
                output.extend_from_slice(captures.iter().find_map(|capture| match capture {
                    Capture::One(captured, tokens) if captured == name => Some(tokens),
                    _ => None,
                })?);
            }
            Piece::Repeat(inside, separator) => {
                let used = variables_in(inside);
                let rounds_of = |capture| driving_rounds(capture, &used);
                let count = captures.iter().copied().find_map(rounds_of)?.len();
                for round in 0..count {
                    let mut visible = Vec::new();
                    for &capture in captures {
                        match rounds_of(capture) {
                            Some(rounds) => visible.extend(rounds.get(round)?),
                            None => visible.push(capture),
                        }
                    }
                    if round > 0 {
                        output.extend_from_slice(separator);
                    }
                    transcribe(inside, &visible, output)?;
                }
            }
        }
    }
    Some(())
}

/// Whether the pieces transcribe to just what was written.
fn is_literal_text(pieces: &[Piece]) -> bool {
    pieces.iter().all(|piece| match piece {
        Piece::Token(token) => !is_word(Some(token), &["crate"]),
        _ => false,
    })
}

/// The rounds of a repeated capture that holds any of the `used` names.
fn driving_rounds<'a>(capture: &'a Capture, used: &[Name]) -> Option<&'a [Vec<Capture>]> {
    match capture {
        Capture::Many(names, rounds) if names.iter().any(|name| used.contains(name)) => {
            Some(rounds)
        }
        _ => None,
    }
}
