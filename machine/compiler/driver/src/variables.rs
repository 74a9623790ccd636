//! Puts together what each stage knows of the author's variables.

use std::collections::BTreeMap;
use std::ops::Range;

use x4k_backend::Whereabouts;
use x4k_debug_info::{DebugInfo, Home, Origin, OriginId, Scope, SourceMap, Variable, Variables};
use x4k_frontend::{Description, NamedLocal};
use x4k_ir::{GlobalId, Module};
use x4k_optimiser::{Homes, Owner};

pub fn variables(
    module: &Module,
    description: Description,
    homes: &Homes,
    whereabouts: &Whereabouts,
    debug: &DebugInfo,
) -> Variables {
    let Description {
        mut tables,
        statics,
        locals,
        panic_record,
    } = description;
    let address_of = |global: GlobalId| *whereabouts.globals.get(global)?;
    let lost = |owners: &[Owner], is_harmless: &dyn Fn(OriginId) -> bool| {
        let losses = homes.losses.iter();
        let losses = losses.filter(|it| owners.contains(&it.owner));
        let losses = losses.filter(|it| !it.early_at.is_some_and(is_harmless));
        let mut lost: Vec<_> = losses.map(|it| it.bytes).collect();
        lost.sort_unstable();
        lost.dedup();
        lost
    };
    for (global, ty) in statics {
        tables
            .variables
            .extend(address_of(global).map(|address| Variable {
                name: module.globals[global].name.clone(),
                ty,
                home: Home::Address(address),
                scope: None,
                // A debug build's statics are up to date at each statement.
                lost: match tables.is_debug_build {
                    true => Vec::new(),
                    false => lost(&[Owner::Global(global)], &|_| false),
                },
            }));
    }

    let frames = Frames::new(debug);
    let mut found = Vec::new();
    for (mark, reached) in &whereabouts.marks {
        let (local, calls) = (&locals[usize::from(mark.local)], frames.calls(mark.origin));
        let code = frames.within(local, &calls, Some(reached));
        found.push((local, mark.home, calls.len(), code, Vec::new()));
    }
    for &(number, global) in &homes.locals {
        let local = &locals[number as usize];
        // Were there two copies of the function, it would not be known which one the global serves.
        if let (Some(address), Some(calls)) = (address_of(global), frames.only_calls_to(local)) {
            let is_first_value = |origin| {
                let mut chain = chain(&debug.sources, Some(origin));
                let own = chain.find(|it| frames.is_in(it, local));
                own.is_some_and(|it| point(it) < *local.scope.start())
            };
            let lost = lost(
                &[Owner::Local(number), Owner::Global(global)],
                &is_first_value,
            );
            let code = frames.within(local, &calls, None);
            found.push((local, Home::Address(address), calls.len(), code, lost));
        }
    }
    found.sort_by_key(|(local, ..)| *local.scope.start());
    for (local, home, depth, code, lost) in found {
        let mut names = debug.sources.function_names.iter();
        let function = names.position(|name| *name == local.function);
        if let Some(function) = function.filter(|_| !code.is_empty()) {
            tables.variables.push(Variable {
                name: local.name.clone(),
                ty: local.ty,
                home,
                scope: Some(Scope {
                    function: function as u32,
                    depth: depth as u32,
                    is_parameter: local.is_parameter,
                    is_copy: local.is_copy,
                    code,
                }),
                lost,
            });
        }
    }
    tables.panic_record = panic_record.and_then(address_of);
    tables.drop_unused_types();
    tables
}

fn chain(sources: &SourceMap, origin: Option<OriginId>) -> impl Iterator<Item = &Origin> {
    let lookup = |id: Option<OriginId>| sources.origins.get(id?.0 as usize);
    std::iter::successors(lookup(origin), move |origin| lookup(origin.inlined_at))
}

type Point = (u32, u32, u32);
/// The places of the calls that were inlined on the way to some code, innermost first.
type Calls = Vec<Point>;

/// Some code, and the place in one function that it is for.
type Row = (Range<u32>, Point);

fn point(origin: &Origin) -> Point {
    (origin.file, origin.line, origin.column)
}

/// The code of each copy of each of the author's functions.
struct Frames<'a> {
    sources: &'a SourceMap,
    code: BTreeMap<&'a str, BTreeMap<Calls, Vec<Row>>>,
}

impl<'a> Frames<'a> {
    fn new(debug: &'a DebugInfo) -> Self {
        let mut frames = Self {
            sources: &debug.sources,
            code: BTreeMap::new(),
        };
        for pair in debug.rows.windows(2) {
            let chain: Vec<_> = chain(&debug.sources, pair[0].origin).collect();
            for (index, origin) in chain.iter().enumerate() {
                if !debug.sources.files[origin.file as usize].is_library {
                    let calls = chain[index + 1..].iter().map(|it| point(it)).collect();
                    let copies = frames.code.entry(frames.function(origin)).or_default();
                    let code = pair[0].address..pair[1].address;
                    copies.entry(calls).or_default().push((code, point(origin)));
                }
            }
        }
        frames
    }

    fn function(&self, origin: &Origin) -> &'a str {
        &self.sources.function_names[origin.function as usize]
    }

    fn is_in(&self, origin: &Origin, local: &NamedLocal) -> bool {
        self.function(origin) == local.function
    }

    fn calls(&self, origin: Option<OriginId>) -> Calls {
        chain(self.sources, origin).skip(1).map(point).collect()
    }

    fn only_calls_to(&self, local: &NamedLocal) -> Option<Calls> {
        let copies = self.code.get(local.function.as_str())?;
        copies.keys().next().filter(|_| copies.len() == 1).cloned()
    }

    /// The code of one copy of a local's function that is in the local's scope, and among `reached`.
    fn within(
        &self,
        local: &NamedLocal,
        calls: &Calls,
        reached: Option<&[Range<u32>]>,
    ) -> Vec<Range<u32>> {
        let rows = (self.code.get(local.function.as_str())).and_then(|copies| copies.get(calls));
        let rows = rows.into_iter().flatten();
        let mut parts = Vec::new();
        for (row, _) in rows.filter(|(_, at)| local.scope.contains(at)) {
            let reached = reached.unwrap_or(std::slice::from_ref(row)).iter();
            let common = reached.map(|it| it.start.max(row.start)..it.end.min(row.end));
            parts.extend(common.filter(|it| !it.is_empty()));
        }
        parts.sort_by_key(|part| part.start);
        parts.dedup_by(|next, last| {
            let continues = next.start == last.end;
            last.end = if continues { next.end } else { last.end };
            continues
        });
        parts
    }
}
