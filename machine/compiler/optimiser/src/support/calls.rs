//! Who calls whom.

use x4k_ir::{Abi, Callee, FuncId, Function, InstData, Module, Op, Symbol, Table};

use super::query::placed_insts;

pub struct CallGraph {
    /// The functions that are reached, callees before their callers except within a cycle.
    pub bottom_up: Vec<FuncId>,
    /// One for each direct call.
    pub callees: Table<FuncId, Vec<FuncId>>,
    pub callers: Table<FuncId, Vec<FuncId>>,
    /// Entered by other means than a direct call: a root, or a function whose address is taken.
    pub is_open: Table<FuncId, bool>,
    pub has_address: Table<FuncId, bool>,
    /// On a cycle of direct calls.
    pub is_recursive: Table<FuncId, bool>,
}

impl CallGraph {
    pub fn new(module: &Module) -> Self {
        let count = module.functions.len();
        let mut graph = Self {
            bottom_up: Vec::new(),
            callees: Table::filled(count, Vec::new()),
            callers: Table::filled(count, Vec::new()),
            is_open: Table::filled(count, false),
            has_address: Table::filled(count, false),
            is_recursive: Table::filled(count, false),
        };
        let reached = graph.explore(module);
        let finished = postorder(&reached, &graph.callees);
        graph.find_cycles(&finished);
        graph.bottom_up = finished;
        graph
    }

    fn explore(&mut self, module: &Module) -> Vec<FuncId> {
        let mut seen_functions = Table::filled(module.functions.len(), false);
        let mut seen_globals = Table::filled(module.globals.len(), false);
        let mut reached = Vec::new();
        let mut pending = Vec::new();
        for root in module.roots() {
            self.is_open[root] = true;
            pending.push(Symbol::Function(root));
        }
        while let Some(symbol) = pending.pop() {
            let mut addresses = Vec::new();
            match symbol {
                Symbol::Global(id) if !std::mem::replace(&mut seen_globals[id], true) => {
                    addresses.extend(module.globals[id].relocations.iter().map(|r| r.symbol));
                }
                Symbol::Function(id) if !std::mem::replace(&mut seen_functions[id], true) => {
                    reached.push(id);
                    let function = &module.functions[id];
                    for inst in placed_insts(function) {
                        match function.insts[inst].op {
                            Op::Address(symbol) => addresses.push(symbol),
                            Op::Call(Callee::Direct(callee), _) => {
                                self.callees[id].push(callee);
                                self.callers[callee].push(id);
                                pending.push(Symbol::Function(callee));
                            }
                            _ => {}
                        }
                    }
                }
                _ => {}
            }
            for symbol in addresses {
                if let Symbol::Function(id) = symbol {
                    (self.is_open[id], self.has_address[id]) = (true, true);
                }
                pending.push(symbol);
            }
        }
        reached
    }

    /// Kosaraju's second walk: against the calls, in reverse order of finishing.
    fn find_cycles(&mut self, finished: &[FuncId]) {
        let mut placed = Table::filled(self.callees.len(), false);
        for &start in finished.iter().rev() {
            if std::mem::replace(&mut placed[start], true) {
                continue;
            }
            let mut members = vec![start];
            let mut next = 0;
            while let Some(&member) = members.get(next) {
                let callers = self.callers[member].iter();
                members.extend(callers.filter(|&&id| !std::mem::replace(&mut placed[id], true)));
                next += 1;
            }
            if members.len() > 1 || self.callees[start].contains(&start) {
                for member in members {
                    self.is_recursive[member] = true;
                }
            }
        }
    }

    /// The functions whose signatures may change, callees first.
    pub fn private(&self, module: &Module) -> impl Iterator<Item = FuncId> {
        let is_private =
            |&id: &FuncId| !self.is_open[id] && module.functions[id].abi == Abi::Internal;
        self.bottom_up.iter().copied().filter(is_private)
    }

    /// Marks the functions that `is_start` picks, and all that they call.
    fn reached_from(&self, is_start: impl Fn(FuncId) -> bool) -> Table<FuncId, bool> {
        let all = self.bottom_up.iter().copied();
        let starts: Vec<_> = all.filter(|&id| is_start(id)).collect();
        let mut marks = Table::filled(self.callees.len(), false);
        for id in postorder(&starts, &self.callees) {
            marks[id] = true;
        }
        marks
    }

    /// The functions that may be entered again before they have returned.
    pub fn reentrant(&self, module: &Module) -> Table<FuncId, bool> {
        let mut marks = self.reached_from(|id| {
            self.has_address[id] || (self.is_open[id] && module.entry != Some(id))
        });
        for &id in &self.bottom_up {
            marks[id] |= self.is_recursive[id];
        }
        marks
    }

    /// Each caller once.
    pub fn distinct_callers(&self, id: FuncId) -> Vec<FuncId> {
        let mut callers = self.callers[id].clone();
        callers.dedup();
        callers
    }
}

pub fn calls_to(caller: &Function, callee: FuncId) -> impl Iterator<Item = &InstData> {
    let insts = placed_insts(caller).map(|inst| &caller.insts[inst]);
    insts.filter(move |inst| matches!(inst.op, Op::Call(Callee::Direct(id), _) if id == callee))
}

fn postorder(starts: &[FuncId], callees: &Table<FuncId, Vec<FuncId>>) -> Vec<FuncId> {
    let mut seen = Table::filled(callees.len(), false);
    let mut order = Vec::new();
    for &start in starts {
        if std::mem::replace(&mut seen[start], true) {
            continue;
        }
        let mut path = vec![(start, callees[start].iter())];
        while let Some((id, rest)) = path.last_mut() {
            if let Some(&next) = rest.find(|&&next| !seen[next]) {
                seen[next] = true;
                path.push((next, callees[next].iter()));
            } else {
                order.push(*id);
                path.pop();
            }
        }
    }
    order
}
