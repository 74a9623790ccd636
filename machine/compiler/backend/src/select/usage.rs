//! How each value is used, which decides between equally correct choices.

use x4k_ir::{Block, Function, Op, Table, Value};

#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub count: u32,
    /// The loads and stores through it, or through it plus an offset.
    pub accesses: u32,
    /// It is needed as a number, and not only as the address of an access.
    pub is_needed_whole: bool,
    /// Such an access is in another block than the value.
    pub is_accessed_elsewhere: bool,
    /// The block that defines it, if an instruction does.
    pub block: Option<Block>,
    /// A block parameter that it is passed to, and so would like to share a register with.
    pub passed_to: Option<Value>,
}

pub fn survey(function: &Function, order: &[Block]) -> Table<Value, Usage> {
    let mut usage = Table::filled(function.values.len(), Usage::default());
    for &block in order {
        for &inst in &function.blocks[block].insts {
            for &result in &function.insts[inst].results {
                usage[result].block = Some(block);
            }
        }
    }
    // Backwards, so that all uses of an offset are known before it passes them on to its base.
    for &block in order.iter().rev() {
        let data = &function.blocks[block];
        data.terminator.for_each_operand(|value| {
            usage[value].count += 1;
            usage[value].is_needed_whole = true;
        });
        for edge in data.terminator.edges() {
            for (&arg, &param) in edge.args.iter().zip(&function.blocks[edge.block].params) {
                usage[arg].passed_to.get_or_insert(param);
            }
        }
        for inst in data.insts.iter().rev().map(|&inst| &function.insts[inst]) {
            inst.op.for_each_operand(|value| usage[value].count += 1);
            match inst.op {
                Op::Load { address, .. } => usage[address].add_accesses(1, block),
                Op::Store { address, value, .. }
                | Op::Fill {
                    to: address, value, ..
                } => {
                    usage[address].add_accesses(1, block);
                    usage[value].is_needed_whole = true;
                }
                Op::Copy { to, from, .. } => {
                    usage[to].add_accesses(1, block);
                    usage[from].add_accesses(1, block);
                }
                Op::Offset(base, _) => {
                    let result = usage[inst.results[0]];
                    usage[base].add_accesses(
                        if result.is_needed_whole {
                            1
                        } else {
                            result.accesses
                        },
                        block,
                    );
                    usage[base].is_accessed_elsewhere |=
                        result.is_accessed_elsewhere && !result.is_needed_whole;
                }
                _ => inst
                    .op
                    .for_each_operand(|value| usage[value].is_needed_whole = true),
            }
        }
    }
    usage
}

impl Usage {
    fn add_accesses(&mut self, count: u32, block: Block) {
        self.accesses += count;
        self.is_accessed_elsewhere |= self.block != Some(block);
    }
}
