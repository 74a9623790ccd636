//! The floppy: a Human68k file system whose first file is the program, and a sector that boots it.

use std::io::{self, Cursor, Write};

use fatfs::{FatType, FileSystem, FormatVolumeOptions, FsOptions};
use x4k_compiler::Image;

use super::Error;

const SECTOR_BYTES: usize = 1024;
/// 77 cylinders, with two sides of eight.
const SECTORS: usize = 77 * 2 * 8;
/// The boot sector, two tables of two sectors each, and six of the root folder.
const FIRST_DATA_SECTOR: usize = 11;
const ROOT_ENTRIES: u16 = 192;
const MEDIA: u8 = 0xFE;

/// The firmware's `x68000::boot` loads the file to `$4000`, and its text follows the header.
pub(super) const LOAD_ADDRESS: usize = 0x4040;
const BOOT_ADDRESS: u32 = 0x2000;
const STACK_END: u16 = 0x4000;
/// What follows the disk's parameters.
const BOOT_ENTRY: usize = 0x40;

pub(super) fn image(
    boot: &Image,
    id: &str,
    program: &[u8],
    notices: &str,
) -> Result<Vec<u8>, Error> {
    let files = [
        (&*file_name(id), program),
        ("NOTICES.TXT", notices.as_bytes()),
    ];
    let sizes = files.map(|(_, contents)| contents.len().next_multiple_of(SECTOR_BYTES));
    let (needed, room) = (
        sizes.iter().sum(),
        (SECTORS - FIRST_DATA_SECTOR) * SECTOR_BYTES,
    );
    if needed > room {
        return Err(Error::TooLargeForFloppy { needed, room });
    }
    let mut disk = file_system(&files).expect("the files fit, and the disk is in memory");
    let first_file = &disk[FIRST_DATA_SECTOR * SECTOR_BYTES..];
    assert!(
        first_file.starts_with(program),
        "the boot sector would not find the program"
    );

    // The ROM boots a sector that starts with a branch. Human68k needs no signature after the code.
    disk[..3].copy_from_slice(&[0x60, BOOT_ENTRY as u8 - 2, 0]);
    disk[3..11].copy_from_slice(b"x4k     ");
    // `lea STACK_END.w,sp` and `jmp entry.w`
    let mut code: Vec<u8> = ([0x4FF8, STACK_END, 0x4EF8, boot.entry as u16].iter())
        .flat_map(|word| word.to_be_bytes())
        .collect();
    assert_eq!(
        boot.code_base(),
        BOOT_ADDRESS + (BOOT_ENTRY + code.len()) as u32
    );
    code.extend(&boot.code);
    code.resize(SECTOR_BYTES - BOOT_ENTRY, 0);
    disk[BOOT_ENTRY..SECTOR_BYTES].copy_from_slice(&code);
    Ok(disk)
}

fn file_system(files: &[(&str, &[u8])]) -> io::Result<Vec<u8>> {
    let mut disk = vec![0; SECTORS * SECTOR_BYTES];
    let format = FormatVolumeOptions::new()
        .fat_type(FatType::Fat12)
        .bytes_per_sector(SECTOR_BYTES as u16)
        .bytes_per_cluster(SECTOR_BYTES as u32)
        .max_root_dir_entries(ROOT_ENTRIES)
        .media(MEDIA)
        .sectors_per_track(8)
        .heads(2);
    fatfs::format_volume(Cursor::new(&mut disk[..]), format)?;
    let volume = FileSystem::new(Cursor::new(&mut disk[..]), FsOptions::new())?;
    for (name, contents) in files.iter().filter(|(_, contents)| !contents.is_empty()) {
        volume.root_dir().create_file(name)?.write_all(contents)?;
    }
    volume.unmount()?;
    Ok(disk)
}

/// From the last part of an id such as `x4k.tsh`.
fn file_name(id: &str) -> String {
    let last = id.rsplit('.').next().unwrap_or(id);
    let is_allowed = |letter: &char| letter.is_ascii_alphanumeric() || *letter == '_';
    let stem: String = last.chars().filter(is_allowed).take(8).collect();
    format!(
        "{}.X",
        if stem.is_empty() {
            "GAME".into()
        } else {
            stem.to_ascii_uppercase()
        }
    )
}
