//! The three crates, and the questions that can be asked about them.
//!
//! Every answer is worked out on demand and kept. A query that fails has recorded its error.
#![allow(unused_variables)]

use std::marker::PhantomData;
use std::rc::Rc;

use x4k_ir::SourceFile;

use crate::defs::{Adt, Def, DefId};
use crate::diagnostics::{Reported, Result};
use crate::sources::{Position, Span};
use crate::tree::Body;
use crate::ty::{Args, Signature, Ty};

/// Where a program is entered.
#[derive(Debug, Default)]
pub struct Roots {
    pub main: Option<DefId>,
    pub exports: Vec<(u16, DefId)>,
    /// The main crate's constants and statics that have no generic parameters. Each must evaluate,
    /// used or not.
    pub constants: Vec<DefId>,
}

pub struct Program<'host>(PhantomData<&'host ()>);

impl Program<'_> {
    pub fn def(&self, def: DefId) -> Rc<Def> {
        unimplemented!()
    }

    /// A name for people, such as `rules::Board::slide`.
    pub fn path_of(&self, def: DefId) -> String {
        unimplemented!()
    }

    /// The type as it is written in source.
    pub fn show(&self, ty: Ty) -> String {
        unimplemented!()
    }

    /// An item of `core` by its path there, such as `cell::UnsafeCell`.
    pub fn core_item(&self, path: &'static str) -> Result<DefId> {
        unimplemented!()
    }

    pub fn adt(&self, def: DefId) -> Result<Rc<Adt>> {
        unimplemented!()
    }

    /// The discriminant of each variant of an enum.
    pub fn discriminants(&self, def: DefId) -> Result<Rc<[i64]>> {
        unimplemented!()
    }

    /// Of a function or a tuple constructor, in terms of its parameters.
    pub fn signature(&self, def: DefId) -> Result<Signature> {
        unimplemented!()
    }

    /// Of a constant or a static, in terms of its parameters.
    pub fn type_of(&self, def: DefId) -> Result<Ty> {
        unimplemented!()
    }

    /// Of a function, tuple constructor, constant or static.
    pub fn body(&self, def: DefId) -> Result<Rc<Body>> {
        unimplemented!()
    }

    /// Substitutes monomorphic `args`, then replaces associated and opaque types by what they are.
    pub fn monomorphic(&self, ty: Ty, args: Args, span: Span) -> Result<Ty> {
        unimplemented!()
    }

    /// The function or constant that `def` means with monomorphic `args`: for a trait's item, the
    /// impl's or the default, with its own arguments. Anything else answers itself.
    pub fn resolve(&self, def: DefId, args: Args, span: Span) -> Result<(DefId, Args)> {
        unimplemented!()
    }

    /// Whether using a value of a type from `owner`'s body, not yet substituted, copies it.
    /// A closure counts as moved.
    pub fn is_copy(&self, owner: DefId, ty: Ty) -> bool {
        unimplemented!()
    }

    pub fn position(&self, span: Span) -> Position {
        unimplemented!()
    }

    pub fn source_files(&self) -> Vec<SourceFile> {
        unimplemented!()
    }

    pub fn error(&self, span: Span, message: impl Into<String>) -> Reported {
        unimplemented!()
    }

    pub fn error_with_help(
        &self,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Reported {
        unimplemented!()
    }
}
