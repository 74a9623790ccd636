//! Borrowing the machine from Human68k, and giving it back as it was.

use super::machine_code::{Dos, enter_user_mode, halves, iocs};
use super::{chips, keys, output, records};
use crate::input::mouse;
use crate::sound::hardware::Hardware;
use crate::sound::output::Chip;
use x4k_sdk::cpu::{ALL_MASKED, NONE_MASKED, write_status};
use x4k_sdk::registers::{Register, joystick, mfp, sprite, system, video};

static PRINT: Dos = Dos::new(0x09);
static KFLUSH: Dos = Dos::new(0x0C);
static FFLUSH: Dos = Dos::new(0x0D);
static SUPER: Dos = Dos::new(0x20);
static CONCTRL: Dos = Dos::new(0x23);
static GETTIM2: Dos = Dos::new(0x27);
static EXIT2: Dos = Dos::new(0x4C);

const BITSNS: u8 = 0x04;
const TGUSEMD: u8 = 0x0E;
const CRTMOD: u8 = 0x10;
const B_CURON: u8 = 0x1E;
const B_CUROFF: u8 = 0x1F;
/// As an argument, it leaves a setting alone.
const ONLY_READ: u32 = u32::MAX;
const FUNCTION_KEY_ROW: u16 = 14;

/// Vectors 2 to 190. The compiler would take the addresses from `$300` for the status block.
const VECTORS: *mut [u32; 189] = 8 as *mut _;
/// Where the IOCS notes what it wrote to the YM2151's register `$1B`.
const FM_PINS: *const u8 = 0x9DA as *const _;
const HRL: u8 = 0x02;
const KEYBOARD_MAY_SEND: u8 = 0x08;

/// In the order in which they are written back.
const SETTINGS: [Register<u8>; 10] = [
    joystick::OUTPUTS,
    system::CONTRAST,
    mfp::ACTIVE_EDGE,
    mfp::VECTOR,
    mfp::TIMER_A_CONTROL,
    mfp::TIMER_CD_CONTROL,
    mfp::ENABLE_A,
    mfp::ENABLE_B,
    mfp::MASK_A,
    mfp::MASK_B,
];
const TIMERS: [Register<u8>; 3] = [mfp::TIMER_A_DATA, mfp::TIMER_C_DATA, mfp::TIMER_D_DATA];

/// The block that Human68k puts before a program.
#[repr(C)]
pub struct Process {
    unused: [u8; 0x80],
    /// With its drive, and ended by a zero.
    pub(super) folder: [u8; 0x44],
    pub(super) name: [u8; 24],
}

/// All that must be put back.
#[derive(Clone, Copy)]
pub struct Session {
    process: &'static Process,
    screen_mode: u32,
    function_key_row: u16,
    supervisor_stack: u32,
    vectors: [u32; 189],
    settings: [u8; SETTINGS.len()],
    periods: [u8; TIMERS.len()],
    hrl: u8,
}

pub fn time_of_day() -> u32 {
    GETTIM2.call(&[]) as u32
}

/// The text must end with a zero.
pub fn print(text: &[u8]) {
    PRINT.call(&halves(text.as_ptr()));
}

impl Session {
    /// Returns in supervisor mode, with interrupts masked.
    pub fn begin(process: &'static Process) -> Self {
        const GRAPHICS: u32 = 0;
        const USED_BY_THE_SYSTEM: u8 = 1;

        if iocs(TGUSEMD, GRAPHICS, ONLY_READ) as u8 == USED_BY_THE_SYSTEM {
            print(b"This game needs the graphic memory, which a RAM disk or a driver holds.\r\n\0");
            EXIT2.call(&[1]);
        }
        records::load(process);
        wait_for_releases();
        let screen_mode = iocs(CRTMOD, ONLY_READ, 0);
        let function_key_row = CONCTRL.call(&[FUNCTION_KEY_ROW, ONLY_READ as u16]) as u16;
        iocs(B_CUROFF, 0, 0);
        let supervisor_stack = SUPER.call(&[]) as u32;
        write_status(ALL_MASKED);
        Self {
            process,
            screen_mode,
            function_key_row,
            supervisor_stack,
            // SAFETY: the vector table is RAM that holds no Rust value.
            vectors: unsafe { VECTORS.read_volatile() },
            settings: SETTINGS.map(Register::read),
            periods: TIMERS.map(period_of),
            hrl: system::CONTROL.read() & HRL,
        }
    }

    /// The chips must be silent. It does not return.
    pub fn end(&self, status: u16) {
        const FM_PINS_REGISTER: u8 = 0x1B;

        video::ENABLE.write(0);
        sprite::BG_CONTROL.write(0);
        chips::start_keyboard();
        keys::wait_for_releases();
        chips::clear_text();
        chips::start_mouse();
        // The IOCS has the mouse interrupt just as the firmware does.
        mouse::start();
        // SAFETY: they are the IOCS's variable and the vector table.
        unsafe {
            Hardware.write(FM_PINS_REGISTER, FM_PINS.read_volatile());
            VECTORS.write_volatile(self.vectors);
        }
        system::CONTROL.write(KEYBOARD_MAY_SEND | self.hrl);
        iocs(CRTMOD, self.screen_mode, 0);
        for (timer, period) in TIMERS.into_iter().zip(self.periods) {
            timer.write(period);
        }
        for (register, value) in SETTINGS.into_iter().zip(self.settings) {
            register.write(value);
        }
        write_status(NONE_MASKED);

        CONCTRL.call(&[FUNCTION_KEY_ROW, self.function_key_row]);
        iocs(B_CURON, 0, 0);
        output::print();
        records::store(self.process);
        if chips::is_switched_off() {
            FFLUSH.call(&[]);
            chips::cut_power();
        }
        // It empties the key buffer, and then looks for a key without waiting.
        KFLUSH.call(&[0x06, 0xFE]);
        enter_user_mode(self.supervisor_stack);
        EXIT2.call(&[status]);
    }
}

/// Or the IOCS would never see the release of the key that started the program. A key that is stuck
/// holds it up for about a second.
fn wait_for_releases() {
    const GROUPS: u32 = 15;

    for _ in 0..2000u16 {
        if (0..GROUPS).all(|group| iocs(BITSNS, group, 0) as u8 == 0) {
            return;
        }
    }
}

/// A timer's reload value cannot be read, but it is the highest that the count reaches. The longest
/// period is 12.8 ms.
fn period_of(timer: Register<u8>) -> u8 {
    // A count of 0 stands for 256.
    let counts = (0..4000u16).map(|_| timer.read().wrapping_sub(1));
    counts.fold(0, u8::max).wrapping_add(1)
}
