//! Chooses the parts of slots that become values.

use x4k_ir::{Function, Op, Slot, Table, Type, Value};

use crate::support::address::{global_and_offset, slot_and_offset};
use crate::support::query::placed_insts;

/// More loads or stores than this cost more than the copy that they would replace.
const MAX_FIELDS_MOVED: usize = 6;
/// Bytes that only pass through a slot are held in values up to this many.
const MAX_BYTES_PASSED: u32 = 16;
const MAX_FIELDS: usize = 96;

/// Bytes `start..end` of a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub const ALL: Self = Self::new(0, u32::MAX);

    pub const fn new(start: u32, bytes: u32) -> Self {
        let end = start.saturating_add(bytes);
        Self { start, end }
    }

    pub fn bytes(self) -> u32 {
        self.end - self.start
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }

    pub fn covers(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// What is left without the others, which are in order of their starts.
    pub fn without(self, others: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut gaps = Vec::new();
        let mut start = self.start;
        for other in others.into_iter().filter(|other| other.overlaps(self)) {
            if start < other.start {
                gaps.push(Self {
                    start,
                    end: other.start,
                });
            }
            start = start.max(other.end);
        }
        gaps.extend((start < self.end).then_some(Self { start, ..self }));
        gaps
    }
}

/// Fields may overlap, as the payloads of an enum do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Field {
    pub offset: u32,
    pub ty: Type,
}

impl Field {
    pub fn span(self) -> Span {
        Span::new(self.offset, self.ty.bytes())
    }
}

#[derive(Clone, Default)]
pub struct Layout {
    /// In order.
    pub fields: Vec<Field>,
    /// What must stay in memory.
    pinned: Vec<Span>,
    /// What is stored, filled or copied into. The rest is never defined.
    written: Vec<Span>,
}

impl Layout {
    fn is_free(&self, span: Span) -> bool {
        !self.pinned.iter().any(|pinned| pinned.overlaps(span))
    }

    /// Returns whether the field is new.
    fn add(&mut self, field: Field) -> bool {
        match self.fields.binary_search(&field) {
            Err(index) if self.is_free(field.span()) => {
                self.fields.insert(index, field);
                if self.fields.len() > MAX_FIELDS {
                    self.pin(Span::ALL);
                }
                true
            }
            _ => false,
        }
    }

    /// A field that is partly in memory stays there whole, and so on with those it overlaps.
    fn pin(&mut self, span: Span) {
        let mut pending = vec![span];
        while let Some(span) = pending.pop() {
            pending.extend(
                self.fields
                    .extract_if(.., |field| field.span().overlaps(span))
                    .map(Field::span),
            );
            if !self.pinned.iter().any(|pinned| pinned.covers(span)) {
                self.pinned.push(span);
            }
        }
    }

    pub fn within(&self, span: Span) -> impl Iterator<Item = Field> {
        let fields = self.fields.iter().copied();
        fields.filter(move |field| span.covers(field.span()))
    }

    /// What stays in memory of the span, and may hold something.
    pub fn rest(&self, span: Span) -> Vec<Span> {
        let mut rest = span.without(self.within(span).map(Field::span));
        rest.retain(|&gap| self.written.iter().any(|written| written.overlaps(gap)));
        rest
    }
}

/// Where an access lands, if that is a known part of a slot.
pub fn place(function: &Function, address: Value, bytes: u32) -> Option<(Slot, Span)> {
    let (slot, offset) = slot_and_offset(function, address)?;
    let span = Span::new(u32::try_from(offset).ok()?, bytes);
    (span.end <= function.slots[slot].bytes).then_some((slot, span))
}

struct Transfer {
    to: Option<(Slot, Span)>,
    from: Option<(Slot, Span)>,
    align: u32,
    /// The source is a global, whose fields may well fold to constants.
    from_global: bool,
}

/// `reached` says which bytes of a slot are accessed through pointers that are not plain here.
/// Where it does not know, one such pointer keeps the whole slot in memory.
pub fn choose(
    function: &Function,
    reached: &dyn Fn(Slot) -> Option<Vec<Span>>,
) -> Table<Slot, Layout> {
    let mut survey = Survey {
        function,
        layouts: Table::filled(function.slots.len(), Layout::default()),
        leaked: Table::filled(function.slots.len(), false),
        accesses: Vec::new(),
        fills: Vec::new(),
        transfers: Vec::new(),
    };
    for inst in placed_insts(function) {
        survey.inst(&function.insts[inst]);
    }
    for block in function.blocks.values() {
        block
            .terminator
            .for_each_operand(|value| survey.leak(value));
    }
    for slot in function.slots.keys().filter(|&slot| survey.leaked[slot]) {
        for span in reached(slot).unwrap_or(vec![Span::ALL]) {
            survey.layouts[slot].pin(span);
            survey.layouts[slot].written.push(span);
        }
    }
    while survey.settle() {}
    survey.layouts
}

struct Survey<'a> {
    function: &'a Function,
    layouts: Table<Slot, Layout>,
    leaked: Table<Slot, bool>,
    accesses: Vec<(Slot, Field)>,
    /// With the width of the value, unless it is a constant.
    fills: Vec<(Slot, Span, Option<Type>)>,
    transfers: Vec<Transfer>,
}

