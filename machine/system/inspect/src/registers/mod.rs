//! Every chip's registers, named and explained, for tables in the terminal and in the inspector.

mod sampled_sound;

use serde::Serialize;
use x4k_console::Console;
use x4k_console::io::{Channels, TimerMode};
use x4k_video::{Crtc, Operation, Target, TextAccess, Timing, address};

pub use sampled_sound::{
    ADPCM_COMMAND_PORT, ADPCM_DATA_PORT, DMA, adpcm, adpcm_activity, dma_channel, dma_state,
};

pub const HRL_PORT: u32 = 0xE8_E007;
/// The two bits of [`HRL_PORT`].
pub(crate) const HRL: u8 = 1 << 1;
pub(crate) const KEYBOARD_MAY_SEND: u8 = 1 << 3;
pub const CONTRAST_PORT: u32 = 0xE8_E001;
pub const FM_ADDRESS_PORT: u32 = 0xE9_0001;
pub const FM_DATA_PORT: u32 = 0xE9_0003;

/// At `$E88001 + 2n`.
const MFP_NAMES: [&str; 24] = [
    "GPIP", "AER", "DDR", "IERA", "IERB", "IPRA", "IPRB", "ISRA", "ISRB", "IMRA", "IMRB", "VR",
    "TACR", "TBCR", "TCDCR", "TADR", "TBDR", "TCDR", "TDDR", "SCR", "UCR", "RSR", "TSR", "UDR",
];

/// By channel number.
const CHANNEL_NAMES: [&str; 16] = [
    "alarm",
    "external power",
    "power switch",
    "FM",
    "Timer D",
    "Timer C",
    "V-DISP",
    "GPIP5",
    "Timer B",
    "send error",
    "key sent",
    "receive error",
    "key received",
    "Timer A",
    "raster",
    "H-SYNC",
];

/// From `$EB0800`.
const SPRITE_NAMES: [&str; 9] = [
    "BG0 X", "BG0 Y", "BG1 X", "BG1 Y", "control", "H-TOTAL", "H-DISP", "V-DISP", "RES",
];

/// One row of a table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Register {
    pub name: String,
    pub address: u32,
    /// 1 or 2.
    pub bytes: u8,
    pub value: u16,
    pub meaning: String,
}

impl Register {
    /// The value with as many digits as the register has, as `$0045`.
    pub fn hex(&self) -> String {
        format!("${:01$X}", self.value, 2 * usize::from(self.bytes))
    }

    fn word(name: impl Into<String>, address: u32, value: u16, meaning: String) -> Self {
        Self {
            name: name.into(),
            address,
            bytes: 2,
            value,
            meaning,
        }
    }

    fn byte(name: &str, address: u32, value: u8, meaning: String) -> Self {
        Self {
            bytes: 1,
            ..Self::word(name, address, value.into(), meaning)
        }
    }

    fn crtc(number: usize, value: u16, meaning: String) -> Self {
        Self::word(
            format!("R{number:02}"),
            address::crtc_register(number),
            value,
            meaning,
        )
    }
}

pub const fn mfp_address(number: usize) -> u32 {
    0xE8_8001 + 2 * number as u32
}

/// The source behind one of the MFP's 16 interrupt channels.
pub fn channel_name(number: u32) -> &'static str {
    CHANNEL_NAMES[number as usize % 16]
}

/// The names of a set of channels, highest priority first.
pub fn channel_names(channels: Channels) -> Vec<&'static str> {
    (0..16)
        .rev()
        .filter(|number| channels.bits() >> number & 1 != 0)
        .map(channel_name)
        .collect()
}

