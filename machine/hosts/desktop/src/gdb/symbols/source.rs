//! The game's source in DWARF: lines, functions, inlined calls and variables.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use gimli::write::{
    self, Address, AttributeValue as Value, DwarfUnit, Expression, FileId, LineProgram, LineString,
    RangeList, UnitEntryId,
};
use gimli::{DwAt, DwTag, LineEncoding};
use x4k_cart::debug::{
    DebugInfo, Position, Scope, SourceFile, Symbol, SymbolKind, Variable, Variables,
};
use x4k_console::Console;
use x4k_inspect::variables::stack_depth;

use super::locations::location;
use super::types::{Types, of_type};
use super::{ENCODING, Routine, add, clean, text};
use crate::terminal;

const UNIT_NAME: &str = "game";
/// What is nested deeper in a path stays part of its last name.
const MAX_NAMESPACES: usize = 16;
/// In all, and at one instruction.
const MAX_VARIABLES: usize = 4096;
const MAX_VISIBLE: usize = 128;

/// Also writes the files that the lines are in, under `folder`.
pub fn describe(console: &Console, routines: &[Routine], folder: &Path) -> DwarfUnit {
    let (debug, mut unit) = (&console.cartridge().debug, Unit::new(console, folder));
    let variables = &unit.tables.variables[..unit.tables.variables.len().min(MAX_VARIABLES)];
    let scopes = variables.iter().filter_map(|it| it.scope.as_ref());
    let with_parameters: HashSet<_> = (scopes
        .filter(|it| it.is_parameter && unit.tables.is_debug_build))
    .filter_map(|scope| debug.sources.function_names.get(scope.function as usize))
    .map(String::as_str)
    .collect();
    if let (Some(first), Some(last)) = (routines.first(), routines.last()) {
        let code = first.addresses.start..last.addresses.end;
        let root = unit.dwarf.unit.get_mut(unit.dwarf.unit.root());
        for (name, value) in extent(&code) {
            root.set(name, value);
        }
        unit.base = code.start;
    }
    for routine in routines {
        let stretches = stretches(debug, routine).into_iter();
        let mut stretches: Vec<_> = stretches
            .flat_map(|it| it.split_by_locals(variables))
            .collect();
        // gdb stops where a function's code begins, and should find the parameters there.
        for stretch in &mut stretches {
            while let [.., _, callee] = stretch.positions[..]
                && with_parameters.contains(callee.function)
                && stretch
                    .parameters(variables, stretch.positions.len() - 1)
                    .next()
                    .is_none()
            {
                stretch.positions.pop();
            }
        }
        unit.add_routine(routine, &stretches);
    }
    let mut typed = HashSet::new();
    for variable in variables.iter().filter(|it| it.scope.is_none()) {
        if let Some(attributes) = unit.type_and_location(variable, 0) {
            // In Rust, gdb finds a bare name only if it is not external.
            let is_external = (gimli::DW_AT_external, Value::Flag(false));
            unit.add_named(
                &variable.name,
                gimli::DW_TAG_variable,
                attributes.into_iter().chain([is_external]),
            );
            typed.insert(&variable.name);
        }
    }
    for symbol in &debug.symbols {
        if symbol.kind != SymbolKind::Function && !typed.contains(&symbol.name) {
            unit.add_untyped(symbol);
        }
    }
    unit.dwarf
}

/// Code that comes from one place.
struct Stretch<'a> {
    addresses: Range<u32>,
    /// The inlined calls that lead to the place, outermost first, and then the place. Never empty.
    positions: Vec<Position<'a>>,
    /// Those that have their values here, by index and so in order of declaration.
    locals: Vec<usize>,
}

impl Stretch<'_> {
    fn parameters<'v>(
        &self,
        variables: &'v [Variable],
        depth: usize,
    ) -> impl Iterator<Item = &'v Variable> {
        let is_parameter = move |scope: &Scope| scope.is_parameter && scope.depth as usize == depth;
        let locals = self.locals.iter().map(|&index| &variables[index]);
        locals.filter(move |variable| variable.scope.as_ref().is_some_and(is_parameter))
    }

    fn split_by_locals(self, variables: &[Variable]) -> Vec<Self> {
        let mut parts: Vec<Self> = Vec::new();
        for address in self.addresses.clone().step_by(2) {
            let is_here = |&index: &usize| {
                (variables[index].scope.as_ref()).is_some_and(|scope| scope.includes(address))
            };
            let locals = (0..variables.len())
                .filter(is_here)
                .take(MAX_VISIBLE)
                .collect();
            match parts.last_mut() {
                Some(last) if last.locals == locals => continue,
                Some(last) => last.addresses.end = address,
                None => {}
            }
            parts.push(Self {
                addresses: address..self.addresses.end,
                positions: self.positions.clone(),
                locals,
            });
        }
        parts
    }
}

