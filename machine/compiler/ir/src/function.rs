//! Functions: blocks of instructions over values.

use crate::{Block, Inst, InstData, Op, OriginId, Slot, Table, Terminator, Type, Value};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Signature {
    pub params: Vec<Type>,
    pub results: Vec<Type>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Abi {
    /// Only called directly, so the optimiser may change the signature and the back end chooses
    /// the registers.
    #[default]
    Internal,
    /// Firmware calls and every function whose address is taken. Integers go in d0-d5 and pointers
    /// in a0-a3, in order, and the rest on the stack; results likewise from d0 and a0. Bits above
    /// a value's width are undefined. The callee may change d0, d1, a0, a1 and the registers of its
    /// arguments and results.
    Fixed,
    /// An exception handler: no arguments, keeps every register, ends in `RTE`.
    Interrupt,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Inline {
    #[default]
    Auto,
    Always,
    Never,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueDef {
    Result(Inst),
    Param(Block),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ValueData {
    pub ty: Type,
    pub def: ValueDef,
}

/// Memory that lives as long as one call. It starts undefined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SlotData {
    pub bytes: u32,
    /// 1 or 2.
    pub align: u32,
    /// The local's name in the source; empty for a temporary. `#` and a number follow it if the
    /// debug tables describe the local.
    pub name: String,
}

impl SlotData {
    pub fn number(&mut self, variable: u32) {
        self.name += &format!("#{variable}");
    }

    pub fn variable(&self) -> Option<u32> {
        self.name.split_once('#')?.1.parse().ok()
    }

    pub fn bare_name(&self) -> &str {
        self.name
            .split_once('#')
            .map_or(&self.name, |(name, _)| name)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BlockData {
    pub params: Vec<Value>,
    pub insts: Vec<Inst>,
    pub terminator: Terminator,
    pub terminator_origin: Option<OriginId>,
}

/// The tables may hold blocks that are not reached and instructions that are in no block; both
/// are dead, and nothing may rely on them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    pub name: String,
    pub signature: Signature,
    pub abi: Abi,
    pub inline: Inline,
    pub blocks: Table<Block, BlockData>,
    pub insts: Table<Inst, InstData>,
    pub values: Table<Value, ValueData>,
    pub slots: Table<Slot, SlotData>,
}

impl Function {
    /// Its parameters are the function's, and no edge leads to it.
    pub const ENTRY: Block = Block(0);

    pub fn new(name: String, signature: Signature) -> Self {
        let params = signature.params.clone();
        let mut function = Self {
            name,
            signature,
            abi: Abi::default(),
            inline: Inline::default(),
            blocks: Table::default(),
            insts: Table::default(),
            values: Table::default(),
            slots: Table::default(),
        };
        function.add_block();
        for ty in params {
            function.add_param(Self::ENTRY, ty);
        }
        function
    }

    /// An empty block that ends in [`Terminator::Unreachable`].
    pub fn add_block(&mut self) -> Block {
        self.blocks.push(BlockData {
            params: Vec::new(),
            insts: Vec::new(),
            terminator: Terminator::Unreachable,
            terminator_origin: None,
        })
    }

    pub fn add_param(&mut self, block: Block, ty: Type) -> Value {
        let def = ValueDef::Param(block);
        let value = self.values.push(ValueData { ty, def });
        self.blocks[block].params.push(value);
        value
    }

    /// Makes an instruction and its results, for the caller to place in a block.
    pub fn make_inst(&mut self, op: Op, results: &[Type], origin: Option<OriginId>) -> Inst {
        let def = ValueDef::Result(Inst(self.insts.len() as u32));
        let results = results
            .iter()
            .map(|&ty| self.values.push(ValueData { ty, def }))
            .collect();
        self.insts.push(InstData {
            op,
            results,
            origin,
        })
    }

    /// Adds an instruction at the end of a block, and returns its results.
    pub fn append(
        &mut self,
        block: Block,
        op: Op,
        results: &[Type],
        origin: Option<OriginId>,
    ) -> &[Value] {
        let inst = self.make_inst(op, results, origin);
        self.blocks[block].insts.push(inst);
        &self.insts[inst].results
    }

    pub fn ty(&self, value: Value) -> Type {
        self.values[value].ty
    }

    /// The operation that gives the value, unless it is a block's parameter.
    pub fn op_of(&self, value: Value) -> Option<&Op> {
        match self.values[value].def {
            ValueDef::Result(inst) => Some(&self.insts[inst].op),
            ValueDef::Param(_) => None,
        }
    }

    pub fn constant(&self, value: Value) -> Option<u32> {
        match self.op_of(value)? {
            Op::Const(bits) => Some(*bits),
            _ => None,
        }
    }

    /// The blocks that are reached, each before its successors except along back edges.
    pub fn reverse_postorder(&self) -> Vec<Block> {
        let mut seen = Table::filled(self.blocks.len(), false);
        seen[Self::ENTRY] = true;
        let mut order = Vec::with_capacity(self.blocks.len());
        let mut path = Vec::with_capacity(self.blocks.len());
        path.push((Self::ENTRY, self.blocks[Self::ENTRY].terminator.edges()));
        while let Some((block, edges)) = path.last_mut() {
            if let Some(edge) = edges.find(|edge| !seen[edge.block]) {
                seen[edge.block] = true;
                path.push((edge.block, self.blocks[edge.block].terminator.edges()));
            } else {
                order.push(*block);
                path.pop();
            }
        }
        order.reverse();
        order
    }
}
