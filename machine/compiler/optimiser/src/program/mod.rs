//! Passes that move things between functions and globals.

mod constant_slots;
mod drop_unused;
mod inline;
mod merge_twins;
mod narrow_fields;
mod narrow_signatures;
mod results_in_place;
mod static_slots;
mod switch_tables;

pub use constant_slots::make_slots_constant;
pub use drop_unused::drop_unused;
pub use inline::{Scope, inline, inline_hot_calls};
pub use merge_twins::merge_twins;
pub use narrow_fields::narrow_fields;
pub use narrow_signatures::narrow_signatures;
pub use results_in_place::build_results_in_place;
pub use static_slots::make_slots_static;
pub use switch_tables::tabulate_switches;
