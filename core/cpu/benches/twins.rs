//! Runs the C twins of the acceptance programs in flat RAM, on this CPU and on the `m68k` crate.
//!
//! The two take turns, timed by the thread's CPU clock, so that the ratio holds on a busy host.

#![forbid(unsafe_code)]

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use rustix::time::{ClockId, clock_gettime};
use x4k_cpu::{Bus, BusCycle, BusError, BusWidth, Cpu, Exit, Memory, Page, Permissions};

const ENTRY: u32 = 0x2000;
const RAM_SIZE: u32 = 0x1_0000;
const TRACE_PORT: u32 = 0xEC_0000;
const EXIT_PORT: u32 = 0xEC_0004;
/// A millisecond of the console's time.
const SLICE: u32 = 10_000;
const ROUNDS: usize = 7;
const CLOCKS_PER_ROUND: u64 = 30_000_000;

#[derive(Default)]
struct Ports {
    traced_words: Vec<u16>,
    finished: bool,
}

impl Ports {
    fn write(&mut self, address: u32, value: u16) {
        match address & !2 {
            TRACE_PORT => self.traced_words.push(value),
            EXIT_PORT => self.finished = true,
            _ => panic!("a twin wrote to ${address:06x}"),
        }
    }

    fn output(&self) -> String {
        self.traced_words
            .chunks(2)
            .fold(String::new(), |mut text, words| {
                writeln!(text, "{:04x}{:04x}", words[0], words[1]).unwrap();
                text
            })
    }
}

impl Bus for Ports {
    fn read(&mut self, _: u32, _: BusWidth, _: &mut BusCycle) -> Result<u16, BusError> {
        Err(BusError)
    }

    fn write(
        &mut self,
        address: u32,
        _: BusWidth,
        value: u16,
        _: &mut BusCycle,
    ) -> Result<(), BusError> {
        self.write(address, value);
        Ok(())
    }
}

/// The `m68k` crate's bus, as lean as it can be made.
struct FlatBus {
    ram: Box<[u8; RAM_SIZE as usize + 3]>,
    ports: Ports,
}

impl FlatBus {
    #[inline]
    fn at<const N: usize>(&mut self, address: u32) -> &mut [u8; N] {
        self.ram[(address % RAM_SIZE) as usize..]
            .first_chunk_mut()
            .unwrap()
    }
}

impl m68k::AddressBus for FlatBus {
    fn read_byte(&mut self, address: u32) -> u8 {
        self.at::<1>(address)[0]
    }

    fn read_word(&mut self, address: u32) -> u16 {
        u16::from_be_bytes(*self.at(address))
    }

    fn read_long(&mut self, address: u32) -> u32 {
        u32::from_be_bytes(*self.at(address))
    }

    fn write_byte(&mut self, address: u32, value: u8) {
        *self.at(address) = [value];
    }

    fn write_word(&mut self, address: u32, value: u16) {
        if address < RAM_SIZE {
            *self.at(address) = value.to_be_bytes();
        } else {
            self.ports.write(address, value);
        }
    }

    fn write_long(&mut self, address: u32, value: u32) {
        self.write_word(address, (value >> 16) as u16);
        self.write_word(address + 2, value as u16);
    }
}

/// One run of a twin, to the end of the slice in which it finishes.
struct Run {
    clocks: u64,
    seconds: f64,
    ports: Ports,
}

fn thread_seconds() -> f64 {
    let time = clock_gettime(ClockId::ThreadCPUTime);
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}

fn run_ours(image: &[u8]) -> Run {
    let mut memory = Memory::new();
    memory.map(0..RAM_SIZE, Page::new(Permissions::all()));
    memory.load(0, image);
    let (mut cpu, mut ports) = (Cpu::new(ENTRY, RAM_SIZE - 4), Ports::default());
    let start = thread_seconds();
    while !ports.finished {
        assert_eq!(
            cpu.run(&mut memory, &mut ports, cpu.clock + u64::from(SLICE)),
            Exit::Completed
        );
    }
    Run {
        seconds: thread_seconds() - start,
        clocks: cpu.clock,
        ports,
    }
}

