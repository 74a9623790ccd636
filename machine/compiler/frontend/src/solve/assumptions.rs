//! What may be assumed inside an item.

use super::Inference;
use crate::defs::DefId;
use crate::diagnostics::Result;
use crate::items::Predicates;
use crate::solve::Solver;

impl Solver<'_> {
    /// Elaborated and normalised.
    pub(super) fn assumptions(&self, id: DefId) -> Result<Predicates> {
        self.assumptions.get(self, id, || {
            let span = self.def(id).span;
            let mut written = self
                .elaborate(self.predicates(id)?.to_vec(), span)?
                .to_vec();
            // A bound that mentions no parameter says nothing that the impls do not.
            written.retain(|predicate| predicate.args().iter().any(|ty| ty.has_params()));
            let mut inference = Inference::new(self, written.as_slice().into());
            let normalised = written.iter().map(|&predicate| {
                let normal = inference.normalize_predicate(predicate, span)?;
                inference.solve()?;
                let mut is_settled = true;
                let normal = normal.map(|ty| {
                    let ty = inference.variables.resolve(ty);
                    is_settled &= !ty.has_vars();
                    ty
                });
                Ok(if is_settled { normal } else { predicate })
            });
            Ok(normalised.collect::<Result<Vec<_>>>()?.into())
        })
    }
}
