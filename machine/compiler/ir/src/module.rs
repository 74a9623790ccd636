//! A whole program.

use std::collections::BTreeSet;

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

impl Module {
    /// The entry and the exports.
    pub fn roots(&self) -> impl Iterator<Item = FuncId> {
        let exports = self.exports.iter().map(|&(_, function)| function);
        self.entry.into_iter().chain(exports)
    }

    /// Everything that is part of the program, in order of id.
    pub fn reached(&self) -> Vec<Symbol> {
        let mut reached = BTreeSet::new();
        let mut pending: Vec<_> = self.roots().map(Symbol::Function).collect();
        while let Some(symbol) = pending.pop() {
            if !reached.insert(symbol) {
                continue;
            }
            match symbol {
                Symbol::Global(id) => {
                    let global = self.globals.get(id).into_iter();
                    let relocations = global.flat_map(|global| &global.relocations);
                    pending.extend(relocations.map(|relocation| relocation.symbol));
                }
                Symbol::Function(id) => {
                    let Some(function) = self.functions.get(id) else {
                        continue;
                    };
                    for block in function.reverse_postorder() {
                        let insts = function.blocks[block].insts.iter();
                        pending.extend(insts.filter_map(|&inst| function.insts[inst].op.symbol()));
                    }
                }
            }
        }
        reached.into_iter().collect()
    }
}

/// The number that up to four bytes spell in memory.
pub fn big_endian(bytes: impl IntoIterator<Item = u8>) -> u32 {
    (bytes.into_iter()).fold(0, |bits, byte| bits << 8 | u32::from(byte))
}
