//! Conditional compilation: `#[cfg]`, `#[cfg_attr]` and `cfg!`.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Expr, ImplItem, Item, Meta, Stmt, Token, TraitItem};

use crate::graph::CfgOption;

/// The target's options.
const OPTIONS: [(&str, &str); 11] = [
    ("target_env", ""),
    ("target_vendor", "unknown"),
    ("target_has_atomic", "8"),
    ("target_has_atomic", "16"),
    ("target_has_atomic", "32"),
    ("target_has_atomic", "ptr"),
    ("target_arch", "m68k"),
    ("target_endian", "big"),
    ("target_os", "none"),
    ("target_pointer_width", "32"),
    ("panic", "abort"),
];

/// A crate's own options, such as its features.
#[derive(Clone, Copy)]
pub struct Options<'a>(pub &'a [CfgOption]);

impl Options<'_> {
    fn has(self, name: &syn::Ident, value: Option<&str>) -> bool {
        let own = self
            .0
            .iter()
            .map(|(key, set)| (key.as_str(), set.as_deref()));
        let mut all = OPTIONS
            .iter()
            .map(|&(key, set)| (key, Some(set)))
            .chain(own);
        all.any(|(key, set)| name == key && value == set)
    }

    /// Parses a configuration predicate, and tells whether it holds.
    fn condition(self, input: ParseStream) -> syn::Result<bool> {
        let name = syn::Ident::parse_any(input)?;
        if !input.peek(Token![=>]) && input.parse::<Option<Token![=]>>()?.is_some() {
            return Ok(self.has(&name, Some(&input.parse::<syn::LitStr>()?.value())));
        }
        if !input.peek(syn::token::Paren) {
            return Ok(name == "true" || self.has(&name, None));
        }
        let inside;
        syn::parenthesized!(inside in input);
        let mut values = Vec::new();
        while !inside.is_empty() {
            values.push(self.condition(&inside)?);
            if !inside.is_empty() {
                inside.parse::<Token![,]>()?;
            }
        }
        match (name.to_string().as_str(), values.as_slice()) {
            ("all", _) => Ok(!values.contains(&false)),
            ("any", _) => Ok(values.contains(&true)),
            ("not", [value]) => Ok(!value),
            _ => Err(syn::Error::new(
                name.span(),
                "expected `all(..)`, `any(..)`, or `not(..)` with one condition",
            )),
        }
    }

    /// Parses the contents of `cfg(..)`.
    pub fn sole_condition(self, input: ParseStream) -> syn::Result<bool> {
        let holds = self.condition(input)?;
        input.parse::<Option<Token![,]>>()?;
        Ok(holds)
    }

    /// Parses the contents of `cfg_attr(..)` into the attributes that apply.
    fn conditional_attributes(self, input: ParseStream) -> syn::Result<Vec<Meta>> {
        let holds = self.condition(input)?;
        input.parse::<Token![,]>()?;
        let attributes = input.parse_terminated(Meta::parse, Token![,])?;
        Ok(attributes.into_iter().filter(|_| holds).collect())
    }

    /// Parses the contents of `cfg_select!` into the tokens that it chooses.
    pub fn first_true_arm(self, input: ParseStream) -> syn::Result<Option<TokenStream>> {
        let mut chosen = None;
        while !input.is_empty() {
            let holds = input.parse::<Option<Token![_]>>()?.is_some() || self.condition(input)?;
            input.parse::<Token![=>]>()?;
            let tokens = if input.peek(syn::token::Brace) {
                let inside;
                syn::braced!(inside in input);
                inside.parse()?
            } else {
                input.parse::<Expr>()?.into_token_stream()
            };
            input.parse::<Option<Token![,]>>()?;
            chosen = chosen.or(holds.then_some(tokens));
        }
        Ok(chosen)
    }
}

