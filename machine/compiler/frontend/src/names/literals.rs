//! The built-in macros that stand for literals, and the literals that macros take as arguments.

use syn::punctuated::Punctuated;
use syn::visit_mut::VisitMut;
use syn::{Expr, Lit, Token};

use super::macros::Caller;
use crate::defs::DefKind;
use crate::diagnostics::{Error, Result};
use crate::host::Literal;
use crate::names::Resolver;
use crate::sources::{folder_of, join_path};
use crate::syntax::{as_written, bare_expr, spans};

/// The size of the asset bank, which nothing larger could be a part of.
const MAX_INCLUDED_BYTES: usize = 2 << 20;

impl Resolver<'_> {
    pub(crate) fn macro_arguments(&self, caller: Caller, call: &syn::Macro) -> Result<Vec<Expr>> {
        let (parser, span) = (
            Punctuated::<Expr, Token![,]>::parse_terminated,
            spans::of_macro(call),
        );
        let mut arguments = Vec::from_iter(self.parse_with(parser, call.tokens.clone(), span)?);
        self.configure(self.crate_of(caller.scope), span, |stripper| {
            arguments
                .iter_mut()
                .for_each(|argument| stripper.visit_expr_mut(argument));
        })?;
        Ok(arguments)
    }

    /// The value of a literal, or of a macro that stands for one.
    pub(crate) fn literal_of(&self, caller: Caller, expr: &Expr) -> Result<Literal> {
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
                match self.literal_of(caller, &negation.expr)? {
                    Literal::Int(number) => Some(Literal::Int(-number)),
                    _ => None,
                }
            }
            Expr::Macro(syn::ExprMacro { mac: call, .. }) => {
                let id = self.resolve_macro(caller, &call.path)?;
                if self.gives_tokens(id) {
                    let inner = self.expand_as(caller, call, <Expr as syn::parse::Parse>::parse)?;
                    return self.literal_of(caller, &inner);
                }
                self.literal_of_macro(&self.def(id).name.text(), caller, call)?
            }
            _ => None,
        };
        literal.ok_or_else(|| self.error(spans::of_expr(expr), "expected a literal"))
    }

    pub(crate) fn text_of(&self, caller: Caller, expr: &Expr) -> Result<String> {
        match self.literal_of(caller, expr)? {
            Literal::Str(text) => Ok(text),
            _ => Err(self.error(spans::of_expr(expr), "expected a string literal")),
        }
    }

    pub(crate) fn sole_text(&self, caller: Caller, call: &syn::Macro) -> Result<String> {
        match self.macro_arguments(caller, call)?.as_slice() {
            [only] => self.text_of(caller, only),
            _ => Err(self.error(spans::of_macro(call), "this macro takes one string")),
        }
    }

    /// What a built-in macro stands for, if it is one of those that give a literal.
    pub(crate) fn literal_of_macro(
        &self,
        name: &str,
        caller: Caller,
        call: &syn::Macro,
    ) -> Result<Option<Literal>> {
        let span = spans::of_macro(call);
        let text = match name {
            "line" => return Ok(Some(Literal::Int(self.position(span).line.into()))),
            "column" => return Ok(Some(Literal::Int(self.position(span).column.into()))),
            "include_bytes" => return Ok(Some(Literal::Bytes(self.included_data(caller, call)?))),
            "include_str" => String::from_utf8(self.included_data(caller, call)?)
                .map_err(|_| self.error(span, "this file is not valid UTF-8"))?,
            "stringify" => as_written(call.tokens.clone(), &self.sources.hygiene),
            "file" => self.file_at(span),
            "module_path" => self.module_path(caller),
            "env" => self.required_variable(caller, call)?,
            "concat" => {
                let part = |expr| match bare_expr(expr) {
                    Expr::Lit(syn::ExprLit {
                        lit: Lit::Float(number),
                        ..
                    }) => Ok(number.base10_digits().to_owned()),
                    _ => match self.literal_of(caller, expr)? {
                        Literal::Str(text) => Ok(text),
                        Literal::Int(number) => Ok(number.to_string()),
                        Literal::Char(letter) => Ok(letter.to_string()),
                        Literal::Bool(truth) => Ok(truth.to_string()),
                        Literal::Bytes(_) => {
                            Err(self.error(span, "`concat!` cannot join byte strings"))
                        }
                    },
                };
                let arguments = self.macro_arguments(caller, call)?;
                arguments.iter().map(part).collect::<Result<_>>()?
            }
            _ => return Ok(None),
        };
        Ok(Some(Literal::Str(text)))
    }

    fn module_path(&self, caller: Caller) -> String {
        let around = self
            .ancestors(self.module_of(caller.scope))
            .map(|id| self.def(id));
        let modules = around.filter(|def| def.kind == DefKind::Module && def.parent.is_some());
        let mut names: Vec<String> = modules.map(|def| def.name.to_string()).collect();
        names.push(self.graph[self.crate_of(caller.scope)].name.clone());
        names.reverse();
        names.join("::")
    }

    /// A variable that the crate graph gives. The real environment is never read.
    pub(crate) fn variable(&self, caller: Caller, name: &str) -> Option<String> {
        let variables = &self.graph[self.crate_of(caller.scope)].env;
        let (_, value) = variables.iter().find(|(own, _)| own == name)?;
        Some(value.clone())
    }

    fn required_variable(&self, caller: Caller, call: &syn::Macro) -> Result<String> {
        let (arguments, span) = (self.macro_arguments(caller, call)?, spans::of_macro(call));
        let first = arguments.first();
        let first = first.ok_or_else(|| self.error(span, "`env!` takes a name"))?;
        let name = self.text_of(caller, first)?;
        self.variable(caller, &name).ok_or_else(|| {
            let error = Error::new(
                span,
                format!("environment variable `{name}` is not defined"),
            )
            .help("a build depends only on the game's files: use a constant, or `include_str!`");
            self.report(error.maybe_help(self.caveat(self.crate_of(caller.scope))))
        })
    }

    /// The path of the file that holds the outermost call around `span`.
    pub(crate) fn file_at(&self, span: proc_macro2::Span) -> String {
        let file = self.sources.file_of(self.sources.hygiene.call_site(span));
        file.map(|file| file.path.clone()).unwrap_or_default()
    }

    /// The path and the contents of the file that a call names.
    pub(super) fn included_file(
        &self,
        caller: Caller,
        call: &syn::Macro,
    ) -> Result<(String, Vec<u8>)> {
        let span = spans::of_macro(call);
        let path = join_path(
            folder_of(&self.file_at(span)),
            &self.sole_text(caller, call)?,
        );
        match self.read(self.crate_of(caller.scope), &path) {
            Ok(bytes) => Ok((path, bytes)),
            Err(error) => Err(self.error(span, format!("cannot read `{path}`: {error}"))),
        }
    }

    fn included_data(&self, caller: Caller, call: &syn::Macro) -> Result<Vec<u8>> {
        let (path, bytes) = self.included_file(caller, call)?;
        if bytes.len() > MAX_INCLUDED_BYTES {
            let message = format!("`{path}` is larger than the 2 MiB asset bank");
            return Err(self.error(spans::of_macro(call), message));
        }
        self.sources
            .included
            .borrow_mut()
            .push((path, bytes.clone()));
        Ok(bytes)
    }
}
