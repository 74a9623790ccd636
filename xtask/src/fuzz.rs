//! Builds the fuzzer with coverage counters, and runs it on each target.

use anyhow::{Result, ensure};
use x4k_tests::fuzzing::TARGETS;
use xshell::cmd;

use crate::tools::{need_packages, shell, target_folder};

const COVERAGE: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table";

pub fn run(seconds: u32, chosen: &[String]) -> Result<()> {
    let mut names = TARGETS.map(|target| target.name).to_vec();
    for name in chosen {
        ensure!(
            names.contains(&name.as_str()),
            "there is no fuzz target `{name}`; there are {}",
            names.join(" ")
        );
    }
    names.retain(|name| chosen.is_empty() || chosen.iter().any(|chosen| chosen == name));

    need_packages("$BUILD_PACKAGES gcc-m68k-linux-gnu binutils-m68k-linux-gnu")?;
    let shell = shell()?;
    // Naming the target keeps the coverage counters out of build scripts.
    let host = cmd!(shell, "rustc --print host-tuple").read()?;
    cmd!(
        shell,
        "cargo build --locked --profile fuzzing --target {host} -p x4k-fuzz --example fuzz"
    )
    .env("RUSTFLAGS", COVERAGE)
    .run()?;
    let output = target_folder(&shell);
    let fuzzer = output.join(host).join("fuzzing/examples/fuzz");

    let seconds = seconds.to_string();
    let mut failures = Vec::new();
    for name in names {
        let folder = output.join("fuzz").join(name);
        let corpus = shell.create_dir(folder.join("corpus"))?;
        let words = format!("fuzz/{name}.dict");
        let words = shell.path_exists(&words).then(|| format!("-dict={words}"));
        let ended = cmd!(
            shell,
            "{fuzzer} {corpus} -artifact_prefix={folder}/ {words...}"
        )
        .arg(format!("-max_total_time={seconds}"))
        .args(["-timeout=30", "-rss_limit_mb=2048"])
        .env("X4K_FUZZ_TARGET", name)
        .env("X4K_FUZZ_CORPUS", &corpus)
        .ignore_status()
        .output()?;
        shell.write_file(folder.join("log"), &ended.stderr)?;
        let log = String::from_utf8_lossy(&ended.stderr);
        let lines: Vec<&str> = log.lines().collect();
        if ended.status.success() {
            let summary = lines.iter().rfind(|line| line.contains("DONE"));
            println!("{name}: {}", summary.unwrap_or(&"done"));
        } else {
            println!("{}", lines[lines.len().saturating_sub(40)..].join("\n"));
            failures.push(name);
        }
    }
    ensure!(failures.is_empty(), "failed: {}", failures.join(" "));
    Ok(())
}
