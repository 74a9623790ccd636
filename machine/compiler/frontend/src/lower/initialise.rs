//! Chooses the least code that writes constants to memory: stores, fills, or a copy.

use std::ops::Range;

use x4k_ir::{Op, Symbol, Type, Value};

use super::body::Lowering;
use super::builder::Known;
use super::constants::Constant;
use super::layout::Leaf;
use super::place::Address;
use crate::diagnostics::Result;
use crate::ty::Ty;

// Rough sizes of 68000 code, in bytes.
const FILL_COST: u32 = 14;
const COPY_COST: u32 = 20;
/// Up to this, a call that gives a constant is better replaced by that constant.
const CALL_COST: u32 = 40;

/// A fill or copy runs across no wider a gap.
const MAX_GAP: u32 = 16;
/// The same between equal bytes, such as the tags in an array of `None`.
const MAX_GAP_IN_RUN: u32 = 256;
/// Fewer scalars are not copied, which leaves them easy to keep in registers.
const MIN_COPIED_LEAVES: usize = 7;

#[derive(Clone, Copy, Debug)]
pub struct KnownLeaf {
    pub leaf: Leaf,
    pub value: Known,
}

impl KnownLeaf {
    /// The value of all its bytes, if they are the same.
    fn byte(&self) -> Option<u8> {
        let byte = self.value.bits as u8;
        let repeated = u32::from_ne_bytes([byte; 4]) & self.leaf.ty.mask();
        (self.value.symbol.is_none() && self.value.bits == repeated).then_some(byte)
    }
}

pub fn uniform_byte(leaves: &[KnownLeaf]) -> Option<u8> {
    let byte = leaves.first()?.byte()?;
    leaves
        .iter()
        .all(|known| known.byte() == Some(byte))
        .then_some(byte)
}

enum Write<'a> {
    Store(KnownLeaf),
    /// Repeats the leaf up to this offset.
    Fill(KnownLeaf, u32),
    Copy(&'a [KnownLeaf]),
}

fn extent(leaves: &[KnownLeaf]) -> Range<u32> {
    leaves[0].leaf.offset..leaves[leaves.len() - 1].leaf.end()
}

fn cost(writes: &[Write]) -> u32 {
    let each = writes.iter().map(|write| match write {
        Write::Store(known) if known.byte() == Some(0) => 4,
        Write::Store(known) => 4 + known.leaf.ty.bytes().max(2),
        Write::Fill(..) => FILL_COST,
        Write::Copy(leaves) => COPY_COST + extent(leaves).len() as u32,
    });
    each.sum()
}

fn stores(leaves: &[KnownLeaf]) -> impl Iterator<Item = Write<'_>> {
    leaves.iter().copied().map(Write::Store)
}

fn fill_bytes<'a>(byte: u8, range: Range<u32>) -> Write<'a> {
    let leaf = Leaf {
        offset: range.start,
        ty: Type::I8,
    };
    let value = Known {
        symbol: None,
        bits: byte.into(),
    };
    Write::Fill(KnownLeaf { leaf, value }, range.end)
}

/// Fills each run of equal bytes or equal scalars that is long enough.
fn by_runs(leaves: &[KnownLeaf]) -> Vec<Write<'_>> {
    let continues = |a: &KnownLeaf, b: &KnownLeaf| match a.byte() {
        Some(byte) => b.byte() == Some(byte),
        None => a.value == b.value && a.leaf.moved(a.leaf.ty.bytes()) == b.leaf,
    };
    let mut writes = Vec::new();
    for run in leaves.chunk_by(continues) {
        let one_by_one: Vec<_> = stores(run).collect();
        match run[0].byte() {
            _ if cost(&one_by_one) <= FILL_COST + 2 && run.len() < 4 => writes.extend(one_by_one),
            Some(byte) => writes.push(fill_bytes(byte, extent(run))),
            None => writes.push(Write::Fill(run[0], extent(run).end)),
        }
    }
    writes
}

/// Fills with the commonest byte, and then stores what differs.
fn by_background(leaves: &[KnownLeaf]) -> Option<Vec<Write<'_>>> {
    let mut counts = [0u32; 256];
    for byte in leaves.iter().filter_map(KnownLeaf::byte) {
        counts[usize::from(byte)] += 1;
    }
    let byte = (0..=u8::MAX).max_by_key(|&byte| counts[usize::from(byte)])?;
    let is_background = |known: &KnownLeaf| known.byte() == Some(byte);
    let first = leaves.iter().position(is_background)?;
    let last = leaves.iter().rposition(is_background)?;
    let mut writes = vec![fill_bytes(byte, extent(&leaves[first..=last]))];
    for others in leaves.split(is_background) {
        writes.extend(by_runs(others));
    }
    Some(writes)
}

