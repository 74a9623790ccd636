//! Finds register sets for a wanted picture.
//!
//! There are few dot clocks and few line lengths that a monitor takes, so all are tried. Each gets
//! the monitor's standard sync and a centred picture, and they are ranked by how near they stay to
//! the standard mode.

use std::fmt;
use std::str::FromStr;

use x4k_video::{DisplayMode, DotClass, Intervals, LineClass, Oscillator, Scan, Timing};

use super::impossible::Impossible;
use super::monitor::{Monitor, Standard};
use super::sprite_mode_for;
use crate::names::Mistake;

/// VRAM has no more, in either direction.
pub(super) const MAX_SIZE: u32 = 1024;
const MAX_SOLUTIONS: usize = 8;
/// In microseconds: a monitor clamps its black level in the back porch.
const LEAST_BACK_PORCH: f64 = 1.6;
const LEAST_FRONT_PORCH: f64 = 0.4;
/// R02 cannot be negative.
const EARLIEST_COLUMN: i32 = 5;

/// A wanted picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Request {
    pub width: u32,
    pub height: u32,
    /// A monitor by its number (15, 24, 31 or 35), or an exact line rate. Without it, any of
    /// Sharp's three will do, and 31 kHz is preferred.
    pub khz: Option<f64>,
    /// Fields a second. Without it, the monitor's usual rate if the height allows.
    pub hz: Option<f64>,
}

impl Request {
    pub const fn new(width: u32, height: u32) -> Self {
        Self {
            width,
            height,
            khz: None,
            hz: None,
        }
    }

    /// In order of preference.
    pub(super) fn monitors(&self) -> Vec<Monitor> {
        match self.khz {
            Some(khz) => Monitor::for_khz(khz).into_iter().collect(),
            None => vec![Monitor::High, Monitor::Television, Monitor::Medium],
        }
    }

    fn wanted_khz(&self, monitor: Monitor) -> f64 {
        self.khz
            .filter(|&khz| khz != f64::from(monitor.nominal_khz()))
            .unwrap_or(monitor.standard().khz)
    }
}

/// Reads `320x224`, which `15 kHz` and `60 Hz` may follow.
impl FromStr for Request {
    type Err = Mistake;

    fn from_str(text: &str) -> Result<Self, Mistake> {
        let text = text.to_lowercase().replace('×', "x");
        let (mut rest, mut numbers) = (text.trim(), Vec::new());
        while !rest.is_empty() {
            let is_digit = |letter: char| letter.is_ascii_digit() || letter == '.';
            let (number, after) =
                rest.split_at(rest.find(|it| !is_digit(it)).unwrap_or(rest.len()));
            let (unit, after) = after.split_at(after.find(is_digit).unwrap_or(after.len()));
            numbers.push((number, unit.trim_matches([' ', ',', '@'])));
            rest = after;
        }
        let read = || {
            let [(width, "x"), (height, ""), ref rates @ ..] = numbers[..] else {
                return None;
            };
            let mut request = Self::new(width.parse().ok()?, height.parse().ok()?);
            for (rate, unit) in rates {
                let rate = Some(rate.parse().ok().filter(|rate| *rate > 0.0)?);
                match *unit {
                    "khz" => request.khz = rate,
                    "hz" => request.hz = rate,
                    _ => return None,
                }
            }
            Some(request)
        };
        read().ok_or_else(|| Mistake::new("Write a size, as 320x224 or 320x224 15 kHz 60 Hz"))
    }
}

/// As the arguments of `x4k crtc solve`.
impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)?;
        self.khz
            .iter()
            .try_for_each(|khz| write!(f, " --khz {khz}"))?;
        self.hz.iter().try_for_each(|hz| write!(f, " --hz {hz}"))
    }
}

/// At least one register set, best first.
pub fn solve(request: Request) -> Result<Vec<Timing>, Impossible> {
    let mut ranked: Vec<(f64, Monitor, Timing)> = (request.monitors().into_iter())
        .flat_map(|monitor| candidates(request, monitor).map(move |timing| (monitor, timing)))
        .map(|(monitor, timing)| (penalty(&timing, request, monitor), monitor, timing))
        .collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));

    // Two line lengths of one kind of mode are enough: one each side of the wanted rate.
    let mut chosen: Vec<(Monitor, Timing)> = Vec::new();
    for (_, monitor, timing) in ranked {
        let kind = |monitor: Monitor, timing: &Timing| (monitor, timing.mode(), timing.hrl());
        if chosen
            .iter()
            .filter(|other| kind(other.0, &other.1) == kind(monitor, &timing))
            .count()
            < 2
        {
            chosen.push((monitor, timing));
        }
    }
    if chosen.is_empty() {
        return Err(Impossible::explaining(request));
    }
    Ok(chosen
        .into_iter()
        .take(MAX_SOLUTIONS)
        .map(|(_, timing)| timing)
        .collect())
}

/// Every distinct pair of a dot clock and a way of scanning.
fn display_modes() -> impl Iterator<Item = (DisplayMode, bool)> {
    use DotClass::{Dots256, Dots512, Dots768, Vga};
    use LineClass::{Lines256, Lines512, Lines1024};
    let low = [(Dots256, false), (Dots512, false)];
    let high = [
        (Dots256, true),
        (Dots512, true),
        (Dots768, false),
        (Vga, false),
    ];
    let clocks = (low.into_iter().map(|clock| (false, clock)))
        .chain(low.into_iter().chain(high).map(|clock| (true, clock)));
    clocks.flat_map(|(high_frequency, (dots, hrl))| {
        let classes = [Lines256, Lines512, Lines1024]
            .into_iter()
            .take(2 + usize::from(high_frequency));
        classes.map(move |lines| (DisplayMode::new(high_frequency, lines, dots), hrl))
    })
}

