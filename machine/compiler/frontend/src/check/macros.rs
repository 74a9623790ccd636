//! Macros in expressions: the author's, the built-in ones, and the SDK's, which the host expands.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{Parse, ParseStream};
use syn::{Expr, Token};

use super::operators::Operator;
use super::printing::Sink;
use super::{Checker, Expect};
use crate::defs::Syntax;
use crate::diagnostics::Result;
use crate::host::{Literal, MacroCall};
use crate::names::macros::MacroKind;
use crate::sources::Span;
use crate::syntax::{as_written, cfg, respan, spans};
use crate::tree::{Arm, ExprId, ExprKind, PatKind, UnaryOp};
use crate::ty::{IntTy, Mutability, Ty, TyKind};

/// The arguments of `matches!`.
struct Matches {
    scrutinee: Expr,
    pattern: syn::Pat,
    guard: Option<Expr>,
}

impl Parse for Matches {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let scrutinee = input.parse()?;
        input.parse::<Token![,]>()?;
        let pattern = syn::Pat::parse_multi_with_leading_vert(input)?;
        let guard = input
            .parse::<Option<Token![if]>>()?
            .map(|_| input.parse())
            .transpose()?;
        input.parse::<Option<Token![,]>>()?;
        Ok(Self {
            scrutinee,
            pattern,
            guard,
        })
    }
}

