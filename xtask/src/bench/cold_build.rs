//! What a newcomer waits for, at HEAD and at another commit, and the speed of what each builds.

use std::path::Path;

use anyhow::Result;
use xshell::{Shell, cmd};

use super::usage::{Usage, median};
use crate::tools::{need_packages, shell};

/// A row's name, its command, and of how many runs it takes the median.
const ROWS: [(&str, &str, usize); 4] = [
    ("Cold `./run`", "./run --version", 1),
    ("Cold `./check`", "./check", 1),
    // Both run the same cartridge and build the same source, whatever became of the games.
    (
        "`x4k bench`, 3,000 frames of `tsh`",
        "target/release/x4k bench ../then/roms/tsh.x4k --frames 3000",
        9,
    ),
    (
        "Ten quick builds of `tsh`",
        "for _ in $(seq 10); do target/release/x4k build ../then/games/tsh --quick -o tsh.x4k || exit; done",
        9,
    ),
];

pub fn compare(commit: &str) -> Result<()> {
    need_packages("$BUILD_PACKAGES $TEST_PACKAGES time")?;
    let scratch = shell()?.create_temp_dir()?;
    let trees = [
        check_out(commit, &scratch.path().join("then"))?,
        check_out("HEAD", &scratch.path().join("now"))?,
    ];
    println!("| CPU seconds | {commit} | HEAD | Ratio |\n|---|--:|--:|--:|");
    for (name, script, runs) in ROWS {
        let mut times = [Vec::new(), Vec::new()];
        // They take turns, so that a slow minute falls on both.
        for _ in 0..runs {
            for (tree, times) in trees.iter().zip(&mut times) {
                times.push(Usage::of(tree, cmd!(tree, "sh -c {script}"))?.cpu_seconds);
            }
        }
        let [then, now] = times.map(median);
        println!("| {name} | {then:.2} | {now:.2} | {:.2} |", now / then);
    }
    Ok(())
}

/// A shell in a fresh clone, with its dependencies downloaded and nothing built.
fn check_out(commit: &str, folder: &Path) -> Result<Shell> {
    let shell = shell()?;
    let hash = cmd!(shell, "git rev-parse --verify {commit}").read()?;
    cmd!(shell, "git clone --quiet --no-checkout . {folder}").run()?;
    shell.change_dir(folder);
    cmd!(shell, "git checkout --quiet --detach {hash}").run()?;
    cmd!(shell, "cargo fetch --quiet --locked").run()?;
    shell.set_var("CARGO_TARGET_DIR", folder.join("target"));
    shell.set_var("X4K_HOME", folder.join("target/home"));
    // A compiler cache would make the build warm.
    shell.set_var("RUSTC_WRAPPER", "");
    Ok(shell)
}
