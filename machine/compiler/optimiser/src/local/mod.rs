//! Passes over one function that need no facts about the others. Each returns whether it found
//! something that may give the rest more to do.

mod block_params;
mod coalesce_slots;
mod compact;
mod control_flow;
mod count_down;
mod dead_code;
mod end_with_test;
mod merge_counters;
mod merge_loops;
mod merge_stores;
mod merge_tests;
mod preheaders;
mod promote_slots;
mod simplify;
mod sink;
mod step_products;
mod thread_jumps;
mod unread_slots;
mod unroll;

pub use block_params::merge_block_params;
pub use coalesce_slots::{Unshared, coalesce_slots};
pub use compact::compact;
pub use control_flow::simplify_control_flow;
pub use count_down::count_down;
pub use dead_code::remove_dead_code;
pub use end_with_test::end_with_test;
pub use merge_counters::merge_counters;
pub use merge_loops::merge_loops;
pub use merge_stores::merge_stores;
pub use merge_tests::merge_range_tests;
pub use preheaders::{add_latches, add_preheaders};
pub use promote_slots::{Span, promote_fields, promote_slots};
pub use simplify::simplify;
pub use sink::sink;
pub use step_products::step_products;
pub use thread_jumps::thread_jumps;
pub use unread_slots::remove_unread_slots;
pub use unroll::unroll_small_loops;
