//! Passes over one function that need nothing but the function. Each returns whether it found
//! something that may give the others more to do.

pub mod block_params;
pub mod compact;
pub mod control_flow;
pub mod dead_code;
pub mod promote_slots;
pub mod simplify;
pub mod thread_jumps;
pub mod unread_slots;
