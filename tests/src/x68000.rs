//! Games built for a real X68000, on our own profile of that machine.

use std::sync::Arc;

use x4k_compiler::{Options, Project, Standalone, build_standalone};
use x4k_console::Console;
use x4k_export::x68000::{CODE_OFFSET, Medium, package};
use x4k_human68k::{Launch, MemoryDrive, Program};

/// Builds with the verifier on.
pub fn build(project: &Project) -> Standalone {
    let options = Options {
        verify: true,
        ..Options::default()
    };
    build_standalone(project, options).unwrap_or_else(|error| panic!("{error}"))
}

/// Where one of the firmware's stand-ins for the console's addresses is, if the program's text is at `load_address`.
pub fn address_of(built: &Standalone, load_address: u32, name: &str) -> u32 {
    let mut symbols = built.program.image.debug.symbols.iter();
    let symbol = symbols
        .find(|it| it.name.ends_with(&format!("ports::{name}")))
        .unwrap();
    load_address + CODE_OFFSET + symbol.address
}

/// A 2 MB machine at the entry of `PLAY/GAME.X`, with these other files on its drive.
pub fn load(built: &Standalone, load_address: u32, files: &[(&str, &[u8])]) -> Console {
    let file = package(built, "game", Medium::Human68k, &[]).unwrap().file;
    let own = ("PLAY/GAME.X", &file[..]);
    let files = files.iter().chain([&own]);
    let drive: MemoryDrive = files
        .map(|&(path, contents)| (path.into(), contents.into()))
        .collect();
    let program = Program {
        path: own.0.into(),
        file,
        arguments: Vec::new(),
    };
    let mut launch = Launch::new(program, Arc::new(drive), &[][..]);
    (launch.load_address, launch.megabytes) = (Some(load_address), 2);
    launch.start().unwrap()
}

/// Runs up to the game's own first instruction, and gives it the console's seed, 0.
pub fn run_to_main(console: &mut Console, built: &Standalone, load_address: u32) {
    const MOST_CLOCKS: u64 = 100_000_000;
    // The program's handlers are installed just before, from this one on.
    const BUS_ERROR_VECTOR: u32 = 8;

    let main = load_address + CODE_OFFSET + built.program.image.entry;
    let vector = console.peek_long(BUS_ERROR_VECTOR);
    while console.peek_long(BUS_ERROR_VECTOR) == vector && console.clock() < MOST_CLOCKS {
        console.run_to(console.clock() + 200).unwrap();
    }
    while console.cpu().pc != main {
        assert!(console.clock() < MOST_CLOCKS, "the game does not start");
        console.step().unwrap();
    }
    let seed = address_of(built, load_address, "PORTS") + 8;
    (seed..seed + 4).for_each(|address| console.poke(address, 0).unwrap());
}
