//! Passes that move things between functions and globals.

mod constant_slots;
mod inline;
mod merge_twins;
mod narrow_fields;
mod signatures;
mod static_slots;
mod switch_tables;

pub use constant_slots::make_slots_constant;
pub use inline::{Scope, inline};
pub use merge_twins::merge_twins;
pub use narrow_fields::narrow_fields;
pub use signatures::{drop_unused, narrow_signatures};
pub use static_slots::make_slots_static;
pub use switch_tables::tabulate_switches;
