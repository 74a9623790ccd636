//! ELF files from the cross toolchain, right and wrong.

use std::fs;

use x4k_cart::{Effort, ElfError, import_elf};
use x4k_tests::{gcc, traces_of};

const SOURCE: &str = r#"
    #define TRACE (*(volatile long *)0xEC0000)
    volatile long initialised = 0x1234, zeroed;
    __attribute__((section(".assets"))) const volatile long asset[2000] = {0x5678};
    void _start(void) { TRACE = initialised++; TRACE = initialised; TRACE = zeroed; TRACE = asset[0]; }
"#;
const PLACES: &str =
    "-Wl,-Ttext=0x2000,-Tdata=0x6000,-Tbss=0x8000,--section-start=.assets=0x400000";

fn link(arguments: &[&str]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.c"), SOURCE).unwrap();
    gcc(folder.path(), &[&["-Os", "a.c"], arguments].concat())
}

fn refusal(file: &[u8]) -> ElfError {
    import_elf("test", file, Effort::Quick).unwrap_err()
}

#[test]
fn initial_values_count_against_the_budget_and_assets_do_not() {
    let cartridge = import_elf("test", &link(&[PLACES]), Effort::Quick).unwrap();
    assert!(
        cartridge.program.raw().ends_with(&[0, 0, 0x12, 0x34])
            && cartridge.program.raw().len() < 200
    );
    assert_eq!(
        (
            cartridge.assets.len(),
            cartridge.debug.symbol_named("zeroed").unwrap().address
        ),
        (8000, 0x8000)
    );
    assert_eq!(traces_of(cartridge), [0x1234, 0x1235, 0, 0x5678]);
}

#[test]
fn a_wrong_elf_file_is_told_how_to_link() {
    let good = link(&[PLACES]);
    let changed = |at: usize, byte| [&good[..at], &[byte], &good[at + 1..]].concat();
    let refusals =
        [changed(5, 1), changed(19, 20), link(&["-c"]), link(&[])].map(|file| refusal(&file));
    assert!(matches!(
        refusals,
        [
            ElfError::LittleEndian,
            ElfError::OtherCpu,
            ElfError::NotLinked,
            ElfError::Misplaced(_, 0x8000_0000..)
        ]
    ));
    assert!(
        refusals
            .iter()
            .all(|error| error.to_string().contains("-Ttext=0x2000"))
    );
    assert!(matches!(
        refusal(&good[..good.len() / 2]),
        ElfError::Damaged(_)
    ));
}
