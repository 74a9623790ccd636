//! A game and the firmware as one program, for a real X68000.
//!
//! The game is optimised just as for the console, and held to the budget in that form. Only then is
//! it joined to the firmware and given other addresses, so both machines run the same program.

mod addresses;
mod join;

use std::collections::BTreeMap;

use x4k_backend::{Image, Relocatable};
use x4k_cart::Effort;
use x4k_frontend::{CrateId, Target};
use x4k_ir::{FuncId, Module};
use x4k_profile::MemoryLayout;

use crate::cargo::{Crates, LIBRARY_ROOT};
use crate::pipeline::translate_crates;
use crate::{Build, Error, Options, Project, intermediate};
use addresses::StandIns;

/// Each file's path in the firmware's package, and its contents.
const FIRMWARE_FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/firmware_files.rs"));
const FEATURE: &str = "x68000";
/// The ROM loads the first sector to `$2000`. It opens with the disk's parameters and a few
/// instructions of the exporter's.
const BOOT_CODE: std::ops::Range<u32> = 0x2048..0x2400;

/// What the firmware's `x68000` module exports, and then the game's `main`.
#[derive(Clone, Copy)]
enum Service {
    Boot = 1000,
    Start,
    Locate,
    Trace,
    Print,
    Exit,
    Main,
}

/// A compiled game that needs nothing of the console.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Standalone {
    /// What the same game stores on the console, packed no harder than the budget needs.
    pub stored_bytes: usize,
    /// Its image's entry is the game's.
    pub program: Relocatable,
    /// The offset of the firmware's `x68000::start`, which must run first.
    pub start: u32,
    /// The code of a floppy's first sector.
    pub boot: Image,
}

/// It is never a debug build, which needs the console's host.
pub fn build_standalone(project: &Project, options: Options) -> Result<Standalone, Error> {
    let project = &project.clone().with_debug(false);
    let mut module = intermediate(project, options)?;
    let for_console = Build {
        label: project.label.clone(),
        image: x4k_backend::generate(&module, x4k_backend::Target::Game).map_err(Error::Backend)?,
        patterns: Vec::new(),
    };
    let stored_bytes = for_console.cartridge(Effort::Quick)?.program.stored_size();

    let mut firmware = firmware(options)?;
    let boot = boot_code(&mut firmware)?;
    let first_of_firmware = FuncId(module.functions.len() as u32);
    let services = join::append(&mut module, firmware);
    let service = |service: Service| services[&(service as u16)];

    StandIns::find(&module, service)?.put_into(&mut module, first_of_firmware);
    module.exports = vec![(Service::Start as u16, service(Service::Start))];
    join::call_directly(&mut module, &services)?;
    // As an export it keeps the registers of `start`, which calls it.
    (module.exports).extend(module.entry.map(|main| (Service::Main as u16, main)));
    if options.verify {
        x4k_ir::verify(&module).map_err(|error| Error::Internal(error.to_string()))?;
    }

    let program = x4k_backend::generate_relocatable(&module).map_err(Error::Backend)?;
    Ok(Standalone {
        stored_bytes,
        start: program.exports[&(Service::Start as u16)],
        program,
        boot,
    })
}

fn firmware(options: Options) -> Result<Module, Error> {
    let empty = Project::from_source("firmware", "").with_root(LIBRARY_ROOT, "");
    let project = (FIRMWARE_FILES.iter()).fold(empty, |project, &(path, contents)| {
        project.with_file(path, contents)
    });
    let mut crates = Crates::of(&project);
    crates.graph[CrateId::MAIN].cfg = [("feature".to_owned(), Some(FEATURE.to_owned()))].into();
    let options = Options {
        optimise: true,
        ..options
    };
    Ok(translate_crates(&project, &crates, Target::Firmware, options)?.module)
}

fn boot_code(firmware: &mut Module) -> Result<Image, Error> {
    let exports: BTreeMap<_, _> = std::mem::take(&mut firmware.exports).into_iter().collect();
    firmware.entry = Some(exports[&(Service::Boot as u16)]);
    let layout = MemoryLayout {
        program: BOOT_CODE,
        ..MemoryLayout::CONSOLE
    };
    let image = x4k_backend::generate_for(firmware, x4k_backend::Target::Game, &layout)
        .map_err(Error::Backend)?;
    (firmware.entry, firmware.exports) = (None, exports.into_iter().collect());
    if image.code.len() > BOOT_CODE.len() || image.variables_end != layout.ram.start {
        let bytes = image.code.len();
        return Err(Error::Internal(format!(
            "the boot code, of {bytes} bytes, does not fit its sector or has variables"
        )));
    }
    Ok(image)
}
