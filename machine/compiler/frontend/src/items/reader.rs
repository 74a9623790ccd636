//! Reads written types. Associated types come out as projections, not yet normalised.

use syn::spanned::Spanned;
use syn::{GenericArgument, PathArguments, Type};

use super::TraitRef;
use super::generics::ParamKind;
use crate::defs::{DefId, DefKind};
use crate::diagnostics::{Reported, Result, count};
use crate::graph::{CrateId, Edition};
use crate::intern::name_of;
use crate::items::Declarations;
use crate::names::macros::{Caller, Textual};
use crate::names::{Meaning, Namespace, ScopeId};
use crate::sources::Span;
use crate::syntax::{bare_expr, bare_type, spans};
use crate::ty::{Args, MAX_TYPE_SIZE, Mutability, Signature, Ty, TyKind, list};
use crate::unsupported::Feature;
use crate::variables::Variables;

/// What `impl Trait` means where it is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ImplTrait {
    /// One of the owner's anonymous parameters, or else an error.
    Parameter,
    Opaque,
}

pub struct Reader<'a> {
    pub declarations: &'a Declarations<'a>,
    /// Whose generic parameters are in scope.
    pub owner: DefId,
    pub scope: ScopeId,
    pub macros: Textual,
    /// The `&` or `*` before the type at hand, whose edition says whether `dyn` may be left out.
    pub context: Option<Span>,
    pub impl_trait: ImplTrait,
    /// In a body, `_` is a new variable.
    pub variables: Option<&'a mut Variables>,
}

/// The type that a path starts with, and how many of its segments that took.
type Prefix = (Ty, usize);

impl<'a> Reader<'a> {
    pub fn new(declarations: &'a Declarations<'a>, owner: DefId) -> Self {
        Self {
            declarations,
            owner,
            scope: declarations.def(owner).scope,
            macros: declarations.def(owner).macros.clone(),
            context: None,
            impl_trait: ImplTrait::Parameter,
            variables: None,
        }
    }

    pub fn ty(&mut self, written: &Type) -> Result<Ty> {
        let declarations = self.declarations;
        let kind = match written {
            Type::Paren(inner) => return self.ty(&inner.elem),
            Type::Group(inner) => return self.ty(&inner.elem),
            Type::Path(syn::TypePath { qself, path }) => {
                return self.path_type(qself.as_ref(), path, path.segments.len(), false);
            }
            Type::ImplTrait(node) => return self.impl_trait_type(node),
            Type::Infer(blank) => return self.blank(blank.underscore_token.span),
            Type::Never(_) => TyKind::Never,
            Type::Array(array) => TyKind::Array(
                self.sized_ty(&array.elem)?,
                self.constant(&array.len, Ty::usize())?,
            ),
            Type::Slice(slice) => TyKind::Slice(self.sized_ty(&slice.elem)?),
            Type::Tuple(tuple) => TyKind::Tuple(self.types(&tuple.elems)?),
            Type::Reference(ty) => {
                self.context = Some(ty.and_token.span);
                TyKind::Ref(Mutability::of(ty.mutability.is_some()), self.ty(&ty.elem)?)
            }
            Type::Ptr(ty) => {
                self.context = Some(ty.star_token.span);
                TyKind::Ptr(Mutability::of(ty.mutability.is_some()), self.ty(&ty.elem)?)
            }
            Type::BareFn(function) => TyKind::FnPtr(Signature {
                inputs: self.types(function.inputs.iter().map(|input| &input.ty))?,
                output: self.return_type(&function.output)?,
            }),
            Type::TraitObject(object) => return self.object_type(&object.bounds, written.span()),
            Type::Macro(call) => {
                let caller = Caller {
                    scope: self.scope,
                    macros: &self.macros,
                    item_depth: None,
                };
                return self.ty(&declarations.expand_as(
                    caller,
                    &call.mac,
                    <Type as syn::parse::Parse>::parse,
                )?);
            }
            _ => return Err(declarations.unsupported(written.span(), Feature::Unstable)),
        };
        Ok(Ty::new(kind))
    }

    /// A type that must have a size.
    pub fn sized_ty(&mut self, written: &Type) -> Result<Ty> {
        match self.ty(written)? {
            ty if ty.is_unsized() => Err(self.declarations.report_unsized(ty, written.span())),
            ty => Ok(ty),
        }
    }

