//! What can be learnt about a running console and about screen modes: data, with no window.
//!
//! - [`mode`] explains a set of CRTC registers, and finds sets for a wanted picture.
//! - [`Report`] and [`registers`] show every chip's state.
//! - [`Doctor`] watches a program frame by frame, and says what it does wrong.
//! - [`Profiler`] counts clocks by function and by line.
//! - [`variables`] shows and edits the program's variables by name.
//! - [`RunControl`] steps, and halts at breakpoints.
//!
//! Nothing here changes how a program runs, but for [`Edits`] and [`variables::Edit`].

#![forbid(unsafe_code)]

mod control;
mod doctor;
mod edits;
pub mod mode;
mod place;
mod profile;
pub mod registers;
mod report;
pub mod variables;

pub use control::{Breakpoint, Halt, RunControl, Step, addresses_of_line};
pub use doctor::{Code, Doctor, Finding, Severity};
pub use edits::{Edits, Setting};
pub use place::Place;
pub use profile::{Cost, FrameProfile, Profile, Profiler};
pub use report::{CrtcWrite, Report};
