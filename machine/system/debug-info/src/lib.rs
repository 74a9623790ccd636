//! What ties 68000 addresses to source code, and memory to types.
//!
//! The compiler writes these tables and the cartridge carries them outside the budget, unseen by
//! the CPU. They are part of the cartridge format. A table read from a file may hold any index, so
//! every lookup here is checked.

#![forbid(unsafe_code)]

mod format;
mod limits;
mod message;
mod value;
mod variables;

use serde::{Deserialize, Serialize};

pub use format::Style;
pub use limits::first_entries;
pub use message::{Argument, Count, Message, Notation, Placeholder};
pub use value::{Elements, Reader, Unreadable, Value};
pub use variables::{
    Field, Home, Look, Record, Scope, Shape, Stripes, Tag, Type, TypeId, Variable, Variables,
    Variant,
};

/// Inlining deeper than this is cut short, which also ends a cycle in a damaged table.
const MAX_INLINE_DEPTH: usize = 64;

/// An index into [`SourceMap::origins`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct OriginId(pub u32);

/// A place in the source, and the call that it was inlined into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Origin {
    /// An index into [`SourceMap::files`].
    pub file: u32,
    /// From 1.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
    /// The enclosing function, as an index into [`SourceMap::function_names`].
    pub function: u32,
    pub inlined_at: Option<OriginId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceFile {
    /// Relative to the project, with `/` between folders.
    #[serde(deserialize_with = "limits::name")]
    pub path: String,
    /// Empty where the text does not ride along.
    #[serde(deserialize_with = "limits::source")]
    pub text: String,
    /// Part of `core` or the SDK, which reports pass over in favour of the author's own line.
    pub is_library: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceMap {
    #[serde(deserialize_with = "limits::table")]
    pub files: Vec<SourceFile>,
    #[serde(deserialize_with = "limits::names")]
    pub function_names: Vec<String>,
    #[serde(deserialize_with = "limits::origins")]
    pub origins: Vec<Origin>,
}

/// An [`Origin`] with its indices looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position<'a> {
    pub file: &'a SourceFile,
    pub line: u32,
    pub column: u32,
    pub function: &'a str,
}

impl<'a> Position<'a> {
    /// The line's text, if the file's text rides along.
    pub fn text(&self) -> Option<&'a str> {
        self.file.lines().nth(self.line.checked_sub(1)? as usize)
    }
}

impl SourceFile {
    /// As many lines, and as much of each, as a report may quote.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        let lines = self.text.lines().take(limits::MAX_QUOTED_LINE as usize);
        lines.map(|line| limits::clipped(line, limits::MAX_NAME_BYTES))
    }
}

impl SourceMap {
    pub fn add_origin(&mut self, origin: Origin) -> OriginId {
        self.origins.push(origin);
        OriginId(self.origins.len() as u32 - 1)
    }

    /// The names of files and functions stay, and so do line numbers, for a fault's report.
    pub fn forget_text(&mut self) {
        self.files.iter_mut().for_each(|file| file.text.clear());
    }

    /// The place itself, then each call that it was inlined into.
    pub fn positions(&self, origin: OriginId) -> impl Iterator<Item = Position<'_>> {
        let lookup = |id: OriginId| self.origins.get(id.0 as usize);
        std::iter::successors(lookup(origin), move |origin| lookup(origin.inlined_at?))
            .take(MAX_INLINE_DEPTH)
            .filter_map(|origin| {
                Some(Position {
                    file: self.files.get(origin.file as usize)?,
                    line: origin.line,
                    column: origin.column,
                    function: self.function_names.get(origin.function as usize)?,
                })
            })
    }

    /// The innermost position in the author's own code, or else the innermost of all.
    pub fn author_position(&self, origin: OriginId) -> Option<Position<'_>> {
        self.positions(origin)
            .find(|position| !position.file.is_library)
            .or_else(|| self.positions(origin).next())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SymbolKind {
    Function,
    Constant,
    Variable,
    Asset,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Symbol {
    #[serde(deserialize_with = "limits::name")]
    pub name: String,
    pub kind: SymbolKind,
    pub address: u32,
    pub size: u32,
}

impl Symbol {
    pub fn contains(&self, address: u32) -> bool {
        address.wrapping_sub(self.address) < self.size
    }
}

/// What holds for the code from `address` up to the next row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CodeRow {
    pub address: u32,
    pub origin: Option<OriginId>,
    /// Bytes from the stack pointer up to the return address, before the instruction runs.
    /// `None` where a backtrace ends, as in an interrupt handler.
    pub stack_depth: Option<u32>,
}

/// An instruction whose exception means that the program panicked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PanicSite {
    pub address: u32,
    #[serde(deserialize_with = "limits::name")]
    pub message: String,
}

/// All addresses are 24 bits wide.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DebugInfo {
    pub sources: SourceMap,
    #[serde(deserialize_with = "limits::table")]
    pub symbols: Vec<Symbol>,
    /// In order of address.
    #[serde(deserialize_with = "limits::table")]
    pub rows: Vec<CodeRow>,
    #[serde(deserialize_with = "limits::table")]
    pub panics: Vec<PanicSite>,
}

impl DebugInfo {
    pub fn symbol_at(&self, address: u32) -> Option<&Symbol> {
        self.symbols.iter().find(|symbol| symbol.contains(address))
    }

    pub fn symbol_named(&self, name: &str) -> Option<&Symbol> {
        self.symbols.iter().find(|symbol| symbol.name == name)
    }

    pub fn row_at(&self, address: u32) -> Option<&CodeRow> {
        let after = self.rows.partition_point(|row| row.address <= address);
        self.rows.get(after.checked_sub(1)?)
    }

    /// The author's line that made the instruction at `address`.
    pub fn position_at(&self, address: u32) -> Option<Position<'_>> {
        self.sources.author_position(self.row_at(address)?.origin?)
    }

    pub fn panic_at(&self, address: u32) -> Option<&str> {
        let site = self.panics.iter().find(|site| site.address == address)?;
        Some(&site.message)
    }
}
