//! A mode change as source code.

use std::fmt::{self, Formatter};

use x4k_video::{SpriteMode, Timing};

use super::switch::{Step, steps_between};
use crate::registers::mfp_address;

/// Bit 7 is H-SYNC. Counting its pulses times a pause on a CPU of any speed.
const MFP_PINS: u32 = mfp_address(0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// A call of the x4k SDK, whose firmware does the writes.
    Sdk,
    /// Volatile writes, for any X68000.
    Rust,
    C,
    /// Motorola's syntax.
    Assembly,
}

/// Prints a function, `set_mode`, that changes from one mode to another.
#[derive(Clone, Copy, Debug)]
pub struct Listing {
    pub from: Timing,
    pub to: Timing,
    pub language: Language,
}

impl Listing {
    /// The same function, which then goes on to make further writes.
    pub fn followed_by(self, more: &[Step]) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            let steps = [&steps_between(&self.from, &self.to), more].concat();
            match self.language {
                Language::Sdk => self.sdk(f, more),
                Language::Rust => self.rust(f, &steps),
                Language::C => self.c(f, &steps),
                Language::Assembly => self.assembly(f, &steps),
            }
        })
    }

    /// How many H-SYNC pulses to wait for. The first may come at once.
    fn pulses(&self, microseconds: u32) -> u32 {
        (f64::from(microseconds) * self.to.h_khz() / 1000.0).ceil() as u32 + 1
    }

    fn advice(&self) -> String {
        let (width, height) = (self.from.width(), self.from.height());
        format!("Call it in supervisor mode. The order is safe when coming from {width}x{height}.")
    }

    fn sdk(&self, f: &mut Formatter, more: &[Step]) -> fmt::Result {
        let to = self.to;
        writeln!(f, "/// {to}.")?;
        writeln!(f, "fn set_mode() {{")?;
        writeln!(f, "    x4k_sdk::screen::set_crtc(&x4k_sdk::screen::Crtc {{")?;
        writeln!(f, "        timing: {:?},", to.registers())?;
        writeln!(f, "        r20: 0x{:02X},", to.mode().bits())?;
        writeln!(f, "        hrl: {},", to.hrl())?;
        writeln!(
            f,
            "        small_cells: {},",
            SpriteMode::suiting(&to).cell_size() == 8
        )?;
        writeln!(f, "    }});")?;
        if !more.is_empty() {
            self.volatile_writes(f, more)?;
        }
        writeln!(f, "}}")
    }

    fn rust(&self, f: &mut Formatter, steps: &[Step]) -> fmt::Result {
        writeln!(
            f,
            "/// {}.\n///\n/// # Safety\n///\n/// {}",
            self.to,
            self.advice()
        )?;
        writeln!(f, "unsafe fn set_mode() {{")?;
        self.volatile_writes(f, steps)?;
        writeln!(f, "}}")
    }

    fn volatile_writes(&self, f: &mut Formatter, steps: &[Step]) -> fmt::Result {
        writeln!(f, "    unsafe {{")?;
        for step in steps.iter().cloned() {
            match step {
                Step::Word {
                    name,
                    address,
                    value,
                } => {
                    writeln!(
                        f,
                        "        (0x{address:06X} as *mut u16).write_volatile({value}); // {name}"
                    )?;
                }
                Step::Byte {
                    name,
                    address,
                    value,
                } => {
                    writeln!(
                        f,
                        "        (0x{address:06X} as *mut u8).write_volatile(0x{value:02X}); // {name}"
                    )?;
                }
                Step::Pause { microseconds } => {
                    let hsync = format!("(0x{MFP_PINS:06X} as *const u8).read_volatile() & 0x80");
                    writeln!(f, "        // Wait {microseconds} microseconds, by H-SYNC.")?;
                    writeln!(f, "        for _ in 0..{}u8 {{", self.pulses(microseconds))?;
                    writeln!(f, "            while {hsync} != 0 {{}}")?;
                    writeln!(f, "            while {hsync} == 0 {{}}\n        }}")?;
                }
            }
        }
        writeln!(f, "    }}")
    }

    fn c(&self, f: &mut Formatter, steps: &[Step]) -> fmt::Result {
        writeln!(f, "/* {}.\n * {} */", self.to, self.advice())?;
        writeln!(f, "void set_mode(void)\n{{")?;
        for step in steps.iter().cloned() {
            match step {
                Step::Word {
                    name,
                    address,
                    value,
                } => {
                    writeln!(
                        f,
                        "    *(volatile unsigned short *)0x{address:06X} = {value}; /* {name} */"
                    )?;
                }
                Step::Byte {
                    name,
                    address,
                    value,
                } => {
                    writeln!(
                        f,
                        "    *(volatile unsigned char *)0x{address:06X} = 0x{value:02X}; /* {name} */"
                    )?;
                }
                Step::Pause { microseconds } => {
                    let hsync = format!("*(volatile unsigned char *)0x{MFP_PINS:06X} & 0x80");
                    writeln!(
                        f,
                        "    {{ /* Wait {microseconds} microseconds, by H-SYNC. */\n        int i;"
                    )?;
                    writeln!(
                        f,
                        "        for (i = 0; i < {}; i++) {{",
                        self.pulses(microseconds)
                    )?;
                    writeln!(f, "            while ({hsync}) {{}}")?;
                    writeln!(f, "            while (!({hsync})) {{}}\n        }}\n    }}")?;
                }
            }
        }
        writeln!(f, "}}")
    }

    fn assembly(&self, f: &mut Formatter, steps: &[Step]) -> fmt::Result {
        writeln!(
            f,
            "* {}. Changes d0 and a0.\n* {}\nset_mode:",
            self.to,
            self.advice()
        )?;
        let line = |f: &mut Formatter, operation: &str, operands: String, remark: &str| {
            writeln!(f, "        {operation:8}{operands:20}* {remark}")
        };
        for step in steps.iter().cloned() {
            match step {
                Step::Word {
                    name,
                    address,
                    value,
                } => line(f, "move.w", format!("#{value},${address:06X}"), &name)?,
                Step::Byte {
                    name,
                    address,
                    value,
                } => {
                    line(f, "move.b", format!("#${value:02X},${address:06X}"), &name)?;
                }
                Step::Pause { microseconds } => {
                    let remark = format!("wait {microseconds} microseconds, by H-SYNC");
                    line(f, "lea", format!("${MFP_PINS:06X},a0"), &remark)?;
                    writeln!(f, "        moveq   #{},d0", self.pulses(microseconds) - 1)?;
                    writeln!(f, "in_sync:\n        tst.b   (a0)\n        bmi.s   in_sync")?;
                    writeln!(
                        f,
                        "before_sync:\n        tst.b   (a0)\n        bpl.s   before_sync"
                    )?;
                    writeln!(f, "        dbra    d0,in_sync")?;
                }
            }
        }
        writeln!(f, "        rts")
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.followed_by(&[]).fmt(f)
    }
}
