//! The licence notices of everything in the player, which each exported page carries.

use anyhow::{Context, Result, ensure};
use xshell::Shell;

use super::crates::Crate;

pub const FONT_LICENCE: &str = "machine/hosts/web/notices/noto-sans-mono.txt";
pub const OTHER_CRATES: &str = "machine/hosts/web/notices/others.txt";
pub const FIRMWARE_FONTS: &str = "machine/guest/firmware/fonts/README.md";
pub const OWN_LICENCE: &str = "LICENSE-MIT";

/// Where a crate offers a choice, the MIT licence is taken.
const LICENCE_FILES: [&str; 10] = [
    "LICENSE-MIT",
    "LICENSE-MIT.md",
    "LICENSE-MIT.txt",
    "LICENSE",
    "LICENSE.md",
    "LICENSE.txt",
    "license",
    "LICENSE-MIT0",
    "LICENSE-0BSD",
    "UNLICENSE",
];

/// Terms that hold besides the chosen licence.
const FURTHER_FILES: [&str; 2] = ["LICENSE-WHATWG", "NOTICE"];
const MIT_TERMS: &str = "Permission is hereby granted";

pub fn of(shell: &Shell, crates: &[Crate]) -> Result<String> {
    let read = |path: &str| shell.read_file(path);
    let (own, fonts, others) = (
        read(OWN_LICENCE)?,
        read(FIRMWARE_FONTS)?,
        read(OTHER_CRATES)?,
    );
    let (_, credits) =
        (fonts.split_once("## Credits and licences")).context("the fonts have no credits")?;
    let mut notices = vec![
        ("x4k".to_owned(), own.clone()),
        ("The firmware's fonts".to_owned(), credits.replace("**", "")),
        ("Noto Sans Mono".to_owned(), read(FONT_LICENCE)?),
    ];
    // Most have the very terms of x4k's own licence, which need not be repeated.
    let own_terms = words(
        own.split_at(own.find(MIT_TERMS).context("x4k's licence has changed")?)
            .1,
    );
    let mut under_mit = String::new();
    for Crate { name, folder, .. } in crates.iter().filter(|it| !it.is_ours) {
        let read = |file: &&str| shell.read_file(folder.join(file)).ok();
        let Some(text) = LICENCE_FILES.iter().find_map(read) else {
            ensure!(
                others.contains(name),
                "{name} has no licence file; credit it in {OTHER_CRATES}"
            );
            continue;
        };
        match words(&text).strip_suffix(&own_terms) {
            Some(head) => under_mit += &(words(&format!("{name}. {head}")) + "\n"),
            None => notices.push((name.clone(), text)),
        }
        notices.extend(
            FURTHER_FILES
                .iter()
                .filter_map(read)
                .map(|text| (name.clone(), text)),
        );
    }
    notices.push((
        "Under the same MIT licence as x4k".to_owned(),
        under_mit + &others,
    ));
    let section = |(names, text): &(String, String)| {
        format!("== {names} ==\n\n{}\n", text.trim().replace('\r', ""))
    };
    Ok(Vec::from_iter(notices.iter().map(section)).join("\n"))
}

fn words(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}
