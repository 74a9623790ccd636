//! What each instruction does, in the order of its bus cycles.
//!
//! Fetches and accesses count their own clocks, and so does the prefetch that ends every
//! instruction. What is written here as `idle` is the rest.

pub mod arithmetic;
pub mod flow;
pub mod movement;
pub mod multiply;
pub mod system;