/// Code with no origin joins its neighbour. Library code that was inlined into the author's counts
/// as the author's line, so that `step` does not wander through iterators.
fn stretches<'a>(debug: &'a DebugInfo, routine: &Routine) -> Vec<Stretch<'a>> {
    let mut stretches: Vec<Stretch> = Vec::new();
    for row in &routine.rows {
        let mut positions: Vec<_> = (row.origin.into_iter())
            .flat_map(|origin| debug.sources.positions(origin))
            .collect();
        positions.reverse();
        if let Some(own) = positions.iter().rposition(|at| !at.file.is_library) {
            positions.truncate(own + 1);
        }
        if positions.is_empty() {
            continue;
        }
        let mut addresses = routine.addresses.clone();
        if let Some(previous) = stretches.last_mut() {
            (previous.addresses.end, addresses.start) = (row.address, row.address);
        }
        stretches.push(Stretch {
            addresses,
            positions,
            locals: Vec::new(),
        });
    }
    stretches
}

/// `a::<b::C as D>::e` has the namespaces `a` and `<b::C as D>`, and the name `e`.
fn split_path(path: &str) -> (Vec<&str>, &str) {
    let (mut namespaces, mut start) = (Vec::new(), 0);
    for (end, separator) in path.match_indices("::").take(MAX_NAMESPACES) {
        let part = &path[start..end];
        if part.matches('<').count() <= part.matches('>').count() {
            namespaces.push(part);
            start = end + separator.len();
        }
    }
    (namespaces, &path[start..])
}

fn address(address: u32) -> Address {
    Address::Constant(address.into())
}

fn extent(code: &Range<u32>) -> [(DwAt, Value); 2] {
    [
        (gimli::DW_AT_low_pc, Value::Address(address(code.start))),
        (gimli::DW_AT_high_pc, Value::Udata(code.len() as u64)),
    ]
}

struct Unit<'a> {
    dwarf: DwarfUnit,
    /// The address that lists of ranges count from.
    base: u32,
    folder: &'a Path,
    files: HashMap<&'a str, FileId>,
    namespaces: HashMap<(UnitEntryId, &'a str), UnitEntryId>,
    functions: HashMap<&'a str, UnitEntryId>,
    console: &'a Console,
    tables: &'a Variables,
    types: Types,
}

impl<'a> Unit<'a> {
    fn new(console: &'a Console, folder: &'a Path) -> Self {
        let (folder_name, tables) = (
            folder.to_string_lossy(),
            console.cartridge().program.variables(),
        );
        let mut dwarf = DwarfUnit::new(ENCODING);
        dwarf.unit.line_program = LineProgram::new(
            ENCODING,
            LineEncoding::default(),
            LineString::String(folder_name.as_bytes().into()),
            None,
            LineString::String(UNIT_NAME.into()),
            None,
        );
        let root = dwarf.unit.get_mut(dwarf.unit.root());
        root.set(gimli::DW_AT_name, text(UNIT_NAME));
        root.set(gimli::DW_AT_comp_dir, text(&folder_name));
        // Rust suits a build that is all variables, and C++ has casts for looking at bare memory.
        let language = match tables.is_debug_build {
            true => gimli::DW_LANG_Rust,
            false => gimli::DW_LANG_C_plus_plus,
        };
        root.set(gimli::DW_AT_language, Value::Language(language));
        Self {
            types: Types::add_to(&mut dwarf.unit, tables),
            console,
            tables,
            dwarf,
            base: 0,
            folder,
            files: HashMap::new(),
            namespaces: HashMap::new(),
            functions: HashMap::new(),
        }
    }

    fn add(
        &mut self,
        parent: UnitEntryId,
        tag: DwTag,
        attributes: impl IntoIterator<Item = (DwAt, Value)>,
    ) -> UnitEntryId {
        add(&mut self.dwarf.unit, parent, tag, attributes)
    }

