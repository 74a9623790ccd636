//! What is in the files, and what is refused.

use x4k_compiler::Project;
use x4k_export::x68000::{Medium, export, package};

use x4k_tests::x68000::build;

use super::{mixture, noise};

fn with_data(data: Vec<u8>) -> Project {
    let source = r#"#![no_std] use x4k_sdk::*;
        pub fn main() { trace(data!("a.bin")[pad::x() as usize] as u32) }"#;
    Project::from_source("test", source).with_file("a.bin", data)
}

fn long_at(file: &[u8], offset: usize) -> usize {
    u32::from_be_bytes(*file[offset..].first_chunk().unwrap()) as usize
}

#[test]
fn another_decoder_reads_what_is_packed() {
    let built = build(&with_data(mixture()));
    let file = package(&built, "test", Medium::Human68k, &[]).unwrap().file;
    let data = &file[64 + long_at(&file, 0x0C)..][..long_at(&file, 0x10)];
    // It is padded to a long word.
    let unpacked = (0..4)
        .find_map(|padding| lz4_flex::decompress(&data[..data.len() - padding], 1 << 20).ok())
        .unwrap();
    assert!(unpacked.starts_with(&built.program.image.assets));
    assert!(data.len() < unpacked.len() * 3 / 4);
}

#[test]
fn a_floppy_has_human68k_s_file_system_and_the_program_first() {
    let built = build(&with_data(noise(5000)));
    let [disk, program] = [Medium::Floppy, Medium::Human68k].map(|medium| {
        package(&built, "me.long-named game", medium, &[])
            .unwrap()
            .file
    });
    // 1024 bytes a sector, one a cluster, one reserved, two tables, 192 entries, 1232 sectors, the
    // medium, two sectors a table, eight a track, and two sides.
    let parameters = [0, 4, 1, 1, 0, 2, 192, 0, 0xD0, 4, 0xFE, 2, 0, 8, 0, 2, 0];
    assert_eq!((disk[0], &disk[11..28]), (0x60, &parameters[..]));
    let (entry, next) = disk[5 * 1024..].split_at(32);
    assert_eq!((&entry[..11], next[0]), (&b"LONGNAMEX  "[..], 0));
    assert_eq!(
        entry[26..],
        [&[2, 0], &(program.len() as u32).to_le_bytes()[..]].concat()
    );
    assert!(disk[11 * 1024..].starts_with(&program));
}

#[test]
fn what_is_too_large_is_refused_with_its_figures() {
    let refusal = |project: &Project, medium| export(project, medium, &[]).unwrap_err().to_string();
    let message = refusal(&with_data(noise(1_300_000)), Medium::Floppy);
    assert!(
        message.contains("takes 13") && message.contains("room for 1250304"),
        "{message}"
    );

    let built = build(&with_data(vec![0; 1_600_000]));
    assert!(package(&built, "test", Medium::Floppy, &[]).is_ok());
    let message = package(&built, "test", Medium::Human68k, &[])
        .unwrap_err()
        .to_string();
    assert!(
        message.contains("has 1835008 for it beside Human68k"),
        "{message}"
    );

    let source = r#"#![no_std] use x4k_sdk::*;
        pub fn main() { trace(include_bytes!("a.bin")[pad::x() as usize] as u32) }"#;
    let over_budget = Project::from_source("test", source).with_file("a.bin", noise(4200));
    assert!(refusal(&over_budget, Medium::Human68k).contains("4096"));
}
