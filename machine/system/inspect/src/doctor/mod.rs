//! Watches a program and says what it does wrong.
//!
//! Each check looks at one frame and reports *symptoms*. A symptom becomes a finding only when it
//! has lasted or recurred, so the states that a mode change passes through raise nothing.

mod blank;
mod clashes;
mod finding;
mod graphics;
mod interrupts;
mod loads;
mod raster;
mod sprites;
mod timing;
mod writes;

use std::collections::BTreeMap;

use x4k_console::cpu::ADDRESS_MASK;
use x4k_console::{Console, FaultKind, Stop};
use x4k_human68k::Human68k;
use x4k_video::Target;

use finding::Patience;
pub use finding::{Code, Finding, Severity};
pub(crate) use timing::check_timing;

use crate::place::Place;

/// About a second: longer than clearing all of VRAM between two steps of a mode change.
const STEADY_FRAMES: u32 = 55;
/// Out of the last 64.
const RECURRING_FRAMES: u32 = 8;

/// What is known of one kind of symptom.
#[derive(Clone)]
struct Case {
    /// As last seen.
    finding: Finding,
    /// One bit a frame, the latest lowest.
    history: u64,
    confirmed: bool,
}

impl Case {
    fn has_lasted(&self) -> bool {
        match self.finding.code.patience() {
            Patience::None | Patience::WhileItLasts => true,
            Patience::Steady => self.history.trailing_ones() >= STEADY_FRAMES,
            Patience::Recurring => self.history.count_ones() >= RECURRING_FRAMES,
        }
    }

    /// Whether it still held when the watching stopped, so that nothing says it would have passed.
    fn is_unresolved(&self, program_exited: bool) -> bool {
        let needed = match self.finding.code.patience() {
            // The frame's end may catch a program between two writes, but its exit cannot.
            Patience::Steady if program_exited && self.finding.code != Code::InterruptMasked => 1,
            Patience::Steady => 3,
            _ => 4,
        };
        self.history.trailing_ones() >= needed
    }
}

/// Give it every frame of an [observed](Console::observe) console.
///
/// ```
/// # use x4k_cart::{Cartridge, Effort, Program};
/// # use x4k_console::Console;
/// use x4k_inspect::{Code, Doctor};
///
/// // move.b #$08,$E8E007; bra *
/// let clears_hrl = vec![0x13, 0xFC, 0, 0x08, 0, 0xE8, 0xE0, 0x07, 0x60, 0xFE];
/// let mut console = Console::new(Cartridge::new("slip", Program::pack(clears_hrl, Effort::Quick)?));
/// console.observe(true);
/// let mut doctor = Doctor::default();
/// for _ in 0..60 {
///     console.run_frame()?;
///     doctor.examine(&console);
/// }
/// assert_eq!(doctor.findings()[0].code, Code::HrlMissing);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct Doctor {
    cases: BTreeMap<Code, Case>,
    /// The clock of the last examination.
    examined_at: Option<u64>,
    program_exited: bool,
    writes: writes::Writes,
    sprites: sprites::SpriteWatch,
    clashes: clashes::ClashWatch,
    blank: blank::BlankWatch,
    overruns: interrupts::OverrunWatch,
    raster: raster::RasterWatch,
}

impl Doctor {
    /// Looks at the frame that has just ended, or in which the program stopped. Calling it twice
    /// for one frame does nothing, and going back in time starts afresh.
    pub fn examine(&mut self, console: &Console) {
        match self.examined_at {
            Some(clock) if clock == console.clock() => return,
            Some(clock) if clock > console.clock() => self.start_afresh(),
            _ => {}
        }
        self.examined_at = Some(console.clock());
        let stop = console.stop();
        self.program_exited = matches!(stop, Some(Stop::Exited(_)));

        let symptoms = self.symptoms(console);
        self.cases.values_mut().for_each(|case| case.history <<= 1);
        let frame = console.frame().saturating_sub(stop.is_none().into());
        for symptom in symptoms {
            self.note(console, frame, symptom);
        }
        self.cases.retain(|code, case| match code.patience() {
            Patience::WhileItLasts => case.history & 1 == 1,
            Patience::Steady => case.confirmed || case.history & 1 == 1,
            _ => case.confirmed || case.history != 0,
        });
    }

    fn symptoms(&mut self, console: &Console) -> Vec<Finding> {
        let video = &console.chips().video;
        let mut symptoms = self.writes.check(console);
        symptoms.extend(check_timing(&video.timing()));
        symptoms.extend(self.sprites.check(video));
        symptoms.extend(self.clashes.check(console));
        symptoms.extend(graphics::check(video));
        symptoms.extend(self.blank.check(video));
        symptoms.extend(interrupts::check_masks(console));
        symptoms.extend(self.overruns.check(console));
        symptoms.extend(self.raster.check(console));
        symptoms.extend(check_fault(console));
        symptoms.extend(check_calls(console));
        symptoms
    }