/// Whether the text is a `cfg(..)` that holds for the console, as in a manifest's `[target]` tables.
pub fn target_has(condition: &str) -> bool {
    let inside = condition
        .trim()
        .strip_prefix("cfg(")
        .and_then(|rest| rest.strip_suffix(')'));
    let tokens = inside.and_then(|inside| inside.parse::<TokenStream>().ok());
    let parser = |input: ParseStream| Options(&[]).sole_condition(input);
    (tokens.filter(|tokens| super::nesting::check(tokens).is_ok()))
        .is_some_and(|tokens| syn::parse::Parser::parse2(parser, tokens).unwrap_or(false))
}

/// Removes from a tree whatever is configured out.
pub struct Stripper<'a> {
    options: Options<'a>,
    pub errors: Vec<syn::Error>,
    /// An `allow(overflowing_literals)` was seen.
    pub allows_overflow: bool,
}

impl<'a> Stripper<'a> {
    pub fn new(options: Options<'a>) -> Self {
        Self {
            options,
            errors: Vec::new(),
            allows_overflow: false,
        }
    }

    /// Expands `cfg_attr` in place, and tells whether every `cfg` holds.
    pub fn keeps(&mut self, attributes: &mut Vec<Attribute>) -> bool {
        self.try_keeps(attributes).unwrap_or_else(|error| {
            self.errors.push(error);
            false
        })
    }

    fn try_keeps(&mut self, attributes: &mut Vec<Attribute>) -> syn::Result<bool> {
        let mut waiting = std::mem::take(attributes);
        waiting.reverse();
        while let Some(attribute) = waiting.pop() {
            let path = attribute.path();
            if path.is_ident("cfg_attr") {
                let applied = attribute.parse_args_with(|input: ParseStream| {
                    self.options.conditional_attributes(input)
                })?;
                waiting.extend(applied.into_iter().rev().map(|meta| Attribute {
                    meta,
                    pound_token: attribute.pound_token,
                    style: attribute.style,
                    bracket_token: attribute.bracket_token,
                }));
            } else if path.is_ident("cfg") {
                if !attribute
                    .parse_args_with(|input: ParseStream| self.options.sole_condition(input))?
                {
                    return Ok(false);
                }
            } else {
                self.allows_overflow |= allows_overflow(&attribute);
                attributes.push(attribute);
            }
        }
        Ok(true)
    }

    fn retain<T>(&mut self, nodes: &mut Vec<T>, attributes: AttributesOf<T>) {
        nodes.retain_mut(|node| attributes(node).is_none_or(|list| self.keeps(list)));
    }

    fn retain_listed<T>(&mut self, nodes: &mut Punctuated<T, Token![,]>, of: AttributesOf<T>) {
        let is_plain = |node| of(node).is_none_or(|list| list.is_empty());
        if !nodes.iter_mut().all(is_plain) {
            let mut kept = std::mem::take(nodes).into_iter().collect();
            self.retain(&mut kept, of);
            nodes.extend(kept);
        }
    }
}

fn allows_overflow(attribute: &Attribute) -> bool {
    let Meta::List(list) = &attribute.meta else {
        return false;
    };
    let is_lint = |token| super::is_word(Some(&token), &["overflowing_literals"]);
    let lowers_level = |level| list.path.is_ident(level);
    ["allow", "expect", "warn"].into_iter().any(lowers_level)
        && list.tokens.clone().into_iter().any(is_lint)
}

type AttributesOf<T> = fn(&mut T) -> Option<&mut Vec<Attribute>>;

/// The attributes of whichever of these variants `$node` is.
macro_rules! attributes_in {
    ($node:expr, $kind:ident: $($variant:ident)*) => {
        match $node {
            $($kind::$variant(inner) => Some(&mut inner.attrs),)*
            _ => None,
        }
    };
}

fn item_attributes(item: &mut Item) -> Option<&mut Vec<Attribute>> {
    attributes_in!(item, Item: Const Enum ExternCrate Fn ForeignMod Impl Macro Mod Static Struct
        Trait TraitAlias Type Union Use)
}