/// The one address by which a register is known, given any that reaches it. The 8-bit chips repeat
/// through their 8 KB, on odd addresses.
pub fn canonical(address: u32) -> u32 {
    match (Target::at(address), address & !0x1FFF) {
        (Some(Target::CrtcRegister(number)), _) => address::crtc_register(number),
        (Some(Target::ControllerRegister(_)), _) => address & !0xFF,
        (Some(_), _) => address & !1,
        (None, chip @ 0xE8_8000) => chip | address & 0x3F | 1,
        (None, chip @ 0xE8_E000) => chip | address & 0x0F | 1,
        (None, DMA) => DMA | address & 0xFE,
        (None, chip @ (0xE9_0000 | 0xE9_2000)) => chip | address & 0x03 | 1,
        (None, chip @ (0xE9_8000 | 0xE9_A000)) => chip | address & 0x07 | 1,
        (None, _) => address,
    }
}

/// What is at an address from `$C00000` up, such as `CRTC R20` or `sprite 3 Y`.
pub fn name_at(address: u32) -> String {
    if address & !0x1FFF == DMA {
        return sampled_sound::dma_name(address as u8);
    }
    let address = canonical(address);
    match Target::at(address) {
        Some(Target::GraphicVram { .. }) => "graphic VRAM".into(),
        Some(Target::TextVram { offset }) => format!("text plane {}", offset >> 17),
        Some(Target::CrtcRegister(number)) => format!("CRTC R{number:02}"),
        Some(Target::CrtcOperation) => "CRTC operation".into(),
        Some(Target::PaletteEntry(entry @ 0..256)) => format!("graphic colour {entry}"),
        Some(Target::PaletteEntry(entry)) => {
            format!("palette {} colour {}", entry / 16 % 16, entry % 16)
        }
        Some(Target::ControllerRegister(number)) => format!("video controller R{number}"),
        Some(Target::SpriteTable { sprite, word }) => {
            format!(
                "sprite {sprite} {}",
                ["X", "Y", "pattern", "priority"][word]
            )
        }
        Some(Target::SpriteRegister(number)) => {
            format!("sprite controller {}", SPRITE_NAMES[number])
        }
        Some(Target::PatternRam {
            offset: offset @ 0..0x4000,
        }) => format!("pattern {}", offset / 128),
        Some(Target::PatternRam { offset }) => {
            format!(
                "map {} row {} (pattern {})",
                offset / 0x2000 % 2,
                offset / 128 % 64,
                offset / 128
            )
        }
        Some(Target::Unused) | None => match address {
            0xE8_8001..=0xE8_802F => format!("MFP {}", MFP_NAMES[address as usize / 2 % 32]),
            HRL_PORT => "HRL".into(),
            CONTRAST_PORT => "contrast".into(),
            FM_ADDRESS_PORT => "FM register number".into(),
            FM_DATA_PORT => "FM data".into(),
            ADPCM_COMMAND_PORT => "ADPCM command".into(),
            ADPCM_DATA_PORT => "ADPCM data".into(),
            0xE8_E000..=0xE8_E00F => "system port".into(),
            0xE9_8000..0xE9_A000 => "SCC".into(),
            0xE9_A000..0xE9_C000 => "joystick port".into(),
            _ => format!("${address:06X}"),
        },
    }
}

/// R00-R08, the low byte of R20, and HRL.
pub fn timing(timing: &Timing) -> Vec<Register> {
    let (line, field) = (timing.horizontal(), timing.vertical());
    let meanings = [
        format!("line: {} columns, {} dots", line.total(), line.total() * 8),
        format!("H-sync: {} columns", line.sync),
        format!("picture starts at column {}", line.sync + line.back_porch),
        format!(
            "picture ends at column {}: {} dots wide",
            line.total() - line.front_porch,
            timing.width()
        ),
        format!("field: {} lines", field.total()),
        format!("V-sync: {} lines", field.sync),
        format!("picture starts at line {}", timing.first_visible_line()),
        format!(
            "picture ends after line {}: {} rows, {}",
            timing.register(7),
            timing.height(),
            timing.scan()
        ),
        "phase trim for superimposing; no effect".to_owned(),
    ];
    let counts = meanings.into_iter().enumerate();
    let hrl = match (
        timing.hrl(),
        timing.with_hrl(true).dot_clock() != timing.with_hrl(false).dot_clock(),
    ) {
        (_, false) => "no effect on this clock",
        (true, true) => "slows the dots to 3/4",
        (false, true) => "full speed",
    };
    (counts.map(|(number, meaning)| Register::crtc(number, timing.register(number), meaning)))
        .chain([
            Register::crtc(20, timing.mode().bits(), timing.mode().to_string()),
            Register::byte(
                "HRL",
                HRL_PORT,
                timing.hrl().into(),
                format!("{hrl}: {}", timing.dot_clock()),
            ),
        ])
        .collect()
}