pub(super) fn candidates(request: Request, monitor: Monitor) -> impl Iterator<Item = Timing> {
    let fits = |size| (1..=MAX_SIZE).contains(&size);
    let possible = fits(request.width) && fits(request.height) && request.width.is_multiple_of(8);
    display_modes()
        .filter(move |_| possible)
        .flat_map(move |(mode, hrl)| {
            let columns_at = |khz: f64| (mode.dot_clock(hrl).hz() / 8000.0 / khz) as i32;
            let rates = monitor.khz_range();
            (columns_at(*rates.end())..=columns_at(*rates.start()))
                .filter_map(move |columns| lay_out(request, monitor, mode, hrl, columns))
        })
}

fn lay_out(
    request: Request,
    monitor: Monitor,
    mode: DisplayMode,
    hrl: bool,
    columns: i32,
) -> Option<Timing> {
    let standard = monitor.standard();
    let column_time = 8e6 / mode.dot_clock(hrl).hz();
    let horizontal = lay_out_line(&standard, column_time, columns, request.width as i32 / 8)?;

    let line_rate = 1e6 / (column_time * f64::from(columns));
    let (visible, half_line) = match mode.scan() {
        Scan::Progressive => (request.height, 0.0),
        Scan::Doubled => (request.height * 2, 0.0),
        Scan::Interlaced if request.height.is_multiple_of(2) => (request.height / 2, 0.5),
        Scan::Interlaced => return None,
    };
    let rates = monitor.hz_range();
    let lines_at = |hz: f64| line_rate / hz - half_line;
    let lines = match request.hz {
        Some(hz) if rates.contains(&hz) => lines_at(hz).round() as i32,
        Some(_) => return None,
        None => standard
            .lines
            .max(visible as i32 + standard.lines - standard.visible_lines),
    };
    let lines = lines.clamp(
        lines_at(*rates.end()).ceil() as i32,
        lines_at(*rates.start()) as i32,
    );
    let vertical = lay_out_field(&standard, lines, visible as i32)?;

    Timing::from_intervals(horizontal, vertical, standard.r08, mode, hrl)
        .filter(|timing| Monitor::taking(timing) == Some(monitor))
}

fn lay_out_line(
    standard: &Standard,
    column_time: f64,
    columns: i32,
    visible: i32,
) -> Option<Intervals> {
    let at_least = |time: f64| (time / column_time).ceil() as i32;
    let sync = ((standard.sync / column_time) as i32).max(1);
    let earliest = (sync + at_least(LEAST_BACK_PORCH)).max(EARLIEST_COLUMN);
    let latest = columns - visible - at_least(LEAST_FRONT_PORCH);
    let centred = (standard.centre / column_time - f64::from(visible) / 2.0) as i32;
    place(columns, sync, visible, centred, earliest, latest)
}

fn lay_out_field(standard: &Standard, lines: i32, visible: i32) -> Option<Intervals> {
    let sync = standard.sync_lines;
    let spare = (lines - visible) - (standard.lines - standard.visible_lines);
    let centred = sync + standard.back_porch_lines + spare / 2;
    place(
        lines,
        sync,
        visible,
        centred,
        sync + standard.least_back_porch_lines,
        lines - visible - 1,
    )
}

/// Starts the visible part as near to `centred` as the porches allow.
fn place(
    total: i32,
    sync: i32,
    visible: i32,
    centred: i32,
    earliest: i32,
    latest: i32,
) -> Option<Intervals> {
    let start = (earliest <= latest).then(|| centred.clamp(earliest, latest))?;
    Some(Intervals {
        sync,
        back_porch: start - sync,
        visible,
        front_porch: total - start - visible,
    })
}

/// How far a mode is from what was asked and from the monitor's standard. The weights say, for
/// example, that a picture which fills two thirds of the width is as bad as flicker.
fn penalty(timing: &Timing, request: Request, monitor: Monitor) -> f64 {
    let standard = monitor.standard();
    let departure = |found: f64, wanted: f64| (found / wanted).ln().abs();
    let visible_time = f64::from(timing.width()) * 1e6 / timing.dot_clock_hz();
    let visible_lines = f64::from(timing.vertical().visible);
    let usual_oscillator = timing.mode().high_frequency() == (monitor != Monitor::Television);
    let drawbacks = [
        (timing.scan() == Scan::Interlaced, 1.2),
        (monitor != Monitor::High, 1.0),
        (timing.dot_clock().oscillator == Oscillator::Vga, 0.5),
        (sprite_mode_for(timing).is_none(), 0.2),
        (!usual_oscillator, 0.1),
    ];
    3.0 * departure(visible_time, standard.visible)
        + 2.0 * departure(visible_lines, f64::from(standard.visible_lines))
        + 10.0 * departure(timing.h_khz(), request.wanted_khz(monitor))
        + 50.0 * request.hz.map_or(0.0, |hz| departure(timing.v_hz(), hz))
        + drawbacks
            .iter()
            .filter(|drawback| drawback.0)
            .map(|drawback| drawback.1)
            .sum::<f64>()
}
