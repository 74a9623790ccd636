//! What the program reaches, and how hot each part is.

use x4k_ir::{
    Block, Callee, Cfg, Dominators, FuncId, Function, GlobalId, Loops, Module, Op, Symbol, Table,
};

use crate::Target;
use crate::code::Depth;

/// The firmware's bytes are outside the budget, so all of it counts as hot.
const FIRMWARE_DEPTH: Depth = Depth(2);

#[derive(Clone, Default)]
pub struct FunctionUse {
    /// The deepest place that it is called from.
    pub depth: Depth,
    /// Some caller is compiled before it or does not know it, so it needs the fixed convention.
    pub has_unknown_callers: bool,
    /// The loops around each block, within the function.
    pub loop_depths: Table<Block, u32>,
}

pub struct Survey {
    /// The functions that are reached, callees first except where there is recursion.
    pub order: Vec<FuncId>,
    pub functions: Table<FuncId, FunctionUse>,
    /// How often each global is named, or `None` if it is not reached.
    pub globals: Table<GlobalId, Option<u32>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Unseen,
    Open,
    Done,
}

impl Survey {
    pub fn new(module: &Module, target: Target) -> Self {
        let mut survey = Self {
            order: Vec::new(),
            functions: Table::filled(module.functions.len(), FunctionUse::default()),
            globals: Table::filled(module.globals.len(), None),
        };
        let mut roots: Vec<Symbol> = module
            .exports
            .iter()
            .rev()
            .map(|&(_, id)| Symbol::Function(id))
            .collect();
        let mut visits = Table::filled(module.functions.len(), Visit::Unseen);
        if let Some(entry) = module.entry {
            survey.visit_calls(module, entry, &mut visits, &mut roots);
        }
        while let Some(root) = roots.pop() {
            match root {
                Symbol::Function(id) => {
                    survey.functions[id].has_unknown_callers = true;
                    // Nothing says where a pointer is called, so take it to be in the frame loop.
                    survey.functions[id].depth = if target == Target::Firmware {
                        FIRMWARE_DEPTH
                    } else {
                        Depth(1)
                    };
                    survey.visit_calls(module, id, &mut visits, &mut roots);
                }
                Symbol::Global(id) => {
                    if survey.globals[id].is_none() {
                        roots.extend(
                            module.globals[id]
                                .relocations
                                .iter()
                                .map(|relocation| relocation.symbol),
                        );
                    }
                    *survey.globals[id].get_or_insert(0) += 1;
                }
            }
        }
        survey.propagate_depths(module);
        survey
    }

    /// Appends what `root` calls, then `root`, and collects the symbols whose addresses they take.
    fn visit_calls(
        &mut self,
        module: &Module,
        root: FuncId,
        visits: &mut Table<FuncId, Visit>,
        addressed: &mut Vec<Symbol>,
    ) {
        let mut pending = vec![(root, false)];
        while let Some((id, callees_done)) = pending.pop() {
            if callees_done {
                visits[id] = Visit::Done;
                self.order.push(id);
                continue;
            }
            match visits[id] {
                Visit::Done => continue,
                Visit::Open => {
                    self.functions[id].has_unknown_callers = true;
                    continue;
                }
                Visit::Unseen => visits[id] = Visit::Open,
            }
            pending.push((id, true));
            let function = &module.functions[id];
            self.functions[id].loop_depths = loop_depths(function);
            for (_, op) in operations(function) {
                match op {
                    Op::Call(Callee::Direct(callee), _) => pending.push((*callee, false)),
                    Op::Address(symbol) => addressed.push(*symbol),
                    _ => {}
                }
            }
        }
    }

    fn propagate_depths(&mut self, module: &Module) {
        let mut is_settled = Table::filled(module.functions.len(), false);
        for &caller in self.order.iter().rev() {
            is_settled[caller] = true;
            for (block, op) in operations(&module.functions[caller]) {
                if let Op::Call(Callee::Direct(callee), _) = *op
                    && !is_settled[callee]
                {
                    let depth = self.functions[caller].depth_of(block);
                    self.functions[callee].depth = self.functions[callee].depth.max(depth);
                }
            }
        }
    }
}

impl FunctionUse {
    pub fn depth_of(&self, block: Block) -> Depth {
        Depth(self.depth.0 + self.loop_depths[block])
    }
}

fn operations(function: &Function) -> impl Iterator<Item = (Block, &Op)> {
    function
        .reverse_postorder()
        .into_iter()
        .flat_map(move |block| {
            function.blocks[block]
                .insts
                .iter()
                .map(move |&inst| (block, &function.insts[inst].op))
        })
}

fn loop_depths(function: &Function) -> Table<Block, u32> {
    let cfg = Cfg::new(function);
    let loops = Loops::new(function, &cfg, &Dominators::new(function, &cfg));
    function
        .blocks
        .keys()
        .map(|block| loops.depth(block))
        .collect()
}