    /// Adds an item within the namespaces of its path.
    fn add_named(
        &mut self,
        path: &'a str,
        tag: DwTag,
        attributes: impl IntoIterator<Item = (DwAt, Value)>,
    ) -> UnitEntryId {
        let (namespaces, name) = split_path(path);
        let mut parent = self.dwarf.unit.root();
        for namespace in namespaces {
            let key = (parent, namespace);
            if !self.namespaces.contains_key(&key) {
                let name = [(gimli::DW_AT_name, text(namespace))];
                let entry = self.add(parent, gimli::DW_TAG_namespace, name);
                self.namespaces.insert(key, entry);
            }
            parent = self.namespaces[&key];
        }
        let common = [
            (gimli::DW_AT_name, text(name)),
            (gimli::DW_AT_external, Value::Flag(true)),
        ];
        self.add(parent, tag, common.into_iter().chain(attributes))
    }

    /// The attribute by which a copy of a function's code names the function.
    fn copy_of(&mut self, path: &'a str) -> (DwAt, Value) {
        if !self.functions.contains_key(path) {
            let inlined = [(gimli::DW_AT_inline, Value::Inline(gimli::DW_INL_inlined))];
            let entry = self.add_named(path, gimli::DW_TAG_subprogram, inlined);
            self.functions.insert(path, entry);
        }
        let function = Value::UnitRef(self.functions[path]);
        (gimli::DW_AT_abstract_origin, function)
    }

    fn file(&mut self, file: &'a SourceFile) -> FileId {
        *self.files.entry(&file.path).or_insert_with(|| {
            // Whatever the path says, the file stays within the folder.
            let path: PathBuf = (Path::new(&clean(&file.path)).components())
                .filter(|part| matches!(part, Component::Normal(_)))
                .collect();
            let name = clean(&path.to_string_lossy());
            let copy = self.folder.join(&name);
            if !file.text.is_empty()
                && let Err(error) = fs::create_dir_all(copy.parent().unwrap_or(self.folder))
                    .and_then(|()| fs::write(&copy, &file.text))
            {
                terminal::warn(format!("gdb will not have the text of {name}: {error}"));
            }
            let lines = &mut self.dwarf.unit.line_program;
            lines.add_file(
                LineString::String(name.into()),
                lines.default_directory(),
                None,
            )
        })
    }

