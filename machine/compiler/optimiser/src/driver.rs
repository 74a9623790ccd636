//! Runs passes over the program's functions, with the verifier between them when asked.

use x4k_ir::{FuncId, Function, Module, VerifyError, verify, verify_function};

use crate::Options;
use crate::facts::Facts;
use crate::homes::Ledger;
use crate::informed::Context;
use crate::support::calls::CallGraph;

pub type Outcome<T = ()> = Result<T, VerifyError>;

/// A pass and its name, for the verifier's report.
pub type Named<F> = (&'static str, F);
pub type LocalPass = Named<fn(&mut Function) -> bool>;
pub type InformedPass = Named<fn(Context, &mut Function) -> bool>;

/// Pairs each function with its name.
macro_rules! passes {
    ($($pass:ident),* $(,)?) => { &[$((stringify!($pass), $pass as _)),*] };
}
pub(crate) use passes;

pub struct Driver<'a> {
    pub module: &'a mut Module,
    pub options: Options,
    pub ledger: &'a Ledger,
}

fn blame(pass: &str) -> impl FnOnce(VerifyError) -> VerifyError {
    move |error| VerifyError {
        problem: format!("{} (after {pass})", error.problem),
        ..error
    }
}

impl Driver<'_> {
    pub fn verify(&self, pass: &str) -> Outcome {
        if !self.options.verify {
            return Ok(());
        }
        verify(self.module).map_err(blame(pass))
    }

    pub fn verify_function(&self, function: &Function, pass: &str) -> Outcome {
        if !self.options.verify {
            return Ok(());
        }
        verify_function(self.module, function).map_err(blame(pass))
    }

    /// Runs a pass over the whole program.
    pub fn program<T>(&mut self, name: &str, pass: impl FnOnce(&mut Module) -> T) -> Outcome<T> {
        let found = pass(self.module);
        self.verify(name).map(|()| found)
    }

    pub fn reached(&self) -> Vec<FuncId> {
        CallGraph::new(self.module).bottom_up
    }

    /// Takes a function out of the module to work on it, and leaves its signature there.
    pub fn take(&mut self, id: FuncId) -> Function {
        let function = &mut self.module.functions[id];
        let mut shell = Function::new(String::new(), function.signature.clone());
        shell.abi = function.abi;
        std::mem::replace(function, shell)
    }

    /// Works on each of the functions once.
    pub fn for_each(
        &mut self,
        mut ids: Vec<FuncId>,
        mut work: impl FnMut(&Self, &mut Function) -> Outcome,
    ) -> Outcome {
        ids.sort_unstable();
        ids.dedup();
        for id in ids {
            let mut function = self.take(id);
            work(self, &mut function)?;
            self.module.functions[id] = function;
        }
        Ok(())
    }

    pub fn pass(
        &self,
        function: &mut Function,
        name: &str,
        pass: impl FnOnce(&mut Function) -> bool,
    ) -> Outcome<bool> {
        let changed = pass(function);
        self.verify_function(function, name).map(|()| changed)
    }

    /// Returns whether any of them found something.
    pub fn local(&self, function: &mut Function, passes: &[LocalPass]) -> Outcome<bool> {
        passes.iter().try_fold(false, |changed, (name, pass)| {
            Ok(self.pass(function, name, pass)? | changed)
        })
    }

    pub fn everywhere(&mut self, passes: &[LocalPass]) -> Outcome {
        self.for_each(self.reached(), |driver, function| {
            driver.local(function, passes).map(drop)
        })
    }

    /// Analyses the program once, and runs the passes on each function. Returns those that changed.
    pub fn informed(&mut self, rounds: usize, passes: &[InformedPass]) -> Outcome<Vec<FuncId>> {
        let facts = Facts::new(self.module, rounds);
        let mut changed = Vec::new();
        for &id in &facts.graph.bottom_up {
            let mut function = self.take(id);
            self.module.functions[id].slots = function.slots.clone();
            let context = Context {
                module: self.module,
                facts: &facts,
                ledger: self.ledger,
                id,
                local: facts.local(id),
            };
            for (name, pass) in passes {
                if self.pass(&mut function, name, |function| pass(context, function))? {
                    changed.push(id);
                }
            }
            self.module.functions[id] = function;
        }
        Ok(changed)
    }
}
