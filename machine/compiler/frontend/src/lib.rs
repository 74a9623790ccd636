//! From Rust source to the compiler's intermediate representation.
