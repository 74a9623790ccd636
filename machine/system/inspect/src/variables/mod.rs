//! The program's variables by name and type: a tree to browse, paths into it, and edits.

mod calls;
mod literal;
mod path;

use std::collections::HashSet;
use std::fmt;
use std::ops::Range;

use x4k_cart::debug::{self, Home, Look, Reader, Shape, Style, Unreadable, Value, Variable};
use x4k_cart::printable_line;
use x4k_console::Console;

use calls::Call;
pub use calls::stack_depth;
pub use literal::Edit;

/// The most that [`Variables::debug`] gives.
const MAX_TEXT_BYTES: usize = 16 << 20;
/// How many nodes a search looks at.
const MAX_SEARCHED: usize = 20_000;
/// References may lead in a circle.
const MAX_REFERENCES: usize = 8;

/// A view of a console as it is now. It is cheap to make.
pub struct Variables<'a> {
    console: &'a Console,
    tables: &'a debug::Variables,
    /// In a release build, the only RAM that is known to be up to date, in order of address.
    kept: Vec<(u32, &'a Variable)>,
}

/// A call of one of the author's functions, inlined or not.
#[derive(Clone, Debug)]
pub struct Frame {
    pub function: String,
    pub file: String,
    pub line: u32,
    /// Those that are in scope and not hidden by another, in order of declaration.
    pub locals: Vec<Node>,
}

/// A variable, or a part of one. A reference stands for what it leads to. Its texts are safe for
/// a terminal.
#[derive(Clone, Debug)]
pub struct Node {
    pub name: String,
    /// What [`Variables::find`] takes.
    pub path: String,
    pub type_name: String,
    pub address: u32,
    pub size: u32,
    pub is_editable: bool,
    value: Result<Value, Unreadable>,
    /// The program keeps the value in registers, and this is a copy for the debugger.
    is_copy: bool,
}

