//! Processes: loading, starting and ending them, and their vectors.

use x4k_console::cpu::{ADDRESS_MASK, Status, Vector};

use super::memory::{self, Fit};
use super::{environment, error, handles, vector_address};
use crate::calls::{Calls, FAILED, Outcome, Unusual};
use crate::executable::{Executable, is_executable_name};
use crate::files::Path;
use crate::frames::SAVED_REGISTER_BYTES;
use crate::machine::Machine;
use crate::rom::Routine;
use crate::{shift_jis, work};

/// The process block, from the start of its memory block.
pub const ENVIRONMENT: u32 = 0x10;
const EXIT_VECTOR: u32 = 0x14;
pub const BREAK_VECTOR: u32 = 0x18;
pub const ERROR_VECTOR: u32 = 0x1c;
const COMMAND_LINE: u32 = 0x20;
pub const OPEN_HANDLES: u32 = 0x24;
const BSS: u32 = 0x30;
const HEAP: u32 = 0x34;
const BSS_END: u32 = 0x38;
const PARENT_USP: u32 = 0x3c;
const PARENT_SSP: u32 = 0x40;
const PARENT_SR: u32 = 0x44;
const ABORT_SR: u32 = 0x46;
const ABORT_SSP: u32 = 0x48;
const TRAP_VECTORS: u32 = 0x4c;
const IS_SHELL: u32 = 0x60;
const FOLDER: u32 = 0x80;
const NAME: u32 = 0xc4;
pub const HEADER_BYTES: u32 = 0x100;

const STAYS_RESIDENT: u32 = 1 << 16;

pub const CALLS: Calls = &[
    ("00 _EXIT", |m| exit(m, 0)),
    ("4C _EXIT2", |m| {
        let status = m.pop_word();
        exit(m, status)
    }),
    ("31 _KEEPPR", |m| {
        let (size, status, process) = (m.pop_address(), m.pop_word(), current(m));
        // If it asks for more than there is, it keeps what it has.
        let _ = memory::resize(m, process, HEADER_BYTES - memory::HEADER_BYTES + size);
        let parent = m.pointer(process + memory::OWNER);
        m.set_byte(process + memory::OWNER, memory::RESIDENT);
        for (field, _) in own_vectors().skip(3) {
            let handler = m.long(process + field);
            m.set_long(parent + field, handler);
        }
        return_to_parent(m, STAYS_RESIDENT | u32::from(status))
    }),
    ("4B _EXEC", execute),
    ("4D _WAIT", |m| Ok(m.long(work::EXIT_STATUS))),
    ("81 _GETPDB", |m| Ok(current(m) + memory::HEADER_BYTES)),
    ("80 _SETPDB", |m| {
        let (old, new) = (current(m), m.pop_address());
        switch_to(m, new.wrapping_sub(memory::HEADER_BYTES));
        Ok(old + memory::HEADER_BYTES)
    }),
    ("26 _PSPSET", |m| {
        let (process, parent) = (m.pop_address(), Parent::calling(m)?);
        create(m, process);
        parent.store(m, process);
        Ok(0)
    }),
    ("25 _INTVCS", set_vector),
    ("35 _INTVCG", |m| {
        let address = numbered_vector(m.pop_word())?;
        Ok(m.long(address))
    }),
    ("20 _SUPER", |m| {
        let stack = m.pop_long();
        m.restore_dos_caller()?;
        m.switch_mode(stack, -26)
    }),
    ("F6 _SUPER_JSR", |m| {
        let (routine, frame) = (m.pop_long(), m.frame.ok_or(FAILED)?);
        m.restore_dos_caller()?;
        (m.cpu().pc, m.cpu().a[7]) = (routine, frame);
        m.push(Routine::Rte.address());
        Err(Unusual::Jumped)
    }),
    ("FA _GET_PR", |m| {
        let (thread, buffer, process) = (m.pop_word(), m.pop_address(), current(m));
        // -2 is the running one, which is the only one.
        if !matches!(thread, 0 | 0xfffe) {
            return Err(FAILED);
        }
        m.set_bytes(buffer, &[0; 116]);
        m.set_long(buffer + 8, process);
        m.set_string(buffer + 0x60, b"Human68k system");
        Ok(0)
    }),
    // With one thread there is no other to give way to.
    ("FF _CHANGE_PR", |_| Ok(0)),
];

