//! `Send`, `Sync` and `Unpin`, which a type has unless one of its parts lacks them.
//!
//! What cannot be told here is taken to hold and left to rustc: parameters, closures, trait objects,
//! and the bounds of an explicit impl.

use rustc_hash::FxHashSet;

use super::Inference;
use crate::defs::DefId;
use crate::diagnostics::Result;
use crate::graph::CrateId;
use crate::items::impls::Head;
use crate::lang::Lang;
use crate::ty::{Mutability, Ty, TyKind};

/// A type that names ever larger instances of itself is not followed beyond this many parts.
const MOST_PARTS: usize = 1000;

impl Inference<'_> {
    pub(super) fn lacks_auto_trait(&self, wanted: DefId, ty: Ty) -> Result<bool> {
        let solver = self.solver;
        let auto_traits = [Lang::Send, Lang::Sync, Lang::Unpin];
        let Some(wanted) = (auto_traits.into_iter()).find(|&item| solver.is_lang(wanted, item))
        else {
            return Ok(false);
        };
        let mut seen = FxHashSet::default();
        let mut pending = vec![(wanted, ty)];
        while let Some((wanted, ty)) = pending.pop().filter(|_| seen.len() < MOST_PARTS) {
            let ty = self.variables.shallow(ty);
            if !seen.insert((wanted, ty)) {
                continue;
            }
            match ty.kind() {
                TyKind::Ptr(..) | TyKind::Ref(..) if wanted == Lang::Unpin => {}
                TyKind::Ptr(..) => return Ok(true),
                TyKind::Ref(Mutability::Mutable, part)
                | TyKind::Array(part, _)
                | TyKind::Slice(part) => pending.push((wanted, part)),
                TyKind::Ref(_, target) => pending.push((Lang::Sync, target)),
                TyKind::Tuple(parts) => pending.extend(parts.iter().map(|part| (wanted, part))),
                TyKind::Adt(def, _) if self.opts_out(def, wanted) => return Ok(true),
                TyKind::Adt(def, args) if solver.is_lang(def, Lang::PhantomData) => {
                    pending.push((wanted, args.at(0)));
                }
                TyKind::Adt(def, args) => {
                    let is_own = |head| head == Head::Adt(def);
                    if !(solver.trait_impls(solver.lang(wanted)?, is_own)).is_empty() {
                        continue;
                    }
                    // In our `core`, a pointer stands for a reference.
                    let is_core = solver.def(def).krate == CrateId::CORE;
                    let adt = solver.adt(def)?;
                    let fields = adt.variants.iter().flat_map(|variant| &variant.fields);
                    pending.extend(
                        fields
                            .filter(|field| {
                                !(is_core && matches!(field.ty.kind(), TyKind::Ptr(..)))
                            })
                            .map(|field| (wanted, field.ty.substitute(args))),
                    );
                }
                _ => {}
            }
        }
        Ok(false)
    }

    fn opts_out(&self, adt: DefId, wanted: Lang) -> bool {
        let types: &[Lang] = match wanted {
            Lang::Send => &[Lang::NonNull],
            Lang::Sync => &[Lang::NonNull, Lang::UnsafeCell],
            _ => &[Lang::PhantomPinned],
        };
        types.iter().any(|&item| self.solver.is_lang(adt, item))
    }
}
