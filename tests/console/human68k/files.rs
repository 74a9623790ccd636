use std::io;
use std::sync::{Arc, Mutex};

use x4k_human68k::{Change, Drive, Entry, MAX_WRITTEN_BYTES};
use x4k_tests::human68k::Argument::{self, Long, Text, Word};
use x4k_tests::human68k::{Caller, drive, system};

use super::BUFFER;

fn name(text: &str) -> Argument<'_> {
    Text(text.as_bytes())
}

fn contents(caller: &mut Caller, path: &[u8]) -> Result<String, i32> {
    let handle = caller.dos(0x3d, &[Text(path), Word(0)]);
    if handle < 0 {
        return Err(handle);
    }
    let length = caller.dos(0x3f, &[Word(handle), Long(BUFFER), Long(u32::MAX)]);
    assert_eq!(caller.dos(0x3e, &[Word(handle)]), 0);
    Ok(String::from_utf8(caller.bytes(BUFFER, length as u32)).unwrap())
}

fn write(caller: &mut Caller, path: &str, text: &str) {
    let handle = caller.dos(0x3c, &[name(path), Word(0x20)]);
    assert_eq!(
        caller.dos(0x1e, &[name(text), Word(handle)]),
        text.len() as i32
    );
    assert_eq!(caller.dos(0x3e, &[Word(handle)]), 0);
}

fn found(caller: &mut Caller, pattern: &str, attributes: i32) -> String {
    let (mut names, mut result) = (
        Vec::new(),
        caller.dos(0x4e, &[Long(BUFFER), name(pattern), Word(attributes)]),
    );
    while result == 0 {
        names.push(caller.text(0x1e));
        result = caller.dos(0x4f, &[Long(BUFFER)]);
    }
    assert_eq!(result, if names.is_empty() { -2 } else { -18 });
    names.join(" ")
}

fn described(changes: Vec<Change>) -> Vec<String> {
    let describe = |change| match change {
        Change::Folder { path } => format!("{path}/"),
        Change::File { path, contents, .. } => format!("{path}={}", contents.escape_ascii()),
        Change::Removed { path } => format!("-{path}"),
    };
    changes.into_iter().map(describe).collect()
}

#[test]
fn names_ignore_case_and_stay_inside_the_drive() {
    let mut caller = Caller::new(&[
        ("Data/Map.dat", b"map"),
        ("Data/表.txt", b"table"),
        ("top", b"top"),
    ]);
    assert_eq!(caller.dos(0x3b, &[name("DATA")]), 0);
    assert_eq!(caller.dos(0x47, &[Word(0), Long(BUFFER)]), 0);
    assert_eq!(caller.text(0), "Data");
    for (path, expected) in [
        (&b"MAP.DAT"[..], Ok("map")),
        (b"a:/data/./map .dat", Ok("map")),
        // Its second byte is a backslash.
        (b"\x95\x5c.TXT", Ok("table")),
        (b"..\\TOP.", Ok("top")),
        (b"..\\..\\top", Err(-3)),
        (b"\\..\\top", Err(-3)),
        (b"top", Err(-2)),
        (b"no\\top", Err(-3)),
        (b"\\top\\x", Err(-3)),
        (b"\\data", Err(-5)),
        (b"m*.dat", Err(-13)),
        (b"b:top", Err(-15)),
        (b"nul", Ok("")),
    ] {
        assert_eq!(
            contents(&mut caller, path),
            expected.map(String::from),
            "{}",
            path.escape_ascii()
        );
    }
    let warnings = caller.warnings();
    assert!(
        warnings.len() == 2 && warnings[1].starts_with("`\\..\\top` is outside drive A:"),
        "{warnings:?}"
    );
}

#[test]
fn a_file_is_read_written_cut_and_shared_between_handles() {
    let mut caller = Caller::new(&[("f", b"one\r\ntwo\r\n")]);
    assert_eq!(caller.dos(0x3d, &[name("f"), Word(0)]), 5);
    assert_eq!(caller.dos(0x1d, &[Word(33), Word(5)]), -19);
    caller.console.load(BUFFER, &[3]);
    for (length, line) in [(3, "one"), (3, "two"), (-1, "two")] {
        assert_eq!(caller.dos(0x1c, &[Long(BUFFER), Word(5)]), length);
        assert_eq!(caller.text(2), line);
    }
    assert_eq!(caller.dos(0x3d, &[name("f"), Word(2)]), 6);
    assert_eq!(caller.dos(0x42, &[Word(6), Long(1), Word(2)]), -25);
    assert_eq!(caller.dos(0x42, &[Word(6), Long(-5i32 as u32), Word(2)]), 5);
    assert_eq!(caller.dos(0x46, &[Word(6), Word(1)]), 0);
    caller.dos(0x09, &[name("2")]);
    assert_eq!(caller.dos(0x1b, &[Word(6)]), i32::from(b'w'));
    assert_eq!(caller.dos(0x40, &[Word(6), Long(BUFFER), Long(0)]), 0);
    assert_eq!(caller.dos(0x3e, &[Word(1)]), 0);
    caller.dos(0x09, &[name("seen")]);
    assert_eq!(caller.console.debug_output(), b"seen");
    assert_eq!(contents(&mut caller, b"f").unwrap(), "one\r\n2w");
    assert_eq!(caller.dos(0x44, &[Word(0), Word(6)]) & 0x80, 0);
    assert_eq!(caller.dos(0x44, &[Word(0), Word(1)]) & 0x83, 0x83);
    assert_eq!(caller.dos(0x3e, &[Word(7)]), -6);
}