/// Where a process goes when its child ends.
pub struct Parent {
    pub sr: u16,
    pub pc: u32,
    pub supervisor_stack: u32,
    pub user_stack: u32,
}

impl Parent {
    fn calling(m: &mut Machine) -> Result<Self, Unusual> {
        let (sr, pc, supervisor_stack) = m.caller_state()?;
        Ok(Self {
            sr,
            pc,
            supervisor_stack,
            user_stack: m.cpu().usp(),
        })
    }

    fn store(&self, m: &mut Machine, process: u32) {
        m.set_long(process + EXIT_VECTOR, self.pc);
        m.set_long(process + PARENT_USP, self.user_stack);
        m.set_long(process + PARENT_SSP, self.supervisor_stack);
        m.set_word(process + PARENT_SR, self.sr);
        m.set_long(process + ABORT_SSP, self.supervisor_stack);
        switch_to(m, process);
    }
}

pub fn current(m: &mut Machine) -> u32 {
    m.pointer(work::CURRENT_PROCESS)
}

/// The vectors that each process has its own of: a field of its block, and the vector's address.
fn own_vectors() -> impl Iterator<Item = (u32, u32)> {
    let dos = (EXIT_VECTOR..)
        .step_by(4)
        .zip((0xf0..=0xf2).map(vector_address));
    let traps = (10..=14).map(|number| Vector::trap(number).address());
    dos.chain((TRAP_VECTORS..).step_by(4).zip(traps))
}

fn switch_to(m: &mut Machine, process: u32) {
    m.set_long(work::CURRENT_PROCESS, process);
    for (field, vector) in own_vectors() {
        let handler = m.long(process.wrapping_add(field));
        m.set_long(vector, handler);
    }
}

/// Fills a process block with what it inherits.
fn create(m: &mut Machine, process: u32) {
    let parent = current(m);
    let environment = m.long(parent + ENVIRONMENT);
    m.set_bytes(
        process + ENVIRONMENT,
        &[0; (HEADER_BYTES - ENVIRONMENT) as usize],
    );
    m.set_long(process + ENVIRONMENT, environment);
    for (field, vector) in own_vectors().skip(3) {
        let handler = m.long(vector);
        m.set_long(process + field, handler);
    }
    m.set_long(process + BREAK_VECTOR, Routine::Abort.address());
    m.set_long(process + ERROR_VECTOR, Routine::Abort.address());
    m.set_word(process + ABORT_SR, Status::SUPERVISOR.bits());
}

pub fn start(m: &mut Machine) {
    m.set_long(work::PROCESS_POINTER, work::CURRENT_PROCESS);
    m.set_long(work::CURRENT_PROCESS, work::KERNEL_BLOCK);
    m.set_long(work::KERNEL_BLOCK + ENVIRONMENT, work::ENVIRONMENT);
    create(m, work::SHELL_BLOCK);
    m.set_long(work::SHELL_BLOCK + IS_SHELL, u32::MAX);
    switch_to(m, work::SHELL_BLOCK);
}