/// `leaves` are in order, and nothing in the `written` ranges between them may be touched.
fn plan<'a>(leaves: &'a [KnownLeaf], written: &[Range<u32>]) -> Vec<Write<'a>> {
    let mut written_starts: Vec<u32> = written.iter().map(|range| range.start).collect();
    written_starts.sort_unstable();
    let are_near = |a: &KnownLeaf, b: &KnownLeaf| {
        let next_written = written_starts.partition_point(|&start| start < a.leaf.end());
        let is_run = a.byte().is_some() && a.byte() == b.byte();
        b.leaf.offset - a.leaf.end() <= if is_run { MAX_GAP_IN_RUN } else { MAX_GAP }
            && written_starts
                .get(next_written)
                .is_none_or(|&start| start >= b.leaf.offset)
    };
    let best = |group: &'a [KnownLeaf]| {
        if group.len() < 4 {
            return stores(group).collect();
        }
        let copy = (group.len() >= MIN_COPIED_LEAVES).then(|| vec![Write::Copy(group)]);
        let plans = [Some(by_runs(group)), by_background(group), copy]
            .into_iter()
            .flatten();
        plans.min_by_key(|writes| cost(writes)).unwrap_or_default()
    };
    leaves.chunk_by(are_near).flat_map(best).collect()
}

impl Lowering<'_, '_, '_> {
    /// In order of offset.
    pub fn known_leaves(&mut self, constant: &Constant, part: (Ty, u32)) -> Result<Vec<KnownLeaf>> {
        let mut leaves = Vec::new();
        self.context
            .constant_leaves(constant, part, &mut leaves, self.span)?;
        leaves.sort_unstable();
        Ok(leaves
            .into_iter()
            .map(|leaf| KnownLeaf {
                leaf,
                value: constant.read(leaf),
            })
            .collect())
    }

    pub fn is_cheap_to_write(&mut self, constant: &Constant) -> Result<bool> {
        let leaves = self.known_leaves(constant, (constant.ty, 0))?;
        Ok(cost(&plan(&leaves, &[])) <= CALL_COST)
    }

    /// May change any bytes between the leaves, other than the `written` ones.
    pub fn write_known(
        &mut self,
        mut leaves: Vec<KnownLeaf>,
        written: &[Range<u32>],
        address: Address,
    ) {
        leaves.sort_unstable_by_key(|known| known.leaf);
        for write in plan(&leaves, written) {
            match write {
                Write::Store(KnownLeaf { leaf, value }) => {
                    let value = self.builder.materialise(value, leaf.ty);
                    self.store_scalar(value, address.plus(leaf.offset));
                }
                Write::Fill(KnownLeaf { leaf, value }, end) => {
                    let value = self.builder.materialise(value, leaf.ty);
                    self.fill(
                        address.plus(leaf.offset),
                        value,
                        (end - leaf.offset) / leaf.ty.bytes(),
                    );
                }
                Write::Copy(leaves) => self.copy_known(leaves, address),
            }
        }
    }

    pub fn fill(&mut self, address: Address, value: Value, count: u32) {
        let to = self.pointer(address);
        self.builder.perform(Op::Fill {
            to,
            value,
            count,
            align: address.align(),
        });
    }

    fn copy_known(&mut self, leaves: &[KnownLeaf], address: Address) {
        let range = extent(leaves);
        // Words must keep even addresses, in case the optimiser reads them straight from here.
        let has_words = leaves.iter().any(|known| known.leaf.ty != Type::I8);
        let lead = u32::from(has_words && address.plus(range.start).align() == 1);
        let to = address.plus(range.start);
        let align = if has_words { 2 } else { to.align() };
        let name = format!(
            "{}::{{initial values}}",
            self.context.scope_name(self.scope)
        );
        let moved = |known: &KnownLeaf| {
            let offset = lead + known.leaf.offset - range.start;
            (
                Leaf {
                    offset,
                    ..known.leaf
                },
                known.value,
            )
        };
        let constant = Constant::of_leaves(Ty::unit(), name, leaves.iter().map(moved));
        let global = Symbol::Global(self.context.constant_global(&constant, align));
        let from = Address::new(self.builder.address(global), align).plus(lead);
        self.copy_bytes(from, to, range.len() as u32);
    }
}
