//! What a command costs, by GNU time.

use std::process::Command;

use anyhow::{Result, bail, ensure};
use xshell::{Cmd, Shell, cmd};

pub struct Usage {
    /// User and system time, of the command and all that it started.
    pub cpu_seconds: f64,
    pub wall_seconds: f64,
    pub peak_megabytes: f64,
}

impl Usage {
    /// Runs `command` in the folder and environment of `shell`. Its output is shown if it fails.
    pub fn of(shell: &Shell, command: Cmd) -> Result<Self> {
        let scratch = shell.create_temp_dir()?;
        let report = scratch.path().join("usage");
        let (name, command) = (command.to_string(), Command::from(command));
        let ended = cmd!(shell, "/usr/bin/time -o {report} -f '%U %S %e %M'")
            .arg(command.get_program())
            .args(command.get_args())
            .ignore_status()
            .output()?;
        ensure!(
            ended.status.success(),
            "`{name}` failed:\n{}",
            String::from_utf8_lossy(&[ended.stdout, ended.stderr].concat())
        );
        let report = shell.read_file(report)?;
        let numbers: Vec<f64> = report.split_whitespace().flat_map(str::parse).collect();
        let [user, system, wall_seconds, kilobytes] = numbers[..] else {
            bail!("GNU time reported {report:?}");
        };
        Ok(Self {
            cpu_seconds: user + system,
            wall_seconds,
            peak_megabytes: kilobytes / 1024.0,
        })
    }
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
