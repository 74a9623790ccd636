//! Every hardware register, typed, at its X68000 address.
//!
//! The rest of the SDK is enough for a game; this is for those who want the metal. The firmware
//! assumes that it owns Timer A, the keyboard, the mouse and the sprite table once it is called.
//!
//! ```no_run
//! use x4k_sdk::registers::video;
//!
//! // Blend the marked dots of the front graphic page with what is behind them.
//! video::ENABLE.set_bits(0x1D00);
//! ```

use core::marker::PhantomData;
use core::ops::{BitAnd, BitOr, Not};

/// One memory-mapped register.
#[derive(Clone, Copy, Debug)]
pub struct Register<T> {
    address: usize,
    width: PhantomData<T>,
}

impl<T: Copy> Register<T> {
    pub(crate) const fn new(address: usize) -> Self {
        Self {
            address,
            width: PhantomData,
        }
    }

    /// Reads the register.
    pub fn read(self) -> T {
        // SAFETY: only this crate makes registers, each at a mapped and aligned address.
        unsafe { self.as_ptr().read_volatile() }
    }

    /// Writes the register.
    pub fn write(self, value: T) {
        // SAFETY: as for `read`; no Rust value lives at these addresses.
        unsafe { self.as_ptr().write_volatile(value) }
    }

    /// The register's address.
    pub fn as_ptr(self) -> *mut T {
        if cfg!(not(target_arch = "m68k")) {
            crate::host::console_only();
        }
        self.address as *mut T
    }
}

impl<T: Copy + BitOr<Output = T> + BitAnd<Output = T> + Not<Output = T>> Register<T> {
    /// Sets bits of a register that can be read back.
    pub fn set_bits(self, bits: T) {
        self.write(self.read() | bits);
    }

    /// Clears bits of a register that can be read back.
    pub fn clear_bits(self, bits: T) {
        self.write(self.read() & !bits);
    }
}

/// `N` consecutive registers, or words of video memory.
#[derive(Clone, Copy, Debug)]
pub struct RegisterArray<T, const N: usize> {
    first: Register<T>,
}

impl<T: Copy, const N: usize> RegisterArray<T, N> {
    pub(crate) const fn new(address: usize) -> Self {
        Self {
            first: Register::new(address),
        }
    }

    /// One of them. Panics if there is no such index.
    pub const fn at(self, index: usize) -> Register<T> {
        assert!(index < N, "no such register");
        Register::new(self.first.address + index * size_of::<T>())
    }

    /// The address of the first.
    pub fn as_ptr(self) -> *mut T {
        self.first.as_ptr()
    }
}

/// The CRT controller. Only `MODE`, `TEXT_ACCESS` and `OPERATION` read back.
pub mod crtc {
    use super::{Register, RegisterArray};

    /// R00-R08: the line and the field.
    pub const TIMING: RegisterArray<u16, 9> = RegisterArray::new(0xE8_0000);
    /// R09: the line of the raster interrupt.
    pub const RASTER_LINE: Register<u16> = Register::new(0xE8_0012);
    /// R10-R19: X and Y scroll of the text plane, then of each graphic page.
    pub const SCROLL: RegisterArray<u16, 10> = RegisterArray::new(0xE8_0014);
    /// R20: memory layout, clock and scan mode.
    pub const MODE: Register<u16> = Register::new(0xE8_0028);
    /// R21: masked and simultaneous access, and the planes to copy or clear.
    pub const TEXT_ACCESS: Register<u16> = Register::new(0xE8_002A);
    /// R22: source and destination of a raster copy.
    pub const RASTER_COPY: Register<u16> = Register::new(0xE8_002C);
    /// R23: the dots that a masked text write leaves alone.
    pub const TEXT_MASK: Register<u16> = Register::new(0xE8_002E);
    /// Starts a raster copy (bit 3) or a fast clear (bit 1).
    pub const OPERATION: Register<u16> = Register::new(0xE8_0480);
}

/// The video controller and the bitmap memories.
pub mod video {
    use super::{Register, RegisterArray};

    /// Graphic VRAM: a word a dot, 512 to a row, 512 rows to a page.
    pub const GRAPHIC_MEMORY: RegisterArray<u16, 0x10_0000> = RegisterArray::new(0xC0_0000);
    /// Text VRAM: four bit planes of 1024 rows of 64 words.
    pub const TEXT_MEMORY: RegisterArray<u16, 0x4_0000> = RegisterArray::new(0xE0_0000);
    /// The 256 graphic colours, then 16 blocks of 16 for text, sprites and BG.
    pub const PALETTES: RegisterArray<u16, 512> = RegisterArray::new(0xE8_2000);
    /// R0: the layout of the graphic pages.
    pub const LAYOUT: Register<u16> = Register::new(0xE8_2400);
    /// R1: the order of layers and pages.
    pub const PRIORITY: Register<u16> = Register::new(0xE8_2500);
    /// R2: the layers shown, translucency and special priority.
    pub const ENABLE: Register<u16> = Register::new(0xE8_2600);
}

/// The sprite and BG controller. Its memory must be written in words.
pub mod sprite {
    use super::{Register, RegisterArray};

