//! The integers that types depend on: array lengths, constant arguments and discriminants.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::defs::{DefId, Syntax};
use crate::diagnostics::Result;
use crate::items::Declarations;
use crate::sources::Span;
use crate::syntax::spans;
use crate::ty::{Args, IntTy, Ty};
use crate::unsupported::Feature;

/// The one door to constant evaluation, which needs every later stage.
pub trait ConstantEvaluator {
    /// The value of a constant whose type is an integer, `char` or `bool`.
    fn integer(&self, def: DefId, args: Args, span: Span) -> Result<i128>;
}

impl Declarations<'_> {
    pub fn integer_constant(&self, def: DefId, args: Args, span: Span) -> Result<i128> {
        let evaluator = self.evaluator.upgrade().expect("it owns this stage");
        evaluator.integer(def, args, span)
    }

    /// The discriminant of each variant of an enum.
    pub fn discriminants(&self, id: DefId) -> Result<Rc<[i128]>> {
        self.items.discriminants.get(self, id, || {
            let def = self.def(id);
            let Syntax::Enum(item, _) = &def.syntax else {
                return Ok(Rc::from([0]));
            };
            let int = def.attributes.repr_int.unwrap_or(IntTy::Isize);
            if int.is_wide() {
                return Err(self.unsupported(def.span, Feature::WideEnums));
            }
            let mut values: Vec<i128> = Vec::new();
            let mut taken = FxHashSet::default();
            for (index, variant) in item.variants.iter().enumerate() {
                let counted = values.last().map_or(0, |last| last + 1);
                let value = self.written_discriminant(id, index)?.unwrap_or(counted);
                let span = variant.ident.span();
                if value > int.max() {
                    let message = format!("discriminant {value} does not fit in `{}`", int.name());
                    return Err(self.error(span, message));
                }
                if !taken.insert(value) {
                    return Err(self.error(span, format!("discriminant {value} is used twice")));
                }
                values.push(value);
            }
            Ok(values.into())
        })
    }

    /// The discriminant of one variant, without those after it.
    pub fn discriminant(&self, id: DefId, variant: usize) -> Result<i128> {
        for index in (0..=variant).rev() {
            if let Some(value) = self.written_discriminant(id, index)? {
                return Ok(value + (variant - index) as i128);
            }
        }
        Ok(variant as i128)
    }

    fn written_discriminant(&self, id: DefId, variant: usize) -> Result<Option<i128>> {
        let def = self.def(id);
        let Syntax::Enum(item, _) = &def.syntax else {
            return Ok(None);
        };
        let Some((_, expr)) = &item.variants[variant].discriminant else {
            return Ok(None);
        };
        let evaluate = || {
            let ty = Ty::int(def.attributes.repr_int.unwrap_or(IntTy::Isize));
            let span = spans::of_expr(expr);
            let constant = self.add_anonymous(id, (def.scope, &def.macros), span, Some((ty, expr)));
            self.integer_constant(constant, Args::NONE, span)
        };
        let variant = def.members.borrow()[variant];
        self.items
            .written_discriminants
            .get(self, variant, evaluate)
            .map(Some)
    }
}
