//! Rewriting a function: emitting instructions, and replacing values.

use x4k_ir::{
    BinaryOp, Block, Condition, Entity, Function, Inst, Op, OriginId, Slot, Table, Type, UnaryOp,
    Value,
};

use super::address::split_constant;

/// Values that stand for others until [`Self::apply`] rewrites their uses.
#[derive(Default)]
pub struct Replacements {
    by_value: Vec<Option<Value>>,
}

impl Replacements {
    pub fn insert(&mut self, old: Value, new: Value) {
        if self.resolve(new) == old {
            return;
        }
        if self.by_value.len() <= old.index() {
            self.by_value.resize(old.index() + 1, None);
        }
        self.by_value[old.index()] = Some(new);
    }

    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(&Some(next)) = self.by_value.get(value.index()) {
            value = next;
        }
        value
    }

    /// Returns whether there was any.
    pub fn apply(&self, function: &mut Function) -> bool {
        if self.by_value.is_empty() {
            return false;
        }
        let resolve = |value: &mut Value| *value = self.resolve(*value);
        for block in function.blocks.values_mut() {
            for &inst in &block.insts {
                function.insts[inst].op.for_each_operand_mut(resolve);
            }
            block.terminator.for_each_operand_mut(resolve);
        }
        true
    }
}

/// Makes instructions and collects them, for a place in a block.
pub struct Emitter<'f> {
    pub function: &'f mut Function,
    pub insts: Vec<Inst>,
    pub origin: Option<OriginId>,
}

impl<'f> Emitter<'f> {
    pub fn new(function: &'f mut Function) -> Self {
        Self {
            function,
            insts: Vec::new(),
            origin: None,
        }
    }

    /// Emits at the end of a block.
    pub fn append<T>(
        function: &'f mut Function,
        block: Block,
        emit: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let mut emitter = Self::new(function);
        emitter.origin = emitter.function.blocks[block].terminator_origin;
        let made = emit(&mut emitter);
        emitter.function.blocks[block].insts.extend(emitter.insts);
        made
    }

    /// Visits each instruction of a block. What `visit` emits goes before the instruction, which
    /// stays only if it returns true.
    pub fn rewrite(&mut self, block: Block, mut visit: impl FnMut(&mut Self, Inst) -> bool) {
        for inst in std::mem::take(&mut self.function.blocks[block].insts) {
            self.origin = self.function.insts[inst].origin;
            if visit(self, inst) {
                self.insts.push(inst);
            }
        }
        self.function.blocks[block].insts = std::mem::take(&mut self.insts);
    }

    pub fn effect(&mut self, op: Op) {
        let inst = self.function.make_inst(op, &[], self.origin);
        self.insts.push(inst);
    }

    pub fn value(&mut self, op: Op, ty: Type) -> Value {
        let inst = self.function.make_inst(op, &[ty], self.origin);
        self.insts.push(inst);
        self.function.insts[inst].results[0]
    }

    pub fn constant(&mut self, ty: Type, bits: u32) -> Value {
        self.value(Op::Const(bits & ty.mask()), ty)
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.value(Op::Binary(op, left, right), self.function.ty(left))
    }

    pub fn with_constant(&mut self, op: BinaryOp, left: Value, bits: u32) -> Value {
        let right = self.constant(self.function.ty(left), bits);
        self.binary(op, left, right)
    }

    pub fn compare(&mut self, condition: Condition, left: Value, right: Value) -> Value {
        self.value(Op::Compare(condition, left, right), Type::I8)
    }

    pub fn offset(&mut self, base: Value, bytes: i32) -> Value {
        if bytes == 0 {
            return base;
        }
        let bytes = self.constant(Type::I32, bytes as u32);
        self.value(Op::Offset(base, bytes), Type::Ptr)
    }

    pub fn load(&mut self, base: Value, offset: i32, ty: Type) -> Value {
        let (address, volatile) = (self.offset(base, offset), false);
        self.value(Op::Load { address, volatile }, ty)
    }

    pub fn store(&mut self, base: Value, offset: i32, value: Value) {
        let address = self.offset(base, offset);
        self.effect(Op::Store {
            address,
            value,
            volatile: false,
        });
    }

    /// Converts between any two types, with `extend` where the new one is wider.
    pub fn convert(&mut self, value: Value, to: Type, extend: UnaryOp) -> Value {
        match (self.function.ty(value), to) {
            (from, _) if from == to => value,
            (Type::Ptr, _) => {
                let bits = self.value(Op::Unary(UnaryOp::PtrToInt, value), Type::I32);
                self.convert(bits, to, extend)
            }
            (_, Type::Ptr) => {
                let bits = self.convert(value, Type::I32, extend);
                self.value(Op::Unary(UnaryOp::IntToPtr, bits), to)
            }
            (from, _) if from < to => self.value(Op::Unary(extend, value), to),
            _ => self.value(Op::Unary(UnaryOp::Truncate, value), to),
        }
    }

    /// Truncates, or extends with zeros.
    pub fn resize(&mut self, value: Value, to: Type) -> Value {
        self.convert(value, to, UnaryOp::ZeroExtend)
    }
}

/// Returns whether there were any.
pub fn remove_insts(function: &mut Function, insts: impl IntoIterator<Item = Inst>) -> bool {
    let mut insts = insts.into_iter().peekable();
    if insts.peek().is_none() {
        return false;
    }
    let mut removed = Table::filled(function.insts.len(), false);
    insts.for_each(|inst| removed[inst] = true);
    for block in function.blocks.values_mut() {
        block.insts.retain(|&inst| !removed[inst]);
    }
    true
}

/// Puts each of these slots at an offset from a pointer, and drops the marks of its life. A pointer
/// that is no leaf must be known wherever the slot's address is used.
pub fn redirect_slots(function: &mut Function, places: &Table<Slot, Option<(Value, i32)>>) {
    let mut emitter = Emitter::new(function);
    let redirect = |emitter: &mut Emitter, value: &mut Value| {
        let (base, offset) = split_constant(emitter.function, *value);
        if let Some(&Op::SlotAddress(slot)) = emitter.function.op_of(base)
            && let Some((mut base, start)) = places[slot]
        {
            if let Some(leaf) = emitter.function.op_of(base).filter(|op| op.is_leaf()) {
                base = emitter.value(leaf.clone(), Type::Ptr);
            }
            *value = emitter.offset(base, start + offset);
        }
    };
    for block in emitter.function.blocks.keys() {
        emitter.rewrite(block, |emitter, inst| {
            let mut op = emitter.function.insts[inst].op.clone();
            match op {
                Op::Discard(ended) => return places[ended].is_none(),
                Op::Offset(_, bytes) if emitter.function.constant(bytes).is_some() => return true,
                _ => op.for_each_operand_mut(|value| redirect(emitter, value)),
            }
            emitter.function.insts[inst].op = op;
            true
        });
        let mut terminator = emitter.function.blocks[block].terminator.clone();
        terminator.for_each_operand_mut(|value| redirect(&mut emitter, value));
        let data = &mut emitter.function.blocks[block];
        data.insts.append(&mut emitter.insts);
        data.terminator = terminator;
    }
}