    pub fn types<'t>(&mut self, written: impl IntoIterator<Item = &'t Type>) -> Result<Args> {
        let types = written.into_iter().map(|ty| self.sized_ty(ty));
        Ok(list(&types.collect::<Result<Vec<_>>>()?))
    }

    pub fn return_type(&mut self, written: &syn::ReturnType) -> Result<Ty> {
        match written {
            syn::ReturnType::Default => Ok(Ty::unit()),
            syn::ReturnType::Type(_, ty) => self.sized_ty(ty),
        }
    }

    fn blank(&mut self, span: Span) -> Result<Ty> {
        match &mut self.variables {
            Some(variables) => Ok(variables.fresh()),
            None => Err(self.declarations.error_with_help(
                span,
                "the placeholder `_` is not allowed in an item's signature",
                "write the type out",
            )),
        }
    }

    fn impl_trait_type(&mut self, node: &syn::TypeImplTrait) -> Result<Ty> {
        let declarations = self.declarations;
        let generics = declarations.generics(self.owner)?;
        let span = node.impl_token.span;
        if self.impl_trait == ImplTrait::Opaque {
            let def =
                declarations.add_anonymous(self.owner, (self.scope, &self.macros), span, None);
            let ty = Ty::new(TyKind::Opaque(def, generics.identity));
            let mut bounds = Vec::new();
            self.bounds(ty, &node.bounds, &mut bounds)?;
            declarations
                .items
                .opaque_bounds
                .borrow_mut()
                .insert(def, bounds.into());
            return Ok(ty);
        }
        let position = generics.params.iter().position(
            |param| matches!(param.kind, ParamKind::Anonymous(known) if std::ptr::eq(known, node)),
        );
        position
            .map(|index| generics.identity.at(index))
            .ok_or_else(|| {
                let message = "`impl Trait` is allowed only in a function's parameters and result";
                declarations.error_with_help(
                    span,
                    message,
                    "name the type, or use a generic parameter",
                )
            })
    }

    /// An array's length or a constant argument, of type `ty`.
    pub fn constant(&mut self, written: &syn::Expr, ty: Ty) -> Result<Ty> {
        let span = spans::of_expr(written);
        match bare_expr(written) {
            syn::Expr::Infer(_) => return self.blank(span),
            syn::Expr::Block(block) => {
                if let [syn::Stmt::Expr(inner, None)] = block.block.stmts.as_slice() {
                    return self.constant(inner, ty);
                }
            }
            syn::Expr::Path(path) => {
                if let Some(word) = path.path.get_ident()
                    && let Some((param, param_type)) = self.const_param(word)?
                {
                    if param_type == ty {
                        return Ok(param);
                    }
                    let message =
                        format!("`{word}` is not of type `{}`", self.declarations.show(ty));
                    return Err(self.declarations.error(span, message));
                }
            }
            syn::Expr::Lit(literal) => {
                if let (syn::Lit::Int(number), TyKind::Int(int)) = (&literal.lit, ty.kind())
                    && let (Ok(value), "") = (number.base10_parse(), number.suffix())
                    && int.wrap(value) == value
                {
                    return Ok(Ty::value(value));
                }
            }
            _ => {}
        }
        let def = self.declarations.add_anonymous(
            self.owner,
            (self.scope, &self.macros),
            span,
            Some((ty, written)),
        );
        self.declarations
            .integer_constant(def, Args::NONE, span)
            .map(Ty::value)
    }

    /// The constant parameter of this name, and its type.
    pub fn const_param(&self, word: &syn::Ident) -> Result<Option<(Ty, Ty)>> {
        let generics = self.declarations.generics(self.owner)?;
        let Some(index) = generics.position(name_of(word)) else {
            return Ok(None);
        };
        let ParamKind::Const(written, _) = &generics.params[index].kind else {
            return Ok(None);
        };
        let ty = self.declarations.const_param_type(self.owner, written)?;
        Ok(Some((generics.identity.at(index), ty)))
    }

    /// The type that the first `length` segments name. With `infers`, a type whose arguments are
    /// left out gets variables, as in an expression.
    pub fn path_type(
        &mut self,
        qself: Option<&syn::QSelf>,
        path: &syn::Path,
        length: usize,
        infers: bool,
    ) -> Result<Ty> {
        let span = spans::of_path(path);
        self.declarations.check_stack(span)?;
        let (mut ty, used) = match qself {
            Some(qself) => self.qualified_prefix(qself, path)?,
            None => self.prefix(path, length, infers)?,
        };
        for segment in path.segments.iter().take(length).skip(used) {
            ty = self.associated_type(ty, segment)?;
        }
        if ty.size() > MAX_TYPE_SIZE {
            return Err(self
                .declarations
                .error(span, "this type is too large when written out"));
        }
        Ok(ty)
    }

    /// `<T>` or `<T as Trait>::Name`.
    fn qualified_prefix(&mut self, qself: &syn::QSelf, path: &syn::Path) -> Result<Prefix> {
        let self_ty = self.ty(&qself.ty)?;
        if qself.position == 0 {
            return Ok((self_ty, 0));
        }
        let trait_ref = self.trait_ref(path, qself.position, self_ty, false)?;
        let segment = &path.segments[qself.position];
        let name = name_of(&segment.ident);
        let Some(item) = self
            .declarations
            .member(trait_ref.def, name, Namespace::Type)
        else {
            let owner = self.declarations.def(trait_ref.def).name;
            let message = format!("cannot find associated type `{name}` in trait `{owner}`");
            return Err(self.declarations.error(segment.ident.span(), message));
        };
        Ok((
            self.projection(item, trait_ref, segment)?,
            qself.position + 1,
        ))
    }

    pub(super) fn projection(
        &mut self,
        item: DefId,
        trait_ref: TraitRef,
        segment: &syn::PathSegment,
    ) -> Result<Ty> {
        let args = self.arguments(item, &trait_ref.args.all(), segment, false)?;
        Ok(Ty::new(TyKind::Projection(item, args)))
    }

    /// `Self` or a type parameter, if the path starts with one.
    pub fn local_type(&self, path: &syn::Path) -> Result<Option<Ty>> {
        let declarations = self.declarations;
        let Some(first) = path
            .segments
            .first()
            .filter(|_| path.leading_colon.is_none())
        else {
            return Ok(None);
        };
        let generics = declarations.generics(self.owner)?;
        if let Some(index) = generics.position(name_of(&first.ident)) {
            let is_type = !matches!(generics.params[index].kind, ParamKind::Const(..));
            return Ok(is_type.then_some(generics.identity.at(index)));
        }
        if first.ident != "Self" {
            return Ok(None);
        }
        let names_self = |&def: &DefId| {
            matches!(
                declarations.def(def).kind,
                DefKind::Impl | DefKind::Struct | DefKind::Enum
            )
        };
        match declarations.generic_owners(self.owner).find(names_self) {
            Some(def) => declarations.type_of(def).map(Some),
            None => {
                let message = "`Self` is available only in impls, traits and type definitions";
                Err(declarations.error(first.ident.span(), message))
            }
        }
    }

    fn prefix(&mut self, path: &syn::Path, length: usize, infers: bool) -> Result<Prefix> {
        if let Some(ty) = self.local_type(path)? {
            return Ok((ty, 1));
        }
        let declarations = self.declarations;
        let (meaning, left) = declarations
            .resolve_path(self.scope, path, length, Namespace::Type)
            .map_err(|failure| declarations.report_unresolved(&failure, self.scope, "type"))?;
        let segment = &path.segments[length - left - 1];
        let def = match meaning {
            Meaning::Primitive(ty) => return Ok((declarations.meet(ty), length - left)),
            Meaning::Def(def) => def,
        };
        let kind = declarations.def(def).kind;
        if matches!(kind, DefKind::Struct | DefKind::Enum | DefKind::Alias) {
            let args = self.arguments(def, &[], segment, infers)?;
            return Ok((declarations.type_of(def)?.substitute(args), length - left));
        }
        let (span, found) = (segment.ident.span(), declarations.describe(meaning));
        // Before Rust 2021, `dyn` could be left out.
        if kind == DefKind::Trait
            && length - left == path.segments.len()
            && declarations.graph[declarations.def(self.owner).krate]
                .edition
                .min(declarations.edition_at(self.context.unwrap_or(span)))
                < Edition::Rust2021
        {
            let bound = syn::TraitBound {
                paren_token: None,
                modifier: syn::TraitBoundModifier::None,
                lifetimes: None,
                path: path.clone(),
            };
            return Ok((self.object_type([&bound.into()], span)?, length));
        }
        let message = format!("expected a type, found {found}");
        Err(match kind {
            DefKind::Trait => {
                declarations.error_with_help(span, message, "write `impl Trait` or `dyn Trait`")
            }
            _ => declarations.error(span, message),
        })
    }

    /// All of `def`'s arguments: those given, then the ones written on `segment`.
    pub fn arguments(
        &mut self,
        def: DefId,
        given: &[Ty],
        segment: &syn::PathSegment,
        infers: bool,
    ) -> Result<Args> {
        let (declarations, span) = (self.declarations, segment.ident.span());
        let mut args = given.to_vec();
        let written: Vec<&GenericArgument> = match &segment.arguments {
            PathArguments::None => Vec::new(),
            PathArguments::AngleBracketed(angled) => {
                let counts = |argument: &&GenericArgument| {
                    matches!(
                        argument,
                        GenericArgument::Type(_) | GenericArgument::Const(_)
                    )
                };
                angled.args.iter().filter(counts).collect()
            }
            PathArguments::Parenthesized(call) if declarations.is_fn_trait(def) => {
                args.push(Ty::new(TyKind::Tuple(self.types(&call.inputs)?)));
                Vec::new()
            }
            PathArguments::Parenthesized(_) => {
                return Err(
                    declarations.error(span, "only the `Fn` traits take arguments in `(..)`")
                );
            }
        };
        let generics = declarations.generics(def)?;
        let params = generics.params.get(args.len()..).unwrap_or_default();
        let is_anonymous = |kind: &ParamKind| matches!(kind, ParamKind::Anonymous(_));
        let named = params
            .iter()
            .filter(|param| !is_anonymous(&param.kind))
            .count();
        let miscount = || declarations.report_argument_count(def, named, written.len(), span);
        // Where Rust's `core` has a parameter for a closure, ours may say `impl Fn`.
        let item = declarations.def(def);
        let is_library_call = item.kind == DefKind::Function && item.krate == CrateId::CORE;
        if written.len() > if is_library_call { params.len() } else { named } {
            return Err(miscount());
        }
        let infers = infers && (written.is_empty() || is_library_call);
        for (index, param) in params.iter().enumerate() {
            let value = match (written.get(index), &param.kind) {
                (Some(argument), ParamKind::Const(ty, _)) => {
                    self.const_argument(argument, declarations.const_param_type(def, ty)?)?
                }
                (Some(GenericArgument::Type(ty)), _) => self.ty(ty)?,
                (Some(other), _) => return Err(declarations.error(other.span(), "expected a type")),
                (None, kind) if infers || is_anonymous(kind) => self.blank(span)?,
                (None, ParamKind::Type(Some(default))) => Reader::new(declarations, def)
                    .ty(default)?
                    .substitute(list(&args)),
                (None, ParamKind::Const(ty, Some(default))) => {
                    let ty = declarations.const_param_type(def, ty)?;
                    Reader::new(declarations, def)
                        .constant(default, ty)?
                        .substitute(list(&args))
                }
                (None, _) => return Err(miscount()),
            };
            args.push(value);
        }
        Ok(list(&args))
    }

    fn const_argument(&mut self, argument: &GenericArgument, ty: Ty) -> Result<Ty> {
        match argument {
            GenericArgument::Const(expr) => self.constant(expr, ty),
            GenericArgument::Type(blank) if matches!(bare_type(blank), Type::Infer(_)) => {
                self.ty(blank)
            }
            // The parser cannot tell a constant from a type, if a macro was given it or gives it.
            GenericArgument::Type(written @ (Type::Group(_) | Type::Macro(_))) => {
                let tokens = quote::ToTokens::to_token_stream(written);
                let expr = self.declarations.parse_with(
                    <syn::Expr as syn::parse::Parse>::parse,
                    tokens,
                    written.span(),
                )?;
                self.constant(&expr, ty)
            }
            GenericArgument::Type(Type::Path(path)) => {
                let expr = syn::Expr::Path(syn::ExprPath {
                    attrs: Vec::new(),
                    qself: path.qself.clone(),
                    path: path.path.clone(),
                });
                self.constant(&expr, ty)
            }
            other => Err(self
                .declarations
                .error(other.span(), "expected a constant, found a type")),
        }
    }
}

impl Declarations<'_> {
    pub(crate) fn report_unsized(&self, ty: Ty, span: Span) -> Reported {
        let ty = self.show(ty);
        let message = format!("the size of `{ty}` cannot be known at compile time");
        self.error_with_help(span, message, format!("use a reference: `&{ty}`"))
    }

    fn report_argument_count(
        &self,
        def: DefId,
        wanted: usize,
        given: usize,
        span: Span,
    ) -> Reported {
        let (item, wanted) = (
            self.describe(Meaning::Def(def)),
            count(wanted, "generic argument"),
        );
        self.error(span, format!("{item} takes {wanted}, not {given}"))
    }
}
