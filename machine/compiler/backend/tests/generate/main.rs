//! Runs generated code on the CPU, and compares it with the IR's interpreter.

#![forbid(unsafe_code)]

mod calls;
mod idioms;
mod layout;
mod machine;
mod random;
