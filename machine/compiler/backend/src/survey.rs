//! What the program reaches, and how hot each part is.

use x4k_ir::{Callee, FuncId, GlobalId, Module, Op, Symbol, Table};

use crate::Target;
use x4k_ir::heat::{self, Heat};

pub struct Survey {
    /// The functions that are reached, callees first except where there is recursion.
    pub order: Vec<FuncId>,
    /// Of each function's entry.
    pub heats: Table<FuncId, Heat>,
    /// Some caller is compiled before it or does not know it, so it needs the fixed convention.
    pub has_unknown_callers: Table<FuncId, bool>,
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
            heats: Table::filled(module.functions.len(), Heat::default()),
            has_unknown_callers: Table::filled(module.functions.len(), false),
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
            survey.heats[entry] = Heat::ONCE;
            survey.visit_calls(module, entry, &mut visits, &mut roots);
        }
        while let Some(root) = roots.pop() {
            match root {
                Symbol::Function(id) => {
                    survey.has_unknown_callers[id] = true;
                    survey.heats[id] = if target == Target::Firmware {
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
        heat::propagate(module, &survey.order, &mut survey.heats);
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
                    self.has_unknown_callers[id] = true;
                    continue;
                }
                Visit::Unseen => visits[id] = Visit::Open,
            }
            pending.push((id, true));
            let function = &module.functions[id];
            let blocks = function.reverse_postorder().into_iter();
            for &inst in blocks.flat_map(|block| &function.blocks[block].insts) {
                match &function.insts[inst].op {
                    Op::Call(Callee::Direct(callee), _) => pending.push((*callee, false)),
                    Op::Address(symbol) => addressed.push(*symbol),
                    _ => {}
                }
            }
        }
    }
}
