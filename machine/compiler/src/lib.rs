//! Builds cartridges from Rust source.
