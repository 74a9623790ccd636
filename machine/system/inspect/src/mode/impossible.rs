//! Why a request has no solution, and the nearest that has one.

use std::fmt;

use super::monitor::{Monitor, clamp};
use super::solver::{MAX_SIZE, Request, candidates};

/// One thing that stops a request.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Limit {
    Empty,
    WholeColumns,
    LineRate,
    FieldRate(Monitor),
    Width {
        monitor: Monitor,
        most: u32,
    },
    Height {
        monitor: Monitor,
        most: u32,
    },
    /// Only an interlaced mode is this tall.
    EvenHeight,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impossible {
    pub request: Request,
    /// At least one.
    pub limits: Vec<Limit>,
    /// It has a solution.
    pub nearest: Request,
}

impl Impossible {
    pub(super) fn explaining(request: Request) -> Self {
        let mut monitors = request.monitors();
        monitors.extend(request.khz.map(Monitor::nearest));
        let distance = |impossible: &Self| {
            let nearest = impossible.nearest;
            let apart = |a: f64, b: f64| (a.max(1.0) / b.max(1.0)).ln().abs();
            apart(nearest.width.into(), request.width.into())
                + apart(nearest.height.into(), request.height.into())
                + request.hz.zip(nearest.hz).map_or(0.0, |(a, b)| apart(a, b))
        };
        (monitors
            .into_iter()
            .map(|monitor| Self::on(monitor, request)))
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        .expect("there is always a nearest monitor")
    }

    /// Gives way to one limit after another until the monitor can show the picture.
    fn on(monitor: Monitor, request: Request) -> Self {
        let (mut nearest, mut limits) = (request, Vec::new());
        if request.width == 0 || request.height == 0 {
            limits.push(Limit::Empty);
        }
        if !request.width.is_multiple_of(8) {
            limits.push(Limit::WholeColumns);
        }
        nearest.width = (request.width.saturating_add(4) / 8 * 8).max(8);
        nearest.height = request.height.max(1);
        if request.monitors().is_empty() {
            limits.push(Limit::LineRate);
            nearest.khz = Some(monitor.nominal_khz().into());
        }
        if let Some(hz) = request.hz.filter(|hz| !monitor.hz_range().contains(hz)) {
            limits.push(Limit::FieldRate(monitor));
            nearest.hz = Some(clamp(hz, monitor.hz_range()));
        }

        let solvable = |request| candidates(request, monitor).next().is_some();
        let mut widths = (8..=nearest.width.min(MAX_SIZE)).rev().step_by(8);
        let width = widths
            .find(|&width| {
                solvable(Request {
                    width,
                    height: 1,
                    ..nearest
                })
            })
            .unwrap_or(8);
        if width < nearest.width {
            limits.push(Limit::Width {
                monitor,
                most: width,
            });
            nearest.width = width;
        }
        let reaches = |height| solvable(Request { height, ..nearest });
        let height = (1..=nearest.height.min(MAX_SIZE))
            .rev()
            .find(|&height| reaches(height))
            .unwrap_or(1);
        if height < nearest.height {
            let only_odd = height + 1 == nearest.height && reaches(height + 2);
            limits.push(if only_odd {
                Limit::EvenHeight
            } else {
                Limit::Height {
                    monitor,
                    most: height,
                }
            });
            nearest.height = height;
        }
        Self {
            request,
            limits,
            nearest,
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Empty => f.write_str("a picture has at least 8 dots and one row"),
            Self::WholeColumns => {
                f.write_str("the CRTC counts in columns, so the width must be a multiple of 8")
            }
            Self::LineRate => f.write_str(
                "no monitor takes that line rate: they scan at about 15, 24, 31 or 35 kHz",
            ),
            Self::FieldRate(monitor) => {
                let (least, most) = monitor.hz_range().into_inner();
                write!(f, "a {monitor} monitor refreshes at {least} to {most} Hz")
            }
            Self::Width { most: MAX_SIZE, .. } | Self::Height { most: MAX_SIZE, .. } => {
                write!(f, "video memory is {MAX_SIZE}x{MAX_SIZE} dots")
            }
            Self::Width { monitor, most } => write!(
                f,
                "after sync and porches, a {monitor} line has room for {most} dots of the fastest dot clock"
            ),
            Self::Height { monitor, most } => write!(
                f,
                "at that refresh rate or the monitor's lowest, {monitor} has room for {most} rows, interlaced"
            ),
            Self::EvenHeight => {
                f.write_str("so tall a picture is interlaced, and needs an even height")
            }
        }
    }
}

impl fmt::Display for Impossible {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut limits: Vec<String> = self.limits.iter().map(Limit::to_string).collect();
        limits.dedup();
        let limits = limits.join("; ");
        write!(
            f,
            "there is no mode for {}: {limits}. The nearest is {}",
            self.request, self.nearest
        )
    }
}

impl std::error::Error for Impossible {}
