//! The order of the passes.

use x4k_ir::{FuncId, Function, Module, VerifyError, verify, verify_function};

use crate::Options;
use crate::local::block_params::merge_block_params;
use crate::local::compact::compact;
use crate::local::control_flow::simplify_control_flow;
use crate::local::dead_code::remove_dead_code;
use crate::local::promote_slots::promote_slots;
use crate::local::simplify::simplify;
use crate::local::thread_jumps::thread_jumps;
use crate::local::unread_slots::remove_unread_slots;
use crate::program::inline::{Scope, inline};

/// Tidying stops here even if it still finds something.
const MAX_TIDY_ROUNDS: usize = 12;

type Outcome<T = ()> = Result<T, VerifyError>;

pub struct Optimiser<'a> {
    pub module: &'a mut Module,
    pub options: Options,
}

fn blame(pass: &str) -> impl FnOnce(VerifyError) -> VerifyError {
    move |error| VerifyError {
        problem: format!("{} (after {pass})", error.problem),
        ..error
    }
}

impl Optimiser<'_> {
    pub fn run(&mut self) -> Outcome {
        self.verify("the front end")?;
        inline(self, Scope::Sites)?;
        inline(self, Scope::Program)?;
        inline(self, Scope::Program)?;
        self.verify("inline")
    }

    fn verify(&self, pass: &str) -> Outcome {
        match self.options.verify {
            true => verify(self.module).map_err(blame(pass)),
            false => Ok(()),
        }
    }

    /// Takes a function out of the module to work on it, and leaves its signature there.
    pub fn take(&mut self, id: FuncId) -> Function {
        let function = &mut self.module.functions[id];
        let mut shell = Function::new(String::new(), function.signature.clone());
        shell.abi = function.abi;
        std::mem::replace(function, shell)
    }

    fn pass(
        &self,
        function: &mut Function,
        name: &str,
        pass: impl FnOnce(&mut Function) -> bool,
    ) -> Outcome<bool> {
        let changed = pass(function);
        if self.options.verify {
            verify_function(self.module, function).map_err(blame(name))?;
        }
        Ok(changed)
    }

    /// Runs the local passes until they find nothing more.
    pub fn tidy(&self, function: &mut Function) -> Outcome {
        self.pass(function, "simplify_control_flow", simplify_control_flow)?;
        for _ in 0..MAX_TIDY_ROUNDS {
            self.pass(function, "promote_slots", promote_slots)?;
            let mut changed = self.pass(function, "simplify", |f| simplify(self.module, f))?;
            changed |= self.pass(function, "merge_block_params", merge_block_params)?;
            changed |= self.pass(function, "remove_unread_slots", remove_unread_slots)?;
            changed |= self.pass(function, "remove_dead_code", remove_dead_code)?;
            changed |= self.pass(function, "simplify_control_flow", simplify_control_flow)?;
            changed |= self.pass(function, "thread_jumps", thread_jumps)?;
            compact(function);
            if !changed {
                break;
            }
        }
        Ok(())
    }
}
