//! Moves computations down to where they are needed.

use x4k_ir::{Block, Function, Inst, Op, Table, Value};

use crate::support::query::{is_leaf, is_pure};
use crate::support::shape::Shape;

/// An operation on one value goes to just before its first use, but never into a loop. That frees
/// a register meanwhile, spares the paths that do not need it, and lets it gain from the checks
/// that it passes. Operations on two values stay, since both would have to be kept instead.
pub fn sink(function: &mut Function) -> bool {
    let shape = Shape::new(function);
    let mut needed: Table<Value, Option<Place>> = Table::filled(function.values.len(), None);
    let need = |needed: &mut Table<Value, Option<Place>>, value: Value, place: Place| {
        needed[value] = Some(needed[value].map_or(place, |later| place.common(later, &shape)));
    };
    // From the last to the first, so that among equal places a value follows its users.
    let mut placed = Vec::with_capacity(function.insts.len());
    for &block in shape.cfg.order.iter().rev() {
        let end = Place::end_of(block);
        let terminator = &function.blocks[block].terminator;
        terminator.for_each_operand(|value| need(&mut needed, value, end));
        let insts = std::mem::take(&mut function.blocks[block].insts);
        for (index, inst) in insts.into_iter().enumerate().rev() {
            let mut place = Place { block, index };
            if is_sinkable(function, inst) {
                place = needed[function.insts[inst].results[0]].unwrap_or(end);
                while (shape.loops.innermost(place.block))
                    .is_some_and(|id| !shape.loops.contains(id, block))
                {
                    place = Place::end_of(shape.dominators.parent(place.block).unwrap_or(block));
                }
            }
            let op = &function.insts[inst].op;
            op.for_each_operand(|value| need(&mut needed, value, place));
            placed.push((place, inst));
        }
    }
    placed.reverse();
    placed.sort_by_key(|(place, _)| place.index);
    for (place, inst) in placed {
        function.blocks[place.block].insts.push(inst);
    }
    false
}

/// At or just before the instruction that had this index when the pass began.
#[derive(Clone, Copy)]
struct Place {
    block: Block,
    index: usize,
}

impl Place {
    fn end_of(block: Block) -> Self {
        Self {
            block,
            index: usize::MAX,
        }
    }

    /// The last place that comes before both.
    fn common(self, other: Self, shape: &Shape) -> Self {
        let block = shape.dominators.common(self.block, other.block);
        let within = [self, other]
            .into_iter()
            .filter(|place| place.block == block);
        within
            .min_by_key(|place| place.index)
            .unwrap_or(Self::end_of(block))
    }
}

fn is_sinkable(function: &Function, inst: Inst) -> bool {
    let op = &function.insts[inst].op;
    let mut inputs = 0;
    op.for_each_operand(|value| inputs += usize::from(!is_leaf(function, value)));
    is_pure(op) && !op.is_leaf() && inputs <= 1 && !matches!(op, Op::Compare(..))
}
