//! The coercions that forget a size: an array to a slice, and anything to a trait object.

use super::Checker;
use crate::diagnostics::Result;
use crate::lang::Lang;
use crate::sources::Span;
use crate::ty::{Args, Ty, TyKind};

/// The structs that coerce as the pointers inside them do.
const POINTERS: [Lang; 3] = [Lang::NonNull, Lang::Ref, Lang::RefMut];

impl Checker<'_> {
    /// Whether a value of type `source` can be seen as the unsized `target`; if so, it now is.
    pub(super) fn unsizes(&mut self, source: Ty, target: Ty, span: Span) -> Result<bool> {
        let (program, variables) = (self.program, &mut self.infer.variables);
        let (source, target) = (variables.shallow(source), variables.shallow(target));
        Ok(match (source.kind(), target.kind()) {
            (TyKind::Array(element, _), TyKind::Slice(wanted)) => variables.unify(element, wanted),
            (_, TyKind::Dyn(..)) if variables.is_unknown(source) || source.has_shape_of(target) => {
                false
            }
            (TyKind::Slice(_) | TyKind::Str, _) => false,
            (_, TyKind::Dyn(def, args)) => {
                let bounds = program.object_bounds(def, args, source)?;
                // A pointer that lacks the trait may yet lead to an object. Else the error names it.
                let may_lead_on = source.pointee().is_some()
                    || self
                        .infer
                        .may_hold(self.core_bound(Lang::Deref, &[source])?, span)?;
                if may_lead_on && !self.infer.may_hold(bounds[0], span)? {
                    return Ok(false);
                }
                (bounds.into_iter()).try_for_each(|bound| self.infer.require(bound, span))?;
                true
            }
            (TyKind::Adt(def, from), TyKind::Adt(other, to)) if def == other => {
                let generics = program.generics(def)?;
                let Some(tail) = generics
                    .params
                    .iter()
                    .rposition(|param| param.may_be_unsized)
                else {
                    return Ok(false);
                };
                let others = |args: Args| args.iter().take(tail).chain(args.iter().skip(tail + 1));
                variables.can_unify_all(others(from), others(to))
                    && self.unsizes(from.at(tail), to.at(tail), span)?
                    && self.infer.variables.unify_all(others(from), others(to))
            }
            _ => false,
        })
    }

    /// As [`Self::unsizes`], for a struct that is itself a pointer.
    pub(super) fn unsizes_pointer(&mut self, source: Ty, target: Ty, span: Span) -> Result<bool> {
        let is_pointer = |def| POINTERS.iter().any(|&item| self.program.is_lang(def, item));
        Ok(
            matches!(source.kind(), TyKind::Adt(def, _) if is_pointer(def))
                && source.has_shape_of(target)
                && self.unsizes(source, target, span)?,
        )
    }
}