impl Checker<'_> {
    pub(super) fn check_macro(&mut self, call: &syn::Macro, expect: Expect) -> Result<ExprId> {
        let (program, span) = (self.program, spans::of_macro(call));
        let id = program.resolve_macro(self.caller(), &call.path)?;
        let def = program.def(id);
        let name = &*def.name.text();
        if matches!(def.syntax, Syntax::Macro(MacroKind::Hosted)) {
            return self.check_sdk_macro(name, call, expect);
        }
        match name {
            _ if program.gives_tokens(id) || name == "compile_error" => {
                let tokens = program.expand(id, self.caller(), call)?;
                self.check(&self.parse_expression(tokens, span)?, expect)
            }
            "assert" | "assert_eq" | "assert_ne" => self.check_assertion(name, call, span),
            "debug_assert" | "debug_assert_eq" | "debug_assert_ne"
                if program.is_debug(program.def(self.owner).krate) =>
            {
                self.check_assertion(&name["debug_".len()..], call, span)
            }
            "debug_assert" | "debug_assert_eq" | "debug_assert_ne" => {
                // Checked, and then left out as in a release build.
                self.branch(|this| this.check_assertion(&name["debug_".len()..], call, span))?;
                Ok(self.unit(span))
            }
            "panic" | "unreachable" | "todo" | "unimplemented" => {
                let wording = |detail| panic_message(name, detail);
                self.check_panic(&self.macro_arguments(call)?, wording, span)
            }
            "panic_with_values" => {
                let arguments = self.macro_arguments(call)?;
                self.check_explained_panic(&arguments, |text| text, Sink::LibraryPanic, span)
            }
            "print" => self.check_print(&self.macro_arguments(call)?, "", span),
            "println" => self.check_print(&self.macro_arguments(call)?, "\n", span),
            "dbg" => self.check_dbg(&self.macro_arguments(call)?, expect, span),
            "matches" => self.check_matches(call, span),
            "format_args" => self.check_format_args(call, span),
            "addr_of" | "addr_of_mut" => {
                let place = self.parse_expression(call.tokens.clone(), span)?;
                self.check_raw_address(&place, Mutability::of(name == "addr_of_mut"), span)
            }
            "offset_of" => self.check_offset_of(call, span),
            "cfg" => {
                let options = cfg::Options(&program.graph[program.def(self.owner).krate].cfg);
                let condition = |input: ParseStream| options.sole_condition(input);
                let holds = program.parse_with(condition, call.tokens.clone(), span)?;
                Ok(self.add(ExprKind::Int(holds.into()), Ty::bool(), span))
            }
            "option_env" => {
                let tokens = match program
                    .variable(self.caller(), &program.sole_text(self.caller(), call)?)
                {
                    Some(text) => quote::quote!(::core::option::Option::Some(#text)),
                    None => quote::quote!(::core::option::Option::None::<&str>),
                };
                self.check(&self.parse_expression(respan(tokens, span), span)?, expect)
            }
            _ => match program.literal_of_macro(name, self.caller(), call)? {
                Some(Literal::Str(text)) => Ok(self.string(&text, span)),
                Some(Literal::Bytes(bytes)) => Ok(self.byte_string(&bytes, span)),
                Some(Literal::Int(number)) => {
                    Ok(self.add(ExprKind::Int(number.into()), Ty::int(IntTy::U32), span))
                }
                _ => Err(self.error(span, format!("`{name}!` does not stand for an expression"))),
            },
        }
    }

    /// Several statements are taken for a block.
    pub(super) fn parse_expression(&self, tokens: TokenStream, span: Span) -> Result<Expr> {
        let (program, krate) = (self.program, self.program.def(self.owner).krate);
        if let Ok(mut expr) = syn::parse2::<Expr>(tokens.clone()) {
            program.configure(krate, span, |stripper| {
                syn::visit_mut::VisitMut::visit_expr_mut(stripper, &mut expr)
            })?;
            return Ok(expr);
        }
        let mut block = program.parse_block(krate, tokens, span)?;
        // rustc overlooks a `;` after a lone expression.
        if let [
            syn::Stmt::Expr(_, end)
            | syn::Stmt::Macro(syn::StmtMacro {
                semi_token: end, ..
            }),
        ] = block.stmts.as_mut_slice()
        {
            *end = None;
        }
        Ok(Expr::Block(syn::ExprBlock {
            attrs: Vec::new(),
            label: None,
            block,
        }))
    }

    fn macro_arguments(&self, call: &syn::Macro) -> Result<Vec<Expr>> {
        self.program.macro_arguments(self.caller(), call)
    }

    /// `wording` makes the message of what the arguments say, if there are any.
    fn check_panic(
        &mut self,
        arguments: &[Expr],
        wording: impl FnOnce(Option<String>) -> String,
        span: Span,
    ) -> Result<ExprId> {
        let detail = self.message(arguments)?;
        if self.explains_panics() && detail.as_ref().is_some_and(|text| text.contains('{')) {
            let wording = |text| wording(Some(text));
            return self.check_explained_panic(arguments, wording, Sink::Panic, span);
        }
        Ok(self.add(ExprKind::Panic(wording(detail).into()), Ty::never(), span))
    }

    /// A panic's message. Its placeholders stay as written, and their arguments are not evaluated.
    fn message(&mut self, arguments: &[Expr]) -> Result<Option<String>> {
        let Some((format, values)) = arguments.split_first() else {
            return Ok(None);
        };
        // A call is all that can tell inference something, such as the type of a closure's parameter.
        for value in values {
            let value = super::format::named_argument(value).map_or(value, |(_, value)| value);
            if let Expr::Call(call) = crate::syntax::bare_expr(value)
                && let Expr::Path(callee) = &*call.func
                && self.local_named(&callee.path).is_some()
            {
                self.branch(|this| this.check(value, Expect::Nothing))?;
            }
        }
        // Before Rust 2021, any value would do.
        if values.is_empty()
            && !matches!(
                crate::syntax::bare_expr(format),
                Expr::Lit(_) | Expr::Macro(_)
            )
            && !self.is_authored
        {
            return Ok(None);
        }
        Ok(Some(
            self.program
                .text_of(self.caller(), format)?
                .replace("{{", "{")
                .replace("}}", "}"),
        ))
    }

    fn check_assertion(&mut self, name: &str, call: &syn::Macro, span: Span) -> Result<ExprId> {
        let arguments = self.macro_arguments(call)?;
        let hygiene = &self.program.sources.hygiene;
        let written = |expr: &Expr| as_written(expr.to_token_stream(), hygiene);
        let (op, symbol) = match name {
            "assert_ne" => (syn::BinOp::Ne(Default::default()), "!="),
            _ => (syn::BinOp::Eq(Default::default()), "=="),
        };
        let (condition, text, rest) = match (arguments.as_slice(), Operator::of(&op)) {
            ([condition, rest @ ..], _) if name == "assert" => {
                (self.check_asserted(condition)?, written(condition), rest)
            }
            ([left, right, rest @ ..], _) if self.explains_panics() => {
                return self.check_explained_comparison(symbol, [left, right], rest, span);
            }
            ([left, right, rest @ ..], Some(operator)) => {
                let text = format!("{} {symbol} {}", written(left), written(right));
                (
                    self.check_operator(operator, left, right, span)?,
                    text,
                    rest,
                )
            }
            _ => return Err(self.error(span, format!("`{name}!` needs more arguments"))),
        };
        let wording =
            |detail: Option<String>| detail.unwrap_or(format!("assertion failed: {text}"));
        let panic = self.branch(|this| this.check_panic(rest, wording, span))?.0;
        let fails = self.add(ExprKind::Unary(UnaryOp::Not, condition), Ty::bool(), span);
        let panic = self.coerce(panic, Ty::unit())?;
        Ok(self.add(ExprKind::If(fails, panic, None), Ty::unit(), span))
    }

    /// `assert!` applies `!` to its condition, so a `&bool` will do.
    fn check_asserted(&mut self, condition: &Expr) -> Result<ExprId> {
        let mut value = self.check(condition, Expect::Nothing)?;
        if let TyKind::Ref(_, target) = self.settled(self.exprs[value].ty)?.kind() {
            value = self.wrap(value, ExprKind::Deref, target);
        }
        self.coerce(value, Ty::bool())
    }

    fn check_matches(&mut self, call: &syn::Macro, span: Span) -> Result<ExprId> {
        let Matches {
            scrutinee,
            pattern,
            guard,
        } = self
            .program
            .parse_with(Matches::parse, call.tokens.clone(), span)?;
        let scrutinee = self.check_value(&scrutinee)?;
        let (pat, guard) = self.scoped(|this| {
            let pat = this.check_pattern_on(&pattern, scrutinee)?;
            let guard = guard.map(|guard| this.branch(|this| this.check_condition(&guard)));
            Ok((pat, guard.transpose()?.map(|(guard, _)| guard)))
        })?;
        let other = self.add_pat(PatKind::Wild, self.type_of(scrutinee), span);
        let arms = [(pat, guard, 1), (other, None, 0)].map(|(pat, guard, truth)| Arm {
            pat,
            guard,
            value: self.add(ExprKind::Int(truth), Ty::bool(), span),
        });
        Ok(self.add(ExprKind::Match(scrutinee, arms.into()), Ty::bool(), span))
    }

    /// A field's offset is its address in a value that lies at address 0.
    fn check_offset_of(&mut self, call: &syn::Macro, span: Span) -> Result<ExprId> {
        let arguments = |input: ParseStream| {
            let container: syn::Type = input.parse()?;
            input.parse::<Token![,]>()?;
            let mut fields: TokenStream = input.parse::<TokenTree>()?.into();
            while !input.is_empty() && !input.peek(Token![,]) {
                fields.extend([input.parse::<TokenTree>()?]);
            }
            input.parse::<Option<Token![,]>>()?;
            Ok((container, fields))
        };
        let (container, fields) = self
            .program
            .parse_with(arguments, call.tokens.clone(), span)?;
        let address = quote::quote_spanned! {span=>
            (&raw const (*(0usize as *const #container)).#fields) as usize
        };
        self.check(&self.parse_expression(address, span)?, Expect::Nothing)
    }

    fn check_sdk_macro(&mut self, name: &str, call: &syn::Macro, expect: Expect) -> Result<ExprId> {
        let (program, span) = (self.program, spans::of_macro(call));
        let arguments = self.macro_arguments(call)?;
        let request = MacroCall {
            name: name.to_owned(),
            arguments: arguments
                .iter()
                .map(|argument| program.literal_of(self.caller(), argument))
                .collect::<Result<_>>()?,
            krate: program.def(self.owner).krate,
            file: program.file_at(span),
        };
        let expansion =
            (program.host.expand)(&request).map_err(|message| self.error(span, message))?;
        let tokens = expansion.expression.parse::<TokenStream>();
        let tokens = tokens
            .map_err(|_| self.error(span, format!("the expansion of `{name}!` is malformed")))?;
        let expr = self.parse_expression(respan(tokens, span), span)?;
        let outer = self
            .blob
            .replace((expansion.bytes.into(), expansion.section));
        let value = self.check(&expr, expect);
        self.blob = outer;
        value
    }
}

/// As Rust words it.
fn panic_message(name: &str, detail: Option<String>) -> String {
    let stock = match name {
        "unreachable" => "internal error: entered unreachable code",
        "todo" => "not yet implemented",
        "unimplemented" => "not implemented",
        _ => return detail.unwrap_or_else(|| "explicit panic".into()),
    };
    detail.map_or_else(|| stock.into(), |detail| format!("{stock}: {detail}"))
}
