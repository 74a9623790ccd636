//! The machine as the first release stored it. Frozen: never change these types.
//!
//! It was the contents of thirteen sections, one after another with no headers. So these types are
//! also version 1 of those sections, from which their upgrades start. Memories of wider numbers are
//! stored as bytes, little-endian.

use serde::{Deserialize, Serialize};

use super::Section;

/// Cuts a machine into its sections.
pub(super) fn split(mut machine: &[u8]) -> postcard::Result<[(Section, &[u8]); 13]> {
    let rest = &mut machine;
    Ok([
        (Section::MEMORY, take_pages(rest)?),
        (Section::VIDEO, take::<Video>(rest)?),
        (Section::FM, take::<Ym2151>(rest)?),
        (Section::MFP, take::<Mfp>(rest)?),
        (Section::SCC, take::<Scc>(rest)?),
        (Section::KEYBOARD, take::<Keyboard>(rest)?),
        (Section::MOUSE, take::<Mouse>(rest)?),
        (Section::JOYSTICKS, take::<JoystickPort>(rest)?),
        (Section::SYSTEM_PORTS, take::<SystemPorts>(rest)?),
        (Section::DEBUG_PORT, take::<DebugPort>(rest)?),
        (Section::BOARD, take::<Board>(rest)?),
        (Section::CPU, take::<Cpu>(rest)?),
        (Section::RUN, take::<Run>(rest)?),
    ])
}

/// Takes off the bytes of one `T`.
fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> postcard::Result<&'a [u8]> {
    let whole = *bytes;
    (_, *bytes) = postcard::take_from_bytes::<T>(whole)?;
    Ok(&whole[..whole.len() - bytes.len()])
}

/// As `take::<Vec<Page>>`, but a list of millions costs no memory.
fn take_pages<'a>(bytes: &mut &'a [u8]) -> postcard::Result<&'a [u8]> {
    let whole = *bytes;
    for _ in 0..postcard::from_bytes::<u32>(take::<u32>(bytes)?)? {
        take::<Page>(bytes)?;
    }
    Ok(&whole[..whole.len() - bytes.len()])
}

/// A page's number and its 4096 bytes.
pub type Page<'a> = (u16, &'a [u8]);

