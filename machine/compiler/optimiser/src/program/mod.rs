//! Passes that move things between functions and globals.

pub mod inline;
pub mod signatures;
pub mod static_slots;