fn expr_attributes(expr: &mut Expr) -> Option<&mut Vec<Attribute>> {
    match expr {
        // The parser gives a statement's attributes to its leftmost operand.
        Expr::Assign(assign) => expr_attributes(&mut assign.left),
        Expr::Binary(binary) => expr_attributes(&mut binary.left),
        Expr::Cast(cast) => expr_attributes(&mut cast.expr),
        _ => attributes_in!(expr, Expr: Array Block Break Call Closure Const Continue Field ForLoop
            If Index Lit Loop Macro Match MethodCall Paren Path Reference Repeat Return Struct Try
            Tuple Unary Unsafe While),
    }
}

impl VisitMut for Stripper<'_> {
    fn visit_file_mut(&mut self, file: &mut syn::File) {
        if !self.keeps(&mut file.attrs) {
            file.items.clear();
        }
        self.retain(&mut file.items, item_attributes);
        visit_mut::visit_file_mut(self, file);
    }

    fn visit_item_mod_mut(&mut self, module: &mut syn::ItemMod) {
        if let Some((_, items)) = &mut module.content {
            self.retain(items, item_attributes);
        }
        visit_mut::visit_item_mod_mut(self, module);
    }

    fn visit_item_impl_mut(&mut self, item: &mut syn::ItemImpl) {
        self.retain(
            &mut item.items,
            |member| attributes_in!(member, ImplItem: Const Fn Type Macro),
        );
        visit_mut::visit_item_impl_mut(self, item);
    }

    fn visit_item_trait_mut(&mut self, item: &mut syn::ItemTrait) {
        self.retain(
            &mut item.items,
            |member| attributes_in!(member, TraitItem: Const Fn Type Macro),
        );
        visit_mut::visit_item_trait_mut(self, item);
    }

    fn visit_item_enum_mut(&mut self, item: &mut syn::ItemEnum) {
        self.retain_listed(&mut item.variants, |variant| Some(&mut variant.attrs));
        visit_mut::visit_item_enum_mut(self, item);
    }

    fn visit_fields_mut(&mut self, fields: &mut syn::Fields) {
        let list = match fields {
            syn::Fields::Named(fields) => &mut fields.named,
            syn::Fields::Unnamed(fields) => &mut fields.unnamed,
            syn::Fields::Unit => return,
        };
        self.retain_listed(list, |field| Some(&mut field.attrs));
    }

    fn visit_signature_mut(&mut self, signature: &mut syn::Signature) {
        self.retain_listed(&mut signature.inputs, |input| match input {
            syn::FnArg::Typed(typed) => Some(&mut typed.attrs),
            syn::FnArg::Receiver(receiver) => Some(&mut receiver.attrs),
        });
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        self.retain(&mut block.stmts, |statement| match statement {
            Stmt::Local(local) => Some(&mut local.attrs),
            Stmt::Item(item) => item_attributes(item),
            Stmt::Expr(expr, _) => expr_attributes(expr),
            Stmt::Macro(call) => Some(&mut call.attrs),
        });
        visit_mut::visit_block_mut(self, block);
    }

    fn visit_pat_struct_mut(&mut self, pattern: &mut syn::PatStruct) {
        self.retain_listed(&mut pattern.fields, |field| Some(&mut field.attrs));
        visit_mut::visit_pat_struct_mut(self, pattern);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Array(syn::ExprArray { elems: list, .. })
            | Expr::Tuple(syn::ExprTuple { elems: list, .. })
            | Expr::Call(syn::ExprCall { args: list, .. })
            | Expr::MethodCall(syn::ExprMethodCall { args: list, .. }) => {
                self.retain_listed(list, expr_attributes);
            }
            Expr::Match(expr) => self.retain(&mut expr.arms, |arm| Some(&mut arm.attrs)),
            Expr::Struct(expr) => {
                self.retain_listed(&mut expr.fields, |field| Some(&mut field.attrs));
            }
            _ => {}
        }
        visit_mut::visit_expr_mut(self, expr);
    }

    // Nothing is configured out inside these, and they are most of a library's tree.
    fn visit_attribute_mut(&mut self, _: &mut Attribute) {}
    fn visit_path_mut(&mut self, _: &mut syn::Path) {}
    fn visit_type_mut(&mut self, _: &mut syn::Type) {}
}
