//! A whole program.

use crate::{FuncId, Function, GlobalId, MessageId, SourceMap, Table};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Symbol {
    Function(FuncId),
    Global(GlobalId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Section {
    /// Read-only, in the program.
    Constant,
    /// In RAM. Initial contents other than zeros cost program bytes.
    Variable,
    /// Read-only, in the asset bank. It may not hold a function's address.
    Asset,
}

/// The symbol's address is added to the long word at `offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Relocation {
    pub offset: u32,
    pub symbol: Symbol,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Global {
    pub name: String,
    pub section: Section,
    /// The initial contents, whole. Padding is 0.
    pub bytes: Vec<u8>,
    /// 1 or 2.
    pub align: u32,
    pub relocations: Vec<Relocation>,
}

/// Only what `entry` and `exports` reach is part of the program.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Module {
    pub functions: Table<FuncId, Function>,
    pub globals: Table<GlobalId, Global>,
    /// What each panic says. The texts ride in the debug info, outside the budget.
    pub messages: Table<MessageId, String>,
    pub sources: SourceMap,
    /// A game's `main`, which takes and returns nothing. The firmware has none.
    pub entry: Option<FuncId>,
    /// The firmware's calls, by number. A game has none.
    pub exports: Vec<(u16, FuncId)>,
}
