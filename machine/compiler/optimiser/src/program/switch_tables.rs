//! Turns a switch that only chooses constants into a table.

use x4k_ir::{
    BinaryOp, Block, Condition, Edge, FuncId, Function, Global, GlobalId, Module, Op, Relocation,
    Section, Symbol, Table, Terminator, Type, UnaryOp, Value,
};

use crate::facts::{Facts, Local};
use crate::support::address::Datum;
use crate::support::edit::Emitter;
use crate::support::query::is_undefined;

const MIN_CASES: usize = 2;
/// What one case costs as code: a comparison, a branch and a jump.
const BYTES_PER_CASE: u32 = 6;
const BYTES_PER_LOOKUP: u32 = 8;

/// Returns the functions that changed.
pub fn tabulate_switches(module: &mut Module, facts: &Facts) -> Vec<FuncId> {
    let mut changed = Vec::new();
    for &id in &facts.graph.bottom_up {
        let function = &mut module.functions[id];
        for block in function.blocks.keys() {
            if let Some(lookup) = Lookup::of(function, block, facts.local(id)) {
                lookup.emit(function, &mut module.globals, block);
                changed.push(id);
            }
        }
    }
    changed
}

enum Column {
    Same(Value),
    /// `first + index * step`.
    Line {
        ty: Type,
        first: u32,
        step: u32,
    },
    Entries(Type, Vec<Datum>),
}

struct Lookup {
    value: Value,
    length: u32,
    target: Block,
    columns: Vec<Column>,
    /// For values past the table, if there are any.
    beyond: Option<Edge>,
}

fn entry(function: &Function, value: Value) -> Option<Datum> {
    Datum::of(function, value).or_else(|| is_undefined(function, value).then(Datum::default))
}

impl Column {
    fn of(function: &Function, args: &[Value]) -> Option<Self> {
        let ty = function.ty(args[0]);
        if args.iter().all(|&arg| arg == args[0]) {
            return Some(Self::Same(args[0]));
        }
        let entries: Vec<_> = args
            .iter()
            .map(|&arg| entry(function, arg))
            .collect::<Option<_>>()?;
        let (first, step) = (
            entries[0].bits,
            entries[1].bits.wrapping_sub(entries[0].bits),
        );
        let on_line = |(entry, index): (&Datum, u32)| {
            entry.bits == first.wrapping_add(index.wrapping_mul(step)) & ty.mask()
        };
        if ty != Type::Ptr && entries.iter().zip(0..).all(on_line) {
            return Some(Self::Line { ty, first, step });
        }
        Some(Self::Entries(ty, entries))
    }

    /// The narrowest type that holds the entries when extended by its sign.
    fn stored_type(ty: Type, entries: &[Datum]) -> Type {
        let holds = |narrow: &Type| {
            entries
                .iter()
                .all(|entry| narrow.signed(entry.bits) == ty.signed(entry.bits))
        };
        [Type::I8, Type::I16]
            .into_iter()
            .filter(|&narrow| narrow < ty && ty != Type::Ptr)
            .find(holds)
            .unwrap_or(ty)
    }

    /// What it saves over setting the value in each case, less what it costs.
    fn saving(&self, cases: u32) -> i64 {
        let (gone, added) = match self {
            Self::Same(_) => (0, 0),
            Self::Line { .. } => (2 * cases, 4),
            Self::Entries(ty, entries) => {
                let bytes = Self::stored_type(*ty, entries).bytes();
                (
                    bytes.min(2) * 2 * cases,
                    BYTES_PER_LOOKUP + bytes * entries.len() as u32,
                )
            }
        };
        i64::from(gone) - i64::from(added)
    }
}

