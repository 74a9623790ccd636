//! Checks of interrupts that never arrive, and of frames that come too late.

use x4k_console::cpu::{ADDRESS_MASK, Activity, Vector};
use x4k_console::{Console, EventKind};

use super::sprites::{sprites_are_shown, sprites_in_view};
use super::{Code, Finding};
use crate::place::Place;
use crate::registers::{canonical, channel_name, mfp_address};

const MFP_LEVEL: u8 = 6;
/// The numbers of the MFP's "A" registers. Each "B" follows its "A".
const ENABLE: usize = 3;
const PENDING: usize = 5;
const IN_SERVICE: usize = 7;
const MASK: usize = 9;
const VECTOR: usize = 11;
const TIMER_A_CHANNEL: u32 = 13;

/// The MFP's register of a kind that holds a channel's bit.
fn register_for(kind: usize, channel: u32) -> u32 {
    mfp_address(kind + usize::from(channel < 8))
}

/// The vector of one of the MFP's channels.
pub(super) fn vector_of(console: &Console, channel: u32) -> Vector {
    Vector(console.peek(mfp_address(VECTOR)).unwrap_or_default() & 0xF0 | channel as u8)
}

fn handler_of(console: &Console, channel: u32) -> u32 {
    console
        .peek_long(vector_of(console, channel).address())
        .unwrap_or_default()
        & ADDRESS_MASK
}

/// A request that waited through a whole frame, and that the program did not poll either.
pub(super) fn check_masks(console: &Console) -> Option<Finding> {
    let mfp = &console.chips().mfp;
    let was_served = |channel: u32| {
        console.events().iter().any(|event| match event.kind {
            EventKind::Interrupt(vector) => vector == vector_of(console, channel),
            EventKind::Write { address, .. } => {
                canonical(address) == register_for(PENDING, channel)
            }
            _ => false,
        })
    };
    let channel = (0..16)
        .rev()
        .find(|&channel| mfp.pending().bits() >> channel & 1 != 0 && !was_served(channel))?;
    let (name, half) = (channel_name(channel), if channel < 8 { 'B' } else { 'A' });
    let cpu_mask = console.cpu().sr.interrupt_mask();
    let (reason, fix) = if mfp.unmasked().bits() >> channel & 1 == 0 {
        let register = register_for(MASK, channel);
        let wanted = console.peek(register).unwrap_or_default() | 1 << (channel % 8);
        (
            format!("its bit in IMR{half} is clear"),
            format!("Write ${wanted:02X} to IMR{half} (${register:06X})."),
        )
    } else if let Some(unfinished) = mfp
        .in_service()
        .bits()
        .checked_ilog2()
        .filter(|&other| other >= channel)
    {
        let (register, bits) = (
            register_for(IN_SERVICE, unfinished),
            !(1u8 << (unfinished % 8)),
        );
        let reason = format!(
            "the {} interrupt is still in service",
            channel_name(unfinished)
        );
        (
            reason,
            format!(
                "End its handler by writing ${bits:02X} to ${register:06X}, or clear bit 3 of VR."
            ),
        )
    } else if cpu_mask >= MFP_LEVEL {
        let fix = "Lower the mask to 5 or less, as `move.w #$2000,sr` does.".to_owned();
        (
            format!("the CPU's interrupt mask is {cpu_mask} and the MFP's level is {MFP_LEVEL}"),
            fix,
        )
    } else {
        return None;
    };
    let message =
        format!("The {name} interrupt is enabled and pending, but never taken, because {reason}.");
    let finding = Finding::error(Code::InterruptMasked, message, fix);
    Some(
        finding
            .serious_if(handler_of(console, channel) != 0)
            .suspecting([register_for(ENABLE, channel)]),
    )
}

/// The SDK's `frame::count` and `frame::dropped`, in the firmware's status block.
const FRAME_COUNT: u32 = 0x300;
const DROPPED_FRAMES: u32 = 0x302;
/// A game that takes longer than this is loading or thinking, not running slow.
const LONGEST_OVERRUN: u16 = 6;

#[derive(Clone, Default)]
pub(super) struct OverrunWatch {
    /// The two counters, when a frame was last presented.
    presented: Option<(u16, u16)>,
    /// Where the game was when a vertical blank last found it working.
    busy_at: Option<Place>,
}

impl OverrunWatch {
    pub fn check(&mut self, console: &Console) -> Option<Finding> {
        if !console
            .layout()
            .firmware_code
            .contains(&handler_of(console, TIMER_A_CHANNEL))
        {
            return None;
        }
        if console.cpu().activity == Activity::Running {
            self.busy_at = Place::running(console).or(self.busy_at.take());
        }
        let counters = (
            console.peek_word(FRAME_COUNT)?,
            console.peek_word(DROPPED_FRAMES)?,
        );
        if self.presented.is_some_and(|(count, _)| count == counters.0) {
            return None;
        }
        let (_, dropped_before) = self.presented.replace(counters)?;
        let missed = counters.1.wrapping_sub(dropped_before);
        let video = &console.chips().video;
        let has_sprites = sprites_are_shown(video) && !sprites_in_view(video).is_empty();
        (has_sprites && (1..=LONGEST_OVERRUN).contains(&missed)).then(|| {
            let message = format!(
                "The game misses the vertical blank: it takes {} frames to present one, so its sprites move in \
                 jerks and it runs slow.",
                missed + 1,
            );
            let clocks = video.timing().frame_clocks();
            let fix = format!("Keep a frame's work under {clocks:.0} clocks. `x4k profile` shows where they go.");
            Finding::warning(Code::FrameOverrun, message, fix).at(self.busy_at.clone())
        })
    }
}