    fn add_routine(&mut self, routine: &Routine<'a>, stretches: &[Stretch<'a>]) {
        if stretches.is_empty() {
            return;
        }
        let Range { start, end } = routine.addresses;
        // `break` and `step` stop where the first range begins, which is past the parameters' stores.
        let variables = &self.tables.variables;
        let has_parameters = |it: &Stretch| it.parameters(variables, 0).next().is_some();
        let extent = match stretches.iter().position(has_parameters) {
            Some(body) if self.tables.is_debug_build => {
                let turned = Vec::from_iter(stretches[body..].iter().chain(&stretches[..body]));
                vec![self.ranges(&turned)]
            }
            _ => extent(&routine.addresses).into(),
        };
        let entry = self.add_named(routine.name, gimli::DW_TAG_subprogram, extent);
        self.add_call(entry, &stretches.iter().collect::<Vec<_>>(), 0);

        (self.dwarf.unit.line_program).begin_sequence(Some(address(start)));
        let mut previous = None;
        for stretch in stretches {
            let position = stretch.positions[stretch.positions.len() - 1];
            let file = self.file(position.file);
            let line = Some((file, position.line));
            if std::mem::replace(&mut previous, line) != line {
                let lines = &mut self.dwarf.unit.line_program;
                let row = lines.row();
                row.address_offset = (stretch.addresses.start - start).into();
                (row.file, row.line) = (file, position.line.into());
                lines.generate_row();
            }
        }
        (self.dwarf.unit.line_program).end_sequence((end - start).into());
    }

    fn ranges(&mut self, stretches: &[&Stretch]) -> (DwAt, Value) {
        let ranges = stretches
            .chunk_by(|first, second| first.addresses.end == second.addresses.start)
            .map(|run| write::Range::OffsetPair {
                begin: (run[0].addresses.start - self.base).into(),
                end: (run[run.len() - 1].addresses.end - self.base).into(),
            });
        let ranges = self.dwarf.unit.ranges.add(RangeList(ranges.collect()));
        (gimli::DW_AT_ranges, Value::RangeListRef(ranges))
    }

    /// Adds what is inside a call that is `depth` inlined calls deep.
    fn add_call(&mut self, entry: UnitEntryId, stretches: &[&Stretch<'a>], depth: usize) {
        let (tables, mut parameters) = (self.tables, Vec::<(&Variable, Vec<_>)>::new());
        for stretch in stretches {
            for variable in stretch.parameters(&tables.variables, depth) {
                let Range { start, end } = stretch.addresses;
                let stack = stack_depth(self.console, start).unwrap_or(0);
                let size = tables.ty(variable.ty).map_or(0, |ty| ty.size);
                let place = write::Location::OffsetPair {
                    begin: (start - self.base).into(),
                    end: (end - self.base).into(),
                    data: location(variable, size, stack),
                };
                match parameters
                    .iter_mut()
                    .find(|(it, _)| it.name == variable.name)
                {
                    Some((_, places)) => places.push(place),
                    None => parameters.push((variable, vec![place])),
                }
            }
        }
        for (variable, places) in parameters {
            let places = self.dwarf.unit.locations.add(write::LocationList(places));
            let attributes = [
                (gimli::DW_AT_name, text(&variable.name)),
                (gimli::DW_AT_location, Value::LocationListRef(places)),
            ];
            let ty = self.types.get(variable.ty).map(of_type);
            self.add(
                entry,
                gimli::DW_TAG_formal_parameter,
                attributes.into_iter().chain(ty),
            );
        }
        self.add_locals(entry, stretches, depth, 0);
    }

    /// Gives each local of a call that is `depth` calls deep a block inside that of the one before,
    /// from the local with index `first` on.
    fn add_locals(
        &mut self,
        parent: UnitEntryId,
        stretches: &[&Stretch<'a>],
        depth: usize,
        first: usize,
    ) {
        let variables = &self.tables.variables;
        let is_next = |&index: &usize| {
            let scope = variables[index].scope.as_ref();
            index >= first && scope.is_some_and(|it| it.depth as usize == depth && !it.is_parameter)
        };
        let mut by_next: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &stretch in stretches {
            let next = stretch.locals.iter().copied().find(is_next);
            by_next.entry(next).or_default().push(stretch);
        }
        for (next, stretches) in by_next {
            let Some(index) = next else {
                self.add_inlined_calls(parent, &stretches, depth);
                continue;
            };
            let ranges = self.ranges(&stretches);
            let block = self.add(parent, gimli::DW_TAG_lexical_block, [ranges]);
            let stack = stack_depth(self.console, stretches[0].addresses.start).unwrap_or(0);
            if let Some(attributes) = self.type_and_location(&variables[index], stack) {
                let name = (gimli::DW_AT_name, text(&variables[index].name));
                self.add(
                    block,
                    gimli::DW_TAG_variable,
                    attributes.into_iter().chain([name]),
                );
            }
            self.add_locals(block, &stretches, depth, index + 1);
        }
    }

    /// Adds the calls that were inlined into `parent`, which is itself `depth` calls deep.
    fn add_inlined_calls(&mut self, parent: UnitEntryId, stretches: &[&Stretch<'a>], depth: usize) {
        let mut calls: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &stretch in stretches {
            if let [site, callee, ..] = stretch.positions[depth..] {
                let call = (&site.file.path, site.line, site.column, callee.function);
                calls.entry(call).or_default().push(stretch);
            }
        }
        for ((_, line, _, callee), stretches) in calls {
            let file = self.file(stretches[0].positions[depth].file);
            let attributes = [
                self.copy_of(callee),
                self.ranges(&stretches),
                (gimli::DW_AT_call_file, Value::FileIndex(Some(file))),
                (gimli::DW_AT_call_line, Value::Udata(line.into())),
            ];
            let entry = self.add(parent, gimli::DW_TAG_inlined_subroutine, attributes);
            self.add_call(entry, &stretches, depth + 1);
        }
    }

    fn type_and_location(
        &self,
        variable: &Variable,
        stack_depth: u32,
    ) -> Option<[(DwAt, Value); 2]> {
        let location = location(variable, self.tables.ty(variable.ty)?.size, stack_depth);
        Some([
            of_type(self.types.get(variable.ty)?),
            (gimli::DW_AT_location, Value::Exprloc(location)),
        ])
    }

    fn add_untyped(&mut self, symbol: &'a Symbol) {
        let mut location = Expression::new();
        location.op_addr(address(symbol.address));
        let attributes = [
            of_type(self.types.of_size(&mut self.dwarf.unit, symbol.size)),
            (gimli::DW_AT_location, Value::Exprloc(location)),
        ];
        self.add_named(&symbol.name, gimli::DW_TAG_variable, attributes);
    }
}
