//! Checks of R00-R08, R20 and HRL.

use x4k_video::{Timing, address::crtc_register};

use super::{Code, Finding};
use crate::mode::{Monitor, Request, solve};
use crate::registers::HRL_PORT;

pub(crate) fn check_timing(timing: &Timing) -> Vec<Finding> {
    [check_rate(timing), check_order(timing), check_r00(timing)]
        .into_iter()
        .flatten()
        .collect()
}

fn rates(timing: &Timing) -> String {
    format!("{:.3} kHz and {:.3} Hz", timing.h_khz(), timing.v_hz())
}

fn check_rate(timing: &Timing) -> Option<Finding> {
    if Monitor::taking(timing).is_some() {
        return None;
    }
    let (size, found) = (
        format!("{}x{}", timing.width(), timing.height()),
        rates(timing),
    );
    let toggled = timing.with_hrl(!timing.hrl());
    let meant = rates(&toggled);
    let finding = match (Monitor::taking(&toggled), timing.hrl()) {
        (Some(_), false) => Finding::error(
            Code::HrlMissing,
            format!(
                "These registers are a {size} mode that needs HRL, but HRL is clear. The dots run a \
                 third too fast, which gives {found}: no monitor takes that."
            ),
            format!("Set HRL, bit 1 of $E8E007, by writing $0A there. That gives {meant}."),
        ),
        (Some(_), true) => Finding::error(
            Code::HrlLeftOn,
            format!(
                "HRL is set, but this {size} mode is not made for it. The dots run at 3/4 speed, \
                 which gives {found}: no monitor takes that."
            ),
            format!("Clear HRL, bit 1 of $E8E007, by writing $08 there. That gives {meant}."),
        ),
        (None, _) => return Some(unusable_rate(timing, &size)),
    };
    Some(finding.suspecting([HRL_PORT, crtc_register(20), crtc_register(0)]))
}

fn unusable_rate(timing: &Timing, size: &str) -> Finding {
    let (cause, suspects) = match Monitor::for_khz(timing.h_khz()) {
        Some(monitor) => {
            let (least, most) = monitor.hz_range().into_inner();
            (
                format!("A {monitor} monitor refreshes at {least} to {most} Hz."),
                [4, 20, 0],
            )
        }
        None => (
            "Monitors scan at about 15, 24, 31 or 35 kHz.".to_owned(),
            [0, 20, 4],
        ),
    };
    let message = format!("This {size} mode runs at {}. {cause}", rates(timing));
    Finding::error(Code::ScanRate, message, working_set(timing))
        .suspecting(suspects.map(crtc_register))
}

/// Registers for the same size, or the nearest, if possible on the monitor that seems to be meant.
fn working_set(timing: &Timing) -> String {
    let request = match (timing.width(), timing.height()) {
        (0, _) | (_, 0) => Request::new(Timing::DEFAULT.width(), Timing::DEFAULT.height()),
        (width, height) => Request::new(width, height),
    };
    let khz = Monitor::for_khz(timing.h_khz()).map(|monitor| monitor.nominal_khz().into());
    let solutions = solve(Request { khz, ..request })
        .or_else(|_| solve(request))
        .or_else(|impossible| solve(impossible.nearest));
    let best = solutions.map_or(Timing::DEFAULT, |solutions| solutions[0]);
    let counts = best.registers().map(|value| value.to_string()).join(" ");
    let (r20, hrl) = (best.mode().bits(), u8::from(best.hrl()));
    format!(
        "R00-R08 = {counts}, R20 = ${r20:02X} and HRL = {hrl} give {best}. `x4k crtc solve` finds others."
    )
}

/// A porch of no length is only a warning: real programs get away with it.
fn check_order(timing: &Timing) -> Option<Finding> {
    let (line, field) = (timing.horizontal(), timing.vertical());
    let [r00, r01, r02, r03, r04, r05, r06, r07, _] = timing.registers();
    let parts = [
        (
            line.visible - 1,
            3,
            format!("R03 ({r03}) must be above R02 ({r02}), or the picture has no width"),
        ),
        (
            field.visible - 1,
            7,
            format!("R07 ({r07}) must be above R06 ({r06}), or the picture has no height"),
        ),
        (
            line.back_porch,
            2,
            format!("R01 ({r01}) must be below R02 ({r02}) + 4, to end H-sync before the picture"),
        ),
        (
            line.front_porch,
            3,
            format!(
                "R03 ({r03}) must be below R00 ({r00}) - 4, to end the picture before the line"
            ),
        ),
        (
            field.back_porch,
            6,
            format!("R05 ({r05}) must be below R06 ({r06}), to end V-sync before the picture"),
        ),
        (
            field.front_porch,
            7,
            format!("R07 ({r07}) must be below R04 ({r04}), to end the picture before the field"),
        ),
    ];
    let (sizes, porches) = parts.split_at(2);
    let broken: Vec<_> = (sizes.iter().filter(|part| part.0 < 0))
        .chain(porches.iter().filter(|part| part.0 < 1))
        .collect();
    let suspect = crtc_register(broken.first()?.1);
    let rules: Vec<&str> = broken.iter().map(|part| part.2.as_str()).collect();
    let message = format!("The CRTC's counts are out of order: {}.", rules.join("; "));
    let finding = Finding::error(Code::TimingOrder, message, working_set(timing));
    Some(
        finding
            .serious_if(broken.iter().any(|part| part.0 < 0))
            .suspecting([suspect]),
    )
}

fn check_r00(timing: &Timing) -> Option<Finding> {
    let r00 = timing.register(0);
    r00.is_multiple_of(2).then(|| {
        let (columns, odd) = (timing.columns(), r00 + 1);
        let message = format!(
            "R00 is {r00}, but it must be odd. The line has {columns} columns, not {odd}, and emulators \
             disagree about that."
        );
        let fix = format!("Write {odd} to R00, which keeps {}.", rates(timing));
        Finding::warning(Code::EvenR00, message, fix).suspecting([crtc_register(0)])
    })
}
