//! Ties instructions to places in the source.

use rustc_hash::FxHashMap;
use x4k_ir::{Origin, OriginId};

use super::Context;
use crate::defs::DefId;
use crate::graph::CrateId;
use crate::sources::Span;

#[derive(Default)]
pub struct Origins {
    ids: FxHashMap<Origin, OriginId>,
    /// For each origin that is in the author's own crate.
    author_spans: Vec<Option<Span>>,
    scopes: FxHashMap<(DefId, bool), Scope>,
}

/// The function that instructions belong to in a backtrace.
#[derive(Clone, Copy)]
pub struct Scope {
    name: u32,
    is_authors: bool,
}

impl Context<'_, '_> {
    pub fn scope(&mut self, def: DefId, is_closure: bool) -> Scope {
        *self
            .origins
            .scopes
            .entry((def, is_closure))
            .or_insert_with(|| {
                let names = &mut self.module.sources.function_names;
                names.push(self.program.function_name(def, is_closure));
                Scope {
                    name: names.len() as u32 - 1,
                    is_authors: self.program.def(def).krate == CrateId::MAIN,
                }
            })
    }

    pub fn scope_name(&self, scope: Scope) -> String {
        self.module.sources.function_names[scope.name as usize].clone()
    }

    pub fn origin(&mut self, span: Span, scope: Scope) -> OriginId {
        let position = self.program.position(span);
        let origin = Origin {
            file: position.file,
            line: position.line,
            column: position.column,
            function: scope.name,
            inlined_at: None,
        };
        *self.origins.ids.entry(origin).or_insert_with(|| {
            self.origins
                .author_spans
                .push(scope.is_authors.then_some(span));
            self.module.sources.add_origin(origin)
        })
    }

    /// The first of `origins` that is in the author's code.
    pub fn author_span(&self, origins: &[OriginId]) -> Option<Span> {
        (origins.iter()).find_map(|origin| self.origins.author_spans[origin.0 as usize])
    }
}
