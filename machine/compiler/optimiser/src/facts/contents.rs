//! What loads can find in memory, whatever the order of the stores.

use rustc_hash::{FxHashMap, FxHashSet};
use x4k_ir::{FuncId, Global, Module, Op, Section, Type, Value, big_endian};

use super::cycles::{Cycles, End};
use super::effects::Access;
use super::{Base, Fact, Facts, Object};
use crate::support::query::{defining_inst, is_undefined, placed_insts};
use crate::support::range::Range;

/// A table with more entries than this is not searched.
const MAX_ENTRIES: i64 = 4096;

/// Places that some stores write, all with one type.
struct Cell {
    access: Access,
    /// `None` for what is written in some other way than as integers of the access's width.
    range: Option<Range>,
    /// The constant byte that fills all of it.
    filler: Option<u8>,
}

#[derive(Default)]
pub struct Contents {
    cells: FxHashMap<Object, Vec<Cell>>,
    exposed: FxHashSet<Object>,
    is_surveyed: bool,
}

/// The stores to one cell, by function.
type Stores = Vec<(FuncId, Value, Fact)>;

impl Contents {
    pub fn new(module: &Module, facts: &Facts, exposed: &FxHashSet<Object>) -> Self {
        let mut contents = Self {
            exposed: exposed.clone(),
            is_surveyed: true,
            ..Self::default()
        };
        let mut stores: FxHashMap<Access, Stores> = FxHashMap::default();
        for &id in &facts.graph.bottom_up {
            let (function, local) = (&module.functions[id], facts.local(id));
            for inst in placed_insts(function) {
                let [address, stored] = local.operands[inst];
                let (value, count) = match function.insts[inst].op {
                    Op::Store { value, .. } => (value, 1),
                    Op::Fill { value, count, .. } => (value, count),
                    Op::Copy { bytes, .. } => {
                        contents.add(Access::new(module, address, bytes), None, None);
                        continue;
                    }
                    _ => continue,
                };
                let ty = function.ty(value);
                let whole = Access::new(module, address, count.saturating_mul(ty.bytes()));
                let filler = stored
                    .as_constant()
                    .filter(|&bits| bits == (bits & 0xff) * (ty.mask() / 0xff));
                if filler.is_some() || ty == Type::Ptr {
                    contents.add(whole, None, filler.map(|bits| bits as u8));
                } else if !is_undefined(function, value) {
                    let elements = Range::strided(
                        Type::I32,
                        0,
                        i64::from(whole.width - ty.bytes()),
                        ty.bytes().into(),
                    );
                    let each = Fact {
                        range: address.range.plus(elements),
                        ..address
                    };
                    let access = Access::new(module, each, ty.bytes());
                    stores.entry(access).or_default().push((id, value, stored));
                }
            }
        }
        let mut stores: Vec<_> = stores.into_iter().collect();
        stores.sort_unstable_by_key(|&(access, _)| access);
        for (access, stores) in &stores {
            contents.add(
                *access,
                stores
                    .iter()
                    .map(|(_, _, fact)| fact.range)
                    .reduce(Range::join),
                None,
            );
        }
        for (access, stores) in &stores {
            contents.tighten(module, facts, *access, stores);
        }
        contents
    }

    fn add(&mut self, access: Access, range: Option<Range>, filler: Option<u8>) {
        if let Base::Object(object) = access.base {
            self.cells.entry(object).or_default().push(Cell {
                access,
                range,
                filler,
            });
        }
    }

    pub fn read(&self, module: &Module, address: Fact, ty: Type) -> Fact {
        let Base::Object(object) = address.base else {
            return Fact::anything(ty);
        };
        let access = Access::new(module, address, ty.bytes());
        let global = match object {
            Object::Global(id) => Some(&module.globals[id]),
            Object::Slot(..) => None,
        };
        let is_constant = global.is_some_and(|global| global.section != Section::Variable);
        if ty == Type::Ptr {
            let is_set = is_constant && global.is_some_and(|global| all_relocated(global, access));
            return if is_set {
                Fact::somewhere()
            } else {
                Fact::anything(ty)
            };
        }
        if !is_constant && (!self.is_surveyed || self.exposed.contains(&object)) {
            return Fact::anything(ty);
        }
        let cells = self.cells.get(&object).into_iter().flatten();
        let range = found_in(module, cells, access, ty).flatten();
        range.map_or(Fact::anything(ty), Fact::number)
    }