fn run_theirs(image: &[u8]) -> Run {
    let mut bus = FlatBus {
        ram: Box::new([0; _]),
        ports: Ports::default(),
    };
    bus.ram[..image.len()].copy_from_slice(image);
    let mut cpu = m68k::CpuCore::new();
    cpu.set_cpu_type(m68k::CpuType::M68000);
    cpu.reset(&mut bus);
    let mut clocks = 0;
    let start = thread_seconds();
    while !bus.ports.finished {
        clocks += cpu.execute(&mut bus, SLICE as i32) as u64;
    }
    Run {
        seconds: thread_seconds() - start,
        clocks,
        ports: bus.ports,
    }
}

/// Builds a twin and gives the whole of RAM as it starts, reset vectors included.
fn build(folder: &Path, name: &str, flags: &str) -> Vec<u8> {
    let binary = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.bin"));
    let status = Command::new("m68k-linux-gnu-gcc")
        .current_dir(folder)
        .args(flags.split(' '))
        .args(["-I.", "-nostdlib", "-static", "-Ttwin.ld"])
        .arg("-Wl,--build-id=none,-z,noexecstack,--oformat=binary")
        .args(["helpers.c", &format!("{name}.c"), "-o"])
        .arg(&binary)
        .status()
        .expect("gcc-m68k-linux-gnu is installed");
    assert!(status.success(), "gcc failed on {name}");
    let mut image = [RAM_SIZE - 4, ENTRY].map(u32::to_be_bytes).concat();
    image.resize(ENTRY as usize, 0);
    image.extend(std::fs::read(binary).unwrap());
    image.resize(RAM_SIZE as usize, 0);
    image
}

/// Millions of emulated clocks a second, over enough runs to fill a round.
fn speed(run: fn(&[u8]) -> Run, image: &[u8], expected: &str) -> f64 {
    let (mut clocks, mut seconds) = (0, 0.0);
    while clocks < CLOCKS_PER_ROUND {
        let run = run(image);
        assert_eq!(run.ports.output(), expected);
        clocks += run.clocks;
        seconds += run.seconds;
    }
    clocks as f64 / seconds / 1e6
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() {
    let start = thread_seconds();
    let mut memory = Memory::new();
    memory.map(0..RAM_SIZE, Page::new(Permissions::all()));
    Cpu::new(ENTRY, RAM_SIZE).step(&mut memory, &mut Ports::default());
    println!(
        "first instruction, decode table included: {:.1} ms\n",
        (thread_seconds() - start) * 1e3
    );

    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/programs");
    let read = |name: &str| std::fs::read_to_string(folder.join(name)).unwrap();
    println!(
        "{:16}{:>12}{:>12}{:>8}",
        "twin", "x4k MHz", "m68k MHz", "ratio"
    );
    let mut ratios = Vec::new();
    for row in read("gcc-sizes.csv").lines().skip(1) {
        let [name, _, flags] = row.split(',').collect::<Vec<_>>()[..] else {
            panic!("a row of gcc-sizes.csv has three columns: {row}");
        };
        let (image, expected) = (build(&folder, name, flags), read(&format!("{name}.out")));
        let (ours, theirs) = (0..ROUNDS)
            .map(|_| {
                (
                    speed(run_ours, &image, &expected),
                    speed(run_theirs, &image, &expected),
                )
            })
            .unzip();
        let (ours, theirs) = (median(ours), median(theirs));
        println!("{name:16}{ours:12.0}{theirs:12.0}{:8.2}", ours / theirs);
        ratios.push(ours / theirs);
    }
    let mean = ratios
        .iter()
        .product::<f64>()
        .powf(1.0 / ratios.len() as f64);
    println!("{:40}{mean:8.2}", "geometric mean");
}
