//! From typed trees to IR.

use x4k_ir::Module;

use crate::defs::DefId;
use crate::diagnostics::Result;
use crate::program::{Program, Roots};
use crate::sources::Span;
use crate::ty::Args;

/// The IR of everything that `roots` reach.
pub fn lower(_program: &Program, _roots: &Roots) -> Result<Module> {
    unimplemented!()
}

/// The value of a constant of an integer type, `char` or `bool`, within that type's range.
/// Type checking calls this, at any depth, for what its own small evaluator cannot do.
pub fn evaluate_integer(program: &Program, _def: DefId, _args: Args, span: Span) -> Result<i64> {
    Err(program.error(span, "this constant cannot be evaluated yet"))
}
