//! What can be learnt about a running console and about screen modes: data, with no window.
//!
//! - [`mode`] explains a set of CRTC registers, and finds sets for a wanted picture.
//! - [`Report`] and [`registers`] show every chip's state.
//! - [`Doctor`] watches a program frame by frame, and says what it does wrong.
//! - [`Profiler`] counts clocks by function and by line.
//! - [`variables`] shows and edits the program's variables by name.
//! - [`Debugger`] steps and halts at breakpoints, and a [`Reversal`] does so backwards.
//! - An [`Inquiry`] finds the line behind a write, and a [`Dot`] what a dot of the picture is made of.
//!
//! Nothing here changes how a program runs, but for [`Edits`], [`variables::Edit`] and [`memory::write`].

#![forbid(unsafe_code)]

mod attribution;
mod condition;
mod control;
mod doctor;
mod dot;
mod edits;
mod effect;
pub mod memory;
pub mod mode;
pub mod names;
mod past;
mod place;
mod profile;
pub mod registers;
mod report;
pub mod variables;

pub use attribution::{Answer, Discoveries, Inquiry, Subject, Write};
pub use condition::Condition;
pub use control::{
    Arrival, Break, Breakpoint, Debugger, Halt, Pause, Reversal, RunControl, Step, Stride, Trigger,
    addresses_of_line,
};
pub use doctor::{Code, Doctor, Finding, Severity};
pub use dot::{Dot, Layer, Part, PlaneDot};
pub use edits::{Edits, Setting};
pub use past::Past;
pub use place::Place;
pub use profile::{Cost, FrameProfile, Profile, Profiler, Span};
pub use report::{CrtcWrite, Report};
