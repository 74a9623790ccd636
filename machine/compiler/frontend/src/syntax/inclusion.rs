//! The built-in macros that stand for source text, whether items or an expression.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::Token;
use syn::parse::ParseStream;

use super::cfg::Condition;
use super::spans;
use crate::defs::Crate;
use crate::diagnostics::Result;
use crate::names::collect::macro_name;
use crate::program::Program;
use crate::sources::{folder_of, join_path};

/// Files may include themselves, or each other many times over.
const MAX_INCLUSIONS: u32 = 256;

impl Program<'_> {
    /// What a call of `include!` or `cfg_select!` stands for.
    pub(crate) fn source_of_macro(&self, krate: Crate, call: &syn::Macro) -> Result<TokenStream> {
        let span = spans::of_macro(call);
        self.check_stack(span)?;
        let malformed = |error| self.syntax_error(&error, span);
        if macro_name(call) == "cfg_select" {
            let chosen = call.parse_body_with(first_true_arm).map_err(malformed)?;
            return chosen
                .ok_or_else(|| self.error(span, "no condition of this `cfg_select!` holds"));
        }
        if self.inclusions.replace(self.inclusions.get() + 1) >= MAX_INCLUSIONS {
            let message = format!("`include!` is used more than {MAX_INCLUSIONS} times");
            return Err(self.error_with_help(
                span,
                message,
                "look for a file that includes itself",
            ));
        }
        let name = call.parse_body::<syn::LitStr>().map_err(malformed)?.value();
        let file = self.sources.file_of(span);
        let path = join_path(
            file.as_ref().map_or("", |file| folder_of(&file.path)),
            &name,
        );
        match self.read(krate, &path) {
            Ok(bytes) => self.tokenise(krate, &path, &bytes),
            Err(error) => Err(self.error(span, format!("cannot read `{path}`: {error}"))),
        }
    }
}

fn first_true_arm(input: ParseStream) -> syn::Result<Option<TokenStream>> {
    let mut chosen = None;
    while !input.is_empty() {
        let holds = input.parse::<Option<Token![_]>>()?.is_some() || input.parse::<Condition>()?.0;
        input.parse::<Token![=>]>()?;
        let tokens = if input.peek(syn::token::Brace) {
            let inside;
            syn::braced!(inside in input);
            inside.parse()?
        } else {
            input.parse::<syn::Expr>()?.into_token_stream()
        };
        input.parse::<Option<Token![,]>>()?;
        chosen = chosen.or(holds.then_some(tokens));
    }
    Ok(chosen)
}
