//! The IOCS: `trap #15`, with the call's number in d0.

mod bitmaps;
mod characters;
pub mod clock;
pub mod console;
pub mod dma;
mod graphics;
pub mod interrupts;
pub mod keyboard;
mod memory;
pub mod mouse;
pub mod screen;
mod shapes;
pub mod sound;
mod sprites;
mod text;

use crate::calls::{Calls, Family};
use crate::machine::Machine;
use crate::{font, rom, work};

pub const CALLS: &[Calls] = &[
    bitmaps::CALLS,
    characters::CALLS,
    clock::CALLS,
    console::CALLS,
    dma::CALLS,
    graphics::CALLS,
    interrupts::CALLS,
    keyboard::CALLS,
    memory::CALLS,
    mouse::CALLS,
    screen::CALLS,
    shapes::CALLS,
    sound::CALLS,
    sprites::CALLS,
    text::CALLS,
    crate::opmdrv::CALLS,
];

/// They are for hardware that is not fitted, or belong to drivers.
pub const LACKING: &str = "
    30 _SET232C 31 _LOF232C 32 _INP232C 33 _ISNS232C 34 _OSNS232C 35 _OUT232C 36 _MS_VCS 37 _EXESC
    39 _SETBEEP 3A _SETPRN 3C _INIT_PRN 3E _OUTLPT 3F _OUTPRN 40 _B_SEEK 41 _B_VERIFY 42 _B_READDI
    43 _B_DSKINI 44 _B_DRVSNS 45 _B_WRITE 46 _B_READ 47 _B_RECALI 48 _B_ASSIGN 49 _B_WRITED
    4A _B_READID 4B _B_BADFMT 4C _B_READDL 4D _B_FORMAT 4E _B_DRVCHK 4F _B_EJECT 5D _ALARMMOD
    5E _ALARMSET 5F _ALARMGET 6F _PRNINTST A3 _RMACNV A4 _DAKJOB A5 _HANJOB F1 _RSDRV
    F2 _A_JOYGET F3 _MIDI F5 _SCSIDRV F8 _HIMEM FE _IPLERR";

/// Leaves the chips and the work area as the real ROM does.
pub fn start(m: &mut Machine) {
    for call in Family::Iocs.calls() {
        m.set_long(work::IOCS_VECTORS + 4 * u32::from(call.1), rom::stub(call));
    }
    m.set_word(work::CURRENT_IOCS_CALL, 0xffff);
    m.set_words(work::SPEED_FIGURES, [0x342, 0x3d3]);
    font::start(m);
    keyboard::start(m);
    console::start(m);
    screen::start(m);
    sprites::reset_palettes(m);
    mouse::start(m);
    dma::start(m);
    sound::start(m);
    interrupts::start(m);
}
