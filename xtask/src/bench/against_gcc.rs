//! Compares our code with gcc's, on the programs that exist in both Rust and C.
//!
//! Bytes and emulated cycles are the same on every host, so the documented means serve as limits.

use std::fs;

use anyhow::{Result, ensure};
use x4k_cart::{Cartridge, Effort, import_elf};
use x4k_compiler::{Options, build};
use x4k_console::{Console, Stop};
use x4k_tests::{Play, gcc, project, workspace};

use crate::tools::need_packages;

const FOLDER: &str = "tests/programs";
const PAGE: &str = "docs/compiler.md";
const MEAN_ROW: &str = "| Geometric mean |";
const TOLERANCE: f64 = 1.03;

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

pub fn compare() -> Result<()> {
    need_packages("gcc-m68k-linux-gnu binutils-m68k-linux-gnu")?;
    let list = fs::read_to_string(workspace(FOLDER).join("gcc-sizes.csv"))?;
    let twins: Vec<Twin> = list.lines().skip(1).map(measure_twin).collect();
    let bytes = print_table("Raw bytes", &twins, |figures| figures.raw_bytes);
    print_table("Stored bytes", &twins, |figures| figures.stored_bytes);
    let cycles = print_table("Cycles", &twins, |figures| figures.cycles);
    for Twin { name, ours, gcc } in &twins {
        ensure!(ours.cycles <= gcc.cycles, "{name} is slower than gcc's");
    }
    check([bytes, cycles], &fs::read_to_string(workspace(PAGE))?)
}

/// Holds the means of bytes and of cycles to those in the page's table.
fn check(means: [f64; 2], page: &str) -> Result<()> {
    let row = page.lines().find(|line| line.starts_with(MEAN_ROW));
    let cells = row.into_iter().flat_map(|row| row.split('|'));
    let documented: Vec<f64> = cells
        .filter_map(|cell| cell.trim_matches([' ', '*']).parse().ok())
        .collect();
    ensure!(
        documented.len() == means.len(),
        "{PAGE} has no row `{MEAN_ROW}` with two ratios"
    );
    for ((name, mean), documented) in ["bytes", "cycles"].iter().zip(means).zip(documented) {
        ensure!(
            mean < documented * TOLERANCE,
            "the mean ratio of {name} is {mean:.3}, which is {:.1}% worse than the {documented} of {PAGE}",
            (mean / documented - 1.0) * 100.0
        );
    }
    Ok(())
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

#[test]
fn either_mean_fails_at_three_percent_over_the_documented_one() {
    let page = "| snake | 1 | 2 | 0.5 |\n| Geometric mean | | | **0.50** | | | **0.80** |\n";
    assert!(check([0.514, 0.823], page).is_ok());
    assert!(check([0.516, 0.8], page).is_err());
    assert!(check([0.5, 0.825], page).is_err());
    assert!(check([0.5, 0.8], "a page without the table").is_err());
}
