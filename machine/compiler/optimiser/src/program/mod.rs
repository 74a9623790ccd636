//! Passes that move things between functions and globals.

pub mod inline;
