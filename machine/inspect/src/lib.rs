//! Register views, mode solver, doctor and profiler.
