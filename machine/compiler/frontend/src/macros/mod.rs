//! `macro_rules!`, from token trees to token trees. Nothing here knows what a name means.

pub mod hygiene;
mod matching;
mod pieces;
mod transcription;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use rustc_hash::FxHashSet;
use syn::parse::{ParseStream, Parser};

use crate::graph::{CrateId, Edition};
use hygiene::Marker;
use matching::Matcher;
use pieces::Piece;
use transcription::Transcriber;

/// `$crate` becomes an identifier of this prefix and the crate's number.
const CRATE_PREFIX: &str = "ᐅcrate";

/// The crate that an identifier stands for, if it was written `$crate`.
pub fn crate_named(name: &str) -> Option<CrateId> {
    name.strip_prefix(CRATE_PREFIX)?.parse().ok().map(CrateId)
}

fn name_for_crate(krate: CrateId, span: Span) -> Ident {
    Ident::new(&format!("{CRATE_PREFIX}{}", krate.0), span)
}

struct Rule {
    matcher: Vec<Piece>,
    body: Vec<Piece>,
}

pub struct Macro {
    rules: Vec<Rule>,
    edition: Edition,
}

/// Why a call has no expansion.
pub enum Failure {
    NoRuleMatches,
    /// The budget is spent.
    TooLarge,
    Malformed(syn::Error),
}

impl Macro {
    /// Reads what stands between the brackets of `macro_rules! name { .. }` in `krate`.
    pub fn parse(definition: TokenStream, krate: CrateId, edition: Edition) -> syn::Result<Self> {
        let rules = |input: ParseStream| {
            let mut rules = Vec::new();
            while !input.is_empty() {
                let matcher = pieces::parse(&input.parse()?, krate, true)?;
                input.parse::<syn::Token![=>]>()?;
                let body = pieces::parse(&input.parse()?, krate, false)?;
                rules.push(Rule { matcher, body });
                if !input.is_empty() {
                    input.parse::<syn::Token![;]>()?;
                }
            }
            Ok(rules)
        };
        let rules = rules.parse2(definition)?;
        Ok(Self { rules, edition })
    }

    /// The expansion by the first rule that matches. `marker` marks the macro's own tokens, and
    /// each token that is matched or written is taken from `budget`.
    pub fn expand(
        &self,
        input: &TokenStream,
        marker: Option<Marker>,
        budget: &mut usize,
    ) -> Result<TokenStream, Failure> {
        let mut found = None;
        let first_match = |input: ParseStream| {
            let mut matcher = Matcher::new(self.edition, budget);
            found = (self.rules.iter())
                .find_map(|rule| Some((rule, matcher.whole(&rule.matcher, &input.fork())?)));
            Ok(())
        };
        // Only forks are read, so the parser always complains of tokens that are left.
        let _ = first_match.parse2(input.clone());
        match found {
            Some((rule, captures)) => Transcriber { marker, budget }.stream(&rule.body, &captures),
            None if *budget == 0 => Err(Failure::TooLarge),
            None => Err(Failure::NoRuleMatches),
        }
    }

    /// Whether a variable's name in `input` may also be one in the macro's own text.
    pub fn may_share_variable(&self, input: &TokenStream) -> bool {
        let mut names = FxHashSet::default();
        variable_names(input.clone(), &mut names);
        !names.is_empty() && (self.rules.iter()).any(|rule| pieces::mention(&rule.body, &names))
    }
}

fn variable_names(tokens: TokenStream, names: &mut FxHashSet<Ident>) {
    for token in tokens {
        match token {
            TokenTree::Group(group) => variable_names(group.stream(), names),
            TokenTree::Ident(word) => {
                let text = word.to_string();
                let is_integer_type = text.strip_prefix(['i', 'u']).is_some_and(|width| {
                    matches!(width, "8" | "16" | "32" | "64" | "128" | "size")
                });
                if !is_integer_type && !text.starts_with(char::is_uppercase) {
                    names.insert(word);
                }
            }
            _ => {}
        }
    }
}
