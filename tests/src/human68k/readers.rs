//! [Readers](crate::readers) for what a stranger's X68000 program can be, do and leave in a state.

use std::io;
use std::sync::{Arc, LazyLock};

use x4k_cart::steers_terminal;
use x4k_console::{Console, InputTrack, Snapshot};
use x4k_human68k::{Change, Drive, Entry, Human68k, implemented_calls};

use super::Argument::{Long, Text, Word};
use super::{Caller, Relocatable, drive, launch, program, system};
use crate::readers::{Verdict, exercise};

/// Long enough for a call to be answered. The time that it then spends is cut short.
const CALL_CLOCKS: u64 = 3000;
const MAX_CALLS: usize = 64;
/// An opcode or an IOCS number, then eight longs, then what pointers lead to.
pub const CALL_BYTES: usize = 2 + 32 + 30;

/// It has a few files, and must be asked for no others.
struct StrictDrive(Arc<dyn Drive>);

impl Drive for StrictDrive {
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        assert!(matches!(folder, "" | "d"), "listed {folder:?}");
        self.0.list(folder)
    }

    fn read(&self, file: &str) -> io::Result<Vec<u8>> {
        Ok(self.0.read(file).expect("a file that was listed"))
    }
}

fn strict_drive() -> Arc<dyn Drive> {
    let files: [(&str, &[u8]); 3] = [("a", b"one\r\ntwo"), ("d/b", b""), ("x.r", b"\xff\0")];
    Arc::new(StrictDrive(drive(&files)))
}

/// What it would have a host write stays inside the drive, and what it says is safe to print.
fn check(console: &Console) {
    let system = system(console);
    for change in [system.changes_since(0), system.unfinished_changes()].concat() {
        let (Change::Folder { path } | Change::File { path, .. } | Change::Removed { path }) =
            change;
        let is_plain =
            |name: &str| !matches!(name, "" | "." | "..") && !name.contains(['\\', ':', '\0']);
        assert!(path.split('/').all(is_plain), "{path:?}");
    }
    let calls = system.calls().map(ToString::to_string);
    for line in calls.chain(system.warnings().iter().map(ToString::to_string)) {
        assert!(!line.contains(steers_terminal), "{line:?}");
    }
}

pub fn executable(file: &[u8]) -> Verdict {
    let launch = launch(program("A.X", file.to_vec(), &[]), strict_drive());
    let mut console = launch.start().map_err(|error| error.to_string())?;
    exercise(&mut console, &InputTrack::default(), 2);
    check(&console);
    Ok(())
}

/// It prints `hi`, through a relocated pointer, and ends.
pub fn sample_executable() -> Vec<u8> {
    let file = Relocatable {
        text: b"\x48\x79\0\0\0\x0a\xff\x09\xff\x00",
        data: b"hi\0\0",
        bss: 8,
        relocations: b"\0\x02",
        symbols: b"\x02\x01\0\0\0\0main\0\0\x02\x02\0\0\0\x0ahello\0",
        ..Relocatable::default()
    };
    file.to_bytes()
}

/// It has graphics and sprites on, and goes on after a bus error or an address error.
fn hardy_caller() -> Caller {
    static READY: LazyLock<Snapshot> = LazyLock::new(|| {
        let mut caller = Caller::start(strict_drive(), &[]);
        caller.iocs(0x10, &[6]);
        caller.iocs(0x90, &[]);
        caller
            .console
            .load(8, &(Caller::CALL + 2).to_be_bytes().repeat(2));
        caller.console.snapshot()
    });
    let system = Human68k::new(strict_drive());
    let console = Console::from_snapshot_with_host(&READY, Some(&system)).unwrap();
    Caller { console }
}

