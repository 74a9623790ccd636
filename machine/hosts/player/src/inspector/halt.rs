//! Why the run stands where it does, and which of the game's lines is behind that.

use x4k_console::Console;
use x4k_inspect::{Answer, Break, Pause, Subject, Trigger};

use super::state::State;
use super::who;
use super::widgets::{BLUE, Ui};
use crate::ui::{Rect, colour};

pub struct Halt {
    sentence: String,
    /// The write that a breakpoint caught, and the clock by which it was made.
    write: Option<(Subject, u64)>,
    /// The code page has been turned to the line that asked for a deferred write.
    is_followed: bool,
}

impl Halt {
    /// `hit_at` is later than the console's clock if the run went back to before the access.
    pub fn new(pause: &Pause, hit_at: u64, console: &Console) -> Option<Self> {
        let (sentence, write) = match pause {
            Pause::Hit(hit) => {
                let when = if hit_at > console.clock() {
                    "just before"
                } else {
                    "at"
                };
                let write = match &hit.trigger {
                    Trigger::Write(bytes) | Trigger::Change(bytes) => {
                        Some(Subject::Bytes(bytes.clone()))
                    }
                    _ => None,
                };
                let doubt = if hit_at == console.clock() {
                    doubt(hit, console)
                } else {
                    None
                };
                (
                    format!("Stopped {when} {hit}{}", doubt.unwrap_or_default()),
                    write,
                )
            }
            Pause::Beginning => ("Nothing earlier is remembered".to_owned(), None),
            _ => return None,
        };
        Some(Self {
            sentence,
            write: write.map(|subject| (subject, hit_at)),
            is_followed: false,
        })
    }
}

/// Why a breakpoint's condition could not be worked out.
fn doubt(hit: &Break, console: &Console) -> Option<String> {
    let mistake = (hit
        .condition
        .as_ref()?
        .holds(console, hit.trigger.addresses()))
    .err()?;
    Some(format!(". {mistake}"))
}

/// Returns whether there is a halt to tell of.
pub fn draw(ui: &mut Ui, mut row: Rect, console: &Console, state: &mut State) -> bool {
    let Some(halt) = &mut state.halt else {
        return false;
    };
    ui.words(&mut row, colour::ACCENT, &halt.sentence);
    let Some((subject, clock)) = &halt.write else {
        return true;
    };
    let inquiry = (state.inquiries).ask_before(std::slice::from_ref(subject), *clock, console);
    let answer = inquiry.answer(0);
    let Some(place) = inquiry.places(0, console).into_iter().next() else {
        ui.text(row, colour::DIM, &who::circumstances(answer));
        return true;
    };
    let is_deferred = matches!(answer, Answer::Deferred(..));
    ui.words(
        &mut row,
        colour::DIM,
        if is_deferred {
            "by the firmware, for"
        } else {
            "by"
        },
    );
    let link = ui.words(&mut row, BLUE, &who::short(&place));
    ui.link(link, who::show(&place));
    ui.text(row, colour::TEXT, place.source.as_deref().unwrap_or(""));
    if !std::mem::replace(&mut halt.is_followed, true) {
        state.aim_code_page(console, place.address, place.file.zip(place.line));
    }
    true
}
