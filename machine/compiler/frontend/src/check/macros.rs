//! Macros in expressions: the built-in ones, and the SDK's, which the host expands.

use proc_macro2::{TokenStream, TokenTree};
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::visit_mut::VisitMut;
use syn::{Expr, Lit, Token};

use super::operators::Operator;
use super::{Checker, Expect};
use crate::defs::Crate;
use crate::diagnostics::Result;
use crate::host::{Literal, MacroCall, Package};
use crate::names::collect::macro_name;
use crate::names::{Meaning, Namespace};
use crate::sources::{Span, folder_of, join_path};
use crate::syntax::{as_written, bare_expr, cfg, respan, spans};
use crate::tree::{Arm, ExprId, ExprKind, PatKind, UnaryOp};
use crate::ty::{IntTy, Mutability, Ty, TyKind};

/// The size of the asset bank, which nothing larger could be a part of.
const MAX_INCLUDED_BYTES: usize = 2 << 20;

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
        let resolution = program.resolve_path(
            self.scope,
            &call.path,
            call.path.segments.len(),
            Namespace::Macro,
        );
        let name = match resolution {
            Ok((Meaning::Def(def), 0)) if program.def(def).krate == Crate::Core => {
                program.def(def).name
            }
            Ok((Meaning::Def(def), 0)) => {
                return self.check_sdk_macro(program.def(def).name, call, expect);
            }
            _ => macro_name(call),
        };
        let krate = program.def(self.owner).krate;
        match name {
            "assert" | "assert_eq" | "assert_ne" => self.check_assertion(name, call, span),
            "debug_assert" | "debug_assert_eq" | "debug_assert_ne" => {
                // Checked, and then left out as in a release build.
                self.branch(|this| this.check_assertion(&name["debug_".len()..], call, span))?;
                Ok(self.unit(span))
            }
            "panic" | "unreachable" | "todo" | "unimplemented" => {
                let detail = self.message(&self.macro_arguments(call)?)?;
                Ok(self.panic(&panic_message(name, detail), span))
            }
            "matches" => self.check_matches(call, span),
            "addr_of" | "addr_of_mut" => {
                let place = self.parse_expression(call.tokens.clone(), span)?;
                self.check_raw_address(&place, Mutability::of(name == "addr_of_mut"), span)
            }
            "offset_of" => self.check_offset_of(call, span),
            "cfg" => {
                let holds = self.parse_with(cfg::sole_condition, call.tokens.clone(), span)?;
                Ok(self.add(ExprKind::Int(holds.into()), Ty::bool(), span))
            }
            "line" | "column" => {
                let position = program.position(span);
                let number = if name == "line" {
                    position.line
                } else {
                    position.column
                };
                Ok(self.add(ExprKind::Int(number.into()), Ty::int(IntTy::U32), span))
            }
            "include_bytes" => {
                let bytes = self.include(call)?;
                Ok(self.byte_string(&bytes, span))
            }
            "include" | "cfg_select" => {
                let tokens = program.source_of_macro(krate, call)?;
                self.check(
                    &self.parse_expression(quote::quote_spanned!(span=> { #tokens }), span)?,
                    expect,
                )
            }
            "env" | "option_env" | "module_path" => Err(program.error_with_help(
                span,
                format!("`{name}!` is not supported"),
                "a build depends only on the game's files: use a constant, or `include_str!`",
            )),
            "compile_error" => Err(self.error(span, self.sole_text(call)?)),
            _ => match (self.text_of_macro(name, call)?, resolution) {
                (Some(text), _) => Ok(self.string(&text, span)),
                (None, Err(failure)) if program.library_macro(krate, name).is_none() => {
                    Err(program.report_unresolved(&failure, self.scope, "macro"))
                }
                _ => {
                    let tokens = program.expand_library_macro(krate, call)?;
                    self.check(
                        &self.parse_expression(quote::quote!({ #tokens }), span)?,
                        expect,
                    )
                }
            },
        }
    }

    fn parse_with<T>(
        &self,
        parser: impl Parser<Output = T>,
        tokens: TokenStream,
        span: Span,
    ) -> Result<T> {
        parser
            .parse2(tokens)
            .map_err(|error| self.program.syntax_error(&error, span))
    }

    fn parse_expression(&self, tokens: TokenStream, span: Span) -> Result<Expr> {
        let mut expr = self.parse_with(Expr::parse, tokens, span)?;
        self.program
            .configure(span, |stripper| stripper.visit_expr_mut(&mut expr))?;
        Ok(expr)
    }

    fn macro_arguments(&self, call: &syn::Macro) -> Result<Vec<Expr>> {
        let span = spans::of_macro(call);
        let list = self.parse_with(
            Punctuated::<Expr, Token![,]>::parse_terminated,
            call.tokens.clone(),
            span,
        )?;
        let mut arguments: Vec<Expr> = list.into_iter().collect();
        self.program.configure(span, |stripper| {
            arguments
                .iter_mut()
                .for_each(|argument| stripper.visit_expr_mut(argument));
        })?;
        Ok(arguments)
    }

    fn panic(&mut self, message: &str, span: Span) -> ExprId {
        self.add(ExprKind::Panic(message.into()), Ty::never(), span)
    }

    /// A panic's message. Its placeholders stay as written, and their arguments are not evaluated.
    fn message(&self, arguments: &[Expr]) -> Result<Option<String>> {
        let Some(format) = arguments.first() else {
            return Ok(None);
        };
        Ok(Some(
            self.text_of(format)?.replace("{{", "{").replace("}}", "}"),
        ))
    }

    fn check_assertion(&mut self, name: &str, call: &syn::Macro, span: Span) -> Result<ExprId> {
        let arguments = self.macro_arguments(call)?;
        let written = |expr| spans::of_expr(expr).source_text().unwrap_or_default();
        let (op, symbol) = match name {
            "assert_ne" => (syn::BinOp::Ne(Default::default()), "!="),
            _ => (syn::BinOp::Eq(Default::default()), "=="),
        };
        let (condition, text, rest) = match (arguments.as_slice(), Operator::of(&op)) {
            ([condition, rest @ ..], _) if name == "assert" => {
                (self.check_asserted(condition)?, written(condition), rest)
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
        let message = self
            .message(rest)?
            .unwrap_or_else(|| format!("assertion failed: {text}"));
        let fails = self.add(ExprKind::Unary(UnaryOp::Not, condition), Ty::bool(), span);
        let panic = self.panic(&message, span);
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
        } = self.parse_with(Matches::parse, call.tokens.clone(), span)?;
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
        let (container, fields) = self.parse_with(arguments, call.tokens.clone(), span)?;
        let address = quote::quote_spanned! {span=>
            (&raw const (*(0usize as *const #container)).#fields) as usize
        };
        self.check(&self.parse_expression(address, span)?, Expect::Nothing)
    }

    /// The value of a literal, or of a macro that stands for a string literal.
    fn literal_of(&self, expr: &Expr) -> Result<Literal> {
        let literal = match bare_expr(expr) {
            Expr::Lit(literal) => match &literal.lit {
                Lit::Str(text) => Some(Literal::Str(text.value())),
                Lit::ByteStr(bytes) => Some(Literal::Bytes(bytes.value())),
                Lit::Byte(byte) => Some(Literal::Int(byte.value().into())),
                Lit::Int(number) => number.base10_parse().ok().map(Literal::Int),
                Lit::Char(letter) => Some(Literal::Char(letter.value())),
                Lit::Bool(truth) => Some(Literal::Bool(truth.value)),
                _ => None,
            },
            Expr::Unary(negation) if matches!(negation.op, syn::UnOp::Neg(_)) => {
                match self.literal_of(&negation.expr)? {
                    Literal::Int(number) => Some(Literal::Int(-number)),
                    _ => None,
                }
            }
            Expr::Macro(inner) => self
                .text_of_macro(macro_name(&inner.mac), &inner.mac)?
                .map(Literal::Str),
            _ => None,
        };
        literal.ok_or_else(|| self.error(spans::of_expr(expr), "expected a literal"))
    }

    fn text_of(&self, expr: &Expr) -> Result<String> {
        match self.literal_of(expr)? {
            Literal::Str(text) => Ok(text),
            _ => Err(self.error(spans::of_expr(expr), "expected a string literal")),
        }
    }

    fn sole_text(&self, call: &syn::Macro) -> Result<String> {
        match self.macro_arguments(call)?.as_slice() {
            [only] => self.text_of(only),
            _ => Err(self.error(
                spans::of_macro(call),
                format!("`{}!` takes one string", macro_name(call)),
            )),
        }
    }

    /// The string that a built-in macro stands for, if it is one of those that do.
    fn text_of_macro(&self, name: &str, call: &syn::Macro) -> Result<Option<String>> {
        let span = spans::of_macro(call);
        Ok(Some(match name {
            "stringify" => as_written(call.tokens.clone()),
            "file" => self.file_at(span),
            "include_str" => String::from_utf8(self.include(call)?)
                .map_err(|_| self.error(span, "this file is not valid UTF-8"))?,
            "concat" => {
                let part = |expr| match self.literal_of(expr)? {
                    Literal::Str(text) => Ok(text),
                    Literal::Int(number) => Ok(number.to_string()),
                    Literal::Char(letter) => Ok(letter.to_string()),
                    Literal::Bool(truth) => Ok(truth.to_string()),
                    Literal::Bytes(_) => {
                        Err(self.error(span, "`concat!` cannot join byte strings"))
                    }
                };
                self.macro_arguments(call)?
                    .iter()
                    .map(part)
                    .collect::<Result<_>>()?
            }
            _ => return Ok(None),
        }))
    }

    fn file_at(&self, span: Span) -> String {
        self.program
            .sources
            .file_of(span)
            .map(|file| file.path.clone())
            .unwrap_or_default()
    }

    fn include(&self, call: &syn::Macro) -> Result<Vec<u8>> {
        let span = spans::of_macro(call);
        let path = join_path(folder_of(&self.file_at(span)), &self.sole_text(call)?);
        match self.program.read(self.program.def(self.owner).krate, &path) {
            Ok(bytes) if bytes.len() <= MAX_INCLUDED_BYTES => Ok(bytes),
            Ok(_) => Err(self.error(
                span,
                format!("`{path}` is larger than the 2 MiB asset bank"),
            )),
            Err(error) => Err(self.error(span, format!("cannot read `{path}`: {error}"))),
        }
    }

    fn check_sdk_macro(&mut self, name: &str, call: &syn::Macro, expect: Expect) -> Result<ExprId> {
        let (program, span) = (self.program, spans::of_macro(call));
        let arguments = self.macro_arguments(call)?;
        let request = MacroCall {
            name: name.to_owned(),
            arguments: arguments
                .iter()
                .map(|argument| self.literal_of(argument))
                .collect::<Result<_>>()?,
            package: program
                .def(self.owner)
                .krate
                .package()
                .unwrap_or(Package::Sdk),
            file: self.file_at(span),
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
