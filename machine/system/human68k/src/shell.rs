//! The parent of the programs that a launch names. It starts each when the last has ended.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use x4k_console::cpu::Status;

use crate::calls::{Outcome, Service, Unusual};
use crate::dos::process::{self, Parent};
use crate::executable::Executable;
use crate::files::Path;
use crate::launch::{LaunchError, Program, encoded};
use crate::machine::Machine;
use crate::rom::{self, Routine};
use crate::{shift_jis, work};

/// By the HUPAIR convention this stands before a command line that may be quoted and long, and in
/// a program that can read one.
const HUPAIR: &[u8; 8] = b"#HUPAIR\0";
const MAX_HUPAIR_LINE: usize = 4000;

#[derive(Default, Serialize, Deserialize)]
pub struct Shell {
    waiting: VecDeque<Command>,
    keeps_running: bool,
    pub status: Option<u16>,
}

#[derive(Serialize, Deserialize)]
pub struct Command {
    path: Path,
    #[serde(with = "serde_bytes")]
    file: Vec<u8>,
    line: Vec<u8>,
}

fn quoted(argument: &str) -> String {
    if !argument.is_empty() && !argument.contains([' ', '\t', '"', '\'']) {
        return argument.to_owned();
    }
    format!("\"{}\"", argument.replace('"', "\"'\"'\""))
}

impl Command {
    pub fn new(program: Program) -> Result<Self, LaunchError> {
        let arguments: Vec<_> = program.arguments.iter().map(|it| quoted(it)).collect();
        let line = encoded(&arguments.join(" "))?;
        let executable = Executable::parse(&program.path, &program.file);
        let is_hupair = executable.is_ok_and(|it| it.code_from_entry(2).starts_with(HUPAIR));
        let limit = if is_hupair { MAX_HUPAIR_LINE } else { 255 };
        if line.len() > limit {
            return Err(LaunchError::LongCommandLine {
                path: program.path,
                length: line.len(),
                limit,
            });
        }
        Ok(Self {
            path: Path::from_host(&program.path),
            file: program.file,
            line,
        })
    }

    fn run(self, m: &mut Machine) -> Outcome {
        let executable = Executable::parse(self.path.name(), &self.file).map_err(Unusual::from)?;
        let length = [self.line.len().min(255) as u8];
        let name = shift_jis::encode(self.path.name());
        let line = [HUPAIR, &length[..], &self.line, &[0], &name].concat();
        m.set_string(work::COMMAND_LINE, &line);
        let line = work::COMMAND_LINE + HUPAIR.len() as u32;
        let parent = Parent {
            sr: Status::SUPERVISOR.bits(),
            pc: rom::stub(Service::Shell),
            supervisor_stack: work::KERNEL,
            user_stack: work::SHELL_END,
        };
        let (text, entry) = process::load(m, &executable, &self.path, line, work::ENVIRONMENT)?;
        m.console.set_debug_info(executable.debug_info(text));
        process::enter(m, entry, parent)
    }
}

pub fn start(m: &mut Machine, commands: Vec<Command>, keeps_running: bool) {
    m.state.shell = Shell {
        waiting: commands.into(),
        keeps_running,
        status: None,
    };
    m.cpu().d[0] = 0;
    let started = resume(m);
    debug_assert_eq!(started, Err(Unusual::Jumped), "the launch has checked it");
}

/// d0 holds the last program's status, with bit 16 set if it stayed resident.
pub fn resume(m: &mut Machine) -> Outcome {
    let ending = m.cpu().d[0];
    let has_failed = (1..=0xffff).contains(&ending);
    let shell = &mut m.state.shell;
    let status = match shell.waiting.pop_front() {
        Some(command) if !has_failed => {
            let name = command.path.name().to_owned();
            match command.run(m) {
                Err(Unusual::Error(_)) => m.warn(format!("no memory is left for {name}")),
                started => return started,
            }
            1
        }
        None if shell.keeps_running && !has_failed => {
            shell.status = Some(ending as u16);
            m.cpu().pc = Routine::Idle.address();
            return Err(Unusual::Jumped);
        }
        _ => ending as u16,
    };
    m.state.shell.status = Some(status);
    Err(Unusual::Exit(status))
}
