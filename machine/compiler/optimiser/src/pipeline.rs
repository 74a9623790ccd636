//! The order of the passes.

use x4k_ir::{FuncId, Function, Module, VerifyError, verify, verify_function};

use crate::Options;
use crate::facts::Facts;
use crate::informed::Context;
use crate::informed::dead_stores::remove_dead_stores;
use crate::informed::elide_copies::elide_copies;
use crate::informed::fold_ranges::fold_ranges;
use crate::informed::forward_loads::forward_loads;
use crate::informed::initial_zeros::drop_initial_zeros;
use crate::informed::narrow::narrow;
use crate::informed::split_slots::split_slots;
use crate::local::block_params::merge_block_params;
use crate::local::compact::compact;
use crate::local::control_flow::simplify_control_flow;
use crate::local::dead_code::remove_dead_code;
use crate::local::promote_slots::promote_slots;
use crate::local::simplify::simplify;
use crate::local::thread_jumps::thread_jumps;
use crate::local::unread_slots::remove_unread_slots;
use crate::program::inline::{Scope, inline};
use crate::program::signatures::{drop_unused, narrow_signatures};
use crate::program::static_slots::make_slots_static;

/// Tidying stops here even if it still finds something.
const MAX_TIDY_ROUNDS: usize = 12;

const MAX_ELISION_ROUNDS: usize = 4;

type Informed = (&'static str, fn(Context, &mut Function) -> bool);

const DEAD_STORES: Informed = ("remove_dead_stores", remove_dead_stores);
const ELIDE_COPIES: Informed = ("elide_copies", elide_copies);
const FOLD_RANGES: Informed = ("fold_ranges", fold_ranges);
const FORWARD_LOADS: Informed = ("forward_loads", forward_loads);
const INITIAL_ZEROS: Informed = ("drop_initial_zeros", drop_initial_zeros);
const NARROW: Informed = ("narrow", narrow);
const SPLIT_SLOTS: Informed = ("split_slots", split_slots);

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
        self.verify("inline")?;

        // Slots come first, while their lives are still marked.
        self.with_facts(1, &[SPLIT_SLOTS, FOLD_RANGES])?;
        for _ in 0..MAX_ELISION_ROUNDS {
            if !self.with_facts(1, &[ELIDE_COPIES])? {
                break;
            }
        }
        self.with_facts(2, &[FORWARD_LOADS, DEAD_STORES, FOLD_RANGES])?;
        self.trim_signatures()?;
        inline(self, Scope::Program)?;
        self.with_facts(2, &[SPLIT_SLOTS, FOLD_RANGES])?;
        make_slots_static(self.module);
        self.verify("make_slots_static")?;

        self.with_facts(3, &[FORWARD_LOADS, DEAD_STORES, FOLD_RANGES])?;
        self.trim_signatures()?;
        inline(self, Scope::Program)?;
        self.with_facts(3, &[INITIAL_ZEROS, FORWARD_LOADS, DEAD_STORES, FOLD_RANGES])?;

        let facts = Facts::new(self.module, 3);
        let changed = narrow_signatures(self.module, &facts);
        self.tidy_all(changed)?;
        self.with_facts(3, &[NARROW])?;
        self.with_facts(2, &[NARROW])?;
        self.with_facts(2, &[FORWARD_LOADS, DEAD_STORES, FOLD_RANGES])?;
        self.trim_signatures()?;
        self.verify("all passes")
    }

    fn trim_signatures(&mut self) -> Outcome {
        loop {
            let changed = drop_unused(self.module);
            if changed.is_empty() {
                return Ok(());
            }
            self.tidy_all(changed)?;
        }
    }

    fn tidy_all(&mut self, mut ids: Vec<FuncId>) -> Outcome {
        ids.sort_unstable();
        ids.dedup();
        for id in ids {
            let mut function = self.take(id);
            self.tidy(&mut function)?;
            self.module.functions[id] = function;
        }
        Ok(())
    }

    /// Analyses the program once, runs the passes on each function, and tidies those that changed.
    fn with_facts(&mut self, rounds: usize, passes: &[Informed]) -> Outcome<bool> {
        let facts = Facts::new(self.module, rounds);
        let mut changed = Vec::new();
        for &id in &facts.graph.bottom_up {
            let mut function = self.take(id);
            self.module.functions[id].slots = function.slots.clone();
            let context = Context {
                module: self.module,
                facts: &facts,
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
        let any = !changed.is_empty();
        self.tidy_all(changed)?;
        Ok(any)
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