#[derive(Serialize, Deserialize)]
pub struct Video<'a> {
    pub crtc: Crtc,
    pub controller: [u16; 3],
    pub beam: Beam,
    pub contrast: Contrast,
    pub field_has_ended: bool,
    pub last_frame_end: u64,
    pub palette: &'a [u8],
    pub sprites: SpriteController<'a>,
    pub sprite_lines: [SpriteLine<'a>; 2],
    pub bg_lines: [BgLine<'a>; 2],
    pub text: &'a [u8],
    pub graphics: [&'a [u8]; 2],
    pub canvas: Canvas<'a>,
}

#[derive(Serialize, Deserialize)]
pub struct Timing {
    pub registers: [u16; 9],
    pub mode: u8,
    pub hrl: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Crtc {
    pub timing: Timing,
    pub registers: [u16; 15],
    pub operation: u16,
    pub clearing_fields: u8,
    pub sampled_y: [u16; 5],
}

#[derive(Serialize, Deserialize)]
pub struct Beam {
    pub timing: Timing,
    pub line: u16,
    pub odd_field: bool,
    pub line_start: u64,
    pub line_start_fraction: u32,
    pub phase: Phase,
    pub hsync_watched: bool,
    pub on_raster_line: bool,
    pub on_visible_line: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Phase {
    Blank,
    FrontPorch,
    Sync,
    BackPorch,
    Visible,
}

#[derive(Serialize, Deserialize)]
pub struct Contrast {
    pub setting: u8,
    pub level: u8,
    pub settled_at: u64,
}

#[derive(Serialize, Deserialize)]
pub struct SpriteController<'a> {
    #[serde(borrow)]
    pub table: [&'a [u8]; 4],
    pub registers: [u16; 9],
    pub patterns: &'a [u8],
}

#[derive(Serialize, Deserialize)]
pub struct SpriteLine<'a> {
    pub indices: &'a [u8],
    pub depths: &'a [u8],
    pub load: u8,
}

#[derive(Serialize, Deserialize)]
pub struct BgLine<'a> {
    pub indices: &'a [u8],
    pub hidden_dots: u8,
    pub drawn: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Canvas<'a> {
    pub size: [u64; 2],
    pub pixels: &'a [u8],
    pub sprite_loads: &'a [u8],
}

#[derive(Serialize, Deserialize)]
pub struct Ym2151 {
    pub address: u8,
    pub registers: [[u8; 32]; 8],
    pub channels: [FmChannel; 8],
    pub modulation: Modulation,
    pub timer_expiries: [Option<u64>; 2],
    pub timer_flags: u8,
    pub struck: bool,
    pub samples_made: u64,
    pub busy_until: u64,
    pub writes_while_busy: u32,
}

#[derive(Serialize, Deserialize)]
pub struct FmChannel {
    pub keys: u8,
    pub envelopes: [(EnvelopeStage, u16); 4],
    pub phases: [u32; 4],
    pub feedback: [i16; 2],
}

#[derive(Serialize, Deserialize)]
pub enum EnvelopeStage {
    Attack,
    Decay,
    Sustain,
    Release,
}

#[derive(Serialize, Deserialize)]
pub struct Modulation {
    pub samples_since_tick: u8,
    pub envelope_counter: u16,
    pub noise_bits: u32,
    pub noise_shifts_since_latch: u8,
    pub noise_output: bool,
    pub lfo_phase: u32,
    pub held_noise: u8,
    pub latest_noise: u8,
    pub noise_of_first_step: u8,
    pub amplitude_depth: u8,
    pub pitch_depth: u8,
}

#[derive(Serialize, Deserialize)]
pub struct Mfp {
    pub pins: u8,
    pub rising: u8,
    pub direction: u8,
    pub enabled: u16,
    pub pending: u16,
    pub in_service: u16,
    pub unmasked: u16,
    pub vector: u8,
    pub timers: [MfpTimer; 4],
    pub sync_character: u8,
    pub serial_control: u8,
    pub receiver: u8,
    pub transmitter: u8,
    pub received: u8,
    pub sent: Option<u8>,
    pub clock: u64,
}

#[derive(Serialize, Deserialize)]
pub struct MfpTimer {
    pub control: u8,
    pub reload: u8,
    pub count: u8,
    pub phase: u8,
    pub input_active: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Scc<'a> {
    pub write_registers: [u8; 16],
    pub pointer: u8,
    pub fifo: &'a [u8],
    pub on_the_line: &'a [u8],
    pub arrival: u64,
    pub in_service: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Keyboard<'a> {
    pub held: u128,
    pub waiting: &'a [u8],
    pub arrival: u64,
    pub repeat: Option<(u8, u64)>,
    pub repeat_delay_code: u8,
    pub repeat_interval_code: u8,
    pub may_send: bool,
    pub mouse_line_high: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Mouse {
    pub position: [i16; 2],
    pub reported: [i16; 2],
    pub buttons: u8,
    pub clicked: u8,
}

#[derive(Serialize, Deserialize)]
pub struct JoystickPort {
    pub pads: [u8; 2],
    pub port_c: u8,
}

#[derive(Serialize, Deserialize)]
pub struct SystemPorts {
    pub contrast: u8,
    pub switches: u8,
    pub save_unlocked: bool,
    pub last_power_writes: [u8; 3],
}

#[derive(Serialize, Deserialize)]
pub struct DebugPort {
    pub trace_halves: [Option<u16>; 2],
    pub seed: u32,
    pub reads_typed_text: bool,
    pub exit_status: Option<u16>,
}

#[derive(Serialize, Deserialize)]
pub struct Board {
    pub supervisor_area: Option<u8>,
    pub frame_ended: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Cpu {
    pub d: [u32; 8],
    pub a: [u32; 8],
    pub inactive_sp: u32,
    pub pc: u32,
    pub sr: u16,
    pub clock: u64,
    pub sleep_clocks: u64,
    pub activity: Activity,
    pub instruction_address: u32,
    pub interrupt_level: u8,
    pub level_seven_edge: bool,
    pub trace_pending: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Activity {
    Running,
    Stopped,
    Halted(Exception),
}

#[derive(Serialize, Deserialize)]
pub struct Exception {
    pub vector: u8,
    pub instruction_address: u32,
    pub return_address: u32,
    pub fault: Option<Fault>,
    pub interrupt_level: Option<u8>,
}

#[derive(Serialize, Deserialize)]
pub struct Fault {
    pub address: u32,
    pub kind: AccessKind,
    pub program_space: bool,
    pub instruction_register: u16,
}

#[derive(Serialize, Deserialize)]
pub enum AccessKind {
    Fetch,
    Read,
    Write,
}

#[derive(Serialize, Deserialize)]
pub struct Run {
    pub frame: u64,
    pub fatal: Option<Exception>,
}