    /// Leaves out of a cell's range what its stores only keep or move inwards.
    fn tighten(
        &mut self,
        module: &Module,
        facts: &Facts,
        access: Access,
        stores: &Stores,
    ) -> Option<()> {
        let Base::Object(object) = access.base else {
            return None;
        };
        let cells = self.cells.get_mut(&object)?;
        let index = cells
            .iter()
            .position(|cell| cell.access == access && cell.range.is_some())?;
        let plain = cells[index].range?;
        let others = cells[..index].iter().chain(&cells[index + 1..]);
        let start = match found_in(module, others, access, plain.ty) {
            Some(found) => Some(found?),
            None => None,
        };
        let range = End::enclose(plain.ty, |end| {
            let first = start.map_or(i64::MIN, |start| end.of(start));
            stores.iter().fold(first, |known, &(id, value, fact)| {
                let (function, local) = (&module.functions[id], facts.local(id));
                let is_old = |value| {
                    defining_inst(function, value).is_some_and(|inst| {
                        matches!(function.insts[inst].op, Op::Load { .. })
                            && Access::new(
                                module,
                                local.operands[inst][0],
                                function.ty(value).bytes(),
                            ) == access
                    })
                };
                Cycles {
                    function,
                    local,
                    within: None,
                }
                .reach(end, known, &[(value, fact)], &is_old)
            })
        })?;
        cells[index].range = Some(plain.meet(range)?);
        Some(())
    }
}

/// What the cells and the initial contents can put there: `None` if nothing, and `Some(None)` if
/// anything.
fn found_in<'a>(
    module: &Module,
    cells: impl Iterator<Item = &'a Cell>,
    access: Access,
    ty: Type,
) -> Option<Option<Range>> {
    let written = cells
        .filter(|cell| cell.access.overlaps(access))
        .map(|cell| match cell {
            // A narrower store leaves the other bytes as they were.
            _ if !cell.access.never_splits(access) => None,
            Cell {
                filler: Some(byte), ..
            } => Some(Range::constant(ty, u32::from(*byte) * (ty.mask() / 0xff))),
            Cell { range, .. } => range.filter(|range| range.ty == ty),
        });
    let first = match access.base {
        Base::Object(Object::Global(id)) => Some(initial(&module.globals[id], access, ty)),
        _ => None,
    };
    first
        .into_iter()
        .chain(written)
        .reduce(|a, b| Some(a?.join(b?)))
}

fn all_relocated(global: &Global, access: Access) -> bool {
    let relocated = |at| global.relocations.iter().any(|r| i64::from(r.offset) == at);
    access
        .starts()
        .take(global.relocations.len() + 1)
        .all(relocated)
}

fn initial(global: &Global, access: Access, ty: Type) -> Option<Range> {
    let mut relocations = global.relocations.iter();
    let is_pointer =
        |r: &x4k_ir::Relocation| access.overlaps(Access::exactly(access.base, r.offset.into(), 4));
    if access.starts().nth(MAX_ENTRIES as usize).is_some() || relocations.any(is_pointer) {
        return None;
    }
    let mut entries = access.starts().map(|at| {
        let bytes = (global.bytes.get(at as usize..)?).get(..ty.bytes() as usize)?;
        Some(big_endian(bytes.iter().copied()))
    });
    let first = Range::constant(ty, entries.next()??);
    entries.try_fold(first, |range, bits| {
        let bits = bits?;
        Some(match range.contains(bits) {
            true => range,
            false => range.join(Range::constant(ty, bits)),
        })
    })
}
