//! The standard derives, as generated source.
//!
//! The generated code casts an enum with fields to its discriminant, which only it may do.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};

use super::{attributes, respan};
use crate::diagnostics::{Error, Result};
use crate::intern::{Name, name_of};
use crate::lang::Lang;
use crate::session::Session;
use crate::sources::Span;

/// A struct, or one variant of an enum.
struct Case<'a> {
    name: &'a syn::Ident,
    path: TokenStream,
    fields: &'a syn::Fields,
    is_default: bool,
}

/// The type that impls are derived for.
pub struct Subject<'a> {
    name: &'a syn::Ident,
    generics: &'a syn::Generics,
    attributes: &'a [syn::Attribute],
    cases: Vec<Case<'a>>,
    /// For an enum, an integer type that holds its discriminants in order.
    tag: Option<TokenStream>,
    repr: Option<crate::ty::IntTy>,
}

/// Finds the associated types of type parameters, such as the `T::Item` in `Option<T::Item>`.
struct Projections<'a> {
    params: &'a [&'a syn::Ident],
    found: Vec<&'a syn::TypePath>,
}

impl<'a> Visit<'a> for Projections<'a> {
    fn visit_type_path(&mut self, ty: &'a syn::TypePath) {
        let segments = &ty.path.segments;
        if segments.len() > 1 && self.params.contains(&&segments[0].ident) {
            self.found.push(ty);
        }
        visit::visit_type_path(self, ty);
    }
}

impl Case<'_> {
    /// A name for each field, on one `side` of a comparison.
    fn bindings(&self, side: &str) -> Vec<syn::Ident> {
        let name = |index| format_ident!("__{side}_{index}");
        (0..self.fields.len()).map(name).collect()
    }

    /// A pattern or an expression with these parts as its fields.
    fn holding(&self, parts: impl IntoIterator<Item = impl quote::ToTokens>) -> TokenStream {
        let (path, members, parts) = (&self.path, self.fields.members(), parts.into_iter());
        quote!(#path { #(#members: #parts),* })
    }
}

impl<'a> Subject<'a> {
    pub fn of_struct(item: &'a syn::ItemStruct) -> Self {
        let case = Case {
            name: &item.ident,
            path: quote!(Self),
            fields: &item.fields,
            is_default: true,
        };
        Self {
            name: &item.ident,
            generics: &item.generics,
            attributes: &item.attrs,
            cases: vec![case],
            tag: None,
            repr: None,
        }
    }

