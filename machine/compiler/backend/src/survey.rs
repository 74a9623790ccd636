//! What the program reaches, and how hot each part is.

use x4k_ir::{Block, Callee, FuncId, Function, GlobalId, Module, Op, Symbol, Table};

use crate::Target;
use crate::heat::{self, Heat};

#[derive(Clone, Default)]
pub struct FunctionUse {
    /// Of its entry.
    pub heat: Heat,
    /// Some caller is compiled before it or does not know it, so it needs the fixed convention.
    pub has_unknown_callers: bool,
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
            survey.functions[entry].heat = Heat::ONCE;
            survey.visit_calls(module, entry, &mut visits, &mut roots);
        }
        while let Some(root) = roots.pop() {
            match root {
                Symbol::Function(id) => {
                    survey.functions[id].has_unknown_callers = true;
                    survey.functions[id].heat = if target == Target::Firmware {
                        Heat::FIRMWARE
                    } else {
                        Heat::EACH_FRAME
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
        survey.propagate_heat(module);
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
            for (_, op) in operations(function) {
                match op {
                    Op::Call(Callee::Direct(callee), _) => pending.push((*callee, false)),
                    Op::Address(symbol) => addressed.push(*symbol),
                    _ => {}
                }
            }
        }
    }

    /// A function runs as often as the calls to it together, leaving recursion aside.
    fn propagate_heat(&mut self, module: &Module) {
        for &caller in self.order.iter().rev() {
            let heats = heat::estimate(&module.functions[caller], self.functions[caller].heat);
            for (block, op) in operations(&module.functions[caller]) {
                if let Op::Call(Callee::Direct(callee), _) = *op {
                    self.functions[callee].heat.frequency += heats[block].frequency;
                }
            }
        }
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
