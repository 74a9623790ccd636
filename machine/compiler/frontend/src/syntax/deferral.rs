//! Puts off parsing the functions' bodies and the impls' members of a library, most of which a
//! game never reaches.

use std::cell::RefCell;

use proc_macro2::{Delimiter, Group, Literal, TokenStream, TokenTree};
use quote::quote;

use super::{is_punct, is_word, refill};
use crate::intern::{Name, name_of};

const PLACEHOLDER: &str = "__deferred";

/// What the next `{ .. }` holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Awaited {
    Nothing,
    Items,
    Deferrable,
}

#[derive(Default)]
pub struct Deferred(RefCell<Vec<Group>>);

impl Deferred {
    /// The items without documentation, and with a placeholder inside each function and impl.
    pub fn defer(&self, items: TokenStream) -> TokenStream {
        let mut kept: Vec<TokenTree> = Vec::new();
        let mut awaited = Awaited::Nothing;
        let mut tokens = items.into_iter().peekable();
        while let Some(mut token) = tokens.next() {
            let next = tokens.peek();
            match &token {
                TokenTree::Punct(punct) if punct.as_char() == '#' && is_documentation(next) => {
                    tokens.next();
                    continue;
                }
                TokenTree::Punct(punct) if punct.as_char() == ';' => awaited = Awaited::Nothing,
                TokenTree::Ident(word) if awaited == Awaited::Nothing => {
                    if word == "impl" || word == "fn" && matches!(next, Some(TokenTree::Ident(_))) {
                        awaited = Awaited::Deferrable;
                    } else if word == "trait" || word == "mod" {
                        awaited = Awaited::Items;
                    }
                }
                TokenTree::Group(group)
                    if is_body(&token, next) && !ends_with_macro_name(&kept)
                        || awaited == Awaited::Nothing && group.delimiter() == Delimiter::Brace =>
                {
                    match std::mem::replace(&mut awaited, Awaited::Nothing) {
                        Awaited::Nothing => {}
                        Awaited::Items => token = refill(group, self.defer(group.stream())),
                        Awaited::Deferrable => token = refill(group, self.placeholder_for(group)),
                    }
                }
                // An item that a macro was given.
                TokenTree::Group(group)
                    if awaited == Awaited::Nothing && group.delimiter() == Delimiter::None =>
                {
                    token = refill(group, self.defer(group.stream()));
                }
                _ => {}
            }
            kept.push(token);
        }
        kept.into_iter().collect()
    }

    fn placeholder_for(&self, contents: &Group) -> TokenStream {
        let mut groups = self.0.borrow_mut();
        let index = Literal::usize_unsuffixed(groups.len());
        groups.push(contents.clone());
        let name = syn::Ident::new(PLACEHOLDER, contents.span());
        quote!(#name! { #index })
    }

    /// The braces and their contents that `call` stands for, if it is a placeholder.
    pub fn group_of(&self, call: &syn::Macro) -> Option<Group> {
        if !call.path.is_ident(PLACEHOLDER) {
            return None;
        }
        let index: usize = call.tokens.to_string().parse().ok()?;
        self.0.borrow().get(index).cloned()
    }
}

/// An item of an impl, unparsed. A macro's call has no name.
#[derive(Default)]
pub struct Member {
    pub name: Option<Name>,
    pub tokens: Vec<TokenTree>,
}

pub fn split_members(tokens: TokenStream) -> Vec<Member> {
    let (mut members, mut member) = (Vec::new(), Member::default());
    let mut ends_at_braces = true;
    let mut tokens = tokens.into_iter().flat_map(unwrap_item).peekable();
    while let Some(token) = tokens.next() {
        let (before, next) = (member.tokens.last(), tokens.peek());
        if let TokenTree::Ident(word) = &token
            && member.name.is_none()
            && is_word(before, &["fn", "const", "type"])
            && !is_word(Some(&token), &["fn", "unsafe", "extern", "async"])
        {
            (member.name, ends_at_braces) = (Some(name_of(word)), is_word(before, &["fn"]));
        }
        let is_last = is_punct(Some(&token), ';') || ends_at_braces && is_body(&token, next);
        member.tokens.push(token);
        if is_last {
            members.push(std::mem::take(&mut member));
            ends_at_braces = true;
        }
    }
    members.push(member);
    members
}

/// The tokens of a whole item that a macro was given, or else the token itself.
fn unwrap_item(token: TokenTree) -> Vec<TokenTree> {
    if let TokenTree::Group(group) = &token
        && group.delimiter() == Delimiter::None
    {
        let inside = Vec::from_iter(group.stream());
        if is_punct(inside.last(), ';')
            || inside.iter().any(|word| is_word(Some(word), &["fn"]))
                && inside.last().is_some_and(|last| is_body(last, None))
        {
            return inside;
        }
    }
    vec![token]
}

fn ends_with_macro_name(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [.., TokenTree::Ident(word), bang] if is_punct(Some(bang), '!') && word != "for")
}

/// Braces before `>` or `,` hold a constant argument instead.
fn is_body(token: &TokenTree, next: Option<&TokenTree>) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
        && !is_punct(next, '>')
        && !is_punct(next, ',')
}

fn is_documentation(token: Option<&TokenTree>) -> bool {
    matches!(token, Some(TokenTree::Group(group))
        if is_word(group.stream().into_iter().next().as_ref(), &["doc"]))
}
