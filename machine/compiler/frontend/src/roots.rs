//! Finds where a program is entered.

use crate::defs::{DefId, DefKind, Syntax};
use crate::diagnostics::{Error, Result};
use crate::graph::CrateId;
use crate::host::Target;
use crate::intern::Name;
use crate::names::{Meaning, Namespace};
use crate::program::Program;
use crate::ty::Ty;

#[derive(Debug, Default)]
pub struct Roots {
    pub main: Option<DefId>,
    pub exports: Vec<(u16, DefId)>,
    /// The main crate's constants and statics that have no generic parameters. Each must evaluate,
    /// used or not.
    pub constants: Vec<DefId>,
}

impl Program<'_> {
    pub(crate) fn roots(&self, target: Target) -> Result<Roots> {
        let mut roots = Roots::default();
        for id in (0..self.next_def().0).map(DefId) {
            let def = self.def(id);
            if def.krate != CrateId::MAIN {
                continue;
            }
            if matches!(def.syntax, Syntax::Value(_, Some(_)))
                && self.generics(id)?.params.is_empty()
            {
                roots.constants.push(id);
            }
            if let (Some(number), Target::Firmware) = (def.attributes.export, target) {
                if roots.exports.iter().any(|&(taken, _)| taken == number) {
                    return Err(self.error(
                        def.span,
                        format!("firmware call {number} is exported twice"),
                    ));
                }
                roots.exports.push((number, id));
            }
        }
        if target == Target::Game {
            roots.main = Some(
                self.main_function(
                    self.graph[CrateId::MAIN]
                        .root
                        .as_deref()
                        .unwrap_or_default(),
                )?,
            );
        }
        Ok(roots)
    }

    fn main_function(&self, root_file: &str) -> Result<DefId> {
        let scope = self.root_scope(CrateId::MAIN);
        let found =
            match scope.and_then(|scope| self.lookup(scope, Name::new("main"), Namespace::Value)) {
                Some(Meaning::Def(def)) if self.def(def).kind == DefKind::Function => def,
                _ => {
                    let error = Error::in_file(
                        root_file,
                        format!("`main` function not found in `{root_file}`"),
                    );
                    return Err(self.report(error.help("add `pub fn main() { .. }`")));
                }
            };
        let signature = self.signature(found)?;
        let returns_nothing = signature.output == Ty::unit() || signature.output.is_never();
        if !(signature.inputs.is_empty()
            && returns_nothing
            && self.generics(found)?.params.is_empty())
        {
            let message = "`main` must take and return nothing";
            return Err(self.error_with_help(
                self.def(found).span,
                message,
                "write `pub fn main()`",
            ));
        }
        Ok(found)
    }
}
