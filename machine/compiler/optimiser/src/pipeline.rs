//! The order of the passes.

use x4k_ir::{FuncId, Function};

use crate::driver::{Driver, InformedPass, Outcome, passes};
use crate::facts::Facts;
use crate::informed::*;
use crate::local::*;
use crate::program::*;

/// These steps are repeated while they find something, but no more often than this.
const MAX_TIDY_ROUNDS: usize = 20;
const MAX_ELISION_ROUNDS: usize = 4;

const MEMORY_AND_RANGES: &[InformedPass] = passes![forward_loads, remove_dead_stores, fold_ranges];

impl Driver<'_> {
    pub fn run(&mut self) -> Outcome {
        self.verify("the front end")?;
        let unshared = self.program("take_promises", Unshared::take)?;
        inline(self, Scope::Sites, &unshared)?;
        let changed = self.program("build_results_in_place", |m| {
            build_results_in_place(m, &unshared)
        })?;
        self.tidy_all(changed)?;
        inline(self, Scope::Program, &unshared)?;
        self.settle_slots()?;
        self.settle_values()?;
        self.shape_for_the_68000()
    }

    /// Each slot becomes values, part of another, or a variable.
    fn settle_slots(&mut self) -> Outcome {
        self.improve(1, passes![split_slots, fold_ranges])?;
        self.improve(1, passes![remove_dead_stores, merge_moves])?;
        for _ in 0..MAX_ELISION_ROUNDS {
            if !self.improve(1, passes![elide_copies])? {
                break;
            }
        }
        self.improve(2, MEMORY_AND_RANGES)?;
        self.trim_signatures()?;
        inline(self, Scope::Program, &Unshared::default())?;
        self.improve(2, passes![split_slots, fold_ranges])?;
        let facts = Facts::new(self.module, 1);
        let changed = self.program("make_slots_constant", |m| make_slots_constant(m, &facts))?;
        self.tidy_all(changed)?;
        let ledger = self.ledger;
        self.program("make_slots_static", |m| make_slots_static(m, ledger))
    }

    /// Constants and ranges go through calls and memory, and what fits a word becomes one.
    fn settle_values(&mut self) -> Outcome {
        self.improve(3, MEMORY_AND_RANGES)?;
        self.trim_signatures()?;
        self.program("merge_twins", merge_twins)?;
        inline(self, Scope::Program, &Unshared::default())?;
        inline_hot_calls(self)?;
        self.improve(
            3,
            passes![
                drop_initial_zeros,
                forward_loads,
                remove_dead_stores,
                fold_ranges
            ],
        )?;

        self.everywhere(passes![add_latches, sink])?;
        let facts = Facts::new(self.module, 3);
        let ledger = self.ledger;
        let mut changed = self.program("narrow_fields", |m| narrow_fields(m, &facts, ledger))?;
        changed.extend(self.program("tabulate_switches", |m| tabulate_switches(m, &facts))?);
        changed.extend(self.program("narrow_signatures", |m| narrow_signatures(m, &facts))?);
        self.tidy_all(changed)?;
        self.improve(3, passes![narrow])?;
        self.improve(2, passes![narrow])?;
        self.improve(2, MEMORY_AND_RANGES)?;
        self.trim_signatures()
    }

    fn shape_for_the_68000(&mut self) -> Outcome {
        self.everywhere(passes![add_preheaders])?;
        self.informed(2, passes![merge_moves, hoist, step_addresses])?;
        self.for_each(self.reached(), |driver, function| {
            driver.local(function, passes![step_products])?;
            driver.pass(function, "merge_stores", |f| merge_stores(driver.module, f))?;
            driver.tidy(function)?;
            driver
                .local(function, passes![add_preheaders, count_down, sink])
                .map(drop)
        })?;
        self.informed(2, passes![cheapen])?;
        self.everywhere(passes![
            remove_dead_code,
            end_with_test,
            simplify_control_flow,
            compact
        ])?;
        self.program("merge_twins", merge_twins)
    }

    /// Runs the local passes until they find nothing more.
    pub fn tidy(&self, function: &mut Function) -> Outcome {
        self.local(function, passes![simplify_control_flow])?;
        for _ in 0..MAX_TIDY_ROUNDS {
            self.pass(function, "promote_slots", |f| promote_slots(f, self.ledger))?;
            let simplified = self.pass(function, "simplify", |f| simplify(self.module, f))?;
            let cleaning: &[_] = passes![
                merge_block_params,
                remove_unread_slots,
                remove_dead_code,
                simplify_control_flow,
                merge_range_tests,
                merge_loops,
                thread_jumps,
                compact,
            ];
            let changed = self.local(function, cleaning)? | simplified;
            if !changed && !self.local(function, passes![merge_counters, unroll_small_loops])? {
                break;
            }
        }
        Ok(())
    }

    fn tidy_all(&mut self, ids: Vec<FuncId>) -> Outcome {
        self.for_each(ids, Self::tidy)
    }

    /// Runs informed passes, and tidies the functions that changed. Returns whether any did.
    fn improve(&mut self, rounds: usize, passes: &[InformedPass]) -> Outcome<bool> {
        let changed = self.informed(rounds, passes)?;
        let any = !changed.is_empty();
        self.tidy_all(changed).map(|()| any)
    }

    fn trim_signatures(&mut self) -> Outcome {
        loop {
            let changed = self.program("drop_unused", drop_unused)?;
            if changed.is_empty() {
                return Ok(());
            }
            self.tidy_all(changed)?;
        }
    }
}