/// Makes it the current process, in the largest free block. Gives its text's address and its entry.
pub fn load(
    m: &mut Machine,
    executable: &Executable,
    path: &Path,
    command_line: u32,
    environment: u32,
) -> Result<(u32, u32), Unusual> {
    const BLOCK_BYTES: u32 = HEADER_BYTES - memory::HEADER_BYTES;
    let (room, parent) = (memory::largest_room(m)?, current(m));
    let needed = executable.check_room(room.saturating_sub(BLOCK_BYTES))?;
    let (size, fit) = match executable.loads_high {
        true => (BLOCK_BYTES + needed, Fit::Highest),
        false => (room, Fit::Lowest),
    };
    let process = memory::allocate(m, size, fit, parent)? - memory::HEADER_BYTES;
    let text = process + HEADER_BYTES;
    m.set_bytes(text, &executable.relocated(text));

    create(m, process);
    if environment != 0 {
        m.set_long(process + ENVIRONMENT, environment);
    }
    m.set_long(process + COMMAND_LINE, command_line);
    m.set_long(process + BSS, text + needed - executable.bss_bytes);
    m.set_long(process + HEAP, text + needed - executable.bss_bytes);
    m.set_long(process + BSS_END, text + needed);
    let folder = format!("A:{}", path.parent().to_folder_text());
    for (field, text, room) in [(FOLDER, folder.as_str(), 67), (NAME, path.name(), 23)] {
        let text = shift_jis::encode(text);
        m.set_string(process + field, &text[..text.len().min(room)]);
    }
    m.set_long(work::CURRENT_PROCESS, process);
    Ok((text, text + executable.entry))
}

/// a0-a4 for the current process.
fn entry_registers(m: &mut Machine, entry: u32) -> [u32; 5] {
    let process = current(m);
    let [end, line, environment] =
        [BSS_END, COMMAND_LINE, ENVIRONMENT].map(|at| m.long(process + at));
    [process, end, line, environment, entry]
}

/// Starts the current process.
pub fn enter(m: &mut Machine, entry: u32, parent: Parent) -> Outcome {
    let registers = entry_registers(m, entry);
    parent.store(m, registers[0]);
    m.set_word(work::DOS_DEPTH, 0);
    m.cpu().a[..5].copy_from_slice(&registers);
    m.cpu().inactive_sp = parent.user_stack;
    m.jump(0, entry, parent.supervisor_stack)
}

fn exit(m: &mut Machine, status: u16) -> Outcome {
    let process = current(m);
    handles::close_owned_by(m, process);
    // A program that has wrecked the chain still ends.
    let _ = memory::free_owned_by(m, process).and_then(|_| memory::free(m, process));
    return_to_parent(m, status.into())
}

fn return_to_parent(m: &mut Machine, ending: u32) -> Outcome {
    let process = current(m);
    if process <= work::SHELL_BLOCK {
        return Err(Unusual::Exit(ending as u16));
    }
    let (pc, parent) = (
        m.long(vector_address(0xf0)),
        m.pointer(process + memory::OWNER),
    );
    let (sr, stack) = (m.word(process + PARENT_SR), m.long(process + PARENT_SSP));
    switch_to(m, parent);
    m.set_word(work::DOS_DEPTH, 0);
    m.set_long(work::EXIT_STATUS, ending);
    m.cpu().d[0] = ending;
    m.cpu().inactive_sp = m.long(process + PARENT_USP);
    m.jump(sr, pc, stack)
}

/// Goes to the process's handler for Ctrl-C or for errors.
pub fn abort(m: &mut Machine, field: u32) -> Outcome {
    let process = current(m);
    let (handler, mut sr) = (m.long(process + field), m.word(process + ABORT_SR));
    if handler == Routine::Abort.address() {
        sr = Status::SUPERVISOR.bits();
    }
    let stack = m.long(process + ABORT_SSP);
    m.set_word(work::DOS_DEPTH, 0);
    m.jump(sr, handler, stack)
}

/// `$1nn` is an IOCS call's, and `$FFnn` a DOS call's.
fn numbered_vector(number: u16) -> Outcome {
    match number {
        ..0x200 => Ok(4 * u32::from(number)),
        0xff00.. => Ok(vector_address(number as u8)),
        _ => Err(error::BAD_ARGUMENT),
    }
}