/// R00-R23, the operation port and HRL. HRL's value is the bit alone.
pub fn crtc(console: &Console) -> Vec<Register> {
    let video = &console.chips().video;
    let (chip, mode) = (video.crtc(), video.timing());
    let mut rows = timing(&mode);
    let hrl = rows.pop();
    rows.truncate(9);
    rows.extend((9..Crtc::REGISTER_COUNT).map(|number| {
        Register::crtc(
            number,
            chip.register(number),
            explain_crtc(chip, &mode, number),
        )
    }));
    let operation = chip.operation();
    let running = [
        (Operation::RASTER_COPY, "raster copy"),
        (Operation::FAST_CLEAR, "fast clear"),
    ];
    let running = running
        .into_iter()
        .filter(|(flag, _)| operation.contains(*flag))
        .map(|(_, name)| name);
    rows.push(Register::word(
        "operation",
        address::CRTC_OPERATION,
        operation.bits(),
        list(running),
    ));
    rows.extend(hrl);
    rows
}

fn explain_crtc(chip: &Crtc, timing: &Timing, number: usize) -> String {
    let (value, access) = (chip.register(number), chip.text_access());
    let axis = ["X", "Y"][number % 2];
    let planes = |bits: u8| list((0..4).filter(|plane| bits >> plane & 1 != 0));
    match number {
        9 => match timing.row_of_line(value) {
            _ if u32::from(value) >= timing.lines() => {
                "raster line: past the field, so never".to_owned()
            }
            Some(row) => format!("raster line: picture row {row}"),
            None => "raster line: in the vertical blank".to_owned(),
        },
        10 | 11 => format!("text scroll {axis}"),
        12..20 => format!("graphic page {} scroll {axis}", (number - 12) / 2),
        20 => {
            let text = if chip.text_is_storage() {
                "; text is storage"
            } else {
                ""
            };
            let graphics = if chip.graphics_are_storage() {
                "; graphics are storage"
            } else {
                ""
            };
            format!(
                "{}; {}{text}{graphics}",
                timing.mode(),
                chip.graphic_layout()
            )
        }
        21 => {
            let masked = if access.contains(TextAccess::MASKED) {
                ", masked"
            } else {
                ""
            };
            let reach = if access.contains(TextAccess::SIMULTANEOUS) {
                format!("go to planes {}", planes(access.written_planes()))
            } else {
                "are plain".to_owned()
            };
            format!(
                "text writes {reach}{masked}; copy and clear: {}",
                planes(access.operation_planes())
            )
        }
        22 => {
            let [from, to] = chip.copy_blocks().map(|block| u32::from(block) * 4);
            format!("raster copy from text row {from} to row {to}")
        }
        _ => format!("text mask {value:016b}"),
    }
}

/// R0-R2 and the contrast.
pub fn video_controller(console: &Console) -> Vec<Register> {
    let video = &console.chips().video;
    let chip = video.controller();
    let meanings = [
        chip.graphic_layout().to_string(),
        chip.priorities().to_string(),
        chip.enable().to_string(),
    ];
    let addresses = (address::CONTROLLER_LAYOUT..).step_by(0x100);
    let reached = format!("the screen is at {} of 15", video.contrast_level());
    (addresses.zip(meanings).enumerate())
        .map(|(number, (address, meaning))| {
            Register::word(
                format!("R{number}"),
                address,
                chip.register(number),
                meaning,
            )
        })
        .chain([Register::byte(
            "contrast",
            CONTRAST_PORT,
            video.contrast(),
            reached,
        )])
        .collect()
}