impl Survey<'_> {
    fn leak(&mut self, value: Value) {
        if self.function.ty(value) == Type::Ptr
            && let Some((slot, _)) = slot_and_offset(self.function, value)
        {
            self.leaked[slot] = true;
        }
    }

    fn place(&mut self, address: Value, bytes: u32, writes: bool) -> Option<(Slot, Span)> {
        let place = place(self.function, address, bytes);
        match place {
            Some((slot, span)) if writes && !self.layouts[slot].written.contains(&span) => {
                self.layouts[slot].written.push(span);
            }
            Some(_) => {}
            None => self.leak(address),
        }
        place
    }

    fn access(&mut self, address: Value, ty: Type, writes: bool) {
        if let Some((slot, span)) = self.place(address, ty.bytes(), writes) {
            self.accesses.push((
                slot,
                Field {
                    offset: span.start,
                    ty,
                },
            ));
        }
    }

    fn inst(&mut self, inst: &x4k_ir::InstData) {
        let function = self.function;
        match inst.op {
            Op::Offset(_, bytes) if function.constant(bytes).is_some() => {}
            Op::Load {
                address,
                volatile: false,
            } => self.access(address, function.ty(inst.results[0]), false),
            Op::Store {
                address,
                value,
                volatile: false,
            } => {
                self.leak(value);
                self.access(address, function.ty(value), true);
            }
            Op::Fill {
                to, value, count, ..
            } => {
                self.leak(value);
                let ty = function.ty(value);
                if let Some((slot, span)) = self.place(to, count.saturating_mul(ty.bytes()), true) {
                    let unit = function.constant(value).is_none().then_some(ty);
                    self.fills.push((slot, span, unit));
                }
            }
            Op::Copy {
                to,
                from,
                bytes,
                align,
            } => {
                let transfer = Transfer {
                    to: self.place(to, bytes, true),
                    from: self.place(from, bytes, false),
                    align,
                    from_global: global_and_offset(function, from).is_some(),
                };
                if transfer.to.or(transfer.from).is_some() {
                    self.transfers.push(transfer);
                }
            }
            ref op => op.for_each_operand(|value| self.leak(value)),
        }
    }

    /// One round of finding fields and then ruling some out. Returns whether any was.
    fn settle(&mut self) -> bool {
        for &(slot, field) in &self.accesses {
            self.layouts[slot].add(field);
        }
        while self.share_fields() || self.add_passing_fields() {}

        let mut pins = Vec::new();
        for &(slot, field) in &self.accesses {
            if !self.layouts[slot].is_free(field.span()) {
                pins.push((slot, field.span()));
            }
        }
        let mut rule_out = |slot: Slot, span: Span, fits: &dyn Fn(Field) -> bool| {
            let fields = self.layouts[slot].fields.iter();
            let touched = fields.filter(|field| field.span().overlaps(span));
            let misfits = touched.filter(|&&field| !span.covers(field.span()) || !fits(field));
            pins.extend(misfits.map(|field| (slot, field.span())));
        };
        for &(slot, span, unit) in &self.fills {
            let is_element = |field: Field, ty: Type| {
                field.ty == ty && (field.offset - span.start).is_multiple_of(ty.bytes())
            };
            rule_out(slot, span, &|field| {
                unit.is_none_or(|ty| is_element(field, ty))
            });
        }
        for transfer in &self.transfers {
            for (own, other) in [(transfer.to, transfer.from), (transfer.from, transfer.to)] {
                let Some((slot, span)) = own else { continue };
                let has_twin = |field: Field| {
                    other.is_some_and(|(slot, other)| {
                        let offset = field.offset - span.start + other.start;
                        self.layouts[slot]
                            .fields
                            .contains(&Field { offset, ..field })
                    })
                };
                let moved = self.layouts[slot]
                    .within(span)
                    .filter(|&field| !has_twin(field));
                let is_cheap =
                    moved.count() <= MAX_FIELDS_MOVED * (1 + usize::from(transfer.from_global));
                let is_aligned = |field: Field| {
                    field.ty == Type::I8
                        || (transfer.align == 2 && (field.offset - span.start).is_multiple_of(2))
                };
                rule_out(slot, span, &|field| {
                    has_twin(field) || (is_cheap && is_aligned(field))
                });
            }
        }
        let mut changed = false;
        for (slot, span) in pins {
            let layout = &mut self.layouts[slot];
            changed |= layout
                .fields
                .iter()
                .any(|field| field.span().overlaps(span));
            layout.pin(span);
        }
        changed
    }

    /// Both ends of a copy between slots get the same fields.
    fn share_fields(&mut self) -> bool {
        let mut changed = false;
        for transfer in &self.transfers {
            let (Some(to), Some(from)) = (transfer.to, transfer.from) else {
                continue;
            };
            for ((giver, given), (taker, taken)) in [(to, from), (from, to)] {
                for field in self.layouts[giver].within(given).collect::<Vec<_>>() {
                    let offset = field.offset - given.start + taken.start;
                    changed |= self.layouts[taker].add(Field { offset, ..field });
                }
            }
        }
        changed
    }

    /// Makes fields of the few bytes that are copied out of a slot but never loaded or stored.
    fn add_passing_fields(&mut self) -> bool {
        for transfer in &self.transfers {
            let Some((slot, span)) = transfer
                .from
                .filter(|(_, span)| span.bytes() <= MAX_BYTES_PASSED)
            else {
                continue;
            };
            let layout = &mut self.layouts[slot];
            let mut changed = false;
            for gap in layout.rest(span) {
                let mut offset = gap.start;
                while offset < gap.end {
                    let even = transfer.align == 2 && (offset - span.start).is_multiple_of(2);
                    let ty = match gap.end - offset {
                        4.. if even => Type::I32,
                        2.. if even => Type::I16,
                        _ => Type::I8,
                    };
                    changed |= layout.add(Field { offset, ty });
                    offset += ty.bytes();
                }
            }
            if changed {
                return true;
            }
        }
        false
    }
}