fn set_vector(m: &mut Machine) -> Outcome {
    let (number, handler, process) = (m.pop_word(), m.pop_long(), current(m));
    let address = numbered_vector(number)?;
    if let Some((field, _)) = own_vectors().find(|&(_, vector)| vector == address) {
        m.set_long(process + field, handler);
    }
    if let 0xfff1 | 0xfff2 = number {
        let (sr, _, stack) = m.caller_state()?;
        m.set_word(process + ABORT_SR, sr);
        m.set_long(process + ABORT_SSP, stack);
        m.set_long(process + ERROR_VECTOR, handler);
    }
    let old = m.exchange_long(address, handler);
    if number == 0xfff1 {
        m.set_long(vector_address(0xf2), handler);
    }
    Ok(old)
}

fn execute(m: &mut Machine) -> Outcome {
    let mode = m.pop_word();
    if mode == 4 {
        let (entry, parent) = (m.pop_long(), Parent::calling(m)?);
        return enter(m, entry, parent);
    }
    if mode > 3 {
        return Err(Unusual::Missing(Some(mode)));
    }
    let ((name_address, name), second, third) = (m.pop_string(), m.pop_long(), m.pop_long());
    if mode == 2 {
        return search(m, name_address, &name, second, third);
    }
    let path = m.state.folders.current.resolve(&shift_jis::decode(&name))?;
    let file = super::files::read_whole(m, &path)?;
    // The pointer's top byte may overrule the name's ending.
    let name = [path.name(), ".r", "", ".x"][name_address as usize >> 24 & 3];
    let executable = Executable::parse(name, &file)?;
    if mode == 3 {
        let (address, limit) = (second & ADDRESS_MASK, third & ADDRESS_MASK);
        executable.check_room(limit.saturating_sub(address))?;
        m.set_bytes(address, &executable.relocated(address));
        return Ok(executable.image.len() as u32);
    }
    let parent = Parent::calling(m)?;
    let (_, entry) = load(m, &executable, &path, second, third)?;
    if mode == 0 {
        return enter(m, entry, parent);
    }
    let registers = entry_registers(m, entry);
    parent.store(m, registers[0]);
    let saved_a0 = m.frame.ok_or(FAILED)? - SAVED_REGISTER_BYTES / 2;
    m.set_bytes(saved_a0, registers.map(u32::to_be_bytes).as_flattened());
    Ok(entry)
}

/// Splits a command into the program's whole path, which replaces it, and a command line.
fn search(m: &mut Machine, address: u32, command: &[u8], line: u32, environment: u32) -> Outcome {
    let command = shift_jis::decode(command);
    let (name, arguments) = command
        .trim()
        .split_once([' ', '\t'])
        .unwrap_or((command.trim(), ""));
    let folders = environment::get(m, environment, b"path").unwrap_or_default();
    let folders = shift_jis::decode(&folders);
    let folders = folders
        .split(';')
        .filter(|it| !it.is_empty() && !name.contains(['\\', '/', ':']));
    let stems = [name.to_owned()]
        .into_iter()
        .chain(folders.map(|it| format!("{it}\\{name}")));
    let found = stems
        .flat_map(|stem| ["", ".r", ".x"].map(|ending| stem.clone() + ending))
        .filter(|name| is_executable_name(name))
        .find_map(|name| {
            let path = m.state.folders.current.resolve(&name).ok()?;
            m.files()
                .find(&path)
                .ok()
                .filter(|(_, details)| !details.is_folder())
        });
    let (path, _) = found.ok_or(error::NO_FILE)?;
    let whole = format!("A:{}{}", path.parent().to_folder_text(), path.name());
    m.set_string(address, &shift_jis::encode(&whole));
    let mut arguments = shift_jis::encode(arguments.trim_start());
    arguments.truncate(255);
    m.set_string(line, &[&[arguments.len() as u8], &arguments[..]].concat());
    Ok(0)
}