/// `$EB0800`-`$EB0810`.
pub fn sprite_controller(console: &Console) -> Vec<Register> {
    let video = &console.chips().video;
    let (chip, timing) = (video.sprites(), video.timing());
    let mode = chip.mode();
    let shifted = |amount: i32, unit: &str, [back, on]: [&str; 2]| match amount {
        0 => "agrees with the CRTC".to_owned(),
        _ => format!(
            "moves sprites and BG {} {unit} {}",
            amount.abs(),
            if amount < 0 { back } else { on }
        ),
    };
    let explain = |number: usize| match number {
        0..4 => "scroll".to_owned(),
        4 => chip.control().to_string(),
        5 => "R00 in the 15 kHz 256-dot mode, otherwise 255".to_owned(),
        6 => shifted(mode.shift_in_dots(&timing), "dots", ["left", "right"]),
        7 => shifted(mode.shift_in_lines(&timing), "lines", ["up", "down"]),
        _ => format!("{}; {1}x{1} cells", mode.resolution, mode.cell_size()),
    };
    ((address::BG_SCROLL..)
        .step_by(2)
        .zip(SPRITE_NAMES)
        .enumerate())
    .map(|(number, (address, name))| {
        Register::word(name, address, chip.register(number), explain(number))
    })
    .collect()
}

/// The MFP's 24 registers, with the timers' live counts.
pub fn mfp(console: &Console) -> Vec<Register> {
    let timers = console.chips().mfp.timers();
    let explain_timer = |number: usize| {
        let counts = u64::from(timers[number].reload().wrapping_sub(1)) + 1;
        match timers[number].mode() {
            TimerMode::Stopped => "stopped".to_owned(),
            TimerMode::Events => format!("counts V-DISP edges, {counts} at a time"),
            TimerMode::Delay { prescaler } => {
                format!("every {} µs", (prescaler * counts) as f64 / 4.0)
            }
            TimerMode::PulseWidth { prescaler } => format!("pulse width, prescaler {prescaler}"),
        }
    };
    let explain = |number: usize, value: u8| match number {
        0 => format!(
            "H-SYNC {}, raster {}, V-DISP {}, FM {}",
            value >> 7,
            value >> 6 & 1,
            value >> 4 & 1,
            value >> 3 & 1
        ),
        1 => "a 1 bit interrupts on its pin's rising edge".to_owned(),
        2 => "a 0 bit is an input".to_owned(),
        3..11 => {
            let channels = Channels::from_bits_retain(u16::from(value) << (number % 2 * 8));
            let state = ["enabled", "pending", "in service", "unmasked"][(number - 3) / 2];
            format!("{state}: {}", list(channel_names(channels)))
        }
        11 => {
            let end = if value & 8 == 0 {
                "automatic"
            } else {
                "software"
            };
            format!("vectors from ${:02X}, {end} end of interrupt", value & 0xF0)
        }
        12 | 13 => explain_timer(number - 12),
        14 => format!("C: {}; D: {}", explain_timer(2), explain_timer(3)),
        15..19 => format!("count; reloads with {}", timers[number - 15].reload()),
        _ => "keyboard link".to_owned(),
    };
    let row = |(number, name)| {
        let value = console.peek(mfp_address(number)).unwrap_or_default();
        Register::byte(name, mfp_address(number), value, explain(number, value))
    };
    MFP_NAMES.into_iter().enumerate().map(row).collect()
}

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.is_empty() {
        "none".to_owned()
    } else {
        items.join(", ")
    }
}