    /// X, Y, tile and priority of each of the 128 sprites.
    pub const TABLE: RegisterArray<u16, 512> = RegisterArray::new(0xEB_0000);
    /// X and Y scroll of BG0, then of BG1.
    pub const BG_SCROLL: RegisterArray<u16, 4> = RegisterArray::new(0xEB_0800);
    /// Display on, and each plane's switch and map.
    pub const BG_CONTROL: Register<u16> = Register::new(0xEB_0808);
    /// R00 in the 15 kHz 256-dot mode, otherwise 255.
    pub const H_TOTAL: Register<u16> = Register::new(0xEB_080A);
    /// R02 + 4.
    pub const H_DISPLAY: Register<u16> = Register::new(0xEB_080C);
    /// R06.
    pub const V_DISPLAY: Register<u16> = Register::new(0xEB_080E);
    /// Scan mode and cell size.
    pub const RESOLUTION: Register<u16> = Register::new(0xEB_0810);
    /// Pattern RAM, whose upper half is also the maps.
    pub const PATTERNS: RegisterArray<u16, 0x4000> = RegisterArray::new(0xEB_8000);
    /// Two maps of 64x64 cells.
    pub const MAPS: RegisterArray<u16, 0x2000> = RegisterArray::new(0xEB_C000);
}

/// The MC68901: interrupts, timers and the keyboard's serial link.
pub mod mfp {
    use super::Register;

    /// GPIP: the levels of the input pins.
    pub const PINS: Register<u8> = Register::new(0xE8_8001);
    /// AER: the pins that interrupt on a rising edge.
    pub const ACTIVE_EDGE: Register<u8> = Register::new(0xE8_8003);
    /// DDR: the pins that are outputs.
    pub const DIRECTION: Register<u8> = Register::new(0xE8_8005);
    /// IERA: channels 8-15 that notice their events.
    pub const ENABLE_A: Register<u8> = Register::new(0xE8_8007);
    /// IERB: channels 0-7 that notice their events.
    pub const ENABLE_B: Register<u8> = Register::new(0xE8_8009);
    /// IPRA: channels 8-15 that are pending.
    pub const PENDING_A: Register<u8> = Register::new(0xE8_800B);
    /// IPRB: channels 0-7 that are pending.
    pub const PENDING_B: Register<u8> = Register::new(0xE8_800D);
    /// ISRA: channels 8-15 that are in service.
    pub const IN_SERVICE_A: Register<u8> = Register::new(0xE8_800F);
    /// ISRB: channels 0-7 that are in service.
    pub const IN_SERVICE_B: Register<u8> = Register::new(0xE8_8011);
    /// IMRA: channels 8-15 that may interrupt.
    pub const MASK_A: Register<u8> = Register::new(0xE8_8013);
    /// IMRB: channels 0-7 that may interrupt.
    pub const MASK_B: Register<u8> = Register::new(0xE8_8015);
    /// VR: the first vector, and the end-of-interrupt mode.
    pub const VECTOR: Register<u8> = Register::new(0xE8_8017);
    /// TACR.
    pub const TIMER_A_CONTROL: Register<u8> = Register::new(0xE8_8019);
    /// TBCR.
    pub const TIMER_B_CONTROL: Register<u8> = Register::new(0xE8_801B);
    /// TCDCR: Timer C in the upper half, Timer D in the lower.
    pub const TIMER_CD_CONTROL: Register<u8> = Register::new(0xE8_801D);
    /// TADR.
    pub const TIMER_A_DATA: Register<u8> = Register::new(0xE8_801F);
    /// TBDR.
    pub const TIMER_B_DATA: Register<u8> = Register::new(0xE8_8021);
    /// TCDR.
    pub const TIMER_C_DATA: Register<u8> = Register::new(0xE8_8023);
    /// TDDR.
    pub const TIMER_D_DATA: Register<u8> = Register::new(0xE8_8025);
    /// SCR.
    pub const SYNC_CHARACTER: Register<u8> = Register::new(0xE8_8027);
    /// UCR.
    pub const SERIAL_CONTROL: Register<u8> = Register::new(0xE8_8029);
    /// RSR.
    pub const RECEIVER_STATUS: Register<u8> = Register::new(0xE8_802B);
    /// TSR.
    pub const TRANSMITTER_STATUS: Register<u8> = Register::new(0xE8_802D);
    /// UDR: bytes from and to the keyboard.
    pub const SERIAL_DATA: Register<u8> = Register::new(0xE8_802F);

    /// The sources of interrupts, numbered by priority. Channel `n` has vector `$40 + n`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    #[repr(u8)]
    pub enum Channel {
        /// The YM2151's timers.
        Opm = 3,
        /// Timer D, which [`on_timer`](crate::interrupts::on_timer) uses.
        TimerD = 4,
        /// Timer C.
        TimerC = 5,
        /// An edge of V-DISP.
        VerticalDisplay = 6,
        /// Timer B, which clocks the keyboard.
        TimerB = 8,
        /// A byte from the keyboard.
        KeyReceived = 12,
        /// Timer A, which flushes the sprite queue.
        TimerA = 13,
        /// The CRTC's raster line.
        Raster = 14,
        /// H-SYNC.
        HorizontalSync = 15,
    }
}

