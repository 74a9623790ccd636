//! Types and paths as people write them.

use crate::defs::{DefId, DefKind};
use crate::graph::CrateId;
use crate::intern::Name;
use crate::items::Declarations;
use crate::items::{Predicate, TraitRef};
use crate::ty::{Args, Mutability, Signature, Ty, TyKind};

/// Deeper parts of a type are shown as `..`.
const MAX_DEPTH: u32 = 6;

impl Declarations<'_> {
    /// A name for people, such as `rules::Board::slide`.
    pub fn path_of(&self, def: DefId) -> String {
        let word = |id: DefId| {
            let def = self.def(id);
            match def.kind {
                DefKind::Module if def.parent.is_none() && def.krate == CrateId::MAIN => None,
                DefKind::Impl => self.type_of(id).ok().map(|ty| match ty.kind() {
                    TyKind::Adt(adt, _) => self.def(adt).name.to_string(),
                    _ => self.show(ty),
                }),
                _ => Some(def.name.to_string()),
            }
        };
        let mut words: Vec<String> = self.readable_ancestors(def).filter_map(word).collect();
        words.reverse();
        words.join("::")
    }

    /// As backtraces name a function, or the closures inside it.
    pub fn function_name(&self, def: DefId, is_closure: bool) -> String {
        self.path_of(def) + if is_closure { "::{closure}" } else { "" }
    }

    /// The type as it is written in source.
    pub fn show(&self, ty: Ty) -> String {
        self.show_within(ty, MAX_DEPTH)
    }

    fn show_within(&self, ty: Ty, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else {
            return "..".into();
        };
        let show = |inner| self.show_within(inner, depth);
        match ty.kind() {
            TyKind::Bool | TyKind::Char | TyKind::Int(_) | TyKind::Float(_) | TyKind::Str => {
                ty.primitive_name().unwrap_or_default().into()
            }
            TyKind::Dyn(def, args) => {
                let count = self
                    .generics(def)
                    .map_or(1, |generics| generics.params.len());
                let bound = TraitRef::new(def, &[&[ty], &args.all()[..count - 1]].concat());
                format!("dyn {}", self.show_trait(bound))
            }
            TyKind::Never => "!".into(),
            TyKind::Tuple(fields) if let [only] = *fields.all() => format!("({},)", show(only)),
            TyKind::Tuple(fields) => format!("({})", self.show_list(fields, depth)),
            TyKind::Array(element, length) => format!("[{}; {}]", show(element), show(length)),
            TyKind::Slice(element) => format!("[{}]", show(element)),
            TyKind::Ref(Mutability::Shared, target) => format!("&{}", show(target)),
            TyKind::Ref(Mutability::Mutable, target) => format!("&mut {}", show(target)),
            TyKind::Ptr(Mutability::Shared, target) => format!("*const {}", show(target)),
            TyKind::Ptr(Mutability::Mutable, target) => format!("*mut {}", show(target)),
            TyKind::Adt(def, args) => self.show_applied(def, args, depth),
            TyKind::FnDef(def, _) => format!("fn item {{{}}}", self.def(def).name),
            TyKind::FnPtr(signature) => self.show_call("fn", signature, depth),
            TyKind::Closure(..) => "{closure}".into(),
            TyKind::Value(value) => value.to_string(),
            TyKind::Param(_, name) => name.to_string(),
            TyKind::Projection(def, args) => {
                format!("{}::{}", show(args.at(0)), self.def(def).name)
            }
            TyKind::Opaque(def, _) => {
                let bounds = self.item_bounds(def).unwrap_or_default();
                let first = bounds.iter().find_map(|bound| match bound {
                    Predicate::Implements(trait_ref) => Some(self.def(trait_ref.def).name),
                    Predicate::Equals(..) => None,
                });
                format!("impl {}", first.unwrap_or(Name::new("Sized")))
            }
            TyKind::Var(_) => "_".into(),
        }
    }

    fn show_list(&self, types: Args, depth: u32) -> String {
        let shown: Vec<String> = types.iter().map(|ty| self.show_within(ty, depth)).collect();
        shown.join(", ")
    }

    fn show_applied(&self, def: DefId, args: Args, depth: u32) -> String {
        match self.def(def).name {
            name if args.is_empty() => name.to_string(),
            name => format!("{name}<{}>", self.show_list(args, depth)),
        }
    }

    fn show_call(&self, name: &str, signature: Signature, depth: u32) -> String {
        let call = format!("{name}({})", self.show_list(signature.inputs, depth));
        match signature.output {
            output if output == Ty::unit() => call,
            output => format!("{call} -> {}", self.show_within(output, depth)),
        }
    }

    /// The trait and its arguments, without `Self`.
    pub(crate) fn show_trait(&self, TraitRef { def, args }: TraitRef) -> String {
        match args.get(1).map(|inputs| inputs.kind()) {
            Some(TyKind::Tuple(inputs)) if self.is_fn_trait(def) => {
                let output = Ty::unit();
                self.show_call(
                    &self.def(def).name.text(),
                    Signature { inputs, output },
                    MAX_DEPTH,
                )
            }
            _ => self.show_applied(def, args.split_at(1).1, MAX_DEPTH),
        }
    }
}
