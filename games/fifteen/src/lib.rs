//! A sliding picture puzzle.
