//! Writes a rule's body out, with what its matcher captured.

use proc_macro2::{Group, Ident, Punct, Spacing, Span, TokenStream, TokenTree};

use super::Failure;
use super::hygiene::Marker;
use super::matching::{Capture, Captures};
use super::pieces::{Piece, Repetition};

/// What each variable stands for in the present round of each repetition.
type Visible<'c> = [(&'c Ident, &'c Capture)];

pub struct Transcriber<'a, 'h> {
    pub marker: Option<Marker<'h>>,
    pub budget: &'a mut usize,
}

fn malformed(span: Span, message: impl std::fmt::Display) -> Failure {
    Failure::Malformed(syn::Error::new(span, message))
}

impl Transcriber<'_, '_> {
    pub fn stream(
        &mut self,
        pieces: &[Piece],
        captures: &Captures,
    ) -> Result<TokenStream, Failure> {
        let visible: Vec<_> = captures.iter().map(|(name, what)| (*name, what)).collect();
        let mut output = Vec::new();
        self.write(pieces, &visible, &mut output)?;
        Ok(output.into_iter().collect())
    }

    fn spend(&mut self, tokens: usize) -> Result<(), Failure> {
        *self.budget = self.budget.checked_sub(tokens).ok_or(Failure::TooLarge)?;
        Ok(())
    }

    /// Takes a capture's tokens from the budget, with all that are inside them.
    fn spend_on(&mut self, token: &TokenTree) -> Result<(), Failure> {
        if let TokenTree::Group(group) = token {
            (group.stream().into_iter()).try_for_each(|inner| self.spend_on(&inner))?;
        }
        self.spend(1)
    }

    fn regroup(&mut self, group: &Group, contents: Vec<TokenTree>) -> TokenTree {
        let mut group_of_call = Group::new(group.delimiter(), contents.into_iter().collect());
        group_of_call.set_span(self.marked(group.span()));
        group_of_call.into()
    }

    fn marked(&mut self, span: Span) -> Span {
        (self.marker.as_mut()).map_or(span, |marker| marker.mark(span))
    }

    /// A token of the macro's own text.
    fn own(&mut self, mut token: TokenTree) -> Result<TokenTree, Failure> {
        self.spend(1)?;
        match &token {
            _ if self.marker.is_none() => {}
            TokenTree::Group(group) => {
                let contents = group.stream().into_iter().map(|inner| self.own(inner));
                let contents = contents.collect::<Result<_, _>>()?;
                token = self.regroup(group, contents);
            }
            _ => token.set_span(self.marked(token.span())),
        }
        Ok(token)
    }

    fn write(
        &mut self,
        pieces: &[Piece],
        visible: &Visible,
        output: &mut Vec<TokenTree>,
    ) -> Result<(), Failure> {
        for piece in pieces {
            match piece {
                Piece::Token(token) => output.push(self.own(token.clone())?),
                Piece::Group(group, None) => output.push(self.own(group.clone().into())?),
                Piece::Group(group, Some(inside)) => {
                    let mut contents = Vec::new();
                    self.write(inside, visible, &mut contents)?;
                    output.push(self.regroup(group, contents));
                }
                Piece::Binder(name, _) | Piece::Variable(name) => {
                    match visible.iter().find(|(own, _)| *own == name) {
                        Some((_, Capture::One(tokens))) => {
                            tokens.iter().try_for_each(|token| self.spend_on(token))?;
                            output.extend_from_slice(tokens);
                        }
                        Some(_) => {
                            let message = format!("`${name}` is still repeating at this depth");
                            return Err(malformed(name.span(), message));
                        }
                        // It may be a variable of a macro that this one defines.
                        None => {
                            let mut dollar = Punct::new('$', Spacing::Alone);
                            dollar.set_span(name.span());
                            output.extend([dollar.into(), self.own(name.clone().into())?]);
                        }
                    }
                }
                Piece::Repeat(repetition) => self.repeat(repetition, visible, output)?,
            }
        }
        Ok(())
    }

    fn repeat(
        &mut self,
        repetition: &Repetition,
        visible: &Visible,
        output: &mut Vec<TokenTree>,
    ) -> Result<(), Failure> {
        let used = || (visible.iter()).filter(|(name, _)| repetition.variables.contains(name));
        let mut counts = used().filter_map(|(_, capture)| match capture {
            Capture::Many(rounds) => Some(rounds.len()),
            Capture::One(_) => None,
        });
        let Some(count) = counts.next() else {
            return Err(malformed(
                repetition.span,
                "no variable repeats at this depth",
            ));
        };
        if counts.any(|other| other != count) {
            let message = "these variables repeat different numbers of times";
            return Err(malformed(repetition.span, message));
        }
        for round in 0..count {
            for token in repetition.separator.iter().filter(|_| round > 0) {
                output.push(self.own(token.clone())?);
            }
            let inner = used().map(|&(name, capture)| match capture {
                Capture::Many(rounds) => (name, &rounds[round]),
                Capture::One(_) => (name, capture),
            });
            self.spend(1)?;
            self.write(&repetition.pieces, &Vec::from_iter(inner), output)?;
        }
        Ok(())
    }
}