#[test]
fn searches_take_wildcards_and_see_changes() {
    let long = "a name that no program could list.txt";
    let mut caller = Caller::new(&[
        ("b.txt", b"12345"),
        ("ab.dat", b""),
        ("sub/c", b""),
        (long, b""),
    ]);
    write(&mut caller, "A.TXT", "");
    assert_eq!(found(&mut caller, "*.*", 0x30), "A.TXT ab.dat b.txt sub");
    assert_eq!(found(&mut caller, "a*", 0x20), "A.TXT ab.dat");
    assert_eq!(found(&mut caller, "SUB\\*.*", 0x30), ". .. c");
    assert_eq!(found(&mut caller, "*.x", 0x30), "");
    assert_eq!(caller.dos(0x41, &[name("a.txt")]), 0);
    assert_eq!(found(&mut caller, "?.T?T", 0x20), "b.txt");
    assert_eq!(
        caller.bytes(BUFFER + 0x15, 9),
        [0x20, 0, 0, 0, 0x21, 0, 0, 0, 5]
    );
}

#[test]
fn names_are_taken_apart() {
    let mut caller = Caller::new(&[]);
    assert_eq!(
        caller.dos(0x37, &[name("x\\..\\Dir\\long_file_name.c"), Long(BUFFER)]),
        0
    );
    assert_eq!(
        [0, 0x43, 0x56].map(|at| caller.text(at)),
        ["A:\\Dir\\", "long_file_name", ".c"]
    );
    assert_eq!(caller.dos(0x37, &[name("dir\\"), Long(BUFFER)]), 0xff);
    assert_eq!(caller.dos(0x37, &[name("a.long"), Long(BUFFER)]), -13);
    assert_eq!(
        caller.dos(0x29, &[name("long_file_name.*"), Long(BUFFER)]),
        0
    );
    assert_eq!(
        [2, 0x43].map(|at| caller.text(at)),
        ["\\", "long_fil???e_name"]
    );
}

#[test]
fn folders_attributes_and_renaming_refuse_what_the_real_ones_do() {
    let mut caller = Caller::new(&[("d/f", b"f"), ("g", b"g"), ("t00", b"")]);
    for (number, arguments, result) in [
        (0x39, &[name("D")][..], -20),
        (0x39, &[name("no\\e")], -3),
        (0x3a, &[name("d")], -21),
        (0x41, &[name("d")], -5),
        (0x8b, &[name("G"), Word(0)], -80),
        (0x86, &[name("g"), name("d\\F")], -22),
        (0x86, &[name("d"), name("d\\e")], -13),
        (0x43, &[name("g"), Word(0x21)], 0x21),
        (0x43, &[name("d"), Word(-1)], 0x10),
        (0x41, &[name("g")], -19),
        (0x3c, &[name("g"), Word(0)], -19),
        (0x56, &[name("d"), name("e")], 0),
        (0x3b, &[name("d")], -3),
        (0x8a, &[name("t??"), Word(0)], 5),
        (0x87, &[Word(5), Long(0x585d_6000)], 0),
        (0x87, &[Word(5), Long(0)], 0x585d_6000),
    ] {
        assert_eq!(caller.dos(number, arguments), result, "call {number:x}");
    }
    let system = system(&caller.console);
    assert_eq!(
        described(system.changes_since(0)),
        ["e/", "e/f=f", "g=g", "-d/f", "-d"]
    );
    // Noon on 29 February 2024.
    let (path, contents, modified) = ("t01".into(), vec![], 1_709_208_000);
    assert_eq!(
        system.unfinished_changes(),
        [Change::File {
            path,
            contents,
            modified
        }]
    );
}

/// A disk whose files a host replaces.
struct Disk(Mutex<Arc<dyn Drive>>);

impl Drive for Disk {
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        self.0.lock().unwrap().list(folder)
    }

    fn read(&self, file: &str) -> io::Result<Vec<u8>> {
        self.0.lock().unwrap().read(file)
    }
}

#[test]
fn going_back_finds_the_files_as_they_were_and_changes_no_disk() {
    let disk = Arc::new(Disk(Mutex::new(drive(&[("Score", b"old")]))));
    let mut caller = Caller::start(disk.clone(), &[]);
    let (before, clock) = (caller.console.snapshot(), caller.console.clock());
    write(&mut caller, "SCORE", "new");
    write(&mut caller, "Log", "1");
    let changes = system(&caller.console).changes_since(clock);
    assert_eq!(described(changes), ["Log=1", "Score=new"]);
    *disk.0.lock().unwrap() = drive(&[("Score", b"new"), ("Log", b"1")]);
    let after = caller.console.snapshot();

    for (snapshot, score, log) in [(before, "old", Err(-2)), (after, "new", Ok("1".into()))] {
        caller.console.restore(&snapshot).unwrap();
        let clock = caller.console.clock();
        assert_eq!(contents(&mut caller, b"score").unwrap(), score);
        assert_eq!(contents(&mut caller, b"log"), log);
        assert_eq!(system(&caller.console).changes_since(clock), []);
    }
}

#[test]
fn the_drive_fills_and_handles_run_out() {
    let mut caller = Caller::new(&[("big", &vec![0; MAX_WRITTEN_BYTES - 1024])]);
    assert_eq!(caller.dos(0x3d, &[name("big"), Word(1)]), 5);
    caller.dos(0x42, &[Word(5), Long(0), Word(2)]);
    assert_eq!(caller.dos(0x40, &[Word(5), Long(BUFFER), Long(1025)]), -23);
    assert_eq!(caller.dos(0x36, &[Word(0), Long(BUFFER)]), 1024);
    assert_eq!(caller.dos(0x40, &[Word(5), Long(BUFFER), Long(1024)]), 1024);
    let handles: Vec<i32> = (6..=96).map(|_| caller.dos(0x45, &[Word(5)])).collect();
    assert_eq!(handles[89..], [95, -4]);
}
