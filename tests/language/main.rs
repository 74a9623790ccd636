//! Programs mean on the console what they mean to rustc.

#![forbid(unsafe_code)]

mod acceptance;
mod generator;
mod limits;
mod native;
mod panics;
mod random;
mod reduce;
mod samples;
mod speed;
mod stages;
