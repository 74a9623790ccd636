//! `x4k audio-devices`

use std::process::ExitCode;

use anyhow::Result;
use x4k_cart::printable;

use crate::sound;

/// List the sound devices that --audio-device can choose
#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let devices = sound::list_devices();
        if devices.is_empty() {
            tell!("There are no sound devices.");
        }
        for device in devices {
            say!("{}", printable(&device));
        }
        Ok(ExitCode::SUCCESS)
    }
}
