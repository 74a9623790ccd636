//! What all of x4k's files share: the envelope and versions of the binary ones, and the reading of
//! the text ones.

#![forbid(unsafe_code)]

pub mod envelope;
pub mod machine;
pub mod text;