    pub fn of_enum(item: &'a syn::ItemEnum, repr: Option<crate::ty::IntTy>) -> Self {
        let case = |variant: &'a syn::Variant| {
            let name = &variant.ident;
            Case {
                name,
                path: quote!(Self::#name),
                fields: &variant.fields,
                is_default: attributes::has(&variant.attrs, "default"),
            }
        };
        let is_counted = |variant: &syn::Variant| variant.discriminant.is_none();
        let is_small = item.variants.len() <= 256 && item.variants.iter().all(is_counted);
        let fallback = if is_small { "u8" } else { "isize" };
        let tag = format_ident!("{}", repr.map_or(fallback, |int| int.name()));
        Self {
            name: &item.ident,
            generics: &item.generics,
            attributes: &item.attrs,
            cases: item.variants.iter().map(case).collect(),
            tag: Some(quote!(#tag)),
            repr,
        }
    }

    fn has_fields(&self) -> bool {
        self.cases.iter().any(|case| !case.fields.is_empty())
    }

    /// The discriminants of `self` and `other`, where they can differ.
    fn tags(&self) -> Option<(TokenStream, TokenStream)> {
        let tag = self.tag.as_ref().filter(|_| self.cases.len() > 1)?;
        Some((quote!((*self as #tag)), quote!((*other as #tag))))
    }

    /// Compares the fields of two values of one variant: `combine` is given each pair of places.
    fn by_fields(
        &self,
        combine: impl Fn(Vec<(TokenStream, TokenStream)>) -> TokenStream,
    ) -> TokenStream {
        if self.tag.is_none() {
            let pair = |member| (quote!(self.#member), quote!(other.#member));
            return combine(self.cases[0].fields.members().map(pair).collect());
        }
        let cases = self.cases.iter().filter(|case| !case.fields.is_empty());
        let arms = cases.map(|case| {
            let (left, right) = (case.bindings("self"), case.bindings("other"));
            let pairs = left.iter().zip(&right);
            let value = combine(pairs.map(|(a, b)| (quote!(*#a), quote!(*#b))).collect());
            let (left, right) = (case.holding(&left), case.holding(&right));
            quote!((#left, #right) => #value,)
        });
        let equal = combine(Vec::new());
        quote!(match (self, other) { #(#arms)* _ => #equal })
    }

    fn clone_members(&self, is_copy: bool, is_union: bool) -> TokenStream {
        let is_generic = self.generics.type_params().next().is_some();
        if is_union || is_copy && !is_generic || !self.has_fields() {
            return quote!(
                #[inline]
                fn clone(&self) -> Self {
                    *self
                }
            );
        }
        let arms = self.cases.iter().map(|case| {
            let names = case.bindings("self");
            let clones = names
                .iter()
                .map(|a| quote!(::core::clone::Clone::clone(#a)));
            let (pattern, value) = (case.holding(&names), case.holding(clones));
            quote!(#pattern => #value,)
        });
        quote!(fn clone(&self) -> Self { match self { #(#arms)* } })
    }

    fn default_members(&self) -> Option<TokenStream> {
        let case = self.cases.iter().find(|case| case.is_default)?;
        let default = quote!(::core::default::Default::default());
        let value = case.holding(std::iter::repeat_n(default, case.fields.len()));
        Some(quote!(fn default() -> Self { #value }))
    }

    fn equality_members(&self) -> TokenStream {
        let fields = self.by_fields(|pairs| {
            let tests = pairs.iter().map(|(a, b)| quote!(#a == #b));
            tests
                .reduce(|a, b| quote!(#a && #b))
                .unwrap_or(quote!(true))
        });
        let value = match self.tags() {
            Some((a, b)) if self.has_fields() => quote!(#a == #b && #fields),
            Some((a, b)) => quote!(#a == #b),
            None => fields,
        };
        quote!(fn eq(&self, other: &Self) -> bool { #value })
    }

    /// Lexicographic order by `compare`, which answers `equal` to go on to the next field.
    fn order(&self, compare: &TokenStream, equal: &TokenStream) -> TokenStream {
        let step = |(a, b): &(TokenStream, TokenStream)| quote!(#compare(&#a, &#b));
        let then = |first, rest| quote!(match #first { #equal => #rest, __order => __order });
        let fields = self.by_fields(|pairs| {
            let steps = pairs.iter().rev().map(step);
            let chain = steps.reduce(|rest, first| then(first, rest));
            chain.unwrap_or_else(|| equal.clone())
        });
        match self.tags() {
            Some(tags) if self.has_fields() => then(step(&tags), fields),
            Some(tags) => step(&tags),
            None => fields,
        }
    }

    fn partial_order_members(&self) -> TokenStream {
        let order = self.order(
            &quote!(::core::cmp::PartialOrd::partial_cmp),
            &quote!(::core::option::Option::Some(::core::cmp::Ordering::Equal)),
        );
        // Where one value decides, the operators need not go by way of an `Ordering`.
        let sole_key = match self.cases.as_slice() {
            [case] if self.tag.is_none() && case.fields.len() == 1 => {
                let member = case.fields.members().next();
                Some((quote!(self.#member), quote!(other.#member)))
            }
            _ => self.tags().filter(|_| !self.has_fields()),
        };
        let operators = sole_key.map(|(a, b)| {
            quote! {
                #[inline] fn lt(&self, other: &Self) -> bool { #a < #b }
                #[inline] fn le(&self, other: &Self) -> bool { #a <= #b }
                #[inline] fn gt(&self, other: &Self) -> bool { #a > #b }
                #[inline] fn ge(&self, other: &Self) -> bool { #a >= #b }
            }
        });
        quote! {
            fn partial_cmp(&self, other: &Self) -> ::core::option::Option<::core::cmp::Ordering> {
                #order
            }
            #operators
        }
    }

    fn total_order_members(&self) -> TokenStream {
        let order = self.order(
            &quote!(::core::cmp::Ord::cmp),
            &quote!(::core::cmp::Ordering::Equal),
        );
        quote!(fn cmp(&self, other: &Self) -> ::core::cmp::Ordering { #order })
    }

    fn debug_members(&self) -> TokenStream {
        let arms = self.cases.iter().map(|case| {
let (names, title) = (case.bindings("self"), name_of(case.name).to_string());
let pattern = case.holding(&names);
let labels = case.fields.iter().flat_map(|field| &field.ident).map(|field| name_of(field).to_string());
match case.fields {
fields if fields.is_empty() => quote!(#pattern => __f.write_str(#title),),
syn::Fields::Named(_) => quote!(#pattern => __f.debug_struct(#title) #(.field(#labels, &#names))* .finish(),),
_ => quote!(#pattern => __f.debug_tuple(#title) #(.field(&#names))* .finish(),),
}
});
        let subject = if self.cases.is_empty() {
            quote!(*self)
        } else {
            quote!(self)
        };
        quote! {
            fn fmt(&self, __f: &mut ::core::fmt::Formatter) -> ::core::fmt::Result {
                match #subject { #(#arms)* }
            }
        }
    }

    fn hash_members(&self) -> TokenStream {
        let hash = quote!(::core::hash::Hash::hash);
        let tag = self.tag.as_ref().filter(|_| self.cases.len() > 1).map(|_| {
            let int = format_ident!("{}", self.repr.map_or("isize", |int| int.name()));
            quote!(#hash(&(*self as #int), __state);)
        });
        let arms = self.cases.iter().map(|case| {
            let names = case.bindings("self");
            let pattern = case.holding(&names);
            quote!(#pattern => { #(#hash(#names, __state);)* })
        });
        quote! {
            fn hash<__H: ::core::hash::Hasher>(&self, __state: &mut __H) {
                #tag
                match self { #(#arms)* _ => {} }
            }
        }
    }

    /// The impl of `Debug` or `Hash`, which is made only when it is asked for.
    pub fn late_impl(&self, of: Lang, span: Span) -> TokenStream {
        match of {
            Lang::Debug => self.implement(
                &quote!(::core::fmt::Debug),
                &self.debug_members(),
                true,
                span,
            ),
            _ => self.implement(
                &quote!(::core::hash::Hash),
                &self.hash_members(),
                true,
                span,
            ),
        }
    }

    /// The impl. One that `uses_fields` asks the trait of each type parameter, and of its associated
    /// types in fields.
    fn implement(
        &self,
        path: &TokenStream,
        members: &TokenStream,
        uses_fields: bool,
        span: Span,
    ) -> TokenStream {
        let (params, args, clause) = self.generics.split_for_impl();
        let written = clause.into_iter().flat_map(|clause| &clause.predicates);
        let names: Vec<_> = self
            .generics
            .type_params()
            .map(|param| &param.ident)
            .filter(|_| uses_fields)
            .collect();
        let mut finder = Projections {
            params: &names,
            found: Vec::new(),
        };
        for field in self.cases.iter().flat_map(|case| case.fields) {
            finder.visit_type(&field.ty);
        }
        let projections = finder.found;
        let name = self.name;
        let tokens = quote_spanned! {span=>
            impl #params #path for #name #args
            where #(#written,)* #(#names: #path,)* #(#projections: #path,)*
            { #members }
        };
        respan(tokens, span)
    }
}

impl Session<'_> {
    /// The impls that the subject's `#[derive]` attributes ask for.
    pub(crate) fn derive(&self, subject: &Subject, is_union: bool) -> Result<TokenStream> {
        let mut wanted: Vec<(Name, Span)> = Vec::new();
        for attribute in subject.attributes {
            if attribute.path().is_ident("derive") {
                for meta in self.attribute_arguments(attribute)? {
                    let last = meta.path().segments.last();
                    wanted.push((
                        last.map_or(Name::new(""), |last| name_of(&last.ident)),
                        meta.span(),
                    ));
                }
            }
        }
        let is_copy = wanted.iter().any(|&(name, _)| name == "Copy");
        let mut impls = TokenStream::new();
        for (name, span) in wanted {
            let (module, members) = match &*name.text() {
                // Few programs use these, so they wait until one does.
                "Debug" | "Hash" => continue,
                "Clone" => (quote!(clone), subject.clone_members(is_copy, is_union)),
                "Copy" => (quote!(marker), quote!()),
                "Default" => {
                    let members = subject.default_members().ok_or_else(|| {
                        let help = "mark one unit variant `#[default]`";
                        self.error_with_help(span, "this enum has no default variant", help)
                    })?;
                    (quote!(default), members)
                }
                "PartialEq" => (quote!(cmp), subject.equality_members()),
                "Eq" => (quote!(cmp), quote!()),
                "PartialOrd" => (quote!(cmp), subject.partial_order_members()),
                "Ord" => (quote!(cmp), subject.total_order_members()),
                _ => {
                    let error = Error::new(span, format!("cannot find derive macro `{name}`"));
                    return Err(self.report(error.help(
                        "the derives are `Clone`, `Copy`, `Debug`, `Default`, `PartialEq`, `Eq`, \
                         `PartialOrd`, `Ord` and `Hash`",
                    )));
                }
            };
            // An enum's default is a unit variant.
            let uses_fields = name != "Default" || subject.tag.is_none();
            let name = format_ident!("{name}");
            impls.extend(subject.implement(
                &quote!(::core::#module::#name),
                &members,
                uses_fields,
                span,
            ));
        }
        Ok(impls)
    }
}
