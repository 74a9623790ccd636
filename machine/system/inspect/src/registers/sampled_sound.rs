//! The registers of the ADPCM chip and of the DMA controller that feeds it.

use x4k_console::Console;
use x4k_console::audio::AdpcmActivity;
use x4k_console::io::{Chaining, DmaChannel, DmaControl, DmaStatus};

use super::{FM_DATA_PORT, Register, list};

pub const DMA: u32 = 0xE8_4000;
pub const ADPCM_COMMAND_PORT: u32 = 0xE9_2001;
pub const ADPCM_DATA_PORT: u32 = 0xE9_2003;
const PORT_C: u32 = 0xE9_A005;
const GCR: u8 = 0xFF;

/// One channel's, by offset, with their bytes. An address is two words.
const DMA_REGISTERS: [(u8, u8, &str); 20] = [
    (0x00, 1, "CSR"),
    (0x01, 1, "CER"),
    (0x04, 1, "DCR"),
    (0x05, 1, "OCR"),
    (0x06, 1, "SCR"),
    (0x07, 1, "CCR"),
    (0x0A, 2, "MTC"),
    (0x0C, 2, "MAR high"),
    (0x0E, 2, "MAR low"),
    (0x14, 2, "DAR high"),
    (0x16, 2, "DAR low"),
    (0x1A, 2, "BTC"),
    (0x1C, 2, "BAR high"),
    (0x1E, 2, "BAR low"),
    (0x25, 1, "NIV"),
    (0x27, 1, "EIV"),
    (0x29, 1, "MFC"),
    (0x2D, 1, "CPR"),
    (0x31, 1, "DFC"),
    (0x39, 1, "BFC"),
];

pub(super) fn dma_name(offset: u8) -> String {
    let found =
        (DMA_REGISTERS.iter()).find(|(at, bytes, _)| (*at..at + bytes).contains(&(offset % 0x40)));
    match found {
        Some((.., name)) => format!("DMA {} {name}", offset / 0x40),
        None if offset == GCR => "DMA GCR".to_owned(),
        None => "DMA".to_owned(),
    }
}

/// `stopped`, `playing` or `recording`.
pub fn adpcm_activity(activity: AdpcmActivity) -> &'static str {
    match activity {
        AdpcmActivity::Stopped => "stopped",
        AdpcmActivity::Playing => "playing",
        AdpcmActivity::Recording => "recording",
    }
}

/// `idle`, `active`, `halted`, `done` or `failed`.
pub fn dma_state(channel: &DmaChannel) -> &'static str {
    match channel.status() {
        _ if channel.is_active() && channel.control().contains(DmaControl::HALT) => "halted",
        _ if channel.is_active() => "active",
        status if status.contains(DmaStatus::ERROR) => "failed",
        status if status.contains(DmaStatus::DONE) => "done",
        _ => "idle",
    }
}

/// The MSM6258's two ports, and the two registers of other chips that steer it.
pub fn adpcm(console: &Console) -> Vec<Register> {
    let chips = console.chips();
    let (chip, controls) = (&chips.adpcm, chips.adpcm.controls);
    let sides = ["left", "right"].into_iter().zip(controls.muted);
    let sides = list(sides.filter(|(_, muted)| !muted).map(|(side, _)| side));
    let megahertz = if controls.slow_clock { 4 } else { 8 };
    let (level, step) = (chip.decoder().level(), chip.decoder().step());
    vec![
        Register::byte(
            "status",
            ADPCM_COMMAND_PORT,
            chip.status(),
            adpcm_activity(chip.activity()).to_owned(),
        ),
        Register::byte(
            "data",
            ADPCM_DATA_PORT,
            chip.read_data(),
            format!("level {level}, step {step}"),
        ),
        Register::byte(
            "port C",
            PORT_C,
            chips.joysticks.port_c(),
            format!("{:.0} Hz; sides: {sides}", controls.rate_hz()),
        ),
        Register::byte(
            "FM $1B",
            FM_DATA_PORT,
            chips.fm.registers()[0x1B],
            format!("clocked at {megahertz} MHz"),
        ),
    ]
}

/// The registers of DMA channel `number`, modulo 4, and then GCR.
pub fn dma_channel(console: &Console, number: usize) -> Vec<Register> {
    let dma = &console.chips().dma;
    let number = number % dma.channels().len();
    let (channel, first) = (&dma.channels()[number], 0x40 * number as u8);
    let rows = DMA_REGISTERS.map(|(offset, bytes, name)| {
        let at = first + offset;
        let value = (at..at + bytes).fold(0, |high, at| high << 8 | u16::from(dma.read(at)));
        let meaning = explain(channel, name, value);
        Register {
            bytes,
            ..Register::word(name, DMA + u32::from(at), value, meaning)
        }
    });
    let (burst, share) = dma.limited_rate();
    let meaning = format!("limited rate: {burst} clocks, 1/{share} of the bus");
    let general = Register::byte("GCR", DMA + u32::from(GCR), dma.read(GCR), meaning);
    rows.into_iter().chain([general]).collect()
}

fn explain(channel: &DmaChannel, register: &str, value: u16) -> String {
    let flags =
        |names: &mut dyn Iterator<Item = &str>| list(names).to_lowercase().replace('_', " ");
    let [memory, device, base] = channel.addresses();
    let is_chained = channel.chaining() != Chaining::None;
    match register {
        "CSR" => flags(&mut channel.status().iter_names().map(|(name, _)| name)),
        "CER" => channel
            .error()
            .map_or("no error".to_owned(), |error| error.to_string()),
        "DCR" => format!(
            "{}-bit device",
            if channel.has_16_bit_port() { 16 } else { 8 }
        ),
        "OCR" => format!(
            "{} {} device, {}, {}",
            channel.operand_size(),
            if channel.reads_device() { "from" } else { "to" },
            channel.pacing(),
            channel.chaining()
        ),
        "SCR" => format!(
            "MAR {}, DAR {}",
            channel.counting()[0],
            channel.counting()[1]
        ),
        "CCR" => flags(&mut channel.control().iter_names().map(|(name, _)| name)),
        "MTC" => "operands left".to_owned(),
        "MAR high" => format!("memory at ${memory:06X}"),
        "DAR high" => format!("device at ${device:06X}"),
        "BTC" if is_chained => "entries left in an array".to_owned(),
        "BTC" => "operands in the next block".to_owned(),
        "BAR high" if is_chained => format!("next entry at ${base:06X}"),
        "BAR high" => format!("next block at ${base:06X}"),
        "NIV" => format!("when done, through ${:03X}", value * 4),
        "EIV" => format!("on an error, through ${:03X}", value * 4),
        "CPR" => "priority; 0 is the highest".to_owned(),
        "MFC" | "DFC" | "BFC" if value & 4 == 0 => "as the user".to_owned(),
        "MFC" | "DFC" | "BFC" => "as the supervisor".to_owned(),
        _ => String::new(),
    }
}
