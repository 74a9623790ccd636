//! Compares our code with gcc's, on the programs that exist in both Rust and C.
//!
//! Bytes and emulated cycles are the same on every host, so this fails if a ratio is over its limit.

use std::fs;
use std::process::ExitCode;

use x4k_cart::{Cartridge, Effort, import_elf};
use x4k_compiler::{Options, build};
use x4k_console::{Console, Stop};
use x4k_tests::{Play, gcc, project, workspace};

const FOLDER: &str = "tests/programs";
const MOST_SIZE_RATIO: f64 = 1.1;
const MOST_CYCLE_RATIO: f64 = 1.2;

struct Figures {
    raw_bytes: u64,
    stored_bytes: u64,
    cycles: u64,
}

struct Twin {
    name: String,
    ours: Figures,
    gcc: Figures,
}

fn main() -> ExitCode {
    let list = fs::read_to_string(workspace(FOLDER).join("gcc-sizes.csv")).unwrap();
    let twins: Vec<Twin> = list.lines().skip(1).map(measure_twin).collect();
    let size_ratio = print_table("Raw bytes", &twins, |figures| figures.raw_bytes);
    print_table("Stored bytes", &twins, |figures| figures.stored_bytes);
    let cycle_ratio = print_table("Cycles", &twins, |figures| figures.cycles);
    if size_ratio > MOST_SIZE_RATIO || cycle_ratio > MOST_CYCLE_RATIO {
        eprintln!(
            "the limits are {MOST_SIZE_RATIO} for raw bytes and {MOST_CYCLE_RATIO} for cycles"
        );
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

/// From a row of `name,bytes,flags`.
fn measure_twin(row: &str) -> Twin {
    let [name, _, flags] = row.split(',').collect::<Vec<_>>()[..] else {
        panic!("{row:?} does not have three columns");
    };
    let expected = fs::read_to_string(workspace(&format!("{FOLDER}/{name}.out"))).unwrap();
    let source = format!("{name}.c");
    let linking = [
        "-ffunction-sections",
        "-Wl,--gc-sections",
        "-I.",
        "-Ttwin.ld",
        "helpers.c",
        &source,
    ];
    let elf = gcc(
        &workspace(FOLDER),
        &flags.split_whitespace().chain(linking).collect::<Vec<_>>(),
    );
    let ours = build(&project(&format!("{FOLDER}/{name}.rs")), Options::default())
        .and_then(|build| build.cartridge(Effort::Strongest));
    Twin {
        name: name.into(),
        ours: measure(ours.unwrap_or_else(|error| panic!("{error}")), &expected),
        gcc: measure(
            import_elf(name, &elf, Effort::Strongest).unwrap(),
            &expected,
        ),
    }
}

fn measure(cartridge: Cartridge, expected: &str) -> Figures {
    let (raw_bytes, stored_bytes) = (
        cartridge.program.raw().len() as u64,
        cartridge.program.stored_size() as u64,
    );
    let mut console = Console::new(cartridge);
    assert_eq!(console.run_to_end(), (Stop::Exited(0), expected.into()));
    Figures {
        raw_bytes,
        stored_bytes,
        cycles: console.clock(),
    }
}

/// Returns the geometric mean of the ratios.
fn print_table(title: &str, twins: &[Twin], figure: impl Fn(&Figures) -> u64) -> f64 {
    println!("{title:16} {:>10} {:>10} {:>6}", "x4k", "gcc -Os", "ratio");
    let mut product = 1.0;
    for twin in twins {
        let (ours, gcc) = (figure(&twin.ours), figure(&twin.gcc));
        let ratio = ours as f64 / gcc as f64;
        println!("{:16} {ours:10} {gcc:10} {ratio:6.2}", twin.name);
        product *= ratio;
    }
    let mean = product.powf(1.0 / twins.len() as f64);
    println!("{:38} {mean:6.2}\n", "geometric mean");
    mean
}
