//! What the passes share.

pub mod address;
pub mod bits;
pub mod calls;
pub mod cost;
pub mod edit;
pub mod induction;
pub mod query;
pub mod range;
pub mod shape;
pub mod signature;
pub mod ssa;
pub mod twins;
