//! Puts off parsing the function bodies of a library, most of which a game never reaches.

use std::cell::RefCell;

use proc_macro2::{Delimiter, Group, Literal, TokenStream, TokenTree};
use quote::quote;

use super::{is_punct, is_word, refill};

const PLACEHOLDER: &str = "__deferred_body";

#[derive(Default)]
pub struct DeferredBodies(RefCell<Vec<Group>>);

impl DeferredBodies {
    /// The items without documentation, and with a placeholder for each function's body.
    pub fn defer(&self, items: TokenStream) -> TokenStream {
        let mut kept: Vec<TokenTree> = Vec::new();
        let mut in_signature = false;
        let mut in_header = false;
        let mut tokens = items.into_iter().peekable();
        while let Some(token) = tokens.next() {
            let next = tokens.peek();
            match &token {
                TokenTree::Punct(punct) if punct.as_char() == '#' && is_documentation(next) => {
                    tokens.next();
                    continue;
                }
                TokenTree::Punct(punct) if punct.as_char() == ';' => {
                    (in_signature, in_header) = (false, false);
                }
                TokenTree::Ident(word) if word == "fn" => {
                    in_signature |= matches!(next, Some(TokenTree::Ident(_)));
                }
                TokenTree::Ident(_) => {
                    in_header |= is_word(Some(&token), &["impl", "trait", "mod"]);
                }
                TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
                    let is_argument = is_punct(next, '>') || is_punct(next, ',');
                    if !is_argument && (in_signature || in_header) {
                        let contents = if in_signature {
                            self.placeholder_for(group)
                        } else {
                            self.defer(group.stream())
                        };
                        kept.push(refill(group, contents));
                        (in_signature, in_header) = (false, false);
                        continue;
                    }
                }
                _ => {}
            }
            kept.push(token);
        }
        kept.into_iter().collect()
    }

    fn placeholder_for(&self, body: &Group) -> TokenStream {
        let mut bodies = self.0.borrow_mut();
        let index = Literal::usize_unsuffixed(bodies.len());
        bodies.push(body.clone());
        let name = syn::Ident::new(PLACEHOLDER, body.span());
        quote!(#name! { #index })
    }

    /// The body that `block` stands for, if it is a placeholder.
    pub fn tokens_of(&self, block: &syn::Block) -> Option<TokenStream> {
        let [syn::Stmt::Macro(call)] = block.stmts.as_slice() else {
            return None;
        };
        if !call.mac.path.is_ident(PLACEHOLDER) {
            return None;
        }
        let index: usize = call.mac.tokens.to_string().parse().ok()?;
        Some(TokenTree::from(self.0.borrow().get(index)?.clone()).into())
    }
}

fn is_documentation(token: Option<&TokenTree>) -> bool {
    matches!(token, Some(TokenTree::Group(group))
        if is_word(group.stream().into_iter().next().as_ref(), &["doc"]))
}