/// The system ports and the save RAM.
pub mod system {
    use super::{Register, RegisterArray};

    /// 0 is black, 15 full.
    pub const CONTRAST: Register<u8> = Register::new(0xE8_E001);
    /// Bit 3 lets the keyboard send; bit 1 is HRL.
    pub const CONTROL: Register<u8> = Register::new(0xE8_E007);
    /// `$FF` for a 10 MHz 68000.
    pub const CPU_TYPE: Register<u8> = Register::new(0xE8_E00B);
    /// `$31` allows writes to `SAVE_MEMORY`.
    pub const SAVE_UNLOCK: Register<u8> = Register::new(0xE8_E00D);
    /// The battery-backed RAM.
    pub const SAVE_MEMORY: RegisterArray<u8, 0x4000> = RegisterArray::new(0xED_0000);
}

/// The YM2151.
pub mod opm {
    use super::Register;

    /// The number of the register to write.
    pub const ADDRESS: Register<u8> = Register::new(0xE9_0001);
    /// Writes that register. Reads the status: bit 7 is busy.
    pub const DATA: Register<u8> = Register::new(0xE9_0003);
}

/// The MSM6258, which plays samples. Its rate and pan are the low bits of [`joystick::OUTPUTS`].
pub mod adpcm {
    use super::Register;

    /// 1 stops, and 2 plays.
    pub const COMMAND: Register<u8> = Register::new(0xE9_2001);
    /// Two samples, the low nibble first.
    pub const DATA: Register<u8> = Register::new(0xE9_2003);

    /// Channel 3 of the HD63450, which the chip asks for its data.
    pub mod dma {
        use super::Register;

        /// CSR: bit 7 done, 4 error, 3 active. Writing 1 clears a flag.
        pub const STATUS: Register<u8> = Register::new(0xE8_40C0);
        /// DCR.
        pub const DEVICE_CONTROL: Register<u8> = Register::new(0xE8_40C4);
        /// OCR: direction, size, chaining and requests.
        pub const OPERATION: Register<u8> = Register::new(0xE8_40C5);
        /// SCR: how the two addresses step.
        pub const SEQUENCE: Register<u8> = Register::new(0xE8_40C6);
        /// CCR: bit 7 starts, 5 halts, 4 aborts.
        pub const CONTROL: Register<u8> = Register::new(0xE8_40C7);
        /// MTC.
        pub const MEMORY_COUNT: Register<u16> = Register::new(0xE8_40CA);
        /// MAR.
        pub const MEMORY_ADDRESS: Register<u32> = Register::new(0xE8_40CC);
        /// DAR.
        pub const DEVICE_ADDRESS: Register<u32> = Register::new(0xE8_40D4);
        /// BTC: the blocks in a chain.
        pub const BASE_COUNT: Register<u16> = Register::new(0xE8_40DA);
        /// BAR: the chain's table.
        pub const BASE_ADDRESS: Register<u32> = Register::new(0xE8_40DC);
        /// MFC: the function code with which memory is read.
        pub const MEMORY_SPACE: Register<u8> = Register::new(0xE8_40E9);
        /// DFC: the same for the device.
        pub const DEVICE_SPACE: Register<u8> = Register::new(0xE8_40F1);
        /// BFC: the same for the chain's table.
        pub const BASE_SPACE: Register<u8> = Register::new(0xE8_40F9);
    }
}

/// Channel B of the serial controller, which the mouse is on.
pub mod scc {
    use super::Register;

    /// Selects a register, then reaches it.
    pub const MOUSE_CONTROL: Register<u8> = Register::new(0xE9_8001);
    /// The byte received.
    pub const MOUSE_DATA: Register<u8> = Register::new(0xE9_8003);
}

/// The 8255 that the joysticks are on. A pressed button reads 0.
pub mod joystick {
    use super::Register;

    /// Port A.
    pub const FIRST: Register<u8> = Register::new(0xE9_A001);
    /// Port B.
    pub const SECOND: Register<u8> = Register::new(0xE9_A003);
    /// Port C: the select lines.
    pub const OUTPUTS: Register<u8> = Register::new(0xE9_A005);
    /// The mode word, or one bit of port C.
    pub const CONTROL: Register<u8> = Register::new(0xE9_A007);
}

/// The ports that x4k adds to the X68000.
pub mod console {
    use super::Register;

    /// Prints a value in hexadecimal.
    pub const TRACE: Register<u32> = Register::new(0xEC_0000);
    /// Ends the run with a status.
    pub const EXIT: Register<u16> = Register::new(0xEC_0004);
    /// Prints a character.
    pub const CHARACTER: Register<u8> = Register::new(0xEC_0006);
    /// The run's seed.
    pub const SEED: Register<u32> = Register::new(0xEC_0008);
    /// 1 while the game reads typed text, so that the host's keys are not the pad.
    pub const TYPING: Register<u8> = Register::new(0xEC_000D);
}
