//! Runs the single-instruction vectors of SingleStepTests/m68000, from the folder that
//! `X4K_VECTORS` names. A relative path starts at the workspace's root.

#![forbid(unsafe_code)]

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use serde::Deserialize;
use x4k_cpu::{
    ADDRESS_SPACE, Bus, BusCycle, BusError, BusWidth, Cpu, Exit, Memory, Page, Permissions,
};

#[derive(Deserialize)]
struct Case {
    name: String,
    cycles: u64,
    address_error: bool,
    initial: State,
    #[serde(rename = "final")]
    expected: State,
}

#[derive(Deserialize)]
struct State {
    d: [u32; 8],
    a: [u32; 7],
    usp: u32,
    ssp: u32,
    sr: u16,
    pc: u32,
    ram: Vec<(u32, u16)>,
}

/// Serves writes to read-only pages, and notes them so that a stray one is seen.
#[derive(Default)]
struct WriteLog(Vec<u32>);

impl Bus for WriteLog {
    fn read(&mut self, _: u32, _: BusWidth, _: &mut BusCycle) -> Result<u16, BusError> {
        Err(BusError)
    }

    fn write(
        &mut self,
        address: u32,
        width: BusWidth,
        value: u16,
        cycle: &mut BusCycle,
    ) -> Result<(), BusError> {
        match width {
            BusWidth::Byte => cycle.memory.set_byte(address, value as u8),
            BusWidth::Word => cycle.memory.set_word(address, value),
        }
        self.0.push(address & !1);
        Ok(())
    }
}

/// Runs one case, lists what differs, and leaves the memory zeroed again.
fn differences(case: &Case, memory: &mut Memory) -> Vec<String> {
    let (initial, expected) = (&case.initial, &case.expected);
    let mut cpu = Cpu::new(initial.pc, initial.ssp);
    cpu.d = initial.d;
    cpu.a[..7].copy_from_slice(&initial.a);
    cpu.inactive_sp = initial.usp;
    cpu.set_sr(initial.sr);
    for &(address, word) in &initial.ram {
        memory.set_word(address, word);
    }
    let mut writes = WriteLog::default();
    assert_eq!(
        cpu.step(memory, &mut writes),
        Exit::Completed,
        "{}",
        case.name
    );

    let mut found = Vec::new();
    let mut compare = |name: std::fmt::Arguments, actual: u32, wanted: u32| {
        if actual != wanted {
            found.push(format!("{name} is {actual:x}, not {wanted:x}"));
        }
    };
    for (number, (&actual, &wanted)) in cpu.d.iter().zip(&expected.d).enumerate() {
        compare(format_args!("d{number}"), actual, wanted);
    }
    for (number, (&actual, &wanted)) in cpu.a.iter().zip(&expected.a).enumerate() {
        compare(format_args!("a{number}"), actual, wanted);
    }
    compare(format_args!("usp"), cpu.usp(), expected.usp);
    compare(format_args!("ssp"), cpu.ssp(), expected.ssp);
    compare(format_args!("sr"), cpu.sr.bits().into(), expected.sr.into());
    compare(format_args!("pc"), cpu.pc, expected.pc);
    compare(format_args!("clock"), cpu.clock as u32, case.cycles as u32);
    for &(address, word) in &expected.ram {
        compare(
            format_args!("word {address:06x}"),
            memory.word(address).into(),
            word.into(),
        );
    }
    let listed = || {
        expected
            .ram
            .iter()
            .chain(&initial.ram)
            .map(|&(address, _)| address)
    };
    for &address in &writes.0 {
        if !expected.ram.iter().any(|&(known, _)| known == address) {
            found.push(format!("stray write to {address:06x}"));
        }
    }
    for address in listed().chain(writes.0) {
        memory.set_word(address, 0);
    }
    found
}

fn files() -> Vec<PathBuf> {
    let folder = std::env::var_os("X4K_VECTORS").unwrap_or("../shared/m68000-vectors".into());
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(folder);
    let entries = folder
        .read_dir()
        .unwrap_or_else(|error| panic!("cannot read {}: {error}", folder.display()));
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|path| path.to_string_lossy().ends_with(".jsonl.gz"));
    files.sort();
    files
}

#[derive(Default)]
struct Tally {
    cases: usize,
    exact: usize,
}

#[test]
#[ignore = "reads the vectors, which are not in the repository"]
fn every_vector_matches() {
    const REPORTS_PER_FILE: usize = 5;
    // Each case runs twice: with writes going straight to memory, and with writes going to the bus.
    let mut memories =
        [Permissions::all(), Permissions::READ | Permissions::EXECUTE].map(|permissions| {
            let mut memory = Memory::new();
            memory.map(0..ADDRESS_SPACE, Page::new(permissions));
            memory
        });
    let (mut ordinary, mut address_errors) = (Tally::default(), Tally::default());
    for path in files() {
        let mut failures = 0;
        for line in BufReader::new(MultiGzDecoder::new(File::open(&path).unwrap())).lines() {
            let case: Case = serde_json::from_str(&line.unwrap()).unwrap();
            let tally = if case.address_error {
                &mut address_errors
            } else {
                &mut ordinary
            };
            tally.cases += 1;
            match memories
                .iter_mut()
                .map(|memory| differences(&case, memory))
                .find(|found| !found.is_empty())
            {
                None => tally.exact += 1,
                Some(found) => {
                    failures += 1;
                    if failures <= REPORTS_PER_FILE {
                        let kind = if case.address_error {
                            " (address error)"
                        } else {
                            ""
                        };
                        eprintln!("{}{kind}: {}", case.name, found.join("; "));
                    }
                }
            }
        }
    }
    // Written past the harness's capture, so that a passing run shows its figures too.
    let summary = format!(
        "ordinary cases: {} of {} exact\naddress errors: {} of {} exact\n",
        ordinary.exact, ordinary.cases, address_errors.exact, address_errors.cases
    );
    std::io::Write::write_all(&mut std::io::stdout(), summary.as_bytes()).unwrap();
    assert!(ordinary.cases > 0, "found no cases");
    assert_eq!(ordinary.exact, ordinary.cases, "ordinary cases differ");
}