/// Makes each call, whether or not the last has returned.
pub fn calls(input: &[u8]) -> Verdict {
    let mut caller = hardy_caller();
    for call in input.as_chunks::<CALL_BYTES>().0.iter().take(MAX_CALLS) {
        let (code, arguments) = (u16::from_be_bytes([call[0], call[1]]), &call[2..34]);
        caller
            .console
            .load(Caller::BUFFER, &[&call[34..], &[0]].concat());
        let cpu = caller.console.cpu_mut();
        cpu.set_sr(0x2000);
        cpu.a[7] = 0x6800;
        cpu.set_sr(0);
        cpu.activity = x4k_console::cpu::Activity::Running;
        let longs = arguments
            .as_chunks()
            .0
            .iter()
            .map(|&it| u32::from_be_bytes(it));
        let registers = cpu.d[..5].iter_mut().chain(&mut cpu.a[..3]);
        registers
            .zip(longs)
            .for_each(|(register, long)| *register = long);
        if code < 0xfe00 {
            cpu.d[0] = code.into();
        }
        caller.prepare(if code < 0xfe00 { 0x4e4f } else { code }, arguments);
        if caller.try_finish(CALL_CLOCKS).is_err() {
            check(&std::mem::replace(&mut caller, hardy_caller()).console);
        }
    }
    check(&caller.console);
    Ok(())
}

/// Each call that there is, with every argument a pointer to a name.
pub fn sample_calls() -> Vec<Vec<u8>> {
    let call = |(code, _): (u16, _)| {
        let mut call = [
            &code.to_be_bytes()[..],
            &Caller::BUFFER.to_be_bytes().repeat(8),
            b"d\\b",
        ]
        .concat();
        call.resize(CALL_BYTES, 0);
        call
    };
    implemented_calls().map(call).collect()
}

/// It has files open and changed, a search under way, music playing and the pointer showing.
static BUSY: LazyLock<Console> = LazyLock::new(|| {
    let mut caller = Caller::start(strict_drive(), &[]);
    caller.dos(0x3c, &[Text(b"d\\new"), Word(0)]);
    caller.dos(0x1e, &[Text(b"text"), Word(5)]);
    caller.dos(0x3d, &[Text(b"opm"), Word(1)]);
    caller.dos(
        0x1e,
        &[Text(b"(v1,0,7,15)(t1)|:{cd}2[$]e&e:|[d.s.](p)(t"), Word(6)],
    );
    caller.dos(0x41, &[Text(b"a")]);
    caller.dos(0x4e, &[Long(Caller::BUFFER), Text(b"*.*"), Word(0x30)]);
    caller.dos(0x09, &[Text(b"\x1b[1")]);
    caller.iocs(0x71, &[]);
    caller.console
});

pub fn sample_system_state() -> Vec<u8> {
    BUSY.host().unwrap().save()
}

/// Restores a state whose system is these bytes, and goes on with what it had under way.
pub fn system_state(saved: &[u8]) -> Verdict {
    static SOUND: LazyLock<Snapshot> = LazyLock::new(|| BUSY.snapshot());
    let console = Console::from_snapshot_with_host(&SOUND, BUSY.host()).unwrap();
    let mut caller = Caller { console };
    let host = BUSY.host().unwrap().restored(saved);
    caller
        .console
        .set_host(host.map_err(|error| error.to_string())?);
    exercise(&mut caller.console, &InputTrack::default(), 2);
    for (number, arguments) in [
        (0x1e, &[Text(b"more"), Word(5)][..]),
        (0x1e, &[Text(b"1)c"), Word(6)]),
        (0x42, &[Word(5), Long(0), Word(0)]),
        (0x1b, &[Word(5)]),
        (0x4f, &[Long(Caller::BUFFER)]),
        (0x09, &[Text(b"m")]),
        (0x47, &[Word(0), Long(Caller::BUFFER)]),
        (0x1f, &[]),
    ] {
        caller.prepare_dos(number, arguments);
        if !matches!(caller.try_finish(10 * CALL_CLOCKS), Ok(Some(_))) {
            break;
        }
    }
    check(&caller.console);
    Ok(())
}
