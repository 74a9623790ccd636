//! The mode solver, the doctor, the profiler and run control, on programs that run on the console.

#![forbid(unsafe_code)]

mod attribution;
mod clashes;
mod control;
mod debugger;
mod doctor;
mod looking;
mod printing;
mod solver;
mod variables;

use std::fs;

use x4k_cart::{Cartridge, Effort, import_elf};
use x4k_tests::{gcc, workspace};

/// Builds a C or assembly file that may use the scenes' header.
fn build(file_name: &str, source: &str, options: &[&str]) -> Cartridge {
    let scratch = tempfile::tempdir().unwrap();
    let path = scratch.path().join(file_name);
    fs::write(&path, source).unwrap();
    let common = [
        "-mstrict-align",
        "-Os",
        "-I.",
        "-T",
        "scene.ld",
        path.to_str().unwrap(),
    ];
    let elf = gcc(&workspace("tests/scenes"), &[&common, options].concat());
    import_elf("test", &elf, Effort::Quick).unwrap()
}
