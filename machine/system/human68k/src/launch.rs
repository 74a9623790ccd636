//! Powering on an X68000 with a program in it.

use std::borrow::Cow;
use std::sync::Arc;

use x4k_cart::{Cartridge, Effort, printable};
use x4k_console::cpu::{ADDRESS_SPACE, Vector};
use x4k_console::{Console, Executable, HostCall, MachineProfile, Mainboard, MemoryLayout, Setup};

use crate::crash::IMPRECISE_EXCEPTIONS;
use crate::executable::{self, ExecutableError};
use crate::files::{Drive, Path};
use crate::machine::Machine;
use crate::shell::{self, Command};
use crate::{Human68k, dos, font, fpack, iocs, rom, settings, shift_jis, work};

/// Where the first program's text goes, unless a [`Launch`] asks for somewhere higher.
pub const MIN_LOAD_ADDRESS: u32 = work::SHELL_END + dos::process::HEADER_BYTES;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    /// Where it is on the drive, as `GAME/MAIN.X`. The ending decides its type.
    pub path: String,
    pub file: Vec<u8>,
    pub arguments: Vec<String>,
}

#[derive(Clone)]
#[non_exhaustive]
pub struct Launch {
    pub program: Program,
    /// They run first, in order, and may stay resident. One that fails ends the run.
    pub drivers: Vec<Program>,
    pub drive: Arc<dyn Drive>,
    /// [`FONT`](crate::FONT), or nothing for blank glyphs.
    pub font: Cow<'static, [u8]>,
    /// Where it starts on the drive, as `GAME/DATA`.
    pub folder: String,
    pub environment: Vec<(String, String)>,
    /// From 1 to 12.
    pub megabytes: u32,
    /// Of the first program's text: a multiple of 16, from [`MIN_LOAD_ADDRESS`] up.
    pub load_address: Option<u32>,
    /// When the program has ended the machine idles, so that a resident driver can play on.
    pub keeps_running: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LaunchError {
    #[error("{}: {error}", printable(.path))]
    Executable {
        path: String,
        error: ExecutableError,
    },
    #[error("`{}` cannot be written in Shift_JIS, as the X68000 needs", printable(.0))]
    NotShiftJis(String),
    #[error("{}: its arguments are {length} bytes long, and it can take {limit}", printable(.path))]
    LongCommandLine {
        path: String,
        length: usize,
        limit: usize,
    },
    #[error("the environment is over the limit of 4 KB")]
    LargeEnvironment,
    #[error("the drive has no folder `{}` that an X68000 program could name", printable(.0))]
    NoFolder(String),
    #[error("an X68000 has 1 to 12 MB of memory, not {0}")]
    Megabytes(u32),
    #[error(
        "${0:X} is no load address: it must be a multiple of 16 in RAM, from ${MIN_LOAD_ADDRESS:X} up"
    )]
    LoadAddress(u32),
    #[error("the font is damaged")]
    Font,
}

fn profile(memory_end: u32) -> MachineProfile {
    let stubs = HostCall {
        vector: Vector::LINE_A.0,
        from: rom::STUBS,
    };
    let crashes = IMPRECISE_EXCEPTIONS.map(|Vector(vector)| HostCall {
        vector,
        from: 0..ADDRESS_SPACE,
    });
    MachineProfile {
        memory: MemoryLayout {
            work_area: 0..work::SHELL_BLOCK,
            firmware_variables: work::IOCS_VECTORS..work::SHELL_BLOCK,
            program: work::SHELL_END..memory_end,
            ram: work::SHELL_BLOCK..memory_end,
            stack: 0..0,
            min_guard: 0,
            assets: 0..0,
            ..MemoryLayout::CONSOLE
        },
        executable: Executable::AllMemory,
        mainboard: Mainboard::X68000,
        host_calls: [stubs].into_iter().chain(crashes).collect(),
    }
}

pub(crate) fn encoded(text: &str) -> Result<Vec<u8>, LaunchError> {
    shift_jis::encode_exactly(text).ok_or_else(|| LaunchError::NotShiftJis(text.to_owned()))
}

impl Launch {
    pub fn new(
        program: Program,
        drive: Arc<dyn Drive>,
        font: impl Into<Cow<'static, [u8]>>,
    ) -> Self {
        Self {
            program,
            drivers: Vec::new(),
            drive,
            font: font.into(),
            folder: String::new(),
            environment: Vec::new(),
            megabytes: 12,
            load_address: None,
            keeps_running: false,
        }
    }

    /// The console is at the first program's entry.
    pub fn start(self) -> Result<Console, LaunchError> {
        if !(1..=12).contains(&self.megabytes) {
            return Err(LaunchError::Megabytes(self.megabytes));
        }
        let memory_end = self.megabytes << 20;
        let address = self.load_address.unwrap_or(MIN_LOAD_ADDRESS);
        if !(MIN_LOAD_ADDRESS..memory_end).contains(&address) || !address.is_multiple_of(16) {
            return Err(LaunchError::LoadAddress(address));
        }
        let path = Path::from_host(&self.program.path);
        let mut commands = Vec::new();
        for program in self.drivers.into_iter().chain([self.program]) {
            executable::Executable::parse(&program.path, &program.file)
                .and_then(|executable| executable.check_room(memory_end - address))
                .map_err(|error| LaunchError::Executable {
                    path: program.path.clone(),
                    error,
                })?;
            commands.push(Command::new(program)?);
        }

        let nothing = x4k_cart::Program::pack(Vec::new(), Effort::Quick).expect("it is empty");
        let name = path.name();
        let cartridge = Cartridge::new(&name[..name.floor_char_boundary(255)], nothing);
        let setup = Setup {
            firmware: rom::firmware(font::unpack(&self.font).ok_or(LaunchError::Font)?).into(),
            save_ram: settings::usual(memory_end),
            ..Setup::default()
        };
        let mut console = Console::with_profile(cartridge, setup, profile(memory_end), None);
        let mut system = Human68k::new(self.drive);
        let m = &mut Machine::new(&mut console, &mut system.state, &system.drive);
        iocs::start(m);
        dos::start(m, address - dos::process::HEADER_BYTES);
        fpack::start(m);
        for (name, value) in &self.environment {
            dos::environment::set(m, work::ENVIRONMENT, &encoded(name)?, &encoded(value)?)
                .map_err(|_| LaunchError::LargeEnvironment)?;
        }
        dos::folders::enter(m, &Path::from_host(&self.folder))
            .map_err(|_| LaunchError::NoFolder(self.folder))?;
        shell::start(m, commands, self.keeps_running);
        console.set_host(Box::new(system));
        Ok(console)
    }
}