impl Lookup {
    fn of(function: &Function, block: Block, local: &Local) -> Option<Self> {
        let Terminator::Switch {
            value,
            ref cases,
            ref otherwise,
        } = function.blocks[block].terminator
        else {
            return None;
        };
        let last = cases
            .iter()
            .map(|&(case, _)| case)
            .max()
            .filter(|&last| last < 255 && cases.len() >= MIN_CASES)?;
        let greatest = local.value(function, value).range.bounds(false).1;
        let target = cases[0].1.block;
        let takes_all = otherwise.block == target && greatest <= i64::from(last) + 3;
        let length = if takes_all {
            last.max(greatest as u32) + 1
        } else {
            last + 1
        };
        let edge_for = |index| {
            cases
                .iter()
                .find(|(case, _)| *case == index)
                .map_or(otherwise, |(_, edge)| edge)
        };
        let edges: Vec<_> = (0..length).map(edge_for).collect();
        if edges.iter().any(|edge| edge.block != target) {
            return None;
        }
        let column = |index| {
            Column::of(
                function,
                &edges
                    .iter()
                    .map(|edge| edge.args[index])
                    .collect::<Vec<_>>(),
            )
        };
        let columns: Vec<_> = (0..function.blocks[target].params.len())
            .map(column)
            .collect::<Option<_>>()?;
        let beyond = (greatest >= length.into()).then(|| otherwise.clone());
        let tests = cases.len() as u32 - u32::from(beyond.is_some());
        let saving = columns
            .iter()
            .map(|column| column.saving(tests + 1))
            .sum::<i64>();
        (saving + i64::from(tests * BYTES_PER_CASE) > 0).then_some(Self {
            value,
            length,
            target,
            columns,
            beyond,
        })
    }

    fn emit(self, function: &mut Function, globals: &mut Table<GlobalId, Global>, block: Block) {
        let inside = function.add_block();
        function.blocks[inside].terminator_origin = function.blocks[block].terminator_origin;
        function.blocks[block].terminator = match self.beyond {
            None => Terminator::Jump(inside.into()),
            Some(otherwise) => Emitter::append(function, block, |emitter| {
                let length = emitter.constant(emitter.function.ty(self.value), self.length);
                let condition = emitter.compare(Condition::LtU, self.value, length);
                Terminator::Branch {
                    condition,
                    then: inside.into(),
                    otherwise,
                }
            }),
        };
        let args = Emitter::append(function, inside, |emitter| {
            let look_up = |column| match column {
                Column::Same(value) => value,
                Column::Line { ty, first, step } => {
                    let index = emitter.resize(self.value, ty);
                    let scaled = emitter.with_constant(BinaryOp::Mul, index, step);
                    emitter.with_constant(BinaryOp::Add, scaled, first)
                }
                Column::Entries(ty, entries) => {
                    let stored = Column::stored_type(ty, &entries);
                    let id = globals.push(table(&emitter.function.name, stored, &entries));
                    let start = emitter.value(Op::Address(Symbol::Global(id)), Type::Ptr);
                    let index = emitter.resize(self.value, Type::I16);
                    let bytes = emitter.with_constant(BinaryOp::Mul, index, stored.bytes());
                    let address = emitter.value(Op::Offset(start, bytes), Type::Ptr);
                    let entry = emitter.load(address, 0, stored);
                    emitter.convert(entry, ty, UnaryOp::SignExtend)
                }
            };
            self.columns.into_iter().map(look_up).collect()
        });
        function.blocks[inside].terminator = Terminator::Jump(Edge {
            block: self.target,
            args,
        });
    }
}

fn table(owner: &str, ty: Type, entries: &[Datum]) -> Global {
    let width = ty.bytes();
    let relocation = |(entry, index): (&Datum, u32)| {
        Some(Relocation {
            offset: index * width,
            symbol: entry.symbol?,
        })
    };
    Global {
        name: format!("{owner}::table"),
        section: Section::Constant,
        bytes: entries
            .iter()
            .flat_map(|entry| {
                entry
                    .bits
                    .to_be_bytes()
                    .into_iter()
                    .skip(4 - width as usize)
            })
            .collect(),
        align: width.min(2),
        relocations: entries.iter().zip(0..).filter_map(relocation).collect(),
    }
}