/// It prints as a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl Error {
    fn new(message: impl AsRef<str>) -> Self {
        Self(printable_line(message.as_ref()))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

impl<'a> Variables<'a> {
    pub fn of(console: &'a Console) -> Self {
        let tables = &**console.cartridge().program.variables();
        let mut kept = Vec::new();
        for variable in tables.variables.iter().filter(|_| !tables.is_debug_build) {
            if let Home::Address(address) = variable.home {
                kept.push((address, variable));
            }
        }
        kept.sort_by_key(|&(address, variable)| {
            (address, tables.ty(variable.ty).map(|it| it.size))
        });
        Self {
            console,
            tables,
            kept,
        }
    }

    /// Only then are all variables known.
    pub fn is_debug_build(&self) -> bool {
        self.tables.is_debug_build
    }

    fn byte(&self, address: u32) -> Result<u8, Unreadable> {
        let byte = self.console.peek(address).ok_or(Unreadable::Unmapped)?;
        if self.is_debug_build() || !self.console.layout().ram.contains(&address) {
            return Ok(byte);
        }
        let before = &self.kept[..self.kept.partition_point(|&(start, _)| start <= address)];
        let is_kept = before.last().is_some_and(|&(start, variable)| {
            let (offset, ty) = (address - start, self.tables.ty(variable.ty));
            ty.is_some_and(|ty| offset < ty.size) && variable.keeps(offset)
        });
        is_kept.then_some(byte).ok_or(Unreadable::OptimisedOut)
    }

    fn read<T>(&self, work: impl FnOnce(Reader) -> T) -> T {
        work(Reader {
            tables: self.tables,
            memory: &|address| self.byte(address),
        })
    }

    fn shape(&self, value: Value) -> Option<&'a Shape> {
        Some(&self.tables.ty(value.ty)?.shape)
    }

    fn node(&self, name: &str, path: String, declared: Value, mut is_copy: bool) -> Node {
        let mut value = Ok(declared);
        for _ in 0..MAX_REFERENCES {
            let Ok(outer) = value else { break };
            match self.shape(outer) {
                Some(Shape::Reference(_)) => {
                    let target = self.read(|reader| reader.target(outer));
                    (value, is_copy) = (target.and_then(|it| it.ok_or(Unreadable::Damaged)), false);
                }
                Some(Shape::Record(record))
                    if record.look == Look::Transparent
                        && let Some(only) =
                            record.variants.first().and_then(|it| it.fields.first()) =>
                {
                    value = Ok(outer.field(only))
                }
                _ => break,
            }
        }
        let address = value.map_or(declared.address, |value| value.address);
        let size = (value.and_then(|value| self.read(|reader| reader.size(value)))).unwrap_or(0);
        let type_name = self.tables.ty(declared.ty).map_or("", |ty| &ty.name);
        Node {
            name: printable_line(name),
            path: printable_line(&path),
            type_name: printable_line(type_name),
            address,
            size,
            is_editable: size > 0 && !is_copy && self.console.layout().ram.contains(&address),
            value,
            is_copy,
        }
    }

    /// Those that can change come first.
    pub fn statics(&self) -> Vec<Node> {
        let statics = self.tables.variables.iter().filter(|it| it.scope.is_none());
        let node = |variable: &Variable| {
            let value = self.locate(variable, 0)?;
            Some(self.node(&variable.name, variable.name.clone(), value, false))
        };
        let mut nodes: Vec<_> = statics.filter_map(node).collect();
        nodes.sort_by_key(|node| !node.is_editable);
        nodes
    }

    fn locate(&self, variable: &Variable, return_address_at: u32) -> Option<Value> {
        let in_frame = |offset| return_address_at.wrapping_add_signed(offset);
        let address = match variable.home {
            Home::Address(address) => address,
            Home::Frame(offset) => in_frame(offset),
            Home::BehindFrame(offset) => self.console.peek_long(in_frame(offset))?,
        };
        Some(Value::new(variable.ty, address))
    }

    /// Innermost first. The paths of a function's outer calls have `#2` and so on after its name.
    pub fn frames(&self) -> Vec<Frame> {
        let (debug, mut frames) = (&self.console.cartridge().debug, Vec::<Frame>::new());
        for call in calls::calls(self.console) {
            let row = debug.row_at(call.address);
            let origin = row.filter(|_| self.console.layout().program.contains(&call.address));
            let origin = origin.and_then(|row| row.origin).into_iter();
            let positions: Vec<_> = origin.flat_map(|it| debug.sources.positions(it)).collect();
            let inlined = positions.iter().rev().zip(0..positions.len()).rev();
            for (position, depth) in inlined.filter(|(it, _)| !it.file.is_library) {
                let function = printable_line(position.function);
                let prefix = match frames.iter().filter(|it| it.function == function).count() {
                    0 => function.clone(),
                    inner => format!("{function}#{}", inner + 1),
                };
                frames.push(Frame {
                    locals: self.locals(call, depth, &prefix),
                    function,
                    file: printable_line(&position.file.path),
                    line: position.line,
                });
            }
            if frames.len() >= calls::MAX_CALLS {
                break;
            }
        }
        frames
    }

    fn locals(&self, call: Call, depth: usize, prefix: &str) -> Vec<Node> {
        let (mut locals, mut names) = (Vec::new(), HashSet::new());
        for variable in self.tables.variables.iter().rev() {
            if let Some(scope) = &variable.scope
                && scope.depth as usize == depth
                && scope.includes(call.address)
                && names.insert(&variable.name)
                && let Some(value) = self.locate(variable, call.return_address_at)
            {
                let path = format!("{prefix}::{}", variable.name);
                locals.push(self.node(&variable.name, path, value, scope.is_copy));
            }
        }
        locals.reverse();
        locals
    }

    fn fields(&self, value: Value) -> &'a [debug::Field] {
        match self.shape(value) {
            Some(Shape::Record(record)) if record.look != Look::Fixed => self
                .read(|reader| reader.variant(value, record))
                .map_or(&[], |variant| &variant.fields),
            _ => &[],
        }
    }

    fn elements(&self, value: Value) -> Option<debug::Elements> {
        self.read(|reader| reader.elements(value)).ok()?
    }

    /// The fields of the variant that it is now, or its elements.
    pub fn child_count(&self, node: &Node) -> usize {
        let Ok(value) = node.value else { return 0 };
        (self.elements(value)).map_or(self.fields(value).len(), |it| it.count as usize)
    }

    /// Those of the range that exist.
    pub fn children(&self, node: &Node, range: Range<usize>) -> Vec<Node> {
        let Ok(value) = node.value else {
            return Vec::new();
        };
        let elements = self.elements(value);
        let child = |index: usize| match elements {
            Some(elements) => {
                let (name, element) = (format!("[{index}]"), elements.at(index as u32));
                self.node(&name, format!("{}{name}", node.path), element, node.is_copy)
            }
            None => {
                let field = &self.fields(value)[index];
                let path = format!("{}.{}", node.path, field.name);
                self.node(&field.name, path, value.field(field), node.is_copy)
            }
        };
        (range.start..range.end.min(self.child_count(node)))
            .map(child)
            .collect()
    }

    fn format(&self, node: &Node, style: Style, most: usize) -> String {
        match node.value {
            Ok(value) => self.read(|reader| reader.format(value, style, most)),
            Err(problem) => problem.to_string(),
        }
    }

    /// One line that is safe for a terminal, with each `Fixed` as a number.
    pub fn summary(&self, node: &Node, max_chars: usize) -> String {
        let style = Style {
            shows_fractions: true,
            ..Style::DEBUG
        };
        printable_line(&self.format(node, style, max_chars.saturating_sub(1)))
    }

    /// As `{:?}` or `{:#?}` prints it, were `Debug` derived. A stranger's file may put any text here.
    pub fn debug(&self, node: &Node, pretty: bool) -> String {
        let style = if pretty { Style::PRETTY } else { Style::DEBUG };
        self.format(node, style, MAX_TEXT_BYTES)
    }

    /// The variables and fields whose names contain the text, in any letter case, nearest the top
    /// first. Of an array it looks into the first element.
    pub fn search(&self, text: &str, limit: usize) -> Vec<Node> {
        let frames = self.frames().into_iter().rev();
        let mut nodes: Vec<_> = frames
            .flat_map(|it| it.locals)
            .chain(self.statics())
            .collect();
        let (text, mut seen, mut found) = (text.to_lowercase(), HashSet::new(), Vec::new());
        for next in 0..MAX_SEARCHED {
            let Some(node) = nodes.get(next).filter(|_| found.len() < limit).cloned() else {
                break;
            };
            let is_new = node.value.map_or(true, |value| seen.insert(value));
            if is_new && node.name.to_lowercase().contains(&text) {
                found.push(node.clone());
            }
            let is_array = node.value.is_ok_and(|value| self.elements(value).is_some());
            let room = MAX_SEARCHED.saturating_sub(nodes.len());
            if is_new && node.path.len() < path::MAX_BYTES {
                nodes.extend(self.children(&node, 0..if is_array { 1 } else { room }));
            }
        }
        found
    }
}
