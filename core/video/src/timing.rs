//! What R00-R08, R20 and HRL mean: picture size, dot clock, scan rates and porches.
//!
//! A *column* is 8 dots and a *line* is one sweep of the beam. R20 and HRL choose a dot clock, not
//! a size or a rate; those follow from the counts in R00-R07.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::line::MAX_SIZE;

/// The clock in which all times are given.
pub const CPU_HZ: u64 = 10_000_000;

/// A crystal that the dot clock is divided from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Oscillator {
    /// 38.86 MHz, for 15 kHz modes.
    Low,
    /// 69.55 MHz, for 24 and 31 kHz modes.
    High,
    /// 50.35 MHz, fitted from the X68000 Compact on.
    Vga,
}

impl Oscillator {
    pub const fn hz(self) -> u32 {
        match self {
            Self::Low => 38_863_632,
            Self::High => 69_551_900,
            Self::Vga => 50_349_800,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DotClock {
    pub oscillator: Oscillator,
    pub divider: u32,
}

impl DotClock {
    pub fn hz(self) -> f64 {
        f64::from(self.oscillator.hz()) / f64::from(self.divider)
    }
}

impl fmt::Display for DotClock {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (dots, crystal) = (self.hz() / 1e6, f64::from(self.oscillator.hz()) / 1e6);
        write!(f, "{dots:.3} MHz ({crystal:.3} MHz / {})", self.divider)
    }
}

/// The HD field of R20.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DotClass {
    Dots256,
    Dots512,
    Dots768,
    Vga,
}

impl fmt::Display for DotClass {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(["256 dots", "512 dots", "768 dots", "VGA"][*self as usize])
    }
}

/// The VD field of R20.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LineClass {
    Lines256,
    Lines512,
    Lines1024,
}

impl fmt::Display for LineClass {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(["256 lines", "512 lines", "1024 lines"][*self as usize])
    }
}

/// How the picture's rows are laid on the beam's lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scan {
    /// One line a row.
    Progressive,
    /// Two lines a row.
    Doubled,
    /// Even and odd rows in alternate fields.
    Interlaced,
}

impl fmt::Display for Scan {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(["progressive", "doubled", "interlaced"][*self as usize])
    }
}

/// Bits 4-0 of R20. The sprite controller's RES register has the same layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DisplayMode(u8);

impl DisplayMode {
    pub const fn from_bits(word: u16) -> Self {
        Self(word as u8 & 0x1F)
    }

    pub const fn new(high_frequency: bool, lines: LineClass, dots: DotClass) -> Self {
        Self((high_frequency as u8) << 4 | (lines as u8) << 2 | dots as u8)
    }

    pub const fn bits(self) -> u16 {
        self.0 as u16 & 0x1F
    }

    /// The HF bit.
    pub const fn high_frequency(self) -> bool {
        self.0 & 0x10 != 0
    }

    pub const fn line_class(self) -> LineClass {
        match self.0 >> 2 & 3 {
            0 => LineClass::Lines256,
            1 => LineClass::Lines512,
            _ => LineClass::Lines1024,
        }
    }

    pub const fn dot_class(self) -> DotClass {
        match self.0 & 3 {
            0 => DotClass::Dots256,
            1 => DotClass::Dots512,
            2 => DotClass::Dots768,
            _ => DotClass::Vga,
        }
    }

    pub const fn scan(self) -> Scan {
        match (self.high_frequency(), self.line_class()) {
            (true, LineClass::Lines256) => Scan::Doubled,
            (true, LineClass::Lines512) | (false, LineClass::Lines256) => Scan::Progressive,
            _ => Scan::Interlaced,
        }
    }

    /// HRL slows the 256- and 512-dot clocks of the high oscillator to 3/4, and no others.
    pub const fn dot_clock(self, hrl: bool) -> DotClock {
        let (oscillator, divider) = match (self.high_frequency(), self.dot_class(), hrl) {
            (false, DotClass::Dots512, _) => (Oscillator::Low, 4),
            (false, _, _) => (Oscillator::Low, 8),
            (true, DotClass::Dots256, false) => (Oscillator::High, 6),
            (true, DotClass::Dots256, true) => (Oscillator::High, 8),
            (true, DotClass::Dots512, false) => (Oscillator::High, 3),
            (true, DotClass::Dots512, true) => (Oscillator::High, 4),
            (true, DotClass::Dots768, _) => (Oscillator::High, 2),
            (true, DotClass::Vga, _) => (Oscillator::Vga, 2),
        };
        DotClock {
            oscillator,
            divider,
        }
    }

