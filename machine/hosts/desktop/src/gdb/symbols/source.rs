//! The game's source in DWARF: lines, functions, inlined calls and statics.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use gimli::write::{
    self, Address, AttributeValue as Value, DwarfUnit, Expression, FileId, LineProgram, LineString,
    RangeList, UnitEntryId,
};
use gimli::{DwAt, DwTag, LineEncoding};
use x4k_cart::debug::{DebugInfo, Position, SourceFile, Symbol, SymbolKind};

use super::{ENCODING, Routine, clean};
use crate::terminal;

const UNIT_NAME: &str = "game";
/// What is nested deeper in a path stays part of its last name.
const MAX_NAMESPACES: usize = 16;

/// Also writes the files that the lines are in, under `folder`.
pub fn describe(debug: &DebugInfo, routines: &[Routine], folder: &Path) -> DwarfUnit {
    let mut unit = Unit::new(folder);
    if let (Some(first), Some(last)) = (routines.first(), routines.last()) {
        let code = first.addresses.start..last.addresses.end;
        let root = unit.dwarf.unit.get_mut(unit.dwarf.unit.root());
        for (name, value) in extent(&code) {
            root.set(name, value);
        }
        unit.base = code.start;
    }
    for routine in routines {
        unit.add_routine(routine, &stretches(debug, routine));
    }
    for symbol in &debug.symbols {
        if symbol.kind != SymbolKind::Function {
            unit.add_static(symbol);
        }
    }
    unit.dwarf
}

/// Code that comes from one place.
struct Stretch<'a> {
    addresses: Range<u32>,
    /// The inlined calls that lead to the place, outermost first, and then the place. Never empty.
    positions: Vec<Position<'a>>,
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

fn text(name: &str) -> Value {
    Value::String(clean(name).into())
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
    /// By size in bytes.
    types: HashMap<u32, UnitEntryId>,
}

impl<'a> Unit<'a> {
    fn new(folder: &'a Path) -> Self {
        let folder_name = folder.to_string_lossy();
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
        // In C++ gdb finds `Ball::bounce` by `bounce` alone, and has casts for looking at memory.
        let language = Value::Language(gimli::DW_LANG_C_plus_plus);
        root.set(gimli::DW_AT_language, language);
        Self {
            dwarf,
            base: 0,
            folder,
            files: HashMap::new(),
            namespaces: HashMap::new(),
            functions: HashMap::new(),
            types: HashMap::new(),
        }
    }

    fn add(
        &mut self,
        parent: UnitEntryId,
        tag: DwTag,
        attributes: impl IntoIterator<Item = (DwAt, Value)>,
    ) -> UnitEntryId {
        let entry = self.dwarf.unit.add(parent, tag);
        for (name, value) in attributes {
            self.dwarf.unit.get_mut(entry).set(name, value);
        }
        entry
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
        let extent = extent(&routine.addresses);
        let entry = self.add_named(routine.name, gimli::DW_TAG_subprogram, extent);
        self.add_inlined_calls(entry, &stretches.iter().collect::<Vec<_>>(), 0);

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
            let ranges = stretches
                .chunk_by(|first, second| first.addresses.end == second.addresses.start)
                .map(|run| write::Range::OffsetPair {
                    begin: (run[0].addresses.start - self.base).into(),
                    end: (run[run.len() - 1].addresses.end - self.base).into(),
                });
            let ranges = self.dwarf.unit.ranges.add(RangeList(ranges.collect()));
            let file = self.file(stretches[0].positions[depth].file);
            let attributes = [
                self.copy_of(callee),
                (gimli::DW_AT_ranges, Value::RangeListRef(ranges)),
                (gimli::DW_AT_call_file, Value::FileIndex(Some(file))),
                (gimli::DW_AT_call_line, Value::Udata(line.into())),
            ];
            let entry = self.add(parent, gimli::DW_TAG_inlined_subroutine, attributes);
            self.add_inlined_calls(entry, &stretches, depth + 1);
        }
    }

    fn add_static(&mut self, symbol: &'a Symbol) {
        let mut location = Expression::new();
        location.op_addr(address(symbol.address));
        let attributes = [
            self.type_of_size(symbol.size),
            (gimli::DW_AT_location, Value::Exprloc(location)),
        ];
        self.add_named(&symbol.name, gimli::DW_TAG_variable, attributes);
    }

    /// A cartridge has no types, so a static is an unsigned number or an array of bytes.
    fn type_of_size(&mut self, size: u32) -> (DwAt, Value) {
        if !self.types.contains_key(&size) {
            let root = self.dwarf.unit.root();
            let entry = if matches!(size, 1 | 2 | 4) {
                let attributes = [
                    (gimli::DW_AT_name, text(&format!("u{}", size * 8))),
                    (gimli::DW_AT_byte_size, Value::Udata(size.into())),
                    (
                        gimli::DW_AT_encoding,
                        Value::Encoding(gimli::DW_ATE_unsigned),
                    ),
                ];
                self.add(root, gimli::DW_TAG_base_type, attributes)
            } else {
                let byte = self.type_of_size(1);
                let array = self.add(root, gimli::DW_TAG_array_type, [byte]);
                let count = (gimli::DW_AT_count, Value::Udata(size.into()));
                self.add(array, gimli::DW_TAG_subrange_type, [count]);
                array
            };
            self.types.insert(size, entry);
        }
        (gimli::DW_AT_type, Value::UnitRef(self.types[&size]))
    }
}
