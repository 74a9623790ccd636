//! A mode's timing, drawn in characters.

use std::fmt::{self, Formatter};

use x4k_video::{CPU_HZ, Intervals, Timing};

const BAR_WIDTH: i32 = 70;
const NAMES: [&str; 4] = ["sync", "back porch", "picture", "front porch"];
const SHADES: [&str; 4] = ["▒", "░", "█", "░"];

/// Prints the line and the field to scale, with the length of each part and where it comes from.
#[derive(Clone, Copy, Debug)]
pub struct Diagram(pub Timing);

impl Diagram {
    /// Where the lengths of the sync, the back porch, the picture and the front porch come from.
    pub const LINE_FORMULAS: [&str; 4] = [
        "R01 + 1",
        "R02 - R01 + 4",
        "R03 - R02",
        "(R00 | 1) - R03 - 4",
    ];
    pub const FIELD_FORMULAS: [&str; 4] = ["R05 + 1", "R06 - R05", "R07 - R06", "R04 - R07"];
}

/// A line or a field.
struct Sweep {
    title: &'static str,
    parts: Intervals,
    unit: &'static str,
    /// Of one unit, in seconds.
    duration: f64,
    time_unit: (&'static str, f64),
    formulas: [&'static str; 4],
}

impl Sweep {
    /// Every part that exists gets a character, and the longest takes up the rounding.
    fn widths(&self) -> [usize; 4] {
        let total = self.parts.total();
        let scale = |length: i32| ((length * BAR_WIDTH + total / 2) / total).max(length.min(1));
        let mut widths = self.parts.as_swept().lengths().map(scale);
        let excess = widths.iter().sum::<i32>() - BAR_WIDTH;
        if let Some(longest) = widths.iter_mut().max() {
            *longest -= excess;
        }
        widths.map(|width| width as usize)
    }

    fn time(&self, length: i32) -> String {
        let (name, per_second) = self.time_unit;
        format!(
            "{:.2} {name}",
            f64::from(length) * self.duration * per_second
        )
    }
}

impl fmt::Display for Sweep {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (total, unit) = (self.parts.total(), self.unit);
        let clocks = f64::from(total) * self.duration * CPU_HZ as f64;
        writeln!(
            f,
            "{}: {total} {unit}, {}, {clocks:.0} CPU clocks",
            self.title,
            self.time(total)
        )?;
        let widths = self.widths();
        let pulse = "▔".repeat(widths[0]) + &"▁".repeat(BAR_WIDTH as usize - widths[0]);
        let bar: String = SHADES
            .iter()
            .zip(widths)
            .map(|(shade, width)| shade.repeat(width))
            .collect();
        writeln!(f, "  {pulse}\n  {bar}")?;
        for (part, length) in self.parts.lengths().into_iter().enumerate() {
            let (shade, name, formula) = (SHADES[part], NAMES[part], self.formulas[part]);
            writeln!(
                f,
                "  {shade} {name:12}{length:>5} {unit:8}{:>10}   {formula}",
                self.time(length)
            )?;
        }
        Ok(())
    }
}

impl fmt::Display for Diagram {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let timing = self.0;
        let line = Sweep {
            title: "Line",
            parts: timing.horizontal(),
            unit: "columns",
            duration: 8.0 / timing.dot_clock_hz(),
            time_unit: ("µs", 1e6),
            formulas: Self::LINE_FORMULAS,
        };
        let field = Sweep {
            title: "Field",
            parts: timing.vertical(),
            unit: "lines",
            duration: 0.001 / timing.h_khz(),
            time_unit: ("ms", 1e3),
            formulas: Self::FIELD_FORMULAS,
        };
        write!(f, "{line}\n{field}")
    }
}
