//! Small files that claim or unpack to a great deal, read under a cap on memory.

use x4k_cart::debug::{CodeRow, Origin, OriginId, PanicSite, SourceFile, Symbol, SymbolKind};
use x4k_cart::envelope::{Kind, MAX_FILE_BYTES, open_encoded, seal_encoded};
use x4k_cart::{Cartridge, Effort, import_elf};
use x4k_console::{Console, Replay};
use x4k_tests::numbers::varint;
use x4k_tests::readers::{self, Reader};
use x4k_tests::{assemble, fault_of, gcc, sections};

use crate::{fixture, heap};

fn assert_refused(mebibytes: isize, read: Reader, file: &[u8], cause: &str) {
    let refusal = heap::within(mebibytes, || read(file)).unwrap_err();
    assert!(refusal.contains(cause), "{refusal}");
}

/// A sequence in `postcard`'s encoding whose entries are all zeros.
fn zeros(entries: usize, bytes_each: usize) -> Vec<u8> {
    [varint(entries as u64), vec![0; entries * bytes_each]].concat()
}

#[test]
fn inflating_stops_at_the_limit() {
    let bomb = seal_encoded(Kind::State, &vec![0; MAX_FILE_BYTES + 1]);
    assert_refused(100, readers::state, &bomb, "32 MiB");
}

#[test]
fn a_claimed_length_reserves_nothing() {
    let claim = varint(1 << 40);
    for read in [
        readers::cartridge_contents,
        readers::state_contents,
        readers::replay_contents,
    ] {
        assert_refused(2, read, &claim, "make no sense");
    }
}

#[test]
fn millions_of_empty_names_are_not_kept() {
    let mut contents = open_encoded(Kind::Cartridge, &assemble("rts").to_bytes()).unwrap();
    // The file ends with six empty tables, of which the second holds the names, and five bytes
    // that say it has no variables.
    let after = contents.split_off(contents.len() - 9);
    contents.pop();
    let bomb = seal_encoded(
        Kind::Cartridge,
        &[contents, zeros(3 << 20, 1), after].concat(),
    );
    let cartridge = heap::within(16, || Cartridge::from_bytes(&bomb)).unwrap();
    assert_eq!(cartridge.debug.sources.function_names.len(), 65_536);
}

#[test]
fn millions_of_empty_pages_are_not_kept() {
    let sound = Console::new(assemble("rts")).snapshot();
    let released = zeros(2 << 20, 2);
    let current = sections::join(&[sections::Section {
        tag: *b"RAM ",
        version: 1,
        contents: released.clone(),
    }]);
    // The second is refused only once there is a console, whose address space is 16 MiB.
    for (mebibytes, machine) in [(8, released), (24, current)] {
        assert!(heap::within(mebibytes, || readers::machine(&sound, &machine)).is_err());
    }
}

#[test]
fn a_replay_s_inputs_are_bounded() {
    let replay = Replay::begin(&Console::new(assemble("rts")));
    let mut contents = open_encoded(Kind::Replay, &replay.to_bytes()).unwrap();
    contents.truncate(contents.len() - 2);
    let bomb = seal_encoded(
        Kind::Replay,
        &[contents, zeros((4 << 20) + 9, 4), vec![1]].concat(),
    );
    let replay = heap::within(160, || Replay::from_bytes(&bomb)).unwrap();
    assert_eq!(replay.track.at(0).count(), 4 << 20);
}

#[test]
fn a_backtrace_cannot_multiply_a_huge_name() {
    let mut cartridge = assemble("moveq #40,d0\n1: pea 2f\ndbra d0,1b\n2: illegal");
    let (debug, huge) = (&mut cartridge.debug, "é".repeat(200_000));
    debug.sources.function_names.push(huge.clone());
    debug.sources.files.push(SourceFile {
        path: huge.clone(),
        text: huge.clone(),
        is_library: false,
    });
    // Inlined into itself, without end.
    let inlined_at = Some(OriginId(0));
    debug.sources.add_origin(Origin {
        file: 0,
        line: 1,
        column: 1,
        function: 0,
        inlined_at,
    });
    debug.rows.push(CodeRow {
        address: 0,
        origin: inlined_at,
        stack_depth: Some(0),
    });
    debug.symbols.push(Symbol {
        name: huge.clone(),
        kind: SymbolKind::Function,
        address: 0,
        size: u32::MAX,
    });
    let address = fault_of(assemble("moveq #40,d0\n1: pea 2f\ndbra d0,1b\n2: illegal")).address;
    debug.panics.push(PanicSite {
        address,
        message: huge,
    });

    let file = cartridge.to_bytes();
    let fault = heap::within(32, || fault_of(Cartridge::from_bytes(&file).unwrap()));
    assert_eq!(fault.backtrace.len(), 128);
    assert!(fault.to_string().len() < 300_000);
}

#[test]
fn an_elf_symbol_s_name_has_a_limit() {
    let folder = tempfile::tempdir().unwrap();
    let [longest, longer] = [1024, 1025].map(|length| "n".repeat(length));
    let source = format!("int {longest}, {longer}; void _start(void) {{}}");
    std::fs::write(folder.path().join("a.c"), source).unwrap();
    let elf = gcc(folder.path(), &["-Wl,-Ttext=0x2000,-Tbss=0x8000", "a.c"]);
    let debug = import_elf("a", &elf, Effort::Quick).unwrap().debug;
    assert!(debug.symbol_named(&longest).is_some() && debug.symbol_named(&longer).is_none());
}

#[test]
fn a_picture_s_size_is_checked_before_it_is_believed() {
    let mut png = fixture("homebrew/assets/sprites.png");
    png[16..24].copy_from_slice([60_000u32.to_be_bytes(); 2].as_flattened());
    assert_refused(4, readers::png_contents, &png, "60000");
}

#[test]
fn texts_that_multiply_themselves_are_refused() {
    let doubling = (b'a'..=b'y')
        .map(char::from)
        .zip('b'..)
        .fold("$a = cccc\n".to_owned(), |text, (last, next)| {
            text + &format!("${next} = ${last} ${last} ${last} ${last}\n")
        });
    assert_refused(64, readers::mml, (doubling + "A: $z").as_bytes(), "a.mml");
    assert_refused(
        64,
        readers::mml,
        format!("A: {}", "[".repeat(10_000)).as_bytes(),
        "a.mml",
    );
    assert_refused(64, readers::script, b"tap a times 4000000000", "more than");
    let nested = format!("a = {}", "[".repeat(10_000));
    assert_refused(16, readers::manifest, nested.as_bytes(), "Cargo.toml");
}