    /// Drops the findings whose cause has gone, and returns their codes. What happens only once, such
    /// as a fault, stays.
    pub fn forget_mended(&mut self) -> Vec<Code> {
        self.forget(|code, case| match code.patience() {
            Patience::Steady => case.history & 1 == 0,
            Patience::Recurring => case.history == 0,
            Patience::None | Patience::WhileItLasts => false,
        })
    }

    /// As [`Self::forget_mended`], for registers that have been edited since the last frame.
    pub fn reconsider(&mut self, console: &Console) -> Vec<Code> {
        let symptoms = self.clone().symptoms(console);
        self.forget(|code, _| {
            matches!(code.patience(), Patience::Steady | Patience::WhileItLasts)
                && symptoms.iter().all(|symptom| symptom.code != code)
        })
    }

    fn forget(&mut self, is_mended: impl Fn(Code, &Case) -> bool) -> Vec<Code> {
        let mut mended = Vec::new();
        self.cases.retain(|&code, case| {
            let is_over = case.confirmed && is_mended(code, case);
            mended.extend(is_over.then_some(code));
            !is_over
        });
        mended
    }

    /// The last writes are kept: they are still the best guess at who set each register.
    fn start_afresh(&mut self) {
        *self = Self {
            writes: std::mem::take(&mut self.writes).rewound(),
            ..Self::default()
        };
    }

    fn note(&mut self, console: &Console, frame: u64, mut symptom: Finding) {
        let earlier = self.cases.get(&symptom.code);
        if earlier.is_some_and(|case| case.history & 1 == 1) {
            return;
        }
        let history = earlier.map_or(0, |case| case.history) | 1;
        if let Some(case) = self
            .cases
            .get_mut(&symptom.code)
            .filter(|case| case.confirmed)
        {
            case.history = history;
            return;
        }
        symptom.frame = self
            .cases
            .get(&symptom.code)
            .and_then(|case| case.finding.frame)
            .or(Some(frame));
        if symptom.place.is_none() {
            let writer = symptom
                .suspects
                .iter()
                .find_map(|&register| self.writes.last_writer(register));
            symptom.place = writer.map(|address| Place::at(console, address));
        }
        let mut case = Case {
            finding: symptom,
            history,
            confirmed: false,
        };
        case.confirmed = case.has_lasted();
        self.cases.insert(case.finding.code, case);
    }

    /// What is certain so far, errors first. A finding stays after its cause has gone, until
    /// [`Self::forget_mended`].
    pub fn findings(&self) -> Vec<Finding> {
        self.select(|case| case.confirmed)
    }

    /// Whether the symptom showed in the last frame.
    pub fn is_present(&self, code: Code) -> bool {
        self.cases
            .get(&code)
            .is_some_and(|case| case.history & 1 == 1)
    }

    /// For the end of a run: the findings, and the symptoms that were still there.
    pub fn verdict(&self) -> Vec<Finding> {
        self.select(|case| case.confirmed || case.is_unresolved(self.program_exited))
    }

    fn select(&self, wanted: impl Fn(&Case) -> bool) -> Vec<Finding> {
        let cases = self.cases.values().filter(|case| wanted(case));
        let mut findings: Vec<Finding> = cases.map(|case| case.finding.clone()).collect();
        findings.sort_by_key(|finding| finding.severity);
        findings
    }
}

fn check_calls(console: &Console) -> Option<Finding> {
    let (first, others) = Human68k::of(console)?.warnings().split_first()?;
    let message = match others.len() {
        0 => format!("{}.", first.message),
        more => format!("{}. The log of calls has {more} more such.", first.message),
    };
    let fix =
        "If a driver provides it, load that with --resident. docs/x68000.md lists what x4k lacks.";
    let place = Place::at(console, first.caller);
    Some(Finding::warning(Code::CallNotServed, message, fix).at(Some(place)))
}

fn check_fault(console: &Console) -> Option<Finding> {
    let Stop::Faulted(fault) = console.stop()? else {
        return None;
    };
    let touched = match &fault.kind {
        FaultKind::Unhandled(exception)
        | FaultKind::Crashed {
            exception,
            halted: false,
            ..
        } => exception
            .fault
            .and_then(|access| Target::at(access.address & ADDRESS_MASK)),
        _ => None,
    };
    let video = &console.chips().video;
    let fix = match touched {
        Some(Target::SpriteTable { .. } | Target::PatternRam { .. }) if !video.timing().mode().has_sprites() => {
            "Sprite memory is cut off at the 768-dot and VGA clocks. Use it while bit 1 of R20 is clear.".to_owned()
        }
        Some(Target::GraphicVram { .. }) => {
            format!("R20 divides graphic VRAM as {}. Stay within those pages.", video.crtc().cpu_layout())
        }
        _ => "`x4k run` prints the whole backtrace.".to_owned(),
    };
    let in_program = fault
        .backtrace
        .iter()
        .find(|frame| console.layout().program.contains(&frame.address));
    let place = Place::at(
        console,
        in_program.map_or(fault.address, |frame| frame.address),
    );
    Some(
        Finding::error(
            Code::ProgramFault,
            format!("The run stopped: {}.", fault.kind),
            fix,
        )
        .at(Some(place)),
    )
}
