//! Bounds the depth of a syntax tree before the parser, which recurses, builds it.
//!
//! Brackets nest, but so do `- - - x`, `a + b + c` and `A<B<C>>`. So every token counts as a level
//! until something ends the phrase that it is in.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

use super::{is_punct, is_word};
use crate::diagnostics::Error;

const MAX_DEPTH: usize = 4096;
/// So brackets alone nest 256 deep.
const BRACKET_DEPTH: usize = 16;

pub fn check(tokens: &TokenStream) -> Result<(), Error> {
    check_from(0, tokens.clone())
}

fn check_from(outer: usize, tokens: TokenStream) -> Result<(), Error> {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let mut depth = outer;
    // A comma may lie inside `<..>` or `|..|`, so it goes back only to where the last one opened.
    let mut after_comma = outer;
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        let next = tokens.get(index + 1);
        depth += 1;
        if depth > MAX_DEPTH {
            let error = Error::new(token.span(), "this code is nested too deeply");
            return Err(error.help("split it up with `let` bindings or functions"));
        }
        let ends_phrase = match token {
            TokenTree::Group(group) => {
                check_from(depth + BRACKET_DEPTH - 1, group.stream())?;
                group.delimiter() == Delimiter::Brace && starts_statement(next)
            }
            TokenTree::Punct(punct) => {
                let is_joined = punct.spacing() == Spacing::Joint;
                match punct.as_char() {
                    ',' => depth = after_comma,
                    // An attribute, such as a line of documentation, adds no depth.
                    '#' => {
                        index += usize::from(is_punct(next, '!'));
                        if let Some(TokenTree::Group(group)) = tokens.get(index + 1) {
                            check_from(depth + BRACKET_DEPTH, group.stream())?;
                            index += 1;
                            depth -= 1;
                        }
                    }
                    '<' if !is_shift(&tokens, index) => after_comma = depth,
                    '|' if !ends_operand(&tokens[..index]) => after_comma = depth,
                    _ => {}
                }
                let is_arrow = punct.as_char() == '=' && is_joined && is_punct(next, '>');
                punct.as_char() == ';' || is_arrow
            }
            TokenTree::Ident(_) | TokenTree::Literal(_) => false,
        };
        if ends_phrase {
            (depth, after_comma) = (outer, outer);
        }
        index += 1;
    }
    Ok(())
}

/// Whether a token after `}` must begin something new.
fn starts_statement(token: Option<&TokenTree>) -> bool {
    let is_ident = matches!(token, Some(TokenTree::Ident(_)));
    is_punct(token, '#') || is_ident && !is_word(token, &["else", "as", "in"])
}

/// Whether the `<` at `index` is plainly half of a shift, with a literal on one side.
fn is_shift(tokens: &[TokenTree], index: usize) -> bool {
    let at = |index: Option<usize>| tokens.get(index?);
    let first = index - usize::from(is_punct(at(index.checked_sub(1)), '<'));
    let sides = [at(first.checked_sub(1)), at(Some(first + 2))];
    is_punct(tokens.get(first + 1), '<')
        && sides
            .iter()
            .any(|side| matches!(side, Some(TokenTree::Literal(_))))
}

/// Whether a `|` after these tokens is plainly an operator, not the start of a closure.
fn ends_operand(tokens: &[TokenTree]) -> bool {
    let Some((last, before)) = tokens.split_last() else {
        return false;
    };
    match last {
        TokenTree::Literal(_) => true,
        TokenTree::Group(group) => group.delimiter() == Delimiter::Parenthesis,
        // A keyword or a label may precede a closure.
        TokenTree::Ident(ident) => {
            ident.to_string().starts_with(char::is_uppercase) && !is_punct(before.last(), '\'')
        }
        TokenTree::Punct(_) => false,
    }
}
