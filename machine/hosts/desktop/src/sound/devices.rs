//! Listing, choosing and opening the host's sound devices.

use anyhow::{Context, Result, bail};
use cpal::traits::{DeviceTrait, HostTrait};
use cpal::{BufferSize, Device, DeviceId};
use rodio::{DeviceSinkBuilder, MixerDeviceSink};

/// What the device asks for at a time. rodio's own choice would add 70 ms of latency.
const PERIOD_FRAMES: u32 = 512;

/// ALSA's device that takes sound as fast as a core can make it.
const BOTTOMLESS: &str = "alsa:null";

struct Listed {
    id: String,
    name: String,
    device: Device,
}

/// A line for each device that can play: its id, and its name.
pub fn list_devices() -> Vec<String> {
    describe(&outputs())
}

/// The device with this name, or else the host's default one.
pub fn choose(wanted: Option<&str>) -> Result<Device> {
    hush_alsa();
    match wanted {
        Some(wanted) => find(wanted),
        None => {
            (cpal::default_host().default_output_device()).context("there is no default device")
        }
    }
}

pub fn id_of(device: &Device) -> Option<DeviceId> {
    device.id().ok()
}

pub fn default_id() -> Option<DeviceId> {
    id_of(&choose(None).ok()?)
}

/// The device with this id or name, or else the only one that has `wanted` in either.
fn find(wanted: &str) -> Result<Device> {
    let mut all = outputs();
    let known = describe(&all);
    let is_exact = |listed: &Listed| listed.id == wanted || listed.name == wanted;
    if let Some(index) = all.iter().position(is_exact) {
        return Ok(all.swap_remove(index).device);
    }
    let has_it = |text: &str| text.to_lowercase().contains(&wanted.to_lowercase());
    all.retain(|listed| has_it(&listed.id) || has_it(&listed.name));
    match all.len() {
        1 => Ok(all.swap_remove(0).device),
        0 if known.is_empty() => bail!("there is no sound device `{wanted}`, nor any other"),
        0 => bail!(
            "there is no sound device `{wanted}`; there are:\n{}",
            known.join("\n")
        ),
        _ => bail!(
            "`{wanted}` could be any of these sound devices:\n{}",
            describe(&all).join("\n")
        ),
    }
}

pub fn open(device: &Device) -> Result<MixerDeviceSink> {
    // A healthy stream may report thousands of errors as it starts, and a dead one never stops
    // reporting. So they are ignored, and a device counts as lost when it takes no more samples.
    let start = |size| {
        DeviceSinkBuilder::from_device(device.clone())?
            .with_buffer_size(size)
            .with_error_callback(|_| {})
            .open_stream()
    };
    let mut stream =
        start(BufferSize::Fixed(PERIOD_FRAMES)).or_else(|_| start(BufferSize::Default))?;
    stream.log_on_drop(false);
    Ok(stream)
}

fn outputs() -> Vec<Listed> {
    hush_alsa();
    let devices = cpal::default_host().output_devices().into_iter().flatten();
    let listed = devices.filter_map(|device| {
        Some(Listed {
            id: device.id().ok()?.to_string(),
            name: device.description().ok()?.name().to_owned(),
            device,
        })
    });
    listed.filter(|listed| listed.id != BOTTOMLESS).collect()
}

fn describe(devices: &[Listed]) -> Vec<String> {
    let width = devices
        .iter()
        .map(|listed| listed.id.len())
        .max()
        .unwrap_or(0);
    let line = |Listed { id, name, .. }: &Listed| format!("{id:width$}  {name}");
    devices.iter().map(line).collect()
}

/// ALSA prints eight lines of its own about a missing device, unless this thread has a handler.
fn hush_alsa() {
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();
}