    /// The sprite controller cannot keep up with the two fastest dot clocks.
    pub const fn has_sprites(self) -> bool {
        !self.high_frequency() || self.0 & 2 == 0
    }
}

impl fmt::Display for DisplayMode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let frequency = if self.high_frequency() { "high" } else { "low" };
        write!(
            f,
            "{frequency} frequency, {}, {}",
            self.line_class(),
            self.dot_class()
        )
    }
}

/// The four parts of a line, in columns, or of a field, in lines. Misordered registers make some
/// of them negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Intervals {
    pub sync: i32,
    pub back_porch: i32,
    pub visible: i32,
    pub front_porch: i32,
}

impl Intervals {
    pub const fn total(self) -> i32 {
        self.sync + self.back_porch + self.visible + self.front_porch
    }

    /// In the order in which the beam passes them.
    pub const fn lengths(self) -> [i32; 4] {
        [self.sync, self.back_porch, self.visible, self.front_porch]
    }

    /// What the beam makes of them: a part that would start or end too late is cut short.
    pub fn as_swept(self) -> Self {
        let visible_end = (self.total() - self.front_porch).min(self.total());
        let visible_start = (self.sync + self.back_porch).min(visible_end);
        let sync = self.sync.min(visible_start);
        Self {
            sync,
            back_porch: visible_start - sync,
            visible: visible_end - visible_start,
            front_porch: self.total() - visible_end,
        }
    }
}

/// The registers that set a screen mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Timing {
    registers: [u16; 9],
    mode: DisplayMode,
    hrl: bool,
}

impl Timing {
    /// The console's power-on mode: 384x256 at 31.05 kHz, with HRL set.
    pub const DEFAULT: Self = Self::new([69, 6, 11, 59, 567, 5, 40, 552, 27], 0x11, true);

    /// The bits that R00-R08 have.
    pub const MASKS: [u16; 9] = [0xFF, 0xFF, 0xFF, 0xFF, 0x3FF, 0x3FF, 0x3FF, 0x3FF, 0xFF];

    /// From R00-R08, R20 and HRL. Bits that the registers lack are dropped.
    pub const fn new(registers: [u16; 9], r20: u16, hrl: bool) -> Self {
        let mut timing = Self {
            registers,
            mode: DisplayMode::from_bits(r20),
            hrl,
        };
        let mut number = 0;
        while number < registers.len() {
            timing.registers[number] = timing.register(number);
            number += 1;
        }
        timing
    }

    /// The set that gives these intervals, if every count fits its register.
    pub fn from_intervals(
        horizontal: Intervals,
        vertical: Intervals,
        r08: u16,
        mode: DisplayMode,
        hrl: bool,
    ) -> Option<Self> {
        let counts = |intervals: Intervals, early: i32| {
            let start = intervals.sync + intervals.back_porch - early;
            [
                intervals.total() - 1,
                intervals.sync - 1,
                start,
                start + intervals.visible,
            ]
        };
        let mut registers = [r08; 9];
        let values = counts(horizontal, 5).into_iter().chain(counts(vertical, 1));
        for (register, value) in registers.iter_mut().zip(values) {
            *register = u16::try_from(value).ok()?;
        }
        let timing = Self::new(registers, mode.bits(), hrl);
        (timing.horizontal() == horizontal && timing.vertical() == vertical).then_some(timing)
    }

    /// One of R00-R08.
    pub const fn register(&self, number: usize) -> u16 {
        self.registers[number] & Self::MASKS[number]
    }

    pub fn registers(&self) -> [u16; 9] {
        std::array::from_fn(|number| self.register(number))
    }

    pub const fn mode(&self) -> DisplayMode {
        self.mode
    }

    pub const fn hrl(&self) -> bool {
        self.hrl
    }

    pub fn with_register(mut self, number: usize, value: u16) -> Self {
        self.registers[number] = value & Self::MASKS[number];
        self
    }

    pub const fn with_mode(self, mode: DisplayMode) -> Self {
        Self { mode, ..self }
    }

    pub const fn with_hrl(self, hrl: bool) -> Self {
        Self { hrl, ..self }
    }

