//! Passes over one function that draw on facts about the whole program.

mod cheapen;
mod context;
mod dead_stores;
mod elide_copies;
mod fold_ranges;
mod forward_loads;
mod hoist;
mod initial_zeros;
mod merge_moves;
mod narrow;
mod split_slots;
mod step_addresses;

pub use cheapen::cheapen;
pub use context::Context;
use context::Place;
pub use dead_stores::remove_dead_stores;
pub use elide_copies::elide_copies;
pub use fold_ranges::fold_ranges;
pub use forward_loads::forward_loads;
pub use hoist::hoist;
pub use initial_zeros::drop_initial_zeros;
pub use merge_moves::merge_moves;
pub use narrow::narrow;
pub use split_slots::split_slots;
pub use step_addresses::step_addresses;
