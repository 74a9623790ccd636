//! Programs that play the games, for the tests and for `cargo xtask demos`.

pub mod rensa;
pub mod tsh;