    pub const fn dot_clock(&self) -> DotClock {
        self.mode.dot_clock(self.hrl)
    }

    pub const fn scan(&self) -> Scan {
        self.mode.scan()
    }

    /// Columns in a line. The counter ignores bit 0 of R00, so the number is even.
    pub const fn columns(&self) -> u32 {
        (self.register(0) as u32 | 1) + 1
    }

    /// Whole lines in a field.
    pub const fn lines(&self) -> u32 {
        self.register(4) as u32 + 1
    }

    /// The parts of a line, in columns.
    pub fn horizontal(&self) -> Intervals {
        let [sync_end, start, end] = [1, 2, 3].map(|number| i32::from(self.register(number)));
        Intervals {
            sync: sync_end + 1,
            back_porch: start - sync_end + 4,
            visible: end - start,
            front_porch: self.columns() as i32 - end - 5,
        }
    }

    /// The parts of a field, in lines.
    pub fn vertical(&self) -> Intervals {
        let [last, sync_end, start, end] = [4, 5, 6, 7].map(|n| i32::from(self.register(n)));
        Intervals {
            sync: sync_end + 1,
            back_porch: start - sync_end,
            visible: end - start,
            front_porch: last - end,
        }
    }

    /// The width that R02 and R03 ask for, in dots.
    pub fn width(&self) -> u32 {
        self.horizontal().visible.max(0) as u32 * 8
    }

    /// The height that R06 and R07 ask for, in rows.
    pub fn height(&self) -> u32 {
        self.rows_in(self.vertical().visible.max(0) as u32)
    }

    /// The size of the picture that is drawn. It is less than [`width`](Self::width) by
    /// [`height`](Self::height) if those overrun the line or the field, or exceed 1024.
    pub fn picture_size(&self) -> (usize, usize) {
        let width = self.horizontal().as_swept().visible as usize * 8;
        let height = self.rows_in(self.vertical().as_swept().visible as u32) as usize;
        (width.min(MAX_SIZE), height.min(MAX_SIZE))
    }

    fn rows_in(&self, lines: u32) -> u32 {
        match self.scan() {
            Scan::Progressive => lines,
            Scan::Doubled => lines / 2,
            Scan::Interlaced => lines * 2,
        }
    }

    pub const fn first_visible_line(&self) -> u16 {
        self.register(6) + 1
    }

    pub const fn is_visible(&self, line: u16) -> bool {
        self.register(6) < line && line <= self.register(7)
    }

    /// The picture row that a line shows; in an interlaced mode, in the even field.
    pub fn row_of_line(&self, line: u16) -> Option<u32> {
        self.is_visible(line)
            .then(|| self.rows_in(u32::from(line - self.first_visible_line())))
    }

    pub fn dot_clock_hz(&self) -> f64 {
        self.dot_clock().hz()
    }

    /// Lines a second, in thousands.
    pub fn h_khz(&self) -> f64 {
        self.dot_clock_hz() / f64::from(8 * self.columns()) / 1000.0
    }

    /// Fields a second.
    pub fn v_hz(&self) -> f64 {
        let half_line = if self.scan() == Scan::Interlaced {
            0.5
        } else {
            0.0
        };
        self.h_khz() * 1000.0 / (f64::from(self.lines()) + half_line)
    }

    /// Width over height on a monitor that shows the default mode's dots square. A monitor stretches
    /// any line and any field over the same glass, so the shape follows the share of each that is picture.
    pub fn picture_aspect(&self) -> f64 {
        let shares = |timing: &Self| {
            let [across, down] = [timing.horizontal(), timing.vertical()].map(|intervals| {
                f64::from(intervals.as_swept().visible.max(1)) / f64::from(intervals.total().max(1))
            });
            across / down
        };
        (1.5 * shares(self) / shares(&Self::DEFAULT)).clamp(0.25, 4.0)
    }

    /// CPU clocks in a line.
    pub fn line_clocks(&self) -> f64 {
        CPU_HZ as f64 / 1000.0 / self.h_khz()
    }

    /// CPU clocks in a field.
    pub fn frame_clocks(&self) -> f64 {
        CPU_HZ as f64 / self.v_hz()
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (width, height) = (self.width(), self.height());
        write!(
            f,
            "{width}x{height} at {:.3} kHz, {:.3} Hz",
            self.h_khz(),
            self.v_hz()
        )
    }
}
