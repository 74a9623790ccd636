//! Whole-program optimisation for size and speed on the 68000.
